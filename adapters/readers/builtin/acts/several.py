"""Cuts a message that holds several requests: "un peeling jeudi et un drainage vendredi"."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, pairwise

from adapters.readers.builtin.prepared import Prepared
from adapters.readers.builtin.text.cues import Cue
from domain.intent import Act, Intent

MOST_CUTS = 8  # tried in one message
LONGEST = 200  # tokens; each cut reads the message again


def split(whole: Intent, prepared: Prepared, read: Callable[[str], Intent]) -> Intent:
    """`whole` is the message read as one request, which stands unless each part makes a request alone."""
    bookings = whole.acts - {Act.OTHER_PERSON, Act.QUESTION} == {Act.BOOK}
    if not (bookings and whole.wish) or len(prepared.message.tokens) > LONGEST:
        return whole
    text, start, parts = prepared.message.text, 0, list[Intent]()
    for cut in islice(_cuts(prepared), MOST_CUTS):
        first, rest = read(text[start : cut.start]), read(text[cut.stop :])
        if _stands_alone(first, parts) and _stands_alone(rest, [first]) and _differ(first, rest):
            parts[-1:], start = [first, rest], cut.stop
    for at in range(1, len(parts)):  # "et pour moi vendredi" is the same treatment again
        parts[at] = replace(parts[at], treatments=parts[at].treatments or parts[at - 1].treatments)
    return chained([replace(part, acts=part.acts | {Act.BOOK}) for part in parts]) if parts else whole


def chained(requests: list[Intent]) -> Intent:
    first, *rest = requests
    following = [first.then, *rest] if first.then else rest
    return replace(first, then=chained(following)) if following else first


def _cuts(prepared: Prepared) -> Iterator[range]:
    """The last joint between one treatment or person and the next."""
    message = prepared.message
    people = message.all(Cue.KIN, Cue.MYSELF, Cue.WHOSE)
    starts = sorted({mention.start for mention in prepared.mentions} | {match.end - 1 for match in people})
    for start, end in pairwise(starts):
        words = [(at, message.tokens[at].word) for at in range(start, end)]
        joints = [at for at, word in words if word in (",", ".", "?", *message.words.joiners[:2])]
        if joints and not message.within(range(joints[-1], end), Cue.OTHERWISE):
            yield message.span(joints[-1:])


def _stands_alone(part: Intent, before: list[Intent]) -> bool:
    named = part.treatments or part.candidates or (before and (part.relation or part.person))
    dated = any(when.names_days for when in part.wish.options)
    return bool(named) and dated and not part.doubt


def _differ(first: Intent, second: Intent) -> bool:
    another = bool(second.relation or second.person) and bool(
        first.relation or first.person or second.relation
    )
    return another or not set(second.treatments or second.candidates) <= set(first.treatments)
