"""Moves and cancellations, and working beside reception."""

from bot.testing import count_phrase
from bot.worker.outcomes import enter
from tests.clinic import GREEN, PAUL, YELLOW, at
from tests.conversations.steps import book, reach_read_back


def test_receptions_entry_is_moved_with_her_remarks(clinic, nadia):
    reach_read_back(nadia, "est-ce que je peux plutôt venir jeudi à 15h")

    moved = nadia.says("oui").event("moved")

    assert (moved["from"]["start"], moved["start"]) == ("2027-01-19T10:00", "2027-01-21T15:00")
    assert clinic.sheet.cell("next Tue 10:00").open
    assert "apporter ordonnance" in clinic.sheet.ours()[0].text


def test_a_move_that_names_only_an_hour_keeps_the_day(nadia):
    assert [slot.start for slot in nadia.says("je voudrais décaler mon rdv à 16h").offered] == [
        at("next Tue 16:00")
    ]


def test_second_thoughts_just_after_booking_move_it_under_the_same_reference(clinic, camille):
    reference = book(camille).event("booked")["reference"]

    reach_read_back(camille, "finalement plutôt 15h15")

    assert camille.says("oui").event("moved")["reference"] == reference
    assert [entry.start for entry in clinic.sheet.ours()] == [at("Thu 15:00")]


def test_the_old_time_picks_the_appointment(clinic, nadia):
    clinic.sheet.write("Fri 10:00", "Nadia Benali - peeling - 0639980002")

    reply = nadia.says("je dois décaler mon rdv de vendredi à samedi matin")

    assert reply.event("offered")["treatment"] == "peeling"
    assert {slot.start.day for slot in reply.offered} == {16}


def test_a_cancellation_needs_a_yes_and_keeps_the_freed_text_in_the_audit(clinic, nadia):
    nadia.says("annulez mon rendez-vous")
    assert nadia.says("non").said("kept")
    assert clinic.sheet.writes == []

    nadia.says("annulez mon rendez-vous")
    cancelled = nadia.says("oui").event("cancelled")

    assert "apporter ordonnance" in cancelled["cells"][0]["before"]
    assert clinic.sheet.cell("next Tue 10:00").open


def test_two_people_on_one_phone_are_asked_whose_appointment(clinic, nadia):
    clinic.sheet.write("Fri 10:00", "Sami Benali - peeling - 0639980002")

    reply = nadia.says("annulez")

    assert reply.awaiting == "appointment" and "Sami Benali" in reply.text and "Nadia Benali" in reply.text
    assert "pour Sami Benali" in nadia.says("celui de vendredi").text


def test_a_coloured_entry_is_receptions_to_change(clinic, nadia):
    clinic.sheet.fill("next Tue 10:00", "next Tue 10:30", GREEN)

    assert nadia.says("annulez mon rendez-vous").handoff == "cannot_free"


def test_an_appointment_that_is_not_found_goes_to_reception_with_its_namesakes(clinic):
    clinic.sheet.write("Fri 10:00", "Lemoine peeling")

    reply = clinic.patient(PAUL).says("Je m'appelle Paul Lemoine, je voudrais annuler mon rendez-vous")

    assert reply.handoff == "not_found"
    assert "vendredi 15 janvier à 10h00" in reply.desk and "vendredi" not in reply.text


def test_her_entry_stays_when_she_types_in_the_slot_before_the_yes(clinic, camille):
    reach_read_back(camille, "un drainage jeudi à 15h")
    clinic.sheet.write("Thu 15:15", "Durand suivi", "Salle 2")

    reply = camille.says("oui")

    assert reply.event("conflict") and reply.awaiting == "choice"
    assert clinic.sheet.writes == []


def test_the_write_rereads_the_sheet_whatever_the_cache_holds(open_clinic):
    clinic = open_clinic(refresh_seconds=3600)
    paul = clinic.patient(PAUL)
    reach_read_back(paul, "un drainage jeudi à 15h")
    clinic.sheet.fill("Thu 15:00", "Thu 15:15", YELLOW)

    reply = paul.says("oui")

    assert reply.event("conflict")["rule"] == "reserved" and reply.awaiting == "choice"
    assert clinic.sheet.writes == []


