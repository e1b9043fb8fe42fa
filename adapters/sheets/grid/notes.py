"""Every word on a tab that is neither a label nor an entry, with the days and rooms that it stands by."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from enum import Enum, auto
from itertools import groupby, pairwise
from typing import NamedTuple

from adapters.sheets.grid.dates import beside_date, read_date
from adapters.sheets.grid.layout import Column
from adapters.sheets.grid.records import facts_headed
from adapters.sheets.grid.times import read_time
from adapters.sheets.grid.view import View
from adapters.sheets.grid.wording import is_chore, is_for_everyone
from adapters.sheets.plain import Plain, Spot, Tab, meet
from domain.cells.clock import ALL_DAY, MIDNIGHT, NOON, Span
from domain.cells.look import WHITE
from domain.cells.notice import Away, read_notice
from domain.clinic import NO_FILL
from domain.schedule import Area, Place
from domain.text import words

DayRoom = tuple[date, str]
_CAPTION = 3  # words: any more overflow the column that they were typed in
_RETURN = re.compile(r"retour|repr[ei]|revient|back", re.IGNORECASE)
_NEAR = 2  # rows


class Stand(Enum):
    """Where the words are, which tells how likely they are to limit anything."""

    HEADING = auto()  # with a room's name
    OVER = auto()  # with a date, or in a row of their own over some columns
    CELL = auto()
    BETWEEN = auto()  # in a row with no time
    TITLE = auto()  # the first line of a tab, or its name
    BANNER = auto()  # any other line over a whole block
    BESIDE = auto()
    ELSEWHERE = auto()  # on a tab with no grid


class Note(NamedTuple):
    where: str
    text: str
    stand: Stand
    lanes: frozenset[DayRoom] = frozenset()
    hours: tuple[Span, ...] = ALL_DAY  # those that it stands by
    swatch: bool = False  # painted, or next to a painted cell, as a legend is
    apart: bool = False  # with a date, or over some columns and not others


def lanes_of(columns: Iterable[Column]) -> frozenset[DayRoom]:
    return frozenset((column.day, column.room) for column in columns)


class Surroundings:
    """One block's columns, and the rectangle that they fill with their header."""

    def __init__(self, columns: list[Column]) -> None:
        self.columns, self.labels = columns, columns[0].block.labels
        self.view, self.axis = self.labels.view, self.labels.axis
        self.top = self.axis.top
        labelled = (row for row, dates in self.labels.dates.items() if dates)
        highest = next(labelled, self.top)
        while self.top - 1 in self.labels.texts or self.top > highest:
            self.top -= 1
        self.unread = columns[0].unread
        self.right = max(column.numbers[-1] for column in columns)
        self.slot_rows = {step.row + row: step for step in self.axis.steps for row in range(step.rows)}
        self.numbers = {number for column in columns for number in column.numbers}
        self.hours = ((self.axis.steps[0].start, self.axis.steps[-1].end),)
        named = (
            row
            for row, names in self.labels.names.items()
            if any(names.get(c.number) == c.room for c in columns)
        )
        self.room_row = next(named, 0)
        self.label_row = highest if highest < self.axis.top else self.room_row or self.top

    @property
    def has_sections(self) -> bool:
        between = (row for row in range(self.axis.top, self.axis.bottom) if row not in self.slot_rows)
        return any(read_notice(self.view.shown(row, self.axis.column + 1).text).hours for row in between)

    def distance(self, area: Area) -> int:
        down = max(self.top - area.bottom, area.top - self.axis.bottom, 0)
        return down + max(self.axis.column - area.right, area.left - self.right, 0)

    def under(self, area: Area) -> list[Column]:
        return [c for c in self.columns if area.left <= c.numbers[-1] and c.number <= area.right]

    def same_day(self, columns: Sequence[Column]) -> list[Column]:
        """Where rooms are over days, a day's label is one room's alone."""
        days = {column.day for column in columns}
        rooms_first = 0 < self.room_row < self.label_row
        return list(columns) if rooms_first else [column for column in self.columns if column.day in days]

    def labelled_by(self, area: Area) -> tuple[Stand, list[Column]] | None:
        """The columns whose date or room this cell gives."""
        row, under = area.bottom, self.under(area)
        name = next((self.labels.names.get(row, {}).get(c.number) for c in under), None)
        cell = self.view.shown(area.top, area.left)
        if (
            name
            and name == under[0].room
            and self.labels.rooms.heading(" ".join(cell.text.split()))[0] == name
        ):
            rooms_first = row < self.label_row and len({column.day for column in self.columns}) > 1
            return Stand.HEADING, [c for c in self.columns if c.room == name] if rooms_first else under
        is_time = area.top in self.slot_rows and area.left >= self.axis.column - 1 and read_time(cell)
        day = read_date(cell)
        if day is None or is_time or area.left > self.right or area.top > self.axis.bottom:
            return None
        first = self.columns[0]
        if all(column.day == first.day for column in self.columns):
            return (Stand.OVER, self.columns) if day.day in (None, first.day.day, first.day.month) else None
        if first.block.weeks and day.day is None:
            return Stand.OVER, self.columns
        own = under or self.under(area._replace(left=area.right + 1, right=area.right + 1))
        several = len(set(self.labels.dates.get(row, {}).values())) > 1
        return (Stand.OVER, self.same_day(own)) if several and own else None


