"""The exchange: one atomic batch that copies what some cells hold, then writes to them.

Google has no conditional write, so each round of an operation leaves three things in the spreadsheet:

- a **marker**, a named range whose id can exist only once, so that the batch can land only once;
- a hidden **journal** tab with the cells as they were, at the same addresses, and a record of the writes;
- a **pin** on each cell written, a named range that follows it if rows or columns are inserted.

Any process can tell from them what was overwritten and where it belongs. A write is round 0; undoing it takes
one more round, or several if reception edits the same cells meanwhile.
"""

import hashlib
import json
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import count
from typing import NamedTuple

from adapters.sheets.google.client import Json
from adapters.sheets.google.mirror import OURS, Mirror
from adapters.sheets.google.parse import area_of
from adapters.sheets.plain import Plain, covers
from domain.schedule import Area, Place

Span = tuple[int, int]  # how many more rows and columns a cell is merged over
_PREFIX = "creneau"
_KEPT_DAYS = 2  # how long a marker bars a late batch


class Address(NamedTuple):
    sheet: int
    row: int
    column: int

    def area(self, span: Span | None = None) -> Area:
        rows, columns = span or (0, 0)
        return Area(self.row, self.column, self.row + rows, self.column + columns)


class State(NamedTuple):
    value: Json | None = None
    span: Span | None = None


class Put(NamedTuple):
    at: Address
    state: State
    only_if: str | None = None  # clear the cell only if it holds exactly this; "" leaves it alone


class Swap(NamedTuple):
    """What became of one put."""

    aimed: Place
    at: Address | None  # where that cell is now; None once its row or tab is deleted
    found: State
    cell: Plain  # what was found, as read
    wrote: State


def key_of(operation: str) -> str:
    return hashlib.sha256(operation.encode()).hexdigest()[:16]


def state_at(mirror: Mirror, at: Address) -> State:
    page = mirror.pages[at.sheet]
    merge = next((merge for merge in page.tab.merges if merge[:2] == at[1:]), None)
    return State(
        page.entered.get(at[1:]), (merge.bottom - merge.top, merge.right - merge.left) if merge else None
    )


def is_marked(mirror: Mirror, key: str, round: int = 0) -> bool:
    return f"{_PREFIX}_{key}_{round}" in mirror.names


def marking(mirror: Mirror, key: str, round: int, today: date) -> Iterator[Json]:
    home = mirror.id_of(OURS)
    if home is None:
        yield new_tab(home := tab_id(OURS), OURS, 1, 1)
    marker = f"{_PREFIX}_{key}_{round}"
    yield _new_name(marker, f"{marker}_on_{today:%Y%m%d}", Address(home, 1, 1))


def exchanging(
    mirror: Mirror, key: str, round: int, puts: Sequence[Put], unmerges: Sequence[tuple[int, Area]]
) -> Iterator[Json]:
    """`puts` must include every cell that is merged or unmerged."""
    merges = [(put.at.sheet, put.at.area(put.state.span)) for put in puts if put.state.span]
    for sheet in sorted({put.at.sheet for put in puts}):
        wholes = list(dict.fromkeys(area for where, area in (*unmerges, *merges) if where == sheet))
        here = [put for put in puts if put.at.sheet == sheet]
        yield from _recording(f"{OURS} {key} {round} {sheet}", mirror.pages[sheet].tab.title, here, wholes)
    yield from (_new_name(pin := _pin(key, round, put.at), pin, put.at) for put in puts)
    yield from ({"unmergeCells": {"range": _range(*each)}} for each in unmerges)
    for put in puts:
        if put.only_if is None:
            yield _update(put.at, put.state.value)
        elif put.only_if:
            exactly = {
                "matchCase": True,
                "matchEntireCell": True,
                "range": _range(put.at.sheet, put.at.area()),
            }
            yield {"findReplace": {"find": put.only_if, "replacement": "", **exactly}}
    yield from ({"mergeCells": {"range": _range(*each), "mergeType": "MERGE_ALL"}} for each in merges)


