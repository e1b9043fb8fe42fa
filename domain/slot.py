"""A place and time for one visit."""

from datetime import datetime
from typing import NamedTuple


class Slot(NamedTuple):
    room: str
    arrival: datetime
    start: datetime
    end: datetime

    def overlaps(self, start: datetime, end: datetime) -> bool:
        return self.arrival < end and start < self.end