def surroundings(columns: Sequence[Column]) -> list[Surroundings]:
    return [Surroundings(list(group)) for _, group in groupby(columns, lambda column: column.block.axis)]


def words_around(tab: Tab, blocks: Sequence[Surroundings]) -> dict[Spot, Surroundings]:
    """Each written cell outside the slots, with its nearest block. Spots are the tab's."""
    view = blocks[0].view
    by_row: dict[int, list[Surroundings]] = {}
    for block in blocks:
        for row in range(block.top, block.axis.bottom + 1):
            by_row.setdefault(row, []).append(block)
    around = {}
    for spot in tab.written:
        row, column = view.spot(*spot)
        level = by_row.get(row, ())
        for block in level:
            if column in block.numbers and row in block.slot_rows:
                break
        else:
            area = view.area(row, column)
            if view.spot(area.top, area.left) == spot:
                around[spot] = min(level or blocks, key=lambda block: block.distance(area))
    return around


def find_notes(
    tab: Tab, blocks: Sequence[Surroundings], around: Mapping[Spot, Surroundings]
) -> Iterator[Note]:
    everything = lanes_of(column for block in blocks for column in block.columns)
    if read_notice(tab.title).away:
        yield Note(tab.title, tab.title, Stand.TITLE, everything)
    aside: dict[Spot, Note] = {}
    for spot, block in around.items():
        if note := _note(tab, spot, block, blocks, everything):
            if note.stand is Stand.BESIDE:
                aside[spot] = note
            else:
                yield note
    yield from _as_lists(tab, aside)
    for area, text in (shape for shape in tab.shapes if shape.text):
        seen = Area(*blocks[0].view.spot(*area[:2]), *blocks[0].view.spot(*area[2:]))
        block = min(blocks, key=lambda block: block.distance(seen))
        over = block.under(seen) if meet(seen, Area(block.top, 1, block.axis.bottom, block.right)) else []
        stand = Stand.OVER if over and read_notice(text).limits else Stand.BESIDE
        yield Note(str(Place(tab.title, *area[:2])), text, stand, lanes_of(over or block.columns))


def notes_elsewhere(tab: Tab) -> Iterator[Note]:
    """A tab with no grid may list absences or hours, a row for each."""
    cells = {
        spot: Note(str(Place(tab.title, *spot)), cell.text, Stand.ELSEWHERE)
        for spot, cell in tab.written.items()
        if not tab.hidden
    }
    subject = tab.title if read_notice(tab.title).away else ""
    notes = (note._replace(text=f"{subject} {note.text}".strip()) for note in _as_lists(tab, cells))
    return (note for note in notes if read_notice(note.text).limits or _RETURN.search(note.text))


