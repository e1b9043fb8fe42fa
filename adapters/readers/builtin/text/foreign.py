"""Tells a message in a third language, of which the grammar would catch a word here and there."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

from adapters.readers.builtin.text.lexicon import lexicon
from adapters.readers.builtin.text.tokens import LANGUAGES, Chunk


def is_foreign(found: Sequence[Chunk]) -> bool:
    """A borrowed "gracias" is not enough: foreign words must outnumber those that we know."""
    said = [chunk.text for chunk in found if chunk.text[0].isalpha()]
    # Short words are shared too widely to tell: "la", "un", "me".
    ours = (len(word) > 2 and word not in _foreign_words() and _is_ours(word) for word in said)
    theirs = sum(map(_weight, said))
    return theirs >= 2 and theirs > sum(ours)


@lru_cache(maxsize=4096)
def _weight(word: str) -> int:
    if not unicodedata.name(word[0], "").startswith("LATIN"):
        return 1 + len(word) // 8  # some scripts put no space between words
    return word in _foreign_words() and not _is_ours(word)


def _is_ours(word: str) -> bool:
    return any(lexicon(language).knows(word.rpartition("'")[2]) for language in LANGUAGES)


@cache
def _foreign_words() -> frozenset[str]:
    lines = (files("adapters.readers.builtin") / "words/foreign.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
