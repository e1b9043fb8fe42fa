"""Patients on Telegram, in a clinic that has no other service. They share one worker."""

import re

import pytest
import pytest_asyncio

from tests.end_to_end.clinic import open_clinic
from tests.end_to_end.people import Phrase
from tests.end_to_end.waiting import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def clinic(tmp_path_factory):
    async with open_clinic(tmp_path_factory.mktemp("telegram"), whatsapp=False) as clinic:
        await clinic.start()
        yield clinic


async def test_a_new_patient_books_with_buttons_and_shares_her_number(clinic):
    ines = clinic.on_telegram("+33612345611")
    menu = await ines.asks("/start", "assistant automatique", "« accueil »")
    await ines.taps(menu, "Prendre rendez-vous")
    await ines.reads("Pour quel soin")
    offer = await ines.asks("une LED le 26 janvier à 10h", "mardi 26 janvier à 10h00")
    await ines.taps(offer, "mar. 26 janv. 10h00")
    await ines.reads(Phrase("ask.name"))
    question = await ines.asks("Inès Carpentier", "numéro de téléphone")
    assert question.keyboard[0] == {"text": "Partager mon numéro", "request_contact": True}
    ines.app.share_contact()
    read_back = await ines.reads("Photothérapie LED pour Inès Carpentier", "arrivée à 9h55")
    assert clinic.cells_with("Inès Carpentier") == {}

    await ines.taps(read_back, "Oui")
    await ines.reads(Phrase("booked"), "mardi 26 janvier à 10h00", "9h55", "12 allée des Exemples")

    ((address, text),) = clinic.cells_with("Inès Carpentier").items()
    assert address in ("Sem 4!E8", "Sem 4!F8")  # Tuesday at 9:45, in either room that has the lamp
    written = re.fullmatch(r"Inès Carpentier\nPhotothérapie LED\n06 12 34 56 11\narrivée 09:55 (#\w+)", text)
    assert written, text
    assert len(clinic.cells_with(written[1])) == 3
    await clinic.reception.sees("✅ Inès Carpentier", "mardi 26 janvier à 10h00")
    await eventually(lambda: len(clinic.telegram.answered_taps) >= 3, "each tap's spinner to stop")


async def test_the_same_as_last_time_keeps_the_day_asked_for(clinic):
    camille = clinic.on_telegram("+33612345601")
    await camille.asks("jeudi prochain après 15 h, même soin que la dernière fois", "partager votre numéro")
    camille.app.share_contact()
    await camille.reads("Peeling", "jeudi")
    await camille.asks("1", "Peeling pour Camille Martin", "jeudi")


async def test_a_typed_yes_books_however_fast_it_comes(clinic):
    """Telegram dates messages in whole seconds, so this one seems older than the read-back."""
    remi = clinic.on_telegram("+33612345618")
    remi.app.share_contact()
    await remi.reads(Phrase("phone_noted"))
    await remi.gets_to_the_read_back("un drainage le 25 janvier", "Rémi Colin")
    await remi.asks("oui", Phrase("booked"))
    assert len(clinic.cells_with("Rémi Colin")) == 1


async def test_someone_elses_contact_gives_no_hold_on_their_appointment(clinic):
    before = clinic.cells_with("BENALI Nadia")
    stranger = clinic.on_telegram("+33612345612")
    await stranger.asks("je veux annuler mon rendez-vous", "partager votre numéro")
    stranger.app.share_contact("+33612345602")
    answer = await stranger.reads(Phrase("handoff.not_owner"))
    assert "19 janvier" not in answer.text
    await clinic.reception.sees(Phrase("desk.reason.not_owner"))
    assert before and clinic.cells_with("BENALI Nadia") == before


async def test_an_old_yes_books_nothing(clinic):
    paul = clinic.on_telegram("+33612345613")
    paul.app.share_contact()
    await paul.reads(Phrase("phone_noted"))
    wednesday = await paul.gets_to_the_read_back("un drainage le 27 janvier", "Paul Aubert")
    thursday = await paul.gets_to_the_read_back("plutôt le 28 janvier")

    await paul.taps(wednesday, "Oui")
    await paul.reads(Phrase("old_button"), "jeudi 28 janvier")
    assert clinic.cells_with("Paul Aubert") == {}

    await paul.taps(thursday, "Oui")
    await paul.taps(thursday, "Oui")
    await paul.reads(Phrase("booked"), "jeudi 28 janvier")
    await paul.reads(Phrase("old_button"))
    assert len(clinic.cells_with("Paul Aubert")) == 1


async def test_an_edit_is_not_acted_on(clinic):
    lea = clinic.on_telegram("+33612345614")
    request = await lea.writes("un drainage le 27 janvier")
    await lea.reads("mercredi 27 janvier")
    lea.app.edit(request, "un drainage le 29 janvier")
    answer = await lea.reads(Phrase("oddity.edited"))
    assert "29 janvier" not in answer.text


async def test_reception_learns_that_a_patient_has_blocked_the_bot(clinic):
    hugo, reception = clinic.on_telegram("+33612345615"), clinic.reception
    await hugo.asks("je voudrais parler à une personne, de la part de Hugo", "je transmets")
    card = await reception.sees("🔔", "de la part de Hugo")

    hugo.app.block()
    lost = reception.app.reply(card, "Bonjour, je vous écoute.")
    warning = await reception.sees(Phrase("desk.delivery.failed"), Phrase("desk.delivery.unreachable"))
    assert (warning.reply_to, lost.reaction) == (lost.id, None)

    hugo.app.unblock()
    await hugo.writes("pardon, me revoilà")
    reception.app.reply(await reception.sees("pardon, me revoilà"), "Pas de souci.")
    await hugo.reads("Accueil : Pas de souci.")


async def test_an_update_delivered_twice_is_answered_once(clinic):
    zoe = clinic.on_telegram("+33612345616")
    clinic.telegram.duplicate()
    await zoe.asks("quelle est votre adresse ?", "12 allée des Exemples")
    await eventually(lambda: not clinic.telegram.updates.repeats, "the second delivery")
    await zoe.is_owed_nothing()


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("start", "Que puis-je faire pour vous"),
        ("book", "Pour quel soin"),
        ("appointments", "partager votre numéro"),
        ("move", "partager votre numéro"),
        ("cancel", "partager votre numéro"),
        ("reception", "je transmets notre conversation"),
        ("stop", "plus de rappels"),
        ("help", "Écrivez-moi simplement"),
    ],
)
async def test_each_command_is_in_the_menu_and_is_answered(clinic, command, answer):
    menus = clinic.telegram.menus
    await eventually(lambda: command in menus.get(("all_private_chats", ""), ()), "the patients' menu")
    await clinic.on_telegram("+33612345617").asks(f"/{command}", answer)


async def test_reception_has_a_menu_of_her_own(clinic):
    telegram = clinic.telegram
    menu = await eventually(lambda: telegram.menus.get((telegram.group, "")), "the group's menu")
    explained = (await clinic.reception.commands("/help")).text
    assert [command for command in menu if f"/{command}" not in explained] == ["help"]
    assert "17h00 · Salle 1" in (await clinic.reception.commands("/today@creneau_bot")).text
