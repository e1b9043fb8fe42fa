"""Loads one language's word files."""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.patterns import Notation, Patterns
from adapters.readers.builtin.text.spelling import Sounds, Speller
from domain.clinic import Language
from domain.text import fold

Facts = tuple[tuple[str, int | str], ...]

_ELIDED = re.compile(r"[^']+'?")


class Signal(NamedTuple):
    cue: Cue
    exception: bool = False  # voids the matches of that cue which it overlaps


class Lexicon:
    def __init__(self, language: Language) -> None:
        self.language = language
        tables = _load(language)
        lists = {name: fold(words).split() for name, words in tables["lists"].items()}
        self.common, self.soft = frozenset(lists["common"]), frozenset(lists["soft"])
        self.small, self.articles = frozenset(lists["small"]), frozenset(lists["one"])
        self.joiners, self.names = tuple(lists["joiners"]), frozenset(lists["names"])
        self.arranging = frozenset(lists["arranging"]) | self.common | self.small
        self.half, *self.halved = lists["half"]
        self.weekdays = {word: n for n, word in enumerate(lists["weekdays"])}
        self.months = {word: n for n, word in enumerate(lists["months"], 1)}
        self.spelling = _inverted(tables["spelling"])
        self.synonyms = _inverted(tables["synonyms"])
        self.aliases = {fold(form): tuple(fold(words).split()) for form, words in tables["aliases"].items()}
        self.sounds = Sounds(lists["sounds"])

        notation = Notation(tables["phrases"], cache(lambda word: self.respell(fold(word))))
        self.cues: Patterns[Signal] = Patterns()
        for table, exception in (("cues", False), ("unless", True)):
            for name, pattern in tables[table].items():
                self.cues.add(notation.parse(pattern), Signal(Cue(name), exception))
        self.time: Patterns[Facts] = Patterns()
        for meaning, pattern in tables["time"].items():
            self.time.add(notation.parse(pattern), _facts(meaning))

        self._stems = frozenset(key for key in notation.keys if key.endswith("*"))
        self._prefixes = tuple(stem.removesuffix("*") for stem in self._stems)
        self.knows = lru_cache(maxsize=8192)(self._knows)
        words = {key for key in notation.keys if key.isalpha()}
        # `arranging` only sorts words that were read, so it must not change how any is spelt.
        words = words.union(*(each for name, each in lists.items() if name != "arranging")) - {
            *lists["sounds"]
        }
        self._vocabulary = frozenset(words | self.spelling.keys())
        frequent = lists["common"] + lists["often_misspelt"] + lists["weekdays"] + lists["months"]
        self._speller = Speller(frequent, frozenset(words), self.sounds)

    def stems(self, word: str) -> list[str]:
        return [stem for end in range(3, min(len(word), 15) + 1) if (stem := f"{word[:end]}*") in self._stems]

    def _knows(self, word: str) -> bool:
        return word in self._vocabulary or word.startswith(self._prefixes)

    def respell(self, chunk: str) -> list[str]:
        """Standard words for a folded run of letters: "jpeux", "j'ai", "can't"."""
        if chunk in self.spelling:
            return self.spelling[chunk].split()
        parts = [self.spelling.get(part) or self._bare(part) for part in _ELIDED.findall(chunk)]
        return " ".join(parts).split()

    def _bare(self, part: str) -> str:
        word = part.rstrip("'")
        return self.spelling.get(word, word)

    def mend(self, word: str) -> list[str]:
        """The words most likely meant by one that no list has."""
        elided, rest = self._elision(word)
        if elided and self.knows(rest):
            return [elided, *self.respell(rest)]
        if mended := self._speller.mend(word):
            return self.respell(mended)
        if elided and (len(rest) > 4 or elided == "je") and (mended := self._speller.mend(rest)):
            return [elided, *self.respell(mended)]
        return [word]

    def _elision(self, word: str) -> tuple[str, str]:
        """Where an apostrophe may have been left out, as in "jarrive" and "lannuler"."""
        first, rest = word[0], word[1:]
        # "J" is stuck to any verb; too many ordinary words start with "c", "s" or "t" and a vowel.
        before_a_verb = first == "j" and len(rest) > 2
        before_a_vowel = first in "jldmn" or (first == "s" and len(rest) > 5)
        likely = before_a_verb or (before_a_vowel and len(rest) > 1 and rest[0] in "aeiouh")
        return self.spelling.get(f"{first}'", "") if likely else "", rest


@cache
def lexicon(language: Language) -> Lexicon:
    return Lexicon(language)


def _load(language: Language) -> dict[str, dict[str, str]]:
    tables: dict[str, dict[str, str]] = defaultdict(dict)
    folder = files("adapters.readers.builtin") / "words" / language
    for file in sorted(folder.iterdir(), key=lambda each: each.name):
        if file.name.endswith(".toml"):
            for name, table in tomllib.loads(file.read_text(encoding="utf-8")).items():
                if twice := tables[name].keys() & table.keys():
                    raise ValueError(f"{language}/{file.name}: [{name}] {min(twice)} is defined twice")
                tables[name].update(table)
    return tables


def _inverted(table: dict[str, str]) -> dict[str, str]:
    return {fold(form): fold(standard) for standard, forms in table.items() for form in forms.split("|")}


def _facts(meaning: str) -> Facts:
    """Reads `weeks=1 span=week`, where a name alone stands for name=1."""
    pairs = (fact.partition("=") for fact in meaning.split())
    return tuple(
        (name, int(value or 1) if not value or value.lstrip("-").isdigit() else value)
        for name, _, value in pairs
    )
