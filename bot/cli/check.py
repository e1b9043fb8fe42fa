"""`creneau check`."""

import asyncio
from collections import Counter
from contextlib import closing
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.common import AsJson, Folder, Now, console, print_json, print_table
from bot.cli.run import connected, print_findings
from bot.problems.catalogue import explain
from domain.errors import BadInput
from domain.ledger import locate
from domain.ports import Finding
from domain.schedule import Cell, Entry, Problem, Schedule, Why

if TYPE_CHECKING:
    from bot.site import Site

_MEANINGS = {Why.RESERVED: "reserved", Why.CLOSED: "closed", Why.UNKNOWN_COLOUR: "unknown, so out of reach"}


def check(
    folder: Folder,
    now: Now = None,
    as_json: AsJson = False,
    everything: Annotated[bool, typer.Option("--all", help="List every problem, past ones too.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also draw the grid as it is read, for reception to sign off."),
    ] = None,
) -> None:
    """Show how the grid and table were read, and test each configured service."""
    from bot.site import Site

    site = Site(folder, now)
    site.verify_store()
    schedule = site.sheet.read()
    schedule = replace(schedule, problems=(*_left_to_fill(site), *schedule.problems))
    if html:
        from bot.signoff import write_report

        write_report(html, site.clinic, schedule, site.clock().date())
    findings = asyncio.run(_test_services(site, schedule))
    if as_json:
        print_json(_as_json(site, schedule) | {"services": list(map(asdict, findings))})
    else:
        _describe(site, schedule, everything)
        print_findings(findings)
        if html:
            console().print(f"The page for reception is {html}.")
    raise typer.Exit(0 if all(finding.ok for finding in findings) else 1)


def _left_to_fill(site: "Site") -> list[Problem]:
    from bot.setup.guesses import TO_FILL

    return [
        Problem("to-fill", "clinic.toml", f"Fill in clinic.{key}: patients would read {value!r}.")
        for key, value in site.clinic.identity
        if value in TO_FILL.values()
    ]


async def _test_services(site: "Site", schedule: Schedule) -> list[Finding]:
    findings = site.sheet.diagnose()
    if loss := site.would_lose_files():
        findings.append(Finding("storage", False, loss))
    if site.model:
        findings += await site.model.diagnose(schedule.table)
    try:
        channels = [channel for channel in (site.telegram, site.whatsapp) if channel]
    except BadInput as error:
        return [*findings, Finding("settings", False, str(error))]
    if channels:
        async with connected(site):
            for channel in channels:
                findings += await channel.diagnose()
    if site.whatsapp and not site.telegram:
        findings.append(
            Finding("telegram", False, "Set TELEGRAM_BOT_TOKEN: reception works from a Telegram group.")
        )
    return findings


def _with_ledger(site: "Site", schedule: Schedule) -> list[Entry]:
    """Our own entries take their owner and treatment from the ledger."""
    entries = list(schedule.entries)
    if not any(entry.reference for entry in entries) or not site.has_store:
        return entries
    with closing(site.open_store()) as store, store.transaction(write=False) as tx:
        for index, entry in enumerate(entries):
            booking = tx.bookings.get(entry.reference) if entry.reference else None
            if booking and booking.active and locate(booking, schedule) is entry:
                phone = booking.phone if booking.verified else None
                entries[index] = replace(entry, phone=phone, treatments=booking.treatments)
    return entries


def _as_json(site: "Site", schedule: Schedule) -> dict[str, Any]:
    def where(cell: Cell) -> dict[str, str]:
        return {
            "tab": cell.place.tab,
            "cell": cell.place.a1,
            "room": cell.room,
            "at": f"{cell.start:%Y-%m-%dT%H:%M}",
        }

    return {
        "cells": [where(cell) | {"open": cell.open, "why": cell.why} for cell in schedule.cells()],
        "appointments": [
            where(entry.cells[0]) | {"phone": entry.phone, "treatment": next(iter(entry.treatments), None)}
            for entry in _with_ledger(site, schedule)
        ],
        "ignored_columns": schedule.table.ignored_columns,
        "problems": [
            asdict(each) | asdict(explain(each.kind, site.clinic.identity.language))
            for each in schedule.problems
        ],
    }


def _describe(site: "Site", schedule: Schedule, everything: bool) -> None:
    out, cells, today = console(), list(schedule.cells()), site.clock().date()
    ahead = (schedule.last_day - today).days
    out.print(site.clinic.identity.name, style="bold")
    first, last = (f"{day:%a %d %b %Y}" for day in (min(schedule.days), schedule.last_day))
    out.print(f"Days: {len(schedule.days)}, from {first} to {last}.")
    short = ahead < site.clinic.reception.diary_warning_days
    runs = f"The grid runs {ahead} days ahead." if ahead >= 0 else f"The grid ended {-ahead} days ago."
    out.print(runs + (" Add the coming weeks." if short else ""), style="yellow" if short else "")
    out.print(f"Rooms: {', '.join(dict.fromkeys(cell.room for cell in cells))}.")
    out.print(f"Treatments: {len(list(schedule.table))}. Entries: {len(schedule.entries)}.")
    if ignored := ", ".join(f'"{heading}"' for heading in schedule.table.ignored_columns):
        out.print(f"Columns of the treatment table that are ignored: {ignored}.")
    reasons = Counter(cell.why for cell in cells).most_common()
    out.print(f"Cells: {', '.join(f'{count} {why}' for why, count in reasons)}.\n")
    by_fill: dict[str, list[Cell]] = {}
    for cell in cells:
        by_fill.setdefault(cell.fill, []).append(cell)
    rows = ((fill, _meaning(fill, same, site), len(same), same[0].place) for fill, same in by_fill.items())
    print_table("Colours", ("Fill", "Meaning", "Cells", "First at"), rows)
    problems = schedule.problems_since(date.min if everything else today)
    if problems:
        print_table("To look at", ("Where", "What"), ((each.where, each.message) for each in problems))
    left = len(schedule.problems) - len(problems)
    out.print(
        f"{len(problems) or 'No'} problems to look at."
        + (f" {left} more are on past days: see --all." if left else "")
    )


def _meaning(fill: str, cells: list[Cell], site: "Site") -> str:
    if fill in site.clinic.colours.open:
        return "open"
    flaws = {cell.flaw for cell in cells}
    return next((meaning for why, meaning in _MEANINGS.items() if why in flaws), "out of reach")
