"""Time wishes as the patient said them. `domain.times.resolve` gives them dates."""

from dataclasses import dataclass
from datetime import time
from enum import StrEnum

from domain.copying import replace

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = range(7)


class Span(StrEnum):
    WEEK = "week"
    WEEKEND = "weekend"
    MONTH = "month"


class Section(StrEnum):
    """Of a week or a month."""

    START = "start"
    MIDDLE = "middle"
    END = "end"
    FIRST_HALF = "first_half"
    SECOND_HALF = "second_half"


class Which(StrEnum):
    THIS = "this"  # "ce jeudi"
    NEXT = "next"  # "jeudi prochain"
    EVERY = "every"  # "les jeudis"


class Part(StrEnum):
    EARLY_MORNING = "early_morning"
    MORNING = "morning"
    MID_MORNING = "mid_morning"
    LATE_MORNING = "late_morning"
    LUNCH = "lunch"
    EARLY_AFTERNOON = "early_afternoon"
    AFTERNOON = "afternoon"
    MID_AFTERNOON = "mid_afternoon"
    LATE_AFTERNOON = "late_afternoon"
    END_OF_DAY = "end_of_day"
    EVENING = "evening"


@dataclass(frozen=True)
class Day:
    """A day, or a stretch of days.

    jeudi                  Day(THURSDAY)
    le 14 janvier          Day(day=14, month=1)
    demain                 Day(days=1)
    dans deux semaines     Day(weeks=2)
    la semaine prochaine   Day(weeks=1, span=Span.WEEK)
    la semaine du 8        Day(day=8, span=Span.WEEK)
    début février          Day(month=2, section=Section.START)
    jeudi en huit          Day(THURSDAY, then=7)
    le lendemain           Day(days=1, from_anchor=True)
    """

    weekday: int | None = None
    day: int | None = None
    month: int | None = None
    year: int | None = None
    days: int | None = None  # these three count from today
    weeks: int | None = None
    months: int | None = None
    from_anchor: bool = False  # or else from the appointment under discussion
    span: Span | None = None  # the whole week or month around that point
    section: Section | None = None
    nth: int | None = None  # week or weekday of the month, -1 the last; with no month, week of the year
    which: Which | None = None
    then: int = 0  # days added to the result
    about: bool = False  # "vers le 15"

    @property
    def counted(self) -> bool:
        return (self.days, self.weeks, self.months) != (None, None, None)

    @property
    def only_weekday(self) -> bool:
        return self.weekday is not None and self == Day(self.weekday, which=self.which)


SAME_DAY = Day(days=0, from_anchor=True)


@dataclass(frozen=True)
class When:
    """One possibility. Everything that is set must hold."""

    day: Day | None = None
    since: Day | None = None  # included
    until: Day | None = None  # included
    after: Day | None = None
    before: Day | None = None
    part: Part | None = None
    at: time | None = None
    around: time | None = None
    earliest: time | None = None
    latest: time | None = None
    later_by: int | None = None  # minutes from the appointment under discussion; 0 is "même heure"

    @property
    def names_days(self) -> bool:
        return any((self.day, self.since, self.until, self.after, self.before))

    @property
    def names_hours(self) -> bool:
        return any((self.part, self.at, self.around, self.earliest, self.latest, self.later_by is not None))


@dataclass(frozen=True)
class Wish:
    """Any of the options, less the exclusions."""

    options: tuple[When, ...] = ()
    excluded: tuple[When, ...] = ()
    soonest: bool = False
    postpones: bool = False  # "repousser à mardi" is the Tuesday after the appointment

    @classmethod
    def of(cls, *options: When | Day) -> "Wish":
        """`Wish.of(When(Day(THURSDAY), at=time(15)), Day(days=1))`"""
        return cls(tuple(When(option) if isinstance(option, Day) else option for option in options))

    def with_a_journey(self, minutes: int) -> "Wish":
        """Its limits in hours are those of a commitment elsewhere, so the visit keeps that far from them."""

        def moved(clock: time | None, by: int) -> time | None:
            return clock and time(*divmod(min(max(clock.hour * 60 + clock.minute + by, 1), 24 * 60 - 1), 60))

        def inward(when: When, by: int) -> When:
            return replace(when, earliest=moved(when.earliest, by), latest=moved(when.latest, -by))

        options = tuple(inward(when, minutes) for when in self.options)
        return replace(
            self, options=options, excluded=tuple(inward(when, -minutes) for when in self.excluded)
        )

    def __bool__(self) -> bool:
        return bool(self.options or self.excluded or self.soonest)
