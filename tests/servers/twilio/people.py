"""A patient using WhatsApp."""

import asyncio
import time
from typing import TYPE_CHECKING

from tests.channels.loopback import PATIENCE
from tests.servers.twilio.messages import Message, new_sid

if TYPE_CHECKING:
    from tests.servers.twilio.server import TwilioServer


class Patient:
    def __init__(self, server: "TwilioServer", address: str) -> None:
        self._server, self.address = server, address
        self.received: list[Message] = []
        self.unread: asyncio.Queue[Message] = asyncio.Queue()
        self.last_wrote = 0.0  # Unix time; the window stays open for 24 hours from then
        self.failure: int | None = None  # the error code of every delivery

    async def next(self, patience: float = PATIENCE) -> Message:
        """The oldest message delivered and not yet read."""
        async with asyncio.timeout(patience):
            return await self.unread.get()

    async def say(
        self, text: str, *, file: tuple[str, bytes] | None = None, copies: int = 1, **extra: str
    ) -> Message:
        """Returns once the webhook is answered or given up. With no `copies`, it is lost."""
        server = self._server
        message = Message(self.address, server.sender, text, "received")
        message.form = {"MessageSid": message.sid, "AccountSid": server.account_sid, "From": self.address}
        message.form |= {"To": server.sender, "Body": text, "NumMedia": "1" if file else "0"} | extra
        if file:
            message.files[sid := new_sid("ME")] = file
            url = f"{server.url}{server.root}/Messages/{message.sid}/Media/{sid}"
            message.form |= {"MediaUrl0": url, "MediaContentType0": file[0]}
        server.messages[message.sid] = message
        self.last_wrote = time.time()
        for _ in range(copies):
            await server.redeliver(message)
        return message

    async def tap(self, message: Message, button: str, *, copies: int = 1) -> Message:
        """By its label; anything else goes as the button's id."""
        id_ = message.buttons.get(button, button)
        fields = {"ListId": id_} if message.is_list else {"ButtonPayload": id_, "ButtonText": button}
        return await self.say(button, copies=copies, OriginalRepliedMessageSid=message.sid, **fields)

    async def send_photo(self, content: bytes = b"photo", caption: str = "", *, copies: int = 1) -> Message:
        return await self.say(caption, file=("image/jpeg", content), copies=copies)

    async def send_voice(self, content: bytes = b"voice") -> Message:
        return await self.say("", file=("audio/ogg", content))

    async def send_document(self, content: bytes = b"%PDF") -> Message:
        return await self.say("", file=("application/pdf", content))

    def block(self) -> None:
        self.failure = 63014

    def unblock(self) -> None:
        self.failure = None
