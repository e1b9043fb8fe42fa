"""What a turn decided, as data. The worker carries it out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from domain.conversation.state import Draft, State
from domain.handoff import Reason
from domain.patient import Appointment
from domain.schedule import Cell
from domain.slot import Slot


@dataclass(frozen=True)
class Phrase:
    """A key of the catalogues, with its values."""

    key: str
    values: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Record:
    """One line of the audit trail, with the rule behind it."""

    type: str
    rule: str
    values: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    """A change that the patient has said yes to."""

    draft: Draft
    phone: str
    verified: bool
    agreed_at: datetime


@dataclass(frozen=True)
class Handoff:
    """What goes on reception's card."""

    reason: Reason
    draft: Draft | None = None
    upcoming: tuple[Appointment, ...] = ()
    slots: tuple[Slot, ...] = ()  # open, and so hers to offer
    reserved: tuple[Cell, ...] = ()  # hers to book by hand


@dataclass(frozen=True)
class Decision:
    state: State
    thread: str = ""  # the draft that the turn was about
    replies: tuple[Phrase, ...] = ()  # sent as one message
    asks: bool = False  # that message carries `state.choices`
    records: tuple[Record, ...] = ()
    hold: tuple[Cell, ...] = ()  # newly held; any hold lapses once the draft has no slot
    request: Request | None = None
    withdraws: bool = False  # the pending request
    handoff: Handoff | None = None
    relays: bool = False  # the patient's message goes to reception as it is
    notices: tuple[Phrase, ...] = ()  # for reception
    stopped: bool | None = None
