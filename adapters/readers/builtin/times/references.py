"""One time phrase often leans on another: "le lundi qui suit", "même heure". These complete it in place."""

from collections.abc import Sequence
from itertools import pairwise

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.times.roles import Phrase, Role
from adapters.readers.builtin.times.terms import Kind, Term, Value
from domain.copying import replace


def narrow(wanted: list[Phrase], refused: list[Phrase]) -> None:
    """In "la semaine prochaine, mais pas en début de semaine", the second week is the first again."""
    wide = [(p, t) for p in wanted for t in p.terms if t.kind is Kind.DAY and not t.bound and _stretch(t)]
    for host, frame in wide[:1]:
        for phrase in (each for each in wanted + refused if each.start > frame.start):
            first = phrase.terms[0]
            if first.facts.keys() == {"span", "section"} and first.facts["span"] == _stretch(frame):
                first.facts = frame.facts | first.facts
                if phrase.role is Role.WANTED and first.link != "or" and frame in host.terms:
                    host.terms.remove(frame)


def _stretch(term: Term) -> Value | None:
    return term.facts.get("span") or ("month" if term.facts.keys() == {"month"} else None)


def follow(phrases: Sequence[Phrase], wanted: list[Phrase]) -> None:
    """ "Ma cure finit le 24, je voudrais le lundi qui suit" counts from the day named before."""
    days = [term for phrase in phrases for term in phrase.terms if term.kind is Kind.DAY]
    for before, term in pairwise(days):
        host = next((phrase for phrase in wanted if term in phrase.terms), None)
        one_day = before.is_one_day or (before.bound == "until" and "day" in before.facts)
        if not (term.follows and host and one_day) or before.relative:
            continue
        weekday, way = int(term.facts["weekday"]), term.follows
        known = {name: value for name, value in before.facts.items() if value != "every"}
        if "weekday" in known:
            gap = way * ((way * (weekday - int(known["weekday"])) - 1) % 7 + 1)
            term.facts = known | {"then": int(known.get("then", 0)) + gap}
        elif term.link != "or":
            ends = zip(("since", "until"), sorted((way, 7 * way)), strict=True)
            term.facts = {"weekday": weekday}
            at = host.terms.index(term) + 1
            host.terms[at:at] = [
                replace(term, facts=known | {"then": n}, bound=b, link=None) for b, n in ends
            ]


def share_the_month(phrases: Sequence[Phrase], message: Message) -> None:
    """In "mes examens finissent le 18 juin, je voudrais la semaine du 21", both are in June."""
    dates = [(phrase, term.facts) for phrase in phrases for term in phrase.terms if "day" in term.facts]
    if any("month" in facts for phrase, facts in dates if phrase.role is Role.WANTED):
        return
    for (told, first), (asked, second) in pairwise(dates):
        ahead = told.cue is not Cue.PAST and told.role is not Role.WANTED and asked.role is Role.WANTED
        in_order = (int(first["day"]) < int(second["day"])) is not message.has(Cue.ADVANCE)
        if ahead and "month" in first and in_order and second.keys().isdisjoint({"months", "weekday"}):
            second.setdefault("month", first["month"])


def borrow_from_the_reason(
    held: list[Phrase], wanted: list[Phrase], refused: list[Phrase], phrases: Sequence[Phrase]
) -> None:
    """In "grève jeudi, mon peeling de 12 h peut passer à 15 h ?", only the reason names the day."""
    dated = [p for p in phrases if any(term.kind is Kind.DAY and not term.relative for term in p.terms)]
    if len(dated) != 1 or len(dated[0].terms) != 1 or dated[0] in wanted + held:
        return
    (reason,), day = dated, dated[0].terms[0]
    if not wanted or reason.start > wanted[0].start or day.bound or day.facts.get("which") == "every":
        return
    if held and day.is_one_day and all(term.facts.get("days", 0) == 0 for p in wanted for term in p.terms):
        held[0].terms = [day, *held[0].terms]
    elif reason.cue is Cue.BUSY and "weeks" in day.facts and not any(p.names(Kind.DAY) for p in wanted):
        wanted.insert(0, reason)  # "on earlies next week, so afternoons only"
    else:
        return
    refused[:] = [phrase for phrase in refused if phrase is not reason]


def spell_out_the_hour(wanted: list[Phrase]) -> None:
    """In "même heure, 9 h 45", the second says what the first is."""
    for first, second in pairwise(wanted):
        hour = second.terms[0]
        if first.terms[-1].facts == {"later_by": 0} and "hour" in hour.facts and not hour.bound:
            hour.link = None
            first.terms.pop()


def spell_out_the_day(wanted: list[Phrase]) -> None:
    """In "je ne peux que le samedi, donc samedi 29", the second says which."""
    for first, second in pairwise(phrase for phrase in wanted if phrase.names(Kind.DAY)):
        days, date = [term for term in first.terms if term.kind is Kind.DAY], second.terms[0]
        bare = len(days) == 1 and days[0].facts.keys() - {"which"} == {"weekday"} and not days[0].bound
        restated = bare and "day" in date.facts and date.facts.get("weekday") == days[0].facts["weekday"]
        if restated and not (date.link or date.bound or second.cue is Cue.OTHERWISE):
            first.terms.remove(days[0])


def repeat_the_hour(hours: Sequence[Term]) -> None:
    """In "mercredi 10 h, sinon jeudi même heure", it is the hour just named."""
    for before, term in pairwise(hours):
        if term.facts == {"later_by": 0} and "hour" in before.facts:
            term.facts, term.bound = dict(before.facts), before.bound


def rebase(days: Sequence[Term], under_way: bool) -> None:
    """In "pas cette semaine, la suivante", the count starts from the day just named."""
    if days and not under_way and days[0].facts.get("span") and days[0].facts.get("weeks") == 1:
        days[0].facts.pop("from_anchor", None)  # with nothing else to follow, it follows this one
    before = None
    for term in days:
        # "Le lendemain ou le surlendemain" both count from one day.
        if not term.relative:
            before = term
        elif before:
            own, shift = term.facts, int(term.facts.get("days", 0)) + 7 * int(term.facts.get("weeks", 0))
            kept = {name: own[name] for name in own.keys() & {"span", "weekday"}}
            base = {name: value for name, value in before.facts.items() if name != "weekday" or not kept}
            if "months" not in own:
                term.facts = base | kept | {"then": int(before.facts.get("then", 0)) + shift}
