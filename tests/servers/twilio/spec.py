"""Checking a request against Twilio's OpenAPI descriptions."""

import json
from functools import cache
from typing import Any

from aiohttp import web
from openapi_core import OpenAPI
from openapi_core.configurations import Config
from openapi_core.testing import MockRequest

from tests.channels.loopback import SPECS

MESSAGES, CONTENT = SPECS / "twilio-messages.json", SPECS / "twilio-content.json"


@cache
def _load(content: bool) -> tuple[dict[str, Any], OpenAPI]:
    document = json.loads((CONTENT if content else MESSAGES).read_text(encoding="utf-8"))
    config = Config(spec_validator_cls=None, extra_format_validators={"phone-number": lambda _: True})
    return document, OpenAPI.from_dict(document, config)


def violations(request: web.Request, body: bytes, fields: dict[str, Any]) -> list[str]:
    document, api = _load(request.path.startswith("/v1/"))
    described = MockRequest(
        document["servers"][0]["url"],
        request.method,
        request.path,
        args=dict(request.query),
        headers=dict(request.headers),
        data=body or None,
        content_type=request.content_type,
    )
    problems = [f"{error}: {error.__cause__}" for error in api.unmarshal_request(described).errors]
    if request.path.endswith("/Messages.json"):  # openapi-core lets a misspelt field pass
        operation = document["paths"]["/2010-04-01/Accounts/{AccountSid}/Messages.json"][
            request.method.lower()
        ]
        known = {parameter["name"] for parameter in operation["parameters"]}
        for form in operation.get("requestBody", {}).get("content", {}).values():
            known |= set(form["schema"]["properties"])
        problems += [f"{name} is unknown" for name in fields if name not in known]
    return problems
