"""python-telegram-bot's plain `Bot`, on a transport of ours, and its failures in our terms."""

import io
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import aiohttp
from telegram import Bot
from telegram.error import BadRequest, Forbidden, InvalidToken, RetryAfter, TelegramError
from telegram.request import BaseRequest, RequestData
from yarl import URL

from domain.errors import OutcomeUnknown, RetryLater, Undeliverable, Unreachable

API_URL = "https://api.telegram.org"
LONG_POLL = 25  # seconds
TRANSFER = 60  # seconds for a file to go up or come down
CONNECTIONS = 100
_FORM = "application/x-www-form-urlencoded"
# Left out, the list would keep whatever value an earlier program gave it.
UPDATES = ("message", "edited_message", "callback_query", "my_chat_member")


class NotSent(TelegramError):
    """No connection was made, so Telegram saw nothing."""


class Transport(BaseRequest):
    """aiohttp in place of the SDK's httpx, which logs the token and has no deadline for a whole call."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return self._deadline

    async def initialize(self) -> None:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=CONNECTIONS), cookie_jar=aiohttp.DummyCookieJar()
        )

    async def shutdown(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: object = None,
        write_timeout: object = None,
        connect_timeout: object = None,
        pool_timeout: object = None,
    ) -> tuple[int, bytes]:
        if self._session is None:
            raise NotSent("closed")
        total = read_timeout if isinstance(read_timeout, int | float) else self._deadline
        timeout = aiohttp.ClientTimeout(total=total, connect=self._deadline / 2)
        body = _form(request_data) if request_data else None
        try:
            async with self._session.request(method, url, data=body, timeout=timeout) as response:
                return response.status, await response.read()
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
            raise NotSent("no connection") from None

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        # The SDK's own would log a proxy's error page, which can quote the URL and so the token.
        try:
            return dict(json.loads(payload))
        except (ValueError, TypeError):
            raise TelegramError("invalid answer") from None


def _form(data: RequestData) -> aiohttp.FormData | aiohttp.Payload:
    if not data.contains_files:
        query = URL.build(query=data.json_parameters)  # quoted in C, unlike with `urlencode`
        return aiohttp.BytesPayload(query.raw_query_string.encode(), content_type=_FORM)
    form = aiohttp.FormData(data.json_parameters, quote_fields=False)
    for field, (name, content, mime) in data.multipart_data.items():
        # A stream goes out in chunks, where bytes would hold up the loop.
        stream = io.BytesIO(content) if isinstance(content, bytes) else content
        form.add_field(field, stream, filename=name, content_type=mime)
    return form


class Api(Bot):
    __slots__ = ()

    def __init__(self, token: str, url: str | None, transport: Transport) -> None:
        logging.getLogger("telegram.Bot").setLevel(logging.INFO)  # at DEBUG it logs the token and every text
        origin = (url or API_URL).rstrip("/")
        super().__init__(
            token, f"{origin}/bot", f"{origin}/file/bot", request=transport, get_updates_request=transport
        )

    def __repr__(self) -> str:
        return "Api()"  # the SDK's shows the token

    async def raw_updates(self, offset: int | None) -> list[dict[str, Any]]:
        """Unparsed, because `get_updates` fails the whole batch for one update that it cannot read."""
        query = {"offset": offset, "timeout": LONG_POLL, "allowed_updates": UPDATES}
        return list(await self._post("getUpdates", query, read_timeout=LONG_POLL + 10))

    async def send_text(self, chat: int, text: str, **options: object) -> object:
        """Unparsed, because building the SDK's objects for the answer is a quarter of `send_message`."""
        return await self._post("sendMessage", {"chat_id": chat, "text": text, **options})


def says(error: TelegramError, *phrases: str) -> bool:
    """The SDK changes the case of Telegram's descriptions."""
    return any(phrase in error.message.lower() for phrase in phrases)


def seconds_to_wait(error: RetryAfter) -> float:
    wait = error.retry_after  # its type depends on PTB_TIMEDELTA in the environment
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


@contextmanager
def our_failures(*, repeatable: bool = False) -> Iterator[None]:
    """Translate the SDK's errors, dropping their text, which can hold the token.

    A `repeatable` call does no harm if made twice, so doubt about it is only a reason to try again.
    """
    try:
        yield
    except RetryAfter as error:
        raise RetryLater("Telegram's rate limit", seconds_to_wait(error)) from None
    except NotSent:
        raise RetryLater("no connection to Telegram") from None
    except InvalidToken:
        raise RetryLater("Telegram refused the bot's token") from None
    except Forbidden:
        raise Unreachable("the bot was blocked or removed") from None
    except BadRequest as error:
        if says(error, "chat not found"):
            raise Unreachable("Telegram does not know this chat") from None
        cause = "the file is too big" if says(error, "too big") else "Telegram refused the request"
        raise Undeliverable(cause) from None
    except TelegramError:
        raise (RetryLater if repeatable else OutcomeUnknown)("no clear answer from Telegram") from None
