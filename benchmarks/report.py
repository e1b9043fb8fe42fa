"""What `creneau report` costs with a year of history beside a month, and what it costs a running worker.

uv run python -m benchmarks.report
"""

import asyncio
import json
import resource
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import date, timedelta
from itertools import cycle, product
from pathlib import Path
from statistics import median

from benchmarks.speed.bots import NOW, REQUESTS, creneau
from benchmarks.speed.clinics import write_clinic
from tests.manager.week import WEEK
from tests.servers.instance import CRENEAU, environment

COPIES_A_DAY = 5  # of a script of nine conversations
RUNS = 5
MOST = 10  # times a month's
TODAY = date.fromisoformat(NOW[:10])
_COPY = """
    INSERT INTO audit (at, type, rule, thread, reference, facts, conversation, person, words)
    SELECT datetime(at, :shift) || '.000000', type, rule, iif(thread = '', '', thread || :copy), reference,
        facts, conversation + 100 * :copy, person, words
    FROM audit WHERE id <= :seeds
"""


def clinic_with(days: int, folder: Path) -> Path:
    """The records are copies of those that the worker writes for the script, each with its own patients."""
    write_clinic(folder)
    _run("chat", folder, "--jsonl", script="\n".join(map(json.dumps, WEEK)))
    with closing(sqlite3.connect(folder / "creneau.db")) as db:
        (seeds,) = db.execute("SELECT max(id) FROM audit").fetchone()
        for copy, (back, _) in enumerate(product(range(days, 0, -1), range(COPIES_A_DAY)), 1):
            db.execute(_COPY, {"shift": f"-{back} days", "copy": copy, "seeds": seeds})
        db.commit()
        print(f"{days} days of history: {db.execute('SELECT count(*) FROM audit').fetchone()[0]:,} records")
    return folder


def seconds(clinic: Path, days: int) -> float:
    """The whole command's processor time."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    assert _report(clinic, days)["conversations"] >= 8 * COPIES_A_DAY * days
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


async def turns(clinic: Path) -> dict[str, list[float]]:
    """Seconds to answer a patient. A report holds no lock, so it should cost what any busy process does."""
    spin = [sys.executable, "-c", "import time\nwhile time.process_time() < 3: pass"]
    beside = {
        "a busy loop": lambda: subprocess.run(spin, check=True),
        "a year's report": lambda: _report(clinic, 365),
    }
    timed: dict[str, list[float]] = {name: [] for name in beside}
    requests = cycle(REQUESTS)
    async with creneau(clinic) as bot:
        await bot.burst(len(REQUESTS))
        for name in [*beside] * 3:
            other = asyncio.create_task(asyncio.to_thread(beside[name]))
            while not other.done():
                timed[name].append(await bot.turn(next(requests)))
            await other
    return timed


def _report(clinic: Path, days: int) -> dict[str, int]:
    period = ("--from", TODAY - timedelta(days), "--to", TODAY - timedelta(1))
    return json.loads(_run("report", clinic, "--json", *period))


def _run(*arguments: object, script: str = "") -> bytes:
    command = [CRENEAU, *map(str, arguments), "--now", NOW]
    return subprocess.run(
        command, input=script.encode(), env=environment(), capture_output=True, check=True
    ).stdout


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        month, year = (clinic_with(days, Path(scratch) / str(days)) for days in (30, 365))
        cases = {
            "a month, of a month": (month, 30),
            "a month, of a year": (year, 30),
            "the year": (year, 365),
        }
        runs = [[seconds(*case) for case in cases.values()] for _ in range(RUNS)]
        medians = [median(each) for each in zip(*runs, strict=True)]
        for name, taken in zip(cases, medians, strict=True):
            print(f"{name:22}{taken:6.2f} s  x{taken / medians[0]:.2f}")
        for name, times in asyncio.run(turns(year)).items():
            print(f"a turn beside {name:16} median {median(times):.3f} s, longest {max(times):.3f} s")
    sys.exit(max(medians) > MOST * medians[0])


if __name__ == "__main__":
    main()
