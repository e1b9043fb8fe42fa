"""The text that we write on the grid, and the marks by which we know it again."""

import re
from collections.abc import Sequence
from datetime import datetime

from domain.clinic import Identity
from domain.phone import dialled
from domain.text import one_line

ALPHABET = "BCDFGHJKMNPQRSTVWXZ"  # no digit, so never part of a number; no vowel, so never a word
REFERENCE_LENGTH = 6
CONTINUATION = "↓"
_REFERENCE = re.compile(rf"#([{ALPHABET}]{{{REFERENCE_LENGTH}}})\b")
_ARRIVAL = {"fr": "arrivée", "en": "arrival"}
_UNVERIFIED = {"fr": "(non vérifié)", "en": "(unverified)"}
_STAMP = re.compile(rf"(?:{'|'.join(_ARRIVAL.values())}) \d\d?:\d\d|{_REFERENCE.pattern}")


def reference_in(text: str) -> str | None:
    found = _REFERENCE.search(text)
    return found[1] if found else None


def is_unverified(text: str) -> bool:
    return any(mark in text for mark in _UNVERIFIED.values())


def continuation(reference: str) -> str:
    return f"{CONTINUATION} #{reference}"


def is_continuation(text: str) -> bool:
    return text == continuation(reference_in(text) or "")


def clean_name(text: str) -> str:
    """A name cannot carry a number or a reference: either would pass the entry off as someone else's."""
    return one_line(re.sub(r"[\d#]", "", text), 60).strip(" ,.;:!-")


def shown_name(name: str) -> str:
    """Stored as text either way, but a spreadsheet would parse it again if reception edited the cell."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name


def heading(name: str, treatments: Sequence[str], phone: str, verified: bool, identity: Identity) -> str:
    number = dialled(phone, identity.country)
    if not verified:
        number += " " + _UNVERIFIED[identity.language]
    return "\n".join([shown_name(name), " + ".join(treatments), number])


def stamped(text: str, arrival: datetime, reference: str, identity: Identity) -> str:
    """The text with its arrival time and reference, which replace any earlier ones."""
    lines = [line.rstrip() for line in _STAMP.sub("", text).splitlines() if line.strip()]
    return "\n".join([*lines, f"{_ARRIVAL[identity.language]} {arrival:%H:%M} #{reference}"])
