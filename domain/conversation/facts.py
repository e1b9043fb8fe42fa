"""What a decision may depend on, handed over as values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from domain.clinic import Clinic
from domain.conversation.state import Draft
from domain.handoff import Reason, silences_assistant
from domain.intent import Intent
from domain.ledger import Booking, Taken
from domain.patient import Appointment, Patient, appointment_of, patient_of
from domain.planning.search import Search
from domain.planning.visit import Visit
from domain.schedule import Schedule
from domain.treatment import Table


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
    typed: bool = False  # `choice` was typed as its number or label, so the button may not have been seen
    proved_phone: bool = False  # this very message proved the number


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
    pending: Draft | None = None  # a change agreed and not yet written
    withdrawable: bool = False  # its writing has not begun
    paused: bool = False
    stopped: bool = False
    last_sent: str = ""  # the key of our last message, if it had left before the patient wrote

    @property
    def table(self) -> Table:
        return self.schedule.table

    @property
    def with_reception(self) -> bool:
        return self.handoff is not None and silences_assistant(self.handoff, self.taken)

    @cached_property
    def patient(self) -> Patient:
        return patient_of(self.phone, self.schedule, self.bookings, self.now)

    @property
    def unproved(self) -> list[Appointment]:
        """Booked here under a typed number. They own nothing, but limits and overlaps count them."""
        mine = (each for each in self.bookings if each.conversation == self.conversation)
        return [appointment_of(each) for each in mine if each.active and not each.verified]

    @property
    def upcoming_count(self) -> int:
        return len(self.patient.upcoming) + sum(each.end > self.now for each in self.unproved)

    def search(self, draft: Draft) -> Search:
        own = [each for each in self.patient.named(draft.name).entries if each != draft.appointment]
        own += self.unproved
        moving = self.patient.entries.get(draft.appointment) if draft.appointment else None
        shuffle = self.token if draft.lost else ""
        visit = Visit(self.table, draft.treatments)
        return Search(self.schedule, self.clinic, visit, self.now, self.holds, own, moving, shuffle)
