"""Reception, in her Telegram group, with patients who are on WhatsApp."""

import pytest
import pytest_asyncio

from tests.end_to_end.clinic import open_clinic
from tests.end_to_end.people import Phrase, Reception
from tests.end_to_end.waiting import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def clinic(tmp_path_factory):
    async with open_clinic(tmp_path_factory.mktemp("desk"), model=True) as clinic:
        await clinic.start()
        yield clinic


async def handed_over(clinic, phone):
    patient = clinic.on_whatsapp(phone)
    await patient.asks("je voudrais parler à une personne", Phrase("handoff.human"))
    return patient, await clinic.reception.sees("🔔", patient.dialled)


async def medical_question_then_booking(clinic, topic=None):
    """`topic` is where reception chats with her colleagues, in a forum."""
    sarah, reception = clinic.on_whatsapp("+33612345621"), clinic.reception
    await sarah.asks(
        "Est-ce que je peux faire une LED si je suis enceinte ?", Phrase("handoff.medical"), "112"
    )
    card = await reception.sees(Phrase("desk.reason.medical"), sarah.dialled, "si je suis enceinte")

    reception.app.say("Docteur, vous avez vu cette question ?", topic=topic)
    answer = reception.app.reply(card, "Oui, le médecin confirme que c'est possible.")
    await sarah.reads("Accueil : Oui, le médecin confirme que c'est possible.")
    await eventually(lambda: answer.reaction == "👍", "the mark on her reply")

    # The assistant would answer this, were the conversation not reception's.
    await sarah.writes("Super, et vous avez de la place jeudi ?")
    relayed = await reception.sees("💬", "vous avez de la place jeudi")
    reception.app.reply(relayed, "Je vous laisse voir avec l'assistant.")
    await sarah.reads("Accueil : Je vous laisse voir")
    assert sarah.dialled in (await reception.commands("/open")).text

    reception.app.tap(card, "Rendre la main")
    await sarah.reads(Phrase("handed_back"))
    await sarah.gets_to_the_read_back("une LED le 26 janvier à 10h", "Sarah Lemoine")
    await sarah.asks("oui", Phrase("booked"), "mardi 26 janvier à 10h00")
    await reception.sees("✅ Sarah Lemoine")
    assert sarah.dialled not in (await reception.commands("/open")).text
    return clinic.cells_with(sarah.dialled)


async def test_a_medical_question_in_a_plain_group(clinic):
    assert len(await medical_question_then_booking(clinic)) == 1


async def test_a_medical_question_in_a_forum(tmp_path):
    async with open_clinic(tmp_path, forum=True) as clinic:
        await clinic.start()
        topic = clinic.reception.app.open_topic("Entre nous")
        assert len(await medical_question_then_booking(clinic, topic)) == 1
        assert [each.text for each in clinic.reception.messages() if each.topic == topic] == []

        clinic.reception.app.say("/help", topic=topic)
        assert (await clinic.reception.sees("/pause et /resume")).topic == topic


async def test_files_pass_both_ways(clinic):
    emma, reception = clinic.on_whatsapp("+33612345622"), clinic.reception
    await emma.app.send_photo(b"her photo", "voici la photo")
    await emma.reads(Phrase("handoff.attachment"))
    card = await reception.sees("🔔", Phrase("desk.reason.attachment"), emma.dialled)
    await emma.app.send_document(b"%PDF her prescription")
    await emma.app.send_voice(b"her voice")

    def files():
        return [each.file for each in reception.messages(emma.dialled) if each.file]

    await eventually(lambda: len(files()) == 3, "her three files")
    assert files() == [b"her photo", b"%PDF her prescription", b"her voice"]

    reception.app.send_photo(b"the way in", reply_to=card, caption="Voici l'entrée")
    assert (await emma.reads("Accueil : Voici l'entrée")).file == b"the way in"
    for send, content in (
        (reception.app.send_document, b"%PDF advice"),
        (reception.app.send_voice, b"hello"),
    ):
        sent = send(content, reply_to=card)
        await emma.reads(Phrase("relayed_file"))
        assert (await emma.reads()).file == content
        await eventually(lambda sent=sent: sent.reaction == "👍", "the mark on her file")


