"""The clinic, and the one week that everybody wants."""

from datetime import date, datetime, timedelta
from math import ceil
from pathlib import Path
from typing import NamedTuple

from openpyxl import Workbook
from openpyxl.styles import PatternFill
from openpyxl.worksheet.worksheet import Worksheet

from benchmarks.storm.checker.diary import CLOSED, CORNER, RESERVED, TABLE

NOW = datetime(2027, 1, 11, 9)
DAYS = [date(2027, 1, 18) + timedelta(days=n) for n in range(6)]
WEEKDAYS = ("lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi")
_PATIENTS_PER_ROOM = 58  # which leaves the week nearly full
_LASER_ROOMS = 1 / 4


class Treatment(NamedTuple):
    code: str
    name: str
    kind: str
    preparation: int
    duration: int
    demand: int  # out of a hundred patients


FOLLOW_UP = Treatment("suivi", "Visite de suivi", "suivi", 0, 15, 0)
TREATMENTS = (
    Treatment("peeling", "Peeling", "soin", 15, 30, 20),
    Treatment("led", "Photothérapie LED", "soin", 0, 30, 47),
    Treatment("visage", "Soin du visage", "soin", 0, 60, 5),
    Treatment("consultation", "Consultation", "consultation", 0, 30, 8),
    Treatment("laser", "Épilation laser", "soin", 10, 20, 20),
    FOLLOW_UP,
)

_SETTINGS = """\
[clinic]
name = "Clinique des Tempêtes"
address = "1 rue des Exemples, Brest"
phone = "+33 2 61 91 00 00"

[schedule]
workbook = "{address}"
refresh_seconds = 1
google_requests_per_minute = 100_000

[colours]
reserved = ["{reserved}"]
closed = ["{closed}"]

[limits]
pace_sending = false
"""


def write_settings(folder: Path, address: str) -> None:
    settings = _SETTINGS.format(address=address, reserved=RESERVED, closed=CLOSED)
    (folder / "clinic.toml").write_text(settings, encoding="utf-8")


def draw_week(path: Path, patients: int) -> Path:
    """An empty week, with rooms in proportion to the patients."""
    rooms = [f"Salle {n + 1}" for n in range(max(3, ceil(patients / _PATIENTS_PER_ROOM)))]
    lasers = round(len(rooms) * _LASER_ROOMS)
    book = Workbook()
    table = book.worksheets[0]
    table.title = TABLE
    table.append(["Code", "Soin", "Type", "Préparation", "Durée", "Salles"])
    for each in TREATMENTS:
        allowed = rooms if each is FOLLOW_UP else rooms[:lasers] if each.code == "laser" else rooms[lasers:]
        table.append([*map(str, each[:5]), ", ".join(allowed)])
    for day, weekday in zip(DAYS, WEEKDAYS, strict=True):
        _draw_day(book.create_sheet(weekday.title()), day, rooms)
    book.save(path)
    return path


def _draw_day(sheet: Worksheet, day: date, rooms: list[str]) -> None:
    sheet.append([f"{sheet.title} {day:%d/%m/%Y}"])
    sheet.append([CORNER, *rooms])
    closing = 13 if day == DAYS[-1] else 19
    for minutes in range(9 * 60, closing * 60, 15):
        hour = minutes // 60
        sheet.append([f"{hour:02}:{minutes % 60:02}"])
        for number in range(len(rooms)):
            if colour := CLOSED if hour == 13 else RESERVED if hour == (10, 12, 15, 17)[number % 4] else None:
                sheet.cell(sheet.max_row, number + 2).fill = PatternFill("solid", colour[1:])
