"""One tab of Google's reply as plain cells. Google leaves out every zero and every trailing blank."""

from collections.abc import Iterator
from typing import NamedTuple

from adapters.sheets.conditions import needs_text
from adapters.sheets.google.client import Json
from adapters.sheets.number_formats import affixes_of_shown
from adapters.sheets.plain import LAST_COLUMN, LAST_ROW, Border, Plain, Rule, Spot, Tab, from_number, meet
from domain.cells.look import UNRESOLVED, WHITE
from domain.clinic import NO_FILL
from domain.schedule import Area

MASK = (
    "properties(spreadsheetTheme,defaultFormat.backgroundColorStyle),namedRanges,"
    "sheets(properties(sheetId,title,sheetType,hidden),merges,protectedRanges,bandedRanges,conditionalFormats,"
    "data(startRow,startColumn,rowMetadata(hiddenByUser,hiddenByFilter),columnMetadata(hiddenByUser),"
    "rowData.values(userEnteredValue,effectiveValue,formattedValue,note,textFormatRuns.format.strikethrough,"
    "userEnteredFormat(backgroundColorStyle,borders(top.style,left.style,bottom.style,right.style)),"
    "effectiveFormat(backgroundColorStyle,numberFormat.type,textFormat.strikethrough))))"
)
_WEIGHTS = {"DOTTED": 1, "DASHED": 1, "SOLID": 2, "SOLID_MEDIUM": 3, "SOLID_THICK": 4, "DOUBLE": 4}
_NEED_A_VALUE = (
    *("NOT_BLANK", "TEXT_CONTAINS", "TEXT_STARTS_WITH", "TEXT_ENDS_WITH", "TEXT_EQ", "TEXT_IS_"),
    *("NUMBER_GREATER", "NUMBER_EQ", "DATE_EQ", "DATE_AFTER"),
)


class Page(NamedTuple):
    tab: Tab
    entered: dict[Spot, Json]  # each cell's content in Google's own form, to put it back exactly


class Palette:
    def __init__(self, properties: Json) -> None:
        pairs = properties.get("spreadsheetTheme", {}).get("themeColors", ())
        self._theme = {pair.get("colorType"): pair.get("color", {}) for pair in pairs}
        self.default = self.background(properties.get("defaultFormat", {})) or WHITE

    def background(self, format: Json) -> str | None:
        return self.colour(format["backgroundColorStyle"]) if "backgroundColorStyle" in format else None

    def colour(self, style: Json) -> str:
        rgb = self._theme.get(style.get("themeColor"), style).get("rgbColor")
        if rgb is None:
            return UNRESOLVED
        return "#" + bytes(round(rgb.get(name, 0) * 255) for name in ("red", "green", "blue")).hex().upper()


def area_of(grid_range: Json) -> Area:
    return Area(
        grid_range.get("startRowIndex", 0) + 1,
        grid_range.get("startColumnIndex", 0) + 1,
        grid_range.get("endRowIndex", LAST_ROW),
        grid_range.get("endColumnIndex", LAST_COLUMN),
    )


def read_page(sheet: Json, palette: Palette) -> Page:
    rules = list(_rules(sheet, palette))
    for_text = {rule.colour for rule, when_empty in rules if not when_empty}
    for_text -= {rule.colour for rule, when_empty in rules if when_empty}
    blank = Plain(fill=NO_FILL if palette.default == WHITE else palette.default)
    cells, entered, comments = {}, {}, {}
    hidden_rows: set[int] = set()
    hidden_columns: set[int] = set()
    for data in sheet.get("data", ()):
        top, left = data.get("startRow", 0) + 1, data.get("startColumn", 0) + 1
        hidden_rows.update(_hidden(data.get("rowMetadata", []), top))
        hidden_columns.update(_hidden(data.get("columnMetadata", []), left))
        for row, line in enumerate(data.get("rowData", ()), top):
            for column, cell in enumerate(line.get("values", ()), left):
                if cell:
                    cells[row, column] = _plain(cell, palette, blank, for_text)
                if "note" in cell:
                    comments[row, column] = cell["note"]
                if content := cell.get("userEnteredValue"):
                    entered[row, column] = content
    tab = Tab(
        sheet["properties"]["title"],
        cells,
        merges=tuple(map(area_of, sheet.get("merges", ()))),
        rules=tuple(rule for rule, when_empty in rules if when_empty),
        protections=tuple(area for each in sheet.get("protectedRanges", ()) for area in _protected(each)),
        hidden=sheet["properties"].get("hidden", False),
        hidden_rows=frozenset(hidden_rows),
        hidden_columns=frozenset(hidden_columns),
        blank=blank,
        comments=comments,
    )
    return Page(tab, entered)


