"""A tab formatted far past its grid reads and writes as the plain one does, and keeps its formatting."""

import re
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from openpyxl.utils import get_column_letter

from bot.testing.contracts.sheet import REFERENCE, change_for, open_slots
from tests.marks import slow_after
from tests.sheets.clinics import open_file
from tests.sheets.workbooks import rewrite_tab, small_clinic

EXCEL = 'xmlns:x14ac="http://schemas.microsoft.com/office/spreadsheetml/2009/9/ac"'


def below(row, last=""):
    def style(xml):
        rows = "".join(row.format(n) for n in range(15, 40_000))
        return xml.replace("</sheetData>", f"{rows}{last}</sheetData>").replace(
            "<worksheet", f"<worksheet {EXCEL}"
        )

    return style


def across(xml):
    def widen(row):
        cells = (f'<c r="{get_column_letter(n)}{row[1]}" s="1"/>' for n in range(6, 6000))
        return "".join([row[0], *cells])

    return re.sub(r'<row r="(\d+)".*?(?=</row>)', widen, xml)


STYLES = {
    "a column": below('<row r="{0}"><c r="B{0}" s="1"/></row>'),
    "heights, as Excel saves them": below('<row r="{0}" ht="20" customHeight="1" x14ac:dyDescent="0.25"/>'),
    "closing tags": below('<row r="{0}"><c r="B{0}" s="1"></c></row>'),
    "a word at the end": below(
        '<row r="{0}"><c r="B{0}" s="1"/></row>',
        '<row r="40000"><c r="H40000" t="inlineStr"><is><t>gants</t></is></c></row>',
    ),
    "every column": across,
}


def grid_xml(sheet):
    with ZipFile(sheet.path) as archive:
        return archive.read("xl/worksheets/sheet1.xml").decode()


@pytest.mark.parametrize("name", slow_after(1, STYLES))
def test_far_formatting_is_neither_read_nor_lost(tmp_path, name):
    plain = list(open_file(small_clinic(tmp_path)).read().cells())
    rewrite_tab(tmp_path / "planning.xlsx", 1, STYLES[name])
    sheet = open_file(tmp_path)
    addresses = re.findall(r'<(?:row|c) r="(\w+)"', grid_xml(sheet))

    assert list(sheet.read().cells()) == plain
    assert len(sheet.tabs()[0].cells) < 10_000
    assert ((40_000, 8) in sheet.tabs()[0].written) == (name == "a word at the end")

    booked = sheet.apply(change_for(sheet.read(), "book", write=next(open_slots(sheet.read())))).schedule
    assert open_file(tmp_path).read().entries_marked(REFERENCE)
    assert sheet.apply(change_for(booked, "cancel", free=booked.entries_marked(REFERENCE)[0])).applied

    assert list(open_file(tmp_path).read().cells()) == plain
    after = re.findall(r'<(?:row|c) r="(\w+)"', grid_xml(sheet))
    assert set(addresses) <= set(after) and len(after) == len(set(after))
    rows = [int(row.get("r")) for row in ElementTree.fromstring(grid_xml(sheet)).iterfind(".//{*}row")]
    assert rows == sorted(rows)


def test_a_merged_entry_is_freed_in_a_large_tab(tmp_path):
    rewrite_tab(small_clinic(tmp_path) / "planning.xlsx", 1, STYLES["a column"])
    sheet = open_file(tmp_path)
    entry = next(each for each in sheet.read().entries if each.name == "Roux")

    assert sheet.apply(change_for(sheet.read(), "cancel", free=entry)).applied

    assert "C4:C7" not in grid_xml(sheet) and "Roux" not in grid_xml(sheet)
    assert [each.name for each in open_file(tmp_path).read().entries] == ["Blanc"]
