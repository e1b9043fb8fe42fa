"""A wish on the waiting list, and the slot that it may be offered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from domain.copying import replace
from domain.dialogue.requests import Book, Move, Request
from domain.people import same_name
from domain.planning.search import Search
from domain.slot import Slot
from domain.times.wanted import Days, Fit, Hours, Option, Wanted, minutes


@dataclass
class Waiter:
    conversation: int
    request: Request  # a booking, or a move
    since: datetime
    last_day: date
    passed: tuple[Slot, ...] = ()  # already offered, so neither these times nor any that overlap them are
    id: int = 0

    def repeats(self, request: Request) -> bool:
        mine = self.request
        return mine.about == request.about and same_name(mine.name, request.name)

    def is_met_by(self, done: Request) -> bool:
        mine, slot = self.request, done.slot
        if done.from_list and done.from_list.waiter == self.id and done.is_refill:
            return True
        if mine.appointment:
            return mine.appointment == done.appointment
        same = mine.treatments == done.treatments and same_name(mine.name, done.name)
        return same and isinstance(mine, Book) and slot is not None and mine.timing.wanted.admits(slot)


def last_day(request: Book | Move, horizon: date) -> date:
    lasts = [option.days.last or horizon for option in request.timing.wanted.options]
    last = max(lasts, default=horizon)
    return min(last, request.appointment.start.date()) if request.appointment else last


def other_than_held(request: Book | Move) -> Wanted:
    """Nobody waits for what they hold: its hour means an earlier day, and its day an earlier hour."""
    wanted, old, asked = request.timing.wanted, request.appointment, request.timing.preference
    if not old or old.displaced or (asked and not asked.admits(old.practitioner)):
        return wanted
    day, start = old.start.date(), minutes(old.start)

    def other(option: Option) -> Option:
        hours = option.hours
        if option.days != Days(day, day) or not hours.start <= start < hours.end:
            return option
        if hours.fit in (Fit.AT, Fit.AROUND):
            return Option(Days(last=day - timedelta(1)), hours)
        return Option(option.days, Hours(hours.start, start)) if hours.start < start else option

    return replace(wanted, options=tuple(map(other, wanted.options)))


def fitting(request: Book | Move, search: Search) -> Iterator[Slot]:
    """In order. To be brought forward is to come on an earlier day, unless a time was asked for."""
    wanted, old = request.timing.wanted, request.appointment
    firsts = [(each.days.first or date.min, each.hours.start) for each in wanted.options]
    if old and firsts and min(firsts) > (old.start.date(), minutes(old.start)):
        old = None  # it was taken for want of the later time that they wait for
    for day in filter(wanted.covers, search.days):
        if old and day > old.start.date():
            return
        for slot in wanted.among(day, search.on(day)):
            if not old or (slot.start < old.start and (bool(wanted.options) or day < old.start.date())):
                yield slot


def next_slot(waiter: Waiter, search: Search, withdrawn: Sequence[Slot]) -> Slot | None:
    """`withdrawn` are those that the clinic took from a patient: they were not freed for another."""
    passed: dict[date, list[Slot]] = {}
    for each in waiter.passed:
        passed.setdefault(each.start.date(), []).append(each)
    assert isinstance(waiter.request, Book | Move)
    for slot in fitting(waiter.request, search):
        barred = (*passed.get(slot.start.date(), ()), *(each for each in withdrawn if each.room == slot.room))
        if not any(slot.overlaps(each.arrival, each.end) for each in barred):
            return slot
    return None
