"""Work that runs side by side across lanes, and in order within each."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

import structlog

from domain.errors import LeaseLost, StoreUnavailable

log = structlog.get_logger()
Step = TypeVar("Step")


class Lanes(Generic[Step]):
    """The work itself is in the database, so a lane that fails is simply woken again by the next scan.

    A lane's first step is a commit. To save it, the transaction that gives an idle lane its work may take
    that step too, and pass the result to `wake`. It is dropped if the lane has started meanwhile, which then
    finds the step as a crash would have left it.
    """

    def __init__(self, name: str, work: Callable[[str, Step | None], Awaitable[None]]) -> None:
        self._name, self._work = name, work
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._again: set[str] = set()
        self.accepting = False

    def __contains__(self, lane: str) -> bool:
        return lane in self._tasks

    @property
    def running(self) -> list[asyncio.Task[None]]:
        return list(self._tasks.values())

    def is_idle(self, lane: str) -> bool:
        return self.accepting and lane not in self._tasks

    def wake(self, lane: str, first: Step | None = None) -> None:
        if lane in self._tasks:
            self._again.add(lane)
        elif self.accepting:
            self._tasks[lane] = task = asyncio.create_task(self._run(lane, first))
            task.add_done_callback(lambda _: self._ended(lane))

    async def cancel(self) -> None:
        self.accepting = False
        for task in self.running:
            task.cancel()
        await asyncio.gather(*self.running, return_exceptions=True)

    async def _run(self, lane: str, first: Step | None) -> None:
        try:
            await self._work(lane, first)
        except (LeaseLost, StoreUnavailable) as error:
            log.warning("lane_interrupted", work=self._name, cause=type(error).__name__)
        except Exception:
            log.exception("lane_failed", work=self._name)

    def _ended(self, lane: str) -> None:
        del self._tasks[lane]
        if lane in self._again:
            self._again.remove(lane)
            self.wake(lane)
