"""Tunes the reranker of approved answers. `benchmarks.train` runs it last, and it can be run alone.

It learns from each practice question with its right answer, and with the wrong one that the judge likes best.
Only small low-rank changes are learned and stored. The bar is then set on the clinics of `validation/`.
"""

import json
import re
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import torch
from sentencepiece import SentencePieceProcessor
from torch import nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

from adapters.readers.learned.answers import HOPELESS, Matcher
from adapters.readers.learned.encoder import PIECES, UNKNOWN
from adapters.readers.learned.reranker import CHANGES_FILE, HEAD_FILE, PROBE, Head, paired, trained_head
from adapters.readers.learned.source import EncoderSource, RerankerSource
from benchmarks.train_answers import NONE, TRAINING, Clinic, clinic
from benchmarks.train_reader import remembering
from domain.clinic import ENCODER, RERANKER, Answer

FROZEN, RANK, EPOCHS, BATCH, RATE = 4, 16, 2, 16, 7e-4
OTHER_LANGUAGE = 0.1  # the share of pairs whose answer is in one language only
WEIGHT = 0.6  # of its log-odds, against the judge's
NEAR_MISSES_ANSWERED = 0.008  # under the aim of 1%, since new clinics vary around it
COMMONEST, PADDING = 100_000, 1
LATIN = re.compile(r"[ -~▁àâçéèêëîïôùûœÀÉÇ’€«»…]+")


def questioned(file: Path) -> Clinic:
    """One whose questions are not sorted by subject."""
    written = json.loads(file.read_text("utf-8"))
    ids = [each.pop("id") for each in written["answers"]]
    questions = [(each["text"], ids.index(each["answer"])) for each in written["paraphrases"]]
    questions += [(each["text"], NONE) for each in written["near_misses"]]
    return Clinic([Answer(**each) for each in written["answers"]], questions, [])


def pairs(practice, encoder):
    matcher, answers = Matcher(encoder), tuple(practice.answers)
    for text, right in practice.questions:
        if right != NONE:
            yield text, answers[right], True
        judged = matcher.judged(text, answers).items()
        wrong = [(answer, score) for answer, score in judged if answers.index(answer) != right]
        yield from ((text, answer, False) for answer, score in wrong[:1] if right == NONE or score > HOPELESS)


def kept_pieces(examples, encoder, folder):
    cutter = SentencePieceProcessor(model_file=str(folder / PIECES))
    common = (number + 1 for number in range(COMMONEST) if LATIN.fullmatch(cutter.id_to_piece(number)))
    texts = {text for question, answer, _ in examples for text in (question, answer.fr, answer.en)}
    met = (number for text in texts for number, _, _ in encoder.cut(text))
    return np.array(sorted({*range(UNKNOWN + 1), *common, *met}), np.uint32)


class Tuned(nn.Module):
    """A frozen linear layer, and a change of low rank."""

    def __init__(self, frozen):
        super().__init__()
        self.frozen, self.down = frozen, nn.Linear(frozen.in_features, RANK, bias=False)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, inputs):
        return self.frozen(inputs) + functional.linear(self.down(inputs), 2 * self.up)


def tunable(name):
    model = AutoModelForSequenceClassification.from_pretrained(
        name, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0
    )
    model.roberta.requires_grad_(False)
    for parent in list(model.roberta.encoder.layer[FROZEN:].modules()):
        for key, child in list(parent.named_children()):
            if isinstance(child, nn.Linear):
                setattr(parent, key, Tuned(child))
    return model


def train(model, examples, random):
    """Each example is the ids of a pair, and whether it fits."""
    steps = []
    for _ in range(EPOCHS):
        by_length = sorted(examples, key=lambda each: len(each[0]) + 8 * random.random())
        batches = [by_length[at : at + BATCH] for at in range(0, len(by_length), BATCH)]
        steps += random.sample(batches, len(batches))
    learned = [each for each in model.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(learned)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, RATE, len(steps), pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    for number, batch in enumerate(steps):
        ids = nn.utils.rnn.pad_sequence([torch.tensor(each) for each, _ in batch], True, PADDING)
        logits = model(ids, ids != PADDING).logits[:, 0]
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(
            logits, torch.tensor([float(f) for _, f in batch])
        ).backward()
        nn.utils.clip_grad_norm_(learned, 1)
        optimiser.step()
        schedule.step()
        if not number % 200:
            print(f"  step {number} of {len(steps)}", flush=True)


@torch.no_grad()
def save(model, kept):
    changes = {}
    for name, each in model.roberta.named_modules():
        if isinstance(each, Tuned):
            changes |= {f"{name}.weight.up": 2 * each.up, f"{name}.weight.down": each.down.weight}
    np.savez_compressed(CHANGES_FILE, **{name: each.half().numpy() for name, each in changes.items()})
    top = model.classifier
    hidden, output = (np.vstack([each.weight.T, each.bias]) for each in (top.dense, top.out_proj))
    probe = model.roberta(torch.tensor([kept[PROBE].tolist()])).last_hidden_state[0, 0].numpy()
    np.savez_compressed(HEAD_FILE, **vars(Head(kept, hidden, WEIGHT * output[:, 0], probe)))
    trained_head.cache_clear()


def set_bar(encoder, name):
    """Through the product's own matcher and 8-bit model."""
    source, matcher = RerankerSource(name), Matcher(encoder)
    source.prepare(progress=True)
    matcher.reranker = reranker = source.load()
    clinics = [questioned(file) for file in sorted((TRAINING.parent / "validation").glob("*.json"))]
    matcher._gist, score = cache(matcher._gist), cache(matcher._rerank)

    def answered(bar):
        matcher._reranked = lambda *pair: score(*pair) - bar
        met, missed = [], []
        for each in clinics:
            for text, right in each.questions:
                found = matcher.match(text, tuple(each.answers))
                missed.append(bool(found)) if right == NONE else met.append(found == (each.answers[right],))
        print(f"  at {bar:.2f}: {np.mean(met):.1%} of paraphrases, {np.mean(missed):.2%} of near misses")
        return np.mean(missed)

    low, high = -1.0, 5.0
    while high - low > 0.05:
        middle = (low + high) / 2
        low, high = (middle, high) if answered(middle) > NEAR_MISSES_ANSWERED else (low, middle)
    output = reranker.head.output.copy()
    output[-1] -= high
    np.savez_compressed(HEAD_FILE, **vars(replace(reranker.head, output=output)))


def main(encoder_name: str = ENCODER, name: str = RERANKER) -> None:
    torch.manual_seed(0)
    random, source = Random(0), EncoderSource(encoder_name)
    clinics = [clinic(file) for file in sorted(TRAINING.glob("clinics/*.toml"))]
    clinics += map(questioned, sorted(TRAINING.glob("clinics/*.json")))
    with remembering(source) as encoder:
        found = [pair for each in clinics for pair in pairs(each, encoder)]
        kept, examples = kept_pieces(found, encoder, source.cache / "model"), []
        for question, answer, fits in found:
            if answer.fr and answer.en and random.random() < 2 * OTHER_LANGUAGE:
                answer = answer.model_copy(update={random.choice(("fr", "en")): ""})
            examples.append((kept[paired(question, answer, encoder, kept)].tolist(), fits))
        print(f"{HEAD_FILE.name}: {len(examples)} pairs, {len(kept)} pieces", flush=True)
        train(model := tunable(name), examples, random)
        save(model, kept)
        set_bar(encoder, name)


if __name__ == "__main__":
    main(*sys.argv[1:])
