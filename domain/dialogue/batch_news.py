"""Telling the patient how a batch ended: what stands, and what is offered again."""

from datetime import timedelta
from itertools import groupby

from domain.copying import replace
from domain.dialogue import batches, courses
from domain.dialogue.events import Done
from domain.dialogue.requests import Agreement, Batch, Book, Cancel, Move, Request
from domain.dialogue.turn import Turn
from domain.planning.visit import Leg, Placement
from domain.times.wanted import Days, Fit, Hours, Option, Wanted, minutes

_NEARBY = 90  # minutes


def needs_listing(batch: Batch) -> bool:
    """Otherwise it is one visit, whole and as agreed, and is confirmed like any other."""
    moved = {each.slot for each in batch.done} - {each.slot for each in batches.parts(batch.whole)}
    return bool(moved or batch.whole.course or batch.lost or batch.rest or isinstance(batch.whole, Cancel))


def announce(turn: Turn, batch: Batch) -> None:
    whole, done = batch.whole, sorted(batch.done, key=batches.start_of)
    freed = [each.appointment for each in done if isinstance(each, Cancel)]
    if isinstance(whole, Book | Move) and (placed := [each for each in done if each.placement]):
        visits = groupby(placed, lambda each: (batches.start_of(each).date(), each.session))
        lines = [(session, _visit(list(parts))) for (_, session), parts in visits]
        shown = replace(whole, care=placed[0].care) if not placed[1:] else whole
        courses.list_lines(turn, f"course.done_{whole.goal}", shown, lines)
        if whole.course:
            courses.keep(turn, whole)
            if later := whole.course.count - len(whole.lines):
                turn.say("course.to_come", count=later)
        turn.say("answer.address")
    if freed:
        turn.say("course.done_cancel")
        for appointment in freed:
            turn.say("list.item", appointment=appointment)
    if isinstance(whole, Cancel):
        courses.end_course(turn, whole)


def _visit(parts: list[Request]) -> Placement:
    legs = tuple(
        Leg(each.treatments, each.placement.slot, each.placement.practitioner)
        for each in parts
        if each.placement
    )
    return Placement(legs[0].slot, legs[0].practitioner, legs if legs[1:] else ())


def offer_again(turn: Turn, batch: Batch) -> None:
    """Each lost part becomes an ordinary request, for about the same time."""
    requests = batches.on_their_own(turn, batch.lost)
    for request in requests:
        start = batches.start_of(request)
        turn.say("course.not_written", request=request, start=start)
        if isinstance(request, Book | Move):
            hours = Hours(minutes(start) - _NEARBY, minutes(start) + _NEARBY, Fit.AROUND)
            wanted = request.timing.wanted
            named = [each.hours for each in wanted.options if wanted.names_hours] or [hours]
            days = Days(start.date() - timedelta(1), start.date() + timedelta(1))
            options = tuple(dict.fromkeys(Option(days, each) for each in named))
            request.timing.wanted, request.timing.chosen = Wanted(options, wanted.excluded), None
            turn.record("conflict", "lost_in_writing", start=start)
    for request in reversed(requests):
        turn.begin(request)
    turn.explained, turn.over = True, False


def unwritten(turn: Turn, agreement: Agreement) -> Request:
    """The request to take up when a write is given up. What was written before it stands, and is told."""
    batch = agreement.batch
    if not batch or not batch.done:
        return agreement.whole
    announce(turn, batch)
    turn.emit(Done(batch.whole, batch.done))
    first, *others = batches.on_their_own(turn, (agreement.request, *batch.rest, *batch.lost))
    for request in reversed(others):
        if isinstance(request, Book | Move):
            request.timing.wanted, request.timing.chosen = Wanted.at(batches.start_of(request)), None
        turn.begin(request)
    turn.say("course.rest_unwritten", count=len(others) + 1)
    return first
