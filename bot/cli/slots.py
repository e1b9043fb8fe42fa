"""`creneau slots`."""

import sys
from itertools import groupby
from typing import Annotated

import typer

from bot.cli.common import AsJson, Folder, Now, console, print_json, print_table, treatments_named
from domain.errors import BadInput


def slots(
    folder: Folder,
    treatment: Annotated[str, typer.Argument(help="A code or a name; join several with +.")],
    now: Now = None,
    as_json: AsJson = False,
) -> None:
    """List every slot that fits a treatment, whoever asks."""
    from bot.plain import plain
    from bot.site import Site
    from domain.planning.legs import across_rooms
    from domain.planning.rules import check_treatments, listed_order
    from domain.planning.search import Search
    from domain.planning.visit import Visit

    site = Site(folder, now, archive=True)
    schedule, policy = site.sheet.read(), site.clinic.policy
    named = treatments_named(treatment, schedule.table)
    if faulty := next((each for each in named if each.fault), None):
        raise BadInput(f"{faulty.name} has no usable row in the treatment table: {faulty.fault}")
    codes = [each.code for each in named]
    if refusal := check_treatments(schedule.table, codes, policy):
        print(f"These slots fit, but a patient who asks is sent to reception ({refusal}).", file=sys.stderr)
    visit = Visit(schedule.table, listed_order(schedule.table, codes, policy) or codes)
    found = across_rooms(Search(schedule, site.clinic, visit, site.clock(), absences=site.absences())).all()
    if as_json:
        print_json(plain(found))
    elif not found:
        console().print(f"No slot fits. The grid ends on {schedule.last_day:%a %d %b %Y}.")
    else:
        lanes = groupby(
            sorted(found, key=lambda slot: (slot.start.date(), slot.room)), lambda s: (s.start.date(), s.room)
        )
        rows = (
            (f"{day:%a %d %b}", room, " ".join(f"{s.start:%H:%M}" for s in lane))
            for (day, room), lane in lanes
        )
        early = visit.treatments[0].preparation
        print_table(
            f"{len(found)} slots, with arrival {early} min before the start", ("Day", "Room", "Starts"), rows
        )
