"""The patient's yes: what counts as one, and what follows it."""

from domain.conversation import checks
from domain.conversation.absorb import goals_of
from domain.conversation.context import PAUSE
from domain.conversation.decision import Request
from domain.conversation.events import refused
from domain.conversation.facts import Facts
from domain.conversation.state import Choice, Goal, Pick, State
from domain.conversation.turn import Turn
from domain.handoff import Reason
from domain.intent import Act, Awaiting, Intent
from domain.times.resolve import describes


def is_a_yes(intent: Intent, tapped: Choice | None, before: State, after: State, facts: Facts) -> bool:
    """A button, or a yes to the read-back that was our last message, with nothing in it changed."""
    if before.awaiting is not Awaiting.CONFIRMATION or not before.draft or before.draft != after.draft:
        return False
    if tapped and tapped.pick is Pick.YES:
        return tapped.value == before.draft.terms
    draft = before.draft
    agreed = draft.slot or draft.appointment
    other_request = set(goals_of(intent)) - {draft.goal, Goal.BOOK if draft.slot else draft.goal}
    other_time = (
        intent.shift or intent.doubt or not (agreed and describes(intent.wish, agreed.start, facts.now))
    )
    objects = (
        other_request
        or other_time
        or intent.unknown_treatment
        or intent.gives_up
        or Act.DECLINE in intent.acts
    )
    plain = Act.CONFIRM in intent.acts and not objects
    recent = before.heard_at is not None and facts.now - before.heard_at < PAUSE
    return plain and recent and facts.last_sent.startswith("read_back.")


def agree(turn: Turn, rule: str) -> None:
    draft, facts = turn.draft, turn.facts
    turn.record("agreed", rule)
    if not facts.readable:
        turn.hand_over(Reason.SHEET)
    elif refusal := checks.refuse(draft, facts):
        refused(turn, refusal)
    elif turn.phone:
        hold = facts.search(draft).cells(draft.slot) if draft.slot else ()
        turn.order(request=Request(draft, turn.phone, bool(facts.phone), facts.now), hold=hold)
        turn.end_request()
