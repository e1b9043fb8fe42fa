"""Small workbooks, written out in full."""

from collections.abc import Callable
from datetime import datetime, time
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import PatternFill

from adapters.sheets.xlsx.repacking import repacked
from tests.sheets.clinics import CLINICS, YELLOW

TABLE_ROWS = [("Soin", "Préparation", "Durée"), ("Peeling", 15, 30), ("Suivi", 0, 15)]


def small_book() -> Workbook:
    """Two days of two rooms, 9:00 to 12:00 in rows 3 to 14, with two entries and two reserved cells."""
    book = Workbook()
    grid = book.active
    grid.title = "Sem 2"
    grid.append([None, datetime(2027, 1, 11), None, datetime(2027, 1, 12)])
    grid.append([None, "Salle 1", "Salle 2", "Salle 1", "Salle 2"])
    for quarter in range(12):
        grid.append([time(9 + quarter // 4, quarter % 4 * 15)])
    grid["C4"] = "Roux peeling 06 39 98 00 01"
    grid["E8"], grid["E9"], grid["E10"] = "Blanc peeling 06 39 98 00 02", '"', '"'
    for area in ("B1:C1", "D1:E1", "C4:C7"):
        grid.merge_cells(area)
    for address in ("B9", "B10"):
        grid[address].fill = PatternFill("solid", YELLOW[1:])
    table = book.create_sheet("Soins")
    for row in TABLE_ROWS:
        table.append(row)
    return book


def small_clinic(folder: Path, book: Workbook | None = None) -> Path:
    (book or small_book()).save(folder / "planning.xlsx")
    (folder / "clinic.toml").write_bytes((CLINICS / "tilleuls" / "clinic.toml").read_bytes())
    return folder


def rewrite_tab(path: Path, number: int, change: Callable[[str], str]) -> None:
    """On its XML: openpyxl would take minutes over a million rows."""
    changes = {f"xl/worksheets/sheet{number}.xml": lambda xml: change(xml.decode()).encode()}
    path.write_bytes(repacked(path.read_bytes(), changes))
