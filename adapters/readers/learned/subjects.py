"""What clinics are asked about, and in which words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from adapters.readers.learned.classifier import WEIGHTS, Classifier, Vector, trained

# What no approved answer is for.
UNANSWERED = frozenset({"aftercare", "clinical", "other", "own_booking"})
VOCABULARY_FILE = WEIGHTS / "vocabulary.npz"
_STEM = 5  # letters


def stem(word: str) -> str:
    return "0" if word.isdigit() else word[:_STEM]


def stem_hash(word: str) -> int:
    return crc32(stem(word).encode())


class Usage(NamedTuple):
    """For each of some words, how many texts of the training hold its stem."""

    texts: Vector
    answered: Vector  # questions that their clinic's answers met
    by_subject: Vector  # word × subject


@dataclass(frozen=True, eq=False)
class Vocabulary:
    stems: NDArray[np.uint32]  # hashes, in order
    counts: NDArray[np.uint16]  # stem × (texts, answered, each subject)

    def usage(self, words: Sequence[str]) -> Usage:
        hashes = np.fromiter(map(stem_hash, words), np.uint32)
        places = np.searchsorted(self.stems, hashes).clip(max=len(self.stems) - 1)
        counts = (self.counts[places] * (self.stems[places] == hashes)[:, None]).astype(np.float32)
        return Usage(counts[:, 0], counts[:, 1], counts[:, 2:])


@dataclass(frozen=True, eq=False)
class Subjects:
    classifier: Classifier  # its last label is no subject, and is here to share one pass over the examples
    vocabulary: Vocabulary

    @property
    def labels(self) -> NDArray[np.str_]:
        return self.classifier.labels[:-1]

    @cached_property
    def answerable(self) -> Vector:
        return np.array([label not in UNANSWERED for label in self.labels.tolist()], np.float32)

    def sort(self, text: str, meaning: Vector | None) -> tuple[Vector, float]:
        """Each subject's logit, and how far it is the sort of question that clinics write answers for."""
        logits = self.classifier.logits(text, meaning)
        return logits[:-1], float(logits[-1])


@cache
def trained_subjects(encoded: bool) -> Subjects:
    with np.load(VOCABULARY_FILE, allow_pickle=False) as arrays:
        return Subjects(trained("subjects", encoded), Vocabulary(**arrays))
