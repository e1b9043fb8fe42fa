"""Who we talk to, where they stand, and what was said."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Text, bindparam, select, type_coerce

from adapters.store.prepared import Prepared
from adapters.store.rows import Rows, insert_once
from adapters.store.tables import addresses, conversations, lines
from domain.dialogue.state import Dialogue
from domain.intent import Line
from domain.messages import Button
from domain.people import Contact, Link, Person


@dataclass
class Conversation:
    channel: str
    address: str  # the latest that the patient wrote from
    state: Dialogue
    phone: str | None = None  # proved by the channel
    buttons: tuple[Button, ...] = ()  # of our last question, so that a number or a label can be typed
    stopped: bool = False  # no reminders
    reachable: bool = True  # False after a block or a STOP, until they write again
    heard_at: datetime | None = None  # opens the channel's window
    typed_phone: str | None = None
    people: tuple[Person, ...] = ()
    links: tuple[Link, ...] = ()
    id: int = 0

    @property
    def contact(self) -> Contact:
        """Conversations that have proved one number all hold the same people and links."""
        return Contact(self.phone, self.typed_phone, self.people, self.links, self.stopped)


_AT_ADDRESS = Prepared(
    select(conversations)
    .join(addresses)
    .where(addresses.c.channel == bindparam("channel"), addresses.c.address == bindparam("address"))
)
_OF_PHONE = Prepared(select(conversations).where(conversations.c.phone == bindparam("phone")).order_by("id"))
_LINK = insert_once(addresses)
_ADD_LINE = Prepared(lines.insert())
_LAST_LINES = Prepared(
    select(lines.c.who, lines.c.text)
    .where(lines.c.conversation == bindparam("conversation"), lines.c.at >= bindparam("since"))
    .order_by(lines.c.id.desc())
    .limit(bindparam("most"))
)


class Conversations(Rows[Conversation]):
    table, shape = conversations, Conversation

    def at(self, channel: str, known_as: Sequence[str]) -> Conversation | None:
        found = (self._first(_AT_ADDRESS, channel=channel, address=address) for address in known_as)
        return next(filter(None, found), None)

    def link(self, conversation: Conversation, known_as: Sequence[str]) -> None:
        common = {"channel": conversation.channel, "conversation": conversation.id}
        for address in known_as:
            _LINK[self._db.dialect.name].run(self._db, {"address": address, **common})

    def of_phone(self, phone: str) -> list[Conversation]:
        """One patient's conversations, the one they last wrote in first."""
        found = self._all(_OF_PHONE, phone=phone)
        return sorted(found, key=lambda each: (each.state.heard_at or datetime.min, each.id), reverse=True)

    def with_links(self) -> list[Conversation]:
        return self._all(select(conversations).where(type_coerce(conversations.c.links, Text) != "[]"))

    def add_line(self, conversation: int, at: datetime, line: Line) -> None:
        _ADD_LINE.run(self._db, {"conversation": conversation, "at": at, **vars(line)})

    def last_lines(self, conversation: int, most: int, since: datetime = datetime.min) -> tuple[Line, ...]:
        rows = _LAST_LINES.run(self._db, {"conversation": conversation, "since": since, "most": most}).rows
        return tuple(Line(*row) for row in reversed(rows))
