"""What one visit takes: a treatment, or several back to back."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from domain.slot import Slot
from domain.treatment import Table


@dataclass(frozen=True)
class Leg:
    """The part of a visit that takes place in one column."""

    treatments: tuple[str, ...]
    slot: Slot
    practitioner: str | None = None

    @property
    def placement(self) -> "Placement":
        return Placement(self.slot, self.practitioner)


@dataclass(frozen=True)
class Placement:
    """A slot, and who would see the patient in it."""

    slot: Slot
    practitioner: str | None = None
    legs: tuple[Leg, ...] = ()  # where the visit changes place: `slot` then spans them all

    @property
    def start(self) -> datetime:
        return self.slot.start


class Visit:
    def __init__(self, table: Table, codes: Iterable[str], at_least: int = 0) -> None:
        """`at_least` is the minutes that reception gave an entry that is being moved."""
        self.codes = tuple(codes)
        self.treatments = tuple(table[code] for code in self.codes)
        self.preparation = timedelta(minutes=self.treatments[0].preparation)
        # A later treatment is prepared once the one before it has ended.
        minutes = max(sum(each.minutes for each in self.treatments), at_least)
        self.duration = timedelta(minutes=minutes) - self.preparation

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Visit) and (self.treatments, self.duration) == (
            other.treatments,
            other.duration,
        )

    def __hash__(self) -> int:
        return hash(self.codes)

    def at(self, room: str, start: datetime) -> Slot:
        """Arrival and end are derived from the table, never chosen."""
        return Slot(room, start - self.preparation, start, start + self.duration)
