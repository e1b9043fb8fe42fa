"""What the worker needs from the outside. Adapters raise the failures of `domain.errors`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from domain.guard import Change, Edit
from domain.intent import Context, Intent
from domain.messages import Event, Media, Outgoing, Traits
from domain.schedule import Schedule


class Reader(Protocol):
    name: str

    async def read(self, text: str, context: Context) -> Intent:
        """Read one message. Raises `ReaderUnavailable` if the model cannot answer."""


class Transcriber(Protocol):
    async def transcribe(self, audio: bytes, mime: str) -> str:
        """Raises `ReaderUnavailable`."""


@dataclass(frozen=True)
class Surprise:
    """Something of reception's that a write of ours ran into."""

    where: str  # "Sem 3!G9"
    text: str  # what she had there, if anything
    restored: bool  # False: it could not be put back, and she must retype it
    withdrawn: bool = False  # the text was ours: she had pasted a move that could not be finished


@dataclass(frozen=True)
class Written:
    applied: bool  # False: it met reception's edit and was undone, unless she had already pasted it elsewhere
    schedule: Schedule  # the sheet as last seen
    surprises: tuple[Surprise, ...] = ()


class Sheet(Protocol):
    """Blocking, and called by one thread at a time."""

    def read(self) -> Schedule:
        """The sheet as it is now; the same object again if nothing has changed.

        Raises `BadInput` or `SheetUnavailable`, and never returns a schedule with no cells.
        """

    def apply(self, change: Change) -> Written:
        """Write, verify, and undo if it landed wrong.

        Raises `StaleChange` unless `change.basis` is the latest read, `SheetBusy`, or `SheetUnavailable`.
        """

    def settle(self, operation: str, edits: Sequence[Edit]) -> tuple[Surprise, ...]:
        """After a crash or an unknown outcome: leave the operation whole or absent, and unable to land later.

        The next `read` shows which. Raises `SheetUnavailable`.
        """


class Host(Protocol):
    """What a channel may ask of the worker."""

    async def accept(self, events: Sequence[Event]) -> None:
        """Returns once the events are stored. Acknowledge them only then; repeats are dropped."""

    async def fetch(self, media: Media) -> bytes:
        """Download a file from whichever channel holds it."""

    async def recall(self, key: str) -> str | None: ...

    async def remember(self, key: str, value: str) -> None:
        """Keep a small fact across restarts, such as a group's new id."""


class Channel(Protocol):
    name: str
    traits: Traits

    async def open(self, host: Host) -> None:
        """Get ready. An outage of the service is no reason to fail."""

    async def listen(self) -> None:
        """Fetch messages until cancelled, riding out outages. Runs on the active worker only."""

    async def send(self, message: Outgoing) -> str:
        """Returns the sent message's ref. Raises `RetryLater`, `OutcomeUnknown` or `Undeliverable`."""

    async def find_sent(self, message: Outgoing, since: float) -> str | None:
        """The ref of a send begun at Unix time `since` whose outcome was unknown, if the service shows it."""

    async def typing(self, address: str) -> None:
        """Never raises."""

    async def download(self, media: Media) -> bytes:
        """Raises `RetryLater` or `Undeliverable`."""

    async def close(self) -> None: ...


@dataclass(frozen=True)
class Finding:
    """One result of testing a service. When it is not `ok`, the message says what to mend."""

    service: str
    ok: bool
    message: str
