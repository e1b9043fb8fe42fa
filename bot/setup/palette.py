"""The colours on a grid, and what the workbook's legend says of each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from adapters.sheets.grid.dates import read_date
from adapters.sheets.grid.times import read_time
from adapters.sheets.plain import Plain, Spot, Tab, spots
from domain.cells.look import WHITE
from domain.clinic import NO_FILL
from domain.schedule import Area, Cell, Place, Schedule
from domain.text import fold, one_line, words

_MEANINGS = {
    "reserved": re.compile(r"\b(?:reserv\w+|suivis?|consult\w*|follow.?ups?|kept)\b"),
    "closed": re.compile(
        r"\b(?:fermee?s?|fermeture|pause|dejeuner|conges?|feriee?s?|indispo\w*|closed|lunch|break|unavailable)\b"
    ),
}
_DENIED = re.compile(r"\b(?:non|pas|not|no|libres?|free|open|ouverte?s?|disponibles?|available)\b")
_LONGEST_CAPTION = 80


@dataclass
class Shade:
    colour: str
    first: Place
    cells: int = 0
    empty: int = 0  # of those, with no entry on them
    conditional: bool = False
    captions: list[str] = field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        return self.colour in (NO_FILL, WHITE)

    @property
    def legend(self) -> str:
        return " / ".join(self.captions[:2])

    @property
    def suggestion(self) -> str | None:
        """Only ever a meaning that keeps the cells out of reach: a misread legend then costs nothing."""
        meanings = {meaning for caption in self.captions for meaning in _meanings(caption)}
        return meanings.pop() if len(meanings) == 1 else None


def find_shades(tabs: Sequence[Tab], schedule: Schedule) -> list[Shade]:
    """The commonest first."""
    grids: dict[str, dict[Spot, Cell]] = {tab.title: {} for tab in tabs}
    for cell in schedule.cells():
        grids[cell.place.tab][cell.place[1:]] = cell
    shades: dict[str, Shade] = {}
    for tab in tabs:
        for (colour, spot), conditional in _painted(tab, grids[tab.title]).items():
            cell = grids[tab.title][spot]
            shade = shades.setdefault(colour, Shade(colour, cell.place))
            shade.cells += 1
            shade.empty += cell.use is None
            shade.conditional |= conditional
    rooms = set(map(fold, schedule.columns))
    for tab in tabs:
        for colour, caption in _captions(tab, grids[tab.title]):
            known = shades.get(colour)
            if known and fold(caption) not in rooms and caption not in known.captions:
                known.captions.append(caption)
    for shade in shades.values():
        shade.captions.sort(key=lambda caption: not _meanings(caption))
    return sorted(shades.values(), key=lambda shade: -shade.cells)


def _meanings(caption: str) -> list[str]:
    said = fold(caption)
    return [] if _DENIED.search(said) else [name for name, sign in _MEANINGS.items() if sign.search(said)]


def _painted(tab: Tab, grid: dict[Spot, Cell]) -> dict[tuple[str, Spot], bool]:
    """Each colour that a cell may show, and whether it comes from a conditional rule."""
    painted: dict[tuple[str, Spot], bool] = {}
    for spot in grid:
        shown = tab.shown(*spot)
        painted[shown.fill, spot] = False
        if shown.tint:
            painted.setdefault((shown.tint, spot), True)
    bottom, right = map(max, zip((0, 0), *grid, strict=True))
    for area, colour in tab.rules:
        for spot in spots(Area(area.top, area.left, min(area.bottom, bottom), min(area.right, right))):
            if spot in grid and not tab.at(*spot).tint:
                painted.setdefault((colour, spot), True)
    return painted


def _captions(tab: Tab, grid: dict[Spot, Cell]) -> Iterator[tuple[str, str]]:
    """Off the grid, the words in a painted cell or else beside it. On it, a word such as "Pause"."""
    for (row, column), cell in tab.cells.items():
        if (colour := cell.tint or cell.fill) in (NO_FILL, WHITE):
            continue
        if (row, column) in grid:
            if len(words(cell.text)) == 1 and _meanings(cell.text) == ["closed"]:
                yield colour, one_line(cell.text, _LONGEST_CAPTION)
            continue
        right = tab.merged[row, column].right if (row, column) in tab.merged else column
        near = ((row, column), (row, right + 1), (row, column - 1))
        caption = next((tab.written[spot] for spot in near if spot in tab.written and spot not in grid), None)
        if caption and _is_wording(caption):
            yield colour, one_line(caption.text, _LONGEST_CAPTION)


def _is_wording(cell: Plain) -> bool:
    """The grid's own headings are often painted too."""
    label = not _meanings(cell.text) and (read_time(cell) or read_date(cell))
    return cell.value is None and bool(words(cell.text)) and not label
