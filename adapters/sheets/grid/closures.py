"""What the notes around the grids close. Words that are not understood close all that they may limit."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from adapters.sheets.grid.mentions import Mentions, find_mentions
from adapters.sheets.grid.notes import DayRoom, Note, Stand
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.wording import (
    describes_room,
    is_chore,
    is_for_everyone,
    is_legend,
    is_place,
    is_title,
)
from domain.cells.clock import ALL_DAY, CLOCK, Span, outside
from domain.cells.entry_text import has_title
from domain.cells.notice import FILLER, Away, Notice, read_notice
from domain.schedule import Why
from domain.text import fold, words

Calendar = Mapping[date, Collection[str]]  # the rooms of each day

_CLAUSE = re.compile(r"\s*(?:[;,\n|•]|(?<=[a-zé]{4})\. | [-–—/] (?!\d)| et | and | mais | but )\s*")
_PERSONAL = re.compile(r"\b(?:abs|conge|malad|vacances|rtt|repos|off\b|sick|away|annul|cancel|panne|hs\b)")
_BREAK = re.compile(r"ferm|closed")
_LUNCH = re.compile(r"pause|dej|repas|lunch|break")
_ON_COLUMNS = (Stand.HEADING, Stand.OVER)
_USUAL = 0.8  # of the days: what stands on that many is part of the template


class Closure(NamedTuple):
    where: str
    text: str
    lanes: frozenset[DayRoom]
    hours: tuple[Span, ...]
    why: Why
    habit: str = ""  # closures that share it are void if they stand on nearly every day
    kind: str = ""  # of the problem to report, where `why` does not tell
    rivals: str = ""  # it counts only if another habit with the same rivals stands on most days


class _Statement(NamedTuple):
    text: str
    rooms: frozenset[str]
    days: Mentions
    notice: Notice


def without_habits(closures: Sequence[Closure], calendar: Calendar) -> list[Closure]:
    groups: dict[str, list[Closure]] = {}
    for closure in closures:
        groups.setdefault(closure.habit, []).append(closure)

    def is_usual(group: list[Closure]) -> bool:
        lanes = {lane for closure in group for lane in closure.lanes}
        rooms = {room for _, room in lanes}
        days = [day for day, here in calendar.items() if not rooms.isdisjoint(here)]
        repeated = len(group) > 1 or group[0].habit.startswith(Stand.BANNER.name)
        return (
            repeated
            and len(days) > 1 - (len(group) == 1)
            and len({day for day, _ in lanes}) >= _USUAL * len(days)
        )

    looks: dict[str, Counter[str]] = {}
    for closure in closures:
        looks.setdefault(closure.rivals, Counter())[closure.habit] += 1

    def stands_out(closure: Closure) -> bool:
        usual, count = looks[closure.rivals].most_common(1)[0]
        return (
            closure.why is not Why.OPEN
            and usual != closure.habit
            and 2 * count > looks[closure.rivals].total()
        )

    kept = (
        closure for habit, group in groups.items() if not (habit and is_usual(group)) for closure in group
    )
    return [closure for closure in kept if not closure.rivals or stands_out(closure)]


class NoteReader:
    def __init__(self, calendar: Calendar, rooms: Rooms, today: date, month_first: bool) -> None:
        self._calendar, self._rooms, self._today, self._month_first = calendar, rooms, today, month_first
        self._names = {room: words(room) for here in calendar.values() for room in here}

    def closures(self, notes: Iterable[Note]) -> Iterator[Closure]:
        for note in notes:
            for statement in self._statements(note):
                if closure := self._closure(note, statement):
                    yield closure

    def _statements(self, note: Note) -> list[_Statement]:
        """ "Maud absente mardi, Inès jeudi" makes two, and "Inès et Maud absentes" one."""
        anchor = min((day for day, _ in note.lanes), default=self._today)

        def read(text: str, rooms: frozenset[str] = frozenset()) -> _Statement:
            named, rest = self._named(text, note)
            days = find_mentions(rest, anchor, self._month_first)
            return _Statement(text, named or rooms, days, read_notice(days.rest))

        statements: list[_Statement] = []
        for clause in _CLAUSE.split(note.text):
            new, last = read(clause), statements[-1] if statements else None
            if last is None:
                statements.append(new)
            elif last.notice.limits and _has_own_subject(new, last):
                lead = "absent " if last.notice.away and not new.notice.explicit else ""
                alone = new.notice.away and not new.rooms and is_for_everyone(clause)
                statements.append(read(lead + clause, frozenset() if alone else last.rooms))
            else:
                joint = note.text[note.text.find(last.text) :].removeprefix(last.text).partition(clause)[0]
                statements[-1] = read(last.text + (joint if len(joint) < 8 else ", ") + clause, last.rooms)
        return statements

    def _named(self, text: str, note: Note) -> tuple[frozenset[str], str]:
        """The rooms that a text names, in full or by a word of their own, and the text without them."""
        plain, named = fold(text), set()
        if note.stand in (Stand.HEADING, Stand.CELL):
            return frozenset(), plain
        for room, said in sorted(self._names.items(), key=lambda item: -len(item[1])):
            pattern = r"\W+".join(said)
            # "A" is a room, and "à" a word.
            if room != self._rooms.unnamed and (
                len(pattern) > 2 or re.search(rf"\b{re.escape(room)}\b", text)
            ):
                plain, count = re.subn(rf"\b{pattern}\b", " ", plain)
                named |= {room} if count else set()
        for room, said in self._names.items():
            own = [
                word for word in said if len(word) > 2 and not FILLER.fullmatch(word) and not is_place(word)
            ]
            if own and not has_title(text) and re.search(pattern := rf"\b(?:{'|'.join(own)})\b", plain):
                plain = re.sub(pattern, " ", plain)
                named.add(room)
        return frozenset(named), plain

    def _closure(self, note: Note, said: _Statement) -> Closure | None:
        if self._is_harmless(note, said):
            return None
        notice, stand = said.notice, note.stand
        lanes = self._lanes(note, said)

        def closure(hours: Sequence[Span], why: Why, habit: str = "") -> Closure:
            return Closure(note.where, note.text, lanes, tuple(hours), why, habit)

        if stand is Stand.CELL:  # its own column has obeyed it already
            shared = is_for_everyone(note.text) and not _PERSONAL.search(fold(note.text))
            if shared and not re.fullmatch(r"\W*(?:fermee?|closed)\W*", fold(note.text)):
                lanes = frozenset((day, room) for day, _ in lanes for room in self._calendar[day])
            return closure(notice.closes if said.days.any else note.hours, Why.CLOSED)
        if notice.away and self._is_about_another(note, said):
            rooms = {room for _, room in lanes}
            if (len(rooms) > 1 and not any(map(is_place, rooms))) or re.search(
                "annul|cancel|panne", said.days.rest
            ):
                return closure((), Why.UNEXPLAINED)._replace(kind="unplaced-words")
            return closure(notice.closes, Why.UNEXPLAINED)
        addressed = stand in _ON_COLUMNS or bool(said.rooms)
        if notice.limits and (notice.explicit or addressed):
            by_row = stand is Stand.BETWEEN or (notice.away is Away.BRIEFLY and stand is Stand.BESIDE)
            hours = note.hours if notice.hours is None and by_row and not said.days.any else notice.closes
            if not notice.explicit and stand in _ON_COLUMNS:  # the afternoon may be in another block
                hours = tuple(
                    (max(a, c), min(b, d)) for a, b in hours for c, d in note.hours if a < d and c < b
                )
            return closure(hours, Why.CLOSED if notice.clear else Why.UNEXPLAINED)
        if notice.hours is not None and re.search(CLOCK, said.days.rest):
            if notice.clear and stand is not Stand.BESIDE:
                return closure(notice.hours, Why.CLOSED)
            return closure(outside(notice.hours), Why.UNEXPLAINED) if notice.others else None
        if not notice.others and notice.clear:
            if addressed and said.days.any and stand is not Stand.OVER and not is_title(note.text):
                # "Maud : mardi et jeudi"
                lanes = self._lanes(note, said._replace(days=Mentions(""))) - lanes
                return closure(ALL_DAY, Why.CLOSED) if stand is Stand.HEADING or said.days.weekdays else None
            return None
        if stand in _ON_COLUMNS or (stand is Stand.BANNER and not said.days.any):
            return closure(ALL_DAY, Why.UNEXPLAINED, f"{stand.name} {notice.others}")
        days = {day for day, _ in note.lanes}
        some_days = said.days.any and (stand is Stand.BESIDE or not days <= {day for day, _ in lanes})
        one_day = len(days) == 1 and stand is Stand.BESIDE
        return closure(ALL_DAY, Why.UNEXPLAINED) if some_days or (said.rooms and one_day) else None

    def _is_harmless(self, note: Note, said: _Statement) -> bool:
        notice, text, stand = said.notice, said.text, note.stand
        placed = said.days.any or notice.hours is not None
        if stand is Stand.CELL:
            return False
        if not placed and (is_legend(text) or note.swatch) and not said.rooms and stand is not Stand.HEADING:
            return True
        if stand is Stand.ELSEWHERE:
            addressed = said.rooms or (notice.away and (is_for_everyone(text) or not notice.others))
            return not (said.days.any and addressed and notice.limits) or self._is_patient(said)
        if stand not in _ON_COLUMNS and not placed and _LUNCH.search(fold(text)):
            return True
        if note.hours == ALL_DAY and not (placed or said.rooms) and "reserv" in fold(text):
            return stand not in _ON_COLUMNS  # a legend whose colour is further off
        if stand is Stand.BETWEEN and notice.hours is None:  # the caption of the lunch break
            return (
                notice.away in (None, Away.BRIEFLY)
                or bool(_BREAK.search(fold(text)))
                or self._is_patient(said)
            )
        if notice.away and notice.away > Away.BRIEFLY and not re.search("scolaire|school", fold(text)):
            return stand not in _ON_COLUMNS and self._is_patient(said)
        if is_chore(text) and not (notice.away and placed):
            return not notice.explicit or stand not in _ON_COLUMNS or notice.hours is None
        if not notice.limits:
            rest = " ".join(notice.others)
            return is_title(text) or describes_room(rest) or self._rooms.is_booking(text) or has_title(text)
        captions = not notice.explicit and not said.rooms and not re.search(CLOCK, said.days.rest)
        # "Matin" over a whole block, or down its side, is a section.
        whole = stand is not Stand.HEADING and not note.apart
        return (captions and whole) or (stand not in _ON_COLUMNS and self._is_patient(said))

    def _is_patient(self, said: _Statement) -> bool:
        if said.rooms or is_for_everyone(said.text):
            return False
        return has_title(said.text) or (self._rooms.is_booking(said.text) and not said.notice.away)

    def _is_about_another(self, note: Note, said: _Statement) -> bool:
        """As "Sophie absente", where no column is Sophie's."""
        first = next((word for word in words(said.days.rest) if not FILLER.fullmatch(word)), "")
        personal = _PERSONAL.search(said.days.rest) and not is_for_everyone(said.text)
        return bool(
            note.stand is Stand.BESIDE and not said.rooms and personal and first in said.notice.others
        )

    def _lanes(self, note: Note, said: _Statement) -> frozenset[DayRoom]:
        """Those that the statement names, else those that the note stands by."""
        near = {day for day, _ in note.lanes}
        if not said.days.any and not said.rooms:
            return note.lanes
        days = near
        if said.days.any:
            # By one day, a weekday is that of the same week.
            weeks = {day.isocalendar()[:2] for day in near}
            around = [day for day in self._calendar if not near or day.isocalendar()[:2] in weeks]
            days = said.days.among(self._calendar, around)
        everyone = note.stand not in (*_ON_COLUMNS, Stand.CELL) and is_for_everyone(said.text)
        rooms = said.rooms or (set() if everyone else {room for _, room in note.lanes})
        return frozenset(
            (day, room) for day in days for room in self._calendar[day] if not rooms or room in rooms
        )


def _has_own_subject(new: _Statement, last: _Statement) -> bool:
    again = (new.rooms and last.rooms) or (new.days.any and last.days.any)
    return bool(again or (new.notice.away and (new.days.any or new.rooms)))
