"""How often the sessions of a course come, and which days can keep to that."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

WEEK = 7


def week_of(day: date) -> int:
    """Weeks run from Monday."""
    return (day.toordinal() - 1) // WEEK


@dataclass(frozen=True)
class Rhythm:
    """Two limits that no plan breaks. Where the diary is too full to keep up with them, it takes longer."""

    per_week: int = WEEK  # at most
    gap: int = 1  # days from one session to the next, at least

    @property
    def weekly(self) -> int:
        """How many sessions a week can hold. 0 if they are more than a week apart."""
        return min(self.per_week, WEEK // self.gap)

    @property
    def by_weekdays(self) -> bool:
        return self.per_week < WEEK and self.weekly > 0

    def allows(self, earlier: Sequence[date], day: date) -> bool:
        """`earlier` runs towards `day`, forwards or backwards."""
        if earlier and abs((day - earlier[-1]).days) < self.gap:
            return False
        return len(earlier) < self.per_week or week_of(earlier[-self.per_week]) != week_of(day)

    def tightest(self, days: Iterable[date], count: int, earlier: Sequence[date] = ()) -> list[date]:
        """Every day that it allows, in the order given. No choice among them holds more sessions."""
        taken = list(earlier)
        for day in days:
            if len(taken) == len(earlier) + count:
                break
            if self.allows(taken, day):
                taken.append(day)
        return taken[len(earlier) :]
