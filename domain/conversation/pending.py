"""A message that comes while an agreed change waits for the sheet or for approval."""

from dataclasses import replace
from datetime import datetime

from domain.conversation.absorb import goals_of, queue
from domain.conversation.state import Draft, Goal
from domain.conversation.turn import Turn
from domain.intent import Act, Courtesy, Intent
from domain.times.resolve import describes


def while_pending(turn: Turn, intent: Intent, pending: Draft) -> bool:
    """One change at a time: the agreed one may be withdrawn or corrected, and another waits for it.

    True if that is all there is to do.
    """
    goal, now = next(iter(goals_of(intent)), None), turn.facts.now
    about_it = _is_about(intent, pending, now)
    takes_back = _takes_back(intent, goal, pending)
    if about_it and turn.facts.withdrawable and (takes_back or _corrects(intent, goal, pending, now)):
        turn.order(withdraws=True)
        turn.record("dropped", "patient_withdrew")
        turn.say("withdrawn", draft=pending)
        turn.facts = replace(turn.facts, pending=None)
        if not takes_back:
            turn.update(draft=pending)
        elif pending.appointment:
            turn.say("still_stands", appointment=pending.appointment)
            turn.update(queued=None)
        return takes_back
    if not goal and intent.acts & {Act.QUESTION, Act.LIST, Act.LATE}:
        return False
    repeats = about_it and (goal is pending.goal or (goal is Goal.BOOK and pending.slot))
    if goal and not turn.state.queued and not repeats:
        queue(turn, goal, intent)
    turn.say("welcome_pending" if intent.courtesy is Courtesy.THANKS and not goal else "still_pending")
    return True


def _takes_back(intent: Intent, goal: Goal | None, pending: Draft) -> bool:
    if goal is Goal.CANCEL:
        return pending.goal is Goal.BOOK  # asking again for a cancellation must never pass for taking it back
    return intent.gives_up or (intent.keeps and pending.goal is Goal.CANCEL)


def _corrects(intent: Intent, goal: Goal | None, pending: Draft, now: datetime) -> bool:
    if not pending.slot:
        return goal is Goal.MOVE
    other_time = intent.wish and (
        Act.DECLINE in intent.acts or not describes(intent.wish, pending.slot.start, now)
    )
    return goal is not Goal.CANCEL and bool(other_time or intent.shift)


def _is_about(intent: Intent, draft: Draft, now: datetime) -> bool:
    """Nothing in the message points at another appointment."""
    if intent.adds and Act.BOOK in intent.acts:
        return False
    named = {*intent.treatments, *intent.appointment_treatments, *intent.candidates}
    which = intent.appointment or (intent.wish if Act.CANCEL in intent.acts else intent.appointment)
    starts = [each.start for each in (draft.slot, draft.appointment) if each]
    same_treatment = not named or bool(named & set(draft.treatments))
    return same_treatment and any(describes(which, start, now) for start in starts)
