"""The waiting list."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select

from adapters.store.prepared import Prepared
from adapters.store.rows import Rows
from adapters.store.tables import waiting
from domain.waiting import Waiter

_ALL = select(waiting).order_by("since", "id")
_OF = Prepared(_ALL.where(waiting.c.conversation == bindparam("conversation")))


class WaitingList(Rows[Waiter]):
    table, shape = waiting, Waiter

    def all(self) -> list[Waiter]:
        """The longest waiting first."""
        return self._all(_ALL)

    def of(self, conversations: Sequence[int]) -> list[Waiter]:
        found = (waiter for each in conversations for waiter in self._all(_OF, conversation=each))
        return sorted(found, key=lambda waiter: (waiter.since, waiter.id))

    def remove(self, waiter: Waiter) -> None:
        self._db.execute(waiting.delete().where(waiting.c.id == waiter.id))
