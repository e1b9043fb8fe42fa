"""The one loop that fetches updates. The SDK's own confirms them before they are stored."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

import structlog
from pydantic import ValidationError
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from adapters.channels.telegram.api import Api, seconds_to_wait
from adapters.channels.telegram.group import Group
from adapters.channels.telegram.inbound import Identity, from_patient, from_reception
from adapters.channels.telegram.menus import publish_menus
from adapters.channels.telegram.wire import Update
from domain.clinic import Language
from domain.copying import replace
from domain.messages import Event
from domain.ports import Host

log = structlog.get_logger()

FIRST_WAIT, LONGEST_WAIT = 0.1, 15.0  # seconds between failed polls
FULL_BATCH = 100  # updates; more may be waiting
ANSWER_FIRST = 0.01  # seconds before the next poll, which would otherwise compete with the replies


class Poller:
    def __init__(self, api: Api, host: Host, group: Group, language: Language) -> None:
        self._api, self._host, self._group, self._language = api, host, group, language
        self.conflicts = 0  # polls that another program cut short
        self._bot: Identity | None = None
        self._offset: int | None = None
        self._menus_in: int | None = None
        self._errands: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        failures = 0
        try:
            while True:
                try:
                    await self._poll()
                    failures = 0
                except Exception as error:  # the store's too: what was not stored comes again
                    failures += 1
                    self.conflicts += isinstance(error, Conflict)
                    await asyncio.sleep(_after_failure(error, failures))
        finally:
            for errand in self._errands:
                errand.cancel()

    async def _poll(self) -> None:
        if self._bot is None:
            await self._group.load()  # it may have moved while this instance stood by
            me = await self._api.get_me()
            self._bot = Identity(me.id, me.username or "")
        if self._menus_in != self._group.id:
            self._menus_in = self._group.id
            self._meanwhile(publish_menus(self._api, self._group.id, self._language))

        batch = await self._api.raw_updates(self._offset)
        updates = [update for raw in batch if (update := _parse(raw))]
        if events := [event for update in updates if (event := await self._event(update, self._bot))]:
            await self._host.accept(events)
        # The next poll confirms the batch. After a quiet week ids restart anywhere, so an offset is not kept.
        self._offset = batch[-1]["update_id"] + 1 if batch else None
        for update in updates:
            if update.callback_query:
                self._meanwhile(self._stop_spinner(update.callback_query.id))
        if 0 < len(batch) < FULL_BATCH:
            await asyncio.sleep(ANSWER_FIRST)

    async def _event(self, update: Update, bot: Identity) -> Event | None:
        message = update.subject
        if message is None or not await self._group.claims(message):
            return from_patient(update, bot)
        event = from_reception(update, bot)
        if event is None:
            return None
        self._group.note_topic(message.ref, message.topic)
        return replace(event, reply_to=await self._group.whole(event.reply_to)) if event.reply_to else event

    async def _stop_spinner(self, tap: str) -> None:
        with suppress(TelegramError):  # a late answer is refused, and the tap still counts
            await self._api.answer_callback_query(tap)

    def _meanwhile(self, errand: Coroutine[object, object, None]) -> None:
        task = asyncio.create_task(errand)
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)


def _parse(raw: dict[str, Any]) -> Update | None:
    try:
        return Update.model_validate(raw)
    except ValidationError:
        log.error("telegram.unreadable_update", update=raw["update_id"])
        return None


def _after_failure(error: Exception, failures: int) -> float:
    """Log it, and say how long to wait."""
    if isinstance(error, Conflict) and failures > 1:  # a single one is usual at a takeover
        log.error("telegram.conflict", mend="another program polls with this token, or a webhook is set")
    elif isinstance(error, InvalidToken):
        log.error("telegram.token_refused", mend="check TELEGRAM_BOT_TOKEN")
    else:
        log.warning("telegram.poll_failed", error=type(error).__name__, failures=failures)
    if isinstance(error, RetryAfter):
        return seconds_to_wait(error)
    return min(FIRST_WAIT * 2.0 ** min(failures - 1, 10), LONGEST_WAIT)
