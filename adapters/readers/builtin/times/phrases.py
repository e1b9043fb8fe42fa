"""Finds the time words of a message and gathers them into phrases made of terms."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.lexicon import Facts
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import Match
from adapters.readers.builtin.times.numbers import is_a_word, settle_numbers
from adapters.readers.builtin.times.terms import COUNTED, DAY_FACTS, HOUR_FACTS, Kind, Term, Value

NEAR_MONTHS = 2
CLOCK_HOURS = range(9, 21)  # nobody moves a visit by so many
_SLOT_NAMES = {
    "date": "day",
    "mm": "month",
    "yy": "year",
    "late_day": "day",
    "week": "nth",
    "spoken": "minute",
    "round": "minute",
}


@dataclass
class Times:
    now: datetime
    phrases: list[list[Term]] = field(default_factory=list)
    soonest: bool = False
    working_days: list[int] = field(default_factory=list)  # where "en semaine" is said
    vague: list[int] = field(default_factory=list)  # where time words stay unexplained
    strays: list[int] = field(default_factory=list)  # and numbers that could be a day or an hour


def read_times(message: Message, now: datetime) -> Times:
    times = Times(now)
    phrase: list[Term] = []
    lead: dict[str, Value] = {}
    said: set[str] = set()
    start = end = 0
    for piece in _cover(message):
        facts = _facts(piece, message, now)
        facts = _echoed(facts, said)
        if facts.keys() >= {"soonest", "trailing"}:  # "16 h au plus tôt" is a limit
            del facts["soonest" if phrase and phrase[-1].end == piece.start else "trailing"]
        weekly = facts.get("span") == "week" or message.tokens[piece.end - 1].word in ("semaine", "week")
        said |= {"week"} if weekly else facts.keys() & {"weekday"}
        if phrase and _listed(phrase[-1], piece, facts, message):
            lead = {"link": "or"}
        elif piece.start > end or facts.keys() & {"noise", "vague", "soonest", "firm"}:
            times.phrases.append(phrase)
            phrase, lead = [], {}
            start = piece.end if facts.keys() & {"noise", "vague", "soonest"} else piece.start
        end = piece.end
        times.working_days += [piece.start] if "working_days" in facts else []
        times.soonest |= "soonest" in facts
        times.vague += [piece.start] if "vague" in facts else []
        if "trailing" in facts and phrase and not lead.keys() - {"hint"}:
            phrase[-1].bound, phrase[-1].end, start = str(facts["trailing"]), end, end
            phrase[-1].hint = phrase[-1].hint or "hour"
            continue
        if "bound" in lead and facts.get("bound") == "about":  # "après environ 15 h"
            del facts["bound"]
        if lead.get("link") == "or":  # "ou à 15 h"
            facts.pop("link", None)
        lead |= {name: facts[name] for name in ("bound", "link", "hint", "firm") if name in facts}
        for kind, names in ((Kind.DAY, DAY_FACTS), (Kind.HOUR, HOUR_FACTS), (Kind.NUMBER, {"number"})):
            if own := {name: value for name, value in facts.items() if name in names}:
                bound, link = (str(lead[name]) if name in lead else None for name in ("bound", "link"))
                phrase.append(Term(kind, own, start, end, bound, link, lead.get("hint"), "firm" in lead))
                phrase[-1].either_way = kind is Kind.DAY and _reads_either_way(piece, message, now)
                phrase[-1].follows = int(facts.get("follows", 0))
                lead, start = {}, end
    times.phrases.append(phrase)
    settled = [settle_numbers(phrase, message) for phrase in times.phrases]
    numbers = (term for phrase in times.phrases for term in phrase if term.kind is Kind.NUMBER)
    times.strays = [term.end - 1 for term in numbers if 2 <= int(term.facts["number"]) <= 31]
    times.strays = [at for at in times.strays if not is_a_word(at, message)]
    times.phrases = [merged for terms in settled if (merged := _merged(terms))]
    for term in (term for terms in times.phrases for term in terms):
        if term.facts.keys() >= {"part", "hour"} and message.tokens[term.start].word == "by":
            term.bound = None  # "by evening 4:15" is Indian English for that very time
    return times


def _echoed(facts: dict[str, Value], said: set[str]) -> dict[str, Value]:
    """ "Celle du 13" is a week after "cette semaine"; "celui d'après" is a day only after "ce jeudi"."""
    if facts.get("echoes") == "week" and "week" in said:
        return facts | {"span": "week"}
    if facts.get("echoes") == "week" and "day" not in facts:  # "à la prochaine"
        return {"noise": 1}
    if facts.get("echoes") == "weekday" and said == {"week"}:  # "not this week, the one after"
        return {"from_anchor": 1, "weeks": 1, "span": "week"}
    return {"noise": 1} if facts.get("echoes") == "weekday" and "weekday" not in said else facts


def _listed(last: Term, piece: Match[Facts], facts: dict[str, Value], message: Message) -> bool:
    """A comma ends a phrase, but not in "les 8, 10 et 11 juin"."""
    comma = piece.start == last.end + 1 and message.tokens[last.end].word == ","
    goes_on = message.within([piece.end], Cue.OTHERWISE, Cue.ALSO) and piece.end + 1 in message.timed
    dated = (
        "day" in last.facts and "weekday" not in last.facts and bool(goes_on) and piece.end == piece.start + 1
    )
    return comma and (last.kind is Kind.NUMBER or dated) and bool(facts.keys() & {"number", "day"})


def _reads_either_way(piece: Match[Facts], message: Message, now: datetime) -> bool:
    """The day comes first, but in English only if that gives the sooner date, and one that is near."""
    slots = dict(piece.slots)
    if message.words.language != "en" or [name for name, _ in piece.slots[:2]] != ["{day}", "{mm}"]:
        return False
    day, month = slots["{day}"], slots["{mm}"]
    ahead, swapped = (month - now.month) % 12, (day - now.month) % 12
    return day <= 12 and day != month and ahead > min(swapped or 12, NEAR_MONTHS)


def _cover(message: Message) -> list[Match[Facts]]:
    """The pieces that explain the most words, and the fewest of them: "lundi" + "15 h", not "lundi 15"."""
    ending: dict[int, list[Match[Facts]]] = {}
    for match in message.times:
        ending.setdefault(match.end, []).append(match)
    scores, last = [0.0], list[Match[Facts] | None]([None])
    for end in range(1, len(message.tokens) + 1):
        score, best = scores[-1], None
        for match in ending.get(end, ()):
            if (with_it := scores[match.start] + _worth(match)) > score:
                score, best = with_it, match
        scores.append(score)
        last.append(best)
    pieces, end = [], len(message.tokens)
    while end > 0:
        chosen = last[end]
        pieces += [chosen] if chosen else []
        end = chosen.start if chosen else end - 1
    return pieces[::-1]


def _worth(match: Match[Facts]) -> float:
    weak = match.label[0][0] in ("bare", "vague")
    return match.end - match.start - (0.6 if weak else 0.1) - 0.01 * len(match.slots)


def _facts(piece: Match[Facts], message: Message, now: datetime) -> dict[str, Value]:
    facts: dict[str, Value] = dict(piece.label)
    if "noise" in facts or "vague" in facts:
        return facts
    exclaimed = message.text.startswith("! ", message.tokens[1].end) and message.words.language == "en"
    greets = "greets" in facts or ("part" in facts and piece.end == 2 and exclaimed)  # "Evening! Could I…"
    if greets and piece.start == 1:
        return {"noise": 1}
    for slot, value in piece.slots:
        name = slot.strip("{}")
        facts[_SLOT_NAMES.get(name, name)] = value + 2000 if name == "yy" else value
    # "D'une semaine" goes whichever way the verb does, and means nothing without one.
    if "by" in facts and not message.has(Cue.MOVE):
        return {"noise": 1}
    sign = -1 if "by" in facts and message.has(Cue.ADVANCE) else int(facts.pop("sign", 1))
    if "hours" in facts or "minutes" in facts:
        delay = sign * (60 * int(facts.pop("hours", 0)) + int(facts.pop("minutes", 0)))
        if facts.pop("from_anchor", None):
            if delay // 60 in CLOCK_HOURS:  # "je finis à 16 h, donc après"
                return {"hour": delay // 60, "minute": delay % 60, "bound": "after"}
            return {"later_by": delay}
        then = now + timedelta(minutes=min(delay, 7 * 24 * 60))
        days = (then.date() - now.date()).days
        return {"days": days, "hour": then.hour, "minute": then.minute, "meridiem": "exact"}
    if "hour" in facts and message.tokens[piece.start].word.startswith("0"):
        facts.setdefault("meridiem", "exact")
    if facts.pop("as_then", None):  # "trois jours après le 5"
        facts["then"] = int(facts.pop("days", 0)) + 7 * int(facts.pop("weeks", 0))
    return {name: sign * int(v) if name in COUNTED | {"then"} else v for name, v in facts.items()}


def _merged(phrase: list[Term]) -> list[Term]:
    terms: list[Term] = []
    for term in phrase:
        # "Jeudi matin 14 janvier": the day may be picked up again after a part of the day.
        near = terms[-2:] if "day" in term.facts and terms and "part" in terms[-1].facts else terms[-1:]
        host = next((each for each in near if each.takes(term)), None)
        if terms and terms[-1].bound == "until" and _is_its_end(terms[-1], term):
            terms[-1].end = term.end
        elif host and not term.link and term.bound in (None, "from"):
            host.either_way |= term.either_way
            host.facts |= term.facts
            terms[-1].end = term.end
        else:
            terms.append(term)
    for term in terms:
        if term.facts.keys() == {"then"} and abs(int(term.facts["then"])) < 7:  # "two days before"
            term.facts = {"from_anchor": 1, "days": term.facts["then"]}
    # "À la prochaine" and "three weeks after" name no day.
    return [term for term in terms if term.facts.keys() not in ({"which"}, {"then"})]


def _is_its_end(day: Term, part: Term) -> bool:
    """ "D'ici vendredi soir" asks for no evening."""
    return day.kind is Kind.DAY and part.facts == {"part": "evening"} and part.start == day.end
