"""The one part that touches the sheet: it rereads it, and writes what patients have agreed to."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar
from uuid import uuid4

import structlog

from adapters.store.ledger import Operation, Stage, Told
from adapters.store.store import Transaction
from bot.worker import outcomes
from bot.worker.chat import Chat
from bot.worker.outages import Outages
from bot.worker.refill import refill
from bot.worker.runtime import Runtime
from bot.worker.sheet_watcher import adopt, report_surprises
from domain.copying import replace
from domain.dialogue import writes
from domain.errors import (
    BadInput,
    LeaseLost,
    SheetBusy,
    SheetReadOnly,
    SheetUnavailable,
    StaleChange,
    StoreUnavailable,
    TableMissing,
)
from domain.guard import Change
from domain.handoff import Reason
from domain.planning.rules import Refusal
from domain.ports import Sheet, Written
from domain.schedule import Schedule

log = structlog.get_logger()
T = TypeVar("T")

_MOST_TRIES = 8
_RETRY_SECONDS = 3
_GRACE_SECONDS = 300  # offers may rest on a read this old, since a write rereads anyway
_CAUSES = (
    (TableMissing, "table"),
    (BadInput, "unreadable"),
    (SheetReadOnly, "read_only"),
    (SheetBusy, "workbook"),
)


class SheetWriter:
    def __init__(self, runtime: Runtime, sheet: Sheet, outages: Outages, refresh_seconds: float) -> None:
        self._runtime, self._sheet, self._outages = runtime, sheet, outages
        self._refresh_seconds = refresh_seconds
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sheet")
        self._read_at = self._failed_at = float("-inf")
        self._reread = True
        self._followed: Schedule | None = None  # the last read that the ledger has taken in
        self._unwritable = False  # such a sheet can still be read, so only a write ends that outage
        self._called_at: float | None = None
        self.failure: Exception | None = None

    @property
    def due(self) -> bool:
        now = time.monotonic()
        if self.failure:
            return now - self._failed_at >= _RETRY_SECONDS
        return self._reread or now - self._read_at >= self._refresh_seconds

    @property
    def call_seconds(self) -> float:
        """How long the call in progress has lasted."""
        return time.monotonic() - self._called_at if self._called_at else 0

    def demand_read(self) -> None:
        self._reread = True

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def work(self, _: str) -> None:
        runtime = self._runtime
        if self.failure and runtime.live and not self.due:
            await runtime.commit(partial(outcomes.tell_delays, runtime, True))
            return
        try:
            while operation := await runtime.look(lambda tx: tx.operations.next()):
                await (self._settle if operation.stage == Stage.WRITING else self._write)(operation)
            if self.failure or self.due:
                await self._read()
        except (LeaseLost, StoreUnavailable):
            raise
        except Exception as error:
            # A bug counts as an outage too: patients and reception are told, and it is tried again slowly.
            expected = isinstance(error, BadInput | SheetBusy | SheetUnavailable)
            reason = str(error) if isinstance(error, SheetUnavailable) else None
            log.warning("sheet_failed", cause=type(error).__name__, reason=reason, exc_info=not expected)
            self.failure, self._failed_at = error, time.monotonic()
            if isinstance(error, BadInput) or time.monotonic() - self._read_at > _GRACE_SECONDS:
                runtime.readable = False
            await runtime.commit(partial(outcomes.tell_delays, runtime, True))
            await self._outages.observe(
                "sheet",
                failed=True,
                certain=isinstance(error, BadInput | SheetBusy),
                effect=next((effect for kind, effect in _CAUSES if isinstance(error, kind)), "sheet"),
            )
        else:
            self.failure = None
            if not self._unwritable:
                await self._outages.observe("sheet", failed=False)

    async def _call(self, call: Callable[[], T]) -> T:
        self._called_at = time.monotonic()
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, call)
        finally:
            self._called_at = None

    async def _fresh(self) -> Schedule:
        self._reread = False
        schedule = await self._call(self._sheet.read)
        self._read_at = time.monotonic()
        return schedule

    async def _read(self) -> None:
        schedule = await self._fresh()
        if schedule is not self._followed or not self._runtime.readable:
            await self._runtime.commit(partial(adopt, self._runtime, schedule))
            self._followed = schedule
            await self._refill()

    async def _refill(self) -> None:
        if self._runtime.clinic.waiting_list.enabled:
            await self._runtime.commit(partial(refill, self._runtime))

    async def _write(self, operation: Operation) -> None:
        """Record the intention, reread, rerun the rules, write, verify, and only then confirm."""
        await self._read()
        # In a commit of its own, so that a request that crashes us runs out of tries.
        await self._runtime.commit(partial(self._count_try, operation.id))
        change = await self._runtime.commit(partial(self._plan, operation.id))
        if not change:
            return
        try:
            written = await self._call(lambda: self._sheet.apply(change))
        except (SheetBusy, StaleChange) as error:
            self._unwritable = isinstance(error, SheetBusy)
            await self._runtime.commit(partial(self._put_back, operation.id, self._unwritable))
            if self._unwritable:
                raise
        except SheetUnavailable:
            self._unwritable = True
            raise
        else:
            self._unwritable = False
            await self._runtime.commit(partial(self._conclude, operation.id, written))
            self._followed = written.schedule
            await self._refill()

    async def _settle(self, operation: Operation) -> None:
        """We died or lost the line in the middle of this write. The sheet says how it ended."""
        surprises = await self._call(lambda: self._sheet.settle(operation.attempt, operation.edits))
        schedule = await self._fresh()
        landed = writes.landed(operation.agreement, operation.reference, operation.edits, schedule)
        self._unwritable &= not landed
        written = Written(landed and not surprises, schedule, surprises)
        await self._runtime.commit(partial(self._conclude, operation.id, written))

    def _count_try(self, operation_id: int, tx: Transaction) -> None:
        if operation := tx.operations.get(operation_id):
            tx.operations.save(replace(operation, tries=operation.tries + 1))

    def _plan(self, operation_id: int, tx: Transaction) -> Change | None:
        if not (operation := tx.operations.get(operation_id)):
            return None  # withdrawn while we read
        chat = Chat.of(self._runtime, tx, operation.conversation)
        attempt = uuid4().hex
        planned: Change | Refusal | Reason = Reason.SHEET
        if operation.tries <= _MOST_TRIES:
            planned = writes.plan(operation.agreement, chat.facts(), attempt, operation.reference)
        if not isinstance(planned, Change):
            outcomes.give_up(chat, operation, planned)
            return None
        operation.stage, operation.attempt, operation.edits = Stage.WRITING, attempt, planned.edits
        tx.operations.save(operation)
        return planned

    def _put_back(self, operation_id: int, free_try: bool, tx: Transaction) -> None:
        if operation := tx.operations.get(operation_id):
            operation.stage, operation.tries = Stage.WAITING, operation.tries - free_try
            tx.operations.save(operation)

    def _conclude(self, operation_id: int, written: Written, tx: Transaction) -> None:
        runtime = self._runtime
        report_surprises(runtime, written.surprises, tx)
        if not (operation := tx.operations.get(operation_id)):
            adopt(runtime, written.schedule, tx)  # the patient was forgotten meanwhile
            return
        chat = Chat.of(runtime, tx, operation.conversation)
        stands = written.applied or writes.outlived_undo(
            operation.agreement, operation.reference, operation.edits, written.schedule
        )
        if stands:
            outcomes.enter(chat, operation, written.schedule)
        adopt(runtime, written.schedule, tx)
        if stands:
            outcomes.confirm(chat, operation)
        elif strays := writes.strays(operation.agreement, operation.reference, written.schedule):
            outcomes.leave_strays(chat, operation, strays)
        elif operation.told == Told.HANDED_OVER:
            chat.close_operation(operation)
        else:
            self._put_back(operation_id, False, tx)
