"""Reception's inbox: the conversations that wait for a person, or are with one."""

from sqlalchemy import bindparam, select

from adapters.store.prepared import Prepared
from adapters.store.rows import Rows
from adapters.store.tables import handoffs
from domain.handoff import Handoff

# Not filtered on closed_at, whose index SQLite would then prefer to the conversation's.
_LATEST = Prepared(
    select(handoffs)
    .where(handoffs.c.conversation == bindparam("conversation"))
    .order_by(handoffs.c.closed_at.is_not(None), handoffs.c.id.desc())
    .limit(1)
)


class Handoffs(Rows[Handoff]):
    table, shape = handoffs, Handoff

    def open_for(self, conversation: int) -> Handoff | None:
        handoff = self._first(_LATEST, conversation=conversation)
        return handoff if handoff and not handoff.closed_at else None

    def open(self) -> list[Handoff]:
        return self._all(select(handoffs).where(handoffs.c.closed_at.is_(None)).order_by("id"))
