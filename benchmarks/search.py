"""How long a slot search takes on a year of six rooms, beside one bare pass over the same days' cells.

uv run python -m benchmarks.search
"""

import tempfile
from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import partial
from pathlib import Path

from adapters.sheets.opening import open_sheet
from benchmarks.sheets import timed, write_workbook
from domain.planning import offers, search
from domain.planning.visit import Visit
from domain.schedule import Schedule
from domain.times.wanted import Days, Hours, Option, Wanted
from tests.sheets.clinics import TODAY, a_clinic

RUNS = 51
NEXT_WEEK = Wanted((Option(Days(TODAY + timedelta(7), TODAY + timedelta(13))),))
AT_NIGHT = Wanted((Option(hours=Hours(start=22 * 60)),))
SEARCHES: dict[str, Callable[[search.Search], object]] = {
    "three offers, no wish": lambda it: offers.spread(it, Wanted()),
    "three offers, next week": lambda it: offers.spread(it, NEXT_WEEK),
    "a wish that no day fits": lambda it: offers.spread(it, AT_NIGHT) or offers.nearest(it, AT_NIGHT),
    "every slot in the horizon": search.Search.all,
}


def measure(schedule: Schedule) -> None:
    clinic, visit = a_clinic(), Visit(schedule.table, ["peeling"])

    def run(job: Callable[[search.Search], object], cold: bool) -> None:
        if cold:
            search._open_slots.cache_clear()
        assert job(search.Search(schedule, clinic, visit, datetime.combine(TODAY, time(9))))

    lanes = [lane for day, rooms in schedule.days.items() if day >= TODAY for lane in rooms.values()]
    bare = timed(lambda: sum(cell.open for lane in lanes for cell in lane), RUNS)
    print(f"{f'bare pass over {sum(map(len, lanes)):,} cells':30}{bare * 1000:6.2f} ms")
    for name, job in SEARCHES.items():
        first, again = (timed(partial(run, job, cold), RUNS) * 1000 for cold in (True, False))
        print(f"{name:30}{first:6.2f} ms the first time, {again:.2f} ms after")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_workbook(Path(scratch) / "planning.xlsx", 52)
        measure(open_sheet(Path(scratch), a_clinic(), lambda: TODAY).read())
