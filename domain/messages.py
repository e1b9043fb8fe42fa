"""What channels bring in and take out. Every text here is plain: no markup is ever read into it."""

from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from typing import Literal

from domain.clinic import Language

DESK = "desk"  # the channel that reception reads
RECEPTION = "reception"  # its only address
CALENDAR = "calendar"  # in place of a channel, for the one file that we make ourselves


class MediaKind(StrEnum):
    PHOTO = "photo"
    DOCUMENT = "document"
    VOICE = "voice"


@dataclass(frozen=True)
class Media:
    """A file that stays with the channel that received it."""

    kind: MediaKind
    channel: str
    ref: str  # never a URL that holds a secret
    mime: str = ""
    name: str = ""
    seconds: int = 0


def calendar_media(ref: str, name: str = "calendar.ics") -> Media:
    return Media(MediaKind.DOCUMENT, CALENDAR, ref, "text/calendar", name)


@dataclass(frozen=True)
class PatientMessage:
    key: str  # the same for every delivery of one message, and unique across channels
    channel: str
    address: str  # opaque: where to answer
    text: str = ""
    choice: str | None = None  # a button's id
    command: str | None = None  # from the channel's own menu, without its slash
    phone: str | None = None  # E.164, only where the channel has proved it
    aliases: tuple[str, ...] = ()  # other addresses of the same sender
    media: tuple[Media, ...] = ()
    language: str | None = None  # of the sender's device
    edited: bool = False
    age: float = 0  # seconds since it was sent, for one that was found late
    type: Literal["patient"] = "patient"


@dataclass(frozen=True)
class DeskMessage:
    """Something said or tapped in the reception group, and nowhere else."""

    key: str
    ref: str  # this message, or the one that holds the tapped button
    author: str = ""
    text: str = ""  # after a command, its argument
    command: str | None = None
    choice: str | None = None
    reply_to: str | None = None  # the ref that `send` gave for the message answered
    handoff: int | None = None  # for a desk that names the handoff in place of replying
    media: tuple[Media, ...] = ()
    edited: bool = False
    type: Literal["desk"] = "desk"


class Delivery(StrEnum):
    SENT = "sent"
    DELIVERED = "delivered"
    FAILED = "failed"
    WINDOW_CLOSED = "window_closed"
    UNREACHABLE = "unreachable"
    RETRY = "retry"  # it did not arrive, and may if it is sent again
    CONTENT_REFUSED = "content_refused"  # it may arrive without its buttons


@dataclass(frozen=True)
class Receipt:
    """News of a message that we sent. Receipts come late, twice and in any order."""

    key: str
    outgoing: int
    delivery: Delivery
    ref: str = ""  # of the attempt that it is about
    cause: str = ""
    type: Literal["receipt"] = "receipt"


@dataclass(frozen=True)
class Reachability:
    """The patient blocked or unblocked us."""

    key: str
    channel: str
    address: str
    reachable: bool
    type: Literal["reachability"] = "reachability"


Event = PatientMessage | DeskMessage | Receipt | Reachability


@dataclass(frozen=True)
class Button:
    id: str  # at most 64 bytes
    label: str  # meaningful alone, and at most 20 characters wherever we choose the words


Purpose = Literal["reminder", "reopen", "absence", "waiting"]


@dataclass(frozen=True)
class Template:
    """A message in the approved form that a channel may need outside its window."""

    purpose: Purpose
    values: dict[str, str] = field(default_factory=dict)  # clinic; for all but "reopen", day and time too


@dataclass(frozen=True)
class Outgoing:
    address: str
    text: str = ""
    buttons: tuple[Button, ...] = ()  # at most 10; where a channel has none, it numbers them from 1
    listed: bool = False  # the text already numbers the buttons
    ask_phone: bool = False  # show the share-my-number button, where there is one
    media: Media | None = None  # `text` is then its caption
    template: Template | None = None  # sent in place of the text
    invitation: Template | None = None  # sent while the text waits for the patient to open the window
    language: Language = "fr"
    valid_for: int | None = None  # seconds after which it is better not delivered
    reply_to: str | None = None  # a ref; the message goes even if that one is gone
    mark: str | None = None  # a ref to mark as sent, in place of any text
    id: int = 0  # the outbox's, quoted by receipts
    numbered: bool = False  # its buttons were refused, so they go as numbered text


@dataclass(frozen=True)
class Traits:
    """The limits that the outbox keeps for a channel."""

    text_limit: int = 4000  # UTF-16 units
    window: timedelta | None = None  # free text is allowed this long after the patient's last message
    address_gap: float = 0  # seconds between two messages to one address
    overall_gap: float = 0  # and between any two
