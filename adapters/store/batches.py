"""Running transactions on one thread, with those that are waiting together sharing one commit."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from domain.errors import StoreUnavailable

_LARGEST = 25


@dataclass
class Job:
    work: Callable[[Any], Any]
    write: bool
    fenced: bool
    future: asyncio.Future[Any]


class Batches:
    """One thread makes every job see the one before it. Nothing waits for a batch to fill."""

    def __init__(self, commit: Callable[[Sequence[Job]], list[Any]]) -> None:
        self._commit = commit
        self._waiting: deque[Job] = deque()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="store")

    def submit(self, work: Callable[[Any], Any], write: bool, fenced: bool) -> asyncio.Future[Any]:
        job = Job(work, write, fenced, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        self._thread.submit(self._take)
        return job.future

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _take(self) -> None:
        taken = [self._waiting.popleft() for _ in range(min(len(self._waiting), _LARGEST))]
        if jobs := [job for job in taken if not job.future.cancelled()]:
            self._run(jobs)

    def _run(self, jobs: Sequence[Job]) -> None:
        loop = jobs[0].future.get_loop()
        try:
            results = self._commit(jobs)
        except Exception as error:
            # All were rolled back, so each can have a go alone. After a lost connection, no one knows.
            if jobs[1:] and not isinstance(error, StoreUnavailable):
                for job in jobs:
                    self._run([job])
            else:
                loop.call_soon_threadsafe(_resolve, jobs, [None] * len(jobs), error)
        else:
            loop.call_soon_threadsafe(_resolve, jobs, results, None)


def _resolve(jobs: Sequence[Job], results: Sequence[Any], error: Exception | None) -> None:
    for job, result in zip(jobs, results, strict=True):
        if job.future.cancelled():
            continue
        if error:
            job.future.set_exception(error)
        else:
            job.future.set_result(result)
