"""Days, treatments and questions that take their meaning from what is held or being discussed."""

from dataclasses import replace

import pytest

from bot.testing import Harness
from domain.treatment import Table
from tests.clinic import NOW, PAUL, Grid, at, settings
from tests.conversations.steps import book, reach_read_back
from tests.conversations.test_loose_words import DAYS, OURS, POLICY, close, days, each
from tests.practice import PEOPLE

pytestmark = pytest.mark.slow

PARKING, STEPS, REFUND, TERMS = "Parking public.", "Aucune marche.", "Remboursé en partie.", "Sans frais."
ANSWERS = [
    {"keywords": ["parking", "garer"], "fr": PARKING},
    {"keywords": ["ascenseur", "marches"], "fr": STEPS},
    {"keywords": ["remboursé", "mutuelle"], "fr": REFUND},
    {"keywords": ["frais d'annulation"], "fr": TERMS},
]
PLAN = "4 séances de kiné le vendredi à 9h"


@pytest.fixture
def clinic():
    table = Table(replace(each, price="18 €") for each in OURS)
    clinic = settings(policy=POLICY, waiting_list={"enabled": True}, answers=ANSWERS)
    grid = Grid.blank(clinic, table, DAYS, PEOPLE, step=30)
    with Harness(grid.clinic, grid, NOW) as clinic:
        yield clinic


@pytest.fixture
def paul(clinic):
    return clinic.patient(PAUL)


def plan(patient, text=PLAN):
    patient.says(text)
    return patient.says("Paul Durand")


def test_waiting_for_the_same_hour_is_for_an_earlier_day(paul):
    book(paul, "kiné le 21 à 17h")

    reply = paul.says("Si une place se libère avant à la même heure, vous pouvez me prévenir ?")

    assert reply.offered and all(s.start.hour == 17 and s.start.day < 21 for s in reply.offered)


@pytest.mark.parametrize(
    ("text", "later"),
    [
        ("Si quelqu'un se désiste plus tôt dans la journée, pouvez-vous me prévenir ?", False),
        ("si une place se libère le même jour plus tard, prévenez-moi", True),
        ("mettez-moi en liste d'attente pour le 21 après 17h", True),
    ],
)
def test_waiting_for_another_hour_of_the_same_day(paul, text, later):
    book(paul, "kiné le 21 à 15h")

    reply = paul.says(text)

    assert days(reply) == {21}
    assert all((slot.start > at("next Thu 15:00")) == later for slot in reply.offered)


@each("Non je travaille mercredi. Mettez-moi en liste d'attente pour le jeudi", "liste d'attente, le matin")
def test_the_day_waited_for_is_the_one_that_was_full(clinic, paul, text):
    close(clinic, "next Thu")
    paul.says("kiné le jeudi 21 janvier")

    assert paul.says(text).awaiting == "name"
    assert paul.says("Paul Durand").event("waiting")["until"] == "2027-01-21"


def test_a_weekday_is_in_the_week_under_discussion(paul):
    paul.says("kiné la semaine du 25")

    assert days(paul.says("plutôt le jeudi")) == {28}
    assert days(paul.says("et le vendredi après 17h ?")) == {29}
    assert len(days(paul.says("et les mardis ?"))) > 1


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("je voudrais déplacer mon rdv à mercredi", [20, 20, 13]),
        ("je voudrais avancer mon rdv à mercredi", [13, 13, 13]),
        ("serait-il possible de repousser mon rendez-vous d'une semaine, à la même heure ?", [26]),
    ],
)
def test_a_move_counts_from_the_appointment(paul, text, offered):
    book(paul, "kiné le 19 à 10h")

    assert [slot.start.day for slot in paul.says(text).offered] == offered


def test_a_line_that_is_too_early_keeps_its_day(clinic, paul):
    close(clinic, "Fri", "9:30", rooms=["Marie"])
    plan(paul)

    reply = paul.says("la 1ere a 9h c trop tot, ya plus tard ?")

    assert reply.said("course.line_changed") and "1/4 · vendredi 15" in reply.text


def test_later_on_another_day_is_not_counted_from_the_line(paul):
    plan(paul)
    paul.says("la 1ere plutôt le lundi 18 à 14h")

    reply = paul.says("la 1ere vendredi 15 mais plus tard dans la journée")

    assert reply.said("course.line_changed") and "1/4 · vendredi 15" in reply.text


def test_a_treatment_of_several_kinds_is_not_dropped_beside_another(paul):
    assert paul.says("la kiné et le laser le jeudi 4 février").awaiting == "treatment"

    reply = paul.says("antalgique")

    assert reply.handoff == "combination"
    assert "Kiné + Laser antalgique" in reply.desk and "• jeudi 4 février" in reply.desk


@each("Non, il me faut les deux : la kiné ET le drainage", "avec un drainage à la suite")
def test_both_treatments_reach_the_card_with_their_day(paul, text):
    reach_read_back(paul, "kiné le 4 février")

    reply = paul.says(text)

    assert "Kiné + Drainage" in reply.desk and "• jeudi 4 février" in reply.desk


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Bonjour, est-ce que je suis bien au cabinet ?", ["Vous écrivez à"]),
        ("Quelle est votre adresse ? Je viendrai en tram.", ["Notre adresse"]),
        ("Combien coûte la kiné et est-ce remboursé par la sécu ?", ["18", REFUND]),
        ("Je voudrais savoir si on peut se garer, et s'il y a des marches", [PARKING, STEPS]),
        ("un drainage dans 15 jours ca serait possible ? ca dure cb de tps", ["1 h", "lundi 25"]),
        ("Thomas m'a conseillé une séance de laser pour ma tendinite. Demain ça irait ?", ["mardi 12"]),
    ],
)
def test_all_of_it_is_answered_without_reception(paul, text, told):
    reply = paul.says(text)

    assert not reply.handoff and all(each in reply.text for each in told)


