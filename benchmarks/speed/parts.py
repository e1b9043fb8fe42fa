"""The measurements. Bots take turns sample by sample, so that a busy moment weighs on both."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import AsyncExitStack
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.speed.bots import PATIENCE, REQUESTS, Bot, Spoilt, creneau, echo_bot
from benchmarks.speed.clinics import multiply, record_bookings, regulars, write_clinic
from tests.servers.mistral import MistralServer, form
from tests.servers.sheets import SheetsServer
from tests.servers.twilio import TwilioServer

_WARM_UP, _SAMPLES = 20, 300
_BURST, _BURSTS = 500, 3
_PAST_WEEKS, _PAST_PATIENTS = 5, 1000
_CROWD, _MODEL_SECONDS = 50, 0.7
_MEGABYTES, _MEGABYTES_AT_MOST = 150, 200  # on Telegram alone; with a long past or every service
_REST = 0.02  # seconds for a bot to finish what follows a send, and to poll again
_FOLLOW_UPS = ("Un peeling jeudi matin", "Plutôt vendredi après-midi", "Et la semaine prochaine ?")


class Figure(NamedTuple):
    name: str
    value: float
    target: float
    detail: str = ""
    floor: bool = False  # the target is a least value

    @property
    def met(self) -> bool:
        return self.value >= self.target if self.floor else self.value <= self.target


class Cost(NamedTuple):
    """In seconds."""

    clock: float
    processor: float


async def latency(folder: Path) -> AsyncIterator[Figure]:
    async with echo_bot(folder) as echo, creneau(write_clinic(folder / "clinic")) as worker:
        samples = [
            [await _cost(bot, bot.turn(text)) for bot in (echo, worker)]
            for text in islice(cycle(REQUESTS), _WARM_UP + _SAMPLES)
        ]
    for kind, theirs, ours in _medians(samples[_WARM_UP:]):
        detail = f"{ours * 1000:.1f} ms against {theirs * 1000:.1f} ms"
        yield Figure(f"Median turn over the echo's, {kind} time", ours / theirs, 2.5, detail)


async def throughput(folder: Path) -> AsyncIterator[Figure]:
    async with echo_bot(folder) as echo, creneau(write_clinic(folder / "clinic")) as worker:
        for bot in (echo, worker):
            await bot.burst(_WARM_UP)
        samples = [[await _cost(bot, bot.burst(_BURST), 1) for bot in (echo, worker)] for _ in range(_BURSTS)]
        for kind, theirs, ours in _medians(samples):
            detail = f"{_BURST / ours:.0f} a second against {_BURST / theirs:.0f}"
            yield Figure(f"Throughput over the echo's, {kind} time", theirs / ours, 0.5, detail, floor=True)
        detail = f"the echo bot: {echo.peak_megabytes:.0f}"
        yield Figure("Peak MB resident, after the bursts", worker.peak_megabytes, _MEGABYTES, detail)


async def history(folder: Path) -> AsyncIterator[Figure]:
    seed = await record_bookings(folder / "seed")
    clinics = {times: write_clinic(folder / f"times-{times}", _PAST_WEEKS * times) for times in (1, 10)}
    rows = [multiply(seed, clinic, _PAST_PATIENTS * times) for times, clinic in clinics.items()]
    async with creneau(clinics[1]) as young, creneau(clinics[10]) as old:
        samples = []
        for phone in regulars(clinics[1]):
            # Known by their number, so that their own past visits are looked up too.
            patients = [(bot, bot.server.patient(phone)) for bot in (young, old)]
            for _, patient in patients:
                patient.share_contact()
                await patient.next(PATIENCE)
            for text in _FOLLOW_UPS:
                samples.append([await _cost(bot, bot.turn(text, patient)) for bot, patient in patients])
        for kind, short, long in _medians(samples[_WARM_UP:]):
            detail = (
                f"{long * 1000:.1f} ms with {rows[1]:,} rows against {short * 1000:.1f} ms with {rows[0]:,}"
            )
            yield Figure(f"Turn with ten times the history, {kind} time", long / short, 1.2, detail)
        yield Figure("Peak MB resident, with that history", old.peak_megabytes, _MEGABYTES_AT_MOST)


async def crowd(folder: Path) -> AsyncIterator[Figure]:
    """With every service on, since each one's SDK takes memory."""
    async with AsyncExitStack() as stack:
        sheets = stack.enter_context(SheetsServer(write_clinic(folder / "drawn") / "planning.xlsx"))
        twilio = await stack.enter_async_context(TwilioServer(check_spec=False))
        model = await stack.enter_async_context(MistralServer())
        model.delay, model.reader = _MODEL_SECONDS, lambda _: form(acts=["book"], treatments=["peeling"])
        variables = {"MISTRAL_API_KEY": model.key, "MISTRAL_SERVER_URL": model.url, "PORT": "0"}
        variables |= {"GOOGLE_SHEETS_API_URL": sheets.url, **twilio.environment}
        clinic = write_clinic(folder / "clinic", workbook=sheets.address)
        worker = await stack.enter_async_context(creneau(clinic, **variables))
        waits = [await worker.burst(_CROWD) for _ in range(_BURSTS)]
        if len(model.requests) != _CROWD * _BURSTS:
            raise Spoilt(f"the model read {len(model.requests)} of {_CROWD * _BURSTS} messages")
        detail = "the slowest of " + ", ".join(f"{wait:.2f}" for wait in waits)
        yield Figure(f"Seconds to answer {_CROWD} at once, with the model", max(waits), 3, detail)
        yield Figure("Peak MB resident, every service on", worker.peak_megabytes, _MEGABYTES_AT_MOST)


async def _cost(bot: Bot, work: Awaitable[float], rest: float = _REST) -> Cost:
    """Processor time includes what the bot does after its answer has left."""
    before = bot.processor_seconds
    elapsed = await work
    await asyncio.sleep(rest)
    return Cost(elapsed, bot.processor_seconds - before)


def _medians(samples: list[list[Cost]]) -> Iterator[tuple[str, float, float]]:
    """For each kind of time, that of the first bot and that of the second."""
    for kind in Cost._fields:
        yield kind, *(median(getattr(cost, kind) for cost in costs) for costs in zip(*samples, strict=True))


PARTS = {part.__name__: part for part in (latency, throughput, history, crowd)}
