"""A full day frees up, and those who were waiting hear of it in order."""

from datetime import timedelta

import pytest

from adapters.channels.memory import MemoryChannel
from domain.messages import Traits
from tests.clinic import CAMILLE, GREY, NADIA, NOW, PAUL, YELLOW, at
from tests.conversations.steps import book

ZOE = "+33639980004"
ON = {"waiting_list": {"enabled": True}}


def fill_thursday(clinic):
    """A drainage fits on Thursday only at 15:00, which reception has given to someone."""
    clinic.sheet.fill("Thu 9:00", "Thu 15:00", GREY)
    clinic.sheet.fill("Thu 15:45", "Thu 19:00", GREY)
    clinic.sheet.write("Thu 15:00", "Roux drainage", "Salle 2")
    clinic.wait()
    return clinic


@pytest.fixture
def clinic(open_clinic):
    return fill_thursday(open_clinic(ON))


def join(patient):
    patient.says("un drainage jeudi")
    reply = patient.taps("button.join_list")
    assert (patient.says("Paul Durand") if reply.awaiting == "name" else reply).event("waiting")
    return patient


def free(clinic, until=None):
    clinic.sheet.write("Thu 15:00", "", "Salle 2")
    return clinic.wait(until)


def written_to(reply):
    return [message.to for message in reply.messages if message.to != "reception"]


def test_a_freed_slot_is_offered_read_back_and_booked(clinic, camille):
    join(camille)

    offer = free(clinic)

    assert [slot.start for slot in offer.offered] == [at("Thu 15:00")] and "rainage" not in offer.text
    assert camille.says("oui").awaiting == "confirmation" and clinic.sheet.writes == []
    booked = camille.says("oui")
    assert booked.event("booked")["refilled"] and booked.event("left_list")["rule"] == "met"
    assert clinic.reception.says("/waiting").said("desk.waiting.none")


def test_a_patients_cancellation_is_offered_at_once(clinic, camille):
    free(clinic)
    zoe = clinic.patient(ZOE)
    book(zoe, "un drainage jeudi à 15h")
    join(camille)
    zoe.says("annulez mon rdv")

    assert written_to(zoe.says("oui")) == [ZOE, CAMILLE]


def test_the_slot_is_held_then_goes_to_the_next_and_to_nobody_twice(clinic, camille, nadia):
    join(camille), join(nadia)

    assert written_to(free(clinic)) == [CAMILLE]
    assert at("Thu 15:00") not in [
        slot.start for slot in clinic.patient(ZOE).says("un drainage jeudi").offered
    ]
    assert written_to(clinic.wait(NOW + timedelta(minutes=59))) == []
    assert written_to(clinic.wait(NOW + timedelta(minutes=61))) == [NADIA]
    assert written_to(clinic.wait(NOW + timedelta(minutes=200))) == []


@pytest.mark.parametrize("answers", [["non merci"], ["2"], ["1", "non"]])
def test_a_no_passes_it_on_at_once_and_keeps_the_place(clinic, camille, nadia, answers):
    join(camille), join(nadia)
    free(clinic)

    *_, reply = map(camille.says, answers)

    assert set(written_to(reply)) == {CAMILLE, NADIA}
    assert "Drainage" in camille.says("suis-je toujours sur la liste d'attente ?").text


def test_a_late_yes_loses_to_whoever_holds_the_slot_now(clinic, camille, nadia):
    join(camille), join(nadia)
    free(clinic)
    clinic.wait(NOW + timedelta(minutes=61))

    assert camille.says("1").event("conflict")


def test_offers_wait_for_the_morning(clinic, camille):
    join(camille)

    assert written_to(free(clinic, at("Mon 23:00"))) == []
    assert written_to(clinic.wait(at("Tue 9:00"))) == [CAMILLE]


def test_a_reserved_cell_is_never_offered(clinic, camille):
    join(camille)
    clinic.sheet.fill("Thu 15:15", "Thu 15:30", YELLOW)

    assert written_to(free(clinic)) == []


def test_a_slot_that_the_clinic_withdrew_is_not_offered(clinic, camille):
    free(clinic)
    book(clinic.patient(ZOE), "un drainage jeudi à 15h")
    join(camille)
    clinic.sheet.erase(clinic.sheet.ours()[0])

    assert CAMILLE not in written_to(clinic.wait())


def test_the_persons_own_rules_still_run(clinic, camille):
    join(camille)
    book(camille, "je voudrais réserver un drainage vendredi à 15h")  # a week must part two sessions
    free(clinic)

    assert camille.says("oui").said("read_back.move")


@pytest.mark.parametrize(
    "text", ["STOP", "retirez-moi de la liste d'attente", "enlevez moi de la liste, j'ai trouvé"]
)
def test_leaving(clinic, camille, text):
    reply = join(camille).says(text)

    assert reply.event("left_list") and bool(reply.event("stopped")) == (text == "STOP")
    assert written_to(free(clinic)) == []


def test_a_wish_ends_with_its_last_day(clinic, camille):
    join(camille)

    assert clinic.wait(at("Fri 10:00")).event("left_list")["rule"] == "ended"


def test_a_patient_is_brought_forward_by_a_move(clinic, nadia):
    clinic.sheet.fill("Mon 9:00", "Thu 0:00", GREY)
    clinic.sheet.fill("Fri 9:00", "next Tue 0:00", GREY)
    clinic.sheet.fill("Thu 9:00", "Thu 19:00", GREY, ["Salle 1"])
    clinic.wait()
    assert nadia.says("prévenez-moi si une place se libère plus tôt").event("waiting")

    free(clinic)
    nadia.says("1")

    assert nadia.says("oui").event("moved")["refilled"] and len(clinic.sheet.read().entries_of(NADIA)) == 1


def test_a_wish_that_has_a_slot_is_offered_it_first(clinic):
    reply = clinic.patient(PAUL).says("mettez-moi sur liste d'attente pour un drainage vendredi")

    assert {slot.start.day for slot in reply.offered} == {15} and not reply.event("waiting")


def test_reception_sees_the_list_in_order(clinic, camille, nadia):
    join(nadia), join(camille)

    shown = clinic.reception.says("/waiting").desk

    assert 0 < shown.index("Nadia Benali") < shown.index("Camille Martin")


def test_outside_whatsapps_window_its_template_goes_first(open_clinic):
    channel = MemoryChannel("whatsapp", Traits(window=timedelta(hours=24)))
    clinic = fill_thursday(open_clinic(ON, channels=(channel,)))
    join(clinic.patient(CAMILLE, "whatsapp"))

    (sent,) = free(clinic, at("Wed 10:00")).messages

    assert sent.outgoing.template.purpose == "waiting"


def test_wishes_are_exported_and_forgotten(clinic, camille):
    join(camille)

    with clinic.rehearsal.worker.runtime.store.transaction() as tx:
        assert len(tx.privacy.export(CAMILLE)["waiting"]) == 1
        tx.privacy.forget(CAMILLE)
        assert tx.waiting.all() == []


def test_an_old_clinic_has_no_list(open_clinic):
    camille = fill_thursday(open_clinic()).patient(CAMILLE)

    assert len(camille.says("un drainage jeudi").messages[0].buttons) == 3
    assert camille.says("mettez-moi sur liste d'attente").handoff == "question"


def test_a_slot_freed_between_the_refusal_and_the_joining_is_offered(clinic, camille):
    camille.says("un drainage jeudi")
    free(clinic)

    assert [slot.start for slot in camille.taps("button.join_list").offered] == [at("Thu 15:00")]
