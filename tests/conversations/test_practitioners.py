"""Practitioners and machines, as columns of the grid or as resources."""

from contextlib import ExitStack

import pytest

from bot.testing import Harness
from domain.planning.resources import Resources
from domain.planning.search import Search
from domain.planning.visit import Visit
from domain.treatment import Need, Table, Treatment
from tests.clinic import CAMILLE, GREY, NOW, PAUL, at
from tests.conversations.steps import book
from tests.practice import PEOPLE, ROOMS, TABLE, practice

either_layout = pytest.mark.parametrize("columns", [PEOPLE, ROOMS], ids=["people", "rooms"])


@pytest.fixture
def opened():
    with ExitStack() as stack:
        yield lambda grid: stack.enter_context(Harness(grid.clinic, grid, NOW))


def with_whom(reply):
    return [slot["practitioner"] for slot in reply.event("offered")["slots"]]


def free_at(grid, code, when):
    search = Search(grid.read(), grid.clinic, Visit(grid.read().table, [code]), NOW)
    slots = (slot for slot in search.on(at(when).date()) if slot.start == at(when))
    return {name for slot in slots for name in search.practitioners(slot)}


@either_layout
@pytest.mark.parametrize(("wish", "name"), [("avec Thomas", "Thomas"), ("mais pas avec Marie", "Thomas")])
def test_a_practitioner_asked_for_or_refused_is_honoured_and_named(opened, columns, wish, name):
    clinic = opened(practice(columns))
    paul = clinic.patient(PAUL)

    booked = book(paul, f"kiné jeudi {wish}")

    assert booked.event("booked")["practitioner"] == name
    assert Resources.of(clinic.sheet.read()).practitioner_of(clinic.sheet.ours()[0]) == name
    told = (booked, paul.says("mes rdv"), paul.says("C'est avec qui mon rdv ?"), clinic.wait(at("Tue 10:00")))
    assert all(f"avec {name}" in reply.text for reply in told)


@pytest.mark.parametrize(
    ("wish", "offered"),
    [("avec Marie uniquement, pas Thomas", ["Marie"] * 3), ("avec Marie", ["Marie", "Marie", "Thomas"])],
)
def test_on_her_day_off_her_nearest_times_come_first(opened, wish, offered):
    grid = practice()
    grid.fill("Sat 9:00", "Sat 19:00", GREY, ["Marie"])

    reply = opened(grid).patient(PAUL).says(f"kiné samedi {wish}")

    assert with_whom(reply) == offered and reply.said("none.busy", names="Marie")


@either_layout
def test_a_move_keeps_the_practitioner_until_another_is_asked_for(opened, columns):
    clinic = opened(practice(columns))
    paul = clinic.patient(PAUL)
    book(paul, "kiné jeudi avec Thomas")

    assert set(with_whom(paul.says("je voudrais le déplacer à vendredi"))) == {"Thomas"}
    paul.says("1")
    first = paul.says("oui").event("moved")
    paul.says("plutôt avec Marie")
    second = paul.says("oui").event("moved")

    assert (first["practitioner"], second["practitioner"], second["start"]) == (
        "Thomas",
        "Marie",
        first["start"],
    )
    (entry,) = clinic.sheet.ours()
    assert "Thomas" not in entry.text and Resources.of(clinic.sheet.read()).practitioner_of(entry) == "Marie"


def test_the_usual_practitioner_comes_first(opened):
    grid = practice()
    grid.write("last Wed 10:00", "Camille Martin kiné 06 39 98 00 01", "Thomas")

    assert set(with_whom(opened(grid).patient(CAMILLE).says("kiné jeudi"))) == {"Thomas"}


def test_asking_for_someone_lists_only_their_treatments(opened):
    reply = opened(practice()).patient(PAUL).says("je voudrais voir le docteur Roy jeudi")

    assert [button.label for button in reply.messages[0].buttons] == ["Botox", "Laser maillot"]


