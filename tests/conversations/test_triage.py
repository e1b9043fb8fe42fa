"""What a patient hears back fits what they wrote."""

import pytest

from bot.testing import ScriptedReader
from domain.intent import Act, Intent
from tests.clinic import CAMILLE

DESPAIR = "je ne veux plus être là, tout serait plus simple sans moi"


@pytest.mark.parametrize("line", [3114, None])
def test_despair_gets_a_kind_word_and_the_crisis_line_if_there_is_one(open_clinic, line):
    clinic = open_clinic({"clinic": {"crisis_line": line}})

    reply = clinic.patient(CAMILLE).says(DESPAIR)

    assert reply.event("handoff")["reason"] == "emergency"
    assert reply.said("handoff.despair") and "112" in reply.text and ("3114" in reply.text) is bool(line)


def test_an_emergency_of_the_body_gets_no_crisis_line(open_clinic):
    reply = (
        open_clinic({"clinic": {"crisis_line": "3114"}}).patient(CAMILLE).says("j'étouffe, ma gorge gonfle")
    )

    assert "112" in reply.text and "3114" not in reply.text


def test_a_past_operation_reaches_reception_with_slots_and_alarms_no_one(clinic, camille):
    reply = camille.says("un rdv de LED svp, j'ai été opéré du genou en décembre")

    assert reply.event("handoff")["reason"] == "past_injury" and "112" not in reply.text
    assert clinic.reception.taps("desk.button.offer").messages
    assert camille.says("oui").event("booked")


def test_an_operation_that_still_hurts_is_medical(camille):
    reply = camille.says("un rdv de LED svp, j'ai été opéré du genou en décembre et ça suinte")

    assert reply.event("handoff")["reason"] in ("medical", "emergency") and "112" in reply.text


def test_readers_that_disagree_ask_which_request_was_meant(open_clinic):
    reader = ScriptedReader()
    reader.will_return(Intent(frozenset({Act.CANCEL})))
    camille = open_clinic(reader=reader).patient(CAMILLE)

    reply = camille.says("un peeling jeudi")

    assert reply.said("ask.unsure") and len(reply.messages[-1].buttons) == 2 and not reply.offered
    assert camille.taps("button.book").awaiting == "treatment"


@pytest.mark.parametrize(
    ("text", "label"), [("piling", "Peeling"), ("un premier rdv pour avoir un avis", "Consultation")]
)
def test_a_suggested_treatment_is_put_to_the_patient_and_not_assumed(camille, text, label):
    reply = camille.says(text)

    assert [button.label for button in reply.messages[-1].buttons] == [label] and not reply.offered
    assert camille.taps(label).offered
