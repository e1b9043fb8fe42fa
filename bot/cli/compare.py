"""`creneau compare`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.common import AsJson, Folder, Now, console, print_json, print_table

if TYPE_CHECKING:
    from bot.report.words import Words
    from bot.site import Site
    from domain.report.comparison import Comparison, Side
    from domain.report.trail import Logged


def compare(
    folder: Folder,
    other: Annotated[Path, typer.Argument(metavar="OTHER", help="A copy of that folder, with your changes.")],
    now: Now = None,
    as_json: AsJson = False,
) -> None:
    """Show what other settings, or another treatment table, would change. Nothing is written or sent."""
    from bot.report.words import Words
    from bot.site import Site
    from domain.report import comparison

    site, trial = Site(folder, now), Site(other, now)
    before, moment = comparison.Side(site.clinic, site.sheet.read()), site.clock()
    words = Words(site.clinic, before.schedule.table)
    records = _records(site, moment - comparison.REPLAYED)
    found = comparison.compare(before, _on_todays_grid(site, trial, words), records, moment)
    if as_json:
        print_json(_shown(found))
    else:
        _print(found, words)
    raise typer.Exit(found.differs)


def _on_todays_grid(site: "Site", trial: "Site", say: "Words") -> "Side":
    """A copy's grid is out of date by the next booking, so only its treatment table is taken."""
    from adapters.sheets.workbook import WorkbookReader
    from domain.report.comparison import Side
    from domain.text import fold

    source, tabs, table_folder = trial.clinic.schedule, site.sheet.tabs(), trial.folder
    in_a_file = source.treatments.lower().endswith((".csv", ".tsv", ".txt"))
    name, own = (each.treatments if in_a_file else each.workbook for each in (source, site.clinic.schedule))
    if name == own and not (trial.folder / name).exists():
        table_folder = site.folder
        if "://" not in name:
            print(f"creneau: {say('compare.same_table', folder=trial.folder, file=name)}", file=sys.stderr)
    elif not in_a_file:
        title = fold(source.treatments)
        theirs = [tab for tab in trial.sheet.tabs() if fold(tab.title) == title]
        tabs = (*(tab for tab in tabs if fold(tab.title) != title), *theirs)
    if (unused := fold(site.clinic.schedule.treatments)) != fold(source.treatments):
        tabs = tuple(tab for tab in tabs if fold(tab.title) != unused)
    reader = WorkbookReader(table_folder, trial.clinic, site.sheet.today, str(trial.folder))
    return Side(trial.clinic, reader.read(tabs))


def _records(site: "Site", since: datetime) -> list["Logged"]:
    """Without opening the store, which would migrate a database of an earlier release."""
    from adapters.store.engine import connect, database_url
    from adapters.store.history import reading

    if not site.has_store:
        return []
    engine = connect(database_url(site.folder, site.settings.database_url))
    try:
        with reading(engine) as history:
            return history.between(since, datetime.max, ("message", "booked")) if history.exists() else []
    finally:
        engine.dispose()


def _shown(found: "Comparison") -> dict[str, Any]:
    from bot.plain import plain

    appointments = [
        {
            "tab": entry.cells[0].place.tab,
            "cell": entry.cells[0].place.a1,
            "room": entry.room,
            "at": plain(entry.start),
            "treatment": "+".join(entry.treatments),
            "rule": rule,
            "arrival": plain(needs.arrival),
            "end": plain(needs.end),
        }
        for entry, rule, needs in found.appointments
    ]
    return {
        "slots": {each.code: [each.before, each.after] for each in found.slots},
        "gained": {each.code: each.gained for each in found.slots if each.gained},
        "lost": {each.code: each.lost for each in found.slots if each.lost},
        "refusals": {each.code: each.refusals for each in found.slots if len(set(each.refusals)) > 1},
        "appointments": appointments,
        "requests": [plain(each._asdict()) for each in found.requests],
        "replayed": found.replayed,
    }


def _print(found: "Comparison", say: "Words") -> None:
    def table(key: str, rows: list[tuple[object, ...]]) -> None:
        if rows:
            print_table(say(f"compare.{key}.title"), say(f"compare.{key}.headings").split(" | "), rows)
        else:
            console().print(say(f"compare.{key}.none", count=found.replayed))

    def taken_by(refusal: str | None) -> str:
        return say.outcome(f"handoff:{refusal}") if refusal else say("compare.assistant")

    table(
        "slots",
        [
            (
                it.name,
                it.before,
                it.after,
                it.gained,
                it.lost,
                " → ".join(map(taken_by, dict.fromkeys(it.refusals))),
            )
            for it in found.slots
            if it.differs
        ],
    )
    table(
        "appointments",
        [
            (
                say.short(entry.start),
                f"{entry.room} ({entry.cells[0].place})",
                say.names(entry.treatments),
                say(f"compare.rule.{rule}", needs=needs),
            )
            for entry, rule, needs in found.appointments
        ],
    )
    table(
        "requests",
        [
            (say.short(at), text, say.outcome(was), say.outcome(then))
            for at, text, was, then in found.requests
        ],
    )
