"""`creneau check`."""

import asyncio
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.abilities import switched_off
from bot.catalogues import read_catalogue
from bot.cli.common import AsJson, Folder, Now, console, print_json, print_table
from bot.cli.run import connected
from bot.problems.catalogue import explain
from domain.errors import BadInput
from domain.ledger import locate
from domain.ports import Finding
from domain.schedule import Cell, Entry, Problem, Schedule

if TYPE_CHECKING:
    from bot.site import Site


def check(
    folder: Folder,
    now: Now = None,
    as_json: AsJson = False,
    everything: Annotated[
        bool, typer.Option("--all", help="List every problem, past and hidden ones too.")
    ] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also draw the grid as it is read, for reception to sign off."),
    ] = None,
) -> None:
    """Show how the grid and table were read, and test each configured service."""
    from bot.site import Site
    from domain.planning.combinations import combination_problems

    site = Site(folder, now)
    site.verify_store()
    schedule = site.sheet.read()
    problems = (*_left_to_fill(site), *schedule.problems, *combination_problems(schedule, site.clinic))
    schedule = replace(schedule, entries=tuple(_with_ledger(site, schedule)), problems=problems)
    if html:
        from bot.signoff import write_report

        write_report(html, site.clinic, schedule, site.clock().date())
    findings = asyncio.run(_test_services(site, schedule))
    if as_json:
        print_json(_as_json(site, schedule) | {"services": list(map(asdict, findings))})
    else:
        _describe(site, schedule, findings, everything, html)
    raise typer.Exit(0 if all(finding.ok for finding in findings) else 1)


def _left_to_fill(site: "Site") -> list[Problem]:
    from bot.setup.guesses import TO_FILL

    return [
        Problem("to-fill", "clinic.toml", f"Fill in clinic.{key}: patients would read {value!r}.", key)
        for key, value in site.clinic.identity
        if value in TO_FILL.values()
    ]


async def _test_services(site: "Site", schedule: Schedule) -> list[Finding]:
    findings = site.sheet.diagnose()
    if loss := site.would_lose_files():
        findings.append(Finding("storage", False, loss))
    findings += (each.diagnose() for each in site.local_models)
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
            for entry in schedule.entries
        ],
        "ignored_columns": schedule.table.ignored_columns,
        "switched_off": [each.setting for each in switched_off(site.clinic)],
        "problems": [
            asdict(each) | asdict(explain(each.kind, site.clinic.identity.language))
            for each in schedule.problems
        ],
    }


def _describe(
    site: "Site", schedule: Schedule, findings: list[Finding], everything: bool, html: Path | None
) -> None:
    from bot.signoff.summary import summary

    out, say = console(), read_catalogue("bot.signoff", site.clinic.identity.language)["summary"]
    for part in summary(site.clinic, schedule, site.clock().date(), everything=everything):
        out.print(part)
    # That the workbook could be read is plain from the lines above.
    if news := [each for each in findings if each.service != "workbook" or not each.ok]:
        out.print()
        rows = ((each.service, say["ok" if each.ok else "failed"], _detail(site, each)) for each in news)
        print_table("Services", say["services"], rows)
    if html:
        out.print("\n" + say["page"].format(path=html))


def _detail(site: "Site", finding: Finding) -> str:
    key = "passed" if finding.ok else "failed"
    for model in site.local_models:
        if finding.ok and finding.service == model.kind:
            key = f"{model.kind}_{'awaited' if model.fault() else 'ready'}"
    template: str = read_catalogue("bot.signoff", site.clinic.identity.language)["finding"][key]
    return template.format(message=finding.message)
