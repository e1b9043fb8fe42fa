"""The worker: it takes events in, and keeps its parts at work while it is the active one."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from adapters.store.inbox import RECEIPTS, lane_of
from adapters.store.ledger import Stage
from adapters.store.store import Transaction
from bot.understanding import Understanding
from bot.worker import delivery, outcomes, timers
from bot.worker.courier import Courier
from bot.worker.desk import Desk
from bot.worker.hearing import Hearing
from bot.worker.lanes import Lanes
from bot.worker.office import Office
from bot.worker.outages import Outages
from bot.worker.patients import MOST_ATTEMPTS, Patients
from bot.worker.scribe import Scribe
from domain.errors import SheetUnavailable, Undeliverable
from domain.messages import DESK, DeskMessage, Event, Media, PatientMessage, Receipt
from domain.ports import Sheet, Transcriber

LONGEST_STORED = 20_000  # characters; no channel delivers more than 4,096 at once
_FIRST_READ_SECONDS = 18
_SHEET = "sheet"


class Worker:
    """The `Host` of its channels. `bot.serving` runs it for real; `settle` and `tick` step it by hand."""

    def __init__(
        self,
        office: Office,
        sheet: Sheet,
        understanding: Understanding,
        transcriber: Transcriber | None,
        refresh_seconds: float,
    ) -> None:
        self.office = office
        self._outages = outages = Outages(office)
        self.scribe = Scribe(office, sheet, outages, refresh_seconds)
        self._patients = Patients(office, Hearing(office, understanding, transcriber, outages))
        self._inbox = Lanes("inbox", self._handle)
        self._outbox = Lanes("outbox", Courier(office, outages).work)
        self._sheet = Lanes("sheet", self.scribe.work)
        office.wake_inbox, office.wake_outbox = self._inbox.wake, self._outbox.wake
        office.wake_scribe = partial(self._sheet.wake, _SHEET)
        self.oldest_waiting = 0.0  # seconds, at the last scan

    async def accept(self, events: Sequence[Event]) -> None:
        if events:
            stored, received, at = list(map(_storable, events)), time.time(), self.office.now()
            await self.office.store.run(lambda tx: tx.inbox.store(stored, received, at))
            for lane in dict.fromkeys(map(lane_of, events)):
                self._inbox.wake(lane)

    async def fetch(self, media: Media) -> bytes:
        if media.channel not in self.office.channels:
            raise Undeliverable(f"channel {media.channel} is off")
        return await self.office.channels[media.channel].download(media)

    async def recall(self, key: str) -> str | None:
        return await self.office.look(lambda tx: tx.marks.value(f"channel:{key}"))

    async def remember(self, key: str, value: str) -> None:
        await self.office.store.run(lambda tx: tx.marks.set(f"channel:{key}", value))

    @asynccontextmanager
    async def opened(self) -> AsyncIterator["Worker"]:
        """Able to store events, whether or not it is the active worker."""
        channels = self.office.channels.values()
        try:
            await asyncio.gather(*(channel.open(self) for channel in channels))
            yield self
        finally:
            await self.halt()
            await asyncio.gather(*(channel.close() for channel in channels))
            self.scribe.close()

    async def begin(self) -> None:
        """Start a term as the active worker: first finish any write that the last one left in flight."""
        self._outages.reset()
        self._sheet.accepting = True
        # Patients are answered, if only by a handoff, even when the sheet hangs.
        with suppress(TimeoutError):
            async with asyncio.timeout(_FIRST_READ_SECONDS if self.office.live else None):
                await self.read_sheet()
                # With no earlier read to fall back on, one hiccup would hand over everyone who is waiting.
                while (
                    self.office.live
                    and not self.office.readable
                    and isinstance(self.scribe.failure, SheetUnavailable)
                ):
                    await asyncio.sleep(0.5)
                    await self.read_sheet()
        await self.office.commit(partial(timers.withdraw_reminders, self.office))
        self._inbox.accepting = self._outbox.accepting = True

    async def halt(self) -> None:
        await asyncio.gather(*(lanes.cancel() for lanes in (self._inbox, self._sheet, self._outbox)))

    async def read_sheet(self) -> None:
        self.scribe.demand_read()
        self.office.wake_scribe()
        while self._sheet.running:
            await asyncio.wait(self._sheet.running)

    async def scan(self) -> None:
        """Wake whatever has work: after a restart, a failure, a wait, or another instance's webhook."""
        office = self.office
        inbox, outbox, operations = await office.look(
            lambda tx: (tx.inbox.lanes(), tx.outbox.lanes(), tx.operations.open())
        )
        now = time.time()
        for lane in inbox:
            if lane not in self._inbox and (
                lane in (DESK, RECEIPTS) or lane.partition(":")[0] in office.channels
            ):
                self._inbox.wake(lane)
        for lane, (_, not_before) in outbox.items():
            if not_before <= now and lane not in self._outbox:
                self._outbox.wake(lane)
        writable = any(each.stage != Stage.APPROVAL for each in operations) and not self.scribe.failure
        if _SHEET not in self._sheet and (
            writable or self.scribe.due or (self.scribe.failure and not office.live)
        ):
            office.wake_scribe()
        if any(outcomes.is_late(each, office.now()) for each in operations):
            await office.commit(partial(outcomes.tell_delays, office, False))
        ours = [
            received
            for lane, received in inbox.items()
            if lane.partition(":")[0] in (*office.channels, RECEIPTS)
        ]
        self.oldest_waiting = now - min(ours, default=now)
        ages = {
            "inbox": ours,
            "outbox": [queued for queued, _ in outbox.values()],
            "sheet": [o.queued for o in operations],
        }
        for queue, times in ages.items():
            office.metrics.queue_age.labels(queue).set(now - min(times, default=now))

    async def idle(self) -> None:
        while running := [
            task for lanes in (self._inbox, self._sheet, self._outbox) for task in lanes.running
        ]:
            await asyncio.wait(running)

    async def settle(self) -> None:
        """Do everything that can be done now, and return once its effects are complete."""
        for _ in range(MOST_ATTEMPTS + 1):
            await self.scan()
            await self.idle()
            if not await self.office.look(lambda tx: tx.inbox.lanes()):
                return

    async def tick(self) -> None:
        """Run the timers that are due."""
        office = self.office
        await office.commit(partial(timers.run_timers, office))
        if await office.look(partial(timers.reminders_wait, office)):
            await self.read_sheet()
            if not self.scribe.failure:
                await office.commit(partial(timers.remind, office))

    async def _handle(self, lane: str) -> None:
        if lane not in (DESK, RECEIPTS):
            await self._patients.work(lane)
            return
        while await self.office.commit(partial(self._count_attempts, lane)):
            await self.office.commit(partial(self._handle_next, lane))

    def _count_attempts(self, lane: str, tx: Transaction) -> bool:
        items = tx.inbox.waiting(lane)
        if items:
            tx.inbox.count_attempt(items[0])
        return bool(items)

    def _handle_next(self, lane: str, tx: Transaction) -> None:
        """Receipts are many and light, so a whole batch goes in one commit unless it has failed before."""
        items = tx.inbox.waiting(lane)
        items = items if lane == RECEIPTS and items[0].attempts == 1 else items[:1]
        for item in items:
            parked = item.attempts > MOST_ATTEMPTS
            if isinstance(item.event, DeskMessage):
                desk = Desk(self.office, tx, item.event)
                if parked:
                    desk.answer("done.failed")
                else:
                    desk.handle()
            elif isinstance(item.event, Receipt) and not parked:
                delivery.receive(self.office, tx, item.event)
        tx.inbox.finish(items)


def _storable(event: Event) -> Event:
    """PostgreSQL refuses NUL, and UTF-8 a lone surrogate."""
    if not isinstance(event, PatientMessage | DeskMessage):
        return event
    return replace(
        event, text=event.text[:LONGEST_STORED].replace("\0", "").encode(errors="replace").decode()
    )
