"""How an outgoing message looks on Telegram, and what Telegram would refuse."""

import re

from telegram import MessageEntity

from domain.errors import Undeliverable
from domain.messages import Outgoing

TEXT_LIMIT, CAPTION_LIMIT = 4096, 1024  # UTF-16 units
BUTTON_ID_LIMIT = 64  # bytes
ENTITY_LIMIT = 50  # Telegram drops entities past a hundred or so
SHARE_NUMBER = {"fr": "Partager mon numéro", "en": "Share my number"}
_COMMAND = re.compile(r"(?<![\w/])/\w+(?:@\w+)?")


def units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def check(message: Outgoing) -> None:
    if not message.media and not message.text.strip():
        raise Undeliverable("the message is empty")
    if units(message.text) > TEXT_LIMIT:
        raise Undeliverable("the text is too long for Telegram")
    if any(not 0 < len(button.id.encode()) <= BUTTON_ID_LIMIT for button in message.buttons):
        raise Undeliverable("a button's id does not fit Telegram's limit")


def keyboard(message: Outgoing, private: bool) -> dict[str, object] | None:
    """As JSON, since the SDK's classes are slow to build and to serialise."""
    if message.ask_phone:
        # A message has one keyboard, so its other buttons join this one and come back as their labels.
        share = {"text": SHARE_NUMBER[message.language], "request_contact": True}
        keys = [[share], *([{"text": button.label}] for button in message.buttons)]
        return {"keyboard": keys, "resize_keyboard": True, "one_time_keyboard": True}
    if message.buttons:
        return {
            "inline_keyboard": [[{"text": each.label, "callback_data": each.id}] for each in message.buttons]
        }
    return {"remove_keyboard": True} if private else None  # even a one-time keyboard stays until removed


def inert_commands(text: str) -> list[MessageEntity]:
    """Telegram turns "/pause" into a link that sends it. Shown as code, a patient's "/pause" is only text."""
    spans = [match.span() for match in _COMMAND.finditer(text)]
    if len(spans) > ENTITY_LIMIT:
        spans = [(spans[0][0], spans[-1][1])]
    return [
        MessageEntity(MessageEntity.CODE, units(text[:start]), units(text[start:end])) for start, end in spans
    ]
