"""Telegram: a card, a tap and a reply make the round trip, and nobody else fetches the bot's messages."""

import asyncio
from collections.abc import Mapping

from telegram.error import TelegramError

from adapters.channels.telegram import Telegram
from bot.selftest.bench import Bench
from bot.selftest.trial import Failed, Skipped, Step, Trial, require, within
from domain.messages import RECEPTION, Button, DeskMessage, Outgoing

_CARD = {
    "fr": "Essai de Créneau, sans patient. Appuyez sur le bouton, puis répondez à ce message.",
    "en": "Créneau test: no patient is involved. Tap the button, then reply to this message.",
}
_BUTTON = Button("selftest", "Test")
_WATCH_SECONDS = 20  # a rival that we cut off comes back within this, even at our own longest pause
_RIVAL = (
    "Telegram answered 409 Conflict: another program fetches this bot's messages, and patients would reach "
    "only one of the two. Stop it, or revoke the token with @BotFather."
)


class TelegramTrial(Trial):
    service = "telegram"
    plan = (
        "Post one test card in the reception group, wait for someone to tap it and reply, and delete it. "
        "Set the bot's command menus. Patients' messages that come meanwhile are kept for the worker."
    )

    def __init__(self, bench: Bench, telegram: Telegram) -> None:
        super().__init__()
        self._bench, self._telegram = bench, telegram

    def steps(self) -> Mapping[str, Step]:
        return {
            "bot": self._bot,
            "card": self._card,
            "tap": self._tap,
            "reply": self._reply,
            "one poller": self._one_poller,
        }

    def explain(self, error: Exception) -> str | None:
        # The adapter keeps Telegram's words out of its own errors, which are logged.
        original = error if isinstance(error, TelegramError) else error.__context__
        if isinstance(original, TelegramError):
            return f"Telegram said: {original.message}. Check the network, and the bot's rights in the group."
        return super().explain(error)

    async def _bot(self) -> str:
        self._host = self._bench.listener(self.stack)
        self.stack.push_async_callback(self._telegram.close)
        await self._telegram.open(self._host)
        return require(await self._telegram.diagnose())

    async def _card(self) -> str:
        self.needs("bot")
        if self._host.worker_runs:
            raise Skipped(
                "A worker is running, and only one program can fetch messages. Stop it for this step."
            )
        text = _CARD[self._bench.site.clinic.identity.language]
        ref = await self._telegram.desk.send(Outgoing(RECEPTION, text, (_BUTTON,)))
        self.stack.push_async_callback(self._telegram.api.delete_message, *map(int, ref.split(":")))
        self._host.claims = lambda event: (
            isinstance(event, DeskMessage) and ref in (event.ref, event.reply_to)
        )
        self.stack.callback(asyncio.create_task(self._telegram.listen()).cancel)
        self._since = asyncio.get_running_loop().time()
        return "The test card is in the group."

    async def _tap(self) -> str:
        self.needs("card")
        self._bench.ask("In the reception group, tap the button on the test card.")
        await self._receive("tap", choice=_BUTTON.id)
        return "The tap came back with its button."

    async def _reply(self) -> str:
        self.needs("card")
        self._bench.ask("In the reception group, reply to the test card with any text.")
        reply = await self._receive("reply", choice=None)
        await self._telegram.desk.send(Outgoing(RECEPTION, mark=reply.ref))
        return "The reply came back with its card, and was marked as sent."

    async def _receive(self, what: str, choice: str | None) -> DeskMessage:
        event = await self._host.wait_for(
            lambda event: isinstance(event, DeskMessage) and event.choice == choice, self._bench.patience
        )
        if isinstance(event, DeskMessage):
            return event
        if self._telegram.poller.conflicts:
            raise Failed(_RIVAL)
        raise Failed(
            f"No {what} came in {self._bench.patience:g} s. It must be on the test card itself, in the group "
            "that TELEGRAM_RECEPTION_CHAT_ID names. --wait gives more time."
        )

    async def _one_poller(self) -> str:
        self.needs("card")

        async def conflicts() -> int:
            return self._telegram.poller.conflicts

        watch = min(_WATCH_SECONDS, self._bench.patience)
        if await within(self._since + watch - asyncio.get_running_loop().time(), conflicts, 0.05):
            raise Failed(_RIVAL)
        return f"No other program fetched messages in {watch:g} s."
