"""A tab's conditional fills, classic and extension alike, that could show on an empty cell."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import range_boundaries

from adapters.sheets.conditions import needs_text
from adapters.sheets.plain import LAST_COLUMN, LAST_ROW, Rule
from adapters.sheets.xlsx.styles import Styles
from domain.schedule import Area

_NEED_A_VALUE = {
    *("containsText", "beginsWith", "endsWith", "notContainsBlanks", "containsErrors", "timePeriod"),
    *("duplicateValues", "uniqueValues", "top10", "aboveAverage", "colorScale", "dataBar", "iconSet"),
}


def area_of(reference: str) -> Area:
    left, top, right, bottom = range_boundaries(reference)
    return Area(top or 1, left or 1, bottom or LAST_ROW, right or LAST_COLUMN)


def read_rules(sheet: Element, styles: Styles) -> Iterator[Rule]:
    extensions = sheet.iterfind("{*}extLst//{*}conditionalFormatting")
    for group in (*sheet.iterfind("{*}conditionalFormatting"), *extensions):
        areas = [area_of(each) for each in (group.get("sqref") or group.findtext("{*}sqref") or "").split()]
        for rule in group.iterfind("{*}cfRule"):
            if (own := rule.find("{*}dxf")) is not None:
                colour = styles.palette.rule_fill(own)
            else:
                colour = styles.rule_fills[int(rule.attrib["dxfId"])] if "dxfId" in rule.attrib else None
            if colour and areas and may_fire_when_empty(rule, areas[0]):
                yield from (Rule(area, colour) for area in areas)


def may_fire_when_empty(rule: Element, area: Area) -> bool:
    formula = (rule.findtext("{*}formula") or rule.findtext("{*}f") or "").strip()
    match rule.get("type"), rule.get("operator"):
        case "cellIs", "equal":
            return not re.fullmatch(r'"[^"]+"|[1-9]\d*', formula)
        case "cellIs", "notEqual":
            return formula != '""'
        case "cellIs", "greaterThan":
            return not re.fullmatch(r'\d+|""', formula)
        case "expression", _:
            return not needs_text(formula, area)
        case "containsText" | "beginsWith" | "endsWith", _ if "text" not in rule.attrib:
            return not needs_text(formula, area)  # what it looks for is in another cell, which may be empty
        case kind, _:
            return kind not in _NEED_A_VALUE
    return True
