"""Measures how well an approved answer fits a question.

Nearness of meaning alone confuses "la carte vitale" with "la carte bleue". So a classifier sorts both texts
into the subjects that clinics are asked about, and each word of the question is looked for in the answer,
and in what others have asked on its subjects. A word found in neither is what the answer leaves out.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from adapters.readers.learned.classifier import Vector
from adapters.readers.learned.encoder import Encoder, unit
from adapters.readers.learned.judge import Signs
from adapters.readers.learned.subjects import Subjects, Usage, stem
from domain.clinic import Answer
from domain.text import words

_RARE = 2  # texts of the training
_TOUCHED = 0.01  # the probability that a question is on a subject of the answer
_NEAR = 0.3  # a cosine, for a question whose subject is mistaken
_KNOWN = 0.65  # the probability of its likeliest subject
# The judge is also told how far these fall short of the best among the clinic's answers.
_CONTESTED = {
    "same_subjects",
    "covered",
    "near_text",
    "nearest",
    "in_answer",
    "nearest_word",
    "nearest_sentence",
}
_SENTENCE = re.compile(r"\S.*?(?:[.!?]+(?!\S)|$)", re.MULTILINE)

Key = TypeVar("Key")


def sentences(text: str) -> list[str]:
    return _SENTENCE.findall(text)


class Gist:
    """What one text says."""

    def __init__(self, text: str, subjects: Subjects, encoder: Encoder | None) -> None:
        self.text, self.labels, self.answerable = text, subjects.labels, subjects.answerable
        self.meaning = encoder.encode(text) if encoder else None
        by_word = encoder.encode_words(text) if encoder else {}
        self.words = tuple(by_word or dict.fromkeys(words(text)))
        self.vectors = np.array([*by_word.values()], np.float32)
        self.logits, self.usual = subjects.sort(text, self.meaning)
        self.chances = _softmax(self.logits)
        self._vocabulary = subjects.vocabulary

    @cached_property
    def usage(self) -> Usage:
        return self._vocabulary.usage(self.words)

    @property
    def unfamiliar(self) -> bool:
        return bool((self.usage.texts <= _RARE).any())

    def subject(self, at_least: float) -> str | None:
        return str(self.labels[self.chances.argmax()]) if self.chances.max() >= at_least else None

    def nearness(self, other: "Gist") -> float:
        if self.meaning is None or other.meaning is None:
            ours, theirs = set(self.words), set(other.words)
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
    meanings: Vector  # of its keywords, then of each wording and each sentence

    @classmethod
    def of(cls, answer: Answer, gist: Callable[[str], Gist]) -> "Scope":
        wordings = [gist(text) for text in (answer.fr, answer.en) if text]
        listed = gist(", ".join(answer.keywords))
        logits = (2 * np.mean([each.logits for each in wordings], axis=0) + listed.logits) / 3
        parts = [gist(part) for each in wordings for part in sentences(each.text)]
        covered = np.max([_softmax(logits), *(each.chances for each in parts)], axis=0) * listed.answerable
        stems = frozenset(stem(word) for each in (*wordings, listed) for word in each.words)
        vectors = np.array([vector for each in (*wordings, listed) for vector in each.vectors])
        meanings = [each.meaning for each in (listed, *wordings, *parts) if each.meaning is not None]
        return cls(answer, logits, covered, stems, vectors, np.array(meanings))

    @property
    def has_known_subject(self) -> bool:
        return bool(self.covered.max() >= _KNOWN)

    def touches(self, question: Gist) -> bool:
        """Whether the pair is worth the judge's time."""
        near = question.chances @ self.covered >= _TOUCHED or not self.has_known_subject
        near = near or (question.meaning is not None and (self.meanings @ question.meaning).max() >= _NEAR)
        return bool(question.words and (near or self.answer.has_keyword(question.text)))

    def measure(self, question: Gist) -> tuple[dict[str, Any], dict[str, Any]]:
        """Figures for the whole question, and figures for each of its words."""
        asked, answered = question.logits.clip(0), self.logits.clip(0)
        whole = {
            "same_subjects": unit(asked) @ unit(answered),
            "covered": np.log(question.chances @ self.covered + 0.003),
            "strongest": asked.max(),
            "strongest_covered": (asked * self.covered).max(),
            "strongest_elsewhere": (asked * (1 - self.covered)).max(),
            "strongest_beyond": (asked - answered).max(),
            "unanswerable": 1 - question.chances @ question.answerable,
            "usual": question.usual,
            "known_subject": (_softmax(self.logits) * question.answerable).max(),
            "keyword": self.answer.has_keyword(question.text),
            "length": np.log(len(question.words)),
        }
        usage = question.usage
        on_subject, off_any = usage.by_subject @ self.covered, usage.by_subject @ (1 - question.answerable)
        by_word = {
            "letters": np.log([len(word) for word in question.words]),
            "in_answer": [stem(word) in self.stems for word in question.words],
            "common": np.log(usage.texts + 1),
            "on_subject": np.log(on_subject + 0.3),
            "mostly_on_subject": np.log((on_subject + 0.03) / (usage.texts + 1)),
            "mostly_unanswerable": (off_any + 0.5) / (usage.texts + 1),
            "mostly_answered": np.log((usage.answered + 0.5) / (usage.texts + 1)),
        }
        if question.meaning is not None:
            cosines = self.meanings @ question.meaning
            whole |= {"near_keywords": cosines[0], "near_text": cosines[1:].mean(), "nearest": cosines.max()}
            by_word |= {
                "nearest_word": _nearest(question, self.vectors),
                "nearest_sentence": _nearest(question, self.meanings),
                "weight_in_question": _nearest(question, question.meaning[None]),
            }
        return whole, by_word


def signs(question: Gist, scopes: Mapping[Key, Scope]) -> dict[Key, Signs]:
    """What the judge weighs, for each answer that the question touches."""
    touched = {key: scope.measure(question) for key, scope in scopes.items() if scope.touches(question)}
    if not touched:
        return {}
    wholes, by_words = map(_compared, zip(*touched.values(), strict=True))
    return {
        key: Signs(whole, by_word.T) for key, whole, by_word in zip(touched, wholes, by_words, strict=True)
    }


def _compared(by_answer: tuple[dict[str, Any], ...]) -> Vector:
    figures = np.array([[*each.values()] for each in by_answer], np.float32)
    contested = figures[:, [name in _CONTESTED for name in by_answer[0]]]
    return np.concatenate([figures, contested.max(axis=0) - contested], axis=1)


def _nearest(question: Gist, vectors: Vector) -> Vector:
    """For each of its words, the highest cosine."""
    if not (question.vectors.size and vectors.size):
        return np.zeros(len(question.words), np.float32)
    cosines: Vector = np.einsum("qd,ad->qa", question.vectors, vectors).max(axis=1)
    return cosines


def _softmax(logits: Vector) -> Vector:
    odds = np.exp(logits - logits.max())
    chances: Vector = odds / odds.sum()
    return chances
