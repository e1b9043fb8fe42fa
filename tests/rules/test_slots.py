from datetime import date, datetime, time
from itertools import product

import pytest

from domain.appointments import Appointment
from domain.ledger import Taken
from domain.planning import offers
from domain.planning.rules import Refusal
from domain.planning.visit import Visit
from domain.slot import Slot
from domain.times.wanted import Days, Fit, Hours, Option, Wanted
from tests.clinic import GREEN, GREY, TABLE, YELLOW, Grid, at, settings

THURSDAY = Days(date(2027, 1, 14), date(2027, 1, 14))


def refusal(grid, code, when, room="Salle 1", **options):
    search = grid.search(code, **options)
    slot = search.visit.at(room, at(when) if isinstance(when, str) else when)
    assert (slot in search.all()) == (search.refusal(slot) is None)
    return search.refusal(slot)


def test_arrival_and_end_come_from_the_table():
    slot = Visit(TABLE, ["peeling"]).at("Salle 1", at("Thu 15:00"))

    assert slot == Slot("Salle 1", at("Thu 14:45"), at("Thu 15:00"), at("Thu 15:30"))


def test_a_combination_is_back_to_back_with_each_preparation():
    slot = Visit(TABLE, ["peeling", "led"]).at("Salle 1", at("Thu 15:00"))

    assert (slot.arrival, slot.end) == (at("Thu 14:45"), at("Thu 16:00"))


def test_a_treatment_starts_on_a_grid_line(grid):
    assert refusal(grid, "led", "Thu 15:05") is Refusal.NOT_ON_GRID


def test_preparation_must_fit_after_opening_and_the_treatment_before_closing(grid):
    starts = [slot.start.time() for slot in grid.search("peeling").on(date(2027, 1, 14))]

    assert (starts[0], starts[-1]) == (time(9, 15), time(18, 30))


@pytest.mark.parametrize(("colour", "rule"), [(YELLOW, "reserved"), (GREY, "not_open"), (GREEN, "not_open")])
def test_every_cell_touched_must_be_open(grid, colour, rule):
    grid.fill("Thu 15:00", "Thu 15:15", colour)

    verdicts = [
        refusal(grid, "led", f"Thu {clock}") for clock in ("14:30", "14:45", "15:00", "15:15", "15:30")
    ]

    assert verdicts == [None, rule, rule, rule, None]


def test_a_follow_up_is_not_given_a_reserved_cell_either(grid):
    grid.fill("Thu 15:00", "Thu 16:00", YELLOW)

    assert refusal(grid, "suivi", "Thu 15:00") is Refusal.RESERVED


def test_nothing_spans_a_gap_in_the_time_axis(grid):
    for clock in ("12:00", "12:15", "12:30", "12:45"):
        grid.type(grid.cell(f"Thu {clock}").place._replace(column=1), "")

    assert refusal(grid, "consultation", "Thu 11:45") is not None
    assert refusal(grid, "peeling", "Thu 13:00") is not None
    assert refusal(grid, "consultation", "Thu 13:00") is None


def test_a_treatment_keeps_to_its_rooms(grid):
    assert refusal(grid, "drainage", "Thu 15:00", "Salle 1") is Refusal.ROOM
    assert refusal(grid, "drainage", "Thu 15:00", "Salle 2") is None


def test_notice_is_counted_to_the_arrival(grid):
    assert refusal(grid, "peeling", "Mon 11:00") is Refusal.BOOKING_NOTICE
    assert refusal(grid, "peeling", "Mon 11:15") is None


def test_the_horizon_is_counted_in_days():
    grid = Grid.new(settings(policy={"horizon_days": 3}))

    assert refusal(grid, "led", "Thu 18:00") is None
    assert refusal(grid, "led", "Fri 9:15") is Refusal.HORIZON


def test_a_public_holiday_is_closed_even_if_it_is_not_painted():
    grid = Grid.new(days=[date(2027, 3, 29), date(2027, 3, 30)])
    now = datetime(2027, 3, 22)

    assert refusal(grid, "led", datetime(2027, 3, 29, 10), now=now) is Refusal.HOLIDAY
    assert refusal(grid, "led", datetime(2027, 3, 30, 10), now=now) is None


def test_past_the_grid_the_diary_is_not_open_yet(grid):
    assert refusal(grid, "led", datetime(2027, 2, 1, 10)) is Refusal.DIARY_NOT_OPEN


def test_a_held_slot_is_not_offered(grid):
    holds = [Taken("Salle 1", at("Thu 15:00"), at("Thu 15:15"), ("led",))]

    assert refusal(grid, "consultation", "Thu 14:45", holds=holds) is Refusal.HELD
    assert refusal(grid, "consultation", "Thu 14:45", "Salle 2", holds=holds) is None


