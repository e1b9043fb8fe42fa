"""What the worker's parts share."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TypeVar

from adapters.store.store import Store, Transaction
from bot.wording.cards import Cards
from bot.worker.metrics import Metrics
from domain.clinic import Clinic
from domain.ports import Channel
from domain.schedule import Schedule
from domain.treatment import Table

T = TypeVar("T")
Clock = Callable[[], datetime]


class Runtime:
    def __init__(self, clinic: Clinic, store: Store, channels: Iterable[Channel], clock: Clock) -> None:
        self.clinic, self.store, self.now = clinic, store, clock
        self.channels = {channel.name: channel for channel in channels}
        self.metrics = Metrics()
        self.schedule = Schedule({}, (), Table(()))  # the last good read
        self.readable = False
        self.live = False  # serving, as against being stepped by a script that must never wait
        # Set by the worker: each wakes the part that has been given work.
        self.wake_inbox: Callable[[str], None] = lambda lane: None
        self.start_outbox: Callable[[Transaction], None] = lambda tx: None  # once `tx` has committed
        self.wake_sheet_writer: Callable[[], None] = lambda: None

    @property
    def paced(self) -> bool:
        return self.live and self.clinic.limits.pace_sending

    @property
    def cards(self) -> Cards:
        return Cards(self.clinic, self.schedule.table)

    async def look(self, query: Callable[[Transaction], T]) -> T:
        return await self.store.run(query, write=False)

    async def commit(self, work: Callable[[Transaction], T]) -> T:
        """One fenced transaction, and then the wake-ups that it calls for."""

        def whole(tx: Transaction) -> tuple[T, Transaction]:
            result = work(tx)
            self.start_outbox(tx)
            return result, tx

        result, transaction = await self.store.run(whole, fenced=True)
        for callback in transaction.after_commit:
            callback()
        return result
