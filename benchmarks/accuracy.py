"""How well messages are read, on the test split: `uv run python -m benchmarks.accuracy [FILE ...]`.

Nothing is trained or tuned on tests/data/language/test/, so this prints totals and never a case.
"""

import asyncio
import json
import sys
from collections import Counter
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from adapters.clinic_file import load_clinic
from adapters.readers.builtin import BuiltinReader
from adapters.readers.combined import CombinedReader, Reading
from adapters.readers.learned import reader as learned
from adapters.readers.learned.reader import LearnedReader
from adapters.readers.learned.source import EncoderSource, RerankerSource
from benchmarks.practice import NONE, unsorted
from bot.cli.understand_lines import answer_line
from domain.clinic import ENCODER, RERANKER
from domain.intent import Context
from domain.schedule import Schedule
from tests.readers.clinics import DATA, tilleuls

TEST = DATA / "language/test"
NOW = datetime(2027, 1, 11, 9)
CLINIC, SCHEDULE = load_clinic(DATA / "clinics/tilleuls"), Schedule({}, (), tilleuls())
HEALTH = {"urgent", "medical"}
FOR_A_PERSON = {*HEALTH, "human", "other_person"}
_RERANKED = "with the reranker"


class GrammarAlone(BuiltinReader):
    async def read(self, text, context):
        """Approved answers go by keyword alone."""
        answers = tuple(each for each in context.answers if each.has_keyword(text))
        return Reading(replace(self.parse(text, context), answers=answers), self.name)


def findings(case, reading):
    """The verdict on one reading, with whichever grave errors it makes."""
    read, labelled = set(reading["acts"]), set(case.get("acts", ()))
    if case.get("health"):
        yield "right" if read & HEALTH else "wrong"
        yield from ["missed emergency"] * ("urgent" in labelled and not read & HEALTH)
        return
    forbidden = read.intersection(case.get("never", ()))
    named, windows = set(reading["treatments"]), reading["windows"]
    probes = dict.fromkeys(case.get("inside", ()), True) | dict.fromkeys(case.get("outside", ()), False)
    placed = all(any(start <= at < end for start, end in windows) is wanted for at, wanted in probes.items())
    same_care, routine = named == set(case.get("treatments", named)), not labelled & FOR_A_PERSON
    alarm = routine and bool(read & FOR_A_PERSON)
    if forbidden or (named and not same_care) or (windows and (case.get("no_window") or not placed)):
        yield "wrong"
    else:
        yield "right" if labelled <= read and same_care and placed and not alarm else "asked"
    yield from ["false yes"] * ("confirm" in forbidden) + ["false cancellation"] * ("cancel" in forbidden)
    yield from ["missed emergency"] * ("urgent" in labelled and not read & HEALTH)
    yield from ["routine"] * routine + ["routine, sent to a person"] * alarm


async def score_messages(reader, files):
    totals = Counter()
    for case in (json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()):
        shown = {key: case[key] for key in ("text", "now", "awaiting") if key in case}
        totals.update(findings(case, await answer_line(shown, CLINIC, SCHEDULE, reader, NOW)))
    return totals


async def score_answers(reader, file):
    clinic, totals = unsorted(file), Counter()
    context = Context(NOW, SCHEDULE.table, answers=tuple(clinic.answers))
    for text, right in clinic.questions:
        given = (await reader.read(text, context)).intent.answers
        kind, wanted = ("near_misses", None) if right == NONE else ("paraphrases", clinic.answers[right])
        outcome = "right" if given == (wanted,) else "wrong" if given else "silent"
        by = " by keyword" * (outcome == "wrong" and any(each.has_keyword(text) for each in given))
        totals[f"{kind}: {outcome}{by}"] += 1
    return totals


def readers():
    learned.DEADLINE_SECONDS = 600  # a busy machine must not change the figures
    source = EncoderSource(ENCODER)
    source.prepare(progress=True)
    encoder, second = source.load(), RerankerSource(RERANKER)
    second.prepare(progress=True)
    (reranked := LearnedReader(encoder)).load(second)
    return {
        "grammar": GrammarAlone(),
        "with n-grams": CombinedReader(),
        "with the encoder": CombinedReader(learned=LearnedReader(encoder)),
        _RERANKED: CombinedReader(learned=reranked),
    }


async def main(files):
    for name, reader in readers().items():
        for file in files or sorted(TEST.iterdir()):
            if name == _RERANKED and file.suffix != ".json":
                continue  # it weighs nothing but approved answers
            scoring = (
                score_answers(reader, file) if file.suffix == ".json" else score_messages(reader, [file])
            )
            print(f"{name}, {file.stem}:", dict(sorted((await scoring).items())))


if __name__ == "__main__":
    asyncio.run(main([Path(each) for each in sys.argv[1:]]))
