"""Trains the choice of approved answers. `benchmarks.train` runs it, and it can be run alone.

First a classifier of subjects and a count of their words. Then a judge of (question, answer) pairs, on the
practice clinics of `training/clinics/`. Each is seen through subjects learned without it, as a new clinic
would be.
"""

import sys
from collections import defaultdict
from dataclasses import asdict, replace
from functools import cache, partial

import numpy as np
from scipy import optimize, sparse, special

from adapters.readers.learned.classifier import weights_file
from adapters.readers.learned.encoder import unit
from adapters.readers.learned.fit import Gist, Scope, signs
from adapters.readers.learned.judge import Judge, Signs
from adapters.readers.learned.source import EncoderSource
from adapters.readers.learned.subjects import VOCABULARY_FILE, Subjects, Vocabulary, stem_hash
from benchmarks.practice import NONE, TRAINING, Example, by_subject, practice_clinics, unsorted_clinics
from benchmarks.train_reader import Ridge, listed, remembering
from domain.clinic import ENCODER
from domain.text import words

# With the encoder, this share of the practice clinics' near misses is under 1% of those of `validation/`.
NEAR_MISSES_ANSWERED = {"ngrams": 0.01, "encoder": 0.006}
# By the number of their file. The first eight have easy near misses, and set no bar.
USUAL = (*range(9, 21), *range(29, 41))
EXACTING = range(21, 29)  # half of their near misses ask for a detail that an answer on that subject omits
NETWORKS, WORD_UNITS, PAIR_UNITS, DECAY, STEPS = 4, 8, 16, 10, 100
FOLDS = 4


def common_examples() -> list[Example]:
    names = ["subjects", *(f"subjects/{file.stem}" for file in sorted(TRAINING.glob("subjects/*.toml")))]
    asked = [Example(text, frozenset([subject])) for name in names for text, subject in listed(name)]
    return asked + by_subject(TRAINING / "answers.toml").examples


class Learner:
    """Learns the subjects once, and can then forget any one clinic at little cost."""

    def __init__(self, common, clinics, vectors):
        examples = common + [each for one in clinics for each in one.examples]
        self._clinic = np.repeat(range(-1, len(clinics)), [len(common), *(len(c.examples) for c in clinics)])
        self._labels = sorted({label for each in examples for label in each.labels})
        truth = np.array([[label in each.labels for label in self._labels] for each in examples], np.float32)
        # 1 for a question that its clinic answers, -1 for a near miss, and 0 for any other text.
        places = [dict(each.questions) for each in clinics]
        met = [0] * len(common) + [
            (each.text in place) - 2 * (place.get(each.text) == NONE)
            for one, place in zip(clinics, places, strict=True)
            for each in one.examples
        ]
        met = np.array(met, np.float32)[:, None]
        # With few examples to a subject, spelling misleads more than it does for messages.
        self._ridge = Ridge([each.text for each in examples], vectors, gram_weight=0.5)
        tasks = (np.ones(len(examples), bool), truth), (met[:, 0] != 0, met)
        self._fits = [(rows, inv := self._ridge.inverse(rows), inv @ wanted[rows]) for rows, wanted in tasks]
        _, inverse, duals = self._fits[0]
        held_out = truth - duals / inverse.diagonal()[:, None]
        self._slope = optimize.minimize_scalar(
            lambda slope: -(special.log_softmax(slope * held_out, axis=1) * truth).sum(), bounds=(1, 50)
        ).x
        self._stems = [{*map(stem_hash, words(each.text))} for each in examples]
        self._counted = np.c_[np.ones_like(met), met > 0, truth].astype(np.uint16)

    def subjects(self, without=None) -> Subjects:
        forgotten, columns = self._clinic == without, []
        for rows, inverse, duals in self._fits:
            out = forgotten[rows]
            columns.append(np.zeros((len(rows), duals.shape[1]), np.float32))
            columns[-1][rows] = duals - inverse[:, out] @ np.linalg.solve(inverse[out][:, out], duals[out])
        labels = [*self._labels, "usual"]
        exact = self._ridge.classifier(labels, np.hstack(columns), self._slope, np.zeros(len(labels)))
        texts = defaultdict(list)
        for at in np.flatnonzero(~forgotten):
            for each in self._stems[at]:
                texts[each].append(at)
        counts = [self._counted[texts[each]].sum(axis=0) for each in sorted(texts)]
        vocabulary = Vocabulary(np.array(sorted(texts), np.uint32), np.array(counts, np.uint16))
        return Subjects(_rounded(exact), vocabulary)


