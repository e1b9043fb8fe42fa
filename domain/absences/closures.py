"""Absences that are said in the sheet: closed cells on which patients are still written."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import groupby

from domain.absences.absence import Period
from domain.appointments import is_block
from domain.cells.look import colour_meaning
from domain.clinic import Colours
from domain.planning.resources import Resources
from domain.schedule import Cell, Entry, Schedule, Why

_WEEKS_COMPARED = (-3, -2, -1, 1, 2, 3)


def closures(schedule: Schedule, colours: Colours, now: datetime) -> dict[tuple[str, ...], list[Period]]:
    """By who is away. A day on which every column is closed is the whole clinic's."""
    found: dict[tuple[str, ...], dict[Period, None]] = {}
    for entry in schedule.entries:
        if (_closed(entry.cells[0]) or _closed(entry.cells[-1])) and entry.end > now:
            day = entry.start.date()
            for run in _closed_runs(schedule.lane(day, entry.room)):
                if _displaces(run, entry, schedule, colours):
                    everyone = all(all(map(_shut, lane)) for lane in schedule.days[day].values())
                    who = () if everyone else (Resources.of(schedule).holders[entry.room],)
                    whole = everyone or len(run) == len(schedule.lane(day, entry.room))
                    period = _whole(day) if whole else (run[0].start, run[-1].end)
                    found.setdefault(who, {})[period] = None
    return {who: sorted(periods) for who, periods in found.items()}


def _displaces(run: Sequence[Cell], entry: Entry, schedule: Schedule, colours: Colours) -> bool:
    """A patient squeezed into the lunch break is not displaced, nor is an entry that is itself painted."""
    under = [cell for cell in entry.cells if cell in run and cell.use is Why.TAKEN]
    named = entry.phone or entry.treatments or entry.reference
    if not under or entry.void or is_block(entry) or not (named or (entry.name and under[0] != run[0])):
        return False
    by_words = colour_meaning(under[0].fill, colours) is not Why.CLOSED
    if by_words and len(run) == len(schedule.lane(entry.start.date(), entry.room)):
        return True
    usual = [cell for cell in run if _usually_closed(cell, schedule)]
    return under[0] not in usual and (by_words or any(cell not in (*usual, *entry.cells) for cell in run))


def _usually_closed(cell: Cell, schedule: Schedule) -> bool:
    moments = (cell.start + timedelta(weeks=weeks) for weeks in _WEEKS_COMPARED)
    twins = [each for at in moments for each in schedule.lane(at.date(), cell.room) if each.start == at]
    return 2 * sum(map(_closed, twins)) > len(twins)


def _closed_runs(lane: Sequence[Cell]) -> Iterator[list[Cell]]:
    return (list(run) for closed, run in groupby(lane, _closed) if closed)


def _closed(cell: Cell) -> bool:
    return cell.flaw is Why.CLOSED


def _shut(cell: Cell) -> bool:
    return cell.flaw in (Why.CLOSED, Why.HIDDEN)


def _whole(day: date) -> Period:
    midnight = datetime.combine(day, time())
    return midnight, midnight + timedelta(1)
