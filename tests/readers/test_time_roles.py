"""Which of a message's times are wanted, and what they count from. All are said on Monday 11 January."""

from datetime import datetime

import pytest

from domain.intent import Doubt
from domain.times.resolve import wanted_by
from tests.readers.test_builtin import NOW, read


def windows(text):
    intent = read(text)
    assert intent.doubt is None
    return ", ".join(
        f"{start:%d/%m}" if (end - start).days == 1 else f"{start:%d/%m %H:%M}-{end:%H:%M}"
        for start, end in _by_day(wanted_by(intent, NOW).windows(NOW, 60))
    )


def _by_day(spans):
    for start, end in spans:
        for day in range(start.toordinal(), end.toordinal() + 1):
            first, last = max(start, datetime.fromordinal(day)), min(end, datetime.fromordinal(day + 1))
            if first < last:
                yield first, last


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Escrime mardi, couture mercredi. Je voudrais un peeling vendredi.", "15/01"),
        ("My aunt lands on Tuesday. Could I have a peel on Friday?", "15/01"),
        ("Un peeling du 18 au 20 janvier, le 19 excepté", "18/01, 20/01"),
        ("A peel between the 18th and the 20th. Tuesday's out.", "18/01, 20/01"),
        ("Mon peeling de mardi serait mieux jeudi, on peut le décaler ?", "14/01"),
        ("Je voudrais déplacer mon rendez-vous. Il passerait du 13 au 20.", "20/01"),
        ("Un peeling mercredi, ou jeudi si mercredi est plein", "13/01, 14/01"),
        ("Evening! Could I book a peel on Tuesday?", "12/01"),
    ],
)
def test_only_the_days_asked_for_are_wanted(text, expected):
    assert windows(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ma cure finit le 23. Je voudrais un drainage le lundi qui suit.", "25/01"),
        ("A facial this Saturday, failing that the Saturday after.", "16/01, 23/01"),
        ("The party is on Friday the 22nd. Can I book a facial two days before?", "20/01"),
        ("Mes examens finissent le 18 mars. Je voudrais un peeling le 23.", "23/03"),
        ("A peel in mid February, say the 16th to the 17th", "16/02, 17/02"),
        ("Un peeling la semaine prochaine, plutôt en début de semaine", "18/01, 19/01, 20/01"),
        ("A peel on the 19th, 20th or 26th", "19/01, 20/01, 26/01"),
        ("A peel no earlier than 19 January and no later than 20 January", "19/01, 20/01"),
        ("Mon peeling est demain à 10h, on peut le reculer de deux heures ?", "12/01 12:00-12:30"),
    ],
)
def test_a_time_counts_from_the_one_named_before_it(text, expected):
    assert windows(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Un peeling jeudi avant mon dentiste à 14h", "14/01 00:00-14:00"),
        ("A peel on Thursday, once I knock off at 5", "14/01 17:00-00:00"),
        ("A peel on Thursday, nothing earlier than 3 as I'll be asleep", "14/01 15:00-00:00"),
        (
            "Un peeling jeudi. Mon car arrive à 10h et repart à midi, donc entre les deux.",
            "14/01 10:00-12:00",
        ),
        ("A peel on Thursday, 9 till 12", "14/01 09:00-12:00"),
        (
            "Un peeling jeudi, le matin jusqu'à 11h ou le soir à partir de 18h",
            "14/01 06:00-11:00, 14/01 18:00-22:00",
        ),
        ("A peel on the 20th, or the 22nd before noon", "20/01, 22/01 00:00-12:00"),
        ("A peel please, I'm off Tuesday and I'm off Thursday morning", "12/01, 14/01 06:00-12:00"),
    ],
)
def test_hours_go_with_their_own_day_and_limit(text, expected):
    assert windows(text) == expected


@pytest.mark.parametrize("text", ["un peeling le samedi ou alors le soir", "un peeling le soir ou le samedi"])
def test_a_day_and_an_hour_joined_by_or_are_two_choices(text):
    assert {"14/01 17:00-22:00", "16/01"} <= set(windows(text).split(", "))


@pytest.mark.parametrize(
    "text",
    [
        "un peeling jeudi matin à 16h",
        "un peeling jeudi avant 10h mais pas avant 15h",
        "un peeling demain, puisque demain c'est samedi",
    ],
)
def test_a_time_that_contradicts_itself_makes_a_question(text):
    intent = read(text)

    assert intent.doubt or isinstance(wanted_by(intent, NOW), Doubt)


@pytest.mark.parametrize("frame", ["je voudrais {}", "Bonjour, {}", "je dois {}, merci"])
@pytest.mark.parametrize("verb", ["déplacer", "reporter", "avancer"])
def test_the_day_that_a_plain_move_leads_to_is_the_new_one(frame, verb):
    for thing in ("mon rendez-vous", "mon peeling", "le rdv"):
        for day in ("au 27", "au 27 janvier", "au mercredi 27", "au 27/01"):
            assert windows(frame.format(f"{verb} {thing} {day}")) == "27/01"
