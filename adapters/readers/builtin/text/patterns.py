"""The notation of the word files, and a matcher for it.

    a | b       either; a new line means the same      annul*    any word that starts so
    (a | b) c   grouping                               _         any one word
    [a] b       optional                               ~         up to three words
    <name>      the phrases listed under that name     $         punctuation, or an end of the message
    {day}       a number or name that can be a day     @care     a word that names a treatment
                                                       @staff    a word that names a practitioner

Nothing repeats without bound, so matching takes time in proportion to the length of the message.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

Label = TypeVar("Label")
Slots = tuple[tuple[str, int], ...]
Choice = list[list["str | Choice"]]  # alternatives, each a sequence of keys and nested choices

ANY_WORD, BOUNDARY, CARE, STAFF = "_", "$", "@care", "@staff"
_GAP: Choice = [[ANY_WORD] * length for length in range(4)]
_SYMBOL = re.compile(r"[()\[\]|\n]|[^\s()\[\]|]+")
_CLOSING = {"(": ")", "[": "]"}


@dataclass(slots=True)
class Token:
    word: str
    start: int  # in the text as typed
    end: int
    keys: tuple[str, ...] = ()  # everything in a pattern that it answers to
    values: Mapping[str, int] = field(default_factory=dict)  # by slot
    soft: bool = False  # "euh", "vraiment": a pattern may step over it


class Match(NamedTuple, Generic[Label]):
    label: Label
    start: int
    end: int
    slots: Slots = ()

    @property
    def places(self) -> range:
        return range(self.start, self.end)


class _State(Generic[Label]):
    __slots__ = ("edges", "labels")

    def __init__(self, *labels: Label) -> None:
        self.edges: dict[str, tuple[_State[Label], ...]] = {}
        self.labels = labels

    def absorb(self, other: "_State[Label]") -> None:
        self.labels += other.labels
        for key, targets in other.edges.items():
            self.edges[key] = self.edges.get(key, ()) + targets

    def merge(self, key: str) -> "_State[Label]":
        """The targets of one key are merged the first time it is met, and walked as one from then on."""
        merged: _State[Label] = _State()
        for target in dict.fromkeys(self.edges[key]):
            merged.absorb(target)
        merged.labels = tuple(dict.fromkeys(merged.labels))
        self.edges[key] = (merged,)
        return merged


class Notation:
    """Reads patterns. `spell` turns a word as written into the words that a message's tokens would hold."""

    def __init__(self, phrases: Mapping[str, str], spell: Callable[[str], Sequence[str]]) -> None:
        self._phrases, self._spell = phrases, spell
        self._named: dict[str, Choice] = {"~": _GAP}
        self.keys: set[str] = set()

    def parse(self, pattern: str) -> Choice:
        choice = self._choice(iter(_SYMBOL.findall(pattern)), closing=None)
        return [sequence for sequence in choice if sequence]

    def _choice(self, symbols: Iterator[str], closing: str | None) -> Choice:
        choice: Choice = [[]]
        for symbol in symbols:
            if symbol == closing:
                return [sequence for sequence in choice if sequence]
            if symbol in "|\n":
                choice.append([])
            elif symbol in _CLOSING:
                choice[-1].append(self._choice(symbols, _CLOSING[symbol]) + ([[]] if symbol == "[" else []))
            elif symbol in _CLOSING.values():
                raise ValueError(f"stray {symbol!r} after {choice[-1]}")
            else:
                choice[-1].extend(self._item(symbol))
        if closing:
            raise ValueError(f"missing {closing!r} after {choice[0]}")
        return choice

    def _item(self, symbol: str) -> Sequence[str | Choice]:
        if symbol == "~" or symbol.startswith("<"):
            if symbol not in self._named:
                self._named[symbol] = self.parse(self._phrases[symbol.strip("<>")])
            return [self._named[symbol]]
        keys = self._spell(symbol) if symbol[0].isalnum() else [symbol]
        self.keys.update(keys)
        return keys


class Patterns(Generic[Label]):
    """Many labelled patterns in one automaton, so that a word wakes only those that it can begin."""

    def __init__(self) -> None:
        self._root: _State[Label] = _State()

    def add(self, pattern: Choice, label: Label) -> None:
        self._root.absorb(self._leading_to(_State(label), pattern))

    def _leading_to(self, target: _State[Label], choice: Choice) -> _State[Label]:
        entry: _State[Label] = _State()
        for sequence in choice:
            state = target
            for item in reversed(sequence):
                if isinstance(item, str):
                    following, state = state, _State()
                    state.edges[item] = (following,)
                else:
                    state = self._leading_to(state, item)
            entry.absorb(state)
        return entry

    def find(self, tokens: Sequence[Token]) -> list[Match[Label]]:
        """Every match, overlapping ones included, in order of their ends."""
        found: dict[Match[Label], None] = {}
        # Dicts, not sets: the order of matches must not depend on the hash seed.
        live: dict[tuple[_State[Label], int, Slots], None] = {}
        for at, token in enumerate(tokens):
            following = dict(live) if token.soft else {}
            keys, values = token.keys, token.values
            for state, start, slots in (*live, (self._root, at, ())):
                edges = state.edges
                for key in keys:
                    if key in edges:
                        target = state.merge(key) if edges[key][1:] else edges[key][0]
                        filled = (*slots, (key, values[key])) if key in values else slots
                        if target.edges:
                            following[target, start, filled] = None
                        for label in target.labels:
                            found[Match(label, start, at + 1, filled)] = None
            live = following
        return list(found)
