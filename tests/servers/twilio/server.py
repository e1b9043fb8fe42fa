"""The server, its calls back to us, and the handles that a test holds on it."""

import asyncio
import base64
import hmac
import random
import time
from collections import deque
from collections.abc import Callable
from itertools import count
from typing import Self

import aiohttp
from aiohttp import web
from yarl import URL

from tests.channels.loopback import PATIENCE, Loopback
from tests.servers.twilio import spec
from tests.servers.twilio.content import Template
from tests.servers.twilio.messages import Json, Message, Refusal, new_sid
from tests.servers.twilio.people import Patient
from tests.servers.twilio.rest import Rest

WINDOW = 24 * 3600
SENDS_A_SECOND = 80
TOO_MANY = Refusal(429, 20429, "Too Many Requests")


class TwilioServer(Loopback):
    sending = "send"
    account_sid = "AC" + "0123456789abcdef" * 2
    auth_token = "stand-in-auth-token"
    sender = "whatsapp:+33199000000"
    root = f"/2010-04-01/Accounts/{account_sid}"

    def __init__(
        self, public_url: str = "https://clinic.example", *, rate_limits: bool = True, check_spec: bool = True
    ) -> None:
        super().__init__(0)
        self.public_url = public_url  # what is signed; it is never contacted
        self.targets: list[str] = []  # the origins behind it, taken in turn until one answers
        self.rate_limits = rate_limits
        self.check_spec = check_spec and spec.MESSAGES.exists()
        self.callbacks = True  # whether status callbacks are made at all
        self.verdict = "approved"  # on a well-formed template
        self.category = "UTILITY"  # as Meta files an approved one
        self.sender_status, self.offline_reason = "ONLINE", ""
        self.webhook = f"{public_url}/twilio/inbound#rc=5&rp=all"  # as set on the sender
        # The error code, if any, with which a message fails after Twilio has accepted it.
        self.late_error: Callable[[Message], int | None] = lambda message: None
        self.page_size = 1000
        self.late_files = 0  # how many of the next downloads get a 404
        self.refusals: deque[int] = deque()  # error codes for the next sends; 0 lets one through
        self.messages: dict[str, Message] = {}
        self.templates: dict[str, Template] = {}
        self.patients: dict[str, Patient] = {}
        self.storage = Loopback(0)  # the other origin, to which downloads are redirected
        self.storage.app.router.add_get("/{message}/{file}", self._stored_file)
        self._sends: deque[float] = deque(maxlen=SENDS_A_SECOND)
        self._turn, self._random = count(), random.Random(0)
        self._deliveries: set[asyncio.Task[None]] = set()
        rest = Rest(self)
        for method, path, handler in (
            ("POST", self.root + "/Messages.json", rest.send),
            ("GET", self.root + "/Messages.json", rest.list_messages),
            ("GET", self.root + "/Messages/{message}/Media.json", rest.list_media),
            ("GET", self.root + "/Messages/{message}/Media/{file}", rest.download),
            ("GET", "/v2/Channels/Senders", rest.list_senders),
            ("POST", "/v1/Content", rest.create_template),
            ("GET", "/v1/Content", rest.list_templates),
            ("POST", "/v1/Content/{sid}/ApprovalRequests/whatsapp", rest.submit_template),
            ("GET", "/v1/Content/{sid}/ApprovalRequests", rest.fetch_approval),
        ):
            self.app.router.add_route(method, path, self._endpoint(handler))

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=15))
        await self.storage.__aenter__()
        return await super().__aenter__()

    async def __aexit__(self, *_: object) -> None:
        for delivery in self._deliveries:
            delivery.cancel()
        await asyncio.gather(self.stop(), self.storage.stop(), self._session.close())

    @property
    def environment(self) -> dict[str, str]:
        """What points `creneau run` here. Its own origin then goes in `targets`."""
        return {
            "TWILIO_ACCOUNT_SID": self.account_sid,
            "TWILIO_AUTH_TOKEN": self.auth_token,
            "TWILIO_WHATSAPP_FROM": self.sender,
            "TWILIO_API_URL": self.url,
            "PUBLIC_URL": self.public_url,
        }

    def patient(self, who: str = "+33612345601") -> Patient:
        """By phone number, or by an id such as "US.1349" for someone who hides theirs."""
        address = "whatsapp:" + who.removeprefix("whatsapp:")
        if address not in self.patients:
            self.patients[address] = Patient(self, address)
        return self.patients[address]

    async def next(self, who: str, patience: float = PATIENCE) -> Message:
        return await self.patient(who).next(patience)

    def age(self, seconds: float) -> None:
        """Move everything so far into the past, which closes windows."""
        for patient in self.patients.values():
            patient.last_wrote -= seconds
        for message in self.messages.values():
            message.created -= seconds

    async def settled(self) -> None:
        """Wait until every accepted message is delivered or failed, and its callbacks made."""
        while self._deliveries:
            await asyncio.gather(*self._deliveries)

    def sign(self, path: str, form: dict[str, str]) -> str:
        signed = self.public_url + path + "".join(name + form[name] for name in sorted(form))
        return base64.b64encode(hmac.digest(self.auth_token.encode(), signed.encode(), "sha1")).decode()

    async def redeliver(self, message: Message) -> bool:
        """Post an inbound message's webhook, and say whether a target took it."""
        ours = self.webhook.startswith(f"{self.public_url}/twilio/inbound")
        return ours and await self._post("/twilio/inbound", message.form)

    def spend(self) -> None:
        now = time.monotonic()
        if self.rate_limits and len(self._sends) == SENDS_A_SECOND and now - self._sends[0] < 1:
            raise TOO_MANY
        self._sends.append(now)

    def dispatch(self, message: Message, *, approved: bool) -> None:
        self.messages[message.sid] = message
        delivery = asyncio.create_task(self._deliver(message, approved))
        self._deliveries.add(delivery)
        delivery.add_done_callback(self._deliveries.discard)

    def too_many_requests(self) -> web.Response:
        return web.json_response(TOO_MANY.body, status=429)

    async def _deliver(self, message: Message, approved: bool) -> None:
        patient = self.patient(message.to)
        in_window = time.time() - patient.last_wrote < WINDOW
        message.error = (
            patient.failure or self.late_error(message) or (None if in_window or approved else 63016)
        )
        if not message.error and (url := message.form.get("MediaUrl")):
            if file := await self._reach("GET", url.removeprefix(self.public_url)):
                message.files[new_sid("ME")] = file
                message.text = (
                    message.text if file[0].startswith("image/") else ""
                )  # only these have captions
            else:
                message.error = 63019
        statuses = ["sent", "undelivered"] if message.error else ["sent", "delivered", "read"]
        message.status = statuses[-1]
        if not message.error:
            patient.received.append(message)
            patient.unread.put_nowait(message)
        if self.callbacks and (url := message.form.get("StatusCallback")):
            for status in self._random.sample(statuses, len(statuses)):
                form = {"MessageSid": message.sid, "MessageStatus": status, "To": message.to}
                error = {"ErrorCode": str(message.error)} if status == "undelivered" else {}
                await self._post(url.partition("#")[0].removeprefix(self.public_url), form | error)

    async def _post(self, path: str, form: dict[str, str]) -> bool:
        headers = {"X-Twilio-Signature": self.sign(path, form)}
        return await self._reach("POST", path, data=form, headers=headers) is not None

    async def _reach(self, method: str, path: str, **options: object) -> tuple[str, bytes] | None:
        if not path.startswith("/"):
            self.violations.append("a link or callback is outside the public URL")
            return None
        first = next(self._turn) % max(len(self.targets), 1)
        for target in self.targets[first:] + self.targets[:first]:
            try:
                async with self._session.request(
                    method, URL(target + path, encoded=True), **options
                ) as response:
                    if response.ok:
                        return response.content_type, await response.read()
            except (aiohttp.ClientError, TimeoutError):
                continue
        return None

    def _endpoint(self, handler: Callable[..., Json | web.Response]):
        async def endpoint(request: web.Request) -> web.Response:
            if request.headers.get("Authorization") != aiohttp.encode_basic_auth(
                self.account_sid, self.auth_token
            ):
                return web.json_response(Refusal(401, 20003, "Authenticate").body, status=401)
            body = await request.read()
            is_json = request.content_type == "application/json"
            fields = await request.json() if is_json else {**request.query, **await request.post()}
            # The descriptions have only a file's record, and no senders.
            if self.check_spec and handler.__name__ not in ("download", "list_senders"):
                self.violations += spec.violations(request, body, fields)

            async def work() -> web.Response:
                try:
                    answer = handler(fields, **request.match_info)
                except Refusal as refusal:
                    return web.json_response(refusal.body, status=refusal.status)
                status = 201 if request.method == "POST" else 200
                return web.json_response(answer, status=status) if isinstance(answer, dict) else answer

            return await self.serve(request, handler.__name__, fields, work)

        return endpoint

    async def _stored_file(self, request: web.Request) -> web.Response:
        if "Authorization" in request.headers:
            self.violations.append("credentials were sent to the storage host")
        mime, content = self.messages[request.match_info["message"]].files[request.match_info["file"]]
        return web.Response(body=content, content_type=mime)
