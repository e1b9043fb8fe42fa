"""Messages that bear on what was just arranged."""

from datetime import time

import pytest

from domain.intent import Act, Awaiting, Line, Topic
from domain.wish import FRIDAY, THURSDAY, TUESDAY, Day, When, Wish
from tests.readers.clinics import read, requests


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("je me suis trompé de jour, c'est jeudi", Wish.of(Day(THURSDAY))),
        ("oops wrong day, I meant Thursday", Wish.of(Day(THURSDAY))),
        ("finalement plutôt jeudi", Wish.of(Day(THURSDAY))),
        ("une heure plus tard c'est possible ?", Wish.of(When(later_by=60))),
    ],
)
def test_another_time_corrects_the_booking(text, wish):
    intent = read(text)

    assert (intent.acts, intent.corrects, intent.wish) == ({Act.MOVE}, True, wish)


def test_another_treatment_corrects_it_and_one_more_does_not():
    assert read("finalement je préfère un soin du visage à la place").corrects
    assert not read("en fait je voudrais aussi un drainage vendredi").corrects


def test_a_name_is_corrected():
    intent = read("pardon, mon nom c'est Alexandra Rivière")

    assert (intent.name, intent.corrects, intent.acts) == ("Alexandra Rivière", True, set())


def test_letting_it_drop():
    assert read("j'ai changé d'avis, laissez tomber").gives_up


@pytest.mark.parametrize("text", ["finalement je serai là", "actually I'll be there after all"])
def test_coming_after_all_keeps_the_appointment(text):
    intent = read(text, Awaiting.CHOICE)

    assert intent.keeps and not intent.wish


@pytest.mark.parametrize(
    ("text", "same", "treatments"),
    [
        ("le même soin que la dernière fois et une LED en plus", True, ("led",)),
        ("what I had last time, plus an LED", True, ("led",)),
        ("the same treatment as last time please", True, ()),
        ("un peeling comme la dernière fois", False, ("peeling",)),
    ],
)
def test_the_last_treatment_may_come_with_another(text, same, treatments):
    intent = read(text)

    assert (intent.acts, intent.same_as_last, intent.treatments) == ({Act.BOOK}, same, treatments)


def test_a_choice_and_a_question_are_both_read():
    by_time = read("le 20 à 11h ça me va. Il faut que je me rase avant ?", Awaiting.CHOICE)
    by_rank = read("2 et c'est où ?", Awaiting.CHOICE)

    assert (by_time.wish, by_time.topics) == (Wish.of(When(Day(day=20), at=time(11))), (Topic.PREPARATION,))
    assert (by_rank.ordinal, by_rank.topics) == (2, (Topic.ADDRESS,))


@pytest.mark.parametrize(("read_back", "act"), [(Act.BOOK, Act.CONFIRM), (Act.CANCEL, Act.DECLINE)])
def test_a_promise_to_come_is_judged_by_what_was_read_back(read_back, act):
    assert read("oui je serai là", Awaiting.CONFIRMATION, read_back=read_back).acts == {act}


def test_an_answer_about_cancelling_does_not_make_a_booking_a_cancellation():
    said = Line("assistant", "Vous pouvez annuler jusqu'à la veille.\nPeeling, jeudi à 15 h.\nJe réserve ?")

    assert read("oui je serai là", Awaiting.CONFIRMATION, history=(said,)).acts == {Act.CONFIRM}


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Hola, quiero una cita para un peeling el jueves 14", True),
        ("Guten Tag, ich möchte einen Termin am Freitag", True),
        ("Здравствуйте, хочу записаться", True),
        ("gracias, jeudi 15h pour le peeling", False),
    ],
)
def test_a_third_language_is_flagged_and_not_half_read(text, foreign):
    intent = read(text)

    assert (intent.foreign, bool(intent.treatments or intent.wish)) == (foreign, not foreign)


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("annulez mon rdv de mardi et décalez celui de jeudi à vendredi", [Act.CANCEL, Act.MOVE]),
        ("décalez mon rdv de mardi à mercredi et réservez-moi un drainage vendredi", [Act.MOVE, Act.BOOK]),
    ],
)
def test_two_changes_keep_their_own_days(text, acts):
    first, second = requests(read(text))

    assert [first.acts, second.acts] == [{act} for act in acts]
    assert (first.appointment, second.wish) == (Wish.of(Day(TUESDAY)), Wish.of(Day(FRIDAY)))


@pytest.mark.parametrize(
    ("text", "treatments"),
    [
        ("je voudrais une LED, euh non pardon, un drainage", ("drainage",)),
        ("Une LED jeudi. Un drainage plutôt, pas de LED. Toujours jeudi.", ("drainage",)),
        ("je voudrais une LED et enfin un drainage", ("led", "drainage")),
    ],
)
def test_a_treatment_that_is_taken_back_is_not_booked(text, treatments):
    assert read(text).treatments == treatments
