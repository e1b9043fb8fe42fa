"""What takes several records to tell: a conversation, a wait, a reminder's answer, a wish with no slot.

A tally names no one and quotes nothing. The store keeps those whose records it is about to blank, which is
how counts outlive `forget` and the retention period.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from domain.report.trail import Logged, wanted_in
from domain.times.wanted import ANY_HOUR, Days, Hours, Wanted

SILENCE = timedelta(days=1)  # ends a conversation
MARGIN = timedelta(days=7)  # read on each side of a period, for what straddles its ends
CHANGES = ("booked", "moved", "cancelled")
_ANSWERS = ("relayed", "allowed", "handed_back")
# Why a wish had no slot, by the type and rule of the record that says so.
_NO_SLOT = {
    ("offered", "nearest"): "full",
    ("offered", "booking_notice"): "booking_notice",
    ("offered", "horizon"): "horizon",
    ("offered", "diary_not_open"): "diary_not_open",
    ("offered", "holiday"): "holiday",
    ("refused", "no_slot"): "full",
    ("waiting", "joined"): "full",
    ("handoff", "no_slot"): "full",
    ("handoff", "reserved"): "reserved",
}
# The records that a report reads.
TYPES = ("message", "parked", "reminded", "attending", *_ANSWERS, *CHANGES, *{each for each, _ in _NO_SLOT})
_DAYTIME = range(8, 20)  # "le matin" starts at six, but is no demand for a slot at six


class Kind(StrEnum):
    CONVERSATION = "conversation"
    HANDOFF = "handoff"
    REMINDER = "reminder"
    NO_SLOT = "no_slot"
    UNKNOWN_TREATMENT = "unknown_treatment"


FROM_WORDS = (Kind.NO_SLOT, Kind.UNKNOWN_TREATMENT)


@dataclass
class Tally:
    record: int  # the one that it starts with
    at: datetime
    kind: Kind
    facts: dict[str, Any]
    source: Logged | None = None  # the message or reminder that it is about; never kept


@dataclass
class _Contact:
    conversation: Tally | None = None
    message: Logged | None = None
    typed: Logged | None = None  # the last that was no tap
    with_reception: bool = False
    waiting: list[Tally] = field(default_factory=list)
    reminders: list[tuple[str, Tally]] = field(default_factory=list)  # with the appointment's start


def tally(records: Iterable[Logged], kept: Iterable[Tally] = ()) -> list[Tally]:
    """`records` are in order. What was kept stands in place of what is left of its records."""
    reading = _Reading()
    for record in records:
        reading.take(record)
    found = {(each.record, each.kind): each for each in reading.tallies}
    for each in kept:
        found.setdefault((each.record, each.kind), each).facts = each.facts
    return list(found.values())


class _Reading:
    def __init__(self) -> None:
        self.tallies: list[Tally] = []
        self._contacts: dict[str, _Contact] = defaultdict(_Contact)
        self._requests: dict[str, list[Logged]] = defaultdict(list)
        self._without_slot: set[str] = set()

    def take(self, record: Logged) -> None:
        contact = self._contacts[record.contact] if record.contact else _Contact()
        match record.type:
            case "message" | "parked" if record.contact:
                self._message(record, contact)
            case "handoff":
                self._handoff(record, contact)
            case answer if answer in _ANSWERS:
                self._answer(record, contact)
            case "reminded":
                reminder = self._add(record, Kind.REMINDER)
                reminder.source = record
                contact.reminders.append((record.facts["start"], reminder))
            case "attending" if contact.reminders:
                # Release 0.1.0 did not say which appointment, and then it is the last reminder's.
                starts = record.facts.get("starts", [contact.reminders[-1][0]])
                for reminder in (each for start, each in contact.reminders if start in starts):
                    reminder.facts["confirmed"] = True
        if (cause := _NO_SLOT.get((record.type, record.rule))) and record.thread not in self._without_slot:
            self._without_slot.add(record.thread or str(record.id))
            wanted = wanted_in(self._requests.get(record.thread, ()))
            self._add(record, Kind.NO_SLOT, cause=cause, when=_weekdays_and_hours(wanted))

    def _message(self, record: Logged, contact: _Contact) -> None:
        if not contact.message or record.at - contact.message.at >= SILENCE:
            contact.conversation = self._add(record, Kind.CONVERSATION, alone=not contact.with_reception)
        contact.message, contact.typed = record, contact.typed if record.rule == "button" else record
        if record.thread:
            self._requests[record.thread].append(record)
        clinical = {"medical", "urgent"}.intersection(record.intent.get("acts", ()))
        if record.intent.get("unknown_treatment") and not clinical:
            request = record.thread or str(record.id)
            self._add(record, Kind.UNKNOWN_TREATMENT, request=request).source = record

    def _handoff(self, record: Logged, contact: _Contact) -> None:
        handoff = self._add(record, Kind.HANDOFF, reason=record.rule)
        handoff.source = contact.typed if record.rule == "question" else contact.message
        contact.with_reception |= record.rule != "question"  # beside which the assistant carries on
        if record.rule == "taken_over":
            self._answer(record, contact)
            return
        contact.waiting.append(handoff)
        if contact.conversation:
            contact.conversation.facts["alone"] = False

    def _answer(self, record: Logged, contact: _Contact) -> None:
        """Reception has written, let the request go on, or closed the card after a phone call."""
        if record.rule != "three_days_of_silence":
            for handoff in contact.waiting:
                handoff.facts["waited"] = (record.at - handoff.at) // timedelta(minutes=1)
        contact.waiting.clear()
        contact.with_reception = record.type != "handed_back"
        under_way = contact.message and record.at - contact.message.at < SILENCE
        if contact.conversation and contact.with_reception and under_way:
            contact.conversation.facts["alone"] = False

    def _add(self, record: Logged, kind: Kind, **facts: Any) -> Tally:
        self.tallies.append(Tally(record.id, record.at, kind, facts))
        return self.tallies[-1]


def _weekdays_and_hours(wanted: Wanted) -> list[tuple[int | None, int | None]]:
    """Each hour of the week in which a slot would have suited. None is any day, or any hour."""
    pairs = (
        (weekday, hour)
        for option in wanted.options
        for weekday in _weekdays(option.days)
        for hour in _hours(option.hours)
    )
    return list(dict.fromkeys(pairs)) or [(None, None)]


def _weekdays(days: Days) -> Iterable[int | None]:
    if days.first and days.last and (length := (days.last - days.first).days + 1) < 6:
        return [day.weekday() for n in range(length) if (day := days.first + timedelta(n)) in days]
    return days.weekdays or [None]


def _hours(hours: Hours) -> Iterable[int | None]:
    if hours == ANY_HOUR:
        return [None]
    # An exact time has a window of half an hour, which may reach into the next hour.
    touched = range(hours.start // 60, max(hours.start, hours.end - 30) // 60 + 1)
    return [hour for hour in touched if hour in _DAYTIME] or [touched[0] if hours.start else touched[-1]]
