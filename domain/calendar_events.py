"""A patient's appointments as their own calendar knows them. An event names no treatment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import NAMESPACE_OID, uuid5

from domain.appointments import Appointment


@dataclass(frozen=True)
class CalendarEvent:
    uid: str  # a calendar that knows it updates its event, and adds no second one
    reference: str | None
    name: str
    arrival: datetime
    start: datetime
    end: datetime
    sequence: int = 0  # a calendar ignores a version that is not higher than its own
    cancelled: bool = False


def revised(
    sent: Sequence[CalendarEvent], upcoming: Sequence[Appointment], owner: str, now: datetime
) -> tuple[CalendarEvent, ...]:
    """The events that bring a calendar from `sent` up to date. `owner` sets the ids apart from others'."""
    left = [each for each in sent if each.end > now]
    matched = [(appointment, _take(left, appointment)) for appointment in upcoming]
    events = []
    for appointment, old in matched:
        reference, name = appointment.reference, appointment.name
        # Reception's entry has no reference until we move it, so it is the one that has just gone.
        gone = [each for each in left if not (each.reference or each.cancelled) and each.name == name]
        if not old and len(gone) == 1:
            left.remove(old := gone[0])
        uid = str(uuid5(NAMESPACE_OID, f"{owner} {reference or (appointment.start.isoformat(), name)}"))
        new = CalendarEvent(uid, reference, name, appointment.due, appointment.start, appointment.end)
        events.append(_following(old, new) if old else new)
    return (*events, *(_following(each, replace(each, cancelled=True)) for each in left))


def _take(events: list[CalendarEvent], appointment: Appointment) -> CalendarEvent | None:
    for event in events:
        same_entry = (event.start, event.name) == (appointment.start, appointment.name)
        if event.reference == appointment.reference and (event.reference or same_entry):
            events.remove(event)
            return event
    return None


def _following(old: CalendarEvent, new: CalendarEvent) -> CalendarEvent:
    new = replace(new, uid=old.uid, sequence=old.sequence)
    return new if new == old else replace(new, sequence=old.sequence + 1)
