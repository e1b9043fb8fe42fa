"""The spreadsheet behind the Sheets stand-in: reception's edits, and the batch requests that it knows."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

from adapters.sheets.plain import EPOCH, Plain, Rule, Tab, covers, meet, spots
from adapters.sheets.xlsx.package import Loader
from domain.schedule import Area, Place

HATCHED = "#B7B7B7"  # Google has no patterns


class Invalid(Exception):
    """Answered with status 400."""


@dataclass(frozen=True)
class Cell:
    entered: dict | None = None
    result: dict | None = None  # of a formula
    fill: str = "none"
    number_format: str | None = None
    note: bool = False
    struck: bool = False
    border: tuple = (0, 0, 0, 0)

    @property
    def text(self) -> str:
        return str(next(iter((self.entered or {"": ""}).values())))


@dataclass(frozen=True, eq=False)
class Grid:
    """Replaced on every edit, which makes a batch easy to roll back and a rendering easy to keep."""

    title: str
    size: tuple[int, int]
    cells: dict = field(default_factory=dict)
    merges: tuple[Area, ...] = ()
    rules: tuple[Rule, ...] = ()
    protections: tuple[Area, ...] = ()
    hidden: bool = False
    hidden_rows: frozenset = frozenset()
    hidden_columns: frozenset = frozenset()
    kind: str = "GRID"

    def at(self, spot) -> Cell:
        return self.cells.get(spot) or Cell()


class Spreadsheet:
    def __init__(self, workbook: Path):
        self.grids = dict(enumerate(map(_imported, Loader(workbook).load(workbook.read_bytes()))))
        self.names: dict[str, tuple[str, int, Area]] = {}
        self.lock = threading.RLock()

    def id_of(self, title: str) -> int:
        for sheet, grid in self.grids.items():
            if grid.title == title and grid.kind == "GRID":
                return sheet
        raise Invalid(f"Unable to parse range: {title}")

    def grid(self, title: str) -> Grid:
        return self.grids[self.id_of(title)]

    def text(self, place: Place) -> str:
        return self.grid(place.tab).at(place[1:]).text

    def type(self, place: Place, text: str):
        """Typing in a merge changes its first cell; an empty text deletes."""
        with self.lock:
            merges = (merge for merge in self.grid(place.tab).merges if covers(merge, *place[1:]))
            entered = {"formulaValue" if text.startswith("=") else "stringValue": text} if text else None
            self._set(self.id_of(place.tab), next(merges, place[1:])[:2], entered=entered, result=None)

    def paint(self, place: Place, colour: str):
        with self.lock:
            self._set(self.id_of(place.tab), place[1:], fill=colour)

    def merge(self, tab: str, area: Area):
        with self.lock:
            self._merge(self.id_of(tab), area)

    def protect(self, tab: str, area: Area):
        with self.lock:
            self._change(self.id_of(tab), protections=(*self.grid(tab).protections, area))

    def cut_and_paste(self, source: Place, destination: Place):
        with self.lock:
            self.type(destination, self.text(source))
            self.type(source, "")

    def rename(self, tab: str, title: str):
        with self.lock:
            self._change(self.id_of(tab), title=title)

    def copy_tab(self, tab: str, title: str):
        with self.lock:
            self.grids[max(self.grids) + 1] = replace(self.grid(tab), title=title)

    def add_chart(self, title: str):
        with self.lock:
            self.grids[max(self.grids) + 1] = Grid(title, (0, 0), kind="OBJECT")

    def insert_row(self, tab: str, row: int):
        """Above `row`. Merges, rules and named ranges follow their cells."""

        def down(index):
            return index + (index >= row)

        def moved(area):
            return area._replace(top=down(area.top), bottom=down(area.bottom))

        with self.lock:
            sheet, grid = self.id_of(tab), self.grid(tab)
            self._change(
                sheet,
                size=(grid.size[0] + 1, grid.size[1]),
                cells={(down(r), c): cell for (r, c), cell in grid.cells.items()},
                merges=tuple(map(moved, grid.merges)),
                rules=tuple(rule._replace(area=moved(rule.area)) for rule in grid.rules),
                protections=tuple(map(moved, grid.protections)),
                hidden_rows=frozenset(map(down, grid.hidden_rows)),
            )
            self.names = {k: (n, s, moved(a) if s == sheet else a) for k, (n, s, a) in self.names.items()}

    @contextmanager
    def atomically(self):
        before = dict(self.grids), dict(self.names)
        try:
            yield
        except Invalid:
            self.grids, self.names = before
            raise

    def perform(self, request: dict):
        match request:
            case {
                "addSheet": {
                    "properties": {"sheetId": sheet, "title": title, "gridProperties": size} as given
                }
            }:
                _require(
                    sheet not in self.grids and all(g.title != title for g in self.grids.values()), "exists"
                )
                self.grids[sheet] = Grid(
                    title, (size["rowCount"], size["columnCount"]), hidden=given["hidden"]
                )
            case {"deleteSheet": {"sheetId": sheet}}:
                _require(self.grids.pop(sheet, None), "no such sheet")
            case {"addNamedRange": {"namedRange": {"namedRangeId": key, "name": name, "range": where}}}:
                _require(key not in self.names and all(n != name for n, *_ in self.names.values()), "exists")
                self.names[key] = (name, *self._range(where))
            case {"deleteNamedRange": {"namedRangeId": key}}:
                _require(self.names.pop(key, None), "no such named range")
            case {"copyPaste": {"source": source, "destination": destination, "pasteType": "PASTE_NORMAL"}}:
                self._paste(*self._range(source), *self._range(destination))
            case {
                "updateCells": {"range": where, "rows": [{"values": [cell]}], "fields": "userEnteredValue"}
            }:
                sheet, area = self._range(where, editing=True)
                self._set(sheet, area[:2], entered=cell.get("userEnteredValue"), result=None)
            case {"updateCells": {"start": {"sheetId": sheet}, "rows": rows, "fields": _}}:
                _require(sheet in self.grids, "no such sheet")
                for row, line in enumerate(rows, 1):
                    for column, cell in enumerate(line["values"], 1):
                        self._set(
                            sheet, (row, column), entered=cell.get("userEnteredValue"), fill=_fill(cell)
                        )
            case {"findReplace": {"find": text, "replacement": "", "matchEntireCell": True, "range": where}}:
                sheet, area = self._range(where, editing=True)
                for spot in spots(area):
                    if self.grids[sheet].at(spot).entered == {"stringValue": text}:
                        self._set(sheet, spot, entered=None)
            case {"unmergeCells": {"range": where}}:
                self._unmerge(*self._range(where, editing=True))
            case {"mergeCells": {"range": where, "mergeType": "MERGE_ALL"}}:
                self._merge(*self._range(where, editing=True))
            case _:
                raise Invalid(f"the stand-in does not know this request: {list(request)}")

    def _range(self, given: dict, *, editing: bool = False) -> tuple[int, Area]:
        sheet = given.get("sheetId", 0)
        _require(sheet in self.grids, "no such sheet")
        grid = self.grids[sheet]
        top, left = given["startRowIndex"] + 1, given["startColumnIndex"] + 1
        area = Area(top, left, given["endRowIndex"], given["endColumnIndex"])
        _require(area.bottom <= grid.size[0] and area.right <= grid.size[1], "exceeds grid limits")
        _require(not (editing and any(meet(area, each) for each in grid.protections)), "a protected cell")
        return sheet, area

    def _paste(self, source: int, area: Area, destination: int, target: Area):
        _require(area == target, "the stand-in pastes only to the same address")
        origin, grid = self.grids[source], self.grids[destination]
        merges = [merge for merge in origin.merges if _inside(merge, area)]
        cells = grid.cells | {spot: origin.at(spot) for spot in spots(area)}
        self._change(destination, cells=cells, merges=(*grid.merges, *merges))

    def _unmerge(self, sheet: int, area: Area):
        merges = self.grids[sheet].merges
        _require(all(_inside(merge, area) for merge in merges if meet(merge, area)), "cuts a merge")
        self._change(sheet, merges=tuple(merge for merge in merges if not meet(merge, area)))

    def _merge(self, sheet: int, area: Area):
        self._unmerge(sheet, area)
        for spot in list(spots(area))[1:]:
            self._set(sheet, spot, entered=None, result=None)
        self._change(sheet, merges=(*self.grids[sheet].merges, area))

    def _set(self, sheet: int, spot, **changes):
        grid = self.grids[sheet]
        self._change(sheet, cells=grid.cells | {tuple(spot): replace(grid.at(spot), **changes)})

    def _change(self, sheet: int, **changes):
        self.grids[sheet] = replace(self.grids[sheet], **changes)


def _require(condition, cause: str):
    if not condition:
        raise Invalid(cause)


def _fill(cell: dict) -> str:
    rgb = cell.get("userEnteredFormat", {}).get("backgroundColorStyle", {}).get("rgbColor")
    channels = (round(rgb.get(name, 0) * 255) for name in ("red", "green", "blue"))
    return "none" if rgb is None else "#" + bytes(channels).hex().upper()


def _inside(inner: Area, outer: Area) -> bool:
    return covers(outer, *inner[:2]) and covers(outer, *inner[2:])


def _imported(tab: Tab) -> Grid:
    rows, columns = (max(each) for each in zip((1, 1), *tab.cells, strict=True))
    everywhere = Area(1, 1, rows + 1, columns + 1)
    cells = {spot: _cell(tab.at(*spot)) for spot in spots(everywhere) if tab.at(*spot) != Plain()}
    locked = tuple(Area(*spot, *spot) for spot in spots(everywhere) if tab.at(*spot).protected)
    size, hiding = (rows + 20, columns + 5), (tab.hidden, tab.hidden_rows, tab.hidden_columns)
    return Grid(tab.title, size, cells, tab.merges, tab.rules, locked, *hiding)


def _cell(plain: Plain) -> Cell:
    number, number_format = plain.value, None
    if isinstance(number, datetime):
        number, number_format = (number - EPOCH) / timedelta(days=1), "DATE"
    elif isinstance(number, timedelta):
        number, number_format = number / timedelta(days=1), "TIME"
    value = (
        {"numberValue": number} if number is not None else {"stringValue": plain.text} if plain.text else None
    )
    entered, result = ({"formulaValue": "=A1"}, value) if plain.formula else (value, None)
    fill = HATCHED if plain.hatched else plain.fill
    return Cell(entered, result, fill, number_format, plain.note, plain.struck, plain.border)
