"""Slots held, changes agreed, and bookings written."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import Connection, bindparam, or_, select

from adapters.store.prepared import Prepared
from adapters.store.rows import Rows
from adapters.store.tables import bookings, holds, operations
from domain.dialogue.requests import Agreement
from domain.guard import Edit
from domain.ledger import Booking, Standing, Taken
from domain.schedule import Cell

_HOLDS = Prepared(
    select(
        holds.c.conversation,
        holds.c.room,
        holds.c.start,
        holds.c.end,
        holds.c.treatments,
        holds.c.practitioner,
    ).where(holds.c.expires > bindparam("now"))
)
_RELEASE = Prepared(holds.delete().where(holds.c.conversation == bindparam("conversation")))
_CONCERNING = Prepared(
    select(bookings).where(
        or_(bookings.c.phone == bindparam("phone"), bookings.c.conversation == bindparam("conversation"))
    )
)
_OPEN = Prepared(select(operations).order_by("id"))
_OF_CONVERSATION = Prepared(select(operations).where(operations.c.conversation == bindparam("conversation")))


class Holds:
    def __init__(self, connection: Connection) -> None:
        self._db = connection

    def of_others(self, own: Sequence[int], now: datetime) -> list[Taken]:
        rows = _HOLDS.run(self._db, {"now": now}).rows
        return [Taken(*held) for conversation, *held in rows if conversation not in own]

    def place(
        self,
        conversation: int,
        cells: Sequence[Cell],
        treatments: tuple[str, ...],
        now: datetime,
        until: datetime,
        practitioner: str | None = None,
        beside: bool = False,
    ) -> None:
        """In place of the conversation's earlier holds, unless it is `beside` them."""
        if not beside:
            self._db.execute(
                holds.delete().where(or_(holds.c.expires <= now, holds.c.conversation == conversation))
            )
        common = {
            "conversation": conversation,
            "treatments": treatments,
            "expires": until,
            "practitioner": practitioner,
        }
        rows = [{"room": cell.room, "start": cell.start, "end": cell.end, **common} for cell in cells]
        self._db.execute(holds.insert(), rows)

    def promise(self, conversation: int, cells: Sequence[Taken], now: datetime, until: datetime) -> None:
        """Several slots at once, in place of any held before."""
        self._db.execute(
            holds.delete().where(or_(holds.c.expires <= now, holds.c.conversation == conversation))
        )
        if rows := [{**cell._asdict(), "conversation": conversation, "expires": until} for cell in cells]:
            self._db.execute(holds.insert(), rows)

    def release(self, conversation: int) -> None:
        _RELEASE.run(self._db, {"conversation": conversation})


class Bookings(Rows[Booking]):
    table, shape = bookings, Booking

    def concerning(self, conversation: int, phone: str | None, references: Collection[str]) -> list[Booking]:
        found = self._all(_CONCERNING, conversation=conversation, phone=phone)
        others = set(references) - {booking.reference for booking in found}
        return found + [booking for reference in others if (booking := self.get(reference))]

    def coming(self, now: datetime, until: datetime = datetime.max) -> list[Booking]:
        """Lost ones too: reception may have cut one that she is about to paste."""
        ahead = (bookings.c.cell > now, bookings.c.cell < until)
        return self._all(select(bookings).where(*ahead, bookings.c.standing != Standing.CANCELLED))

    def untold(self, now: datetime) -> list[Booking]:
        """Edited by reception, while the patient may still come at the old time or miss the new one."""
        edited = select(bookings).where(
            bookings.c.untold.is_not(None), bookings.c.standing != Standing.CANCELLED
        )
        found = self._all(edited.order_by("cell"))
        return [each for each in found if each.untold and max(each.untold.slot.end, each.slot.end) > now]

    def put(self, booking: Booking) -> None:
        if self.get(booking.reference):
            self.save(booking)
        else:
            self.add(booking)


class Stage(StrEnum):
    APPROVAL = "approval"
    WAITING = "waiting"
    WRITING = "writing"  # found at rest, it must be settled before anything else


class Told(StrEnum):
    NOTHING = "nothing"
    NOTED = "noted"
    HANDED_OVER = "handed_over"


@dataclass
class Operation:
    """The recorded intention to change the sheet. It is deleted in the commit that tells the patient."""

    conversation: int
    agreement: Agreement
    reference: str
    stage: str
    queued: float
    deadline: datetime
    attempt: str = ""  # the id under which the sheet knows the current try
    tries: int = 0
    edits: tuple[Edit, ...] = ()
    told: str = Told.NOTHING
    approver: str = ""
    id: int = 0


class Operations(Rows[Operation]):
    table, shape = operations, Operation

    def of(self, conversation: int) -> Operation | None:
        return self._first(_OF_CONVERSATION, conversation=conversation)

    def open(self) -> list[Operation]:
        return self._all(_OPEN)

    def next(self) -> Operation | None:
        ready = select(operations).where(operations.c.stage != Stage.APPROVAL)
        return self._first(ready.order_by(operations.c.stage != Stage.WRITING, "id").limit(1))

    def close(self, operation: Operation) -> None:
        self._db.execute(operations.delete().where(operations.c.id == operation.id))
