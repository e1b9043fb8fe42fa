"""Finding the treatment table's headings, on one row or two, and choosing the column for each field."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from adapters.sheets.plain import Tab
from adapters.sheets.table import values
from adapters.sheets.table.columns import meaning_of, names_treatments, subject_of
from domain.errors import BadInput
from domain.text import words

_FIRST_ROWS = 30
_NEVER_TWO = ("name", "duration", "preparation", "bookable", "consultation_first", "rooms", "interval")
_TOLD = ("price", "advice", "advice_fr", "advice_en", "deposit")
_USUAL = {
    "bookable": '"Réservable" or "Bookable"',
    "consultation_first": '"Consultation préalable" or "Consultation first"',
    "preparation": '"Préparation" or "Preparation"',
    "interval": '"Intervalle" or "Interval"',
    "rooms": '"Salles" or "Rooms"',
    "resources": '"Ressource" or "Resource"',
}


class Header(NamedTuple):
    row: int  # the last, if it has two
    headings: Mapping[int, str]
    fitting: Mapping[str, list[int]]  # the columns that fit each field best

    def listed(self, field: str) -> str:
        return " and ".join(f'"{self.headings[column]}"' for column in self.fitting[field])


class Choice(NamedTuple):
    fields: dict[int, str]  # by column
    ignored: tuple[str, ...]
    warnings: tuple[str, ...]


def find_header(tab: Tab) -> Header | None:
    """Of the first rows, the one with most headings: a title may use the same words."""
    rows: dict[int, dict[int, str]] = {}
    for (row, column), cell in tab.written.items():
        rows.setdefault(row, {})[column] = " ".join(cell.text.split())
    singles, doubles = [], []
    for row in sorted(rows)[:_FIRST_ROWS]:
        single, below = _header(row, rows[row]), rows.get(row + 1, {})
        if below and not any(text[0].isdigit() and not subject_of(text) for text in below.values()):
            double = _header(row + 1, dict(_stacked(tab, row, rows[row], below)))
            if _is_continued(tab, single, below):
                single = double
            elif not _is_complete(single):
                doubles.append(double)
        singles.append(single)
    return max(filter(_is_complete, singles + doubles), key=lambda each: len(each.fitting), default=None)


def choose_columns(tab: Tab, header: Header, source: str) -> Choice:
    """A rule is never dropped or picked by chance: a heading that leaves one in doubt is refused."""
    at = f"{source}: in row {header.row},"
    fields: dict[int, str] = {}
    warnings = []
    for field, columns in header.fitting.items():
        if len(columns) > 1 and field in _NEVER_TWO:
            what = field.replace("_", " ")
            raise BadInput(f"{at} {header.listed(field)} could each be the {what}. Rename one.")
        if len(columns) > 1 and field in _TOLD:
            warnings.append(
                f"{header.listed(field)} could each be the {field}, so patients are told neither. Rename one."
            )
        else:
            fields |= dict.fromkeys(columns if field == "resources" else columns[:1], field)
    ignored = {column: text for column, text in sorted(header.headings.items()) if column not in fields}
    for column, heading in ignored.items():
        field = meaning_of(heading).resembles
        wanted = field == "resources" or field not in header.fitting
        if field and wanted and _holds(tab, header.row, column, field):
            raise BadInput(
                f'{at} the heading "{heading}" is unclear. If it means {_USUAL[field]}, write that; '
                'if not, start it with "Note".'
            )
    return Choice(fields, tuple(ignored.values()), tuple(warnings))


def _header(row: int, headings: Mapping[int, str]) -> Header:
    fitting: dict[str, list[int]] = {}
    for column, heading in sorted(headings.items()):
        if field := meaning_of(heading).field:
            fitting.setdefault(field, []).append(column)
    if "name" not in fitting and (named := [field for field in fitting if field.startswith("name_")]):
        fitting["name"] = fitting.pop(named[0])  # of "Nom FR" and "Nom EN", the first is written in the grid
    if "name" not in fitting and any(names_treatments(headings[c]) for c in fitting.get("kind", ())):
        fitting["name"] = fitting.pop("kind")  # "Type de soin", with nothing else to name it
    for field, columns in fitting.items():
        best = min(meaning_of(headings[column]).rank for column in columns)
        fitting[field] = [column for column in columns if meaning_of(headings[column]).rank == best]
    return Header(row, headings, fitting)


def _is_complete(header: Header) -> bool:
    return {"name", "duration"} <= header.fitting.keys()


def _is_continued(tab: Tab, header: Header, below: Mapping[int, str]) -> bool:
    """Whether the next row subdivides these headings, as "Préparation | Soin" under "Temps"."""
    if not _is_complete(header):
        return False
    name = header.fitting["name"][0]
    if name in below:
        return (
            name + 1 not in header.headings
            and meaning_of(below[name]).field in ("name", "code")
            and (meaning_of(below.get(name + 1, "")).field in ("name", "code", "other_names", "kind"))
        )
    merge = tab.merged.get((header.row + 1, name))
    if merge and merge.top > header.row:
        return False  # a section's title
    return header.fitting["duration"][0] in below or not below.keys() <= header.headings.keys()


def _stacked(
    tab: Tab, row: int, above: Mapping[int, str], below: Mapping[int, str]
) -> Iterator[tuple[int, str]]:
    """A CSV file keeps no merges, so a heading also reaches over the blanks on its right."""
    upper = ""
    for column in sorted(above.keys() | below.keys()):
        reaches = column - 1 in below and ((row, column) in tab.merged or (row, column - 1) not in tab.merged)
        upper, lower = above.get(column, upper if reaches else ""), below.get(column, "")
        own = meaning_of(lower).field not in ("", "name", "duration", "preparation", "consultation_first")
        apart = own and subject_of(upper) not in ("", *_TOLD, subject_of(lower))
        yield column, lower if apart else f"{upper} {lower}".strip()


def _holds(tab: Tab, top: int, column: int, field: str) -> bool:
    """Whether the values are of the field's sort: "Sales" over figures is no misspelt "Salles"."""
    texts = [cell.text.strip() for (r, c), cell in tab.written.items() if c == column and r > top]
    if field in ("bookable", "consultation_first"):
        return any(map(values.is_yes_or_no, texts))
    if field in ("preparation", "interval"):
        return any(text[0].isdigit() for text in texts)
    return any(
        words(text) and not re.match(r"\W*\d", text) and not values.is_yes_or_no(text) for text in texts
    )
