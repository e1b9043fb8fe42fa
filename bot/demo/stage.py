"""One rehearsal on a copy of the sheet, with everything said in it so far."""

from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal
from uuid import uuid4

from adapters.channels.memory import MemoryChannel
from adapters.sheets.memory import MemorySheet
from adapters.store.store import Transaction
from bot.demo.moves import Answer, Paint, Play, Say, Type, Wait
from bot.demo.setting import Setting
from bot.demo.words import words
from bot.rehearsal import Exchange, Rehearsal, rehearse
from bot.worker.chat import Chat
from domain.clinic import Language
from domain.dialogue.requests import Book, Move
from domain.errors import BadInput
from domain.intent import Awaiting
from domain.messages import RECEPTION, Button
from domain.schedule import Place
from domain.times.wanted import Wanted

CHANNEL = "demo"
Record = dict[str, Any]


@dataclass(frozen=True)
class Bubble:
    side: Literal["mine", "theirs"]
    at: datetime
    text: str
    buttons: tuple[Button, ...] = ()
    ref: str = ""
    reply_to: str | None = None
    patient: str | None = None  # on a card, the name of the patient whom a reply reaches


@dataclass(frozen=True)
class Trail:
    """What one step recorded about one patient, or about none. Kept raw, to be told in either language."""

    records: list[Record]
    wanted: Wanted | None = None
    awaiting: Awaiting | None = None


@dataclass
class Stage:
    setting: Setting
    rehearsal: Rehearsal
    sheet: MemorySheet
    id: str = field(default_factory=lambda: uuid4().hex)
    phones: dict[str, list[Bubble | Trail]] = field(default_factory=lambda: defaultdict(list))
    desk: list[Bubble | Trail] = field(default_factory=list)
    latest: list[Record] = field(default_factory=list)  # the last step's

    def __post_init__(self) -> None:
        self.runtime = self.rehearsal.worker.runtime

    def chat(self, tx: Transaction, phone: str) -> Chat | None:
        conversation = tx.conversations.at(CHANNEL, [phone])
        return Chat(self.runtime, tx, conversation) if conversation else None

    def speak(self, language: Language) -> None:
        """The sample's reception speaks the visitor's language. A real clinic keeps its own."""
        if self.setting.sample:
            identity = self.runtime.clinic.identity.model_copy(update={"language": language})
            self.runtime.clinic = self.runtime.clinic.model_copy(update={"identity": identity})

    async def play(self, move: Play) -> None:
        match move:
            case Say():
                await self.say(move.patient, move.text, move.choice, move.language)
            case Answer():
                await self.answer(move.text, move.choice, move.reply_to)
            case Type():
                await self.type(move.place, move.text)
            case Paint():
                await self.paint(move.place, move.colour)
            case Wait():
                await self.wait(move.until)

    async def say(self, phone: str, text: str, choice: str | None, language: Language) -> None:
        self.phones[phone].append(Bubble("mine", self.runtime.now(), text))
        exchange = await self.rehearsal.patient(
            phone, text, channel=CHANNEL, choice=choice, language=language
        )
        await self._keep(exchange, exchange.awaiting)

    async def answer(self, text: str, choice: str | None, reply_to: str | None) -> None:
        if not choice:
            self.desk.append(Bubble("mine", self.runtime.now(), text, reply_to=reply_to))
        author = words(self.runtime.clinic.identity.language)["page"]["desk"]
        await self._keep(
            await self.rehearsal.reception(text, choice=choice, reply_to=reply_to, author=author)
        )

    async def type(self, place: Place, text: str) -> None:
        self.sheet.type(self._on_grid(place), text)
        await self._keep(await self.rehearsal.wait())

    async def paint(self, place: Place, colour: str) -> None:
        self.sheet.paint(self._on_grid(place), colour)
        await self._keep(await self.rehearsal.wait())

    async def wait(self, until: datetime) -> None:
        if until < self.runtime.now():
            raise BadInput("the clock only moves forward")
        await self._keep(await self.rehearsal.wait(until))

    @property
    def spotlight(self) -> date | None:
        """The day that the last step was about."""
        for record in reversed(self.latest):
            slot = next(iter(record.get("slots", [])), None) or record.get("slot") or record
            if slot.get("start"):
                return datetime.fromisoformat(slot["start"]).date()
        return None

    def _on_grid(self, place: Place) -> Place:
        if not any(cell.place == place for cell in self.runtime.schedule.cells()):
            raise BadInput(f"{place} is not a cell of the grid")
        return place

    def _addressee(self, tx: Transaction, ref: str) -> str | None:
        card = tx.outbox.card(ref)
        if not card or not card.conversation:
            return None
        chat = Chat.of(self.runtime, tx, card.conversation)
        names = {each.phone: each.name for each in self.setting.patients}
        return names.get(chat.conversation.address, chat.who)

    async def _keep(self, exchange: Exchange, awaiting: Awaiting | None = None) -> None:
        self.latest = exchange.events

        def keep(tx: Transaction) -> None:
            for sent in exchange.messages:
                patient = self._addressee(tx, sent.ref)
                thread = self.desk if sent.to == RECEPTION else self.phones[sent.to]
                thread.append(
                    Bubble("theirs", self.runtime.now(), sent.text, sent.buttons, sent.ref, patient=patient)
                )
            if clinics := [record for record in exchange.events if "conversation" not in record]:
                self.desk.append(Trail(clinics))
            for phone, lines in self.phones.items():
                chat = self.chat(tx, phone)
                theirs = [
                    r for r in exchange.events if chat and r.get("conversation") == chat.conversation.id
                ]
                if chat and theirs:
                    request = chat.dialogue.request
                    wanted = request.timing.wanted if isinstance(request, Book | Move) else None
                    lines.append(Trail(theirs, wanted, awaiting))

        await self.runtime.look(keep)


@asynccontextmanager
async def staged(setting: Setting, original: MemorySheet, start: datetime) -> AsyncIterator[Stage]:
    """The clock stands still between a visitor's moves, so that no hold lapses while they read."""
    site, sheet = setting.site, MemorySheet.copy_of(original)
    site.clock.set(start)
    channels = (MemoryChannel(CHANNEL),)
    async with rehearse(
        site.clinic, sheet, site.clock, reader=site.model, learned=site.learned, channels=channels
    ) as rehearsal:
        yield Stage(setting, rehearsal, sheet)
