"""One appointment beside another: a second one, a couple's, and the other of two."""

from datetime import timedelta

import pytest

from bot.testing import Harness
from tests.clinic import CAMILLE, GREY, NOW, at
from tests.conversations.steps import book, reach_read_back
from tests.practice import practice

WEEKS = [day for n in range(40) if (day := NOW.date() + timedelta(n)).weekday() < 5]


@pytest.fixture
def clinic():
    grid = practice(days=WEEKS, max_sessions=20, rehabilitation=True, combinations=[["drainage", "botox"]])
    settings = grid.clinic.waiting_list.model_copy(update={"enabled": True})
    with Harness(grid.clinic.model_copy(update={"waiting_list": settings}), grid, NOW) as harness:
        yield harness


@pytest.fixture
def paul(clinic):
    patient = clinic.patient(CAMILLE)
    book(patient, "kiné jeudi à 15h avec Marie")
    return patient


def starts(clinic):
    return sorted(entry.start for entry in clinic.sheet.ours())


def agree(patient, name="Paul Durand"):
    """Take the first offer, and answer what is left."""
    reply = patient.says("1")
    for _ in range(3):
        if any(event["type"] in ("booked", "moved") for event in reply.events):
            return reply
        reply = patient.says(name if reply.awaiting == "name" else "oui")
    raise AssertionError(reply.text)


@pytest.mark.parametrize(
    "texts",
    [
        ["il m'en faudrait un autre mardi 19 à la même heure"],
        ["je veux un deuxième rendez-vous mardi 19 à 15h"],
        ["plutôt mardi 19 à 15h", "non, pas à la place, en plus ! je garde jeudi"],
        ["plutôt mardi 19 à 15h", "je ne veux pas déplacer, je veux les deux"],
        ["décaler mon rdv", "mardi 19 à 15h, en plus de celui de jeudi"],
        ["I need a second appointment on Tuesday 19 at 3pm"],
    ],
)
def test_one_more_appointment_leaves_the_first_alone(clinic, paul, texts):
    for text in texts:
        paul.says(text)
    agree(paul)

    assert starts(clinic) == [at("Thu 15:00"), at("next Tue 15:00")]


def test_a_second_one_that_was_meant_in_place_of_the_first_becomes_a_move(clinic, paul):
    paul.says("je veux un deuxième rendez-vous mardi 19 à 15h")
    paul.says("non c'est à la place de l'autre")

    assert paul.says("oui").event("moved") and starts(clinic) == [at("next Tue 15:00")]


def test_move_or_add_can_be_answered_in_words(clinic, paul):
    assert paul.says("je voudrais un rdv mardi 19 à 15h").awaiting == "choice"
    paul.says("le déplacer")
    agree(paul)

    assert starts(clinic) == [at("next Tue 15:00")]


def test_two_days_in_one_message_are_two_appointments(clinic, camille):
    camille.says("un rdv kiné mardi à 10h et un autre jeudi à 15h")
    agree(camille)
    agree(camille)

    assert starts(clinic) == [at("Tue 10:00"), at("Thu 15:00")]


@pytest.mark.parametrize(
    ("how", "apart"), [("à la suite", 30), ("l'un après l'autre", 30), ("en même temps", 0)]
)
def test_a_couple_is_seen_together(clinic, camille, how, apart):
    camille.says(f"kiné pour mon mari et moi jeudi, {how}")
    agree(camille, "Jean Martin")
    agree(camille, "Camille Martin")

    first, second = starts(clinic)
    assert second - first == timedelta(minutes=apart)


def test_the_second_person_gets_the_treatment_and_day_settled_for_the_first(clinic, camille):
    camille.says("2 rdv, un pour moi et un pour mon mari")
    camille.says("kiné")
    camille.says("jeudi")

    assert agree(camille, "Jean Martin").awaiting == "choice"
    agree(camille, "Camille Martin")
    assert [start.date() for start in starts(clinic)] == [at("Thu 10:00").date()] * 2


def test_two_children_are_two_people(clinic, camille):
    camille.says("kiné pour mes deux enfants mercredi")

    assert agree(camille, "Léa Martin").awaiting == "name"


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("annulez celui du 19 et déplacez l'autre", "next Tue 10:00"),
        ("annuler la kiné et décaler le botox", "Thu 15:00"),
    ],
)
def test_one_is_cancelled_and_the_other_moved(clinic, paul, text, first):
    paul.says("et aussi un botox mardi 19 à 10h")
    agree(paul)
    paul.says(text)
    reply = paul.says("oui")

    assert reply.event("cancelled") and reply.awaiting == "choice" and at(first) not in starts(clinic)
    assert agree(paul).event("moved")


