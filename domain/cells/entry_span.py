"""When an entry says that it starts and ends: "9h15", "9h-11h30", "jusqu'à 11h", "(2h)", "x2"."""

import re
from collections.abc import Sequence

from domain.cells.clock import BARE_HOUR, CLOCK, MIDNIGHT, MINUTES, NOON, TO, Span, minutes_of
from domain.cells.label import reference_in
from domain.text import fold, words
from domain.treatment import Treatment

_ANY_HINT = re.compile(
    r"\d ?(?:[h:'’′×]|mi?n|m\b|[ap]\.?m\b|x\b|pers|cr[eé]n|case|slot|peop)|[x×] ?\d|\+ ?\d\d?(?![\d (.])"
    r"|(?<![\d.-])\d\d?[.-]\d\d?(?![\d.])|tout|journ|matin|midi|heure|double|triple|deux|day|noon|morning|hour",
    re.IGNORECASE,
)
# Up to the next punctuation, times after these words are not the appointment's.
_ELSEWHERE = re.compile(
    r"\b(?:joignable|r?appel\w*|dispo\w*|call\w*|reachable|available|etait|was|au lieu d|instead"
    r"|prochain|next|depuis|since)\b[^,;()]*"
)
_RANGE = re.compile(rf"({CLOCK}|{BARE_HOUR}){TO}({CLOCK}|[012]?\d(?![ .:/-]?\d| ?(?:mi?n|')|\w))")
_UNTIL = re.compile(
    rf"(?:\b(?:jusqu.?a|jusque|jsq|until|till?|fin\w*|termine|sort\w*|(?:de)?part|leaves|ends?)"
    rf"(?: ?:| a| at| vers)?|>|→) ?({CLOCK})"
)
_ALL_DAY = re.compile(r"\b(?:la journee|journee (?:enti|compl)|(?:all|whole|full)[ -]day)")
_PARTS = (
    (re.compile(r"(?:^|la )matinee|tout le matin|(?:all|whole) morning"), NOON),
    (re.compile(r"toute? l.apre|(?:all|whole) afternoon"), MIDNIGHT),
    (_ALL_DAY, MIDNIGHT),
)
_HALF_DAY = re.compile(r"(?:demie?|1/2|half(?: a)?)[ -](?:journee|day)")
_SPELLED = {"une": "1", "one": "1", "an": "1", "deux": "2", "two": "2", "trois": "3", "three": "3"}
_NUMERAL = re.compile(rf"\b({'|'.join(_SPELLED)})(?= (?:heure|hour|pers|peop|cren|case|slot))")
_LENGTH = re.compile(
    r"(?<![\d.,:/⁄])(?:(?P<hours>0?[0-6](?:[.,]\d\d?)?) ?(?:heures?|hours?|hrs?|h)"
    rf"(?:(?P<half> ?1[/⁄]2| et demie?)| ?(?P<past>{MINUTES})(?: ?(?:min\w*|mn|m))?)?"
    r"|(?P<minutes>\d{1,3}) ?(?:minutes?|mins?|mn|m(?!\.? [a-z])|['′])"
    r"|(?P<h>0?[0-6]):(?P<m>[0-5]\d)(?! ?[ap]m))"
    r"(?![^\W_])|(?<=\+) ?(?P<more>[1-9][05])(?![\d (.])"
)
_TIMES = re.compile(
    r"(?<![a-z])[x×] ?([23])\b|(?<!\d )\b([23]) ?(?:[x×](?!\w)|pers|people|creneaux|cases|slots)"
    r"|\b(double|triple)\b"
)
_ON_TOP = re.compile(r"\+ ?$|(?:retard|late|plus|extra)(?: de)? $")
_NEAR = 60


def stated_span(text: str, start: int, minutes: int, named: Sequence[Treatment]) -> Span:
    """Of an entry whose cell is at `start`, and which lasts `minutes` unless it says otherwise."""
    if not _ANY_HINT.search(text):
        return start, start + minutes
    lines = _lines(text, named)
    if reference_in(text):  # its clock times may be those of the place that it was moved from
        return start, start + max(minutes, _length(lines, start, minutes))
    starts, ends = [start], []
    for index, line in enumerate(lines):
        ends += [end for part, end in _PARTS if part.search(line)]
        ends += [start + 4 * _NEAR] if _HALF_DAY.search(line) else []
        starts += [0] if _ALL_DAY.search(line) and not named else []
        for found in _RANGE.finditer(line):
            first = minutes_of(found[1])
            if abs(first - start) <= _NEAR or not (found[1].isdigit() or found[2].isdigit()):
                starts.append(first)
                ends.append(minutes_of(found[2], first))
                line = line.replace(found[0], "|")
        ends += [minutes_of(clock, start) for clock in _UNTIL.findall(line)]
        lines[index] = _UNTIL.sub("|", line)
    length = _length(lines, start, minutes)
    rest = (_LENGTH.sub(lambda each: "|" if _minutes(each, start) else each[0], line) for line in lines)
    clocks = (minutes_of(clock) for line in rest for clock in re.findall(CLOCK, line))
    starts += [clock for clock in clocks if start - 2 * _NEAR <= clock < MIDNIGHT]
    ends = [end for end in ends if start < end <= MIDNIGHT]
    if not named and (length or ends):
        minutes = 0  # it was only a guess
    return min(starts), max([*ends, max(starts) + max(length, minutes)])


def names_an_end(text: str, span: Span) -> bool:
    """As "fin 11h", typed in the cell where that time falls."""
    found = _UNTIL.fullmatch(fold(text))
    return bool(found and "part" not in found[0] and span[0] <= minutes_of(found[1]) <= span[1])


def _lines(text: str, named: Sequence[Treatment]) -> list[str]:
    """Folded, less the names of treatments: the table says how long a "Massage 1h" lasts."""
    names = [r"\W*".join(words(name)) for each in named for name in (each.name, *each.other_names)]
    lines = (_NUMERAL.sub(lambda found: _SPELLED[found[1]], fold(line)) for line in text.splitlines())
    lines = (_ELSEWHERE.sub("|", line) for line in lines)
    return [re.sub(rf"\b(?:{'|'.join(names)})\b", "_ ", line) if names else line for line in lines]


def _length(lines: Sequence[str], start: int, usual: int) -> int:
    """Zero if no line gives one. Lengths add up only across a plus sign."""
    longest = 0
    for line in lines:
        total = 0
        for found in _LENGTH.finditer(line):
            before, after, minutes = line[: found.start()], line[found.end() :], _minutes(found, start)
            if _ON_TOP.search(before) or after.startswith((" de retard", " late", " de plus", " en plus")):
                total = (total or usual) + minutes
            elif not after.startswith((" avant", " before", " early")):
                total = total + minutes if total and "+" in before else max(total, minutes)
        if times := _TIMES.search(line):
            total = (total or usual) * (3 if times[0].strip("x× ").startswith(("3", "triple")) else 2)
        longest = max(longest, total)
    return longest


def _minutes(length: re.Match[str], start: int) -> int:
    if length["h"]:  # "2:15" in the row of two o'clock is a time
        is_time = abs(minutes_of(length[0]) - start) < _NEAR
        return 0 if is_time else int(length["h"]) * 60 + int(length["m"])
    hours = float((length["hours"] or "0").replace(",", ".")) + 0.5 * bool(length["half"])
    hours += 1 / 5 if re.search(r"[.,]30", length["hours"] or "") else 0  # "1.30h" is an hour and a half
    return round(hours * 60) + int(length["past"] or length["minutes"] or length["more"] or 0)
