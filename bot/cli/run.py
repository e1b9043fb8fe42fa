"""`creneau run` and `creneau templates`."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

import typer

from bot.cli.common import Folder, Now, print_table
from bot.server.logs import configure_logs
from domain.errors import BadInput, SheetUnavailable
from domain.ports import Channel, Finding

if TYPE_CHECKING:
    from bot.site import Site
    from bot.worker.worker import Worker

_EXIT_SECONDS = 9


def run(folder: Folder, now: Now = None) -> None:
    """Serve patients on Telegram and WhatsApp until stopped."""
    from bot.site import Site

    _import_telegram_lightly()
    site = Site(folder, now, runs=True, archive=True)
    configure_logs(site.settings.secrets, logging.INFO)
    if loss := site.would_lose_files():
        raise BadInput(loss)
    if not site.telegram:
        raise BadInput(
            "set TELEGRAM_BOT_TOKEN and TELEGRAM_RECEPTION_CHAT_ID: patients are not served without a "
            "reception group. To try the assistant with no account, use `creneau chat` or `creneau demo`."
        )
    # A file that is wrong is for the operator to mend now. Google may hang, and must not delay the start.
    if not site.on_google:
        with suppress(SheetUnavailable):
            site.sheet.read()
    asyncio.run(_serve(site))


def _import_telegram_lightly() -> None:
    """The SDK would load 9 MB of optional parts that we never use: Passport's, and httpx's command line."""
    modules: dict[str, Any] = sys.modules
    hidden = [name for name in ("cryptography", "httpx._main") if modules.setdefault(name, None) is None]
    try:
        import_module("telegram")
    finally:
        for name in hidden:
            del modules[name]


def templates(folder: Folder) -> None:
    """Create the WhatsApp templates, and submit those that need approval."""
    from bot.site import Site

    site = Site(folder)

    async def create() -> list[Finding]:
        if not site.whatsapp:
            raise BadInput("TWILIO_ACCOUNT_SID is not set")
        async with connected(site):
            return await site.whatsapp.create_templates(["fr", "en"])

    findings = asyncio.run(create())
    print_findings(findings)
    raise typer.Exit(0 if all(finding.ok for finding in findings) else 1)


def print_findings(findings: list[Finding]) -> None:
    rows = ((each.service, "ok" if each.ok else "TO MEND", each.message) for each in findings)
    print_table("Services", ("Service", "State", "Detail"), rows)


@asynccontextmanager
async def connected(site: "Site", exclusive: bool = False) -> AsyncIterator["Worker"]:
    """A worker with its real channels open, not yet at work."""
    from bot.wiring import build_worker

    channels: list[Channel] = [site.telegram.patients, site.telegram.desk] if site.telegram else []
    channels += [site.whatsapp] if site.whatsapp else []
    with closing(site.open_store()) as store:
        if exclusive and store.engine.dialect.name == "sqlite":
            store.lease.acquire()  # a second worker is refused before it touches any service
        worker = build_worker(
            site.clinic,
            sheet=site.sheet,
            store=store,
            channels=channels,
            clock=site.clock,
            reader=site.model,
            transcriber=site.model,
            learned=site.learned,
            refresh_seconds=site.refresh_seconds,
        )
        try:
            async with worker.opened():
                yield worker
        finally:
            if site.model:
                await site.model.close()


async def _serve(site: "Site") -> None:
    from aiohttp import web

    from bot.server.routes import WEBHOOK_PORT, listening, operations
    from bot.server.service import Service

    async with AsyncExitStack() as stack:
        service = Service(await stack.enter_async_context(connected(site, exclusive=True)))
        site.fetch_local_models()
        loop = asyncio.get_running_loop()

        def stop(*_: object) -> None:
            # Whatever is still in flight by then is picked up at the next start, as after a crash.
            deadline = threading.Timer(_EXIT_SECONDS, os._exit, [0])
            deadline.daemon = True
            deadline.start()
            loop.call_soon_threadsafe(service.stopping.set)

        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, stop)
        port = WEBHOOK_PORT if site.settings.port is None and site.whatsapp else site.settings.port
        if port is not None:
            app = web.Application()
            app.add_routes(operations(service, site.settings))
            app.add_routes(site.whatsapp.routes() if site.whatsapp else [])
            await stack.enter_async_context(listening(app, site.settings.host, port))
        # Otherwise each full collection walks through every object of the SDKs, in the middle of a turn.
        gc.freeze()
        gc.set_threshold(20_000)
        await service.run()
