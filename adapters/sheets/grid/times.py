"""Reading a time label, in any usual French or English spelling."""

import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from adapters.sheets.plain import Plain
from domain.text import fold

NOON = 12 * 60
LONGEST_STEP = 120
_HALF = r"(?:([ap])(?:\.? ?m\.?|(?! ?\d)))"  # the "a" of "12h à 13h" is not that of "a.m."
_CLOCK = rf"(\d\d?)(?: ?(heures?|hrs?|[h:.,]) ?(\d\d)?(?::00)?|(\d\d))? ?(?:h|mn|min)? ?{_HALF}?"
_LABEL = re.compile(rf"(?:de |from )?{_CLOCK}(?:(?: ?(?:->|[-–—−/→>]|a|to) ?| ){_CLOCK})?")


class Time(NamedTuple):
    """Minutes since midnight."""

    start: int
    end: int | None = None
    half_day_known: bool = False


def read_time(cell: Plain) -> Time | None:
    match cell.value:
        case timedelta() as since_midnight:
            minutes = int(since_midnight.total_seconds()) // 60
            return Time(minutes) if minutes < 2 * NOON else None
        case datetime(hour=hour, minute=minute):
            return Time(hour * 60 + minute) if hour or minute else None
        case None:
            return _spelled(cell.text) if len(cell.text) <= 24 else None
    return None


@lru_cache(maxsize=4096)
def _spelled(text: str) -> Time | None:
    found = _LABEL.fullmatch(re.sub("12 noon|noon|midday|midi", "12:00pm", fold(text)))
    if not found:
        return None
    hour, mark, minute, packed, half, end_hour, end_mark, end_minute, end_packed, end_half = found.groups()
    if not (mark or half or end_mark or end_half or (packed and 7 <= int(hour) < 20)):
        return None  # a bare number is as likely a count or a year
    if mark == "." and not (half or end_hour) and int(minute or 0) % 5:
        return None  # "11.01" is a date
    start = _minutes(hour, minute or packed, half)
    if start is None or end_hour is None:
        return None if start is None else Time(start, None, bool(half))
    end = _minutes(end_hour, end_minute or end_packed, end_half)
    if end is None or not 0 < (length := (end - start) % NOON) <= LONGEST_STEP:
        return None
    if end_half and not half:
        start = end - length
    return Time(start, start + length, bool(half or end_half))


def _minutes(hour: str, minute: str | None, half: str | None) -> int | None:
    hours, minutes = int(hour), int(minute or 0)
    if half and hours <= 12:
        hours = hours % 12 + (12 if half == "p" else 0)
    return hours * 60 + minutes if hours < 24 and minutes < 60 else None