def test_the_other_one_corrects_a_cancellation(clinic, paul):
    paul.says("et aussi un botox mardi 19 à 10h")
    agree(paul)
    paul.says("annulez le botox")
    paul.says("non pardon, l'autre")

    assert paul.says("oui").event("cancelled") and starts(clinic) == [at("next Tue 10:00")]


def test_a_treatment_is_taken_out_of_a_visit_before_or_after_the_yes(clinic, camille, nadia):
    camille.says("je suis Camille Martin, drainage et botox jeudi")
    camille.says("1")
    assert camille.says("enlevez le botox").awaiting == "confirmation"
    assert camille.says("oui").event("booked") and len(starts(clinic)) == 1

    book(nadia, "drainage et botox vendredi")
    nadia.says("finalement juste le drainage")
    assert nadia.says("oui").event("cancelled") and len(starts(clinic)) == 2


def test_a_slot_is_taken_and_an_earlier_one_waited_for(camille):
    camille.says("je suis Camille Martin, kiné mardi 19")
    camille.says("je prends le premier, mais si une place se libère avant je suis preneuse")
    reply = camille.says("oui")

    assert reply.event("booked") and reply.event("waiting")


@pytest.mark.parametrize(
    "text", ["kiné jeudi avec une femme de préférence", "kiné jeudi, une kiné femme svp"]
)
def test_a_practitioner_who_is_only_described_is_asked_for_by_name(camille, text):
    assert "offered" not in [event["type"] for event in camille.says(text).events]
    assert camille.says("Marie").event("offered")


def test_a_move_with_nothing_to_move_may_be_a_booking(camille):
    assert not camille.says("plutôt la kiné jeudi").handoff
    assert camille.says("1").event("offered")


def test_an_injury_holds_up_no_physiotherapy_and_reception_is_told(clinic, camille):
    reply = camille.says("j'ai une ordonnance pour 10 séances de kiné suite à une entorse")

    assert reply.event("offered") and not reply.handoff
    assert any(each.to == "reception" and "entorse" in each.text for each in reply.messages)


def test_an_older_clinic_still_hands_an_injury_over():
    grid = practice(max_sessions=20)
    with Harness(grid.clinic, grid, NOW) as clinic:
        reply = clinic.patient(CAMILLE).says("j'ai une ordonnance pour de la kiné suite à une entorse")

    assert reply.handoff == "past_injury"


def test_a_repeated_yes_is_always_answered(camille):
    camille.says("kiné jeudi")

    assert all(camille.says("oui").text for _ in range(6))


def test_a_slot_is_taken_for_want_of_a_later_day_which_is_offered_once_free(clinic, camille):
    clinic.sheet.fill("Thu 0:00", "Thu 23:00", GREY, ["Dr Roy"])
    clinic.wait()
    camille.says("je suis Camille Martin, botox jeudi")
    camille.says("mettez-moi sur la liste d'attente et je prends le 1 en attendant")
    reply = camille.says("oui")
    assert reply.event("booked") and reply.event("waiting") and starts(clinic)[0] < at("Thu 0:00")

    clinic.sheet.fill("Thu 0:00", "Thu 23:00", "#FFFFFF", ["Dr Roy"])
    assert [slot.start.weekday() for slot in clinic.wait(at("Mon 12:00")).offered] == [3]


@pytest.mark.parametrize(
    ("text", "room"),
    [
        ("c'est possible avec quelqu'un d'autre ?", "Thomas"),
        ("plutôt vendredi avec la même personne", "Marie"),
    ],
)
def test_a_practitioner_is_counted_from_the_appointment(clinic, paul, text, room):
    paul.says(text)
    agree(paul)

    assert [entry.room for entry in clinic.sheet.ours()] == [room]


def test_the_same_day_of_the_next_week_is_a_week_later(clinic, paul):
    paul.says("on peut décaler à la semaine suivante, même jour même heure ?")

    assert paul.says("oui").event("moved") and starts(clinic) == [at("next Thu 15:00")]


