"""What is particular to a file: its fills and rules, its limits, and writing without damage."""

import shutil
import subprocess
from datetime import date
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import Border, Color, Font, PatternFill, Protection, Side
from openpyxl.utils.datetime import MAC_EPOCH

from adapters.sheets.xlsx import package as adapter
from bot.testing.contracts.sheet import REFERENCE, change_for, open_slots
from domain.errors import BadInput, SheetBusy, SheetUnavailable
from domain.schedule import Why
from tests.sheets.clinics import CLINICS, copy_clinic, open_file
from tests.sheets.workbooks import small_book, small_clinic

YELLOW = PatternFill("solid", "FFF2CC", "FFF2CC")
EXTENSION = (
    '<extLst><ext uri="{78C0D931-6437-407d-A8EE-F0AAD7539E65}" xmlns:x14="http://schemas.microsoft.com/office/'
    'spreadsheetml/2009/9/main"><x14:conditionalFormattings><x14:conditionalFormatting xmlns:xm="http://'
    'schemas.microsoft.com/office/excel/2006/main"><x14:cfRule type="expression" priority="1">'
    '<xm:f>Soins!$A$1&lt;&gt;""</xm:f>'
    '<x14:dxf><fill><patternFill><bgColor rgb="FFFFF2CC"/></patternFill></fill>'
    "</x14:dxf></x14:cfRule><xm:sqref>D3:D4</xm:sqref></x14:conditionalFormatting>"
    "</x14:conditionalFormattings></ext></extLst></worksheet>"
)


def cell(sheet, address):
    return next(cell for cell in sheet.read().cells() if cell.place.a1 == address)


def booking(sheet):
    return change_for(sheet.read(), "book", write=next(open_slots(sheet.read())))


def rule(formula):
    return lambda grid: grid.conditional_formatting.add("B3:E14", FormulaRule([formula], fill=YELLOW))


def fill(colour):
    return lambda grid: setattr(grid["D3"], "fill", PatternFill("solid", colour))


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (fill(Color(theme=0)), Why.OPEN),
        (fill(Color(theme=0, tint=-0.1499)), Why.CLOSED),
        (fill(Color(theme=1)), Why.UNKNOWN_COLOUR),
        (fill(Color(indexed=9)), Why.OPEN),
        (fill(Color(indexed=43)), Why.UNKNOWN_COLOUR),
        (fill(Color(indexed=64)), Why.UNKNOWN_COLOUR),
        (lambda grid: setattr(grid.row_dimensions[3], "fill", YELLOW), Why.RESERVED),
        (lambda grid: setattr(grid.column_dimensions["D"], "fill", YELLOW), Why.RESERVED),
        (lambda grid: grid.column_dimensions.group("C", "E", hidden=True), Why.HIDDEN),
        (lambda grid: setattr(grid, "sheet_state", "hidden"), Why.HIDDEN),
        (lambda grid: grid.protection.enable(), Why.PROTECTED),
        (
            lambda grid: (grid.protection.enable(), setattr(grid["D3"], "protection", Protection(False))),
            Why.OPEN,
        ),
        (rule('B3=""'), Why.RESERVED),
        (rule('$A3<>""'), Why.RESERVED),
        (rule('B2<>""'), Why.RESERVED),
        (rule('B3<>""'), Why.OPEN),
        (rule('ISNUMBER(SEARCH("absent", B3))'), Why.OPEN),
        (
            lambda grid: grid.conditional_formatting.add("D3", CellIsRule("equal", ['""'], fill=YELLOW)),
            Why.RESERVED,
        ),
        (
            lambda grid: grid.conditional_formatting.add("D3", CellIsRule("equal", ['"x"'], fill=YELLOW)),
            Why.OPEN,
        ),
    ],
)
def test_every_way_to_mark_a_cell_is_seen(tmp_path, edit, why):
    book = small_book()
    book.active = 1
    edit(book["Sem 2"])
    assert cell(open_file(small_clinic(tmp_path, book)), "D3").why is why


