"""From Twilio's forms and records to our events. A message has one key, however it reached us."""

import re
import time
from collections.abc import Iterable, Mapping

from adapters.channels.whatsapp.api import Record
from adapters.channels.whatsapp.failures import cause, failed_delivery
from domain.messages import Delivery, Media, MediaKind, PatientMessage, Receipt
from domain.phone import parse_phone

NAME = "whatsapp"
PREFIX = "whatsapp:"
ROW = "row:"  # starts the id of a list's row, which Twilio may record as the text of a tap
STICKER = "image/webp"
_NUMBER = re.compile(rf"{PREFIX}(\+\d+)")
_KINDS = {"image": MediaKind.PHOTO, "audio": MediaKind.VOICE}


def as_address(name: str) -> str:
    return PREFIX + name.removeprefix(PREFIX)


def from_form(form: Mapping[str, str]) -> PatientMessage:
    sid, sender = form["MessageSid"], form["From"]
    choice = (
        form.get("ButtonPayload") or form.get("ListId", "").removeprefix(ROW) or _row(form.get("Body", ""))
    )
    # Twilio's own pages spell this field in two ways.
    ids = {
        as_address(id_) for field in ("ExternalUserId", "ExternalUserIdentifier") if (id_ := form.get(field))
    }
    files = [
        (url.rpartition("/")[2], form.get(f"MediaContentType{index}", ""))
        for index in range(10)
        if (url := form.get(f"MediaUrl{index}"))
    ]
    return PatientMessage(
        PREFIX + sid,
        NAME,
        sender,
        text="" if choice else form.get("Body", ""),  # an old button's label must not pass for a typed yes
        choice=choice,
        phone=_phone(sender),
        aliases=tuple(sorted(ids - {sender})),
        media=_media(sid, files),
    )


def from_record(record: Record, files: Iterable[tuple[str, str]]) -> PatientMessage:
    """A record has no button id, so a recovered tap comes as its label, or as its row's id."""
    choice = _row(record.body)
    return PatientMessage(
        PREFIX + record.sid,
        NAME,
        record.sender,
        text="" if choice else record.body,
        choice=choice,
        phone=_phone(record.sender),
        media=_media(record.sid, files),
        age=max(0, time.time() - record.created),
    )


def receipt(outgoing: int, sid: str, status: str, error: int | None) -> Receipt | None:
    """None while the message is still on its way out of Twilio."""
    match status:
        case "sent":
            delivery, why = Delivery.SENT, ""
        case "delivered" | "read":
            delivery, why = Delivery.DELIVERED, ""
        case "failed" | "undelivered" | "canceled":
            delivery, why = failed_delivery(error), cause(error)
        case _:
            return None
    return Receipt(f"{PREFIX}{sid}:{delivery}", outgoing, delivery, sid, why)


def _row(body: str) -> str | None:
    found = re.fullmatch(rf"{ROW}(\S+)", body)
    return found[1] if found else None


def _phone(address: str) -> str | None:
    """Someone who hides their number has an id such as `US.1349…`, whose digits are no phone."""
    number = _NUMBER.fullmatch(address)
    return parse_phone(number[1], "ZZ") if number else None


def _media(sid: str, files: Iterable[tuple[str, str]]) -> tuple[Media, ...]:
    return tuple(
        Media(_KINDS.get(mime.partition("/")[0], MediaKind.DOCUMENT), NAME, f"{sid}/{file}", mime)
        for file, mime in files
        if mime != STICKER
    )
