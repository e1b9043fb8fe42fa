"""A bot as a real process, timed from the patient's side of the loopback Telegram server."""

import asyncio
import re
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from tests.servers.instance import CRENEAU, environment
from tests.servers.telegram import Person, TelegramServer

NOW = "2027-01-11T09:00"
PATIENCE = 120  # seconds
REQUESTS = [
    f"Bonjour, je voudrais {care} {when}"
    for when, care in product(
        (
            "jeudi matin",
            "mercredi après 15h",
            "la semaine prochaine",
            "vendredi après-midi",
            "dès que possible",
        ),
        ("un peeling", "un soin du visage", "une séance de LED", "une épilation laser des aisselles"),
    )
]
_FIRST_SLOT = re.compile(r"^1\. \w+ \w+ \w+ à \d+h\d\d\b", re.MULTILINE)


class Spoilt(Exception):
    """The bot did not do what was being timed, so there is no figure."""


@dataclass
class Bot:
    server: TelegramServer
    pid: int
    echoes: bool

    async def turn(self, text: str, patient: Person | None = None) -> float:
        """Seconds from a request to its answer. An answer of the wrong kind would be quicker: it fails."""
        patient = patient or self.server.patient()
        started = time.perf_counter()
        patient.say(text)
        answer = await patient.next(PATIENCE)
        elapsed = time.perf_counter() - started
        if not (answer.text == text if self.echoes else _FIRST_SLOT.search(answer.text) and answer.buttons):
            raise Spoilt(f"{text!r} was answered with {answer.text!r}")
        return elapsed

    async def burst(self, count: int) -> float:
        """Seconds until the last of `count` new patients, who all write at once, has an answer."""
        started = time.perf_counter()
        await asyncio.gather(*(self.turn(REQUESTS[n % len(REQUESTS)]) for n in range(count)))
        return time.perf_counter() - started

    @property
    def processor_seconds(self) -> float:
        """Of all its threads so far. Unlike the time on the clock, it hardly grows on a busy machine."""
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(each.read_text(encoding="utf-8").split()[0]) for each in threads) / 1e9

    @property
    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text(encoding="utf-8")
        return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) * 1024 / 1e6


def echo_bot(folder: Path) -> AbstractAsyncContextManager[Bot]:
    return _running([sys.executable, Path(__file__).with_name("echo.py")], folder / "echo.log", {}, True)


def creneau(clinic: Path, now: str = NOW, **variables: str) -> AbstractAsyncContextManager[Bot]:
    return _running([CRENEAU, "run", clinic, "--now", now], clinic / "run.log", variables, False)


@asynccontextmanager
async def _running(
    command: Sequence[str | Path], log: Path, variables: dict[str, str], echoes: bool
) -> AsyncIterator[Bot]:
    # A queue of updates serves one bot, so each has its own copy of the server, all in this one event loop.
    async with TelegramServer(rate_limits=False, check_spec=False) as server:
        with log.open("ab") as output:
            process = await asyncio.create_subprocess_exec(
                *command, env=environment(**server.environment, **variables), stdout=output, stderr=output
            )
        try:
            first = server.patient()
            first.say("/start")
            await first.next(PATIENCE)
            yield Bot(server, process.pid, echoes)
        except TimeoutError:
            raise _silent(log) from None
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()


def _silent(log: Path) -> Spoilt:
    return Spoilt(f"no answer; the log ends:\n{log.read_text(encoding='utf-8')[-2000:]}")
