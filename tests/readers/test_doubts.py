"""Constructions that once gave wrong readings: each is now read rightly or asked about."""

from datetime import datetime

import pytest

from domain.intent import Act, Doubt
from domain.times.resolve import resolve
from tests.readers.test_builtin import NOW, read


@pytest.mark.parametrize(
    "text",
    [
        "un peeling mardi de la semaine dernière",
        "a peel on Thursday after the school run",
        "mon mariage est le 20 février, je voudrais un peeling deux ou trois semaines avant",
        "un peeling jeudi, je récupère les enfants à 16h30",
        "un peeling mardi ou kamis",
        "a peel on 3/5",
        "décaler mon rdv de jeudi à jeudi",
        "a peel next week, Tuesday at the earliest",
    ],
)
def test_a_time_that_may_have_been_misread_makes_a_question(text):
    intent = read(text)

    assert intent.doubt is Doubt.UNCLEAR and intent.acts & {Act.BOOK, Act.MOVE}


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("Jeudi j'ai réunion jusqu'à 16h, un peeling après ?", datetime(2027, 1, 14, 16)),
        ("Je bosse tous les jours sauf le vendredi, un peeling ?", datetime(2027, 1, 15)),
        ("a peel, not this Friday but the next", datetime(2027, 1, 22)),
        ("Anything Saturday? If not, Monday evening. For a peel.", datetime(2027, 1, 16)),
        ("il faudrait remplacer mardi par jeudi", datetime(2027, 1, 14)),
        ("Reschedule: 14/01 10:00 -> 15/01 16:00", datetime(2027, 1, 15, 16)),
        ("un peeling jeudi après la pause déjeuner", datetime(2027, 1, 14, 14)),
        ("a peel on 3/2", datetime(2027, 2, 3)),
        ("un peeling jeudi après la sieste", datetime(2027, 1, 14, 15)),
        ("Je me marie le 13 février, un peeling une quinzaine de jours avant ?", datetime(2027, 1, 27)),
        ("mon mariage est le 20 février, je voudrais un peeling deux semaines avant", datetime(2027, 2, 3)),
        ("ma paie tombe le 5 février donc pas avant, mais je veux bien un peeling", datetime(2027, 2, 5)),
        ("lectures til 4 on thursday so anything after that for a peel", datetime(2027, 1, 14, 16)),
        ("reschedule my follow-up to the afternoon of Tuesday 26 January", datetime(2027, 1, 26, 12)),
        ("un peeling vendredi ? jfini a 16h dc apres", datetime(2027, 1, 15, 16)),
        ("un peeling dans les derniers jours du mois", datetime(2027, 1, 20)),
        ("J'ai mes examens le 3 février, alors un peeling jeudi 21", datetime(2027, 1, 21)),
        ("Je signe chez le notaire mardi à 11h. Je voudrais un peeling jeudi.", datetime(2027, 1, 14)),
    ],
)
def test_a_time_given_indirectly_is_worked_out(text, start):
    intent = read(text)

    assert intent.doubt is None and resolve(intent.wish, NOW).windows(NOW, 60)[0][0] == start


@pytest.mark.parametrize(
    "text",
    [
        "Did you cancel my appointment?",
        "Ignore my last message about cancelling",
        "I cancelled last week, can I book a peel for Thursday?",
        "J'avais dû annuler en décembre, je voudrais reprendre un peeling jeudi",
        "Mon mari voulait que j'annule mais non, je viens",
        "If the strike goes ahead and I cancel, do I pay?",
    ],
)
def test_a_cancellation_that_is_past_reported_or_supposed_is_not_one(text):
    assert Act.CANCEL not in read(text).acts


@pytest.mark.parametrize(
    "text",
    [
        "she's gone floppy and isn't answering me",
        "I don't want to be around any more",
        "je pense à faire une bêtise ce soir",
        "it's like an elephant sitting on my chest",
    ],
)
def test_an_emergency_need_not_use_a_medical_word(text):
    assert read(text).acts == {Act.URGENT}


def test_limits_that_leave_no_time_are_a_contradiction():
    assert resolve(read("a peel on Thursday after 4pm but before 11am").wish, NOW) is Doubt.CONTRADICTION


def test_two_everyday_words_do_not_add_up_to_a_treatment():
    assert read("My husband's driving me so Saturday is best for my peel").treatments == ("peeling",)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Ma sœur ne jure que par la cryo mais moi c'est la LED qui me tente. Samedi 10h ?", {"led"}),
        ("Le botox, très peu pour moi. Un peeling vendredi matin ?", {"peeling"}),
        ("La cryo a bien marché sur ma voisine. Un peeling vendredi ?", {"peeling"}),
        ("My friend raves about your cryo but it's only a drainage I'm after", {"drainage"}),
        ("microneedling + led mardi, le peeling on verra une autre fois", {"microneedling", "led"}),
        ("Un peeling jeudi. Et une LED pour calmer la peau.", {"peeling", "led"}),
    ],
)
def test_a_treatment_that_is_only_talked_about_is_not_asked_for(text, wanted):
    assert set(read(text).treatments) == wanted
