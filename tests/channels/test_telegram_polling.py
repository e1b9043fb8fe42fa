"""Nothing is confirmed before it is stored, and the loop rides out whatever happens."""

import asyncio
import logging

import pytest
from structlog.testing import capture_logs

from adapters.channels.telegram import polling
from bot.testing.contracts.channel import RecordingHost, listening
from domain.errors import RetryLater
from domain.messages import Outgoing
from tests.channels.conftest import telegram_at
from tests.channels.loopback import until


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(polling, "FIRST_WAIT", 0.002)


async def test_an_update_that_could_not_be_stored_is_not_confirmed(bot, host, telegram):
    host.broken = True
    telegram.patient().say("bonjour")
    await until(lambda: len(host.offered) > 1)
    assert len(telegram.updates.waiting) == 1

    host.broken = False
    assert (await host.next()).text == "bonjour"
    await until(lambda: not telegram.updates.waiting)


async def test_a_restart_gets_what_the_last_run_did_not_store(telegram):
    telegram.patient().say("bonjour")
    dying, following = RecordingHost(), RecordingHost()
    dying.broken = True
    async with listening(telegram_at(telegram).patients, dying):
        await until(lambda: dying.offered)
    async with listening(telegram_at(telegram).patients, following):
        assert (await following.next()).key == dying.offered[0].key


async def test_the_offset_is_dropped_after_an_empty_poll_since_ids_can_restart_lower(bot, host, telegram):
    patient = telegram.patient()
    patient.say("avant")
    await host.next()
    await until(lambda: len(telegram.called("getUpdates")) == 2)
    telegram.updates.end_poll()
    await until(lambda: len(telegram.called("getUpdates")) == 3)

    telegram.updates.next_id = 5
    patient.say("une semaine après")
    assert (await host.next()).text == "une semaine après"
    assert "offset" not in telegram.called("getUpdates")[2]


async def test_an_unreadable_update_does_not_block_the_others(bot, host, telegram):
    telegram.updates.push("message", {"chat": "nonsense"})
    telegram.patient().say("bonjour", field_from_the_future={"a": 1})
    assert (await host.next()).text == "bonjour"
    await until(lambda: not telegram.updates.waiting)


async def test_every_poll_names_the_updates_that_we_want(bot, telegram):
    wanted = telegram.called("getUpdates")[0]["allowed_updates"]
    assert wanted == ["message", "edited_message", "callback_query", "my_chat_member"]


async def test_after_a_long_stop_messages_are_kept_and_an_old_button_still_works(host, telegram):
    bot, patient = telegram_at(telegram), telegram.patient()
    offer = patient.chat.add(telegram.bot, {"text": "Quand ?"})
    patient.tap(offer, "lost")
    patient.say("jeudi")
    telegram.updates.age(200)
    async with listening(bot.patients, host):
        assert (await host.next()).text == "jeudi"
        patient.tap(offer, "again")
        assert (await host.next()).choice == "again"


async def test_a_tap_is_answered_only_once_stored(bot, host, telegram):
    patient = telegram.patient()
    host.broken = True
    tap = patient.tap(patient.say("x"), "id")
    await until(lambda: len(host.offered) > 2)
    assert not telegram.answered_taps
    host.broken = False
    await until(lambda: tap in telegram.answered_taps)


async def test_a_tap_whose_answer_hangs_holds_nothing_up(bot, host, telegram):
    patient = telegram.patient()
    telegram.fail("hang", on="answerCallbackQuery")
    patient.tap(patient.chat.add(telegram.bot, {"text": "?"}), "id")
    await until(lambda: telegram.called("answerCallbackQuery"))
    patient.say("suite")
    assert [(await host.next()).choice, (await host.next()).text] == ["id", "suite"]


@pytest.mark.parametrize("method", ["getMe", "getUpdates"])
@pytest.mark.parametrize("fault", ["error", "drop"])
async def test_an_outage_at_start_is_ridden_out(host, telegram, method, fault):
    telegram.fail(fault, times=3, on=method)
    telegram.patient().say("bonjour")
    async with listening(telegram_at(telegram).patients, host):
        assert (await host.next()).text == "bonjour"


async def test_a_second_poller_is_reported(bot, telegram):
    with capture_logs() as logs:
        async with listening(telegram_at(telegram).patients, RecordingHost()):
            await until(lambda: any(line["event"] == "telegram.conflict" for line in logs))
    assert "error" in {line["log_level"] for line in logs}


async def test_someone_elses_webhook_is_reported_and_left_alone(host, telegram):
    telegram.webhook = "https://other.example/hook"
    with capture_logs() as logs:
        async with listening(telegram_at(telegram).patients, host):
            await until(lambda: any(line["event"] == "telegram.conflict" for line in logs))
    assert telegram.webhook


async def test_closing_ends_a_waiting_poll(host, telegram):
    bot = telegram_at(telegram)
    await bot.open(host)
    loop = asyncio.create_task(bot.patients.listen())
    await until(lambda: telegram.called("getUpdates"))
    await bot.close()
    await until(loop.done)
    with pytest.raises(RetryLater):
        await bot.patients.send(Outgoing("1", "trop tard"))


async def test_menus_are_set_in_both_languages_and_follow_the_group(bot, telegram):
    await until(lambda: len(telegram.menus) == 4)
    patients = telegram.menus["all_private_chats", ""]
    assert " ".join(patients) == "start book appointments move cancel reception stop help"
    assert (patients["help"], telegram.menus["all_private_chats", "en"]["help"]) == ("Aide", "Help")
    assert (
        " ".join(telegram.menus[telegram.group, ""])
        == "open today report waiting absent answers take close pause resume help"
    )

    moved = telegram.migrate()
    await until(lambda: (moved, "en") in telegram.menus)


async def test_messages_come_even_if_no_menu_can_be_set(host, telegram):
    telegram.fail("error", times=4, on="setMyCommands")
    async with listening(telegram_at(telegram).patients, host):
        await until(lambda: len(telegram.called("setMyCommands")) == 4)
        telegram.patient().say("bonjour")
        assert (await host.next()).text == "bonjour"


async def test_no_log_holds_the_token_a_number_or_a_text(host, telegram, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "telegram")
    telegram.fail("error", times=2, on="getUpdates")
    patient = telegram.patient("+33612345601")
    with capture_logs() as logs:
        bot = telegram_at(telegram)
        telegram.updates.push("message", {"text": "mon secret"})
        patient.share_contact()
        async with listening(bot.patients, host):
            await host.next()
            await bot.patients.send(Outgoing(patient.address, "mon secret"))
    written = caplog.text + str(logs) + repr(bot.api)
    assert logs
    assert not [secret for secret in (telegram.token, "612345601", "mon secret") if secret in written]
