"""Several people on one contact, and several accounts on one number."""

from datetime import timedelta

import pytest

from adapters.channels.memory import MemoryChannel
from domain.people import resembles, shortens
from tests.clinic import CAMILLE, NADIA, NOW, PAUL, at
from tests.conversations.steps import book


@pytest.fixture
def clinic(open_clinic):
    return open_clinic({"policy": {"relatives": True, "max_upcoming": 1}}, channels=(MemoryChannel("other"),))


def book_for_lea(parent, request="un drainage jeudi à 15h"):
    parent.says(f"{request} pour ma fille Léa Martin")
    parent.says("1")
    return parent.says("oui")


def test_a_parent_books_lists_moves_and_cancels_for_a_child(clinic, camille):
    assert book_for_lea(camille).event("booked")["name"] == "Léa Martin"
    clinic.wait(at("Mon 22:00"))

    assert "Léa Martin" in camille.says("mes rdv").text
    for text in ("je voudrais déplacer le rdv de ma fille à vendredi", "1"):
        camille.says(text)
    assert camille.says("oui").event("moved")["name"] == "Léa Martin"
    camille.says("annulez le rdv de ma fille")
    assert camille.says("oui").event("cancelled")["phone"] == CAMILLE


def test_intervals_and_limits_are_each_persons(clinic, camille):
    clinic.sheet.write("last Fri 10:00", "Camille Martin - drainage - 06 39 98 00 01")
    clinic.wait()

    assert book_for_lea(camille).event("booked")["start"] == "2027-01-14T15:00"
    assert book(camille, "je voudrais aussi une LED vendredi").event("booked")["name"] == "Camille Martin"
    assert camille.says("et aussi un peeling samedi pour ma fille").handoff == "max_upcoming"


def test_a_childs_name_and_interval_do_not_pass_to_a_parent_whom_we_do_not_know(clinic):
    parent = clinic.patient(PAUL)
    book_for_lea(parent)

    assert {slot.start.day for slot in parent.says("et pour moi un drainage vendredi").offered} == {15}
    assert parent.says("1").awaiting == "name"


def test_a_first_name_alone_is_completed(camille):
    assert camille.says("une LED jeudi à 15h pour mon fils Hugo").awaiting == "name"

    assert camille.says("Martin").event("offered")["name"] == "Hugo Martin"


def test_an_entry_under_another_number_is_out_of_reach(camille):
    reply = camille.says("annulez le rdv de ma soeur Nadia Benali")

    assert reply.handoff == "not_found" and not any(
        b.id.startswith("link:") for b in reply.messages[-1].buttons
    )


def test_an_old_clinic_hands_a_relatives_request_over(open_clinic):
    assert open_clinic().patient(CAMILLE).says("une LED jeudi pour ma fille").handoff == "other_person"


@pytest.mark.parametrize(("answer", "name"), [("oui", "Anne-Marie Dupont"), ("non", "Marie Dupont")])
def test_a_name_that_resembles_a_known_one_is_asked_about(clinic, answer, name):
    clinic.sheet.write("last Fri 10:00", "Anne-Marie Dupont - LED - 06 39 98 00 03")
    clinic.wait()
    patient = clinic.patient(PAUL)

    assert patient.says("je m'appelle Marie Dupont, un peeling jeudi").awaiting == "name"
    assert patient.says(answer).event("offered")["name"] == name


@pytest.mark.parametrize(
    ("short", "is_short", "is_alike"),
    [
        ("Martin", True, True),
        ("C. Martin", True, False),
        ("L. Martin", False, False),
        ("Camile Martin", False, True),
        ("Lucie Martin", False, False),
    ],
)
def test_names_beside_camille_martin(short, is_short, is_alike):
    assert (shortens(short, "Camille Martin"), resembles(short, "Camille Martin")) == (is_short, is_alike)


