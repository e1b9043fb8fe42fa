"""Patients and reception, as the stories speak of them."""

import inspect

from bot.testing import count_phrase
from tests.end_to_end.waiting import PATIENCE, eventually


class Phrase:
    """By its key in the catalogues, where a plain fragment would be a fact: a time, a name, a price."""

    def __init__(self, key, **values):
        self.key, self.values = key, values

    def __repr__(self):
        return f"Phrase({self.key!r})"

    def is_in(self, text):
        return count_phrase(text, self.key, **self.values) > 0


def holds(message, *fragments):
    return all(
        each.is_in(message.text) if isinstance(each, Phrase) else each in message.text for each in fragments
    )


class Patient:
    """On either channel. Messages are read strictly in order, so a stray or repeated one fails the story."""

    def __init__(self, app, phone, written):
        self.app, self.phone, self._written = app, phone, written

    @property
    def dialled(self):
        """Their number as the sheet and the cards show it."""
        digits = "0" + self.phone.removeprefix("+33")
        return " ".join(digits[at : at + 2] for at in range(0, 10, 2))

    async def writes(self, text, **options):
        self._written.append(text)
        return await _done(self.app.say(text, **options))

    async def reads(self, *fragments):
        try:
            message = await self.app.next(PATIENCE)
        except TimeoutError:
            raise AssertionError(f"{self.phone} got no message with {fragments}") from None
        assert holds(message, *fragments), (fragments, message.text)
        return message

    async def is_told(self, *fragments):
        """The outcome of a write. After a slow recovery, word that the request is noted may come first."""
        message = await self.reads()
        if holds(message, Phrase("delayed.sheet")):
            message = await self.reads()
        assert holds(message, *fragments), (fragments, message.text)

    async def asks(self, text, *fragments):
        await self.writes(text)
        return await self.reads(*fragments)

    async def taps(self, message, label):
        assert label in message.buttons, (label, message.buttons)
        await _done(self.app.tap(message, label))

    async def gets_to_the_read_back(self, request, name=None):
        """Take the first slot offered. A new patient gives `name`."""
        await self.asks(request, "1. ")
        if name:
            await self.asks("1", Phrase("ask.name"))
        return await self.asks(name or "1", "Je récapitule")

    async def is_owed_nothing(self):
        """Replies keep their order, so anything still on its way would come before this one."""
        await self.asks("où se garer ?", "parking")


class Reception:
    """Looks through the group for what is needed, since other patients' cards come in between."""

    def __init__(self, app):
        self.app = app

    def messages(self, *fragments):
        return [each for each in self.app.received if holds(each, *fragments)]

    async def sees(self, *fragments):
        try:
            return (await eventually(lambda: self.messages(*fragments), f"{fragments} in the group"))[-1]
        except AssertionError as error:
            error.add_note("\n---\n".join(each.text for each in self.app.received))
            raise

    async def commands(self, command):
        """Return the answer. Whatever was queued for the group before it has then arrived."""
        asked = self.app.say(command)

        def answer():
            return next((each for each in self.app.received if each.reply_to == asked.id), None)

        return await eventually(answer, f"an answer to {command}")


async def _done(result):
    """Writing on WhatsApp waits for its webhook. On Telegram there is nothing to wait for."""
    return await result if inspect.isawaitable(result) else result
