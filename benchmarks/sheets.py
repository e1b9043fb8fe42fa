"""How long the sheet adapters take, against a bare openpyxl load in the same run.

uv run python -m benchmarks.sheets [YEARS]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from random import Random
from statistics import median

import openpyxl
from openpyxl.styles import Border, PatternFill, Side

from adapters.sheets.opening import open_sheet
from adapters.sheets.workbook import Workbook
from bot.sample.content import FIRST_NAMES, SURNAMES
from bot.testing.contracts.sheet import change_for, open_slots
from domain.cells import entry_text
from domain.schedule import Schedule
from tests.servers.sheets import SheetsServer
from tests.sheets.clinics import TODAY, a_clinic

ROOMS, ROWS, WEEKS_AHEAD = 6, 40, 8
OPERATIONS = count()


def write_workbook(path: Path, weeks: int, first_entry: str = "") -> None:
    """A tab a week of six days and six rooms at 15 minutes, ruled, and about half full."""
    book, chance = openpyxl.Workbook(), Random(0)
    book.worksheets[0].title = "Soins"
    for row in [("Soin", "Préparation", "Durée"), ("Peeling", 15, 30), ("Suivi", 0, 15)]:
        book["Soins"].append(row)
    grey, border = PatternFill("solid", "D9D9D9"), Border(bottom=Side("thin"))
    for week in range(WEEKS_AHEAD - weeks, WEEKS_AHEAD):
        monday = TODAY + timedelta(weeks=week)
        grid = book.create_sheet(f"Sem {monday:%V %G}")
        for row in range(ROWS):
            grid.cell(row + 3, 1, f"{9 + row // 4}h{row % 4 * 15:02}")
        for lane in range(6 * ROOMS):
            if lane % ROOMS == 0:
                grid.cell(
                    1, lane + 2, datetime.combine(monday + timedelta(lane // ROOMS), datetime.min.time())
                )
            grid.cell(2, lane + 2, f"Salle {lane % ROOMS + 1}")
            for row in range(ROWS):
                cell = grid.cell(row + 3, lane + 2)
                cell.border = border
                if 16 <= row < 20:
                    cell.fill = grey
                elif row % 4 == 0 and chance.random() < 0.6:
                    name = f"{chance.choice(FIRST_NAMES)} {chance.choice(SURNAMES)}"
                    cell.value = f"{name} - Peeling - 06 39 98 {chance.randrange(10_000):04}"
                elif row % 4 in (1, 2) and grid.cell(row + 2, lane + 2).value:
                    cell.value = '"'
    if first_entry:
        book.worksheets[1]["B3"] = first_entry
    book.save(path)


def timed(action: Callable[[], object], runs: int = 5) -> float:
    def once() -> float:
        started = time.process_time()
        action()
        return time.process_time() - started

    return median(once() for _ in range(runs))


def book(sheet: Workbook) -> None:
    schedule = sheet.read()
    day = TODAY + timedelta(days=7)
    slot = next(open_slots(Schedule({day: schedule.days[day]}, (), schedule.table)))
    assert sheet.apply(change_for(schedule, f"operation-{next(OPERATIONS)}", write=slot)).applied


def measure(folder: Path, weeks: int) -> None:
    path, runs = folder / "planning.xlsx", 3 if weeks <= 52 else 1
    write_workbook(path, weeks)

    def cold() -> Workbook:
        entry_text._number_starting.cache_clear()
        sheet = open_sheet(folder, a_clinic(), lambda: TODAY)
        sheet.read()
        return sheet

    bare, ours = timed(lambda: openpyxl.load_workbook(path), runs), timed(cold, runs)
    print(f"{weeks} weekly tabs, {weeks * 6 * ROOMS * ROWS:,} cells, {path.stat().st_size / 1e6:.1f} MB")
    print(f"  bare openpyxl load             {bare:8.2f} s")
    print(f"  xlsx first read                {ours:8.2f} s   ({ours / bare:.2f} of the bare load)")
    sheet = cold()
    print(f"  xlsx read, unchanged           {timed(sheet.read) * 1000:8.2f} ms")
    print(f"  xlsx write, verify and reread  {timed(lambda: book(sheet)):8.2f} s")
    with SheetsServer(path) as server:
        clinic = a_clinic(schedule={"workbook": server.address, "google_requests_per_minute": 10_000})
        google = open_sheet(folder, clinic, lambda: TODAY, google_url=server.url)
        google.read()
        first, seconds = len(server.calls), timed(lambda: book(google), 3)
        each = (len(server.calls) - first) / 3
        print(f"  Google first read              {first:8} calls")
        print(
            f"  Google booking                 {seconds:8.2f} s   ({each:.1f} calls, server's time included)"
        )


if __name__ == "__main__":
    for size in (WEEKS_AHEAD, 52, *(52 * int(years) for years in sys.argv[1:])):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), size)
