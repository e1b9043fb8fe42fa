"""Trains the judge of time phrases' roles: `uv run python -m benchmarks.train_roles`.

It learns from the model-labelled messages of tests/data/, never from the `test/` folder, and from messages
made up of the clauses in tests/data/grammar/roles.toml. The same files give the same weights.
"""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
from scipy import optimize, sparse

from adapters.readers.builtin.times import judge
from adapters.readers.builtin.times.clues import RULE
from adapters.readers.builtin.times.judge import Verdict
from benchmarks import role_examples

WIDTHS = {"message": 1, "phrase": len(Verdict), "pair": len(Verdict) ** 2}
RIDGE = 0.25
# The rules were written from most of these messages, and so look surer here than they are on new ones.
# Each message is therefore learned a second time with their opinion hidden.
BLIND = 1.0


class Batch:
    """The examples that have the same number of phrases, each with and without the rules' opinion."""

    def __init__(self, examples, columns):
        self.count, self.size = len(examples[0].barred), 2 * len(examples)
        self.clues = {name: _matrix(examples, name, columns[name]) for name in WIDTHS}
        self.barred = np.array([each.barred for each in examples] * 2)
        self.weights = np.outer([1, BLIND], [each.weight for each in examples]).ravel()
        self.right = [(row, *way) for row, each in enumerate(examples * 2) for way in each.right]
        self.right = tuple(np.array(self.right).T)

    def loss(self, tables):
        """Minus the log of the chance of a right reading, and its slope for each table."""
        whole, own, pairs = (
            (self.clues[name] @ tables[name]).reshape(self.size, -1, width) for name, width in WIDTHS.items()
        )
        odds = judge.chances(whole, own + self.barred, pairs)
        rows = self.right[0]
        right = np.bincount(rows, odds[self.right]) + 1e-300
        odds[self.right] -= odds[self.right] / right[rows]
        odds *= self.weights.reshape(-1, *[1] * self.count)
        axes = list(range(self.count + 1))
        slopes = {
            "message": [odds[judge.nothing_wanted(self.count)].sum(axis=tuple(axes[1:]))],
            "phrase": [np.einsum(odds, axes, [0, axis]) for axis in axes[1:]],
            "pair": [np.einsum(odds, axes, [0, *pair]) for pair in combinations(axes[1:], 2)],
        }
        return -self.weights @ np.log(right), {
            name: self.clues[name].T @ np.stack(found, axis=1).reshape(-1, WIDTHS[name])
            for name, found in slopes.items()
            if found
        }


def _matrix(examples, name, columns):
    rows = [
        [columns[clue] for clue in clues if clue in columns and not (blind and clue.startswith(RULE))]
        for blind in (False, True)
        for each in examples
        for clues in each.clues[name]
    ]
    places = [column for row in rows for column in row]
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(places)), places, starts), shape=(len(rows), len(columns)))


def fit(examples):
    """The arrays of the weights file."""
    columns, groups = {}, defaultdict(list)
    for name in WIDTHS:
        met = Counter(clue for each in examples for clue in set().union(*each.clues[name]))
        columns[name] = {clue: at for at, clue in enumerate(sorted(c for c in met if met[c] > 1))}
    for each in examples:
        groups[len(each.barred)].append(each)
    batches = [Batch(group, columns) for group in groups.values()]
    ends = np.cumsum([len(columns[name]) * width for name, width in WIDTHS.items()])

    def unpacked(flat):
        parts = zip(WIDTHS, np.split(flat, ends[:-1]), strict=True)
        return {name: part.reshape(-1, WIDTHS[name]) for name, part in parts}

    def loss(flat):
        total, slope = RIDGE * flat @ flat, 2 * RIDGE * flat
        for batch in batches:
            lost, slopes = batch.loss(unpacked(flat))
            total += lost
            for name, found in slopes.items():
                unpacked(slope)[name] += found
        return total, slope

    best = optimize.minimize(loss, np.zeros(ends[-1]), jac=True, method="L-BFGS-B", options={"maxiter": 80})
    arrays = {name: table.astype(np.float16) for name, table in unpacked(best.x).items()}
    for name, clues in columns.items():
        arrays[f"{name}_clues"] = np.frombuffer("\n".join(clues).encode(), np.uint8)
    return arrays


def main():
    examples = role_examples.examples()
    np.savez_compressed(judge.WEIGHTS, **fit(examples))
    print(f"{len(examples)} messages -> {judge.WEIGHTS.name}")


if __name__ == "__main__":
    main()
