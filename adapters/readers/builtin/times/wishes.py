"""Puts the terms of one role together into possibilities: which hours go with which days."""

from collections.abc import Sequence
from datetime import time
from itertools import groupby, pairwise, takewhile
from typing import Any

from pydantic import TypeAdapter

from adapters.readers.builtin.times.terms import Kind, Term, Value
from domain.copying import replace
from domain.times.resolve import PARTS
from domain.wish import Day, Part, When

Fields = dict[str, Any]  # of a `When`

MOST_TERMS = 24  # beyond this it is not a wish, and the combinations would multiply
_DAY = TypeAdapter(Day)
_DAY_FIELDS = {"after": "after", "since": "since", "before": "before", "until": "until"}
_HOUR_FIELDS = {
    "after": "earliest",
    "since": "earliest",
    "before": "latest",
    "until": "latest",
    "about": "around",
}
_FRAME = frozenset({"weeks", "months", "month", "year", "span", "section", "from_anchor"})
_MORNINGS = (Part.EARLY_MORNING, Part.MORNING, Part.MID_MORNING)
_AFTER_NOON = (Part.AFTERNOON, Part.LATE_AFTERNOON, Part.END_OF_DAY, Part.EVENING)
LAST_BARE_AFTERNOON_HOUR = 7  # nobody asks a clinic for three in the morning


def possibilities(said: Sequence[Term]) -> tuple[When, ...]:
    terms = [replace(term, facts=dict(term.facts)) for term in said[:MOST_TERMS]]
    if parts := _narrowed_again(terms):
        return tuple(dict.fromkeys(when for part in parts for when in possibilities(part)))
    terms = _same_day_of_a_week(terms)
    _mirror(terms)
    _share(terms)
    terms = _framed(_ranged(_dated_by_month(terms)))
    if any(term.facts.keys() & {"day", "days"} and not (term.bound or term.relative) for term in terms):
        # Beside a date, "un samedi" or "une semaine plus tard" describes it and asks for no other.
        terms = [term for term in terms if term.link or not (_is_habit(term) or "from_anchor" in term.facts)]
    groups: list[dict[Kind, list[Term]]] = [{}]
    for kind, each in groupby(terms, key=lambda term: term.kind):
        run = list(each)
        if _is_another_choice(run, groups[-1]):
            groups.append({kind: run})
        elif kind not in groups[-1]:
            groups[-1][kind] = run
        elif _narrows(run, groups[-1][kind], last=run[-1] is terms[-1]):
            groups[-1][kind] += run
        else:
            groups.append({kind: run})
    whens = (
        _when(days | hours)
        for group in groups
        if group
        for days in _alternatives(group.get(Kind.DAY, []))
        for hours in _alternatives(group.get(Kind.HOUR, []))
    )
    return tuple(dict.fromkeys(whens))


def _is_another_choice(run: list[Term], earlier: dict[Kind, list[Term]]) -> bool:
    """ "Le matin ou le vendredi" is not Friday morning, nor "le samedi ou le soir" Saturday evening."""
    if run[0].link != "or" or len(earlier) != 1 or run[0].kind in earlier:
        return False
    if Kind.HOUR in earlier:
        return not earlier[Kind.HOUR][-1].bound
    return all(term.link != "or" for term in run[1:])  # "jeudi, soit 10 h soit 15 h"


def _same_day_of_a_week(terms: list[Term]) -> list[Term]:
    """In "même jour la semaine d'après", the same day is a weekday."""
    weeks = (term for term in terms if "weeks" in term.facts)
    week = next((term for term in weeks if term.facts.get("span") == "week" or term.relative), None)
    others = [term for term in terms if term.facts != {"days": 0, "from_anchor": 1} or term.link]
    if not week or others == terms:
        return terms
    if week.relative:
        week.facts = {"days": 7 * int(week.facts["weeks"]), "from_anchor": 1}
    return others


def _is_habit(term: Term) -> bool:
    return term.facts.get("which") == "every" and term.facts.keys() == {"weekday", "which"}


