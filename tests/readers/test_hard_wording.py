"""Wordings that look like one thing and mean another."""

from datetime import date, datetime

import pytest

from bot.testing.contracts.reader import NOW
from domain.intent import Act, Awaiting, Doubt
from domain.times.resolve import resolve
from tests.readers.clinics import read


@pytest.mark.parametrize(
    ("text", "yes"),
    [
        ("perhaps it is", False),
        ("maybe it works", False),
        ("ok goodbye", False),
        ("oui, en espérant que je puisse me libérer", False),
        ("oui, faut voir ce qu'en dit le bureau", False),
        ("oui c'est parfait, mon mari tranchera", False),
        ("yes, goodbye", True),
        ("Yes please, can't wait!", True),
        ("oui svp et encore dsl", True),
        ("D'accord annulez quand même", True),
    ],
)
def test_a_doubtful_yes_is_none_and_a_warm_one_is_one(text, yes):
    acts = read(text, Awaiting.CONFIRMATION).acts

    assert (Act.CONFIRM in acts) is yes and Act.DECLINE not in acts


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("mercredi, et je ne veux rien le matin", (13, 15), (13, 10)),
        ("jeudi plus tard que 9h30", (14, 15), (14, 9)),
        ("vous n'auriez rien samedi ?", (16, 10), (14, 10)),
        ("I can't do anything before Thursday", (14, 10), (13, 10)),
        ("mercredi 14h, et si c'est pris vendredi 10h", (15, 10), (13, 10)),
        ("mardi ou jeudi, mais si c'est jeudi pas avant 15h", (12, 10), (14, 10)),
        ("en semaine après 18h, ou le samedi", (16, 10), (13, 10)),
    ],
)
def test_a_negation_or_a_second_choice_keeps_its_scope(text, inside, outside):
    intent = read(text, Awaiting.TIME)
    windows = resolve(intent.wish, NOW).windows(NOW, 60)

    def admits(day, hour):
        return any(start <= datetime(2027, 1, day, hour) < end for start, end in windows)

    assert not intent.doubt and admits(*inside) and not admits(*outside)


@pytest.mark.parametrize(
    "text",
    [
        "l'année prochaine",
        "mardi au saut du lit",
        "next week, towards the end",
        "pas le matin sauf le samedi",
    ],
)
def test_words_left_over_in_a_time_make_a_question(text):
    assert read(text, Awaiting.TIME).doubt is Doubt.UNCLEAR


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("can you confirm that I have an appointment on February 2 at 4?", {Act.LIST}),
        ("C'est quand, mon rendez-vous ?", {Act.LIST}),
        ("bonjour mes rdv svp", {Act.LIST}),
        ("can you undo my booking", {Act.CANCEL}),
        ("25 min de retard, ça vaut le coup que je vienne ?", {Act.LATE, Act.QUESTION}),
    ],
)
def test_what_is_asked(text, acts):
    assert read(text).acts == acts


def test_a_day_said_among_offers_at_the_turn_of_a_month_has_both_readings():
    wish = read("le 27 ou le 28", Awaiting.CHOICE).wish
    wanted = resolve(wish, NOW, anchor=datetime(2027, 2, 1, 10), focus=date(2027, 2, 1))

    assert [start.date() for start, _ in wanted.windows(NOW, 60)] == [date(2027, 1, 27), date(2027, 2, 27)]
