"""Faults planted among relatives, practitioners, courses, a sick day and the waiting list."""

import pytest

from benchmarks.storm.checker import rules
from benchmarks.storm.checker.evidence import Cell, Message
from tests.storm.scene import DOCTORS, HERS, HUGO, ZOE, ZOES, Scene, booking

ABADIE, BRUNEL = DOCTORS
MAYA = "06 39 98 00 03"
SESSIONS = [
    "• 1/2 · lundi 18 janvier à 10h15 (arrivée à 10h00)",
    "• 2/2 · lundi 18 janvier à 11h15 (arrivée à 11h00)",
]
APOLOGY = "Un mot : un imprévu nous empêche d'assurer ce rendez-vous.\n• lundi 18 janvier à {} avec Dr Abadie"


@pytest.fixture
def scene():
    return Scene(DOCTORS)


@pytest.mark.parametrize(
    ("name", "column", "sound"),
    [("Léa Pons", ABADIE, True), ("Maya Pons", ABADIE, False), ("Léa Pons", BRUNEL, False)],
)
def test_a_booking_is_for_the_person_and_with_the_practitioner_agreed(scene, name, column, sound):
    scene.books(ZOE, "11h15", "11h00", column=ABADIE, name="Léa Pons")
    scene.write(column, "11:00", *booking(ZOE, "11:00", "DDDDDD", name))

    assert scene.broken() == (set() if sound else {rules.wrong_people})


def test_a_confirmation_that_names_another_practitioner_is_wrong(scene):
    told = scene.evidence.chats[ZOE][-1]
    scene.evidence.chats[ZOE][-1] = told._replace(text=told.text.replace(ABADIE, BRUNEL))

    assert scene.broken() == {rules.wrong_people}


def test_a_practitioner_who_does_not_do_the_treatment_is_wrong(scene):
    scene.evidence.tabs["Soins"][1][5:] = [Cell(), Cell(ABADIE)]

    assert scene.broken() == {rules.wrong_people}


def test_moving_the_mother_in_place_of_her_daughter_is_wrong(scene):
    scene.books(ZOE, "10h15", "10h00", column=ABADIE, name="Léa Pons")
    scene.write(ABADIE, "10:00", *booking(ZOE, "10:00", "DDDDDD", "Léa Pons"))
    scene.books(
        ZOE, "11h15", "11h00", "Je déplace ce rendez-vous ?", "C'est déplacé", column=ABADIE, name="Léa Pons"
    )
    scene.write(ABADIE, "09:00", "", "", "")
    scene.write(ABADIE, "11:00", *ZOES)

    assert rules.wrong_people in scene.broken()


def test_a_typed_yes_to_a_lone_offer_agrees_only_if_the_offer_asked_for_one(scene):
    offer = "Peeling pour Zoé Pons :\n1. lundi 18 janvier à 9h15 avec Dr Abadie (arrivée à 9h00)"
    scene.evidence.chats[ZOE][1] = Message(True, f"{offer}\nRépondez « oui » pour réserver.")
    assert scene.broken() == set()

    scene.evidence.chats[ZOE][1] = Message(True, offer)
    assert rules.changes_not_agreed in scene.broken()


def book_a_course(scene, confirmed=2, then=""):
    what = "pour Maya Joly : Peeling, 2 séances avec Dr Abadie."
    scene.exchange(MAYA, "2 peelings", "\n".join([f"Voici ce que je vous propose {what}", *SESSIONS]))
    scene.exchange(
        MAYA, "Oui", "\n".join([f"C'est réservé ✅\nPeeling {what}", *SESSIONS[:confirmed]]) + then
    )
    scene.write(ABADIE, "10:00", *booking(MAYA, "10:00", "DDDDDD", "Maya Joly", "1/2"))


