"""Trains the classifier of messages by their n-grams. `benchmarks.train` runs it, and it can be run alone.

It learns from the model-labelled messages of tests/data/language/, never from its `test/` folder.
"""

import json
import re
import shelve
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.sparse.linalg import lsqr

from adapters.readers.learned.classifier import (
    EXAMPLE_UNIT,
    Classifier,
    Vector,
    likeness,
    ngrams,
    weigh,
    weights_file,
)
from adapters.readers.learned.encoder import Encoder
from adapters.readers.learned.source import EncoderSource
from benchmarks.practice import CONSENT, DATA, Example

RIDGE = 0.25
FOLDS = 5
SPECIALITIES = ("physiotherapy", "specialities")
HEALTH = ("health", "urgent", "despair", "past_injury")
REQUESTS = ("book", "move", "cancel", "list", "wait", "question", "human", "late", "other_person")
REQUESTS += ("stop", "chat")
LABELS = (*HEALTH, *REQUESTS, *CONSENT)


def listed(name: str) -> Iterator[tuple[str, str]]:
    for labels, lines in tomllib.loads((DATA / "training" / f"{name}.toml").read_text("utf-8")).items():
        yield from ((text, labels) for text in lines.splitlines())


def unmarked(line: str) -> tuple[str, list[tuple[range, str]]]:
    """The text of "pas {r:jeudi}", and where each mark stands in it."""
    text, marks = "", []
    for words, mark, marked in re.findall(r"([^{]*)(?:\{(\w):([^}]*)\})?", line):
        text += words + marked
        marks += [(range(len(text) - len(marked), len(text)), mark)] * bool(mark)
    return text, marks


def messages() -> list[Example]:
    lines = (line for file in sorted(DATA.glob("*.jsonl")) for line in file.read_text("utf-8").splitlines())
    rows = [(case["text"], case["acts"], case.get("awaiting")) for case in map(json.loads, lines)]
    for name in ("health", "alarms", "requests", "asides", "stories", "contrasts", "borders", *SPECIALITIES):
        rows += [(text, labels.split(), None) for text, labels in listed(name)]
    for name in ("consent", "replies"):
        rows += [(text, labels.split(), "confirmation") for text, labels in listed(name)]
    for line, labels in listed("marked"):
        text = unmarked(line)[0]
        rows.append((text, [], "time") if labels == "answer" else (text, labels.split(), None))
    # The lines that end in a full stop are typical answers.
    rows += [(text, ["question"], None) for text, _ in listed("subjects") if not text.endswith(".")]
    rows += [(text, ["question"], None) for text, _ in listed("questions")]
    # A message of the batches that is listed again takes its finer labels.
    rows = list({(text, awaiting): (text, labels, awaiting) for text, labels, awaiting in rows}.values())
    return [
        Example(text, frozenset(labels + ["health"] * _complains(labels)), awaiting)
        for text, labels, awaiting in rows
    ]


def _complains(labels: list[str]) -> bool:
    return "past_injury" not in labels and ("urgent" in labels or "medical" in labels)


@contextmanager
def remembering(source: EncoderSource) -> Iterator[Encoder]:
    """An encoder that reads each text once, and keeps the result in its cache for the next run."""
    source.prepare(progress=True)
    encoder = source.load(any_model=True)
    with shelve.open(source.cache / "training") as kept:
        read = encoder.pieces
        encoder.pieces = lambda text: kept[text] if text in kept else kept.setdefault(text, read(text))
        yield encoder


