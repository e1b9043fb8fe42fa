"""What goes out, and what each failure becomes."""

import logging
import time
import traceback
from dataclasses import replace

import pytest
from structlog.testing import capture_logs

from domain.errors import OutcomeUnknown, RetryLater, Undeliverable, Unreachable, WindowClosed
from domain.messages import Button, Delivery, Media, MediaKind, Outgoing, Receipt
from tests.channels.conftest import whatsapp_at

YES_NO = (Button("y", "Oui"), Button("n", "Non"))


@pytest.fixture
async def patient(whatsapp, twilio):
    patient = twilio.patient()
    await patient.say("bonjour")
    return patient


async def receipts(twilio, host):
    await twilio.settled()
    return {event.delivery: event for event in host.events.values() if isinstance(event, Receipt)}


async def test_receipts_quote_the_outbox_id_and_read_counts_as_delivered(whatsapp, patient, twilio, host):
    sid = await whatsapp.send(Outgoing(patient.address, "bonjour", id=42))
    news = await receipts(twilio, host)
    assert set(news) == {Delivery.SENT, Delivery.DELIVERED}
    assert {(receipt.outgoing, receipt.ref) for receipt in news.values()} == {(42, sid)}


async def test_text_outside_the_window_is_accepted_and_then_fails(whatsapp, patient, twilio, host):
    twilio.age(whatsapp.traits.window.total_seconds())
    await whatsapp.send(Outgoing(patient.address, "lundi"))
    assert Delivery.WINDOW_CLOSED in await receipts(twilio, host)
    assert patient.received == []


@pytest.mark.parametrize(
    ("code", "delivery"),
    [
        (63014, Delivery.UNREACHABLE),
        *((code, Delivery.RETRY) for code in (63012, 63018)),
        *((code, Delivery.CONTENT_REFUSED) for code in (63005, 63013, 63021)),
        (63049, Delivery.FAILED),
        (99999, Delivery.FAILED),
    ],
)
async def test_a_failed_delivery_names_its_cause(whatsapp, patient, twilio, host, code, delivery):
    patient.failure = code
    await whatsapp.send(Outgoing(patient.address, "bonjour"))
    assert str(code) in (await receipts(twilio, host))[delivery].cause


@pytest.mark.parametrize(
    ("code", "failure"),
    [
        (63018, RetryLater),
        (63012, RetryLater),
        (63016, WindowClosed),
        (21610, Unreachable),
        (21211, Undeliverable),
        (63038, Undeliverable),
        (99999, Undeliverable),
    ],
)
async def test_only_a_passing_failure_is_worth_retrying(whatsapp, patient, twilio, code, failure):
    twilio.refusals.append(code)
    with pytest.raises(failure, match=str(code)) as refusal:
        await whatsapp.send(Outgoing(patient.address, "bonjour"))
    assert patient.address not in "".join(traceback.format_exception(refusal.value))


@pytest.mark.parametrize(("fault", "left"), [("error", False), ("drop", True), ("accept_then_error", True)])
@pytest.mark.parametrize("buttons", [(), YES_NO])
async def test_doubt_is_settled_by_listing_and_never_by_retrying(
    whatsapp, templates, patient, twilio, fault, left, buttons
):
    message, began = Outgoing(patient.address, "Jeudi\n15 h ?", buttons), time.time()
    await whatsapp.send(message)  # the same words just before must not be taken for it
    twilio.fail(fault)
    with pytest.raises(OutcomeUnknown):
        await whatsapp.send(message)
    await twilio.settled()
    assert len(twilio.called("send")) == 2
    assert await whatsapp.find_sent(message, began) == (patient.received[1].sid if left else None)


async def test_after_a_restart_older_or_other_messages_are_not_taken_for_ours(
    whatsapp, patient, twilio, host
):
    message = Outgoing(patient.address, "bonjour")
    await whatsapp.send(message)
    twilio.age(60)
    began = time.time()
    sid = await whatsapp.send(other := replace(message, text="autre chose"))
    restarted = whatsapp_at(twilio)
    await restarted.open(host)
    assert [await restarted.find_sent(sought, began) for sought in (message, other)] == [None, sid]
    await restarted.close()


