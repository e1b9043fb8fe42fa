"""A lone "avant" or "après" points back at a time: "je pars le 26, il me faut ma séance avant"."""

from itertools import pairwise
from math import prod

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.tokens import PUNCTUATION
from adapters.readers.builtin.times.roles import Phrase, Role
from adapters.readers.builtin.times.terms import Kind, Term

ERRAND = 8  # tokens from "avant" to the hour of what it names
LONGEST_MARGIN = 60  # days
_DAYS_IN = {"huitaine": 7, "dizaine": 10, "quinzaine": 14, "fortnight": 14}
_DAYS_IN |= dict.fromkeys(("semaine", "semaines", "week", "weeks"), 7)
_AT_LEAST = frozenset({"moins", "minimum", "least"})


def apply_limits(phrases: list[Phrase], message: Message) -> None:
    _limit_by_an_errand(phrases, message)
    if message.has(Cue.BETWEEN_THEM):
        _limit_both_ways(phrases)
    for cue, bound in ((Cue.AHEAD_OF_IT, "before"), (Cue.AFTER_IT, "after")):
        for match in message.all(cue)[:1]:
            if any(t.start <= match.start < t.end and t.relative for p in phrases for t in p.terms):
                continue
            dates = [p for p in phrases if p.role is Role.WANTED and (p.precise or "nth" in p.terms[0].facts)]
            if any(p.cue or p.start > match.start for p in dates):
                return
            earlier = [p for p in phrases if p.end <= match.start]
            events = [p for p in phrases if p.role is Role.EVENT and p.names(Kind.DAY)]
            told = [p for p in phrases if p.role is Role.STORY or (p in earlier and _is_no_request(p))]
            side = "since" if bound == "before" and _is_denied(match.start, message) else bound
            if events or not _limit_the_hour([p for p in told if p in earlier], side, cue):
                dated = [p for p in told if p.names(Kind.DAY) and (p.role is not Role.WANTED or _ends(p))]
                for phrase in (events or dated)[-1:]:
                    _limit_the_day(phrase, "after" if side == "since" and _ends(phrase) else side, cue)
                    _keep_a_margin(phrase.terms[0], match.start, message)


def _is_denied(at: int, message: Message) -> bool:
    """ "Ma paie tombe le 5, donc pas avant", unlike "vous n'avez rien avant ?"."""
    return bool(message.within(message.leading(at, 2), Cue.NEGATION, Cue.DENIES)) and not message.is_question(
        at
    )


def _ends(phrase: Phrase) -> bool:
    return any(term.bound == "until" for term in phrase.terms)


def _keep_a_margin(limit: Term, at: int, message: Message) -> None:
    """ "Une quinzaine de jours avant" is about that day, and "au moins dix jours avant" no later."""
    margins = message.within([at - 1], Cue.MARGIN)
    if not margins or limit.bound == "since" or "day" not in limit.facts:
        return
    said = max(margins, key=lambda match: len(match.places)).places
    tokens = [message.tokens[each] for each in said]
    days = prod(token.values.get("{n}") or _DAYS_IN.get(token.word, 1) for token in tokens)
    if days > LONGEST_MARGIN:
        return
    before = limit.bound == "before"
    limit.facts["then"] = -days if before else days
    at_least = any(token.word in _AT_LEAST for token in tokens)
    limit.bound = ("until" if before else "since") if at_least else "about"
    for match in dict.fromkeys(message.within(said, Cue.ALTERS)):
        message.retract(match, void=False)


def _limit_by_an_errand(phrases: list[Phrase], message: Message) -> None:
    """ "Avant mon dentiste à 14 h" is before two."""
    for before, phrase in pairwise(phrases):
        hour = phrase.terms[0]
        if len(phrase.terms) > 1 or "hour" not in hour.facts or hour.bound or hour.link == "or":
            continue
        reach = range(max(before.end, phrase.start - ERRAND), phrase.start - 1)
        words = [message.tokens[at].word for at in range(reach.start, phrase.start)]
        for match in message.within(reach, Cue.BEFORE_ERRAND, Cue.AFTER_ERRAND)[-1:]:
            if not PUNCTUATION.intersection(words[max(match.start - reach.start, 0) :]):
                hour.bound = "before" if match.label is Cue.BEFORE_ERRAND else "after"
                hour.start, hour.link = max(match.start, before.end), None
                phrase.role, phrase.cue = Role.WANTED, Cue.WANT


def _limit_both_ways(phrases: list[Phrase]) -> None:
    """ "Mon car arrive à 10 h et repart à 12 h 30, donc entre les deux"."""
    hours = [(phrase, term) for phrase in phrases for term in phrase.terms if "hour" in term.facts]
    if len(hours) not in (2, 4):
        return
    inner = hours[len(hours) // 2 - 1 :][:2]
    for (phrase, term), bound in zip(inner, ("after", "before"), strict=True):
        term.bound, term.link = bound, None
        phrase.role, phrase.cue = Role.WANTED, Cue.BETWEEN_THEM
    for phrase, _ in inner:
        phrase.terms = [t for t in phrase.terms if t.kind is Kind.DAY or any(t is term for _, term in inner)]


def _is_no_request(phrase: Phrase) -> bool:
    return phrase.role is Role.REFUSED or (phrase.role is Role.WANTED and not phrase.cue)


def _limit_the_hour(told: list[Phrase], bound: str, cue: Cue) -> bool:
    """After "jeudi j'ai réunion jusqu'à 16 h" comes the rest of Thursday, not Friday."""
    hours = [term for phrase in told[-1:] for term in phrase.terms if "hour" in term.facts]
    if not hours or (
        told[-1].role is Role.WANTED and hours[0].bound and not (bound != "before" and _ends(told[-1]))
    ):
        return False
    limit = hours[0] if bound == "before" else hours[-1]
    limit.bound, limit.link = bound, None
    told[-1].terms = [term for term in told[-1].terms if term is limit or term.kind is Kind.DAY]
    for phrase in told[-1:] if told[-1].names(Kind.DAY) else told[-2:]:
        phrase.role, phrase.cue = Role.WANTED, cue
    return True


def _limit_the_day(phrase: Phrase, bound: str, cue: Cue) -> None:
    days = [term for term in phrase.terms if term.kind is Kind.DAY]
    limit = days[0] if bound == "before" else days[-1]
    if "month" in days[-1].facts and "day" in limit.facts:
        limit.facts.setdefault("month", days[-1].facts["month"])
    limit.bound, limit.link = bound, None
    phrase.terms, phrase.role, phrase.cue = [limit], Role.WANTED, cue
