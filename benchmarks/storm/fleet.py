"""The `creneau run` processes, and the hand that kills them."""

import asyncio
import multiprocessing
import os
import re
import signal
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from multiprocessing.process import BaseProcess
from pathlib import Path
from random import Random

import aiohttp

from benchmarks.storm.week import NOW
from tests.servers.instance import environment
from tests.servers.postgres import free_port

# Importing the SDKs takes seconds, a hundred times over. Each worker is forked from a process that has
# done that and nothing else: no setting read, no file or connection opened.
_FORKS = multiprocessing.get_context("forkserver")
_PRELOADED = """bot.cli bot.site bot.wiring bot.server.service bot.server.routes benchmarks.storm.fleet
adapters.channels.telegram adapters.channels.whatsapp adapters.readers.mistral.reader
adapters.sheets.google.sheet sqlalchemy.dialects.postgresql psycopg"""
_TAKEOVER_SECONDS = 60
_FREEZE_SECONDS = 12  # longer than a lease


def _creneau(arguments: list[str], variables: dict[str, str], log: Path) -> None:
    from bot.cli import main

    def follow_the_storm() -> None:
        multiprocessing.parent_process().join()
        os._exit(1)

    threading.Thread(target=follow_the_storm, daemon=True).start()
    with log.open("ab") as output:
        for stream in (1, 2):
            os.dup2(output.fileno(), stream)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv = ["creneau", *arguments]
    main()


class Fleet:
    def __init__(
        self, folder: Path, size: int, variables: dict[str, str], session: aiohttp.ClientSession
    ) -> None:
        self._folder, self._variables, self._session = folder, variables, session
        self._processes: dict[int, BaseProcess] = {}  # by port
        self._frozen: set[int] = set()
        self._began = time.monotonic()
        self.ports = [free_port() for _ in range(size)]
        self.blows: Counter[str] = Counter()
        self.exits: list[int] = []  # of workers that ended by themselves

    async def __aenter__(self) -> "Fleet":
        _FORKS.set_forkserver_preload(_PRELOADED.split())
        for port in self.ports:
            self._start(port)
        return self

    async def __aexit__(self, *_: object) -> None:
        for port in self._processes:
            self._kill(port)

    async def active(self) -> int:
        """The port of the active worker, once there is one."""
        async with asyncio.timeout(_TAKEOVER_SECONDS):
            while True:
                for port in self.ports:
                    if '"active"' in await self._get(port, "healthz"):
                        return port
                await asyncio.sleep(0.1)

    async def is_idle(self) -> bool:
        ages = re.findall(
            r"^\w*queue_age\S* (\S+)$", await self._get(await self.active(), "metrics"), re.MULTILINE
        )
        return bool(ages) and not any(map(float, ages)) and not self._frozen

    async def kill(self, chance: Random, *, standby: bool) -> None:
        active = await self.active()
        await asyncio.sleep(chance.uniform(0, 1))
        others = [port for port in self.ports if port != active and port not in self._frozen]
        port = chance.choice(others) if standby and others else active
        self._kill(port)
        self._start(port)
        self.blows["kill -9 of the active worker" if port == active else "kill -9 of a standby"] += 1

    async def freeze(self, chance: Random) -> None:
        """It wakes up in the middle of its work, after another has taken over."""
        port = await self.active()
        await asyncio.sleep(chance.uniform(0, 1))
        self._frozen.add(port)
        os.kill(self._processes[port].pid, signal.SIGSTOP)
        await asyncio.sleep(_FREEZE_SECONDS)
        os.kill(self._processes[port].pid, signal.SIGCONT)
        await asyncio.sleep(1)  # for it to find that it has lost its lease
        self._frozen.remove(port)
        self.blows["SIGSTOP of the active worker"] += 1

    def _start(self, port: int) -> None:
        now = NOW + timedelta(seconds=time.monotonic() - self._began)
        arguments = ["run", str(self._folder), "--now", now.isoformat()]
        variables = environment(PORT=str(port), **self._variables)
        log = self._folder / f"worker-{self.ports.index(port) + 1}.log"
        self._processes[port] = _FORKS.Process(target=_creneau, args=(arguments, variables, log), daemon=True)
        self._processes[port].start()

    def _kill(self, port: int) -> None:
        process = self._processes[port]
        process.kill()
        process.join()
        if process.exitcode != -signal.SIGKILL:
            self.exits.append(process.exitcode)

    async def _get(self, port: int, page: str) -> str:
        with suppress(aiohttp.ClientError, TimeoutError):
            url, timeout = f"http://127.0.0.1:{port}/{page}", aiohttp.ClientTimeout(total=5)
            async with self._session.get(url, timeout=timeout) as response:
                return await response.text()
        return ""