def test_treatments_that_share_a_resource_never_overlap_even_in_different_rooms(grid):
    grid.write("Thu 15:00", "Durand laser dos", "Salle 2")
    holds = [Taken("Salle 2", at("Fri 15:00"), at("Fri 16:00"), ("laser-dos",))]

    assert refusal(grid, "laser-jambes", "Thu 15:30") is Refusal.RESOURCE
    assert refusal(grid, "laser-jambes", "Fri 15:30", holds=holds) is Refusal.RESOURCE
    assert refusal(grid, "laser-jambes", "Thu 16:15") is None
    assert refusal(grid, "peeling", "Thu 15:30") is None


def test_the_interval_counts_from_sessions_past_and_to_come(grid):
    def session(when):
        return [Appointment("Salle 2", at(when), at(when), "A", ("drainage",))]

    assert (
        refusal(grid, "drainage", "Wed 10:00", "Salle 2", own=session("last Thu 10:00")) is Refusal.INTERVAL
    )
    assert refusal(grid, "drainage", "Thu 10:00", "Salle 2", own=session("last Thu 10:00")) is None
    assert (
        refusal(grid, "drainage", "Fri 10:00", "Salle 2", own=session("next Thu 10:00")) is Refusal.INTERVAL
    )


def test_a_patient_is_in_one_room_at_a_time(grid):
    own = [Appointment("Salle 2", at("Thu 15:00"), at("Thu 15:30"), "A", ("led",))]

    assert refusal(grid, "peeling", "Thu 15:30", own=own) is Refusal.OWN_OVERLAP


def test_an_entry_may_move_into_its_own_cells(grid):
    grid.write("Thu 15:00", "Durand peeling")

    assert refusal(grid, "peeling", "Thu 15:30") is Refusal.NOT_OPEN
    assert refusal(grid, "peeling", "Thu 15:30", moving=grid.entries()[0]) is None


@pytest.mark.parametrize(
    ("hours", "first", "last"),
    [
        (Hours(900, 930, Fit.AT), time(15), time(15)),
        (Hours(start=900), time(15, 15), time(18, 30)),
        (Hours(end=720), time(9, 15), time(11, 30)),
    ],
    ids=["at 15:00 is the start", "after 15:00 bounds the arrival", "before noon bounds the end"],
)
def test_what_an_hour_in_a_wish_bounds(grid, hours, first, last):
    starts = [
        s.start.time() for s in grid.search("peeling").all() if Wanted((Option(THURSDAY, hours),)).admits(s)
    ]

    assert (starts[0], starts[-1]) == (first, last)


def test_three_offers_are_spread_over_the_wish(grid):
    week = Wanted((Option(Days(date(2027, 1, 18), date(2027, 1, 23))),))

    slots = offers.spread(grid.search("peeling"), week)

    assert [slot.start.day for slot in slots] == [18, 20, 22]
    assert slots[0].start.hour < 12 <= slots[1].start.hour < slots[2].start.hour


def test_offers_prefer_to_leave_no_unusable_gap(grid):
    grid.write("Thu 9:00", "Durand consultation", "Salle 2")

    first, *_ = offers.spread(grid.search("drainage"), Wanted((Option(THURSDAY),)))

    assert first.start == at("Thu 9:30")


def test_as_soon_as_possible_starts_with_the_very_first_slot(grid):
    assert offers.spread(grid.search("peeling"), Wanted(soonest=True))[0].start == at("Mon 11:15")


def test_the_nearest_keeps_a_stated_limit_and_an_exclusion(grid):
    grid.fill("Thu 16:00", "Thu 19:00", GREY)
    wanted = Wanted((Option(THURSDAY, Hours(start=17 * 60)),), (Option(Days(weekdays=(2,))),))

    slots = offers.nearest(grid.search("peeling"), wanted)

    assert len(slots) == 3
    assert all(slot.start.day == 15 and slot.arrival.hour >= 17 for slot in slots)


@pytest.mark.parametrize("fit", Fit)
@pytest.mark.parametrize("code", ["peeling", "led"])
def test_the_quick_look_for_room_agrees_with_the_full_search(fit, code):
    grid = Grid.new()
    grid.fill("Thu 12:00", "Thu 13:30", GREY)
    grid.write("Thu 16:00", "Durand peeling")
    day, search = at("Thu 9:00").date(), grid.search(code)

    for start, length in product(range(8 * 60, 20 * 60, 10), (1, 45, 120)):
        hours = Hours(start, start + length, fit)
        assert search.has_room(day, hours) == any(map(hours.admit, search.on(day))), hours
