"""`creneau explain`."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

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

_RULES = {
    "not_bookable": "The treatment table marks it as not bookable, so it goes to reception at any time.",
    "faulty_row": "Its row in the treatment table cannot be used, so it goes to reception: {faults}.",
    "next_treatment": "The first treatment fits, but no place is free for the next one straight after it.",
    "combination": "policy.combinations does not list these treatments together, so they go to reception.",
    "booking_notice": "The patient would arrive at {slot.arrival:%H:%M}, and it is now {now:%a %d %b %H:%M}: "
    "policy.booking_notice_hours = {policy.booking_notice_hours:g}.",
    "horizon": "That day is {ahead} days away: policy.horizon_days = {policy.horizon_days}.",
    "holiday": "That day is a public holiday: clinic.country = {identity.country}.",
    "diary_not_open": "The diary is not open yet: the grid ends on {last_day:%a %d %b %Y}.",
    "room": "The treatment table does not allow it in that room. Its rooms: {rooms}.",
    "not_on_grid": "The grid lacks that day, or no cell starts then: a treatment starts on a grid line.",
    "does_not_fit": "It needs {slot.arrival:%H:%M} to {slot.end:%H:%M}, past the grid's edge or over a gap.",
    "reserved": "It would take a reserved cell (colours.reserved), which only reception may give.",
    "not_open": "It needs every cell from {slot.arrival:%H:%M} to {slot.end:%H:%M}, and some are not open.",
    "absent": "Reception has declared an absence for that time, with /absent.",
    "resource": "Its practitioner or device is absent or busy elsewhere: {resources} in the treatment table.",
}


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
    out, now, rule = console(), site.clock(), found.rule
    asked = f"{one_line(' + '.join(each.name for each in named), 120)} on {start:%a %d %b %Y at %H:%M}"
    if rule:
        out.print(f"No: {asked} is not offered.", style="bold red")
        reason = _RULES[rule].format(
            slot=found.rooms[0].slot if found.rooms else None,
            now=now,
            ahead=(start.date() - now.date()).days,
            last_day=schedule.last_day,
            policy=site.clinic.policy,
            identity=site.clinic.identity,
            faults="; ".join(each.fault for each in named if each.fault),
            rooms="; ".join(", ".join(each.rooms) for each in named if each.rooms),
            resources=", ".join(resource for each in named for resource in each.resources),
        )
        out.print(f"Rule {rule}. {one_line(reason, 400)}")
    else:
        slot = found.rooms[0].slot
        rooms = one_line(" or ".join(each.slot.room for each in found.rooms if not each.refusal), 200)
        out.print(f"Yes: {asked} can be booked in {rooms}.", style="bold green")
        out.print(f"The patient arrives at {slot.arrival:%H:%M}, and it ends at {slot.end:%H:%M}.")
        if any(each.consultation_first for each in named):
            out.print("A patient with no past consultation or session of it is offered a consultation first.")
    rows = [
        (each.slot.room, each.refusal or "fits", "\n".join(map(_line, each.cells))) for each in found.rooms
    ]
    if rows:
        print_table("", ("Room", "Verdict", "Cells"), ((one_line(room, 40), *rest) for room, *rest in rows))


def _line(cell: Cell) -> str:
    reasons = ", ".join(filter(None, (cell.use, cell.flaw))) or "open"
    return one_line(f"{cell.start:%H:%M} {cell.place} {reasons} {cell.text and f'({cell.text})'}", 110)
