"""The audit trail as it is read back. Records of every release have this shape."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from domain.times.resolve import resolve
from domain.times.wanted import Wanted
from domain.wish import Wish

_WISH = TypeAdapter(Wish)


class Logged(NamedTuple):
    """One record. `forget` blanks its last three fields, and the retention period its words."""

    id: int
    at: datetime
    type: str
    rule: str
    thread: str  # shared by the records of one request
    reference: str | None
    facts: dict[str, Any]
    contact: str | None  # the same on each channel of one proved number
    person: dict[str, Any] | None
    words: dict[str, Any] | None

    @property
    def text(self) -> str:
        return (self.words or {}).get("text") or ""

    @property
    def intent(self) -> dict[str, Any]:
        return (self.words or {}).get("intent") or {}


def wanted_in(messages: Iterable[Logged]) -> Wanted:
    """The times that the messages of one request ask for, each correcting those before it."""
    wanted = Wanted()
    for message in messages:
        if wish := message.intent.get("wish"):
            said = resolve(_WISH.validate_python(wish), message.at)
            wanted = wanted.amended(said) if isinstance(said, Wanted) else wanted
    return wanted
