"""Turns a text into a vector that stands for its meaning, whatever its language."""

from pathlib import Path

import numpy as np

from adapters.readers.learned.classifier import Vector

CONFIG, CHECKPOINT, PIECES = "config.json", "model.safetensors", "sentencepiece.bpe.model"
MOST_TOKENS = 126  # what the model was trained on; a longer text keeps its start and its end
_START, _END, _UNKNOWN = 0, 2, 3


class Encoder:
    def __init__(self, folder: Path) -> None:
        """`folder` holds a converted model."""
        import ctranslate2
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_file=str(folder / PIECES))
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)

    def encode(self, text: str) -> Vector:
        """The mean of its tokens' vectors, of length 1."""
        # SentencePiece counts from one lower than the model, and its 0 is the unknown piece.
        ids = [
            piece + 1 if piece else _UNKNOWN for piece in self._pieces.encode(text.encode(errors="ignore"))
        ]
        if len(ids) > MOST_TOKENS:
            ids = ids[: MOST_TOKENS // 2] + ids[-MOST_TOKENS // 2 :]
        tokens = np.array(self._model.forward_batch([[_START, *ids, _END]]).last_hidden_state)[0]
        mean: Vector = tokens.mean(axis=0)
        return mean / np.linalg.norm(mean)
