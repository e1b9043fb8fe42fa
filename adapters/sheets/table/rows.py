"""From the rows of the treatment table to treatments. A doubtful value is a fault, never a guess."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from adapters.sheets.plain import Plain
from adapters.sheets.table import values
from adapters.sheets.table.columns import LANGUAGES, meaning_of
from domain.text import fold, words
from domain.treatment import Need, Treatment, without_title

T = TypeVar("T")
Row = dict[int, Plain]  # by column
_OWN = ("name", "name_fr", "name_en", "code", "other_names")  # no two rows share these


class RowReader:
    """Some values are only clear beside the others of their column, so it is given every row."""

    def __init__(
        self, fields: Mapping[int, str], headings: Mapping[int, str], rows: Mapping[int, Row]
    ) -> None:
        self._fields, self._headings = fields, headings
        self._columns = {field: column for column, field in fields.items()}
        self._rows: dict[int, Row] = {}
        for number, row in rows.items():
            above = self._rows.get(number - 1, {})
            self._rows[number] = row | {
                column: cell
                for column, cell in above.items()
                if cell.text.strip() and self._is_ditto(column, row[column])
            }
        self.at_fault: dict[int, list[str]] = {}  # by row, each doubtful cell with its heading
        self._spellings: dict[tuple[str, ...], str] = {}
        self._hours = {field: self._in_hours(field) for field in ("duration", "preparation")}
        self._dotted = {
            field: any(values.is_dotted(cell, in_hours=hours) for cell in self._column(field))
            for field, hours in self._hours.items()
        }
        self._marked_no = {field: self._is_marked_no(field) for field in ("bookable", "consultation_first")}

    def treatment(self, number: int) -> Treatment:
        row = self._rows[number]
        cells = {field: row[column] for field, column in self._columns.items()}
        faults: list[str] = []

        def blame(field: str, cell: Plain, cause: object) -> None:
            faults.append(f"its {field.replace('_', ' ')} {cause}")
            self.at_fault.setdefault(number, []).append(f"{self._heading(field)} = {cell.displayed or '?'}")

        for field in ("name", "duration", "preparation"):
            if cells.get(field, Plain()).struck:
                blame(field, cells[field], "is struck through")

        def text(field: str) -> str:
            return cells.get(field, Plain()).text.strip()

        def value(field: str, read: Callable[[str, Plain], T], otherwise: T, cell: Plain | None = None) -> T:
            if field not in cells:
                return otherwise
            cell = cell or cells[field]
            try:
                if values.is_ditto(cell.text):
                    raise ValueError("is a ditto mark with no value just above it")
                return read(field, cell)
            except ValueError as error:
                blame(field, cell, error)
                return otherwise

        def needs(column: int) -> tuple[Need, ...]:
            heading = self._headings[column]
            return value("resources", lambda _, cell: values.needs(cell.text, heading), (), row[column])

        def told(field: str) -> str:
            return value(field, lambda _, cell: cell.text.strip(), "")

        name = " ".join(text("name").split())
        name_in = {each: said for each in LANGUAGES if (said := " ".join(text(f"name_{each}").split()))}
        advice_in = {each: said for each in LANGUAGES if (said := told(f"advice_{each}"))}
        listed = (each for c, field in self._fields.items() if field == "resources" for each in needs(c))
        needed = tuple(need._replace(any_of=tuple(map(self._spelling, need.any_of))) for need in listed)
        return Treatment(
            code=text("code") or "-".join(words(name)),
            name=name,
            duration=value("duration", self._minutes, 0),
            preparation=value("preparation", self._minutes, 0),
            other_names=(
                *values.names(text("other_names")),
                *(each for each in name_in.values() if each != name),
            ),
            kind=values.kind(text("kind")),
            rooms=value("rooms", lambda _, cell: values.rooms(cell.text), ()),
            bookable=value("bookable", self._yes, True),
            consultation_first=value("consultation_first", self._yes, False),
            resources=tuple(dict.fromkeys(each for need in needed for each in need.any_of)),
            needs=needed if any(need != Need(need.any_of[:1]) for need in needed) else (),
            interval_days=value("interval", self._days, 0),
            price=value("price", lambda field, cell: values.price(cell, self._heading(field)), ""),
            deposit=value("deposit", lambda field, cell: values.deposit(cell, self._heading(field)), ""),
            advice=told("advice") or next(iter(advice_in.values()), ""),
            name_in=tuple(name_in.items()),
            advice_in=tuple(advice_in.items()),
            fault="; ".join(faults),
        )

    def _is_ditto(self, column: int, cell: Plain) -> bool:
        return self._fields[column] not in _OWN and values.is_ditto(cell.text)

    def _heading(self, field: str) -> str:
        return self._headings[self._columns[field]] if field in self._columns else ""

    def _column(self, field: str) -> Iterator[Plain]:
        return (row[self._columns[field]] for row in self._rows.values() if field in self._columns)

    def _in_hours(self, field: str) -> bool:
        said = set(words(self._heading(field)))
        hours, minutes = (
            {"h", "hr", "hrs", "heure", "heures", "hour", "hours"},
            {"mm", "mn", "min", "minutes"},
        )
        return bool(said & hours and not said & minutes)

    def _minutes(self, field: str, cell: Plain) -> int:
        least = 1 if field == "duration" else 0
        return values.minutes(cell, least=least, in_hours=self._hours[field], dotted=self._dotted[field])

    def _days(self, field: str, cell: Plain) -> int:
        heading = fold(self._heading(field))
        units = {
            r"mois|month": 30,
            r"\bsem\b|semaine|week": 7,
            r"\b(?:h|heures?|hours?|minutes|ans?|years?)\b": 0,
        }
        unit = next((days for pattern, days in units.items() if re.search(pattern, heading)), 1)
        return values.days(cell.displayed, unit=unit)

    def _is_marked_no(self, field: str) -> bool:
        """Among blanks, a "non" under "Non réservable" may be the tick, and not its denial."""
        texts = [cell.text.strip() for cell in self._column(field)]
        return "" in texts and not any(values.is_yes_or_no(t) and values.yes(t, blank=False) for t in texts)

    def _yes(self, field: str, cell: Plain) -> bool:
        heading, text = self._heading(field), cell.text.strip()
        if not meaning_of(heading).negated:
            return values.yes(text, blank=field == "bookable")
        ticked = values.yes(text, blank=False)
        if text and self._marked_no[field]:
            raise ValueError(f'"{text}" under "{heading}" can be read both ways: fill in the whole column')
        return not ticked

    def _spelling(self, resource: str) -> str:
        """One for the whole table, or "Dr Roy" and "Dr. Roy" could be booked at the same time."""
        return self._spellings.setdefault(without_title(resource), resource)
