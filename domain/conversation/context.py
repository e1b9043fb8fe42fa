"""What a message means given where the conversation stands."""

from dataclasses import replace
from datetime import timedelta

from domain.conversation.facts import Heard
from domain.conversation.questions import approved_answers
from domain.conversation.state import Draft, Goal, State
from domain.conversation.turn import Turn
from domain.handoff import needs_a_person
from domain.intent import Act, Awaiting, Intent, Topic
from domain.patient import Appointment
from domain.planning import rules
from domain.times.resolve import describes, resolve
from domain.times.wanted import Wanted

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
    state, intent = turn.state, _with_person(turn, _combined(turn, intent), text)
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
    """ "Oui, et aussi un drainage" must neither replace the request nor pass for a plain yes."""
    draft = turn.state.draft
    agrees = turn.state.awaiting is Awaiting.CONFIRMATION and {Act.CONFIRM, Act.BOOK} <= intent.acts
    if not draft or not (agrees or _adds_a_treatment(draft, intent)):
        return False
    return bool(set(intent.treatments) - set(draft.treatments))


def swaps_a_treatment(turn: Turn, intent: Intent) -> bool:
    """Another treatment in place of one that is booked: neither a move nor a second booking will do."""
    moved = intent.appointment_treatments if intent.acts & CHANGES == {Act.MOVE} else ()
    old = {*intent.replaces, *moved} - set(intent.treatments)
    if not intent.treatments or intent.acts - {Act.BOOK, Act.MOVE, Act.DECLINE}:
        return False
    drafting = turn.state.draft and turn.state.draft.goal is Goal.BOOK
    return not drafting and any(old & set(each.treatments) for each in turn.facts.patient.upcoming)


def _adds_a_treatment(draft: Draft, intent: Intent) -> bool:
    booking = draft.goal is Goal.BOOK and bool(draft.treatments)
    return booking and intent.adds and bool(intent.treatments) and intent.acts <= {Act.BOOK}


def _combined(turn: Turn, intent: Intent) -> Intent:
    """A treatment added to the one being booked joins it, if the clinic does them together."""
    draft, facts = turn.state.draft, turn.facts
    if not draft or not _adds_a_treatment(draft, intent):
        return intent
    both = tuple(dict.fromkeys(draft.treatments + intent.treatments))
    listed = rules.listed_order(facts.table, both, facts.clinic.policy)
    return replace(intent, treatments=listed, adds=False) if listed else intent


def _with_person(turn: Turn, intent: Intent, text: str) -> Intent:
    """On a shared phone, "celui d'Anne" says whose appointment it is."""
    concerned = turn.state.draft or intent.acts & CHANGES
    person = turn.facts.patient.mentioned_in(text) if concerned and not intent.name else ""
    if not person or Act.CONFIRM in intent.acts:
        return intent
    return replace(intent, name=person, unknown_treatment=False)
