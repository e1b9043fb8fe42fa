"""Patients of a practice who wait, keep, move and cancel without the plain words for it."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.testing import Harness
from domain.treatment import Table
from tests.clinic import CAMILLE, GREY, NOW, PAUL, Grid, at, settings
from tests.conversations.steps import book, reach_read_back
from tests.practice import PEOPLE, TABLE

pytestmark = pytest.mark.slow

DAYS = [day for n in range(33) if (day := NOW.date() + timedelta(n)).weekday() < 6]
CHANGED = {"kine": {"interval_days": 2}, "perinee": {"name": "Rééducation périnéale"}}
OURS = Table(replace(each, **CHANGED.get(each.code, {})) for each in TABLE)
POLICY = {"relatives": True, "swaps": True, "combinations": [], "rehabilitation": True, "max_sessions": 20}


def each(*texts):
    return pytest.mark.parametrize("text", texts)


@pytest.fixture
def clinic():
    grid = Grid.blank(settings(policy=POLICY, waiting_list={"enabled": True}), OURS, DAYS, PEOPLE, step=30)
    with Harness(grid.clinic, grid, NOW) as clinic:
        yield clinic


@pytest.fixture
def paul(clinic):
    return clinic.patient(PAUL)


def close(clinic, day, since="9:00", until="19:00", rooms=PEOPLE):
    clinic.sheet.fill(f"{day} {since}", f"{day} {until}", GREY, rooms)
    clinic.wait()


def days(reply):
    return {slot.start.day for slot in reply.offered}


def course(patient):
    """On the 19th, 22nd, 26th and 29th."""
    patient.says("4 séances de kiné le mardi et le vendredi à 10h à partir du 19")
    patient.says("Paul Durand")
    assert patient.says("oui").event("booked")


@each(
    "j'ai rdv le 21 à 17h avec Marie. Si une place se libère avant, vous pouvez me prévenir ?",
    "Je voudrais une place plus tôt, avant le 21",
    "si quelqu'un annule avant le 21 je suis preneuse",
    "j'ai rdv le 21, mettez-moi sur liste d'attente pour cette semaine",
    "Y aurait-il de la place avant mon rdv du 21 ?",
)
def test_a_place_before_ones_appointment_is_in_its_place(clinic, paul, text):
    book(paul, "kiné le 21 à 17h avec Marie")
    clinic.wait(at("Tue 9:00"))

    assert max(slot.start for slot in paul.says(text).offered) < at("next Thu 17:00")
    paul.says("1")
    assert paul.says("oui").event("moved")


@each("annulez mon rdv", "décalez mon rdv au 18 à 16h")
def test_nobody_is_offered_the_slot_that_they_left(clinic, paul, text):
    close(clinic, "next Thu", until="17:00")
    close(clinic, "next Thu", since="17:30")
    book(paul, "périnée le 21 à 17h")
    paul.says("un autre rdv de kiné le 21 avec Marie")
    assert paul.says("mettez-moi sur la liste d'attente").event("waiting")

    if paul.says(text.replace("rdv", "rdv de périnée")).offered:
        paul.says("1")
    done = paul.says("oui")

    assert (done.event("moved") or done.event("cancelled")) and not done.said("waiting.offer")
    assert not clinic.wait(at("Mon 15:00")).said("waiting.offer")
    assert paul.says("suis-je toujours sur la liste d'attente ?").said("waiting.heading") == 1
    assert clinic.reception.says("/waiting").desk.count("Paul Durand") == 1


@each("En attendant je prends quand même le 26 à 14h", "kiné le 22 à 14h")
def test_a_booking_for_want_of_better_gives_way_to_the_slot_waited_for(clinic, paul, text):
    close(clinic, "next Thu", until="17:00")
    close(clinic, "next Thu", since="17:30")
    camille = clinic.patient(CAMILLE)
    book(camille, "kiné le 21 à 17h avec Marie")
    paul.says("kiné le 21 avec Marie uniquement, pas Thomas")
    paul.says("mettez-moi sur la liste d'attente")
    paul.says("Paul Durand")
    paul.says(text)
    assert paul.says("oui").said("waiting.instead")

    camille.says("annulez mon rdv")

    assert camille.says("oui").said("waiting.offer", to=PAUL)
    paul.says("oui")
    assert paul.says("oui").event("moved")


@each(
    "Je ne peux vraiment que le 21, mettez-moi sur la liste d'attente",
    "c'est le 21 ou rien, prévenez-moi si ça se libère",
)
def test_to_insist_on_a_day_and_wait_for_it_is_one_request(clinic, paul, text):
    close(clinic, "next Thu")
    paul.says("kiné le 21")

    assert paul.says(text).awaiting == "name"
    joined = paul.says("Paul Durand")
    assert joined.event("waiting") and not joined.handoff


def test_the_wish_to_come_sooner_goes_with_the_booking_given_up(paul):
    paul.says("kiné le 21")
    paul.says("je prends le 1, mais prévenez-moi si une place se libère avant")

    assert not paul.says("laissez tomber").handoff


@each(
    "Finalement je supprime le drainage, mais je garde bien la kiné",
    "plus besoin du drainage, la kiné je la garde",
    "cancel the drainage but keep the kiné",
    "je maintiens la kiné, par contre le drainage je ne viendrai pas",
    "je garde la kiné, pas le drainage",
)
def test_what_is_kept_is_not_what_is_asked_for(clinic, paul, text):
    book(paul, "un drainage le 20 à 10h")
    book(paul, "aussi une séance de kiné le 22 à 15h")

    paul.says(text)

    assert paul.says("oui").event("cancelled")
    assert [entry.start for entry in clinic.sheet.ours()] == [at("next Fri 15:00")]


@each("il faut décaler, je serai à Paris le 26", "ah non je ne peux pas le 26", "on peut décaler ?")
def test_the_time_can_be_reopened_while_a_name_is_awaited(paul, text):
    paul.says("kiné le 26 à 11h")
    assert paul.says("oui").awaiting == "name"

    reply = paul.says(text)

    assert reply.awaiting in ("choice", "time") and 26 not in days(reply) and not reply.handoff


def test_to_cancel_a_time_that_is_only_on_offer_needs_no_reception(paul):
    paul.says("kiné le 20")

    assert paul.says("je ne pourrai pas venir le 20, annulez").said("dropped")


def test_an_appointment_that_we_cannot_find_still_goes_to_reception_in_mid_booking(paul):
    paul.says("kiné le 20")

    assert paul.says("et annulez mon rdv de jeudi 14").handoff == "not_found"


@each("il me faut 12 séances de rééduc à partir du 25 janvier", "de la réeduc pour mon épaule")
def test_a_general_word_of_one_name_gives_a_choice(paul, text):
    reply = paul.says(text)

    assert reply.awaiting == "treatment" and "Kiné" in reply.text and "périnéale" in reply.text


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("du laser avec Thomas mercredi", "laser-antalgique"),
        ("Thomas m'a conseillé une séance de laser, mercredi c'est jouable ?", "laser-antalgique"),
        ("du laser avec le Dr Roy", "laser-maillot"),
        ("can I book physio on Friday?", "kine"),
    ],
)
def test_a_treatment_that_leaves_no_doubt_is_not_asked_for(paul, text, code):
    assert paul.says(text).event("offered")["treatment"] == code


def test_a_practitioners_name_is_no_unknown_treatment(paul):
    reply = paul.says("un rendez-vous avec Thomas ou le Dr Roy pour des injections, les rides du front")

    assert reply.said("ask.this_treatment") and not reply.said("unknown_treatment")


@pytest.mark.parametrize(
    ("text", "handoff"),
    [
        ("il me reste combien de séances ? c'est pour ma mutuelle", None),
        ("quelle est votre adresse ? c'est pour ma mutuelle", None),
        ("il me reste combien de séances ? et vous prenez la carte vitale ?", "question"),
    ],
)
def test_the_reason_for_a_question_is_no_second_question(paul, text, handoff):
    course(paul)

    reply = paul.says(text)

    assert reply.handoff == handoff and reply.awaiting != "treatment"


@pytest.mark.parametrize("before", [course, lambda patient: patient.says("je voudrais un rdv")])
def test_nothing_else_ends_the_talk(paul, before):
    before(paul)

    reply = paul.says("Non rien d'autre, j'ai ma réponse merci")

    assert reply.text and not reply.awaiting and not reply.handoff


@pytest.mark.parametrize(
    ("text", "books"),
    [("Voilà c'est mieux, allez-y", True), ("c'est mieux", False), ("oui mais le soir c'est mieux", False)],
)
def test_better_is_no_reservation(paul, text, books):
    paul.says("4 séances de kiné, 2 par semaine")
    paul.says("Paul Durand")

    assert bool(paul.says(text).event("booked")) == books


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("on peut repousser la dernière au lundi suivant ?", 1),
        ("la dernière, on peut la mettre le lundi d'après ?", 1),
        ("le 26 j'ai le pédiatre pour le petit, on peut mettre cette séance le mercredi 27 ?", 27),
        ("mettez celle du 22 à 16 heures", 22),
        ("mardi 26 je suis pris, on peut décaler à mercredi ?", 27),
    ],
)
def test_one_session_moves_to_the_day_beside_it(paul, text, day):
    course(paul)

    assert days(paul.says(text)) == {day}


@pytest.mark.parametrize(
    "texts",
    [
        ["il me reste 4 seances de kiné sur mon ordonnance, je peux les prendre chez vous ?"],
        ["kiné le matin", "je voudrais réserver les 4 d'un coup"],
        ["kiné in the morning", "can I book all 4 at once"],
    ],
)
def test_the_sessions_still_due_are_a_course(paul, texts):
    assert not any(paul.says(text).handoff for text in texts)

    assert "4/4" in paul.says("Paul Durand").text


@each(
    "Et la semaine prochaine sur ces mêmes créneaux ?",
    "Non, moi c'est mardi ou jeudi, entre 14h et 16h. Même plus tard dans le mois ça me va",
)
def test_the_days_and_hours_asked_for_carry_over(clinic, paul, text):
    close(clinic, "Tue"), close(clinic, "Thu")
    paul.says("kiné mardi ou jeudi entre 14h et 16h")

    offered = paul.says(text).offered

    assert offered and all(s.start.weekday() in (1, 3) and 14 <= s.start.hour < 16 for s in offered)


def test_weekdays_are_not_only_the_day_on_offer(clinic, paul):
    close(clinic, "Sat")
    paul.says("kiné samedi")

    assert len(days(paul.says("ah mince. et en semaine apres 17h ?"))) > 1


@each("10 works", "10 ça me va", "va pour 10")
def test_a_number_beyond_the_list_is_an_hour(paul, text):
    paul.says("kiné vendredi matin")
    paul.says(text)
    paul.says("Paul Durand")

    assert paul.says("oui").event("booked") and paul.harness.sheet.ours()[0].start.hour == 10


def test_a_yes_stands_even_if_the_further_request_is_unclear(paul):
    reach_read_back(paul, "kiné vendredi pour mon mari")

    reply = paul.says("Oui. Et pour moi aussi tant qu'à faire, à la même heure avec Thomas ?")

    assert reply.event("booked") and reply.awaiting in ("time", "choice")


def test_a_surname_that_resembles_a_treatment_asks_for_none(paul):
    offered = paul.says("Chloé Perrin, kiné avec Marie le 15/01 à 10h30 svp").event("offered")

    assert (offered["treatment"], offered["name"]) == ("kine", "Chloé Perrin")


@each("Marie a de la place jeudi 21 ?", "je peux passer avec Marie jeudi 21 à la place ?")
def test_a_practitioner_and_a_day_from_someone_with_nothing_to_move_is_no_lost_appointment(paul, text):
    reply = paul.says(text)

    assert reply.awaiting in ("choice", "treatment") and not reply.handoff


def test_the_date_on_a_button_is_no_hour(paul):
    offered = paul.says("kiné le 18 à 9h ou le 18 à 18h").offered
    assert [slot.start.hour for slot in offered] == [9, 18]

    paul.taps("lun. 18 janv. 9h00")

    assert paul.says("Paul Durand").awaiting == "confirmation"
    assert paul.says("oui").event("booked")["start"] == "2027-01-18T09:00"


@each("en fait annulez. y a des frais ?", "annulez svp, c'est payant ?")
def test_a_question_does_not_drown_the_order_before_it(paul, text):
    book(paul, "kiné le 22 à 14h")

    assert paul.says(text).said("read_back.cancel")


@pytest.mark.parametrize(
    ("text", "books"),
    [
        ("Oui ! Et pour moi aussi une séance, mardi 19 si vous avez", True),
        ("oui, et un drainage pour moi", True),
        ("ok et moi aussi il me faut un rdv", True),
        ("oui, et en fait c'est pour ma fille", False),
        ("oui, et jeudi aussi ça irait", False),
    ],
)
def test_a_yes_stands_before_a_further_request(paul, text, books):
    reach_read_back(paul, "kiné vendredi pour mon mari")

    reply = paul.says(text)

    assert bool(reply.event("booked")) == books and (reply.offered or not books)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("le 21 ça va pas le faire, désolée", None),
        ("mon rdv avec Marie tombe mal finalement", None),
        ("j'aimerais venir avant si possible", None),
        ("c'est un peu loin le 21, rien avant ?", None),
        ("je peux passer avec Thomas plutôt ?", None),
        ("si y a un désistement d'ici là je prends", "waiting.free_now"),
        ("je dois zapper la séance du 21", "read_back.cancel"),
    ],
)
def test_loose_words_are_about_the_appointment_held(clinic, paul, text, said):
    book(paul, "kiné le 21 à 17h avec Marie")
    clinic.wait(at("Tue 9:00"))

    reply = paul.says(text)

    assert not reply.handoff and (not said or reply.said(said))
    answers = [paul.says(each) for each in ["1"] * bool(reply.offered) + ["oui"]]
    assert any(done.event("moved") or done.event("cancelled") for done in answers)


def test_the_day_that_is_kept_is_not_where_the_other_goes(clinic, paul):
    course(paul)
    clinic.wait(at("Tue 9:00"))

    assert paul.says("je garde mardi 19 mais pas le 22").said("read_back.cancel")


@each("on peut tout passer l'après-midi ?", "je ne viendrai qu'une fois par semaine")
def test_a_change_to_the_whole_course_gives_a_new_plan(clinic, paul, text):
    course(paul)
    clinic.wait(at("Tue 9:00"))

    assert paul.says(text).awaiting == "confirmation" and paul.says("oui").event("moved")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("toujours rien ?", "waiting.heading"),
        ("laissez tomber, j'ai trouvé ailleurs", "waiting.left"),
        ("finalement le 22 ça m'irait aussi", "offer.fitting"),
    ],
)
def test_someone_who_only_waits_speaks_of_the_list(clinic, paul, text, said):
    close(clinic, "next Thu")
    paul.says("kiné le 21")
    paul.says("mettez-moi sur la liste d'attente")
    paul.says("Paul Durand")

    assert paul.says(text).said(said)
