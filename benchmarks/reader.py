"""How long the built-in reader takes: `uv run python -m benchmarks.reader`.

The baseline only folds a message into words and looks for treatment names in it, the least that any
reader must do. It runs beside the reader so that figures from different machines can be compared.
"""

import json
from collections.abc import Callable
from datetime import datetime
from statistics import median, quantiles
from time import process_time_ns

from adapters.readers.builtin import BuiltinReader
from domain.intent import Context
from tests.readers.clinics import DATA, tilleuls

LENGTHS = (256, 512, 1024, 2048, 4096)
ROUNDS = 7  # the best is kept, since a busy machine only ever adds time


def milliseconds(read: Callable[[str], object], text: str) -> float:
    start = process_time_ns()
    read(text)
    return (process_time_ns() - start) / 1e6


def main() -> None:
    table = tilleuls()
    context = Context(datetime(2027, 1, 11, 9), table)
    lines = (
        line
        for file in sorted(DATA.glob("language/*.jsonl"))
        for line in file.read_text("utf-8").splitlines()
    )
    messages = [json.loads(line)["text"] for line in lines]
    print(f"loading the words: {milliseconds(lambda _: BuiltinReader(), ''):.0f} ms")
    reader = BuiltinReader()

    def parse(text: str) -> object:
        return reader.parse(text, context)

    print(f"\n{len(messages)} messages, each read once, ms of processor time")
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


if __name__ == "__main__":
    main()
