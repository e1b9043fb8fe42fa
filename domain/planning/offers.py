"""Choosing the few slots to put before a patient."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, timedelta
from itertools import groupby, islice, pairwise
from operator import attrgetter
from typing import TypeVar

from domain.appointments import Appointment
from domain.planning.search import Search
from domain.planning.visit import Placement
from domain.slot import Slot
from domain.times.wanted import ANY_HOUR, Days, Fit, Hours, Option, Wanted, minutes

MOST = 3
_NEAR_DAYS = 6  # with a slot; a week shows every pattern that the diary has
_APART = timedelta(minutes=30)
_NOON, _AFTER_LUNCH, _EVENING = 12 * 60, 13 * 60, 18 * 60
# Distances from a wish: another day is like six hours off, and "pas avant 17 h" is a real limit.
_DAY_OFF, _LIMIT_BROKEN = 180, 400

Keep = Callable[[Slot], bool]
T = TypeVar("T")


def _any(_: Slot) -> bool:
    return True


def spread(search: Search, wanted: Wanted, keep: Keep = _any) -> tuple[Slot, ...]:
    """At most three slots of the wish, on different days and hours where it allows, that waste least."""

    def fitting(days: Iterable[date]) -> Iterator[list[Slot]]:
        likely = (day for day in days if any(search.has_room(day, each) for each in wanted.hours_on(day)))
        found = (list(filter(keep, wanted.among(day, search.on(day)))) for day in likely)
        return (past_lunch(slots, wanted) for slots in found if slots)

    last = max((option.days.last or date.max for option in wanted.options), default=date.max)
    days: Iterable[date] = search.days_among(wanted.covers, last)
    by_day = []
    if last < date.max and not wanted.soonest:
        days = listed = list(days)
        parts = _thirds(listed) if listed[MOST:] else []
        by_day = [slots for part in parts for slots in islice(fitting(part), 1)]
    if len(by_day) < MOST:
        by_day = list(islice(fitting(days), MOST))
    chosen: list[Slot] = [by_day[0][0]] if by_day and wanted.soonest else []
    for turn in range(len(chosen), MOST if by_day else 0):
        taken = {slot.start for slot in chosen}  # a patient chooses a time, not a room
        left = [slot for slot in by_day[turn * len(by_day) // MOST] if slot.start not in taken]
        left = left or [slot for slots in by_day for slot in slots if slot.start not in taken]
        if left:
            chosen.append(min(_thirds(left)[turn] or left, key=search.waste))
    return tuple(sorted(chosen, key=lambda slot: slot.start))


def nearest(search: Search, wanted: Wanted, keep: Keep = _any) -> tuple[Slot, ...]:
    """The closest to a wish that has no slot. What the patient ruled out stays out."""
    options, today = wanted.options or (Option(),), search.now.date()
    only_today = all(o.days.last == today for o in options)  # "ce matin" is today above all

    def distance(slot: Slot) -> int:
        day = slot.start.date()
        off = min(_days_off(o.days, day) * _DAY_OFF + _hours_off(o.hours, slot) for o in options)
        return off + _LIMIT_BROKEN if only_today and day != today else off

    def allowed(slot: Slot) -> bool:
        return keep(slot) and not wanted.rules_out(slot)

    days = sorted(search.days, key=lambda day: min(_days_off(option.days, day) for option in options))
    near = islice((slots for slots in map(search.on, days) if any(map(allowed, slots))), _NEAR_DAYS)
    # Rooms at one start are equally far, and only the few nearest slots need weighing for waste.
    starts = (list(same) for slots in near for _, same in groupby(slots, attrgetter("start")))
    by_distance: dict[int, list[Slot]] = defaultdict(list)
    for same in starts:
        by_distance[distance(same[0])] += same
    chosen: list[Slot] = []
    for _, slots in sorted(by_distance.items()):
        for slot in sorted(filter(allowed, slots), key=lambda slot: (search.waste(slot), slot.start)):
            if len(chosen) < MOST and all(abs(slot.start - other.start) >= _APART for other in chosen):
                chosen.append(slot)
        if len(chosen) == MOST:
            break
    return tuple(sorted(chosen, key=attrgetter("start")))


def same_time(search: Search, appointment: Appointment) -> tuple[Slot, ...]:
    """Reception's entry is quoted at its first cell, so that may be the arrival instead of the start."""
    day = appointment.start.date()
    slots = search.on(day) if day in search.days else []
    return tuple(
        [slot for slot in slots if slot.arrival == appointment.due or slot.start == appointment.start][:1]
    )


def in_place_of(anyone: Search, theirs: Search, old: Appointment) -> tuple[Placement, ...]:
    """The same time with a colleague, then the nearest times, one of which is with their own practitioner."""

    def closest(search: Search, keep: Keep = _any) -> list[Placement]:
        return sorted(
            placed(search, nearest(search, Wanted.at(old.start), keep)),
            key=lambda p: abs(p.start - old.start),
        )

    first = placed(anyone, same_time(anyone, old))
    by_start: dict[datetime, Placement] = {}
    for each in (
        *first,
        *closest(theirs, lambda slot: slot.start.date() >= old.start.date())[:1],
        *closest(anyone),
    ):
        by_start.setdefault(each.start, each)
    return (*first, *sorted(list(by_start.values())[len(first) : MOST], key=attrgetter("start")))


def placed(search: Search, slots: tuple[Slot, ...]) -> tuple[Placement, ...]:
    return tuple(map(search.place, slots))


def _thirds(items: list[T]) -> list[list[T]]:
    cuts = [-(-len(items) * part // MOST) for part in range(MOST + 1)]
    return [items[start:end] for start, end in pairwise(cuts)]


def past_lunch(slots: list[Slot], wanted: Wanted) -> list[Slot]:
    """The afternoon starts at noon, but few who ask for it mean 12:15, or 18:30 if there is a choice."""
    hours = {option.hours for option in wanted.options}
    if hours and all(h.fit is Fit.PART and h.start == _NOON and h.end > _AFTER_LUNCH + 120 for h in hours):
        slots = [slot for slot in slots if minutes(slot.start) >= _AFTER_LUNCH] or slots
        early = [slot for slot in slots if minutes(slot.start) < _EVENING]
        return early if len({slot.start for slot in early}) > 1 else slots
    return slots


def _days_off(days: Days, day: date) -> int:
    if day in days:
        return 0
    return max(1, ((days.first or day) - day).days, (day - (days.last or day)).days)


def _hours_off(hours: Hours, slot: Slot) -> int:
    if hours == ANY_HOUR or hours.admit(slot):
        return 0
    start = minutes(slot.start)
    if hours.fit is Fit.AT:
        return abs(start - hours.start) // 2
    off = max(hours.start - start, start - hours.end, 0)
    return off // 2 if hours.fit is Fit.AROUND else off + _LIMIT_BROKEN
