"""The page's files, and the calls that it makes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from adapters.sheets.memory import MemorySheet
from bot.demo.moves import MOVE, Answer, Begin, GoOn, Leave, Look, Move, Restart, Say
from bot.demo.protection import FRAMED, protect
from bot.demo.report import report_page
from bot.demo.setting import Setting
from bot.demo.stage import Stage, staged
from bot.demo.stories.repertoire import STORIES
from bot.demo.stories.telling import Telling
from bot.demo.view import view
from bot.demo.words import words
from bot.plain import plain
from domain.errors import BadInput

_STATIC = Path(__file__).parent / "static"
# Not left to `mimetypes`: some systems call a script plain text, and a browser then refuses it.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def demo_app(setting: Setting) -> web.Application:
    demo, app = Demo(setting), web.Application()
    protect(app, setting.site.settings.host)
    app.middlewares.append(_bad_input)
    app.cleanup_ctx.append(demo.running)
    app.add_routes([web.get("/words", _words), web.get("/view", demo.look), web.get("/report", demo.report)])
    app.router.add_post("/move", demo.move)
    for file in _STATIC.iterdir():
        if file.suffix in _TYPES:
            app.router.add_get("/" + file.name.removesuffix("index.html"), partial(_file, file))
    return app


class Demo:
    _stage: Stage

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        # The real sheet is read here, once. Everything else sees copies of this copy.
        self._original = MemorySheet.copy_of(setting.site.sheet)
        self._start = setting.site.clock().replace(second=0, microsecond=0)
        self._stories = list(STORIES) if setting.sample else []  # they need the sample's cast
        self._telling: Telling | None = None
        self._open = AsyncExitStack()
        self._one_at_a_time = asyncio.Lock()

    async def running(self, _: web.Application) -> AsyncIterator[None]:
        async with self._open:
            await self._restart()
            yield

    async def look(self, request: web.Request) -> web.Response:
        look = Look.model_validate(dict(request.query))
        # A tab may remember a patient from a demo of another clinic.
        patients = self._setting.patients
        patient = next((each for each in patients if each.phone == look.patient), patients[0])
        async with self._one_at_a_time:
            draw = partial(view, self._stage, patient, look.language, look.day)
            story = self._telling and self._telling.shown(look.language)
            shown = await self._stage.runtime.look(draw)
            return web.json_response(shown | {"stories": self._stories, "story": story})

    async def report(self, request: web.Request) -> web.Response:
        language = Look.model_validate(dict(request.query)).language
        async with self._one_at_a_time:
            html = await asyncio.to_thread(report_page, self._stage, self._start.date(), language)
        return web.Response(text=html, content_type="text/html", headers=FRAMED)

    async def move(self, request: web.Request) -> web.Response:
        move = MOVE.validate_json(await request.read())
        async with self._one_at_a_time:
            await self._make(move)
            patient = self._telling and self._telling.scene.patient.phone
            return web.json_response({"day": plain(self._stage.spotlight), "patient": patient})

    async def _make(self, move: Move) -> None:
        self._stage.speak(move.language)
        telling = self._telling
        match move:
            case Say() if all(each.phone != move.patient for each in self._setting.patients):
                raise BadInput("no such patient in this demo")
            case Answer(stage=str(shown)) if shown != self._stage.id:
                # Cards are numbered afresh, so this one's number may now be another patient's.
                raise BadInput(words(move.language)["page"]["restarted"])
            case Begin() if move.story not in self._stories:
                raise BadInput("no such story in this demo")
            case Begin():
                await self._restart()
                self._stage.speak(move.language)
                self._telling = Telling(move.story, self._stage)
                await self._telling.begin(move.language)
            case GoOn():
                if telling and telling.played == move.scene:
                    await telling.go_on(move.language)
            case Leave():
                self._telling = None
            case Restart():
                await self._restart()
            case _ if telling and await telling.expects(move):
                await telling.go_on(move.language)
            case _:
                await self._stage.play(move)
                self._telling = None  # its next captions might no longer be true

    async def _restart(self) -> None:
        self._telling = None
        await self._open.aclose()
        self._stage = await self._open.enter_async_context(staged(self._setting, self._original, self._start))


async def _words(_: web.Request) -> web.Response:
    return web.json_response({"fr": words("fr"), "en": words("en")})


async def _file(file: Path, _: web.Request) -> web.FileResponse:
    return web.FileResponse(file, headers={"Content-Type": f"{_TYPES[file.suffix]}; charset=utf-8"})


@web.middleware
async def _bad_input(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ValidationError as error:
        raise web.HTTPBadRequest(text="; ".join(each["msg"] for each in error.errors())) from None
    except BadInput as error:
        raise web.HTTPBadRequest(text=str(error)) from None
