"""Coming appointments that other settings, or another table, would leave no room for."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from domain.guard import cells_under
from domain.planning.resources import Resources
from domain.planning.rules import Refusal, check_known
from domain.planning.visit import Visit
from domain.schedule import Entry, Schedule, Why
from domain.slot import Slot


class Misfit(NamedTuple):
    entry: Entry
    rule: Refusal
    needs: Slot  # what it would take


def misfits(before: Schedule, after: Schedule, now: datetime) -> Iterator[Misfit]:
    """Both are readings of one grid. What is wrong with an entry already is not the change's doing."""
    for day in sorted(day for day in before.days if day >= now.date()):
        entries = [each for each in before.entries_on(day) if not each.void]
        old, new = (_Day(entries, before, side) for side in (before, after))
        for entry in sorted(entries, key=lambda each: each.start):
            if entry.end > now and not check_known(before.table, entry.treatments):
                known = set(old.troubles(entry))
                for rule, other in new.troubles(entry):
                    grown = not other or rule is Refusal.RESOURCE or new.grew(entry, old)
                    if (rule, other) not in known and grown:
                        yield Misfit(entry, rule, new.slots[entry])
                        break


class _Day:
    def __init__(self, entries: list[Entry], today: Schedule, side: Schedule) -> None:
        self._side, self._resources = side, Resources.of(side)
        self.slots = {entry: _slot(entry, today, side) for entry in entries}

    def grew(self, entry: Entry, old: "_Day") -> bool:
        was, now = old.slots[entry], self.slots[entry]
        return now.arrival < was.arrival or now.end > was.end

    def troubles(self, entry: Entry) -> Iterator[tuple[Refusal, Entry | None]]:
        slot = self.slots[entry]
        if refusal := check_known(self._side.table, entry.treatments):
            yield refusal, None
            return
        if entry.room not in self._resources.demand(entry.treatments).columns:
            yield Refusal.ROOM, None
        if not (cells := cells_under(self._side.lane(entry.start.date(), entry.room), slot)):
            yield Refusal.DOES_NOT_FIT, None
        for cell in cells:
            if cell.flaw and not entry.start <= cell.start < entry.end:
                yield Refusal.RESERVED if cell.flaw is Why.RESERVED else Refusal.DOES_NOT_FIT, None
        for other, theirs in self.slots.items():
            if other is not entry and slot.overlaps(theirs.arrival, theirs.end):
                if other.room == entry.room:
                    yield Refusal.NOT_OPEN, other
                elif self._sure_uses(entry) & self._sure_uses(other):
                    yield Refusal.RESOURCE, other

    def _sure_uses(self, entry: Entry) -> set[str]:
        return {name for use in self._resources.used_by(entry) if len(use) == 1 for name in use}


def _slot(entry: Entry, today: Schedule, side: Schedule) -> Slot:
    """Ours keeps the start that the patient was given. Reception's is counted from its first cell."""
    if any(check_known(each.table, entry.treatments) for each in (today, side)):
        return Slot(entry.room, entry.start, entry.start, entry.end)
    visit = Visit(side.table, entry.treatments)
    if not entry.reference:
        return visit.at(entry.room, entry.start + visit.preparation)
    ready = entry.start + timedelta(minutes=today.table[entry.treatments[0]].preparation)
    return visit.at(entry.room, next((cell.start for cell in entry.cells if cell.start >= ready), ready))
