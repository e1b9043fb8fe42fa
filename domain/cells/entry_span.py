"""How long an entry says that it lasts: "9h-11h30", "jusqu'à 11h", "toute la journée"."""

import re
from datetime import datetime, time, timedelta

_CLOCK = r"(?<![\d./])(\d\d?) ?(?:[h:](\d\d)?(?: ?[ap]m)?|[ap]m)(?![^\W_])"
_RANGE = re.compile(rf"{_CLOCK} ?(?:[-–>→]+|à|a|to) ?{_CLOCK}", re.IGNORECASE)
_UNTIL = re.compile(rf"(?:jusqu.?[aà]|until|till|fin(?: à)?|->|→) ?{_CLOCK}", re.IGNORECASE)
_ALL_DAY = re.compile(
    r"toute la journ[ée]e|journ[ée]e (?:enti|compl)|(?:all|whole|full)[ -]day", re.IGNORECASE
)
_PARTS = (
    (re.compile(r"toute la matin[ée]e|jusqu.?[aà] midi|all morning|until noon", re.IGNORECASE), time(12)),
    (re.compile(r"toute? l.apr[eè]s|all afternoon", re.IGNORECASE), time.max),
    (_ALL_DAY, time.max),
)
_ABOUT_A_CALL = re.compile(r"joignable|appel|dispo|call|reachable|available", re.IGNORECASE)
_ANY_HINT = re.compile(r"\d ?[h:ap]|tout|jusqu|journ|all|day|until", re.IGNORECASE)
_NEAR = timedelta(hours=1)


def stated_end(text: str, start: datetime) -> datetime:
    """`start` itself if the text gives no later end."""
    if not _ANY_HINT.search(text):
        return start
    ends = [start]
    for line in (line for line in text.splitlines() if not _ABOUT_A_CALL.search(line)):
        ends += [datetime.combine(start.date(), end) for words, end in _PARTS if words.search(line)]
        ends += [_after(start, *found) for found in _UNTIL.findall(line)]
        # A range that begins elsewhere is about something else, such as the time that it was moved from.
        ranges = (each for each in _RANGE.findall(line) if _after(start - _NEAR, *each[:2]) <= start + _NEAR)
        ends += [_after(start, *each[2:]) for each in ranges]
    return max(end for end in ends if end.date() == start.date())


def takes_whole_day(text: str) -> bool:
    return bool(_ALL_DAY.search(text)) and not _ABOUT_A_CALL.search(text)


def _after(moment: datetime, hour: str, minute: str) -> datetime:
    """The next time that a clock shows this, so "2h" said at 11:00 is 14:00."""
    shown = moment.replace(hour=0, minute=0) + timedelta(hours=int(hour), minutes=int(minute or 0))
    afternoon = shown < moment and int(hour) < 8
    shown += timedelta(hours=12 * afternoon)
    return shown if shown >= moment else shown + timedelta(days=1)
