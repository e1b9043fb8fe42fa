"""Telling reception once that a service is down, and once that it is back."""

from collections import Counter

from adapters.store.store import Transaction
from bot.worker.office import Office
from bot.worker.posting import tell_reception
from bot.worker.tracing import trace
from domain.conversation.decision import Record

_FAILURES_IN_A_ROW = 3  # fewer is a hiccup, which retries hide


class Outages:
    def __init__(self, office: Office) -> None:
        self._office = office
        self._failures: Counter[str] = Counter()
        self._down: dict[str, bool] = {}  # as last recorded; the mark in the store outlives a restart

    async def observe(self, service: str, *, failed: bool, certain: bool = False) -> None:
        self._failures[service] = self._failures[service] + 1 if failed else 0
        if failed and not certain and self._failures[service] < _FAILURES_IN_A_ROW:
            return
        if self._down.get(service) != failed:
            await self._office.commit(lambda tx: self._record(tx, service, failed))
            self._down[service] = failed

    def _record(self, tx: Transaction, service: str, down: bool) -> None:
        key = f"outage:{service}"
        if not (tx.marks.set(key) if down else tx.marks.clear(key)):
            return
        cards, kind = self._office.cards, service if service in ("sheet", "model") else "channel"
        name, effect = (
            cards.desk(f"service.name.{kind}", name=service.title()),
            cards.desk(f"service.effect.{kind}"),
        )
        tell_reception(
            self._office,
            tx,
            cards.desk("service.down" if down else "service.up", service=name, effect=effect),
        )
        trace(
            tx,
            self._office.now(),
            Record("outage" if down else "recovery", "tell_once", {"service": service}),
        )
