"""What a message means given where the conversation stands."""

from dataclasses import replace
from datetime import timedelta

from domain.conversation.absorb import queue
from domain.conversation.facts import Heard, Pending
from domain.conversation.questions import approved_answers
from domain.conversation.state import Goal, State
from domain.conversation.turn import Turn
from domain.handoff import needs_a_person
from domain.intent import Act, Awaiting, Intent, Topic

PAUSE = timedelta(hours=12)  # after which a request is recalled, not assumed
_FORGOTTEN = timedelta(days=7)
CHANGES = frozenset({Act.BOOK, Act.MOVE, Act.CANCEL})


def after_a_pause(turn: Turn, intent: Intent, heard: Heard, before: State) -> bool:
    """Days later, a new request starts afresh; anything else picks the old one up."""
    pause = turn.facts.now - (before.heard_at or turn.facts.now)
    if pause < PAUSE:
        return False
    turn.update(just_booked=None, mentioned=(), asking=())
    if not heard.choice and (pause >= _FORGOTTEN or intent.acts & CHANGES):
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
    arranging = state.draft or state.just_booked or turn.facts.pending
    if arranging and (intent.wish or intent.shift) and set(intent.topics) <= {Topic.OTHER} and not approved:
        return replace(intent, acts=intent.acts - {Act.QUESTION})
    return intent


def while_pending(turn: Turn, intent: Intent) -> bool:
    """One change at a time: the agreed one may be withdrawn, and a new one waits for it."""
    if turn.facts.pending is Pending.WAITING and (intent.gives_up or Act.CANCEL in intent.acts):
        turn.order(withdraws=True)
        turn.record("dropped", "patient_withdrew")
        turn.say("withdrawn")
        return True
    if intent.acts & {Act.QUESTION, Act.LIST, Act.LATE} and not intent.acts & CHANGES:
        return False
    if Act.BOOK in intent.acts and intent.treatments:
        queue(turn, Goal.BOOK, intent)
    turn.say("still_pending")
    return True


def gives_up(turn: Turn, intent: Intent) -> bool:
    draft, awaiting = turn.state.draft, turn.state.awaiting
    if not draft or intent.wish or intent.shift or intent.treatments or needs_a_person(intent):
        return False
    if draft.goal is Goal.CANCEL and Act.DECLINE in intent.acts and awaiting is Awaiting.CONFIRMATION:
        return not intent.appointment and Act.MOVE not in intent.acts
    nothing_to_cancel = draft.goal is Goal.BOOK and turn.facts.phone and not turn.facts.patient.upcoming
    if Act.CANCEL in intent.acts:
        return bool(nothing_to_cancel and not intent.appointment) or (
            intent.gives_up and draft.goal is Goal.BOOK
        )
    return intent.gives_up or (
        intent.acts == {Act.DECLINE} and awaiting in (Awaiting.TIME, Awaiting.TREATMENT)
    )


def adds_a_request(turn: Turn, intent: Intent) -> bool:
    """ "Oui, et aussi un drainage" must neither replace the read-back nor pass for a plain yes."""
    if turn.state.awaiting is not Awaiting.CONFIRMATION or not {Act.CONFIRM, Act.BOOK} <= intent.acts:
        return False
    return bool(set(intent.treatments) - set(turn.draft.treatments))
