import pytest

from bot.cli.run import connected
from bot.testing.contracts.channel import RecordingHost
from tests.channels.conftest import site_for, whatsapp_at
from tests.marks import slow_after
from tests.selftest.conftest import STAFF

pytestmark = pytest.mark.slow


@pytest.fixture
async def twilio(rig, monkeypatch):
    """With its templates made from another database."""
    monkeypatch.setattr("bot.selftest.whatsapp._WEBHOOK_SECONDS", 1)
    channel = whatsapp_at(rig.clinic.twilio)
    await channel.open(RecordingHost())
    await channel.create_templates(["fr", "en"])
    await channel.close()
    return rig.clinic.twilio


def template(twilio, name):
    return next(each for each in twilio.templates.values() if name in each.name)


async def test_all_passes_and_only_the_staff_phone_is_written_to(rig, twilio):
    def a_patient_writes(result):
        if result.step == "text":
            rig.meanwhile(twilio.patient().say("un peeling jeudi"))

    results = await rig.run("whatsapp", seen=a_patient_writes)

    assert results.having("passed") == list(results), results
    assert {each["To"] for each in twilio.called("send")} == {f"whatsapp:{STAFF}"}
    sent = [each.template for each in twilio.patient(STAFF).received]
    assert sent[:4] == [None, "creneau_buttons3_fr_v1", "creneau_list4_fr_v1", "creneau_reminder_fr_v1"]
    assert rig.waiting_for_the_worker() == ["un peeling jeudi"]


async def test_without_a_phone_nothing_is_sent(rig, twilio):
    results = await rig.run("whatsapp", phone=None)

    assert results.having("skipped") == list(results)[1:] and twilio.called("send") == []


async def test_an_offline_sender_comes_with_twilios_reason(rig, twilio):
    twilio.sender_status, twilio.offline_reason = "OFFLINE", "Account locked"

    assert "Account locked" in (await rig.run("whatsapp")).failure("sender")


async def test_a_dead_webhook_is_named_and_sending_is_still_tried(rig, twilio):
    twilio.targets = []

    results = await rig.run("whatsapp")

    assert "never came" in results.failure("webhook") and "list" in results.having("passed")


async def test_a_wrong_signature_is_named(rig, twilio):
    assert "signature" in (await rig.run("whatsapp", TWILIO_SIGNING_SECRET="other")).failure("webhook")


async def test_a_phone_that_never_writes_is_named(rig, twilio):
    rig.ignores = ["write"]

    assert "received nothing" in (await rig.run("whatsapp", patience=0.2)).failure("webhook")


@pytest.mark.parametrize(
    ("step", "name", "code"),
    slow_after(
        1,
        [
            ("text", "None", 63024),
            ("buttons", "buttons3", 63021),
            ("list", "list4", 63005),
            ("template reminder fr", "reminder_fr", 63049),
            ("template reopen en", "reopen_en", 63013),
        ],
    ),
)
async def test_a_message_that_fails_late_comes_with_its_code(rig, twilio, step, name, code):
    twilio.late_error = lambda message: code if name in str(message.template) else None

    assert str(code) in (await rig.run("whatsapp")).failure(step)


async def test_refused_buttons_are_not_hidden_by_the_fallback(rig, twilio):
    twilio.refusals.extend([0, 21656])

    assert "21656" in (await rig.run("whatsapp")).failure("buttons")


async def test_templates_that_are_missing_rejected_or_pending_are_told_apart(rig, twilio):
    del twilio.templates[template(twilio, "list4_fr").sid]
    template(twilio, "reminder_fr").approval = "rejected"
    template(twilio, "reopen_fr").approval = "pending"

    results = await rig.run("whatsapp")

    assert "creneau templates" in results.failure("list")
    assert results.having("failed") == ["list", "template reminder fr"]
    assert "awaits" in results["template reopen fr"].message


async def test_status_callbacks_that_never_come_are_named(rig, twilio):
    twilio.callbacks = False

    assert "/twilio/status" in (await rig.run("whatsapp")).failure("receipts")


async def test_a_tap_that_loses_its_id_is_named(rig, twilio):
    phone = twilio.patient(STAFF)
    phone.tap = lambda message, label: phone.say(label)

    assert "without its id" in (await rig.run("whatsapp")).failure("tap")


async def test_beside_a_running_worker_its_webhook_is_the_one_proved(rig, twilio):
    site = rig.site()
    async with connected(site, exclusive=True), site_for(site.whatsapp) as server:
        twilio.targets = [f"http://127.0.0.1:{server.port}"]
        results = await rig.run("whatsapp")
        await twilio.settled()

    assert (results.having("failed"), results.having("skipped")) == ([], ["receipts", "tap"])
