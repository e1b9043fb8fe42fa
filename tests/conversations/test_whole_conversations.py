"""Grumbles, couples, limits and stray questions, none of which needs reception."""

from datetime import time

import pytest

from tests.clinic import at
from tests.conversations import test_loose_words
from tests.conversations.steps import book, reach_read_back
from tests.conversations.test_loose_words import course, each

pytestmark = pytest.mark.slow

PLAN = "4 séances de kiné le mardi et le vendredi à 10h"
COUPLE = "deux rdv de kiné, un pour moi et un pour mon mari, vendredi 22 le matin"
clinic, paul = test_loose_words.clinic, test_loose_words.paul


def hours(reply):
    return sorted({slot.start.time() for slot in reply.offered})


def starts(clinic):
    return sorted(entry.start for entry in clinic.sheet.ours())


@each(
    "9h c'est tôt mais bon, oui", "9h c'est un peu juste mais je prends", "9am is a bit early but fine, yes"
)
def test_a_grumble_does_not_void_a_yes(clinic, paul, text):
    reach_read_back(paul, "kiné jeudi à 9h")

    assert paul.says(text).event("booked")
    assert starts(clinic) == [at("Thu 9:00")]


@each("oui, même si c'est un peu tôt", "bof, enfin tant pis, oui", "c'est un peu tôt mais bon")
def test_a_grumble_asks_for_no_other_time(clinic, paul, text):
    reach_read_back(paul, "kiné jeudi à 11h")

    if not paul.says(text).event("booked"):
        paul.says("oui")
    assert starts(clinic) == [at("Thu 11:00")]


@each(
    "10h c'est tôt mais bon, oui",
    "non c'est tôt mais ok merci",
    "c'est trop tôt mais c'est bon",
    "oui mais c'est un peu tôt",
    "c'est tôt, si mon mari peut m'amener, mais ok",
    "c'est tôt, tant pis, c'est bon",
    "c'est un peu tôt mais ok ?",
)
def test_a_refusal_a_condition_or_another_hour_is_no_grumble(paul, text):
    reach_read_back(paul, "kiné jeudi à 11h")

    assert not paul.says(text).event("booked")


def test_a_bit_early_asks_for_later(paul):
    reach_read_back(paul, "kiné jeudi à 11h")

    assert hours(paul.says("c'est un peu tôt"))[0] > time(11)


@each("avec M. Thomas", "avec M Thomas", "mais pas avec Mme Marie")
def test_a_title_does_not_hide_the_practitioner(paul, text):
    assert {slot.room for slot in paul.says(f"kiné jeudi {text}").offered} == {"Thomas"}


@each("10h30 pour lui et 11h pour moi", "11h pour moi, 10h30 pour lui", "moi à 11h et mon mari à 10h30")
def test_each_of_a_couple_gets_their_own_hour(clinic, paul, text):
    paul.says(COUPLE)
    if paul.says(text).offered:
        paul.says("1")
    paul.says("Serge Roy")

    assert [slot.start for slot in paul.says("oui").offered] == [at("next Fri 11:00")]
    paul.says("1")
    paul.says("Anne Roy")
    assert not paul.says("oui").awaiting
    assert starts(clinic) == [at("next Fri 10:30"), at("next Fri 11:00")]


@pytest.mark.parametrize(
    ("texts", "start"),
    [
        (["Oui. Et pour moi aussi tant qu'à faire, à la même heure avec Marie ?"], "Thu 17:00"),
        (["oui, et un pour moi vendredi à la même heure"], "Fri 17:00"),
        (["oui", "et pour moi à la même heure"], "Thu 17:00"),
        (["oui", "et pour moi à 17h30"], "Thu 17:30"),
    ],
)
def test_the_second_persons_hour_counts_from_the_first(clinic, paul, texts, start):
    paul.says("rdv kiné pour mon mari Éric Simon jeudi à 17h avec Thomas")

    reply = [paul.says(text) for text in texts][-1]

    assert [slot.start for slot in reply.offered] == [at(start)]
    assert starts(clinic) == [at("Thu 17:00")]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Pardon, la dernière séance pourrait-elle être l'après-midi ?", 29),
        ("la 2e séance peut-elle être le jeudi ?", 21),
        ("celle du 26 pourrait-elle être l'après-midi ?", 26),
    ],
)
def test_asking_whether_a_session_could_be_at_another_time_moves_it(paul, text, day):
    course(paul)

    assert {slot.start.day for slot in paul.says(text).offered} == {day}
    paul.says("1")
    assert paul.says("oui").event("moved")


@each(
    "Demain c'est trop juste pour moi, on peut commencer la semaine prochaine ?",
    "demain ça fait court, on peut démarrer le 19 ?",
)
def test_a_plan_can_begin_later(clinic, paul, text):
    paul.says(PLAN)
    paul.says("Paul Durand")
    paul.says(text)
    paul.says("oui")

    assert starts(clinic)[0] == at("next Tue 10:00")


