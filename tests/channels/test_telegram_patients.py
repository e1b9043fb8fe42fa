"""What a private chat gives."""

import time

import pytest

from domain.errors import RetryLater, Undeliverable, Unreachable
from domain.messages import MediaKind, Outgoing, Reachability
from tests.channels.loopback import until


@pytest.fixture
def patient(bot, telegram):
    return telegram.patient("+33612345601", language="en")


async def test_a_message_has_its_address_language_and_age_but_no_number(patient, host):
    patient.say("hello", date=int(time.time()) - 3600)
    message = await host.next()
    assert (message.channel, message.address, message.language) == ("telegram", patient.address, "en")
    assert message.phone is None
    assert message.age >= 3600


@pytest.mark.parametrize("number", ["+33612345601", "33612345601"])
async def test_the_senders_own_contact_proves_the_number(patient, host, number):
    patient.phone = number
    patient.share_contact()
    message = await host.next()
    assert (message.phone, message.text) == ("+33612345601", "")


async def test_any_other_contact_is_only_a_typed_number(patient, host):
    patient.share_contact("06 12 34 56 02")
    patient.send(contact={"phone_number": "+33612345603", "first_name": "No account"})
    patient.share_contact(forward_origin={"type": "hidden_user"})
    messages = [await host.next() for _ in range(3)]
    assert [message.phone for message in messages] == [None] * 3
    assert [message.text for message in messages] == ["06 12 34 56 02", "+33612345603", "+33612345601"]


@pytest.mark.parametrize(
    ("typed", "command", "text"),
    [
        ("/start", "start", ""),
        ("/start from-a-link", "start", ""),
        ("/Book@Creneau_bot un peeling", "book", "un peeling"),
        ("/close", None, "/close"),
        ("/stop@other_bot", None, "/stop@other_bot"),
        ("pas de /stop svp", None, "pas de /stop svp"),
        ("/stop/start", None, "/stop/start"),
    ],
)
async def test_only_the_patients_own_menu_gives_commands(patient, host, typed, command, text):
    patient.say(typed)
    message = await host.next()
    assert (message.command, message.text) == (command, text)


async def test_an_edit_is_marked_and_is_never_a_command(patient, host):
    patient.edit(patient.say("jeudi"), "/stop")
    first, edit = await host.next(), await host.next()
    assert (first.edited, edit.edited, edit.command, edit.text) == (False, True, None, "/stop")


async def test_telegrams_own_notices_and_a_moving_location_are_not_messages(patient, host):
    location = patient.send(location={"latitude": 1, "longitude": 1})
    await host.next()
    patient.edit(location, "")
    patient.send(pinned_message=location.raw)
    patient.say("bonjour")
    assert (await host.next()).text == "bonjour"


@pytest.mark.parametrize(
    "content", [{"sticker": {"file_id": "s"}}, {"animation": {"file_id": "g"}, "document": {"file_id": "g"}}]
)
async def test_a_sticker_or_a_gif_is_an_empty_message(patient, host, content):
    patient.send(**content)
    message = await host.next()
    assert (message.text, message.media) == ("", ())


async def test_files_keep_their_kind_type_and_caption(patient, host, telegram):
    patient.send_voice(seconds=7)
    patient.send_document(name="ordonnance.pdf", caption="la voici")
    patient.send(video=telegram.store("video", b"film", mime_type="video/mp4"))
    messages = [await host.next() for _ in range(3)]
    voice, document, video = (message.media[0] for message in messages)
    assert (voice.kind, voice.mime, voice.seconds) == (MediaKind.VOICE, "audio/ogg", 7)
    assert (document.name, messages[1].text) == ("ordonnance.pdf", "la voici")
    assert (video.kind, video.mime) == (MediaKind.DOCUMENT, "video/mp4")


async def test_a_failed_download_can_be_tried_again(patient, bot, host, telegram):
    patient.send_voice(b"ogg")
    (voice,) = (await host.next()).media
    telegram.fail("error", on="download")
    with pytest.raises(RetryLater):
        await bot.patients.download(voice)
    telegram.expired_links = 1
    with pytest.raises(RetryLater, match="expired"):
        await bot.patients.download(voice)
    assert await bot.patients.download(voice) == b"ogg"


async def test_a_file_over_twenty_megabytes_will_never_come(patient, bot, host):
    patient.send_document(bytes(21 * 2**20))
    with pytest.raises(Undeliverable, match="too big"):
        await bot.patients.download((await host.next()).media[0])


async def test_blocking_and_unblocking_are_reported(patient, bot, host):
    patient.block()
    with pytest.raises(Unreachable):
        await bot.patients.send(Outgoing(patient.address, "rappel"))
    patient.unblock()
    await until(lambda: len(host.events) == 2)
    news = [(type(event), event.address, event.reachable) for event in host.events.values()]
    assert news == [(Reachability, patient.address, False), (Reachability, patient.address, True)]
