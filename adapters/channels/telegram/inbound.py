"""From Telegram's updates to our events."""

import re
import time
from dataclasses import dataclass

from adapters.channels.telegram.menus import PATIENT_MENU
from adapters.channels.telegram.wire import Message, Update
from domain.copying import replace
from domain.messages import DESK, DeskMessage, Media, MediaKind, PatientMessage, Reachability
from domain.phone import parse_phone

PATIENTS = "telegram"
_COMMAND = re.compile(r"/(?P<name>\w+)(?:@(?P<bot>\w+))?(?:[\s.,:;!?]+(?P<argument>.*))?", re.DOTALL)


@dataclass(frozen=True)
class Identity:
    """Who the bot is."""

    id: int
    username: str

    def key(self, update: Update) -> str:
        return f"{PATIENTS}:{self.id}:{update.update_id}"

    def is_meant_by(self, command: re.Match[str]) -> bool:
        return (command["bot"] or self.username).lower() == self.username.lower()


def from_patient(update: Update, bot: Identity) -> PatientMessage | Reachability | None:
    if (change := update.my_chat_member) and change.chat.type == "private":
        reachable = change.new_chat_member.status != "kicked"
        return Reachability(bot.key(update), PATIENTS, str(change.chat.id), reachable)

    message = update.subject
    if message is None or message.chat.type != "private" or message.is_notice:
        return None
    tap = update.callback_query
    sender = tap.sender if tap else message.sender
    language = sender.language_code if sender else None
    event = PatientMessage(bot.key(update), PATIENTS, str(message.chat.id), language=language)
    if tap:
        return replace(event, choice=tap.data) if tap.data else None

    text = message.text or message.caption
    event = replace(event, age=max(0, time.time() - (message.edit_date or message.date)))
    if update.edited_message:
        # A live location is edited at every step, with nothing to read.
        return replace(event, text=text, edited=True) if text else None
    if message.contact:
        phone = _own_number(message)
        return replace(event, phone=phone) if phone else replace(event, text=message.contact.phone_number)
    command = _command(message)
    if command and bot.is_meant_by(command) and (name := command["name"].lower()) in PATIENT_MENU:
        # What follows /start comes from a link, and is not the patient's words.
        return replace(event, command=name, text="" if name == "start" else command["argument"] or "")
    return replace(event, text=text, media=_media(message, PATIENTS))


def from_reception(update: Update, bot: Identity) -> DeskMessage | None:
    """For an update from the reception group. Staff's talk among themselves gives nothing."""
    message = update.subject
    if message is None:
        return None
    if tap := update.callback_query:
        tapped = DeskMessage(bot.key(update), message.ref, tap.sender.first_name, choice=tap.data)
        return tapped if tap.data else None

    answered = message.answered
    reply_to = answered.ref if answered and answered.sender and answered.sender.id == bot.id else None
    edited = update.edited_message is not None
    event = DeskMessage(bot.key(update), message.ref, _author(message), reply_to=reply_to, edited=edited)
    if command := _command(message):
        if edited or not bot.is_meant_by(command):
            return None
        return replace(event, command=command["name"].lower(), text=command["argument"] or "")
    if reply_to is None:
        return None
    text = message.contact.phone_number if message.contact else message.text or message.caption
    return replace(event, text=text, media=() if edited else _media(message, DESK))


def _command(message: Message) -> re.Match[str] | None:
    """Forwarded words are someone else's, and command nothing."""
    return None if message.forward_origin else _COMMAND.fullmatch(message.text.rstrip())


def _author(message: Message) -> str:
    if message.sender_chat or not message.sender:  # an anonymous admin, behind a stand-in user
        return message.author_signature
    return message.sender.first_name


def _own_number(message: Message) -> str | None:
    """A contact card can describe anyone, and a forwarded one may hold a number since given up."""
    contact, sender = message.contact, message.sender
    if not contact or not sender or contact.user_id != sender.id or message.forward_origin:
        return None
    # Some apps leave out the plus sign. With it, no country is needed.
    return parse_phone("+" + contact.phone_number.removeprefix("+"), "ZZ")


def _media(message: Message, channel: str) -> tuple[Media, ...]:
    if message.photo:
        return (Media(MediaKind.PHOTO, channel, message.photo[-1].file_id, "image/jpeg"),)
    file = message.voice or message.document or message.video or message.video_note or message.audio
    if file is None or message.animation:  # a GIF says no more than a sticker
        return ()
    kind = MediaKind.VOICE if message.voice else MediaKind.DOCUMENT
    return (Media(kind, channel, file.file_id, file.mime_type, file.file_name, file.duration),)
