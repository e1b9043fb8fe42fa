"""From what arrived (text, taps, voice notes, files) to what `interpret` takes."""

import asyncio
from itertools import takewhile

import structlog

from adapters.readers.combined import CombinedReader, Reading
from adapters.store.conversations import Conversation
from adapters.store.inbox import Item
from bot.worker.outages import Outages
from bot.worker.runtime import Runtime
from domain.copying import replace
from domain.dialogue.facts import Heard, Oddity
from domain.dialogue.state import Ask
from domain.errors import ReaderUnavailable, RetryLater, Undeliverable
from domain.intent import Act, Context, Intent
from domain.messages import Media, MediaKind, PatientMessage
from domain.ports import Transcriber
from domain.text import words

log = structlog.get_logger()

LONGEST_TEXT = 4096
LONGEST_VOICE_SECONDS = 180


class Intake:
    def __init__(
        self, runtime: Runtime, reader: CombinedReader, transcriber: Transcriber | None, outages: Outages
    ) -> None:
        self._runtime, self._reader, self._transcriber = runtime, reader, transcriber
        self._outages = outages

    async def hear(self, message: PatientMessage, context: Context) -> tuple[Heard, Reading]:
        text, oddity = message.text, Oddity.EDITED if message.edited else None
        if any(media.kind is not MediaKind.VOICE for media in message.media):
            oddity = Oddity.ATTACHMENT
        elif message.media:
            text = await self._transcribe(message.media[0])
            oddity = None if text else Oddity.UNHEARD
        if len(text) > LONGEST_TEXT:
            oddity = oddity or Oddity.TOO_LONG
        if message.choice or message.command or not text:
            reading = Reading(Intent(), "none")
        elif oddity:
            # It is not acted on, but an emergency in it must still be seen.
            parts = (text[at : at + LONGEST_TEXT] for at in range(0, len(text), LONGEST_TEXT - 200))
            intents = [self._reader.skim(part, context) for part in parts]
            reading = Reading(next((i for i in intents if Act.URGENT in i.acts), intents[0]), "builtin")
        else:
            reading = await self._read(message, text, context)
        return Heard(reading.intent, text, message.choice, message.command, oddity), reading

    async def _read(self, message: PatientMessage, text: str, context: Context) -> Reading:
        if not self._reader.needs_model(text, context):
            return await self._reader.read(text, context)
        channel = self._runtime.channels.get(message.channel)
        typing = asyncio.create_task(channel.typing(message.address)) if channel else None
        try:
            reading = await self._reader.read(text, context)
        finally:
            if typing:
                typing.cancel()
        if reading.fallback:
            self._runtime.metrics.fallbacks.inc()
        await self._outages.observe("model", failed=reading.fallback is not None)
        return reading

    async def _transcribe(self, media: Media) -> str:
        if not self._transcriber or media.seconds > LONGEST_VOICE_SECONDS:
            return ""
        try:
            audio = await self._runtime.channels[media.channel].download(media)
            return (await self._transcriber.transcribe(audio, media.mime)).strip()
        except (ReaderUnavailable, RetryLater, Undeliverable) as error:
            log.warning("voice_note_unheard", cause=type(error).__name__)
            return ""


def together(items: list[Item]) -> list[Item]:
    """Short messages that are already waiting are read as one. Nothing waits for more to come."""
    length = 0

    def joins(item: Item) -> bool:
        nonlocal length
        event = item.event
        if (
            not isinstance(event, PatientMessage)
            or event.choice
            or event.command
            or event.media
            or event.edited
        ):
            return False
        length += len(event.text) + 1
        # A bare number or keyword answers one question, and must keep its meaning.
        alone = event.text.strip().isdigit() or words(event.text) in ((), ("stop",), ("start",))
        return length <= LONGEST_TEXT and not alone

    return list(takewhile(joins, items))


def as_tapped(message: PatientMessage, conversation: Conversation | None, relaying: bool) -> PatientMessage:
    """A button's number or label, typed, is a tap; and a tap is remembered by its label."""
    buttons = conversation.buttons if conversation else ()
    if message.choice:
        label = next((button.label for button in buttons if button.id == message.choice), "")
        return replace(message, text=message.text or label)
    typed = words(message.text)
    relaying = relaying and not (conversation and conversation.state.asked is Ask.REMINDER)
    for number, button in enumerate(() if relaying or message.edited else buttons, 1):
        # "Oui" is also a label, but a typed yes has stricter conditions than a tap.
        if typed == (str(number),) or (typed == words(button.label) and typed[1:]):
            return replace(message, choice=button.id, text=button.label)
    return message
