"""Times that are corrected, listed, explained or counted from another. All are said on Monday 11 January."""

import pytest

from adapters.readers.builtin import BuiltinReader
from adapters.readers.builtin.times.judge import Verdict
from domain.intent import Act
from tests.readers.test_builtin import read
from tests.readers.test_marks import CONTEXT, marks
from tests.readers.test_time_roles import windows


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Une LED jeudi à 10h... 11h pardon", "14/01 11:00-11:30"),
        ("Une LED jeudi 10h\n11h*", "14/01 11:00-11:30"),
        ("A peel on the 19th please\n*21st", "21/01"),
        ("A peel on the 19th. On second thoughts the 21st", "21/01"),
        ("Une LED le 19. Je rectifie : le 21", "21/01"),
        ("a peel on the nineteenth no the twenty first at three", "21/01 15:00-15:30"),
    ],
)
def test_a_correction_takes_the_place_of_what_it_corrects(text, expected):
    assert windows(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Une LED :\n- mardi 19 le matin\n- jeudi 21 le soir", "19/01 06:00-12:00, 21/01 17:00-22:00"),
        ("Une LED\n- jeudi\n- 15h", "14/01 15:00-15:30"),
        ("Une LED du 18 au 21, sauf le 19 (chorale) et le 20 (piscine)", "18/01, 21/01"),
        ("A peel at 9:30 Tuesday or 2 on Thursday", "12/01 09:30-10:00, 14/01 14:00-14:30"),
        ("Une LED un samedi en février, le 13 ou le 20", "13/02, 20/02"),
    ],
)
def test_a_list_is_read_whole_and_no_further(text, expected):
    assert windows(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Une LED, pas demain, le jour d'après, le soir", "13/01 17:00-22:00"),
        ("Mon stage finit le 19. Une LED le lendemain ou le surlendemain", "20/01, 21/01"),
        ("Une LED l'avant-veille de la Saint-Valentin", "12/02"),
        ("Une LED trois semaines jour pour jour à compter d'aujourd'hui", "01/02"),
        ("Je peux venir samedi. Je veux réserver une LED samedi 23", "23/01"),
        ("Une LED jeudi, entre le car de 9h et le train de 11h", "14/01 09:00-11:00"),
        ("Grève jeudi. Mon peeling de 10h peut passer à 15h le même jour ?", "14/01 15:00-15:30"),
        ("My 3 o'clock on Thursday: could it be an hour later?", "14/01 16:00-16:30"),
    ],
)
def test_a_time_is_completed_by_the_one_it_leans_on(text, expected):
    assert windows(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Peeling du 19 → 26", "26/01"),
        ("Je dois décaler : jeudi 10h → 16h", "14/01 16:00-16:30"),
        ("je peux changer mardi pour jeudi ?", "14/01"),
    ],
)
def test_an_arrow_or_a_swap_leads_to_the_new_time(text, expected):
    assert Act.MOVE in read(text).acts and windows(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Une LED le mardi 19, une fois mes cartons finis", "19/01"),
        ("1) décaler mon rdv au mardi 19 2) le prix ?", "19/01"),
        ("Une LED jeudi, il me reste 3 séances sur les 10", "14/01"),
        ("Une LED jeudi, je suis une lève-tôt", "14/01"),
        ("morning I'd like a peel on Thursday at half past two", "14/01 14:30-15:00"),
        ("A peel on Thursday, mornings, I find it quieter", "14/01 06:00-12:00"),
        ("A peel on Thursday, 15 hours", "14/01 15:00-15:30"),
        ("Une LED d'ici mercredi soir", "11/01 09:00-00:00, 12/01, 13/01"),
        ("A peel on Thursday, I'm free 2-5", "14/01 14:00-17:00"),
    ],
)
def test_a_number_or_a_greeting_is_a_time_only_where_it_is_one(text, expected):
    assert windows(text) == expected


def test_a_month_that_is_too_soon_is_not_offered():
    assert windows("Un peeling, mais rien de possible avant mars").startswith("01/03")


@pytest.mark.parametrize(
    "text",
    [
        "A peel Thursday at 9. Well, we all know me. Thursday at 2.",
        "Une LED jeudi à 9h15 après l'école",
        "Une LED samedi mais pas celui-ci, chorale des enfants. Le suivant",
    ],
)
def test_two_times_that_cannot_both_be_meant_make_a_question(text):
    assert read(text).doubt


@pytest.mark.parametrize(("told", "asks"), [("le 3 mars", False), ("le 20", True)])
def test_a_doubt_on_a_told_day_is_a_question_only_if_it_changes_the_slots(monkeypatch, told, asks):
    monkeypatch.setattr("adapters.readers.builtin.times.judge.BY_CLUES", 0)
    monkeypatch.setattr("adapters.readers.builtin.times.judge.TRUST_IN_RULES", 0)
    text = f"Ma tante arrive {told}. Ce serait pour un peeling, plutôt la semaine prochaine"
    torn = marks(text, roles={told: Verdict.IGNORED, "la semaine prochaine": Verdict.WANTED})
    torn.roles[0, Verdict.REFUSED] = torn.roles[0, Verdict.IGNORED] - 0.1

    assert bool(BuiltinReader().parse(text, CONTEXT, marks=torn).doubt) is asks