def test_to_bring_forward_is_to_be_offered_earlier_times(paul):
    offered = paul.says("je voudrais avancer mon rdv").offered

    assert offered and all(slot.start < at("Thu 15:00") for slot in offered)


@pytest.mark.parametrize("text", ["c'est Durant avec un t", "non, mon nom c'est Durant"])
def test_one_word_of_a_name_is_corrected(clinic, camille, text):
    reach_read_back(camille, "kiné jeudi à 15h")
    camille.says(text)
    camille.says("oui")

    assert "Paul Durant" in clinic.sheet.ours()[0].text


def test_a_hindrance_just_after_booking_brings_other_times(paul):
    assert paul.says("ah zut je travaille à cette heure là").event("offered")


def test_back_to_back_is_no_way_round_the_list_of_combinations(paul):
    assert paul.says("je peux ajouter un botox juste après ?").event("handoff")["reason"] == "combination"


def test_a_weekday_keeps_to_the_time_after_a_holiday(camille):
    camille.says("je suis en vacances jusqu'au 25 janvier, je voudrais une kiné à mon retour")
    offered = camille.says("vous n'auriez pas le jeudi mais le matin ?").offered

    assert offered and all(slot.start > at("next Thu 23:00") for slot in offered)


def test_a_practitioner_may_open_the_sentence(camille):
    offered = camille.says("Marie a de la place demain à 15h pour de la kiné ?").offered

    assert {slot.room for slot in offered} == {"Marie"}


def test_a_relative_is_named_after_a_title(camille):
    camille.says("rdv kiné jeudi pour ma mère, Mme Yvette Morvan")

    assert camille.says("1").event("read_back")["name"] == "Yvette Morvan"


def test_two_people_each_have_their_own_treatment(clinic, camille):
    camille.says("un drainage pour moi et une kiné pour mon mari vendredi")
    agree(camille, "Camille Martin")
    agree(camille, "Jean Martin")

    booked = {entry.name: (entry.treatments, entry.start.weekday()) for entry in clinic.sheet.ours()}
    assert booked == {"Camille Martin": (("drainage",), 4), "Jean Martin": (("kine",), 4)}


@pytest.mark.parametrize(
    "text", ["merci, j'y serai même si je travaille juste avant", "ce sera la même personne ?"]
)
def test_a_remark_after_booking_changes_nothing_and_raises_no_card(paul, text):
    reply = paul.says(text)

    assert not reply.handoff and reply.awaiting is None


def test_no_room_says_what_was_looked_for(camille):
    assert "jeudi 14 janvier 22h00" in camille.says("kiné jeudi à 22h").text


def test_weekdays_replace_the_day_that_they_rule_out(camille):
    camille.says("kiné le samedi")

    assert camille.says("et en semaine après 16h ?").event("offered")["rule"] == "fits_wish"


def test_later_that_day_is_with_a_colleague_before_it_is_another_day(clinic, paul):
    clinic.sheet.fill("Thu 15:30", "Thu 23:00", GREY, ["Marie"])
    clinic.wait()

    assert {(s.room, s.start.weekday()) for s in paul.says("un peu plus tard le même jour ?").offered} == {
        ("Thomas", 3)
    }


def test_the_one_that_is_kept_is_no_new_time(clinic, paul):
    paul.says("et aussi un botox vendredi à 10h")
    agree(paul)
    paul.says("finalement annulez celui du vendredi, je garde le jeudi")

    assert paul.says("oui").event("cancelled") and starts(clinic) == [at("Thu 15:00")]


def test_saying_which_appointment_keeps_the_new_time(clinic, paul):
    paul.says("et aussi un botox vendredi à 10h")
    agree(paul)
    clinic.wait(at("Mon 23:00"))
    assert paul.says("je voudrais déplacer mon rdv au mardi 19").awaiting == "appointment"

    assert {slot.start.day for slot in paul.says("celui du 14").offered} == {19}


def test_a_move_ends_when_its_own_hour_is_kept(paul):
    paul.says("je voudrais décaler")

    assert paul.says("non c'est bon, je garde 15h, merci").event("dropped")


def test_a_practitioner_is_chosen_beside_a_question(camille):
    camille.says("un drainage avec une femme")

    assert camille.says("Marie alors. Ça dure combien de temps ?").event("offered")


def test_a_surname_is_no_symptom(camille):
    camille.says("kiné jeudi")
    camille.says("1")

    assert camille.says("Noé Blanchet").awaiting == "confirmation"
