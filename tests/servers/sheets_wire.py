"""The Sheets stand-in's wire format: field masks, replies trimmed as Google trims them, and spec checks."""

import json
import re
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

from adapters.sheets.plain import covers
from domain.schedule import Area

SPEC = Path(__file__).parents[3] / "shared" / "services" / "specs" / "sheets.v4.trimmed.json"
_TYPES = {"string": str, "boolean": bool, "integer": int, "number": (int, float), "array": list}
_LINES = {1: "DOTTED", 2: "SOLID", 3: "SOLID_MEDIUM", 4: "SOLID_THICK"}
_rendered = WeakKeyDictionary()


def parse_mask(fields: str) -> dict:
    """ "a(b,c.d)" is {"a": {"b": {}, "c": {"d": {}}}}."""
    stack = [{}]
    node = stack[0]
    for token in re.findall(r"\w+|[(),]", fields):
        if token == "(":
            stack.append(node)
        elif token == ")":
            stack.pop()
        elif token == ",":
            node = stack[-1]
        else:
            node = node.setdefault(token, {})
    return stack[0]


def masked(value, mask: dict):
    """Only the fields asked for, less every zero, false and empty list."""
    if isinstance(value, list):
        return [masked(each, mask) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        key: masked(each, mask.get(key, {}))
        for key, each in value.items()
        if (not mask or key in mask) and (each not in (None, 0, []) or (key == "numberValue" and each == 0))
    }


def check_mask(mask: dict, schema: str) -> list[str]:
    faults = []
    for name, inner in mask.items() if _schemas() else ():
        described = _schemas()[schema]["properties"].get(name)
        if described is None:
            faults.append(f"{schema} has no field {name}")
        elif inner:
            faults += check_mask(inner, described.get("items", described)["$ref"])
    return faults


def check_body(value, described: dict) -> list[str]:
    if not _schemas():
        return []
    if name := described.get("$ref"):
        fields = _schemas()[name]["properties"]
        unknown = [f"{name} has no field {key}" for key in value if key not in fields]
        return unknown or [fault for key, each in value.items() for fault in check_body(each, fields[key])]
    if not isinstance(value, _TYPES[described["type"]]) or value not in described.get("enum", [value]):
        return [f"{value!r} is not a valid {described['type']}"]
    if described.get("format") == "int32" and not 0 <= value < 2**31:
        return [f"{value} is out of range"]
    return (
        [fault for each in value for fault in check_body(each, described["items"])]
        if "items" in described
        else []
    )


def render(book, ranges: list[str], mask: dict) -> str:
    """With ranges, which must be whole tabs, Google sends only those tabs and the names on them."""
    asked = {book.id_of(each.removeprefix("'").removesuffix("'").replace("''", "'")) for each in ranges}
    sheets = [sheet for sheet in book.grids if sheet in asked or not ranges]
    names = [
        {"namedRangeId": key, "name": name, "range": _range(sheet, area)}
        for key, (name, sheet, area) in book.names.items()
        if sheet in sheets
    ]
    head = masked({"properties": {"defaultFormat": _background("#FFFFFF")}, "namedRanges": names}, mask)
    bodies = ",".join(_sheet(sheet, book.grids[sheet], mask["sheets"]) for sheet in sheets)
    return json.dumps(head | {"sheets": "@"}).replace('"@"', f"[{bodies}]")


@cache
def _schemas() -> dict:
    return json.loads(SPEC.read_text(encoding="utf-8"))["schemas"] if SPEC.exists() else {}


def _sheet(sheet: int, grid, mask: dict) -> str:
    kept, key = _rendered.setdefault(grid, {}), (sheet, str(mask))
    if key not in kept:
        always = {"type": "CUSTOM_FORMULA", "values": [{"userEnteredValue": "=ROW()>1"}]}
        whole = {
            "properties": {
                "sheetId": sheet,
                "title": grid.title,
                "sheetType": grid.kind,
                "hidden": grid.hidden,
            },
            "merges": [_range(sheet, merge) for merge in grid.merges],
            "protectedRanges": [{"range": _range(sheet, area)} for area in grid.protections],
            "conditionalFormats": [
                {
                    "ranges": [_range(sheet, area)],
                    "booleanRule": {"condition": always, "format": _background(c)},
                }
                for area, c in grid.rules
            ],
            "data": [_data(grid)] if "data" in mask and grid.kind == "GRID" else [],
        }
        kept[key] = json.dumps(masked(whole, mask))
    return kept[key]


def _data(grid) -> dict:
    rows = {}
    for (row, column), cell in grid.cells.items():
        if data := _cell(cell, next((c for area, c in grid.rules if covers(area, row, column)), None)):
            rows.setdefault(row, {})[column] = data
    lines = (rows.get(row, {}) for row in range(1, max(rows, default=0) + 1))
    return {
        "rowData": [
            {"values": [line.get(c, {}) for c in range(1, max(line, default=0) + 1)]} for line in lines
        ],
        "rowMetadata": [{"hiddenByUser": row + 1 in grid.hidden_rows} for row in range(grid.size[0])],
        "columnMetadata": [
            {"hiddenByUser": column + 1 in grid.hidden_columns} for column in range(grid.size[1])
        ],
    }


def _cell(cell, ruled: str | None) -> dict:
    """A rule's colour shows only on a cell that holds something: the least that Google might report."""
    painted = cell.fill if cell.fill != "none" else None
    value = cell.result if "formulaValue" in (cell.entered or {}) else cell.entered
    data = {"userEnteredValue": cell.entered, "note": "note" if cell.note else None}
    if value:
        data |= {"effectiveValue": value, "formattedValue": str(*value.values())}
    if painted:
        data["userEnteredFormat"] = _background(painted)
    if any(cell.border):
        sides = zip(("top", "left", "bottom", "right"), cell.border, strict=True)
        lines = {side: {"style": _LINES[weight]} for side, weight in sides if weight}
        data["userEnteredFormat"] = data.get("userEnteredFormat", {}) | {"borders": lines}
    if painted or cell.entered:
        data["effectiveFormat"] = _background(ruled or painted or "#FFFFFF") | {
            "numberFormat": cell.number_format and {"type": cell.number_format},
            "textFormat": {"strikethrough": cell.struck},
        }
    return {key: each for key, each in data.items() if each}


def _background(colour: str) -> dict:
    if not colour.startswith("#"):
        return {"backgroundColorStyle": {"themeColor": "ACCENT1"}}
    channels = (round(channel / 255, 7) for channel in bytes.fromhex(colour[1:]))
    return {"backgroundColorStyle": {"rgbColor": dict(zip(("red", "green", "blue"), channels, strict=True))}}


def _range(sheet: int, area: Area) -> dict:
    rows = {"startRowIndex": area.top - 1, "endRowIndex": area.bottom}
    return {"sheetId": sheet, **rows, "startColumnIndex": area.left - 1, "endColumnIndex": area.right}
