"""A channel with no service behind it, for the terminal, the demo page and tests."""

import asyncio
from collections import deque
from collections.abc import Callable
from uuid import uuid4

from domain.errors import Undeliverable
from domain.messages import Event, Media, Outgoing, Traits
from domain.ports import Host

UNLIMITED = Traits()


class MemoryChannel:
    def __init__(
        self,
        name: str,
        traits: Traits = UNLIMITED,
        on_send: Callable[[str, Outgoing], object] | None = None,
    ) -> None:
        self.name = name
        self.traits = traits
        self.on_send = on_send
        self.sent: list[tuple[str, Outgoing]] = []
        self.failures: deque[Exception] = deque()  # raised by the next sends, one each
        self.files: dict[str, bytes] = {}  # by `Media.ref`
        self._host: Host | None = None

    async def deliver(self, event: Event) -> None:
        """Bring an event in. Returns once the host has stored it."""
        if self._host is None:
            raise RuntimeError(f"channel {self.name} is not open")
        await self._host.accept([event])

    async def open(self, host: Host) -> None:
        self._host = host

    async def listen(self) -> None:
        await asyncio.Event().wait()

    async def send(self, message: Outgoing) -> str:
        if self.failures:
            raise self.failures.popleft()
        # Refs are stored, so a count would collide with those of an earlier run on the same database.
        ref = f"{self.name}:{uuid4().hex[:12]}"
        self.sent.append((ref, message))
        if self.on_send:
            self.on_send(ref, message)
        return ref

    async def find_sent(self, message: Outgoing, since: float) -> str | None:
        return next((ref for ref, sent in reversed(self.sent) if sent == message), None)

    async def typing(self, address: str) -> None:
        pass

    async def download(self, media: Media) -> bytes:
        try:
            return self.files[media.ref]
        except KeyError:
            raise Undeliverable("no such file") from None

    async def close(self) -> None:
        pass
