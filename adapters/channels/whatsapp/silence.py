"""Noticing that the webhook is dead. Any instance may receive it, so what is known is kept in the store."""

import time

import structlog

from domain.ports import Host

log = structlog.get_logger()

HEARD, MISSED = "whatsapp.heard", "whatsapp.missed"
NOTED_EVERY = 30  # seconds; noting each webhook would cost every message a second commit
CLOCK_MARGIN = 5
MEND = "Check the sender's webhook in Twilio's console, PUBLIC_URL, and the proxy in front of this server."


class Silence:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._noted = 0.0

    async def heard(self) -> None:
        """A signed webhook has brought a message."""
        if (now := time.time()) - self._noted >= NOTED_EVERY:
            await self._host.remember(HEARD, str(now))
            self._noted = now

    async def last_heard(self) -> float:
        """Unix time, up to `NOTED_EVERY` too early; 0 for never."""
        return float(await self._host.recall(HEARD) or 0)

    async def found(self, created: float) -> None:
        """Twilio lists a message that came while we were listening."""
        if created > await self.last_heard() + NOTED_EVERY + CLOCK_MARGIN:
            log.error("whatsapp.webhook_silent", mend=MEND)
            await self._host.remember(MISSED, str(time.time()))

    async def lasts(self) -> bool:
        """Whether a message was missed, and no webhook has come since."""
        return float(await self._host.recall(MISSED) or 0) > await self.last_heard()
