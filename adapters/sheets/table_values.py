"""The values of the treatment table, as people type them. What is unclear raises `ValueError`."""

import re
from datetime import timedelta

from adapters.sheets.plain import Plain
from domain.text import fold, words
from domain.treatment import Kind

_NUMBER = r"\d+(?:[.,]\d+)?"
_MINUTE = r"(?:minutes?|mins?|mns?|m|'|′|´)\.?"
_HOURS = re.compile(
    rf"({_NUMBER}) ?(?:heures?|hours?|hrs?|h|:)(?: ?(?:et |and )?([0-5]?\d)(?::00)? ?(?:{_MINUTE})?)?"
)
_MINUTES = re.compile(rf"({_NUMBER}) ?({_MINUTE})?")
_DAYS = re.compile(
    r"(\d+)(?:[.,]0+)? ?(?:(j|jours?|d|days?)|(s|sem|semaines?|w|wks?|weeks?)|(mois|months?))?\.?"
)
_NOTHING = {"aucun", "aucune", "sans", "none", "no", "non", "neant", "nil"}
_YES = {"oui", "o", "yes", "y", "x", "vrai", "true", "1", "ok", "✓", "✔", "☑", "obligatoire", "required"}
_NO = {"non", "n", "no", "faux", "false", "0", "✗", "✘", "☐"}
_LONGEST = 12 * 60


def minutes(cell: Plain, *, least: int, in_hours: bool = False) -> int:
    text = fold(cell.text)
    if not text:
        raise ValueError("is blank")
    if isinstance(cell.value, timedelta):
        amount = cell.value.total_seconds() / 60
    elif text in _NOTHING:
        amount = 0
    elif found := _HOURS.fullmatch(text):
        amount = _decimal(found[1]) * 60 + int(found[2] or 0)
    elif found := _MINUTES.fullmatch(text):
        amount = _decimal(found[1]) * (60 if in_hours and not found[2] else 1)
        if not found[2] and not in_hours and least and 0 < amount < 5:
            raise ValueError(f'"{cell.text}" may be hours or minutes: write its unit')
    else:
        raise ValueError(f'"{cell.text}" is not a length of time such as "45 min" or "1h15"')
    if abs(amount - round(amount)) > 0.05 or not least <= amount <= _LONGEST:
        raise ValueError(f'"{cell.text}" is not a whole number of minutes from {least} to {_LONGEST}')
    return round(amount)


def days(text: str, *, unit: int = 1) -> int:
    if not words(text) or fold(text) in _NOTHING:
        return 0
    if not (found := _DAYS.fullmatch(fold(text))):
        raise ValueError(f'"{text}" is not a number of days, weeks or months')
    return int(found[1]) * (1 if found[2] else 7 if found[3] else 30 if found[4] else unit)


def yes(text: str, *, blank: bool) -> bool:
    said = fold(text).rstrip(".")
    if said and said not in _YES | _NO:
        raise ValueError(f'"{text}" is neither yes nor no')
    return said in _YES if said else blank


def kind(text: str) -> Kind:
    said = " ".join(words(text))
    if re.search(r"\b(?:suivis?|follow ?ups?|controles?|review)\b", said):
        return Kind.FOLLOW_UP
    return Kind.CONSULTATION if re.search(r"\b(?:consult\w*|bilan)\b", said) else Kind.TREATMENT


def names(text: str) -> tuple[str, ...]:
    parts = (" ".join(part.split()) for part in re.split(r"[,;\n|]|(?<!\b\w)/|/(?!\w\b)", text))
    return tuple(part for part in parts if words(part))


def rooms(text: str) -> tuple[str, ...]:
    anywhere = re.fullmatch(
        r"tou(?:te)?s(?: les salles| salles)?|partout|all(?: rooms)?|any(?:where)?", fold(text)
    )
    listed: list[str] = []
    for name in () if anywhere else names(re.sub(r"\s(?:ou|or|et|and|\+|&)\s", ",", text)):
        numbered = re.fullmatch(r"(\D+)\d+", listed[-1]) if listed and name.isdecimal() else None
        listed.append(numbered[1] + name if numbered else name)  # "Salle 1 et 2"
    return tuple(listed)


def _decimal(text: str) -> float:
    return float(text.replace(",", "."))
