"""Trains the networks that read in order. `benchmarks.train` runs it, and it can be run alone.

Each learns three things at once: a message's labels, the role of each time phrase, and which treatments are
only talked about. It is seeded, and never sees the `test/` folder. Only training needs torch.
"""

import os
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from multiprocessing import get_context
from random import Random

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from adapters.readers.builtin.prepared import prepare
from adapters.readers.builtin.times.judge import Verdict
from adapters.readers.learned.encoder import COMMON
from adapters.readers.learned.network import NETWORK_FILE, ROWS, Networks, rows
from adapters.readers.learned.source import PROBE, PROBE_FILE, EncoderSource
from adapters.readers.marks import shares
from benchmarks import role_examples
from benchmarks.accuracy import NOW, SCHEDULE
from benchmarks.train_reader import LABELS, listed, messages, remembering, unmarked
from domain.clinic import ENCODER
from domain.intent import Context

NETWORKS, SPELLING, ENTRY, STATE = 4, 32, 160, 112
EPOCHS, BATCH, RATE, DECAY, DROPOUT = 2, 32, 3e-3, 0.1, 0.25
UNSPELT = 0.15  # the share of pieces whose spelling is hidden, as that of a new word is
BOOST = 4  # a spelling is met seldom, so it learns in larger steps


@dataclass
class Lesson:
    """What is known of one message."""

    labels: list[float] = field(default_factory=lambda: [np.nan] * len(LABELS))
    times: list = field(default_factory=list)  # span, barred verdicts, fair verdicts, weight
    treatments: list = field(default_factory=list)  # span, whether it is only told


def lessons() -> dict[str, Lesson]:
    found = defaultdict(Lesson)
    for each in messages():
        found[each.text].labels = [
            label in each.labels if each.teaches(label) else np.nan for label in LABELS
        ]
    for each in role_examples.examples():
        fair = [np.isin(list(Verdict), verdicts) for verdicts in each.fair]
        found[each.text].times = [
            (*row, each.weight) for row in zip(each.spans, each.barred, fair, strict=True)
        ]
    for case in role_examples.cases():
        if wanted := case.get("treatments"):
            prepared = prepare(case["text"], Context(NOW, SCHEDULE.table))
            found[case["text"]].treatments = [
                (prepared.message.span(sorted(each.places)), set(each.codes).isdisjoint(wanted))
                for each in prepared.mentions
            ]
    for text, marks in (unmarked(line) for line, _ in listed("marked")):
        found[text].treatments = [(span, mark == "n") for span, mark in marks if mark in "tn"]
    return found


