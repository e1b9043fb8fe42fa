"""What a decision may depend on, handed over as values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from domain.appointments import Appointment, Appointments, appointment_of, appointments_of, flagged, missed_by
from domain.clinic import Clinic
from domain.dialogue.requests import Book, BookedCourse, Move, Request
from domain.guard import stated_minutes, without
from domain.handoff import Handoff
from domain.intent import Intent
from domain.ledger import Booking, Taken
from domain.people import Contact, distinct
from domain.planning.away import Away
from domain.planning.legs import across_rooms
from domain.planning.resources import Preference
from domain.planning.search import Search
from domain.planning.visit import Visit
from domain.schedule import Schedule
from domain.treatment import Table
from domain.waiting import Waiter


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
    answers: str = ""  # the id of the question that was our last message when the patient wrote, if any


@dataclass(frozen=True)
class Facts:
    clinic: Clinic
    schedule: Schedule
    now: datetime
    token: str  # unguessable, for this turn's buttons
    contact: Contact = field(default_factory=Contact)
    readable: bool = True  # False: the schedule is too old to promise anything from
    bookings: Sequence[Booking] = ()  # of this phone or conversation, and any that its entries refer to
    conversation: int = 0
    holds: Sequence[Taken] = ()  # other contacts'
    handoff: Handoff | None = None  # the one that is open
    pending: Request | None = None  # a change agreed and not yet written
    withdrawable: bool = False  # its writing has not begun
    paused: bool = False
    waiting: Sequence[Waiter] = ()  # this contact's wishes on the waiting list
    absences: Sequence[Away] = ()
    courses: Sequence[BookedCourse] = ()

    @property
    def table(self) -> Table:
        return self.schedule.table

    @property
    def with_reception(self) -> bool:
        return self.handoff is not None and self.handoff.silences_assistant

    @cached_property
    def appointments(self) -> Appointments:
        own = appointments_of(self.contact, self.schedule, self.bookings, self.now)
        return flagged(own, self.absences, self.schedule) if self.absences else own

    def displaces(self, appointment: Appointment | None) -> bool:
        """As things are now: the copy in a request or a button may be older than the absence."""
        return any(each.displaced and each == appointment for each in self.upcoming)

    @cached_property
    def upcoming(self) -> list[Appointment]:
        return self.appointments.upcoming

    @cached_property
    def people(self) -> list[str]:
        """Everyone known on this contact, from the sheet or because they were named to us."""
        return distinct([*(each.name for each in self.contact.people), *self.appointments.names])

    @property
    def unproved(self) -> list[Appointment]:
        """Booked here under a typed number. They own nothing, but limits and overlaps count them."""
        mine = (each for each in self.bookings if each.conversation == self.conversation)
        return [appointment_of(each, self.schedule) for each in mine if each.active and not each.verified]

    @property
    def expected(self) -> list[Appointment]:
        """All that the sender has to come, proved or not."""
        return [*self.upcoming, *(each for each in self.unproved if each.end > self.now)]

    def of(self, request: Request) -> Appointments:
        """The appointments of the person whom a request is for."""
        return self._share(self.appointments, request)

    def missed_by(self, request: Request) -> list[Appointment]:
        return list(self._share(missed_by(self.contact, self.schedule, self.now), request).entries)

    def _share(self, appointments: Appointments, request: Request) -> Appointments:
        entries, relatives = appointments.entries.items(), self.contact.relatives()
        if request.name:
            return appointments.of(request.name, [request.name] if request.who.is_another else relatives)
        own = {each: entry for each, entry in entries if each.name not in relatives}
        return Appointments({} if request.who.is_another else own, self.now)

    def search(self, request: Book | Move) -> Search:
        old, timing = request.appointment, request.timing
        freed = (*request.target.others, *request.target.beside) if isinstance(request, Move) else ()
        schedule = without(self.schedule, filter(None, map(self.appointments.entries.get, freed)))
        own = [each for each in self.of(request).entries if each != old and each not in freed]
        own += (each for each in self.unproved if not request.who.is_another or each.name == request.name)
        moving = self.appointments.entries.get(old) if old else None
        shuffle = self.token if timing.lost else ""
        visit = Visit(
            self.table, request.treatments, stated_minutes(moving.text, self.table) if moving else 0
        )
        accepted = Preference(refused=timing.preference.refused if timing.preference else ())
        search = Search(
            schedule,
            self.clinic,
            visit,
            self.now,
            self.holds,
            own,
            moving,
            shuffle,
            accepted,
            self.absences,
        )
        return across_rooms(search)
