"""The days that a report covers."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple, Self


class Period(NamedTuple):
    """Both days included."""

    first: date
    last: date

    @classmethod
    def asked(cls, first: date | None, last: date | None, today: date) -> Self:
        """With neither day, last month. With one, up to today or from the start of its month."""
        if first:
            return cls(first, last or max(first, today))
        last = last or today.replace(day=1) - timedelta(1)
        return cls(last.replace(day=1), last)

    @property
    def start(self) -> datetime:
        return datetime.combine(self.first, time())

    @property
    def end(self) -> datetime:
        """The first moment after it."""
        return datetime.combine(self.last + timedelta(1), time())

    def holds(self, moment: datetime) -> bool:
        return self.first <= moment.date() <= self.last

    def days(self) -> Iterator[date]:
        return (self.first + timedelta(n) for n in range((self.last - self.first).days + 1))
