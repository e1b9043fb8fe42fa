"""Absences, and the appointments that they displace."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import bindparam, select

from adapters.store.prepared import Prepared
from adapters.store.rows import Rows
from adapters.store.tables import absences, displaced
from domain.absences.absence import FOLLOWED, Absence, Displaced, Step
from domain.planning.away import Away

_COMING = Prepared(select(absences).where(absences.c.ends > bindparam("now")).order_by("id"))
_AT_STEPS = select(displaced).where(displaced.c.step.in_(bindparam("steps", expanding=True)))
_AT_STEPS = _AT_STEPS.order_by("start", "id")


class Absences(Rows[Absence]):
    table, shape = absences, Absence

    def coming(self, now: datetime) -> list[Absence]:
        """Undone ones too, or the same closed cells would raise a new card."""
        return self._all(_COMING, now=now)

    def away(self, now: datetime) -> list[Away]:
        return [away for absence in self.coming(now) for away in absence.away]


class DisplacedRows(Rows[Displaced]):
    table, shape = displaced, Displaced

    def at(self, steps: Collection[Step] = FOLLOWED) -> list[Displaced]:
        return self._all(_AT_STEPS, steps=list(steps))

    def of(self, absence: int) -> list[Displaced]:
        return self._all(select(displaced).where(displaced.c.absence == absence).order_by("start", "id"))