class Ridge:
    """Kernel ridge regression, on the n-grams of some texts and on their vectors if there are any."""

    def __init__(self, texts: Sequence[str], vectors: dict[str, Vector] | None, gram_weight: float) -> None:
        self._known, self._rarity, grams = _tf_idf(texts)
        self._grams = gram_weight * grams
        self._unweighed, self._landmarks = grams, np.zeros((0, 0), np.int8)
        self._exact = exact = np.array([vectors[text] for text in texts]) if vectors else None
        if vectors:
            self._landmarks = np.rint(127 * exact / np.abs(exact).max(axis=1, keepdims=True)).astype(np.int8)

    @cached_property
    def _kernel(self):
        kernel = (self._grams @ self._unweighed.T).toarray()
        return kernel if self._exact is None else kernel + likeness(self._exact @ self._exact.T)

    def by_ngrams(self, rows, truth):
        """Every text's score, learned from these rows. It needs no kernel, which would be too large."""
        return self._grams @ lsqr(self._grams[rows], truth[rows], damp=RIDGE**0.5, atol=1e-5, btol=1e-5)[0]

    def inverse(self, rows):
        ridged = self._kernel[np.ix_(rows, rows)].astype(np.float32)
        ridged[np.diag_indices_from(ridged)] += RIDGE
        return linalg.inv(ridged, assume_a="pos", overwrite_a=True)

    def classifier(self, labels, duals, slope, bias) -> Classifier:
        by_ngram = (self._grams.T @ duals) * slope
        scale = np.abs(by_ngram).max(axis=0).clip(min=1e-9) / 127
        return Classifier(
            np.array(labels),
            self._known,
            self._rarity,
            np.rint(by_ngram / scale).astype(np.int8),
            scale.astype(np.float32),
            self._landmarks,
            (duals * slope / EXAMPLE_UNIT)[: len(self._landmarks)].astype(np.float32),
            bias.astype(np.float32),
        )


def train(examples: Sequence[Example], labels: Sequence[str]) -> tuple[Classifier, Vector]:
    """Also gives each example's logits as if it had been left out of training."""
    ridge = Ridge([example.text for example in examples], None, gram_weight=1)
    truth = np.array([[label in each.labels for label in labels] for each in examples], np.float32)
    taught = np.array([[each.teaches(label) for label in labels] for each in examples])
    duals, held_out = np.zeros_like(truth), np.zeros_like(truth)
    folds = np.arange(len(examples)) % FOLDS
    for at, (rows, wanted) in enumerate(zip(taught.T, truth.T, strict=True)):
        duals[rows, at] = (wanted - ridge.by_ngrams(rows, wanted))[rows] / RIDGE
        for left_out in (folds == fold for fold in range(FOLDS)):
            held_out[left_out, at] = ridge.by_ngrams(rows & ~left_out, wanted)[left_out]
    slope, bias = _each_of(held_out, truth, taught)
    return ridge.classifier(labels, duals, slope, bias), np.where(taught, held_out * slope + bias, np.nan)


def _tf_idf(texts):
    counts = [ngrams(text) for text in texts]
    texts_with = Counter(each for found in counts for each in found)
    known = np.array(sorted(each for each, count in texts_with.items() if count > 1), np.uint32)
    rarity = np.array([1 + np.log(len(texts) / texts_with[each]) for each in known.tolist()], np.float32)
    unseen = rarity.max()
    places, values = zip(*(weigh(found, known, rarity, unseen) for found in counts), strict=True)
    rows = np.concatenate(values), np.concatenate(places), np.cumsum([0, *map(len, places)])
    return known, rarity, sparse.csr_array(rows, (len(texts), len(known)))


def _each_of(held_out, truth, taught):
    """For each label, the line that turns held-out scores into the logits of true probabilities."""

    def loss(line, scores, signs):
        return np.logaddexp(0, -signs * (line[0] * scores + line[1])).sum() + 0.01 * line[0] ** 2

    columns = zip(held_out.T.astype(float), 2 * truth.T - 1, taught.T, strict=True)
    lines = [
        optimize.minimize(loss, [10, -5], (scores[rows], signs[rows])).x for scores, signs, rows in columns
    ]
    return np.array(lines).T


def main() -> None:
    examples = messages()
    classifier, held_out = train(examples, LABELS)
    classifier.save(file := weights_file("messages", encoded=False))
    found = np.nan_to_num(held_out) > 0
    true = np.array([[label in each.labels for label in LABELS] for each in examples]) & ~np.isnan(held_out)
    hits = (found & true).sum()
    print(
        f"{file.name}: {len(examples)} examples, {file.stat().st_size // 1024} kB. "
        f"A fifth left out at a time: precision {hits / found.sum():.1%}, recall {hits / true.sum():.1%}"
    )


if __name__ == "__main__":
    main()
