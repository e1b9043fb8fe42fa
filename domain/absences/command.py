"""Reading `/absent WHO WHEN`. Whatever could close the wrong time is refused."""

import re
from dataclasses import replace
from datetime import date, datetime
from enum import StrEnum

from domain.absences.absence import Period
from domain.intent import Doubt
from domain.planning.resources import Resources
from domain.schedule import Schedule
from domain.text import mentions, words
from domain.times.resolve import resolve
from domain.times.wanted import ANY_DAY, DAY, Days, Fit, Hours, Option
from domain.treatment import without_title
from domain.wish import Part, Wish

_WORD = re.compile(r"[^\W_]+")
_CLINIC = {
    *("cabinet", "clinique", "centre", "tous", "tout", "tout le monde", "ferme", "fermeture"),
    *("clinic", "practice", "all", "everyone", "closed"),
}
_BETWEEN = {"et", "and", "le", "la", "l", "the"}
_LONGEST_NAME = 5  # words
# At a desk, the morning and the afternoon are the two halves of the day.
_LUNCH = 13 * 60
_HALVES = {Part.MORNING: Hours(0, _LUNCH), Part.AFTERNOON: Hours(_LUNCH, DAY)}


class Unclear(StrEnum):
    WHO = "who"
    WHEN = "when"
    PAST = "past"


def who_can_be_absent(schedule: Schedule) -> list[str]:
    resources = Resources.of(schedule)
    needs = (need for each in schedule.table for need in resources.demand((each.code,)).needs)
    return list(dict.fromkeys([*resources.holders.values(), *(n for need in needs for n in need.any_of)]))


def split_who(text: str, schedule: Schedule) -> tuple[tuple[str, ...], str] | Unclear:
    """The names that open the text, none for the whole clinic, and the rest of it."""
    known, who, rest = who_can_be_absent(schedule), list[str](), text
    while tokens := list(_WORD.finditer(text))[:_LONGEST_NAME]:
        heads = [(text[: token.end()], text[token.end() :]) for token in reversed(tokens)]
        if found := next(((name, tail) for head, tail in heads if (name := _named(head, known))), None):
            who.append(found[0])
            text = rest = found[1]
        elif not who and (tails := [tail for head, tail in heads if " ".join(words(head)) in _CLINIC]):
            # "Cabinet 9" is a room that the grid does not have, never the whole clinic from the 9th.
            numbered = re.match(r"\s*\d\b(?![/.-]\d)", tails[0]) and any(
                words(name)[:1] == words(text)[:1] for name in known
            )
            return Unclear.WHO if numbered else ((), tails[0])
        elif " ".join(words(heads[-1][0])) in _BETWEEN:
            text = heads[-1][1]
        else:
            break
    # Another name must not pass for part of the date: "Marie et Tomas demain", "Marie lundi, Thomas mardi".
    another = words(rest)[:1] in (("et",), ("and",)) or any(mentions(rest, name) for name in known)
    return (tuple(dict.fromkeys(who)), rest) if who and not another else Unclear.WHO


def _named(said: str, known: list[str]) -> str | None:
    """In full, or by a first name or surname that is one person's alone."""
    key = without_title(said)
    whole = [name for name in known if without_title(name) == key]
    part = [name for name in known if key in map(words, name.split()) and key[0].isalpha()] if key else []
    found = whole or part
    return found[0] if len(found) == 1 and words(said)[-1:] == key[-1:] else None


def periods_of(wish: Wish, now: datetime, last_day: date) -> tuple[Period, ...] | Unclear:
    """Hours with no day are today's. With no last day, it runs to the end of the grid."""
    options: list[Option] = []
    for when in wish.options:
        wanted = resolve(Wish.of(when), now, focus=now.date())  # so "lundi" may be today
        if isinstance(wanted, Doubt):
            return Unclear.PAST if wanted is Doubt.PAST else Unclear.WHEN
        option, *others = wanted.options
        if others or option.hours.fit in (Fit.AT, Fit.AROUND):
            return Unclear.WHEN  # "jeudi prochain" may be two days, and "à 14h" has no end
        hours = (
            _HALVES.get(when.part, option.hours)
            if when.part and option.hours.fit is Fit.PART
            else option.hours
        )
        options.append(Option(Days(now.date(), now.date()) if option.days == ANY_DAY else option.days, hours))
    whole = resolve(Wish(excluded=wish.excluded), now)
    if not options or isinstance(whole, Doubt):
        return Unclear.WHEN
    # From midnight, so that the card says "today" and not "from 7:42".
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    windows = replace(whole, options=tuple(options)).windows(midnight, max(0, (last_day - now.date()).days))
    return tuple(each for each in windows if each[1] > now) or Unclear.PAST
