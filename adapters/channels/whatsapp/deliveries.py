"""Messages on their way, watched because a status callback may never come."""

import json
import time
from collections import deque

from adapters.channels.whatsapp.api import Api
from adapters.channels.whatsapp.inbound import receipt
from domain.messages import Delivery, Receipt
from domain.ports import Host

KEY = "whatsapp.deliveries"
STUCK_AFTER = 5 * 60  # seconds
GIVE_UP_AFTER = 12 * 3600  # longer than Twilio's queue holds a message
CLOCK_MARGIN = 5 * 60


class Deliveries:
    def __init__(self) -> None:
        self._waiting: dict[str, tuple[int, float]] = {}  # by SID: the outbox's id, and when it was sent
        self._recent: deque[str] = deque(maxlen=1000)
        self._saved: str | None = None

    def watch(self, sid: str, outgoing: int) -> None:
        self._waiting[sid] = outgoing, time.time()
        self._recent.append(sid)

    def is_known(self, sid: str) -> bool:
        """Whether a send was seen to produce this SID, which therefore is not that of a doubtful one."""
        return sid in self._recent

    def settle(self, news: Receipt) -> None:
        if news.delivery != Delivery.SENT:
            self._waiting.pop(news.ref, None)

    async def save(self, host: Host) -> None:
        """The first call also takes up what an earlier worker was waiting for."""
        if self._saved is None:
            self._saved = await host.recall(KEY) or "{}"
            self._waiting |= {sid: (outgoing, at) for sid, (outgoing, at) in json.loads(self._saved).items()}
        # Saved here and not at each send, which would cost every message a second commit.
        if (waiting := json.dumps(self._waiting)) != self._saved:
            await host.remember(KEY, waiting)
            self._saved = waiting

    async def poll(self, api: Api, host: Host) -> None:
        now = time.time()
        stuck = {sid: send for sid, send in self._waiting.items() if now - send[1] >= STUCK_AFTER}
        if not stuck:
            return
        records = await api.sent_since(min(at for _, at in stuck.values()) - CLOCK_MARGIN)
        receipts = [
            news
            for record in records
            if record.sid in stuck
            and (news := receipt(stuck[record.sid][0], record.sid, record.status, record.error))
        ]
        if receipts:
            await host.accept(receipts)
        for news in receipts:
            self.settle(news)
        self._waiting = {sid: send for sid, send in self._waiting.items() if now - send[1] < GIVE_UP_AFTER}
