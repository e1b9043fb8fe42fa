"""Domain values as JSON shows them."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from functools import cache
from typing import Any

from domain.clinic import Answer
from domain.planning.visit import Placement
from domain.slot import Slot


def plain(value: Any) -> Any:
    """Local times to the minute, and a dataclass without its defaults."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, datetime):
        return value.isoformat(timespec="minutes")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Slot):
        return plain(value._asdict())
    if isinstance(value, Placement):
        legs = {"legs": plain(value.legs)} if value.legs else {}
        return plain(value.slot) | {"practitioner": value.practitioner} | legs
    if isinstance(value, Answer):
        return value.fr or value.en
    if (defaults := _defaults(value.__class__)) is not None:
        given = [(name, it) for name, default in defaults if (it := getattr(value, name)) != default]
        return {name: shown for name, it in given if (shown := plain(it)) != {}}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list | frozenset):
        return [plain(item) for item in (sorted(value) if isinstance(value, frozenset) else value)]
    return value


@cache
def _defaults(shape: type) -> list[tuple[str, Any]] | None:
    return [(field.name, field.default) for field in fields(shape)] if is_dataclass(shape) else None