def _rounded(exact):
    """Coarsely, to keep the file small."""
    rounded = replace(
        exact,
        by_ngram=np.rint(exact.by_ngram / 8).astype(np.int8),
        scale=exact.scale * 8,
        examples=np.rint(exact.examples / 10).astype(np.int8),
        by_example=np.rint(exact.by_example).astype(np.int16),
    )
    # Every text is a little like every example, so their errors add up to much the same shift for all.
    sample = [unit(each.astype(np.float32)) for each in exact.examples[::100]]
    shifts = [exact.logits("", each) - rounded.logits("", each) for each in sample]
    return replace(rounded, bias=np.mean(shifts, axis=0)) if shifts else rounded


def pairs(practice, subjects, encoder) -> list[dict[int, Signs]]:
    """For each question, its signs with each answer that it touches."""
    gist = cache(partial(Gist, subjects=subjects, encoder=encoder))
    scopes = {at: Scope.of(answer, gist) for at, answer in enumerate(practice.answers)}
    return [signs(gist(text), scopes) for text, _ in practice.questions]


def judge(seen) -> Judge:
    """`seen` holds clinics, each with its pairs."""
    cases = [
        (pair, at == right)
        for practice, found in seen
        for (_, right), by_answer in zip(practice.questions, found, strict=True)
        for at, pair in by_answer.items()
    ]
    truth = np.array([fits for _, fits in cases], np.float32)
    whole, from_whole = _standardised(np.array([pair.whole for pair, _ in cases]))
    by_word, from_words = _standardised(np.concatenate([pair.by_word for pair, _ in cases]))
    lengths = np.array([len(pair.by_word) for pair, _ in cases])
    shares = np.repeat(lengths**-0.5, lengths).astype(np.float32)
    pool = sparse.csr_array((shares, np.arange(len(shares)), np.r_[0, lengths.cumsum()]))
    width = WORD_UNITS + whole.shape[1]
    ends = np.cumsum([by_word.shape[1] * WORD_UNITS, width * PAIR_UNITS, PAIR_UNITS + width])

    def layers(weights):
        first, second, output = np.split(weights.astype(np.float32), ends[:-1])
        return first.reshape(-1, WORD_UNITS), second.reshape(-1, PAIR_UNITS), output

    def loss(weights):
        first, second, output = layers(weights)
        weighed = (by_word @ first).clip(0)
        inputs = np.hstack([pool @ weighed, whole])
        hidden = np.tanh(inputs @ second)
        logits = hidden @ output[:PAIR_UNITS] + inputs @ output[PAIR_UNITS:]
        error = special.expit(logits) - truth
        at_hidden = np.outer(error, output[:PAIR_UNITS]) * (1 - hidden**2)
        at_pool = at_hidden @ second[:WORD_UNITS].T + np.outer(error, output[PAIR_UNITS:][:WORD_UNITS])
        at_words = (pool.T @ at_pool) * (weighed > 0)
        slopes = by_word.T @ at_words, inputs.T @ at_hidden, error @ hidden, error @ inputs
        cost = (np.logaddexp(0, logits) - truth * logits).sum(dtype=float) + DECAY * weights @ weights / 2
        return cost, np.concatenate([each.ravel() for each in slopes]) + DECAY * weights

    networks = []
    for start in np.random.default_rng(0).normal(0, 0.1, (NETWORKS, ends[-1])):
        found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
        first, second, output = layers(found.x)
        for layer in (second, output):
            layer[-len(from_whole) :] = from_whole @ layer[-len(from_whole) :]
        networks.append((from_words @ first, second, output))
    return Judge(*map(np.array, zip(*networks, strict=True)))


