"""The schema. `DateTime` columns are the clinic's wall clock; `Double` ones are Unix time."""

from enum import StrEnum
from functools import cache, cached_property
from typing import Annotated, Any

from pydantic import Discriminator, TypeAdapter
from sqlalchemy import (
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

from domain.absences.absence import Period, Step
from domain.appointments import Appointment
from domain.dialogue.requests import Agreement, Book, Request
from domain.dialogue.state import Dialogue
from domain.guard import Edit
from domain.handoff import Reason
from domain.ledger import Session, Standing, Untold
from domain.messages import Button, Event, Outgoing
from domain.people import Link, Person
from domain.planning.visit import Placement
from domain.report.tallies import Kind as TallyKind
from domain.slot import Slot

metadata = MetaData()
# SQLAlchemy copies a type for each engine, and a rehearsal has an engine of its own.
_adapter_for = cache(TypeAdapter)


class Json(TypeDecorator[Any]):
    """A domain value kept as JSON text."""

    impl = Text
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        """Built on first use: together they take 3 MB, and most commands need few of them."""
        return _adapter_for(self.shape)

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else self._adapter.serializer.to_json(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        # Or a field that was renamed with no migration would vanish in silence.
        return None if value is None else self._adapter.validate_json(value, extra="forbid")


class Word(TypeDecorator[Any]):
    """A member of a `StrEnum`, kept as plain text so that a new member needs no migration."""

    impl = Text
    cache_ok = True

    def __init__(self, words: type[StrEnum]) -> None:
        super().__init__()
        self.words = words

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return str(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> StrEnum:
        return self.words(value)


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _conversation(nullable: bool = False) -> Column[int]:
    return Column(
        "conversation", ForeignKey("conversations.id", ondelete="CASCADE"), nullable=nullable, index=True
    )


def _needed(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


# Ids are quoted in buttons and receipts, so SQLite must never give one out twice.
conversations = Table(
    "conversations",
    metadata,
    _id(),
    _needed("channel", Text),
    _needed("address", Text),
    Column("phone", Text, index=True),
    _needed("state", Json(Dialogue)),
    _needed("buttons", Json(tuple[Button, ...])),
    _needed("stopped", Boolean),
    _needed("reachable", Boolean),
    Column("heard_at", DateTime),
    Column("typed_phone", Text, index=True),
    _needed("people", Json(tuple[Person, ...]), server_default="[]"),
    _needed("links", Json(tuple[Link, ...]), server_default="[]"),
    sqlite_autoincrement=True,
)

addresses = Table(
    "addresses",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("address", Text, primary_key=True),
    _conversation(),
)

lines = Table(
    "lines",
    metadata,
    _id(),
    _conversation(),
    _needed("at", DateTime, index=True),
    _needed("who", Text),
    _needed("text", Text),
)

inbox = Table(
    "inbox",
    metadata,
    _id(),
    _needed("key", Text, unique=True),
    Column("lane", Text, index=True),  # null once handled
    Column("event", Json(Annotated[Event, Discriminator("type")])),
    _needed("attempts", Integer),
    _needed("received", Double),
    _needed("at", DateTime, index=True),
    sqlite_autoincrement=True,
)

outbox = Table(
    "outbox",
    metadata,
    _id(),
    _conversation(nullable=True),
    _needed("channel", Text),
    Column("lane", Text, index=True),  # null once there is nothing more to try
    _needed("kind", Text),
    _needed("topic", Text),
    _needed("priority", Integer),
    Column("message", Json(Outgoing)),
    _needed("status", Text),
    _needed("attempts", Integer),
    _needed("queued", Double),
    _needed("not_before", Double),
    Column("started", Double),
    _needed("at", DateTime, index=True),
    Column("ref", Text, index=True),
    Column("source", Text),
    _needed("question", Text, server_default=""),
    sqlite_autoincrement=True,
)

holds = Table(
    "holds",
    metadata,
    # This key is what keeps two patients apart. A cell's address would not: rows get inserted.
    Column("room", Text, primary_key=True),
    Column("start", DateTime, primary_key=True),
    _needed("end", DateTime),
    _needed("treatments", Json(tuple[str, ...])),
    _conversation(),
    _needed("expires", DateTime),
    Column("practitioner", Text),
)

bookings = Table(
    "bookings",
    metadata,
    Column("reference", Text, primary_key=True),
    _conversation(),
    _needed("phone", Text, index=True),
    _needed("verified", Boolean),
    _needed("name", Text),
    _needed("treatments", Json(tuple[str, ...])),
    _needed("slot", Json(Slot)),
    _needed("cell", DateTime, index=True),
    _needed("made_on", Date),
    _needed("standing", Word(Standing)),
    Column("untold", Json(Untold)),
    Column("session", Json(Session)),
)

absences = Table(
    "absences",
    metadata,
    _id(),
    _needed("who", Json(tuple[str, ...])),
    _needed("periods", Json(tuple[Period, ...])),
    _needed("ends", DateTime, index=True),
    _needed("in_sheet", Boolean),
    _needed("undone", Boolean),
    Column("waiting_since", DateTime),
    Column("nudge_at", DateTime),
    sqlite_autoincrement=True,
)

# Most of these patients have never written to us, so a row is theirs by its number.
displaced = Table(
    "displaced",
    metadata,
    _id(),
    Column("absence", ForeignKey("absences.id", ondelete="CASCADE"), nullable=False, index=True),
    _needed("appointment", Json(Appointment)),
    _needed("start", DateTime),
    Column("phone", Text),
    _needed("proved", Boolean),
    _needed("sure", Boolean),
    _needed("step", Word(Step), index=True),
    _needed("off", Boolean),
    _needed("warned", Boolean),
    _needed("removed", Boolean),
    sqlite_autoincrement=True,
)

courses = Table(
    "courses",
    metadata,
    Column("id", Text, primary_key=True),
    _conversation(),
    _needed("phone", Text),
    _needed("request", Json(Book)),
    _needed("ends", Date),
    Column("seen_to", Date, index=True),
    _needed("abandoned", Boolean),
)

operations = Table(
    "operations",
    metadata,
    _id(),
    _conversation(),
    _needed("agreement", Json(Agreement)),
    _needed("reference", Text),
    _needed("stage", Text),
    _needed("attempt", Text),
    _needed("tries", Integer),
    _needed("edits", Json(tuple[Edit, ...])),
    _needed("told", Text),
    _needed("approver", Text),
    _needed("queued", Double),
    _needed("deadline", DateTime),
    sqlite_autoincrement=True,
)

handoffs = Table(
    "handoffs",
    metadata,
    _id(),
    _conversation(),
    _needed("reason", Word(Reason)),
    Column("request", Json(Request)),
    _needed("placements", Json(tuple[Placement, ...])),
    _needed("opened_at", DateTime),
    _needed("active_at", DateTime),
    Column("waiting_since", DateTime),
    Column("nudge_at", DateTime),
    Column("taken_by", Text),
    _needed("answered", Boolean),
    Column("closed_at", DateTime, index=True),
    sqlite_autoincrement=True,
)

waiting = Table(
    "waiting",
    metadata,
    _id(),
    _conversation(),
    _needed("request", Json(Request)),
    _needed("since", DateTime),
    _needed("last_day", Date),
    _needed("passed", Json(tuple[Slot, ...])),
    sqlite_autoincrement=True,
)

audit = Table(
    "audit",
    metadata,
    _id(),
    _needed("at", DateTime),
    _needed("type", Text),
    _needed("rule", Text),
    _needed("thread", Text, index=True),
    Column("reference", Text, index=True),
    _needed("facts", Json(dict[str, Any])),
    # The three that may be blanked. A trigger refuses every other change.
    Column("conversation", Integer, index=True),
    Column("person", Json(dict[str, Any])),
    Column("words", Json(dict[str, Any])),
    Index("ix_audit_at", "at"),
    sqlite_autoincrement=True,
)

# Counts for the report, kept when their audit records are blanked. They belong to no patient.
tallies = Table(
    "tallies",
    metadata,
    Column("record", Integer, primary_key=True, autoincrement=False),
    Column("kind", Word(TallyKind), primary_key=True),
    _needed("at", DateTime, index=True),
    _needed("facts", Json(dict[str, Any])),
)

answers = Table(
    "answers",
    metadata,
    _id(),
    _needed("question", Text),
    _needed("text", Text),
    _needed("language", Text),
    _needed("at", DateTime),
    _conversation(nullable=True),
    sqlite_autoincrement=True,
)

marks = Table(
    "marks",
    metadata,
    Column("key", Text, primary_key=True),
    _needed("value", Text),
    _conversation(nullable=True),
)

lease = Table(
    "lease",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    _needed("holder", Text),
    _needed("expires", Double),
)
