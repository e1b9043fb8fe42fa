"""`creneau report`."""

import sys
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from bot.cli.common import AsJson, FirstDay, Folder, LastDay, Now, console, print_json, print_table
from domain.errors import BadInput, SheetUnavailable

if TYPE_CHECKING:
    from bot.report.layout import Layout, Section
    from bot.site import Site
    from domain.report.tallies import Tally
    from domain.report.trail import Logged
    from domain.schedule import Schedule

_BAR = 20  # characters


def report(
    folder: Folder,
    first: FirstDay = None,
    last: LastDay = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw it as a page to print.")] = None,
    now: Now = None,
    as_json: AsJson = False,
) -> None:
    """Show what the assistant did over a period: last month, unless days are given."""
    from adapters.store.history import reading
    from bot.pages import templates, write_page
    from bot.report import data
    from bot.report.layout import Layout
    from bot.report.words import Words
    from bot.site import Site
    from domain.report.figures import report_on
    from domain.report.period import Period
    from domain.treatment import Table

    site = Site(folder, now)
    clinic, words = site.clinic, Words(site.clinic, Table(()))
    period = Period.asked(first, last, site.clock().date())
    if period.first > period.last:
        raise BadInput(words("reversed", **period._asdict()))
    records: Sequence[Logged] = ()
    kept: Sequence[Tally] = ()
    span = None
    if site.has_store:
        with closing(site.open_store()) as store, reading(store.engine) as history:
            (records, kept), span = history.around(period), history.span()
            with store.transaction(write=False) as tx:
                saved = [each.answer for each in tx.answers.approved()]
        clinic = clinic.model_copy(update={"answers": (*clinic.answers, *saved)})
    figures = report_on(period, records, kept, clinic, _schedule(site), site.clock())
    layout = Layout(figures, words, clinic.policy)
    if html:
        page = templates("bot.report").get_template("page.html")
        write_page(html, page.render(layout=layout, say=words, clinic=clinic.identity.name))
    if as_json:
        print_json(data.as_json(layout))
    elif html:
        console().print("\n".join([*layout.warnings, words("written", path=html)]))
    else:
        _print(layout, clinic.identity.name, span)


def _schedule(site: "Site") -> "Schedule":
    """Most figures need no sheet, and the report says which are missing."""
    from domain.schedule import Schedule
    from domain.treatment import Table

    try:
        return site.sheet.read()
    except (BadInput, SheetUnavailable) as error:
        print(f"creneau: {error}", file=sys.stderr)
        return Schedule({}, (), Table(()))


def _print(layout: "Layout", clinic: str, span: tuple[datetime, datetime] | None) -> None:
    out, say = console(), layout.words
    out.print(f"{clinic} · {say('title')}", style="bold")
    out.print("\n".join([layout.period, *layout.warnings]))
    if layout.report.empty:
        if span:
            out.print(say("on_record", first=span[0], last=span[1]))
        if layout.report.columns:
            _print_section(layout.columns(), layout)
        return
    figures = Grid.grid(padding=(0, 2))
    for justify in ("left", "right", "left"):
        figures.add_column(justify=justify)
    for each in layout.figures():
        figures.add_row(each.label, Text(each.value, "bold"), Text(each.note, "dim"))
    out.print(Padding(figures, (1, 0, 0, 2), expand=False))
    for section in layout.sections():
        _print_section(section, layout)


def _print_section(section: "Section", layout: "Layout") -> None:
    out, rows = console(), Grid.grid(padding=(0, 2))
    rows.add_column(justify="right", min_width=5, no_wrap=True)
    rows.add_column(width=_BAR, style="green")
    rows.add_column(overflow="fold")
    for row in section.rows:
        remedy = Text(f"\n→ {row.remedy}" if row.remedy else "", "yellow")
        rows.add_row(row.value, "■" * max(round(_BAR * row.bar), row.bar > 0), Text(row.label) + remedy)
    out.print(f"\n{section.title}", style="bold")
    if section.rows:
        out.print(rows)
    for note in section.notes or ([] if section.rows else [layout.words("none")]):
        out.print(Padding(note, (0, 0, 0, 2), expand=False))
    if week := section.week:
        by_hour = zip(week.hours, *week.days.values(), strict=True)
        lines = ([hour, *(count or "·" for count in counts)] for hour, *counts in by_hour if any(counts))
        print_table("", ["", *week.days], lines)
        out.print(Padding(layout.words("no_slot.legend"), (0, 0, 0, 2), expand=False), style="dim")
