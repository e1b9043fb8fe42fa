"""What the sheet and the ledger say of one phone number."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from domain.ledger import Booking, legible, locate
from domain.schedule import Entry, Schedule
from domain.text import fold, words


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

    @property
    def due(self) -> datetime:
        """When the patient is expected."""
        return self.arrival or self.start


@dataclass(frozen=True)
class Patient:
    entries: Mapping[Appointment, Entry | None]  # None: ours, on a day that cannot be read just now
    now: datetime

    @property
    def upcoming(self) -> list[Appointment]:
        return sorted((each for each in self.entries if each.end > self.now), key=lambda each: each.start)

    @property
    def history(self) -> list[Appointment]:
        return sorted((each for each in self.entries if each.end <= self.now), key=lambda each: each.start)

    def people(self, *also: str) -> list[str]:
        """One name for each person on this phone, in its fullest spelling."""
        found: list[str] = []
        for name in sorted([*also, *(each.name for each in self.entries)], key=lambda n: -len(words(n))):
            if name and not any(same_person(name, other) for other in found):
                found.append(name)
        return found

    def mentioned_in(self, text: str) -> str:
        """The one person of a shared phone whose own name is in the text, and not as part of another's."""
        people, typed = self.people(), re.findall(r"[^\W\d_]+", text)
        found = []
        for person in people if people[1:] else ():
            name = set(words(person))
            own = name.difference(*(words(other) for other in people if other != person))
            pairs = pairwise([*typed, ""])
            if any(fold(word) in own and (not then.istitle() or fold(then) in name) for word, then in pairs):
                found.append(person)
        return found[0] if len(found) == 1 else ""

    def named(self, name: str) -> "Patient":
        """One person's share of a phone. An entry that could be either person's is neither's."""
        others = [other for other in self.people() if not same_person(name, other)]
        if not name or not others:
            return self
        return Patient(
            {
                each: entry
                for each, entry in self.entries.items()
                if same_person(name, each.name) and not any(same_person(each.name, o) for o in others)
            },
            self.now,
        )


def same_person(one: str, other: str) -> bool:
    """ "Camille Martin", "MARTIN Camille" and "Martin" are one; Anne and Lucie Girard are two."""
    a, b = set(words(one)), set(words(other))
    return bool(a and b) and (a <= b or b <= a)


def patient_of(phone: str | None, schedule: Schedule, bookings: Sequence[Booking], now: datetime) -> Patient:
    """Only a number that the channel has proved owns anything."""
    return Patient(dict(_owned(phone, schedule, bookings, now)) if phone else {}, now)


def _owned(
    phone: str, schedule: Schedule, bookings: Sequence[Booking], now: datetime
) -> Iterator[tuple[Appointment, Entry | None]]:
    ours = [(booking, locate(booking, schedule)) for booking in bookings if booking.active]
    for booking, entry in ours:
        stands = not entry.void if entry else booking.slot.end > now and not legible(booking, schedule)
        if stands and booking.verified and booking.phone == phone:
            yield appointment_of(booking), entry
    for entry in schedule.entries_of(phone):
        if not entry.void and not any(entry is found for _, found in ours):
            yield typed_appointment(entry), entry


def appointment_of(booking: Booking) -> Appointment:
    room, arrival, start, end = booking.slot
    return Appointment(room, start, end, booking.name, booking.treatments, arrival, booking.reference)


def typed_appointment(entry: Entry) -> Appointment:
    """Reception's entry is quoted at the time of its first cell."""
    return Appointment(entry.room, entry.start, entry.end, entry.name, entry.treatments)


def namesakes(said: Iterable[str], schedule: Schedule, now: datetime) -> list[Appointment]:
    """Coming entries under a name that the patient gave, for reception's eyes: she often types no number."""
    texts = [set(words(text)) for text in said if text]
    coming = (e for day in sorted(schedule.days) if day >= now.date() for e in schedule.entries_on(day))
    return [
        typed_appointment(entry)
        for entry in coming
        if entry.end > now
        and not entry.void
        and (name := set(words(entry.name)))
        and any(text and (name <= text or text <= name) for text in texts)
    ]
