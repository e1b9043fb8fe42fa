"""Messages waiting to leave, and what became of those that did."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import Connection, bindparam, func, select

from adapters.store.prepared import Prepared
from adapters.store.rows import Rows
from adapters.store.tables import outbox
from domain.messages import DESK, Outgoing


class Kind(StrEnum):
    # To a patient
    REPLY = "reply"
    ASIDE = "aside"  # not worth a template once the channel's window has closed
    RELAY = "relay"  # reception's own words
    REMINDER = "reminder"
    REOPEN = "reopen"
    # To reception
    CARD = "card"  # a reply to it reaches the patient
    NOTICE = "notice"


class Status(StrEnum):
    WAITING = "waiting"
    SENDING = "sending"  # found at rest, its outcome is unknown
    HELD = "held"  # until the patient writes again
    SENT = "sent"
    DELIVERED = "delivered"
    FAILED = "failed"
    DROPPED = "dropped"


@dataclass
class Letter:
    channel: str
    lane: str | None
    kind: str
    message: Outgoing | None
    at: datetime  # queued, then last tried
    queued: float
    conversation: int | None = None
    topic: str = ""  # what it is about, for whoever reads of a failure
    question: str = ""  # the id of the one that it asks
    priority: int = 0  # lower goes first; the same for all of a patient's letters, which keeps their order
    source: str | None = None  # the ref of reception's message, or the mark of a reminder
    status: str = Status.WAITING
    attempts: int = 0
    not_before: float = 0
    started: float | None = None  # the first attempt
    ref: str | None = None
    id: int = 0


_FIRST_TWO = select(outbox).where(outbox.c.lane == bindparam("lane")).order_by("priority", "id").limit(2)
_NEXT, _NEXT_IDS = Prepared(_FIRST_TWO), Prepared(_FIRST_TWO.with_only_columns(outbox.c.id))
_STATUS = Prepared(select(outbox.c.status).where(outbox.c.id == bindparam("id")))
_TO_PATIENT = (outbox.c.conversation == bindparam("conversation")) & (outbox.c.channel != DESK)
_LAST = Prepared(
    select(outbox.c.question, outbox.c.started).where(_TO_PATIENT).order_by(outbox.c.id.desc()).limit(1)
)
_HELD = Prepared(select(outbox).where(_TO_PATIENT, outbox.c.status == Status.HELD).order_by("id"))
_LANES = Prepared(
    select(outbox.c.lane, func.min(outbox.c.queued), func.max(outbox.c.not_before))
    .where(outbox.c.lane > "")
    .group_by("lane")
)


class Outbox(Rows[Letter]):
    table, shape = outbox, Letter

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.touched: set[str] = set()  # lanes to wake once this transaction commits
        self._posted: dict[int, Letter] = {}

    def post(self, letter: Letter) -> None:
        self.add(letter)
        self._posted[letter.id] = letter
        self.touched.add(letter.lane or "")

    def requeue(self, letter: Letter, not_before: float = 0) -> None:
        letter.status, letter.not_before = Status.WAITING, not_before
        letter.lane = f"{letter.channel}:{letter.conversation}"
        self.save(letter)
        self.touched.add(letter.lane)

    def note(self, letter: Letter) -> None:
        """Save its progress, which leaves the message itself as it is."""
        fields = ("lane", "status", "attempts", "not_before", "started", "at", "ref")
        self._update.run(self._db, {"_key": letter.id, **{name: getattr(letter, name) for name in fields}})

    def next_in(self, lane: str) -> list[Letter]:
        """The first letter, and the second if there is one."""
        return self._all(_NEXT, lane=lane)

    def posted_first_in(self, lane: str) -> tuple[Letter, bool] | None:
        """The lane's first letter if this transaction posted it, and whether another follows."""
        ids = [each for (each,) in _NEXT_IDS.run(self._db, {"lane": lane}).rows]
        return (self._posted[ids[0]], len(ids) > 1) if ids and ids[0] in self._posted else None

    def is_sending(self, letter: Letter) -> bool:
        return any(status == Status.SENDING for (status,) in _STATUS.run(self._db, {"id": letter.id}).rows)

    def lanes(self) -> dict[str, tuple[float, float]]:
        """Lanes with work: when their oldest letter was queued, and when they may try again."""
        return {lane: (queued, not_before) for lane, queued, not_before in _LANES.run(self._db, {}).rows}

    def last_question(self, conversation: int, before: float) -> str:
        """The question in our last message, if it was on its way before that time."""
        rows = _LAST.run(self._db, {"conversation": conversation}).rows
        return next((question for question, started in rows if started is not None and started <= before), "")

    def held(self, conversation: int) -> list[Letter]:
        return self._all(_HELD, conversation=conversation)

    def card(self, ref: str) -> Letter | None:
        return self._first(select(outbox).where(outbox.c.ref == ref, outbox.c.kind == Kind.CARD))

    def card_ref(self, conversation: int) -> str | None:
        found = select(outbox.c.ref).where(outbox.c.conversation == conversation, outbox.c.topic == "card")
        ref: str | None = self._db.scalar(found.order_by(outbox.c.id.desc()).limit(1))
        return ref

    def unsent_reminders(self) -> list[Letter]:
        waiting = (outbox.c.lane > "") & (outbox.c.status == Status.WAITING)
        return self._all(select(outbox).where(waiting, outbox.c.kind == Kind.REMINDER))