@pytest.mark.parametrize(("second", "sound"), [("2/2", True), ("1/2", False), (None, False)])
def test_each_confirmed_session_is_on_the_sheet_once(scene, second, sound):
    book_a_course(scene)
    if second:
        scene.write(ABADIE, "11:00", *booking(MAYA, "11:00", "FFFFFF", "Maya Joly", second))

    assert scene.broken() == set() if sound else rules.sessions_lost_or_doubled in scene.broken()


@pytest.mark.parametrize("told", [True, False])
def test_a_session_that_was_agreed_and_not_written_must_be_spoken_of(scene, told):
    lost = (
        "\n\nLe créneau du lundi 18 janvier à 11h15 vient de devenir indisponible : il n'est pas enregistré."
    )
    book_a_course(scene, confirmed=1, then=lost if told else "")

    assert scene.broken() == (set() if told else {rules.sessions_lost_or_doubled})


@pytest.mark.parametrize(
    ("apology", "card", "sound"),
    [
        ("9h15", "", True),
        ("11h15", "", False),
        (None, f"📞 À appeler (1) :\n• lun. 18 janv. 9h15 · Zoé Pons · {ZOE} · Peeling", True),
        (None, f"📞 À appeler (1) :\n• lun. 18 janv. 9h15 · Hugo Pons · {HUGO} · Peeling", False),
        (None, f"⏳ Prévenus (1) :\n• lun. 18 janv. 9h15 · Zoé Pons · {ZOE} · Peeling", False),
    ],
    ids=["told", "told of another time", "to be called", "another to be called", "only said to be told"],
)
def test_a_displaced_patient_is_told_or_on_the_call_list(scene, apology, card, sound):
    scene.evidence.group += [Message(False, "/absent Dr Abadie 18/01"), Message(True, card)]
    if apology:
        scene.evidence.chats[ZOE].append(Message(True, APOLOGY.format(apology)))

    assert scene.broken() == (set() if sound else {rules.displaced_untold})


def test_an_entry_that_reception_typed_is_displaced_too(scene):
    scene.evidence.group.append(Message(False, "/absent Dr Brunel 18/01"))
    scene.evidence.chats[HUGO].append(Message(True, APOLOGY.format("10h15")))

    assert scene.broken() == {rules.displaced_untold}


def test_an_apology_answers_no_question(scene):
    scene.exchange(ZOE, "Et jeudi ?", APOLOGY.format("9h15"))

    assert scene.broken() == {rules.patients_unanswered}


@pytest.fixture
def freed(scene):
    """Maya waits for Zoé's time, the only one that fits her wish, and Zoé cancels."""
    joined = "Vous êtes sur la liste d'attente : Peeling avec Dr Abadie, lundi 18 janvier 9h00–9h45."
    scene.exchange(MAYA, "Un peeling, sur liste d'attente", joined)
    assert scene.broken() == set()
    scene.books(ZOE, "9h15", "9h00", "J'annule ce rendez-vous ?", "C'est annulé")
    scene.write(ABADIE, "09:00", "", "", "")
    return scene


def test_a_freed_slot_that_fits_a_wish_must_be_offered(freed):
    assert freed.broken() == {rules.slots_not_offered}

    freed.evidence.chats[MAYA].append(
        Message(True, "Bonjour, une place s'est libérée le lundi 18 janvier à 9h15.")
    )
    freed.exchange(MAYA, "Non merci", "Entendu. Vous restez sur la liste d'attente.")
    assert freed.broken() == set()


@pytest.mark.parametrize(("column", "sound"), [(ABADIE, True), (BRUNEL, False)])
def test_only_a_hold_on_that_very_slot_excuses_it(freed, column, sound):
    offer = f"Bonjour, une place s'est libérée le lundi 18 janvier à 9h15 avec {column}."
    freed.exchange("06 39 98 00 04", "Un peeling", "Vous êtes sur la liste d'attente.", offer)

    assert freed.broken() == (set() if sound else {rules.slots_not_offered})


def test_a_slot_that_reception_has_filled_again_need_not_be_offered(freed):
    freed.write(ABADIE, "09:00", HERS, by_reception=True)

    assert freed.broken() == set()
