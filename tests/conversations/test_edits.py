"""Reception edits one of our bookings, or uses the desk in a way that once went wrong."""

import pytest

from tests.clinic import CAMILLE, PAUL, at
from tests.conversations.steps import book, reach_read_back


@pytest.fixture
def entry(clinic, camille):
    """A peeling on Thursday at 15:00, with arrival at 14:45."""
    book(camille)
    return clinic.sheet.ours()[0]


def test_the_slot_that_was_withdrawn_is_not_offered_again(clinic, entry):
    clinic.sheet.erase(entry)
    clinic.wait()

    told = clinic.reception.taps("desk.button.tell")

    assert told.offered and not any(slot.overlaps(entry.start, entry.end) for slot in told.offered)
    assert "eeling" not in told.text


def test_an_edit_that_was_undone_leaves_nothing_to_tell(clinic, entry):
    clinic.sheet.erase(entry)
    clinic.wait()
    clinic.sheet.cut_and_paste(entry, "Thu 14:45", entry.room)
    assert clinic.wait().said("desk.edit.as_known")

    assert not clinic.reception.taps("desk.button.tell").text
    assert clinic.reception.says("/open").said("desk.open.none")


def test_a_booking_restored_after_its_patient_was_told_is_news_again(clinic, camille, entry):
    clinic.sheet.erase(entry)
    clinic.wait()
    clinic.reception.taps("desk.button.tell")
    clinic.sheet.cut_and_paste(entry, "Thu 14:45", entry.room)
    clinic.wait()

    assert clinic.reception.taps("desk.button.tell").said("edit.back")
    assert not camille.says("1").event("read_back")


@pytest.mark.parametrize("button", ["desk.button.tell", "desk.button.knows"])
def test_an_overwritten_booking_waits_until_its_patient_is_told(clinic, entry, button):
    clinic.sheet.write("Thu 14:45", "Yves Nicolas LED", entry.room)
    clinic.wait()

    assert "Camille Martin" in clinic.reception.says("/open").desk
    again = clinic.wait(at("Mon 9:30"))
    assert again.event("raised_again") and again.said("desk.edit.lost")
    assert bool(clinic.reception.taps(button).text) == (button == "desk.button.tell")
    assert clinic.reception.says("/open").said("desk.open.none")
    assert not clinic.wait(at("Mon 14:00")).desk


@pytest.mark.parametrize(
    "text", ["MARTIN Camille peeling 06 39 98 00 01", "Camille Martin", "Mme Martin peel"]
)
def test_the_same_patient_typed_over_it_is_the_same_appointment(clinic, camille, entry, text):
    clinic.sheet.write("Thu 14:45", text, entry.room)

    assert not clinic.wait().desk
    assert camille.says("mes rendez-vous").text.count("jeudi 14 janvier à 15h00") == 1
    assert "14h45" in clinic.wait(at("Tue 10:00")).to(CAMILLE)
    camille.taps("button.cancel")
    assert camille.says("oui").event("cancelled")
    assert all(clinic.sheet.cell(cell.start, entry.room).open for cell in entry.cells)


@pytest.mark.parametrize("text", ["Léa Martin peeling 06 39 98 00 01", "Camille Martin botox"])
def test_a_relative_or_another_treatment_typed_over_it_is_not(clinic, entry, text):
    clinic.sheet.write("Thu 14:45", text, entry.room)
    assert clinic.wait().said("desk.edit.lost")


def test_typing_over_a_mark_gives_a_button_that_moves_the_patient(clinic, camille, entry):
    clinic.sheet.write("Thu 15:00", "Yves Nicolas LED", entry.room)
    clinic.wait()

    assert clinic.reception.taps("desk.button.tell").said("edit.disturbed")
    camille.says("1")
    assert camille.says("oui").event("moved")
    assert "Yves" in clinic.sheet.cell("Thu 15:00", entry.room).text


def test_marks_left_under_a_cleared_cell_are_pointed_out(clinic, entry):
    clinic.sheet.write("Thu 14:45", "", entry.room)
    assert f"{entry.cells[1].place}, {entry.cells[2].place}" in clinic.wait().desk


def test_a_reminder_confirmed_for_an_entry_since_removed_goes_to_reception(clinic, camille, entry):
    assert clinic.wait(at("Tue 10:00")).event("reminded")
    clinic.sheet.erase(entry)

    reply = camille.taps("button.attend")

    assert reply.handoff == "withdrawn" and "bientôt" not in reply.text and not reply.event("attending")


def test_an_approval_that_can_no_longer_be_written_is_said_so(open_clinic):
    clinic = open_clinic({"reception": {"approve_changes": True}})
    reach_read_back(clinic.patient(CAMILLE))
    clinic.patient(CAMILLE).says("oui")
    for room in ("Salle 1", "Salle 2"):
        clinic.sheet.write("Thu 15:00", "Yves Nicolas LED", room)

    assert clinic.reception.taps("desk.button.approve").said("desk.approved_in_vain")


@pytest.mark.parametrize("number", ["99", "1", "abc"])
def test_close_with_another_number_than_the_cards_closes_nothing(clinic, camille, number):
    camille.says("accueil")
    clinic.patient(PAUL).says("accueil")

    assert not clinic.reception.replies(f"/close {number}").event("handed_back")
    assert clinic.reception.says("/close 1").event("handed_back")["id"] == 1


def test_open_says_who_took_a_card(clinic, camille):
    camille.says("accueil")
    clinic.reception.says(choice=clinic.button("reception", "Je prends"), author="Léa")
    assert clinic.reception.says("/open").said("desk.open.owed", author="Léa")


def test_today_gives_start_and_arrival_with_blocks_apart(clinic, entry):
    clinic.sheet.write("Thu 10:00", "NE PAS PRENDRE")
    clinic.wait(at("Thu 8:00"))

    patients, blocks = clinic.reception.says("/today").desk.split("Créneaux bloqués")

    assert "15h00 (arrivée 14h45)" in patients and "10h00" not in patients and "10h00" in blocks


def test_a_late_patients_question_waits_for_an_answer(clinic, camille, entry):
    clinic.wait(at("Thu 14:30"))
    assert camille.says("25 min de retard, ça vaut le coup que je vienne ?").handoff == "late"
    assert clinic.reception.says("/open").said("desk.reason.late")
