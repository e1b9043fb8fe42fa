"""The one contract, on every channel."""

from types import SimpleNamespace
from uuid import uuid4

import pytest

from adapters.channels.memory import MemoryChannel
from bot.testing.contracts.channel import ChannelContract, listening
from domain.errors import OutcomeUnknown, RetryLater
from domain.messages import RECEPTION, Media, MediaKind, Outgoing, PatientMessage


class MemoryRig:
    address = "+33612345601"

    def __init__(self, channel, host):
        self.channel, self.host, self._read = channel, host, 0

    def _event(self, **content):
        return PatientMessage(uuid4().hex, self.channel.name, self.address, **content)

    async def say(self, text, *, twice=False):
        for event in [self._event(text=text)] * (1 + twice):
            await self.channel.deliver(event)

    async def send_photo(self, content):
        self.channel.files["photo"] = content
        await self.channel.deliver(self._event(media=(Media(MediaKind.PHOTO, self.channel.name, "photo"),)))

    async def read(self):
        _, self._last = self.channel.sent[self._read]
        self._read += 1
        file = self._last.media and await self.host.fetch(self._last.media)
        return SimpleNamespace(text=self._last.text, file=file)

    async def tap(self, label):
        (choice,) = (button.id for button in self._last.buttons if button.label == label)
        await self.channel.deliver(self._event(choice=choice))

    def throttle(self):
        self.channel.failures.append(RetryLater("rate"))

    def lose_answer(self):
        self.channel.failures.append(OutcomeUnknown())


class ServerRig:
    def __init__(self, channel, host, server, person, address):
        self.channel, self.host, self.server, self.person, self.address = (
            channel,
            host,
            server,
            person,
            address,
        )

    async def read(self):
        self.last = await self.person.next()
        return self.last

    def throttle(self):
        self.server.fail("rate_limit")

    def lose_answer(self):
        self.server.fail("drop")


class TelegramRig(ServerRig):
    card = None  # reception is only heard when she replies to the bot

    async def say(self, text, *, twice=False):
        self.server.duplicate(int(twice))
        self.person.say(text, reply_to=self.card)

    async def send_photo(self, content):
        self.person.send_photo(content, reply_to=self.card)

    async def tap(self, label):
        self.person.tap(self.last, label)


class WhatsAppRig(ServerRig):
    async def say(self, text, *, twice=False):
        await self.person.say(text, copies=1 + twice)

    async def send_photo(self, content):
        await self.person.send_photo(content)

    async def tap(self, label):
        await self.person.tap(self.last, label)


class TestMemory(ChannelContract):
    @pytest.fixture
    async def rig(self, host):
        channel = MemoryChannel("terminal")
        async with listening(channel, host):
            yield MemoryRig(channel, host)


class TestTelegramPatients(ChannelContract):
    @pytest.fixture
    async def rig(self, bot, host, telegram):
        patient = telegram.patient()
        return TelegramRig(bot.patients, host, telegram, patient, patient.address)


class TestTelegramDesk(ChannelContract):
    @pytest.fixture
    async def rig(self, bot, host, telegram):
        rig = TelegramRig(bot.desk, host, telegram, telegram.reception(), RECEPTION)
        await bot.desk.send(Outgoing(RECEPTION, "card"))
        rig.card = await rig.read()
        return rig


class TestWhatsApp(ChannelContract):
    @pytest.fixture
    async def rig(self, whatsapp, templates, host, twilio):
        patient = twilio.patient()
        await patient.say("opens the window")
        await host.next()
        return WhatsAppRig(whatsapp, host, twilio, patient, patient.address)
