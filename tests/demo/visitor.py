"""The demo's server, and someone who uses it as the page does."""

from contextlib import asynccontextmanager
from datetime import datetime

from aiohttp import ClientSession

from bot.demo.app import demo_app
from bot.server.routes import listening

MONDAY = datetime(2027, 1, 11, 9)


@asynccontextmanager
async def served(setting):
    async with listening(demo_app(setting), "127.0.0.1", 0) as port:
        yield f"http://127.0.0.1:{port}"


@asynccontextmanager
async def visiting(setting, language="fr"):
    async with served(setting) as url, ClientSession(url) as http:
        visitor = Visitor(http, language)
        await visitor.look()
        yield visitor


class Visitor:
    def __init__(self, http, language):
        self.http, self.language, self.view = http, language, {}

    async def look(self, **query):
        query = {"language": self.language, "patient": self.view.get("patient")} | query
        params = {name: value for name, value in query.items() if value}
        async with self.http.get("/view", params=params, raise_for_status=True) as response:
            self.view = await response.json()

    async def play(self, move, **fields):
        body = {"move": move, "language": self.language, **fields}
        async with self.http.post("/move", json=body, raise_for_status=True) as response:
            await self.look(**{key: value for key, value in (await response.json()).items() if value})

    async def say(self, text):
        await self.play("say", patient=self.view["patient"], text=text)

    async def follow(self, *suggestions):
        for key in suggestions:
            await self.say(self.view["suggestions"][key])

    @property
    def decided(self):
        return [decision["kind"] for decision in self.view["phone"][-1]["decisions"]]

    @property
    def lit(self):
        lanes = (lane for day in self.view["week"]["days"] for lane in day["lanes"])
        return [mark["kind"] for lane in lanes for mark in lane["marks"]]
