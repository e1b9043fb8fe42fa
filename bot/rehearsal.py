"""The real worker, stepped one message at a time over in-memory channels.

The terminal, the demo page, scenario files and the test harness all talk through it.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from adapters.channels.memory import MemoryChannel
from adapters.readers.learned.reader import LearnedReader
from adapters.store import lease
from adapters.store.ledger import Stage
from adapters.store.scratch import scratch_store
from adapters.store.store import Store, Transaction
from bot.clock import Clock
from bot.server.service import keep
from bot.wiring import build_worker
from bot.worker.chat import Chat
from bot.worker.tracing import as_json
from bot.worker.worker import Worker
from domain.clinic import Clinic
from domain.errors import BadInput
from domain.intent import Awaiting
from domain.messages import DESK, RECEPTION, Button, DeskMessage, Event, Outgoing, PatientMessage
from domain.ports import Reader, Sheet, Transcriber

TERMINAL = "terminal"


@dataclass(frozen=True)
class Sent:
    to: str  # a patient's address, or "reception"
    text: str
    buttons: tuple[Button, ...]
    ref: str  # what reception replies to
    outgoing: Outgoing


@dataclass(frozen=True)
class Exchange:
    """Everything that one step caused."""

    messages: list[Sent]
    events: list[dict[str, Any]]  # its audit records
    awaiting: Awaiting | None  # the sender's state


class Rehearsal:
    def __init__(self, worker: Worker, clock: Clock) -> None:
        self.worker, self.clock = worker, clock
        self._runtime = worker.runtime
        self._channels = {
            name: each for name, each in worker.runtime.channels.items() if isinstance(each, MemoryChannel)
        }
        self._sent: list[Sent] = []
        with worker.runtime.store.transaction(write=False) as tx:
            self._last_record = tx.audit.last_id()
        for channel in self._channels.values():
            channel.on_send = self._collect

    async def patient(
        self, address: str, text: str = "", *, channel: str = TERMINAL, **fields: Any
    ) -> Exchange:
        """`fields` are those of `PatientMessage`. An address that starts with + is a proved number."""
        fields = {"phone": address if address.startswith("+") else None} | fields
        return await self.deliver(PatientMessage(uuid4().hex, channel, address, text, **fields))

    async def reception(self, text: str = "", **fields: Any) -> Exchange:
        """`fields` are those of `DeskMessage`. A text that starts with / is a command."""
        key = uuid4().hex
        fields.setdefault("author", RECEPTION)
        if text.startswith("/"):
            fields["command"], _, text = text[1:].strip().partition(" ")
        return await self.deliver(DeskMessage(key, key, text=text, **fields))

    async def deliver(self, *events: Event) -> Exchange:
        """Several events given together are all waiting by the time the worker looks."""
        await self.worker.scan()
        await self.worker.idle()
        await self.worker.accept(events)
        return await self._outcome(events[-1])

    async def wait(self, until: datetime | None = None) -> Exchange:
        """Move the clock, reread the sheet and run the timers that are due."""
        if until:
            self.clock.set(until)
        await self.worker.read_sheet()
        await self.worker.tick()
        return await self._outcome(None)

    def _collect(self, ref: str, message: Outgoing) -> None:
        if not message.mark:
            self._sent.append(Sent(message.address, message.text, message.buttons, ref, message))

    async def _outcome(self, event: Event | None) -> Exchange:
        await self.worker.settle()
        records, awaiting = await self._runtime.look(
            lambda tx: (tx.audit.after(self._last_record), self._awaiting(tx, event))
        )
        self._last_record = records[-1].id if records else self._last_record
        sent, self._sent = self._sent, []
        # The two channels send side by side; a fixed order keeps scripts simple.
        sent.sort(key=lambda each: each.to == RECEPTION)
        return Exchange(sent, list(map(as_json, records)), awaiting)

    def _awaiting(self, tx: Transaction, event: Event | None) -> Awaiting | None:
        conversation = (
            tx.conversations.at(event.channel, [event.address]) if isinstance(event, PatientMessage) else None
        )
        if not conversation:
            return None
        chat, operation = Chat(self._runtime, tx, conversation), tx.operations.of(conversation.id)
        waits = chat.handoff or (operation and operation.stage == Stage.APPROVAL)
        if chat.dialogue.only_relays(chat.handoff):
            return Awaiting.RECEPTION
        return chat.dialogue.awaiting or (Awaiting.RECEPTION if waits else None)


@asynccontextmanager
async def rehearse(
    clinic: Clinic,
    sheet: Sheet,
    clock: Clock,
    *,
    store: Store | None = None,
    reader: Reader | None = None,
    transcriber: Transcriber | None = None,
    channels: tuple[MemoryChannel, ...] = (),
    refresh_seconds: float = 0,
    learned: LearnedReader | None = None,
) -> AsyncIterator[Rehearsal]:
    """With no `store`, nothing is kept afterwards. `channels` are added to the terminal and the desk."""
    with TemporaryDirectory() as scratch, closing(store or scratch_store(Path(scratch))) as store:
        await _become_active(store)
        worker = build_worker(
            clinic,
            sheet=sheet,
            store=store,
            channels=[MemoryChannel(TERMINAL), MemoryChannel(DESK), *channels],
            clock=clock,
            reader=reader,
            transcriber=transcriber,
            refresh_seconds=refresh_seconds,
            learned=learned,
        )
        rehearsal, renewing = Rehearsal(worker, clock), asyncio.create_task(keep(store.lease))
        try:
            async with worker.opened():
                await worker.begin()
                yield rehearsal
        finally:
            renewing.cancel()


async def _become_active(store: Store) -> None:
    """A worker that has just died still holds its lease for a few seconds."""
    deadline = time.monotonic() + lease.SECONDS + 1
    while not store.lease.acquire():
        if time.monotonic() > deadline:
            raise BadInput("another worker is running on this database. Stop it first, or use --sandbox.")
        await asyncio.sleep(0.5)
