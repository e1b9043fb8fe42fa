import asyncio
from contextlib import closing

import pytest

from bot.testing.contracts.channel import RecordingHost, listening
from tests.channels.conftest import telegram_at
from tests.servers.telegram.chats import bad_request
from tests.servers.telegram.methods import Methods


@pytest.fixture(autouse=True)
def short_watch(monkeypatch):
    monkeypatch.setattr("bot.selftest.telegram._WATCH_SECONDS", 0.1)


@pytest.fixture
def group(rig):
    return rig.clinic.telegram.chats[rig.clinic.telegram.group]


async def test_the_round_trip_passes_and_a_waiting_patient_is_kept_for_the_worker(rig, group):
    patient = rig.clinic.telegram.patient()
    patient.say("un peeling jeudi")

    results = await rig.run("telegram")

    assert results.having("passed") == ["bot", "card", "tap", "reply", "one poller"], results
    assert [(left.text, left.reaction) for left in group.messages.values()] == [("ok", "👍")]
    assert (patient.received, rig.waiting_for_the_worker()) == ([], ["un peeling jeudi"])


async def test_a_bot_without_rights_is_named_and_sends_nothing(rig, group):
    group.bot_status = "member"

    assert "administrator" in (await rig.run("telegram")).failure("bot")
    assert group.from_bot == []


async def test_a_refused_card_comes_with_telegrams_reason(rig, monkeypatch):
    async def refuse(*_, **__):
        raise bad_request("TOPIC_CLOSED")

    monkeypatch.setattr(Methods, "sendMessage", refuse)

    assert "Topic_closed" in (await rig.run("telegram")).failure("card")


@pytest.mark.parametrize(("step", "lost"), [("tap", "callback_query"), ("reply", "message")])
async def test_what_never_comes_back_is_named(rig, monkeypatch, step, lost):
    updates = rig.clinic.telegram.updates
    push = updates.push
    monkeypatch.setattr(updates, "push", lambda kind, content: kind == lost or push(kind, content))

    assert f"No {step} came" in (await rig.run("telegram", patience=1.5)).failure(step)


async def test_a_second_poller_is_named(rig, monkeypatch):
    monkeypatch.setattr("bot.selftest.telegram._WATCH_SECONDS", 2)
    async with listening(telegram_at(rig.clinic.telegram).patients, RecordingHost()):
        results = await rig.run("telegram", patience=1.5)

    assert results["one poller"].outcome == "failed" and "409" in results["one poller"].message


async def test_a_running_worker_is_not_cut_off(rig):
    with closing(rig.site().open_store()) as store:
        store.lease.acquire()
        results = await rig.run("telegram")

    assert results.having("passed") == ["bot"] and "worker is running" in results["card"].message
    assert rig.clinic.telegram.called("getUpdates") == []


async def test_an_interruption_takes_the_card_away(rig, group):
    trial = asyncio.create_task(rig.run("telegram", seen=lambda each: each.step == "card" and trial.cancel()))

    with pytest.raises(asyncio.CancelledError):
        await trial

    assert group.from_bot and not group.messages
