"""When to ask the patient again. A question back costs little; a misreading costs trust.

Each check names a construction in which the grammar's best guess is too often wrong.
"""

from collections.abc import Sequence
from itertools import pairwise

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import REACH, Message
from adapters.readers.builtin.times.leftovers import has_leftovers
from adapters.readers.builtin.times.phrases import Times
from adapters.readers.builtin.times.roles import Phrase, Role, of_role
from adapters.readers.builtin.times.terms import Kind, Term
from domain.wish import When, Wish

_REQUESTS = (Cue.WANT, Cue.BOOK, Cue.MOVE)


def is_unclear(times: Times, phrases: Sequence[Phrase], wish: Wish, message: Message, moves: bool) -> bool:
    wanted = of_role(phrases, Role.WANTED)
    return (
        has_leftovers(times, phrases, wish, message)
        or any(_compete(first, second, message) for first, second in pairwise(wanted))
        or any(_hours_compete(first, second, message) for first, second in pairwise(wanted))
        or (not moves and any(not phrase.cue for phrase in of_role(phrases, Role.HELD)))
        or any(_taken_back(first, second, message) for first, second in pairwise(phrases))
        or any(_is_overruled(when) for when in wish.options)
        or any(phrase.told and not phrase.cue and _is_far_off(phrase, times.month) for phrase in wanted)
        or _is_busy_for_a_while(phrases, wanted, message)
        or _drops_a_time(phrases, wanted, moves)
        or any(_may_be_a_choice(first, second, message) for first, second in pairwise(phrases))
        or any(_is_excepted(first, second, message) for first, second in pairwise(phrases))
        or (not moves and _leans_on_the_story(phrases, wanted, message))
        or (moves and _old_or_new(phrases, wanted, message))
        or (not wanted and any(_hides_a_request(p, message) for p in of_role(phrases, Role.REFUSED)))
    )


def _joined(first: Phrase, second: Phrase, message: Message) -> bool:
    between = range(max(first.end, second.start - REACH), second.start)
    linked = message.within(between, Cue.OTHERWISE) or message.within(between[-5:], Cue.ALSO)
    return second.terms[0].link in ("or", "and") or bool(linked)


def _compete(first: Phrase, second: Phrase, message: Message) -> bool:
    """Two days with neither an "ou" nor a list to join them: one is probably not wanted, but which?"""
    days = [[term.facts for term in phrase.terms if _is_one_day(term)] for phrase in (first, second)]
    repeats = any(a.items() <= b.items() or b.items() <= a.items() for a in days[0] for b in days[1])
    if repeats or not all(days) or _joined(first, second, message):
        return False
    if second.start not in message.sentence(first.end - 1):
        return not (first.cue and second.cue)
    between = range(max(first.end, second.start - REACH), second.start)
    rest = message.unexplained(between, Cue.FILLER, Cue.SUITS)
    return len(rest) > 1 or any(message.tokens[at].word not in message.words.common for at in rest)


def _hours_compete(first: Phrase, second: Phrase, message: Message) -> bool:
    """Two exact hours, the second with no day of its own and nothing to offer it as a choice."""
    hours = [{t.facts["hour"] for t in p.terms if "hour" in t.facts and not t.bound} for p in (first, second)]
    listed = second.start == first.end + 1 and first.terms[-1].kind is Kind.HOUR
    apart = second.names(Kind.DAY) or listed or _joined(first, second, message)
    return all(hours) and hours[0] != hours[1] and not apart


def _is_one_day(term: Term) -> bool:
    named = term.facts.keys() & {"weekday", "day", "days"}
    return bool(named) and not term.bound and "span" not in term.facts


def _is_far_off(phrase: Phrase, month: int) -> bool:
    """A distant month named in a story is more likely behind than ahead."""
    return any((int(term.facts.get("month", month)) - month) % 12 > 4 for term in phrase.terms)


def _taken_back(first: Phrase, second: Phrase, message: Message) -> bool:
    """A day asked for, then a "non attendez", and what follows was not read as its replacement."""
    between = range(first.end, min(second.start, first.end + 3))
    if first.role is not Role.WANTED or second.role is Role.WANTED or second.cue is Cue.EXCEPT:
        return False
    return first.names(Kind.DAY) and second.names(Kind.DAY) and bool(message.within(between, Cue.CORRECTION))


def _is_overruled(when: When) -> bool:
    """A time that sits ill with the limits given with it: one of the two was not meant as read."""
    hour = when.at or when.around
    if when.day and when.day.span and any(end and end.only_weekday for end in (when.since, when.until)):
        return True  # "next week, Tuesday at the earliest" is not the coming Tuesday
    if when.at and when.until and not (when.day or when.since or when.after):
        return True  # every day until Thursday at half past three is seldom what is meant
    return hour is not None and not (when.earliest or hour) <= hour <= (when.latest or hour)