def test_two_slots_lost_in_a_row_go_to_reception(clinic, camille):
    camille.says("un drainage jeudi")
    for _ in range(2):
        slot = camille.says("1").event("read_back")["slot"]
        clinic.sheet.write(at(f"Thu {slot['start'][11:]}"), "Durand suivi", "Salle 2")
        reply = camille.says("oui")

    assert reply.handoff == "conflict"


def test_an_entry_that_she_changed_since_the_read_back_is_not_cancelled(clinic, nadia):
    nadia.says("annulez mon rendez-vous")
    clinic.sheet.write("next Tue 10:00", "Durand LED 0639980009")

    assert nadia.says("oui").handoff == "not_found"
    assert clinic.sheet.writes == []


def test_she_is_told_once_of_a_booking_that_vanished_and_can_have_the_patient_told(clinic, camille):
    book(camille)
    clinic.sheet.erase(clinic.sheet.ours()[0])

    notice = clinic.wait()

    assert all(
        words in notice.desk for words in ("Camille Martin", "06 39 98 00 01", "jeudi 14 janvier à 15h00")
    )
    assert not notice.text and not clinic.wait().messages
    told = clinic.reception.taps("desk.button.tell")
    assert told.said("edit.lost") and told.offered
    assert not clinic.reception.taps("desk.button.tell").text


def test_a_booking_that_she_moved_is_followed(clinic, camille):
    book(camille)
    clinic.sheet.cut_and_paste(clinic.sheet.ours()[0], "Fri 10:00")

    assert "vendredi 15 janvier à 10h15" in clinic.wait().desk
    assert "vendredi 15 janvier à 10h15, arrivée à 10h00" in camille.says("c'est quand mon rdv ?").text
    told = clinic.reception.taps("desk.button.tell")
    assert told.said("edit.moved") and told.offered


def test_an_open_workbook_confirms_nothing_until_it_is_closed(clinic, camille):
    reach_read_back(camille)
    clinic.sheet.busy = True

    noted = camille.says("oui")

    assert noted.said("delayed.sheet") and not noted.event("booked")
    assert noted.said("desk.service.effect.workbook")
    assert camille.says("allô").said("still_pending")
    clinic.sheet.busy = False
    assert clinic.wait(at("Mon 9:20")).said("booked")


def test_a_workbook_that_stays_open_is_handed_over(clinic, camille):
    reach_read_back(camille)
    clinic.sheet.busy = True
    camille.says("oui")

    reply = clinic.wait(at("Mon 9:31"))

    assert reply.handoff == "sheet" and "jeudi 14 janvier à 15h00" in reply.desk
    assert "de nouveau" not in reply.desk + clinic.wait().desk
    clinic.sheet.busy = False
    assert not clinic.wait().text and clinic.sheet.writes == []


def test_a_noted_request_can_be_withdrawn(clinic, camille):
    reach_read_back(camille)
    clinic.sheet.busy = True
    camille.says("oui")

    assert camille.says("laissez tomber").said("withdrawn")
    clinic.sheet.busy = False
    clinic.wait()
    assert clinic.sheet.writes == []


def test_a_sheet_that_does_not_answer_confirms_nothing_and_cancels_nothing(clinic, camille, nadia):
    book(nadia, "je voudrais aussi réserver un peeling vendredi à 15h")
    reach_read_back(camille)
    clinic.sheet.down = True

    replies = [camille.says("oui"), clinic.wait(), clinic.wait(), clinic.wait()]

    assert not any(reply.event("booked") or reply.event("followed") for reply in replies)
    assert sum(reply.said("desk.service.down") for reply in replies) == 1
    clinic.sheet.down = False
    assert clinic.wait().event("booked")


def test_a_write_whose_commit_fails_is_found_on_the_sheet_and_not_repeated(clinic, camille, monkeypatch):
    crashes = [RuntimeError()]

    def crash_once(*arguments):
        if crashes:
            raise crashes.pop()
        enter(*arguments)

    monkeypatch.setattr("bot.worker.outcomes.enter", crash_once)
    reach_read_back(camille)

    told = camille.says("oui").text + clinic.wait().text

    assert count_phrase(told, "booked") == 1 and not crashes
    assert len(clinic.sheet.writes) == 1
