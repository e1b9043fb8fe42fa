"""The rules that a whole request must pass: while it is drafted, and again on a fresh read before writing."""

from collections.abc import Sequence
from dataclasses import replace

from domain import guard
from domain.cells import label
from domain.cells.edits import copies, in_order, old_one_stands
from domain.conversation.decision import Request
from domain.conversation.facts import Facts
from domain.conversation.state import Draft, Goal
from domain.planning import rules
from domain.planning.rules import Refusal
from domain.planning.visit import Visit
from domain.schedule import Entry, Schedule


def refuse_treatments(draft: Draft, facts: Facts) -> Refusal | None:
    if draft.any_treatment:
        return rules.check_known(facts.table, draft.treatments)
    return rules.check_treatments(facts.table, draft.treatments, facts.clinic.policy)


def refuse_patient(draft: Draft, facts: Facts) -> Refusal | None:
    """Rules for a new booking. A move adds no appointment and no treatment."""
    if draft.any_treatment or draft.goal is not Goal.BOOK:
        return None
    visit, history = Visit(facts.table, draft.treatments), facts.patient.named(draft.name).history
    too_many = rules.check_max_upcoming(facts.upcoming_count, facts.clinic.policy)
    return too_many or rules.check_consultation_first(visit, history, facts.table)


def refuse_change(draft: Draft, facts: Facts) -> Refusal | None:
    if not (appointment := draft.appointment):
        return None
    return (
        rules.check_owner(appointment, facts.patient)
        or rules.check_freeable(facts.patient.entries[appointment], facts.schedule)
        or (
            None
            if draft.late_change
            else rules.check_change_notice(appointment, facts.clinic.policy, facts.now)
        )
    )


def refuse(draft: Draft, facts: Facts) -> Refusal | None:
    refusal = refuse_change(draft, facts)
    if refusal or not draft.slot:
        return refusal
    return (
        refuse_treatments(draft, facts)
        or refuse_patient(draft, facts)
        or facts.search(draft).refusal(draft.slot)
    )


def plan(request: Request, facts: Facts, operation: str, reference: str) -> guard.Change | Refusal:
    """Rerun every rule, then have the guard make the change."""
    draft, identity = request.draft, facts.clinic.identity
    if draft.slot and draft.slot.arrival <= facts.now:
        return Refusal.BOOKING_NOTICE
    # Notice counts from the yes: the patient is not to lose by our wait for the sheet or for approval.
    facts = replace(facts, now=request.agreed_at)
    if refusal := refuse(draft, facts):
        return refusal
    old = facts.patient.entries[draft.appointment] if draft.appointment else None
    text = ""
    if draft.slot:
        names = [facts.table[code].name for code in draft.treatments]
        # A moved entry keeps its words, and so whatever reception had remarked in it.
        text = (
            old.text if old else label.heading(draft.name, names, request.phone, request.verified, identity)
        )
        text = label.stamped(text, draft.slot.arrival, reference, identity)
    change = guard.make_change(
        facts.schedule, operation, write=draft.slot, text=text, reference=reference, free=old
    )
    return change or Refusal.NOT_OPEN


def landed(request: Request, reference: str, edits: Sequence[guard.Edit], schedule: Schedule) -> bool:
    """Whether a write whose answer we never got is on the sheet."""
    if not request.draft.slot:
        first = edits[0]
        if not schedule.lane(first.start.date(), first.room):
            return False
        # Reception may have added a word since, so it is the entry that must be gone, not its old text.
        standing = (*schedule.entries_of(request.phone), *schedule.entries_marked(reference))
        here = (first.room, first.start)
        return not any(e.reference == reference or (e.room, e.start) == here for e in standing if not e.void)
    first = next(edit for edit in edits if edit.after)
    marked = schedule.entries_marked(reference)
    if request.draft.appointment and request.draft.appointment.reference:
        written = min(edit.start for edit in edits if edit.after)
        return any((entry.room, entry.start) == (first.room, written) for entry in marked)
    # A new reference can only be our write, wherever reception has put it since.
    return bool(marked)


def outlived_undo(request: Request, reference: str, edits: Sequence[guard.Edit], schedule: Schedule) -> bool:
    """After a collision: the sheet shows the change all the same: our write once, and the old entry gone."""
    first, old = in_order(edits)
    if not request.draft.slot:
        # An entry with no reference may only have been moved.
        return label.reference_in(edits[0].before) == reference and landed(
            request, reference, edits, schedule
        )
    found = copies(first, schedule, old)
    return (
        not old_one_stands(schedule, old) and len(found) == 1 and found == schedule.entries_marked(reference)
    )


def strays(request: Request, reference: str, schedule: Schedule) -> list[Entry]:
    """After an undo: reception may have carried our write off before it, and a retry would then make two."""
    marked, old = schedule.entries_marked(reference), request.draft.appointment
    standing = 1 if old and old.reference else 0
    return marked if request.draft.slot and len(marked) > standing else []
