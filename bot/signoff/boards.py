"""The schedule laid out for drawing: days and rooms across, times down."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time
from itertools import groupby

from domain.schedule import Cell, Entry, Schedule, Why

_COLUMNS = 18  # what stays legible on a landscape page


@dataclass(frozen=True)
class Block:
    """Consecutive cells of one room that are read alike."""

    cells: Sequence[Cell]
    entry: Entry | None
    rows: int

    @property
    def first(self) -> Cell:
        return self.cells[0]

    @property
    def address(self) -> str:
        return str(self.first.place) + (f":{self.cells[-1].place.a1}" if len(self.cells) > 1 else "")


@dataclass(frozen=True)
class Column:
    day: date
    room: str
    blocks: dict[time, Block]
    covered: frozenset[time]  # any other row is not on this room's grid


@dataclass(frozen=True)
class Board:
    days: dict[date, list[Column]]
    times: list[time]


def boards(schedule: Schedule, days: Iterable[date]) -> Iterator[Board]:
    """One a week, or several where there are many rooms."""
    for _, week in groupby(days, key=lambda day: day.isocalendar()[:2]):
        page: list[date] = []
        for day in week:
            if page and sum(len(schedule.days[each]) for each in (*page, day)) > _COLUMNS:
                yield _board(schedule, page)
                page = []
            page.append(day)
        yield _board(schedule, page)


def _board(schedule: Schedule, days: list[date]) -> Board:
    times = sorted({c.start.time() for day in days for lane in schedule.days[day].values() for c in lane})
    return Board({d: [_column(schedule, d, room, times) for room in schedule.days[d]] for d in days}, times)


def _column(schedule: Schedule, day: date, room: str, times: list[time]) -> Column:
    owners = {cell.place: entry for entry in schedule.entries_on(day) for cell in entry.cells}

    def look(cell: Cell) -> object:
        return cell.use, cell.flaw, cell.fill, id(owners.get(cell.place))

    # A day that the sheet has twice is closed in both places, and is drawn once.
    lane = {cell.start.time(): cell for cell in reversed(schedule.lane(day, room))}
    runs: list[list[Cell]] = []
    for _, cell in sorted(lane.items(), key=lambda item: item[0]):
        last = runs[-1][-1] if runs else None
        if last and cell.why is not Why.OPEN and last.end == cell.start and look(last) == look(cell):
            runs[-1].append(cell)
        else:
            runs.append([cell])
    blocks: dict[time, Block] = {}
    covered: set[time] = set()
    for run in runs:
        start, end = run[0].start.time(), run[-1].end.time()
        rows = [at for at in times if at >= start and (at < end or end <= start) and at not in covered]
        if start in rows:
            blocks[start] = Block(run, owners.get(run[0].place), len(rows))
            covered.update(rows)
    return Column(day, room, blocks, frozenset(covered))
