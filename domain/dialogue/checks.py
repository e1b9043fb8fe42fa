"""The rules that a whole request must pass: while it is put together, and again just before the write."""

from domain.appointments import Appointment
from domain.dialogue.facts import Facts
from domain.dialogue.groups import commitments
from domain.dialogue.requests import Book, Move, Request
from domain.planning import rules
from domain.planning.rules import Refusal
from domain.planning.visit import Visit


def refuse_treatments(request: Request, facts: Facts) -> Refusal | None:
    if request.is_waived:
        return rules.check_known(facts.table, request.treatments)
    swaps = isinstance(request, Move) and request.swaps
    return rules.check_swap(swaps, facts.clinic.policy) or rules.check_treatments(
        facts.table, request.treatments, facts.clinic.policy
    )


def refuse_person(request: Request, facts: Facts) -> Refusal | None:
    """For whatever gives a person a new appointment or treatment, which a change of time does not."""
    gains = isinstance(request, Book) or (
        isinstance(request, Move) and request.renames and request.who.is_another
    )
    if request.is_waived or not (gains or (isinstance(request, Move) and request.swaps)):
        return None
    if gains and (refusal := rules.check_no_shows(len(facts.missed_by(request)), facts.clinic.policy)):
        return refusal
    own, unproved = facts.of(request), [each for each in facts.unproved if each.end > facts.now]
    counts = [
        commitments(each + unproved, facts, request) if gains else 0
        for each in (own.upcoming, facts.upcoming)
    ]
    return rules.check_max_upcoming(counts[0], facts.clinic.policy, counts[1]) or (
        rules.check_consultation_first(Visit(facts.table, request.treatments), own.history, facts.table)
    )


def refuse_change(request: Request, facts: Facts) -> Refusal | None:
    return next(filter(None, (_refuse_to_free(old, request, facts) for old in request.appointments)), None)


def _refuse_to_free(old: Appointment, request: Request, facts: Facts) -> Refusal | None:
    displaced = facts.displaces(old)
    any_time = displaced or request.waiver.late_change or (isinstance(request, Move) and request.only_renames)
    return (
        rules.check_owner(old, facts.appointments)
        or rules.check_freeable(facts.appointments.entries[old], facts.schedule, displaced)
        or (None if any_time else rules.check_change_notice(old, facts.clinic, facts.now))
    )


def refuse(request: Request, facts: Facts) -> Refusal | None:
    refusal = refuse_change(request, facts)
    if refusal or not isinstance(request, Book | Move) or not request.placement:
        return refusal
    return (
        refuse_treatments(request, facts)
        or refuse_person(request, facts)
        or facts.search(request).recheck(request.placement)
    )
