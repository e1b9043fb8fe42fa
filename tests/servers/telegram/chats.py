"""What Telegram holds: chats, their messages, and the updates that wait for the bot."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
UPDATE_LIFE, TAP_LIFE = 24 * 3600, 150  # seconds


class Refusal(Exception):
    def __init__(self, status: int, description: str, **parameters: int) -> None:
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def bad_request(why: str, **parameters: int) -> Refusal:
    return Refusal(400, f"Bad Request: {why}", **parameters)


@dataclass
class Sent:
    """A message in a chat, whoever wrote it."""

    raw: Json
    keyboard: list[Json] = field(default_factory=list)  # the keys of a reply keyboard
    file: bytes | None = None
    reaction: str | None = None

    @property
    def id(self) -> int:
        return self.raw["message_id"]

    @property
    def ref(self) -> str:
        return f"{self.raw['chat']['id']}:{self.id}"

    @property
    def text(self) -> str:
        return self.raw.get("text") or self.raw.get("caption", "")

    @property
    def buttons(self) -> dict[str, str]:
        """Each inline button's data, by its label."""
        rows = self.raw.get("reply_markup", {}).get("inline_keyboard", [])
        return {button["text"]: button["callback_data"] for row in rows for button in row}

    @property
    def topic(self) -> int | None:
        return self.raw["message_thread_id"] if self.raw.get("is_topic_message") else None

    @property
    def reply_to(self) -> int | None:
        return self.raw.get("reply_to_message", {}).get("message_id")


class Chat:
    def __init__(self, id: int, type: str, *, forum: bool = False) -> None:
        self.id, self.type, self.forum = id, type, forum
        self.bot_status = "member" if type == "private" else "administrator"
        self.reactions_allowed = True
        self.migrated_to: int | None = None
        self.messages: dict[int, Sent] = {}
        self.keyboard: list[Json] = []  # the reply keyboard, which stays until replaced or removed
        self.topics: set[int] = set()
        self.from_bot: list[Sent] = []
        self.unread: asyncio.Queue[Sent] = asyncio.Queue()
        self._count = 0

    @property
    def json(self) -> Json:
        title = {} if self.type == "private" else {"title": "Accueil"}
        return {"id": self.id, "type": self.type} | title | ({"is_forum": True} if self.forum else {})

    def add(
        self, sender: Json, content: Json, reply_to: Sent | None = None, topic: int | None = None
    ) -> Sent:
        self._count += 1
        raw = {
            "message_id": self._count,
            "from": sender,
            "chat": self.json,
            "date": int(time.time()),
        } | content
        if topic := topic or (reply_to.topic if reply_to else None):
            raw |= {"message_thread_id": topic, "is_topic_message": True}
            reply_to = reply_to or self.messages[topic]  # a plain message in a topic points at its first
        elif reply_to and self.type == "supergroup":
            raw["message_thread_id"] = reply_to.raw.get("message_thread_id", reply_to.id)
        if reply_to:
            raw["reply_to_message"] = {k: v for k, v in reply_to.raw.items() if k != "reply_to_message"}
        self.messages[self._count] = message = Sent(raw)
        return message


class Updates:
    def __init__(self) -> None:
        self.next_id = 1000
        self.waiting: deque[tuple[float, Json]] = deque()  # unconfirmed, each with its expiry
        self.repeats = 0  # how many of the next batches are delivered a second time
        self.allowed: list[str] = []
        self._poll: asyncio.Event | None = None

    def push(self, kind: str, content: Any) -> None:
        if self.allowed and kind not in self.allowed:
            return
        life = TAP_LIFE if kind == "callback_query" else UPDATE_LIFE
        self.waiting.append((time.time() + life, {"update_id": self.next_id, kind: content}))
        self.next_id += 1
        if self._poll:
            self._poll.set()

    def age(self, seconds: float) -> None:
        self.waiting = deque((expiry - seconds, update) for expiry, update in self.waiting)

    async def fetch(self, offset: int, limit: int, wait: float) -> list[Json]:
        if self.waiting and self.waiting[0][1]["update_id"] < offset and self.repeats:
            self.repeats -= 1
            offset = 0
        now = time.time()
        self.waiting = deque(
            item for item in self.waiting if item[1]["update_id"] >= offset and item[0] > now
        )
        earlier, mine = self._poll, asyncio.Event()
        self._poll = mine
        if earlier:
            earlier.set()
        if not self.waiting:
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await mine.wait()
            if self._poll is not mine:
                raise Refusal(409, "Conflict: terminated by other getUpdates request")
        return [update for _, update in self.waiting if update["update_id"] >= offset][:limit]

    def end_poll(self) -> None:
        """As if the waiting poll had run out of time."""
        if self._poll:
            self._poll.set()
