"""Of the treatments that a message names, those that it is about."""

from collections.abc import Sequence
from dataclasses import dataclass

from adapters.readers.builtin.acts.treatments import Mention, is_everyday
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import CARE
from domain.treatment import Kind, Table

_DAYS = frozenset({"weekday", "date", "days", "weeks", "span", "part"})
TOLD = 1.0  # in log-odds
MOST_COMPARED = 8  # mentions, so that reading stays linear


@dataclass(frozen=True)
class Care:
    asked: tuple[str, ...] = ()
    held: tuple[str, ...] = ()  # what an existing appointment is for
    candidates: tuple[str, ...] = ()
    unknown: bool = False
    replaced: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.asked or self.held or self.candidates or self.unknown)


def read_care(found: Sequence[Mention], message: Message, table: Table, expected: bool) -> Care:
    """`expected`: the patient was just asked which treatment."""
    mentions = [m for m in found if not message.within(m.places, Cue.NOT_CARE) and not _refused(m, message)]
    # The "half" of "the second half of March" belongs to the date.
    halves = {at for at in message.timed if message.tokens[at].word.startswith((message.words.half, "mi"))}
    mentions = [mention for mention in mentions if halves.isdisjoint(mention.places)]
    sure = {at for mention in mentions if mention.whole for at in mention.places}
    mentions = [m for m in mentions if m.whole or _stands_alone(m, message, expected, bool(sure))]
    named = {at for mention in mentions for at in mention.places}
    foreign = [m for m in message.all(Cue.METHOD) if named.isdisjoint(range(m.start, m.end))]
    altered = {
        at for match in foreign[:8] for at in message.clause(match.start) if abs(at - match.start) <= 5
    }
    kept = [m for m in mentions if m.places.isdisjoint(altered) and not _elsewhere(m, message, named)]
    unknown = len(kept) < len(mentions) or _asks_unknown(message, named, expected)

    kept = _not_only_told([m for m in kept if not _taken_back(m, found, message)] or kept, message)
    current = [m for m in kept if not _bygone(m, message)]
    if not current and not unknown:
        current = kept
    current = _chosen(current, message)
    # Of several, those that are asked for outweigh those that are only talked about.
    requested = {message.sentence(m.start).start for m in current if _requested(m, message)}
    if requested:
        current = [m for m in current if message.sentence(m.start).start in requested or _booked(m, message)]
    exact = [m for m in current if len(m.codes) == 1]
    # A consultation "pour du botox" is a consultation.
    visits = [m for m in exact if table[m.codes[0]].kind is not Kind.TREATMENT]
    if visits:
        exact = [
            m for m in exact if m in visits or _booked(m, message) or not _is_subject(m, visits[0], message)
        ]
    held = [m for m in exact if _booked(m, message)]
    asked = [m for m in exact if m not in held]
    several = next((m.codes for m in current if len(m.codes) > 1), ())
    refused = [m for m in found if m not in mentions]
    replaced = [
        m
        for m in refused
        if _follows(m, message, Cue.INSTEAD_OF) or ((m.whole or expected) and _refused(m, message))
    ]
    return Care(
        _codes(asked), _codes(held), () if exact else several, unknown and not exact, _codes(replaced)
    )


def _codes(mentions: Sequence[Mention]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(mention.codes[0] for mention in mentions))


def _taken_back(mention: Mention, found: Sequence[Mention], message: Message) -> bool:
    """ "Un peeling, non pardon, une LED", or "un peeling… finalement pas de peeling"."""
    later = [each for each in found[:MOST_COMPARED] if each.whole and each.start > max(mention.places)]
    if any(each.codes == mention.codes and _refused(each, message) for each in later):
        return True
    between = range(max(mention.places) + 1, min((each.start for each in later), default=0))
    rest = [message.tokens[at].word for at in message.unexplained(between, Cue.CORRECTION, Cue.FILLER)]
    listed = any(message.tokens[at].word in message.words.joiners for at in between)  # "et enfin une LED"
    bare = not listed and all(word in message.words.small for word in rest)
    return bare and bool(message.within(between, Cue.CORRECTION)) and not _refused(later[0], message)


def _not_only_told(mentions: list[Mention], message: Message) -> list[Mention]:
    """Of several, the learned reader may leave some out, provided that it is as sure of one that stays."""
    if not message.marks:
        return mentions
    told = {mention: message.marks.only_told(message.span(sorted(mention.places))) for mention in mentions}
    return (
        [m for m in mentions if told[m] < TOLD] if any(each < -TOLD for each in told.values()) else mentions
    )


def _chosen(mentions: list[Mention], message: Message) -> list[Mention]:
    """ "Ma sœur adore la cryo, mais moi c'est la LED": treatments are wanted together only if listed so."""
    if len({mention.codes for mention in mentions}) < 2:
        return mentions
    mentions = [m for m in mentions if not _passed_over(m, message)] or mentions
    first = min(mention.start for mention in mentions)
    adds = message.within(message.everywhere[first:], Cue.ADDS, Cue.ANOTHER, Cue.SEVERAL)
    if adds or message.has(Cue.PRICE, Cue.DURATION, Cue.CANCEL, Cue.MOVE, Cue.LIST):
        return mentions
    stretches = {mention: _stretch(mention, message) for mention in mentions}
    asking = [m for m, said in stretches.items() if _asks(said, message)]
    last = stretches[(asking or mentions)[-1]]
    return [
        m
        for m, said in stretches.items()
        if m in asking or said == last or not last or not _is_remark(said, message) or _booked(m, message)
    ]


