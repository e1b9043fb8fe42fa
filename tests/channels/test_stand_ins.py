"""The stand-ins do notice a request that the vendors' descriptions forbid."""

import aiohttp
import pytest

from tests.servers.telegram import TelegramServer
from tests.servers.twilio import TwilioServer


async def test_requests_are_checked_against_the_descriptions():
    async with TelegramServer() as telegram, TwilioServer() as twilio, aiohttp.ClientSession() as client:
        if not (telegram.check_spec and twilio.check_spec):
            pytest.skip(
                "requests go unchecked: set CRENEAU_SPECS to a folder of the vendors' API descriptions"
            )
        form = {
            "chat_id": telegram.group,
            "text": "x",
            "parse_mod": "x",
            "reply_parameters": '{"message": 1}',
        }
        await client.post(f"{telegram.url}/bot{telegram.token}/sendMessage", data=form)
        credentials = {"Authorization": aiohttp.encode_basic_auth(twilio.account_sid, twilio.auth_token)}
        form = {"To": "x", "Bdy": "x", "ContentSid": "HX1"}
        await client.post(f"{twilio.url}{twilio.root}/Messages.json", data=form, headers=credentials)

    assert telegram.violations == [
        "sendMessage: parse_mod is unknown",
        "sendMessage: reply_parameters is not ReplyParameters",
    ]
    malformed, misspelt = twilio.violations
    assert ("HX1" in malformed, misspelt) == (True, "Bdy is unknown")
