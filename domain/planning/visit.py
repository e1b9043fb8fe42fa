"""What one visit takes: a treatment, or several back to back in one room."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from domain.slot import Slot
from domain.text import fold
from domain.treatment import Table


class Visit:
    def __init__(self, table: Table, codes: Iterable[str]) -> None:
        self.codes = tuple(codes)
        self.treatments = tuple(table[code] for code in self.codes)
        self.preparation = timedelta(minutes=self.treatments[0].preparation)
        # A later treatment is prepared once the one before it has ended.
        self.duration = timedelta(minutes=sum(each.minutes for each in self.treatments)) - self.preparation
        self.resources = resources_of(table, self.codes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Visit) and self.treatments == other.treatments

    def __hash__(self) -> int:
        return hash(self.codes)

    def allows(self, room: str) -> bool:
        return all(treatment.allows(room) for treatment in self.treatments)

    def at(self, room: str, start: datetime) -> Slot:
        """Arrival and end are derived from the table, never chosen."""
        return Slot(room, start - self.preparation, start, start + self.duration)


def resources_of(table: Table, codes: Iterable[str]) -> frozenset[str]:
    return frozenset(fold(name) for code in codes if code in table for name in table[code].resources)