def rounds(mirror: Mirror, key: str) -> Iterator[list[Swap]]:
    for round in count():
        title = f"{OURS} {key} {round} "
        journals = [sheet for sheet, page in mirror.pages.items() if page.tab.title.startswith(title)]
        if not journals:
            return
        yield [swap for journal in journals for swap in _swaps(mirror, key, round, journal)]


def sweeping(mirror: Mirror, finished: Collection[str], today: date | None = None) -> Iterator[Json]:
    """Journals hold patients' details, so they go once checked. With `today`, old markers go too."""
    markers = {name: each["name"].rpartition("_on_") for name, each in mirror.names.items()}
    dated = {name: day for name, (_, on, day) in markers.items() if on and name.startswith(_PREFIX)}
    expired = {
        name.split("_")[1]
        for name, day in dated.items()
        if today and abs((today - date.fromisoformat(day)).days) > _KEPT_DAYS
    }
    for name in mirror.names:
        prefix, key, *_ = *name.split("_"), ""
        if prefix == _PREFIX and (key in expired or (key in finished and name not in dated)):
            yield {"deleteNamedRange": {"namedRangeId": name}}
    for sheet, page in mirror.pages.items():
        if page.tab.title.startswith(tuple(f"{OURS} {key} " for key in {*expired, *finished})):
            yield {"deleteSheet": {"sheetId": sheet}}


def _recording(title: str, source: str, puts: list[Put], wholes: list[Area]) -> Iterator[Json]:
    journal = tab_id(title)
    # Past every copied cell, so that it is always the journal's last.
    record = Address(journal, max(put.at.row for put in puts) + 1, max(put.at.column for put in puts))
    yield new_tab(journal, title, record.row, record.column)
    singles = [put.at.area() for put in puts if not any(covers(area, *put.at[1:]) for area in wholes)]
    for area in (*wholes, *singles):
        ends = {"source": _range(puts[0].at.sheet, area), "destination": _range(journal, area)}
        yield {"copyPaste": {**ends, "pasteType": "PASTE_NORMAL"}}  # formulas and merges too
    yield _update(record, {"stringValue": json.dumps([source, puts])})


def _swaps(mirror: Mirror, key: str, round: int, journal: int) -> Iterator[Swap]:
    page = mirror.pages[journal]
    source, puts = json.loads(page.entered[max(page.entered)]["stringValue"])
    for (sheet, row, column), (value, span), only_if in puts:
        found = state_at(mirror, Address(journal, row, column))
        missed = only_if is not None and found.value != {"stringValue": only_if}
        pinned = mirror.names.get(_pin(key, round, Address(sheet, row, column)), {}).get("range", {})
        alive = "endRowIndex" in pinned and pinned.get("sheetId", 0) in mirror.pages
        yield Swap(
            Place(source, row, column),
            Address(pinned.get("sheetId", 0), *area_of(pinned)[:2]) if alive else None,
            found,
            page.tab.at(row, column),
            State(found.value if missed else value, span and tuple(span)),
        )


def _pin(key: str, round: int, at: Address) -> str:
    return "_".join(map(str, (_PREFIX, key, round, *at)))


def tab_id(title: str) -> int:
    return int(key_of(title), 16) % (2**31 - 1) + 1


def _range(sheet: int, area: Area) -> Json:
    rows = {"startRowIndex": area.top - 1, "endRowIndex": area.bottom}
    return {"sheetId": sheet, **rows, "startColumnIndex": area.left - 1, "endColumnIndex": area.right}


def new_tab(sheet: int, title: str, rows: int, columns: int) -> Json:
    size = {"rowCount": rows, "columnCount": columns}
    return {
        "addSheet": {"properties": {"sheetId": sheet, "title": title, "hidden": True, "gridProperties": size}}
    }


def _new_name(identifier: str, name: str, at: Address) -> Json:
    named = {"namedRangeId": identifier, "name": name, "range": _range(at.sheet, at.area())}
    return {"addNamedRange": {"namedRange": named}}


def _update(at: Address, value: Json | None) -> Json:
    rows = [{"values": [{"userEnteredValue": value} if value else {}]}]
    return {"updateCells": {"range": _range(at.sheet, at.area()), "rows": rows, "fields": "userEnteredValue"}}
