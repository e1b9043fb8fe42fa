"""A trained second opinion on the roles that the rules gave, which also says when to ask.

It scores every way of sharing the roles out, each phrase by its clues and its marks, and each pair by their
clues. It chooses among phrases that the grammar found, and never makes a day or an hour.
`benchmarks/train_roles.py` fits it.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from datetime import datetime
from enum import IntEnum
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import CARE
from adapters.readers.builtin.times.clues import Clues
from adapters.readers.builtin.times.roles import Phrase, Role
from adapters.readers.builtin.times.terms import Kind

Scores = NDArray[np.float64]
# The times that some verdicts lead to, or None for a question back
Windows = Callable[[Sequence["Verdict"]], list[tuple[datetime, datetime]] | None]

WEIGHTS = Path(__file__).with_name("judge.npz")
MOST_JUDGED = 6  # phrases; the ways of sharing roles multiply
PLAIN = 4  # words beside a lone time that leave no room for a story
SURE = 0.45
SURE_TO_OVERTURN = 0.7
SURE_WITH_MARKS = 0.8  # just below it, one reading in four is wrong
MOST_COMPARED = 12  # other readings, likeliest first
BY_CLUES, BY_MARKS = 0.45, 0.4  # their weights where both have an opinion; the marks are too sure of theirs
TRUST_IN_RULES = 2  # in log-odds; each word that they do not know takes one away


class Verdict(IntEnum):
    WANTED = 0
    DAY_WANTED = 1  # "mon train arrive mardi à 9 h 40, auriez-vous 11 h ?"
    REFUSED = 2
    HELD = 3
    IGNORED = 4


_BY_ROLE = {Role.WANTED: Verdict.WANTED, Role.REFUSED: Verdict.REFUSED, Role.HELD: Verdict.HELD}


class Table:
    """A row of weights for each clue that was met in training."""

    def __init__(self, clues: Iterable[str], rows: Scores) -> None:
        self._places, self._rows = {clue: at for at, clue in enumerate(clues)}, rows

    def score(self, clues: Iterable[str]) -> Scores:
        known = [self._places[clue] for clue in clues if clue in self._places]
        return np.asarray(self._rows[known].sum(axis=0, dtype=np.float64))


@cache
def tables() -> dict[str, Table]:
    with np.load(WEIGHTS) as arrays:
        return {
            name: Table(arrays[f"{name}_clues"].tobytes().decode().split("\n"), arrays[name])
            for name in ("message", "phrase", "pair")
        }


def judge(phrases: Sequence[Phrase], message: Message, errand: str, windows: Windows) -> bool:
    """Gives each phrase its likeliest role, and says whether that reading is safe to act on."""
    if not is_open(phrases, message):
        return len(phrases) <= MOST_JUDGED or all(phrase.role is Role.WANTED for phrase in phrases)
    if len(phrases) == 1 and _is_ordered(phrases[0], message, errand):
        return True
    odds = _odds(phrases, message, errand)
    verdicts = _reading(odds.argmax(), odds)
    wary = message.marks and not _are_one_time(phrases, verdicts)
    needed = SURE_WITH_MARKS if wary else SURE_TO_OVERTURN if _overturns(phrases, verdicts) else SURE
    sure = _is_sure(odds, verdicts, phrases, needed, windows)
    _enforce(phrases, verdicts, errand)
    return sure


def _reading(place: np.intp, odds: Scores) -> list[Verdict]:
    return [Verdict(int(each)) for each in np.unravel_index(place, odds.shape)]


def _is_sure(
    odds: Scores, verdicts: Sequence[Verdict], phrases: Sequence[Phrase], needed: float, windows: Windows
) -> bool:
    """A doubt that changes no slot is worth no question, nor is one that could only add a few."""
    alike, others = np.ix_(*as_good(phrases, verdicts)), odds.copy()
    chance, others[alike] = odds[alike].sum(), 0
    if chance >= needed or not (ours := windows(verdicts)):
        return bool(chance >= needed)
    for place in np.argsort(-others, axis=None)[: min(np.count_nonzero(others), MOST_COMPARED)]:
        other = _reading(place, odds)
        theirs = windows(other) or []
        same_wish = all(a is b or min(a, b) >= Verdict.REFUSED for a, b in zip(verdicts, other, strict=True))
        inside = all(any(a <= start and end <= b for a, b in theirs) for start, end in ours)
        chance += others.flat[place] * (theirs == ours or (same_wish and inside))
        if chance >= needed:
            return True
    return False


def _odds(phrases: Sequence[Phrase], message: Message, errand: str) -> Scores:
    clues, weights, places = Clues(phrases, message, errand), tables(), range(len(phrases))
    share = BY_CLUES if message.marks else 1
    whole = share * weights["message"].score(clues.of_message())
    own = share * np.array([weights["phrase"].score(clues.of_phrase(at)) for at in places])
    pairs = share * np.array(
        [weights["pair"].score(clues.of_pair(*pair)) for pair in combinations(places, 2)]
    )
    # Training is rich in stories, but where the rules know every word there is no room for one.
    trust = max(TRUST_IN_RULES - len(_unknown_words(message)), 0)
    for at, phrase in enumerate(phrases):
        own[at] += barred(phrase, message, errand)
        own[at, ruled(phrase)] += trust
        if message.marks:
            own[at] += BY_MARKS * message.marks.role(span_of(phrase, message))
    return np.asarray(chances(whole[None], own[None], pairs[None])[0])


def _unknown_words(message: Message) -> list[int]:
    untimed = (at for at in message.everywhere if at not in message.timed and not message.names_care([at]))
    return [
        at for at in message.unexplained(untimed, *Cue) if message.tokens[at].word not in message.words.common
    ]


def span_of(phrase: Phrase, message: Message) -> range:
    return message.span([phrase.start, phrase.end - 1])


def is_open(phrases: Sequence[Phrase], message: Message) -> bool:
    """Whether there is anything to judge."""
    if len(phrases) == 1 and phrases[0].role is Role.WANTED:
        asked = phrases[0].cue is Cue.BOOK and not message.has(Cue.MOVE, Cue.HELD)
        return not asked and len(message.tokens) - 2 > phrases[0].end - phrases[0].start + PLAIN
    return 0 < len(phrases) <= MOST_JUDGED


def _is_ordered(phrase: Phrase, message: Message, errand: str) -> bool:
    """As in "un peeling jeudi", "déplacer mon rendez-vous au 27" or "repousser d'une semaine"."""
    if phrase.role is not Role.WANTED or message.within(message.everywhere[phrase.start :], Cue.CORRECTION):
        return False
    if errand == "move" and phrase.cue is Cue.ONTO and phrase.names(Kind.DAY):
        onto = message.within([phrase.start], Cue.ONTO) or phrase.terms[0].relative
        return bool(onto and message.within(message.leading(phrase.start, 5), Cue.MOVE))
    return errand == "book" and CARE in message.tokens[phrase.start - 1].keys


def ruled(phrase: Phrase) -> Verdict:
    return _BY_ROLE.get(phrase.role, Verdict.IGNORED)


def barred(phrase: Phrase, message: Message, errand: str) -> Scores:
    """Minus infinity for each verdict that the grammar leaves no room for."""
    scores = np.zeros(len(Verdict))
    if _is_ordered(phrase, message, errand):
        scores[Verdict.REFUSED :] = -np.inf
    if not (phrase.names(Kind.DAY) and phrase.names(Kind.HOUR)):
        scores[Verdict.DAY_WANTED] = -np.inf
    if phrase.turned or phrase.cue in (Cue.AHEAD_OF_IT, Cue.AFTER_IT):
        scores[Verdict.REFUSED] = -np.inf
    if phrase.role is Role.REFUSED and phrase.cue in (Cue.EXCEPT, Cue.INSTEAD_OF):  # "sauf mercredi"
        scores[: Verdict.REFUSED] = -np.inf
        scores[Verdict.IGNORED] = -np.inf if phrase.cue is Cue.INSTEAD_OF else 0
    if phrase.cue is Cue.INSTEAD_OF and phrase.role is Role.STORY:  # "plutôt jeudi que mardi"
        scores[: Verdict.REFUSED] = -np.inf
    if phrase.cue in (Cue.AHEAD_OF_IT, Cue.AFTER_IT) and "then" in phrase.terms[0].facts:  # "dix jours avant"
        scores[Verdict.REFUSED :] = -np.inf
    if phrase.cue is Cue.BETWEEN_THEM:
        scores[Verdict.DAY_WANTED :] = -np.inf
    if errand != "move":
        scores[Verdict.HELD] = -np.inf
    return scores


def chances(whole: Scores, own: Scores, pairs: Scores) -> Scores:
    """For each of several messages, the chance of every way to share the roles: one axis a phrase."""
    count, size = own.shape[1], len(Verdict)

    def along(scores: Scores, *axes: int) -> Scores:
        return scores.reshape(-1, *(size if axis in axes else 1 for axis in range(count)))

    total = np.zeros((len(own), *[size] * count))
    for at in range(count):
        total += along(own[:, at], at)
    for at, pair in enumerate(combinations(range(count), 2)):
        total += along(pairs[:, at], *pair)
    total[nothing_wanted(count)] += whole.reshape(-1, *[1] * count)
    axes = tuple(range(1, count + 1))
    odds = np.exp(total - total.max(axis=axes, keepdims=True))
    return np.asarray(odds / odds.sum(axis=axes, keepdims=True))


def nothing_wanted(count: int) -> tuple[slice, ...]:
    return (slice(None), *[slice(Verdict.REFUSED, None)] * count)


def _are_one_time(phrases: Sequence[Phrase], verdicts: Sequence[Verdict]) -> bool:
    """A day here and an hour there, and the rules want both too."""
    wanted = {*verdicts, *map(ruled, phrases)} == {Verdict.WANTED}
    return wanted and sorted(phrase.names(Kind.DAY) for phrase in phrases) == [False, True]


def _overturns(phrases: Sequence[Phrase], verdicts: Sequence[Verdict]) -> bool:
    """The worst slips: to offer a time that seemed ruled out, or lose the only day that seemed wanted."""
    judged = list(zip(phrases, verdicts, strict=True))
    days = [(ruled(phrase), verdict) for phrase, verdict in judged if phrase.names(Kind.DAY)]
    lost = (Verdict.WANTED, Verdict.IGNORED) in days and all(new > Verdict.DAY_WANTED for _, new in days)
    taken = (phrase for phrase, verdict in judged if verdict is Verdict.WANTED)
    return lost or any(
        p.role is Role.REFUSED or (p.role is Role.STORY and not p.names(Kind.DAY)) for p in taken
    )


def as_good(phrases: Sequence[Phrase], verdicts: Sequence[Verdict]) -> list[list[Verdict]]:
    """For each phrase, the verdicts that lead to the same times as the one chosen."""
    asked = [p for p, verdict in zip(phrases, verdicts, strict=True) if verdict <= Verdict.DAY_WANTED]
    days = [term for phrase in asked for term in phrase.terms if term.kind is Kind.DAY]
    pinned = bool(days) and all(term.is_one_day for term in days)
    timed = any(phrase.names(Kind.HOUR) for phrase in asked)
    alike = []
    for phrase, verdict in zip(phrases, verdicts, strict=True):
        # Ruling out a day changes nothing once other days are named.
        idle = pinned if phrase.names(Kind.DAY) else timed
        unwanted = [Verdict.HELD, Verdict.IGNORED, *[Verdict.REFUSED] * idle]
        alike.append(unwanted if verdict in unwanted else [verdict])
    return alike


def tried(phrases: Sequence[Phrase], verdicts: Sequence[Verdict], errand: str) -> Sequence[Phrase]:
    """Copies of the phrases, with these verdicts."""
    _enforce(copies := deepcopy(phrases), verdicts, errand)
    return copies


def _enforce(phrases: Sequence[Phrase], verdicts: Sequence[Verdict], errand: str) -> None:
    for phrase, verdict in zip(phrases, verdicts, strict=True):
        if verdict is ruled(phrase):
            continue
        if verdict is Verdict.DAY_WANTED:
            phrase.terms = [term for term in phrase.terms if term.kind is Kind.DAY]
        if verdict <= Verdict.DAY_WANTED:
            phrase.role, phrase.cue = Role.WANTED, Cue.ONTO if errand == "move" else Cue.WANT
        elif verdict is Verdict.REFUSED:
            phrase.role, phrase.cue = Role.REFUSED, Cue.UNABLE
        elif verdict is Verdict.HELD:
            phrase.role, phrase.cue = Role.HELD, Cue.HELD
        else:
            phrase.role, phrase.cue = Role.STORY, None
