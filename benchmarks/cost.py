"""What formatting and years of old tabs cost a patient, beside a plain workbook in the same run.

uv run python -m benchmarks.cost

Each figure is that of a whole `creneau chat` process, start included. The status is 1 if a bound is missed.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from shutil import copyfile
from statistics import median
from typing import Any, NamedTuple

from benchmarks.sheets import ROWS, WEEKS_AHEAD, write_workbook
from tests.command_line import NOW
from tests.sheets.clinics import CLINICS
from tests.sheets.workbooks import rewrite_tab

RUNS, MOST_TIMES, MOST_MEGABYTES = 3, 3, 400
NEWCOMER, REGULAR = "+33612345699", "+33612345698"
STYLED_ROWS = {
    "a style on each cell of a column": '<row r="{0}"><c r="B{0}" s="1"/></row>',
    "a height on each row": '<row r="{0}" ht="20" customHeight="1"/>',
}

Say = Callable[[str, str], dict[str, Any]]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def first_offer(say: Say) -> None:
    assert say(NEWCOMER, "un peeling jeudi")["awaiting"] == "choice"


def booking(say: Say) -> None:
    answer = say(NEWCOMER, "un peeling jeudi")
    for _ in range(4):
        answer = say(
            NEWCOMER, {"choice": "1", "name": "Alex Rivière", "confirmation": "oui"}[answer["awaiting"]]
        )
        if any(event["type"] == "booked" for event in answer["events"]):
            return
    raise AssertionError("nothing was booked")


def same_as_last_time(say: Say) -> None:
    answer = say(REGULAR, "le même soin que la dernière fois")
    assert answer["awaiting"] == "choice" and "Peeling" in answer["messages"][0]["text"]


def cost_of(talk: Callable[[Say], None], workbook: Path) -> Cost:
    def once() -> Cost:
        with tempfile.TemporaryDirectory() as folder:
            copyfile(workbook, Path(folder, "planning.xlsx"))
            copyfile(CLINICS / "tilleuls" / "clinic.toml", Path(folder, "clinic.toml"))
            command = [sys.executable, "-m", "bot.cli", "chat", folder, "--jsonl", "--now", NOW]
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as chat:

                def say(phone: str, text: str) -> dict[str, Any]:
                    print(json.dumps({"from": phone, "text": text}), file=chat.stdin, flush=True)
                    return json.loads(chat.stdout.readline())

                talk(say)
                chat.stdin.close()
                used = os.wait4(chat.pid, 0)[2]
        return Cost(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)

    return Cost(*map(median, zip(*(once() for _ in range(RUNS)), strict=True)))


def write_styled(path: Path, row: str) -> None:
    """The tab that the booking goes to, styled down to the last row."""
    write_workbook(path, WEEKS_AHEAD)
    rows = "".join(map(row.format, range(ROWS + 3, 1_048_577)))
    rewrite_tab(path, 2, lambda xml: xml.replace("</sheetData>", f"{rows}</sheetData>"))


def write_ten_years(path: Path) -> None:
    """With one patient whose only visit is in the oldest tab."""
    write_workbook(path, 520, first_entry="Odile Ancienne - Peeling - 06 12 34 56 98")


def show(title: str, cost: Cost, plain: Cost, megabytes: float = float("inf")) -> bool:
    times = cost.seconds / plain.seconds
    held = times <= MOST_TIMES and cost.megabytes < megabytes
    verdict = "" if held else "MISSED"
    print(f"  {title:42} {cost.seconds:5.1f} s {times:4.1f}× {cost.megabytes:5.0f} MB {verdict}")
    return held


def measure(folder: Path) -> bool:
    plain, long = folder / "plain.xlsx", folder / "ten years.xlsx"
    styled = {title: folder / f"{title}.xlsx" for title in STYLED_ROWS}
    # In another process: a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as writer:
        jobs = [writer.submit(write_workbook, plain, WEEKS_AHEAD), writer.submit(write_ten_years, long)]
        jobs += [writer.submit(write_styled, styled[title], row) for title, row in STYLED_ROWS.items()]
        for job in jobs:
            job.result()
    print("A booking")
    held = [show("eight plain weeks", base := cost_of(booking, plain), base)]
    held += [show(title, cost_of(booking, path), base, MOST_MEGABYTES) for title, path in styled.items()]
    print("A first offer")
    held.append(show("eight plain weeks", base := cost_of(first_offer, plain), base))
    held.append(show("ten years", cost_of(first_offer, long), base))
    held.append(show("ten years, from a visit in the oldest tab", cost_of(same_as_last_time, long), base))
    return all(held)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(Path(scratch)) else 1)
