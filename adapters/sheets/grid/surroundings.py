"""The cells around each block of a tab, and which of them are its labels."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from adapters.sheets.grid.closures import DayRoom
from adapters.sheets.grid.dates import read_date
from adapters.sheets.grid.layout import Column
from adapters.sheets.grid.times import read_time
from adapters.sheets.plain import Spot, Tab
from domain.cells.notice import read_notice
from domain.schedule import Area


class Labelled(NamedTuple):
    columns: list[Column]
    is_room: bool = False  # else the label is their date


def lanes_of(columns: Iterable[Column]) -> frozenset[DayRoom]:
    return frozenset((column.day, column.room) for column in columns)


class Surroundings:
    """One block's columns, and the rectangle that they fill with their header."""

    def __init__(self, columns: list[Column]) -> None:
        self.columns, self.labels = columns, columns[0].block.labels
        self.view, self.axis = self.labels.view, self.labels.axis
        self._labelled: dict[Area, Labelled | None] = {}
        self.top = self.axis.top
        labelled = (row for row, dates in self.labels.dates.items() if dates)
        nearest = next(labelled, self.top)
        while self.top - 1 in self.labels.texts or self.top > nearest:
            self.top -= 1
        self.lanes, self.unread = lanes_of(columns), columns[0].unread
        self.right = max(column.numbers[-1] for column in columns)
        self.slot_rows = {step.row + row: step for step in self.axis.steps for row in range(step.rows)}
        self.numbers: dict[int, list[Column]] = {}
        for column in columns:
            for number in column.numbers:
                self.numbers.setdefault(number, []).append(column)
        self.hours = ((self.axis.steps[0].start, self.axis.steps[-1].end),)
        named = (
            row
            for row, names in self.labels.names.items()
            if any(names.get(c.number) == c.room for c in columns)
        )
        self.room_row = next(named, 0)
        self.label_row = nearest if nearest < self.axis.top else self.room_row or self.top

    @property
    def has_sections(self) -> bool:
        between = (row for row in range(self.axis.top, self.axis.bottom) if row not in self.slot_rows)
        return any(read_notice(self.view.shown(row, self.axis.column + 1).text).hours for row in between)

    def distance(self, area: Area) -> int:
        down = max(self.top - area.bottom, area.top - self.axis.bottom, 0)
        return down + max(self.axis.column - area.right, area.left - self.right, 0)

    def under(self, area: Area) -> list[Column]:
        numbers = range(area.left, min(area.right, self.right) + 1)
        return list({id(c): c for number in numbers for c in self.numbers.get(number, ())}.values())

    def same_day(self, columns: Sequence[Column]) -> list[Column]:
        """Where rooms are over days, a day's label is one room's alone."""
        days = {column.day for column in columns}
        rooms_first = 0 < self.room_row < self.label_row
        return list(columns) if rooms_first else [column for column in self.columns if column.day in days]

    def labelled_by(self, area: Area) -> Labelled | None:
        """The columns whose date or room this cell gives."""
        if area not in self._labelled:
            self._labelled[area] = self._find_labelled(area)
        return self._labelled[area]

    def _find_labelled(self, area: Area) -> Labelled | None:
        row, under = area.bottom, self.under(area)
        name = next((self.labels.names.get(row, {}).get(c.number) for c in under), None)
        cell = self.view.shown(area.top, area.left)
        if (
            name
            and name == under[0].room
            and self.labels.rooms.heading(" ".join(cell.text.split()))[0] == name
        ):
            rooms_first = row < self.label_row and len({column.day for column in self.columns}) > 1
            return Labelled([c for c in self.columns if c.room == name] if rooms_first else under, True)
        is_time = area.top in self.slot_rows and area.left >= self.axis.column - 1 and read_time(cell)
        day = read_date(cell)
        if day is None or is_time or area.left > self.right or area.top > self.axis.bottom:
            return None
        first = self.columns[0]
        if all(column.day == first.day for column in self.columns):
            return (
                Labelled(self.columns)
                if day.day in (None, first.day.day, day.swappable and first.day.month)
                else None
            )
        if first.block.weeks and day.day is None:
            return Labelled(self.columns)
        own = under or self.under(area._replace(left=area.right + 1, right=area.right + 1))
        several = len(set(self.labels.dates.get(row, {}).values())) > 1
        return Labelled(self.same_day(own)) if several and own else None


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


def with_later(columns: list[Column], block: Surroundings, blocks: Sequence[Surroundings]) -> list[Column]:
    """A heading holds for the blocks below it, until one of them has its own."""
    found, own = list(columns), {(column.number, column.room) for column in columns}
    for later in blocks[blocks.index(block) + 1 :]:
        if later.axis.column == block.axis.column:
            if later.room_row:
                break
            found += (column for column in later.columns if (column.number, column.room) in own)
    return found
