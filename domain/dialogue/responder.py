"""Not talking for ever with an automatic responder, which answers every message that we send."""

from collections.abc import Sequence
from datetime import timedelta

from domain.copying import replace
from domain.dialogue import events as e
from domain.dialogue.commands import HandOver
from domain.dialogue.facts import Facts, Heard
from domain.dialogue.handle import handle
from domain.dialogue.state import Dialogue
from domain.handoff import Reason
from domain.intent import Act, Intent, Line
from domain.text import words

RECENT = timedelta(hours=1)
_ASIDES = {Act.CHAT, Act.QUESTION}
_YES_OR_NO, _BARE = {Act.CONFIRM, Act.DECLINE}, 2  # words; no responder is that short
_MOST_REPEATS = 3  # of one reply
_MOST_REPEATS_IF_URGENT = 10  # an out-of-office text can mention emergencies, but so can a person who panics


def is_empty_round(heard: Heard, reply: str, recent: Sequence[Line]) -> bool:
    """They say nothing new, and we have already given this very reply several times.

    `recent` ends with their message.
    """
    intent = heard.intent
    most = _MOST_REPEATS_IF_URGENT if Act.URGENT in intent.acts else _MOST_REPEATS
    answers = (
        heard.choice
        or heard.command
        or (0 < len(words(heard.text)) <= _BARE and not intent.courtesy and intent.acts & _YES_OR_NO)
    )
    if answers or heard.oddity or recent.count(Line("assistant", reply)) < most:
        return False
    said = [_gist(line.text, intent) for line in recent if line.who == "patient"]
    only_polite = intent.courtesy is not None and intent.acts <= {Act.CHAT}
    return only_polite or said.count(_gist(heard.text, intent)) > 1


def silenced(decision: e.Decision, heard: Heard, before: Dialogue, facts: Facts) -> e.Decision:
    """No reply, and no other change, but reception still gets what it would. A decision that acts is kept.

    A request that is still under way goes to reception instead.
    """
    acts = (e.Agreed, e.Withdrew, e.ContactChanged, *(() if facts.handoff else (e.HandedOver,)))
    if any(isinstance(event, acts) for event in decision.events):
        return decision
    asks = decision.dialogue.request and not heard.intent.acts & _ASIDES
    if asks and not facts.with_reception:  # it may be a person who is stuck
        return handle(before, [HandOver(Reason.MISUNDERSTOOD)], facts)
    kept = (event for event in decision.events if isinstance(event, e.Relayed | e.HandedOver | e.Reported))
    events = (e.Record("silent", "automatic_responder", thread=decision.thread), *kept)
    return e.Decision(replace(before, heard_at=facts.now), events, decision.thread)


def _gist(text: str, intent: Intent) -> list[str]:
    """A responder may number its messages. In a wish, though, the figures are the point."""
    return [word for word in words(text) if intent.wish or word.isalpha()]