def test_a_time_is_chosen_and_another_practitioner_asked_for_at_once(opened):
    paul = opened(practice()).patient(PAUL)
    second = paul.says("kiné jeudi avec Marie").offered[1]

    (slot,) = paul.says("le deuxième mais avec Thomas").offered

    assert (slot.start, slot.room) == (second.start, "Thomas")


def test_an_unknown_name_gets_a_question(opened):
    paul = opened(practice()).patient(PAUL)

    assert not paul.says("kiné jeudi avec Julie").offered
    assert set(with_whom(paul.taps("Thomas"))) == {"Thomas"}


def test_someone_who_does_not_do_the_treatment_is_said_not_to(opened):
    reply = opened(practice()).patient(PAUL).says("périnée jeudi avec Thomas")

    assert reply.event("refused")["rule"] == "practitioner" and set(with_whom(reply)) == {"Marie"}


def test_refusing_the_only_practitioner_goes_to_reception(opened):
    reply = opened(practice()).patient(PAUL).says("périnée jeudi mais pas avec Marie")

    assert reply.handoff == "practitioner" and reply.said("desk.not_with", names="Marie")


def test_a_held_practitioner_is_not_promised_in_another_room(opened):
    clinic = opened(practice(ROOMS))
    for text in ("kiné jeudi à 15h avec Thomas", "1"):
        clinic.patient(PAUL).says(text)

    assert with_whom(clinic.patient(CAMILLE).says("kiné jeudi à 15h")) == ["Marie"]


def test_a_treatment_goes_only_in_the_columns_of_those_who_do_it():
    grid = practice()
    grid.fill("Wed 9:00", "Wed 19:00", GREY, ["Dr Roy"])

    assert free_at(grid, "botox", "Wed 10:00") == set()
    assert free_at(grid, "kine", "Wed 10:00") == {"Marie", "Thomas"}


@pytest.mark.parametrize(
    ("columns", "column", "text", "code", "free"),
    [
        (PEOPLE, "Marie", "DUPONT Léa kiné", "kine", {"Thomas"}),
        (PEOPLE, "Dr Roy", "ROCHE Ana laser", "laser-antalgique", set()),
        (PEOPLE, "Dr Roy", "ROCHE Ana botox", "laser-antalgique", {"Thomas"}),
        (PEOPLE, "Salle 4", "DUPONT Léa kiné avec Marie", "kine", {"Thomas"}),
        (ROOMS, "Salle 1", "DUPONT Léa kiné avec Marie", "kine", {"Thomas"}),
        (ROOMS, "Salle 1", "DUPONT Léa kiné (Thomas)", "perinee", {"Marie"}),
        (ROOMS, "Salle 1", "DUPONT Marie kiné", "kine", {"Marie", "Thomas"}),
        (ROOMS, "Salle 1", "DUPONT Léa kiné", "perinee", set()),
    ],
)
def test_what_an_entry_takes(columns, column, text, code, free):
    grid = practice(columns)
    grid.write("Thu 10:00", text, column)

    assert free_at(grid, code, "Thu 10:00") == free


def test_two_entries_that_name_nobody_take_both_practitioners():
    grid = practice(ROOMS)
    for room in ROOMS[:2]:
        grid.write("Thu 10:00", "DUPONT Léa kiné", room)

    assert free_at(grid, "kine", "Thu 10:00") == set()


def test_a_practitioner_with_no_column_is_reported_and_never_booked():
    grid = practice(table=Table([*TABLE, Treatment("osteo", "Ostéo", 30, needs=(Need(("Julie",), True),))]))

    assert [each.about for each in grid.read().problems if each.kind == "unknown-practitioner"] == ["Julie"]
    assert free_at(grid, "osteo", "Thu 10:00") == set()


@pytest.mark.parametrize(
    ("columns", "holders"),
    [
        (("Marie (kiné)", "Anne-Marie", "Dr. ROY", "Laser"), ["Marie", "Anne-Marie", "Dr Roy", None]),
        (("Rose", "Jade"), [None, None]),
    ],
)
def test_which_columns_are_people(columns, holders):
    assert list(map(Resources(TABLE, columns).practitioner_in, columns)) == holders