def test_a_second_question_with_no_answer_goes_to_reception(paul):
    reply = paul.says("Vous avez un parking ? Et vous avez le wifi ?")

    assert PARKING in reply.text and reply.handoff == "question"


def test_a_price_beside_an_approved_answer_is_that_of_the_booking(paul):
    paul.says("kiné jeudi")

    reply = paul.says("c'est combien et c'est remboursé ?")

    assert REFUND in reply.text and "18" in reply.text


def test_a_fee_beside_a_cancellation(paul):
    book(paul, "kiné le 19 à 10h")

    reply = paul.says("Je dois annuler ma séance. J'espère que je ne devrai rien payer ?")

    assert TERMS in reply.text and reply.said("read_back.cancel") and not reply.handoff


def test_the_last_session_is_told_and_removed(paul):
    plan(paul)
    paul.says("oui")

    assert paul.says("la dernière séance tombe quand, et ça en fait bien 4 ?").said("course.ends")
    assert paul.says("en fait enlève la dernière jserai en vacances").said("read_back.cancel")


def test_no_treatment_is_asked_of_someone_who_wants_none(paul):
    assert paul.says("un rendez-vous cette semaine").awaiting == "treatment"
    assert paul.says("Non, je veux seulement savoir si j'ai déjà un rendez-vous").awaiting != "treatment"


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        ("kiné la semaine du 25", "Très bien, je prends celui du lundi"),
        ("kiné le 20", "le 20 à 16h, il a foot avant"),
        ("physio on Friday afternoon", "4 is fine"),
    ],
)
def test_a_polite_pick(paul, asked, text):
    paul.says(asked)

    assert paul.says(text).awaiting == "name"


@pytest.mark.parametrize("said", [["Sam Okafor"], ["sam okafor"], ["yanis", "ah pardon yanis okafor"]])
def test_a_name_that_looks_like_something_else(paul, said):
    paul.says("kiné jeudi")
    paul.says("1")

    *_, reply = map(paul.says, said)

    assert reply.awaiting == "confirmation" and "okafor" in reply.text.lower()


def test_physiotherapy_with_anyone(paul):
    assert paul.says("dispo jeudi pour de la kiné, peu importe avec qui").offered


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("15 séances de kiné sur l'ordonnance mais je voudrais n'en prendre que 3", 3),
        ("il me reste 3 séances à faire sur mon ordonnance de kiné", 3),
    ],
)
def test_how_many_are_wanted_now(paul, text, dates):
    assert f"1/{dates} ·" in plan(paul, text).text


def test_a_first_date_beside_weekdays(paul):
    text = (
        "J'ai une ordonnance pour 4 séances de kiné. Je suis libre les mardis et vendredis après-midi, "
        "les autres jours j'ai chorale et aquagym. On peut commencer le 26 janvier ?"
    )

    reply = plan(paul, text)

    assert "1/4 · mardi 26" in reply.text and "2/4 · vendredi 29" in reply.text


def test_a_relatives_booking_becomes_the_senders(paul):
    book(paul, "kiné pour mon fils Léo Marin jeudi")

    assert paul.says("non pardon c'est pour moi").awaiting == "name"
    assert paul.says("Anne Marin").said("read_back.change")


def test_the_relative_is_ruled_out(paul):
    book(paul, "kiné pour ma fille Zoé Marin jeudi")

    assert paul.says("ah non en fait c'est pour moi, pas pour ma fille").awaiting == "name"


def test_the_list_needs_no_name_from_someone_on_it(clinic, paul):
    close(clinic, "next Thu")
    paul.says("liste d'attente pour de la kiné le 21")
    paul.says("Paul Durand")

    assert paul.says("je suis sur la liste ?").said("waiting.heading")


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Ah voilà, 14h, je le note sur le frigo cette fois. Merci et bonne journée !", "welcome"),
        ("Merci, mais 14h je ne pourrai pas, je travaille à cette heure là", "moving"),
    ],
)
def test_their_own_hour_said_back_to_us(clinic, paul, text, key):
    book(paul, "kiné le 19 à 14h")
    clinic.wait("2027-01-13T09:00")
    paul.says("c'est quand mon rdv ?")

    assert paul.says(text).said(key)


@each("Annulez ma séance. Le parking est payant ?", "Annulez ma séance. Il y a des frais de parking ?")
def test_another_fee_is_not_that_of_cancelling(paul, text):
    book(paul, "kiné le 19 à 10h")

    assert TERMS not in paul.says(text).text


@each(
    "mettez moi mercredi 20 à 9h et si ça se libère le 21 dites moi",
    "Je prends le vendredi 22 à 11h, mais si ça se libère le 21 je préfère",
)
def test_the_hour_taken_meanwhile_does_not_narrow_the_day_waited_for(clinic, paul, text):
    close(clinic, "next Thu")
    paul.says("kiné le 21")
    paul.says(text)
    paul.says("Paul Durand")

    reply = paul.says("oui")

    assert reply.event("booked") and reply.event("waiting")
    assert "jeudi 21 janvier," in reply.text


def test_a_week_later_on_the_same_day_is_a_week_later(paul):
    book(paul, "kiné le 14 à 15h")

    paul.says("je dois repousser d'une semaine, même jour même heure si possible")

    assert paul.says("oui").event("moved")["start"].startswith("2027-01-21T15:00")


def test_a_deposit_that_is_too_much_is_not_one_paid(paul):
    book(paul, "kiné le 14 à 15h")

    reply = paul.says("avec l'acompte ça fait trop ce mois-ci, je préfère annuler")

    assert reply.awaiting == "confirmation" and all(each.to == PAUL for each in reply.messages)
