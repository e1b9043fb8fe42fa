"""Words about time that the grammar could not place. Next to a wish, they may have changed its meaning."""

from collections.abc import Sequence
from itertools import pairwise

from adapters.readers.builtin.acts.treatments import is_everyday
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import BOUNDARY, CARE
from adapters.readers.builtin.times.phrases import Times
from adapters.readers.builtin.times.roles import Phrase, Role, of_role
from adapters.readers.builtin.times.terms import Kind
from domain.wish import Wish

BRIEF = 24  # tokens enough to tell that a message holds more than one time
_LIMITS = (("bound", "after"), ("bound", "before"))
_ASIDES = (Cue.PAST, Cue.ASIDE, Cue.BUSY, Cue.DURATION, Cue.SERIES, Cue.HELD, Cue.EVENT, Cue.UNABLE)


def has_leftovers(times: Times, phrases: Sequence[Phrase], wish: Wish, message: Message) -> bool:
    wanted = of_role(phrases, Role.WANTED)
    clauses = {message.clause(phrase.start).start for phrase in wanted}
    clauses |= {message.clause(match.start).start for match in message.all(Cue.MOVE, Cue.INSTEAD_OF)}
    if any(message.clause(at).start in clauses and not _counts(at, message) for at in times.strays):
        return True
    sentences = {message.sentence(phrase.start).start for phrase in wanted}
    tags = [at for at in times.strays if len(message.clause(at)) <= 3 and not _counts(at, message)]
    tags += [at for at in times.strays if message.within([at - 1], Cue.EXCEPT) and not _counts(at, message)]
    if any(message.sentence(at).start in sentences for at in tags):  # "Thursday, at hour 16"
        return True
    asking = {message.clause(match.start).start for match in message.all(Cue.BOOK, Cue.WANT)}
    led = [at for at in times.strays if at - 1 in message.timed and not _counts(at, message)]
    if any(message.clause(at).start in asking for at in led):
        return True
    placed = {at for phrase in phrases for at in range(phrase.start, phrase.end)}
    if any(_is_altered(p, placed, message) or _is_cut_short(p, message) or _is_two_dates(p) for p in wanted):
        return True
    margins = (match.start - 1 for match in message.all(Cue.AHEAD_OF_IT, Cue.AFTER_IT))  # "dix jours avant"
    dated = max(
        (phrase.start for phrase in wanted if phrase.precise and not phrase.terms[0].bound), default=0
    )
    if wanted and message.within((at for at in margins if at not in placed and at > dated), Cue.ALTERS):
        return True
    if any(phrase.end in times.vague for phrase in wanted):
        return True
    if not any(when.names_hours for when in wish.options) and any(_hangs(p, placed, message) for p in wanted):
        return True
    for first, second in pairwise(wanted):  # "jeudi avant mon dentiste à 14 h" is not at two
        exact = second.terms[0].kind is Kind.HOUR and not second.terms[0].bound
        if exact and second.start in message.clause(first.start) and _hangs(first, placed, message):
            return True
    days = (day for when in wish.options for day in (when.day, when.since, when.until) if day)
    if any(day.day or day.days is not None or day.nth for day in days):
        return False
    return any(
        not message.within(message.leading(at), *_ASIDES)
        and (not wish or message.clause(at).start in clauses)
        for at in times.vague
    )


def _is_altered(phrase: Phrase, placed: set[int], message: Message) -> bool:
    """As in "mardi de la semaine dernière" or "the ides of March"."""
    for start, step in ((phrase.start - 1, -1), (phrase.end, 1)):
        at = start
        while abs(at - start) < 3 and at not in placed and _only_links(at, message):
            at += step
        if at in placed:
            continue
        if message.within([at], Cue.ALTERS) or (
            _is_strange(at, message) and _may_govern(at, phrase, message)
        ):
            return True
    return False


def _is_strange(at: int, message: Message) -> bool:
    token = message.tokens[at]
    return token.word.isalpha() and CARE not in token.keys and not is_everyday(token.word)


def _may_govern(at: int, phrase: Phrase, message: Message) -> bool:
    """Whether a word that no list has stands where "avant" or "après" would."""
    if len(message.unexplained(message.everywhere[:BRIEF])) <= phrase.end - phrase.start + 2:
        return True  # the time is all that is said
    first = phrase.terms[0]
    return at == phrase.start - 1 and "hour" in first.facts and not first.hint


def _hangs(phrase: Phrase, placed: set[int], message: Message) -> bool:
    """In "jeudi après la sieste" there is a limit, but no hour for it."""
    at = phrase.end
    one_day = "span" not in phrase.terms[-1].facts
    if (one_day and message.within([at], Cue.UNTIMED)) or _leads_nowhere(at, placed, message):
        return True
    limits = any(match.start == at and match.label[0] in _LIMITS for match in message.times)
    event = message.within(range(at, min(at + 4, len(message.tokens))), Cue.EVENT)
    if not limits or at in placed or event or message.within([at], Cue.AHEAD_OF_IT, Cue.AFTER_IT):
        return False
    return not message.within([at + 1], Cue.SUBJECT)  # "lundi, après je pars"


def _leads_nowhere(at: int, placed: set[int], message: Message) -> bool:
    """As in "mardi au saut du lit": a preposition after the day, then words that give no hour."""
    while message.tokens[at].word == "," or message.within([at], Cue.RATHER):
        at += 1
    if at in placed or not message.within([at], Cue.PLACES) or message.within([at], Cue.THANKS, Cue.AS_WELL):
        return False
    rest = range(at + 1, min(message.clause(at).stop, at + 6))
    if placed.intersection(rest) or message.names_care(rest):
        return False
    return any(message.tokens[each].word not in message.words.common for each in rest) and not message.within(
        rest, Cue.SUITS, Cue.VISIT, Cue.HELD, Cue.PRICE, Cue.WANT
    )


def _is_cut_short(phrase: Phrase, message: Message) -> bool:
    """An "ou" that leads to a word of no known use has lost the other choice."""
    if not message.within([phrase.end], Cue.OTHERWISE):
        return False
    following = phrase.end + 1
    word = message.tokens[following].word
    idle = following not in message.timed and message.unexplained([following], *Cue)
    return bool(idle) and word not in message.words.common


def _only_links(at: int, message: Message) -> bool:
    linking = message.tokens[at].word in message.words.small or at in message.timed
    return linking and BOUNDARY not in message.tokens[at].keys and not message.within([at], Cue.ALTERS)


def _is_two_dates(phrase: Phrase) -> bool:
    """An English "3/4" with no weekday to settle it."""
    return any(term.either_way and "weekday" not in term.facts for term in phrase.terms)


def _counts(at: int, message: Message) -> bool:
    """Whether a number is followed by the thing that it counts."""
    word, typed = message.tokens[at + 1].word, message.typed(at + 1)
    plural = word.isalpha() and typed.endswith(("s", "x"))
    grammar = message.within([at + 1], Cue.SUITS, Cue.THANKS, Cue.BREAK, Cue.BECAUSE)
    noun = plural or (word.isalpha() and not message.words.knows(word))
    return noun and word not in message.words.common and not grammar
