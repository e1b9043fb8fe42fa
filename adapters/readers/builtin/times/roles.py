"""What each time phrase is doing: wanted, ruled out, the appointment held, or beside the point."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import REACH, Message
from adapters.readers.builtin.text.patterns import Match
from adapters.readers.builtin.times.terms import Kind, Term


class Role(Enum):
    WANTED = auto()
    REFUSED = auto()
    HELD = auto()
    EVENT = auto()  # a wedding, a departure: a limit only if the patient says "avant" or "après"
    STORY = auto()  # told, not asked for
    ASIDE = auto()


@dataclass
class Phrase:
    terms: list[Term]
    role: Role = Role.WANTED
    cue: Cue | None = None  # what gave it the role
    told: bool = False  # found in a story, whatever role it has been given since
    turned: bool = False  # wanted because its opposite was ruled out

    @property
    def start(self) -> int:
        return self.terms[0].start

    @property
    def end(self) -> int:
        return self.terms[-1].end

    @property
    def precise(self) -> bool:
        return any(term.facts.keys() & {"day", "days"} for term in self.terms)

    def names(self, kind: Kind) -> bool:
        return any(term.kind is kind for term in self.terms)


# Where two cues end on the same word, the longer wins, and then the first here.
BEFORE = {
    Cue.INSTEAD_OF: Role.HELD,
    Cue.ABSENT: Role.REFUSED,
    Cue.UNABLE: Role.REFUSED,
    Cue.BUSY: Role.REFUSED,
    Cue.EXCEPT: Role.REFUSED,
    Cue.PAST: Role.ASIDE,
    Cue.ASIDE: Role.ASIDE,
    Cue.EVENT: Role.EVENT,
    Cue.CANCEL: Role.HELD,
    Cue.LIST: Role.HELD,
    Cue.HELD: Role.HELD,
    Cue.KEEP: Role.HELD,
    Cue.MOVE: Role.HELD,
    Cue.HOURS: Role.WANTED,
    Cue.BOOK: Role.WANTED,
    Cue.WANT: Role.WANTED,
    Cue.SUITS: Role.WANTED,
    Cue.RATHER: Role.WANTED,
    Cue.OTHERWISE: Role.WANTED,
    Cue.VISIT: Role.WANTED,
}
_LOOK_FORWARD = (Cue.EXCEPT, Cue.INSTEAD_OF, Cue.OTHERWISE, Cue.RATHER)
AFTER = {cue: role for cue, role in BEFORE.items() if cue not in _LOOK_FORWARD}
_RANK = {cue: rank for rank, cue in enumerate(BEFORE)}
_OPEN_ENDED = ("after", "since", "before", "until", "between")


def of_role(phrases: Sequence[Phrase], role: Role) -> list[Phrase]:
    return [phrase for phrase in phrases if phrase.role is role]


def assign_roles(found: list[list[Term]], message: Message) -> list[Phrase]:
    phrases: list[Phrase] = []
    for at, terms in enumerate(found):
        phrase = Phrase(terms)
        limit = found[at + 1][0].start if at + 1 < len(found) else len(message.tokens)
        _assign(phrase, phrases[-1] if phrases else None, limit, message)
        phrases += _split(phrase, message)
    return phrases


def _assign(phrase: Phrase, previous: Phrase | None, limit: int, message: Message) -> None:
    floor = previous.end if previous else 0
    clause = message.clause(phrase.end - 1)
    before = _cue_before(phrase, max(floor, message.clause(phrase.start).start), message)
    after = _cue_after(phrase, range(phrase.end, min(clause.stop, limit)), limit, message)
    if before and after and _overrules(after, before, phrase):
        before = None
    if cue := before or after:
        phrase.cue, phrase.role = cue.label, BEFORE[cue.label]
    elif previous and _continues(phrase, previous, message):
        phrase.cue, phrase.role = previous.cue, previous.role
    elif verdict := _next_clause(phrase, limit, message):
        phrase.cue, phrase.role = verdict.label, BEFORE[verdict.label]

    if previous and previous.cue is Cue.RATHER and message.within([phrase.start - 1], Cue.THAN):
        phrase.role, phrase.cue = Role.HELD, Cue.INSTEAD_OF  # "plutôt vendredi que mercredi"
    elif phrase.terms[0].firm or _is_the_exception(before, message):
        phrase.role, phrase.cue, phrase.turned = Role.WANTED, Cue.WANT, True
    elif phrase.role is Role.HELD and _is_destination(phrase, previous, message):
        phrase.role, phrase.cue = Role.WANTED, Cue.ONTO
    elif phrase.role is Role.REFUSED and phrase.cue is not Cue.BUSY:
        _turn_round(phrase)
    elif phrase.role is Role.EVENT and phrase.terms[0].bound in ("after", "since", "before"):
        phrase.role = Role.WANTED


def _is_the_exception(cue: Match[Cue] | None, message: Message) -> bool:
    """Who works "tous les jours sauf le vendredi" is free on Friday. "Ni" makes no exception."""
    if (
        not cue
        or cue.label is not Cue.EXCEPT
        or message.within([cue.start], Cue.NEGATION, Cue.NO, Cue.DENIES)
    ):
        return False
    nearest = message.within(
        message.leading(cue.start, 6), Cue.BUSY, Cue.UNABLE, Cue.WANT, Cue.SUITS, Cue.BOOK
    )
    return bool(nearest) and nearest[0].label in (Cue.BUSY, Cue.UNABLE)


def _cue_before(phrase: Phrase, floor: int, message: Message) -> Match[Cue] | None:
    places = range(max(floor, phrase.start - REACH), phrase.start + 1)
    found = [m for m in message.within(places, *BEFORE) if m.start < phrase.start and m.end > floor]
    found = [m for m in found if m.label is not Cue.EXCEPT or m.end >= phrase.start - 1]
    # A word such as "rdv" or "possible" says less than the phrase that it stands in.
    strong = [m for m in found if m.label not in (Cue.VISIT, Cue.SUITS, Cue.RATHER)]
    if strong and strong[-1].label in (Cue.CANCEL, Cue.UNABLE, Cue.PAST, Cue.MOVE):
        found = [m for m in found if m.label is not Cue.VISIT]
    cue = min(found, key=lambda m: (-m.end, m.start, _RANK[m.label]), default=None)
    return None if cue and message.within(range(cue.end, phrase.start), Cue.SUBJECT) else cue


def _cue_after(phrase: Phrase, places: range, limit: int, message: Message) -> Match[Cue] | None:
    found = [m for m in message.within(places[:6], *AFTER) if m.end > phrase.end]
    # "Vendredi pour mon rdv" says what the day is for, not that it is the one held.
    found = [m for m in found if m.label is not Cue.HELD or not message.within([m.start - 1], Cue.ONTO)]
    cue = min(found, key=lambda m: (m.start, -m.end, _RANK[m.label]), default=None)
    # In "jeudi je travaille le matin", what follows belongs to the next phrase.
    if cue and limit <= cue.end and limit in message.clause(cue.start):
        return None
    return cue


def _overrules(after: Match[Cue], before: Match[Cue], phrase: Phrase) -> bool:
    """In "j'avais dit jeudi mais je vois que mardi ne va pas", the verdict comes last."""
    distant = before.end < phrase.start - 2 or before.label in (Cue.RATHER, Cue.VISIT, Cue.SUITS)
    verdicts = (Cue.UNABLE, Cue.SUITS) if before.label is Cue.RATHER else (Cue.UNABLE, Cue.SUITS, Cue.BUSY)
    return distant and after.start <= phrase.end and after.label in verdicts


def _next_clause(phrase: Phrase, limit: int, message: Message) -> Match[Cue] | None:
    """A phrase set off by a comma takes the verdict that follows: "lundi, je ne peux pas"."""
    if message.tokens[phrase.end].word != "," or phrase.start != message.clause(phrase.start).start:
        return None
    clause = message.clause(phrase.end + 1)
    found = message.within(clause[:3], Cue.UNABLE, Cue.BUSY, Cue.ABSENT) if clause.stop <= limit else []
    lead = message.tokens[clause.start : found[0].start] if found else []
    return found[0] if found and all(token.word in message.words.common for token in lead) else None


def _continues(phrase: Phrase, previous: Phrase, message: Message) -> bool:
    between = [token.word for token in message.tokens[previous.end : min(phrase.start, previous.end + REACH)]]
    if message.within(range(previous.end, previous.end + len(between)), Cue.SUBJECT):
        return False
    if phrase.terms[0].link and _is_bracketed(range(previous.end, phrase.start), message):
        return True  # "sauf mercredi (école) et vendredi"
    if phrase.start in message.clause(previous.end - 1):
        if previous.role is Role.REFUSED and previous.cue is not Cue.BUSY:
            # A refusal carries over an "et" or an "ou", but not in "pas le matin juste l'après-midi".
            return bool(phrase.terms[0].link) or all(word in message.words.small for word in between)
        return len(between) <= (3 if previous.role in (Role.ASIDE, Role.EVENT) else 6)
    if between != [","] or phrase.terms[0].relative:  # "pas demain, le jour d'après"
        return False
    if previous.role is Role.HELD:  # "j'ai rendez-vous mardi, à 10 h"
        return not phrase.names(Kind.DAY) and not previous.names(Kind.HOUR)
    listed = len(phrase.terms) > 1 or message.tokens[phrase.end].word == ","
    return listed and phrase.terms[0].kind is previous.terms[-1].kind


def _is_bracketed(places: range, message: Message) -> bool:
    return bool(places) and message.typed(places[0]) + message.typed(places[-1]) == "()"


def _is_destination(phrase: Phrase, previous: Phrase | None, message: Message) -> bool:
    if phrase.cue in (Cue.INSTEAD_OF, Cue.CANCEL):
        return False
    first = phrase.terms[0]
    if first.bound in _OPEN_ENDED or first.relative:
        return True
    lead = message.within(range(first.start, min(first.start + 2, first.end)), Cue.ONTO, Cue.OF)
    moves = message.within(range(message.sentence(first.start).start, first.start), Cue.MOVE)
    if message.within([first.start - 1], Cue.MOVES_IT) and not message.within([first.start], Cue.SOURCE):
        return True
    if previous and previous.cue is Cue.UNABLE and phrase.cue is Cue.MOVE and not lead:
        return True
    if lead and lead[0].label is Cue.OF and not (previous and previous.role is Role.HELD and moves):
        return False
    if previous and previous.cue is Cue.ONTO and phrase.cue is Cue.HELD:  # "avancer au 22 le rdv fixé au 29"
        return False
    if previous and previous.role is Role.HELD:
        completes = not phrase.names(Kind.DAY) and not previous.names(Kind.HOUR) and first.link != "to"
        moved_since = any(move.start >= previous.end for move in moves)
        return moved_since or (bool(lead and lead[0].label is Cue.ONTO) and not completes)
    if message.within(message.leading(first.start, 5), Cue.MOVES_IT):
        return True
    loose = "span" in first.facts or "section" in first.facts or "part" in first.facts
    return bool(moves) and (bool(lead) or loose)


def _turn_round(phrase: Phrase) -> None:
    """Who cannot come "jeudi avant 17 h" is asking for Thursday after five."""
    opposite = {"before": "since", "after": "until"}
    last = phrase.terms[-1]
    if (
        last.kind is Kind.HOUR
        and last.bound in opposite
        and sum(t.kind is Kind.HOUR for t in phrase.terms) == 1
    ):
        last.bound, phrase.role, phrase.turned = opposite[last.bound], Role.WANTED, True


def from_old_to_new(phrase: Phrase, phrases: Sequence[Phrase], message: Message) -> list[Phrase]:
    """Where a move names no other day, "du 6 au 13" is the move itself and no stretch of days."""
    alone = all(other is phrase or not other.names(Kind.DAY) for other in phrases)
    days = [at for at, term in enumerate(phrase.terms) if term.kind is Kind.DAY]
    drawn = [at for at, term in enumerate(phrase.terms) if at and message.tokens[term.start].word == "->"]
    if not (alone and (drawn or len(days) == 2)):
        return [phrase]
    new = phrase.terms[cut := (drawn or days[1:])[0]]
    stretch = new.link == "to" and phrase.cue in (None, Cue.VISIT, Cue.MOVE)
    swap = not new.link and phrase.role is Role.WANTED and message.within([new.start], Cue.ONTO)
    if not (drawn or stretch or swap):
        return [phrase]
    phrase.terms[0].bound = new.link = None
    return [Phrase(phrase.terms[:cut], Role.HELD, Cue.MOVE), Phrase(phrase.terms[cut:], cue=Cue.ONTO)]


def _split(phrase: Phrase, message: Message) -> list[Phrase]:
    """In "mon rdv de mercredi à vendredi", the second half is where it goes."""
    leads_on = any((a.kind, b.kind, b.link) == (Kind.HOUR, Kind.DAY, "to") for a, b in pairwise(phrase.terms))
    drawn = any(message.tokens[term.start].word == "->" for term in phrase.terms[1:])
    goes = message.within([phrase.start - 1], Cue.GOES) and message.within([phrase.start], Cue.SOURCE)
    if (goes and phrase.terms[1:]) or (
        phrase.role is Role.WANTED and (leads_on and (drawn or (not phrase.cue and message.has(Cue.MOVE))))
    ):  # "passer de jeudi à samedi", "report : 14/01 10:00 -> 15/01 16:00"
        phrase.role, phrase.cue = Role.HELD, Cue.MOVE
    if phrase.role is Role.HELD and phrase.cue is not Cue.LIST:
        replaces = message.within([phrase.end], Cue.INSTEAD_OF)  # "de demain à 11 h plutôt qu'à 9 h"
        if replaces and not phrase.names(Kind.DAY):
            return [Phrase(phrase.terms, cue=Cue.ONTO)]
        for at, term in enumerate(phrase.terms[1:], 1):
            repeats = any(earlier.kind is term.kind for earlier in phrase.terms[:at])
            arrow = term.link == "to" and term.hint != "hour" and message.tokens[term.start].word != "-"
            onto = term.link not in ("or", "and") and (repeats or term.relative or term.bound in _OPEN_ENDED)
            onto &= term.start < term.end  # "ce matin" is a day and an hour in one piece
            onto |= bool(replaces) and term.kind is Kind.HOUR
            if (arrow or onto) and (message.has(Cue.MOVE) or not message.has(Cue.CANCEL)):
                term.link = None
                term.bound = None if term.bound == "until" else term.bound  # "postpone until Friday"
                return [
                    Phrase(phrase.terms[:at], Role.HELD, phrase.cue),
                    Phrase(phrase.terms[at:], cue=Cue.ONTO),
                ]
    for at, term in enumerate(phrase.terms):
        if at and term.relative and phrase.role is Role.REFUSED:  # "pas cette semaine celle d'après"
            return [Phrase(phrase.terms[:at], phrase.role, phrase.cue), Phrase(phrase.terms[at:])]
    if phrase.cue is Cue.ONTO and phrase.terms[0].bound == "until":
        phrase.terms[0].bound = None
    return [phrase]
