"""`creneau explain`."""

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.catalogues import day_in, read_catalogue
from bot.cli.common import (
    AsJson,
    Folder,
    Now,
    console,
    parse_moment,
    print_json,
    print_table,
    treatments_named,
)
from domain.errors import BadInput
from domain.schedule import Cell, Schedule
from domain.text import fold, one_line
from domain.treatment import Table, Treatment

if TYPE_CHECKING:
    from bot.site import Site
    from domain.planning.explain import Explanation


def explain(
    folder: Folder,
    treatment: Annotated[str, typer.Argument(help="A code or a name; join several with +.")],
    when: Annotated[str, typer.Argument(help='The start: 2027-01-14T15:00, or "jeudi 15h".')],
    room: Annotated[str | None, typer.Option(help="Look at this room alone.")] = None,
    now: Now = None,
    as_json: AsJson = False,
) -> None:
    """Say why a start is offered or not, with the rule and the cells."""
    from bot.site import Site
    from domain.planning import explain as rules

    site = Site(folder, now)
    schedule = site.sheet.read()
    named, start = treatments_named(treatment, schedule.table), _start(when, site, schedule.table)
    if room is not None:
        rooms = {fold(each): each for each in schedule.columns}
        if fold(room) not in rooms:
            raise BadInput(f"{room!r} is not on the grid. Its rooms: {', '.join(rooms.values())}")
        room = rooms[fold(room)]
    found = rules.explain(
        schedule, site.clinic, [each.code for each in named], start, site.clock(), room, site.absences()
    )
    if as_json:
        print_json(_as_json(found))
    else:
        _describe(found, named, start, site, schedule)


def _start(text: str, site: "Site", table: Table) -> datetime:
    from zoneinfo import ZoneInfo

    try:
        moment = parse_moment(text)
    except BadInput:
        return _said(text, site, table)
    if len(text) <= len("2027-01-14"):
        raise BadInput(f"{text!r} has no hour. Write a start such as {moment:%Y-%m-%d}T15:00.")
    zone = ZoneInfo(site.clinic.identity.timezone)
    return moment.astimezone(zone).replace(tzinfo=None) if moment.tzinfo else moment


def _said(text: str, site: "Site", table: Table) -> datetime:
    from adapters.readers.builtin import BuiltinReader
    from domain.intent import Awaiting, Context
    from domain.times.resolve import resolve
    from domain.times.wanted import Fit, Wanted

    now, identity = site.clock(), site.clinic.identity
    intent = BuiltinReader().parse(
        text, Context(now, table, Awaiting.TIME, identity.language, identity.country)
    )
    wanted, starts = intent.doubt or resolve(intent.wish, now), []
    if isinstance(wanted, Wanted) and wanted.names_days:
        exact = all(option.hours.fit is Fit.AT for option in wanted.options)
        starts = [start for start, _ in wanted.windows(now, days_ahead=14)] if exact else []
    if len(starts) != 1:
        either = " or ".join(f"{start:%Y-%m-%dT%H:%M}" for start in starts[:3])
        advice = f"It could be {either}." if starts else 'Write 2027-01-14T15:00, or "jeudi 15h".'
        raise BadInput(f"{text!r} does not name one moment to come. {advice}")
    return starts[0]


def _as_json(found: "Explanation") -> dict[str, Any]:
    from bot.plain import plain

    def shown(cell: Cell) -> dict[str, object]:
        where = {"tab": cell.place.tab, "cell": cell.place.a1, "room": cell.room, "at": plain(cell.start)}
        return where | {"open": cell.open, "why": cell.why}

    return {
        "bookable": found.rule is None,
        "rule": found.rule,
        "cells": list(map(shown, found.cells)),
        "reception": found.referral is not None,
        "rooms": [
            plain(each.slot)
            | {"fits": each.refusal is None, "rule": each.refusal, "cells": list(map(shown, each.cells))}
            for each in found.rooms
        ],
    }


def _describe(
    found: "Explanation", named: list[Treatment], start: datetime, site: "Site", schedule: Schedule
) -> None:
    out, now, rule, language = console(), site.clock(), found.rule, site.clinic.identity.language
    say, labels = (
        read_catalogue("bot.cli", f"explain.{language}"),
        read_catalogue("bot.signoff", language)["label"],
    )
    day = partial(day_in, language, form="EEE d MMM y")
    names = one_line(" + ".join(each.name for each in named), 120)
    asked = say["asked"].format(names=names, day=day(start.date()), start=start)
    if rule:
        out.print(say["no"].format(asked=asked), style="bold red")
        reason = say["reason"][rule].format(
            slot=found.rooms[0].slot if found.rooms else None,
            now=now,
            today=day(now.date()),
            ahead=(start.date() - now.date()).days,
            last_day=day(schedule.last_day),
            policy=site.clinic.policy,
            identity=site.clinic.identity,
            faults="; ".join(each.fault for each in named if each.fault),
            rooms="; ".join(", ".join(each.rooms) for each in named if each.rooms),
            resources=", ".join(resource for each in named for resource in each.resources),
        )
        out.print(say["rule"].format(rule=rule, reason=one_line(reason, 400)))
    else:
        rooms = one_line(say["or"].join(each.slot.room for each in found.rooms if not each.refusal), 200)
        out.print(say["yes"].format(asked=asked, rooms=rooms), style="bold green")
        out.print(say["times"].format(slot=found.rooms[0].slot))
        if any(each.consultation_first for each in named):
            out.print(say["consultation"])
    rows = [
        (
            one_line(each.slot.room, 40),
            say["refused" if each.refusal else "fits"].format(rule=each.refusal),
            "\n".join(_line(cell, labels) for cell in each.cells),
        )
        for each in found.rooms
    ]
    if rows:
        print_table("", say["headings"], rows)


def _line(cell: Cell, labels: dict[str, str]) -> str:
    reasons = ", ".join(labels[why].lower() for why in (cell.use, cell.flaw) if why) or labels["open"].lower()
    return one_line(f"{cell.start:%H:%M} {cell.place} {reasons} {cell.text and f'({cell.text})'}", 110)
