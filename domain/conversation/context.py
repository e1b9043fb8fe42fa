"""What a message means given where the conversation stands."""

from dataclasses import replace
from datetime import datetime, timedelta

from domain.conversation.absorb import goals_of, queue
from domain.conversation.facts import Heard
from domain.conversation.questions import approved_answers
from domain.conversation.state import Draft, Goal, State
from domain.conversation.turn import Turn
from domain.handoff import needs_a_person
from domain.intent import Act, Awaiting, Courtesy, Intent, Topic
from domain.patient import Appointment
from domain.resolve import describes, resolve
from domain.wanted import Wanted

PAUSE = timedelta(hours=12)  # after which a request is recalled, not assumed
_FORGOTTEN = timedelta(days=7)
CHANGES = frozenset({Act.BOOK, Act.MOVE, Act.CANCEL})


def after_a_pause(turn: Turn, intent: Intent, heard: Heard, before: State) -> bool:
    """Days later, a new request starts afresh; anything else picks the old one up."""
    pause = turn.facts.now - (before.heard_at or turn.facts.now)
    if pause < PAUSE:
        return False
    turn.update(just_booked=None, mentioned=(), asking=())
    if turn.state.draft and not heard.choice and (pause >= _FORGOTTEN or intent.acts & CHANGES):
        turn.end_request()
        turn.update(queued=None)
    return turn.state.draft is not None


def in_context(turn: Turn, intent: Intent, text: str) -> Intent:
    """What the same words mean given the open question."""
    state = turn.state
    if state.asking and intent.treatments and not intent.acts & CHANGES:
        return replace(intent, acts=intent.acts | {Act.QUESTION}, topics=state.asking)
    approved = approved_answers(text, turn.facts.clinic)
    if approved and intent.acts <= {Act.CHAT} and state.awaiting is not Awaiting.NAME:
        return replace(intent, acts=frozenset({Act.QUESTION}))
    if state.in_view and not state.draft and (meant := _of_the_reminder(intent, text, state.in_view, turn)):
        return meant
    arranging = state.draft or state.just_booked or turn.facts.pending
    if arranging and (intent.wish or intent.shift) and set(intent.topics) <= {Topic.OTHER} and not approved:
        return replace(intent, acts=intent.acts - {Act.QUESTION})
    return intent


def _of_the_reminder(intent: Intent, text: str, appointment: Appointment, turn: Turn) -> Intent | None:
    """In answer to a reminder, its own time agrees or asks, and another hour asks to move it."""
    plain = intent.acts <= {Act.BOOK, Act.CONFIRM, Act.QUESTION, Act.CHAT} and set(intent.topics) <= {
        Topic.OTHER
    }
    if not plain or not intent.wish or intent.treatments or intent.candidates:
        return None
    if describes(intent.wish, appointment.start, turn.facts.now):
        return Intent(frozenset({Act.LIST if "?" in text else Act.CONFIRM}))
    wanted = resolve(intent.wish, turn.facts.now)
    hour_alone = isinstance(wanted, Wanted) and not wanted.names_days
    return replace(intent, acts=frozenset({Act.MOVE})) if hour_alone else None


def while_pending(turn: Turn, intent: Intent, pending: Draft) -> bool:
    """One change at a time: the agreed one may be withdrawn or corrected, and another waits for it.

    True if that is all there is to do.
    """
    goal = next(iter(goals_of(intent)), None)
    about_it = turn.facts.withdrawable and _is_about(intent, pending, turn.facts.now)
    # Asking again for a cancellation must never pass for taking it back.
    takes_back = pending.goal is Goal.BOOK if goal is Goal.CANCEL else intent.gives_up
    corrects = bool(pending.slot and goal is not Goal.CANCEL and (intent.wish or intent.shift))
    if about_it and (takes_back or corrects):
        turn.order(withdraws=True)
        turn.record("dropped", "patient_withdrew")
        turn.say("withdrawn", draft=pending)
        turn.facts = replace(turn.facts, pending=None)
        if not takes_back:
            turn.update(draft=pending)
        return takes_back
    if not goal and intent.acts & {Act.QUESTION, Act.LIST, Act.LATE}:
        return False
    if (
        goal
        and not turn.state.queued
        and not (goal is pending.goal and _is_about(intent, pending, turn.facts.now))
    ):
        queue(turn, goal, intent)
    turn.say("welcome_pending" if intent.courtesy is Courtesy.THANKS and not goal else "still_pending")
    return True


def _is_about(intent: Intent, draft: Draft, now: datetime) -> bool:
    """Nothing in the message points at another appointment."""
    named = {*intent.treatments, *intent.appointment_treatments, *intent.candidates}
    which = intent.appointment or (intent.wish if Act.CANCEL in intent.acts else intent.appointment)
    starts = [each.start for each in (draft.slot, draft.appointment) if each]
    same_treatment = not named or bool(named & set(draft.treatments))
    return same_treatment and any(describes(which, start, now) for start in starts)


def gives_up(turn: Turn, intent: Intent) -> bool:
    draft, awaiting = turn.state.draft, turn.state.awaiting
    if not draft or intent.wish or intent.shift or intent.treatments or needs_a_person(intent):
        return False
    if draft.goal is Goal.CANCEL and Act.DECLINE in intent.acts and awaiting is Awaiting.CONFIRMATION:
        return not intent.appointment and Act.MOVE not in intent.acts
    if Act.CANCEL in intent.acts:
        # In the middle of a booking, a bare "annulez" is about that booking.
        return draft.goal is Goal.BOOK and not (intent.appointment or intent.appointment_treatments)
    asked_openly = awaiting in (Awaiting.TIME, Awaiting.TREATMENT)
    return intent.gives_up or (intent.acts == {Act.DECLINE} and asked_openly)


def adds_a_request(turn: Turn, intent: Intent) -> bool:
    """ "Oui, et aussi un drainage" must neither replace the read-back nor pass for a plain yes."""
    if turn.state.awaiting is not Awaiting.CONFIRMATION or not {Act.CONFIRM, Act.BOOK} <= intent.acts:
        return False
    return bool(set(intent.treatments) - set(turn.draft.treatments))
