"""Trains the choice of approved answers. `benchmarks.train_reader` runs it, and it can be run alone.

First a classifier of subjects. Then a judge of (question, answer) pairs, on the practice clinics of
`training/clinics/`. Each is seen through a classifier trained without it, as a new clinic would be.
"""

import sys
import tomllib
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from scipy import optimize, special

from adapters.readers.learned.classifier import weights_file
from adapters.readers.learned.fit import Gist, Scope
from adapters.readers.learned.source import EncoderSource
from benchmarks.train_reader import DATA, Example, listed, meanings, train
from domain.clinic import ENCODER, Answer

TRAINING = DATA / "training"
NEAR_MISSES_ANSWERED = 0.015  # by the judge; some of those are medical, and stopped for that
NONE = -1


@dataclass(frozen=True)
class Clinic:
    answers: list[Answer]
    questions: list[tuple[str, int]]  # each with the place of its answer, or NONE
    examples: list[Example]


def clinic(file) -> Clinic:
    written, answers, questions, examples = tomllib.loads(file.read_text("utf-8")), [], [], []
    by_answer = {NONE: written.get("near_misses", {})}
    for at, each in enumerate(written["answers"]):
        answers.append(Answer(keywords=each["keywords"], fr=each["fr"], en=each["en"]))
        examples += [Example(each[language], frozenset(each["subjects"])) for language in ("fr", "en")]
        by_answer[at] = each.get("asked", {})
    for at, by_subject in by_answer.items():
        for subject, lines in by_subject.items():
            questions += [(text, at) for text in lines.splitlines()]
            examples += [Example(text, frozenset([subject])) for text in lines.splitlines()]
    return Clinic(answers, questions, examples)


def common_examples() -> list[Example]:
    names = ["subjects", *(f"subjects/{file.stem}" for file in sorted(TRAINING.glob("subjects/*.toml")))]
    asked = [Example(text, frozenset([subject])) for name in names for text, subject in listed(name)]
    return asked + clinic(TRAINING / "answers.toml").examples


def subjects(examples, vectors):
    """Rounded coarsely, to keep the file small."""
    labels = sorted({label for each in examples for label in each.labels})
    exact, _ = train(examples, labels, vectors, exclusive=True)
    return replace(
        exact,
        by_ngram=np.rint(exact.by_ngram / 8).astype(np.int8),
        scale=exact.scale * 8,
        examples=np.rint(exact.examples / 12).astype(np.int8),
        by_example=np.rint(exact.by_example * 6) / 6 + 0,  # "+ 0" leaves no negative zero
    )


def pairs(practice, classifier, encoder):
    """The signs of every pair (question × answer × sign), and which pairs belong together."""
    gist = cache(partial(Gist, subjects=classifier, encoder=encoder))
    scopes = [Scope.of(answer, gist) for answer in practice.answers]
    signs = [[[*scope.signs(gist(text)).values()] for scope in scopes] for text, _ in practice.questions]
    return np.array(signs), np.array([[at] for _, at in practice.questions]) == np.arange(len(scopes))


def judge(clinics):
    """Logistic regression: a weight for each sign, then the bias."""
    signs = np.concatenate([each.reshape(-1, each.shape[-1]) for each, _ in clinics])
    truth = np.concatenate([fits.ravel() for _, fits in clinics])
    mean, spread = signs.mean(axis=0), signs.std(axis=0) + 1e-6
    inputs = np.c_[(signs - mean) / spread, np.ones(len(signs))]

    def loss(weights):
        logits = inputs @ weights
        error = (np.logaddexp(0, logits) - truth * logits).sum() + weights @ weights / 2
        return error, inputs.T @ (special.expit(logits) - truth) + weights

    found = optimize.minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
    return np.r_[found[:-1] / spread, found[-1] - found[:-1] @ (mean / spread)]


def strict_judge(clinics):
    """Its bias is set so that few near misses score over 0, each clinic being judged by the others."""
    right, missed = [], []
    for left_out, (signs, fits) in enumerate(clinics):
        weights = judge(clinics[:left_out] + clinics[left_out + 1 :])
        scores = signs @ weights[:-1] + weights[-1]
        best, answered = scores.max(axis=1), fits.any(axis=1)
        right += [*np.where(scores.argmax(axis=1) == fits.argmax(axis=1), best, -np.inf)[answered]]
        missed += [*best[~answered]]
    bar, weights = np.quantile(missed, 1 - NEAR_MISSES_ANSWERED), judge(clinics)
    weights[-1] -= bar
    return weights, np.mean(np.array(right) > bar)


def main(encoder_name: str = ENCODER) -> None:
    source, common = EncoderSource(encoder_name), common_examples()
    clinics = [clinic(file) for file in sorted(TRAINING.glob("clinics/*.toml"))]

    def without(left_out):
        return common + [each for other in clinics if other is not left_out for each in other.examples]

    encoded = meanings([each.text for each in without(None)], source), source.load(any_model=True)
    for vectors, encoder in ((None, None), encoded):
        weights, answered = strict_judge(
            [pairs(each, subjects(without(each), vectors), encoder) for each in clinics]
        )
        np.savez(weights_file("judge", bool(encoder)), weights=weights)
        subjects(without(None), vectors).save(file := weights_file("subjects", bool(encoder)))
        print(
            f"{file.name}: {len(without(None))} examples, {file.stat().st_size // 1024} kB. "
            f"Each clinic left out in turn: {answered:.1%} of questions get their answer, "
            f"and {NEAR_MISSES_ANSWERED:.1%} of near misses get one"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