def test_two_people_due_at_one_time_are_both_reminded(clinic, camille):
    camille.says("bonjour")
    clinic.sheet.write("Thu 10:00", "Camille Martin - LED - 06 39 98 00 01")
    clinic.sheet.write("Thu 10:00", "Léa Martin - LED - 06 39 98 00 01", "Salle 2")

    reminder = clinic.wait(at("Tue 10:00"))

    assert "Camille Martin" in reminder.text and "Léa Martin" in reminder.text
    assert camille.taps("button.cancel").awaiting == "appointment"
    assert not clinic.wait(at("Tue 11:00")).text


def test_reception_links_an_entry_with_no_number_and_the_request_carries_on(clinic):
    clinic.sheet.write("Fri 10:00", "DURAND Paul peeling")
    clinic.wait()
    paul = clinic.patient(PAUL)
    assert paul.says("je voudrais décaler mon rdv à samedi").handoff == "not_found"
    paul.says("Paul Durand")

    assert {slot.start.day for slot in clinic.reception.taps("desk.button.link").offered} == {16}
    paul.says("1")
    assert paul.says("oui").event("moved")["from"]["start"] == "2027-01-15T10:00"
    assert "samedi 16" in paul.says("mes rdv").text


def test_a_linked_entry_is_reminded_of(clinic):
    clinic.sheet.write("Fri 10:00", "DURAND Paul peeling")
    clinic.wait()
    clinic.patient(PAUL).says("je m'appelle Paul Durand, annulez mon rdv")
    clinic.reception.taps("desk.button.link")
    clinic.patient(PAUL).says("non")

    assert clinic.wait(at("Wed 10:00")).event("reminded")


def test_the_latest_proof_of_a_number_wins(clinic):
    first, second = clinic.patient("first"), clinic.patient("second")
    first.says("annulez mon rdv", phone=NADIA)
    second.says(phone=NADIA)

    assert not first.taps("button.yes_cancel").event("cancelled")
    assert first.says("mes rdv").awaiting == "phone" and "mardi 19" in second.says("mes rdv").text


def test_a_number_is_proved_again_after_six_months_of_silence(clinic):
    account = clinic.patient("account")
    account.says(phone=NADIA)
    clinic.wait(NOW + timedelta(days=190))

    assert account.says("mes rdv").awaiting == "phone"


def test_a_change_from_one_channel_is_told_on_the_one_that_booked(clinic, camille):
    book(camille)
    elsewhere = clinic.patient("account", "other")
    elsewhere.says("annulez mon rdv", phone=CAMILLE)

    reply = elsewhere.says("oui")

    assert reply.said("cancelled", to=CAMILLE) and reply.said("cancelled", to="account")


def test_an_apology_does_not_give_a_parents_appointment_to_the_child_they_book_for(clinic, camille):
    book(camille, "un drainage mardi à 15h")

    asked = camille.says(
        "Pardon, je voudrais un rendez-vous pour ma fille Léa Martin, un drainage jeudi à 15h"
    )

    assert asked.said("ask.move_or_add")
    camille.says("2")
    assert camille.says("oui").event("booked")["name"] == "Léa Martin"
    assert len(clinic.sheet.ours()) == 2


@pytest.mark.parametrize("opening", ["", "Pardon, "])
def test_my_appointment_is_not_taken_for_the_one_just_booked_for_a_child(camille, opening):
    book(camille, "un drainage mardi à 15h")
    book_for_lea(camille)

    assert camille.says(f"{opening}je voudrais déplacer mon rendez-vous à vendredi").said("ask.which_to_move")


def test_a_childs_appointment_is_not_taken_for_the_parents_that_was_just_booked(camille):
    book_for_lea(camille)
    book(camille, "pour moi, un drainage mardi à 15h")

    camille.says("Pardon, je voudrais déplacer le rendez-vous de ma fille Léa Martin à vendredi 15h")

    assert camille.says("oui").event("moved")["from"]["start"].endswith("14T15:00")


def test_a_request_that_is_repeated_in_vain_goes_to_reception_and_is_not_taken_for_a_responders(camille):
    book(camille)
    texts = ["je dois annuler le rendez-vous de ma fille Léa Martin", "un peeling"] * 4
    last = next(reply for reply in map(camille.says, texts) if reply.handoff or not reply.text)

    assert last.text and last.event("handoff")["reason"] == "misunderstood"
