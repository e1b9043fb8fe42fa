"""Reception's inbox: the conversations that wait for a person, or are with one."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, select

from adapters.store.rows import Rows
from adapters.store.tables import handoffs
from domain.conversation.state import Draft
from domain.handoff import Reason
from domain.slot import Slot


@dataclass
class Ticket:
    conversation: int
    reason: Reason
    opened_at: datetime
    active_at: datetime
    draft: Draft | None = None
    slots: tuple[Slot, ...] = ()
    waiting_since: datetime | None = None  # None while the last word is reception's
    nudge_at: datetime | None = None
    taken_by: str | None = None
    answered: bool = False
    closed_at: datetime | None = None
    id: int = 0


# Not filtered on closed_at, whose index SQLite would then prefer to the conversation's.
_LATEST = select(handoffs).where(handoffs.c.conversation == bindparam("conversation"))
_LATEST = _LATEST.order_by(handoffs.c.closed_at.is_not(None), handoffs.c.id.desc()).limit(1)


class Handoffs(Rows[Ticket]):
    table, shape = handoffs, Ticket

    def open_for(self, conversation: int) -> Ticket | None:
        ticket = self._first(_LATEST, conversation=conversation)
        return ticket if ticket and not ticket.closed_at else None

    def open(self) -> list[Ticket]:
        return self._all(select(handoffs).where(handoffs.c.closed_at.is_(None)).order_by("id"))
