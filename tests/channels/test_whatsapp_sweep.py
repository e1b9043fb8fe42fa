"""What Twilio never told us is found by asking."""

from contextlib import asynccontextmanager

import pytest
from structlog.testing import capture_logs

from adapters.channels.whatsapp import deliveries, sweep
from bot.testing.contracts.channel import listening
from domain.messages import Button, Delivery, Outgoing
from tests.channels.conftest import whatsapp_at
from tests.channels.loopback import until


@pytest.fixture
def running(twilio, host):
    """A worker that has made two whole rounds, and that no webhook reaches."""

    @asynccontextmanager
    async def running():
        channel = whatsapp_at(twilio, sweep_every=0.005)
        async with listening(channel, host):
            await rounds(twilio)
            yield channel

    return running


async def rounds(twilio):
    def sweeps():
        return sum("To" in query for query in twilio.called("list_messages"))

    enough = sweeps() + 3
    await until(lambda: sweeps() >= enough)


async def test_a_first_start_answers_no_old_message(running, twilio, host):
    await twilio.patient().say("il y a cinq minutes")
    twilio.age(300)
    for _ in range(2):
        async with running():
            assert host.offered == []


async def test_messages_missed_while_down_come_at_the_next_start_in_order(running, twilio, host):
    async with running():
        patient = twilio.patient()
    twilio.page_size = 2
    for text in "un", "deux":
        await patient.say(text)
    await patient.send_photo(b"photo", "trois")
    async with running() as channel:
        assert [message.text for message in host.offered] == ["un", "deux", "trois"]
        assert host.offered[0].phone == "+33612345601"
        assert await channel.download(host.offered[2].media[0]) == b"photo"


async def test_a_swept_message_has_its_webhooks_key(whatsapp, running, twilio, host):
    async with running():
        pass
    await twilio.patient().say("bonjour")
    async with running():
        assert (len(host.offered), len(host.events)) == (2, 1)


async def test_a_fresh_tap_is_left_to_its_webhook_and_then_comes_as_its_label(
    running, twilio, host, monkeypatch
):
    async with running():
        tap = await twilio.patient().say("Jeudi 15 h", ButtonPayload="slot:1")
        tap.created += 1  # out of the second in which the worker started
        await rounds(twilio)
        assert host.offered == []
        monkeypatch.setattr(sweep, "GRACE", -2)
        message = await host.next()
    assert (message.text, message.choice) == ("Jeudi 15 h", None)


async def test_a_late_message_has_its_age_but_none_is_older_than_the_inbox_remembers(running, twilio, host):
    host.facts[sweep.KEY] = "0"
    await twilio.patient().say("oublié")
    twilio.age(31 * 24 * 3600)
    await twilio.patient().say("hier")
    twilio.age(24 * 3600)
    async with running():
        (message,) = host.offered
    assert (message.text, message.age >= 24 * 3600) == ("hier", True)


async def test_a_failed_round_loses_nothing(running, twilio, host):
    host.facts[sweep.KEY] = "0"
    await twilio.patient().say("bonjour")
    twilio.age(3600)
    twilio.fail("error", on="list_messages")
    host.broken = True
    async with running():
        host.broken = False
        assert (await host.next()).text == "bonjour"


async def test_a_status_that_never_came_is_asked_for_even_after_a_restart(running, twilio, host, monkeypatch):
    twilio.callbacks = False
    async with running() as channel:
        sid = await channel.send(Outgoing(twilio.patient().address, "fermé", (Button("a", "A"),), id=9))
        await rounds(twilio)
        assert host.offered == []
    monkeypatch.setattr(deliveries, "STUCK_AFTER", 0)
    async with running():
        (receipt,) = host.offered
    assert (receipt.outgoing, receipt.ref, receipt.delivery) == (9, sid, Delivery.WINDOW_CLOSED)
    assert host.facts[deliveries.KEY] == "{}"


async def test_a_swept_tap_that_holds_its_rows_id_is_that_choice(templates, running, twilio, host):
    patient = twilio.patient()
    await patient.say("bonjour")
    async with running() as channel:
        await channel.send(Outgoing(patient.address, "Quand ?", tuple(Button(n, f"à {n} h") for n in "4321")))
    await patient.say((await patient.next()).buttons["à 2 h"], copies=0)
    async with running():
        assert (host.offered[-1].text, host.offered[-1].choice) == ("", "2")


@pytest.mark.parametrize("copies", [0, 1], ids=["dead", "alive on a standby"])
async def test_a_dead_webhook_is_noticed_until_it_is_heard_again(
    whatsapp, running, twilio, monkeypatch, copies
):
    async def is_reported():
        return any("did not come by webhook" in each.message for each in await whatsapp.diagnose())

    async with running():
        with capture_logs() as logs:
            (await twilio.patient().say("bonjour", copies=copies)).created += 1
            monkeypatch.setattr(sweep, "GRACE", -2)
            await rounds(twilio)
    assert ("whatsapp.webhook_silent" in str(logs)) == await is_reported() == (not copies)

    await twilio.patient().say("encore")
    assert not await is_reported()
