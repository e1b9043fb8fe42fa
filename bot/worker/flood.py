"""Slowing a patient who floods us. Nothing is dropped: what piles up is read together."""

import time
from itertools import takewhile


class Flood:
    """Each patient gets a minute's allowance of turns at once, and then one turn as each comes free."""

    def __init__(self, per_minute: int) -> None:
        self._cost = 60 / per_minute
        self._paid_until: dict[str, float] = {}

    def wait(self, lane: str) -> float:
        return max(0, self._paid_until.get(lane, 0) + self._cost - 60 - time.monotonic())

    def count(self, lane: str) -> None:
        now = time.monotonic()
        paid_until = max(now, self._paid_until.pop(lane, 0)) + self._cost
        # Kept in order of last use, so those that no longer matter are at the front.
        for old in list(takewhile(lambda key: self._paid_until[key] < now, self._paid_until)):
            del self._paid_until[old]
        self._paid_until[lane] = paid_until
