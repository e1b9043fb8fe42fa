"""A term is one day or one hour, with the words that lead up to it: "jeudi", "ou après 15 h"."""

from dataclasses import dataclass, fields
from enum import Enum, auto

from domain.wish import Day

Value = int | str
DAY_FACTS = frozenset(each.name for each in fields(Day))
HOUR_FACTS = frozenset({"hour", "minute", "minus", "meridiem", "part", "later_by"})
# Facts that cannot describe one same day: "demain la semaine prochaine" is two.
COUNTED = frozenset({"days", "weeks", "months"})


class Kind(Enum):
    DAY = auto()
    HOUR = auto()
    NUMBER = auto()  # until its neighbours say which


@dataclass
class Term:
    kind: Kind
    facts: dict[str, Value]
    start: int  # with its lead-in: "à partir de", "pour le"
    end: int
    bound: str | None = None  # after, since, before, until, about, between, from
    link: str | None = None  # to the term before: or, and, to
    hint: Value | None = None  # what a bare number would be here
    firm: bool = False  # "pas avant 17 h" is a wish whatever stands around it
    follows: int = 0  # 1 in "le lundi d'après", -1 in "le lundi d'avant"
    either_way: bool = False  # a date in figures whose day and month could be swapped

    @property
    def relative(self) -> bool:
        return "from_anchor" in self.facts or "later_by" in self.facts

    @property
    def is_one_day(self) -> bool:
        return (
            bool(self.facts.keys() & {"weekday", "day", "days"})
            and not self.bound
            and "span" not in self.facts
        )

    def takes(self, other: "Term") -> bool:
        mine, new = self.facts.keys(), other.facts.keys()
        clash = bool(mine & new - {"span", "which"} or (mine & COUNTED and new & COUNTED))
        # "Demain samedi" is one day; "demain pour lundi" is two.
        clash |= "days" in mine and "weekday" in new and other.end - other.start > 1
        return other.kind is self.kind and not clash and (not other.relative or "span" in new)
