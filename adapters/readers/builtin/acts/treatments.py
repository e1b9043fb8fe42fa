"""Which of the clinic's treatments a message names. The table is the only list of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from adapters.readers.builtin.text.lexicon import lexicon
from adapters.readers.builtin.text.patterns import Token
from adapters.readers.builtin.text.spelling import SHORTEST_TYPO, nearest
from adapters.readers.builtin.text.tokens import LANGUAGES, chunks, language_of, tokenise
from domain.treatment import Table

SPREAD = 9  # how far apart the words of one name may stand: "laser aisselles et aussi le maillot"
_INWARD = [step for distance in range(SPREAD, -1, -1) for step in (distance, -distance)]


@dataclass(frozen=True)
class Mention:
    codes: tuple[str, ...]
    places: frozenset[int]
    whole: bool  # every word of a name is there

    @property
    def start(self) -> int:
        return min(self.places)


class Catalogue:
    def __init__(self, table: Table) -> None:
        self._order = [treatment.code for treatment in table]
        self._names: dict[frozenset[str], set[str]] = defaultdict(set)
        self._codes: dict[str, set[str]] = defaultdict(set)
        self._typed: set[str] = set()  # every word of the table, as it stands there
        for treatment in table:
            for name in (treatment.name, *treatment.other_names, treatment.code):
                found = chunks(name)
                self._typed.update(form for chunk in found for form in (chunk.text, f"{chunk.text}s"))
                tokens = tokenise(name, found, language_of(found, "fr")[0], self._typed)
                if stems := frozenset(stem for stem, _ in _stems(tokens)):
                    self._names[stems].add(treatment.code)
                    for stem in stems:
                        self._codes[stem].add(treatment.code)
        self._long_words = [word for word in self._codes if len(word) >= SHORTEST_TYPO]
        self._by_sound = {lexicon("fr").sounds.of(word): word for word in self._long_words}
        self._word = lru_cache(maxsize=4096)(self._word_for)

    def __contains__(self, word: object) -> bool:
        """Whether a word is one of the table's, or a slip for one: "lazer" is not to be mended to "later"."""
        return word in self._typed or (isinstance(word, str) and self._word(word, word) is not None)

    def mentions(self, tokens: Sequence[Token]) -> list[Mention]:
        words = self._words(tokens)
        whole = self._whole(words)
        used = {at for mention in whole for at in mention.places}
        partial: list[Mention] = []
        for at, word in words.items():
            if at in used:
                continue
            codes, places = self._codes[word], frozenset([at])
            last = partial[-1] if partial and at - max(partial[-1].places) <= 3 else None
            if last and (both := codes & set(last.codes)):
                codes, places = both, places | partial.pop().places
            partial.append(Mention(self._sorted(codes), places, whole=False))
        return sorted(whole + partial, key=lambda mention: sorted(mention.places))

    def _words(self, tokens: Sequence[Token]) -> dict[int, str]:
        """The table's words in the message, by place."""
        words: dict[int, str] = {}
        stems = _stems(tokens)
        for (stem, at), (following, then) in zip(stems, [*stems[1:], ("", 0)], strict=False):
            split = then == at + 1 and len(stem + following) >= SHORTEST_TYPO  # "me so" is no "méso"
            if split and stem + following in self._codes:  # "radio fréquence"
                words[at] = words[then] = stem + following
            elif at not in words and (word := self._word(stem, tokens[at].word)):
                words[at] = word
        return words

    def _word_for(self, stem: str, typed: str) -> str | None:
        if stem in self._codes:
            return stem
        if len(typed) < SHORTEST_TYPO or is_everyday(typed):
            return None
        clipped = [word for word in self._long_words if word.startswith(stem)]  # "hyalu"
        if len({frozenset(self._codes[word]) for word in clipped}) == 1:
            return clipped[0]
        elided = stem[1:] if stem[0] in "ld" and stem[1:] in self._codes else None  # "lacide"
        return elided or self._by_sound.get(lexicon("fr").sounds.of(stem)) or nearest(stem, self._long_words)

    def _whole(self, words: dict[int, str]) -> list[Mention]:
        found: dict[Mention, None] = {}
        for at, word in words.items():
            closest = {words[at + step]: at + step for step in _INWARD if at + step in words}
            fitting = [name for name in self._names if word in name and name <= closest.keys()]
            for name in fitting:
                if not any(name < other for other in fitting):  # "jambes" gives way to "demi-jambes"
                    twins = (near for near in (at - 1, at + 1) if words.get(near) == word)
                    places = frozenset([*(closest[each] for each in name), *twins])
                    found[Mention(self._sorted(self._names[name]), places, whole=True)] = None
        return list(found)

    def _sorted(self, codes: set[str]) -> tuple[str, ...]:
        return tuple(code for code in self._order if code in codes)


@lru_cache(maxsize=16)
def catalogue(table: Table) -> Catalogue:
    return Catalogue(table)


@lru_cache(maxsize=8192)
def is_everyday(word: str) -> bool:
    return any(lexicon(language).knows(word) for language in LANGUAGES)


def _stems(tokens: Sequence[Token]) -> list[tuple[str, int]]:
    """The words that carry meaning, in one form whatever their language or number, each with its place."""
    stems, at = [], 0
    while at < len(tokens) - 1:
        word, end = _pair(tokens, at) or (tokens[at].word, at)
        if stem := _stem(word):
            stems.append((stem, at))
            at = end
        at += 1
    return stems


def _pair(tokens: Sequence[Token], at: int) -> tuple[str, int] | None:
    """The synonym of two words, and where they end. An article may part them: "enlever un tatouage"."""
    for end, token in enumerate(tokens[at + 1 : at + 3], at + 1):
        if synonym := _synonym(f"{tokens[at].word} {token.word}"):
            return synonym, end
        if not token.word.isalpha() or _stem(token.word):
            break
    return None


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    if not word.isalnum() or any(word in lexicon(language).small for language in LANGUAGES):
        return ""
    word = _synonym(word) or _synonym(word.removesuffix("s")) or word
    return word.removesuffix("s") if len(word) > 3 else word


@lru_cache(maxsize=8192)
def _synonym(words: str) -> str | None:
    return lexicon("fr").synonyms.get(words) or lexicon("en").synonyms.get(words)
