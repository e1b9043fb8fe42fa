"""Carrying closures out on the days that were read, and reporting those that close something."""

from collections.abc import Mapping, Sequence
from datetime import date

from adapters.sheets.grid.closures import Closure, DayRoom, without_habits
from adapters.sheets.grid.headings import altered_headings, doubtful_columns
from adapters.sheets.grid.remarks import Remarks
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.statements import NoteReader
from adapters.sheets.grid.verdicts import closure_of
from domain.cells.lane import Lane, span_of, touches
from domain.schedule import Cell, Entry, Problem, Why
from domain.text import one_line

Days = dict[date, dict[str, tuple[Cell, ...]]]


def obey(
    days: Days,
    entries: Sequence[Entry],
    remarks: Sequence[Remarks],
    rooms: Rooms,
    today: date,
    month_first: bool,
) -> tuple[Days, tuple[Entry, ...], list[Problem]]:
    """The whole workbook's days and entries, once everything written around them has been applied."""
    names = altered_headings(days, rooms)
    calendar = {day: {names.get(room, room) for room in here} for day, here in days.items()}

    def renamed(lanes: frozenset[DayRoom]) -> frozenset[DayRoom]:
        return frozenset((day, names.get(room, room)) for day, room in lanes) if names else lanes

    notes = (note._replace(lanes=renamed(note.lanes)) for each in remarks for note in each.notes)
    reader = NoteReader(calendar, rooms, today, month_first)
    closures = [
        *filter(None, (closure_of(said) for note in notes for said in reader.statements(note))),
        *(closure._replace(lanes=renamed(closure.lanes)) for each in remarks for closure in each.closures),
        *doubtful_columns(days, names, rooms),
    ]
    return _close(days, entries, without_habits(closures, calendar), names)


def _close(
    days: Days, entries: Sequence[Entry], closures: Sequence[Closure], names: Mapping[str, str]
) -> tuple[Days, tuple[Entry, ...], list[Problem]]:
    """`names` are the rooms of headings that have words added. What is passed in is left as it is."""
    if not closures:
        return days, tuple(entries), []
    lanes = {
        (day, names.get(room, room)): cells for day, here in days.items() for room, cells in here.items()
    }
    touched: dict[DayRoom, list[Closure]] = {
        key: [] for key, cells in lanes.items() if cells[0].room in names
    }
    problems = []
    for closure in closures:
        hit = [key for key in closure.lanes if _reaches(closure, lanes[key])]
        for key in hit:
            touched.setdefault(key, []).append(closure)
        had_open = (cell.open and touches(cell, closure.hours) for key in hit for cell in lanes[key])
        if closure.lanes and (any(had_open) or (not closure.hours and closure.kind)):
            problems.append(_problem(closure))
    dates = {day for day, _ in touched}
    moved: dict[DayRoom, list[int]] = {}
    for index, entry in enumerate(entries):
        if (day := entry.cells[0].start.date()) in dates:
            moved.setdefault((day, names.get(entry.room, entry.room)), []).append(index)
    closed = list(entries)
    for key, here in touched.items():
        lane = Lane(lanes[key], tuple(entries[index] for index in moved.get(key, ())))
        if lane.cells[0].room != key[1]:
            lane = lane.with_cells([cell._replace(room=key[1]) for cell in lane.cells])
        for closure in here:
            lane = lane.closed(closure.hours, closure.why)
        lanes[key] = lane.cells
        for index, entry in zip(moved.get(key, ()), lane.entries, strict=True):
            closed[index] = entry
    changed = {
        day: {(room := names.get(each, each)): lanes[day, room] for each in days[day]} for day in dates
    }
    return days | changed, tuple(closed), problems


def _reaches(closure: Closure, cells: Sequence[Cell]) -> bool:
    start, end = span_of(cells[0], cells[-1])
    return any(a < end and start < b for a, b in closure.hours)


def _problem(closure: Closure) -> Problem:
    about, (first, _), (last, _) = one_line(closure.text, 80), min(closure.lanes), max(closure.lanes)
    rooms = ", ".join(sorted({room for _, room in closure.lanes}))
    scope = f"{rooms} on {first}" + (f" to {last}" if last > first else "")
    if not closure.hours:
        message = f'"{about}" names no column of the grid, and closes nothing'
    elif closure.why is Why.UNEXPLAINED:
        message = f'"{about}" was not understood, and closes cells of {scope}'
    else:
        message = f'"{about}" closes cells of {scope}'
    kind = closure.kind or ("unread-words" if closure.why is Why.UNEXPLAINED else "closed-room")
    return Problem(kind, closure.where, message, about, str(last))