async def test_a_voice_note_is_read_like_text_on_each_channel(clinic):
    on_whatsapp, on_telegram = clinic.on_whatsapp("+33612345623"), clinic.on_telegram("+33612345624")
    clinic.mistral.will_transcribe("Je voudrais un drainage le 27 janvier.")
    await on_whatsapp.app.send_voice(b"first recording")
    await on_whatsapp.reads("Drainage lymphatique", "mercredi 27 janvier")

    clinic.mistral.will_transcribe("Je voudrais un drainage le 28 janvier.")
    on_telegram.app.send_voice(b"second recording")
    await on_telegram.reads("Drainage lymphatique", "jeudi 28 janvier")
    heard = [each["audio"] for each in clinic.mistral.recordings]
    assert heard[-2:] == [b"first recording", b"second recording"]

    on_telegram.app.send_voice(b"only wind")
    await on_telegram.reads(Phrase("oddity.unheard"))


async def test_another_group_has_no_authority(clinic):
    marc, card = await handed_over(clinic, "+33612345625")
    outsider = Reception(clinic.telegram.reception("Intrus", group=-5002))
    # Messages are numbered within each chat, so one of theirs can have the card's number and its buttons.
    while (copy := outsider.app.chat.add(clinic.telegram.bot, {"text": card.text})).id < card.id:
        pass
    outsider.app.reply(copy, "Envoyez-moi votre carte bancaire.")
    outsider.app.tap(copy, card.buttons["Rendre la main"])
    outsider.app.say("/pause")
    outsider.app.say("/today")

    clinic.reception.app.reply(card, "Bonjour, ici Claire.")
    await marc.reads("Accueil : Bonjour, ici Claire.")
    await clinic.on_whatsapp("+33612345626").is_owed_nothing()  # so the assistant is not paused
    assert outsider.messages() == []


async def test_a_patients_words_are_never_a_command_or_markup(clinic):
    theo, _ = await handed_over(clinic, "+33612345627")
    await theo.writes("/close <b>merci</b> *beaucoup*")
    relayed = await clinic.reception.sees("« /close <b>merci</b> *beaucoup* »")
    assert {entity["type"] for entity in relayed.raw["entities"]} == {"code"}  # which cannot be tapped
    assert theo.dialled in (await clinic.reception.commands("/open")).text


async def test_a_new_card_appears_when_the_first_was_deleted(clinic):
    alice, card = await handed_over(clinic, "+33612345628")
    clinic.reception.app.delete(card)
    await alice.writes("il y a quelqu'un ?")
    again = await clinic.reception.sees(alice.dialled, Phrase("desk.reason.human"), "il y a quelqu'un ?")
    clinic.reception.app.reply(again, "Oui, pardon pour l'attente.")
    await alice.reads("Accueil : Oui, pardon pour l'attente.")


async def test_reception_sees_a_reply_that_whatsapp_accepted_and_then_failed(clinic):
    yann, card = await handed_over(clinic, "+33612345629")
    yann.app.block()
    reply = clinic.reception.app.reply(card, "Bonjour Yann.")
    assert (await clinic.reception.sees(Phrase("desk.delivery.failed"), yann.dialled)).reply_to == reply.id


async def test_the_group_becomes_a_supergroup(tmp_path):
    async with open_clinic(tmp_path) as clinic:
        worker = await clinic.start()
        supergroup = clinic.telegram.migrate(announce=False)  # only a refused send tells of it
        nora, card = await handed_over(clinic, "+33612345630")
        assert card.raw["chat"]["id"] == supergroup

        await clinic.reception.commands("/open")

        # The variable still holds the old id.
        worker.kill()
        clinic.reception.app.reply(card, "Bonjour, je vous écoute.")
        await worker.restart()
        await nora.reads("Accueil : Bonjour, je vous écoute.")
