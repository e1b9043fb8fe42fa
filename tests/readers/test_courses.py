"""Courses of sessions, the waiting list, deposits and calendars."""

import pytest

from domain.intent import Act, Awaiting, Topic, Waiting
from domain.wish import FRIDAY, THURSDAY, Day, Part, When, Wish
from tests.readers.clinics import read


@pytest.mark.parametrize(
    ("text", "course"),
    [
        ("10 séances de drainage, deux par semaine, le soir", (10, 2, None)),
        ("une dizaine de séances de drainage le soir, 2 fois par semaine", (10, 2, None)),
        ("6 séances de LED tous les quinze jours, le soir", (6, None, 14)),
        ("une séance de LED toutes les 3 semaines le soir", (None, None, 21)),
        ("6 sessions of LED, twice a week, evenings", (6, 2, None)),
        ("I would like to book 6 physio sessions in the evening", (6, None, None)),
        ("a course of 5 peels every other week in the evening", (5, None, 14)),
    ],
)
def test_a_course_has_a_length_and_a_rhythm_which_are_no_times(text, course):
    intent = read(text)

    assert (intent.sessions, intent.per_week, intent.every_days) == course
    assert (intent.acts, intent.series) == ({Act.BOOK}, True)
    assert (intent.wish, intent.doubt) == (Wish.of(When(part=Part.EVENING)), None)


@pytest.mark.parametrize(
    "text",
    [
        "1 séance de led svp",
        "je fais du sport 3 fois par semaine, je voudrais un drainage jeudi",
        "j'ai déjà fait 3 séances, je voudrais une LED jeudi",
    ],
)
def test_one_session_is_no_course(text):
    intent = read(text)

    assert (intent.acts, intent.series, intent.sessions) == ({Act.BOOK}, False, None)


@pytest.mark.parametrize(
    ("text", "awaiting", "number"),
    [
        ("la 3e plutôt jeudi", Awaiting.CONFIRMATION, 3),
        ("the last one on Thursday instead", Awaiting.CONFIRMATION, -1),
        ("déplacer ma 4e séance à jeudi", None, 4),
    ],
)
def test_one_line_of_a_plan_is_changed(text, awaiting, number):
    intent = read(text, awaiting)

    assert (intent.session_number, intent.ordinal, intent.wish) == (number, None, Wish.of(Day(THURSDAY)))


@pytest.mark.parametrize("text", ["annulez toutes les séances restantes", "cancel the rest of my sessions"])
def test_all_that_remain(text):
    intent = read(text)

    assert (intent.acts, intent.all_remaining, intent.several) == ({Act.CANCEL}, True, True)


@pytest.mark.parametrize(
    ("text", "waiting", "wish"),
    [
        ("mettez-moi sur liste d'attente pour jeudi", Waiting.JOIN, Wish.of(Day(THURSDAY))),
        ("let me know if anything opens up on Friday", Waiting.JOIN, Wish.of(Day(FRIDAY))),
        ("appelez-moi s'il y a un désistement", Waiting.JOIN, Wish()),
        ("j'ai rdv le 20, prévenez-moi si une place se libère avant", Waiting.EARLIER, Wish()),
        ("je suis toujours sur la liste d'attente ?", Waiting.SEE, Wish()),
        ("retirez-moi de la liste d'attente", Waiting.LEAVE, Wish()),
        ("take me off the waiting list", Waiting.LEAVE, Wish()),
    ],
)
def test_the_waiting_list_books_moves_and_stops_nothing(text, waiting, wish):
    intent = read(text)

    assert (intent.acts, intent.waiting, intent.wish) == ({Act.WAIT, Act.QUESTION}, waiting, wish)


def test_the_waiting_list_may_be_a_second_choice():
    assert read("je voudrais un peeling jeudi, sinon mettez-moi sur liste d'attente").acts >= {
        Act.BOOK,
        Act.WAIT,
    }


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("il m'en reste combien ?", "asks_remaining"),
        ("how many sessions do I have left?", "asks_remaining"),
        ("j'ai payé l'acompte", "deposit_paid"),
        ("I've just sent the deposit", "deposit_paid"),
        ("ajoutez-le à mon agenda", "wants_calendar"),
        ("can you add it to my calendar", "wants_calendar"),
    ],
)
def test_an_errand_is_also_a_question_for_reception(text, field):
    intent = read(text)

    assert getattr(intent, field) and intent.topics == (Topic.OTHER,)
    assert intent.acts - {Act.LIST} == {Act.QUESTION}


def test_a_deposit_not_yet_paid():
    assert not read("je n'ai pas encore payé l'acompte").deposit_paid


def test_an_english_ordinal_is_a_date_unless_a_plan_is_on_show():
    intent = read("move it to the 14th at 3 instead")

    assert intent.wish.options[0].day.day == 14 and intent.session_number is None
    assert read("the 3rd on Thursday instead", shows_plan=True).session_number == 3
