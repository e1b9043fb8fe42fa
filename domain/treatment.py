"""The clinic's treatment table: the only source of durations, prices and advice."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from domain.text import fold, words

_folded = lru_cache(maxsize=256)(fold)
UNSTATED = "?"  # a deposit that the table asks for with no amount
_TITLES = {"dr", "dre", "docteur", "doctor", "pr", "mme", "mr", "mrs", "ms"}


@lru_cache(maxsize=256)
def without_title(name: str) -> tuple[str, ...]:
    """ "Dr Roy", "Dr. ROY" and "Roy" are one resource."""
    return tuple(word for word in words(name) if word not in _TITLES)


class Need(NamedTuple):
    """ "Marie ou Paul" is one need, and "Roy et Lampe" two."""

    any_of: tuple[str, ...]
    person: bool | None = None  # None where the table's heading does not say


class Kind(StrEnum):
    TREATMENT = "treatment"
    CONSULTATION = "consultation"
    FOLLOW_UP = "follow_up"


@dataclass(frozen=True)
class Treatment:
    code: str
    name: str
    duration: int  # minutes
    preparation: int = 0
    other_names: tuple[str, ...] = ()
    kind: Kind = Kind.TREATMENT
    rooms: tuple[str, ...] = ()  # empty: anywhere
    bookable: bool = True
    consultation_first: bool = False
    resources: tuple[str, ...] = ()  # every practitioner and machine named
    interval_days: int = 0
    price: str = ""  # as typed; a bare number is in the country's currency
    advice: str = ""
    fault: str = ""  # what is wrong with its row; its figures then mean nothing
    needs: tuple[Need, ...] = ()  # how `resources` combine; with none, each of them is needed
    deposit: str = ""  # as typed, like the price
    # From columns that name their language, as pairs such as ("en", "Facial").
    name_in: tuple[tuple[str, str], ...] = ()
    advice_in: tuple[tuple[str, str], ...] = ()

    @property
    def all_needs(self) -> tuple[Need, ...]:
        return self.needs or tuple(Need((name,)) for name in self.resources)

    @property
    def minutes(self) -> int:
        return self.preparation + self.duration

    def allows(self, room: str) -> bool:
        return not self.rooms or _folded(room) in map(_folded, self.rooms)


class Table:
    def __init__(self, treatments: Iterable[Treatment], ignored_columns: tuple[str, ...] = ()) -> None:
        self.ignored_columns = ignored_columns
        self._by_code = {treatment.code: treatment for treatment in treatments}
        self._by_words: dict[tuple[str, ...], list[Treatment]] = {}
        for treatment in self:
            for name in {words(name) for name in (treatment.name, treatment.code, *treatment.other_names)}:
                self._by_words.setdefault(name, []).append(treatment)
        self._longest = max(map(len, self._by_words), default=0)
        self._first_words = {word for name in self._by_words for word in name[:1]}

    def __iter__(self) -> Iterator[Treatment]:
        return iter(self._by_code.values())

    def __contains__(self, code: object) -> bool:
        return code in self._by_code

    def __getitem__(self, code: str) -> Treatment:
        return self._by_code[code]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self._by_code == other._by_code

    def __hash__(self) -> int:
        return hash(tuple(self._by_code))

    def find(self, name: str) -> Treatment | None:
        """The one treatment with this code or name."""
        found = [self[name]] if name in self else self._by_words.get(words(name), [])
        return found[0] if len(found) == 1 else None

    def named_in(self, text: str) -> tuple[Treatment, ...]:
        """Treatments that a text names in whole words, longest name first, in the text's order."""
        tokens = words(text)
        free = [True] * len(tokens)
        found: dict[int, list[Treatment]] = {}
        starts = [at for at, token in enumerate(tokens) if token in self._first_words]
        for length in range(min(self._longest, len(tokens)), 0, -1):
            for at in (at for at in starts if at + length <= len(tokens)):
                if (named := self._by_words.get(tokens[at : at + length])) and all(free[at : at + length]):
                    found[at] = named
                    free[at : at + length] = [False] * length
        return tuple({each.code: each for at in sorted(found) for each in found[at]}.values())
