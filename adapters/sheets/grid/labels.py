"""The labels over one time axis, sorted into dates, names of rooms, and the rest."""

from collections import Counter
from collections.abc import Collection, Mapping

from adapters.sheets.grid.axes import Axis
from adapters.sheets.grid.dates import Day, announces_stamp, read_date
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.view import View
from adapters.sheets.plain import Plain


class Labels:
    """`rows` are above the axis, nearest first, and `columns` on both sides of it."""

    def __init__(self, view: View, axis: Axis, rows: range, columns: range, rooms: Rooms) -> None:
        self.view, self.axis, self.columns, self.rooms = view, axis, columns, rooms
        self.texts: dict[int, dict[int, str]] = {}  # by row, then by column; a merge fills all of its own
        self.dates: dict[int, dict[int, Day]] = {}
        for row in rows:
            cells = {column: cell for column in columns if (cell := view.shown(row, column)).text.strip()}
            if cells:
                self.texts[row] = {column: " ".join(cell.text.split()) for column, cell in cells.items()}
                self.dates[row] = {c: day for c, cell in cells.items() if (day := self._day(row, c, cell))}
                self._spare_first_name(row)
        self.shut: dict[tuple[int, str], str] = {}  # why a room is closed, by its column and name
        self.names = {row: self._names(row) for row in self.texts}

    @property
    def captions(self) -> list[str]:
        """Every text over the block, nearest first."""
        return list(dict.fromkeys(text for texts in self.texts.values() for text in texts.values()))

    @property
    def block_name(self) -> str:
        """What the block is called, in case each room has a block of its own."""
        left = self.axis.column - 1
        beside = [self.view.shown(self.axis.top, left).text] if left in self.columns else []
        texts = (text for text in (*beside, *self.captions) if self.rooms.is_name(text))
        undated = (
            text
            for text in texts
            if not any(text == self.texts[r][c] for r, d in self.dates.items() for c in d)
        )
        return next(filter(None, map(self.rooms.in_title, undated)), "")

    def only_room(self) -> str:
        return self.rooms.of_grid(self.view.tab.title, self.captions)

    def known(self, names: Mapping[int, str]) -> int:
        return sum(map(self.rooms.knows, names.values()))

    def count(self, row: int, columns: Collection[int]) -> int:
        """Labels, with a merged one counted once."""
        return len({self.view.area(row, column) for column in columns})

    def is_aside(self, column: int, row: int) -> bool:
        """Whether a heading below this row, such as "Notes", says that the column holds no appointments."""
        below = (other for other in self.texts if other > row and column not in self.dates[other])
        return any(
            self.rooms.is_aside(self.texts[other].get(column, ""))
            and not self._leads_rooms(other, column, row)
            for other in below
        )

    def has_room(self, column: int, room: str) -> bool:
        return any(names.get(column) == room for names in self.names.values())

    def rooms_in(self, row: int, date_row: int) -> dict[int, str]:
        """The row's names, less any that stands apart from the others, or that no other day has."""
        names = self.names[row]
        counts = Counter(name.casefold() for name in names.values())
        repeated = {column for column, name in names.items() if counts[name.casefold()] > 1}
        last = max(repeated or names, default=0)
        kept: dict[int, str] = {}
        for column, name in names.items():
            vouched = column in repeated or column in self.dates[date_row] or self.rooms.knows(name)
            between = range(next(reversed(kept), column) + 1, column)
            if vouched or (column <= last and all(map(self._is_headed, between))):
                kept[column] = name
        return kept

    def date_at(self, row: int, column: int) -> Day | None:
        """Unless the cell before it says that it is the day of the last update."""
        if not (found := read_date(self.view.shown(row, column))):
            return None
        top, left = self.view.spot(*self.view.area(row, column)[:2])
        return None if announces_stamp(self.view.tab.shown(top, left - 1).text) else found

    def _is_headed(self, column: int) -> bool:
        return any(column in texts for texts in self.texts.values())

    def _day(self, row: int, column: int, cell: Plain) -> Day | None:
        if cell.text.isdecimal() and len(cell.text) <= 2:  # the "11" under "Lundi"
            around = (read_date(self.view.shown(other, column)) for other in (row - 1, row + 1))
            return Day(int(cell.text)) if any(day and not day.day for day in around) else None
        return None if self.rooms.knows(cell.text) else self.date_at(row, column)

    def _spare_first_name(self, row: int) -> None:
        """Among other practitioners, "Sam" is no Saturday."""
        dates = {column: day for column, day in self.dates[row].items() if column > self.axis.column}
        others = self.texts[row].keys() - dates.keys()
        short = all(day.day is None and len(self.texts[row][c]) <= 3 for c, day in dates.items())
        named = [self.rooms.is_name(self.texts[row][c]) for c in others if c > self.axis.column]
        if short and named and len(set(dates.values())) <= 1 + any(named):
            self.dates[row] = {column: day for column, day in self.dates[row].items() if column not in dates}

    def _names(self, row: int) -> dict[int, str]:
        names = {}
        for column, text in self.texts[row].items():
            if self.view.area(row, column).left <= self.axis.column or column in self.dates[row]:
                continue
            shut = self._shut_room(row, column)
            if (shut or self.rooms.is_name(text)) and not self.is_aside(column, row):
                names[column] = shut or text
                if shut:
                    self.shut[column, shut] = f'its heading says "{text}"'
                elif self.view.shown(row, column).struck:
                    self.shut[column, text] = "its heading is struck through"
        return names

    def _shut_room(self, row: int, column: int) -> str:
        """A closed room keeps its column, whose appointments still count. A lone remark is no room."""
        texts = self.texts[row]
        room = self.rooms.out_of_use(texts.get(column, ""))
        beside = (texts.get(c, "") for c in (column - 1, column, column + 1) if c > self.axis.column)
        vouched = room and (self.rooms.knows(room) or any(map(self.rooms.is_name, beside)))
        return room if vouched else ""

    def _leads_rooms(self, row: int, column: int, date_row: int) -> bool:
        """Whether a closed room is the first of several under one date."""
        follows = self.rooms.is_name(self.texts[row].get(column + 1, ""))
        return follows and column + 1 not in self.dates[date_row] and bool(self._shut_room(row, column))
