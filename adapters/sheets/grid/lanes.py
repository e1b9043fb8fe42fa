"""From one placed column of plain cells to the domain's cells and entries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from adapters.sheets.grid.axes import Step
from adapters.sheets.grid.free_words import says_free
from adapters.sheets.grid.layout import Column
from adapters.sheets.grid.looks import is_within, look_at, odd_spots, own_look
from adapters.sheets.grid.marks import frames_in
from adapters.sheets.grid.records import Field
from adapters.sheets.plain import Plain
from domain.cells.entries import least_minutes, read_lane
from domain.cells.entry_text import name_in, treatments_in
from domain.cells.lane import Lane
from domain.cells.look import Look, colour_meaning, flaw, is_empty, seen_fill
from domain.cells.record import record_text
from domain.clinic import Clinic
from domain.schedule import Area, Cell, Part, Place, Problem, Why
from domain.treatment import Table

_LONGEST_FREE_WORD = 24
_UNTICKED = ("FALSE", "FAUX")


class _Found(NamedTuple):
    """What a lane's cells say besides their own text."""

    struck: set[Place]
    borrowed: set[Place]  # cells given the text of a merge that starts outside the column
    frames: list[range]
    problems: list[Problem]


class LaneReader:
    def __init__(self, clinic: Clinic, table: Table) -> None:
        self.table = table
        self._clinic = clinic

        def judge(look: Look) -> tuple[str, Why | None]:
            return seen_fill(look, clinic.colours), flaw(look, clinic.colours)

        # A workbook has many cells and few looks.
        self._judge = cache(judge)
        self._judge_alone = cache(lambda style: judge(own_look(Plain("", None, *style))))

    def read(self, columns: Sequence[Column]) -> Lane:
        """One room's day, which may be drawn as a morning and an afternoon."""
        found, cells = _Found(set(), set(), [], []), list[Cell]()
        for column in sorted(columns, key=lambda column: column.steps[0].start):
            found.frames.extend(range(f.start + len(cells), f.stop + len(cells)) for f in frames_in(column))
            fields = [self._cells(column, field, found) for field in column.fields]
            own = self._records(column, fields, found) if len(fields) > 1 else fields[0]
            cells += self._in_doubt(column, own, found)
        lane = read_lane(cells, found.struck, self.table, self._clinic, found.frames)
        return _without(found.borrowed, lane)._replace(problems=(*found.problems, *lane.problems))

    def _cells(self, column: Column, field: Field, found: _Found) -> list[Cell]:
        """One field of each slot, as if it were the whole slot."""
        view, steps, tab = column.view, column.steps, column.view.tab
        left, right = column.number, column.numbers[-1]
        spots = [view.spot(step.row + min(field.row, step.rows - 1), left + field.column) for step in steps]
        span = Area(*view.spot(steps[0].row, left), *view.spot(steps[-1].row + steps[-1].rows - 1, right))
        odd = odd_spots(tab, spots, span)
        cells: list[Cell] = []
        for spot, step, (start, end) in zip(spots, steps, _times(column.day, steps), strict=True):
            place, own = Place._make((tab.title, *spot)), tab.cells.get(spot) or tab.at(*spot)
            text, merge, record = own.text, None, tuple[Part, ...]()
            if spot in odd:
                slot = Area(*view.spot(step.row, left), *view.spot(step.row + step.rows - 1, right))
                fill, why = self._judge(look_at(tab, spot, span, slot, odd[spot]))
                merge = tab.merged.get(spot)
                if merge and spot != merge[:2]:
                    # Another room's entry, merged into this one, takes as long here as there.
                    foreign = not is_within(merge, span) and (not cells or cells[-1].merge != merge)
                    text = tab.shown(*spot).text if foreign else ""
                    found.borrowed.update([place] if foreign else [])
                if merge and is_within(merge, slot):
                    merge = None
            else:
                fill, why = self._judge_alone(own[2:8])
            if own.struck:
                found.struck.add(place)
            if 0 < len(text) <= _LONGEST_FREE_WORD and (
                free := says_free(text, self._clinic.schedule.free_words)
            ):
                text, record = "", (Part(place, blank=text),)
                why = why or (Why.MERGED if merge else None if free is Why.OPEN else free)
            cells.append(Cell._make((column.room, start, end, place, text, fill, why, None, merge, record)))
        return cells

    def _records(self, column: Column, fields: list[list[Cell]], found: _Found) -> list[Cell]:
        """Any text in a slot takes it, and any flaw closes it, but for a spare column's usual look."""
        tab = column.view.tab
        styles = [
            {why for why, count in Counter(cell.flaw for cell in cells).items() if count == len(cells)}
            for cells in fields
        ]
        records = []
        for step, slot in zip(column.steps, zip(*fields, strict=True), strict=True):
            parts, closers = [], []
            for index, (field, cell, style) in enumerate(zip(column.fields, slot, styles, strict=True)):
                spot = cell.place[1:]
                # A price looked up by a formula, or a box that is not ticked, says nothing of the slot.
                if index and (field.row >= step.rows or tab.at(*spot).formula or cell.text in _UNTICKED):
                    continue
                inside = index and tab.merged.get(spot, spot)[:2] != spot and not cell.merge
                spare = index and cell.flaw in style - {Why.RESERVED, Why.UNEXPLAINED}
                facts = () if inside or (spare and cell.flaw) else field.facts
                parts.append(cell.parts[0]._replace(facts=facts, heading=field.heading))
                closers += [cell] if cell.flaw and not spare else []
            closer = min(closers, key=lambda cell: cell.flaw is Why.RESERVED, default=slot[0])
            why = closer.flaw or (Why.MERGED if self._holds_two(parts) else None)
            if any(part.text and part.place in found.struck for part in parts):
                found.struck.add(slot[0].place)
            merge = next((part.merge for part in parts if part.merge), None)
            text = record_text(parts)
            records.append(
                slot[0]._replace(text=text, fill=closer.fill, flaw=why, merge=merge, record=tuple(parts))
            )
        return records

    def _holds_two(self, parts: Sequence[Part]) -> bool:
        """With no headings, a slot's cells may hold a patient each. Freeing one must not clear the other."""
        texts = {part.text for part in parts if part.text and not part.heading}
        return len(texts) > 1 and sum(map(self._has_name, texts)) > 1

    def _has_name(self, text: str) -> bool:
        return bool(name_in(text, self.table, treatments_in(text, self.table)))

    def _in_doubt(self, column: Column, cells: list[Cell], found: _Found) -> list[Cell]:
        strays = self._strays(column, found.problems)
        if not (column.doubt or strays):
            return cells
        return [
            cell._replace(flaw=Why.UNCERTAIN)
            if column.doubt or any(a < step.end and step.start < b for a, b in strays)
            else cell
            for cell, step in zip(cells, column.steps, strict=True)
        ]

    def _strays(self, column: Column, problems: list[Problem]) -> list[tuple[int, int]]:
        """The minutes put in doubt by text in a row with no time, such as a patient squeezed in."""
        view, spans = column.view, []
        for above, below in pairwise(_with_edges(column)):
            for row in range(above.row + 1, below.row):
                cell, area = view.shown(row, column.number), view.area(row, column.number)
                text = " ".join(dict.fromkeys(view.shown(row, number).text for number in column.numbers))
                own_row = row < above.row + above.rows
                painted = colour_meaning(cell.fill, self._clinic.colours)
                if (
                    painted is Why.RESERVED
                    and above.end == below.start
                    and area.top > above.row
                    and not own_row
                ):
                    spans.append((above.start, above.end))  # a row squeezed in under a slot
                if (
                    is_empty(text)
                    or area.top <= above.row
                    or (own_row and self._goes_on(column, above, row, text))
                ):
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
                        Problem(
                            "no-time",
                            where,
                            "this entry's time is unclear; cells near it are closed",
                            view.shown(row, column.number).text,
                        )
                    )
        return spans

    def _goes_on(self, column: Column, step: Step, row: int, text: str) -> bool:
        """Whether a lower row of a slot is of the slot's time. If not, its entry may start later."""
        view, axis = column.view, column.block.axis
        one_time = column.block.rows[0].heading or view.area(row, axis.column).top == step.row
        under_entry = any(view.shown(step.row, number).text for number in column.numbers)
        return bool(one_time or says_free(text, ()) or (under_entry and not self._has_name(text)))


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


def _without(borrowed: set[Place], lane: Lane) -> Lane:
    """Text borrowed from a merge has closed its cells, but is neither their own nor a second entry."""
    if not borrowed:
        return lane

    def own(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
        return tuple(cell._replace(text="", record=()) if cell.place in borrowed else cell for cell in cells)

    entries = (replace(e, cells=own(e.cells)) for e in lane.entries if e.cells[0].place not in borrowed)
    return lane._replace(cells=own(lane.cells), entries=tuple(entries))