def test_an_extension_rule_is_seen_and_survives_a_booking(tmp_path):
    path = small_clinic(tmp_path) / "planning.xlsx"
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(
                name, part.replace(b"</worksheet>", EXTENSION.encode()) if "sheet1" in name else part
            )
    sheet = open_file(tmp_path)
    assert sheet.apply(booking(sheet)).applied
    assert cell(open_file(tmp_path), "D4").why is Why.RESERVED


def test_formulas_saved_with_no_result_are_worked_out(tmp_path):
    book = small_book()
    grid = book["Sem 2"]
    grid["D1"] = "=B1+1"
    for row in range(4, 15):
        grid.cell(row, 1, f"=A{row - 1}+TIME(0,15,0)")
    sheet = open_file(small_clinic(tmp_path, book))
    assert str(cell(sheet, "E14").start) == "2027-01-12 11:45:00"
    assert sheet.apply(booking(sheet)).applied


def test_dates_counted_from_1904_and_struck_entries(tmp_path):
    book = small_book()
    book.epoch = MAC_EPOCH
    book["Sem 2"]["C4"].font = Font(strike=True)
    entry = open_file(small_clinic(tmp_path, book)).read().entries[0]
    assert (entry.start.date(), entry.void) == (date(2027, 1, 11), True)


@pytest.mark.parametrize("lock", ["~$planning.xlsx", ".~lock.planning.xlsx#"])
def test_nothing_is_written_while_the_file_is_open(tmp_path, lock):
    sheet = open_file(small_clinic(tmp_path))
    before = sheet.path.read_bytes()
    (tmp_path / lock).touch()
    with pytest.raises(SheetBusy):
        sheet.apply(booking(sheet))
    assert sheet.path.read_bytes() == before
    assert [finding.ok for finding in sheet.diagnose()] == [True, False]


def test_a_read_only_workbook_waits_and_is_written_once_it_is_writable(tmp_path, not_root):
    sheet = open_file(small_clinic(tmp_path))
    before = sheet.path.read_bytes()
    sheet.backup.touch(0o444)  # as an earlier version left it
    sheet.path.chmod(0o444)
    with pytest.raises(SheetBusy, match="read-only"):
        sheet.apply(booking(sheet))
    assert sheet.path.read_bytes() == before and not sheet.diagnose()[-1].ok

    sheet.path.chmod(0o640)
    assert sheet.apply(booking(sheet)).applied
    assert sheet.backup.read_bytes() == before
    assert sheet.backup.stat().st_mode == sheet.path.stat().st_mode


def test_a_save_of_hers_during_our_write_wins(tmp_path, monkeypatch):
    sheet, save = open_file(small_clinic(tmp_path)), adapter.save_edited
    hers = small_book()
    hers["Sem 2"]["E3"] = "Durand"
    monkeypatch.setattr(adapter, "save_edited", lambda *args: (save(*args), hers.save(sheet.path)))
    assert not sheet.apply(booking(sheet)).applied
    assert cell(sheet, "E3").text == "Durand"


def test_a_draft_that_differs_elsewhere_is_thrown_away(tmp_path, monkeypatch):
    sheet, save = open_file(small_clinic(tmp_path)), adapter.save_edited
    before = sheet.path.read_bytes()
    monkeypatch.setattr(adapter, "save_edited", lambda content, edits, path: save(content, edits[1:], path))
    with pytest.raises(SheetUnavailable):
        sheet.apply(booking(sheet))
    assert sheet.path.read_bytes() == before and not list(tmp_path.glob(".draft*"))


def test_a_write_reads_again_only_the_tab_that_it_changed(tmp_path):
    sheet = open_file(copy_clinic("formula-dates", tmp_path))
    before = sheet.tabs()
    sheet.apply(booking(sheet))
    assert [a is b for a, b in zip(before, sheet.tabs(), strict=True)] == [False, True, True, True, True]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "not a readable"),
        (b"PK\x03\x04", "not a readable"),
        (
            b"PK\x03\x04mimetypeapplication/vnd.oasis.opendocument.spreadsheet",
            r"this is an OpenDocument \(.ods\) file",
        ),
        (bytes.fromhex("d0cf11e0a1b11ae1"), r"this is an old Excel \(.xls\) file, or one with a password"),
    ],
)
def test_a_missing_or_damaged_file_is_named_with_its_cause(tmp_path, content, cause):
    path = small_clinic(tmp_path) / "planning.xlsx"
    path.unlink() if content is None else path.write_bytes(content)
    with pytest.raises(BadInput, match=f"planning.xlsx: {cause}"):
        open_file(tmp_path).read()


