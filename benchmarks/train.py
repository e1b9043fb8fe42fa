"""Trains all that the readers have learned.

uv run --with torch --with transformers python -m benchmarks.train [ENCODER [RERANKER]]

It learns from the model-labelled messages of tests/data/, never from the `test/` folder. Every use of chance
is seeded, so on one machine the same files give the same weights.
"""

import sys

from benchmarks import train_answers, train_encoder, train_network, train_reader, train_reranker, train_roles

if __name__ == "__main__":
    train_roles.main()
    train_reader.main()
    train_encoder.main(*sys.argv[1:2])
    train_network.main(*sys.argv[1:2])
    train_answers.main(*sys.argv[1:2])
    train_reranker.main(*sys.argv[1:])
