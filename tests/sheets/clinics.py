"""The sample clinics, and what the tests of every sheet need to say about them."""

import csv
import shutil
from datetime import date
from pathlib import Path

from adapters.clinic_file import load_clinic
from adapters.sheets.google.client import Client
from adapters.sheets.google.sheet import GoogleSheet
from adapters.sheets.opening import open_sheet
from domain.clinic import Clinic
from domain.schedule import Schedule
from domain.treatment import Table, Treatment
from tests.servers.sheets import KEY

CLINICS = Path(__file__).parents[1] / "data" / "clinics"
NAMES = ["tilleuls", "stacked-days", "tab-per-room", "times-across", "formula-dates"]
TODAY = date(2027, 1, 11)
YELLOW, GREY, GREEN = "#FFF2CC", "#D9D9D9", "#C6E0B4"
TABLE = Table(
    [
        Treatment("peeling", "Peeling", 30, 15, ("peel",)),
        Treatment("led", "Photothérapie LED", 25, 5, ("LED",)),
        Treatment("suivi", "Visite de suivi", 15),
        Treatment("laser-dos", "Laser dos", 45, 15),
    ]
)


def a_clinic(country="FR", **sections) -> Clinic:
    identity = {"name": "Clinique", "address": "1 rue", "phone": "01", "country": country}
    colours = {"reserved": [YELLOW], "closed": [GREY]}
    return Clinic.model_validate({"clinic": identity, "colours": colours, **sections})


def copy_clinic(name: str, into: Path) -> Path:
    return shutil.copytree(CLINICS / name, into / name, copy_function=shutil.copyfile)


def open_file(folder: Path):
    return open_sheet(folder, load_clinic(folder), lambda: TODAY)


def expected(name: str, file: str) -> list[dict[str, str]]:
    with (CLINICS / name / "expected" / f"{file}.csv").open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def assert_cells_as_expected(name: str, schedule: Schedule) -> None:
    cells = {
        (
            c.place.tab,
            c.place.a1,
            c.room,
            f"{c.start:%Y-%m-%dT%H:%M}",
            (c.end - c.start).seconds // 60,
            c.open,
        )
        for c in schedule.cells()
    }
    assert cells == {
        (row["tab"], row["cell"], row["room"], row["at"], int(row["minutes"]), row["open"] == "yes")
        for row in expected(name, "cells")
    }


def assert_read_as_expected(name: str, schedule: Schedule) -> None:
    assert_cells_as_expected(name, schedule)
    entries = {(str(e.cells[0].place), len(e.cells), e.phone or "", *e.treatments) for e in schedule.entries}
    assert entries == {
        (f"{row['tab']}!{row['cell']}", int(row["cells"]), row["phone"], row["treatment"])
        for row in expected(name, "appointments")
    }
    assert [(t.code, t.name, t.preparation, t.duration, ", ".join(t.rooms)) for t in schedule.table] == [
        (row["code"], row["name"], int(row["preparation"]), int(row["duration"]), row["rooms"])
        for row in expected(name, "treatments")
    ]


class Clock:
    """Time that passes only by sleeping."""

    def __init__(self):
        self.now = 0.0

    def __call__(self) -> float:
        return self.now

    def sleep(self, seconds: float) -> None:
        self.now += seconds


def open_google(server, folder: Path, clock: Clock | None = None, *, per_minute: int = 10_000) -> GoogleSheet:
    clock = clock or Clock()
    client = Client(KEY, None, server.url, per_minute, clock, clock.sleep)
    return GoogleSheet(client, folder, load_clinic(folder), lambda: TODAY)
