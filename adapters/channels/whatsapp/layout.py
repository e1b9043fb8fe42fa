"""How an outgoing message looks on WhatsApp: a filled template where one fits, else plain text."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from adapters.channels.whatsapp.catalogue import BODIES, QUICK_REPLIES, REMINDER_LABELS, VALUES
from adapters.channels.whatsapp.inbound import ROW
from domain.clinic import Language
from domain.errors import Undeliverable, WindowClosed
from domain.messages import Outgoing, Template
from domain.text import one_line

BODY_LIMIT, FILLED_LIMIT, CAPTION_LIMIT = 1600, 1024, 1024
BUTTON_LABEL, ROW_LABEL, ROW_DESCRIPTION = 20, 24, 72
# How the MIME types that WhatsApp carries begin. It takes no calendar file, archive or plain text.
_CARRIED = (
    *("image/", "audio/", "video/", "text/vcard", "text/x-vcard", "application/pdf", "application/msword"),
    *("application/vnd.ms-", "application/vnd.openxmlformats-officedocument."),
)
_CHOICE = {"fr": "Choix", "en": "Option"}

SidOf = Callable[[str, Language], str | None]


@dataclass(frozen=True)
class Draft:
    text: str  # as the patient will read it
    fields: dict[str, object]  # as the SDK takes it


def units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def check_file(message: Outgoing) -> None:
    if message.media and message.media.mime and not message.media.mime.lower().startswith(_CARRIED):
        raise Undeliverable("WhatsApp takes only photos, audio, video, PDF, Office files and contact cards")


def draft(message: Outgoing, sid_of: SidOf) -> Draft:
    if message.template:
        return _approved(message, message.template, sid_of)
    return _with_buttons(message, sid_of) or plain(message)


def plain(message: Outgoing) -> Draft:
    text = message.text
    if message.buttons and not message.listed:
        lines = (f"{number}. {button.label}" for number, button in enumerate(message.buttons, 1))
        text = "\n".join([text, "", *lines]).strip()
    if units(text) > BODY_LIMIT:
        raise Undeliverable("the text is too long for WhatsApp")
    if not text.strip() and not message.media:
        raise Undeliverable("the message is empty")
    return Draft(text, {"body": text} if text.strip() else {})


def _approved(message: Outgoing, template: Template, sid_of: SidOf) -> Draft:
    purpose, language = template.purpose, message.language
    if not (sid := sid_of(purpose, language)):
        raise WindowClosed(f"there is no {purpose} template")
    values = [_flat(template.values.get(name, "")) for name in VALUES[purpose]]
    ids = [button.id for button in message.buttons] if purpose == "reminder" else []
    # Twilio fills a missing variable with its sample, and the patient would read the sample's date.
    if not all(values) or (purpose == "reminder" and len(ids) != len(REMINDER_LABELS[language])):
        raise Undeliverable(f"the {purpose} template lacks a value")
    text = re.sub(r"\{\{(\d)\}\}", lambda slot: values[int(slot[1]) - 1], BODIES[purpose, language])
    return _filled(sid, text, values + ids)


def _with_buttons(message: Outgoing, sid_of: SidOf) -> Draft | None:
    if not message.buttons or message.media or message.numbered:
        return None
    text, count = _flat(message.text), len(message.buttons)
    labels = [_flat(button.label) for button in message.buttons]
    if not 0 < units(text) <= FILLED_LIMIT:
        return None
    values = [text]
    if count <= QUICK_REPLIES and len(set(labels)) == count and max(map(units, labels)) <= BUTTON_LABEL:
        sid = sid_of(f"buttons{count}", message.language)
        for label, button in zip(labels, message.buttons, strict=True):
            values += label, button.id
    else:
        sid = sid_of(f"list{count}", message.language)
        for number, (label, button) in enumerate(zip(labels, message.buttons, strict=True), 1):
            # A description is required. It gives the whole of a label that had to be cut.
            description = label if len(label) > ROW_LABEL else f"{_CHOICE[message.language]} {number}"
            values += one_line(label, ROW_LABEL), ROW + button.id, one_line(description, ROW_DESCRIPTION)
    return _filled(sid, text, values) if sid else None


def _filled(sid: str, text: str, values: Sequence[str]) -> Draft:
    # Given a dict, the SDK would send only its keys.
    variables = json.dumps(dict(enumerate(values, 1)), ensure_ascii=False)
    return Draft(text, {"content_sid": sid, "content_variables": variables})


def _flat(text: str) -> str:
    """A value may hold no line break, so a dash parts the lines that no punctuation does."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    return " ".join([*(line if line[-1] in ".!?:;,…" else f"{line} –" for line in lines[:-1]), *lines[-1:]])