def _passed_over(mention: Mention, message: Message) -> bool:
    """The verdict may follow in a clause of its own: "le peeling, très peu pour moi"."""
    # In "les aisselles au laser, le maillot on verra", both names share a word of the first clause.
    clause = message.clause(max(mention.places))
    following = message.clause(clause.stop) or message.clause(clause.stop + 1)
    apart = following.start not in message.sentence(mention.start) or message.names_care(following)
    verdict = message.within([*clause, *(() if apart else following)], Cue.PASSED_OVER)
    return bool(verdict) and not _is_dated(clause, message)


def _stretch(mention: Mention, message: Message) -> range:
    """Its sentence, as far as a "mais" on either side."""
    sentence = message.sentence(mention.start)
    turns = [at for at in sentence if message.within([at], Cue.BREAK) and message.within([at], Cue.HEDGE)]
    return range(
        max((at for at in turns if at <= mention.start), default=sentence.start),
        min((at for at in turns if at > mention.start), default=sentence.stop),
    )


def _asks(said: range, message: Message) -> bool:
    return _is_dated(said, message) or bool(message.within(said, Cue.WANT, Cue.BOOK))


def _is_dated(places: range, message: Message) -> bool:
    return any(m.start in places and not _DAYS.isdisjoint(dict(m.label)) for m in message.times)


def _is_remark(said: range, message: Message) -> bool:
    """Unlike "Et une LED.", it says something of the treatment."""
    words = [message.tokens[at] for at in message.unexplained(said, Cue.FILLER, Cue.GREETING, Cue.THANKS)]
    own = [token for token in words if CARE not in token.keys and token.word not in message.words.small]
    goes_on = message.within(said[:1], Cue.ALSO) or message.tokens[said.start].word in message.words.joiners
    return len(own) > 1 and not goes_on


def _requested(mention: Mention, message: Message) -> bool:
    return bool(message.within(message.sentence(mention.start), Cue.WANT, Cue.BOOK, Cue.PRICE))


def _booked(mention: Mention, message: Message) -> bool:
    return bool(message.within(mention.places, Cue.HELD)) or _follows(mention, message, Cue.CANCEL)


def _follows(mention: Mention, message: Message, *cues: Cue, reach: int = 4) -> bool:
    return bool(message.within(message.leading(mention.start, reach), *cues))


def _refused(mention: Mention, message: Message) -> bool:
    """In "le laser aisselles, pas le maillot", it is the word that tells them apart that is refused."""
    for at in mention.places:
        for before in message.leading(at, 4):
            if message.within([before], Cue.EXCEPT, Cue.INSTEAD_OF):
                return not message.within([before], Cue.ABSENT)  # "je ne serai pas là pour ma méso"
            if (
                message.tokens[before].word not in message.words.small
                and CARE not in message.tokens[before].keys
            ):
                break
    return False


def _stands_alone(mention: Mention, message: Message, expected: bool, others: bool) -> bool:
    """Part of a name is enough if it is a rare word, or if it answers the question."""
    words = [message.tokens[at].word for at in mention.places]
    bodily = [at for at in mention.places if message.within([at], Cue.BODY)]
    technical = message.within(mention.places, Cue.PROCEDURE) or any(
        len(w) > 3 and not is_everyday(w) for w in words
    )
    if technical and len(bodily) < len(words):
        return True
    if others or not bodily:
        return False
    hurts = message.has(Cue.ACHE, Cue.SYMPTOM, Cue.PROCEDURE, Cue.CLINICAL)
    return len(mention.codes) == 1 and not hurts and (expected or len(words) > 1)


def _elsewhere(mention: Mention, message: Message, named: set[int]) -> bool:
    """As in "laser bras", where the table has lasers for other parts only."""
    last = max(mention.places)
    following = [at for at in range(last + 1, min(last + 4, message.clause(last).stop)) if at not in named]
    return (len(mention.codes) > 1 or not mention.whole) and bool(message.within(following, Cue.BODY))


def _asks_unknown(message: Message, named: set[int], expected: bool) -> bool:
    procedures = (range(match.start, match.end) for match in message.all(Cue.PROCEDURE, Cue.METHOD))
    if any(not any(at in named or CARE in message.tokens[at].keys for at in each) for each in procedures):
        return True
    if named or message.has(Cue.SAME_AS_LAST):
        return False
    places = message.everywhere if expected else [match.end for match in message.all(Cue.PURPOSE)]
    words = (message.tokens[at].word for at in places)
    return any(word.isalpha() and len(word) > 3 and not is_everyday(word) for word in words)


def _bygone(mention: Mention, message: Message) -> bool:
    cues = message.within(message.leading(mention.start, 8), Cue.PAST, Cue.BOOK, Cue.WANT)
    return bool(message.within(mention.places, Cue.AFTERMATH) or (cues and cues[0].label is Cue.PAST))


def _is_subject(mention: Mention, visit: Mention, message: Message) -> bool:
    if message.within(range(max(visit.places), mention.start), Cue.ADDS):
        return False
    between = message.tokens[max(visit.places) + 1 : mention.start]
    return not any(token.word in ("+", "&") or token.word in message.words.joiners for token in between[:3])


def adds_to_the_last(message: Message) -> bool:
    """ "Le même soin et une LED" is two treatments; "le même soin, une LED" says which it was."""
    last = max(message.all(Cue.SAME_AS_LAST), key=lambda match: match.end)
    following = message.tokens[last.end : last.end + 2]
    joined = any(token.word in ("+", "&", *message.words.joiners) for token in following)
    before = message.within(message.leading(last.start, 3), Cue.ALSO)
    return joined or bool(before) or message.has(Cue.ADDS)
