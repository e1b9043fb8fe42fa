"""Turns a text into a vector that stands for its meaning, whatever its language."""

from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adapters.readers.learned.classifier import Vector
from domain.text import words

CONFIG, CHECKPOINT, PIECES = "config.json", "model.safetensors", "sentencepiece.bpe.model"
MOST_TOKENS = 126  # what the model was trained on; a longer text keeps its start and its end
START, END, UNKNOWN = 0, 2, 3
COMMON = 0.7


class Pieces(NamedTuple):
    """A text in pieces of words, between the marks of its start and its end."""

    ids: list[int]
    spelling: list[str]
    spans: NDArray[np.int_]
    vectors: Vector

    @property
    def meaning(self) -> Vector:
        """Of length 1."""
        return unit(self.vectors.mean(axis=0))

    @property
    def own(self) -> Vector:
        """Every piece says much of the whole text, which would hide what is its own."""
        own: Vector = self.vectors - COMMON * self.vectors.mean(axis=0)
        return own


class Cutter:
    def __init__(self, file: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._cutter = SentencePieceProcessor(model_file=str(file))

    def cut(self, text: str) -> list[tuple[int, str, tuple[int, int]]]:
        """Each piece's id, spelling and place in the text."""
        cut = self._cutter.encode(text.encode(errors="replace").decode(), return_type="offset_mapping")
        found = list(zip(cut["ids"], cut["pieces"], cut["offsets"], strict=True))
        if len(found) > MOST_TOKENS:
            found = found[: MOST_TOKENS // 2] + found[-MOST_TOKENS // 2 :]
        # SentencePiece counts from one lower than the model, and its 0 is the unknown piece.
        return [
            (number + 1, piece, span) if number else (UNKNOWN, "?", span) for number, piece, span in found
        ]

    def unread(self, text: str) -> Pieces:
        """With no vectors yet."""
        ids, spelling, spans = zip((START, "", (0, 0)), *self.cut(text), (END, "", (0, 0)), strict=True)
        return Pieces(list(ids), list(spelling), np.array(spans), np.empty(0, np.float32))


class Encoder(Cutter):
    def __init__(self, folder: Path) -> None:
        """`folder` holds a converted model."""
        import ctranslate2

        super().__init__(folder / PIECES)
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)
        self.pieces = lru_cache(maxsize=1)(self._run)  # several readers ask for the same message

    def encode(self, text: str) -> Vector:
        return self.pieces(text).meaning

    def encode_words(self, text: str) -> dict[str, Vector]:
        """Each word's vector where it stands in the text, of length 1."""
        pieces = self.pieces(text)
        spelling, own = pieces.spelling[1:-1], pieces.own[1:-1]
        starts = [at for at, piece in enumerate(spelling) if not piece[0].isalnum()]
        return {
            word: unit(own[start:end].mean(axis=0))
            for start, end in pairwise([*starts, len(spelling)])
            for word in words("".join(spelling[start:end]))
        }

    def _run(self, text: str) -> Pieces:
        pieces = self.unread(text)
        return pieces._replace(vectors=np.array(self._model.forward_batch([pieces.ids]).last_hidden_state)[0])


def unit(vector: Vector) -> Vector:
    return vector / (np.linalg.norm(vector) or 1)
