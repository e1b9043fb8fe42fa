"""Finds the word meant by one that no list has: a typo, or a word spelt as it sounds."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

SHORTEST_TYPO = 5  # below this, one letter off is usually another word
_STRETCHED = re.compile(r"(.)\1+")
_VOWELS = re.compile(r"(?<=.)[aeiou]")


class Sounds:
    """Reduces a word to how it sounds, by rewriting rules given as `pattern>replacement`."""

    def __init__(self, rules: Iterable[str]) -> None:
        self._rules = [(re.compile(old), new) for old, _, new in (rule.partition(">") for rule in rules)]

    def of(self, word: str) -> str:
        for pattern, replacement in self._rules:
            word = pattern.sub(replacement, word)
        return _STRETCHED.sub(r"\1", word)


class Speller:
    def __init__(self, frequent: Sequence[str], vocabulary: frozenset[str], sounds: Sounds) -> None:
        self._vocabulary, self._sounds = vocabulary, sounds
        self._long = [word for word in frequent if len(word) >= SHORTEST_TYPO]
        # Where words collide, the later entry wins: frequent words, and then short ones.
        ranked = [*sorted(vocabulary, key=lambda word: (-len(word), word)), *reversed(frequent)]
        self._by_sound = {sounds.of(word): word for word in ranked if len(word) > 4 or word in frequent}
        self._by_consonants = {_VOWELS.sub("", word): word for word in reversed(frequent) if len(word) > 3}

    def mend(self, word: str) -> str | None:
        for squeezed in (_STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word)):  # "ouiii"
            if squeezed in self._vocabulary:
                return squeezed
        # People shorten words as they type; one as long that sounds alike is another word.
        heard = self._by_sound.get(self._sounds.of(word), "")
        if len(word) > 2 and len(heard) > len(word):
            return heard
        if len(word) > 2 and _is_within(word, full := self._by_consonants.get(_VOWELS.sub("", word), "")):
            return full
        return nearest(word, self._long)


def nearest(word: str, among: Sequence[str]) -> str | None:
    """The word of which this one is a typo. One that starts otherwise is another word."""
    if len(word) < SHORTEST_TYPO:
        return None
    slips = 2 if len(word) >= 9 else 1
    near = process.extractOne(word, among, scorer=OSA.distance, score_cutoff=slips)
    return near[0] if near and near[0][:slips] == word[:slips] else None


def _is_within(short: str, full: str) -> bool:
    letters = iter(full)
    return all(letter in letters for letter in short)
