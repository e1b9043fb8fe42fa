"""Reception acts while the assistant has something under way."""

import pytest

from domain.errors import SheetUnavailable
from domain.ports import Written
from tests.clinic import CAMILLE, PAUL, at
from tests.conversations.steps import book, reach_read_back


def test_our_cells_given_to_someone_else_are_no_longer_the_first_patients(clinic, camille):
    reference = book(camille).event("booked")["reference"]
    clinic.sheet.write("Thu 14:45", f"Paul Dupont\nPeeling\n06 39 98 00 03\narrivée 14:45 #{reference}")

    assert clinic.wait().said("desk.edit.lost")
    assert camille.says("annulez mon rdv").handoff == "not_found"
    assert "jeudi 14 janvier" in clinic.patient(PAUL).says("c'est quand mon rdv ?").text


def test_her_offer_lifts_no_rule_for_another_appointment(clinic, camille):
    clinic.sheet.write("Mon 17:00", "Camille Martin LED 0639980001")
    camille.says("je voudrais réserver une cryolipolyse jeudi")
    clinic.reception.taps("desk.button.offer")

    assert camille.says("annulez ma LED d'aujourd'hui").handoff == "change_notice"


def test_her_offer_lifts_no_rule_for_another_day(clinic, camille):
    camille.says("une cryolipolyse jeudi")
    clinic.reception.taps("desk.button.offer")

    assert camille.says("non, plutôt le 22").handoff == "not_bookable"


def test_a_request_that_waits_for_the_sheet_is_hers_once_she_takes_over(clinic, camille):
    reach_read_back(camille)
    clinic.sheet.busy = True
    camille.says("oui")

    reply = clinic.reception.says(f"/take {CAMILLE}")
    clinic.sheet.busy = False
    clinic.wait()

    assert reply.said("not_to_be_written") and reply.said("desk.not_written")
    assert clinic.sheet.writes == []


def test_telling_a_patient_of_her_edit_leaves_an_emergency_open(clinic, camille):
    book(camille)
    clinic.sheet.erase(clinic.sheet.ours()[0])
    clinic.wait()
    camille.says("je n'arrive plus à respirer")

    told = clinic.reception.taps("desk.button.tell")

    assert told.said("edit.lost") and not told.offered
    assert clinic.reception.says("/open").said("desk.reason.emergency")


def test_a_cancellation_that_did_not_land_is_not_confirmed_because_she_added_a_word(
    clinic, nadia, monkeypatch
):
    def lost(change):
        clinic.sheet.down = True
        raise SheetUnavailable

    nadia.says("annulez mon rdv")
    with monkeypatch.context() as patch:
        patch.setattr(clinic.sheet, "apply", lost)
        nadia.says("oui")
    clinic.sheet.write("next Tue 10:00", "Nadia Benali - LED - 06.39.98.00.02 - a payé")
    clinic.sheet.down = False

    assert "a payé" in clinic.wait().event("cancelled")["cells"][0]["before"]
    assert clinic.sheet.cell("next Tue 10:00").open


def test_she_hears_when_a_handoff_lapses_over_an_unanswered_message(clinic, camille):
    camille.says("accueil")
    clinic.reception.replies("Bonjour")
    camille.says("et jeudi, c'est possible ?")

    assert clinic.wait(at("Thu 10:00")).said("desk.done.lapsed")


def test_resuming_picks_up_what_she_has_not_taken(clinic, camille):
    clinic.reception.says("/pause")
    camille.says("un peeling jeudi")

    assert clinic.reception.says("/resume").offered


def test_an_approval_that_waits_is_raised_again(open_clinic):
    clinic = open_clinic({"reception": {"approve_changes": True}})
    reach_read_back(clinic.patient(CAMILLE))
    clinic.patient(CAMILLE).says("oui")

    raised = [
        clinic.wait(at(f"Mon {clock}")).said("desk.approval") for clock in ("9:10", "9:30", "9:45", "13:30")
    ]

    assert raised == [False, True, False, True]


def test_a_symptom_during_another_handoff_gets_the_numbers_once(clinic, camille):
    camille.says("accueil")
    clinic.reception.replies("Bonjour")

    replies = [camille.says("j'ai des rougeurs depuis le soin, c'est normal ?") for _ in range(2)]

    assert ["112" in reply.text for reply in replies] == [True, False]


@pytest.fixture
def carry_off(clinic, monkeypatch):
    """She cuts and pastes the next write before it is checked, and may add a word to it."""

    def arm(remark="", applied=False):
        sheet, apply = clinic.sheet, clinic.sheet.apply

        def carried_off(change):
            apply(change)
            sheet.cut_and_paste(sheet.ours()[0], "Fri 10:00")
            sheet.type(sheet.cell("Fri 10:00").place, sheet.cell("Fri 10:00").text + remark)
            return Written(applied, sheet.read())

        monkeypatch.setattr(sheet, "apply", carried_off)

    return arm


@pytest.mark.parametrize("applied", [False, True])
@pytest.mark.parametrize("moving", [False, True])
def test_a_write_that_she_moves_before_it_is_confirmed_is_told_at_her_time(
    clinic, camille, carry_off, moving, applied
):
    reach_read_back(camille)
    if moving:
        for text in ("oui", "décalez mon rdv à mercredi matin", "1"):
            camille.says(text)
    carry_off(applied=applied)

    reply = camille.says("oui")

    assert reply.said("edit.moved") and "vendredi 15 janvier à 10h15" in reply.text
    assert "✅" not in reply.text and not reply.handoff and len(clinic.sheet.ours()) == 1
    assert reply.said("desk.edit.carried") and not reply.said("desk.edit.untold")
    assert "vendredi 15 janvier à 10h15" in camille.says("c'est quand mon rdv ?").text


def test_a_write_that_she_carried_off_and_reworded_is_left_to_her(clinic, camille, carry_off):
    reach_read_back(camille)
    carry_off(remark=" à vérifier")

    reply = camille.says("oui")

    assert reply.handoff == "collision" and str(clinic.sheet.cell("Fri 10:00").place) in reply.desk
    assert len(clinic.sheet.ours()) == 1 and not reply.event("booked")


def test_a_cancellation_is_confirmed_if_she_erased_the_booking_at_the_same_moment(
    clinic, camille, monkeypatch
):
    def erased(change):
        clinic.sheet.erase(clinic.sheet.ours()[0])
        return Written(False, clinic.sheet.read())

    book(camille)
    camille.says("annulez mon rdv")
    monkeypatch.setattr(clinic.sheet, "apply", erased)

    reply = camille.says("oui")

    assert reply.event("cancelled") and not reply.handoff and not reply.said("desk.edit.untold")
