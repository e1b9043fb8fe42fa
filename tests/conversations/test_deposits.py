"""Deposits, and appointments that were missed."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from bot.testing import Harness
from domain.treatment import Table
from tests.clinic import CAMILLE, DAYS, GREEN, NOW, TABLE, Grid, settings
from tests.conversations.steps import book, reach_read_back

RED = "#FF9999"
WITH_DEPOSIT = Table(replace(each, deposit="30") if each.code == "peeling" else each for each in TABLE)


@pytest.fixture
def opened():
    with ExitStack() as stack:

        def open_one(*past, **sections):
            clinic = settings(colours={"came": [GREEN], "missed": [RED]}, **sections)
            grid = Grid.blank(clinic, WITH_DEPOSIT, DAYS, ["Salle 1"])
            for day, (text, colour) in zip(("Mon", "Tue", "Wed"), past, strict=False):
                grid.write(f"last {day} 10:00", f"{text} - 06 39 98 00 01")
                grid.paint(grid.cell(f"last {day} 10:00").place, colour)
            return stack.enter_context(Harness(clinic, grid, NOW)).patient(CAMILLE)

        yield open_one


def test_the_deposit_and_the_clinics_words_come_before_any_yes(opened):
    camille = opened(("Camille Martin - LED", "none"), deposits={"fr": "Par virement {svp}."})

    for reply in (camille.says("un peeling jeudi à 15h"), camille.says("1")):
        assert "30\xa0€" in reply.text and "Par virement {svp}." in reply.text


def test_a_move_and_other_treatments_ask_for_none(opened):
    camille = opened()
    book(camille)

    for request in ("plutôt vendredi", "je voudrais aussi une LED samedi"):
        assert "compte" not in reach_read_back(camille, request).text
        camille.says("oui")


def test_asking_how_to_pay_is_no_word_of_a_payment(opened):
    camille = opened()
    reach_read_back(camille)

    assert not camille.says("Oui. L'acompte je peux le régler sur place ?").event("paid")


def test_word_of_a_payment_reaches_reception_and_stops_nothing(opened):
    camille = opened()
    book(camille)

    reply = camille.says("j'ai payé l'acompte")

    assert "j'ai payé l'acompte" in reply.desk and "jeudi 14" in reply.desk
    assert not reply.handoff and reply.event("paid")


@pytest.mark.parametrize(
    ("second", "limit", "handoff"),
    [
        (("Camille Martin - LED", RED), 2, "no_shows"),
        (("Camille Martin - LED - pas venue", "none"), 2, "no_shows"),
        (("Camille Martin - LED - annulé", "none"), 2, None),
        (("Camille Martin - LED", GREEN), 2, None),
        (("Léa Martin - LED", RED), 2, None),
        (("Camille Martin - LED", RED), None, None),
    ],
)
def test_a_person_who_missed_too_many_books_through_reception(opened, second, limit, handoff):
    camille = opened(("Camille Martin - LED - absente", "none"), second, policy={"max_no_shows": limit})

    assert camille.says("je m'appelle Camille Martin, un peeling jeudi").handoff == handoff


def test_a_missed_appointment_is_no_history(opened):
    camille = opened(("Camille Martin - LED", GREEN), ("Camille Martin - peeling", RED))

    assert camille.says("le même soin que la dernière fois").event("offered")["treatment"] == "led"


@pytest.mark.parametrize(
    ("text", "handed_over"),
    [
        ("y a un acompte pour le peeling ?", False),
        ("faut payer d'avance pour la LED ?", False),
        ("l'acompte du peeling c'est combien ?", False),
        ("l'acompte est remboursé ?", True),
    ],
)
def test_the_table_says_whether_there_is_a_deposit_and_nothing_more(opened, text, handed_over):
    assert bool(opened().says(text).handoff) is handed_over
