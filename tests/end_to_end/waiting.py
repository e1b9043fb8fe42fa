"""Waiting for a process that may be sharing its core with many others."""

import asyncio
import inspect
import time

PATIENCE = 60  # seconds; only a failing test waits this long


async def eventually(condition, what, patience=PATIENCE):
    """Return the condition's first true value. It may be a coroutine function."""
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        result = condition()
        if result := await result if inspect.isawaitable(result) else result:
            return result
        await asyncio.sleep(0.05)
    raise AssertionError(f"still waiting for {what} after {patience} s")
