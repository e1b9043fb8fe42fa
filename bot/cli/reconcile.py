"""`creneau reconcile`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import AsJson, Folder, Now, console, print_json, print_table


def reconcile(
    folder: Folder,
    file: Annotated[Path, typer.Argument(help="Another copy of the table, as CSV or xlsx.")],
    now: Now = None,
    as_json: AsJson = False,
) -> None:
    """Compare the treatment table with another copy. Exits with 1 if they differ."""
    from adapters.sheets.table.reader import read_table_file
    from bot.site import Site
    from domain.reconcile import compare

    table = Site(folder, now).sheet.read().table
    other, problems = read_table_file(file)
    for problem in problems:
        print(f"{problem.where}: {problem.message}", file=sys.stderr)
    divergences = compare(table, other)
    rows = [(each.treatment, each.field, each.table, each.printed, each.suggestion) for each in divergences]
    if as_json:
        keys = ("treatment", "field", "table", "printed", "suggestion")
        print_json([dict(zip(keys, row if row[-1] else row[:-1], strict=False)) for row in rows])
    elif rows:
        print_table(
            f"{len(rows)} divergences", ("Treatment", "Field", "Table", file.name, "Could it be"), rows
        )
    else:
        console().print("The two tables agree.")
    raise typer.Exit(1 if rows else 0)
