"""From one placed column of plain cells to the domain's cells and entries."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from adapters.sheets.grid.axes import Step
from adapters.sheets.grid.layout import Column
from adapters.sheets.plain import Plain, Spot, Tab, covers, meet
from domain.cells.entries import Lane, least_minutes, read_lane
from domain.cells.look import Look, colour_meaning, flaw, is_empty, seen_fill
from domain.clinic import Clinic
from domain.schedule import Area, Cell, Place, Problem, Why
from domain.treatment import Table


class _Part(NamedTuple):
    cells: list[Cell]
    struck: set[Place]
    borrowed: set[Place]  # cells given the text of a merge that starts outside the column
    problems: list[Problem]


class LaneReader:
    def __init__(self, clinic: Clinic, table: Table) -> None:
        self.table = table
        self._clinic = clinic

        def judge(look: Look) -> tuple[str, Why | None]:
            return seen_fill(look, clinic.colours), flaw(look, clinic.colours)

        # A workbook has many cells and few looks.
        self._judge = cache(judge)
        self._judge_alone = cache(lambda style: judge(_own_look(Plain("", None, *style))))

    def read(self, columns: Sequence[Column]) -> Lane:
        """One room's day, which may be drawn as a morning and an afternoon."""
        parts = [self._cells(column) for column in sorted(columns, key=lambda column: column.steps[0].start)]
        cells = [cell for part in parts for cell in part.cells]
        lane = read_lane(cells, {place for part in parts for place in part.struck}, self.table, self._clinic)
        problems = (*(problem for part in parts for problem in part.problems), *lane.problems)
        return _without({place for part in parts for place in part.borrowed}, lane)._replace(
            problems=problems
        )

    def _cells(self, column: Column) -> _Part:
        view, steps = column.view, column.steps
        tab = view.tab
        spots = [view.spot(step.row, column.number) for step in steps]
        span = Area(*spots[0], *spots[-1])
        strays, problems = self._strays(column)
        odd = _odd_spots(tab, spots, span)
        cells: list[Cell] = []
        struck, borrowed = set(), set()
        for spot, step, (start, end) in zip(spots, steps, _times(column.day, steps), strict=True):
            place, own = Place._make((tab.title, *spot)), tab.cells.get(spot) or tab.at(*spot)
            text, merge = own.text, None
            doubt = bool(column.doubt or (strays and any(a < step.end and step.start < b for a, b in strays)))
            if spot in odd or doubt:
                fill, why = self._judge(_look(tab, spot, span, odd.get(spot, ()))._replace(uncertain=doubt))
                merge = tab.merged.get(spot)
            else:
                fill, why = self._judge_alone(own[2:])
            if merge and spot != merge[:2]:
                # Another room's entry, merged into this one, takes as long here as there.
                opens = not cells or cells[-1].merge != merge
                text = tab.shown(*spot).text if opens else ""
                borrowed |= {place} if opens else set()
            if own.struck:
                struck.add(place)
            cells.append(Cell._make((column.room, start, end, place, text, fill, why, None, merge)))
        return _Part(cells, struck, borrowed, problems)

    def _strays(self, column: Column) -> tuple[list[tuple[int, int]], list[Problem]]:
        """The minutes put in doubt by text in a row with no time, such as a patient squeezed in."""
        view = column.view
        spans, problems = [], []
        for above, below in pairwise(_with_edges(column)):
            for row in range(above.row + 1, below.row):
                text, area = view.shown(row, column.number).text, view.area(row, column.number)
                painted = colour_meaning(view.shown(row, column.number).fill, self._clinic.colours)
                if painted is Why.RESERVED and above.end == below.start and area.top > above.row:
                    spans.append((above.start, above.end))  # the lower part of a slot drawn on several rows
                if is_empty(text) or area.top <= above.row:
                    continue
                # In a real break, words that name no treatment are its caption.
                squeezed = below.start - above.end <= above.end - above.start and area.left == area.right
                lone = squeezed or row in column.unread
                if minutes := least_minutes(text, column.room, self.table, self._clinic, lone=lone):
                    # It may start at any time until the next row that has one.
                    earliest = above.start if above.end == below.start else above.end
                    spans.append((earliest, below.start + minutes))
                    where = str(view.place(row, column.number))
                    problems.append(
                        Problem("no-time", where, "this entry's time is unclear; cells near it are closed")
                    )
        return spans, problems


def _with_edges(column: Column) -> tuple[Step, ...]:
    """With a step of no length past each end, if rows there have lost their time."""
    if not column.unread:
        return column.steps
    first, last = column.steps[0], column.steps[-1]
    before = Step(column.unread[0] - 1, first.start, first.start)
    return before, *column.steps, Step(column.unread[-1] + 1, last.end, last.end)


@lru_cache(maxsize=64)
def _times(day: date, steps: tuple[Step, ...]) -> list[tuple[datetime, datetime]]:
    midnight = datetime.combine(day, time())
    return [(midnight + timedelta(minutes=s.start), midnight + timedelta(minutes=s.end)) for s in steps]


def _odd_spots(tab: Tab, spots: list[Spot], span: Area) -> dict[Spot, tuple[str, ...]]:
    """The cells whose look is not theirs alone, each with the colours of the rules over it."""
    odd: dict[Spot, tuple[str, ...]] = dict.fromkeys(tab.merged.keys() & spots, ())
    if tab.hidden or tab.hidden_rows or tab.hidden_columns:
        odd |= {spot: () for spot in spots if tab.hides(*spot)}
    for area in (area for area in tab.protections if meet(area, span)):
        odd |= {spot: () for spot in spots if covers(area, *spot)}
    for area, colour in (rule for rule in tab.rules if meet(rule.area, span)):
        odd |= {spot: (*odd.get(spot, ()), colour) for spot in spots if covers(area, *spot)}
    return odd


def _own_look(cell: Plain) -> Look:
    tint = (cell.tint,) if cell.tint else ()
    return Look(cell.fill, tint, cell.hatched, cell.note, cell.formula, cell.protected)


def _look(tab: Tab, spot: Spot, span: Area, rules: tuple[str, ...]) -> Look:
    """A merge shows its first cell, but what lies beneath would show once it is freed."""
    own, first, merge = tab.at(*spot), tab.shown(*spot), tab.merged.get(spot)
    covered = merge is not None and spot != merge[:2]
    beneath = (own.fill,) if covered and own.fill != tab.blank.fill else ()
    one_entrys = merge is None or (
        covers(span, *merge[:2])
        and covers(span, *merge[2:])
        and not is_empty(first.text)
        and (not covered or is_empty(own.text))
    )
    return Look(
        first.fill,
        (*((first.tint,) if first.tint else rules), *beneath),
        first.hatched or own.hatched,
        first.note or own.note,
        first.formula,
        own.protected or any(covers(area, *spot) for area in tab.protections),
        tab.hides(*spot),
        merged=not one_entrys,
    )


def _without(borrowed: set[Place], lane: Lane) -> Lane:
    """Text borrowed from a merge has closed its cells, but is neither their own nor a second entry."""
    if not borrowed:
        return lane

    def own(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
        return tuple(cell._replace(text="") if cell.place in borrowed else cell for cell in cells)

    entries = (replace(e, cells=own(e.cells)) for e in lane.entries if e.cells[0].place not in borrowed)
    return Lane(own(lane.cells), tuple(entries), lane.problems)
