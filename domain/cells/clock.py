"""Times of day inside a sentence. Patterns are for folded text, and times are minutes since midnight."""

import re
from collections.abc import Iterable

Span = tuple[int, int]
NOON, MIDNIGHT = 12 * 60, 24 * 60
ALL_DAY: tuple[Span, ...] = ((0, MIDNIGHT),)
_DAWN = 7 * 60

_HALF = r"(?: ?[ap]\.?m\b\.?)"
MINUTES = r"(?!05[ .]?\d)[0-5][05]"
# "9h 06 39 98…" is nine o'clock and a phone number, and "06.39.98…" holds no time at all.
CLOCK = (
    r"(?:(?<![\d./,:])[012]?\d"
    rf"(?: ?(?:heures?|h)(?:[0-5]\d| {MINUTES}(?! ?min))?(?![^\W_])|:[0-5]\d(?::00)?{_HALF}?(?!\d)"
    rf"|\.[0-5][05](?:{_HALF}|(?![./]?\d| ?[€£$]))|{_HALF})|(?<!apres[- ])\b(?:midi|noon|midday)\b)"
)
# The "2" of "Salle 2 jusqu'à 16h" is no hour.
BARE_HOUR = r"(?<![\d./,:-])(?<!\d )(?:0?[7-9]|[12]\d|[1-6](?= ?(?:-|to) ?[\d:.]+ ?[ap]m))"
TO = r" ?(?:[-–—>→/]+|a|to|till|until|jusqu.?a) ?"


def minutes_of(clock: str, after: int = _DAWN) -> int:
    """With no "am" or "pm", a time that would come before `after` is in the afternoon."""
    hour, minute, *_ = *map(int, re.findall(r"\d+", clock) or ["12"]), 0
    if half := re.search(r"([ap])\.?m", clock):
        return (hour % 12 + 12 * (half[1] == "p")) * 60 + minute
    time = hour * 60 + minute
    return time + NOON if time < min(after, NOON) else time


def outside(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The rest of the day."""
    gaps, reached = [], 0
    for start, end in (*sorted(spans), (MIDNIGHT, MIDNIGHT)):
        if reached < start:
            gaps.append((reached, start))
        reached = max(reached, end)
    return tuple(gaps)
