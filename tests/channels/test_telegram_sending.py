"""What goes out, what each failure becomes, and what `check` says."""

import asyncio
import traceback
from dataclasses import replace

import pytest

from adapters.channels.telegram import Telegram
from bot.testing.contracts.channel import listening
from domain.errors import OutcomeUnknown, RetryLater, Undeliverable, Unreachable
from domain.messages import RECEPTION, Button, Media, MediaKind, Outgoing
from tests.channels.conftest import telegram_at
from tests.channels.loopback import until


@pytest.fixture
def patient(telegram):
    return telegram.patient()


async def test_text_goes_in_one_call_with_no_markup_and_no_preview(bot, patient, telegram):
    await bot.patients.send(Outgoing(patient.address, "*Bonjour*"))
    assert telegram.called("sendMessage") == [
        {
            "chat_id": patient.chat.id,
            "text": "*Bonjour*",
            "link_preview_options": {"is_disabled": True},
            "reply_markup": {"remove_keyboard": True},
        }
    ]


async def test_the_signs_that_a_form_reserves_arrive_as_written(bot, patient):
    text = "a+b &chat_id=1; 50% %41 #? é\n😊"
    await bot.patients.send(Outgoing(patient.address, text, (Button("a&b", "1+1 %20"),)))

    sent = await patient.next()
    assert (sent.text, sent.buttons) == (text, {"1+1 %20": "a&b"})


async def test_asking_for_the_number_keeps_the_other_buttons(bot, patient):
    buttons = (Button("desk", "Reception"),)
    await bot.patients.send(Outgoing(patient.address, "Number?", buttons, ask_phone=True, language="en"))
    keys = (await patient.next()).keyboard
    assert keys == [{"text": "Share my number", "request_contact": True}, {"text": "Reception"}]


@pytest.mark.parametrize(
    "fields", [{"text": " "}, {"text": "💉" * 2049}, {"text": "x", "buttons": (Button("é" * 33, "x"),)}]
)
async def test_what_breaks_a_limit_is_refused_without_a_call(bot, patient, telegram, fields):
    with pytest.raises(Undeliverable):
        await bot.patients.send(Outgoing(patient.address, **fields))
    assert telegram.called("sendMessage") == []


async def test_telegrams_own_file_goes_by_its_id(bot, patient, host, telegram):
    patient.send_voice(b"ogg")
    (voice,) = (await host.next()).media
    await bot.desk.send(Outgoing(RECEPTION, "Léa", media=voice))
    assert telegram.called("sendVoice")[0]["voice"] == voice.ref
    assert telegram.called("getFile") == []


async def test_a_video_refused_by_its_id_goes_as_bytes(bot, patient, host, telegram):
    patient.send(video=telegram.store("video", b"film"))
    await bot.desk.send(Outgoing(RECEPTION, media=(await host.next()).media[0]))
    assert (await telegram.next(telegram.group)).file == b"film"


async def test_a_picture_refused_as_a_photo_goes_as_a_document(bot, patient, host):
    host.files["big"] = bytes(11 * 2**20)
    await bot.patients.send(
        Outgoing(patient.address, media=Media(MediaKind.PHOTO, "other", "big", "image/png"))
    )
    assert "document" in (await patient.next()).raw


async def test_a_long_caption_follows_its_file_which_a_retry_does_not_repeat(bot, patient, host, telegram):
    host.files["plan"] = b"plan"
    message = Outgoing(patient.address, "x" * 1025, media=Media(MediaKind.PHOTO, "other", "plan"), id=7)
    telegram.fail("rate_limit", on="sendMessage")
    with pytest.raises(RetryLater):
        await bot.patients.send(message)
    await bot.patients.send(message)
    assert [(sent.file, sent.text) for sent in patient.received] == [(b"plan", ""), (None, "x" * 1025)]


