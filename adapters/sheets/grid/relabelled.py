"""Rooms headed again part of the way down a day, as after lunch, and perhaps in another order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from adapters.sheets.grid.axes import Axis, Step
from adapters.sheets.grid.headers import Head
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.view import View
from domain.text import fold


def stretches(
    view: View, axis: Axis, head: Head, heads: Sequence[Head], rooms: Rooms
) -> Iterator[tuple[str, tuple[Step, ...]]]:
    """Each room that a column stands for, with its rows."""
    if (
        sum(step.rows for step in axis.steps) > axis.bottom - axis.top
    ):  # every row has a time, so none can be a heading
        yield head.room, axis.steps
        return
    day = [each for each in heads if each.day == head.day]
    names = {fold(name): name for name in (*rooms.known, *(each.room for each in day))}

    def named(row: int, column: int) -> str | None:
        return names.get(fold(view.shown(row, column).text.strip()))

    room, first = head.room, 0
    for index, (above, below) in enumerate(pairwise(axis.steps), 1):
        for row in range(above.row + above.rows, below.row):
            new = named(row, head.column)
            # A lone "Laser" under a patient's name is a treatment, not a heading.
            if new and new != room and index > first and day[1:] and all(named(row, h.column) for h in day):
                yield room, axis.steps[first:index]
                room, first = new, index
    yield room, axis.steps[first:]
