"""The sheet as a person reads it: a tab a day, rooms and practitioners across, times down."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from math import ceil
from typing import NamedTuple

from benchmarks.storm.checker.evidence import Cell, Rows, Spot
from benchmarks.storm.checker.words import PRACTITIONER, SESSION, Moment, first

STEP = timedelta(minutes=15)
RESERVED, CLOSED = "#FFF2CC", "#D9D9D9"
TABLE, CORNER, DITTO = "Soins", "Heure", '"'
REFERENCE = re.compile(r"#[A-Z]{6}\b")
PHONE = re.compile(r"0\d(?: \d\d){4}")


def _steps(minutes: int) -> int:
    return ceil(timedelta(minutes=minutes) / STEP)


class Care(NamedTuple):
    name: str
    preparation: int
    duration: int
    rooms: tuple[str, ...]  # the columns that do it

    def spots(self, start: Spot, *, by_hand: bool = False) -> list[Spot]:
        """Reception counts from the first cell. The assistant starts the treatment itself on a line."""
        aligned = _steps(self.preparation) + _steps(self.duration)
        count = _steps(self.preparation + self.duration) if by_hand else aligned
        return [Spot(start.room, start.at + STEP * n) for n in range(count)]


class Entry(NamedTuple):
    text: str
    care: Care
    spots: list[Spot]  # all that the treatment takes, whatever they show

    @property
    def reference(self) -> str:
        """Only the assistant's entries have one."""
        return first(REFERENCE, self.text)

    @property
    def phone(self) -> str:
        return first(PHONE, self.text)

    @property
    def name(self) -> str:
        return self.text.partition("\n")[0]

    @property
    def session(self) -> str:
        return first(SESSION, self.text)

    @property
    def practitioner(self) -> str:
        return first(PRACTITIONER, self.spots[0].room)

    @property
    def moment(self) -> Moment:
        """As a message about it gives the time. Reception's entries are known by their first cell."""
        start = self.start if self.reference else self.spots[0].at
        return start.day, start.hour, start.minute

    @property
    def arrival(self) -> datetime:
        return self.start - timedelta(minutes=self.care.preparation)

    @property
    def start(self) -> datetime:
        return self.spots[0].at + STEP * _steps(self.care.preparation)

    def __str__(self) -> str:
        return f"{' / '.join(self.text.splitlines())} in {self.spots[0]}"


class Diary:
    def __init__(self, tabs: dict[str, Rows]) -> None:
        self.cares = [
            Care(name.text, int(before.text), int(length.text), tuple((rooms.text or who.text).split(", ")))
            for _, name, _, before, length, rooms, who, *_ in tabs[TABLE][1:]
            if name.text
        ]
        self.cells: dict[Spot, Cell] = {}
        self.places: dict[Spot, tuple[str, int, int]] = {}  # tab, row and column, counted from 1
        self.margins: list[str] = []  # whatever is written outside the grid
        for title, rows in tabs.items():
            if title != TABLE:
                self._read_day(title, rows)
        self.entries = [
            Entry(cell.text, care, care.spots(spot, by_hand=not REFERENCE.search(cell.text)))
            for spot, cell in self.cells.items()
            if cell.text and (care := self.care_in(cell.text))
        ]
        self._taken = {spot for entry in self.entries for spot in entry.spots}

    def care_in(self, text: str) -> Care | None:
        return next((care for care in self.cares if care.name.lower() in text.lower()), None)

    def is_whole(self, entry: Entry) -> bool:
        """Each cell of the assistant's entry is open, and bears its reference."""
        cells = (self.cells.get(spot, Cell()) for spot in entry.spots)
        return bool(entry.reference) and all(entry.reference in cell.text and not cell.fill for cell in cells)

    def is_free(self, spots: list[Spot], fill: str = "") -> bool:
        return all(self.cells.get(spot) == Cell("", fill) and spot not in self._taken for spot in spots)

    def openings(self, care: Care, fill: str = "") -> Iterator[list[Spot]]:
        runs = (care.spots(spot) for spot in self.cells if spot.room in care.rooms)
        return (spots for spots in runs if self.is_free(spots, fill))

    def _read_day(self, title: str, rows: Rows) -> None:
        labels = [row[0].text for row in rows]
        day = next(filter(None, (re.search(r"(\d\d)/(\d\d)/(\d{4})", label) for label in labels)))
        rooms = [cell.text for cell in rows[labels.index(CORNER)]]
        for number, (label, row) in enumerate(zip(labels, rows, strict=True), 1):
            if not re.fullmatch(r"\d\d:\d\d", label):
                self.margins += [cell.text for cell in row if cell.text]
                continue
            at = datetime.combine(date(*map(int, day.groups()[::-1])), time.fromisoformat(label))
            for column in range(1, len(rooms)):
                spot = Spot(rooms[column], at)
                self.cells[spot], self.places[spot] = row[column], (title, number, column + 1)
