"""What a turn decided, as data. The worker stores it all in one commit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from domain.appointments import Appointment
from domain.dialogue.requests import Agreement, BookedCourse, Request
from domain.dialogue.state import Dialogue, Question
from domain.handoff import Reason
from domain.ledger import Taken
from domain.messages import Purpose
from domain.people import Contact
from domain.planning.visit import Placement
from domain.schedule import Cell
from domain.waiting import Waiter

CalendarAsked = Literal["attached", "later"] | None  # with this message, or with the next confirmation


@dataclass(frozen=True)
class Phrase:
    """A key of the catalogues, with its values."""

    key: str
    values: Mapping[str, object] = field(default_factory=dict)


class Occasion(NamedTuple):
    """Why we write first, and the time that it is about. It fills the template that a channel may need."""

    purpose: Purpose
    at: datetime


@dataclass(frozen=True)
class Said:
    """One message to the patient."""

    phrases: tuple[Phrase, ...]
    question: Question | None = None
    occasion: Occasion | None = None
    tells_of_change: bool = False  # to the patient's appointments, so their calendar follows
    calendar: CalendarAsked = None

    @property
    def warns_of(self) -> list[Appointment]:
        """A displaced appointment is never mentioned without saying that it is off."""
        values = (value for phrase in self.phrases for value in phrase.values.values())
        return [value for value in values if isinstance(value, Appointment) and value.displaced]


@dataclass(frozen=True)
class Record:
    """One line of the audit trail, with the rule behind it."""

    type: str
    rule: str
    values: Mapping[str, object] = field(default_factory=dict)
    thread: str = ""  # the id of the request that it is about


@dataclass(frozen=True)
class Held:
    """These cells are kept for the request, in place of any held before."""

    cells: tuple[Cell, ...]
    request: Request
    agreed: bool = False
    placement: Placement | None = None  # one that is only offered; otherwise the request's own
    beside: bool = False  # or rather along with those of the `Held` before it


@dataclass(frozen=True)
class Promised:
    """Times on offer to a displaced patient. They are held too, so that no other is offered them."""

    cells: tuple[Taken, ...]


@dataclass(frozen=True)
class Released:
    pass


@dataclass(frozen=True)
class Agreed:
    agreement: Agreement


@dataclass(frozen=True)
class Withdrew:
    """The change that was agreed is not to be written."""


@dataclass(frozen=True)
class Done:
    """Reception is to hear of a change that the sheet now shows."""

    request: Request
    parts: tuple[Request, ...] = ()  # those written, if it took several writes


@dataclass(frozen=True)
class CourseKept:
    course: BookedCourse


@dataclass(frozen=True)
class Reported:
    """What the patient says, for reception to know."""

    about: Literal["late", "paid", "injury"]
    appointments: tuple[Appointment, ...]
    said: str


@dataclass(frozen=True)
class HandedOver:
    """What goes on reception's card."""

    reason: Reason
    request: Request | None = None
    queued: tuple[Request, ...] = ()
    upcoming: tuple[Appointment, ...] = ()
    placements: tuple[Placement, ...] = ()  # open, so reception may offer them
    reserved: tuple[Cell, ...] = ()  # only reception may book these, by hand
    thread: str = ""


@dataclass(frozen=True)
class TookBack:
    """The handoff closes, and reception reads why."""

    said: str


@dataclass(frozen=True)
class Relayed:
    needs_answer: bool


@dataclass(frozen=True)
class Joined:
    waiter: Waiter


@dataclass(frozen=True)
class LeftList:
    waiter: Waiter


@dataclass(frozen=True)
class ContactChanged:
    contact: Contact


Event = (
    Joined
    | LeftList
    | CourseKept
    | Said
    | Record
    | Held
    | Promised
    | Released
    | Agreed
    | Withdrew
    | Done
    | Reported
    | HandedOver
    | TookBack
    | Relayed
    | ContactChanged
)


class Decision(NamedTuple):
    dialogue: Dialogue
    events: tuple[Event, ...]
    thread: str = ""  # the request that the turn was about
