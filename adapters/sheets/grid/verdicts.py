"""What a statement closes. Words that are understood are obeyed, and others close all that they may limit."""

import re
from collections.abc import Sequence

from adapters.sheets.grid.closures import Closure
from adapters.sheets.grid.notes import Stand
from adapters.sheets.grid.statements import Statement
from adapters.sheets.grid.wording import (
    describes_room,
    is_chore,
    is_for_everyone,
    is_legend,
    is_place,
    is_policy,
    is_section,
    is_title,
)
from domain.cells.clock import ALL_DAY, CLOCK, MIDNIGHT, Span, outside
from domain.cells.entry_text import has_title
from domain.cells.notice import FILLER, Away
from domain.schedule import Why
from domain.text import fold, words

_PERSONAL = re.compile(r"\b(?:abs|conge|malad|vacances|rtt|repos|off\b|sick|away|annul|cancel|panne|hs\b)")
_NOT_STAFF = re.compile(r"annul|cancel|panne")
_LEGEND_OR_BREAK = re.compile(r"pause|dej|repas|lunch|break|\breserve[ed]?s?\b")
_FEW_WORDS = 2
_SHUT = re.compile(r"ferm|closed")
_FIRM = re.compile(
    r"ferm|clos|ferie|holiday|provisoire|brouillon|draft|ouvert|open|prendre|book|travaux|greve"
)
_SCHOOL = re.compile(r"scolaire|school")


def closure_of(said: Statement) -> Closure | None:
    """The first rule that has something to say decides."""
    if said.note.stand is Stand.HELPER:
        closure = _closing(
            said._replace(lanes=said.lanes - said.note.lanes), said.note.hours, Why.UNEXPLAINED
        )
        return closure._replace(kind="shared-entry") if said.rooms else None
    if said.note.stand is Stand.ENTRY:
        return _closing(said, said.note.hours, Why.UNEXPLAINED)._replace(kind="standing-entry")
    if said.note.stand is Stand.CELL:  # its own column has obeyed it, but it may name other days or rooms
        dated = said.days.any and (said.notice.away is not Away.BRIEFLY or said.notice.hours is not None)
        return _closing(said, said.notice.closes if dated else said.note.hours, Why.CLOSED)
    if any(harmless(said) for harmless in _HARMLESS):
        return None
    return next(filter(None, (rule(said) for rule in _RULES)), None)


def _is_legend(said: Statement) -> bool:
    note = said.note
    if note.swatch and not (note.painted or said.days.any):
        return True
    if said.is_placed or said.rooms or note.stand is Stand.HEADING:
        return False
    caption = note.hours == ALL_DAY and not said.on_columns and _LEGEND_OR_BREAK.search(fold(said.text))
    return bool(note.swatch or is_legend(said.text) or caption)


def _is_unrelated(said: Statement) -> bool:
    """Another tab may hold anything, so it counts only where it gives a day, and says whose it is."""
    notice = said.notice
    addressed = said.rooms or (notice.away and (is_for_everyone(said.text) or not notice.others))
    return said.note.stand is Stand.ELSEWHERE and not (said.days.any and addressed and notice.limits)


def _is_caption(said: Statement) -> bool:
    """The lunch break's "Fermé", or a section's "Matin"."""
    note, notice = said.note, said.notice
    if note.stand is Stand.BETWEEN and notice.hours is None:
        return notice.away in (None, Away.BRIEFLY) or bool(_SHUT.search(fold(said.text)))
    bare = notice.hours is not None and not (
        notice.explicit or said.rooms or re.search(CLOCK, said.days.rest)
    )
    return bare and not note.apart and not notice.others


def _is_about_a_patient(said: Statement) -> bool:
    if said.rooms or is_for_everyone(said.text) or (said.on_columns and said.notice.limits):
        return False
    return has_title(said.text) or (said.names_booking and not (said.notice.explicit or said.on_columns))


def _is_reminder(said: Statement) -> bool:
    notice = said.notice
    if _SCHOOL.search(fold(said.text)):
        return not _SHUT.search(fold(said.text)) and not said.rooms
    if is_policy(said.text) and not (said.days.any or said.on_columns):
        return True
    only_polite = all(map(is_chore, notice.others))  # "Merci de ne pas prendre de RDV"
    absence = notice.away and (notice.away > Away.BRIEFLY or said.is_placed or only_polite)
    comes_or_goes = notice.explicit and notice.hours is not None and (said.on_columns or said.rooms)
    return is_chore(said.text) and not (absence or comes_or_goes)


def _is_description(said: Statement) -> bool:
    """A title, a trade or a phone number. A title that picks out some days says more than that."""
    if said.notice.limits or not said.notice.clear:
        return False
    first = min(said.note.lanes, default=None)
    picks_days = said.days.any and said.other_days and first not in said.lanes
    numbered = said.names_booking and not said.on_columns
    return (
        (is_title(said.text) and not picks_days) or describes_room(" ".join(said.notice.others)) or numbered
    )


