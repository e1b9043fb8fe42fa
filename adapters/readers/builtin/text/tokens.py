"""From a message as typed to standard words, numbers and punctuation."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from text_to_num import find_numbers

from adapters.readers.builtin.text.lexicon import Lexicon, lexicon
from adapters.readers.builtin.text.patterns import ANY_WORD, BOUNDARY, Token
from domain.clinic import Language
from domain.text import fold

LANGUAGES: tuple[Language, ...] = ("fr", "en")
PUNCTUATION = frozenset(",.?")

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f])+"
_CHUNK = re.compile(rf"{_LETTERS}(?:['’‘`´\"]{_LETTERS})*|[-=]+>|\.{{2,}}|[^\s\ufe0f\u200d]|\n")
_RUN = re.compile(r"(\d+(?:ere?|re|i?eme|em|e|st|nde?|rd|th)(?![a-z])|\d+|\D+)")
_NUMBER = re.compile(r"([0-9]{1,6})([a-z]*)")
_APOSTROPHES = str.maketrans(dict.fromkeys('`´"', "'"))
_MARKS = (
    {"?": "?", "–": "-", "—": "-", "~": "-"}
    | dict.fromkeys(".!;\n", ".")
    | {mark: mark for mark in "-/+&@€$£%°"}
)
_SILENT = frozenset("\"'’‘«»“”*_#")
_COUNTS = ("{days}", "{weeks}", "{months}", "{hours}", "{minutes}", "{n}")


class Chunk(NamedTuple):
    text: str  # folded
    start: int
    end: int


def chunks(text: str) -> list[Chunk]:
    return [Chunk(_folded(found[0]), *found.span()) for found in _CHUNK.finditer(text)]


@lru_cache(maxsize=8192)
def _folded(chunk: str) -> str:
    return fold(chunk.translate(_APOSTROPHES)) or chunk


def is_mixed(found: Sequence[Chunk]) -> bool:
    leanings = [_leaning(chunk.text) for chunk in found]
    return min(sum(each for each in leanings if each > 0), -sum(each for each in leanings if each < 0)) >= 3


def language_of(found: Sequence[Chunk], usual: Language) -> tuple[Language, bool]:
    """The language to read in, and whether the message really shows it."""
    leanings = [_leaning(chunk.text) for chunk in found]
    total = sum(leanings)
    if total == 0:
        return usual, False
    return "fr" if total > 0 else "en", abs(total) >= 2


@lru_cache(maxsize=8192)
def _leaning(chunk: str) -> int:
    """Above zero for French, below for English."""
    chunk = chunk if chunk in lexicon("fr").spelling else chunk.lstrip("0123456789")  # "3pm", but "2main"
    if len(chunk) < 2 and chunk != "i":
        return 0
    if "'" in chunk and chunk in lexicon("en").spelling:  # "o'clock" is no French elision
        return -2
    weights = []
    for words in map(lexicon, LANGUAGES):
        first = (words.respell(chunk) or [chunk])[0] if "'" in chunk else chunk
        weights.append(2 if first in words.common else int(words.knows(first)))
    return weights[0] - weights[1] if 0 in weights else 0


def tokenise(text: str, found: Sequence[Chunk], language: Language, names: Container[str]) -> list[Token]:
    """`names` are words of the treatment table, which are never typos of other words."""
    words = lexicon(language)
    tokens = [Token(".", 0, 0)]
    for at, chunk in enumerate(found):
        if _numbers_a_point(text, chunk):
            continue
        spelt = _spell(chunk.text, language, chunk.text in names) or _mark(text, found, at, words)
        if not spelt and chunk.text == "." and tokens[-1].word == words.spelling.get(found[at - 1].text):
            tokens[-1].word = words.spelling.get(f"{found[at - 1].text}.", tokens[-1].word)  # "M." is no "me"
        for word in spelt:
            _append(tokens, Token(word, chunk.start, chunk.end), words)
    _append(tokens, Token(".", len(text), len(text)), words)
    return list(_described(tokens, words))


def _numbers_a_point(text: str, chunk: Chunk) -> bool:
    """As in "1) décaler mardi 2) le prix ?"."""
    return (
        chunk.text in ("1", "2", "3") and text.startswith(")", chunk.end) and "(" not in text and "2)" in text
    )


@lru_cache(maxsize=8192)
def _spell(chunk: str, language: Language, as_typed: bool) -> tuple[str, ...]:
    words = lexicon(language)
    if chunk in words.spelling or not chunk[0].isalnum():
        return tuple(words.spelling.get(chunk, "").split())
    spelt = []
    for run in _RUN.findall(chunk):
        for word in words.respell(run):
            known = as_typed or not word.isalpha() or any(lexicon(each).knows(word) for each in LANGUAGES)
            spelt += [word] if known else words.mend(word)
    return tuple(spelt)


def _mark(text: str, found: Sequence[Chunk], at: int, words: Lexicon) -> tuple[str, ...]:
    mark, start, end = found[at]
    left, right = text[start - 1 : start], text[end : end + 1]
    if mark in ":.," and left.isdigit() and right.isdigit():
        return ({":": ":", ".": "·", ",": ","}[mark],)
    if mark == "-" and left.isalpha() and right.isalpha():
        # "Lundi-mercredi" is a range; any other hyphen between letters only joins words.
        sides = (found[at - 1].text, found[at + 1].text)
        return ("-",) if all(words.respell(side)[0] in words.weekdays for side in sides) else ()
    if mark in "-•" and text[:start].rstrip(" ").endswith("\n"):  # the next item of a list
        return ("&",)
    if mark == "." and at and words.spelling.get(f"{found[at - 1].text}."):  # "Dr.", "janv."
        return ()
    if mark.endswith(">") or mark in "→➡⇒➔➜":
        return ("->",)
    return () if mark in _SILENT else (_MARKS.get(mark, ",").replace("$", "€"),)


def _append(tokens: list[Token], token: Token, words: Lexicon) -> None:
    last = tokens[-1]
    if joined := words.spelling.get(f"{last.word} {token.word}"):
        tokens[-1:] = [Token(word, last.start, token.end) for word in joined.split()]
    elif [each.word for each in tokens[-3:]] == ["1", "/", "2"] and token.word in words.halved:
        tokens[-3:] = [Token(words.half, tokens[-3].start, last.end), token]
    elif last.word in PUNCTUATION and token.word in PUNCTUATION:
        last.word = max(last.word, token.word)  # "?" outranks ".", which outranks ","
    elif last.word == token.word and token.word in words.small:  # "the the", "c est"
        last.end = token.end
    else:
        tokens.append(token)


class _Spoken(NamedTuple):
    """A word as text2num wants it."""

    word: str

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return not self.word.isalpha()


def _described(tokens: list[Token], words: Lexicon) -> Iterator[Token]:
    spoken = find_numbers([_Spoken(token.word) for token in tokens], words.language, 0)
    numbers = {number.start: number for number in spoken}
    at = 0
    while at < len(tokens):
        token, digits = tokens[at], tokens[at].word
        if number := numbers.get(at):
            digits = number.text
            if number.end > at + 1:
                token = Token(f"#{digits}", token.start, tokens[number.end - 1].end)
        token.keys, token.values = _keys(token.word, digits, words.language)
        token.soft = token.word in words.soft
        at = number.end if number else at + 1
        yield token


@lru_cache(maxsize=8192)
def _keys(word: str, digits: str, language: Language) -> tuple[tuple[str, ...], dict[str, int]]:
    if word in PUNCTUATION:
        return (word, BOUNDARY), {}
    values: dict[str, int] = {}
    keys = [word, ANY_WORD]
    if number := _NUMBER.fullmatch(digits):
        values = _slots(int(number[1]), bool(number[2]), word, lexicon(language))
        keys += [] if word in lexicon(language).articles else [digits]
    for words in map(lexicon, LANGUAGES):
        keys += words.stems(word)
        if words.language == language or not lexicon(language).knows(word):
            values |= {"{weekday}": words.weekdays[word]} if word in words.weekdays else {}
            values |= {"{month}": words.months[word]} if word in words.months else {}
    return tuple(dict.fromkeys([*keys, *values])), values


def _slots(value: int, ordinal: bool, word: str, words: Lexicon) -> dict[str, int]:
    """What a number could be."""
    article = word in words.articles  # "un peeling" counts nothing
    spoken = not word.isdigit()
    could_be = {
        "{nth}": ordinal,
        "{day}": 1 <= value <= 31 and not article,
        # "The second" is seldom a date unless a month says so; "the 2nd" and "the ninth" usually are.
        "{date}": ordinal and 1 <= value <= 31 and (value > 3 or not word.isalpha()),
        "{number}": not ordinal and not article,
        "{hour}": not ordinal and value <= 24,
        "{minute}": not ordinal and not article and value < 60 and (len(word) > 1 or value == 0),
        "{spoken}": not ordinal and 5 <= value < 60 and value % 5 == 0 and spoken,
        "{round}": not ordinal and value < 60 and value % 5 == 0 and len(word) == 2,
        "{late_day}": not ordinal and 13 <= value <= 31,  # so that 3/14 can only be month first
        "{week}": not ordinal and not article and 1 <= value <= 53,
        "{mm}": not ordinal and word.isdigit() and 1 <= value <= 12,
        "{year}": 2000 <= value < 2100,
        "{yy}": len(word) == 2 and word.isdigit() and 10 <= value < 45,
        "{born}": 1900 <= value < 2012,
    } | dict.fromkeys(_COUNTS, not ordinal)
    return {slot: value for slot, possible in could_be.items() if possible}