def _note(
    tab: Tab, spot: Spot, block: Surroundings, blocks: Sequence[Surroundings], everything: frozenset[DayRoom]
) -> Note | None:
    view, axis, cell = block.view, block.axis, tab.written[spot]
    area, text = view.area(*view.spot(*spot)), cell.text.strip()
    under, whole = block.under(area), lanes_of(block.columns)

    def note(
        stand: Stand, lanes: frozenset[DayRoom], said: str = text, hours: tuple[Span, ...] = ALL_DAY
    ) -> Note:
        return Note(str(Place(tab.title, *spot)), said, stand, lanes, hours, _is_swatched(view, spot, stand))

    if label := block.labelled_by(area):
        stand, columns = label
        if stand is Stand.HEADING:
            said, columns = (
                block.labels.rooms.heading(" ".join(text.split()))[1],
                with_later(columns, block, blocks),
            )
        else:
            said = "" if cell.value else beside_date(text)
        return (
            note(stand, lanes_of(columns), said, block.hours)._replace(swatch=False, apart=True)
            if said
            else None
        )
    if cell.value is not None and not read_date(cell):
        return None  # a count, a price or a time
    if axis.top <= area.top <= axis.bottom:
        step = block.slot_rows.get(area.top)
        if step is None and (area.left <= block.right or read_notice(text).away is Away.BRIEFLY):
            since = next(step.start for step in axis.steps if step.row > area.top)
            return note(Stand.BETWEEN, lanes_of(under) or whole, hours=((since, MIDNIGHT),))
        if step and (time := read_time(cell)) and (time.start - step.start) % NOON == 0:
            return None  # the times again
        if axis.column - 1 <= area.left <= axis.column and (
            read_time(cell) or facts_headed(text) is not None
        ):
            return None
        return note(
            Stand.BESIDE, whole, hours=((step.start, max(step.end, step.start + 60)),) if step else ALL_DAY
        )
    short = len(words(text)) <= _CAPTION or area.left < area.right
    if area.top > axis.bottom:
        footer = under and short and area.top - axis.bottom <= _NEAR
        columns = block.same_day(under) if is_for_everyone(text) else under
        is_over = footer and read_notice(text).limits and not _is_swatched(view, spot, Stand.BESIDE)
        return note(Stand.OVER, lanes_of(columns)) if is_over else note(Stand.BESIDE, whole)
    if area.left > block.right or (not under and area.left > axis.column):
        # Level with the rooms, it heads a column of its own.
        heads_column = area.top == block.room_row and area.left <= block.right + 1
        heads_column &= len(words(text)) == 1 or block.labels.rooms.is_aside(text)
        return None if heads_column else note(Stand.BESIDE, whole)
    if area.top in block.unread or (block.labels.rooms.is_aside(text) and not read_notice(text).limits):
        return None
    if facts_headed(text) is not None or _in_row_of_names(block, area) or block.labels.heads_record(area):
        return None
    within = area.top > block.label_row or (area.top == block.label_row and bool(under))
    beside_labels = area.top >= block.top and under and short and len(under) < len(block.columns)
    if under and (within or beside_labels):
        # A lone "Matin" before the first column is a section, if an "Après-midi" comes further down.
        apart = len(under) < len(block.columns) and not (area.left == axis.column + 1 and block.has_sections)
        return note(Stand.OVER, lanes_of(_widened(under, area, text, block)), hours=block.hours)._replace(
            apart=apart
        )
    if within and area.top != block.room_row and area.right <= axis.column:
        is_caption = any(column > axis.column for column in block.labels.texts.get(area.top, ()))
        return None if is_caption else note(Stand.OVER, whole, hours=block.hours)
    first = block is blocks[0]
    one_day = len({day for day, _ in whole}) == 1
    stand = Stand.TITLE if first and spot[0] == min(row for row, _ in tab.written) else Stand.BANNER
    return note(stand, everything if first and one_day and len(words(text)) > 1 else whole)


