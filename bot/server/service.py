"""Running a worker for real: stand by, take the lease, work, and stop cleanly."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from adapters.store.damage import Damaged
from adapters.store.lease import RENEWAL_SECONDS, SECONDS, Lease
from bot.worker.worker import Worker
from domain.errors import LeaseLost, StoreUnavailable

log = structlog.get_logger()

_SCAN_SECONDS = 0.25
_TICK_SECONDS = 15
_DRAIN_SECONDS = 6
_SILENT_SECONDS = 20
_STUCK_SECONDS = 120


async def keep(lease: Lease) -> None:
    """Renew until it is lost. A database that is away for less than a lease's length does not lose it."""
    renewed = time.monotonic()
    while time.monotonic() - renewed < SECONDS:
        await asyncio.sleep(RENEWAL_SECONDS)
        with suppress(StoreUnavailable):
            await asyncio.to_thread(lease.renew)
            renewed = time.monotonic()
    raise LeaseLost


class Service:
    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self.active = False
        self.stopping = asyncio.Event()
        self._alive_at = time.monotonic()
        worker.runtime.live = True

    def trouble(self) -> str | None:
        """Why this instance is unhealthy. An outage elsewhere is no reason: a restart would not mend it."""
        if time.monotonic() - self._alive_at > _SILENT_SECONDS:
            return "the database is out of reach, or its thread is stuck"
        if self.active and self.worker.oldest_waiting > _STUCK_SECONDS:
            return "a message has been waiting too long"
        if self.active and self.worker.sheet_writer.call_seconds > _STUCK_SECONDS:
            return "a call to the sheet is stuck"
        return None

    async def run(self) -> None:
        """Returns once `stopping` is set and the work in hand is done."""
        lease, cause = self.worker.runtime.store.lease, ""
        while not self.stopping.is_set():
            try:
                won = await asyncio.to_thread(lease.acquire)
                self._alive_at, cause = time.monotonic(), ""
                if won:
                    await self._term(lease)
            except (LeaseLost, StoreUnavailable) as error:
                if cause != (cause := type(error).__name__):
                    log.warning("standing_by", cause=cause)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.stopping.wait(), RENEWAL_SECONDS / 2)

    async def _term(self, lease: Lease) -> None:
        worker = self.worker
        self._become(active=True)
        renewing = asyncio.create_task(keep(lease))
        jobs = [
            self._work(),
            self.stopping.wait(),
            *(each.listen() for each in worker.runtime.channels.values()),
        ]
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            done, _ = await asyncio.wait([renewing, *tasks], return_when=asyncio.FIRST_COMPLETED)
            for task in tasks:
                task.cancel()
            for task in done:
                task.result()
            with suppress(TimeoutError):
                await asyncio.wait_for(worker.idle(), _DRAIN_SECONDS)
        finally:
            for task in (renewing, *tasks):
                task.cancel()
            await asyncio.gather(renewing, *tasks, worker.halt(), return_exceptions=True)
            self._become(active=False)

    def _become(self, active: bool) -> None:
        self.active = active
        self.worker.runtime.metrics.active.set(active)
        log.info("active" if active else "inactive")

    async def _work(self) -> None:
        await self.worker.begin()
        await asyncio.gather(_every(_SCAN_SECONDS, self._scan), _every(_TICK_SECONDS, self.worker.tick))

    async def _scan(self) -> None:
        await self.worker.scan()
        self._alive_at = time.monotonic()


async def _every(seconds: float, job: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await job()
        except (StoreUnavailable, LeaseLost) as error:
            log.warning("job_interrupted", job=job.__name__, cause=type(error).__name__)
            await asyncio.sleep(RENEWAL_SECONDS)
        except Damaged:
            raise
        except Exception:
            log.exception("job_failed", job=job.__name__)
        await asyncio.sleep(seconds)
