"""The channel that the worker sees."""

import asyncio
from collections.abc import Awaitable, Iterable
from datetime import timedelta

import structlog
from aiohttp import web

from adapters.channels.whatsapp import diagnosis
from adapters.channels.whatsapp.api import FAILURES, Api
from adapters.channels.whatsapp.deliveries import Deliveries
from adapters.channels.whatsapp.inbound import NAME, as_address
from adapters.channels.whatsapp.outbound import Sender
from adapters.channels.whatsapp.silence import Silence
from adapters.channels.whatsapp.sweep import Sweep
from adapters.channels.whatsapp.templates import SERVICE, Templates
from adapters.channels.whatsapp.webhooks import Webhooks
from domain.clinic import Language
from domain.messages import Media, Outgoing, Traits
from domain.ports import Finding, Host

log = structlog.get_logger()

HASTE = 12  # how much more often the sweep runs while the webhook is dead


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
        self.webhooks = Webhooks(
            public_url, signing_secret or auth_token, self._address, self._heard, self._deliveries.settle
        )
        self._rounds: asyncio.Task[None] | None = None

    def routes(self) -> list[web.RouteDef]:
        return self.webhooks.routes()

    async def open(self, host: Host) -> None:
        await self.close()
        self._host = self.webhooks.host = host
        self.silence = Silence(host)
        self.api = Api(self._account, self._token, self._address, self._api_url, self._deadline)
        self.templates = Templates(self.api, host, self._account)
        self.sender = Sender(self.api, self.templates, self.webhooks, self._deliveries)
        await self.templates.load()

    async def listen(self) -> None:
        self._rounds = asyncio.create_task(self._make_rounds())
        await self._rounds

    async def send(self, message: Outgoing) -> str:
        return message.mark or await self.sender.send(message)  # there are no marks here

    async def find_sent(self, message: Outgoing, since: float) -> str | None:
        return await self.sender.find(message, since)

    async def typing(self, address: str) -> None:
        pass

    async def download(self, media: Media) -> bytes:
        return await self.api.download(media.ref)

    async def create_templates(self, languages: Iterable[Language]) -> list[Finding]:
        return await self.templates.create(languages)

    async def diagnose(self) -> list[Finding]:
        findings = await self.diagnose_sender() + await diagnosis.missed_messages(self.silence)
        try:
            return findings + await self.templates.diagnose()
        except FAILURES as error:
            return list(dict.fromkeys([*findings, diagnosis.failed(error)]))

    async def diagnose_sender(self) -> list[Finding]:
        url = self.webhooks.public_url
        findings = [diagnosis.public_url(url, needs_tls=not self._api_url)]  # a stand-in needs none
        try:
            await self.api.latest_sent(1)
            findings.append(Finding(SERVICE, True, "Twilio accepts the credentials."))
            findings.append(await diagnosis.sender(self.api, url, self.silence))
        except FAILURES as error:
            findings.append(diagnosis.failed(error))
        return findings

    async def close(self) -> None:
        if self._rounds:
            self._rounds.cancel()
            await asyncio.wait([self._rounds])
        if self.webhooks.host is not None:
            self.webhooks.host = None
            await self.api.close()

    async def _heard(self) -> None:
        await _attempt("heard", self.silence.heard())

    async def _make_rounds(self) -> None:
        sweep, found = Sweep(self.api, self._host, self.silence), False
        while True:
            # After the first look at Twilio, the store tells of any that another process has created.
            found |= await _attempt("templates", self.templates.load() if found else self.templates.find())
            await _attempt("sweep", sweep.run())
            await _attempt("save", self._deliveries.save(self._host))
            await _attempt("statuses", self._deliveries.poll(self.api, self._host))
            await asyncio.sleep(self._sweep_every / (HASTE if sweep.alone else 1))


async def _attempt(step: str, work: Awaitable[None]) -> bool:
    try:
        await work
    except Exception as error:  # the store's too: the next round covers the same ground
        log.warning("whatsapp.round_failed", step=step, error=type(error).__name__)
        return False
    return True
