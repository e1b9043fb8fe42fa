"""Attaching a patient's calendar to a message, and serving the file when a channel asks for it."""

import secrets
from datetime import datetime, timedelta

from pydantic import BaseModel

from bot.wording import Wording
from bot.wording.calendar_file import calendar_file
from bot.worker.chat import Chat
from bot.worker.runtime import Runtime
from domain.calendar_events import CalendarEvent, revised
from domain.clinic import Language
from domain.copying import replace
from domain.dialogue.events import Said
from domain.errors import Undeliverable
from domain.messages import Outgoing, calendar_media

LINK_LASTS = timedelta(days=7)


class Copy(BaseModel):
    """What a patient's calendar was last sent. It is a mark of their conversation, and is erased with it."""

    secret: str
    made: datetime
    language: Language
    events: tuple[CalendarEvent, ...]


def with_calendar(chat: Chat, said: Said, message: Outgoing) -> Outgoing:
    """Whoever has asked for it also gets it with the news of each change, while it has events to come."""
    asked = said.calendar
    if not (asked or said.tells_of_change):
        return message
    conversation, now = chat.conversation, chat.now
    stored = chat.tx.marks.value(_key(conversation.id))
    old = Copy.model_validate_json(stored) if stored else None
    sent, linked = old.events if old else (), old and now < old.made + LINK_LASTS
    if not (asked or linked or any(each.end > now for each in sent)):
        return message
    owner = f"{chat.runtime.clinic.identity.name} {chat.contact.number}"
    events = revised(sent, [each for each in chat.facts().expected if not each.displaced], owner, now)
    if not asked and set(events) <= set(sent):
        return message
    # A link that is still good is kept, so that it never shows an old time.
    secret = old.secret if old and linked else secrets.token_urlsafe(16)
    copy = Copy(secret=secret, made=now, language=message.language, events=events)
    chat.tx.marks.set(_key(conversation.id), copy.model_dump_json(), conversation.id)
    if asked == "later":
        return message
    text = message.text if asked else f"{message.text}\n\n{chat.wording.say('calendar.updated')}"
    media = calendar_media(f"{conversation.id}-{secret}", chat.wording.say("calendar.file"))
    return replace(message, text=text, media=media)


async def fetch(runtime: Runtime, ref: str) -> bytes:
    """It needs the store alone, so a standby instance can serve a link."""
    conversation, _, secret = ref.partition("-")
    key = _key(conversation if conversation.isdecimal() else "")
    stored = await runtime.look(lambda tx: tx.marks.value(key))
    copy = Copy.model_validate_json(stored) if stored else None
    if not copy or not secret.isascii() or not secrets.compare_digest(secret, copy.secret):
        raise Undeliverable("no such calendar")
    if runtime.now() >= copy.made + LINK_LASTS:
        raise Undeliverable("the calendar's link has expired")
    wording = Wording(runtime.clinic, runtime.schedule.table, copy.language)
    return calendar_file(copy.events, runtime.clinic.identity, wording, copy.made)


def _key(conversation: int | str) -> str:
    return f"calendar:{conversation}"
