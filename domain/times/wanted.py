"""A time wish once it has dates: what it admits, and how a correction changes it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum

from domain.copying import replace
from domain.slot import Slot

DAY = 24 * 60
_ENOUGH = 60  # minutes. A wish that an earlier limit leaves less of takes its place
_EVENING = 19 * 60


class Fit(StrEnum):
    AT = "at"  # "à 15 h" is the start
    AROUND = "around"  # "vers 15 h": the start falls inside
    PART = "part"  # "le matin": arrival and start fall inside
    BOUNDS = "bounds"  # "après 15 h" bounds the arrival, "avant midi" the end


@dataclass(frozen=True)
class Hours:
    """Half-open, in minutes since midnight."""

    start: int = 0
    end: int = DAY
    fit: Fit = Fit.BOUNDS

    def admit(self, slot: Slot) -> bool:
        match self.fit:
            case Fit.PART:
                return minutes(slot.start) < self.end and self.start <= minutes(slot.arrival)
            case Fit.BOUNDS:
                return self.start <= minutes(slot.arrival) and (minutes(slot.end) or DAY) <= self.end
            case Fit.AT:
                return minutes(slot.start) == self.start
            case Fit.AROUND:
                return self.start <= minutes(slot.start) < self.end

    def narrowed(self, new: "Hours") -> "Hours":
        """ "Pas avant 10 h", then "le matin". A limit said again on the same side replaces the first."""
        limits = self.fit is Fit.BOUNDS or (self.fit is Fit.PART and new.fit is Fit.BOUNDS)
        if not limits or new.fit is Fit.AT or new == ANY_HOUR:
            return new
        start, end = max(self.start, new.start), min(self.end, new.end)
        if new.fit is Fit.BOUNDS:
            # "L'après-midi" was never meant to rule out 19 h.
            own_end = new.end < DAY or (self.fit is Fit.PART and self.end >= _EVENING)
            start, end = new.start or start, new.end if own_end else end
        fit = new.fit if end == new.end else self.fit
        return Hours(start, end, fit) if end - start >= min(_ENOUGH, (new.end - new.start) // 2) else new

    def leaves_some_of(self, new: "Hours") -> bool:
        """Of hours ruled out by the clock: whether a part of the day can be asked for without them."""
        left = max(min(self.start, new.end) - new.start, new.end - max(self.end, new.start))
        return self.fit is Fit.BOUNDS and new.fit is Fit.PART and left >= _ENOUGH

    def touch(self, slot: Slot) -> bool:
        return minutes(slot.arrival) < self.end and self.start < (minutes(slot.end) or DAY)


@dataclass(frozen=True)
class Days:
    """Bounds included. With nothing set, any day."""

    first: date | None = None
    last: date | None = None
    weekdays: tuple[int, ...] = ()  # Monday is 0

    def __contains__(self, day: date) -> bool:
        inside = (self.first or day) <= day <= (self.last or day)
        return inside and (not self.weekdays or day.weekday() in self.weekdays)


ANY_DAY, ANY_HOUR = Days(), Hours()


@dataclass(frozen=True)
class Option:
    days: Days = ANY_DAY
    hours: Hours = ANY_HOUR


@dataclass(frozen=True)
class Wanted:
    """Any of the options, less the exclusions. With no option, any time."""

    options: tuple[Option, ...] = ()
    excluded: tuple[Option, ...] = ()
    soonest: bool = False

    @classmethod
    def on(cls, day: date) -> "Wanted":
        return cls((Option(Days(day, day)),))

    @classmethod
    def after(cls, day: date) -> "Wanted":
        return cls((Option(Days(first=day + timedelta(1))),))

    @classmethod
    def before(cls, day: date) -> "Wanted":
        return cls((Option(Days(last=day - timedelta(1))),))

    @classmethod
    def at(cls, start: datetime) -> "Wanted":
        hours = Hours(minutes(start), minutes(start) + 1, Fit.AT)
        return cls((Option(Days(start.date(), start.date()), hours),))

    def without(self, slot: Slot) -> "Wanted":
        day, hours = slot.start.date(), Hours(minutes(slot.arrival), minutes(slot.end) or DAY)
        return replace(self, excluded=(*self.excluded, Option(Days(day, day), hours)))

    def __bool__(self) -> bool:
        return bool(self.options or self.excluded or self.soonest)

    @property
    def names_days(self) -> bool:
        return any(option.days != ANY_DAY for option in self.options)

    @property
    def names_hours(self) -> bool:
        return any(option.hours != ANY_HOUR for option in self.options)

    def dates(self, most: int) -> set[date]:
        """The days that it asks for. None at all, if an option runs for more than `most`."""
        found: set[date] = set()
        for days in (option.days for option in self.options):
            if not (days.first and days.last) or (length := (days.last - days.first).days + 1) > most:
                return set()
            found.update(day for n in range(length) if (day := days.first + timedelta(n)) in days)
        return found

    def covers(self, day: date) -> bool:
        if self.options and not any(day in option.days for option in self.options):
            return False
        return not any(day in option.days and option.hours == ANY_HOUR for option in self.excluded)

    def rules_out(self, slot: Slot) -> bool:
        return any(slot.start.date() in option.days and option.hours.touch(slot) for option in self.excluded)

    def admits(self, slot: Slot) -> bool:
        return bool(self.among(slot.start.date(), [slot]))

    def hours_on(self, day: date) -> set[Hours]:
        return {option.hours for option in self.options or (Option(),) if day in option.days}

    def among(self, day: date, slots: list[Slot]) -> list[Slot]:
        """Those of one day's slots that it admits."""
        hours = self.hours_on(day)
        if ANY_HOUR not in hours:
            # They are slots of one visit, so the rooms at one start share one verdict.
            starts = {slot.start: slot for slot in slots}
            fitting = {slot.start for each in hours for slot in filter(each.admit, starts.values())}
            slots = [slot for slot in slots if slot.start in fitting]
        return [slot for slot in slots if not self.rules_out(slot)] if self.excluded else slots

    def amended(self, new: "Wanted") -> "Wanted":
        """A correction replaces or narrows what it names and keeps the rest: "plutôt 16 h" keeps the day."""
        if not new.options:
            options = () if new.soonest else self.options
            if options and all(new._rules_out_all(each.days) for each in options):  # the hours still stand
                options = tuple(dict.fromkeys(Option(hours=e.hours) for e in options if e.hours != ANY_HOUR))
            return Wanted(options, self.excluded + new.excluded, new.soonest or self.soonest)
        left = (option.days for option in self.options if not new._rules_out_all(option.days))
        days = tuple(dict.fromkeys(left)) or (ANY_DAY,)
        hours = tuple(dict.fromkeys(option.hours for option in self.options)) or (ANY_HOUR,)
        if len(hours) == 1 and hours[0] != ANY_HOUR:
            narrowed = (replace(each, hours=hours[0].narrowed(each.hours)) for each in new.options)
            new = replace(new, options=tuple(narrowed))
        options = tuple(
            Option(day, hour)
            for option in new.options
            for day in ((option.days,) if new.names_days else days)
            for hour in ((option.hours,) if new.names_hours else hours)
        )
        # What the patient now asks for outweighs what they ruled out before.
        kept = tuple(
            old
            for old in self.excluded
            if not (new.names_days and old.days != ANY_DAY)
            and (
                not (new.names_hours and old.hours != ANY_HOUR)
                or all(old.hours.leaves_some_of(each.hours) for each in new.options)
            )
        )
        return replace(new, options=options, excluded=kept + new.excluded)

    def _rules_out_all(self, days: Days) -> bool:
        """After "le samedi", "en semaine après 18 h" keeps no day of the earlier wish."""
        whole = [option.days for option in self.excluded if option.hours == ANY_HOUR]
        if days.first and days.last and (days.last - days.first).days < 7:
            dates = (days.first + timedelta(n) for n in range((days.last - days.first).days + 1))
            return all(any(day in each for each in whole) for day in dates if day in days)
        weekly = {day for each in whole if not (each.first or each.last) for day in each.weekdays}
        return bool(days.weekdays) and weekly >= set(days.weekdays)

    def windows(self, now: datetime, days_ahead: int) -> list[tuple[datetime, datetime]]:
        """The wanted times from `now` on, in order. A wish with no last day runs for `days_ahead`."""
        spans: list[tuple[datetime, datetime]] = []
        for start, end in sorted(self._pieces(now.date(), days_ahead)):
            if spans and start <= spans[-1][1]:
                spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
            elif end > now:
                spans.append((max(start, now), end))
        return spans

    def _pieces(self, today: date, days_ahead: int) -> Iterator[tuple[datetime, datetime]]:
        for option in self.options or ((Option(),) if self else ()):
            first = max(option.days.first or today, today)
            last = option.days.last or first + timedelta(days_ahead)
            for day in (first + timedelta(n) for n in range((last - first).days + 1)):
                pieces = [(option.hours.start, option.hours.end)] if day in option.days else []
                for cut in (o.hours for o in self.excluded if day in o.days):
                    halves = (h for a, b in pieces for h in ((a, min(b, cut.start)), (max(a, cut.end), b)))
                    pieces = [(a, b) for a, b in halves if a < b]
                midnight = datetime.combine(day, time())
                yield from (
                    (midnight + timedelta(minutes=a), midnight + timedelta(minutes=b)) for a, b in pieces
                )


def minutes(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute
