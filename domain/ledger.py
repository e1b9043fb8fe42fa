"""Our own record of what we hold and what we wrote, and how it follows reception's edits."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from domain.cells.label import reference_in
from domain.schedule import Cell, Entry, Schedule, Why
from domain.slot import Slot
from domain.text import words

HOLD = timedelta(minutes=10)
PROMISE = timedelta(hours=4)  # for the times offered to a displaced patient, who is not at their phone


class Taken(NamedTuple):
    """Time in a room that is spoken for."""

    room: str
    start: datetime
    end: datetime
    treatments: tuple[str, ...]
    practitioner: str | None = None


class Session(NamedTuple):
    """A booking's place in its course."""

    course: str
    number: int
    of: int

    def __str__(self) -> str:
        return f"{self.number}/{self.of}"


class Standing(StrEnum):
    BOOKED = "booked"
    DISTURBED = "disturbed"  # still written, but typed over in part, painted out of reach, or copied
    LOST = "lost"  # reception removed it
    CANCELLED = "cancelled"


class Edited(StrEnum):
    """What reception's edit comes to."""

    MOVED = "moved"
    LOST = "lost"
    DISTURBED = "disturbed"
    BACK = "back"


@dataclass(frozen=True)
class Untold:
    """What the patient still believes, since an edit that they have not heard of."""

    slot: Slot
    standing: Standing
    since: datetime
    nudge_at: datetime


@dataclass(frozen=True)
class Booking:
    reference: str
    conversation: int
    phone: str
    verified: bool
    name: str
    treatments: tuple[str, ...]
    slot: Slot
    cell: datetime  # the start of its first cell, which may come before the arrival
    made_on: date
    standing: Standing = Standing.BOOKED
    untold: Untold | None = None
    session: Session | None = None

    @property
    def active(self) -> bool:
        return self.standing in (Standing.BOOKED, Standing.DISTURBED)


def locate(booking: Booking, schedule: Schedule) -> Entry | None:
    """Found by its reference. Of several copies, the one that stayed in place, else the nearest."""
    return min(
        (entry for entry in schedule.entries_marked(booking.reference) if not given_away(booking, entry)),
        key=lambda entry: (abs(entry.start - booking.cell), entry.room != booking.slot.room),
        default=None,
    ) or _retyped(booking, schedule)


def _retyped(booking: Booking, schedule: Schedule) -> Entry | None:
    """Reception typed the same patient over our entry, and dropped the reference."""
    name = set(words(booking.name))
    for entry in schedule.entries_on(booking.cell.date()):
        if (entry.room, entry.start, entry.reference) == (booking.slot.room, booking.cell, None):
            written = set(words(entry.name))
            named = name <= set(words(entry.text)) or (written <= name and (written or entry.phone))
            same_care = not entry.treatments or set(entry.treatments) == set(booking.treatments)
            return entry if name and named and same_care and entry.phone in (None, booking.phone) else None
    return None


def given_away(booking: Booking, entry: Entry) -> bool:
    """Reception typed another patient over ours, and left the reference at the end."""
    named = set(words(booking.name)) & set(words(entry.text))
    return not named and entry.phone != booking.phone and bool(booking.name or entry.phone)


def legible(booking: Booking, schedule: Schedule) -> bool:
    """A day that cannot be read says nothing about the bookings on it."""
    lane = schedule.lane(booking.cell.date(), booking.slot.room)
    return any(cell.start <= booking.cell < cell.end and cell.flaw is not Why.UNCERTAIN for cell in lane)


def follow(booking: Booking, schedule: Schedule) -> Booking:
    """The booking as the sheet now shows it: reception always wins."""
    entry = locate(booking, schedule)
    if entry is None or entry.cells[0].flaw is Why.UNCERTAIN:
        return replace(booking, standing=Standing.LOST) if legible(booking, schedule) else booking
    if entry.void:
        return replace(booking, standing=Standing.LOST)
    shift, old = entry.start - booking.cell, booking.slot
    slot = Slot(entry.room, old.arrival + shift, old.start + shift, old.end + shift)
    painted = any(cell.flaw in (Why.RESERVED, Why.CLOSED) for cell in entry.cells)
    crossed = any(
        other is not entry and other.room == slot.room and slot.overlaps(other.start, other.end)
        for other in schedule.entries_on(entry.start.date())
    )
    copied = len(schedule.entries_marked(booking.reference)) > 1
    standing = Standing.DISTURBED if painted or crossed or copied else Standing.BOOKED
    return replace(booking, slot=slot, cell=entry.start, standing=standing)


def untold_after(before: Booking, after: Booking, now: datetime, patience: timedelta) -> Untold | None:
    """None once the sheet agrees with what the patient believes, as when reception undoes an edit."""
    known = before.untold or Untold(before.slot, before.standing, now, now + patience)
    agrees = known.standing is after.standing and (known.slot == after.slot or not after.active)
    return None if agrees else known


def edit_of(booking: Booking) -> Edited:
    """Against what the patient believes."""
    if not booking.active:
        return Edited.LOST
    if not booking.untold or booking.untold.slot != booking.slot:
        return Edited.MOVED
    return Edited.BACK if booking.standing is Standing.BOOKED else Edited.DISTURBED


def left_behind(booking: Booking, schedule: Schedule) -> list[Cell]:
    """Our continuation marks, which go on blocking their cells once the entry above them is cleared."""
    day = booking.cell.date()
    taken = {cell.place for entry in schedule.entries_on(day) for cell in entry.cells}
    lane = schedule.lane(day, booking.slot.room)
    return [cell for cell in lane if reference_in(cell.text) == booking.reference and cell.place not in taken]
