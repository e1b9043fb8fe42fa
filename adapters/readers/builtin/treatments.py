"""Which of the clinic's treatments a message names. The table is the only list of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from adapters.readers.builtin.lexicon import SHORTEST_TYPO, lexicon
from adapters.readers.builtin.patterns import Token
from adapters.readers.builtin.tokens import LANGUAGES, chunks, language_of, tokenise
from domain.treatment import Table

SPREAD = 9  # how far apart the words of one name may stand: "laser aisselles et aussi le maillot"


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
        for treatment in table:
            for name in (treatment.name, *treatment.other_names, treatment.code):
                found = chunks(name)
                tokens = tokenise(name, found, language_of(found, "fr")[0])
                if stems := frozenset(stem for stem, _ in _stems(tokens)):
                    self._names[stems].add(treatment.code)
                    for stem in stems:
                        self._codes[stem].add(treatment.code)
        self._long_words = [word for word in self._codes if len(word) >= SHORTEST_TYPO]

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
            if then == at + 1 and stem + following in self._codes:  # "radio fréquence"
                words[at] = words[then] = stem + following
            elif at not in words and (word := self._word(stem, tokens[at].word)):
                words[at] = word
        return words

    def _word(self, stem: str, typed: str) -> str | None:
        if stem in self._codes:
            return stem
        if len(typed) < SHORTEST_TYPO or is_everyday(typed):
            return None
        slips = 2 if len(stem) >= 9 else 1
        near = process.extractOne(stem, self._long_words, scorer=OSA.distance, score_cutoff=slips)
        # "Mésothérapie" is two letters from other therapies: a word that starts otherwise is another word.
        return near[0] if near and near[0][:slips] == stem[:slips] else None

    def _whole(self, words: dict[int, str]) -> list[Mention]:
        found: dict[Mention, None] = {}
        for at, word in words.items():
            nearest: dict[str, int] = {}
            for distance in range(SPREAD, -1, -1):
                nearest |= {words[near]: near for near in (at + distance, at - distance) if near in words}
            fitting = [name for name in self._names if word in name and name <= nearest.keys()]
            for name in fitting:
                if not any(name < other for other in fitting):  # "jambes" gives way to "demi-jambes"
                    twins = (near for near in (at - 1, at + 1) if words.get(near) == word)
                    places = frozenset([*(nearest[each] for each in name), *twins])
                    found[Mention(self._sorted(self._names[name]), places, whole=True)] = None
        return list(found)

    def _sorted(self, codes: set[str]) -> tuple[str, ...]:
        return tuple(code for code in self._order if code in codes)


@lru_cache(maxsize=16)
def catalogue(table: Table) -> Catalogue:
    return Catalogue(table)


def is_everyday(word: str) -> bool:
    return any(lexicon(language).knows(word) for language in LANGUAGES)


def _stems(tokens: Sequence[Token]) -> list[tuple[str, int]]:
    """The words that carry meaning, in one form whatever their language or number, each with its place."""
    stems = []
    for at, token in enumerate(tokens[:-1]):
        pair = _synonym(f"{token.word} {tokens[at + 1].word}")
        ends_pair = at > 0 and _synonym(f"{tokens[at - 1].word} {token.word}")
        if not ends_pair and (stem := _stem(pair or token.word)):
            stems.append((stem, at))
    return stems


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    if not word.isalnum() or any(word in lexicon(language).small for language in LANGUAGES):
        return ""
    word = _synonym(word) or _synonym(word.removesuffix("s")) or word
    return word.removesuffix("s") if len(word) > 3 else word


def _synonym(words: str) -> str | None:
    return lexicon("fr").synonyms.get(words) or lexicon("en").synonyms.get(words)
