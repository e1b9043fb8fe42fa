"""Practitioners, machines and rooms. Any of them may be a column of the grid, or only named in the table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from domain.schedule import Entry, Schedule
from domain.text import fold, words
from domain.treatment import Need, Table, Treatment, without_title

Use = frozenset[str]  # one of these is taken; with several, the sheet does not say which
_A_THING = re.compile(
    r"\d|\b(?:salles?|cab|cabines?|cabinets?|box|bureau|bloc|fauteuil|table|espace|piscine|gymnase|domicile"
    r"|rooms?|surgery|chair|suite|studio|lasers?|machines?|appareils?|devices?|planning|agenda|matin|midi)\b"
)


@dataclass(frozen=True)
class Preference:
    """With whom a patient wants to be seen."""

    wanted: tuple[str, ...] = ()  # any of these
    refused: tuple[str, ...] = ()

    def among(self, names: Sequence[str]) -> list[str]:
        asked = [name for name in names if name in self.wanted]
        return [name for name in asked or names if name not in self.refused]

    def admits(self, name: str | None) -> bool:
        return name not in self.refused and (not self.wanted or name in self.wanted)


@dataclass(frozen=True)
class Demand:
    """What a visit needs, and the columns in which it may be written."""

    needs: tuple[Need, ...]
    columns: frozenset[str]
    lead: Need | None  # the need that gives the visit its practitioner
    practitioners: tuple[str, ...]  # all who can be that


class Resources:
    def __init__(self, table: Table, columns: tuple[str, ...]) -> None:
        self._table, self._columns = table, columns
        needs = [need for treatment in table for need in treatment.all_needs]
        self._spelt: dict[tuple[str, ...], str] = {}
        for name in (name for need in needs for name in need.any_of):
            self._spelt.setdefault(without_title(name), name)
        people = [self._spelling(name) for need in needs if self._are_people(need) for name in need.any_of]
        self.holders = {column: self._holder(column, people) for column in columns}
        on_grid = not people or any(holder in people for holder in self.holders.values())
        things = {self._spelling(name) for need in needs for name in need.any_of}
        people += (
            holder
            for holder in self.holders.values()
            if holder not in things and (_is_titled(holder) or (on_grid and self._may_be_a_name(holder)))
        )
        self.practitioners = tuple(dict.fromkeys(people))
        absent = [name for name in self.practitioners if name not in self.holders.values()]
        # Practitioners with no column, on a grid where others have one.
        self.missing = absent if len(absent) < len(self.practitioners) else []
        self.shared = bool(needs)  # otherwise a column is all that an entry takes
        self.demand = lru_cache(maxsize=256)(self._demand)
        self.uses = lru_cache(maxsize=4096)(self._uses)

    @staticmethod
    def of(schedule: Schedule) -> "Resources":
        return _resources(schedule.table, schedule.columns)

    def columns_of(self, name: str) -> list[str]:
        return [column for column, holder in self.holders.items() if holder == name]

    def done_by(self, names: Sequence[str], among: Sequence[str] = ()) -> tuple[str, ...]:
        """The codes of the treatments that any of these practitioners does, of all or of those given."""
        codes = (each.code for each in self._table if not among or each.code in among)
        return tuple(code for code in codes if set(names) & set(self.demand((code,)).practitioners))

    def practitioner_in(self, column: str) -> str | None:
        return holder if (holder := self.holders.get(column)) in self.practitioners else None

    def practitioner_of(self, entry: Entry) -> str | None:
        sure = (name for use in self.used_by(entry) if len(use) == 1 for name in use)
        return next((name for name in sure if name in self.practitioners), None)

    def used_by(self, entry: Entry) -> tuple[Use, ...]:
        said = _words_besides(entry.text, entry.name if entry.treatments else "")
        return self.uses(entry.room, entry.treatments, said)

    def _uses(self, column: str, codes: tuple[str, ...], said: frozenset[str]) -> tuple[Use, ...]:
        """What something written in a column takes: that column, then one resource for each need."""
        holder, known = self.holders.get(column, column), tuple(c for c in codes if c in self._table)
        demand = self.demand(known) if known else None
        uses = [Use({holder})]
        for need in demand.needs if demand else self._shared_by_namesakes(said):
            # Reception may give a treatment to someone whom the table does not list for it.
            stands_in = demand and need == demand.lead and holder in self.practitioners
            if holder not in need.any_of and not stands_in:
                named = [name for name in need.any_of if said.issuperset(without_title(name))]
                uses.append(Use(named or need.any_of))
        return tuple(uses)

    def _shared_by_namesakes(self, said: frozenset[str]) -> list[Need]:
        """ "Laser" names no one treatment, but takes whatever all the lasers need."""
        shared: list[Need] = []
        for word in sorted(word for word in said if word[3:]):
            each = [self.demand((one.code,)).needs for one in self._table if word in _vocabulary(one)]
            shared += (need for need in (each[0] if each else ()) if all(need in needs for needs in each))
        return list(dict.fromkeys(shared))

    def _demand(self, codes: tuple[str, ...]) -> Demand:
        treatments = [self._table[code] for code in codes]
        needs = self._needs(treatments)
        people = [need for need in needs if need.person]
        allowed = [column for column in self._columns if all(each.allows(column) for each in treatments)]
        listed = any(each.rooms for each in treatments)
        lead = next((need for need in people if self._columns_for(need)), None)
        if not lead:
            lead = max(people, key=lambda need: len(need.any_of), default=None)
            columns = self._rooms_for(needs, allowed, listed)
        elif not listed or any(map(self.practitioner_in, allowed)):
            columns = [column for column in self._columns_for(lead) if column in allowed]
        else:
            columns = self._columns_for(lead)
            rooms = [self.holders[column] for column in allowed] or treatments[0].rooms
            needs.append(Need(tuple(rooms), person=False))
        in_columns = tuple(dict.fromkeys(filter(None, map(self.practitioner_in, columns))))
        return Demand(tuple(needs), frozenset(columns), lead, in_columns or (lead.any_of if lead else ()))

    def _rooms_for(self, needs: Sequence[Need], allowed: list[str], listed: bool) -> list[str]:
        """For a visit none of whose practitioners has a column."""
        if listed:
            return allowed
        if any(need.person for need in needs) and self.missing:
            return []  # nothing says when they work, and `check` reports it
        return next(filter(None, map(self._columns_for, needs)), allowed)

    def _needs(self, treatments: Iterable[Treatment]) -> list[Need]:
        listed = (need for treatment in treatments for need in treatment.all_needs)
        spelt = (tuple(map(self._spelling, need.any_of)) for need in listed)
        needs = [Need(names, names[0] in self.practitioners) for names in dict.fromkeys(spelt)]
        # Whoever must do one treatment of a visit does the other too, if they can.
        return [need for need in needs if not any(set(other.any_of) < set(need.any_of) for other in needs)]

    def _columns_for(self, need: Need) -> list[str]:
        return [column for column, holder in self.holders.items() if holder in need.any_of]

    def _spelling(self, name: str) -> str:
        return self._spelt[without_title(name)]

    def _holder(self, column: str, people: Sequence[str]) -> str:
        """What a column stands for: "Marie (kiné)" is Marie, and "Anne-Marie" is not."""
        parts = {words(part) for part in column.split()}
        named = [name for name in people if all(without_title(p) in {*parts, ()} for p in name.split())]
        return self._spelt.get(without_title(column)) or max(named, key=len, default=column)

    def _are_people(self, need: Need) -> bool:
        """Under "Ressource" the table does not say, and the names must."""
        if need.person is not None:
            return need.person
        on_grid = any(without_title(column) == without_title(need.any_of[0]) for column in self._columns)
        named = (on_grid or bool(need.any_of[1:])) and all(map(self._may_be_a_name, need.any_of))
        return named or any(map(_is_titled, need.any_of))

    def _may_be_a_name(self, name: str) -> bool:
        a_treatment = any(_vocabulary(each).issuperset(words(name)) for each in self._table)
        return bool(name[2:]) and not a_treatment and not _A_THING.search(fold(name))


_resources = lru_cache(maxsize=4)(Resources)


@lru_cache(maxsize=4096)
def _words_besides(text: str, name: str) -> frozenset[str]:
    """A patient may be called Marie too."""
    return frozenset(filter(str.isalpha, Counter(words(text)) - Counter(words(name))))


def _is_titled(name: str) -> bool:
    return without_title(name) != words(name)


@lru_cache(maxsize=1024)
def _vocabulary(treatment: Treatment) -> frozenset[str]:
    return frozenset(word for name in (treatment.name, *treatment.other_names) for word in words(name))


def available(candidates: Sequence[str], uses: Sequence[Use]) -> list[str]:
    """Those who are free. Where an entry does not say who it is with, only an equal choice can do without."""
    busy = {name for use in uses if len(use) == 1 for name in use}
    free = [name for name in candidates if name not in busy]
    vague = [use - busy for use in uses if len(use) > 1 and not use.isdisjoint(free)]
    sure = [name for name in free if not any(name in use for use in vague)]
    return sure or (free if len(vague) < len(free) and all(use <= set(free) for use in vague) else [])
