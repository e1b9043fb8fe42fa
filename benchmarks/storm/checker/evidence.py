"""All that the checker is shown: the final sheet, reception's log, and the messages on the servers."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple


class Cell(NamedTuple):
    text: str = ""
    fill: str = ""  # "#RRGGBB", or empty for none


Rows = list[list[Cell]]


class Spot(NamedTuple):
    """A cell by its labels, which an inserted row does not change."""

    room: str
    at: datetime

    def __str__(self) -> str:
        return f"{self.room}, {self.at:%a %H:%M}"


class Stroke(NamedTuple):
    """What reception did to one cell."""

    spot: Spot
    before: Cell
    after: Cell
    beneath: str = ""  # what the cell held before the assistant's last write, if that is not undone


class Message(NamedTuple):
    from_bot: bool
    text: str  # of a tap, the button's label
    on: str = ""  # and the message that the button is under


@dataclass
class Evidence:
    tabs: dict[str, Rows]
    strokes: list[Stroke] = field(default_factory=list)  # in order
    chats: dict[str, list[Message]] = field(default_factory=dict)  # by number, as it is dialled
    group: list[Message] = field(default_factory=list)
