"""Phone numbers in running text."""

import re
from collections.abc import Iterator

from domain.phone import parse_phone

_RUN = re.compile(r"(?<![\w:/])\(?\+?\d(?:[ .\-/()\u00a0\u202f]{0,2}\d){7,16}(?![\d:]|h\b|h\d)")
_DATE = re.compile(
    r"\d\d?([./-])\d\d?\1(?:19|20)\d\d(?!\d)|20\d\d[./-]\d\d[./-]\d\d(?![./-]?\d)|\d\d/\d\d ?- ?\d\d/\d\d"
)
_HOURS = re.compile(r"\d\d?\.[03]0 ?- ?\d\d?\.[03]0")


def _runs(text: str) -> Iterator[re.Match[str]]:
    return (run for run in _RUN.finditer(text) if not (_DATE.match(run[0]) or _HOURS.fullmatch(run[0])))


def find_phone(text: str, country: str) -> str | None:
    """The last number given, since "pas le 06… mais le 07…" ends on the right one."""
    phones = [phone for run in _runs(text) if (phone := parse_phone(run[0], country))]
    return phones[-1] if phones else None


def mask_phones(text: str) -> str:
    """Anything shaped like a phone number, valid or not, gives way to as many `#`."""
    masked = list(text)
    for run in _runs(text):
        masked[run.start() : run.end()] = "#" * len(run[0])
    return "".join(masked)
