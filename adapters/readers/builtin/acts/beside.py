"""An appointment that is wanted beside another, and not in its place."""

from itertools import pairwise, takewhile

from adapters.readers.builtin.acts.care import Care
from adapters.readers.builtin.acts.topics import TOPICS
from adapters.readers.builtin.acts.treatments import Mention
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import CARE
from domain.copying import replace
from domain.intent import Beside

_BESIDE = {Cue.SAME_TIME: Beside.SAME_TIME, Cue.RIGHT_AFTER: Beside.AFTER}
_REACH = 8  # tokens; "en plus de celui du lundi 18 janvier"


def read_beside(message: Message) -> tuple[tuple[Beside, ...], list[int]]:
    """With the tokens that would otherwise pass for a time."""
    said = [at for match in message.all(*_BESIDE) for at in message.unexplained(match.places, Cue.ADDS)]
    kept = (at for at in said if not message.within([at], Cue.MYSELF, Cue.OTHER_PERSON))
    return tuple(beside for cue, beside in _BESIDE.items() if message.has(cue)), list(kept)


def read_one_more(message: Message) -> list[int] | None:
    """The tokens that only speak of the first appointment, or None if no further one is asked for."""
    asked = message.all(Cue.ONE_MORE)
    if not asked or message.has(*TOPICS, Cue.PRACTICAL, Cue.CLINICAL):
        return None
    said = [at for match in asked for at in match.places if _is_a_rank(at, message)]
    for match in message.all(Cue.FIRST_STAYS)[:4]:
        tail = range(match.end, min(message.clause(match.start).stop, match.end + _REACH))
        said += [*match.places, *takewhile(lambda at: not message.within([at], Cue.SUBJECT), tail)]
    changes = message.all(Cue.MOVE, Cue.CANCEL, Cue.ABSENT)
    return None if any(match.end - 1 not in said for match in changes) else said


def read_the_one_kept(message: Message) -> list[int]:
    """In "annulez vendredi, je garde mardi", the last words ask for no new time."""
    cancel = min((match.start for match in message.all(Cue.CANCEL)), default=len(message.tokens))
    for match in (m for m in message.all(Cue.FIRST_STAYS) if m.start > cancel):
        clause = range(match.start, message.clause(match.start).stop)
        gone, kept = (
            {message.tokens[at].word for at in places if message.tokens[at].values and at in message.timed}
            for places in (range(cancel, match.start), clause)
        )
        if not gone and any(cancel < m.start < match.start for m in message.all(Cue.HINT_ITS_OWN)):
            # "Supprimez celui-là" points back.
            before = (message.tokens[at] for at in message.timed if at < cancel)
            gone = {token.word for token in before if token.values}
        if gone and kept and gone.isdisjoint(kept) and not message.has(Cue.MOVE):
            return list(clause)
    return []


def read_the_care_kept(message: Message, idle: bool) -> list[int]:
    """What is kept is not what is asked for: "je supprime le drainage, mais je garde la kiné"."""
    asked = message.all(Cue.CANCEL, Cue.MOVE, Cue.ABSENT, *[Cue.BOOK, Cue.WANT] * idle)
    for match in message.all(Cue.STAYS)[:2]:
        start, stop = message.clause(match.start).start, message.clause(match.end - 1).stop
        start = match.start if any(start <= each.start < match.start for each in asked) else start
        kept = range(start, min([stop, *(each.start for each in asked if each.start >= match.end)]))
        other = any(CARE in token.keys and at not in kept for at, token in enumerate(message.tokens))
        if other and any(each.start not in kept for each in asked):
            return list(kept)
    return []


def with_the_vague_one(care: Care, mentions: list[Mention], message: Message) -> Care:
    """In "la kiné et le laser", the second is wanted too, though the table has several of that name."""
    if not care.asked or not mentions[1:] or message.has(*TOPICS, Cue.MOVE, Cue.CANCEL, Cue.PAST, Cue.EXCEPT):
        return care
    for first, second in pairwise(mentions):
        exact, vague = sorted((first, second), key=lambda mention: len(mention.codes))
        between = [token.word for token in message.tokens[max(first.places) + 1 : second.start]]
        joints = {"+", "&", *message.words.joiners[:2]}
        listed = joints.intersection(between) and all(
            w in joints or w in message.words.small for w in between
        )
        named = message.names_care(vague.places) or message.within(vague.places, Cue.PROCEDURE)
        apart = vague.codes[1:] and set(vague.codes).isdisjoint(care.asked)
        if listed and named and apart and set(exact.codes) <= set(care.asked):
            return replace(care, candidates=vague.codes)
    return care


def _is_a_rank(at: int, message: Message) -> bool:
    """ "Un deuxième" and "les deux" are not the 2nd of the month."""
    token, before = message.tokens[at], message.tokens[at - 1]
    return "{nth}" in token.values or ("{number}" in token.values and before.word == "les")