def _is_any_such_day(term: Term) -> bool:
    return term.facts.keys() == {"weekday"} or _is_habit(term)


def _narrows(run: list[Term], earlier: list[Term], last: bool) -> bool:
    """Whether these terms add to the possibility under way, as in "le matin, jeudi, vers 10 h"."""
    if run[0].link in ("or", "and"):
        return False
    if run[0].kind is Kind.HOUR:
        return last
    return last and (run[0].bound in _DAY_FIELDS or all(term.bound in _DAY_FIELDS for term in earlier))


def _narrowed_again(terms: list[Term]) -> tuple[list[Term], list[Term]] | None:
    """In "mardi ou jeudi, mais jeudi pas avant 15 h", the hour is Thursday's alone."""
    days = list(takewhile(lambda term: term.kind is Kind.DAY and not term.bound, terms))
    others = [term for term in days[:-1] if term.facts != days[-1].facts]
    restated = others and len(others) < len(days) - 1 and len(days) < len(terms)
    return (others, terms[len(days) - 1 :]) if restated else None


def _mirror(terms: list[Term]) -> None:
    """In "mercredi 10 h ou 15 h jeudi", the second hour goes with the day that follows it."""
    if len(terms) >= 4 and [term.kind for term in terms[-4:]] == [Kind.DAY, Kind.HOUR, Kind.HOUR, Kind.DAY]:
        hour, day = terms[-2:]
        if hour.link == "or" and not (day.link or day.bound) and day.start == hour.end:
            terms[-2:] = replace(day, link="or"), replace(hour, link=None)


def _share(terms: list[Term]) -> None:
    """What is said once for a pair holds for both: "le 12 ou le 13 mars", "2 or 3 pm"."""
    days = [term for term in terms if "day" in term.facts]
    for first, second in reversed(list(pairwise(days))):
        if "month" in second.facts and int(first.facts["day"]) < int(second.facts["day"]):
            first.facts.setdefault("month", second.facts["month"])
    for first, second in pairwise(days):
        if "month" in first.facts and "month" not in second.facts:
            # "Du 28 mars au 2" ends in April, but "avant Noël, le 21" is in December.
            wraps = int(second.facts["day"]) < int(first.facts["day"]) and first.bound not in (
                "before",
                "until",
            )
            second.facts["month"] = (int(first.facts["month"]) + wraps - 1) % 12 + 1
    for first, second in pairwise(terms):
        if not second.link:
            continue
        if first.bound == "about" and second.link == "or" and first.kind is second.kind:
            second.bound = second.bound or "about"
        if "hour" in first.facts and "hour" in second.facts and "meridiem" in second.facts:
            if int(first.facts["hour"]) % 12 <= int(second.facts["hour"]) % 12:
                first.facts.setdefault("meridiem", second.facts["meridiem"])
        elif _is_any_such_day(first) and second.facts.keys() >= {"weekday"}:
            shared = second.facts.keys() & ({"which"} if "day" in second.facts else _FRAME | {"which"})
            first.facts |= {name: second.facts[name] for name in shared}
        elif "weekday" in first.facts and _is_any_such_day(second) and "day" not in first.facts:
            second.facts |= {name: first.facts[name] for name in first.facts.keys() & (_FRAME | {"which"})}


def _dated_by_month(terms: list[Term]) -> list[Term]:
    """In "mi-octobre, du 13 au 15", the month only says which days those are."""
    wide = [term for term in terms if not term.bound and term.facts.get("which", "every") == "every"]
    months = [term for term in wide if term.facts.keys() - {"section", "which", "weekday"} == {"month"}]
    days = [term for term in terms if "day" in term.facts]
    if len(months) != 1 or not days or days[0].link == "or" or months[0].link == "or":
        return terms
    if any(
        day.facts.setdefault("month", months[0].facts["month"]) != months[0].facts["month"] for day in days
    ):
        return terms
    limits_only = all(day.bound in _DAY_FIELDS for day in days)
    return terms if limits_only else [term for term in terms if term is not months[0]]


