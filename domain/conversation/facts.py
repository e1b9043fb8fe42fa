"""What a decision may depend on, handed over as values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from domain.clinic import Clinic
from domain.conversation.state import Draft
from domain.handoff import Reason
from domain.intent import Intent
from domain.ledger import Booking, Taken
from domain.patient import Patient, patient_of
from domain.schedule import Schedule
from domain.search import Search
from domain.treatment import Table
from domain.visit import Visit


class Oddity(StrEnum):
    """Why a message is not read as a request."""

    ATTACHMENT = "attachment"
    UNHEARD = "unheard"  # a voice note with no transcript
    EDITED = "edited"
    TOO_LONG = "too_long"


@dataclass(frozen=True)
class Heard:
    """One message from the patient, or several that were waiting together."""

    intent: Intent = field(default_factory=Intent)
    text: str = ""
    choice: str | None = None
    command: str | None = None
    oddity: Oddity | None = None
    proved_phone: bool = False  # this very message proved the number


class Pending(StrEnum):
    WAITING = "waiting"
    WRITING = "writing"


@dataclass(frozen=True)
class Facts:
    clinic: Clinic
    schedule: Schedule
    now: datetime
    token: str  # unguessable, for this turn's buttons
    readable: bool = True  # False: the schedule is too old to promise anything from
    phone: str | None = None  # proved by the channel
    bookings: Sequence[Booking] = ()  # of this phone or conversation, and any that its entries refer to
    conversation: int = 0
    holds: Sequence[Taken] = ()  # other patients'
    handoff: Reason | None = None  # of the one that is open
    taken: bool = False  # reception has taken or answered it
    pending: Pending | None = None  # a change agreed and not yet written
    paused: bool = False
    stopped: bool = False
    last_sent: str = ""  # the key of our last message, if it had left before the patient wrote

    @property
    def table(self) -> Table:
        return self.schedule.table

    @property
    def with_reception(self) -> bool:
        """Until she answers, a plain question may be left with her while the booking goes on."""
        return self.handoff is not None and (self.taken or self.handoff is not Reason.QUESTION)

    @cached_property
    def patient(self) -> Patient:
        return patient_of(self.phone, self.schedule, self.bookings, self.now)

    @property
    def upcoming_count(self) -> int:
        """Bookings under a typed number own nothing, but they still count towards the limit."""
        unproved = (b for b in self.bookings if b.conversation == self.conversation and not b.verified)
        return len(self.patient.upcoming) + sum(b.active and b.slot.end > self.now for b in unproved)

    def search(self, draft: Draft) -> Search:
        own = [each for each in self.patient.named(draft.name).entries if each != draft.appointment]
        moving = self.patient.entries.get(draft.appointment) if draft.appointment else None
        visit = Visit(self.table, draft.treatments)
        return Search(self.schedule, self.clinic, visit, self.now, self.holds, own, moving)
