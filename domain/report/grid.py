"""What the grid says of a period: when the clinic was open, and how full each column was."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache

from domain.clinic import Identity
from domain.planning.rules import check_holiday
from domain.report.period import Period
from domain.schedule import Schedule, Why
from domain.times.opening import Spans, hours_on, usual_week


@dataclass
class Column:
    name: str
    minutes: int = 0  # open, reserved or taken
    taken: int = 0  # minutes
    reserved: int = 0  # cells that are past
    reserved_unused: int = 0


def columns(period: Period, schedule: Schedule, identity: Identity, now: datetime) -> list[Column]:
    found: dict[str, Column] = {}
    for day in days_on_grid(period, schedule):
        # An entry that is struck through, or marked absent, left its room empty.
        void = {cell.place for entry in schedule.entries_on(day) if entry.void for cell in entry.cells}
        shut = check_holiday(day, identity)
        for cell in (cell for lane in schedule.days[day].values() for cell in lane):
            used = cell.use is not None and cell.place not in void and cell.flaw is not Why.CLOSED
            if used or (not shut and cell.flaw in (None, Why.RESERVED)):
                column = found.setdefault(cell.room, Column(cell.room))
                minutes = (cell.end - cell.start) // timedelta(minutes=1)
                column.minutes += minutes
                column.taken += minutes * used
                if cell.flaw is Why.RESERVED and cell.end <= now:
                    column.reserved += 1
                    column.reserved_unused += not used
    return list(found.values())


def days_on_grid(period: Period, schedule: Schedule) -> list[date]:
    return sorted(day for day in schedule.days if period.first <= day <= period.last)


def opening_hours(schedule: Schedule, identity: Identity) -> Callable[[datetime], bool]:
    """Reception deletes old weeks, so a day outside the grid has the hours of the grid's first weeks."""
    first = min(schedule.days)
    usual = usual_week(first, schedule, identity)

    @cache
    def hours(day: date) -> Spans:
        on_grid = first <= day <= schedule.last_day or check_holiday(day, identity)
        return hours_on(day, schedule, identity) if on_grid else usual.get(day.weekday(), ())

    return lambda moment: any(start <= moment.time() < end for start, end in hours(moment.date()))
