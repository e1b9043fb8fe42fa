"""Each channel, listening, against its stand-in. A request that the service forbids fails the test."""

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from adapters.channels.telegram import Telegram
from adapters.channels.whatsapp import WhatsApp
from bot.testing.contracts.channel import RecordingHost, listening
from tests.channels.loopback import until
from tests.servers.telegram import TelegramServer
from tests.servers.twilio import TwilioServer


def telegram_at(server: TelegramServer, **options) -> Telegram:
    return Telegram(server.token, server.group, api_url=server.url, **options)


def whatsapp_at(server: TwilioServer, **options) -> WhatsApp:
    return WhatsApp(
        server.account_sid, server.auth_token, server.sender, server.public_url, api_url=server.url, **options
    )


def site_for(channel: WhatsApp) -> TestServer:
    app = web.Application()
    app.add_routes(channel.routes())
    return TestServer(app, host="127.0.0.1")


@pytest.fixture
def host():
    return RecordingHost()


@pytest.fixture
async def telegram():
    async with TelegramServer(rate_limits=False) as server:
        yield server
    assert server.violations == []


@pytest.fixture
async def bot(telegram, host):
    bot = telegram_at(telegram)
    async with listening(bot.desk, host), listening(bot.patients, host):
        await until(lambda: telegram.called("getUpdates"))
        yield bot


@pytest.fixture
async def twilio():
    async with TwilioServer() as server:
        yield server
    assert server.violations == []


@pytest.fixture
async def whatsapp(twilio, host):
    """Open and serving its routes, as on a standby instance."""
    channel = whatsapp_at(twilio, sweep_every=0.02)
    host.channels[channel.name] = channel
    await channel.open(host)
    async with site_for(channel) as site:
        twilio.targets = [f"http://127.0.0.1:{site.port}"]
        yield channel
        await twilio.settled()
    await channel.close()


@pytest.fixture
async def templates(twilio, whatsapp):
    checked, twilio.check_spec = twilio.check_spec, False  # slow, and done by the templates' own tests
    await whatsapp.create_templates(["fr"])
    twilio.check_spec = checked
