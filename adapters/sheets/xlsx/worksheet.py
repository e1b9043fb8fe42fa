"""One tab of an .xlsx file as plain cells.

openpyxl would need two loads to give both formulas and their results, cannot load one tab alone, and drops
extension rules; excelize loses colours in a file with no theme. So the tab's XML is walked here.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.datetime import from_ISO8601, to_excel
from openpyxl.utils.escape import unescape

from adapters.sheets.plain import LAST_COLUMN, Plain, Spot, Tab, from_number
from adapters.sheets.xlsx.rules import area_of, read_rules
from adapters.sheets.xlsx.styles import Styles, is_on
from domain.clinic import NO_FILL

_TRUE = ("1", "true")
_SLIVER = {"ht": 3, "width": 0.5}  # points and characters: dragged shut, not quite to nothing
_spot = lru_cache(maxsize=65536)(coordinate_to_tuple)


class Text(NamedTuple):
    text: str
    struck: bool


class Shared(NamedTuple):
    """What all the tabs of a file draw on."""

    strings: Sequence[Text]
    styles: Styles
    epoch: datetime


def read_text(item: Element) -> Text:
    """A stored string, whose parts may each have a font of their own."""
    if len(item) == 1 and item[0].tag.endswith("}t"):
        text, struck = item[0].text or "", False
    else:
        text = "".join(part.text or "" for part in (*item.iterfind("{*}t"), *item.iterfind("{*}r/{*}t")))
        struck = any(map(is_on, item.iterfind("{*}r/{*}rPr/{*}strike")))
    return Text(unescape(text) if "_x" in text else text, struck)


def read_worksheet(
    sheet: Element,
    title: str,
    hidden: bool,
    notes: Mapping[str, str],
    shared: Shared,
    calculate: Callable[[str], str],
) -> Tab:
    guarded = any(each.get("sheet") in _TRUE for each in sheet.iterfind("{*}sheetProtection"))
    looks = [style.look._replace(protected=guarded and style.locked) for style in shared.styles.cells]
    columns: dict[int, Plain] = {}
    hidden_columns: set[int] = set()
    for span in sheet.iterfind("{*}cols/*"):
        indexes = range(int(span.attrib["min"]), min(int(span.attrib["max"]), LAST_COLUMN) + 1)
        if (look := looks[int(span.get("style", 0))]) != looks[0]:
            columns |= dict.fromkeys(indexes, look)
        if _is_hidden(span, "width"):
            hidden_columns.update(indexes)
    cells: dict[Spot, Plain] = {}
    rows: dict[int, Plain] = {}
    hidden_rows = set()
    row = 0
    for line in sheet.iterfind("{*}sheetData/*"):
        row, column = int(line.get("r", row + 1)), 0
        if _is_hidden(line, "ht"):
            hidden_rows.add(row)
        look = looks[int(line.get("s", 0))]
        if look.fill != NO_FILL or look.hatched or look.protected != looks[0].protected:
            rows[row] = look
        for cell in line:
            address = cell.get("r")
            column = _spot(address)[1] if address else column + 1
            # Programs disagree on a cell with no style of its own in a painted row: take it as painted.
            style = int(cell.get("s", 0))
            look = looks[style] if style else rows.get(row) or columns.get(column) or looks[0]
            cells[row, column] = _content(cell, look, style, shared, calculate) if len(cell) else look
    tab = Tab(
        title,
        cells,
        merges=tuple(area_of(merge.attrib["ref"]) for merge in sheet.iterfind("{*}mergeCells/*")),
        rules=tuple(read_rules(sheet, shared.styles)),
        hidden=hidden,
        hidden_rows=frozenset(hidden_rows),
        hidden_columns=frozenset(hidden_columns),
        rows=rows,
        columns=columns,
        blank=looks[0],
        comments={area_of(address)[:2]: text for address, text in notes.items()},
    )
    cells |= {spot: tab.at(*spot)._replace(note=True) for spot in tab.comments}
    return tab


def _is_hidden(line: Element, size: str) -> bool:
    return line.get("hidden") in _TRUE or float(line.get(size, "inf")) < _SLIVER[size]


def _content(
    cell: Element, look: Plain, style: int, shared: Shared, calculate: Callable[[str], str]
) -> Plain:
    kind, dated = cell.get("t", "n"), shared.styles.cells[style].dated
    stored, formula, string = "", False, None
    for part in cell:
        if part.tag.endswith("}v"):
            stored = part.text or ""
        elif part.tag.endswith("}f"):
            formula = True
        elif part.tag.endswith("}is"):
            string = read_text(part)
    if formula and dated and not stored and kind == "n":
        stored = calculate(cell.get("r", ""))  # written by a program that stores no results
    value: datetime | timedelta | float | None = None
    if kind == "s" and stored:
        string = shared.strings[int(stored)]
    elif kind == "n" and stored:
        stored, value = from_number(float(stored), dated, shared.epoch)
    elif kind == "d" and stored:
        stored, value = from_number(to_excel(from_ISO8601(stored)), True)  # type: ignore[no-untyped-call]
    elif kind == "b":
        stored = "TRUE" if stored in _TRUE else "FALSE"
    text, struck = string or (stored, False)
    affixes = shared.styles.cells[style].affixes if isinstance(value, float) else None
    struck = struck or look.struck
    marks = look.hatched, False, formula, look.protected, struck
    return Plain(text, value, look.fill, None, *marks, affixes, look.border, look.centred)
