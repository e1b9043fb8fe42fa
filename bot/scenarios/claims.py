"""Holding what a step caused against what the scenario says of it."""

from collections.abc import Iterator
from datetime import datetime

from bot.scenarios.format import Claims, Spot, Step
from bot.scenarios.moments import Calendar
from bot.testing.harness import Reply
from domain.schedule import Cell, Schedule
from domain.text import fold


class Stuck(Exception):
    """A step cannot be played: the button was never sent, or the grid has no such cell."""


def cell_at(spot: Spot, schedule: Schedule, calendar: Calendar) -> Cell:
    at = calendar.time(spot.at)
    for room, lane in schedule.days.get(at.date(), {}).items():
        for cell in lane if fold(room) == fold(spot.room) else ():
            if cell.start <= at < cell.end:
                return cell
    raise Stuck(f"the grid has no cell in {spot.room} on {calendar.show(spot.at)}")


def unmet(step: Step, reply: Reply, phone: str, schedule: Schedule, calendar: Calendar) -> Iterator[str]:
    if reply.event("parked"):  # a crash does nothing, and so would satisfy any `must_not`
        yield "the assistant crashed on this message"
    for claims, wanted, verb in ((step.must, True, "must"), (step.must_not, False, "must not")):
        for claim, holds in _judged(claims, reply, phone, schedule, calendar):
            if holds != wanted:
                yield f"{verb} {claim}"


def _judged(
    claims: Claims, reply: Reply, phone: str, schedule: Schedule, calendar: Calendar
) -> Iterator[tuple[str, bool]]:
    """Each claim in words, and whether it came true."""

    def recorded(key: str, *types: str) -> list[str]:
        return [
            event[key] for event in reply.events if key in event and (not types or event["type"] in types)
        ]

    def written(key: str) -> list[datetime]:
        return [datetime.fromisoformat(each) for each in recorded(key, "booked", "moved")]

    for text in map(calendar.fill, claims.reply):
        yield f'tell the patient "{text}"', _contains(reply.to(phone), text)
    for text in map(calendar.fill, claims.reception):
        yield f'tell reception "{text}"', _contains(reply.desk, text)
    for event in claims.event:
        yield f"record the event {event}", event in recorded("type")
    for rule in claims.rule:
        yield f"apply the rule {rule}", rule in recorded("rule")
    for reason in claims.handoff:
        yield f"hand over for the reason {reason}", reason in recorded("reason", "handoff")
    for state in claims.awaiting:
        yield f"await {state}", reply.awaiting == state
    for phrase, moments, times in (
        ("offer", claims.offer, [slot.start for slot in reply.offered]),
        ("book", claims.book, written("start")),
        ("have the patient arrive on", claims.arrival, written("arrival")),
    ):
        for moment in moments:
            yield f"{phrase} {calendar.show(moment)}", any(calendar.covers(moment, at) for at in times)
    for claim in claims.cell:
        cell = cell_at(claim, schedule, calendar)
        where = f"leave {cell.room}, {calendar.show(claim.at)} ({cell.place})"
        if claim.has:
            text = calendar.fill(claim.has)
            yield f'{where} with "{text}"; it reads "{cell.text}"', _contains(cell.text, text)
        if claim.state:
            yield f"{where} {claim.state}; it is {cell.why}", cell.why is claim.state


def _contains(text: str, part: str) -> bool:
    # French writes "1er mars" where a placeholder gives "1 mars".
    whole, wanted = (fold(each).replace(" 1er ", " 1 ") for each in (text, part))
    return wanted in whole
