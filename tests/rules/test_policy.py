from datetime import datetime, time, timedelta
from types import SimpleNamespace

import pytest

from domain.appointments import Appointment, appointments_of, namesakes
from domain.dialogue.commands import HandOver
from domain.dialogue.facts import Facts, Heard
from domain.dialogue.interpret import interpret
from domain.dialogue.state import Dialogue
from domain.handoff import Reason, reason_for
from domain.intent import Act, Intent
from domain.people import Contact
from domain.planning import rules
from domain.planning.rules import Refusal
from domain.planning.visit import Visit
from domain.reminders import reminder_is_due
from domain.slot import Slot
from domain.times.opening import diary_ends_soon, next_opening, usual_week
from tests.clinic import CAMILLE, GREEN, GREY, NOW, TABLE, YELLOW, at, settings

POLICY = settings().policy


def appointment(when, *codes, arrival=None):
    return Appointment("Salle 1", at(when), at(when), "Camille Martin", codes, arrival and at(arrival))


@pytest.mark.parametrize(
    ("codes", "refusal"),
    [
        (["peeling"], None),
        (["led", "peeling"], None),
        (["peeling", "drainage"], Refusal.COMBINATION),
        (["peeling", "cryo"], Refusal.NOT_BOOKABLE),
        (["meso"], Refusal.FAULTY_ROW),
        (["sauna"], Refusal.UNKNOWN_TREATMENT),
        ([], Refusal.UNKNOWN_TREATMENT),
    ],
)
def test_which_treatments_the_assistant_may_book(codes, refusal):
    assert rules.check_treatments(TABLE, codes, POLICY) is refusal


def test_a_combination_is_done_in_the_clinics_order():
    assert rules.listed_order(TABLE, ["led", "peeling"], POLICY) == ("peeling", "led")


@pytest.mark.parametrize(("had", "allowed"), [("consultation", True), ("botox", True), ("peeling", False)])
def test_consultation_first_needs_a_consultation_or_the_same_treatment(had, allowed):
    history = [appointment("last Tue 10:00", had)]

    assert (rules.check_consultation_first(Visit(TABLE, ["botox"]), history, TABLE) is None) == allowed


def test_a_patient_has_at_most_max_upcoming_appointments():
    assert [rules.check_max_upcoming(count, POLICY) for count in (2, 3)] == [None, Refusal.MAX_UPCOMING]


def test_a_change_needs_more_than_the_notice_before_the_arrival():
    assert rules.check_change_notice(appointment("Tue 9:15"), settings(), NOW) is None
    assert rules.check_change_notice(appointment("Tue 9:15", arrival="Tue 9:00"), settings(), NOW)


@pytest.mark.parametrize(
    ("now", "due", "too_late"),
    [
        (datetime(2027, 3, 27, 9, 35), datetime(2027, 3, 28, 10), True),  # 23 h 25, as the clocks go forward
        (datetime(2027, 3, 27, 8, 59), datetime(2027, 3, 28, 10), False),
        (datetime(2027, 10, 30, 10, 35), datetime(2027, 10, 31, 10), False),  # 24 h 25, as they go back
        (datetime(2027, 10, 30, 11, 1), datetime(2027, 10, 31, 10), True),
    ],
)
def test_notice_is_counted_in_real_hours_over_a_change_of_clocks(now, due, too_late):
    clinic = settings(policy={"booking_notice_hours": 24})
    slot = Slot("Salle 1", due, due, due + timedelta(minutes=30))

    assert bool(rules.check_change_notice(SimpleNamespace(due=due), clinic, now)) == too_late
    assert bool(rules.check_notice(slot, rules.earliest_arrival(clinic, now))) == too_late


@pytest.mark.parametrize("colour", [YELLOW, GREEN, GREY])
def test_an_entry_with_any_coloured_cell_is_not_freed(grid, colour):
    grid.write("Thu 15:00", "Martin peeling")
    assert rules.check_freeable(grid.entries()[0], grid.read()) is None

    grid.fill("Thu 15:30", "Thu 15:45", colour)

    assert rules.check_freeable(grid.entries()[0], grid.read()) is Refusal.CANNOT_FREE


