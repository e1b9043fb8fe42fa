"""A loopback stand-in for Mistral's API, for the real SDK to talk to."""

import asyncio
import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from aiohttp import web

from adapters.readers.mistral.form import schema
from adapters.readers.mistral.reader import VOICE_SAMPLE, VOICE_SAMPLE_WORDS

Json = dict[str, Any]
KEY = "test-key"
# What strict mode is reported to refuse.
REFUSED_KEYWORDS = ('"anyOf"', '"oneOf"', '"format"', '"uniqueItems"', '"default"', '"$ref"')


def _blank(node: Json) -> Json:
    empty = {"array": [], "boolean": False, "integer": 0, "string": ""}
    return {name: each.get("enum", [empty[each["type"]]])[0] for name, each in node["properties"].items()}


def form(**fields: Any) -> Json:
    """A whole answer: `form(acts=["book"], times=[{"weekday": "thursday"}])`."""
    blank_time = _blank(schema()["properties"]["times"]["items"])
    return _blank(schema()) | fields | {"times": [blank_time | each for each in fields.get("times", [])]}


@dataclass(frozen=True)
class Raw:
    """An answer as the model gave it, well formed or not."""

    content: Any
    finish_reason: str | None = "stop"


class MistralServer:
    """`async with MistralServer() as server`, then point `server_url` at `server.url`."""

    def __init__(self, key: str = KEY) -> None:
        self.key = key
        self.url = ""
        self.delay = 0.0  # seconds before each answer
        self.gather = 0  # answer no one until this many calls are waiting at once
        self.down: int | None = None  # a status to answer everything with
        self.models = ["mistral-small-2603", "voxtral-mini-transcribe-3-0"]
        self.elsewhere: set[str] = set()  # listed, but not served in this region
        self.reader: Callable[[str], Json | Raw] = lambda message: form()  # once the script has run out
        self.requests: list[Json] = []
        self.recordings: list[Json] = []
        self._answers: deque[Json | Raw] = deque()
        self._transcripts: deque[str] = deque()
        self._failures: deque[int] = deque()
        self._gathered = asyncio.Event()

    def will_answer(self, answer: Raw | None = None, **fields: Any) -> None:
        self._answers.append(answer or form(**fields))

    def will_transcribe(self, text: str) -> None:
        self._transcripts.append(text)

    def will_fail(self, *statuses: int) -> None:
        self._failures.extend(statuses)

    async def __aenter__(self) -> Self:
        app = web.Application(middlewares=[self._gate], client_max_size=32 << 20)
        app.router.add_post("/v1/chat/completions", self._complete)
        app.router.add_post("/v1/audio/transcriptions", self._transcribe)
        app.router.add_get("/v1/models", self._list)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._runner.cleanup()

    @web.middleware
    async def _gate(self, request: web.Request, handler: Any) -> web.StreamResponse:
        if request.headers.get("Authorization") != f"Bearer {self.key}":
            return web.json_response({"message": "Unauthorized"}, status=401)
        await asyncio.sleep(self.delay)
        if status := self.down or (self._failures and self._failures.popleft()):
            # Real errors quote the request, which is why their text must never be logged.
            body = (await request.read()).decode(errors="replace")
            return web.json_response({"object": "error", "message": body}, status=status)
        return await handler(request)

    async def _complete(self, request: web.Request) -> web.Response:
        body = await request.json()
        self.requests.append(body)
        asked = json.dumps(body["response_format"])
        if body["model"] not in self.models or any(keyword in asked for keyword in REFUSED_KEYWORDS):
            return web.json_response({"object": "error", "code": "3051", "message": "Invalid"}, status=400)
        if len(self.requests) >= self.gather:
            self._gathered.set()
        await self._gathered.wait()
        message = json.loads(body["messages"][-1]["content"])["message"]
        answer = self._answers.popleft() if self._answers else self.reader(message)
        raw = answer if isinstance(answer, Raw) else Raw(json.dumps(answer))
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": raw.content},
            "finish_reason": raw.finish_reason,
        }
        head = {"id": "c1", "object": "chat.completion", "model": body["model"], "created": 0, "usage": {}}
        return web.json_response(head | {"choices": [choice]})

    async def _transcribe(self, request: web.Request) -> web.Response:
        fields = await request.post()
        file = fields["file"]
        assert isinstance(file, web.FileField)
        self.recordings.append({"name": file.filename, "mime": file.content_type, "audio": file.file.read()})
        if fields["model"] not in {*self.models} - self.elsewhere:
            return web.json_response({"message": f"Invalid model: {fields['model']}"}, status=400)
        known = VOICE_SAMPLE_WORDS if self.recordings[-1]["audio"] == VOICE_SAMPLE.read_bytes() else ""
        text = self._transcripts.popleft() if self._transcripts else known
        return web.json_response({"model": fields["model"], "text": text, "language": None, "usage": {}})

    async def _list(self, request: web.Request) -> web.Response:
        cards = [{"id": name, "type": "base", "object": "model", "capabilities": {}} for name in self.models]
        return web.json_response({"object": "list", "data": cards})
