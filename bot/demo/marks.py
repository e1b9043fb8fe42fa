"""What lights up on the grid: slots offered, held or lost, and what the last step wrote or freed."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from bot.demo.stage import Record
from bot.worker.chat import Chat
from domain.dialogue.requests import Book, Move
from domain.dialogue.state import Ask
from domain.ledger import Taken


class Mark(NamedTuple):
    kind: str
    room: str
    first: datetime
    last: datetime
    start: datetime | None = None  # of the treatment, where the patient was told it
    number: int | None = None  # as listed in the offer


def marks(chat: Chat | None, holds: Sequence[Taken], latest: Sequence[Record]) -> list[Mark]:
    own = list(_proposed(chat, holds)) if chat else []
    others = (
        Mark("held", hold.room, hold.start, hold.end)
        for hold in _joined(holds)
        if not any(mark.room == hold.room and hold.start <= mark.first < hold.end for mark in own)
    )
    # The waiting list may hold a slot as soon as it is freed.
    written = (
        mark
        for mark in _written(latest)
        if not any(hold.room == mark.room and mark.first <= hold.start < mark.last for hold in holds)
    )
    return [*own, *written, *others]


def _proposed(chat: Chat, holds: Sequence[Taken]) -> Iterator[Mark]:
    request = chat.dialogue.request
    if not isinstance(request, Book | Move) or not (request.slot or chat.dialogue.asked is Ask.SLOT):
        return
    search = chat.facts().search(request)
    for number, slot in enumerate((each.slot for each in request.timing.discussed), 1):
        held = any(hold.room == slot.room and slot.overlaps(hold.start, hold.end) for hold in holds)
        kind = "lost" if search.refusal(slot) else "held" if held else "offered"
        yield Mark(kind, slot.room, slot.arrival, slot.end, slot.start, None if request.slot else number)


def _written(records: Sequence[Record]) -> Iterator[Mark]:
    for record in records:
        if record["type"] in ("booked", "moved"):
            yield _recorded("landed", record)
        if record["type"] in ("moved", "cancelled"):
            yield _recorded("freed", record.get("from", record))


def _recorded(kind: str, slot: Record) -> Mark:
    first, last, start = map(
        datetime.fromisoformat, (slot.get("arrival") or slot["start"], slot["end"], slot["start"])
    )
    return Mark(kind, slot["room"], first, last, start)


def _joined(holds: Sequence[Taken]) -> list[Taken]:
    """The ledger holds cell by cell."""
    joined: list[Taken] = []
    for hold in sorted(holds):
        if joined and (joined[-1].room, joined[-1].end) == (hold.room, hold.start):
            joined[-1] = joined[-1]._replace(end=hold.end)
        else:
            joined.append(hold)
    return joined
