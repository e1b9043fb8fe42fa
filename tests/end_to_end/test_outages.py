"""Each service fails and comes back under a worker that is never restarted."""

import asyncio
import math
import re
import threading

import pytest
import pytest_asyncio

from tests.end_to_end.clinic import open_clinic
from tests.end_to_end.people import Phrase
from tests.end_to_end.waiting import PATIENCE, eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def clinic(tmp_path_factory):
    async with open_clinic(tmp_path_factory.mktemp("outages"), model=True, google=True) as clinic:
        await clinic.start()
        yield clinic


def news_of(reception, service):
    found = (
        re.search(f"{service} (ne répond plus|répond de nouveau)", each.text) for each in reception.messages()
    )
    return [each[1] for each in found if each]


async def told_once(reception, service):
    await eventually(lambda: "répond de nouveau" in news_of(reception, service), f"{service} to be back")
    await reception.commands("/open")
    return news_of(reception, service) == ["ne répond plus", "répond de nouveau"]


async def test_one_slow_conversation_does_not_hold_up_another(clinic, monkeypatch):
    slow, other = clinic.on_telegram("+33612345661"), clinic.on_telegram("+33612345662")
    serve, downloading, downloaded = clinic.telegram.serve, asyncio.Event(), asyncio.Event()

    async def slow_downloads(request, name, *rest):
        if name == "download":
            downloading.set()
            await downloaded.wait()
        return await serve(request, name, *rest)

    monkeypatch.setattr(clinic.telegram, "serve", slow_downloads)
    clinic.mistral.will_transcribe("Un drainage le 27 janvier.")
    slow.app.send_voice()
    await slow.writes("/help")
    await eventually(downloading.is_set, "the download to begin")

    await other.is_owed_nothing()
    assert slow.app.received == []
    downloaded.set()
    await slow.reads("mercredi 27 janvier")
    await slow.reads(Phrase("help"))


async def test_a_sheet_that_hangs_delays_only_the_write(clinic):
    booking, other = clinic.on_whatsapp("+33612345663"), clinic.on_whatsapp("+33612345664")
    await booking.gets_to_the_read_back("un drainage le 27 janvier", "Lise Garnier")
    back = threading.Event()
    clinic.google.before_call = lambda call: back.wait(PATIENCE)
    try:
        await booking.writes("oui")
        await other.asks("un drainage le 28 janvier", "jeudi 28 janvier")
        await booking.reads(Phrase("delayed.sheet"))
    finally:
        back.set()
    await booking.reads(Phrase("booked"))
    assert len(clinic.cells_with(booking.dialled)) == 1


async def test_google_and_mistral_fail_together(clinic):
    """One story, because each takes half a minute: Google's retries, and the pause before the model's."""
    google, mistral, reception, worker = clinic.google, clinic.mistral, clinic.reception, clinic.worker
    fallbacks = await worker.metric("creneau_model_fallbacks_total")
    mistral.down = 503
    others = [clinic.on_whatsapp(f"+3361234567{n}") for n in range(4)]
    await asyncio.gather(*(each.asks("un drainage le 29 janvier", "vendredi 29 janvier") for each in others))
    await reception.sees(Phrase("desk.service.down", service="Mistral"))
    assert await worker.metric("creneau_model_fallbacks_total") == fallbacks + 4

    eva = clinic.on_whatsapp("+33612345665")
    await eva.gets_to_the_read_back("un drainage le 26 janvier", "Eva Rousset")
    google.fail(503, times=1000)
    await eva.asks("oui", Phrase("delayed.sheet"))
    await reception.sees(Phrase("desk.service.down", service="Le planning"))
    assert clinic.cells_with(eva.dialled) == {}
    assert (await worker.health())["ok"]  # a restart would not mend it

    google.recover()
    await eva.reads(Phrase("booked"), "mardi 26 janvier")
    assert len(clinic.cells_with(eva.dialled)) == 1
    assert await told_once(reception, "Le planning")

    mistral.down, asked = None, len(mistral.requests)

    async def model_is_asked_again():
        await clinic.on_telegram("+33612345666").asks("un drainage le 29 janvier", "vendredi 29 janvier")
        return len(mistral.requests) > asked or await asyncio.sleep(1)

    await eventually(model_is_asked_again, "the model to be used again")
    assert await told_once(reception, "Mistral")


async def test_twilio_fails(clinic):
    patient, twilio = clinic.on_whatsapp("+33612345667"), clinic.twilio
    twilio.fail("error", times=math.inf, on="")
    await patient.writes("quelle est votre adresse ?")
    await eventually(lambda: news_of(clinic.reception, "Whats[Aa]pp"), "word of the outage")
    await patient.writes("où se garer ?")
    await clinic.on_telegram("+33612345668").is_owed_nothing()

    twilio.recover()
    await patient.reads("12 allée des Exemples")
    await patient.reads("parking")
    assert await told_once(clinic.reception, "Whats[Aa]pp")


@pytest.mark.parametrize("fault", ["accept_then_error", "drop", "rate_limit"])
async def test_a_spoilt_send_reaches_a_whatsapp_patient_once(clinic, fault):
    patient = clinic.on_whatsapp("+33612345669")
    clinic.twilio.callbacks = False  # or a receipt would settle the doubt
    clinic.twilio.fail(fault)
    await patient.asks("quelle est votre adresse ?", "12 allée des Exemples")
    await patient.is_owed_nothing()
    clinic.twilio.callbacks = True


async def test_telegram_fails(clinic):
    telegram, reception = clinic.telegram, clinic.reception
    early, late = clinic.on_telegram("+33612345681"), clinic.on_telegram("+33612345682")
    sends = len(telegram.called("sendMessage"))
    telegram.fail("error", times=math.inf, on="")
    await early.writes("quelle est votre adresse ?")  # the poll that is already waiting still brings this one
    await eventually(lambda: len(telegram.called("sendMessage")) > sends + 3, "several failed sends")
    await late.writes("où se garer ?")
    on_whatsapp = clinic.on_whatsapp("+33612345683")
    await on_whatsapp.asks("je voudrais parler à une personne", "je transmets")

    telegram.recover()
    await early.reads("12 allée des Exemples")
    await late.reads("parking")
    assert await told_once(reception, "Telegram")
    assert len(reception.messages("🔔", on_whatsapp.dialled)) == 1


async def test_a_file_that_twilio_cannot_serve_holds_up_no_other_card(clinic):
    with_photo, other = clinic.on_whatsapp("+33612345684"), clinic.on_telegram("+33612345685")
    clinic.twilio.fail("error", times=math.inf, on="download")
    try:
        await with_photo.app.send_photo()
        await with_photo.reads(Phrase("handoff.attachment"))
        await other.asks("je voudrais parler à une personne, de la part de Gaël", "je transmets")
        await clinic.reception.sees("🔔", "de la part de Gaël")
    finally:
        clinic.twilio.recover()
    assert len(clinic.reception.messages("🔔", with_photo.dialled)) == 1


async def test_a_card_waits_while_the_bot_is_out_of_the_group(clinic):
    patient, telegram, reception = clinic.on_whatsapp("+33612345686"), clinic.telegram, clinic.reception
    reception.app.block()
    try:
        await patient.asks("je voudrais parler à une personne", "je transmets")
        # The refusal may be of an earlier message, with this card waiting behind it.
        tried = len(telegram.called("sendMessage"))
        await eventually(lambda: len(telegram.called("sendMessage")) > tried, "a refused attempt")
    finally:
        reception.app.unblock()
    await reception.sees("🔔", patient.dialled)
