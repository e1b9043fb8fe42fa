"""Events stored before they are acknowledged. A handled one keeps only its key, to know a repeat by."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, func, null, select

from adapters.store.prepared import Prepared
from adapters.store.rows import Rows, insert_once
from adapters.store.tables import inbox
from domain.messages import DESK, Event, PatientMessage, Reachability, Receipt

RECEIPTS = "receipts"
_BATCH = 20


@dataclass
class Item:
    key: str
    lane: str
    event: Event
    received: float
    at: datetime
    attempts: int = 0
    id: int = 0


def lane_of(event: Event) -> str:
    """Events of one lane are handled in order; lanes run side by side."""
    if isinstance(event, PatientMessage | Reachability):
        return f"{event.channel}:{event.address}"
    return RECEIPTS if isinstance(event, Receipt) else DESK


_ADD_ONCE = insert_once(inbox)
_WAITING = Prepared(select(inbox).where(inbox.c.lane == bindparam("lane")).order_by("id").limit(_BATCH))
_FINISH = Prepared(
    inbox.update()
    .where(inbox.c.id == bindparam("_key"), inbox.c.lane.is_not(None))
    .values(lane=null(), event=null())
)
# A range, because SQLite will not use the index for IS NOT NULL.
_OLDEST_BY_LANE = Prepared(
    select(inbox.c.lane, func.min(inbox.c.received)).where(inbox.c.lane > "").group_by("lane")
)


class Inbox(Rows[Item]):
    table, shape = inbox, Item

    def store(self, events: Sequence[Event], received: float, at: datetime) -> None:
        common = {"attempts": 0, "received": received, "at": at}
        for event in events:
            row = {"key": event.key, "lane": lane_of(event), "event": event, **common}
            _ADD_ONCE[self._db.dialect.name].run(self._db, row)

    def waiting(self, lane: str) -> list[Item]:
        return self._all(_WAITING, lane=lane)

    def lanes(self) -> dict[str, float]:
        """Lanes with work, and when their oldest event came."""
        return {row[0]: row[1] for row in _OLDEST_BY_LANE.run(self._db, {}).rows}

    def count_attempt(self, item: Item) -> None:
        self._update.run(self._db, {"_key": item.id, "attempts": item.attempts + 1})

    def finish(self, items: Sequence[Item]) -> bool:
        """False if they are no longer waiting, as after `forget`."""
        return all(_FINISH.run(self._db, {"_key": item.id}).changed for item in items)