def _is_busy_for_a_while(phrases: Sequence[Phrase], wanted: list[Phrase], message: Message) -> bool:
    """With "je récupère les enfants à 16 h 30", nothing says which side of that hour is free."""
    if any(phrase.names(Kind.HOUR) for phrase in wanted):
        return False
    for phrase, following in pairwise([*phrases, *(wanted or phrases)[-1:]]):
        hours = [term for term in phrase.terms if "hour" in term.facts]
        opens = phrase.start == message.clause(phrase.start).start  # "les matins, c'est la course"
        habit = opens and not phrase.names(Kind.DAY) and not of_role(phrases, Role.REFUSED)
        if phrase.role is Role.STORY and (hours or habit) and following.role is Role.WANTED:
            return True
        if phrase.role is Role.REFUSED and phrase.cue is Cue.BUSY and len(hours) == 1 and not hours[0].bound:
            return True
    return False


def _drops_a_time(phrases: Sequence[Phrase], wanted: list[Phrase], moves: bool) -> bool:
    """What follows the request and supplies what it lacks is seldom mere story."""
    unused = (Role.STORY,) if moves else (Role.STORY, Role.HELD)
    later = [p for p in phrases if wanted and p.role in unused and p.start > wanted[0].start]
    refused = [term.facts for phrase in of_role(phrases, Role.REFUSED) for term in phrase.terms]
    later = [p for p in later if p.cue is not Cue.INSTEAD_OF and p.terms[0].facts not in refused]
    lacking = [kind for kind in (Kind.DAY, Kind.HOUR) if not any(p.names(kind) for p in wanted)]
    return any(term.kind in lacking for phrase in later for term in phrase.terms[:1])


def _may_be_a_choice(first: Phrase, second: Phrase, message: Message) -> bool:
    """Two days in one breath, of which one passed for story though hardly anything is told of it."""
    story = second if second.role is Role.STORY else first
    if {first.role, second.role} != {Role.WANTED, Role.STORY} or story is first:
        return False
    clause = message.clause(story.start)
    told = set(message.unexplained(clause, Cue.FILLER, Cue.BREAK)) - message.timed
    reason = message.within(clause, Cue.BECAUSE, Cue.SUBJECT, Cue.OWN, Cue.EVENT, Cue.PAST)
    return first.names(Kind.DAY) and second.names(Kind.DAY) and len(told) <= 4 and not reason


def _is_excepted(first: Phrase, second: Phrase, message: Message) -> bool:
    """ "Pas le matin, sauf le samedi" lifts a refusal on one day, which a wish cannot say."""
    both = first.role is second.role is Role.REFUSED and first.cue is second.cue is Cue.EXCEPT
    lead = [second.start - 1]
    return both and bool(message.within(lead, Cue.HEDGE)) and first.names(Kind.DAY) != second.names(Kind.DAY)


def _leans_on_the_story(phrases: Sequence[Phrase], wanted: list[Phrase], message: Message) -> bool:
    """As in "sur un de ces deux jours", or a new time found for an appointment that is not being moved."""
    dated = any(phrase.names(Kind.DAY) for phrase in wanted)
    if dated and of_role(phrases, Role.HELD) and any(phrase.cue is Cue.ONTO for phrase in wanted):
        return True
    if dated and any("span" in p.terms[0].facts for p in of_role(phrases, Role.HELD) if p.cue is Cue.HELD):
        return True  # "le mercredi, celui de la semaine prochaine"
    guessed = bool(wanted) and all(phrase.told and not phrase.precise for phrase in wanted)
    stories = any(phrase.names(Kind.DAY) for phrase in of_role(phrases, Role.STORY))
    return stories and (guessed or message.has(Cue.POINTS_BACK))


def _old_or_new(phrases: Sequence[Phrase], wanted: list[Phrase], message: Message) -> bool:
    """In a move, a day that nothing asks for may well be the one being left."""
    days = [phrase for phrase in wanted if any(map(_is_one_day, phrase.terms))]
    held = of_role(phrases, Role.HELD)
    if any(
        phrase.told and old.start > phrase.start and old.cue is not Cue.INSTEAD_OF
        for phrase in days
        for old in held
    ):
        return True
    if held and wanted and all(_said(phrase) <= _said(held[0]) for phrase in wanted):
        return True  # a move to where it already is
    moved = min((match.start for match in message.all(Cue.MOVE)), default=0)
    early = [p for p in days[-1:] if p.end <= moved and not message.within([p.start], Cue.ONTO)]
    if not held and any(phrase.cue in (None, Cue.WANT) for phrase in early):
        return True  # "I have a clash on Tuesday and need to rearrange"
    return not held and any(not _joined(first, second, message) for first, second in pairwise(days))


def _said(phrase: Phrase) -> set[tuple[object, ...]]:
    return {(term.bound, *sorted(term.facts.items())) for term in phrase.terms}


def _hides_a_request(refused: Phrase, message: Message) -> bool:
    """Nothing is wanted, yet something asks for the time that was read as ruled out."""
    if message.within([refused.start - 1], Cue.NEGATION) and message.tokens[refused.end].word == "?":
        return True  # "t'as pas samedi ?" asks for it
    asks = message.within(message.leading(refused.start, 6), *_REQUESTS)
    refuses = message.within(message.leading(refused.start, 6), Cue.EXCEPT, Cue.UNABLE, Cue.BUSY, Cue.ABSENT)
    return bool(asks and refuses) and asks[0].start >= refuses[0].end
