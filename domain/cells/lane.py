"""One room on one day, and closing hours of it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from domain.cells.clock import Span
from domain.schedule import Cell, Entry, Problem, Why

# A doubt adds nothing to a cell that is out of reach already. An absence does: its patients must be told.
_STANDS = {
    Why.CLOSED: {Why.UNCERTAIN, Why.HIDDEN},
    Why.UNEXPLAINED: set(Why) - {Why.RESERVED},
    Why.RESERVED: set(Why),
}


class Block(NamedTuple):
    """Words in a cell that name no patient, and the hours that they take."""

    cell: Cell
    hours: tuple[Span, ...]


class Lane(NamedTuple):
    cells: tuple[Cell, ...]
    entries: tuple[Entry, ...]
    problems: tuple[Problem, ...] = ()
    blocks: tuple[Block, ...] = ()

    def closed(self, hours: Sequence[Span], why: Why) -> "Lane":
        """Its entries stay, on closed cells."""
        entries = tuple(
            replace(each, marked=True) if any(c.flaw not in (None, Why.CLOSED) for c in each.cells) else each
            for each in self.entries
        )
        return self._replace(entries=entries).with_cells(
            [
                cell._replace(flaw=why) if cell.flaw not in _STANDS[why] and touches(cell, hours) else cell
                for cell in self.cells
            ]
        )

    def with_cells(self, cells: Sequence[Cell]) -> "Lane":
        """The same places, changed in some way."""
        new = {cell.place: cell for cell in cells}
        entries = (
            replace(each, cells=tuple(new[cell.place] for cell in each.cells)) for each in self.entries
        )
        return self._replace(cells=tuple(cells), entries=tuple(entries))


def minute_of(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute


def span_of(first: Cell, last: Cell) -> Span:
    start = minute_of(first.start)
    return start, start + int((last.end - first.start).total_seconds()) // 60


def touches(cell: Cell, hours: Sequence[Span]) -> bool:
    start, end = span_of(cell, cell)
    return any(a < end and start < b for a, b in hours)