def _plain(cell: Json, palette: Palette, blank: Plain, for_text: set[str]) -> Plain:
    entered, format = cell.get("userEnteredValue", {}), cell.get("effectiveFormat", {})
    result = cell.get("effectiveValue") or entered
    text, value = result.get("stringValue") or cell.get("formattedValue", ""), None
    if "numberValue" in result:
        dated = format.get("numberFormat", {}).get("type") in ("DATE", "TIME", "DATE_TIME")
        text, value = from_number(float(result["numberValue"]), dated)
    fill = palette.background(cell.get("userEnteredFormat", {})) or blank.fill
    tint = palette.background(format)
    # A colour that the text brought about goes when the text does.
    if tint == palette.default or (text and tint in for_text):
        tint = fill
    fonts = (format.get("textFormat", {}), *(run.get("format", {}) for run in cell.get("textFormatRuns", ())))
    struck = any(font.get("strikethrough") for font in fonts)
    affixes = affixes_of_shown(cell.get("formattedValue", "")) if isinstance(value, float) else None
    note, formula = bool(cell.get("note")), "formulaValue" in entered
    lines = cell.get("userEnteredFormat", {}).get("borders")
    border = _border(lines) if lines else blank.border
    return Plain(text, value, fill, tint, False, note, formula, False, struck, affixes, border)


def _border(lines: Json) -> Border:
    return Border(*(_WEIGHTS.get(lines.get(side, {}).get("style"), 0) for side in Border._fields))


def _hidden(lines: list[Json], first: int) -> Iterator[int]:
    return (
        at for at, line in enumerate(lines, first) if line.get("hiddenByUser") or line.get("hiddenByFilter")
    )


def _rules(sheet: Json, palette: Palette) -> Iterator[tuple[Rule, bool]]:
    """Each rule, and whether it may show on an empty cell: Google does not promise to report that."""
    for each in sheet.get("conditionalFormats", ()):
        rule, areas = each.get("booleanRule", {}), list(map(area_of, each.get("ranges", ())))
        if areas and (colour := palette.background(rule.get("format", {}))):
            kind, values = rule["condition"]["type"], rule["condition"].get("values") or [{}]
            formula = values[0].get("userEnteredValue", "") if kind == "CUSTOM_FORMULA" else ""
            when_empty = not (kind.startswith(_NEED_A_VALUE) or needs_text(formula, areas[0]))
            yield from ((Rule(area, colour), when_empty) for area in areas)
    for banding in sheet.get("bandedRanges", ()):
        bands = banding.get("rowProperties") or banding.get("columnProperties", {})
        for style in filter(None, map(bands.get, ("firstBandColorStyle", "secondBandColorStyle"))):
            yield Rule(area_of(banding["range"]), palette.colour(style)), True


def _protected(protection: Json) -> list[Area]:
    areas = [area_of(protection.get("range", {}))]
    for hole in map(area_of, protection.get("unprotectedRanges", ())):
        areas = [part for area in areas for part in _around(area, hole)]
    return areas


def _around(area: Area, hole: Area) -> list[Area]:
    if not meet(area, hole):
        return [area]
    level = area._replace(top=max(area.top, hole.top), bottom=min(area.bottom, hole.bottom))
    above, below = area._replace(bottom=hole.top - 1), area._replace(top=hole.bottom + 1)
    parts = above, below, level._replace(right=hole.left - 1), level._replace(left=hole.right + 1)
    return [part for part in parts if part.top <= part.bottom and part.left <= part.right]
