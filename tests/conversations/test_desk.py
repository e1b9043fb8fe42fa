import asyncio

import pytest

from bot.testing import MemoryChannel, ScriptedReader
from domain.errors import ReaderUnavailable
from domain.intent import Act, Intent
from domain.messages import DeskMessage, Media, MediaKind
from tests.clinic import CAMILLE, NADIA, PAUL, at
from tests.conversations.steps import book, reach_read_back

PHOTO = Media(MediaKind.PHOTO, "terminal", "photo-1")
VOICE = Media(MediaKind.VOICE, "terminal", "voice-1", seconds=4)


def test_a_medical_question_goes_to_reception_and_comes_back(clinic, nadia):
    asked = nadia.says("je suis enceinte, je peux faire la LED ?")
    assert asked.handoff == "medical" and "le 15 ou le 112" in asked.text
    assert all(words in asked.desk for words in ("Nadia Benali", "enceinte", "mardi 19 janvier"))

    assert clinic.reception.replies("Oui, sans risque.").text == "Accueil : Oui, sans risque."
    relayed = nadia.says("alors je voudrais réserver un peeling jeudi")
    assert not relayed.text and "un peeling jeudi" in relayed.desk

    assert clinic.reception.replies("/close").said("handed_back")
    book(nadia, "je voudrais réserver un peeling jeudi à 15h")


def test_her_reply_is_marked_once_it_is_sent(clinic, camille):
    camille.says("accueil")

    clinic.reception.replies("Bonjour")

    assert clinic.rehearsal.worker.runtime.channels["desk"].sent[-1][1].mark


def test_other_talk_in_the_group_is_never_relayed(clinic, camille, nadia):
    notice = book(nadia, "je voudrais réserver un peeling jeudi à 15h").messages[-1]
    camille.says("accueil")

    assert not clinic.reception.says("qui prend le café ?").messages
    assert not clinic.reception.says("encore elle", reply_to=notice.ref).text
    assert not clinic.reception.replies("pardon", edited=True).text


@pytest.mark.parametrize(
    "before", [[], ["un peeling jeudi", "1"], ["accueil"]], ids=["idle", "read-back", "handoff"]
)
def test_an_emergency_gets_the_numbers_in_every_state_without_the_model(open_clinic, before):
    model = ScriptedReader()
    camille = open_clinic(reader=model).patient(CAMILLE)
    for text in before:
        camille.says(text)
    model.asked.clear()

    reply = camille.says("ma gorge gonfle et je n'arrive plus à respirer")

    assert "le 15 ou le 112" in reply.text and reply.said("desk.card.emergency")
    assert model.asked == []


def test_an_emergency_is_seen_at_the_end_of_a_message_too_long_to_read(camille):
    assert camille.says("bonjour " * 900 + "je n'arrive plus à respirer").handoff == "emergency"


def test_a_plain_question_may_be_left_with_her_until_she_answers(clinic, camille):
    assert camille.says("vous prenez les chèques ?").handoff == "question"
    book(camille)

    clinic.reception.replies("Oui, nous les prenons.")

    assert not camille.says("je voudrais réserver une LED").text


def test_she_can_allow_a_late_cancellation_which_still_needs_the_patients_yes(clinic, camille):
    clinic.sheet.write("Mon 17:00", "Camille Martin LED 0639980001")
    assert camille.says("je dois annuler").handoff == "change_notice"

    assert clinic.reception.taps("desk.button.allow").said("read_back.cancel")
    assert clinic.sheet.writes == []
    assert camille.says("oui").event("cancelled")


def test_she_can_offer_a_listed_slot_which_goes_through_the_guard_and_a_yes(clinic, camille):
    camille.says("une cryolipolyse jeudi à 15h")

    assert clinic.reception.taps("desk.button.offer").said("read_back.book")
    assert clinic.sheet.writes == []
    assert camille.says("oui").event("booked")["treatment"] == "cryo"


def test_she_cannot_offer_a_slot_that_has_gone(clinic, camille):
    camille.says("une cryolipolyse jeudi à 15h")
    clinic.sheet.write("Thu 15:00", "Durand led")

    reply = clinic.reception.taps("desk.button.offer")

    assert reply.said("desk.done.slot_gone") and not reply.text


def test_taking_over_while_the_model_is_reading_drops_its_result(open_clinic):
    class Slow:
        name = "slow"

        async def read(self, text, context):
            await clinic.rehearsal.worker.accept([DeskMessage("k", "k", "Léa", CAMILLE, command="take")])
            while not clinic.rehearsal.worker.runtime.channels["desk"].sent:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            return Intent(frozenset({Act.BOOK}), ("peeling",))

    clinic = open_clinic(reader=Slow())
    clinic.patient(CAMILLE).says(command="start")

    reply = clinic.patient(CAMILLE).says("je voudrais un peeling")

    assert not reply.text and not reply.offered
    assert "je voudrais un peeling" in reply.desk


def test_a_friday_evening_handoff_says_when_and_is_raised_again_at_opening(clinic, camille):
    clinic.wait(at("Fri 20:00"))

    assert "samedi 16 janvier à 9h00" in camille.says("accueil").text
    assert not clinic.wait(at("Sat 8:00")).desk
    assert clinic.wait(at("Sat 9:00")).said("desk.nudge", waited="13 h")
    assert not clinic.wait(at("Sat 9:05")).desk
    assert clinic.reception.replies("Bonjour").text