def _ranged(terms: list[Term]) -> list[Term]:
    ranged = terms[:1]
    for first, second in pairwise(terms):
        joined = second.link == "to" or (second.link == "and" and first.bound == "between")
        joined |= second.bound == "until" and first.bound in ("from", "since", None) and not second.link
        joined &= not (_is_habit(first) and "weekday" not in second.facts)  # "les mardis jusqu'à fin mars"
        # "15h 17h": two hours with nothing between them are the ends of a stretch.
        bare = all(t.facts.keys() >= {"hour"} and not t.bound for t in (first, second)) and not second.link
        joined |= bare and first.end == second.start and len(terms) <= 3 and second.end - second.start <= 2
        if joined and first.kind is second.kind and "part" not in first.facts.keys() - second.facts.keys():
            if "weekday" in first.facts and "weekday" in second.facts and "day" not in first.facts:
                start, stop = int(first.facts["weekday"]), int(second.facts["weekday"])
                if start < stop and "day" not in second.facts:
                    first.bound = None
                    weekdays = range(start + 1, stop + 1)
                    ranged += [
                        replace(first, facts=first.facts | {"weekday": n}, link="or") for n in weekdays
                    ]
                    continue
            first.bound, second.bound, second.link = "since", "until", None
        ranged.append(second)
    for term in ranged:
        term.bound = "since" if term.bound == "from" else term.bound
    return ranged


def _framed(terms: list[Term]) -> list[Term]:
    """A week or month named apart holds the days named: "la semaine prochaine, mardi ou jeudi"."""
    days = [term for term in terms if term.kind is Kind.DAY]
    frames = [term for term in days if _is_frame(term)]
    inner = [term for term in days if not _is_frame(term) and term.bound not in _DAY_FIELDS]
    offered_apart = any(b.link == "or" and _is_frame(a) != _is_frame(b) for a, b in pairwise(days))
    if not frames or not inner or offered_apart:
        return terms
    framed = []
    for term in terms:
        if term in inner and not term.facts.keys() & (_FRAME | {"days", "then"}):
            own = {name: value for name, value in term.facts.items() if name != "which"}
            nearest = [frame for frame in frames if frame.start < term.start][-1:] or frames[:1]
            for frame in frames if all(f.link for f in frames[1:]) else nearest:
                dated = "day" in own and ("day" in frame.facts or frame.facts.get("span") != "month")
                month = {name: frame.facts[name] for name in frame.facts.keys() & {"month"}}
                framed.append(replace(term, facts=(month if dated else frame.facts) | own))
        elif term not in frames:
            framed.append(term)
    return framed


def _is_frame(term: Term) -> bool:
    facts = term.facts
    wide = "span" in facts or ("day" not in facts and bool(facts.keys() & {"month", "weeks", "months"}))
    return wide and "weekday" not in facts and term.bound not in _DAY_FIELDS


def _alternatives(run: list[Term]) -> list[Fields]:
    found: list[Fields] = [{}]
    for term in run:
        fields, current = _fields(term), found[-1]
        clash = _slots(fields) & _slots(current)
        if current and (term.link == "or" or (term.link == "and" and _apart(current, fields))):
            # "À partir du 18, le mardi ou le jeudi": the limit holds for both.
            limits = current.keys() & _DAY_FIELDS.keys() if "day" in current and "day" in fields else set()
            found.append({name: current[name] for name in limits} | fields)
        elif not clash:
            for alternative in found:
                # "Le matin jusqu'à 11 h ou le soir après 17 h": a choice with its own hours takes no others.
                whole = alternative is not current and alternative.keys() & {"at", *_HOUR_FIELDS.values()}
                alternative |= {} if whole or _slots(fields) & _slots(alternative) else fields
        elif clash & {"at", "day", "part"} or current.keys() >= {"earliest", "latest"} or "until" in current:
            found.append(fields)
        else:
            current |= fields | _tighter(current, fields)
    return found


