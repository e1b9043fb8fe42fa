"""An absence, and every transition of an appointment that it displaces."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from domain.appointments import Appointment
from domain.clinic import Reminders
from domain.planning.away import Away
from domain.reminders import in_waking_hours
from domain.schedule import Entry
from domain.text import words

Period = tuple[datetime, datetime]
_ON_THEIR_WAY = timedelta(hours=1)


@dataclass
class Absence:
    who: tuple[str, ...]  # none: the whole clinic
    periods: tuple[Period, ...]
    ends: datetime
    in_sheet: bool = False  # its cells are closed, so it lasts as long as they are
    undone: bool = False
    waiting_since: datetime | None = None  # of its card
    nudge_at: datetime | None = None
    id: int = 0

    @property
    def away(self) -> list[Away]:
        periods = () if self.undone else self.periods
        return [Away(who, *period) for who in self.who or (None,) for period in periods]


class Step(StrEnum):
    FOUND = "found"  # nothing is sent before reception's tap
    DUE = "due"  # the message waits for waking hours
    TOLD = "told"  # and the patient has yet to choose
    TO_CALL = "to_call"
    PHONED = "phoned"
    MOVED = "moved"
    CANCELLED = "cancelled"
    EDITED = "edited"  # a booking of ours that reception moved or removed, which has its own alert
    STANDS = "stands"  # after all, and the patient does not think otherwise


OPEN = (Step.FOUND, Step.DUE, Step.TOLD, Step.TO_CALL)
FOLLOWED = (*OPEN, Step.PHONED)  # the entry is still watched


@dataclass
class Displaced:
    """One line of an absence's card."""

    absence: int
    appointment: Appointment
    start: datetime
    phone: str | None = None
    proved: bool = False  # the number owns the entry, so whoever has proved it may be written to
    sure: bool = True  # False: the entry may be with a colleague, so only reception can tell
    step: Step = Step.FOUND
    off: bool = True  # False once the absence is undone, which is then the news
    warned: bool = False  # the patient believes that it is off
    removed: bool = False  # reception has taken it off the sheet
    id: int = 0

    @property
    def is_open(self) -> bool:
        return self.step in OPEN

    def is_shown_by(self, entry: Entry) -> bool:
        """Reception may have added a number or a remark, and ours starts in its first cell or later."""
        it, name = self.appointment, set(words(self.appointment.name))
        here = entry.room == it.room and entry.start <= it.due < entry.cells[0].end
        return here and (not name or not name.isdisjoint(words(entry.text)))

    def stays(self, off: bool) -> None:
        """The entry is where it was."""
        self.removed = False
        if off != self.off:
            knows = off == self.warned
            self.off, self.step = off, Step.FOUND if not knows else Step.TOLD if off else Step.STANDS

    def leaves(self, typed_elsewhere: bool) -> None:
        """Reception removed the entry. That settles it only if the patient is not left to turn up."""
        if typed_elsewhere or self.warned:
            self.step = Step.MOVED if typed_elsewhere else Step.CANCELLED
        else:
            self.removed = self.off = True

    def approve(self, can_write: bool) -> None:
        self.step = Step.DUE if can_write else Step.TO_CALL

    def hears(self, by_phone: bool) -> None:
        self.warned = self.off
        self.step = Step.STANDS if not self.off else Step.PHONED if by_phone else Step.TOLD


def message_in_time(displaced: Displaced, now: datetime, settings: Reminders) -> bool:
    """Nobody is woken, so a patient who is due early in the morning must be phoned."""
    if in_waking_hours(now, settings):
        return displaced.sure and displaced.appointment.due > now
    day = now.date() + timedelta(now.time() >= settings.earliest)
    leaves = datetime.combine(day, settings.earliest)
    return displaced.sure and displaced.appointment.due > leaves + _ON_THEIR_WAY
