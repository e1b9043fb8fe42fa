"""WhatsApp, with a staff member's phone: the webhook arrives, and each kind of message is delivered."""

import time
from collections.abc import Mapping
from functools import partial
from typing import get_args

from aiohttp import web

from adapters.channels.whatsapp import WhatsApp, silence
from adapters.channels.whatsapp.api import FAILURES, Record
from adapters.channels.whatsapp.catalogue import Design, designs
from adapters.channels.whatsapp.failures import cause
from adapters.channels.whatsapp.inbound import as_address, from_record
from adapters.channels.whatsapp.templates import MEND, verdict
from bot.selftest.bench import NO_LETTER, Bench
from bot.selftest.trial import Failed, Skipped, Step, Trial, require, within
from bot.server.routes import WEBHOOK_PORT, listening
from domain.clinic import Language
from domain.messages import Button, Outgoing, PatientMessage, Receipt

_TEXT = {"fr": "Essai de Créneau", "en": "Créneau test"}
_WEBHOOK_SECONDS = 20  # Twilio gives up after 15
_CLOCK_MARGIN = 5
_LOOK_UP = "Twilio explains each code at https://www.twilio.com/docs/errors."


class WhatsAppTrial(Trial):
    service = "whatsapp"

    def __init__(self, bench: Bench, whatsapp: WhatsApp) -> None:
        super().__init__()
        self._bench, self._whatsapp = bench, whatsapp
        self._address, self._language = as_address(bench.phone or ""), bench.site.clinic.identity.language
        self._approved = [design for design in designs(get_args(Language)) if design.needs_approval]
        self._every = min(2, bench.patience / 20)  # seconds between two looks at Twilio's list
        self._window_open = False
        self.plan = "Ask Twilio about the sender. No message is sent without --phone."
        if bench.phone:
            self.plan = (
                f"Wait for a message from {bench.phone}, then send it {3 + len(self._approved)} messages, "
                "which Twilio bills. Patients' messages that come meanwhile are kept for the worker."
            )

    def steps(self) -> Mapping[str, Step]:
        return {
            "sender": self._sender,
            "webhook": self._webhook,
            "text": partial(self._choices, 0),
            "buttons": partial(self._choices, 3),
            "list": partial(self._choices, 4),
            "receipts": self._receipts,
            "tap": self._tap,
            **{f"template {d.purpose} {d.language}": partial(self._template, d) for d in self._approved},
        }

    def explain(self, error: Exception) -> str | None:
        return f"{error}. {_LOOK_UP}" if isinstance(error, FAILURES) else super().explain(error)

    async def _sender(self) -> str:
        self._host = self._bench.listener(self.stack)
        self._host.claims = self._is_ours
        self.stack.push_async_callback(self._whatsapp.close)
        await self._whatsapp.open(self._host)
        return require(await self._whatsapp.diagnose_sender())

    def _is_ours(self, event: object) -> bool:
        return (isinstance(event, Receipt) and event.outgoing == NO_LETTER) or (
            isinstance(event, PatientMessage) and event.address == self._address
        )

    async def _webhook(self) -> str:
        self.needs("sender")
        if not self._bench.phone:
            raise Skipped("Give a staff member's number with --phone.")
        if not self._host.worker_runs:
            app, settings = web.Application(), self._bench.site.settings
            app.add_routes(self._whatsapp.routes())
            port = WEBHOOK_PORT if settings.port is None else settings.port
            await self.stack.enter_async_context(listening(app, settings.host, port))
        since = time.time() - _CLOCK_MARGIN
        self._bench.ask(f'From {self._bench.phone}, write "test" to {self._whatsapp.api.sender}.')
        record = await within(self._bench.patience, partial(self._written_since, since), self._every)
        if not record:
            raise Failed(
                f"Twilio received nothing from that phone in {self._bench.patience:g} s. Check both numbers. "
                "--wait gives more time."
            )
        self._window_open = True
        if await within(min(_WEBHOOK_SECONDS, self._bench.patience), partial(self._came, since), self._every):
            return "The message came by webhook, with a valid signature."
        await self._host.accept([from_record(record, ())])  # or the worker's sweep would answer it
        if self._whatsapp.webhooks.bad_signatures:
            raise Failed(
                "The webhook came with a signature that does not match. PUBLIC_URL must be the very address "
                "that Twilio calls. If Twilio signs with a shared key, set TWILIO_SIGNING_SECRET."
            )
        raise Failed(f"Twilio has the message, but its webhook never came. {silence.MEND}")

    async def _written_since(self, since: float) -> Record | None:
        records = await self._whatsapp.api.received_since(since)
        return next((record for record in records if record.sender == self._address), None)

    async def _came(self, since: float) -> object:
        if self._host.worker_runs:  # it gets the webhook, and notes that in the store
            return await self._whatsapp.silence.last_heard() >= since - silence.NOTED_EVERY
        return await self._host.wait_for(lambda event: isinstance(event, PatientMessage), 0)

    async def _choices(self, count: int) -> str:
        self._needs_window()
        buttons = tuple(Button(f"selftest:{count}:{n}", f"Test {n}") for n in range(1, count + 1))
        await self._whatsapp.templates.find()
        message = Outgoing(self._address, _TEXT[self._language], buttons, language=self._language)
        if buttons and not self._whatsapp.sender.has_buttons_for(message):
            raise Failed(f"Its template is missing, so patients would get numbered text. {MEND}")
        return await self._deliver(message)

    async def _receipts(self) -> str:
        self.needs("text")
        self._needs_webhook()
        seconds = min(_WEBHOOK_SECONDS, self._bench.patience)
        if not await self._host.wait_for(lambda event: isinstance(event, Receipt), seconds):
            raise Failed(
                "No status callback came, so failures would be seen late. Forward /twilio/status too."
            )
        return "Twilio's status callbacks arrive."

    async def _tap(self) -> str:
        self.needs("list")
        self._needs_webhook()
        self._bench.ask("On that phone, choose a row of the list.")
        tap = await self._host.wait_for(
            lambda event: (
                isinstance(event, PatientMessage) and bool(event.choice or event.text.startswith("Test "))
            ),
            self._bench.patience,
        )
        if not isinstance(tap, PatientMessage):
            raise Skipped("Nobody chose a row.")
        if not (tap.choice or "").startswith("selftest:"):
            raise Failed("The tap came without its id, so it would be read by its label. Please report it.")
        return "The tap came back with its id."

    async def _template(self, design: Design) -> str:
        self.needs("sender")
        await self._whatsapp.templates.find()
        if not (sid := self._whatsapp.templates.sid(design.purpose, design.language)):
            raise Failed(f"{design.name} is missing. {MEND}")
        # Inside the window even a rejected template is delivered, so its approval is asked for too.
        approval = await self._whatsapp.templates.approval(sid)
        state = require([verdict(design, approval)])
        if approval["status"] != "approved":
            raise Skipped(state)
        self._needs_window()
        return f"{state} {await self._deliver(design.example(self._address, _TEXT[design.language]))}"

    async def _deliver(self, message: Outgoing) -> str:
        sid = await self._whatsapp.sender.send_or_fail(message)

        async def ended() -> Record | None:
            records = await self._whatsapp.api.latest_sent(10, to=self._address)
            done = (each for each in records if each.status in ("delivered", "read", "failed", "undelivered"))
            return next((record for record in done if record.sid == sid), None)

        if not (record := await within(self._bench.patience, ended, self._every)):
            raise Failed(
                f"Twilio took it, but it was not delivered in {self._bench.patience:g} s. Is the phone on?"
            )
        if record.status in ("failed", "undelivered"):
            raise Failed(f"Twilio took it, and then it failed ({cause(record.error)}). {_LOOK_UP}")
        return "It was delivered."

    def _needs_window(self) -> None:
        if not self._window_open:
            raise Skipped("It needs a message from a staff member's phone: see --phone.")

    def _needs_webhook(self) -> None:
        self.needs("webhook")
        if self._host.worker_runs:
            raise Skipped("The running worker receives the webhooks. Stop it for this step.")
