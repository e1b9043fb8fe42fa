"""Giving reception the conversation, or a question from it."""

from collections.abc import Sequence
from copy import deepcopy

from domain.copying import replace
from domain.dialogue.events import HandedOver
from domain.dialogue.facts import Facts
from domain.dialogue.requests import Book, Move, Request
from domain.dialogue.turn import Turn
from domain.handoff import CLINICAL, Reason, reason_for
from domain.planning import offers, rules
from domain.planning.rules import Refusal
from domain.planning.visit import Placement
from domain.schedule import Cell
from domain.times.opening import next_opening

# For these we say that the appointment stands meanwhile, which a displaced one does not.
_LEAVE_IT = (Reason.CANNOT_FREE, Reason.SWAP, Reason.NAME)


def hand_over(turn: Turn, reason: Reason, reserved: Sequence[Cell] = (), despair: bool = False) -> None:
    """Queued requests are on the card too. They resume when reception hands back, unless health came up."""
    leave_with_reception(turn, reason, reserved, despair)
    turn.end_request()
    if reason in CLINICAL:
        turn.agenda.clear()
    turn.dialogue, turn.over = replace(turn.dialogue, misses=0), True


def refer(turn: Turn, refusal: Refusal | None) -> None:
    if refusal:
        hand_over(turn, reason_for(refusal))


def leave_with_reception(
    turn: Turn, reason: Reason, reserved: Sequence[Cell] = (), despair: bool = False
) -> None:
    facts = turn.facts
    # Beside a mere question the agenda stays with us, and the card must not invite reception to book it too.
    agenda = [] if reason is Reason.QUESTION else deepcopy(turn.agenda)
    request = agenda.pop(0) if agenda and turn.request else None
    fitting = _would_fit(request, facts) if reason not in CLINICAL else ()
    upcoming = tuple(facts.upcoming)
    turn.emit(HandedOver(reason, request, tuple(agenda), upcoming, fitting, tuple(reserved), turn.thread))
    if reason is Reason.TAKEN_OVER:
        return
    displaced = turn.occasion or (request and facts.displaces(request.appointment) and reason in _LEAVE_IT)
    key = "absence.to_reception" if displaced and reason not in CLINICAL else f"handoff.{reason}"
    turn.say("handoff.despair" if despair else key, request=turn.request)
    if despair and facts.clinic.identity.crisis_line:
        turn.say("handoff.crisis_line")
    opening = next_opening(facts.now, facts.schedule, facts.clinic.identity)
    if opening and opening > facts.now:
        turn.say("handoff.later", opening=opening)
    elif reason not in (Reason.EMERGENCY, Reason.QUESTION) and not facts.clinic.reception.discreet:
        turn.say("handoff.soon")
    if facts.clinic.reception.discreet:
        turn.say("handoff.by_phone" if facts.contact.number else "handoff.by_phone_to_give")


def _would_fit(request: Request | None, facts: Facts) -> tuple[Placement, ...]:
    if not isinstance(request, Book | Move) or not facts.readable:
        return ()
    entry = facts.appointments.entries.get(request.appointment) if request.appointment else None
    displaced = facts.displaces(request.appointment)
    stuck = isinstance(request, Move) and rules.check_freeable(entry, facts.schedule, displaced)
    if stuck or rules.check_known(facts.table, request.treatments):
        return ()
    search, wanted = facts.search(request), request.timing.wanted
    search = replace(search, preference=request.timing.preference or search.preference)
    if request.displaced and not wanted:
        return offers.in_place_of(search, search, request.displaced)
    return offers.placed(search, offers.spread(search, wanted) or offers.nearest(search, wanted))
