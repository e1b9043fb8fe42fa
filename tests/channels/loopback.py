"""What the stand-ins for Telegram and Twilio share: a port, a record of calls, and faults on demand."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from aiohttp import web

# The vendors' API descriptions are not kept in this repository. Without them, requests go unchecked.
SPECS = Path(os.environ.get("CRENEAU_SPECS") or Path(__file__).parents[3] / "shared/services/specs")
PATIENCE = 10  # seconds before a wait fails its test

Fault = Literal["rate_limit", "error", "hang", "drop", "accept_then_error"]


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


async def until(condition: Callable[[], Any], patience: float = PATIENCE) -> Any:
    """Wait for something to become true, and return it."""
    async with asyncio.timeout(patience):
        while not (result := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.003)
    return result


@dataclass
class _Planned:
    fault: Fault
    on: str
    times: float


class Loopback:
    sending: str  # how the names of the calls that send a message begin

    def __init__(self, port: int) -> None:
        self.app = web.Application(client_max_size=50 * 2**20)
        self.port = port
        self.calls: list[tuple[str, dict[str, Any]]] = []
        self.violations: list[str] = []  # requests that the real service's description forbids
        self._planned: list[_Planned] = []

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    async def __aenter__(self) -> Self:
        self._runner = web.AppRunner(
            self.app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=1024).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def stop(self) -> None:
        """From now on, connections are refused."""
        if self._runner.server:
            await self._runner.cleanup()

    def fail(self, fault: Fault, times: float = 1, on: str | None = None) -> None:
        """Spoil the next calls whose name begins with `on`: sends by default, and any call for "".

        "drop" and "accept_then_error" carry the call out first; the other faults do not.
        """
        self._planned.append(_Planned(fault, self.sending if on is None else on, times))

    def recover(self) -> None:
        self._planned.clear()

    def called(self, name: str) -> list[dict[str, Any]]:
        return [fields for called, fields in self.calls if called == name]

    def too_many_requests(self) -> web.Response:
        raise NotImplementedError

    async def serve(
        self,
        request: web.Request,
        name: str,
        fields: dict[str, Any],
        work: Callable[[], Awaitable[web.Response]],
    ) -> web.Response:
        self.calls.append((name, fields))
        fault = self._next_fault(name)
        if fault == "rate_limit":
            return self.too_many_requests()
        if fault == "hang":
            await asyncio.Event().wait()
        response = None if fault == "error" else await work()
        if fault == "drop":
            request.transport.abort()
        if response is None or fault == "accept_then_error":
            return web.Response(status=502, text=f"<html>Bad Gateway for {request.path}</html>")
        return response

    def _next_fault(self, name: str) -> Fault | None:
        for planned in self._planned:
            if planned.times > 0 and name.startswith(planned.on):
                planned.times -= 1
                return planned.fault
        return None
