"""The worker: it takes events in, and keeps its parts at work while it is the active one."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from operator import attrgetter

from adapters.readers.combined import CombinedReader
from adapters.store.inbox import RECEIPTS, Item, lane_of
from adapters.store.ledger import Stage
from adapters.store.store import Transaction
from bot.worker import calendars, delivery, outcomes, reminding, timers, week_report
from bot.worker.intake import Intake
from bot.worker.lanes import Lanes
from bot.worker.outages import Outages
from bot.worker.patient_turn import MOST_ATTEMPTS, PatientTurns, Waiting
from bot.worker.reception import Desk
from bot.worker.runtime import Runtime
from bot.worker.sender import Sender
from bot.worker.sheet_writer import SheetWriter
from domain.copying import replace
from domain.errors import SheetUnavailable, StoreUnavailable, Undeliverable
from domain.messages import CALENDAR, DESK, DeskMessage, Event, Media, PatientMessage, Receipt
from domain.ports import Sheet, Transcriber

LONGEST_STORED = 20_000  # characters; no channel delivers more than 4,096 at once
_FIRST_READ_SECONDS = 18
_SHEET = "sheet"


class Worker:
    """The `Host` of its channels. `bot.server` runs it for real; `settle` and `tick` step it by hand."""

    def __init__(
        self,
        runtime: Runtime,
        sheet: Sheet,
        reader: CombinedReader,
        transcriber: Transcriber | None,
        refresh_seconds: float,
    ) -> None:
        self.runtime = runtime
        self._outages = outages = Outages(runtime)
        self.sheet_writer = SheetWriter(runtime, sheet, outages, refresh_seconds)
        self._patients = PatientTurns(runtime, Intake(runtime, reader, transcriber, outages))
        self._inbox = Lanes("inbox", self._handle)
        self._sender = Sender(runtime, outages)
        self._outbox = Lanes("outbox", self._sender.work)
        self._sheet = Lanes[None]("sheet", lambda lane, _: self.sheet_writer.work(lane))
        runtime.wake_inbox, runtime.start_outbox = self._inbox.wake, self._start_outbox
        runtime.wake_sheet_writer = partial(self._sheet.wake, _SHEET)
        self.oldest_waiting = 0.0  # seconds, at the last scan

    # Their names in release 0.1.0, which programs built on `build_worker` may use.
    office = property(attrgetter("runtime"))
    scribe = property(attrgetter("sheet_writer"))

    async def accept(self, events: Sequence[Event]) -> None:
        if not events:
            return
        stored, received, at = list(map(_storable, events)), time.time(), self.runtime.now()
        lanes = dict.fromkeys(map(lane_of, events))
        ours = {
            lane_of(each)
            for each in events
            if isinstance(each, PatientMessage) and each.channel in self.runtime.channels
        }

        def store(tx: Transaction, taking: Iterable[str] = ()) -> dict[str, Waiting | None]:
            tx.inbox.store(stored, received, at)
            return {lane: self._patients.take_lone(tx, lane) for lane in taking if self._inbox.is_idle(lane)}

        try:
            taken = await self.runtime.store.run(partial(store, taking=ours))
        except StoreUnavailable:
            raise
        except Exception:  # a conversation that crashes its turn must not keep messages from being stored
            taken = await self.runtime.store.run(store)
        for lane in lanes:
            self._inbox.wake(lane, taken.get(lane))

    async def fetch(self, media: Media) -> bytes:
        if media.channel == CALENDAR:
            return await calendars.fetch(self.runtime, media.ref)
        if media.channel not in self.runtime.channels:
            raise Undeliverable(f"channel {media.channel} is off")
        return await self.runtime.channels[media.channel].download(media)

    async def recall(self, key: str) -> str | None:
        return await self.runtime.look(lambda tx: tx.marks.value(f"channel:{key}"))

    async def remember(self, key: str, value: str) -> None:
        await self.runtime.store.run(lambda tx: tx.marks.set(f"channel:{key}", value))

    @asynccontextmanager
    async def opened(self) -> AsyncIterator["Worker"]:
        """Able to store events, whether or not it is the active worker."""
        channels = self.runtime.channels.values()
        try:
            await asyncio.gather(*(channel.open(self) for channel in channels))
            yield self
        finally:
            await self.halt()
            await asyncio.gather(*(channel.close() for channel in channels))
            self.sheet_writer.close()

    async def begin(self) -> None:
        """Start a term as the active worker: first finish any write that the last one left in flight."""
        self._outages.reset()
        self._sheet.accepting = True
        # Patients are answered, if only by a handoff, even when the sheet hangs.
        with suppress(TimeoutError):
            async with asyncio.timeout(_FIRST_READ_SECONDS if self.runtime.live else None):
                await self.read_sheet()
                # With no earlier read to fall back on, one hiccup would hand over everyone who is waiting.
                while (
                    self.runtime.live
                    and not self.runtime.readable
                    and isinstance(self.sheet_writer.failure, SheetUnavailable)
                ):
                    await asyncio.sleep(0.5)
                    await self.read_sheet()
        await self.runtime.commit(partial(reminding.withdraw_reminders, self.runtime))
        self._inbox.accepting = self._outbox.accepting = True

    async def halt(self) -> None:
        await asyncio.gather(*(lanes.cancel() for lanes in (self._inbox, self._sheet, self._outbox)))

    async def read_sheet(self) -> None:
        self.sheet_writer.demand_read()
        self.runtime.wake_sheet_writer()
        while self._sheet.running:
            await asyncio.wait(self._sheet.running)

    async def scan(self) -> None:
        """Wake whatever has work: after a restart, a failure, a wait, or another instance's webhook."""
        runtime = self.runtime
        inbox, outbox, operations = await runtime.look(
            lambda tx: (tx.inbox.lanes(), tx.outbox.lanes(), tx.operations.open())
        )
        now = time.time()
        for lane in inbox:
            if lane not in self._inbox and (
                lane in (DESK, RECEIPTS) or lane.partition(":")[0] in runtime.channels
            ):
                self._inbox.wake(lane)
        for lane, (_, not_before) in outbox.items():
            if not_before <= now and lane not in self._outbox:
                self._outbox.wake(lane)
        writable = any(each.stage != Stage.APPROVAL for each in operations) and not self.sheet_writer.failure
        if _SHEET not in self._sheet and (
            writable or self.sheet_writer.due or (self.sheet_writer.failure and not runtime.live)
        ):
            runtime.wake_sheet_writer()
        if any(outcomes.is_late(each, runtime.now()) for each in operations):
            await runtime.commit(partial(outcomes.tell_delays, runtime, False))
        ours = [
            received
            for lane, received in inbox.items()
            if lane.partition(":")[0] in (*runtime.channels, RECEIPTS)
        ]
        self.oldest_waiting = now - min(ours, default=now)
        ages = {
            "inbox": ours,
            "outbox": [queued for queued, _ in outbox.values()],
            "sheet": [o.queued for o in operations],
        }
        for queue, times in ages.items():
            runtime.metrics.queue_age.labels(queue).set(now - min(times, default=now))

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
            if not await self.runtime.look(lambda tx: tx.inbox.lanes()):
                return

    async def tick(self) -> None:
        """Run the timers that are due."""
        runtime = self.runtime
        await runtime.commit(partial(timers.run_timers, runtime))
        if await runtime.look(partial(reminding.reminders_wait, runtime)):
            await self.read_sheet()
            if not self.sheet_writer.failure:
                await runtime.commit(partial(reminding.remind, runtime))

    def _start_outbox(self, tx: Transaction) -> None:
        idle = [lane for lane in tx.outbox.touched if lane != DESK and self._outbox.is_idle(lane)]
        claimed = {lane: self._sender.claim_reply(lane, tx) for lane in idle}
        tx.after_commit += (partial(self._outbox.wake, lane, claimed.get(lane)) for lane in tx.outbox.touched)

    async def _handle(self, lane: str, first: Waiting | None) -> None:
        if lane not in (DESK, RECEIPTS):
            await self._patients.work(lane, first)
            return
        while item := await self.runtime.commit(partial(self._count_attempts, lane)):
            if item.attempts >= MOST_ATTEMPTS or not await week_report.answer(self.runtime, item):
                await self.runtime.commit(partial(self._handle_next, lane))

    def _count_attempts(self, lane: str, tx: Transaction) -> Item | None:
        items = tx.inbox.waiting(lane)
        if items:
            tx.inbox.count_attempt(items[0])
        return items[0] if items else None

    def _handle_next(self, lane: str, tx: Transaction) -> None:
        """Receipts are many and light, so a whole batch goes in one commit unless it has failed before."""
        items = tx.inbox.waiting(lane)
        items = items if lane == RECEIPTS and items[0].attempts == 1 else items[:1]
        for item in items:
            parked = item.attempts > MOST_ATTEMPTS
            if isinstance(item.event, DeskMessage):
                desk = Desk(self.runtime, tx, item.event)
                if parked:
                    desk.answer("done.failed")
                else:
                    desk.handle()
            elif isinstance(item.event, Receipt) and not parked:
                delivery.receive(self.runtime, tx, item.event)
        tx.inbox.finish(items)


def _storable(event: Event) -> Event:
    """PostgreSQL refuses NUL, and UTF-8 a lone surrogate."""
    if not isinstance(event, PatientMessage | DeskMessage):
        return event
    return replace(
        event, text=event.text[:LONGEST_STORED].replace("\0", "").encode(errors="replace").decode()
    )
