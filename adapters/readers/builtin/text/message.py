"""A message cut into tokens and clauses, with the cues found in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from adapters.readers.builtin.text.cues import HINTS, Cue
from adapters.readers.builtin.text.lexicon import Facts, lexicon
from adapters.readers.builtin.text.patterns import CARE, STAFF, Match, Patterns, Token
from adapters.readers.builtin.text.tokens import LANGUAGES, PUNCTUATION
from adapters.readers.marks import Marks
from domain.clinic import Language

Label = TypeVar("Label")
REACH = 14  # tokens over which a cue still bears on another; it also keeps reading linear


class Message:
    def __init__(
        self, text: str, tokens: Sequence[Token], language: Language, marks: Marks | None = None
    ) -> None:
        self.text, self.tokens, self.words, self.marks = text, tokens, lexicon(language), marks
        other = lexicon(next(each for each in LANGUAGES if each != language))
        self._borrowed = [
            token.word.isalpha() and other.knows(token.word) and not self.words.knows(token.word)
            for token in tokens
        ]
        self.times: list[Match[Facts]] = [self._trimmed(m) for m in self._find(self.words.time, other.time)]

        self.staff = {at for at, token in enumerate(tokens) if STAFF in token.keys}
        self.timed = {at for match in self.times for at in range(match.start, match.end)}
        # Only now, since in a time "4" is four and never "for".
        for token in tokens:
            token.keys += self.words.aliases.get(token.word, ())
        signals = [self._trimmed(match) for match in self._find(self.words.cues, other.cues)]
        void = {(m.label.cue, at) for m in signals if m.label.exception for at in range(m.start, m.end)}
        self._cues: dict[Cue, list[Match[Cue]]] = defaultdict(list)
        self._covering: list[list[Match[Cue]]] = [[] for _ in tokens]
        self.voided = {m.label.cue for m in signals if m.label.exception}
        for (cue, _), start, end, slots in signals:
            if cue not in self.voided or not any((cue, at) in void for at in range(start, end)):
                self._cues[cue].append(match := Match(cue, start, end, slots))
                for at in () if cue in HINTS else range(start, end):
                    self._covering[at].append(match)

        self.clauses = self._cut({match.start for match in self.all(Cue.BREAK)}, PUNCTUATION)
        self.sentences = self._cut(set(), PUNCTUATION - {","})
        self._clause = {at: clause for clause in self.clauses for at in clause}
        self._sentence = {at: sentence for sentence in self.sentences for at in sentence}

    def _find(self, own: Patterns[Label], other: Patterns[Label]) -> list[Match[Label]]:
        """People mix languages, but "pain" and "a" must be read in the message's own."""
        found = own.find(self.tokens)
        if any(self._borrowed):
            found += [m for m in other.find(self.tokens) if self._foreign(m.start, m.end)]
        return found

    def _foreign(self, start: int, end: int) -> bool:
        return any(self._borrowed[start:end])

    def _trimmed(self, match: Match[Label]) -> Match[Label]:
        start = match.start + (self.tokens[match.start].word in PUNCTUATION)
        end = match.end - (self.tokens[match.end - 1].word in PUNCTUATION)
        return match._replace(start=start, end=end) if 0 < end - start < match.end - match.start else match

    def _cut(self, starts: set[int], marks: frozenset[str]) -> list[range]:
        pieces, start = [], 0
        for at, token in enumerate(self.tokens):
            if token.word in marks or at in starts:
                pieces.append(range(start, at))
                start = at + (token.word in marks)
        return [piece for piece in pieces if piece]

    def retract(self, match: Match[Cue], void: bool = True) -> None:
        """Treat a match as one that its exceptions had voided, or else as never said."""
        self._cues[match.label].remove(match)
        if not self._cues[match.label]:
            del self._cues[match.label]
        for at in range(match.start, match.end):
            self._covering[at].remove(match)
        if void:
            self.voided.add(match.label)

    def retract_inside(self, outer: Iterable[Cue], *cues: Cue) -> None:
        """Words of a longer phrase do not mean what they would alone."""
        places = sorted({at for match in self.all(*outer) for at in match.places})
        for match in dict.fromkeys(self.within(places, *cues)):
            self.retract(match, void=False)

    def span(self, places: Sequence[int]) -> range:
        """Where in the text these tokens stand, from the first to the last."""
        return range(self.tokens[places[0]].start, self.tokens[places[-1]].end)

    def places(self, span: range) -> list[int]:
        """The words that start in this stretch of the text."""
        return [at for at, token in enumerate(self.tokens) if token.start in span and token.end > token.start]

    def typed(self, at: int) -> str:
        """A word as the patient wrote it, with the plural that its standard form drops."""
        return self.text[self.tokens[at].start : self.tokens[at].end].lower()

    def has(self, *cues: Cue) -> bool:
        return not self._cues.keys().isdisjoint(cues)

    def all(self, *cues: Cue) -> list[Match[Cue]]:
        if self._cues.keys().isdisjoint(cues):  # as most are
            return []
        return [match for cue in cues for match in self._cues.get(cue, ())]

    @property
    def hints(self) -> set[Cue]:
        return self._cues.keys() & HINTS

    def within(self, places: Iterable[int], *cues: Cue) -> list[Match[Cue]]:
        """Matches that touch these tokens, in the order of the tokens."""
        return [match for at in places for match in self._covering[at] if match.label in cues]

    def names_care(self, places: Iterable[int]) -> bool:
        return any(CARE in self.tokens[at].keys for at in places)

    def cues_at(self, places: Iterable[int]) -> list[Cue]:
        return list(dict.fromkeys(match.label for at in places for match in self._covering[at]))

    def clause(self, at: int) -> range:
        return _near(self._clause.get(at, range(at, at)), at)

    def sentence(self, at: int) -> range:
        return _near(self._sentence.get(at, range(at, at)), at)

    def leading(self, at: int, reach: int = REACH) -> range:
        """The tokens before this one in its clause, nearest first."""
        return range(at - 1, max(self.clause(at).start, at - reach) - 1, -1)

    def is_question(self, at: int) -> bool:
        end = self._sentence.get(at, range(at, at)).stop
        return self.tokens[end].word == "?" or bool(self.within(self.sentence(at), Cue.ASKS))

    def unexplained(self, places: Iterable[int], *cues: Cue) -> list[int]:
        """The words among these that none of the cues accounts for."""
        return [
            at
            for at in places
            if not (self.tokens[at].soft or self.tokens[at].word in PUNCTUATION or self.within([at], *cues))
        ]

    @property
    def everywhere(self) -> range:
        return range(len(self.tokens))


def _near(stretch: range, at: int) -> range:
    return range(max(stretch.start, at - 2 * REACH), min(stretch.stop, at + 2 * REACH))
