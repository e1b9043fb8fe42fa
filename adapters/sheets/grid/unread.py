"""Rows that were meant to have a time, but whose label is mistyped, repeated or out of order."""

import re
from collections.abc import Collection, Sequence
from itertools import count, takewhile

from adapters.sheets.grid.axes import Axis
from adapters.sheets.grid.dates import read_date
from adapters.sheets.grid.headers import Head
from adapters.sheets.grid.times import read_time
from adapters.sheets.grid.view import View
from adapters.sheets.plain import Spot
from domain.cells.notice import read_notice
from domain.schedule import Problem
from domain.text import fold

_ATTEMPT = re.compile(r"\W*(?:[\dlio]?\d|\d[lio]) ?(?:[h:;]|[.,][\do]|[ap]m\b)")
_SURE_ATTEMPT = re.compile(r"(?:0?[6-9]|[12li][\dlio]) ?[h:;.,]+ ?[\dlio]{2}")
_BREAK = re.compile(
    r"pause|dej|repas|lunch|break|\d ?(?:[h:.]\d*)? ?(?:[ap]m)? ?(?:[-–—→/]|a|to) ?\d"  # or "12h - 14h"
)


def first_row(view: View, axis: Axis) -> int:
    """Mistyped times included, or the patients of a first row at "9hOO" would pass for the rooms."""

    def is_mistyped(row: int) -> bool:
        label, beside = view.shown(row, axis.column), view.shown(row, axis.column + 1)
        text = fold(label.text)
        return bool(_SURE_ATTEMPT.match(text)) and not (
            _BREAK.search(text) or read_date(label) or read_date(beside)
        )

    return min(takewhile(is_mistyped, range(axis.top - 1, 0, -1)), default=axis.top)


def unread_rows(view: View, axis: Axis, heads: Sequence[Head], placed: Collection[Spot]) -> tuple[int, ...]:
    """Within the axis, or touching one of its ends. `placed` are the labels of every axis."""

    def is_header(row: int) -> bool:
        cells = ((view.shown(row, head.column), head.room) for head in heads)
        return any(cell.text.strip() == room or read_date(cell) for cell, room in cells)

    def is_unread(row: int, *, within: bool = False) -> bool:
        if row < 1 or (row, axis.column) in placed or view.area(row, axis.column).top != row:
            return False
        label = view.shown(row, axis.column)
        text, time = fold(label.text), read_time(label)
        if not text or (not within and (read_date(label) or is_header(row))):
            return False
        if time and (time.end is None or time.end - time.start <= 60):
            return True
        if _BREAK.search(text) or read_notice(text).away:
            return False
        return bool(_ATTEMPT.match(text) or (within and re.search(r"\d|^#", text)))

    above = takewhile(is_unread, count(axis.top - 1, -1))
    between = (row for row in range(axis.top, axis.steps[-1].row) if is_unread(row, within=True))
    return tuple(sorted((*above, *between, *takewhile(is_unread, count(axis.bottom + 1)))))


def unread_problem(view: View, axis: Axis, row: int) -> Problem:
    label = view.shown(row, axis.column).text.strip()
    message = f'the time "{label}" is mistyped, repeated or out of sequence; its cells are not offered'
    return Problem("unread-time", str(view.place(row, axis.column)), message, label)
