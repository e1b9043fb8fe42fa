"""Where reception is: her group, whose id can change, and the topics within it."""

import structlog

from adapters.channels.telegram.wire import Message
from domain.ports import Host

log = structlog.get_logger()

TOPICS_KEPT = 5000


class Group:
    def __init__(self, configured: int, host: Host) -> None:
        self.id = self._configured = configured
        self._host = host
        # Keyed by the configured id, so that configuring another group starts afresh.
        self._key = f"telegram.group.{configured}"
        self._topics: dict[str, int] = {}

    async def load(self) -> None:
        self.id = int(await self._host.recall(self._key) or self.id)

    async def move_to(self, chat: int) -> None:
        """A group that becomes a supergroup gets a new id."""
        if chat != self.id:
            await self._host.remember(self._key, str(chat))
            self.id = chat
            log.info("telegram.group_migrated")

    async def claims(self, message: Message) -> bool:
        """Whether the message is from this group, which is followed if the message says that it moved."""
        if message.migrate_from_chat_id == self.id:
            await self.move_to(message.chat.id)
        # A send can learn of the move while the old group's last messages still wait to be fetched.
        if message.chat.id not in (self.id, self._configured):
            return False
        if message.migrate_to_chat_id:
            await self.move_to(message.migrate_to_chat_id)
        return True

    def note_topic(self, ref: str, topic: int | None) -> None:
        """Only needed to answer a deleted message in its topic, so losing it at a restart costs little."""
        if topic:
            self._topics[ref] = topic
            if len(self._topics) > TOPICS_KEPT:
                del self._topics[next(iter(self._topics))]

    def topic_of(self, ref: str) -> int | None:
        return self._topics.get(ref)

    async def join(self, part: str, whole: str) -> None:
        """A file sent apart from its caption: a reply to either must reach the patient."""
        await self._host.remember(f"telegram.part.{part}", whole)

    async def whole(self, ref: str) -> str:
        return await self._host.recall(f"telegram.part.{ref}") or ref
