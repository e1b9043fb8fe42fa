"""The audit trail. Rows are only added; the database itself refuses anything but blanking personal fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, or_, select

from adapters.store.rows import Rows
from adapters.store.tables import audit


@dataclass
class Trace:
    at: datetime
    type: str
    rule: str
    facts: dict[str, Any]
    thread: str = ""
    reference: str | None = None
    conversation: int | None = None
    person: dict[str, Any] | None = None  # names, numbers and cell text: blanked by `forget`
    words: dict[str, Any] | None = None  # what was said: blanked by the retention period too
    id: int = 0


class Audit(Rows[Trace]):
    table, shape = audit, Trace

    def last_id(self) -> int:
        return self._db.scalar(select(func.max(audit.c.id))) or 0

    def after(self, last_id: int) -> list[Trace]:
        return self._all(select(audit).where(audit.c.id > last_id).order_by("id"))

    def of(self, conversation_ids: Sequence[int]) -> list[Trace]:
        return self._all(select(audit).where(audit.c.conversation.in_(conversation_ids)).order_by("id"))

    def of_reference(self, reference: str) -> list[Trace]:
        """Everything about one appointment, with the exchanges that led to each change."""
        threads = select(audit.c.thread).where(audit.c.reference == reference, audit.c.thread != "")
        about = or_(audit.c.reference == reference, audit.c.thread.in_(threads))
        return self._all(select(audit).where(about).order_by("id"))
