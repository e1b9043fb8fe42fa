"""Cutting a note into statements, each with the rooms, the days and the hours that it speaks of."""

import re
from datetime import date
from typing import NamedTuple

from adapters.sheets.grid.closures import Calendar, DayRoom
from adapters.sheets.grid.mentions import Mentions, find_mentions
from adapters.sheets.grid.notes import Note, Stand
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.wording import is_for_everyone, is_place, is_recurring
from domain.cells.entry_text import has_title
from domain.cells.notice import FILLER, LONGEST_NOTICE, Notice, read_notice
from domain.text import fold, words

_JOINT = re.compile(r"(\s*(?:[;,\n|•]|(?<=[a-zé]{4})\. | [-–—/] (?!\d)| et | and | mais | but )\s*)")


class Statement(NamedTuple):
    note: Note
    text: str
    rooms: frozenset[str]
    days: Mentions
    notice: Notice
    names_booking: bool  # it holds a treatment or a phone number
    lanes: frozenset[DayRoom] = frozenset()  # those that it names, else those that its note stands by
    other_days: frozenset[DayRoom] = frozenset()  # of its rooms near the note, which it does not name

    @property
    def is_placed(self) -> bool:
        return self.days.any or self.notice.hours is not None

    @property
    def on_columns(self) -> bool:
        return self.note.stand in (Stand.HEADING, Stand.OVER)


class NoteReader:
    def __init__(self, calendar: Calendar, rooms: Rooms, today: date, month_first: bool) -> None:
        self._calendar, self._rooms, self._today, self._month_first = calendar, rooms, today, month_first
        names = {room for here in calendar.values() for room in here} - {rooms.unnamed}
        self._names = {room: words(room) for room in sorted(names, key=len, reverse=True)}

    def statements(self, note: Note) -> list[Statement]:
        """Two in "Maud absente mardi, Inès jeudi", and one in "Inès et Maud absentes"."""
        text = self._without_clinic(note.text[:LONGEST_NOTICE])
        first, *rest = [text] if note.stand is Stand.ENTRY else _JOINT.split(text)
        statements = [self._read(note, first)]
        for joint, clause in zip(rest[::2], rest[1::2], strict=True):
            new, last = self._read(note, clause), statements[-1]
            if last.notice.limits and _has_own_subject(new, last):
                lead = "absent " if last.notice.away and not new.notice.explicit else ""
                for_all = new.notice.away and is_for_everyone(clause)
                statements.append(self._read(note, lead + clause, frozenset() if for_all else last.rooms))
            else:
                statements[-1] = self._read(note, last.text + joint + clause, last.rooms)
        return [self._placed(each) for each in statements]

    def _without_clinic(self, text: str) -> str:
        """Its name may be "Clinique de la Ferme"."""
        return re.sub(re.escape(self._rooms.clinic), "clinique", text, flags=re.IGNORECASE)

    def _read(self, note: Note, text: str, rooms: frozenset[str] = frozenset()) -> Statement:
        own = note.stand in (Stand.HEADING, Stand.CELL, Stand.ENTRY)  # "Maud (remplace Inès)" is about Maud
        named, rest = (frozenset[str](), text) if own else self._named(text)
        days = find_mentions(
            rest, min((day for day, _ in note.lanes), default=self._today), self._month_first
        )
        return Statement(
            note, text, named or rooms, days, read_notice(days.rest), self._rooms.is_booking(text)
        )

    def _named(self, text: str) -> tuple[frozenset[str], str]:
        """The rooms that a text names, in full or by a word of their own, and the text without them."""
        plain, named = fold(text), set()
        for room, said in self._names.items():
            if len(room) > 2 or re.search(rf"\b{re.escape(room)}\b", text):  # "A" is a room, and "à" a word
                plain, count = re.subn(r"\b" + r"\W+".join(said) + r"\b", " ", plain)
                named |= {room} if count else set()
        unnamed = plain
        for room, said in () if has_title(text) else self._names.items():
            own = [word for word in said if len(word) > 2 and not (FILLER.fullmatch(word) or is_place(word))]
            if own and re.search(pattern := rf"\b(?:{'|'.join(own)})\b", unnamed):
                plain = re.sub(pattern, " ", plain)
                named.add(room)
        return frozenset(named), plain

    def _placed(self, said: Statement) -> Statement:
        note, calendar = said.note, self._calendar
        in_cell = note.stand in (Stand.CELL, Stand.ENTRY)
        recurs = is_recurring(said.text) and bool(said.days.weekdays or in_cell)
        shared = is_for_everyone(said.text) and not said.on_columns and note.stand is not Stand.ENTRY
        if note.stand is Stand.CELL:  # a bare "fermé" in a cell is that room's
            shared &= not re.fullmatch(r"\W*(?:ferm\w+|closed)\W*", fold(said.text))
        if not (recurs or said.days.any or said.rooms or (shared and note.stand is Stand.CELL)):
            return said._replace(lanes=note.lanes)
        near = days = {day for day, _ in note.lanes}
        if recurs:
            days = _recurrences(said, near, calendar)
        elif said.days.any:
            # Beside one day, a weekday is that of the same week.
            weeks = {day.isocalendar()[:2] for day in near}
            days = said.days.among(
                calendar, [d for d in calendar if not near or d.isocalendar()[:2] in weeks]
            )
        rooms = said.rooms or (set() if shared else {room for _, room in note.lanes})

        def lanes(days: set[date]) -> frozenset[DayRoom]:
            return frozenset(
                (day, room) for day in days for room in calendar[day] if not rooms or room in rooms
            )

        return said._replace(lanes=lanes(days), other_days=lanes(near - days))


def _recurrences(said: Statement, near: set[date], calendar: Calendar) -> set[date]:
    """As "tous les mardis jusqu'au 30/06". Every other week is taken as every week."""
    daily = re.search(r"(?:les|chaque|every|each) (?:jour|day)", fold(said.text))
    weekdays = said.days.weekdays or (range(7) if daily else {day.weekday() for day in near})
    first = min(near, default=date.min)
    last = max((end for start, end in said.days.spans if start < end), default=date.max)
    return {day for day in calendar if first <= day <= last and day.weekday() in weekdays}


def _has_own_subject(new: Statement, last: Statement) -> bool:
    again = (new.rooms and last.rooms) or (new.days.any and last.days.any)
    return bool(again or (new.notice.away and (new.days.any or new.rooms)))
