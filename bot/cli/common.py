"""Options and output that the commands share."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table as Grid

from domain.errors import BadInput
from domain.phone import parse_phone
from domain.treatment import Table, Treatment


def parse_moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = datetime.min
    if not 1970 < moment.year < 2200:
        raise BadInput(f"{text!r} is not a time such as 2027-01-11T09:00")
    return moment


def parse_day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = date.min
    if not 1970 <= day.year < 2200:
        raise BadInput(f"{text!r} is not a day such as 2027-01-11")
    return day


Folder = Annotated[
    Path, typer.Argument(metavar="CLINIC", help="The folder that holds clinic.toml.", show_default=False)
]
Now = Annotated[
    datetime | None,
    typer.Option(
        parser=parse_moment, metavar="TIME", help="Act as if it were this local time: 2027-01-11T09:00."
    ),
]
FirstDay = Annotated[
    date | None, typer.Option("--from", parser=parse_day, metavar="DAY", help="The first day: 2027-01-01.")
]
LastDay = Annotated[
    date | None, typer.Option("--to", parser=parse_day, metavar="DAY", help="The last day, included.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]


def console() -> Console:
    """Cells and messages are users' text, and never markup."""
    return Console(markup=False, highlight=False, emoji=False)


def print_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    grid = Grid(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    for header in headers:
        grid.add_column(header, overflow="fold")
    for row in rows:
        grid.add_row(*("" if value is None else str(value) for value in row))
    console().print(grid)


def print_json(value: Any, indent: int | None = None) -> None:
    """UTF-8 whatever the locale, and flushed, since a script may be waiting for this line."""
    sys.stdout.buffer.write(
        json.dumps(value, ensure_ascii=False, indent=indent).encode(errors="replace") + b"\n"
    )
    sys.stdout.buffer.flush()


def input_lines() -> Iterator[tuple[int, bytes]]:
    return ((number, line) for number, line in enumerate(sys.stdin.buffer, 1) if line.strip())


def json_object(line: bytes) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"not JSON: {error}") from None
    if not isinstance(value, dict):
        raise BadInput("not a JSON object")
    return value


def phone_number(text: str, country: str) -> str:
    if phone := parse_phone(text, country):
        return phone
    raise BadInput(f"{text!r} is not a phone number")


def treatments_named(text: str, table: Table) -> list[Treatment]:
    """A code or a name, or several joined by +."""
    found = [whole] if (whole := table.find(text)) else [table.find(part.strip()) for part in text.split("+")]
    if not all(found):
        raise BadInput(
            f"{text!r} is not in the treatment table. Its codes: {', '.join(each.code for each in table)}"
        )
    return list(filter(None, found))
