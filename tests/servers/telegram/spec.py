"""Checking a request's method, field names and types against the description of the Bot API."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from tests.channels.loopback import SPECS

SPEC = SPECS / "telegram-bot-api.json"
_PLAIN = {"Integer": int, "String": str, "Boolean": bool, "Float": float, "InputFile": bytes}


@cache
def _spec() -> dict[str, Any]:
    return json.loads(SPEC.read_text(encoding="utf-8"))


def violations(method: str, fields: dict[str, Any]) -> list[str]:
    if method not in _spec()["methods"]:
        return [f"{method}: no such method"]
    return [f"{method}: {problem}" for problem in _problems(fields, _spec()["methods"][method])]


def _problems(fields: dict[str, Any], shape: dict[str, Any]) -> Iterator[str]:
    known = {field["name"]: field for field in shape.get("fields", [])}
    yield from (f"{name} is missing" for name in known if known[name]["required"] and name not in fields)
    for name, value in fields.items():
        if name not in known:
            yield f"{name} is unknown"
        elif not any(_fits(value, kind) for kind in known[name]["types"]):
            yield f"{name} is not {' or '.join(known[name]['types'])}"


def _fits(value: Any, kind: str) -> bool:
    if kind in _PLAIN:
        return type(value) is _PLAIN[kind]
    if kind.startswith("Array of "):
        return isinstance(value, list) and all(_fits(item, kind.removeprefix("Array of ")) for item in value)
    shape = _spec()["types"][kind]
    if "subtypes" in shape:
        return any(_fits(value, subtype) for subtype in shape["subtypes"])
    return isinstance(value, dict) and not any(_problems(value, shape))
