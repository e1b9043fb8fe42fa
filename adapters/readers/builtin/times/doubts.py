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
from adapters.readers.builtin.times.terms import Kind
from domain.wish import Part, When, Wish

_REQUESTS = (Cue.WANT, Cue.BOOK, Cue.MOVE)


def is_unclear(times: Times, phrases: Sequence[Phrase], wish: Wish, message: Message, moves: bool) -> bool:
    wanted = of_role(phrases, Role.WANTED)
    return (
        has_leftovers(times, phrases, wish, message)
        or any(compete(first, second, message) for first, second in pairwise(wanted))
        or any(_is_overruled(when) for when in wish.options)
        or _is_busy_for_a_while(phrases, wanted, message)
        or any(_is_excepted(first, second, message) for first, second in pairwise(phrases))
        or (not moves and _points_back(phrases, wanted, message))
        or _goes_nowhere(phrases, wanted)
        or (not wanted and any(_hides_a_request(p, message) for p in of_role(phrases, Role.REFUSED)))
    )


def _joined(first: Phrase, second: Phrase, message: Message) -> bool:
    between = range(max(first.end, second.start - REACH), second.start)
    linked = message.within(between, Cue.OTHERWISE) or message.within(between[-5:], Cue.ALSO)
    return second.terms[0].link in ("or", "and") or bool(linked)


def compete(first: Phrase, second: Phrase, message: Message) -> bool:
    return _days_compete(first, second, message) or _hours_compete(first, second, message)


def _days_compete(first: Phrase, second: Phrase, message: Message) -> bool:
    """Two days with neither an "ou" nor a list to join them: one is probably not wanted, but which?"""
    days = [[term.facts for term in phrase.terms if term.is_one_day] for phrase in (first, second)]
    alike = ((a.items(), b.items()) for a in days[0] for b in days[1] if a.get("then") == b.get("then"))
    repeats = any(a <= b or b <= a for a, b in alike)
    # "Je ne peux que le vendredi : le 3 décembre ?"
    habit = [all(facts.get("which") == "every" for facts in each) for each in days]
    repeats |= (habit[0] and second.precise) or (habit[1] and first.precise)
    if repeats or not all(days) or _joined(first, second, message):
        return False
    if second.start not in message.sentence(first.end - 1):
        return not (first.cue and second.cue)
    between = range(max(first.end, second.start - REACH), second.start)
    rest = message.unexplained(between, Cue.FILLER, Cue.SUITS)
    return len(rest) > 1 or any(message.tokens[at].word not in message.words.common for at in rest)


def _hours_compete(first: Phrase, second: Phrase, message: Message) -> bool:
    """Two exact hours, one with no day of its own, and nothing to offer it as a choice."""
    hours = [{t.facts["hour"] for t in p.terms if "hour" in t.facts and not t.bound} for p in (first, second)]
    listed = second.start == first.end + 1 and first.terms[-1].kind is Kind.HOUR
    days = [[term.facts for term in p.terms if term.kind is Kind.DAY] for p in (first, second)]
    apart = (all(days) and days[0] != days[1]) or listed or _joined(first, second, message)
    return all(hours) and hours[0] != hours[1] and not apart


def _is_overruled(when: When) -> bool:
    """A time that sits ill with the limits given with it: one of the two was not meant as read."""
    hour = when.at or when.around
    if when.day and when.day.span and any(end and end.only_weekday for end in (when.since, when.until)):
        return True  # "next week, Tuesday at the earliest" is not the coming Tuesday
    if hour and when.part is Part.MORNING and hour.hour > 12:
        return True  # "lundi matin à 16 h"
    if hour and when.part in (Part.AFTERNOON, Part.LATE_AFTERNOON) and hour.hour >= 20:
        return True  # "à 9 h chez l'ophtalmo, et chez vous l'après-midi"
    if when.at and when.until and not (when.day or when.since or when.after):
        return True  # every day until Thursday at half past three is seldom what is meant
    return hour is not None and not (when.earliest or hour) <= hour <= (when.latest or hour)


def _is_busy_for_a_while(phrases: Sequence[Phrase], wanted: list[Phrase], message: Message) -> bool:
    """With "je récupère les enfants à 16 h 30", nothing says which side of that hour is free."""
    if any(phrase.names(Kind.HOUR) for phrase in wanted) or message.has(Cue.EARLIER, Cue.LATER):
        return False
    for phrase, following in pairwise([*phrases, *(wanted or phrases)[-1:]]):
        if _on_another_day(phrase, wanted):
            continue
        hours = [term for term in phrase.terms if "hour" in term.facts]
        opens = phrase.start == message.clause(phrase.start).start  # "les matins, c'est la course"
        habit = opens and not phrase.names(Kind.DAY) and not of_role(phrases, Role.REFUSED)
        if phrase.role is Role.STORY and (hours or habit) and following.role is Role.WANTED:
            return True
        if phrase.role is Role.REFUSED and phrase.cue is Cue.BUSY and len(hours) == 1 and not hours[0].bound:
            return True
    return False


def _on_another_day(phrase: Phrase, wanted: list[Phrase]) -> bool:
    def weekdays(phrases: list[Phrase]) -> set[object]:
        return {term.facts.get("weekday") for each in phrases for term in each.terms if term.kind is Kind.DAY}

    own, asked = weekdays([phrase]), weekdays(wanted)
    return bool(own and asked) and None not in own | asked and own.isdisjoint(asked)


def _is_excepted(first: Phrase, second: Phrase, message: Message) -> bool:
    """ "Pas le matin, sauf le samedi" lifts a refusal on one day, which a wish cannot say."""
    both = first.role is second.role is Role.REFUSED and first.cue is second.cue is Cue.EXCEPT
    lead = [second.start - 1]
    return both and bool(message.within(lead, Cue.HEDGE)) and first.names(Kind.DAY) != second.names(Kind.DAY)


def _points_back(phrases: Sequence[Phrase], wanted: list[Phrase], message: Message) -> bool:
    """ "Sur un de ces deux jours" asks for days that were read as only told."""
    told = any(phrase.names(Kind.DAY) for phrase in of_role(phrases, Role.STORY))
    named = any(term.is_one_day for phrase in wanted for term in phrase.terms)
    return told and not named and message.has(Cue.POINTS_BACK)


def _goes_nowhere(phrases: Sequence[Phrase], wanted: list[Phrase]) -> bool:
    """A move to where the appointment already is."""
    held = of_role(phrases, Role.HELD)
    return bool(held and wanted) and all(_said(phrase) <= _said(held[0]) for phrase in wanted)


def _said(phrase: Phrase) -> set[tuple[object, ...]]:
    return {(term.bound, *sorted(term.facts.items())) for term in phrase.terms}


def _hides_a_request(refused: Phrase, message: Message) -> bool:
    """Nothing is wanted, yet something asks for the time that was read as ruled out."""
    if message.within([refused.start - 1], Cue.NEGATION) and message.tokens[refused.end].word == "?":
        return True  # "t'as pas samedi ?" asks for it
    asks = message.within(message.leading(refused.start, 6), *_REQUESTS)
    refuses = message.within(message.leading(refused.start, 6), Cue.EXCEPT, Cue.UNABLE, Cue.BUSY, Cue.ABSENT)
    return bool(asks and refuses) and asks[0].start >= refuses[0].end
