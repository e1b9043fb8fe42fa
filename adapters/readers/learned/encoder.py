"""Turns a text into a vector that stands for its meaning, whatever its language."""

from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from adapters.readers.learned.classifier import Vector
from domain.text import words

CONFIG, CHECKPOINT, PIECES = "config.json", "model.safetensors", "sentencepiece.bpe.model"
MOST_TOKENS = 126  # what the model was trained on; a longer text keeps its start and its end
_START, _END, _UNKNOWN = 0, 2, 3
_COMMON = 0.7


class Encoder:
    def __init__(self, folder: Path) -> None:
        """`folder` holds a converted model."""
        import ctranslate2
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_file=str(folder / PIECES))
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)
        self._tokens = lru_cache(maxsize=1)(self._run)  # a question is encoded whole, then by word

    def encode(self, text: str) -> Vector:
        """The mean of its tokens' vectors, of length 1."""
        return unit(self._tokens(text)[1].mean(axis=0))

    def encode_words(self, text: str) -> dict[str, Vector]:
        """Each word's vector where it stands in the text, of length 1."""
        pieces, tokens = self._tokens(text)
        starts = [at for at, piece in enumerate(pieces) if not piece[0].isalnum()]
        # Every token says much of the whole text, which would hide what is the word's own.
        own = tokens[1:-1] - _COMMON * tokens.mean(axis=0)
        return {
            word: unit(own[start:end].mean(axis=0))
            for start, end in pairwise([*starts, len(pieces)])
            for word in words("".join(pieces[start:end]))
        }

    def _run(self, text: str) -> tuple[list[str], Vector]:
        found = self._pieces.encode(text.encode(errors="ignore"))
        if len(found) > MOST_TOKENS:
            found = found[: MOST_TOKENS // 2] + found[-MOST_TOKENS // 2 :]
        # SentencePiece counts from one lower than the model, and its 0 is the unknown piece.
        ids = [_START, *(piece + 1 if piece else _UNKNOWN for piece in found), _END]
        tokens = np.array(self._model.forward_batch([ids]).last_hidden_state)[0]
        return [self._pieces.id_to_piece(piece) if piece else "?" for piece in found], tokens


def unit(vector: Vector) -> Vector:
    return vector / (np.linalg.norm(vector) or 1)
