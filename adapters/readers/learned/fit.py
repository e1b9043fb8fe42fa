"""Measures how well an approved answer fits a question.

Nearness of meaning alone confuses "la carte vitale" with "la carte bleue". So a classifier sorts both texts
into the subjects that clinics are asked about, and each word of the question is looked for in the answer.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from adapters.readers.learned.classifier import Classifier, Vector
from adapters.readers.learned.encoder import Encoder, unit
from domain.clinic import Answer
from domain.text import words

# What no approved answer is for.
UNANSWERED = frozenset({"aftercare", "clinical", "other", "own_booking"})
STEM = 5  # letters
_KNOWN = 0.65  # the probability of its likeliest subject
_SENTENCE = re.compile(r"\S.*?(?:[.!?]+(?!\S)|$)", re.MULTILINE)


def sentences(text: str) -> list[str]:
    return _SENTENCE.findall(text)


class Gist:
    """What one text says."""

    def __init__(self, text: str, subjects: Classifier, encoder: Encoder | None) -> None:
        self.text, self.labels = text, subjects.labels
        self.meaning = encoder.encode(text) if encoder else None
        self.by_word = encoder.encode_words(text) if encoder else {}
        self.logits = subjects.logits(text, self.meaning)
        self.chances = _softmax(self.logits)
        self.answerable = np.array([label not in UNANSWERED for label in self.labels.tolist()], np.float32)
        rarity = {word: subjects.rarity_of(word) for word in self.by_word or words(text)}
        self.weights = {word: each**3 for word, each in rarity.items()}
        self.unfamiliar = subjects.most_rarity in rarity.values()  # a word of it is hardly in the training

    def subject(self, at_least: float) -> str | None:
        return str(self.labels[self.chances.argmax()]) if self.chances.max() >= at_least else None

    def nearness(self, other: "Gist") -> float:
        if self.meaning is None or other.meaning is None:
            ours, theirs = self.weights.keys(), other.weights.keys()
            return len(ours & theirs) / (len(ours | theirs) or 1)
        return float(self.meaning @ other.meaning)


@dataclass(frozen=True, eq=False)
class Scope:
    """What an answer with keywords covers."""

    answer: Answer
    logits: Vector  # of the whole
    covered: Vector  # for each subject, the chance that the whole or one sentence is on it
    stems: frozenset[str]
    vectors: Vector  # of its words

    @classmethod
    def of(cls, answer: Answer, gist: Callable[[str], Gist]) -> "Scope":
        wordings = tuple(gist(text) for text in (answer.fr, answer.en) if text)
        listed = gist(", ".join(answer.keywords))
        logits = (2 * np.mean([each.logits for each in wordings], axis=0) + listed.logits) / 3
        parts = [gist(part).chances for each in wordings for part in sentences(each.text)]
        covered = np.max([_softmax(logits), *parts], axis=0) * listed.answerable
        stems = frozenset(word[:STEM] for each in (*wordings, listed) for word in each.weights)
        vectors = np.array([vector for each in (*wordings, listed) for vector in each.by_word.values()])
        return cls(answer, logits, covered, stems, vectors)

    @property
    def has_known_subject(self) -> bool:
        return bool(self.covered.max() >= _KNOWN)

    def signs(self, question: Gist) -> dict[str, float]:
        """What the judge weighs."""
        asked, answered = question.logits.clip(0), self.logits.clip(0)
        known = (_softmax(self.logits) * question.answerable).max()
        weights = np.array([*question.weights.values()] or [1])
        shared = np.array([word[:STEM] in self.stems for word in question.weights] or [False])
        keyword = float(self.answer.has_keyword(question.text))
        return {
            "same_subjects": unit(asked) @ unit(answered),
            "covered": np.log(question.chances @ self.covered + 0.003),
            "strongest_covered": (asked * self.covered).max(),
            "strongest_elsewhere": (asked * (1 - self.covered)).max(),
            "strongest_beyond": (asked - answered).max(),
            "unanswerable": 1 - question.chances @ question.answerable,
            "known_subject": known,
            "keyword": keyword,
            "keyword_of_known_subject": keyword * known,
            "length": np.log(len(weights)),
            "shared_words": weights @ shared / weights.sum(),
            "rarest_shared_word": np.sqrt((weights * shared).max()),
            "similar_words": self._similar_words(question, weights),
        }

    def _similar_words(self, question: Gist, weights: Vector) -> float:
        """How near the question's words, above all its rare ones, come to some word of the answer."""
        if not (question.by_word and self.vectors.size):
            return 0
        cosines = np.einsum("qd,ad->qa", np.array([*question.by_word.values()]), self.vectors)
        return float(weights @ cosines.max(axis=1) / weights.sum())


def _softmax(logits: Vector) -> Vector:
    odds = np.exp(logits - logits.max())
    chances: Vector = odds / odds.sum()
    return chances
