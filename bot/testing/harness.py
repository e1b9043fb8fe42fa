"""Conversations as plain, synchronous tests: the real worker and store, a sheet and channels in memory."""

import asyncio
from collections.abc import Coroutine
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Self, TypeVar

from adapters.sheets.memory import MemorySheet
from bot.clock import Clock
from bot.rehearsal import TERMINAL, Exchange, Sent, rehearse
from bot.server.settings import Settings
from bot.site import Site
from bot.testing.phrases import count_phrase, is_phrase
from domain.clinic import Clinic
from domain.messages import RECEPTION
from domain.ports import Sheet
from domain.slot import Slot

T = TypeVar("T")


@dataclass(frozen=True)
class Reply(Exchange):
    """An exchange, with shortcuts for what tests ask of one."""

    def to(self, address: str) -> str:
        return "\n".join(message.text for message in self.messages if message.to == address)

    @property
    def text(self) -> str:
        """All that patients were sent."""
        return "\n".join(message.text for message in self.messages if message.to != RECEPTION)

    @property
    def desk(self) -> str:
        """All that reception was sent."""
        return self.to(RECEPTION)

    def said(self, key: str, /, *, to: str | None = None, **values: object) -> int:
        """How many times the phrase with that key was sent: see `count_phrase`.

        `to` is one address. By default it is reception for a key under `desk.`, and otherwise any patient.
        """
        for_desk = key.startswith("desk.")
        texts = [
            each.text
            for each in self.messages
            if (each.to == to if to else (each.to == RECEPTION) == for_desk)
        ]
        return sum(count_phrase(text, key, **values) for text in texts or [""])  # a wrong key always raises

    def event(self, type: str) -> dict[str, Any] | None:
        return next((event for event in reversed(self.events) if event["type"] == type), None)

    @property
    def offered(self) -> list[Slot]:
        slots = (self.event("offered") or {}).get("slots", [])
        return [Slot(s["room"], *(datetime.fromisoformat(s[key]) for key in Slot._fields[1:])) for s in slots]

    @property
    def handoff(self) -> str | None:
        """Its reason."""
        return (self.event("handoff") or {}).get("reason")


class Harness:
    """A context manager. `options` go to `bot.rehearsal.rehearse`: a reader, a store, more channels."""

    def __init__(self, clinic: Clinic, sheet: Sheet, now: datetime, **options: Any) -> None:
        self.clinic, self.sheet = clinic, sheet
        self.clock = Clock(clinic.identity.timezone, now)
        self.transcript: list[Sent] = []
        self._runner, self._stack = asyncio.Runner(), AsyncExitStack()
        self.rehearsal = self.run(
            self._stack.enter_async_context(rehearse(clinic, sheet, self.clock, **options))
        )

    @classmethod
    def copy_of(cls, folder: Path, now: datetime, **options: Any) -> Self:
        """On a copy in memory of a clinic's own sheet."""
        site = Site(folder, now, settings=Settings.from_environment())
        return cls(site.clinic, MemorySheet.copy_of(site.sheet), now, **options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.run(self._stack.aclose())
        self._runner.close()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        return self._runner.run(work)

    def step(self, work: Coroutine[Any, Any, Exchange]) -> Reply:
        exchange = self.run(work)
        self.transcript += exchange.messages
        return Reply(exchange.messages, exchange.events, exchange.awaiting)

    def patient(self, address: str, channel: str = TERMINAL) -> "Patient":
        """An address that starts with + is a number that the channel has proved."""
        return Patient(self, address, channel)

    @property
    def reception(self) -> "Reception":
        return Reception(self)

    def wait(self, until: datetime | str | None = None) -> Reply:
        """Move the clock, reread the sheet and run the timers."""
        return self.step(
            self.rehearsal.wait(datetime.fromisoformat(until) if isinstance(until, str) else until)
        )

    def button(self, address: str, label: str) -> str:
        """The id of the latest button sent to that address whose label starts so, or has that key."""
        sent = (message for message in reversed(self.transcript) if message.to == address)
        found = next((b.id for message in sent for b in message.buttons if _is_named(b.label, label)), None)
        if found is None:
            raise LookupError(f"no button {label!r} was sent to {address}")
        return found


def _is_named(label: str, name: str) -> bool:
    return is_phrase(label, name) if name.startswith(("button.", "desk.button.")) else label.startswith(name)


@dataclass(frozen=True)
class Patient:
    harness: Harness
    address: str
    channel: str

    def says(self, text: str = "", **fields: Any) -> Reply:
        return self.harness.step(
            self.harness.rehearsal.patient(self.address, text, channel=self.channel, **fields)
        )

    def taps(self, label: str) -> Reply:
        return self.says(choice=self.harness.button(self.address, label))


@dataclass(frozen=True)
class Reception:
    harness: Harness

    def says(self, text: str = "", **fields: Any) -> Reply:
        """In the group, replying to nothing unless `reply_to` or `handoff` is given."""
        return self.harness.step(self.harness.rehearsal.reception(text, **fields))

    def replies(self, text: str, **fields: Any) -> Reply:
        """To the latest message in the group that has buttons."""
        card = next(
            each for each in reversed(self.harness.transcript) if each.to == RECEPTION and each.buttons
        )
        return self.says(text, reply_to=card.ref, **fields)

    def taps(self, label: str) -> Reply:
        return self.says(choice=self.harness.button(RECEPTION, label))
