"""Planning a course: every session, with as far as can be one practitioner, the same weekdays and one hour.

The rhythm's limits only ask that days be far enough apart. So taking each day as early as they allow shows
whether a plan exists, and taking each as late as they allow gives every session a deadline. Any regular
pattern, brought forward to those deadlines, is then a whole plan too.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import chain, combinations, groupby, pairwise
from typing import NamedTuple

from domain.copying import replace
from domain.planning.offers import past_lunch
from domain.planning.resources import Preference
from domain.planning.rhythm import WEEK, Rhythm, week_of
from domain.planning.search import Search
from domain.planning.visit import Placement
from domain.slot import Slot
from domain.times.wanted import Wanted, minutes

# What each flaw costs a plan, against one day's delay in starting it.
_SKIPPED, _OTHER_DAY, _OTHER_HOUR, _UNEVEN_DAY = 12, 5, 3, 0.4
_NOT_THE_FIRST_DAY = 30  # where the patient named one
_NOT_THE_USUAL, _MIXED = 12, 40  # practitioners
_MIDDAY = 11 * 60  # with no wish, neither the day's first hour nor its last
_WEIGHED = 5  # patterns of days whose hours are looked at

Hours = Mapping[date, Mapping[time, Slot]]


class Plan(NamedTuple):
    lines: tuple[Placement, ...] = ()
    slower: bool = False  # than the rhythm asked


class _Pattern(NamedTuple):
    cost: float
    days: list[date]
    skipped: int


@dataclass(frozen=True)
class Planner:
    wanted: Wanted
    count: int
    rhythm: Rhythm
    earlier: Sequence[datetime] = ()  # the course's sessions that come before these
    habit: Sequence[datetime] = ()  # sessions whose weekdays and hours are to be kept
    usual: str | None = None  # practitioner

    def plan(self, search: Search) -> Plan:
        """All `count` sessions if the diary can hold them. Otherwise the first ones, at their own pace."""
        able = search.preference.among(search.demand.practitioners)
        tries = [(search, _MIXED * bool(able[1:]))]
        for name in able if able[1:] else ():
            alone = replace(search, preference=Preference((name,), search.preference.refused))
            tries.append((alone, _NOT_THE_USUAL * (self.usual not in (None, name))))
        drafts = [(*self._draft(each), each, extra) for each, extra in tries]
        most = max(len(slots) for _, slots, _, _ in drafts)
        pattern, slots, chosen, _ = min(
            drafts,
            key=lambda it: (len(it[1]) < self.count, it[0].cost + it[3] + _SKIPPED * (most - len(it[1]))),
        )
        return Plan(tuple(map(chosen.place, slots)), pattern.skipped > 0)

    def _draft(self, search: Search) -> tuple[_Pattern, list[Slot]]:
        hours = self._hours(search)
        patterns = sorted(self._patterns(list(hours), search.now.date()))[:_WEIGHED]
        timed = (self._timed(pattern, hours) for pattern in patterns)
        return min(timed, key=lambda it: it[0].cost, default=(_Pattern(float("inf"), [], 0), []))

    def _hours(self, search: Search) -> Hours:
        """The days with a slot, as far as twice what the quickest plan takes: a pattern needs no more."""
        hours: dict[date, dict[time, Slot]] = {}
        quickest, after = self._before, self._before[-1] if self.earlier else date.min
        for day in (day for day in search.days if day > after and self.wanted.covers(day)):
            if len(quickest) - len(self.earlier) >= 2 * self.count + self.rhythm.weekly:
                break
            if slots := self.wanted.among(day, search.on(day)):
                hours[day] = {slot.start.time(): slot for slot in reversed(past_lunch(slots, self.wanted))}
                quickest += [day] if self.rhythm.allows(quickest, day) else []
        return hours

    @property
    def _before(self) -> list[date]:
        return [each.date() for each in self.earlier]

    def _patterns(self, days: list[date], today: date) -> Iterator[_Pattern]:
        rhythm, count = self.rhythm, self.count
        if not (quickest := rhythm.tightest(days, count, self._before)):
            return
        deadlines = rhythm.tightest(reversed(days), count)[::-1] if len(quickest) == count else []
        habit = {
            day for day, _ in Counter(each.weekday() for each in self.habit).most_common(rhythm.per_week)
        }
        named = not habit and any(each.days.first == days[0] for each in self.wanted.options)
        # Few are ready to begin within hours, so today is used only if it is asked for or needed.
        now = self.wanted.soonest or any(each.days.first == today for each in self.wanted.options)
        ahead = days[1:] if days[0] == today and days[1:] and not now else days
        for cost, chosen, skipped in (self._on_weekdays if rhythm.by_weekdays else self._spaced)(ahead):
            regular = chosen
            if deadlines:
                chosen = [*map(min, chosen, deadlines), *deadlines[len(chosen) :]]
            if chosen:
                cost += _OTHER_DAY * len(set(chosen) - set(regular)) + _SKIPPED * skipped
                cost += sum(day.weekday() not in habit for day in chosen) * _OTHER_HOUR * bool(habit)
                cost += _NOT_THE_FIRST_DAY * (named and chosen[0] != days[0])
                yield _Pattern(cost + (chosen[0] - quickest[0]).days, chosen, skipped)

    def _on_weekdays(self, days: list[date]) -> Iterator[_Pattern]:
        """For each set of weekdays: those days, or the nearest in the week where one has no slot."""
        rhythm, open_on = self.rhythm, sorted({day.weekday() for day in days})
        nearest: dict[int, list[date]] = {}  # by ordinal: the open days of its week, nearest first
        for week, group in groupby(days, week_of):
            theirs = list(group)
            for ideal in (week * WEEK + 1 + weekday for weekday in open_on):
                nearest[ideal] = [day for _, day in sorted((abs(d.toordinal() - ideal), d) for d in theirs)]
        size, first, done = min(rhythm.weekly, len(open_on)), days[0].toordinal(), len(self.earlier)
        for weekdays in combinations(open_on, size):
            closest = min(b - a for a, b in pairwise((*weekdays, weekdays[0] + WEEK)))
            cost, chosen = _UNEVEN_DAY * self.count * (WEEK // size - closest), self._before
            skipped = missed = 0
            for week in range(week_of(days[0]), week_of(days[-1]) + 1):
                for ideal in (week * WEEK + 1 + weekday for weekday in weekdays):
                    if ideal < first or len(chosen) == done + self.count:
                        continue
                    for day in nearest.get(ideal, ()):
                        if (not chosen or day > chosen[-1]) and rhythm.allows(chosen, day):
                            cost += _OTHER_DAY * (day.toordinal() != ideal)
                            skipped += missed + (rhythm.weekly - size) * (len(chosen) - done == size)
                            chosen, missed = [*chosen, day], 0
                            break
                    else:
                        missed += len(chosen) > done
            yield _Pattern(cost, chosen[done:], skipped)

    def _spaced(self, days: list[date]) -> Iterator[_Pattern]:
        """From each of the first days, one session as soon as the gap has passed."""
        gap = self.rhythm.gap
        for start in range(min(WEEK, len(days))):
            chosen = self.rhythm.tightest(days[start:], self.count, self._before)
            late = [(b - a).days - gap for a, b in pairwise(chosen)]
            yield _Pattern(_OTHER_DAY * sum(map(bool, late)), chosen, sum(each >= WEEK for each in late))

    def _timed(self, pattern: _Pattern, hours: Hours) -> tuple[_Pattern, list[Slot]]:
        """The hour that is free most often. A weekday may have its own, and a session the nearest."""
        free = Counter(chain.from_iterable(hours[day] for day in pattern.days))
        free.update(each.time() for each in self.habit if each.time() in free)
        favourite = min(free, key=lambda hour: (-free[hour], abs(_minutes(hour) - _MIDDAY)))
        slots: list[Slot] = []
        flaws = 0
        for _, group in groupby(sorted(pattern.days, key=date.weekday), date.weekday):
            days = list(group)
            here = Counter(chain.from_iterable(hours[day] for day in days))
            here[favourite] += favourite in here  # a second hour must be worth remembering
            own = min(here, key=lambda hour: (-here[hour], abs(_minutes(hour) - _minutes(favourite))))
            flaws += (own != favourite) + sum(own not in hours[day] for day in days)
            slots += (hours[day].get(own) or _nearest(hours[day], own) for day in days)
        slots.sort(key=lambda slot: slot.start)
        return pattern._replace(cost=pattern.cost + _OTHER_HOUR * flaws), slots


def _minutes(hour: time) -> int:
    return hour.hour * 60 + hour.minute


def _nearest(slots: Mapping[time, Slot], hour: time) -> Slot:
    return min(slots.values(), key=lambda slot: abs(minutes(slot.start) - _minutes(hour)))
