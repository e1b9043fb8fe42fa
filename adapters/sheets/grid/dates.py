"""Reading a date label, or a part of one, in any usual French or English spelling."""

import re
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from adapters.sheets.plain import Plain
from domain.cells.clock import CLOCK
from domain.text import fold, words

_WEEKDAYS = (
    "lundi|lun|lu|monday|mon|mo",
    "mardi|mar|ma|tuesday|tues|tue|tu",
    "mercredi|merc|mer|me|wednesday|weds|wed|we",
    "jeudi|jeu|je|thursday|thurs|thur|thu|th",
    "vendredi|vend|ven|ve|friday|fri|fr",
    "samedi|sam|saturday|sat|sa",
    "dimanche|dim|di|sunday|sun|su",
)
_MONTHS = (
    "janvier|january|janv|jan",
    "fevrier|february|fevr|fev|febr|feb",
    "mars|march|mar",
    "avril|april|avr|apr",
    "mai|may",
    "juin|june|jun",
    "juillet|july|juill|juil|jul",
    "aout|august|aou|aug",
    "septembre|september|sept|sep",
    "octobre|october|oct",
    "novembre|november|nov",
    "decembre|december|dec",
)
WEEKDAY = rf"(?<![a-z])(?:{'|'.join(_WEEKDAYS)})(?![a-z])"
MONTH = rf"(?<![a-z])(?:{'|'.join(_MONTHS)})(?![a-z])"
_GAP = r"[ ,./_\-–]{0,3}"
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:er|st|nd|rd|th)?(?![\dh:])"
_YEAR = rf"(?:{_GAP}(?P<year>20\d\d|(?<!- )\d\d)(?![\dh:]| h\b))?"
_BEFORE = rf"(?:(?P<weekday>{WEEKDAY}){_GAP}(?:le |the )?)"
_AFTER = rf"(?:[ ,(\-–]{{1,3}}(?P<after>{WEEKDAY})\.?\)?)?"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_BEFORE}?(?<!\d)(?P<year>20\d\d)[ ./_-](?P<month>\d\d?)[ ./_-]{_DAY}(?: 00:00:00)?{_AFTER}",
        r"^(?P<year>20\d\d)(?P<month>[01]\d)(?P<day>\d\d)$",
        rf"{_BEFORE}?{_DAY}{_GAP}(?:of )?(?P<name>{MONTH})\.?{_YEAR}{_AFTER}",
        # "mar 12/01" is a Tuesday, not the 12th of March.
        rf"{_BEFORE}?(?P<name>{MONTH}){_GAP}{_DAY}(?![./-]\d\d?(?!\d)| \d\d?$){_YEAR}{_AFTER}",
        rf"{_BEFORE}?{_DAY} ?(?P<s>[./_-]) ?(?P<month>\d\d?)"
        rf"(?: ?(?P=s) ?(?P<year>20\d\d|\d\d))?(?![\dh:]){_AFTER}",
        rf"^{_BEFORE}?(?P<day>\d\d) ?(?P<month>[01]\d)(?P<s> ?)(?P<year>20\d\d|\d\d)?$",
        rf"{_BEFORE}?{_DAY} (?P<month>[01]?\d)(?P<s> )(?P<year>20\d\d)(?!\d)",
        rf"{_BEFORE}{_DAY}",
        rf"^{_DAY} (?P<weekday>{WEEKDAY})\.?$",
        rf"^(?P<weekday>{WEEKDAY})\.?$",
        rf"^(?=[a-z]{{6}})(?P<weekday>{WEEKDAY})(?= \(| [-–,] [a-z])",  # "Mardi (fermé)"
    )
]
_SPAN = re.compile(r"\b(?:semaine|sem|week|wk|w/?c|au|to)\b")
_UNTIL = re.compile(
    rf"(?<![\d/.-])(\d\d?)(?:er|st|nd|rd|th)?(?: (?:au|to) | ?[-–] ?)(?:{WEEKDAY}\.? )?\d\d?(?:th|st|nd|rd)?"
    rf"(?= {MONTH}|/\d)"
)
_TITLE = re.compile(r"\b(?:planning|agenda|diary|schedule|rendez|rdv|appointments|date|jour|journee|day)\b")
_STAMP = re.compile(r"\b(?:maj|mise? a jour|modifie|imprime|edite|cree|updated?|printed|created|version)\b")
_LEAD = re.compile(r"le|the|[lmjvsdtwf]\.?")  # an article, or a weekday's initial
_PHONE = re.compile(r"\d([ ./-])(?:\d\d\1){3}\d\d|\d{9}")


class Day(NamedTuple):
    """As much of a date as a label gives."""

    day: int | None = None
    month: int | None = None
    year: int | None = None
    weekday: int | None = None
    swappable: bool = False  # in figures: 01/02 may have its month first
    doubt: str = ""

    def completed_by(self, other: "Day") -> "Day":
        """Two labels for one column, such as "Lundi" over "11/01"."""
        pairs = list(zip(self[:4], other[:4], strict=True))
        if self.swappable != other.swappable and (self.day, self.month) == (other.month, other.day):
            return (other if self.swappable else self)._replace(doubt=self.doubt or other.doubt)
        agree = all(a is None or b is None or a == b for a, b in pairs)
        day, month, year, weekday = (b if a is None else a for a, b in pairs)
        doubt = self.doubt or other.doubt or ("" if agree else "its labels give two different dates")
        return Day(day, month, year, weekday, (self if self.month else other).swappable, doubt)


