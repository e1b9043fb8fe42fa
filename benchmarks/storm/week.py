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
_DOCTORS = """Abadie Brunel Caradec Dufresne Esnault Ferrand Gourmelon Hascoet Izard Jaouen Kerbrat Lozach
Madec Nicolet Orsini Pellerin Quiniou Rivoal Salaun Tanguy Urvoy Vasseur Weiss Xerri Yvinec Zeller"""
MOST_PATIENTS = 1500  # as many as they can see
SICK_DAY = DAYS[3]
_PATIENTS_PER_ROOM = 50  # which leaves the week nearly full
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

[policy]
relatives = true
max_sessions = 10

[waiting_list]
enabled = true

[limits]
pace_sending = false
"""


def write_settings(folder: Path, address: str) -> None:
    settings = _SETTINGS.format(address=address, reserved=RESERVED, closed=CLOSED)
    (folder / "clinic.toml").write_text(settings, encoding="utf-8")


def columns(patients: int) -> tuple[list[str], list[str]]:
    """The laser rooms and the practitioners, in proportion to the patients."""
    count = max(3, ceil(patients / _PATIENTS_PER_ROOM))
    lasers = round(count * _LASER_ROOMS)
    doctors = _DOCTORS.split()[: count - lasers]
    return [f"Salle {n + 1}" for n in range(lasers)], [f"Dr {name}" for name in doctors]


def who_does(treatment: Treatment, doctors: list[str]) -> list[str]:
    """The last practitioner does no peeling, and the laser needs none."""
    return {"laser": [], "suivi": [], "peeling": doctors[:-1]}.get(treatment.code, doctors)


def draw_week(path: Path, patients: int) -> Path:
    """An empty week."""
    lasers, doctors = columns(patients)
    rooms = lasers + doctors
    book = Workbook()
    table = book.worksheets[0]
    table.title = TABLE
    table.append(["Code", "Soin", "Type", "Préparation", "Durée", "Salles", "Praticien"])
    for each in TREATMENTS:
        allowed = rooms if each is FOLLOW_UP else lasers if each.code == "laser" else []
        table.append([*map(str, each[:5]), ", ".join(allowed), ", ".join(who_does(each, doctors))])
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
