"""Scores a text by its n-grams and, given its vector from the encoder, by the examples that it resembles."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property, lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from domain.text import words

Vector = NDArray[np.float32]
Scores = dict[str, float]

WEIGHTS = Path(__file__).parent / "weights"
EXAMPLE_UNIT = 1 / 8  # whole numbers take half the memory of floats
_LETTERS = range(2, 6)


def ngrams(text: str) -> Counter[int]:
    """Runs of letters, which survive misspelling, and words alone and in pairs. Each is kept as its hash."""
    said = ["0" if word.isdigit() else word for word in words(text)]
    pairs = pairwise(["^", *said, "?" if "?" in text else "$"])
    found = [crc32(f"={first} {second}".encode()) for first, second in pairs]
    return Counter(chain(found, *map(_ngrams_of_word, said)))


@lru_cache(maxsize=1024)
def _ngrams_of_word(word: str) -> Sequence[int]:
    padded = f" {word} "
    runs = (padded[at : at + size] for size in _LETTERS for at in range(len(padded) - size + 1))
    return array("I", (crc32(each.encode()) for each in (f"={word}", *runs)))


def weigh(
    counts: Counter[int], known: NDArray[np.uint32], rarity: Vector, unseen: float
) -> tuple[NDArray[np.intp], Vector]:
    """TF-IDF: the places of a text's n-grams among the `known`, and their weights."""
    hashes = np.fromiter(counts, np.uint32, len(counts))
    places = known[:-1].searchsorted(hashes)
    seen = known[places] == hashes
    # What was never seen counts in the length, so that one familiar word in a strange text stays faint.
    values = (1 + np.log(np.fromiter(counts.values(), np.float32, len(counts)))) * np.where(
        seen, rarity[places], unseen
    )
    return places[seen], values[seen] / np.sqrt(values.dot(values))


def likeness(cosines: Vector) -> Vector:
    """The Gaussian kernel, for vectors of length 1."""
    return np.exp(2 * (cosines - 1))


@dataclass(frozen=True, eq=False)
class Classifier:
    labels: NDArray[np.str_]
    known: NDArray[np.uint32]  # hashes of n-grams, in order
    rarity: Vector
    by_ngram: NDArray[np.int8]  # n-gram × label, in units of `scale`
    scale: Vector
    examples: NDArray[np.int8]  # their vectors; none in a classifier that does without the encoder
    by_example: NDArray[np.int16]  # example × label, in units of `EXAMPLE_UNIT`
    bias: Vector

    def scores(self, logits: Vector) -> Scores:
        """Each label's probability."""
        odds = np.exp(logits.astype(float))
        chances = odds / (1 + odds)
        return dict(zip(self.labels.tolist(), chances.tolist(), strict=True))

    def logits(self, text: str, meaning: Vector | None = None) -> Vector:
        places, values = weigh(ngrams(text), self.known, self.rarity, self.most_rarity)
        # Unlike `@`, einsum stays on one thread.
        logits: Vector = np.einsum("n,nl->l", values, self.by_ngram[places]) * self.scale + self.bias
        if meaning is not None:
            cosines = np.einsum("ed,d->e", self.examples, meaning) / self._lengths
            logits += np.einsum("e,el->l", likeness(cosines), self.by_example) * EXAMPLE_UNIT
        return logits

    @cached_property
    def most_rarity(self) -> float:
        return float(self.rarity.max())

    @cached_property
    def _lengths(self) -> Vector:
        lengths: Vector = np.sqrt(np.einsum("ed,ed->e", self.examples, self.examples, dtype=np.float32))
        return lengths

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {each.name: getattr(self, each.name) for each in fields(self)}
        np.savez_compressed(path, allow_pickle=False, **arrays)


def weights_file(name: str, encoded: bool) -> Path:
    return WEIGHTS / f"{name}-{'encoder' if encoded else 'ngrams'}.npz"


@cache
def trained(name: str, encoded: bool) -> Classifier:
    with np.load(weights_file(name, encoded), allow_pickle=False) as arrays:
        return Classifier(**arrays)
