"""Finding messages whose webhook never reached us. Twilio gives up on one within 15 seconds."""

import json
import time

from adapters.channels.whatsapp.api import Api
from adapters.channels.whatsapp.inbound import from_record
from adapters.channels.whatsapp.silence import Silence
from domain.ports import Host

KEY = "whatsapp.sweep"
GRACE = 20  # seconds left to the webhook, which alone carries a button's id
GRACE_IN_SILENCE = 2
OVERLAP = 15 * 60  # for records listed late, and clocks that differ
FURTHEST = 28 * 24 * 3600  # the inbox forgets keys after 30 days


class Sweep:
    def __init__(self, api: Api, host: Host, silence: Silence) -> None:
        self._api, self._host, self._silence = api, host, silence
        self.alone = False  # the webhook is dead, so patients wait for the sweep
        self._started = time.time()
        self._seen: set[str] = set()

    async def run(self) -> None:
        now = time.time()
        since = await self._since(now)
        grace = GRACE_IN_SILENCE if await self._silence.lasts() else GRACE
        until = max(now - grace, self._started)  # what came while we were down has no webhook to wait for
        records = [
            record for record in await self._api.received_since(since) if since <= record.created <= until
        ]
        events = [
            from_record(record, await self._api.files_of(record.sid) if record.files else ())
            for record in records
            if record.sid not in self._seen
        ]
        if events:
            await self._host.accept(events)
            if (latest := max(record.created for record in records)) > self._started:
                await self._silence.found(latest)
        self.alone = await self._silence.lasts()
        self._seen = {record.sid for record in records}
        await self._host.remember(KEY, json.dumps(max(since, int(until - OVERLAP))))

    async def _since(self, now: float) -> float:
        if (mark := await self._host.recall(KEY)) is None:
            # A first start: older messages were not written to this assistant.
            mark = json.dumps(int(self._started))
            await self._host.remember(KEY, mark)
        return max(float(mark), now - FURTHEST)