@pytest.mark.parametrize("timedelta", ["0", "1"])
@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
async def test_a_full_group_says_how_long_to_wait_and_holds_up_no_patient(
    bot, patient, telegram, monkeypatch, timedelta
):
    monkeypatch.setenv("PTB_TIMEDELTA", timedelta)
    telegram.rate_limits = True
    await asyncio.gather(*(bot.desk.send(Outgoing(RECEPTION, "card")) for _ in range(20)))
    with pytest.raises(RetryLater) as refusal:
        await bot.desk.send(Outgoing(RECEPTION, "one too many"))
    assert 0 < refusal.value.seconds <= 60
    assert await bot.patients.send(Outgoing(patient.address, "bonjour"))
    assert bot.desk.traits.address_gap * 20 >= 60


@pytest.mark.parametrize("fault", ["hang", "error", "accept_then_error", "drop"])
async def test_doubt_is_an_unknown_outcome_with_no_retry_and_no_token(host, patient, telegram, fault):
    bot, secret = telegram_at(telegram, deadline=1 if fault == "hang" else 10), telegram.token
    telegram.fail(fault)
    async with listening(bot.desk, host):
        with pytest.raises(OutcomeUnknown) as doubt:
            await bot.patients.send(Outgoing(patient.address, "bonjour"))
    assert len(telegram.called("sendMessage")) <= 1
    assert secret not in "".join(traceback.format_exception(doubt.value))


async def test_a_refused_connection_surely_sent_nothing(host, patient, telegram):
    await telegram.stop()
    bot = telegram_at(telegram)
    async with listening(bot.desk, host):
        await bot.patients.typing(patient.address)
        with pytest.raises(RetryLater):
            await bot.patients.send(Outgoing(patient.address, "bonjour"))


async def test_an_unknown_chat_is_not_retried(bot):
    with pytest.raises(Unreachable):
        await bot.patients.send(Outgoing("12", "bonjour"))


async def test_sends_that_hang_hold_up_no_other(bot, patient, telegram):
    message = Outgoing(patient.address, "lent")
    telegram.fail("hang", times=50)
    stuck = [asyncio.create_task(bot.patients.send(message)) for _ in range(50)]
    await until(lambda: len(telegram.called("sendMessage")) == 50)
    await bot.patients.send(replace(message, text="rapide"))
    assert [sent.text for sent in patient.received] == ["rapide"]
    for send in stuck:
        send.cancel()


async def problems(bot, host):
    async with listening(bot.desk, host):
        return " ".join(finding.message for finding in await bot.diagnose() if not finding.ok)


async def test_a_sound_setup_is_checked_without_side_effects(host, telegram):
    telegram.migrate()
    assert await problems(telegram_at(telegram), host) == ""
    assert {name for name, _ in telegram.calls} == {"getMe", "getWebhookInfo", "getChat", "getChatMember"}
    assert host.facts == {}


async def test_check_says_what_to_mend(host, telegram, patient):
    def bot(token=telegram.token, group=telegram.group):
        return Telegram(token, group, api_url=telegram.url)

    assert "TELEGRAM_BOT_TOKEN" in await problems(bot(token="1:wrong"), host)
    assert "not found" in await problems(bot(group=-5), host)
    assert "not a group" in await problems(bot(group=patient.chat.id), host)
    telegram.chats[telegram.group].bot_status = "member"
    assert "administrator" in await problems(bot(), host)
    telegram.webhook = "https://other.example"
    assert "deleteWebhook" in await problems(bot(), host)
    await telegram.stop()
    assert "did not answer" in await problems(bot(), host)


async def test_the_keyboard_for_sharing_a_number_is_taken_away_afterwards(bot, telegram):
    patient = telegram.patient()
    await bot.patients.send(Outgoing(patient.address, "Votre numéro ?", ask_phone=True))
    assert patient.chat.keyboard

    await bot.patients.send(Outgoing(patient.address, "C'est réservé."))
    assert not patient.chat.keyboard
