"""Giving each column beside a time axis its day and its room, from the labels above it."""

from collections import Counter
from collections.abc import Hashable, Mapping
from functools import reduce
from typing import NamedTuple, TypeVar

from adapters.sheets.grid.axes import Axis
from adapters.sheets.grid.dates import Day, beside_date, read_date
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.view import View
from adapters.sheets.plain import Plain
from domain.text import fold

T = TypeVar("T")
_NEAR = 3  # rows or columns


class Head(NamedTuple):
    column: int
    day: Day | None
    room: str


class Header:
    """The labels of one block: `rows` above its axis, nearest first, and `columns` on both sides of it."""

    def __init__(self, view: View, axis: Axis, rows: range, columns: range, rooms: Rooms) -> None:
        self._view, self._axis, self._rooms, self._columns = view, axis, rooms, columns
        self._texts: dict[int, dict[int, str]] = {}
        self._dates: dict[int, dict[int, Day]] = {}
        for row in rows:
            cells = {column: cell for column in columns if (cell := view.shown(row, column)).text.strip()}
            if cells:
                self._texts[row] = {column: " ".join(cell.text.split()) for column, cell in cells.items()}
                self._dates[row] = {c: day for c, cell in cells.items() if (day := self._day(row, c, cell))}
                self._spare_first_name(row)
        self.room_labels: dict[int, str] = {}  # for a block below that does not repeat them

    @property
    def captions(self) -> list[str]:
        """Every text over the block, nearest first."""
        return list(dict.fromkeys(text for texts in self._texts.values() for text in texts.values()))

    @property
    def name(self) -> str:
        """What a block is called, where each room has a block of its own."""
        axis = self._axis
        left = [self._view.shown(axis.top, axis.column - 1).text] if axis.column - 1 in self._columns else []
        names = (
            self._rooms.in_title(text) for text in (*left, *self.captions) if not self._rooms.is_aside(text)
        )
        return next(filter(self._rooms.is_name, names), "")

    def heads(self, inherited: Mapping[int, str]) -> list[Head]:
        for row, dates in self._dates.items():
            beside_axis = {day for column, day in dates.items() if column > self._axis.column}
            if len(beside_axis) > 1 and not self._is_title_row(row):
                return self._several_days(row, inherited)
        return self._one_day(inherited)

    def _several_days(self, row: int, inherited: Mapping[int, str]) -> list[Head]:
        dates = self._dates[row]
        if self._alternate(row):
            names = self._without_asides(self._names(row), row)
            return self._heads(self._spread(row, dates, names, stops=False), names, row)
        days = {c: day for c, day in dates.items() if c > self._axis.column and not self._is_aside(c, row)}
        repeated = len(set(days.values())) < len(days)
        for other in self._room_rows():
            names = self._names(other)
            if other == row or abs(other - row) > _NEAR or self._count(other, names) < 2:
                continue
            if repeated and self._count(other, names) < self._count(row, days):
                return self._heads(days, self._spread(other, names, days), row)  # rooms over days
            if len(days.keys() & names.keys()) > len(days) / 2 and (other > row or self._repeats(names)):
                self.room_labels = self._without_asides(names, row)
                return self._heads(self._spread(row, dates, self.room_labels), self.room_labels, row)
        if inherited:
            self.room_labels = dict(inherited)
            return self._heads(self._spread(row, dates, inherited), inherited, row)
        within = {column: beside_date(self._texts[row][column]) for column in days}
        if repeated and all(map(self._rooms.is_name, within.values())):
            return self._heads(days, within, row)  # "Lun 11/01 Salle 1"
        return self._heads(days, dict.fromkeys(days, self._only_room()), row)

    def _one_day(self, inherited: Mapping[int, str]) -> list[Head]:
        candidates = [self._room_labels(row, inherited) for row in self._texts]
        best = max(
            candidates, key=lambda row: (sum(map(self._rooms.knows, row.values())), len(row)), default={}
        )
        self.room_labels = best or dict(inherited)
        names = self.room_labels or {self._axis.column + 1: self._only_room()}
        labels = self._dates_around(max(names))
        day = reduce(Day.completed_by, labels) if labels else None
        return [Head(column, day, room) for column, room in names.items()]

    def _room_labels(self, row: int, inherited: Mapping[int, str]) -> dict[int, str]:
        """The row's labels, if they could be those of one day's rooms."""
        labels = self._without_asides(self._names(row), row)
        close = self._axis.top - row <= _NEAR and 0 < min(labels, default=0) - self._axis.column <= 2
        banner = self._count(row, labels) == 1 and (len(labels) > 1 or inherited)
        fitting = close and not banner and len(labels) >= len(inherited) / 2
        return labels if fitting or any(map(self._rooms.knows, labels.values())) else {}

    def _dates_around(self, last_column: int) -> list[Day]:
        """Of a block with one day. Plain labels at hand count before a title, or a date off to the side."""
        axis = self._axis
        left = range(max(self._columns.start, axis.column - _NEAR), axis.column)
        beside = (read_date(self._view.shown(step.row, column)) for step in axis.steps for column in left)
        ranked = [(0, day) for day in beside if day]
        for row, dates in self._dates.items():
            for column, day in dates.items():
                if column <= last_column:
                    ranked.append(
                        (bool(day.month and not day.doubt and beside_date(self._texts[row][column])), day)
                    )
                elif row < axis.top - 1 and not self._names(row):
                    ranked.append((2, day))
        best = min((rank for rank, day in ranked if day.month), default=2)
        return [day for rank, day in ranked if rank <= best]

    def _heads(self, days: Mapping[int, Day], rooms: Mapping[int, str], date_row: int) -> list[Head]:
        """A date may be split over rows, as "Lundi" over "11/01"."""
        heads = []
        for column, room in rooms.items():
            day = days.get(column)
            for row, dates in self._dates.items():
                if day and row != date_row and abs(row - date_row) <= 2 and len(set(dates.values())) > 1:
                    first = min(
                        c for c in days if days[c] is days[column] and column - c < len(set(rooms.values()))
                    )
                    more = dates.get(column) or dates.get(first)
                    day = day.completed_by(more) if more else day
            heads.append(Head(column, day, room))
        return heads

    def _spread(
        self, row: int, labels: Mapping[int, T], under: Mapping[int, Hashable], *, stops: bool = True
    ) -> dict[int, T]:
        """Which of a row's labels each column is under: merged over it, or typed once for its group."""
        if not under:
            return {}
        groups: list[list[int]] = [[]]
        from_the_left = min(self._texts[row].keys() & {*labels, *under}) <= min(under)
        marks = [column for column in self._texts[row] if stops or column in labels]
        for column in under:
            group = groups[-1]
            repeats = _key(under[column]) in (_key(under[c]) for c in group)
            starts = any(group[-1] < self._view.area(row, c).left <= column for c in marks if group)
            if repeats or (from_the_left and starts):
                groups.append([])
            groups[-1].append(column)
        spread: dict[int, T] = {}
        previous = 0
        for group in groups:
            own = [c for c in labels if group[0] <= c <= group[-1]]
            leading = [c for c in labels if previous < c < group[0]][-1:]
            if len({labels[c] for c in own or leading}) == 1:
                source = (own or leading)[0]
                area = self._view.area(row, source)
                exact = own and area.right > area.left  # a merge says how far it reaches
                spread |= {c: labels[source] for c in group if c in labels or not exact}
            previous = group[-1]
        return spread

    def _day(self, row: int, column: int, cell: Plain) -> Day | None:
        if cell.text.isdecimal() and len(cell.text) <= 2:  # the "11" under "Lundi"
            around = (read_date(self._view.shown(other, column)) for other in (row - 1, row + 1))
            return Day(int(cell.text)) if any(day and not day.day for day in around) else None
        return None if self._rooms.knows(cell.text) else read_date(cell)

    def _spare_first_name(self, row: int) -> None:
        """Among other practitioners, "Sam" is no Saturday."""
        dates = {column: day for column, day in self._dates[row].items() if column > self._axis.column}
        others = self._texts[row].keys() - dates.keys()
        short = all(day.day is None and len(self._texts[row][c]) <= 3 for c, day in dates.items())
        if short and len(set(dates.values())) == 1 and any(c > self._axis.column for c in others):
            self._dates[row] = {c: day for c, day in self._dates[row].items() if c not in dates}

    def _names(self, row: int) -> dict[int, str]:
        return {
            column: text
            for column, text in self._texts[row].items()
            if self._view.area(row, column).left > self._axis.column
            and column not in self._dates[row]
            and self._rooms.is_name(text)
            and not self._is_aside(column, row)
        }

    def _room_rows(self) -> list[int]:
        """The likeliest first: by rooms that the table knows, then by labels, then by nearness."""
        names = {row: self._names(row) for row in self._texts}
        return sorted(
            (row for row in names if names[row]),
            key=lambda row: (
                -sum(map(self._rooms.knows, names[row].values())),
                -self._count(row, names[row]),
            ),
        )

    def _without_asides(self, names: Mapping[int, str], date_row: int) -> dict[int, str]:
        """Leave out a heading that stands apart from the rooms, or that no other day has."""
        counts = Counter(map(fold, names.values()))
        dates = self._dates[date_row]
        kept: dict[int, str] = {}
        for column, name in names.items():
            vouched = self._rooms.knows(name) or counts[fold(name)] > 1 or column in dates
            trailing = max(counts.values()) > 1 and column > max(
                c for c in names if counts[fold(names[c])] > 1
            )
            touching = not kept or all(self._is_headed(c) for c in range(max(kept) + 1, column))
            if vouched or (touching and not trailing):
                kept[column] = name
        return kept

    def _only_room(self) -> str:
        return self._rooms.of_grid(self._view.tab.title, self.captions)

    def _alternate(self, row: int) -> bool:
        """Dates and rooms in one line, each date leading its rooms."""
        starts = {self._view.area(row, column).right for column in self._dates[row]}
        return sum(column + 1 in self._names(row) for column in starts) > len(starts) / 2

    def _is_title_row(self, row: int) -> bool:
        """As in "Du | 11/01 | au | 16/01", above a row with more dates."""
        return any(
            len(set(dates.values())) > 2 * len(set(self._dates[row].values()))
            for dates in self._dates.values()
        )

    def _is_aside(self, column: int, row: int) -> bool:
        below = (other for other in self._texts if other > row and column not in self._dates[other])
        return any(self._rooms.is_aside(self._texts[other].get(column, "")) for other in below)

    def _is_headed(self, column: int) -> bool:
        return any(column in texts for texts in self._texts.values())

    def _count(self, row: int, columns: Mapping[int, object]) -> int:
        """Labels, with a merged one counted once."""
        return len({self._view.area(row, column) for column in columns})

    def _repeats(self, names: Mapping[int, str]) -> bool:
        return len(set(names.values())) < len(names) or all(map(self._rooms.knows, names.values()))


def _key(label: Hashable) -> Hashable:
    return fold(label) if isinstance(label, str) else label
