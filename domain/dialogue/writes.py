"""From an agreement to a change of the sheet, and what a later read says of that change."""

from collections.abc import Sequence

from domain import guard
from domain.appointments import Appointment
from domain.cells import label
from domain.cells.edits import copies, in_order, old_one_stands
from domain.cells.reword import reworded
from domain.copying import replace
from domain.dialogue.batches import tied
from domain.dialogue.checks import refuse, refuse_person, refuse_treatments
from domain.dialogue.facts import Facts
from domain.dialogue.requests import Agreement, Request
from domain.planning.resources import Resources
from domain.planning.rules import Refusal
from domain.schedule import Entry, Schedule

_WITH = {"fr": "avec", "en": "with"}


def plan(agreement: Agreement, facts: Facts, operation: str, reference: str) -> guard.Change | Refusal:
    """Rerun every rule, then have the guard make the change."""
    request, slot = agreement.request, agreement.request.slot
    if slot and slot.arrival <= facts.now:
        return Refusal.BOOKING_NOTICE
    # Notice counts from the yes: the patient is not to lose by our wait for the sheet or for approval.
    facts = replace(facts, now=agreement.agreed_at)
    if refusal := _refuse_batch(agreement, facts) or refuse(request, facts):
        return refusal
    old = facts.appointments.entries[request.appointment] if request.appointment else None
    text = (
        label.stamped(_text(agreement, old, facts), slot.arrival, reference, facts.clinic.identity)
        if slot
        else ""
    )
    displaced = facts.displaces(request.appointment)
    change = guard.make_change(
        facts.schedule, operation, write=slot, text=text, reference=reference, free=old, displaced=displaced
    )
    return change or Refusal.NOT_OPEN


def _refuse_batch(agreement: Agreement, facts: Facts) -> Refusal | None:
    whole, refusals = agreement.whole, [refuse(leg, facts) for leg in tied(agreement)]
    if agreement.batch and not agreement.begun and whole.placement:
        refusals = [refuse_treatments(whole, facts) or refuse_person(whole, facts), *refusals]
    return next(filter(None, refusals), None)


def _text(agreement: Agreement, old: Entry | None, facts: Facts) -> str:
    """A moved entry keeps its words, and so whatever reception had remarked in it."""
    request, identity, resources = agreement.request, facts.clinic.identity, Resources.of(facts.schedule)
    assert request.placement
    if old and request.appointment:
        text = _corrected(old.text, request.appointment, request, facts)
    else:
        names = [facts.table[code].name for code in request.treatments]
        text = label.heading(request.name, names, agreement.phone, agreement.verified, identity)
    had = request.appointment.session if request.appointment else None
    if request.mark != had:
        text = reworded(text, [str(had)] if had else [], str(request.mark or ""))
    was, named = resources.practitioner_of(old) if old else None, request.placement.practitioner
    has_choice = resources.demand(request.treatments).practitioners[1:]
    in_a_room = not resources.practitioner_in(request.placement.slot.room)
    line = f"{_WITH[identity.language]} {named}" if named and has_choice and in_a_room else ""
    return reworded(text, [f"{word} {was}" for word in _WITH.values() if was], line)


def _corrected(text: str, old: Appointment, request: Request, facts: Facts) -> str:
    if request.name != old.name:
        text = reworded(text, [old.name], label.shown_name(request.name))
    if request.treatments != old.treatments:
        before = (facts.table[code] for code in old.treatments if code in facts.table)
        phrases = [name for each in before for name in (each.name, each.code, *each.other_names)]
        text = reworded(text, phrases, " + ".join(facts.table[code].name for code in request.treatments))
    return text


def landed(agreement: Agreement, reference: str, edits: Sequence[guard.Edit], schedule: Schedule) -> bool:
    """Whether a write whose answer we never got is on the sheet."""
    request = agreement.request
    if not request.slot:
        first = edits[0]
        if not schedule.lane(first.start.date(), first.room):
            return False
        # Reception may have added a word since, so it is the entry that must be gone, not its old text.
        here = (first.room, first.start)
        standing = [*schedule.entries_of(agreement.phone), *schedule.entries_marked(reference)]
        standing += (each for each in schedule.entries_on(first.start.date()) if first.before in each.text)
        return not any(e.reference == reference or (e.room, e.start) == here for e in standing if not e.void)
    marked = schedule.entries_marked(reference)
    if request.appointment and request.appointment.reference:
        written = [edit for edit in edits if edit.after]
        first = min(written, key=lambda edit: edit.start)
        # A correction stays where it is, so only its new words show it.
        replaced = [
            edit.before for edit in written if edit.start == first.start and edit.before != edit.after
        ]
        there = (entry for entry in marked if (entry.room, entry.start) == (first.room, first.start))
        return any(not any(old.strip() and old in entry.text for old in replaced) for entry in there)
    # A new reference can only be our write, wherever reception has put it since.
    return bool(marked)


def outlived_undo(
    agreement: Agreement, reference: str, edits: Sequence[guard.Edit], schedule: Schedule
) -> bool:
    """After a collision, the sheet shows the change all the same: our write once, and the old entry gone."""
    first, old = in_order(edits)
    if not agreement.request.slot:
        # An entry with no reference may only have been moved.
        ours = label.reference_in(edits[0].before) == reference
        return ours and landed(agreement, reference, edits, schedule)
    found = copies(first, schedule, old)
    return (
        not old_one_stands(schedule, old) and len(found) == 1 and found == schedule.entries_marked(reference)
    )


def strays(agreement: Agreement, reference: str, schedule: Schedule) -> list[Entry]:
    """After an undo: reception may have carried our write off before it, and a retry would then make two."""
    marked, old = schedule.entries_marked(reference), agreement.request.appointment
    standing = 1 if old and old.reference else 0
    return marked if agreement.request.slot and len(marked) > standing else []
