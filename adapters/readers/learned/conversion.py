"""Turns a BERT checkpoint into an 8-bit CTranslate2 model, since its own converter needs torch."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec
from numpy.typing import NDArray
from safetensors import safe_open

from adapters.readers.learned.classifier import Vector
from adapters.readers.learned.encoder import CHECKPOINT, CONFIG, UNKNOWN

_WORDS = "embeddings.word_embeddings.weight"
_ROWS_AT_ONCE = 4096  # the whole table of words, in floats, would not fit a small server


@dataclass(frozen=True, eq=False)
class Tuning:
    """What our training changes in a checkpoint."""

    prefix: str = ""  # of its tensors' names
    first_position: int = 0
    pieces: NDArray[np.uint32] | None = None  # the only ones to keep, in order
    # The product of a tensor's `.up` and `.down` is added to it.
    changes: Mapping[str, Vector] = field(default_factory=dict)

    def apply(self, name: str, tensor: Vector) -> Vector:
        up = self.changes.get(f"{name}.up")
        return tensor if up is None else tensor + up @ self.changes[f"{name}.down"]


def convert(source: Path, target: Path, tuning: Tuning) -> None:
    config = json.loads((source / CONFIG).read_text("utf-8"))
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
    )
    _fill(encoder, source / CHECKPOINT, tuning)
    model = TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    tokens = [str(number) for number in range(len(encoder.embeddings[0].weight))]
    model.register_vocabulary(tokens)
    model.config.unk_token = tokens[UNKNOWN]
    model.validate()
    # The model is given ids. A token for each, which only the check above wants, would take 24 MB.
    model.register_vocabulary(tokens[: UNKNOWN + 1])
    model.optimize()
    model.save(str(target))


def _fill(encoder: TransformerEncoderSpec, checkpoint: Path, tuning: Tuning) -> None:
    def tensor(name: str, rows: slice = slice(None)) -> Any:
        """The file is mapped, and what has been read of it stays in memory until it is closed."""
        with safe_open(checkpoint, "np") as file:
            return tuning.apply(name, file.get_slice(tuning.prefix + name)[rows])

    def linear(spec: Any, *names: str) -> None:
        spec.weight, spec.weight_scale = _quantised(
            np.concatenate([tensor(f"{name}.weight") for name in names])
        )
        spec.bias = np.concatenate([tensor(f"{name}.bias") for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = tensor(f"{name}.LayerNorm.weight"), tensor(f"{name}.LayerNorm.bias")

    encoder.scale_embeddings = False
    with safe_open(checkpoint, "np") as file:
        count, width = file.get_slice(tuning.prefix + _WORDS).get_shape()
    words = encoder.embeddings[0]
    words.weight, words.weight_scale = np.empty((count, width), np.int8), np.empty(count, np.float32)
    for start in range(0, count, _ROWS_AT_ONCE):
        rows = slice(start, min(start + _ROWS_AT_ONCE, count))
        words.weight[rows], words.weight_scale[rows] = _quantised(tensor(_WORDS, rows))
    if tuning.pieces is not None:
        words.weight, words.weight_scale = words.weight[tuning.pieces], words.weight_scale[tuning.pieces]
    # Every token is of type 0, so that row is added to the positions once and for all.
    positions = tensor("embeddings.position_embeddings.weight")[tuning.first_position :]
    encoder.position_encodings.encodings = positions + tensor("embeddings.token_type_embeddings.weight")[0]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at, attention = f"encoder.layer.{number}", layer.self_attention
        linear(attention.linear[0], *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(attention.linear[1], f"{at}.attention.output.dense")
        norm(attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")


def _quantised(rows: Vector) -> tuple[NDArray[np.int8], Vector]:
    scales = 127 / np.abs(rows).max(axis=1).clip(min=1e-6)
    return np.rint(rows * scales[:, None]).astype(np.int8), scales