def _standardised(figures):
    """With a last column of ones. Also the matrix that does it, which is then folded into the weights."""
    spread = figures.std(axis=0) + 1e-6
    matrix = np.diag(np.r_[1 / spread, 1]).astype(np.float32)
    matrix[-1, :-1] = -figures.mean(axis=0) / spread
    return np.c_[figures, np.ones(len(figures), np.float32)] @ matrix, matrix


def left_out_scores(seen):
    """By others' judges: for each clinic's paraphrases, questions with a keyword and near misses."""
    found, hard = defaultdict(list), sorted(number - 1 for number in (*USUAL, *EXACTING))
    for fold in (hard[start::FOLDS] for start in range(FOLDS)):
        theirs = judge([each for at, each in enumerate(seen) if at not in fold])
        for place in fold:
            practice, by_question = seen[place]
            for (text, right), by_answer in zip(practice.questions, by_question, strict=True):
                scores = [(theirs.score(pair), at) for at, pair in by_answer.items()]
                best, chosen = max(scores, default=(-99, NONE))
                if right == NONE:
                    found[place + 1, "near misses"].append(best)
                else:
                    kind = "with a keyword" if practice.answers[right].has_keyword(text) else "paraphrases"
                    found[place + 1, kind].append(best if chosen == right else -99)
    return lambda kind, numbers: np.concatenate([found[number, kind] for number in numbers])


def strict_judge(seen, answered) -> Judge:
    """Its bias is set so that few near misses score over 0 in a clinic that it has not seen."""
    scores = left_out_scores(seen)
    missed = scores("near misses", USUAL)
    for share in (0.005, 0.01, 0.015, 0.02, 0.03):
        bar = np.quantile(missed, 1 - share)
        print(
            f"  {share:.1%} of near misses: {np.mean(scores('paraphrases', USUAL) > bar):.1%} of "
            f"paraphrases, {np.mean(scores('with a keyword', USUAL) > bar):.1%} of questions with a keyword, "
            f"{np.mean(scores('near misses', EXACTING) > bar):.1%} of the exacting near misses"
        )
    found = judge(seen)
    found.output[:, -1] -= np.quantile(missed, 1 - answered)
    return found


def main(encoder_name: str = ENCODER) -> None:
    common = common_examples()
    clinics = practice_clinics("*.toml")
    texts = [each.text for examples in (common, *(one.examples for one in clinics)) for each in examples]
    with remembering(EncoderSource(encoder_name)) as encoder:
        train(common, clinics, None, None)
        train(common, clinics, {text: encoder.encode(text) for text in texts}, encoder)


def train(common, clinics, vectors, encoder) -> None:
    learner = Learner(common, clinics, vectors)
    subjects = learner.subjects()
    subjects.classifier.save(file := weights_file("subjects", bool(encoder)))
    np.savez_compressed(VOCABULARY_FILE, **asdict(subjects.vocabulary))
    print(f"{file.name}: {file.stat().st_size // 1024} kB. With clinics left out:")
    seen = [(each, pairs(each, learner.subjects(at), encoder)) for at, each in enumerate(clinics)]
    # Many of their subjects are unknown, which teaches the judge to go by meaning there.
    others = unsorted_clinics(for_judge=True) if encoder else []
    seen += [(each, pairs(each, subjects, encoder)) for each in others]
    strict = strict_judge(seen, NEAR_MISSES_ANSWERED["encoder" if encoder else "ngrams"])
    np.savez(weights_file("judge", bool(encoder)), **asdict(strict))


if __name__ == "__main__":
    main(*sys.argv[1:])
