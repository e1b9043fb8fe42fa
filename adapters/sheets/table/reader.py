"""Reading the treatment table from a tab or a CSV file. A doubtful row is reported, never guessed."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from adapters.sheets.plain import Plain, Tab
from adapters.sheets.table.header import choose_columns, find_header
from adapters.sheets.table.rows import Row, RowReader
from adapters.sheets.xlsx.package import Loader, read_file
from domain.errors import BadInput
from domain.schedule import Place, Problem
from domain.text import fold, words
from domain.treatment import Table, Treatment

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
    return next((tab for tab in tabs if find_header(tab)), None)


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
    header = find_header(tab)
    if header is None:
        raise BadInput(f"{source}: {_NO_HEADER}.")
    top, (fields, ignored, warnings) = header.row, choose_columns(tab, header, source)
    name, duration = header.fitting["name"][0], header.fitting["duration"][0]
    overflows = where is not None  # in a CSV file, a stray separator shifts every value after it
    where = where or (lambda row: str(Place(tab.title, row, name)))
    width = max(column for row, column in tab.cells if row == top or column in header.headings)
    again = {fold(header.headings[duration]), fold(tab.shown(top, duration).text)} - {""}
    problems = [Problem("table-column", where(top), warning) for warning in warnings]
    if "preparation" not in header.fitting:
        problems.append(Problem("no-preparation", where(top), "no preparation column: it is taken as zero"))
    listed: dict[int, Row] = {}
    for row in sorted({row for row, _ in tab.written if row > top}):
        cells = {column: tab.shown(row, column) for column in fields}
        banner = tab.merged.get((row, name))
        if (banner and banner.right > banner.left) or fold(cells[duration].text) in again:
            continue  # a section's title, or the headings again
        if _FOOTER.fullmatch(" ".join(words(cells[name].text))):
            continue
        if _heads_section(cells, name, tab.at(row + 1, name).text):
            problems.append(
                Problem(
                    "table-row", where(row), "the row is taken for a title, and is left out", cells[name].text
                )
            )
        elif words(cells[name].text):
            listed[row] = cells
        elif any(cell.text.strip() for cell in cells.values()):
            problems.append(Problem("table-row", where(row), "the row has no name, and is left out"))
    reader = RowReader(fields, header.headings, listed)
    rows = {row: reader.treatment(row) for row in listed}
    for row in rows:
        if overflows and any((row, width + more) in tab.written for more in (1, 2)):
            rows[row] = replace(rows[row], fault="the row has more values than there are headings")
    if not rows:
        raise BadInput(f"{source}: no treatment is listed under the headings in row {top}.")
    rows = dict(_without_doubles(rows))
    problems += (
        Problem(
            "table-row",
            where(row),
            f"{each.name} goes to reception: {each.fault}",
            ", ".join([each.name, *reader.at_fault.get(row, ())]),
        )
        for row, each in rows.items()
        if each.fault
    )
    return Table(rows.values(), ignored), tuple(problems)


def _as_tab(title: str, text: str, delimiter: str) -> Tab:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    return Tab(title, {(r, c): Plain(cell) for r, row in enumerate(rows, 1) for c, cell in enumerate(row, 1)})


def _heads_section(cells: Row, name_column: int, next_name: str) -> bool:
    """As "VISAGE" alone over "Peeling". As a treatment, it would be found in entries that use the word."""
    name = cells[name_column].text.strip()
    alone = not any(cell.text.strip() for column, cell in cells.items() if column != name_column)
    return alone and bool(next_name) and (name.endswith(":") or (name.isupper() and not next_name.isupper()))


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
