"""The worker's HTTP side: health, metrics and the channels' webhooks."""

import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.server.service import Service
from bot.server.settings import Settings
from domain.errors import BadInput

WEBHOOK_PORT = 8080  # where WhatsApp is on and PORT is not set


def operations(service: Service, settings: Settings) -> list[web.RouteDef]:
    async def healthz(_: web.Request) -> web.Response:
        trouble = service.trouble()
        body = {"ok": not trouble, "role": "active" if service.active else "standby", "trouble": trouble}
        return web.json_response(body, status=503 if trouble else 200)

    async def metrics(request: web.Request) -> web.Response:
        if settings.metrics_token:
            shown = request.headers.get("Authorization", "").encode(errors="replace")
            if not hmac.compare_digest(shown, f"Bearer {settings.metrics_token}".encode()):
                raise web.HTTPUnauthorized(headers={"WWW-Authenticate": "Bearer"})
        elif settings.dyno and service.worker.runtime.clinic.privacy.private_metrics:
            # Every route of a dyno is on the internet.
            raise web.HTTPForbidden(text="Set METRICS_TOKEN, and send it as a bearer token.")
        body = generate_latest(service.worker.runtime.metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    return [web.get("/healthz", healthz), web.get("/metrics", metrics)]


@asynccontextmanager
async def listening(app: web.Application, host: str, port: int) -> AsyncIterator[int]:
    """Yields the port, which the system chooses if it is 0."""
    # No access log: media links are secrets, and they are in the path.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise BadInput(f"cannot listen on {host}:{port} ({error.strerror}). Set HOST or PORT.") from error
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
