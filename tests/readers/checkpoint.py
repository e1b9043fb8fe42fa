"""A tiny BERT of random weights, in the files that the model hub gives."""

import json

import numpy as np
from safetensors.numpy import save_file
from sentencepiece import SentencePieceTrainer

WIDTH, WORDS = 16, 64


def write_checkpoint(folder):
    folder.mkdir()
    layer, embeddings = "encoder.layer.0", {"word": WORDS, "position": 128, "token_type": 2}
    linear = [f"attention.self.{part}" for part in ("query", "key", "value")]
    linear += ["attention.output.dense", "intermediate.dense", "output.dense"]
    norms = ("embeddings", f"{layer}.attention.output", f"{layer}.output")
    shapes = {f"embeddings.{name}_embeddings.weight": (rows, WIDTH) for name, rows in embeddings.items()}
    shapes |= {f"{layer}.{name}.weight": (WIDTH, WIDTH) for name in linear}
    shapes |= {f"{layer}.{name}.bias": (WIDTH,) for name in linear}
    shapes |= {f"{name}.LayerNorm.{part}": (WIDTH,) for name in norms for part in ("weight", "bias")}
    random = np.random.default_rng(0)
    tensors = {name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    save_file(tensors, folder / "model.safetensors")
    config = {"num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12, "vocab_size": WORDS}
    (folder / "config.json").write_text(json.dumps(config))
    with (folder / "sentencepiece.bpe.model").open("wb") as pieces:
        SentencePieceTrainer.train(
            sentence_iterator=iter(["bonjour"]), model_writer=pieces, model_type="char", minloglevel=2
        )
