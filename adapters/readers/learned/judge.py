"""Weighs the signs that an answer fits a question, with a few small networks whose scores are averaged.

One word can spoil a question that fits in every other way: "le parking est limité à quelle hauteur ?". So
each word is weighed alone first.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from adapters.readers.learned.classifier import Vector, weights_file


class Signs(NamedTuple):
    whole: Vector
    by_word: Vector  # word × sign


@dataclass(frozen=True, eq=False)
class Judge:
    """The first axis of each array is the network. The last row of a layer is its bias."""

    word_layer: Vector
    pair_layer: Vector  # takes what the words give, then the signs of the whole
    output: Vector  # takes the pair layer's outputs, then its inputs

    def score(self, signs: Signs) -> float:
        """0 at the bar."""
        by_word = (signs.by_word @ self.word_layer[:, :-1] + self.word_layer[:, -1:]).clip(0)
        pooled = by_word.sum(axis=1) / np.sqrt(len(signs.by_word))
        inputs = np.hstack([pooled, np.tile([*signs.whole, 1], (len(pooled), 1))])
        hidden = np.tanh(np.einsum("ni,nih->nh", inputs, self.pair_layer))
        return float((np.hstack([hidden, inputs]) * self.output).sum(axis=1).mean())


@cache
def trained_judge(encoded: bool) -> Judge:
    with np.load(weights_file("judge", encoded), allow_pickle=False) as arrays:
        return Judge(**arrays)
