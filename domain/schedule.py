"""The grid once it has been read: cells placed in rooms and time, and the entries on them.

Every datetime in the domain is the clinic's wall-clock time, with no zone, as on the grid itself.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, Protocol

from domain.treatment import Table


class Place(NamedTuple):
    tab: str
    row: int  # from 1
    column: int  # from 1

    @property
    def a1(self) -> str:
        letters, column = "", self.column
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row}"

    def __str__(self) -> str:
        return f"{self.tab}!{self.a1}"


class Area(NamedTuple):
    """A rectangle of one tab, bounds included."""

    top: int
    left: int
    bottom: int
    right: int


class Why(StrEnum):
    OPEN = "open"
    TAKEN = "taken"
    OVERRUN = "overrun"
    RESERVED = "reserved"
    CLOSED = "closed"
    UNKNOWN_COLOUR = "unknown-colour"
    HATCHED = "hatched"
    NOTE = "note"
    FORMULA = "formula"
    PROTECTED = "protected"
    HIDDEN = "hidden"
    MERGED = "merged"
    UNCERTAIN = "uncertain"
    UNEXPLAINED = "unexplained"  # words or a mark that were not understood may bear on it
    COVERED = "covered"  # a shape is drawn over it


class Fact(StrEnum):
    """What a column or a row of a record is for."""

    GIVEN_NAME = "given-name"
    NAME = "name"
    TREATMENT = "treatment"
    PHONE = "phone"
    LENGTH = "length"


class Part(NamedTuple):
    """One of the spreadsheet's cells that together make a `Cell`."""

    place: Place
    text: str = ""
    merge: Area | None = None
    facts: tuple[Fact, ...] = ()  # those that we write in it
    heading: str = ""
    blank: str = ""  # what it says while it is free, such as "Libre"


class Cell(NamedTuple):
    room: str
    start: datetime
    end: datetime
    place: Place
    text: str = ""  # as stored, or a record's in one; empty inside a merge, and for a word such as "Libre"
    fill: str = "none"  # "#RRGGBB" as a person sees it
    flaw: Why | None = None  # what would still close it if its entry were freed
    use: Why | None = None  # TAKEN or OVERRUN
    merge: Area | None = None
    record: tuple[Part, ...] = ()  # only where `parts` cannot be told from the fields above

    @property
    def parts(self) -> tuple[Part, ...]:
        """The one at `place` comes first."""
        return self.record or (Part(self.place, self.text, self.merge),)

    @property
    def open(self) -> bool:
        return self.flaw is None and self.use is None

    @property
    def why(self) -> Why:
        return self.use or self.flaw or Why.OPEN


@dataclass(frozen=True, slots=True)
class Entry:
    """Something written on the grid, by reception or by us."""

    cells: tuple[Cell, ...]  # all it occupies in one room, overrun included
    text: str
    name: str = ""  # only words that are surely a name: a patient may be shown it
    phone: str | None = None  # E.164; None with no number, two, or an unverified one
    treatments: tuple[str, ...] = ()
    reference: str | None = None  # ours carry one
    void: bool = False  # struck through, or marked absent or cancelled
    missed: bool = False  # void because the patient did not come
    marked: bool = False  # words close its cells, and so hide a colour, a note or a protection

    @property
    def room(self) -> str:
        return self.cells[0].room

    @property
    def start(self) -> datetime:
        return self.cells[0].start

    @property
    def end(self) -> datetime:
        return self.cells[-1].end


@dataclass(frozen=True)
class Problem:
    """Something that the operator should look at."""

    kind: str  # its cause, remedy and gravity are in `bot/problems/kinds.toml`, in each language
    where: str  # "Sem 3!G9", or a file and line
    message: str  # in English, for logs and programs
    about: str = ""  # the words, name or colour at fault, which reception is shown in any language
    last_day: str = ""  # that it bears on, as "2027-01-12", where its cell is not one of the grid's


class Archive(Protocol):
    """The entries of days that are long past, which are read only when they are asked for."""

    def entries_on(self, day: date) -> list[Entry]: ...

    def entries_of(self, phone: str) -> list[Entry]: ...

    def entries_marked(self, reference: str) -> list[Entry]: ...


@dataclass(frozen=True, eq=False)
class Schedule:
    """One reading of the sheet. Equal only to itself, so an adapter can tell a fresh read from an old one."""

    days: Mapping[date, Mapping[str, tuple[Cell, ...]]]  # each room's cells, in time order
    entries: tuple[Entry, ...]
    table: Table
    problems: tuple[Problem, ...] = ()
    archive: Archive | None = None  # what it holds is in neither `days` nor `entries`

    def cells(self) -> Iterator[Cell]:
        return (cell for rooms in self.days.values() for lane in rooms.values() for cell in lane)

    def lane(self, day: date, room: str) -> tuple[Cell, ...]:
        return self.days.get(day, {}).get(room, ())

    def entries_on(self, day: date) -> list[Entry]:
        found = self._index.get(day, [])
        return self.archive.entries_on(day) + found if self.archive else found

    def entries_of(self, phone: str) -> list[Entry]:
        found = self._index.get(("phone", phone), [])
        return self.archive.entries_of(phone) + found if self.archive else found

    def entries_marked(self, reference: str) -> list[Entry]:
        found = self._index.get(("reference", reference), [])
        return self.archive.entries_marked(reference) + found if self.archive else found

    def problems_since(self, day: date) -> list[Problem]:
        """What is past needs no mending, unless it is a colour, which holds for every day."""
        past = {str(cell.place) for cell in self.cells() if cell.start.date() < day}
        return [
            each
            for each in self.problems
            if (
                each.last_day >= str(day)
                if each.last_day
                else each.where not in past or each.kind == "unknown-colour"
            )
        ]

    @cached_property
    def dates(self) -> list[date]:
        return sorted(self.days)

    @cached_property
    def last_day(self) -> date:
        return max(self.days, default=date.min)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(room for rooms in self.days.values() for room in rooms))

    @cached_property
    def _index(self) -> dict[object, list[Entry]]:
        index: dict[object, list[Entry]] = {}
        for entry in self.entries:
            for key in (entry.start.date(), ("phone", entry.phone), ("reference", entry.reference)):
                index.setdefault(key, []).append(entry)
        return index
