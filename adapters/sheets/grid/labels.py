"""The labels over one time axis, sorted into dates, names of rooms, and the rest."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from adapters.sheets.grid.axes import Axis
from adapters.sheets.grid.dates import (
    WEEKDAY,
    Day,
    announces_stamp,
    beside_date,
    is_week,
    period_in,
    read_date,
)
from adapters.sheets.grid.records import Records, find_records
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.view import View
from adapters.sheets.grid.wording import is_chore
from adapters.sheets.plain import Plain
from domain.cells.notice import read_notice
from domain.schedule import Area
from domain.text import fold, words


class Labels:
    """`rows` are above the axis, nearest first, and `columns` on both sides of it."""

    def __init__(
        self, view: View, axis: Axis, rows: range, columns: range, rooms: Rooms, inherited: Records
    ) -> None:
        self.view, self.axis, self.columns, self.rooms = view, axis, columns, rooms
        self.texts: dict[int, dict[int, str]] = {}  # by row, then by column; a merge fills all of its own
        self.dates: dict[int, dict[int, Day]] = {}
        self._split: set[int] = set()  # columns that go on with a date begun in the one before
        self.weekday = self._weekday_beside()
        for row in rows:
            cells = {column: cell for column in columns if (cell := view.shown(row, column)).text.strip()}
            if cells:
                self.texts[row] = {column: " ".join(cell.text.split()) for column, cell in cells.items()}
                self.dates[row] = {c: day for c, cell in cells.items() if (day := self._day(row, c, cell))}
                self._spare_first_name(row)
                self._join_split_dates(row)
                self._read_weeks(row)
        right = range(axis.column + 1, columns.stop)
        self.records = find_records(view, list(self.texts), right, rooms)
        if not any(self._is_label(row, column) for row in self.texts for column in right[1:]):
            self.records = self.records or inherited
        self._details = {first + each.column for first, record in self.records.items() for each in record[1:]}
        self._fold_records()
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
        return any(self.rooms.is_aside(self.texts[other].get(column, "")) for other in below)

    def share_label(self, left: int, right: int) -> bool:
        """Whether two columns are under one date or name, and have no label that tells them apart."""
        pairs = [
            (self.view.area(row, left), self.view.area(row, right))
            for row in self.texts
            if right in self.dates[row] or right in self.names[row]
        ]
        merged = any(a == b for a, b in pairs)
        named = any(
            right in self.names[row] and self.view.area(row, right).left == right for row in self.texts
        )
        return not named and (
            right in self._split or (merged and all(a == b or b.left < right for a, b in pairs))
        )

    def heads_record(self, area: Area) -> bool:
        """Whether the cell is the heading of a record's column."""
        said = " ".join(words(self.view.shown(area.top, area.left).text))
        return any(each.heading == said for record in self.records.values() for each in record)

    def rooms_in(self, row: int, date_row: int) -> dict[int, str]:
        """The row's names, less any that stands apart from the others, or that no other day has."""
        names = self.names[row]
        counts = Counter(name.casefold() for name in names.values())
        repeated = {column for column, name in names.items() if counts[name.casefold()] > 1}
        last = max(repeated or names, default=0)
        # The last day is as wide as the one before, whoever is in it.
        starts = sorted({self.view.area(date_row, column).left for column in self.dates[date_row]})
        if row != date_row and len(starts) > 1:
            last = max(last, 2 * starts[-1] - starts[-2] - 1)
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
        return column in self._details or any(column in texts for texts in self.texts.values())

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
        """A heading with a remark keeps its column, whose entries still count. A lone remark is no room."""
        texts, names = self.texts[row], {}
        for column, text in texts.items():
            if self.view.area(row, column).left <= self.axis.column or column in self.dates[row]:
                continue
            name, remark = self.rooms.heading(text)
            if name and not self.is_aside(column, row):
                names[column] = name, remark
        alone = len(names) == 1 and not (self.records or self.axis.column + 1 in names)
        return {
            column: name
            for column, (name, remark) in names.items()
            if not remark or self.rooms.knows(name) or (not alone and self._is_remarked(row, column, remark))
        }

    def _is_remarked(self, row: int, column: int, remark: str) -> bool:
        """Rather than a side note that starts like a name, as "Labo : 01 99 00 12 34"."""
        touches = column == self.axis.column + 1 or column - 1 in self.texts[row] or self._details
        return bool(touches or read_notice(remark).limits) and not is_chore(self.texts[row][column])

    def _is_label(self, row: int, column: int) -> bool:
        return column in self.texts[row] and self.view.area(row, column).left == column

    def _weekday_beside(self) -> Day | None:
        """Down the side of the times, or just over them."""
        axis = self.axis
        left = range(max(self.columns.start, axis.column - 2), axis.column)
        spots = [(axis.top - 1, axis.column), *((step.row, column) for step in axis.steps for column in left)]
        days = [day for spot in spots if (day := read_date(self.view.shown(*spot)))]
        return days[0] if days and all(day.day is None for day in days) else None

    def _read_weeks(self, row: int) -> None:
        """Beside a weekday, a row of weeks stands for dates."""
        if self.weekday:
            weeks = {
                c: day for c, text in self.texts[row].items() if is_week(text) and (day := period_in(text))
            }
            self.dates[row] |= weeks if len(set(weeks.values())) > 1 else {}

    def _join_split_dates(self, row: int) -> None:
        """As "Mardi | 12/01" or "Mardi | 12 | janvier", on a day that is several rows high."""
        texts, dates = self.texts[row], self.dates[row]
        for column in [c for c, day in dates.items() if day.day is None and c > self.axis.column]:
            if self.view.area(row, column).right > column:
                continue
            for width in (3, 2):
                rest = [texts.get(column + offset, "") for offset in range(1, width)]
                whole = read_date(Plain(text := " ".join([texts[column], *rest])))
                if (
                    all(rest)
                    and whole
                    and whole.day
                    and not beside_date(text)
                    and not re.search(WEEKDAY, fold(rest[-1]))
                ):
                    dates |= dict.fromkeys(range(column, column + width), whole)
                    self._split |= set(range(column + 1, column + width))
                    break

    def _fold_records(self) -> None:
        """Each record counts as its first column, which takes the labels typed over any of the others."""
        for first, record in self.records.items():
            headings = {each.heading for each in record}
            for row, texts in self.texts.items():
                over = {c: texts.pop(c) for c in range(first, first + len(record)) if c in texts}
                dates = {c: self.dates[row].pop(c) for c in over if c in self.dates[row]}
                for column in [c for c, text in over.items() if " ".join(words(text)) not in headings][:1]:
                    texts[first] = over[column]
                    self.dates[row] |= {first: dates[column]} if column in dates else {}
        if self.records:
            self.texts = {row: dict(sorted(each.items())) for row, each in self.texts.items()}
            self.dates = {row: dict(sorted(each.items())) for row, each in self.dates.items()}
