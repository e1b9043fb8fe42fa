"""What reading costs, with the grammar and with the learned reader: `uv run python -m benchmarks.reader`.

The baseline only folds a message into words and looks for treatment names in it, the least that any
reader must do. It runs beside the reader so that figures from different machines can be compared.
"""

import asyncio
import json
import os
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from statistics import mean, median, quantiles
from time import process_time_ns

from adapters.readers.builtin import BuiltinReader
from adapters.readers.combined import CombinedReader
from adapters.readers.learned.reader import LearnedReader
from adapters.readers.learned.source import EncoderSource, RerankerSource
from benchmarks.practice import NONE, unsorted
from domain.clinic import ENCODER, RERANKER
from domain.intent import Awaiting, Context
from tests.readers.clinics import DATA, tilleuls

LENGTHS = (256, 512, 1024, 2048, 4096)
ROUNDS = 7  # the best is kept, since a busy machine only ever adds time


def milliseconds(read: Callable[[str], object], text: str) -> float:
    start = process_time_ns()
    read(text)
    return (process_time_ns() - start) / 1e6


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def learned_reader(messages: list[str], context: Context) -> None:
    """The whole reading, on every thread, with twelve approved answers. A tap reaches no reader."""
    sources = {"n-grams": None, "encoder": EncoderSource(ENCODER), "reranker": RerankerSource(RERANKER)}
    if any(each and each.fault() for each in sources.values()):
        print("\nThe models are left out: `python -m benchmarks.accuracy` fetches them.")
        return
    clinic = unsorted(DATA / "language/validation/answers-1.json")
    answers, questions = tuple(clinic.answers), [text for text, right in clinic.questions if right != NONE]
    context = replace(context, answers=answers)
    at_read_back = replace(context, awaiting=Awaiting.CONFIRMATION)
    learned, runner = LearnedReader(), asyncio.Runner()
    reader = CombinedReader(learned=learned)

    def read(text: str) -> object:
        return runner.run(reader.read(text, at_read_back if text == "oui" else context))

    print(f"\n{len(messages)} messages and {len(questions)} questions with an answer, ms of processor time")
    for name, source in sources.items():
        before = resident_megabytes()
        if source:
            learned.load(source, answers)
        times, asked = ([milliseconds(read, text) for text in each] for each in (messages, questions))
        yes = min(milliseconds(read, "oui") for _ in range(ROUNDS))
        print(
            f"{name:10} median {median(times):.1f}   mean {mean(times):.1f}   "
            f"99th centile {quantiles(times, n=100)[98]:.1f}   a question {median(asked):.1f}   "
            f"a plain yes {yes:.1f}   adds {resident_megabytes() - before:.0f} MB"
        )
    runner.close()


def main() -> None:
    table = tilleuls()
    context = Context(datetime(2027, 1, 11, 9), table)
    lines = (
        line
        for file in sorted(DATA.glob("language/*.jsonl"))
        for line in file.read_text("utf-8").splitlines()
    )
    messages = [json.loads(line)["text"] for line in lines]
    reader = BuiltinReader()

    def parse(text: str) -> object:
        return reader.parse(text, context)

    print(f"{len(messages)} messages, each read once, ms of processor time")
    for name, read in (("reader", parse), ("baseline", table.named_in)):
        times = [milliseconds(read, text) for text in messages]
        print(f"{name:10} median {median(times):.2f}   99th centile {quantiles(times, n=100)[98]:.2f}")

    # Emergencies end a reading early, so they are left out of the long texts.
    calm = " ".join(text for text in messages[:60] if "urgent" not in reader.parse(text, context).acts)
    print("\ncharacters" + "".join(f"{length:8}" for length in LENGTHS))
    for name, read, text in (
        ("prose", parse, calm),
        ("times", parse, "lundi à 10h ou pas mardi " * 200),
        ("treatments", parse, "laser jambes et peeling " * 200),
        ("baseline", table.named_in, calm),
    ):
        row = (min(milliseconds(read, text[:length]) for _ in range(ROUNDS)) for length in LENGTHS)
        print(f"{name:10}" + "".join(f"{each:8.1f}" for each in row))

    learned_reader(messages[::5], context)


if __name__ == "__main__":
    main()
