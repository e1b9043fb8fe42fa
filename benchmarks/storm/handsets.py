"""A patient's phone, on either channel. The network may deliver what they send twice, or lose a webhook."""

from random import Random
from typing import Protocol

from benchmarks.storm.checker.evidence import Message
from tests.servers.telegram import Sent, TelegramServer
from tests.servers.twilio import TwilioServer


class Handset(Protocol):
    async def next(self, patience: float) -> str:
        """Raises `TimeoutError`."""

    async def say(self, text: str) -> None: ...

    async def choose(self, number: int) -> None:
        """One of the last message's choices, counted from 1."""

    async def agree(self) -> None: ...

    async def give_number(self) -> None: ...

    def transcript(self) -> list[Message]:
        """The chat as its server holds it."""


class OnTelegram:
    def __init__(self, server: TelegramServer, phone: str, chance: Random) -> None:
        self._server, self._chance = server, chance
        self._person = server.patient(phone)
        self._last: Sent

    async def next(self, patience: float) -> str:
        self._last = await self._person.next(patience)
        return self._last.text

    async def say(self, text: str) -> None:
        self._person.say(text)

    async def choose(self, number: int) -> None:
        if not self._last.buttons:  # a lone offer, to be answered in words
            await self.say(str(number))
            return
        label = list(self._last.buttons)[number - 1]
        self._person.tap(self._last, label)
        # A tap leaves no message in a chat, so it is noted there without the bot being sent one.
        self._person.chat.add(self._person.user, {"text": label, "tapped_on": self._last.text})

    async def agree(self) -> None:
        taps = "Oui" in "".join(self._last.buttons) and self._chance.random() < 0.7
        await (self.choose(1) if taps else self.say("Oui, parfait"))

    async def give_number(self) -> None:
        self._person.share_contact()

    def transcript(self) -> list[Message]:
        return as_transcript(list(self._person.chat.messages.values()))


class OnWhatsApp:
    def __init__(self, server: TwilioServer, phone: str, chance: Random, lost: float) -> None:
        self._server, self._chance, self._lost = server, chance, lost
        self._person, self._phone = server.patient(phone), phone

    async def next(self, patience: float) -> str:
        return (await self._person.next(patience)).text

    async def say(self, text: str) -> None:
        (copies,) = self._chance.choices((0, 1, 2, 3), weights=(self._lost, 0.85, 0.1, 0.05))
        await self._person.say(text, copies=copies)

    async def choose(self, number: int) -> None:
        await self.say(str(number))

    async def agree(self) -> None:
        await self.say(self._chance.choice(("Oui", "oui merci")))

    async def give_number(self) -> None:
        await self.say(self._phone)

    def transcript(self) -> list[Message]:
        address, delivered = self._person.address, {message.sid for message in self._person.received}
        return [
            Message(message.to == address, message.text)
            for message in self._server.messages.values()
            if message.sender == address or message.sid in delivered
        ]


def as_transcript(messages: list[Sent]) -> list[Message]:
    return [
        Message(message.raw["from"]["is_bot"], message.text, message.raw.get("tapped_on", ""))
        for message in messages
    ]
