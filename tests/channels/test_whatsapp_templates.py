"""Buttons, lists and reminders, and the command that prepares them."""

from dataclasses import replace

import pytest

from adapters.channels.whatsapp import WhatsApp
from bot.testing.contracts.channel import RecordingHost, listening
from domain.errors import Undeliverable, WindowClosed
from domain.messages import Button, Outgoing, Template
from tests.channels.conftest import whatsapp_at
from tests.channels.loopback import until

ADDRESS = "whatsapp:+33612345601"
VALUES = {"clinic": "Les\nTilleuls", "day": "jeudi 14 janvier", "time": "14h45"}
REMINDER = Outgoing(
    ADDRESS,
    "not sent",
    (Button("ok:1", "a"), Button("move:1", "b"), Button("drop:1", "c")),
    template=Template("reminder", VALUES),
)


@pytest.fixture
async def patient(templates, twilio):
    patient = twilio.patient(ADDRESS)
    await patient.say("bonjour")
    return patient


def problems(findings):
    return " ".join(finding.message for finding in findings if not finding.ok)


async def test_templates_are_created_and_submitted_once_even_if_the_database_is_new(whatsapp, twilio, host):
    assert problems(await whatsapp.create_templates(["fr", "en"])) == ""
    created = dict(twilio.templates)
    approved = {template.name for template in created.values() if template.approval == "approved"}
    assert approved == {
        f"creneau_{use}_{tongue}_v1"
        for use in ("reminder", "reopen", "absence", "waiting")
        for tongue in ("fr", "en")
    }

    host.facts.clear()
    assert problems(await whatsapp.create_templates(["fr", "en"])) == ""
    assert (twilio.templates, len(twilio.called("submit_template"))) == (created, 8)
    assert problems(await whatsapp.diagnose()) == ""


async def test_an_interrupted_creation_is_finished_by_the_next(whatsapp, twilio):
    twilio.fail("drop", on="create_template")
    assert "creneau templates" in problems(await whatsapp.create_templates(["fr"]))
    assert problems(await whatsapp.create_templates(["fr"])) == ""
    names = [template.name for template in twilio.templates.values()]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("language", ["fr", "en"])
async def test_a_reminder_goes_outside_the_window_from_another_process(whatsapp, twilio, host, language):
    await whatsapp.create_templates([language])
    worker = whatsapp_at(twilio)
    await worker.open(host)
    await worker.send(replace(REMINDER, language=language))
    await worker.close()
    reminder = await twilio.next(ADDRESS)
    assert all(words in reminder.text for words in ("Tilleuls", "jeudi 14 janvier", "14h45", "STOP"))
    assert list(reminder.buttons.values()) == ["ok:1", "move:1", "drop:1"]
    assert "cancel" not in {label.lower() for label in reminder.buttons}


async def test_a_late_reply_is_announced_without_its_text(whatsapp, templates, twilio):
    await whatsapp.send(Outgoing(ADDRESS, "held", template=Template("reopen", {"clinic": "Les Tilleuls"})))
    text = (await twilio.next(ADDRESS)).text
    assert "Les Tilleuls" in text and "held" not in text


@pytest.mark.parametrize("purpose", ["absence", "waiting"])
async def test_a_message_that_we_start_is_announced_with_its_time(whatsapp, templates, twilio, purpose):
    await whatsapp.send(Outgoing(ADDRESS, template=Template(purpose, VALUES)))
    assert "le jeudi 14 janvier à 14h45" in (await twilio.next(ADDRESS)).text


async def test_with_no_template_the_window_stays_closed(whatsapp):
    with pytest.raises(WindowClosed):
        await whatsapp.send(REMINDER)


@pytest.mark.parametrize("lack", [{"template": Template("reminder", VALUES | {"day": " "})}, {"buttons": ()}])
async def test_a_reminder_never_falls_back_on_a_sample(whatsapp, templates, twilio, lack):
    with pytest.raises(Undeliverable):
        await whatsapp.send(replace(REMINDER, **lack))
    assert twilio.called("send") == []


@pytest.mark.parametrize(
    ("labels", "is_list"),
    [
        (["Oui", "Non", "Accueil"], False),
        (["a", "b", "c", "d"], True),
        (["Épilation laser jambes entières"], True),
    ],
)
async def test_a_list_takes_what_quick_replies_cannot(whatsapp, patient, labels, is_list):
    buttons = tuple(Button(f"id{number}", label) for number, label in enumerate(labels))
    await whatsapp.send(Outgoing(ADDRESS, "Voici :\n\n1. jeudi\n2.\tvendredi", buttons))
    sent = await patient.next()
    ids = [id_.removeprefix("row:") for id_ in sent.buttons.values()]
    assert (sent.is_list, ids) == (is_list, [button.id for button in buttons])
    assert sent.text == "Voici : 1. jeudi – 2. vendredi"


async def test_numbered_text_takes_what_no_template_can(whatsapp, patient, twilio):
    buttons = tuple(Button(f"id{number}", f"Choix {number}") for number in range(4))
    await whatsapp.send(Outgoing(ADDRESS, "x" * 1025, buttons))
    twilio.templates.clear()  # someone deleted them in the console
    await whatsapp.send(Outgoing(ADDRESS, "Quand ?", buttons))
    assert [(await patient.next()).text[-10:] for _ in range(2)] == ["4. Choix 3"] * 2


async def test_check_says_what_to_mend(whatsapp, twilio, host):
    assert "creneau templates" in problems(await whatsapp.diagnose())
    twilio.verdict = "rejected"
    await whatsapp.create_templates(["fr"])
    assert "creneau_reminder_fr_v1 is rejected" in problems(await whatsapp.diagnose())
    twilio.templates.popitem()
    assert "creneau_list10_fr_v1 is missing" in problems(await whatsapp.diagnose())
    twilio.fail("error", on="")
    assert "did not answer" in problems(await whatsapp.diagnose())

    wrong = WhatsApp(twilio.account_sid, "wrong", twilio.sender, "clinic.example", api_url=twilio.url)
    await wrong.open(host)
    said = problems(await wrong.diagnose())
    await wrong.close()
    assert "PUBLIC_URL" in said and "TWILIO_AUTH_TOKEN" in said


async def test_a_new_database_finds_the_templates_by_name(templates, twilio):
    host, channel = RecordingHost(), whatsapp_at(twilio)

    async with listening(channel, host):
        await until(lambda: channel.templates.sid("reminder", "fr"))
        await channel.send(REMINDER)

    assert (await twilio.next(ADDRESS)).template == "creneau_reminder_fr_v1"


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"category": "MARKETING"}, "creneau_reminder_fr_v1 under MARKETING"),
        ({"sender_status": "OFFLINE", "offline_reason": "Account locked"}, "OFFLINE (Account locked)"),
        (
            {"webhook": "https://old.example/twilio/inbound"},
            "make it POST https://clinic.example/twilio/inbound",
        ),
        ({"webhook": ""}, "webhook is not set"),
        ({"sender": "whatsapp:+33199000001"}, "TWILIO_WHATSAPP_FROM"),
    ],
)
async def test_check_names_what_is_wrong_at_twilio(whatsapp, templates, twilio, changes, named):
    vars(twilio).update(changes)

    assert named in problems(await whatsapp.diagnose())
