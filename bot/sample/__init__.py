"""An invented clinic, dated from today, for `creneau demo`. Its numbers are set aside for fiction."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

import holidays
from babel.dates import format_date
from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from bot.abilities import switched_on
from bot.sample.content import (
    CARE,
    CLOSED,
    FIRST_NAMES,
    HEADINGS,
    NAME,
    PATIENTS,
    RESERVED,
    ROOMS,
    SETTINGS,
    STAFF,
    SURNAMES,
    Care,
)
from bot.setup.settings_file import assignment
from domain.phone import dialled

__all__ = ["PATIENTS", "write_sample"]

_STEP = 15
_TIMES = [time(*divmod(minutes, 60)) for minutes in range(9 * 60, 19 * 60, _STEP)]
_TOP = 5  # the row of the first time
_GREEN, _PALE = "2F5D50", "E3EFEA"
_LINE, _RULE = Side("thin", color="D5DBD9"), Side("thin", color=_GREEN)
_CENTRED = Alignment(horizontal="center", vertical="center", wrap_text=True)


class _Visit(NamedTuple):
    room: str
    arrival: time
    care: Care
    name: str
    phone: str

    @property
    def rows(self) -> range:
        first = _TIMES.index(self.arrival)
        return range(first, first - (self.care.preparation + self.care.duration) // -_STEP)

    @property
    def text(self) -> str:
        practitioner = next(each for each in STAFF[self.room] if each in self.care.practitioners)
        return f"{self.name} - {self.care.name} - avec {practitioner} - {dialled(self.phone, 'FR')}"


def write_sample(folder: Path, today: date) -> None:
    """Write `clinic.toml` and `planning.xlsx`, with a tab a week from last week to five weeks ahead."""
    folder.mkdir(parents=True, exist_ok=True)
    book = Workbook()
    book.remove(book.worksheets[0])
    planned = _patients_visits(today)
    for week in range(-1, 6):
        monday = today + timedelta(days=7 * week - today.weekday())
        _draw_week(book.create_sheet(f"Sem {monday.isocalendar().week}"), monday, planned)
    _draw_table(book.create_sheet("Soins"))
    book.active = 1
    for sheet in book.worksheets:
        sheet.sheet_view.tabSelected = sheet is book.active
    book.save(folder / "planning.xlsx")
    (folder / "clinic.toml").write_text(_with_abilities(SETTINGS), encoding="utf-8")


def _with_abilities(settings: str) -> str:
    for section, values in switched_on().items():
        heading = f"[{section}]\n"
        if heading not in settings:
            settings += f"\n{heading}"
        lines = (f"{assignment(key, value)}\n" for key, value in values.items())
        settings = settings.replace(heading, heading + "".join(lines))
    return settings


def _patients_visits(today: date) -> dict[date, list[_Visit]]:
    care = {each.code: each for each in CARE}
    last_week = _working_day(today - timedelta(days=today.weekday() + 6))
    coming = _working_day(today + timedelta(days=7))
    regular, mover, followed, _ = ((patient.name, patient.phone) for patient in PATIENTS)
    return {
        last_week: [_Visit("Salle 1", time(10), care["peeling"], *regular)],
        coming: [
            _Visit("Laser", time(10), care["laser-aisselles"], *mover),
            _Visit("Salle 1", time(17), care["suivi"], *followed),
        ],
    }


def _working_day(day: date) -> date:
    while day.weekday() > 4 or _is_holiday(day):
        day += timedelta(days=1)
    return day


def _is_holiday(day: date) -> bool:
    return day in holidays.country_holidays("FR", years=day.year)


def _fills(day: date, room: str) -> list[str | None]:
    shut = time(0) if _is_holiday(day) else time(13) if day.weekday() == 5 else time.max
    kept = {"Salle 1": 17, "Salle 2": 12}.get(room)
    return [CLOSED if at >= shut or at.hour == 13 else RESERVED if at.hour == kept else None for at in _TIMES]


def _visits(day: date, room: str, planned: list[_Visit]) -> Iterator[_Visit]:
    """The planned ones, then others by a chance that depends on the day and room alone."""
    chance, fills = Random(f"{day} {room}"), _fills(day, room)
    taken = {row for visit in planned for row in visit.rows}
    yield from planned
    for row, at in enumerate(_TIMES):
        fitting = [c for c in CARE if room in c.rooms and (c.kind != "soin") == (fills[row] == RESERVED)]
        if fills[row] == CLOSED or chance.random() > 0.16:
            continue
        name = f"{chance.choice(FIRST_NAMES)} {chance.choice(SURNAMES)}"
        visit = _Visit(room, at, chance.choice(fitting), name, f"+3363998{chance.randrange(1000, 10000)}")
        if all(each < len(fills) and fills[each] == fills[row] and each not in taken for each in visit.rows):
            taken.update(visit.rows)
            yield visit


def _draw_week(sheet: Worksheet, monday: date, planned: dict[date, list[_Visit]]) -> None:
    title = f"{NAME} : semaine du {format_date(monday, 'long', 'fr')}"
    sheet.cell(1, 1, title).font = Font(size=15, bold=True, color=_GREEN)
    for row, at in enumerate(_TIMES, _TOP):
        _heading(sheet.cell(row, 1, at), strong=False).number_format = "hh:mm"
        sheet.row_dimensions[row].height = 24
    for offset in range(6):
        day, left = monday + timedelta(days=offset), 2 + offset * len(ROOMS)
        _heading(sheet.cell(3, left, datetime.combine(day, time()))).number_format = "[$-40C]dddd d mmmm"
        sheet.merge_cells(None, 3, left, 3, left + len(ROOMS) - 1)
        for column, room in enumerate(ROOMS, left):
            _draw_room(sheet, column, day, room, [v for v in planned.get(day, []) if v.room == room])
    legend = {RESERVED: "Réservé suivis et consultations", CLOSED: "Fermé"}
    for row, (colour, meaning) in enumerate(legend.items(), _TOP + len(_TIMES) + 1):
        sheet.cell(row, 2).fill = PatternFill("solid", colour)
        sheet.cell(row, 3, meaning)
    sheet.freeze_panes = f"B{_TOP}"


def _draw_room(sheet: Worksheet, column: int, day: date, room: str, planned: list[_Visit]) -> None:
    _heading(sheet.cell(_TOP - 1, column, room), strong=False)
    sheet.column_dimensions[get_column_letter(column)].width = 24
    border = Border(left=_RULE if room == ROOMS[0] else _LINE, right=_LINE, top=_LINE, bottom=_LINE)
    small = Font(size=9)
    for row, colour in enumerate(_fills(day, room), _TOP):
        cell = sheet.cell(row, column)
        cell.border, cell.alignment, cell.font = border, _CENTRED, small
        if colour:
            cell.fill = PatternFill("solid", colour)
    for visit in _visits(day, room, planned):
        top, bottom = _TOP + visit.rows[0], _TOP + visit.rows[-1]
        sheet.cell(top, column, visit.text)
        if bottom > top:
            sheet.merge_cells(None, top, column, bottom, column)


def _draw_table(sheet: Worksheet) -> None:
    for column, (heading, width) in enumerate(HEADINGS.items(), 1):
        _heading(sheet.cell(1, column, heading))
        sheet.column_dimensions[get_column_letter(column)].width = width
    for care in CARE:
        sheet.append(care)
    sheet.freeze_panes = "C2"


def _heading(cell: Cell, *, strong: bool = True) -> Cell:
    cell.font = Font(bold=True, color="FFFFFF" if strong else _GREEN)
    cell.fill = PatternFill("solid", _GREEN if strong else _PALE)
    cell.alignment = _CENTRED
    return cell
