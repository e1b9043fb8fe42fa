"""From one placed column of plain cells to the domain's cells and entries."""

from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import pairwise

from adapters.sheets.grid.layout import Column
from adapters.sheets.plain import Plain, Tab, covers, meet
from domain.cells import Look, flaw, is_empty, seen_fill
from domain.clinic import Clinic
from domain.entries import Lane, least_minutes, read_lane
from domain.schedule import Area, Cell, Place, Problem, Why
from domain.treatment import Table


class LaneReader:
    def __init__(self, clinic: Clinic, table: Table) -> None:
        self.table = table
        self._clinic = clinic
        self._judged: dict[tuple[object, ...], tuple[str, Why | None]] = {}

    def read(self, column: Column) -> Lane:
        view, steps = column.view, column.steps
        tab = view.tab
        span = Area(*view.spot(steps[0].row, column.number), *view.spot(steps[-1].row, column.number))
        rules = [rule for rule in tab.rules if meet(rule.area, span)]
        protections = [area for area in tab.protections if meet(area, span)]
        midnight = datetime.combine(column.day, time())
        strays, problems = self._strays(column)
        cells: list[Cell] = []
        struck, borrowed = set(), set()
        for step in steps:
            row, col = spot = view.spot(step.row, column.number)
            place = Place(tab.title, row, col)
            own = first = tab.at(row, col)
            text, foreign = own.text, False
            over = (
                tuple(r.colour for r in rules if covers(r.area, row, col)) if rules and not own.tint else ()
            )
            if merge := tab.merged.get(spot):
                first = tab.at(merge.top, merge.left)
                foreign = _is_foreign(tab, merge, span, own if spot != merge[:2] else Plain())
                if spot != merge[:2]:
                    # Another room's entry, merged into this one, takes as long here as there.
                    opens = not cells or cells[-1].merge != merge
                    text = first.text if opens else ""
                    borrowed |= {place} if opens else set()
                    over += (own.fill,) if own.fill != tab.blank.fill else ()
            fill, why = self._judge(
                first.fill,
                (*over, first.tint) if first.tint else over,
                first.hatched or own.hatched,
                first.note or own.note,
                first.formula,
                own.protected or (bool(protections) and any(covers(a, row, col) for a in protections)),
                tab.hidden or row in tab.hidden_rows or col in tab.hidden_columns,
                foreign,
                bool(column.doubt)
                or (bool(strays) and any(a < step.end and step.start < b for a, b in strays)),
            )
            if own.struck:
                struck.add(place)
            start, end = midnight + _MINUTES[step.start], midnight + _MINUTES[step.end]
            cells.append(Cell(column.room, start, end, place, text, fill, why, None, merge))
        lane = read_lane(cells, struck, self.table, self._clinic)
        return _without(borrowed, lane)._replace(problems=(*problems, *lane.problems))

    def _judge(self, fill: str, rules: tuple[str, ...], *marks: bool) -> tuple[str, Why | None]:
        """A workbook has many cells and few looks."""
        key = (fill, rules, *marks)
        if key not in self._judged:
            look, colours = Look(fill, rules, *marks), self._clinic.colours
            self._judged[key] = seen_fill(look, colours), flaw(look, colours)
        return self._judged[key]

    def _strays(self, column: Column) -> tuple[list[tuple[int, int]], list[Problem]]:
        """The minutes put in doubt by text in a row with no time, such as a patient squeezed in."""
        view = column.view
        spans, problems = [], []
        for above, below in pairwise(column.steps):
            for row in range(above.row + 1, below.row):
                text, area = view.shown(row, column.number).text, view.area(row, column.number)
                if is_empty(text) or area.top <= above.row:
                    continue
                # In a real break, words that name no treatment are its caption.
                squeezed = below.start - above.end <= above.end - above.start and area.left == area.right
                minutes = least_minutes(text, column.room, self.table, self._clinic, lone=squeezed)
                if minutes:
                    spans.append(
                        (above.start if above.end == below.start else above.end, above.end + minutes)
                    )
                    where = str(view.place(row, column.number))
                    problems.append(
                        Problem("no-time", where, "this entry's time is unclear; cells near it are closed")
                    )
        return spans, problems


_MINUTES = [timedelta(minutes=count) for count in range(27 * 60)]


def _is_foreign(tab: Tab, merge: Area, span: Area, covered: Plain) -> bool:
    """Any merge but that of one entry, within one room and day, with nothing hidden beneath."""
    inside = covers(span, merge.top, merge.left) and covers(span, merge.bottom, merge.right)
    return not inside or is_empty(tab.at(merge.top, merge.left).text) or not is_empty(covered.text)


def _without(borrowed: set[Place], lane: Lane) -> Lane:
    """Text borrowed from a merge has closed its cells, but is neither their own nor a second entry."""
    if not borrowed:
        return lane

    def own(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
        return tuple(cell._replace(text="") if cell.place in borrowed else cell for cell in cells)

    entries = (replace(e, cells=own(e.cells)) for e in lane.entries if e.cells[0].place not in borrowed)
    return Lane(own(lane.cells), tuple(entries), lane.problems)
