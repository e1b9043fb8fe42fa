"""One bot, seen by the worker as two channels with a queue each."""

import asyncio
from contextlib import suppress

from telegram.constants import ChatAction
from telegram.error import ChatMigrated, InvalidToken, TelegramError

from adapters.channels.telegram.api import TRANSFER, Api, Transport, our_failures
from adapters.channels.telegram.diagnosis import diagnose
from adapters.channels.telegram.group import Group
from adapters.channels.telegram.inbound import PATIENTS
from adapters.channels.telegram.layout import TEXT_LIMIT
from adapters.channels.telegram.outbound import Sender
from adapters.channels.telegram.polling import Poller
from domain.clinic import Language
from domain.errors import BadInput, RetryLater
from domain.messages import DESK, Media, Outgoing, Traits
from domain.ports import Channel, Finding, Host


class Telegram:
    """Opening or closing either channel opens or closes the bot, and may be done twice."""

    group: Group
    sender: Sender
    poller: Poller

    def __init__(
        self,
        token: str,
        reception_chat_id: int,
        *,
        api_url: str | None = None,
        language: Language = "fr",
        deadline: float = 10,
    ) -> None:
        if not token.strip():
            raise BadInput("TELEGRAM_BOT_TOKEN is empty")
        self._transport = Transport(deadline)
        self._configured_group = reception_chat_id
        self._language = language
        self._host: Host | None = None
        self._polling: asyncio.Task[None] | None = None
        self.api = Api(token.strip(), api_url, self._transport)
        self.patients: Channel = _Patients(self)
        self.desk: Channel = _Desk(self)

    async def open(self, host: Host) -> None:
        await self._transport.initialize()  # not the SDK's `initialize`, which fails in an outage
        if host is not self._host:
            self._host = host
            self.group = Group(self._configured_group, host)
            self.sender = Sender(self.api, host, self.group, self._language)
        await self.group.load()

    async def listen(self) -> None:
        assert self._host is not None, "open comes first"
        self.poller = Poller(self.api, self._host, self.group, self._language)
        self._polling = asyncio.create_task(self.poller.run())
        await self._polling

    async def diagnose(self) -> list[Finding]:
        return await diagnose(self.api, self.group.id)

    async def close(self) -> None:
        if self._polling:
            self._polling.cancel()
            await asyncio.wait([self._polling])
        await self._transport.shutdown()


class _Side:
    """What the two channels have in common."""

    def __init__(self, bot: Telegram) -> None:
        self._bot = bot

    async def open(self, host: Host) -> None:
        await self._bot.open(host)

    async def find_sent(self, message: Outgoing, since: float) -> str | None:
        return None  # no method reads a chat's history

    async def download(self, media: Media) -> bytes:
        with our_failures(repeatable=True):
            file = await self._bot.api.get_file(media.ref)
            try:
                return bytes(await file.download_as_bytearray(read_timeout=TRANSFER))
            except InvalidToken:  # the SDK's name for any 404; the next try asks for a new link
                raise RetryLater("the file's link has expired") from None

    async def close(self) -> None:
        await self._bot.close()


class _Patients(_Side):
    name = PATIENTS
    traits = Traits(TEXT_LIMIT, address_gap=1, overall_gap=1 / 30)

    async def listen(self) -> None:
        await self._bot.listen()

    async def send(self, message: Outgoing) -> str:
        with our_failures(repeatable=bool(message.mark)):
            return await self._bot.sender.send(int(message.address), message)

    async def typing(self, address: str) -> None:
        with suppress(TelegramError, ValueError):
            await self._bot.api.send_chat_action(int(address), ChatAction.TYPING, read_timeout=2)


class _Desk(_Side):
    name = DESK
    traits = Traits(TEXT_LIMIT, address_gap=3.1)  # just under a group's 20 messages a minute

    async def listen(self) -> None:
        await asyncio.Event().wait()  # the patients' loop fetches for both

    async def send(self, message: Outgoing) -> str:
        group, sender = self._bot.group, self._bot.sender
        with our_failures(repeatable=bool(message.mark)):
            try:
                return await sender.send(group.id, message)
            except ChatMigrated as moved:
                await group.move_to(moved.new_chat_id)
            return await sender.send(group.id, message)

    async def typing(self, address: str) -> None:
        pass  # not worth any of the group's allowance
