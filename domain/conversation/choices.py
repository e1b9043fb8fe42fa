"""What a button, a number or a command means."""

from domain.conversation.state import Choice, Draft, Goal, Pick, State
from domain.conversation.turn import Turn
from domain.intent import Act, Awaiting, Intent
from domain.patient import Appointment


def _act(act: Act) -> Intent:
    return Intent(acts=frozenset({act}))


COMMANDS = {
    "book": _act(Act.BOOK),
    "appointments": _act(Act.LIST),
    "move": _act(Act.MOVE),
    "cancel": _act(Act.CANCEL),
    "reception": _act(Act.HUMAN),
    "stop": _act(Act.STOP),
}
_ALWAYS_GOOD = {Pick.BOOK: Act.BOOK, Pick.LIST: Act.LIST, Pick.RECEPTION: Act.HUMAN}
_WAYS_OUT = (Pick.ANOTHER_APPOINTMENT, Pick.RECEPTION, Pick.KEEP)
_LISTS = (Awaiting.CHOICE, Awaiting.APPOINTMENT, Awaiting.TREATMENT, Awaiting.NAME)


def chosen(state: State, token: str | None, intent: Intent) -> Choice | None:
    """The button tapped, or the one that "le deuxième" or a yes to a single offer points at."""
    if token:
        return state.choice(token)
    if state.awaiting is Awaiting.CONFIRMATION and state.draft and intent.ordinal:
        slots = [Choice(Pick.SLOT, state.draft.subject, slot) for slot in state.draft.offered]
        return _nth(slots, intent.ordinal)
    if state.awaiting not in _LISTS or Act.DECLINE in intent.acts:
        return None
    listed = [choice for choice in state.choices if choice.pick not in _WAYS_OUT]
    if intent.ordinal and (choice := _nth(listed, intent.ordinal)):
        return choice
    if Act.CONFIRM not in intent.acts or intent.wish:
        return None
    keep = next((choice for choice in state.choices if choice.pick is Pick.KEEP), None)
    return keep or (listed[0] if len(listed) == 1 else None)


def _nth(listed: list[Choice], ordinal: int) -> Choice | None:
    if not listed or not -1 <= ordinal <= len(listed):
        return None
    return listed[ordinal - 1 if ordinal > 0 else -1]


def attend(turn: Turn, appointment: Appointment | None, rule: str) -> None:
    turn.record("attending", rule)
    turn.say("attending")
    if turn.state.draft and turn.state.draft.appointment == appointment:
        turn.end_request()


def meaning(turn: Turn, choice: Choice | None) -> Intent | None:
    """Apply a choice, and give what it says as an intent. None if it is not ours, or no longer applies."""
    draft = turn.state.draft
    match choice:
        case Choice(pick) if pick in _ALWAYS_GOOD:
            return _act(_ALWAYS_GOOD[pick])
        case Choice(Pick.TREATMENT, code):
            return Intent(treatments=(code,))
        case Choice(Pick.NAME, name) if draft:
            return Intent(name=name)
        case Choice(Pick.SLOT, subject, slot) if draft and subject == draft.subject:
            turn.revise(slot=slot)
        case Choice(Pick.YES | Pick.NO as pick, terms) if draft and terms == draft.terms:
            return _act(Act.CONFIRM if pick is Pick.YES else Act.DECLINE)
        case Choice(Pick.APPOINTMENT, appointment=appointment) if draft and draft.goal is not Goal.BOOK:
            turn.revise(appointment=appointment, offered=(), slot=None, late_change=False)
        case Choice(Pick.ANOTHER_APPOINTMENT) if draft:
            pass
        case Choice(Pick.ATTEND, appointment=appointment) if appointment in turn.facts.patient.upcoming:
            attend(turn, appointment, "button")
        case Choice(Pick.KEEP) if draft and draft.optional:
            turn.record("attending", "button")
            turn.say("kept", appointment=draft.appointment)
            turn.end_request()
        case Choice(Pick.MOVE | Pick.CANCEL as pick, appointment=appointment) if not turn.facts.pending:
            turn.update(draft=Draft(Goal(pick), turn.facts.token, appointment=appointment), awaiting=None)
        case _:
            return None
    return Intent()
