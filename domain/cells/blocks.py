"""Words in a cell that are about the room or the practitioner: "CONGÉS", "part à 16h"."""

import re
from collections.abc import Sequence

from domain.cells.clock import ALL_DAY, MIDNIGHT, Span
from domain.cells.entry_text import has_title, is_ditto, is_end_mark
from domain.cells.lane import minute_of, span_of, touches
from domain.cells.look import is_empty
from domain.cells.notice import FILLER, Away, Notice, read_notice
from domain.schedule import Cell, Why
from domain.text import words
from domain.treatment import Treatment

_NO_SHOW = re.compile(r"abs\w*|annul\w+|cancel\w+")
_SHORTEST_LEAVE = 120  # minutes
_SHUT = re.compile(r"ferm\w+|closed")


def notice_in(cell: Cell, named: Sequence[Treatment]) -> Notice | None:
    """None if the cell is about a patient, whose name comes before any "absent" or "part à 11h"."""
    notice = read_notice(cell.text)
    if not notice.limits or has_title(cell.text):
        return None
    room = words(cell.room)
    first = next((word for word in words(cell.text) if word not in room and not FILLER.fullmatch(word)), "")
    if first in notice.others or any(first in words(each.name) for each in named):
        return None
    if named and (not notice.away or _NO_SHOW.fullmatch(first)):
        return None
    return notice if notice.explicit or set(notice.others) <= set(room) else None


def blocked_hours(notice: Notice, cells: Sequence[Cell], first: int, shown: int) -> tuple[Span, ...] | None:
    """What the notice in `cells[first:shown]` closes. None if it lasts as any entry does."""
    head, own = cells[first], span_of(cells[first], cells[shown - 1])
    if notice.hours is not None:
        if notice.away is Away.BRIEFLY and touches(head, notice.closes):
            return None
        if notice.explicit or touches(head, notice.closes):
            since = own[0] if {"reste", "rest"} & set(notice.others) else 0  # "le reste de la matinée"
            return own, *((max(start, since), end) for start, end in notice.closes)
        # "Jusqu'à 11h" goes with the entry above. With none, those hours may be the open or the taken ones.
        return None if first and not is_empty(cells[first - 1].text) else ALL_DAY
    if notice.away is Away.BRIEFLY:
        return None
    # One arrow points all the way down, and nobody takes half an hour of leave.
    arrow = shown == first + 2 and is_end_mark(cells[first + 1].text, "")
    too_short = notice.away is Away.ALL_DAY and own[1] - own[0] < _SHORTEST_LEAVE
    if (shown > first + 1 and not (arrow or too_short)) or (
        head.flaw is Why.CLOSED and _SHUT.fullmatch("".join(words(head.text)))
    ):
        return (own,)
    if notice.away is Away.ALL_DAY or all(cell.flaw and is_empty(cell.text) for cell in cells[:first]):
        return ALL_DAY
    later = (cell for cell in cells[shown:] if not is_empty(cell.text) and not is_ditto(cell.text))
    resumes = next((minute_of(cell.start) for cell in later if cell.text != head.text), MIDNIGHT)
    return ((own[0], resumes),)
