"""Reads a message in order, which a mean of its words cannot: "jeudi, pas mardi" is not "mardi, pas jeudi".

A few small bidirectional LSTMs run over the encoder's vectors, and their logits are averaged.
`benchmarks/train_network.py` fits them.
"""

from dataclasses import dataclass
from functools import cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from adapters.readers.learned.classifier import WEIGHTS, Vector
from adapters.readers.learned.encoder import Pieces
from adapters.readers.marks import Marks
from domain.text import fold

NETWORK_FILE = WEIGHTS / "network.npz"
ROWS = 8192


def rows(pieces: Pieces) -> list[int]:
    """The encoder blurs small words such as "sauf", so each spelling has features of its own too."""
    return [crc32(fold(each).encode()) % ROWS for each in pieces.spelling]


@dataclass(frozen=True, eq=False)
class Networks:
    """The first axis of each array is the network. The last row of a layer is its bias."""

    by_spelling: NDArray[np.float16]  # network × row of `rows` × feature
    entry: Vector
    gates: Vector  # network × direction × input × gate
    memory: Vector  # network × direction × state × gate
    by_message: Vector
    by_piece: Vector  # the verdicts on a time, then whether a treatment is only told

    def read(self, pieces: Pieces) -> tuple[Vector, Marks]:
        """The logit of each of the message's labels, and its marks."""
        spelt = self.by_spelling[:, rows(pieces)]
        inputs = np.concatenate([np.tile(pieces.own, (len(spelt), 1, 1)), spelt], axis=2)
        states = self._states(_through(self.entry, inputs).clip(0))
        mean = np.tile(pieces.vectors.mean(axis=0), (len(states), 1))
        whole = _through(self.by_message, np.hstack([states.max(axis=1), mean])[:, None])
        each = _through(self.by_piece, states).mean(axis=0)
        return whole.mean(axis=(0, 1)), Marks(pieces.spans, each[:, :-1], each[:, -1])

    def _states(self, inputs: Vector) -> Vector:
        fed = _through(self.gates, np.stack([inputs, inputs[:, ::-1]], axis=1))
        state = cell = np.zeros(self.memory.shape[:-1], np.float32)
        states = []
        for step in np.moveaxis(fed, 2, 0):
            take, keep, new, give = np.split(step + np.einsum("nds,ndsg->ndg", state, self.memory), 4, axis=2)
            cell = _gate(keep) * cell + _gate(take) * np.tanh(new)
            states.append(state := _gate(give) * np.tanh(cell))
        forward, backward = np.stack(states, axis=2).swapaxes(0, 1)
        return np.concatenate([forward, backward[:, ::-1]], axis=2)


def _through(layer: Vector, inputs: Vector) -> Vector:
    outputs: Vector = np.einsum("...pi,...io->...po", inputs, layer[..., :-1, :]) + layer[..., -1:, :]
    return outputs


def _gate(logits: Vector) -> Vector:
    opening: Vector = (1 + np.tanh(logits / 2)) / 2
    return opening


@cache
def trained_networks() -> Networks:
    with np.load(NETWORK_FILE, allow_pickle=False) as arrays:
        layers = {name: arrays[name].astype(np.float32) for name in arrays if name != "by_spelling"}
        return Networks(arrays["by_spelling"], **layers)
