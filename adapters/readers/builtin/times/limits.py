"""A lone "avant" or "après" points back at a time: "je pars le 26, il me faut ma séance avant"."""

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.times.roles import Phrase, Role
from adapters.readers.builtin.times.terms import Kind


def apply_limits(phrases: list[Phrase], message: Message) -> None:
    for cue, bound in ((Cue.AHEAD_OF_IT, "before"), (Cue.AFTER_IT, "after")):
        for match in message.all(cue)[:1]:
            if any(p.start <= match.start < p.end and p.terms[-1].relative for p in phrases):
                continue
            if any(p.role is Role.WANTED and p.cue and p.precise for p in phrases):
                return
            earlier = [p for p in phrases if p.end <= match.start]
            events = [p for p in phrases if p.role is Role.EVENT and p.names(Kind.DAY)]
            told = [p for p in phrases if p.role is Role.STORY or (p in earlier and _is_no_request(p))]
            if events or not _limit_the_hour([p for p in told if p in earlier], bound, cue):
                dated = [p for p in told if p.names(Kind.DAY) and p.role is not Role.WANTED]
                for phrase in (events or dated)[-1:]:
                    _limit_the_day(phrase, bound, cue)


def _is_no_request(phrase: Phrase) -> bool:
    return phrase.role is Role.REFUSED or (phrase.role is Role.WANTED and not phrase.cue)


def _limit_the_hour(told: list[Phrase], bound: str, cue: Cue) -> bool:
    """After "jeudi j'ai réunion jusqu'à 16 h" comes the rest of Thursday, not Friday."""
    hours = [term for phrase in told[-1:] for term in phrase.terms if "hour" in term.facts]
    if not hours or (told[-1].role is Role.WANTED and hours[0].bound):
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