def test_only_an_answered_handoff_lapses_after_three_silent_days(clinic, camille):
    paul = clinic.patient(PAUL)
    paul.says("accueil")
    camille.says("accueil")
    clinic.reception.replies("Voilà.")
    camille.says("merci")

    assert "Camille" not in clinic.wait(at("Wed 9:00")).desk
    clinic.wait(at("Thu 9:00"))

    assert camille.says("un peeling").offered
    assert not paul.says("un peeling").text


def test_open_today_and_help(clinic, camille):
    assert clinic.reception.says("/open").said("desk.open.none")
    clinic.sheet.write("Mon 15:00", "Durand led")
    camille.says("accueil")
    clinic.wait(at("Mon 9:20"))

    assert (
        "Camille Martin · 06 39 98 00 01 · Demande une personne · attend depuis 20 min"
        in clinic.reception.says("/open").desk
    )
    assert "15h00 · Salle 1 · Durand · LED" in clinic.reception.says("/today").desk
    assert "/pause" in clinic.reception.says("/help").desk


def test_everything_goes_to_reception_during_a_pause(clinic, camille, nadia):
    reach_read_back(camille)
    clinic.reception.says("/pause")

    assert camille.says("oui").handoff == "paused"
    assert clinic.sheet.writes == []
    clinic.reception.says("/resume")
    assert nadia.says("je voudrais réserver un peeling").offered


def test_she_can_take_any_conversation_by_its_number(clinic, camille):
    reach_read_back(camille)

    assert clinic.reception.says("/take 06 00 00 00 00").said("desk.done.no_such_phone")
    assert "Camille Martin" in clinic.reception.says("/take 06 39 98 00 01").desk
    assert not camille.says("oui").text and clinic.sheet.writes == []


def test_notices_can_be_turned_off(open_clinic):
    assert not book(open_clinic({"reception": {"notices": False}}).patient(CAMILLE)).desk


def test_on_trial_nothing_is_written_until_she_approves(open_clinic):
    clinic = open_clinic({"reception": {"approve_changes": True}})
    reach_read_back(clinic.patient(CAMILLE), "un drainage jeudi à 15h")

    assert clinic.patient(CAMILLE).says("oui").said("delayed.approval")
    clinic.wait(at("Mon 12:00"))
    assert clinic.sheet.writes == []
    assert at("Thu 15:00") not in [
        s.start for s in clinic.patient(PAUL).says("un drainage jeudi à 15h").offered
    ]
    assert clinic.reception.taps("desk.button.approve").event("booked")["approved_by"] == "reception"
    assert not clinic.reception.taps("desk.button.approve").text


@pytest.mark.parametrize(
    "end",
    [lambda c: c.reception.taps("desk.button.refuse"), lambda c: c.wait(at("Thu 9:00"))],
    ids=["refused", "ignored"],
)
def test_a_change_that_is_not_approved_becomes_a_handoff(open_clinic, end):
    clinic = open_clinic({"reception": {"approve_changes": True}})
    reach_read_back(clinic.patient(CAMILLE))
    clinic.patient(CAMILLE).says("oui")

    assert end(clinic).handoff == "not_approved"
    assert clinic.sheet.writes == []


def test_discretion_keeps_treatments_and_words_out_of_the_group(open_clinic):
    clinic = open_clinic({"reception": {"discreet": True}})
    camille = clinic.patient(CAMILLE)
    book(camille, "un peeling aujourd'hui à 15h")
    camille.says("je serai en retard pour mon peeling")
    camille.says("je suis enceinte, je peux faire un peeling ?")
    camille.says("enceinte de trois mois", media=(PHOTO,))
    clinic.reception.says("/today")

    group = [message for message in clinic.transcript if message.to == "reception"]

    assert len(group) == 5
    assert not any(word in message.text.lower() for message in group for word in ("peeling", "enceinte"))
    assert not any(message.outgoing.media for message in group)


def test_files_pass_both_ways(clinic, camille):
    reply = camille.says(media=(PHOTO,))

    assert reply.handoff == "attachment" and reply.messages[-1].outgoing.media == PHOTO
    assert clinic.reception.replies("", media=(PHOTO,)).messages[0].outgoing.media == PHOTO


def test_a_voice_note_is_read_like_text_or_the_patient_is_asked_to_type(open_clinic):
    class Ear:
        async def transcribe(self, audio, mime):
            if not audio:
                raise ReaderUnavailable
            return audio.decode()

    clinic = open_clinic(transcriber=Ear())
    files = clinic.rehearsal.worker.runtime.channels["terminal"].files

    files[VOICE.ref] = b"un peeling jeudi"
    assert clinic.patient(CAMILLE).says(media=(VOICE,)).offered
    files[VOICE.ref] = b""
    assert clinic.patient(NADIA).says(media=(VOICE,)).said("oddity.unheard")


def test_an_edit_is_never_a_new_request(clinic, camille):
    reach_read_back(camille)

    assert camille.says("oui", edited=True).said("oddity.edited")
    assert clinic.sheet.writes == []


def test_one_number_proved_on_two_channels_is_one_patient(open_clinic):
    clinic = open_clinic(channels=(MemoryChannel("telegram"),))
    there = clinic.patient("4242", "telegram")
    book(clinic.patient(PAUL))

    assert there.says("c'est quand mon rdv ?").awaiting == "phone"
    assert "jeudi 14 janvier à 15h00" in there.says(phone=PAUL).text
    clinic.patient(PAUL).says("accueil")
    assert not there.says("vous êtes là ?").text
    assert clinic.reception.replies("Oui").to("4242")


def test_a_sentence_that_is_not_understood_gets_the_emergency_numbers_too(camille):
    reply = camille.says("mein Hals schwillt gerade sehr stark zu")

    assert reply.said("not_understood") and "le 15 ou le 112" in reply.text
