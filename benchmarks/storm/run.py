"""One storm, from an empty week to the evidence."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import aiohttp

from benchmarks.storm.checker.counts import disagreements
from benchmarks.storm.checker.evidence import Evidence
from benchmarks.storm.fleet import Fleet
from benchmarks.storm.google import Google
from benchmarks.storm.handsets import Handset, OnTelegram, OnWhatsApp, as_transcript
from benchmarks.storm.model import Liar
from benchmarks.storm.patient import Patient
from benchmarks.storm.reception import Reception, answer_cards
from benchmarks.storm.weather import Services
from benchmarks.storm.week import NOW, SICK_DAY, columns, draw_week, write_settings
from tests.channels.loopback import until
from tests.servers.instance import CRENEAU, environment
from tests.servers.mistral import MistralServer
from tests.servers.telegram import TelegramServer
from tests.servers.twilio import TwilioServer

_LONGEST_STORM, _LONGEST_CALM = 1800, 90  # seconds
_QUIET_CHECKS = 3


@dataclass(frozen=True)
class Plan:
    patients: int = 1000
    at_once: int = 40
    kills: int = 100
    active_share: float = 0.25  # of kills, where there are standbys: each takeover idles the storm for 8 s
    freezes: int = 4  # only where another instance can take over
    edits: int = 300
    ambushes: float = 0.3  # the share of edits that come just before a write
    ambushed_rounds: int = 9  # with 1, she meets writes but never their undoing
    failures: int = 120
    repeats: int = 200
    lost_webhooks: float = 0.005  # a share of WhatsApp messages
    seed: int = 1


@dataclass
class Outcome:
    evidence: Evidence
    happened: dict[str, dict[str, int]]  # counted as it took place, by heading
    crashes: list[str]  # exits, tracebacks, and requests that a service forbids
    seconds: float
    misreported: list[str]  # where `creneau report` and the checker's counts differ


async def storm(plan: Plan, folder: Path, database_url: str | None = None) -> Outcome:
    """One instance on SQLite, or three on the given PostgreSQL database."""
    async with AsyncExitStack() as stack:
        services = Services(
            await stack.enter_async_context(TelegramServer(rate_limits=False, check_spec=False)),
            await stack.enter_async_context(TwilioServer(rate_limits=False, check_spec=False)),
            await stack.enter_async_context(MistralServer()),
            stack.enter_context(Google(draw_week(folder / "week.xlsx", plan.patients))),
            Random(f"{plan.seed} services"),
        )
        write_settings(folder, services.google.address)
        variables = services.environment | ({"DATABASE_URL": database_url} if database_url else {})
        session = await stack.enter_async_context(aiohttp.ClientSession())
        fleet = Fleet(folder, 3 if database_url else 1, variables, session)
        services.twilio.targets = [f"http://127.0.0.1:{port}" for port in fleet.ports]
        run = _Run(plan, services, fleet)
        async with fleet:
            seconds = await run.blow()
        evidence, crashes = run.evidence(), _crashes(folder, fleet, services)
        misreported = disagreements(evidence, await _managers_report(folder, variables))
        return Outcome(evidence, run.happened(), crashes, seconds, misreported)


async def _managers_report(folder: Path, variables: dict[str, str]) -> dict[str, Any]:
    day = NOW.date().isoformat()
    arguments = ["report", str(folder), "--json", "--from", day, "--now", NOW.isoformat()]
    process = await asyncio.create_subprocess_exec(
        CRENEAU, *arguments, env=environment(**variables), stdout=asyncio.subprocess.PIPE
    )
    return json.loads((await process.communicate())[0])


class _Run:
    def __init__(self, plan: Plan, services: Services, fleet: Fleet) -> None:
        self._plan, self._services, self._fleet = plan, services, fleet
        self._model = services.mistral.reader = Liar(plan.seed)
        self._reception = Reception(services.google, self._chance("reception"), plan.ambushed_rounds)
        self._reception.fill_in(plan.patients // 10)
        self._her = services.telegram.reception()
        _, self._doctors = columns(plan.patients)
        self._patients: list[Patient] = []
        self._lingering: list[asyncio.Task[None]] = []
        self._handsets: dict[str, Handset] = {}
        self._seats = asyncio.Semaphore(plan.at_once)
        self._finished = [
            asyncio.Event() for _ in range(plan.patients)
        ]  # the nth is set when n + 1 have left
        self._leaving = iter(self._finished)

    async def blow(self) -> float:
        plan, services = self._plan, self._services
        cards = asyncio.create_task(answer_cards(self._her, _LONGEST_STORM + _LONGEST_CALM))
        try:
            await self._fleet.active()
            await self._calm()  # a first start leaves alone what WhatsApp received before it
            began = time.monotonic()
            async with asyncio.timeout(_LONGEST_STORM), asyncio.TaskGroup() as group:
                for number in range(plan.patients):
                    group.create_task(self._visit(number))
                group.create_task(self._fall_sick())
                group.create_task(self._spread("blows", self._blows()))
                group.create_task(self._spread("edits", [self._edit] * plan.edits))
                group.create_task(self._spread("failures", [services.fail] * plan.failures))
                group.create_task(self._spread("repeats", [services.repeat] * plan.repeats))
            self._reception.stop()
            services.recover()
            await self._last_words()
            return time.monotonic() - began
        finally:
            for task in (cards, *self._lingering):
                if not task.cancel():
                    task.result()  # a fault of the storm's own must not pass for a silent patient

    def evidence(self) -> Evidence:
        google, telegram = self._services.google, self._services.telegram
        return Evidence(
            {title: google.rows(title) for title in google.titles},
            self._reception.strokes,
            {phone: handset.transcript() for phone, handset in self._handsets.items()},
            as_transcript(list(telegram.chats[telegram.group].messages.values())),
        )

    def happened(self) -> dict[str, dict[str, int]]:
        return {
            "Blows": self._fleet.blows,
            "Reception's edits": self._reception.done,
            "Spells of failure": self._services.failures,
            "The model's answers": self._model.told,
        }

    async def _visit(self, number: int) -> None:
        chance, services, digits = self._chance(f"patient {number}"), self._services, f"{number:04}"
        async with self._seats:
            phone = f"+3363998{digits}"
            handset = self._handsets[f"06 39 98 {digits[:2]} {digits[2:]}"] = (
                OnTelegram(services.telegram, phone, chance)
                if number % 2
                else OnWhatsApp(services.twilio, phone, chance, self._plan.lost_webhooks)
            )
            self._patients.append(patient := Patient(handset, self._model, chance, self._doctors))
            await patient.live()
        next(self._leaving).set()
        later = self._finished[chance.randrange(number, self._plan.patients)]
        self._lingering.append(asyncio.create_task(patient.linger(later)))

    async def _fall_sick(self) -> None:
        await self._finished[self._plan.patients // 2].wait()
        self._her.say(f"/absent {self._doctors[0]} {SICK_DAY:%d/%m}")

    async def _last_words(self) -> None:
        """An answer can free a slot, whose offer calls for another answer."""
        async with asyncio.timeout(_LONGEST_STORM):
            while True:
                await asyncio.gather(*(each.idle.wait() for each in self._patients))
                heard = sum(each.heard for each in self._patients)
                await self._calm()
                if heard == sum(each.heard for each in self._patients if each.idle.is_set()):
                    return

    async def _edit(self) -> None:
        self._reception.edit(self._plan.ambushes)

    def _blows(self) -> list[Callable[[], Awaitable[None]]]:
        plan, fleet, chance = self._plan, self._fleet, self._chance("targets")
        blows = [
            partial(fleet.kill, chance, standby=n >= plan.kills * plan.active_share)
            for n in range(plan.kills)
        ]
        blows += [partial(fleet.freeze, chance)] * (plan.freezes if fleet.ports[1:] else 0)
        return chance.sample(blows, len(blows))

    async def _spread(self, name: str, events: list[Callable[[], Awaitable[None]]]) -> None:
        """Moments are drawn over the patients' progress, so they fall under load on any machine."""
        chance, busy = self._chance(name), self._plan.patients - self._plan.at_once
        for event, moment in zip(events, sorted(chance.randrange(busy) for _ in events), strict=True):
            await self._finished[moment].wait()
            await event()

    async def _calm(self) -> None:
        """Until the worker has read the sheet and has nothing queued. What it has not done by then counts."""
        services, quiet = self._services, 0
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_CALM):
                while quiet < _QUIET_CHECKS:
                    calls = len(services.google.calls)
                    await until(lambda calls=calls: len(services.google.calls) > calls, _LONGEST_CALM)
                    idle = await self._fleet.is_idle() and not services.telegram.updates.waiting
                    quiet = quiet + 1 if idle else 0

    def _chance(self, purpose: str) -> Random:
        return Random(f"{self._plan.seed} {purpose}")


def _crashes(folder: Path, fleet: Fleet, services: Services) -> list[str]:
    lines = (line for log in folder.glob("worker-*.log") for line in log.read_text("utf-8").splitlines())
    return [
        *(f"a worker exited with status {status}" for status in fleet.exits),
        *(line for line in lines if "Traceback" in line or '"at": [' in line),
        *services.telegram.violations,
        *services.twilio.violations,
    ]