@pytest.mark.parametrize(
    ("first", "then", "since", "until"),
    [
        ("pas avant 11h", "je préfère le matin", time(11), time(12)),
        ("le matin", "pas avant 10h30", time(10, 30), time(12)),
        ("pas entre 12h et 16h", "l'après-midi", time(16), time(19)),
        ("après 17h", "plutôt le matin", time(9), time(12)),
        ("après 17h", "sinon après 14h", time(14), time(19)),
    ],
)
def test_a_later_wish_narrows_a_limit_unless_it_contradicts_it(paul, first, then, since, until):
    paul.says(f"kiné {first}")

    offered = hours(paul.says(f"{then}, la semaine prochaine"))

    assert offered and since <= offered[0] and offered[-1] < until


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("je finis le taf à 17h30", time(18)),
        ("je travaille jusqu'à 17h30", time(18)),
        ("à partir de 17h30", time(17, 30)),
        ("je finis à 17h donc à partir de 17h30", time(17, 30)),
    ],
)
def test_the_end_of_work_leaves_time_for_the_journey(paul, text, first):
    assert hours(paul.says(f"kiné jeudi, {text}"))[0] == first


def test_a_place_on_the_day_of_ones_appointment_is_waited_for(clinic, paul):
    book(paul, "kiné le 21 à 17h")
    clinic.wait(at("Tue 9:00"))

    reply = paul.says(
        "j'ai rdv le 21 à 17h, si une place se libère le matin du même jour pouvez-vous me prévenir ?"
    )

    assert {slot.start.day for slot in reply.offered} == {21} and hours(reply)[-1] < time(12)


@each("Marie a de la place jeudi 21 ?", "Thomas a de la place le 22 ?")
def test_a_place_with_a_practitioner_is_a_booking(paul, text):
    assert paul.says(text).awaiting == "treatment"


@each(
    "mathis leroy mon nom",
    "mathis leroy, c'est mon nom",
    "mathis leroy",
    "leroy c'est mon nom de famille",
    "mon nom de famille c'est leroy",
)
def test_a_first_name_is_made_whole(clinic, paul, text):
    for said in ("kiné jeudi", "1", "mathis", text, "oui"):
        paul.says(said)

    assert "mathis leroy" in clinic.sheet.ours()[0].text


@each("ça tombe quel jour de la semaine ?", "c'est déjà réservé ou pas ?", "so is it booked now?")
def test_a_question_about_the_read_back_gets_it_again(paul, text):
    reach_read_back(paul, "kiné jeudi à 11h")

    reply = paul.says(text)

    assert reply.said("recap.under_way") and not reply.handoff
    assert paul.says("oui").event("booked")


def test_the_end_of_a_plan_is_shown(paul):
    paul.says(PLAN)
    paul.says("Paul Durand")

    reply = paul.says("ça se termine quand ?")

    assert reply.said("course.plan") and not reply.handoff


@each("3", "ça tombe quel jour de la semaine ?")
def test_reception_is_one_step_away_and_the_booking_goes_on(paul, text):
    reach_read_back(paul, "kiné jeudi à 11h")
    paul.says("c'est déjà réservé ou pas ?")

    reply = paul.says(text)

    assert reply.handoff == "question" and "déjà réservé" in reply.desk
    assert paul.says("oui").event("booked")


def test_a_yes_to_a_lone_offer_is_no_tap_on_reception(paul):
    paul.says("kiné jeudi à 11h")
    assert paul.says("je dois choisir maintenant ?").said("recap.under_way")

    assert paul.says("oui").awaiting == "name"


def test_a_question_about_an_appointment_shows_it(paul):
    book(paul, "kiné jeudi à 11h")

    reply = paul.says("c'est dans combien de jours ?")

    assert reply.said("recap.held") and not reply.handoff
    assert paul.says("1").handoff == "question"


def test_asking_who_it_is_with_moves_nothing(paul):
    book(paul, "kiné jeudi à 11h")

    assert paul.says("c'est avec Marie ou Thomas ?").said("list.heading_one")


@each(
    "il faut une serviette pour la séance ?",
    "il faut une ordonnance ?",
    "la dernière séance peut-elle être remboursée ?",
    "je peux amener mon chien ?",
    "y a des frais ?",
)
@pytest.mark.parametrize("begin", [book, reach_read_back])
def test_what_only_the_clinic_knows_still_goes_to_reception(paul, begin, text):
    begin(paul, "kiné jeudi à 11h")

    assert paul.says(text).handoff == "question"


@each("17h c'est un peu tard, il fait nuit. Vers 15h vous n'auriez pas ?", "17h c'est un peu tard, 15h ?")
def test_an_hour_named_after_a_complaint_is_the_one_looked_for(paul, text):
    reach_read_back(paul, "kiné jeudi à 17h")

    offered = hours(paul.says(text))

    assert time(14) < offered[0] and offered[-1] < time(16)
