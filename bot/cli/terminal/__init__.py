"""The terminal as a channel: for a person, or in JSON lines for a script."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


async def blocking_read(read: Callable[[], T]) -> T:
    """On a daemon thread, since the loop's own would keep Ctrl-C waiting for a line."""
    result: Future[T] = Future()

    def work() -> None:
        result.set_running_or_notify_cancel()
        try:
            result.set_result(read())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(result)
