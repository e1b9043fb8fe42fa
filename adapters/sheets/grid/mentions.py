"""The days that a sentence names: "du 12 au 14 janvier", "jusqu'à jeudi", "le mercredi", "cette semaine"."""

import re
from collections.abc import Collection, Iterator
from datetime import date, timedelta
from itertools import islice
from typing import NamedTuple

from adapters.sheets.grid.dates import MONTH, WEEKDAY, month_number, weekday_number
from domain.text import fold

_WEEKDAY = rf"(?=[a-z]{{3}})(?!mon [a-z]{{3}}){WEEKDAY}"  # "ma", "je" and "mon" are words too
_NUMBER = r"(?<![\d:./])[0-3]?\d(?:er|st|nd|rd|th)?(?![\w:]| ?(?:h|min|[ap]m|%|€)(?![a-z])|\.\d)"
_FULL = rf"{_NUMBER}(?: (?:of )?{MONTH}\.?(?: 20\d\d)?|/[01]?\d(?:/(?:20)?\d\d)?(?![\dh]))"
_SURE = rf"(?:(?:{_WEEKDAY}\.? )?{_FULL}|{_WEEKDAY}(?:\.? {_NUMBER}(?! ?[-a] ?\d\d? ?[h:]))?)"
_ANY = rf"(?:{_SURE}|{_NUMBER})"
_TO = r"(?: (?:au|a|to|till|until|jusqu.?au?) | ?(?:->|[-–—→]) ?)"
_AND = r"(?:,| et| and| &) "
_MENTION = re.compile(
    "|".join(
        (
            rf"(?P<week>\b(?:semaine|sem\.?|week|w/?c)(?: \d\d?\b)?\W*(?:du|of|commencing|beginning)? ?)?"
            rf"(?:\b(?:du|from) (?=\d\d? au )(?P<bare>{_NUMBER}) au (?P<bare_last>{_NUMBER})(?! {MONTH}|/)"
            rf"|(?P<first>{_ANY}){_TO}(?P<last>{_SURE})|(?P<named>{_SURE}){_TO}(?P<named_last>{_NUMBER})"
            rf"|(?P<one>{_SURE}))",
            rf"\b(?:jusqu.?(?:au|a)|until|till) (?:the )?(?P<until>{_ANY})",
            rf"\b(?:retour|revient|reprise|reprend|reouverture|back|returns|reopens)"
            rf" (?:le |on )?(?P<back>{_ANY})",
            rf"\b(?:a partir d[ue]|a compter du|des(?: le)?|depuis(?: le)?) (?P<since>{_ANY})",
            rf"\bfrom (?!{_ANY}{_TO})(?P<from>{_SURE})",
            rf"(?:\b(?:les?|the) |(?={_NUMBER}(?:{_AND}{_NUMBER})*{_AND}(?:le )?{_FULL}))"
            rf"(?!{_SURE}|{_ANY}{_TO}{_SURE})(?P<number>{_NUMBER})",
            rf"\b(?:en|in|tout|mois d[e']) ?(?P<month>{MONTH})",
            r"\b(?P<next_week>semaine prochaine|next week)",
            r"\b(?P<this_week>(?:cette|la|this|all|the) (?:semaine|week)|^(?:semaine|week))\b"
            r"(?! du| of| \d| comm)",
            rf"(?P<period>\b(?:semaine|sem|week|wk|s)\.? ?\d\d?\b|{MONTH}|\b20\d\d\b)",
        )
    )
)
_REWRITTEN = (
    (re.compile(r"\b(20\d\d)-(\d\d)-(\d\d)\b"), r"\3/\2/\1"),
    (re.compile(r"(?<![\d.-])(\d\d?)([.-])(\d\d)\2((?:20)?\d\d)(?![.-]?\d)"), r"\1/\3/\4"),
    (re.compile(r"(?<![\d.])(\d\d?)\.(0[1-46-9]|1[12])(?![.\d])"), r"\1/\2"),
    (
        re.compile(
            rf"(?<!\d )(?<!\d[a-z]{{2}} )(?<!of )(?!mar\b)({MONTH})\.? ({_NUMBER}(?: ?[-–] ?{_NUMBER})?)(?!/)"
        ),
        r"\2 \1",
    ),
    (re.compile(r"(di|day|che)s\b"), r"\1"),
)
_YEAR, _AHEAD = 366, 10  # days


