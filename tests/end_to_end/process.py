"""One `creneau run`, seen from outside: its HTTP side, its log and its exit."""

import json
import signal

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from tests.end_to_end.waiting import eventually
from tests.servers.instance import Instance


class Worker(Instance):
    @property
    def events(self):
        """Its log, as far as the last whole line."""
        return [json.loads(line) for line in self.log.split("\n")[:-1]]

    def logged(self, event):
        return [each for each in self.events if each["event"] == event]

    async def request(self, method, path, **options):
        timeout = aiohttp.ClientTimeout(total=30)
        async with aiohttp.request(method, self.url + path, timeout=timeout, **options) as response:
            return response.status, await response.text()

    async def health(self):
        """The body of `/healthz` with its status, or nothing while it is not listening."""
        assert self.process.poll() is None, f"the worker exited with {self.process.returncode}:\n{self.log}"
        try:
            status, body = await self.request("GET", "/healthz")
        except aiohttp.ClientConnectionError:
            return {}
        return json.loads(body) | {"status": status}

    async def becomes(self, **expected):
        async def matches():
            return expected.items() <= (await self.health()).items()

        await eventually(matches, f"/healthz to show {expected}")

    async def metric(self, name, **labels):
        families = text_string_to_metric_families((await self.request("GET", "/metrics"))[1])
        samples = (sample for family in families for sample in family.samples)
        return next((each.value for each in samples if (each.name, each.labels) == (name, labels)), None)

    async def terminate(self):
        self.signal(signal.SIGTERM)
        return await self.exit_status()

    async def exit_status(self):
        await eventually(lambda: self.process.poll() is not None, "the worker to exit")
        return self.process.returncode

    async def restart(self, now=None):
        self.now = now or self.now
        self.start()
        await self.becomes(role="active")