async def test_a_hang_meets_our_deadline_and_a_refused_connection_sent_nothing(twilio, host):
    channel, message = whatsapp_at(twilio, deadline=1), Outgoing("whatsapp:+33612345601", "bonjour")
    await channel.open(host)
    twilio.fail("hang")
    with pytest.raises(OutcomeUnknown):
        await channel.send(message)
    await twilio.stop()
    with pytest.raises(RetryLater):
        await channel.send(message)
    assert await channel.find_sent(message, 0) is None
    await channel.close()


async def test_without_templates_buttons_are_numbered_once(whatsapp, patient):
    await whatsapp.send(Outgoing(patient.address, "D’accord ?", YES_NO))
    await whatsapp.send(Outgoing(patient.address, "1. Oui ou 2. Non ?", YES_NO, listed=True))
    texts = [(await patient.next()).text for _ in range(2)]
    assert texts == ["D’accord ?\n\n1. Oui\n2. Non", "1. Oui ou 2. Non ?"]


@pytest.mark.parametrize("text", ["", "x" * 1601], ids=["empty", "long"])
async def test_what_breaks_a_limit_is_refused_without_a_call(whatsapp, patient, twilio, text):
    with pytest.raises(Undeliverable):
        await whatsapp.send(Outgoing(patient.address, text))
    assert twilio.called("send") == []


@pytest.mark.parametrize(("seconds", "period"), [(600, "600"), (0, "1"), (10**6, "36000"), (None, None)])
async def test_validity_stays_within_twilios_range(whatsapp, patient, seconds, period):
    await whatsapp.send(Outgoing(patient.address, "offre", valid_for=seconds))
    assert (await patient.next()).form.get("ValidityPeriod") == period


async def test_a_documents_text_goes_ahead_of_it_and_only_once(whatsapp, patient, twilio, host):
    host.files["f"] = b"%PDF"
    message = Outgoing(patient.address, "Le devis", media=Media(MediaKind.DOCUMENT, "desk", "f"), id=3)
    twilio.refusals.extend([0, 63018])
    with pytest.raises(RetryLater):
        await whatsapp.send(message)
    await whatsapp.send(message)
    await twilio.settled()
    assert [(sent.text, sent.file) for sent in patient.received] == [("Le devis", None), ("", b"%PDF")]


@pytest.mark.filterwarnings("ignore")
async def test_an_edge_in_the_environment_does_not_move_the_configured_host(twilio, host, monkeypatch):
    monkeypatch.setenv("TWILIO_EDGE", "dublin")
    monkeypatch.setenv("TWILIO_REGION", "ie1")
    channel = whatsapp_at(twilio)
    await channel.open(host)
    client = channel.api._client  # looked at, not called: a rewritten host would not be ours
    await channel.close()
    assert {
        client.get_hostname(domain.base_url) for domain in (client.api, client.content, client.messaging)
    } == {twilio.url}


async def test_no_log_holds_the_token_a_number_or_a_text(whatsapp, patient, twilio, host, caplog):
    caplog.set_level(logging.DEBUG)
    message = Outgoing(patient.address, "mon secret")
    with capture_logs() as logs:
        await whatsapp.send(message)
        await whatsapp.find_sent(message, 0)
        host.broken = True
        await patient.say("mon secret")
    written = caplog.text + str(logs)
    assert logs
    assert not [secret for secret in (twilio.auth_token, "612345601", "mon secret") if secret in written]


async def test_a_file_that_whatsapp_cannot_carry_is_refused_with_its_text(whatsapp, patient, twilio):
    file = Media(MediaKind.DOCUMENT, "desk", "f", "text/calendar", "rdv.ics")
    with pytest.raises(Undeliverable, match="PDF"):
        await whatsapp.send(Outgoing(patient.address, "Ci-joint", media=file))
    assert twilio.called("send") == []
