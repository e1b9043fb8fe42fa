"""From our messages to Telegram's calls. The SDK's errors pass through, for the channels to translate."""

import mimetypes
from typing import Any

from telegram import InputFile, LinkPreviewOptions, Message, ReplyParameters
from telegram.error import BadRequest

from adapters.channels.telegram import layout, wire
from adapters.channels.telegram.api import TRANSFER, Api, says
from adapters.channels.telegram.group import Group
from adapters.channels.telegram.inbound import PATIENTS
from domain.clinic import Language
from domain.copying import replace
from domain.messages import DESK, Media, MediaKind, Outgoing
from domain.ports import Host

MARK = "👍"  # bots may react with a fixed set of emoji, which has no tick
MARK_IN_WORDS = {"fr": "✓ Envoyé", "en": "✓ Sent"}
NO_PREVIEW = LinkPreviewOptions(is_disabled=True).to_dict()
PLACE_GONE = ("thread not found", "topic_", "replied not found", "reply not found")
FILE_REFUSED = ("file", "photo", "image", "voice")


class Sender:
    def __init__(self, api: Api, host: Host, group: Group, language: Language) -> None:
        self._api, self._host, self._group, self._language = api, host, group, language
        self._awaiting_caption: dict[tuple[int, int, Media], str] = {}

    async def send(self, chat: int, message: Outgoing) -> str:
        if message.mark:
            return await self._mark(chat, message.mark)
        layout.check(message)
        if not message.media or layout.units(message.text) <= layout.CAPTION_LIMIT:
            return await self._post(chat, message)

        # Too long for a caption. If only the text fails, the retry must not send the file again.
        attempt = chat, message.id, message.media
        if attempt not in self._awaiting_caption:
            file = replace(message, text="", buttons=(), ask_phone=False)
            self._awaiting_caption[attempt] = await self._post(chat, file)
        ref = await self._post(chat, replace(message, media=None))
        file_ref = self._awaiting_caption.pop(attempt)
        if chat == self._group.id:
            await self._group.join(file_ref, ref)
        return ref

    async def _mark(self, chat: int, ref: str) -> str:
        if number := _number_in(chat, ref):
            try:
                await self._api.set_message_reaction(chat, number, MARK)
            except BadRequest as error:
                if not says(error, "not found"):  # the group forbids this reaction
                    return await self._post(chat, Outgoing("", MARK_IN_WORDS[self._language], reply_to=ref))
        return ref

    async def _post(self, chat: int, message: Outgoing) -> str:
        place: dict[str, Any] = {}
        if message.reply_to and (number := _number_in(chat, message.reply_to)):
            place["reply_parameters"] = ReplyParameters(number, allow_sending_without_reply=True)
            place["message_thread_id"] = self._group.topic_of(message.reply_to)
        try:
            sent = await self._call(chat, message, place)
        except BadRequest as error:
            if not place or not says(error, *PLACE_GONE):
                raise
            sent = await self._call(chat, message, {})
        posted = wire.Posted.model_validate(sent)
        self._group.note_topic(posted.ref, posted.topic)
        return posted.ref

    async def _call(self, chat: int, message: Outgoing, place: dict[str, Any]) -> object:
        entities = layout.inert_commands(message.text) if chat == self._group.id else []
        options: dict[str, Any] = {**place, "reply_markup": layout.keyboard(message, chat != self._group.id)}
        if message.media:
            options |= {"caption": message.text or None, "caption_entities": entities or None}
            return (await self._send_media(chat, message.media, options)).to_dict()
        return await self._api.send_text(
            chat, message.text, entities=entities or None, link_preview_options=NO_PREVIEW, **options
        )

    async def _send_media(self, chat: int, media: Media, options: dict[str, Any]) -> Message:
        """By its id if Telegram has it already, else by its bytes, and as a plain document at worst."""
        if media.channel in (PATIENTS, DESK) and (sent := await self._try(chat, media, media.ref, options)):
            return sent
        name = media.name or media.kind + (mimetypes.guess_extension(media.mime) or "")
        upload = InputFile(await self._host.fetch(media), name)
        options = options | {"read_timeout": TRANSFER}
        if media.kind != MediaKind.DOCUMENT and (sent := await self._try(chat, media, upload, options)):
            return sent
        return await self._api.send_document(chat, upload, **options)

    async def _try(
        self, chat: int, media: Media, file: str | InputFile, options: dict[str, Any]
    ) -> Message | None:
        """None if Telegram will not take this file as its kind: a video's id as a document, say."""
        try:
            match media.kind:
                case MediaKind.PHOTO:
                    return await self._api.send_photo(chat, file, **options)
                case MediaKind.VOICE:
                    return await self._api.send_voice(chat, file, **options)
                case MediaKind.DOCUMENT:
                    return await self._api.send_document(chat, file, **options)
        except BadRequest as error:
            if not says(error, *FILE_REFUSED):
                raise
            return None


def _number_in(chat: int, ref: str) -> int | None:
    """The message's number, unless it is from another chat, such as the group before it migrated."""
    owner, _, number = ref.partition(":")
    return int(number) if owner == str(chat) else None
