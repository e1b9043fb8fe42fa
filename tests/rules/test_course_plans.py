"""Planning a course, held against brute force."""

import random
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import combinations, pairwise

import pytest

from domain.planning.courses import Planner
from domain.planning.resources import Preference
from domain.planning.rhythm import Rhythm
from domain.planning.search import Search
from domain.planning.visit import Visit
from domain.times.wanted import Days, Hours, Option, Wanted
from tests.clinic import NOW, at
from tests.practice import TABLE, practice

WEEKS = [day for n in range(33) if (day := NOW.date() + timedelta(n)).weekday() < 5]
EVENING = Wanted((Option(hours=Hours(17 * 60)),))


@pytest.fixture(scope="module")
def empty():
    grid = practice(["Marie", "Thomas"], days=WEEKS)
    return Search(grid.read(), grid.clinic, Visit(TABLE, ["kine"]), NOW)


def only(search, is_open):
    days = {
        day: {room: tuple(filter(is_open, lane)) for room, lane in rooms.items()}
        for day, rooms in search.schedule.days.items()
    }
    return replace(search, schedule=replace(search.schedule, days=days))


def keeps_to(days, per_week, gap):
    weeks = Counter(day.isocalendar().week for day in days)
    return all((b - a).days >= gap for a, b in pairwise(days)) and max(weeks.values(), default=0) <= per_week


def test_a_plan_is_found_whenever_one_exists(empty):
    outcomes = Counter()
    for seed in range(400):
        chance = random.Random(seed)
        days = set(chance.sample(WEEKS, chance.randint(2, 11)))
        cells = {
            cell for cell in empty.schedule.cells() if cell.start.date() in days and chance.random() < 0.12
        }
        search = only(empty, cells.__contains__)
        search = replace(search, preference=Preference(chance.choice([(), (), ("Marie",)])))
        count, per_week, gap = (
            chance.randint(2, 6),
            chance.choice([1, 2, 3, 7]),
            chance.choice([1, 2, 3, 4, 7, 10]),
        )
        wanted = chance.choice([Wanted(), Wanted(), Wanted((Option(hours=Hours(13 * 60)),))])
        slots = [slot for slot in search.all() if wanted.admits(slot)]
        possible = sorted({slot.start.date() for slot in slots})
        exists = any(keeps_to(each, per_week, gap) for each in combinations(possible, count))

        lines = Planner(wanted, count, Rhythm(per_week, gap)).plan(search).lines

        assert (len(lines) == count) == exists, seed
        assert bool(lines) == bool(slots), seed
        assert all(line.slot in slots and not search.recheck(line) for line in lines), seed
        assert keeps_to([line.start.date() for line in lines], per_week, gap), seed
        outcomes[exists] += 1
    assert min(outcomes[True], outcomes[False]) > 100


def test_it_keeps_one_practitioner_the_same_weekdays_and_one_hour(empty):
    plan = Planner(EVENING, 8, Rhythm(2, 2)).plan(empty)

    assert len({(line.practitioner, line.start.time()) for line in plan.lines}) == 1
    first, second = sorted({line.start.weekday() for line in plan.lines})
    assert second - first in (3, 4) and not plan.slower


def test_a_full_day_moves_that_session_alone(empty):
    wanted = Wanted((Option(Days(weekdays=(1, 2))),))
    search = only(
        empty, lambda cell: cell.start.date() not in (at("next Tue 9:00").date(), at("Wed 9:00").date())
    )

    lines = Planner(wanted, 4, Rhythm(1)).plan(search).lines

    assert [line.start.weekday() for line in lines] == [1, 2, 1, 1]


def test_a_full_week_makes_the_course_longer_and_says_so(empty):
    plan = Planner(Wanted(), 3, Rhythm(1)).plan(
        only(empty, lambda cell: cell.start.isocalendar().week not in (3, 5))
    )

    assert [line.start.isocalendar().week for line in plan.lines] == [2, 4, 6] and plan.slower


def test_the_usual_practitioner_comes_first(empty):
    for name in ("Marie", "Thomas"):
        assert {
            line.practitioner for line in Planner(Wanted(), 4, Rhythm(2), usual=name).plan(empty).lines
        } == {name}


def test_sessions_already_booked_count_towards_the_week(empty):
    earlier = [at("Mon 17:00"), at("Tue 17:00")]

    lines = Planner(Wanted(), 2, Rhythm(2), earlier, earlier).plan(empty).lines

    assert [line.start for line in lines] == [at("next Mon 17:00"), at("next Tue 17:00")]
