"""Comparing what people type, whatever its case, accents or spacing."""

import re
import unicodedata
from functools import lru_cache

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "’": "'", "‘": "'"})
_MARKS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower case, no accents, single spaces."""
    if text.isascii():
        return " ".join(text.lower().split())
    plain = _MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return " ".join(plain.translate(_LIGATURES).split())


@lru_cache(maxsize=256)  # a turn asks a dozen times of one message
def words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold(text)))


def mentions(text: str, phrase: str) -> bool:
    """Whether the phrase stands in the text as whole words."""
    return f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def one_line(text: str, limit: int) -> str:
    """Printable text on one line, cut to `limit` characters."""
    line = " ".join("".join(c for c in text if c.isprintable() or c.isspace()).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
