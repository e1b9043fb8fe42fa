"""From a workbook's plain cells to a `Schedule`, reading again only the tabs that changed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import chain, pairwise
from weakref import WeakKeyDictionary

from adapters.sheets.archive import OldTabs, Shelf, Summary
from adapters.sheets.collector import collector_paused
from adapters.sheets.grid.closing import obey
from adapters.sheets.grid.free_words import with_free_words
from adapters.sheets.grid.lanes import LaneReader
from adapters.sheets.grid.layout import Column, find_layout
from adapters.sheets.grid.remarks import Remarks, find_remarks
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.years import Orders, month_comes_first
from adapters.sheets.plain import Tab
from adapters.sheets.review import barrier_problems, colour_problems, naming_problems
from domain.clinic import Clinic
from domain.errors import BadInput
from domain.schedule import Cell, Entry, Problem, Schedule
from domain.text import fold
from domain.treatment import Table

_MONTH_FIRST = {"US"}


@dataclass(frozen=True)
class _Reading:
    """One tab's share of the schedule. It does not refer to the tab, whose life it must not prolong."""

    days: dict[date, dict[str, tuple[Cell, ...]]]
    spans: dict[date, list[tuple[str, int, int, str]]]  # folded room, first and last minute, address
    entries: tuple[Entry, ...]
    problems: tuple[Problem, ...]
    rooms: frozenset[str]
    as_of: date | None  # the day on which its years were inferred, if any was
    orders: Orders
    remarks: Remarks


class GridReader:
    def __init__(
        self, clinic: Clinic, today: Callable[[], date], name: str, *, archive: bool = False
    ) -> None:
        """With `archive`, old tabs are left to the schedule's archive."""
        self._clinic, self._today, self._name = clinic, today, name
        self._readings: WeakKeyDictionary[Tab, dict[object, _Reading]] = WeakKeyDictionary()
        self._lanes = LaneReader(clinic, Table(()))
        self._inputs: object = None
        self._usual = clinic.identity.country in _MONTH_FIRST
        self._shelf = Shelf() if archive else None
        self._archivist = GridReader(clinic, today, name) if archive else None  # for other threads
        self.latest: Schedule | None = None

    @collector_paused()
    def read(self, tabs: Sequence[Tab], table: Table, problems: tuple[Problem, ...] = ()) -> Schedule:
        """The same schedule again for the same tabs and table."""
        old = self._old(tabs, table)
        inputs = (
            tuple(tabs),
            table,
            problems,
            [self._reading(tab, table, self._usual).as_of for tab in tabs if tab not in old],
        )
        if self.latest is None or inputs != self._inputs:
            self.latest = None
            schedule = self.interpret(tabs, table, problems)
            if not schedule.days:
                raise BadInput(f"{self._name}: no grid was found. {_closest(schedule.problems)}")
            self.latest, self._inputs = schedule, inputs
        return self.latest

    def interpret(self, tabs: Sequence[Tab], table: Table, problems: tuple[Problem, ...] = ()) -> Schedule:
        """Read tabs without making them the latest read."""
        old = self._old(tabs, table)
        tabs = [tab for tab in tabs if tab not in old]
        readings = [self._reading(tab, table, self._usual) for tab in tabs]
        month_first = month_comes_first([reading.orders for reading in readings], self._usual)
        if month_first != self._usual:
            readings = [self._reading(tab, table, month_first) for tab in tabs]
        if doubled := frozenset(doubled_days(readings)):
            for index, tab in enumerate(tabs):
                here = doubled & {span[3] for spans in readings[index].spans.values() for span in spans}
                readings[index] = self._reading(tab, table, month_first, here)
        days: dict[date, dict[str, tuple[Cell, ...]]] = {}
        for reading in readings:
            for day, lanes in reading.days.items():
                days[day] = _joined(days[day], lanes) if day in days else lanes
        rooms = frozenset().union(*(reading.rooms for reading in readings))
        entries = tuple(chain.from_iterable(reading.entries for reading in readings))
        remarks = [reading.remarks for reading in readings]
        days, entries, closed = obey(
            days, entries, remarks, Rooms.of(table, self._clinic), self._today(), month_first
        )
        return Schedule(
            dict(sorted(days.items())),
            entries,
            table,
            (
                *problems,
                *naming_problems(table, rooms, self._clinic),
                *chain.from_iterable(reading.problems for reading in readings),
                *closed,
            ),
            OldTabs(old, partial(self._archivist._entries, table, month_first))
            if old and self._archivist
            else None,
        )

    def take_over(self, other: "GridReader") -> None:
        """Start from the tabs that another reader of the same clinic has already read."""
        self._lanes = LaneReader(self._clinic, other._lanes.table)
        self._readings = WeakKeyDictionary({tab: dict(known) for tab, known in other._readings.items()})

    def last_day(self, tab: Tab) -> date | None:
        """Of a tab that has been read and holds a grid."""
        readings = self._readings.get(tab, {}).values()
        shelved = self._shelf.last_day(tab) if self._shelf else None
        return max((day for reading in readings for day in reading.days), default=shelved)

    def _old(self, tabs: Sequence[Tab], table: Table) -> dict[Tab, Summary]:
        def days_of(tab: Tab) -> set[date]:
            layout = find_layout(tab, Rooms.of(table, self._clinic), self._today(), self._usual)
            return {column.day for column in layout.columns}.union(*layout.orders.values())

        return self._shelf.old(tabs, self._today(), days_of) if self._shelf else {}

    def _entries(self, table: Table, month_first: bool, tab: Tab) -> tuple[Entry, ...]:
        return self._reading(tab, table, month_first).entries

    def _reading(
        self, tab: Tab, table: Table, month_first: bool, doubled: frozenset[str] = frozenset()
    ) -> _Reading:
        if table is not self._lanes.table:
            if table != self._lanes.table:
                self._readings.clear()
            self._lanes = LaneReader(self._clinic, table)
        known, today = self._readings.setdefault(tab, {}), self._today()
        # A day or two makes no difference to which year is nearest.
        if (key := (month_first, doubled)) not in known or abs(
            (today - (known[key].as_of or today)).days
        ) > 28:
            known[key] = self._read_tab(tab, table, today, *key)
        return known[key]

    def _read_tab(
        self, tab: Tab, table: Table, today: date, month_first: bool, doubled: frozenset[str]
    ) -> _Reading:
        rooms = Rooms.of(table, self._clinic)
        columns, problems, relative, orders = find_layout(tab, rooms, today, month_first)
        days: dict[date, dict[str, tuple[Cell, ...]]] = {}
        spans: dict[date, list[tuple[str, int, int, str]]] = {}
        together: dict[tuple[date, str, str], list[Column]] = {}
        for column in columns:
            if column.where in doubled:
                column = column._replace(doubt=f"{column.day} appears twice for {column.room}")
                problems.append(Problem("closed-day", column.where, f"this day is closed: {column.doubt}"))
            together.setdefault((column.day, column.room, column.doubt and column.where), []).append(column)
            spans.setdefault(column.day, []).append(_span(column))
        lanes = [self._lanes.read(each) for each in together.values()]
        lanes, unlisted = with_free_words(lanes, self._clinic.schedule.free_words)
        remarks = find_remarks(tab, columns, lanes, rooms, self._clinic.colours)
        problems += (*unlisted, *remarks.problems)
        for (day, room, _), lane in zip(together, lanes, strict=True):
            days[day] = _joined(days.get(day, {}), {room: lane.cells})
        problems += chain(barrier_problems(lanes), colour_problems(lanes), *(lane.problems for lane in lanes))
        entries = tuple(chain.from_iterable(lane.entries for lane in lanes))
        names = frozenset(column.room for column in columns)
        return _Reading(
            days, spans, entries, tuple(problems), names, today if relative else None, orders, remarks
        )


