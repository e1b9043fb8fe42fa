"""Someone using Telegram's app: a patient in a private chat, or a receptionist in a group."""

import asyncio
import time
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from tests.channels.loopback import PATIENCE
from tests.servers.telegram.chats import Chat, Json, Sent

if TYPE_CHECKING:
    from tests.servers.telegram.server import TelegramServer


class Person:
    def __init__(self, server: "TelegramServer", chat: Chat, user: Json, phone: str = "") -> None:
        self._server, self._chat, self.user, self.phone = server, chat, user, phone

    @property
    def chat(self) -> Chat:
        return self._server.chats[self._chat.migrated_to] if self._chat.migrated_to else self._chat

    @property
    def address(self) -> str:
        return str(self.chat.id)

    @property
    def received(self) -> list[Sent]:
        return self.chat.from_bot

    async def next(self, patience: float = PATIENCE) -> Sent:
        """The oldest of the bot's messages that nobody in this chat has read yet."""
        async with asyncio.timeout(patience):
            return await self.chat.unread.get()

    def send(self, reply_to: Sent | None = None, topic: int | None = None, **content: Any) -> Sent:
        """Any message, given as the fields of the Bot API."""
        message = self.chat.add(self.user, content, reply_to, topic)
        if self._bot_sees(message):
            self._server.updates.push("message", message.raw)
        return message

    def say(self, text: str, **more: Any) -> Sent:
        return self.send(text=text, **more)

    def reply(self, to: Sent, text: str, **more: Any) -> Sent:
        return self.send(to, text=text, **more)

    def tap(self, message: Sent, button: str) -> str:
        """By its label; anything else goes as the tap's data. Returns the tap's id."""
        tap = {"id": uuid4().hex, "from": self.user, "message": message.raw, "chat_instance": "1"}
        self._server.updates.push("callback_query", tap | {"data": message.buttons.get(button, button)})
        return tap["id"]

    def share_contact(self, phone: str | None = None, **more: Any) -> Sent:
        """Their own, or with `phone` someone else's."""
        owner = self.user["id"] + 1 if phone else self.user["id"]
        return self.send(
            contact={"phone_number": phone or self.phone, "first_name": "A", "user_id": owner}, **more
        )

    def send_photo(self, content: bytes = b"photo", **more: Any) -> Sent:
        return self.send(
            photo=[self._server.store("photo", b"small"), self._server.store("photo", content)], **more
        )

    def send_voice(self, content: bytes = b"voice", seconds: int = 3, **more: Any) -> Sent:
        return self.send(
            voice=self._server.store("voice", content, mime_type="audio/ogg", duration=seconds), **more
        )

    def send_document(self, content: bytes = b"%PDF", name: str = "a.pdf", **more: Any) -> Sent:
        file = self._server.store("document", content, mime_type="application/pdf", file_name=name)
        return self.send(document=file, **more)

    def edit(self, message: Sent, text: str) -> None:
        message.raw = message.raw | {"text": text, "edit_date": int(time.time())}
        if self._bot_sees(message):
            self._server.updates.push("edited_message", message.raw)

    def delete(self, message: Sent) -> None:
        del self.chat.messages[message.id]  # the bot is not told

    def open_topic(self, name: str = "Patients") -> int:
        topic = self.send(forum_topic_created={"name": name, "icon_color": 0}).id
        self.chat.topics.add(topic)
        return topic

    def block(self) -> None:
        """In a group, this removes the bot."""
        self._set_bot_status("kicked")

    def unblock(self) -> None:
        self._set_bot_status("member")

    def _set_bot_status(self, status: str) -> None:
        old = self._server.membership(self.chat)
        self.chat.bot_status = status
        change = {"chat": self.chat.json, "from": self.user, "date": int(time.time()), "old_chat_member": old}
        self._server.updates.push(
            "my_chat_member", change | {"new_chat_member": self._server.membership(self.chat)}
        )

    def _bot_sees(self, message: Sent) -> bool:
        """Privacy mode: in a group, a bot that is no administrator gets only commands and replies to it."""
        if self.chat.type == "private" or self.chat.bot_status == "administrator":
            return True
        answered = message.raw.get("reply_to_message", {})
        return message.text.startswith("/") or answered.get("from") == self._server.bot
