"""A patient's data across all tables: shown, erased on request, and aged out."""

import re
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Text, false, or_, select, type_coerce, update

from adapters.store import tables
from adapters.store.history import History
from adapters.store.tables import (
    addresses,
    audit,
    bookings,
    conversations,
    displaced,
    handoffs,
    inbox,
    lines,
    outbox,
)

_KEYS_KEPT = timedelta(days=45)  # longer than any channel repeats a message
_TELLING_DIGITS = 8  # the end of a number is the same however it is dialled
_PER_PATIENT = (
    addresses,
    lines,
    outbox,
    tables.holds,
    bookings,
    tables.courses,
    tables.operations,
    handoffs,
    audit,
    tables.marks,
    tables.waiting,
    tables.answers,
)


class Privacy:
    def __init__(self, connection: Connection) -> None:
        self._db = connection

    def conversations_of(self, phone: str) -> list[int]:
        """Those that proved the number. Anyone can type one, so that counts only if nobody else claims it."""
        proved = select(conversations.c.id).where(conversations.c.phone == phone).order_by("id")
        typed = self._typed_by(phone)
        return list(self._db.scalars(proved)) or (typed if len(typed) == 1 else [])

    def _typed_by(self, phone: str) -> list[int]:
        booked = select(bookings.c.conversation).where(bookings.c.phone == phone, ~bookings.c.verified)
        typed = or_(conversations.c.typed_phone == phone, conversations.c.id.in_(booked))
        return list(
            self._db.scalars(select(conversations.c.id).where(conversations.c.phone.is_(None), typed))
        )

    def export(self, phone: str) -> dict[str, list[dict[str, Any]]]:
        ids = self.conversations_of(phone)
        queries = [select(conversations).where(conversations.c.id.in_(ids))]
        queries += [select(table).where(table.c.conversation.in_(ids)) for table in _PER_PATIENT]
        queries += [select(inbox).where(inbox.c.lane.in_(self._lanes(ids)))]
        queries += [select(displaced).where(displaced.c.phone == phone)]
        names = [table.name for table in (conversations, *_PER_PATIENT, inbox, displaced)]
        return {
            name: [dict(row) for row in self._db.execute(query).mappings()]
            for name, query in zip(names, queries, strict=True)
        }

    def forget(self, phone: str) -> int:
        """Every other table follows by cascade. Returns how many conversations there were."""
        ids = self.conversations_of(phone)
        History(self._db).keep_counts_of(ids)
        self._db.execute(
            inbox.update().where(inbox.c.lane.in_(self._lanes(ids))).values(lane=None, event=None)
        )
        # Text that reception typed may name the patient in a record that is no one's.
        known = self._db.scalars(select(conversations.c.people).where(conversations.c.id.in_(ids)))
        names = {person.name for people in known for person in people}
        names.update(self._db.scalars(select(bookings.c.name).where(bookings.c.conversation.in_(ids))))
        words = type_coerce(audit.c.words, Text)
        naming = [
            words.icontains(part, autoescape=True) for name in names for part in name.split() if part[2:]
        ]
        for theirs in (audit.c.conversation.in_(ids), audit.c.conversation.is_(None) & or_(false(), *naming)):
            self._db.execute(audit.update().where(theirs).values(conversation=None, person=None, words=None))
        self._db.execute(conversations.delete().where(conversations.c.id.in_(ids)))
        self._db.execute(displaced.delete().where(displaced.c.phone == phone))
        self._erase_where_typed(phone)
        return len(ids)

    def _erase_where_typed(self, phone: str) -> None:
        """Someone else gave this number. Their conversation stays, without it."""
        typed = conversations.c.typed_phone == phone
        ids = [*self._typed_by(phone), *self._db.scalars(select(conversations.c.id).where(typed))]
        self._db.execute(conversations.update().where(typed).values(typed_phone=None))
        self._db.execute(bookings.update().where(bookings.c.phone == phone).values(phone=""))
        self._db.execute(tables.courses.delete().where(tables.courses.c.phone == phone))
        number = re.compile(r"\+?(?:\d\W{0,3}){0,5}" + r"\W{0,3}".join(phone[-_TELLING_DIGITS:]))
        for line in self._db.execute(select(lines).where(lines.c.conversation.in_(ids))).all():
            self._db.execute(
                lines.update().where(lines.c.id == line.id).values(text=number.sub("…", line.text))
            )
        for column in (audit.c.person, audit.c.words, outbox.c.message):
            table = column.table
            rows = select(table.c.id, type_coerce(column, Text)).where(table.c.conversation.in_(ids))
            rows = rows.where(outbox.c.lane.is_(None)) if table is outbox else rows
            holding = [id for id, stored in self._db.execute(rows) if number.search(stored or "")]
            self._db.execute(update(table).where(table.c.id.in_(holding)).values({column.name: None}))

    def erase_text(self, before: datetime) -> None:
        """What patients and reception wrote. Who booked what stays, for the audit."""
        History(self._db).keep_counts_until(before)
        self._db.execute(lines.delete().where(lines.c.at < before))
        self._db.execute(outbox.delete().where(outbox.c.at < before, outbox.c.lane.is_(None)))
        self._db.execute(
            audit.update().where(audit.c.at < before, audit.c.words.is_not(None)).values(words=None)
        )
        self._db.execute(handoffs.delete().where(handoffs.c.closed_at < before))
        drafts = tables.answers.delete().where(tables.answers.c.conversation.is_not(None))
        self._db.execute(drafts.where(tables.answers.c.at < before))
        self._db.execute(tables.waiting.delete().where(tables.waiting.c.last_day < before.date()))
        self._db.execute(tables.absences.delete().where(tables.absences.c.ends < before))
        self._db.execute(tables.courses.delete().where(tables.courses.c.ends < before.date()))

    def drop_old_keys(self, now: datetime) -> None:
        self._db.execute(inbox.delete().where(inbox.c.at < now - _KEYS_KEPT, inbox.c.lane.is_(None)))

    def _lanes(self, ids: list[int]) -> list[str]:
        rows = self._db.execute(select(addresses).where(addresses.c.conversation.in_(ids)))
        return [f"{row.channel}:{row.address}" for row in rows]
