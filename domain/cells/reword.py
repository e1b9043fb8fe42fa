"""Changing one fact in an entry's text, and leaving reception's remarks as they are."""

import re
from collections.abc import Iterable

from domain.text import words

_WORD = re.compile(r"[^\W_]+")


def reworded(text: str, old: Iterable[str], new: str) -> str:
    """`new` stands where the first of the `old` phrases stood, or on a line of its own. The others go."""
    mark = "\0"
    for phrase in sorted(filter(None, map(words, old)), key=len, reverse=True):
        found = list(_WORD.finditer(text))
        folded = tuple("".join(words(each[0])) for each in found)
        at = next((n for n in range(len(found)) if folded[n : n + len(phrase)] == phrase), None)
        if at is not None:
            text = text[: found[at].start()] + mark + text[found[at + len(phrase) - 1].end() :]
    before, _, after = re.sub(
        rf"{mark}(?: \+ {mark})+", mark, text if mark in text else f"{text}\n"
    ).partition(mark)
    return before + new + after.replace(mark, "")
