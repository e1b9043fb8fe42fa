"""The visits that `policy.combinations` allows and that the clinic could never give."""

from collections.abc import Iterator
from datetime import datetime
from itertools import product

from domain.clinic import Clinic
from domain.planning import rules
from domain.planning.legs import across_rooms
from domain.planning.search import Search
from domain.planning.visit import Visit
from domain.schedule import Problem, Schedule

_LONG_AGO = datetime(2000, 1, 1)  # so that no day is too soon
_DAYS_TRIED = 28  # the grid's last: enough to show every pattern of hours that it has


def combination_problems(schedule: Schedule, clinic: Clinic) -> Iterator[Problem]:
    table, empty = schedule.table, _emptied(schedule)
    for names in clinic.policy.combinations:
        for codes in product(*(rules.codes_matching(table, name) for name in names)):
            if len(set(codes)) < len(codes) or rules.check_known(table, codes):
                continue
            search = across_rooms(Search(empty, clinic, Visit(table, codes), _LONG_AGO))
            if empty.days and not any(map(search.on, empty.days)):
                about = " + ".join(table[code].name for code in codes)
                message = f"{about} can never be booked together: they would not fit even in an empty diary"
                yield Problem("never-fits", "clinic.toml: policy.combinations", message, about)


def _emptied(schedule: Schedule) -> Schedule:
    working = [
        day
        for day, rooms in sorted(schedule.days.items())
        if any(not cell.flaw for lane in rooms.values() for cell in lane)
    ]
    days = {
        day: {room: tuple(c._replace(text="", use=None) for c in lane) for room, lane in rooms.items()}
        for day in working[-_DAYS_TRIED:]
        for rooms in [schedule.days[day]]
    }
    return Schedule(days, (), schedule.table)
