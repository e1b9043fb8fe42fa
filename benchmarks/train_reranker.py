"""Tunes the reranker of approved answers. `benchmarks.train` runs it last, and it can be run alone.

It learns from each practice question with its right answer, and with the wrong one that comes closest.
Only small low-rank changes are learned and stored. The bar is then set on the clinics of `validation/`.
"""

import re
import sys
from dataclasses import replace
from functools import cache, partial
from random import Random

import numpy as np
import torch
from sentencepiece import SentencePieceProcessor
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

from adapters.readers.learned.answers import Matcher
from adapters.readers.learned.encoder import PIECES, UNKNOWN
from adapters.readers.learned.reranker import HEAD_FILE, PROBE, Head, paired, trained_head
from adapters.readers.learned.source import EncoderSource, RerankerSource
from benchmarks.low_rank import padded, save_changes, tunable, tune
from benchmarks.practice import NONE, practice_clinics, validation_clinics
from benchmarks.train_reader import remembering
from domain.clinic import ENCODER, RERANKER

EPOCHS, BATCH = 2, 32
RIVAL = -3  # the score from which a second answer is worth learning from
OTHER_LANGUAGE = 0.1  # the share of pairs whose answer is in one language only
NEAR_MISSES_ANSWERED = 0.008  # under the aim of 1%, since new clinics vary around it
COMMONEST = 50_000
LATIN = re.compile(r"[ -~▁àâçéèêëîïôùûœÀÉÇ’€«»…]+")


def pairs(practice):
    """N-grams find the rivals, since the encoder would take half an hour over it."""
    matcher, answers = Matcher(None), tuple(practice.answers)
    for text, right in practice.questions:
        own = practice.near.get(text, NONE) if right == NONE else right
        if own != NONE:
            yield text, answers[own], own == right
        rivals = [each for each in matcher.judged(text, answers).items() if answers.index(each[0]) != own]
        yield from ((text, answer, False) for answer, score in rivals[:1] if own == NONE or score > RIVAL)


def kept_pieces(examples, encoder, folder):
    cutter = SentencePieceProcessor(model_file=str(folder / PIECES))
    common = (number + 1 for number in range(COMMONEST) if LATIN.fullmatch(cutter.id_to_piece(number)))
    texts = {text for question, answer, _ in examples for text in (question, answer.fr, answer.en)}
    met = (number for text in texts for number, _, _ in encoder.cut(text))
    return np.array(sorted({*range(UNKNOWN + 1), *common, *met}), np.uint32)


def train(model, examples, random):
    """Each example is the ids of a pair, and whether it fits."""
    steps = []
    for _ in range(EPOCHS):
        by_length = sorted(examples, key=lambda each: len(each[0]) + 8 * random.random())
        batches = [by_length[at : at + BATCH] for at in range(0, len(by_length), BATCH)]
        steps += random.sample(batches, len(batches))

    def loss(batch):
        logits = model(*padded([ids for ids, _ in batch])).logits[:, 0]
        return functional.binary_cross_entropy_with_logits(logits, torch.tensor([float(f) for _, f in batch]))

    tune(model, [partial(loss, batch) for batch in steps])


@torch.no_grad()
@torch.compiler.set_stance("force_eager")
def save(model, kept):
    save_changes(model, RerankerSource.changes_file())
    top = model.classifier
    hidden, output = (np.vstack([each.weight.T, each.bias]) for each in (top.dense, top.out_proj))
    probe = model.roberta(torch.tensor([kept[PROBE].tolist()])).last_hidden_state[0, 0].numpy()
    np.savez_compressed(HEAD_FILE, **vars(Head(kept, hidden, output[:, 0], probe)))
    trained_head.cache_clear()


class Barred:
    """The reranker under a bar that is being tried. It reads each pair once."""

    def __init__(self, reranker):
        self.bar, self._score = 0.0, cache(reranker.score)

    def score(self, *pair):
        return self._score(*pair) - self.bar


def set_bar(encoder, name):
    """Through the product's own matcher and 8-bit model."""
    source, matcher = RerankerSource(name), Matcher(encoder)
    source.prepare(progress=True)
    matcher.reranker = tried = Barred(reranker := source.load())
    misses = [
        (text, tuple(each.answers))
        for each in validation_clinics()
        for text, right in each.questions
        if right == NONE
    ]
    allowed, low, high = NEAR_MISSES_ANSWERED * len(misses), -1.0, 7.0
    while high - low > 0.05:
        tried.bar = (low + high) / 2
        answered = [each for each in misses if matcher.match(*each)]
        print(f"  at {tried.bar:.2f}: {len(answered)} near misses answered, for {allowed:.0f} allowed")
        if len(answered) > allowed:
            low, misses = tried.bar, answered  # a higher bar lets no others through
        else:
            high = tried.bar
    output = reranker.head.output.copy()
    output[-1] -= high
    np.savez_compressed(HEAD_FILE, **vars(replace(reranker.head, output=output)))


def main(encoder_name: str = ENCODER, name: str = RERANKER) -> None:
    torch.manual_seed(0)
    random, source = Random(0), EncoderSource(encoder_name)
    found = [pair for each in practice_clinics() for pair in pairs(each)]
    with remembering(source) as encoder:
        kept, examples = kept_pieces(found, encoder, source.cache / "model"), []
        for question, answer, fits in found:
            if answer.fr and answer.en and random.random() < 2 * OTHER_LANGUAGE:
                answer = answer.model_copy(update={random.choice(("fr", "en")): ""})
            examples.append((kept[paired(question, answer, encoder, kept)].tolist(), fits))
        print(f"{HEAD_FILE.name}: {len(examples)} pairs, {len(kept)} pieces", flush=True)
        train(model := tunable(AutoModelForSequenceClassification, name), examples, random)
        save(model, kept)
        set_bar(encoder, name)


if __name__ == "__main__":
    main(*sys.argv[1:])