class Mentions(NamedTuple):
    rest: str  # the sentence without them, folded
    spans: tuple[tuple[date, date], ...] = ()
    weekdays: frozenset[int] = frozenset()

    @property
    def any(self) -> bool:
        return bool(self.spans or self.weekdays)

    def among(self, days: Collection[date], near: Collection[date]) -> set[date]:
        """A date is one of all `days`. A weekday alone is one of those `near` the sentence."""
        dated = {day for first, last in self.spans for day in days if first <= day <= last}
        return dated | {day for day in near if day.weekday() in self.weekdays}


def find_mentions(text: str, anchor: date, month_first: bool = False) -> Mentions:
    """`anchor` is the first day that the sentence stands by."""
    plain = fold(text)
    if month_first:
        plain = re.sub(r"(?<![\d/])(\d\d?)/(\d\d?)(?!\d)", r"\2/\1", plain)
    for pattern, replacement in _REWRITTEN:
        plain = pattern.sub(replacement, plain)
    spans: list[tuple[date, date]] = []
    weeks: list[tuple[date, date]] = []  # a title's, which count only if it names no other day
    weekdays: set[int] = set()

    def take(found: re.Match[str]) -> str:
        kind = found.lastgroup or ""
        said, first = found[kind], found["first"] or found["named"] or found["bare"]
        if (first or kind == "one") and not re.search(r"\d", found[0]):
            start, end = weekday_number(first or said), weekday_number(said)
            weekdays.update((start + ahead) % 7 for ahead in range((end - start) % 7 + 1))
        elif span := _range(first, said, anchor) if first else _span(kind, said, anchor, bool(found["week"])):
            (weeks if found["week"] else spans).append(span)
        elif kind != "period":
            return " ? "  # a date that does not exist
        return " absent " if kind == "back" else " "

    rest = _MENTION.sub(take, plain)
    return Mentions(rest, tuple(spans if spans or weekdays else weeks), frozenset(weekdays))


def _range(first: str, last: str, anchor: date) -> tuple[date, date] | None:
    if re.search(rf"/|\d.*{MONTH}", first) or not re.search(r"\d", last):
        start = _day(first, anchor)
        end = start and _day(last, start, way=1)
    else:
        end = _day(last, anchor)
        start = end and _day(first, end, way=-1)
    return (start, end) if start and end else None


def _span(kind: str, said: str, anchor: date, week: bool) -> tuple[date, date] | None:
    if kind.endswith("_week"):
        monday = anchor + timedelta(7 * (kind == "next_week") - anchor.weekday())
        return monday, monday + timedelta(6)
    if kind == "month":
        middle = _day(f"15 {said}", anchor)
        return (
            (middle.replace(day=1), (middle + timedelta(20)).replace(day=1) - timedelta(1))
            if middle
            else None
        )
    ends = kind in ("until", "back")
    day = None if kind == "period" else _day(said, anchor, way=int(not re.search(r"\d", said)))
    if day is None:
        return None
    if ends:
        return min(anchor, day - timedelta(1)), day - timedelta(kind == "back")
    return day, date.max if kind in ("since", "from") else day + timedelta(6 * week)


def _day(said: str, anchor: date, way: int = 0) -> date | None:
    """The nearest that fits: on either side of the anchor, or only one `way`."""
    figures = [int(each) for each in re.findall(r"\d+", said)]
    if named := re.search(rf"\d.*?({MONTH})", said):
        figures.insert(1, month_number(named[1]))
    if len(figures) == 3:
        try:
            return date(2000 + figures[2] % 100, figures[1], figures[0])
        except ValueError:
            return None
    if len(figures) == 1 and not way:  # the anchor is the first of the days that are meant
        anchor += timedelta(_AHEAD)
    steps = (side * away for away in range(_YEAR) for side in ((way,) if way else (1, -1)))
    days: Iterator[date] = (anchor + timedelta(step) for step in steps)
    if not figures:
        return next(day for day in days if day.weekday() == weekday_number(said))
    days = (day for day in days if [day.day, day.month][: len(figures)] == figures)
    nearest = list(islice(days, 3 if len(figures) == 1 and re.match(WEEKDAY, said) else 1))
    return next(
        (day for day in nearest if nearest[1:] and day.weekday() == weekday_number(said)),
        nearest[0] if nearest else None,
    )
