"""Reading the treatment table from a tab or a CSV file. A doubtful row is reported, never guessed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from adapters.sheets import table_values as values
from adapters.sheets.plain import Plain, Tab
from adapters.sheets.table_columns import find_columns
from adapters.sheets.xlsx.package import Loader, read_file
from domain.errors import BadInput
from domain.schedule import Place, Problem
from domain.text import fold, words
from domain.treatment import Table, Treatment

T = TypeVar("T")
Reading = tuple[Table, tuple[Problem, ...]]
_LARGEST_CSV = 2_000_000
_FOOTER = re.compile(r"(?:sous |sub ?|grand )?tota(?:l|ls|ux)(?: general)?|page \d+(?: (?:sur |of )?\d+)?")
_NO_HEADER = 'no row has headings for a name and a duration, such as "Soin" and "Durée"'


def read_table_file(path: Path) -> Reading:
    """From a CSV file, or from the first tab of a workbook that holds a table."""
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return read_csv(path)
    tab = find_table(Loader(path).load(read_file(path)))
    if tab is None:
        raise BadInput(f"{path}: {_NO_HEADER}.")
    return read_table(tab, str(path))


def find_table(tabs: Sequence[Tab]) -> Tab | None:
    return next((tab for tab in tabs if _header(tab)), None)


def read_csv(path: Path) -> Reading:
    try:
        text = read_file(path, _LARGEST_CSV).decode("utf-8-sig")
        tabs = [_as_tab(path.name, text, delimiter) for delimiter in ";,\t|"]
    except UnicodeDecodeError as error:
        raise BadInput(f'{path}: byte {error.start} is not UTF-8. Save the file as "CSV UTF-8".') from error
    except csv.Error as error:
        raise BadInput(f"{path}: not a CSV file: {error}.") from error
    return read_table(find_table(tabs) or tabs[0], str(path), lambda row: f"{path.name}, row {row}")


def read_table(tab: Tab, source: str, where: Callable[[int], str] | None = None) -> Reading:
    source = source if where else f'{source}, tab "{tab.title}"'
    header = _header(tab)
    if header is None:
        raise BadInput(f"{source}: {_NO_HEADER}.")
    top, found = header
    overflows = where is not None  # in a CSV file, a stray separator shifts every value after it
    where = where or (lambda row: str(Place(tab.title, row, found["name"][0])))
    for field in ("name", "duration", "preparation", "bookable", "rooms"):
        if len(found.get(field, ())) > 1:
            both = " and ".join(f'"{tab.at(top, column).text}"' for column in found[field])
            raise BadInput(f"{source}: in row {top}, {both} could each be the {field}. Rename one.")
    columns = {field: each[0] for field, each in found.items()}
    headings = {field: fold(tab.at(top, column).text) for field, column in columns.items()}
    width = max(column for row, column in tab.cells if row == top)
    problems, rows = [], {}
    if "preparation" not in columns:
        problems.append(Problem("no-preparation", where(top), "no preparation column: it is taken as zero"))
    for row in sorted({row for row, _ in tab.written if row > top}):
        cells = {field: tab.shown(row, column) for field, column in columns.items()}
        banner = tab.merged.get((row, columns["name"]))
        if (banner and banner.right > banner.left) or fold(cells["duration"].text) == headings["duration"]:
            continue  # a section's title, or the headings again
        if _FOOTER.fullmatch(" ".join(words(cells["name"].text))):
            continue
        if _heads_section(cells, tab.at(row + 1, columns["name"]).text):
            problems.append(Problem("table-row", where(row), "the row is taken for a title, and is left out"))
        elif words(cells["name"].text):
            rows[row] = _treatment(cells, headings)
            if overflows and any((row, width + more) in tab.written for more in (1, 2)):
                rows[row] = replace(rows[row], fault="the row has more values than there are headings")
        elif any(cell.text.strip() for cell in cells.values()):
            problems.append(Problem("table-row", where(row), "the row has no name, and is left out"))
    if not rows:
        raise BadInput(f"{source}: no treatment is listed under the headings in row {top}.")
    rows = dict(_without_doubles(rows))
    problems += (
        Problem("table-row", where(row), f"{each.name} goes to reception: {each.fault}")
        for row, each in rows.items()
        if each.fault
    )
    return Table(rows.values()), tuple(problems)


def _as_tab(title: str, text: str, delimiter: str) -> Tab:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    return Tab(title, {(r, c): Plain(cell) for r, row in enumerate(rows, 1) for c, cell in enumerate(row, 1)})


def _header(tab: Tab) -> tuple[int, dict[str, list[int]]] | None:
    """Of the first rows, the one with most headings: a title may use the same words."""
    rows: dict[int, dict[int, str]] = {}
    for (row, column), cell in tab.written.items():
        rows.setdefault(row, {})[column] = cell.text
    found = ((row, find_columns(rows[row])) for row in sorted(rows)[:30])
    complete = (each for each in found if {"name", "duration"} <= each[1].keys())
    return max(complete, key=lambda each: len(each[1]), default=None)


def _heads_section(cells: dict[str, Plain], next_name: str) -> bool:
    """As "VISAGE" alone over "Peeling". As a treatment, it would be found in entries that use the word."""
    name = cells["name"].text.strip()
    alone = not any(cell.text.strip() for field, cell in cells.items() if field != "name")
    return alone and bool(next_name) and (name.endswith(":") or (name.isupper() and not next_name.isupper()))


def _treatment(cells: dict[str, Plain], headings: dict[str, str]) -> Treatment:
    struck = (field for field in ("name", "duration", "preparation") if cells.get(field, Plain()).struck)
    faults = [f"its {field} is struck through" for field in struck]

    def text(field: str) -> str:
        return cells.get(field, Plain()).text.strip()

    def value(field: str, read: Callable[[], T], otherwise: T) -> T:
        try:
            return read() if field in cells else otherwise
        except ValueError as error:
            faults.append(f"its {field.replace('_', ' ')} {error}")
            return otherwise

    def length(field: str, least: int) -> int:
        in_hours = bool(re.search(r"\b(?:h|heures?|hours?)\b(?!:)", headings.get(field, "")))
        return value(field, lambda: values.minutes(cells[field], least=least, in_hours=in_hours), 0)

    name = " ".join(text("name").split())
    unit = 7 if re.search("semaine|week", heading := headings.get("interval", "")) else 1
    unit = 30 if re.search("mois|month", heading) else unit
    return Treatment(
        code=text("code") or "-".join(words(name)),
        name=name,
        duration=length("duration", 1),
        preparation=length("preparation", 0),
        other_names=values.names(text("other_names")),
        kind=values.kind(text("kind")),
        rooms=values.rooms(text("rooms")),
        bookable=value("bookable", lambda: values.yes(text("bookable"), blank=True), True),
        consultation_first=value(
            "consultation_first", lambda: values.yes(text("consultation_first"), blank=False), False
        ),
        resources=values.names(text("resources")),
        interval_days=value("interval", lambda: values.days(text("interval"), unit=unit), 0),
        price=text("price"),
        advice=text("advice"),
        fault="; ".join(faults),
    )


def _without_doubles(rows: dict[int, Treatment]) -> Iterator[tuple[int, Treatment]]:
    """Two rows with one name or one code: neither can be trusted over the other."""
    names = Counter(words(each.name) for each in rows.values())
    codes = Counter(fold(each.code) for each in rows.values())
    seen: dict[str, tuple[str, ...]] = {}
    for row, each in rows.items():
        if names[words(each.name)] > 1 or codes[fold(each.code)] > 1:
            # A second name under one code must stay known, or entries that use it would go unread.
            clash = seen.setdefault(each.code, words(each.name)) != words(each.name)
            code = f"{each.code}-{row}" if clash else each.code
            each = replace(each, code=code, fault="its name or code is on two rows")
        yield row, each
