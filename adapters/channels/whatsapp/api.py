"""Twilio's SDK on a transport of ours, which raises our failures."""

import asyncio
import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import aiohttp
from twilio.http import AsyncHttpClient
from twilio.http.response import Response
from twilio.rest import Client

from adapters.channels.whatsapp.failures import failure
from domain.errors import OutcomeUnknown, RetryLater, Undeliverable

FAILURES = (RetryLater, OutcomeUnknown, Undeliverable)
FILE_LIMIT = 20 * 2**20  # bytes
TRANSFER = 60  # seconds for a file to come down
FILE_WAITS = (0, 0.25, 1, 2)  # a file can be missing for its first seconds
_FILE_REF = re.compile(r"(\w+)/(\w+)", re.ASCII)


class Transport(AsyncHttpClient):  # type: ignore[misc]
    """In place of the SDK's async client, which ignores its timeout, garbles JSON and logs phone numbers."""

    def __init__(self, authorization: str, deadline: float) -> None:
        super().__init__(logger=None, is_async=True)
        self.credentials = {"Authorization": authorization}
        self.session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=deadline, connect=deadline / 2),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def request(
        self, method: str, url: str, *, params: Any, data: Any, headers: dict[str, str], **_: object
    ) -> Response:
        if self.session.closed:
            raise RetryLater("the channel is closed")
        body = json.dumps(data) if headers.get("Content-Type") == "application/json" else data
        try:
            async with self.session.request(
                method,
                url,
                params=params,
                data=body,
                headers=headers | self.credentials,
                allow_redirects=False,
            ) as response:
                answer = await response.json(content_type=None)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
            raise RetryLater("no connection to Twilio") from None
        except (aiohttp.ClientError, TimeoutError):
            raise OutcomeUnknown("no clear answer from Twilio") from None
        except ValueError:
            answer = None  # a proxy's page
        if response.status >= 400:
            code = answer.get("code") if isinstance(answer, dict) else None
            raise failure(response.status, code or response.status)
        if response.status >= 300 or not isinstance(answer, dict):
            raise OutcomeUnknown("no clear answer from Twilio")
        return Response(response.status, json.dumps(answer))


@dataclass(frozen=True)
class Record:
    """A message as Twilio lists it."""

    sid: str
    sender: str
    body: str
    files: int
    status: str
    error: int | None
    created: float  # Unix time, in whole seconds


@dataclass(frozen=True)
class Registration:
    """A sender as Twilio lists it."""

    status: str
    webhook: str
    method: str
    offline_reasons: tuple[str, ...]


class Api:
    """Built inside the running loop, as its session must be."""

    def __init__(self, account: str, token: str, sender: str, url: str | None, deadline: float) -> None:
        self.sender = sender
        self._transport = Transport(aiohttp.encode_basic_auth(account, token), deadline)
        self._client = client = Client(account, token, http_client=self._transport)
        if url:
            client.edge = client.region = None  # from the environment, they would rewrite even this host
            client.api.base_url = client.content.base_url = client.messaging.base_url = url
        self._messages = client.messages
        self._messages_url = client.api.absolute_url(f"2010-04-01/Accounts/{account}/Messages")

    async def send(self, to: str, **fields: object) -> str:
        return str((await self._messages.create_async(to=to, from_=self.sender, **fields)).sid)

    async def received_since(self, since: float) -> list[Record]:
        return await self._list(to=self.sender, date_sent_after=datetime.fromtimestamp(since, UTC))

    async def sent_since(self, since: float) -> list[Record]:
        return await self._list(from_=self.sender, date_sent_after=datetime.fromtimestamp(since, UTC))

    async def latest_sent(self, count: int, **filters: str) -> list[Record]:
        """With no filter on the date sent, which a message still in Twilio's queue does not have."""
        return await self._list(from_=self.sender, limit=count, page_size=count, **filters)

    async def _list(self, page_size: int = 200, **filters: object) -> list[Record]:
        """Oldest first."""
        return [
            Record(
                m.sid,
                m.from_,
                m.body or "",
                int(m.num_media or 0),
                m.status,
                m.error_code,
                m.date_created.timestamp(),
            )
            for m in reversed(await self._messages.list_async(page_size=page_size, **filters))
        ]

    async def files_of(self, sid: str) -> list[tuple[str, str]]:
        """Each file's SID and MIME type."""
        return [(file.sid, file.content_type or "") for file in await self._messages(sid).media.list_async()]

    async def download(self, ref: str) -> bytes:
        # The URL is built here and never taken from a webhook, so credentials go to the API's origin only.
        if not (sids := _FILE_REF.fullmatch(ref)):
            raise Undeliverable("not one of Twilio's files")
        try:
            for wait in FILE_WAITS:
                await asyncio.sleep(wait)
                if (
                    content := await self._read(f"{self._messages_url}/{sids[1]}/Media/{sids[2]}")
                ) is not None:
                    return content
        except (aiohttp.ClientError, TimeoutError):
            raise RetryLater("no clear answer from Twilio") from None
        raise RetryLater("Twilio does not have the file yet")

    async def _read(self, url: str) -> bytes | None:
        # aiohttp drops the credentials when it follows the redirect to the storage host.
        session, timeout = self._transport.session, aiohttp.ClientTimeout(total=TRANSFER)
        async with session.get(url, headers=self._transport.credentials, timeout=timeout) as response:
            if response.status == 404:
                return None
            if response.status != 200:
                passing = response.status == 429 or response.status >= 500
                raise (RetryLater if passing else Undeliverable)(f"Twilio answered {response.status}")
            content = bytearray()
            async for chunk in response.content.iter_any():
                content += chunk
                if len(content) > FILE_LIMIT:
                    raise Undeliverable("the file is too big")
            return bytes(content)

    async def registration(self) -> Registration | None:
        senders = await self._client.messaging.v2.channels_senders.list_async(channel="whatsapp")
        if not (ours := next((each for each in senders if each.sender_id == self.sender), None)):
            return None
        hook = ours.webhook or {}
        reasons = (
            each.get("message") if isinstance(each, dict) else each for each in ours.offline_reasons or ()
        )
        url, method = hook.get("callback_url") or "", hook.get("callback_method") or "POST"
        return Registration(str(ours.status), url, method, tuple(map(str, reasons)))

    async def templates(self) -> dict[str, str]:
        """The friendly name of each of the account's templates, by SID."""
        templates = await self._client.content.v1.contents.list_async(page_size=200)
        return {template.sid: template.friendly_name for template in templates}

    async def content(self, path: str = "", body: dict[str, Any] | None = None) -> dict[str, Any]:
        """A plain call to the Content API, whose request models in the SDK send every unset field as null."""
        url = self._client.content.absolute_url(f"v1/Content/{path}")
        headers = {"Content-Type": "application/json"} if body else {}
        response = await self._client.request_async(
            "POST" if body else "GET", url, data=body, headers=headers
        )
        return dict(json.loads(response.text))

    async def close(self) -> None:
        await self._transport.session.close()
