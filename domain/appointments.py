"""What the sheet and the ledger say of one contact, and of each person on it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from domain.cells.entry_text import has_title, numbers_in
from domain.cells.notice import read_notice
from domain.ledger import Booking, Session, legible, locate
from domain.people import Contact, distinct, same_name, shortens
from domain.planning.away import Away, away_during, prevents
from domain.planning.resources import Resources, Use
from domain.schedule import Entry, Schedule
from domain.text import words

_YEAR = timedelta(days=365)


@dataclass(frozen=True)
class Appointment:
    """An entry as a patient may hear of it: nothing here is a cell's raw text."""

    room: str
    start: datetime
    end: datetime
    name: str
    treatments: tuple[str, ...]
    arrival: datetime | None = None  # none is invented for what reception typed
    reference: str | None = None  # set only for a booking of ours
    practitioner: str | None = field(default=None, compare=False)
    displaced: bool = field(default=False, compare=False)  # an absence keeps it from taking place
    session: Session | None = field(default=None, compare=False)

    @property
    def due(self) -> datetime:
        """When the patient is expected."""
        return self.arrival or self.start


@dataclass(frozen=True)
class Appointments:
    entries: Mapping[Appointment, Entry | None]  # None: ours, on a day that cannot be read just now
    now: datetime

    @property
    def upcoming(self) -> list[Appointment]:
        return sorted((each for each in self.entries if each.end > self.now), key=lambda each: each.start)

    @property
    def history(self) -> list[Appointment]:
        return sorted((each for each in self.entries if each.end <= self.now), key=lambda each: each.start)

    @property
    def names(self) -> list[str]:
        return distinct(dict.fromkeys(each.name for each in self.entries))

    def of(self, name: str, relatives: Sequence[str] = ()) -> "Appointments":
        """One person's share. An entry that could be either of two people's is neither's.

        An entry with a part of a name, or none, is never a relative's: we write theirs in full.
        """
        is_relative = any(same_name(name, each) for each in relatives)
        others = [
            each
            for each in self.names
            if not shortens(each, name) and not any(same_name(each, one) for one in (name, *relatives))
        ]

        def is_theirs(written: str) -> bool:
            if not written or shortens(written, name):
                return not is_relative and not any(
                    not written or shortens(written, other) for other in others
                )
            return same_name(written, name)

        # A regular has years of entries under one or two spellings.
        theirs = {each for each in {it.name for it in self.entries} if not name or is_theirs(each)}
        own = {each: entry for each, entry in self.entries.items() if each.name in theirs}
        return Appointments(own, self.now)


def appointments_of(
    contact: Contact, schedule: Schedule, bookings: Sequence[Booking], now: datetime
) -> Appointments:
    """Only a number that the channel has proved owns anything."""
    return Appointments(dict(_owned(contact, schedule, bookings, now)) if contact.phone else {}, now)


def _owned(
    contact: Contact, schedule: Schedule, bookings: Sequence[Booking], now: datetime
) -> Iterator[tuple[Appointment, Entry | None]]:
    ours = [(booking, locate(booking, schedule)) for booking in bookings if booking.active]
    for booking, entry in ours:
        stands = not entry.void if entry else booking.slot.end > now and not legible(booking, schedule)
        if stands and booking.verified and booking.phone == contact.phone:
            yield appointment_of(booking, schedule), entry
    linked = (
        entry
        for link in contact.links
        for entry in schedule.entries_on(link.start.date())
        if (entry.start, entry.name, entry.phone) == (link.start, link.name, None)
    )
    for entry in (*schedule.entries_of(contact.phone or ""), *linked):
        if not entry.void and not any(entry is found for _, found in ours):
            yield typed_appointment(entry, schedule), entry


def appointment_of(booking: Booking, schedule: Schedule) -> Appointment:
    (room, arrival, start, end), entry = booking.slot, locate(booking, schedule)
    resources = Resources.of(schedule)
    with_whom = resources.practitioner_of(entry) if entry else resources.practitioner_in(room)
    return Appointment(
        room,
        start,
        end,
        booking.name,
        booking.treatments,
        arrival,
        booking.reference,
        with_whom,
        session=booking.session,
    )


def typed_appointment(entry: Entry, schedule: Schedule) -> Appointment:
    """Reception's entry is quoted at the time of its first cell."""
    with_whom = Resources.of(schedule).practitioner_of(entry)
    return Appointment(
        entry.room, entry.start, entry.end, entry.name, entry.treatments, practitioner=with_whom
    )


def missed_by(contact: Contact, schedule: Schedule, now: datetime) -> Appointments:
    """In the last year."""
    entries = (each for each in schedule.entries_of(contact.phone or "") if each.missed)
    recent = (each for each in entries if now - _YEAR <= each.start <= now)
    return Appointments({typed_appointment(each, schedule): each for each in recent}, now)


def namesakes(said: Iterable[str], schedule: Schedule, now: datetime) -> list[Entry]:
    """Coming entries under a name that the patient gave, for reception, who often types no number."""
    texts = [set(words(text)) for text in said if text]
    coming = (e for day in sorted(schedule.days) if day >= now.date() for e in schedule.entries_on(day))
    return [
        entry
        for entry in coming
        if entry.end > now
        and not entry.void
        and (name := set(words(entry.name)))
        and any(text and (name <= text or text <= name) for text in texts)
    ]


def is_block(entry: Entry) -> bool:
    """ "NE PAS PRENDRE" or "réunion": it takes the time, and is no patient."""
    if entry.phone or entry.treatments or entry.reference or has_title(entry.text):
        return False
    notice = read_notice(entry.text)
    return notice.away is not None and words(entry.text)[:1] != notice.others[:1]


def flagged(own: Appointments, absences: Sequence[Away], schedule: Schedule) -> Appointments:
    """With those marked that an absence surely displaces."""

    def is_displaced(it: Appointment, entry: Entry | None) -> bool:
        away = away_during(absences, it.due, it.end)
        uses = Resources.of(schedule).used_by(entry) if entry else [Use({it.practitioner or it.room})]
        return bool(away) and prevents(away, uses)

    entries = {replace(it, displaced=is_displaced(it, entry)): entry for it, entry in own.entries.items()}
    return Appointments(entries, own.now)


def can_be_linked(entry: Entry, country: str) -> bool:
    """An entry that holds any number is someone else's."""
    return not entry.reference and not numbers_in(entry.text, country)