def _tighter(current: Fields, fields: Fields) -> Fields:
    """Of an hour's limit said twice: "après 16 h, je finis à 15 h 30"."""
    return {
        name: pick(current[name], fields[name], key=lambda facts: _clock(facts, None))
        for name, pick in (("earliest", max), ("latest", min))
        if name in current and name in fields
    }


def _apart(current: Fields, fields: Fields) -> bool:
    """Two times, as in "avant 10 h et après 17 h", or one: "après 10 h et avant midi"."""
    if "latest" in current and "earliest" in fields:
        return _clock(current["latest"], None) <= _clock(fields["earliest"], None)
    return "part" in current or "part" in fields or "day" in fields


def _slots(fields: Fields) -> set[str]:
    return {"at" if name == "around" else name for name in fields}


def _fields(term: Term) -> Fields:
    if term.kind is Kind.DAY:
        facts: Fields = term.facts | (
            {"about": True} if term.bound == "about" and "day" in term.facts else {}
        )
        if facts.get("which") == "every" and (facts.keys() - {"weekday", "which", "span"} or term.bound):
            del facts["which"]  # "le mardi 12" is one Tuesday
        return {_DAY_FIELDS.get(term.bound or "", "day"): _DAY.validate_python(facts)}
    fields: Fields = {name: term.facts[name] for name in term.facts.keys() & {"part", "later_by"}}
    if fields.get("part") == "whole":  # "toute la journée" only keeps other hours off its day
        del fields["part"]
    if "hour" not in term.facts and "part" in fields and term.bound in ("after", "before"):
        # "Après la pause déjeuner" is not during it.
        start, end = PARTS[Part(fields.pop("part"))]
        hour, minute = divmod(int(60 * (end if term.bound == "after" else start)), 60)
        fields[_HOUR_FIELDS[term.bound]] = {"hour": hour, "minute": minute, "meridiem": "exact"}
    elif "hour" in term.facts and "part" in fields and term.bound in _DAY_FIELDS:
        # In "après 3 h de l'après-midi" the part of the day only says which three o'clock.
        clock = _clock(term.facts, Part(fields.pop("part")))
        fields[_HOUR_FIELDS[term.bound]] = {"hour": clock.hour, "minute": clock.minute, "meridiem": "exact"}
    elif "hour" in term.facts:
        fields[_HOUR_FIELDS.get(term.bound or "", "at")] = term.facts
    return fields


def _when(fields: Fields) -> When:
    part = Part(fields["part"]) if "part" in fields else None
    clocks = {name: _clock(fields[name], part) for name in fields.keys() & {"at", *_HOUR_FIELDS.values()}}
    # "After 4pm but before 11am" stays a contradiction.
    spelt_out = all(fields.get(name, {}).get("meridiem") in ("am", "pm") for name in ("earliest", "latest"))
    if (
        "earliest" in clocks
        and "latest" in clocks
        and clocks["latest"] < clocks["earliest"]
        and not spelt_out
    ):
        if clocks["earliest"].hour == 12 + fields["earliest"]["hour"] >= 18 and clocks["latest"].hour > 8:
            clocks["earliest"] = clocks["earliest"].replace(hour=fields["earliest"]["hour"])  # "7 to 9"
        elif clocks["latest"].hour < 10:
            clocks["latest"] = clocks["latest"].replace(hour=clocks["latest"].hour + 12)  # "5 to 8"
    settled: Fields = {**fields, **clocks, "part": part}
    return When(**settled)


def _clock(facts: dict[str, Value], part: Part | None) -> time:
    hour, meridiem = int(facts["hour"]), facts.get("meridiem")
    if meridiem is None and part not in _MORNINGS:
        meridiem = "pm" if hour <= LAST_BARE_AFTERNOON_HOUR or part in _AFTER_NOON else None
    hour += 12 if meridiem == "pm" and 0 < hour < 12 else 0
    minutes = 60 * hour + int(facts.get("minute", 0)) * (-1 if "minus" in facts else 1)
    return time(*divmod(minutes % (24 * 60), 60))
