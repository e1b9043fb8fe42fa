"""How many sessions a course has, before the yes and after it."""

from datetime import time, timedelta

import pytest

from bot.testing import Harness
from tests.clinic import NOW, at
from tests.practice import practice

pytestmark = pytest.mark.slow

WEEKS = [day for n in range(40) if (day := NOW.date() + timedelta(n)).weekday() < 5]
SIX = "je suis Camille Martin, 6 séances de kiné le mardi et le jeudi à 17h à partir du 18"


@pytest.fixture
def clinic():
    grid = practice(days=WEEKS, max_sessions=20)
    with Harness(grid.clinic, grid, NOW) as harness:
        yield harness


def starts(clinic):
    return sorted(entry.start for entry in clinic.sheet.ours())


def play(patient, *texts):
    for text in texts:
        reply = patient.says(text)
        assert not reply.handoff, text
    return reply


@pytest.mark.parametrize(
    ("texts", "count"),
    [
        (["j'ai 8 séances de kiné à faire, 2 par semaine", "Camille Martin", "oui"], 8),
        (["mon fils a 4 séances de kiné à faire", "Tom Martin", "oui"], 4),
        (["kiné 2 fois par semaine pendant 3 semaines", "Camille Martin", "oui"], 6),
        (["des séances de kiné tous les mardis jusqu'à fin janvier", "Camille Martin", "oui"], 3),
        ([SIX, "il en faut 8 pas 6", "oui pour les 8 séances"], 8),
        ([SIX, "oui pour les 8 séances"], 0),
        ([SIX, "ajoutez en 2", "oui"], 8),
        ([SIX, "juste les 3 premières pour l'instant", "oui"], 3),
        ([SIX, "enlevez les deux dernières", "oui"], 4),
        ([SIX, "non, une seule séance pour commencer", "1", "oui"], 1),
        ([SIX, "oui", "je voudrais rajouter 2 séances", "oui"], 8),
        ([SIX, "oui", "en fait il m'en faut 8 en tout", "oui"], 8),
        ([SIX, "oui", "annulez les deux dernières", "oui"], 4),
        ([SIX, "oui", "annulez celles de février", "oui"], 4),
        ([SIX, "oui", "annulez toutes les séances sauf la première", "oui"], 1),
        ([SIX, "oui", "je voudrais garder seulement les 2 premières", "oui"], 2),
        ([SIX, "oui", "annulez tout à partir du 25", "oui"], 2),
        ([SIX, "oui", "finalement 4 séances suffiront", "oui"], 4),
        ([SIX, "oui", "5 séances suffiront, vous pouvez enlever la dernière ?", "oui"], 5),
        (["je voudrais planifier mes 3 premières séances de kiné", "Camille Martin", "oui"], 3),
        (["kiné jeudi", "1", "Camille Martin", "oui, et les deux suivantes ?", "oui"], 3),
        ([SIX, "oui", "merci pour les 6 séances !", "oui"], 6),
        ([SIX, "oui", "je dois annuler 2 séances, le 21 et le 26", "oui"], 4),
        ([SIX, "oui", "annulez la 4e séance", "oui", "et remplacez-la par une autre à la fin", "oui"], 6),
        ([SIX, "oui", "j'arrête, annulez tout", "oui"], 0),
    ],
)
def test_the_number_of_sessions(clinic, camille, texts, count):
    play(camille, *texts)

    assert len(starts(clinic)) == count


def test_added_sessions_come_after_the_last_and_keep_its_days(clinic, camille):
    play(camille, SIX, "oui", "je voudrais rajouter 2 séances", "oui")

    assert starts(clinic)[-2:] == [at(day) + timedelta(weeks=4) for day in ("Tue 17:00", "Thu 17:00")]


@pytest.mark.parametrize(
    "text", ["pas les jeudis, plutôt le vendredi", "on peut faire vendredi à la place du jeudi ?"]
)
def test_one_weekday_is_changed_and_the_other_kept(clinic, camille, text):
    play(camille, SIX, text, "oui")

    assert {start.weekday() for start in starts(clinic)} == {1, 4}


def test_two_lines_are_changed_in_one_message(clinic, camille):
    play(camille, SIX, "la première plutôt à 10h et la dernière à 11h", "oui")

    assert [start.hour for start in starts(clinic)] == [10, 17, 17, 17, 17, 11]


def test_a_day_that_no_longer_suits_moves_that_session_alone(clinic, camille):
    play(camille, SIX, "oui")
    before = set(starts(clinic))
    play(
        camille,
        "le 26 je suis en formation, on peut mettre cette séance le mercredi 27 à la même heure ?",
        "oui",
    )

    assert [start.day for start in sorted(before ^ set(starts(clinic)))] == [26, 27]


def test_a_new_rhythm_is_for_the_course_that_is_booked(clinic, camille):
    play(camille, SIX.replace("6", "4", 1), "oui", "je voudrais passer à une fois par semaine", "oui")

    assert len({start.isocalendar().week for start in starts(clinic)}) == len(starts(clinic)) == 4


@pytest.mark.parametrize(
    "no",
    [
        "mais non, je ne veux pas de séances en plus",
        "NON. Ne réservez rien de plus",
        "laissez tomber, je garde mes 6 séances",
    ],
)
def test_more_sessions_can_be_refused(clinic, camille, no):
    assert play(camille, SIX, "oui", "rajoutez 2 séances", no).event("dropped")


def test_an_offer_refused_beside_another_request_does_not_come_back(clinic, camille):
    reply = play(
        camille, SIX, "oui", "rajoutez 2 séances", "Non ! Je veux annuler la séance du 4 février", "oui"
    )

    assert reply.event("cancelled") and reply.awaiting is None


def test_a_session_named_ahead_of_the_verb_moves_alone(camille):
    reply = play(camille, SIX, "oui", "la dernière séance, c'est possible de l'avancer ?")

    assert reply.awaiting == "choice"


@pytest.mark.parametrize("text", ["9h c'est trop tôt pour moi, plutôt l'après-midi", "9h c'est trop tôt"])
def test_an_hour_that_is_too_early_is_left(clinic, camille, text):
    play(camille, SIX.replace("17h", "9h"), text, "oui")

    assert len(starts(clinic)) == 6 and all(start.time() > time(9) for start in starts(clinic))
