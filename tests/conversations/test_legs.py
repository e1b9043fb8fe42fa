"""Several treatments in one visit, across rooms and practitioners."""

from dataclasses import replace

import pytest

from bot.testing import Harness
from domain.planning.combinations import combination_problems
from domain.planning.rules import listed_order
from domain.treatment import Table, Treatment
from tests.clinic import NOW, at
from tests.practice import TABLE, practice

CARE = Table([*TABLE, Treatment("presso", "Presso", 30, rooms=("Salle 4",))])
PAIRS = [["drainage", "presso"], ["kine", "laser-*"]]
BOTH = "je suis Camille Martin, une presso et un drainage jeudi à 10h avec Marie"


@pytest.fixture
def clinic():
    grid = practice(table=CARE, combinations=PAIRS, max_upcoming=2, max_sessions=20)
    with Harness(grid.clinic, grid, NOW) as harness:
        yield harness


def written(clinic):
    return sorted((entry.start, entry.room, *entry.treatments) for entry in clinic.sheet.ours())


def visit(first, second):
    return [(at(first), "Marie", "drainage"), (at(second), "Salle 4", "presso")]


@pytest.fixture
def booked(camille):
    assert "puis Presso à 11h00" in camille.says(BOTH).text
    assert camille.says("oui").event("booked")
    return camille


def test_each_treatment_is_written_in_its_own_column_in_the_listed_order(clinic, booked):
    assert written(clinic) == visit("Thu 10:00", "Thu 11:00")


def test_two_practitioners_follow_one_another(clinic, camille):
    assert "puis Laser maillot à 10h30 avec Dr Roy" in camille.says("kiné et laser maillot jeudi à 10h").text


def test_one_practitioner_who_can_do_both_keeps_one_entry(clinic, camille):
    camille.says("je suis Camille Martin, kiné et laser antalgique jeudi à 10h")
    camille.says("oui")

    assert written(clinic) == [(at("Thu 10:00"), "Thomas", "kine", "laser-antalgique")]


def test_a_start_is_offered_only_if_the_second_room_is_free(clinic, camille):
    clinic.sheet.write("Thu 11:00", "Paul Durand presso", "Salle 4")
    clinic.wait()

    assert at("Thu 10:00") not in [slot.start for slot in camille.says(BOTH).offered]


def test_half_a_visit_is_not_written(clinic, camille):
    camille.says(BOTH)
    clinic.sheet.write("Thu 11:00", "Paul Durand presso", "Salle 4")

    reply = camille.says("oui")

    assert reply.event("conflict") and reply.offered and not written(clinic)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("déplacer mon rendez-vous à vendredi 14h", visit("Fri 14:00", "Fri 15:00")),
        ("finalement plutôt à 10h30", visit("Thu 10:30", "Thu 11:30")),
        ("annulez mon rendez-vous", []),
        ("annulez la presso", visit("Thu 10:00", "Thu 11:00")[:1]),
    ],
)
def test_the_visit_is_changed_as_one_unless_a_treatment_is_named(clinic, booked, text, expected):
    booked.says(text)
    booked.says("oui")

    assert written(clinic) == expected


def test_it_has_one_reminder_whose_buttons_act_on_all_of_it(clinic, booked):
    assert len(clinic.wait("2027-01-12T10:00").messages) == 1
    booked.taps("button.cancel")
    booked.says("oui")

    assert not written(clinic)


def test_it_counts_once_towards_the_limit(booked):
    assert booked.says("je voudrais aussi un botox vendredi à 10h").offered


def test_a_course_of_such_visits(clinic, camille):
    camille.says("je suis Camille Martin, 2 séances de drainage et presso le jeudi à 10h avec Marie")
    camille.says("oui")

    assert written(clinic) == visit("Thu 10:00", "Thu 11:00") + visit("next Thu 10:00", "next Thu 11:00")
    assert camille.says("il m'en reste combien ?").said("course.left", count="2 séances", of=2)


def test_a_pattern_stands_for_any_code_that_it_matches():
    policy = practice(combinations=[*PAIRS, ["laser-*", "LASER-*"]]).clinic.policy
    lasers = ("laser-maillot", "laser-antalgique")

    assert listed_order(CARE, ["laser-maillot", "kine"], policy) == ("kine", "laser-maillot")
    assert listed_order(CARE, lasers, policy) == lasers
    assert listed_order(CARE, ["botox", "kine"], policy) is None


@pytest.mark.parametrize("row", [{"rooms": ("Salle 9",)}, {"duration": 600}])
def test_a_pair_that_can_never_fit_is_reported(row):
    table = Table(replace(each, **row) if each.code == "presso" else each for each in CARE)
    grid = practice(table=table, combinations=PAIRS)

    assert [each.about for each in combination_problems(grid.read(), grid.clinic)] == ["Drainage + Presso"]
