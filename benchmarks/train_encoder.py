"""Tunes the encoder. `benchmarks.train` runs it, and it can be run alone.

It learns two things by turns: what `train_network` teaches of each message, and to put a practice question
nearest to its answer. Only small low-rank changes are kept.
"""

import sys
from functools import partial
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel
from transformers.utils import cached_file

from adapters.readers.learned.encoder import PIECES, Cutter, Pieces
from adapters.readers.learned.source import EncoderSource
from benchmarks import train_network
from benchmarks.low_rank import padded, save_changes, tunable, tune
from benchmarks.practice import NONE, Clinic, unsorted_clinics
from domain.clinic import ENCODER

MESSAGE_EPOCHS, CLINIC_EPOCHS = 4, 2
QUESTIONS = 84  # of one clinic, in one step
NO_ANSWER, SHARPNESS = 0.5, 20  # the cosine that the right answer must pass, and no other may
AT_ONCE = 28  # texts of like length, so that little is spent on padding


class Student(nn.Module):
    """The encoder, with a network on top that is thrown away afterwards."""

    def __init__(self, name: str, cutter: Cutter, random: Random) -> None:
        super().__init__()
        self.encoder = tunable(AutoModel, name)
        self.network = train_network.Network(self.encoder.config.hidden_size)
        self._cutter, self._random = cutter, random

    def on_messages(self, batch: list[tuple[Pieces, train_network.Lesson]]) -> Tensor:
        vectors = self.encoder(*padded([pieces.ids for pieces, _ in batch])).last_hidden_state
        return train_network.loss(self.network, batch, vectors[:, :-1])

    def on_questions(self, clinic: Clinic, questions: list[tuple[str, int]]) -> Tensor:
        wordings = [self._random.choice([each.fr, each.fr, each.en or each.fr]) for each in clinic.answers]
        cosines = self._meanings([text for text, _ in questions]) @ self._meanings(wordings).T
        right = [len(wordings) if at == NONE else at for _, at in questions]
        choices = functional.pad(cosines, (0, 1), value=NO_ANSWER)
        return functional.cross_entropy(SHARPNESS * choices, torch.tensor(right))

    def _meanings(self, texts: list[str]) -> Tensor:
        ids = [self._cutter.unread(text).ids for text in texts]
        order, sums = torch.tensor([*map(len, ids)]).argsort(stable=True), []
        for places in order.tensor_split(-(len(ids) // -AT_ONCE)):
            rows, mask = padded([ids[at] for at in places])
            sums.append((self.encoder(rows, mask).last_hidden_state * mask[..., None]).sum(dim=1))
        return functional.normalize(torch.cat(sums)[order.argsort()])


def main(name: str = ENCODER) -> None:
    torch.manual_seed(0)
    random, cutter = Random(0), Cutter(Path(cached_file(name, PIECES)))
    student, steps = Student(name, cutter, random), []
    taught = [(cutter.unread(text), lesson) for text, lesson in train_network.lessons().items()]
    rounds = [
        [partial(student.on_messages, batch) for batch in train_network.batches(taught, random)]
        for _ in range(MESSAGE_EPOCHS)
    ]
    clinics = unsorted_clinics(for_judge=False)
    for _ in range(CLINIC_EPOCHS):
        rounds.append([])
        for clinic in clinics:
            asked = random.sample(clinic.questions, len(clinic.questions))
            shares = -(len(asked) // -QUESTIONS)
            rounds[-1] += [partial(student.on_questions, clinic, asked[at::shares]) for at in range(shares)]
    # Each task goes through its epochs in order, and both end together.
    for task in (rounds[:MESSAGE_EPOCHS], rounds[MESSAGE_EPOCHS:]):
        own = [step for each in task for step in random.sample(each, len(each))]
        steps += [(at / len(own), step) for at, step in enumerate(own)]
    tune(student, [step for _, step in sorted(steps, key=lambda each: each[0])])
    save_changes(student.encoder, EncoderSource.changes_file())


if __name__ == "__main__":
    main(*sys.argv[1:])
