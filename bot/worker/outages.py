"""Telling reception once that a service is down, and once that it is back."""

from collections import Counter

from adapters.store.store import Transaction
from bot.wording import catalogue
from bot.worker.posting import tell_reception
from bot.worker.runtime import Runtime
from bot.worker.tracing import trace
from domain.dialogue.events import Record

_FAILURES_IN_A_ROW = 3  # fewer is a hiccup, which retries hide
_TO_MEND = ("table", "unreadable", "read_only")  # waiting will not bring these back


class Outages:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._failures: Counter[str] = Counter()
        self._down: dict[str, bool] = {}  # as last recorded; the mark in the store outlives a restart

    def reset(self) -> None:
        """Another worker may have been active since."""
        self._down.clear()

    async def observe(self, service: str, *, failed: bool, certain: bool = False, effect: str = "") -> None:
        self._failures[service] = self._failures[service] + 1 if failed else 0
        if failed and not certain and self._failures[service] < _FAILURES_IN_A_ROW:
            return
        if self._down.get(service) != failed:
            await self._runtime.commit(lambda tx: self._record(tx, service, failed, effect or service))
            self._down[service] = failed

    def _record(self, tx: Transaction, service: str, down: bool, effect: str) -> None:
        runtime, key = self._runtime, f"outage:{service}"
        if not (tx.marks.set(key) if down else tx.marks.clear(key)):
            return
        name = catalogue(runtime.cards.language).get(f"desk.service.name.{service}", service)
        news = "up" if not down else "unusable" if effect in _TO_MEND else "down"
        effect = runtime.cards.desk(f"service.effect.{effect}", tab=runtime.clinic.schedule.treatments)
        text = runtime.cards.desk(f"service.{news}", service=name, effect=effect)
        tell_reception(runtime, tx, text)
        trace(tx, runtime.now(), Record("outage" if down else "recovery", "tell_once", {"service": service}))
