"""A visit whose treatments share no column or no practitioner. Each leg has a place of its own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from domain.copying import replace
from domain.planning.resources import Demand, Resources
from domain.planning.rules import Refusal
from domain.planning.search import Search
from domain.planning.visit import Leg, Placement, Visit
from domain.schedule import Cell
from domain.slot import Slot

LONGEST_WAIT = timedelta(hours=1)  # between two legs


def legs_of(codes: Sequence[str], resources: Resources) -> list[tuple[str, ...]]:
    """Treatments stay together for as long as one column and one practitioner can take them."""
    legs: list[tuple[str, ...]] = []
    for code in codes:
        if legs and _go_together([resources.demand((each,)) for each in (*legs[-1], code)]):
            legs[-1] += (code,)
        else:
            legs.append((code,))
    return legs


def _go_together(demands: Sequence[Demand]) -> bool:
    teams = [set(each.lead.any_of) for each in demands if each.lead]
    columns = frozenset.intersection(*(each.columns for each in demands))
    return bool(columns) and (not teams or bool(set.intersection(*teams)))


def across_rooms(search: Search) -> Search:
    """The search itself, if its visit can stay in one place."""
    if not search.visit.codes[1:] or not legs_of(search.visit.codes, search.resources)[1:]:
        return search
    return LegSearch(**_settings(search))


def _settings(search: Search) -> dict[str, Any]:
    return {each.name: getattr(search, each.name) for each in fields(search) if each.init}


@dataclass(frozen=True)
class LegSearch(Search):
    """Its slots are the first leg's, lengthened to the end of the last. Each leg passes every rule."""

    @cached_property
    def _legs(self) -> list[Search]:
        visits = (Visit(self.schedule.table, codes) for codes in legs_of(self.visit.codes, self.resources))
        return [replace(Search(**_settings(self)), visit=visit) for visit in visits]

    @cached_property
    def demand(self) -> Demand:
        each = [leg.demand for leg in self._legs]
        return replace(
            each[0],
            needs=tuple(dict.fromkeys(need for demand in each for need in demand.needs)),
            practitioners=tuple(dict.fromkeys(name for demand in each for name in demand.practitioners)),
        )

    def on(self, day: date) -> list[Slot]:
        if day not in self._found:
            routes = filter(None, map(self._route, self._legs[0].on(day)))
            self._found[day] = {route[0]._replace(end=route[-1].end): () for route in routes}
        return list(self._found[day])

    def refusal(self, slot: Slot) -> Refusal | None:
        first = self._first(slot)
        return self._legs[0].refusal(first) or (None if self._route(first) else Refusal.NEXT_TREATMENT)

    def practitioners(self, slot: Slot) -> list[str]:
        return [leg.practitioner for leg in self.place(slot).legs if leg.practitioner]

    def place(self, slot: Slot) -> Placement:
        legs = tuple(
            Leg(search.visit.codes, each, search.place(each).practitioner)
            for search, each in zip(self._legs, self._route(self._first(slot)), strict=True)
        )
        names = [leg.practitioner for leg in legs if leg.practitioner]
        named = next((name for name in names if name in self.preference.wanted), names[0] if names else None)
        return Placement(slot._replace(end=legs[-1].slot.end), named, legs)

    def recheck(self, placement: Placement) -> Refusal | None:
        if [leg.treatments for leg in placement.legs] != [search.visit.codes for search in self._legs]:
            return Refusal.DOES_NOT_FIT
        if placement.slot.room != placement.legs[0].slot.room:
            return Refusal.ROOM
        pairs = zip(self._legs, placement.legs, strict=True)
        return next(filter(None, (search.recheck(leg.placement) for search, leg in pairs)), None)

    def cells(self, slot: Slot) -> tuple[Cell, ...]:
        route = zip(self._legs, self._route(self._first(slot)), strict=False)
        return tuple(cell for search, leg in route for cell in search.cells(leg))

    def waste(self, slot: Slot) -> int:
        return self._legs[0].waste(self._first(slot))

    def reserved_cells(self, day: date, wanted: Callable[[Slot], bool]) -> Iterator[Cell]:
        return iter(())

    def _first(self, slot: Slot) -> Slot:
        return self._legs[0].visit.at(slot.room, slot.start)

    def _route(self, *route: Slot) -> tuple[Slot, ...]:
        """The slots of all the legs, given the first few. Empty if one of them has no place."""
        if len(route) == len(self._legs):
            return route
        last, search = route[-1], self._legs[len(route)]
        following = [slot for slot in search.on(last.start.date()) if self._follows(last, slot, search)]
        following.sort(key=lambda slot: (slot.room != last.room, slot.start))
        return next(filter(None, (self._route(*route, slot) for slot in following)), ())

    def _follows(self, last: Slot, slot: Slot, search: Search) -> bool:
        """The patient waits only for the next grid line."""
        if not timedelta() <= slot.arrival - last.end < LONGEST_WAIT:
            return False
        first = search.cells(slot)[0]
        ready = search.cells(last)[-1].end if slot.room == last.room else last.end
        return timedelta() <= slot.arrival - ready < first.end - first.start