class Network(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.by_spelling = nn.Embedding(ROWS, SPELLING)
        self.entry = nn.Linear(width + SPELLING, ENTRY)
        self.lstm = nn.LSTM(ENTRY, STATE, bidirectional=True, batch_first=True)
        self.by_message = nn.Linear(2 * STATE + width, len(LABELS))
        self.by_piece = nn.Linear(2 * STATE, len(Verdict) + 1)
        self.drop = nn.Dropout(DROPOUT)
        nn.init.constant_(self.by_message.bias, -2.5)  # most labels are rare
        self.entry.weight.data *= 3
        self.by_spelling.weight.data *= 0.1

    def forward(self, texts, vectors=None):
        """The texts have the same number of pieces. An encoder that is being tuned gives their `vectors`."""
        if vectors is None:
            vectors = torch.from_numpy(np.stack([each.vectors for each in texts]))
        mean = vectors.mean(dim=1)
        own = vectors - COMMON * mean[:, None]
        spelt = BOOST * self.by_spelling(torch.tensor([rows(each) for each in texts]))
        spelt = functional.dropout1d(spelt, UNSPELT, self.training)
        states = self.lstm(self.drop(self.entry(torch.cat([own, spelt], dim=2)).relu()))[0]
        whole = self.by_message(self.drop(torch.cat([states.amax(dim=1), mean], dim=1)))
        return whole, self.by_piece(self.drop(states))

    def arrays(self):
        """In the order of the fields of `Networks`."""
        known = {name: each.detach().numpy() for name, each in self.named_parameters()}

        def layer(name):
            return np.vstack([known[f"{name}.weight"].T, known[f"{name}.bias"]])

        ways = ("l0", "l0_reverse")
        gates = [
            np.vstack(
                [
                    known[f"lstm.weight_ih_{way}"].T,
                    known[f"lstm.bias_ih_{way}"] + known[f"lstm.bias_hh_{way}"],
                ]
            )
            for way in ways
        ]
        memory = [known[f"lstm.weight_hh_{way}"].T for way in ways]
        return (
            BOOST * known["by_spelling.weight"],
            layer("entry"),
            gates,
            memory,
            layer("by_message"),
            layer("by_piece"),
        )


def loss(network, batch, vectors=None):
    whole, by_piece = network([pieces for pieces, _ in batch], vectors)
    labels = torch.tensor([lesson.labels for _, lesson in batch], dtype=torch.float32)
    taught = ~labels.isnan()
    total = functional.binary_cross_entropy_with_logits(whole[taught], labels[taught], reduction="sum")

    def over_spans(kind):
        found = [
            (at, shares(pieces.spans, span), *rest)
            for at, (pieces, lesson) in enumerate(batch)
            for span, *rest in getattr(lesson, kind)
        ]
        if not found:
            return None
        places, weights, *rest = (torch.from_numpy(np.array(each)) for each in zip(*found, strict=True))
        return torch.einsum("sp,spo->so", weights, by_piece[places]), *rest

    if times := over_spans("times"):
        logits, barred, fair, weight = times
        logits = logits[:, :-1] + barred
        total += weight.double() @ (logits.logsumexp(1) - logits.masked_fill(~fair, -np.inf).logsumexp(1))
    if treatments := over_spans("treatments"):
        logits, told = treatments
        total += functional.binary_cross_entropy_with_logits(logits[:, -1], told.float(), reduction="sum")
    return total / BATCH


def batches(taught, random):
    by_length = defaultdict(list)
    for pieces, lesson in random.sample(taught, len(taught)):
        by_length[len(pieces.spans)].append((pieces, lesson))
    found = [group[at : at + BATCH] for group in by_length.values() for at in range(0, len(group), BATCH)]
    return random.sample(found, len(found))


def train(taught, seed):
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    random, network = Random(seed), Network(taught[0][0].vectors.shape[1])
    steps = [batch for _ in range(EPOCHS) for batch in batches(taught, random)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, RATE, len(steps), pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    for batch in steps:
        optimiser.zero_grad()
        loss(network, batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
    # The product runs it in NumPy, which must give the same logits.
    arrays, sample = network.eval().arrays(), taught[0][0]
    logits, marks = Networks(*(np.array([each]) for each in arrays)).read(sample)
    whole, by_piece = (each.detach().numpy()[0] for each in network([sample]))
    assert np.allclose(logits, whole, atol=1e-3) and np.allclose(marks.roles, by_piece[:, :-1], atol=1e-3)
    return arrays


def main(encoder_name: str = ENCODER) -> None:
    found = lessons()
    with remembering(EncoderSource(encoder_name)) as encoder:
        np.save(PROBE_FILE, encoder.encode(PROBE))
        taught = [(encoder.pieces(text), lesson) for text, lesson in found.items()]
    with get_context("spawn").Pool(min(NETWORKS, os.cpu_count())) as pool:
        networks = pool.starmap(train, [(taught, seed) for seed in range(NETWORKS)])
    arrays = Networks(*(np.array(each, np.float16) for each in zip(*networks, strict=True)))
    np.savez_compressed(NETWORK_FILE, **vars(arrays))
    print(f"{NETWORK_FILE.name}: {len(taught)} messages, {NETWORK_FILE.stat().st_size // 1024} kB")


if __name__ == "__main__":
    main(*sys.argv[1:])
