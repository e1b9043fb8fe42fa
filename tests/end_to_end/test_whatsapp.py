"""Patients on WhatsApp with no templates, and what reaches the webhook. They share one worker."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
import pytest_asyncio

from tests.end_to_end.clinic import open_clinic
from tests.end_to_end.people import Phrase

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def clinic(tmp_path_factory):
    async with open_clinic(tmp_path_factory.mktemp("whatsapp")) as clinic:
        await clinic.start()
        yield clinic


def is_stored(clinic, sid):
    with closing(sqlite3.connect(clinic.folder / "creneau.db")) as database:
        return any(sid in key for (key,) in database.execute("SELECT key FROM inbox"))


async def test_a_sender_with_no_number_is_asked_for_one(clinic):
    hidden = clinic.on_whatsapp("FR.13491208655302741918")
    await hidden.asks("un drainage le 27 janvier", "1. ")
    await hidden.asks("1", Phrase("ask.name"))
    await hidden.asks("Maud Vernier", "numéro de téléphone")
    await hidden.asks("06 12 34 56 31", "Je récapitule")
    await hidden.asks("oui", Phrase("booked"))
    (text,) = clinic.cells_with("Maud Vernier").values()
    assert "06 12 34 56 31 (non vérifié)" in text
    assert "1349" not in text


async def test_two_patients_on_two_channels_accept_one_slot(clinic):
    request = "une radiofréquence le 28 janvier"  # only one room has the device
    first, second = clinic.on_whatsapp("+33612345632"), clinic.on_telegram("+33612345633")
    await first.asks("je m'appelle Anna Weber", "C'est noté")
    await second.asks("je m'appelle Boris Klein", "C'est noté")
    second.app.share_contact()
    await second.reads(Phrase("phone_noted"))
    offers = [await each.asks(request, "1. ") for each in (first, second)]
    assert offers[0].text.splitlines()[1] == offers[1].text.splitlines()[1]

    answers = await asyncio.gather(first.asks("1"), second.asks("1"))
    winner, loser = (first, second) if "Je récapitule" in answers[0].text else (second, first)
    assert sorted("Je récapitule" in each.text for each in answers) == [False, True]
    assert any("vient de devenir indisponible" in each.text and "1. " in each.text for each in answers)
    await winner.asks("oui", Phrase("booked"))
    await loser.asks("1", "Je récapitule")
    await loser.asks("oui", Phrase("booked"))

    (won,), (other,) = (clinic.cells_with(each.dialled) for each in (winner, loser))
    assert won != other


@pytest.mark.parametrize(
    ("flaw", "status"), [("unsigned", 403), ("altered", 403), ("oversized", 413), ("", 200)]
)
async def test_only_a_sound_webhook_is_stored(clinic, flaw, status):
    twilio, sid = clinic.twilio, f"SM{flaw:0>32}"
    form = {"MessageSid": sid, "From": "whatsapp:+33612345634", "To": twilio.sender}
    form["Body"] = "a" * 200_000 if flaw == "oversized" else "bonjour"
    headers = {} if flaw == "unsigned" else {"X-Twilio-Signature": twilio.sign("/twilio/inbound", form)}
    if flaw == "altered":
        form["From"] = "whatsapp:+33612345602"
    answered, _ = await clinic.worker.request("POST", "/twilio/inbound", data=form, headers=headers)
    assert (answered, is_stored(clinic, sid)) == (status, not flaw)


async def test_a_restart_repeats_nothing_and_misses_nothing(clinic):
    repeated, missed = clinic.on_whatsapp("+33612345635"), clinic.on_whatsapp("+33612345636")
    message = await repeated.writes("quelle est votre adresse ?", copies=2)
    await repeated.reads("12 allée des Exemples")

    clinic.worker.kill()
    unanswered = await missed.writes("un drainage le 29 janvier")
    assert not is_stored(clinic, unanswered.sid)
    await clinic.worker.restart()

    assert await clinic.twilio.redeliver(message)
    await missed.reads("Drainage lymphatique", "vendredi 29 janvier")
    await repeated.is_owed_nothing()


async def test_a_patient_books_although_meta_refuses_every_button_and_once_limits_the_rate(tmp_path):
    async with open_clinic(tmp_path) as clinic:
        assert (await clinic.command("templates")).returncode == 0
        once = [63018]
        clinic.twilio.late_error = lambda sent: 63021 if sent.template else once.pop() if once else None
        await clinic.start()
        camille = clinic.on_whatsapp("+33612345601")

        await camille.gets_to_the_read_back("un peeling le 26 janvier")
        await camille.asks("oui", Phrase("booked"))

        assert {63018, 63021} <= {sent.error for sent in clinic.twilio.messages.values()}
