"""Reads a question and an approved answer together, and says whether the one is met by the other.

It is a pretrained reranker, tuned on practice clinics. The judge compares what each text is about. This sees
whether the very detail asked for is there.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from adapters.readers.builtin.text.tokens import chunks, language_of
from adapters.readers.learned.classifier import WEIGHTS, Vector
from adapters.readers.learned.encoder import END, START, UNKNOWN, Encoder
from domain.clinic import Answer

HEAD_FILE = WEIGHTS / "reranker.npz"
PROBE = [START, *range(100, 1000, 50), END]


@dataclass(frozen=True, eq=False)
class Head:
    """The last row of a layer is its bias."""

    pieces: NDArray[np.uint32]  # those of French and English, in order; the rest would take 85 MB
    hidden: Vector
    output: Vector  # gives log-odds, shifted so that their sum with the judge's is 0 at the bar
    probe: Vector  # what the model must give for `PROBE`


@cache
def trained_head() -> Head:
    with np.load(HEAD_FILE, allow_pickle=False) as arrays:
        return Head(**arrays)


def paired(question: str, answer: Answer, encoder: Encoder, kept: NDArray[np.uint32]) -> NDArray[np.intp]:
    """Both texts as places among the `kept` pieces. The answer is in the language asked in, if it can be."""
    english = language_of(chunks(question), "fr")[0] == "en"
    texts = question, (answer.en or answer.fr) if english else (answer.fr or answer.en)
    asked, told = ([number for number, _, _ in encoder.cut(text)] for text in texts)
    ids = np.array([START, *asked, END, END, *told, END])
    places = kept[:-1].searchsorted(ids)
    return np.where(kept[places] == ids, places, UNKNOWN)


class Reranker:
    def __init__(self, folder: Path) -> None:
        """`folder` holds a converted model."""
        import ctranslate2

        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)
        self.head = trained_head()

    def encode(self, places: list[int]) -> Vector:
        vector: Vector = np.array(self._model.forward_batch([places]).last_hidden_state)[0, 0]
        return vector

    def score(self, question: str, answer: Answer, encoder: Encoder) -> float:
        """What to add to the judge's score. It cuts texts as the encoder does, which saves 40 MB."""
        vector = self.encode(paired(question, answer, encoder, self.head.pieces).tolist())
        hidden = np.tanh(np.append(vector, 1) @ self.head.hidden)
        return float(np.append(hidden, 1) @ self.head.output)
