"""The waiting list."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select

from adapters.store.rows import Rows
from adapters.store.tables import waiting
from domain.waiting import Waiter

_ALL = select(waiting).order_by("since", "id")
_OF = _ALL.where(waiting.c.conversation.in_(bindparam("conversations", expanding=True)))


class WaitingList(Rows[Waiter]):
    table, shape = waiting, Waiter

    def all(self) -> list[Waiter]:
        """The longest waiting first."""
        return self._all(_ALL)

    def of(self, conversations: Sequence[int]) -> list[Waiter]:
        return self._all(_OF, conversations=conversations)

    def remove(self, waiter: Waiter) -> None:
        self._db.execute(waiting.delete().where(waiting.c.id == waiter.id))
