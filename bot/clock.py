"""The clinic's wall clock, whatever zone the server is in."""

import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo


class Clock:
    """The real time, unless it is set. Once set it stands still, or runs on from there."""

    def __init__(self, timezone: str, start: datetime | None = None, *, runs: bool = False) -> None:
        self._zone, self._runs = ZoneInfo(timezone), runs
        self._set: tuple[datetime, float] | None = None
        if start:
            self.set(start)

    def __call__(self) -> datetime:
        if not self._set:
            return datetime.now(self._zone).replace(tzinfo=None)
        start, since = self._set
        return start + timedelta(seconds=time.monotonic() - since) if self._runs else start

    def set(self, moment: datetime) -> None:
        local = moment.astimezone(self._zone).replace(tzinfo=None) if moment.tzinfo else moment
        self._set = (local, time.monotonic())
