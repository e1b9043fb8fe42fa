"""The patient's yes: what counts as one, and what follows it."""

from domain.conversation import checks
from domain.conversation.context import PAUSE
from domain.conversation.decision import Request
from domain.conversation.events import refused
from domain.conversation.facts import Facts
from domain.conversation.state import Choice, Pick, State
from domain.conversation.turn import Turn
from domain.handoff import Reason
from domain.intent import Act, Awaiting, Intent


def is_a_yes(intent: Intent, choice: Choice | None, before: State, after: State, facts: Facts) -> bool:
    """A button, or a yes to the read-back that was our last message, with nothing in it changed."""
    if before.awaiting is not Awaiting.CONFIRMATION or not before.draft or before.draft != after.draft:
        return False
    if choice and choice.pick is Pick.YES:
        return choice.value == before.draft.terms
    plain = Act.CONFIRM in intent.acts and Act.DECLINE not in intent.acts and not intent.gives_up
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
