"""What the file and the Google adapters share: a workbook's tabs, with its table, give a schedule."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Protocol

from adapters.sheets.plain import Tab
from adapters.sheets.reader import GridReader
from adapters.sheets.table.reader import Reading, read_csv, read_table
from domain.clinic import Clinic
from domain.errors import TableMissing
from domain.ports import Finding, Sheet
from domain.schedule import Schedule
from domain.text import fold
from domain.treatment import Table


class Workbook(Sheet, Protocol):
    """The sheet as the command line needs it, beyond what the worker does."""

    clinic: Clinic
    today: Callable[[], date]

    def tabs(self) -> tuple[Tab, ...]:
        """The plain cells as they are now. Needs neither a grid nor a treatment table."""

    def diagnose(self) -> list[Finding]:
        """Whether the sheet can be read and written, changing nothing that reception sees."""


class WorkbookReader:
    def __init__(
        self, folder: Path, clinic: Clinic, today: Callable[[], date], name: str, *, archive: bool = False
    ) -> None:
        self.grid = GridReader(clinic, today, name, archive=archive)
        self._name, self._treatments = name, clinic.schedule.treatments
        self._other_names = clinic.schedule.other_names
        is_file = self._treatments.lower().endswith((".csv", ".tsv", ".txt"))
        self._csv = folder / self._treatments if is_file else None
        self._table: tuple[object, Reading] | None = None

    def read(self, tabs: Sequence[Tab]) -> Schedule:
        return self.grid.read(self._grids(tabs), *self._read_table(tabs))

    def interpret(self, tabs: Sequence[Tab]) -> Schedule:
        """Tabs that are not, or not yet, the sheet's."""
        return self.grid.interpret(self._grids(tabs), self._read_table(tabs)[0])

    def _grids(self, tabs: Sequence[Tab]) -> list[Tab]:
        table = self._table_tab(tabs)
        return [tab for tab in tabs if tab is not table]

    def _table_tab(self, tabs: Sequence[Tab]) -> Tab | None:
        wanted = fold(self._treatments)
        return next((tab for tab in tabs if fold(tab.title) == wanted), None)

    def _read_table(self, tabs: Sequence[Tab]) -> Reading:
        source = stamp(self._csv) if self._csv else self._table_tab(tabs)
        if source is None or self._table is None or self._table[0] != source:
            if self._csv:
                reading = read_csv(self._csv)
            elif isinstance(source, Tab):
                reading = read_table(source, self._name)
            else:
                titles = ", ".join(tab.title for tab in tabs[-12:])
                raise TableMissing(
                    f'{self._name}: no tab is named "{self._treatments}" (among {titles}). '
                    "Set schedule.treatments in clinic.toml to the treatment table's tab or CSV file."
                )
            self._table = source, _with_names(reading, self._other_names)
        return self._table[1]


def _with_names(reading: Reading, other_names: Sequence[Sequence[str]]) -> Reading:
    """The settings may add to a treatment's names, since `init` never writes to the table."""
    table, problems = reading
    treatments = {each.code: each for each in table}
    for name, *others in other_names:
        if found := table.find(name):
            known = treatments[found.code].other_names
            # A name that the table has since given to a treatment stays that treatment's alone.
            new = (other for other in others if not table.find(other))
            treatments[found.code] = replace(found, other_names=(*known, *new))
    return Table(treatments.values(), table.ignored_columns), problems


def stamp(path: Path) -> tuple[int, ...] | None:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def summary(service: str, schedule: Schedule) -> Finding:
    days = f"{len(schedule.days)} days, until {schedule.last_day}"
    return Finding(service, True, f"read {days}, and {len(list(schedule.table))} treatments")