def with_later(columns: list[Column], block: Surroundings, blocks: Sequence[Surroundings]) -> list[Column]:
    """A heading holds for the blocks below it, until one of them has its own."""
    found, own = list(columns), {(column.number, column.room) for column in columns}
    for later in blocks[blocks.index(block) + 1 :]:
        if later.axis.column == block.axis.column:
            if later.room_row:
                break
            found += (column for column in later.columns if (column.number, column.room) in own)
    return found


def _widened(under: list[Column], area: Area, text: str, block: Surroundings) -> list[Column]:
    """Words typed over one room may be about its whole day."""
    day = block.same_day(under)
    opens_day = under[0] is day[0]
    if area.top > block.room_row:
        return day if opens_day and is_for_everyone(text) and not read_notice(text).hours else under
    row = block.labels.texts.get(area.top, {})
    alone = not any(column.number in row for column in day if column not in under)
    wide = is_for_everyone(text) or opens_day or area.bottom + 1 < block.room_row
    return day if alone and wide else under


def _in_row_of_names(block: Surroundings, area: Area) -> bool:
    """A second row of headings, such as who is on duty in each room."""
    names = block.labels.names.get(area.top, {})
    full = all(names.get(column.number, "").istitle() for column in block.columns)
    plain = not block.labels.rooms.heading(block.view.shown(area.top, area.left).text)[1]
    return full and plain and area.left == area.right and len(block.columns) > 1


def _is_swatched(view: View, spot: Spot, stand: Stand) -> bool:
    def painted(cell: Plain) -> bool:
        return cell.hatched or cell.fill not in (NO_FILL, WHITE)

    tab = view.tab
    own, (row, column) = tab.at(*spot), spot
    right = tab.merged[spot].right if spot in tab.merged else column
    sides = [tab.shown(row, column - 1), tab.shown(row, right + 1)]
    if stand is Stand.BESIDE:
        sides += [tab.shown(row - 1, column)] if view.turned else []
        return painted(own) or any(painted(cell) and not cell.text for cell in sides)
    others = [cell for cell in sides if painted(cell) and cell.fill != own.fill]
    if stand is Stand.OVER:
        return not painted(own) and any(not cell.text for cell in others[:1])
    return any(not cell.text or painted(own) for cell in others)


def _as_lists(tab: Tab, cells: Mapping[Spot, Note]) -> Iterator[Note]:
    """Cells side by side make one sentence, and a heading such as "Absences" joins each line below."""
    lines: list[list[Spot]] = []
    for spot in sorted(cells):
        if lines and lines[-1][-1][0] == spot[0] and spot[1] - lines[-1][-1][1] <= _NEAR:
            lines[-1].append(spot)
        else:
            lines.append([spot])
    subjects: dict[int, tuple[int, str]] = {}  # by column: the row last seen under it, and the heading
    starts = {line[0] for line in lines}
    for line in lines:
        row, column = line[0]
        text = cells[line[0]].text
        for before, spot in pairwise(line):
            dates = (
                read_date(tab.at(*before))
                and read_date(tab.at(*spot))
                and re.search(r"\d", cells[before].text)
            )
            times = (
                read_time(tab.at(*before)) and read_time(tab.at(*spot)) and not re.search(r"-[\d:h]+$", text)
            )
            text += (" au " if dates else "-" if times else " ") + cells[spot].text
        seen, subject = subjects.get(column, (0, ""))
        notice = read_notice(cells[line[0]].text)
        heads_list = is_chore(text) or (notice.away and notice.hours is None and not notice.others)
        if seen < row - _NEAR:
            subject = ""
        if heads_list and not subject and not re.search(r"\d", text) and (row + 1, column) in starts:
            subjects[column] = row, cells[line[0]].text
            continue
        subjects[column] = row, subject
        yield cells[line[0]]._replace(text=f"{subject} {text}".strip())
