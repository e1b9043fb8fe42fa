"""Past requests put to the dialogue again, on today's grid. The dialogue is pure, so nothing happens."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import TypeAdapter

from domain.clinic import Answer, Clinic
from domain.dialogue.events import HandedOver, Record
from domain.dialogue.facts import Facts, Heard
from domain.dialogue.handle import handle
from domain.dialogue.interpret import interpret
from domain.dialogue.state import Dialogue
from domain.guard import lane_without
from domain.intent import Act, Intent
from domain.people import Contact
from domain.report.trail import Logged
from domain.schedule import Schedule
from domain.times.resolve import resolve
from domain.times.wanted import Wanted
from domain.treatment import Table
from domain.wish import Day, When, Wish

_INTENT = TypeAdapter(Intent)
_OPENING = {Act.BOOK, Act.MOVE, Act.CANCEL, Act.QUESTION}
_OUTCOMES = ("offered", "refused", "read_back", "answered")


@dataclass(frozen=True)
class PastRequest:
    messages: tuple[Logged, ...]
    booked: frozenset[str]  # the references of what it led to


def past_requests(records: Sequence[Logged]) -> Iterator[PastRequest]:
    """Those whose words are still on record. A question outside any request is one of its own."""
    threads: dict[object, list[Logged]] = defaultdict(list)
    for record in records:
        threads[record.thread or record.id].append(record)
    for thread in threads.values():
        messages = tuple(each for each in thread if each.type == "message" and each.words)
        if messages and (messages[0].thread or _OPENING & set(messages[0].intent.get("acts", ()))):
            yield PastRequest(
                messages, frozenset(e.reference for e in thread if e.type == "booked" and e.reference)
            )


def outcome(request: PastRequest, clinic: Clinic, schedule: Schedule, now: datetime) -> str:
    """The first thing decided, as "type:rule" of the audit trail, or "asked" if it is never reached."""
    contact = request.messages[0].contact or ""
    own = Contact(contact if contact.startswith("+") else None)
    facts, dialogue = Facts(clinic, _without(request.booked, schedule), now, "", own), Dialogue()
    for message in request.messages:
        intent = _intent(message, schedule.table, now)
        heard = Heard(replace(intent, answers=_answers(intent, message.text, clinic)), message.text)
        dialogue, events, _ = handle(dialogue, interpret(heard, dialogue, facts), facts)
        for event in events:
            if isinstance(event, HandedOver):
                return f"handoff:{event.reason}"
        for event in events:
            if isinstance(event, Record) and event.type in _OUTCOMES:
                return f"{event.type}:{event.rule}"
    return "asked"


def _without(references: frozenset[str], schedule: Schedule) -> Schedule:
    """A request must not be refused for running into the very booking that it made."""
    for entry in [entry for each in references for entry in schedule.entries_marked(each)]:
        day = entry.start.date()
        days = {**schedule.days, day: {**schedule.days[day], entry.room: lane_without(schedule, entry)}}
        schedule = replace(schedule, days=days, entries=tuple(e for e in schedule.entries if e is not entry))
    return schedule


def _intent(message: Logged, table: Table, now: datetime) -> Intent:
    """As it was read then, so no model is asked. Treatments are looked up again, since names may differ."""
    intent = _INTENT.validate_python(message.intent)
    named = tuple(each.code for each in table.named_in(message.text))
    if lost := any(code not in table for code in intent.treatments):
        intent = replace(intent, treatments=named, unknown_treatment=not named)
    if named and not lost and not intent.treatments and not intent.appointment_treatments:
        intent = replace(intent, treatments=named, candidates=(), unknown_treatment=False)
    options = tuple(_coming(when, message.at, now) for when in intent.wish.options)
    candidates = tuple(code for code in intent.candidates if code in table)
    return replace(intent, candidates=candidates, wish=replace(intent.wish, options=options))


def _answers(intent: Intent, text: str, clinic: Clinic) -> tuple[Answer, ...]:
    """Keywords are matched again. An answer found by its meaning stands, unless these settings dropped it."""
    standing = (each for each in intent.answers if each in clinic.answers or not each.keywords)
    matched = (each for each in clinic.answers if Act.QUESTION in intent.acts and each.has_keyword(text))
    return tuple(dict.fromkeys((*standing, *matched)))


def _coming(when: When, said: datetime, now: datetime) -> When:
    """A date that has passed since stands for its weekday."""
    meant = resolve(Wish.of(when), said) if when.day and when.day.day else None
    day = meant.options[0].days.last if isinstance(meant, Wanted) and meant.options else None
    return replace(when, day=Day(day.weekday())) if day and day < now.date() else when
