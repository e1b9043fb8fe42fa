"""Plain cells: what every kind of workbook is turned into before anything is read from it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple, Self

from domain.cells.label import reference_in
from domain.cells.look import is_empty
from domain.clinic import NO_FILL
from domain.guard import Edit
from domain.schedule import Area

Spot = tuple[int, int]  # row and column, from 1
Affixes = tuple[str, str]  # before and after
EPOCH = datetime(1899, 12, 30)
LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
_MARGIN = 16  # a grid may reach a little past its last label


class Border(NamedTuple):
    """The weight of each line: 0 for none, 1 for a faint one, 2 for thin, 3 for medium and 4 for thick."""

    top: int = 0
    left: int = 0
    bottom: int = 0
    right: int = 0


class Plain(NamedTuple):
    text: str = ""
    value: datetime | timedelta | float | None = None  # a time of day is the time since midnight
    fill: str = NO_FILL
    tint: str | None = None  # the fill once conditional rules have run, where the service tells
    hatched: bool = False
    note: bool = False
    formula: bool = False
    protected: bool = False
    struck: bool = False
    affixes: Affixes | None = None  # the unit or words that a number's format adds
    border: Border = Border()
    centred: bool = False  # across the empty cells on its right that are centred too

    @property
    def displayed(self) -> str:
        return " ".join(self.text.join(self.affixes).split()) if self.affixes else self.text

    def typed(self, text: str) -> Self:
        return self._replace(text=text, value=None, formula=False, affixes=None)


class Rule(NamedTuple):
    """A conditional fill that may show on an empty cell."""

    area: Area
    colour: str


class Shape(NamedTuple):
    """A text box, an arrow or a picture, drawn over these cells."""

    area: Area
    text: str = ""


@dataclass(frozen=True, eq=False)
class Tab:
    """Never changed in place, so that what was read from it can be kept for as long as it lives."""

    title: str
    cells: Mapping[Spot, Plain]
    merges: tuple[Area, ...] = ()
    rules: tuple[Rule, ...] = ()
    protections: tuple[Area, ...] = ()
    hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    # How a cell that is not stored looks: as its row, else as its column, else blank.
    rows: Mapping[int, Plain] = field(default_factory=dict)
    columns: Mapping[int, Plain] = field(default_factory=dict)
    blank: Plain = field(default_factory=Plain)
    shapes: tuple[Shape, ...] = ()
    comments: Mapping[Spot, str] = field(default_factory=dict)

    def at(self, row: int, column: int) -> Plain:
        return self.cells.get((row, column)) or self.rows.get(row) or self.columns.get(column) or self.blank

    def shown(self, row: int, column: int) -> Plain:
        """A merge shows its first cell throughout."""
        merge = self.merged.get((row, column))
        return self.at(merge.top, merge.left) if merge else self.at(row, column)

    def hides(self, row: int, column: int) -> bool:
        return self.hidden or row in self.hidden_rows or column in self.hidden_columns

    def holds(self, texts: set[str]) -> bool:
        return bool(texts) and not texts.isdisjoint(cell.text for cell in self.contents)

    @cached_property
    def contents(self) -> frozenset[Plain]:
        """Each different cell that holds something, wherever it is."""
        return frozenset(cell for cell in self.cells.values() if cell.text)

    @cached_property
    def written(self) -> dict[Spot, Plain]:
        return {spot: cell for spot, cell in self.cells.items() if cell.text and not is_empty(cell.text)}

    @cached_property
    def size(self) -> Spot:
        """The last row and the last column that hold text."""
        rows, columns = zip((0, 0), *self.written, strict=True)
        return max(rows), max(columns)

    @cached_property
    def merged(self) -> dict[Spot, Area]:
        """With text centred across columns, which looks just the same."""
        bottom, right = (last + _MARGIN for last in self.size)
        return {
            spot: merge
            for merge in (*self._centred(), *self.merges)
            for spot in spots(Area(merge.top, merge.left, min(merge.bottom, bottom), min(merge.right, right)))
        }

    def _centred(self) -> Iterator[Area]:
        for (row, left), cell in self.written.items():
            if cell.centred and not reference_in(cell.text):
                right = left
                while (
                    right < self.size[1] + _MARGIN
                    and (beside := self.at(row, right + 1)).centred
                    and not beside.text
                ):
                    right += 1
                if right > left:
                    yield Area(row, left, row, right)

    def with_cells(self, cells: Mapping[Spot, Plain]) -> Self:
        return replace(self, cells={**self.cells, **cells})

    def edited(self, edits: Iterable[Edit]) -> Self:
        """The tab as these edits should leave it; the same object if none is for it."""
        ours = {edit.place[1:]: edit for edit in edits if edit.place.tab == self.title}
        if not ours:
            return self
        gone = {edit.unmerge for edit in ours.values()}
        tab = self.with_cells({spot: self.at(*spot).typed(edit.stored) for spot, edit in ours.items()})
        return replace(tab, merges=tuple(merge for merge in self.merges if merge not in gone))


def spots(area: Area) -> Iterator[Spot]:
    columns = range(area.left, area.right + 1)
    return ((row, column) for row in range(area.top, area.bottom + 1) for column in columns)


def covers(area: Area, row: int, column: int) -> bool:
    return area.top <= row <= area.bottom and area.left <= column <= area.right


def meet(a: Area, b: Area) -> bool:
    return a.top <= b.bottom and b.top <= a.bottom and a.left <= b.right and b.left <= a.right


def from_number(
    number: float, dated: bool, epoch: datetime = EPOCH
) -> tuple[str, datetime | timedelta | float]:
    """The text and value of a stored number. Spreadsheets count dates and times in days."""
    if not dated or not 0 <= number < 200_000:
        return f"{number:.15g}", number
    minutes = round(number * 24 * 60)
    if number < 2:
        return f"{minutes // 60}:{minutes % 60:02}", timedelta(minutes=minutes)
    moment = epoch + timedelta(minutes=minutes)
    return f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00"), moment
