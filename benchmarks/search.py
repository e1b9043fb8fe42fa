"""How long a slot search takes on a year of six rooms, beside one bare pass over the same days' cells.

uv run python -m benchmarks.search
"""

import tempfile
from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from adapters.sheets.opening import open_sheet
from benchmarks.sheets import timed, write_workbook
from domain.planning import offers, search
from domain.planning.courses import Planner
from domain.planning.rhythm import Rhythm
from domain.planning.visit import Visit
from domain.schedule import Schedule
from domain.times.wanted import Days, Fit, Hours, Option, Wanted
from tests.sheets.clinics import TODAY, a_clinic

RUNS = 51
NEXT_WEEK = Wanted((Option(Days(TODAY + timedelta(7), TODAY + timedelta(13))),))
AT_NIGHT = Wanted((Option(hours=Hours(start=22 * 60)),))
TOO_LATE = Wanted((Option(hours=Hours(18 * 60 + 45, 18 * 60 + 46, Fit.AT)),))  # open, but it would overrun
SEARCHES: dict[str, Callable[[search.Search], object]] = {
    "three offers, no wish": lambda it: offers.spread(it, Wanted()),
    "three offers, next week": lambda it: offers.spread(it, NEXT_WEEK),
    "a wish that no day fits": lambda it: offers.spread(it, AT_NIGHT) or offers.nearest(it, AT_NIGHT),
    "an hour too late to finish": lambda it: offers.spread(it, TOO_LATE) or offers.nearest(it, TOO_LATE),
    "every slot in the horizon": search.Search.all,
    "20 sessions, 2 a week": lambda it: Planner(Wanted(), 20, Rhythm(2, 2)).plan(it).lines,
    "20 sessions, 3 a week": lambda it: Planner(Wanted(), 20, Rhythm(3, 2)).plan(it).lines[19],
}


def measure(schedule: Schedule) -> None:
    clinic, visit = a_clinic(), Visit(schedule.table, ["peeling"])

    def run(job: Callable[[search.Search], object], cold: bool) -> None:
        if cold:
            search._open_slots.cache_clear()
            search._PLAIN_DAYS.clear()
        assert job(search.Search(schedule, clinic, visit, datetime.combine(TODAY, time(9))))

    lanes = [lane for day, rooms in schedule.days.items() if day >= TODAY for lane in rooms.values()]

    def bare() -> int:
        return sum(cell.open for lane in lanes for cell in lane)

    def passes(job: Callable[[], None]) -> float:
        """Each run is timed beside a pass of its own, since the machine's speed drifts."""
        return median(timed(job, 1) / timed(bare, 1) for _ in range(RUNS))

    print(f"{f'bare pass over {sum(map(len, lanes)):,} cells':30}{timed(bare, RUNS) * 1000:6.2f} ms")
    for name, job in SEARCHES.items():
        first, again = (passes(partial(run, job, cold)) for cold in (True, False))
        print(f"{name:30}{first:6.2f} passes the first time, {again:.2f} after")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_workbook(Path(scratch) / "planning.xlsx", 52)
        measure(open_sheet(Path(scratch), a_clinic(), lambda: TODAY).read())
