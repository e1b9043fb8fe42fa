"""Days and times as a scenario writes them, so that a file stays good as the weeks pass."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Self

from babel.dates import format_date, get_day_names

from domain.clinic import Identity
from domain.planning.rules import check_holiday
from domain.schedule import Schedule
from domain.text import fold

_WEEKDAYS = {
    name.lower(): number for locale in ("en", "fr") for number, name in get_day_names(locale=locale).items()
}
_FROM_TODAY = {"today": 0, "aujourd'hui": 0, "tomorrow": 1, "demain": 1}
_MOMENT = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d|[a-z']+)(?: ?(?P<count>[+-] ?\d{1,3}) ?(?P<unit>[dw]))?"
    r"(?:[ t](?P<hour>\d\d?)[:h](?P<minute>\d\d)?(?::00)?)?"
)
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True)
class Moment:
    day: date | str  # a date, or a word that the calendar knows
    shift: int  # days
    at: time | None

    @classmethod
    def parse(cls, value: object) -> Self:
        found = _MOMENT.fullmatch(fold(str(value)))
        if not found or not (found["day"][0].isdigit() or found["day"] in _WEEKDAYS | _FROM_TODAY):
            raise ValueError(
                f'"{value}" is not a day or time such as "thursday 15:00", "monday +1w" or "2027-01-14 15:00"'
            )
        day = date.fromisoformat(found["day"]) if found["day"][0].isdigit() else found["day"]
        if isinstance(day, date) and not 1970 < day.year < 2200:
            raise ValueError(f'"{value}" is too far from now')
        shift = int((found["count"] or "0").replace(" ", "")) * (7 if found["unit"] == "w" else 1)
        return cls(day, shift, time(int(found["hour"]), int(found["minute"] or 0)) if found["hour"] else None)


@dataclass(frozen=True)
class Calendar:
    today: date
    monday: date  # of the week that weekdays refer to
    language: str

    @classmethod
    def of(cls, schedule: Schedule, identity: Identity, today: date) -> Self:
        """The grid's next week with no public holiday, or its latest if none is left."""

        def unfitness(monday: date) -> tuple[bool, bool, timedelta]:
            holiday = any(check_holiday(monday + timedelta(n), identity) for n in range(7))
            return holiday, monday <= today, abs(monday - today)

        mondays = {day - timedelta(day.weekday()) for day in schedule.days}
        return cls(today, min(mondays, key=unfitness), identity.language)

    def day(self, moment: Moment) -> date:
        if isinstance(moment.day, date):
            return moment.day + timedelta(moment.shift)
        if moment.day in _FROM_TODAY:
            return self.today + timedelta(_FROM_TODAY[moment.day] + moment.shift)
        return self.monday + timedelta(_WEEKDAYS[moment.day] + moment.shift)

    def time(self, moment: Moment) -> datetime:
        return datetime.combine(self.day(moment), moment.at or time())

    def covers(self, moment: Moment, other: datetime) -> bool:
        """A day with no hour stands for the whole of it."""
        return other.date() == self.day(moment) and moment.at in (None, other.time())

    def show(self, moment: Moment) -> str:
        return f"{self.time(moment):%a %d %b %H:%M}" if moment.at else f"{self.day(moment):%a %d %b}"

    def fill(self, text: str) -> str:
        """Each `{thursday}` becomes "jeudi 14 janvier"."""
        return PLACEHOLDER.sub(
            lambda found: format_date(self.day(Moment.parse(found[1])), "EEEE d MMMM", self.language), text
        )