def read_date(cell: Plain) -> Day | None:
    """The day that a cell stands for. A week's title, or a note that mentions a day, stands for none."""
    if isinstance(moment := cell.value, datetime):
        return Day(moment.day, moment.month, moment.year)
    return _label(cell.text) if cell.value is None and 0 < len(cell.text) <= 120 else None


def announces_stamp(text: str) -> bool:
    """As "Mis à jour le", whose date is in the next cell."""
    plain = fold(text)
    return bool(_STAMP.search(plain) or re.match("aujourd|today", plain)) and not _find(plain)


def fold_in_place(text: str) -> str:
    """Folded letter for letter, so that a match's position holds in the text as typed."""
    return "".join(fold(letter)[:1] or " " for letter in text)


def is_week(text: str) -> bool:
    """As "Semaine du 11/01"."""
    return bool(_SPAN.search(plain := fold(text)) or _UNTIL.search(plain)) and bool(
        (period_in(text) or Day()).day
    )


def weekday_number(text: str) -> int:
    return _number(re.findall(WEEKDAY, text)[0], _WEEKDAYS)


def month_number(name: str) -> int:
    return _number(name, _MONTHS) + 1


def beside_date(text: str) -> str:
    """What a label says besides its date, as typed."""
    typed = " ".join(text.split())
    found = _find(fold_in_place(typed)) if _label(text) or period_in(text) else None
    _, start, end = found or (None, 0, 0)
    before = "" if found and _LEAD.fullmatch(fold(typed[:start])) else typed[:start]
    return trimmed(f"{before} {typed[end:]}")


def trimmed(text: str) -> str:
    """Without the punctuation left at its ends once something is cut out of it."""
    rest = " ".join(text.split()).strip(" -–—_.:,/|()")
    return f"{rest})" if rest.count("(") > rest.count(")") else rest


@lru_cache(maxsize=4096)
def period_in(text: str) -> Day | None:
    """The first day of the week that a title names, else its month or its year."""
    plain = fold(text)
    if _STAMP.search(plain):
        return None
    years = re.findall(r"(?<!\d)20\d\d(?!\d)", plain)
    year = int(years[0]) if len(set(years)) == 1 else None
    found = _find(first := _UNTIL.sub(r"\1", plain))
    if found and found[0].month and (_SPAN.search(plain) or first != plain or _label(text)):
        day = found[0]
        if (until := _UNTIL.search(plain)) and int(until[1]) > int(re.findall(r"\d+", until[0])[-1]):
            # "du 28 au 2 janvier" starts in the month before.
            month = (found[0].month - 2) % 12 + 1
            return Day(day.day, month, year and year - (month == 12))
        return day._replace(year=day.year or (year and year - (day.month == 12 and "jan" in plain)))
    months = [word for word in words(plain) if re.fullmatch(MONTH, word)]
    month_named = _number(months[0], _MONTHS) + 1 if len(months) == 1 and not found else None
    return Day(month=month_named, year=year) if month_named or (year and not found) else None


@lru_cache(maxsize=4096)
def _label(text: str) -> Day | None:
    plain = fold(text.replace("\n", " | ")).strip("| ")
    found = _find(plain.replace(" | ", " , "))
    # "Mardi 12/01, 9am to 1pm" is one day.
    if (
        not found
        or _STAMP.search(plain)
        or _SPAN.search(re.sub(rf"to {CLOCK}", "", plain))
        or _UNTIL.search(plain)
    ):
        return None
    day, start, end = found
    before, after = plain[:start].strip(), plain[end:]
    if (phone := _PHONE.search(plain)) and phone.start() < end:
        return None  # an entry that opens with its number
    if (second := _find(after.strip(" -–|"))) and second[0].month:
        return None
    opens = not words(before) or before[-1] in "-–—:|,/" or _TITLE.search(before)
    set_apart = opens or (day.month and _LEAD.fullmatch(before))
    if not (set_apart or (day.weekday is not None and day.month and len(words(before)) <= 2)):
        return None
    return day


def _find(plain: str) -> tuple[Day, int, int] | None:
    """The earliest date in the text, read in the fullest way."""
    matches = [found for form in _FORMS if (found := form.search(plain))]
    if not matches:
        return None
    found = min(matches, key=lambda each: (each.start(), -each.end()))
    parts = found.groupdict()
    if found[0].startswith("mar") and parts.get("name") == "mar" and not (parts["weekday"] or parts["year"]):
        parts = {"weekday": "mar", "day": parts["day"]}  # "mar. 12", far more often than "Mar 12"
    weekday, name = parts.get("weekday") or parts.get("after"), parts.get("name")
    day, month, year = (int(part) if (part := parts.get(key)) else None for key in ("day", "month", "year"))
    if day is not None and not (0 < day <= 31 and (month is None or (month and min(day, month) <= 12))):
        return None
    read = Day(
        day,
        _number(name, _MONTHS) + 1 if name else month,
        year and 2000 + year % 100,
        _number(weekday, _WEEKDAYS) if weekday else None,
        swappable="s" in parts,
    )
    return read, found.start(), found.end()


def _number(word: str, spellings: tuple[str, ...]) -> int:
    return next(index for index, each in enumerate(spellings) if word in each.split("|"))
