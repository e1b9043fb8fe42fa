"""From a day as said to days of the calendar."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

from domain.copying import replace
from domain.intent import Doubt
from domain.times.wanted import Days
from domain.wish import SATURDAY, SUNDAY, Day, Section, Span, Which

WEEK = timedelta(7)
ROUGHLY = timedelta(3)
# "Le 3 janvier" said on the 11th is a slip, not a wish for next year.
JUST_PAST = timedelta(31)

WEEK_SECTIONS = {
    None: (0, 6),
    Section.START: (0, 2),
    Section.MIDDLE: (1, 3),
    Section.END: (3, 6),
    Section.FIRST_HALF: (0, 2),
    Section.SECOND_HALF: (2, 6),
}
MONTH_SECTIONS = {
    None: (1, 31),
    Section.START: (1, 10),
    Section.MIDDLE: (10, 20),
    Section.END: (20, 31),
    Section.FIRST_HALF: (1, 15),
    Section.SECOND_HALF: (15, 31),
}


class Doubtful(Exception):
    """Unwinds a resolution; `resolve` returns the doubt as a value."""

    def __init__(self, doubt: Doubt) -> None:
        self.doubt = doubt


@dataclass(frozen=True)
class Stretch:
    first: date
    last: date
    weekdays: tuple[int, ...] = ()

    @property
    def days(self) -> Days:
        return Days(self.first, self.last, self.weekdays)


@dataclass(frozen=True)
class Calendar:
    today: date
    anchor: date | None = None
    focus: date | None = None
    floor: date | None = None  # a weekday or a day of the month is looked for from here on

    def readings(self, said: Day) -> list[Stretch]:
        """Every fair reading, nearest first."""
        margin, then = ROUGHLY if said.about else timedelta(), timedelta(said.then)
        return [
            replace(found, first=found.first + then - margin, last=found.last + then + margin)
            for found in self._readings(said)
        ]

    def _readings(self, said: Day) -> list[Stretch]:
        if said.day is not None:
            day = self._dated(said, said.day)
            if said.span is Span.WEEK and day.weekday() == SUNDAY:  # it ends one week, or opens the next
                return [_week(day, said), _week(day + WEEK, said)]
            if said.span in (Span.WEEK, Span.WEEKEND):
                return [_week(day, said)]
            if self.anchor and said == Day(day=said.day):
                # Among offers for 1 February, "le 27" may as well be January's.
                nearest = replace(self, focus=None)._dated(said, said.day)
                return [Stretch(each, each) for each in dict.fromkeys((day, nearest))]
            return [_checked(day, said)]
        if said.month is not None or said.span is Span.MONTH or (said.months is not None and said.span):
            return [self._in_month(said)]
        if said.span:
            return self._weeks(said)
        if said.counted:
            day = self._counted(said)
            return [
                _checked(day, said) if said.weekday is None or said.days is not None else _week(day, said)
            ]
        if said.weekday is not None:
            return [Stretch(day, day) for day in self._weekdays(said, said.weekday)]
        raise Doubtful(Doubt.UNCLEAR)

    def _counted(self, said: Day) -> date:
        origin = self.anchor if said.from_anchor else self.today
        if origin is None:
            raise Doubtful(Doubt.UNCLEAR)
        return add_months(origin, said.months or 0) + timedelta(said.days or 0, weeks=said.weeks or 0)

    def _weekdays(self, said: Day, weekday: int) -> list[date]:
        if self.floor and self.floor > self.today and said.which is None:
            return [on_or_after(self.floor, weekday)]
        if said.which is Which.THIS:
            return [on_or_after(self.today, weekday)]
        # Whoever means today says "aujourd'hui".
        coming = on_or_after(self.today + timedelta(1), weekday)
        if said.which is Which.NEXT:
            close = monday(coming) == monday(self.today) or (coming - self.today).days == 1
            return [coming, coming + WEEK] if close else [coming]
        if self.focus and (day := monday(self.focus) + timedelta(weekday)) >= self.today:
            return [day]
        if self.anchor and not said.then and (day := monday(self.anchor) + timedelta(weekday)) > coming:
            return [coming, day]
        if said.then >= 7 and weekday == self.today.weekday():  # "le mardi d'après", said on a Tuesday
            return [self.today, coming]
        return [coming]

    def _dated(self, said: Day, number: int) -> date:
        if said.month is not None:
            year = said.year or self.today.year
            if said.year is None and _clamped(year, said.month, number) < self.today - JUST_PAST:
                year += 1
            elif said.year is None and _clamped(year - 1, said.month, number) >= self.today - JUST_PAST:
                year -= 1
            return date(year, said.month, number)
        if said.months is not None:
            return self._counted(said).replace(day=number)
        start = max(self.floor or self.today, self.today)
        if said.span in (Span.WEEK, Span.WEEKEND):
            start = monday(start)
        months = (add_months(start.replace(day=1), n) for n in range(14))
        days = [day for month in months if (day := _clamped(month.year, month.month, number)).day == number]
        days = [day for day in days if day >= start]
        if not days:
            raise Doubtful(Doubt.IMPOSSIBLE)
        likely = [day for day in days if self.focus and day.replace(day=1) == self.focus.replace(day=1)]
        if anchor := self.anchor:
            likely.append(min(days, key=lambda day: abs(day - anchor)))
        likely.append(days[0])
        found = next((day for day in likely if said.weekday in (None, day.weekday())), days[0])
        if said.days is not None and found != self._counted(said):
            raise Doubtful(Doubt.CONTRADICTION)
        return found

    def _weeks(self, said: Day) -> list[Stretch]:
        if said.nth is not None:
            this_year, this_week, _ = self.today.isocalendar()
            return [_week(date.fromisocalendar(this_year + (said.nth < this_week), said.nth, 1), said)]
        day = self._counted(said) if said.counted else max(self.focus or self.today, self.today)
        found, following = _week(day, said), _week(day + WEEK, said)
        if said.which is Which.NEXT:
            return [following] if found.first <= self.today else [found, following]
        if found.last < self.today:
            return [following]
        # At the weekend, "cette semaine" is as likely to be the one about to begin.
        ending = day == self.today and day.weekday() >= SATURDAY and said.span is Span.WEEK
        return [found, following] if ending and said.weekday is None else [found]

    def _in_month(self, said: Day) -> Stretch:
        if said.month is not None:
            year = said.year or self.today.year + (said.month < self.today.month)
            return _month(date(year, said.month, 1), said)
        if said.counted:
            return _month(self._counted(said), said)
        found = _month(self.today, said)
        return found if found.last >= self.today else _month(add_months(self.today, 1), said)


def monday(day: date) -> date:
    return day - timedelta(day.weekday())


def on_or_after(day: date, weekday: int) -> date:
    return day + timedelta((weekday - day.weekday()) % 7)


def add_months(day: date, count: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return _clamped(year, month + 1, day.day)


def _clamped(year: int, month: int, day: int) -> date:
    return date(year, month, min(day, monthrange(year, month)[1]))


def _checked(day: date, said: Day) -> Stretch:
    if said.weekday not in (None, day.weekday()):
        raise Doubtful(Doubt.CONTRADICTION)
    return Stretch(day, day)


def _week(day: date, said: Day) -> Stretch:
    first, last = (SATURDAY, SUNDAY) if said.span is Span.WEEKEND else WEEK_SECTIONS[said.section]
    if said.weekday is not None:
        first = last = said.weekday
    return Stretch(monday(day) + timedelta(first), monday(day) + timedelta(last))


def _month(day: date, said: Day) -> Stretch:
    first, last = (_clamped(day.year, day.month, number) for number in MONTH_SECTIONS[said.section])
    weekdays: tuple[int, ...] = (SATURDAY, SUNDAY) if said.span is Span.WEEKEND else ()
    weekdays = weekdays if said.weekday is None else (said.weekday,)
    if said.nth is None:
        return Stretch(first, last, weekdays)
    if not weekdays and said.span is not Span.WEEK:  # "le dernier jour du mois"
        day = first + timedelta(said.nth - 1) if said.nth > 0 else last
        return Stretch(day, day)
    start = first + WEEK * (said.nth - 1) if said.nth > 0 else last - timedelta(6)
    if weekdays:
        start = on_or_after(start, weekdays[0])
        if start > last:  # a fifth Monday that the month lacks
            raise Doubtful(Doubt.IMPOSSIBLE)
        return Stretch(start, start + timedelta(len(weekdays) - 1))
    # People count a month's weeks by sevens or by the calendar's rows: cover both.
    row = monday(start + timedelta(2))
    return Stretch(max(first, min(start, row)), min(last, max(start, row) + timedelta(6)))