@pytest.mark.parametrize("limit", ["LARGEST_PART", "LARGEST_UNPACKED"])
def test_a_zip_that_unpacks_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    small_clinic(tmp_path)
    monkeypatch.setattr(f"adapters.sheets.xlsx.parts.{limit}", 2000)
    with pytest.raises(BadInput, match="too large once unpacked"):
        open_file(tmp_path).read()


def test_plain_cells_can_be_had_with_no_treatment_table(tmp_path):
    book = small_book()
    del book["Soins"]
    sheet = open_file(small_clinic(tmp_path, book))
    assert [tab.title for tab in sheet.tabs()] == ["Sem 2"]
    with pytest.raises(BadInput, match='no tab is named "Soins"'):
        sheet.read()


@pytest.fixture(scope="module")
def worn(tmp_path_factory):
    """formula-dates, after 50 writes: 25 bookings, each then cancelled."""
    sheet = open_file(copy_clinic("formula-dates", tmp_path_factory.mktemp("worn")))
    for slot in list(open_slots(sheet.read()))[::20][:25]:
        booked = sheet.apply(change_for(sheet.read(), "book", write=slot)).schedule
        assert sheet.apply(change_for(booked, "cancel", free=booked.entries_marked(REFERENCE)[0])).applied
    return sheet.path


@pytest.mark.slow
@pytest.mark.parametrize("results", [False, True], ids=["formulas", "cached results"])
def test_fifty_bookings_and_cancellations_change_nothing_else(worn, results):
    def everything(path):
        book = openpyxl.load_workbook(path, data_only=results)
        cells = {(g.title, c.coordinate): (c.value, c.style_id) for g in book for row in g.rows for c in row}
        return (
            cells,
            [set(map(str, grid.merged_cells)) for grid in book],
            list(book._fills),
            list(book._fonts),
        )

    assert everything(worn) == everything(CLINICS / "formula-dates" / "planning.xlsx")
    assert len(list(worn.parent.glob("*backup*"))) == 1


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.slow
def test_libreoffice_opens_the_file_afterwards(worn, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "csv", "--outdir", tmp_path, worn]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    assert b"Salle 1,Salle 2,Laser" in (tmp_path / "planning.csv").read_bytes()


def test_a_crossed_out_cell_and_a_row_dragged_shut_are_closed(tmp_path):
    book = small_book()
    book.active["D3"].border = Border(diagonal=Side("thin"), diagonalUp=True)
    book.active["D4"].border = Border(top=Side("thin"))
    book.active.row_dimensions[5].height = 0.75
    sheet = open_file(small_clinic(tmp_path, book))
    assert [cell(sheet, each).why for each in ("D3", "D4", "D5")] == [Why.HATCHED, Why.OPEN, Why.HIDDEN]


@pytest.mark.parametrize("elsewhere", [False, True])
def test_freed_text_leaves_the_file_unless_another_cell_holds_it(tmp_path, elsewhere):
    book = small_book()
    book.create_sheet("Notes")["A1"] = book.active["E8"].value if elsewhere else "Gants"
    sheet = open_file(small_clinic(tmp_path, book))
    sheet.apply(booking(sheet))  # excelize gathers all text in the table of strings
    notes, entry = sheet.tabs()[-1], next(each for each in sheet.read().entries if each.name == "Blanc")
    assert sheet.apply(change_for(sheet.read(), "cancel", free=entry)).applied
    with ZipFile(sheet.path) as archive:
        assert any(b"Blanc" in archive.read(name) for name in archive.namelist()) == elsewhere
    assert sheet.tabs()[-1] is notes
    assert openpyxl.load_workbook(sheet.path).active["C4"].value.startswith("Roux")