def doubled_days(readings: Sequence[_Reading]) -> Iterator[str]:
    """A day that appears twice for one room is closed in both places. A morning and an afternoon are not."""
    by_day: dict[date, list[tuple[str, int, int, str]]] = {}
    for reading in readings:
        for day, spans in reading.spans.items():
            by_day.setdefault(day, []).extend(spans)
    for spans in by_day.values():
        for a, b in pairwise(sorted(spans)):
            if a[0] == b[0] and b[1] < a[2]:
                yield from (span[3] for span in spans if span[0] == a[0])


def _closest(problems: Sequence[Problem]) -> str:
    """What came closest to a grid, and what it lacked."""
    rule = "A grid has at least three times down a column or along a row, and a date over each day."
    for kind, start in (
        ("closed-day", "The closest is the run of times by"),
        ("unread-area", "The closest is at"),
    ):
        if found := next((each for each in problems if each.kind == kind), None):
            return f"{start} {found.where}: {found.message.removeprefix('this day is closed: ')}. {rule}"
    return f"No tab has a run of times or of dates. {rule}"


def _span(column: Column) -> tuple[str, int, int, str]:
    return fold(column.room), column.steps[0].start, column.steps[-1].end, column.where


def _joined(
    lanes: dict[str, tuple[Cell, ...]], more: dict[str, tuple[Cell, ...]]
) -> dict[str, tuple[Cell, ...]]:
    shared = lanes.keys() & more.keys()
    both = {room: tuple(sorted(lanes[room] + more[room], key=lambda cell: cell.start)) for room in shared}
    return lanes | more | both