def test_only_a_proved_number_owns_an_entry(grid):
    grid.write("Thu 15:00", "Martin peeling 06 39 98 00 01")
    (hers,) = appointments_of(Contact(CAMILLE), grid.read(), [], NOW).upcoming

    assert (hers.start, hers.arrival) == (at("Thu 15:00"), None)
    assert rules.check_owner(hers, appointments_of(Contact(None), grid.read(), [], NOW)) is Refusal.NOT_OWNER


def test_history_is_per_name_on_a_shared_phone_and_skips_absences(grid):
    grid.write("last Mon 10:00", "Anne Girard - consultation - 0639980001")
    grid.write("last Tue 10:00", "Lucie Girard - peeling - 0639980001")
    grid.write("last Wed 10:00", "Lucie Girard - consultation - 0639980001 - absente")
    grid.write("last Thu 10:00", "Girard botox 0639980001")

    patient = appointments_of(Contact(CAMILLE), grid.read(), [], NOW)

    assert sorted(patient.names) == ["Anne Girard", "Lucie Girard"]
    assert [each.treatments for each in patient.of("lucie GIRARD").history] == [("peeling",)]


def test_namesakes_are_the_coming_entries_under_a_name_that_was_said(grid):
    for when, text in [
        ("last Thu 9:00", "Lemoine led"),
        ("Thu 9:00", "Lemoine led"),
        ("Fri 9:00", "Roux led"),
    ]:
        grid.write(when, text)

    found = namesakes(["je suis Paul Lemoine"], grid.read(), NOW)

    assert [each.start for each in found] == [at("Thu 9:00")]


@pytest.mark.parametrize(
    ("intent", "reasons"),
    [
        (Intent(frozenset({Act.HUMAN, Act.URGENT, Act.BOOK})), [Reason.EMERGENCY]),
        (Intent(frozenset({Act.BOOK}), series=True), [Reason.SERIES]),
        (Intent(frozenset({Act.BOOK})), []),
    ],
)
def test_the_gravest_reason_for_a_person_comes_first(grid, intent, reasons):
    commands = interpret(Heard(intent), Dialogue(), Facts(grid.clinic, grid.read(), NOW, "token"))

    assert [each.reason for each in commands if isinstance(each, HandOver)] == reasons


def test_a_refusal_of_the_slot_alone_is_a_conflict():
    assert reason_for(Refusal.CHANGE_NOTICE) is Reason.CHANGE_NOTICE
    assert {reason_for(each) for each in (Refusal.HELD, Refusal.NOT_OPEN, Refusal.RESERVED)} == {
        Reason.CONFLICT
    }


def test_opening_hours_are_read_from_the_grid(grid):
    for week in ("", "next "):
        grid.fill(f"{week}Sat 13:00", f"{week}Sat 19:00", GREY)
    schedule, identity = grid.read(), grid.clinic.identity

    assert usual_week(NOW.date(), schedule, identity)[5] == ((time(9), time(13)),)
    assert next_opening(at("Sat 14:00"), schedule, identity) == at("next Mon 9:00")
    assert next_opening(at("Sat 12:00"), schedule, identity) == at("Sat 12:00")
    assert next_opening(datetime(2027, 3, 1), schedule, identity) is None


def test_the_end_of_the_grid_is_seen_coming(grid):
    assert [diary_ends_soon(NOW.date(), grid.read(), days) for days in (12, 13)] == [False, True]


@pytest.mark.parametrize(
    ("now", "booked", "due"),
    [
        ("Mon 12:00", None, False),
        ("Tue 8:00", None, False),
        ("Tue 9:00", None, True),
        ("Tue 21:00", None, False),
        ("Tue 12:00", "Tue 10:00", False),
        ("Wed 9:00", "Tue 10:00", True),
        ("Thu 14:30", None, False),
    ],
)
def test_a_reminder_is_due_two_days_before_in_waking_hours(grid, now, booked, due):
    grid.write("Thu 15:00", "Martin peeling")
    booked_on = booked and at(booked).date()

    assert (
        reminder_is_due(appointment("Thu 15:00"), grid.entries()[0], booked_on, settings().reminders, at(now))
        == due
    )