def _is_trade_name(said: Statement) -> bool:
    """As "Cabinet Roux, soins à domicile"."""
    is_banner = said.note.stand in (Stand.TITLE, Stand.BANNER) and is_title(said.text)
    alone = not (
        said.is_placed or said.rooms or _PERSONAL.search(said.days.rest) or _FIRM.search(said.days.rest)
    )
    return is_banner and alone and bool(said.notice.others) and said.notice.away is not None


def _someone_elses_absence(said: Statement) -> Closure | None:
    """As "Sophie absente", where no column is Sophie's. In columns that are rooms, Sophie may work in any."""
    rest = said.days.rest
    first = next((word for word in words(rest) if not FILLER.fullmatch(word)), "")
    personal = said.notice.away and _PERSONAL.search(rest) and not is_for_everyone(said.text)
    if said.note.stand is not Stand.BESIDE or said.rooms or not personal or first not in said.notice.others:
        return None
    rooms = {room for _, room in said.lanes}
    is_name = any(word[0].isupper() and first in words(word) for word in said.text.split())
    if _NOT_STAFF.search(rest) or (is_name and len(rooms) > 1 and not any(map(is_place, rooms))):
        return _closing(said, (), Why.UNEXPLAINED)._replace(kind="unplaced-words")
    return _closing(said, said.notice.closes, Why.UNEXPLAINED)


def _absence_or_hours(said: Statement) -> Closure | None:
    note, notice = said.note, said.notice
    if not (notice.limits and (notice.explicit or said.on_columns or said.rooms)):
        return None
    hours = notice.closes
    by_rows = note.stand is Stand.BETWEEN or note.apart or notice.away is Away.BRIEFLY
    if by_rows and not said.is_placed and not said.on_columns:
        hours = note.hours
    elif said.on_columns and (not notice.explicit or (not notice.clear and is_section(said.text))):
        # The rest of the day may be in another block.
        hours = tuple((max(a, c), min(b, d)) for a, b in hours for c, d in note.hours if a < d and c < b)
    # Patients are told of an absence, so one word of it in a long sentence is not enough.
    sure = notice.clear and (said.is_placed or said.on_columns or len(notice.others) <= _FEW_WORDS)
    return _closing(said, hours, Why.CLOSED if sure else Why.UNEXPLAINED)


def _bare_hours(said: Statement) -> Closure | None:
    """In a title they are the opening hours. With other words, as "Visite 10h-12h", they may be taken."""
    notice = said.notice
    if notice.hours is None:
        return None
    if notice.clear and said.note.stand is not Stand.BESIDE:
        return _closing(said, notice.hours, Why.CLOSED)
    named = outside(notice.hours)
    is_range = all(start and end < MIDNIGHT for start, end in named)
    return _closing(said, () if not notice.others else named if is_range else ALL_DAY, Why.UNEXPLAINED)


def _working_days(said: Statement) -> Closure | None:
    """As "Maud : mardi et jeudi"."""
    named = said.note.stand is Stand.HEADING or (said.rooms and said.days.weekdays and not said.on_columns)
    if named and said.days.any and said.notice.clear and not said.notice.others:
        return _closing(said._replace(lanes=said.other_days), ALL_DAY, Why.CLOSED)
    return None


def _unknown_words(said: Statement) -> Closure | None:
    stand, notice = said.note.stand, said.notice
    if notice.clear and not notice.others:
        return None
    doubt = _closing(said, ALL_DAY, Why.UNEXPLAINED)
    about_room = any(words(said.text)[:1] == words(room)[:1] for room in said.rooms)
    if said.on_columns or (stand is Stand.BANNER and not said.days.any and not about_room):
        habit = f"{stand.name} {notice.others}" if notice.clear else ""
        return doubt._replace(habit=habit, subtitle=stand is Stand.BANNER)
    some_days = said.days.any and (stand is Stand.BESIDE or bool(said.other_days))
    # A tab of one room may be titled with a name and anything.
    among_others = about_room and len({room for _, room in said.note.lanes}) > 1
    return doubt if some_days or among_others else None


def _closing(said: Statement, hours: Sequence[Span], why: Why) -> Closure:
    return Closure(said.note.where, said.note.text, said.lanes, tuple(hours), why)


_HARMLESS = (
    _is_legend,
    _is_unrelated,
    _is_caption,
    _is_about_a_patient,
    _is_reminder,
    _is_description,
    _is_trade_name,
)
_RULES = (_someone_elses_absence, _absence_or_hours, _bare_hours, _working_days, _unknown_words)
