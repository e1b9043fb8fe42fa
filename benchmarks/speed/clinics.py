"""The sample clinic, with as much past as is asked for."""

import asyncio
import re
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path

from openpyxl import load_workbook

from adapters.store.engine import database_url
from adapters.store.store import Store
from benchmarks.speed.bots import NOW, PATIENCE, Bot, Spoilt, creneau
from bot.sample import write_sample

SEEDS = 40  # patients who really book; a longer past is copies of their rows
_TODAY = datetime.fromisoformat(NOW)
_DATES_ROW = 3
_PHONE = re.compile(r"0(\d(?: \d\d){4})")
_KEPT_ONCE = {"alembic_version", "lease", "marks", "holds", "operations"}  # state, not history
_DISTINCT = {"key", "address", "phone", "reference", "thread", "ref"}
_RENUMBERING = """
    UPDATE inbox SET key = key || '-';
    UPDATE addresses SET address = address || '-';
    UPDATE conversations SET address = address || '-';
"""


def write_clinic(folder: Path, past_weeks: int = 1, workbook: str = "planning.xlsx") -> Path:
    write_sample(folder, _TODAY.date())
    settings = folder / "clinic.toml"
    text = settings.read_text(encoding="utf-8").replace('"planning.xlsx"', f'"{workbook}"')
    text = re.sub(r"(?m)^encoder = .*$", "", text)  # it has a benchmark of its own
    settings.write_text(f"{text}\n[limits]\npace_sending = false\n", encoding="utf-8")
    book = load_workbook(folder / "planning.xlsx")
    for back in range(1, past_weeks):
        week = book.copy_worksheet(book.worksheets[0])
        week.title, week["A1"] = f"Archive {back}", None
        for cell in week[_DATES_ROW]:
            if isinstance(cell.value, datetime):
                cell.value -= timedelta(weeks=back)
    book.save(folder / "planning.xlsx")
    Store(database_url(folder, None)).close()  # as at every start but the first
    return folder


def regulars(folder: Path) -> list[str]:
    """The numbers of those who came in every past week, and share theirs with no one."""
    weeks = [week for week in load_workbook(folder / "planning.xlsx") if not week.title.startswith("Archive")]
    past, *coming = (_PHONE.findall(str(list(week.values))) for week in weeks)
    uses = Counter(chain(past, *coming))
    return ["+33" + number.replace(" ", "") for number in past if uses[number] == 1]


async def record_bookings(folder: Path) -> Path:
    """A database that the worker itself has filled, last week."""
    async with creneau(write_clinic(folder), f"{_TODAY - timedelta(weeks=1):%Y-%m-%dT%H:%M}") as bot:
        for number in range(SEEDS):
            await _book(bot, number)
        await asyncio.sleep(1)  # the last letters are still to be marked as sent
    return folder / "creneau.db"


async def _book(bot: Bot, number: int) -> None:
    patient = bot.server.patient(f"+336399800{number + 10}")
    patient.share_contact()
    await patient.next(PATIENCE)
    patient.say("Une séance de LED cette semaine")
    for _ in range(5):
        answer = await patient.next(PATIENCE)
        if "✅" in answer.text:
            return
        if answer.buttons:
            patient.tap(answer, next(iter(answer.buttons)))
        else:
            patient.say("Camille Durand")
    raise Spoilt(f"a booking ended with {answer.text!r}")


def multiply(seed: Path, folder: Path, patients: int) -> int:
    """Give the clinic a database of that many past patients. Returns how many rows it has."""
    with closing(sqlite3.connect(seed)) as source, closing(sqlite3.connect(folder / "creneau.db")) as db:
        # Each loopback server numbers its users and updates from the start, so these would pass for repeats.
        source.executescript(_RENUMBERING)
        source.backup(db)
        names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
        tables = [name for (name,) in names if name not in _KEPT_ONCE]
        for table in tables:
            columns = [column for _, column, *_ in db.execute(f"PRAGMA table_info({table})")]
            rows = source.execute(f"SELECT * FROM {table}").fetchall()
            copies = (
                [_copied(column, value, copy) for column, value in zip(columns, row, strict=True)]
                for copy in range(1, patients // SEEDS)
                for row in rows
            )
            db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", copies)
        db.commit()
        return sum(db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables)


def _copied(column: str, value: int | str | None, copy: int) -> int | str | None:
    if value is not None and column in ("id", "conversation"):
        return value + copy * 10_000
    return f"{value}/{copy}" if value and column in _DISTINCT else value
