"""Reading the audit trail back by date, for reports."""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Text, cast, func, select

from adapters.store.tables import audit, conversations
from domain.report.trail import Logged


class History:
    def __init__(self, connection: Connection) -> None:
        self._db = connection

    def between(self, start: datetime, end: datetime) -> list[Logged]:
        return self._records(audit.c.at >= start, audit.c.at < end)

    def span(self) -> tuple[datetime, datetime] | None:
        """The first and last moments on record."""
        first, last = (self._db.scalar(select(end(audit.c.at))) for end in (func.min, func.max))
        return (first, last) if first and last else None

    def _records(self, *conditions: ColumnElement[bool]) -> list[Logged]:
        contact = func.coalesce(conversations.c.phone, cast(audit.c.conversation, Text))
        query = (
            select(*(contact if name == "contact" else audit.c[name] for name in Logged._fields))
            .outerjoin_from(audit, conversations, audit.c.conversation == conversations.c.id)
            .where(*conditions)
            .order_by(audit.c.at, audit.c.id)
        )
        return list(map(Logged._make, self._db.execute(query).all()))
