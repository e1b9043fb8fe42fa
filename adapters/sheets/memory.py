"""A sheet in memory, read by the same grid reader as a real one: for rehearsals and tests."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, time
from typing import Self

from adapters.sheets.landing import require_latest, still_fits
from adapters.sheets.plain import Plain, Tab, spots
from adapters.sheets.reader import GridReader
from adapters.sheets.workbook import Workbook, summary
from domain.clinic import Clinic
from domain.errors import SheetBusy, SheetUnavailable
from domain.guard import Change, Edit
from domain.ports import Finding, Surprise, Written
from domain.schedule import Area, Place, Problem, Schedule
from domain.treatment import Table

_TABLE_PROBLEMS = ("table-row", "no-preparation")


class MemorySheet:
    def __init__(
        self,
        clinic: Clinic,
        table: Table,
        tabs: Sequence[Tab],
        today: Callable[[], date],
        problems: tuple[Problem, ...] = (),
        *,
        archive: bool = False,
    ) -> None:
        self.clinic, self.today, self.table = clinic, today, table
        self.writes: list[Change] = []
        self.busy = False  # as if open in Excel
        self.down = False  # as if Google did not answer
        self._tabs = {tab.title: tab for tab in tabs}
        self._problems = problems
        self._reader = GridReader(clinic, today, "the sheet in memory", archive=archive)
        self._settled: set[str] = set()
        self._lock = threading.RLock()

    @classmethod
    def copy_of(cls, sheet: Workbook) -> Self:
        schedule = sheet.read()
        problems = tuple(problem for problem in schedule.problems if problem.kind in _TABLE_PROBLEMS)
        copy = cls(
            sheet.clinic, schedule.table, sheet.tabs(), sheet.today, problems, archive=bool(schedule.archive)
        )
        if isinstance(sheet, MemorySheet):
            copy._reader.take_over(sheet._reader)
        return copy

    @classmethod
    def blank(
        cls,
        clinic: Clinic,
        table: Table,
        days: Sequence[date],
        rooms: Sequence[str],
        opens: time = time(9),
        closes: time = time(19),
        step: int = 15,
    ) -> Self:
        """An empty grid with a tab a day, named as "2027-01-11": rooms from B2, times from A3."""
        starts = range(opens.hour * 60 + opens.minute, closes.hour * 60 + closes.minute, step)
        labels = {(2, column): Plain(room) for column, room in enumerate(rooms, 2)}
        labels |= {(row, 1): Plain(f"{start // 60}:{start % 60:02}") for row, start in enumerate(starts, 3)}
        tabs = [Tab(str(day), {(1, 1): Plain(str(day)), **labels}) for day in days]
        return cls(clinic, table, tabs, lambda: min(days))

    def tabs(self) -> tuple[Tab, ...]:
        with self._lock:
            return tuple(self._tabs.values())

    def read(self) -> Schedule:
        with self._lock:
            self._answer()
            return self._reader.read(self.tabs(), self.table, self._problems)

    def apply(self, change: Change) -> Written:
        with self._lock:
            require_latest(change, self._reader.latest)
            now = self.read()
            if self.busy:
                raise SheetBusy("the workbook is open")
            if change.operation in self._settled or not still_fits(change.edits, now):
                return Written(False, now)
            self._tabs = {title: tab.edited(change.edits) for title, tab in self._tabs.items()}
            self.writes.append(change)
            return Written(True, self.read())

    def settle(self, operation: str, edits: Sequence[Edit]) -> tuple[Surprise, ...]:
        with self._lock:
            self._answer()
            self._settled.add(operation)
            return ()

    def diagnose(self) -> list[Finding]:
        return [summary("sheet", self.read())]

    def type(self, place: Place, text: str) -> None:
        """As reception would: typing in a merge changes its first cell."""
        with self._lock:
            tab = self._tabs[place.tab]
            spot = tab.merged.get(place[1:], place[1:])[:2]
            self._tabs[place.tab] = tab.with_cells({spot: tab.at(*spot).typed(text)})

    def paint(self, place: Place, colour: str) -> None:
        with self._lock:
            tab = self._tabs[place.tab]
            painted = tab.at(*place[1:])._replace(fill=colour, tint=None)
            self._tabs[place.tab] = tab.with_cells({place[1:]: painted})

    def merge(self, tab: str, area: Area) -> None:
        """As in a spreadsheet, only the first cell keeps its text."""
        with self._lock:
            old = self._tabs[tab]
            emptied = old.with_cells({spot: old.at(*spot).typed("") for spot in list(spots(area))[1:]})
            self._tabs[tab] = replace(emptied, merges=(*old.merges, area))

    def _answer(self) -> None:
        if self.down:
            raise SheetUnavailable("the sheet does not answer")
