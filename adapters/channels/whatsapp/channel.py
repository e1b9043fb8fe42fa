"""The channel that the worker sees."""

import asyncio
from collections.abc import Awaitable, Iterable
from datetime import timedelta
from urllib.parse import urlsplit

import structlog
from aiohttp import web

from adapters.channels.whatsapp.api import FAILURES, Api
from adapters.channels.whatsapp.deliveries import Deliveries
from adapters.channels.whatsapp.failures import BadCredentials
from adapters.channels.whatsapp.inbound import NAME, as_address
from adapters.channels.whatsapp.outbound import Sender
from adapters.channels.whatsapp.sweep import Sweep
from adapters.channels.whatsapp.templates import SERVICE, Templates
from adapters.channels.whatsapp.webhooks import Webhooks
from domain.clinic import Language
from domain.errors import Undeliverable
from domain.messages import Media, Outgoing, Traits
from domain.ports import Finding, Host

log = structlog.get_logger()


class WhatsApp:
    name = NAME
    # Of the 1600 characters allowed, 400 are kept for numbered choices. Messages sent together can swap.
    traits = Traits(text_limit=1200, window=timedelta(hours=24), address_gap=1, overall_gap=1 / 50)

    def __init__(
        self,
        account_sid: str,
        auth_token: str,
        sender: str,
        public_url: str,
        *,
        api_url: str | None = None,
        signing_secret: str | None = None,  # where Twilio signs with a shared key and not the auth token
        deadline: float = 10,
        sweep_every: float = 60,
    ) -> None:
        self._account, self._token, self._api_url = account_sid, auth_token, api_url
        self._address = as_address(sender.replace(" ", ""))
        self._deadline, self._sweep_every = deadline, sweep_every
        self._deliveries = Deliveries()
        self._webhooks = Webhooks(
            public_url, signing_secret or auth_token, self._address, self._deliveries.settle
        )
        self._rounds: asyncio.Task[None] | None = None

    def routes(self) -> list[web.RouteDef]:
        return self._webhooks.routes()

    async def open(self, host: Host) -> None:
        await self.close()
        self._host = self._webhooks.host = host
        self._api = Api(self._account, self._token, self._address, self._api_url, self._deadline)
        self._templates = Templates(self._api, host, self._account)
        self._sender = Sender(self._api, self._templates, self._webhooks, self._deliveries)
        await self._templates.load()

    async def listen(self) -> None:
        self._rounds = asyncio.create_task(self._make_rounds())
        await self._rounds

    async def send(self, message: Outgoing) -> str:
        return message.mark or await self._sender.send(message)  # there are no marks here

    async def find_sent(self, message: Outgoing, since: float) -> str | None:
        return await self._sender.find(message, since)

    async def typing(self, address: str) -> None:
        pass

    async def download(self, media: Media) -> bytes:
        return await self._api.download(media.ref)

    async def create_templates(self, languages: Iterable[Language]) -> list[Finding]:
        return await self._templates.create(languages)

    async def diagnose(self) -> list[Finding]:
        findings = [self._check_public_url()]
        try:
            await self._api.latest_sent(1)
            findings.append(Finding(SERVICE, True, "Twilio accepts the credentials."))
            findings += await self._templates.diagnose()
        except (BadCredentials, Undeliverable) as error:
            mend = "Check TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN and TWILIO_WHATSAPP_FROM."
            findings.append(Finding(SERVICE, False, f"{error}. {mend}"))
        except FAILURES:
            mend = "Check the network, and TWILIO_API_URL if it is set."
            findings.append(Finding(SERVICE, False, f"Twilio did not answer. {mend}"))
        return findings

    async def close(self) -> None:
        if self._rounds:
            self._rounds.cancel()
            await asyncio.wait([self._rounds])
        if self._webhooks.host is not None:
            self._webhooks.host = None
            await self._api.close()

    async def _make_rounds(self) -> None:
        sweep = Sweep(self._api, self._host)
        while True:
            await _attempt("templates", self._templates.load())  # another process may have created them
            await _attempt("sweep", sweep.run())
            await _attempt("save", self._deliveries.save(self._host))
            await _attempt("statuses", self._deliveries.poll(self._api, self._host))
            await asyncio.sleep(self._sweep_every)

    def _check_public_url(self) -> Finding:
        url = self._webhooks.public_url
        parts = urlsplit(url)
        schemes = ("https", "http") if self._api_url else ("https",)  # a stand-in for Twilio needs no TLS
        if parts.scheme not in schemes or not parts.hostname or parts.query or parts.fragment:
            return Finding(
                SERVICE, False, "PUBLIC_URL must be the https:// address that reaches this server."
            )
        return Finding(SERVICE, True, f"The sender's webhook must be {url}/twilio/inbound#rc=5&rp=all")


async def _attempt(step: str, work: Awaitable[None]) -> None:
    try:
        await work
    except Exception as error:  # the store's too: the next round covers the same ground
        log.warning("whatsapp.round_failed", step=step, error=type(error).__name__)
