"""When to ask the patient again. A question back costs little; a misreading costs trust."""

from collections.abc import Sequence
from itertools import pairwise

from adapters.readers.builtin.cues import Cue
from adapters.readers.builtin.message import REACH, Message
from adapters.readers.builtin.roles import Phrase, Role, of_role
from adapters.readers.builtin.terms import Term
from adapters.readers.builtin.times import Times
from domain.wish import Wish


def is_unclear(times: Times, phrases: Sequence[Phrase], wish: Wish, message: Message) -> bool:
    """Time words that the grammar could not place make a question, unless they are plainly an aside."""
    wanted = of_role(phrases, Role.WANTED)
    clauses = {message.clause(phrase.start).start for phrase in wanted}
    clauses |= {message.clause(match.start).start for match in message.all(Cue.MOVE, Cue.INSTEAD_OF)}
    if any(message.clause(at).start in clauses and not _counts(at, message) for at in times.strays):
        return True
    if any(_compete(first, second, message) for first, second in pairwise(wanted)):
        return True
    if any(when.day and (when.day.day or when.day.days is not None) for when in wish.options):
        return False
    asides = (Cue.PAST, Cue.ASIDE, Cue.BUSY, Cue.DURATION, Cue.SERIES, Cue.HELD, Cue.EVENT, Cue.UNABLE)
    return any(
        not message.within(message.leading(at), *asides) and (not wish or message.clause(at).start in clauses)
        for at in times.vague
    )


def _compete(first: Phrase, second: Phrase, message: Message) -> bool:
    """Two days with neither an "ou" nor a list to join them: one is probably not wanted, but which?"""
    days = [[term.facts for term in phrase.terms if _is_one_day(term)] for phrase in (first, second)]
    repeats = any(a.items() <= b.items() or b.items() <= a.items() for a in days[0] for b in days[1])
    if repeats or not all(days):
        return False
    between = range(max(first.end, second.start - REACH), second.start)
    joined = second.terms[0].link in ("or", "and") or message.within(between, Cue.OTHERWISE, Cue.ALSO)
    both_asked = first.cue and second.cue and second.start not in message.sentence(first.end - 1)
    return not (joined or both_asked) and len(message.unexplained(between, Cue.FILLER, Cue.SUITS)) > 1


def _is_one_day(term: Term) -> bool:
    named = term.facts.keys() & {"weekday", "day", "days"}
    return bool(named) and not term.bound and "span" not in term.facts


def _counts(at: int, message: Message) -> bool:
    """Whether a number is followed by the thing that it counts."""
    word = message.tokens[at + 1].word
    return word.isalpha() and word.endswith(("s", "x")) and word not in message.words.common
