"""The other side answers each of our messages by itself."""

from itertools import count, cycle

import pytest

from tests.clinic import at
from tests.conversations.steps import book

RESPONDERS = {
    "thanks": lambda: cycle(["Merci !"]),
    "greeting": lambda: cycle(["Bonjour"]),
    "several courtesies": lambda: cycle(["Merci", "Bonjour", "Merci beaucoup", "👍"]),
    "away": lambda: cycle(["Je suis absente jusqu'à lundi, je vous réponds dès mon retour."]),
    "a request": lambda: cycle(["Pour prendre rendez-vous, laissez-nous un message"]),
    "a question": lambda: cycle(["Quelle est votre adresse ?"]),
    "numbered": lambda: (f"Quelle est votre adresse ? (ticket {n})" for n in count(48100)),
    "an emergency": lambda: cycle(["Si vous avez une douleur dans la poitrine, c'est une urgence"]),
}


def rounds(patient, texts, most=25):
    return next((n for n in range(most) if not patient.says(next(texts)).text), most)


@pytest.mark.parametrize("kind", RESPONDERS)
@pytest.mark.parametrize("opening", [None, "un peeling jeudi à 15h"])
def test_the_exchange_ends_by_itself_and_books_nothing(clinic, camille, kind, opening):
    if opening:
        camille.says(opening)

    assert rounds(camille, RESPONDERS[kind]()) <= 12
    assert clinic.sheet.writes == []


def test_the_silence_is_recorded_and_ends_with_anything_new(camille):
    assert rounds(camille, cycle(["Merci !"])) == 4
    assert camille.says("Merci !").event("silent")["rule"] == "automatic_responder"

    assert book(camille).event("booked")


def test_the_same_question_is_answered_again_later(clinic, camille):
    rounds(camille, cycle(["Quelle est votre adresse ?"]))
    clinic.wait(at("Mon 10:01"))

    assert camille.says("Quelle est votre adresse ?").text


def test_a_patient_who_pages_through_times_or_tries_other_hours_is_always_answered(camille):
    camille.says("un peeling la semaine prochaine")

    assert all(camille.says("un autre jour").text for _ in range(5))
    assert all(camille.says(f"un peeling le 21 à {hour}h").text for hour in (10, 11, 14, 15, 16))
