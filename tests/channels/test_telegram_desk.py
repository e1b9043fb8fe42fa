"""What the reception group gives, and how we write in it."""

import pytest

from bot.testing.contracts.channel import listening
from domain.errors import RetryLater
from domain.messages import RECEPTION, Button, Media, MediaKind, Outgoing
from tests.channels.conftest import telegram_at
from tests.channels.loopback import until


@pytest.fixture
def claire(bot, telegram):
    return telegram.reception("Claire")


@pytest.fixture
def post(bot, claire):
    async def post(text="card", **fields):
        ref = await bot.desk.send(Outgoing(RECEPTION, text, **fields))
        sent = await claire.next()
        assert ref == sent.ref
        return sent

    return post


@pytest.fixture
async def forum(bot, telegram):
    moved = telegram.migrate(forum=True)
    await until(lambda: bot.group.id == moved)


@pytest.mark.parametrize("kind", ["group", "supergroup", "without admin rights"])
async def test_a_reply_to_the_bot_names_the_message_answered(claire, post, host, kind):
    claire.chat.type = "supergroup" if kind == "supergroup" else "group"
    claire.chat.bot_status = "member" if kind == "without admin rights" else "administrator"
    card = await post()
    reply = claire.reply(card, "Bonjour")
    message = await host.next()
    assert (message.ref, message.reply_to, message.author) == (reply.ref, card.ref, "Claire")


async def test_staff_talk_is_not_stored(claire, post, host):
    card = await post()
    claire.reply(claire.say("un café ?"), "volontiers")
    claire.send_photo()
    claire.say("/close@other_bot", reply_to=card)
    claire.say("/pause", forward_origin={"type": "hidden_user"})
    claire.edit(claire.say("pause"), "/pause")
    claire.say("/open")
    await host.next()
    assert [event.command for event in host.offered] == ["open"]


async def test_a_command_has_its_argument_and_its_card(claire, post, host):
    card = await post()
    claire.say("/take@creneau_bot\u00a006 12 34 56 01")
    claire.reply(card, "/close.")
    take, close = await host.next(), await host.next()
    assert (take.command, take.text, take.reply_to) == ("take", "06 12 34 56 01", None)
    assert (close.command, close.text, close.reply_to) == ("close", "", card.ref)


async def test_a_tap_names_its_card(claire, post, host):
    card = await post(buttons=(Button("take:1", "Je prends"),))
    claire.tap(card, "Je prends")
    tap = await host.next()
    assert (tap.ref, tap.choice, tap.author) == (card.ref, "take:1", "Claire")


async def test_another_group_has_no_authority(claire, host, telegram):
    stranger = telegram.reception("Eve", group=-9)
    stranger.tap(stranger.say("/pause"), "take:1")
    stranger.send(migrate_to_chat_id=-99)
    stranger.block()
    claire.say("/open")
    await host.next()
    assert [event.command for event in host.offered] == ["open"]


async def test_an_anonymous_admin_is_heard(claire, post, host):
    claire.user = {"id": 1087968824, "is_bot": True, "first_name": "Group"}
    claire.reply(await post(), "Bonjour", sender_chat=claire.chat.json)
    message = await host.next()
    assert (message.text, message.author) == ("Bonjour", "")


async def test_an_edited_reply_is_marked(claire, post, host):
    claire.edit(claire.reply(await post(), "15 h"), "16 h")
    assert [(await host.next()).edited for _ in range(2)] == [False, True]


async def test_a_plain_message_in_a_topic_is_no_reply_even_if_the_bot_opened_it(
    forum, claire, host, telegram
):
    topic = claire.open_topic()
    claire.chat.messages[topic].raw["from"] = telegram.bot
    claire.say("entre nous", topic=topic)
    claire.say("/close", topic=topic)
    message = await host.next()
    assert (message.command, message.reply_to) == ("close", None)


async def test_an_answer_lands_in_the_topic_even_if_the_question_was_deleted(forum, claire, post, host):
    topic = claire.open_topic()
    question = claire.say("/open", topic=topic)
    await host.next()
    answer = await post(reply_to=question.ref)
    assert (answer.topic, answer.reply_to) == (topic, question.id)

    claire.reply(answer, "merci")
    assert (await host.next()).reply_to == answer.ref
    claire.delete(answer)
    assert (await post(reply_to=answer.ref)).topic == topic


async def test_an_answer_goes_to_general_if_its_topic_is_gone(forum, claire, post, host):
    question = claire.say("/open", topic=claire.open_topic())
    await host.next()
    claire.chat.topics.clear()
    assert (await post(reply_to=question.ref)).topic is None


async def test_a_send_follows_a_migration_and_so_does_the_next_start(claire, post, host, telegram):
    old_card = await post()
    moved = telegram.migrate(announce=False)
    claire.chat.add(claire.user, {"text": "has the old card's number"})
    card = await post(reply_to=old_card.ref)
    assert (card.raw["chat"]["id"], card.reply_to) == (moved, None)

    restarted = telegram_at(telegram)
    async with listening(restarted.desk, host):
        await restarted.desk.send(Outgoing(RECEPTION, "encore"))
    assert [call["chat_id"] for call in telegram.called("sendMessage")][-2:] == [moved, moved]


async def test_reception_is_heard_straight_after_a_migration(claire, host, telegram):
    moved = telegram.migrate()
    claire.say("/open")
    assert (await host.next()).ref.startswith(f"{moved}:")


async def test_a_mark_is_a_reaction_and_no_message(bot, claire):
    reply = claire.say("Bonjour")
    await bot.desk.send(Outgoing(RECEPTION, mark=reply.ref))
    assert (reply.reaction, claire.received) == ("👍", [])


async def test_a_mark_is_a_short_reply_where_reactions_are_off(claire, post):
    claire.chat.reactions_allowed = False
    reply = claire.say("Bonjour")
    mark = await post("", mark=reply.ref)
    assert (mark.text, mark.reply_to) == ("✓ Envoyé", reply.id)


async def test_a_deleted_message_needs_no_mark(bot, claire):
    claire.delete(reply := claire.say("Bonjour"))
    await bot.desk.send(Outgoing(RECEPTION, mark=reply.ref))
    assert claire.received == []


async def test_a_doubtful_mark_can_be_set_again(bot, claire, telegram):
    telegram.fail("drop", on="setMessageReaction")
    with pytest.raises(RetryLater):
        await bot.desk.send(Outgoing(RECEPTION, mark=claire.say("Bonjour").ref))


async def test_a_command_in_a_patients_words_cannot_be_tapped(post):
    card = await post("💉 /pause le 14/01 ou https://a.example/close")
    assert card.raw["entities"] == [{"type": "code", "offset": 3, "length": 6}]
    flood = await post("/close " * 200)
    assert flood.raw["entities"] == [{"type": "code", "offset": 0, "length": 1399}]


async def test_a_reply_to_a_file_sent_apart_from_its_caption_finds_the_message(bot, claire, host):
    host.files["scan"] = b"scan"
    ref = await bot.desk.send(Outgoing(RECEPTION, "x" * 2000, media=Media(MediaKind.PHOTO, "other", "scan")))
    claire.reply(await claire.next(), "Bien reçu")
    assert (await host.next()).reply_to == ref
