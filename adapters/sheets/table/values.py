"""The values of the treatment table, as people type them. What is unclear raises `ValueError`."""

import re
from datetime import timedelta

from adapters.sheets.plain import Plain
from adapters.sheets.table.columns import MACHINES, PEOPLE
from domain.cells.look import is_empty
from domain.text import fold, words
from domain.treatment import UNSTATED, Kind, Need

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
_DITTO = re.compile(r"""["'“”„«»′〃↓↑⬇^| ]+|-?(?:id|idem|ditto|dito|same|same as above|pareil)[.-]?""")
_DASH = re.compile(r"[-–—_/∅]*")
_AND = re.compile(r"\s(?:ou|or|et|and|et/ou|and/or)\s|\s[+&]\s", re.IGNORECASE)
_BOTH = re.compile(r"\s*[+&]\s*|\s(?:et|and|avec|with)\s", re.IGNORECASE)
_EITHER = re.compile(r"\b(?:ou|or)\b", re.IGNORECASE)
_NOBODY = re.compile(
    r"aucune?(?: .*)?|sans(?: .*)?|pas d.*|no|no one|nobody|not? (?:needed|required)|none"
    r"|non|neant|nil|rien|personne|n ?a|s o|0|false|faux"
    r"|tous|toutes|all|any|anyone|indifferent|n importe (?:qui|lequel)|peu importe"
)
_CURRENCY = re.compile(r"[€$£]|\b(?:CHF|EUR|GBP|USD|CAD)\b", re.IGNORECASE)


def is_ditto(text: str) -> bool:
    """Narrower than on the grid: in a table a dash means none, and a cross yes."""
    return bool(_DITTO.fullmatch(fold(text)))


def is_dotted(cell: Plain, *, in_hours: bool) -> bool:
    """Whether hours have a fraction that is more likely minutes, as in 1.30."""
    return _fraction(cell, in_hours) not in ("", "5", "25", "75")


def minutes(cell: Plain, *, least: int, in_hours: bool = False, dotted: bool = False) -> int:
    """`dotted`: some value of the column is, which puts even 0.25 in doubt."""
    text = fold(cell.displayed)
    if dotted and _fraction(cell, in_hours):
        raise ValueError(
            f'"{cell.displayed}" may be decimal hours, or hours and minutes: write it as "1h30" or "90 min"'
        )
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
    """A `unit` of 0 is one that the heading gives and that is not counted in days."""
    if _is_blank(text) or fold(text) in _NOTHING:
        return 0
    if not (found := _DAYS.fullmatch(fold(text))) or not (unit or any(found.groups()[1:])):
        raise ValueError(f'"{text}" is not a number of days, weeks or months')
    return int(found[1]) * (1 if found[2] else 7 if found[3] else 30 if found[4] else unit)


def is_yes_or_no(text: str) -> bool:
    return fold(text).rstrip(".") in _YES | _NO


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
    for name in () if anywhere else _listed(text):
        numbered = re.fullmatch(r"(\D+)\d+", listed[-1]) if listed and name.isdecimal() else None
        listed.append(numbered[1] + name if numbered else name)  # "Salle 1 et 2"
    return tuple(listed)


def needs(text: str, heading: str) -> tuple[Need, ...]:
    """ "A ou B" is either and "A et B" both. A bare list of people is a choice; one of machines is not."""
    if fold(text).rstrip(".") in _YES - {"1"}:
        return (Need((heading,), person=False),)  # a tick under "Médecin" names no one
    person = _is_of_people(heading)
    groups: list[tuple[str, ...]] = []
    for part in [] if _is_blank(text) else _BOTH.split(text):
        listed = tuple(name for name in _listed(part) if not _NOBODY.fullmatch(" ".join(words(name))))
        choice = _EITHER.search(part) or (person and part == text)
        groups += [listed] if choice and listed else [(name,) for name in listed]
    return tuple(Need(group, False if _is_a_role(group[0]) else person) for group in groups)


def _is_of_people(heading: str) -> bool | None:
    said = " ".join(words(heading))
    people, machines = bool(PEOPLE.search(said)), bool(MACHINES.search(said))
    return None if people == machines else people


def _is_a_role(name: str) -> bool:
    """ "Infirmière" is kept free like anyone, but is no name to give a patient."""
    return bool(PEOPLE.fullmatch(" ".join(words(name))))


def price(cell: Plain, heading: str) -> str:
    """As the sheet shows it. A bare number takes the currency of its heading."""
    text = cell.text.strip()
    if isinstance(cell.value, float) and (cell.affixes or round(cell.value, 2) != cell.value):
        text = f"{cell.value:.2f}".removesuffix(".00")
    if not re.fullmatch(_NUMBER, text) or not _decimal(text):
        return text
    shown = cell._replace(text=text).displayed
    currency = None if _CURRENCY.search(shown) else _CURRENCY.search(heading)
    return f"{shown} {currency[0].upper()}" if currency and shown.endswith(text) else shown


def deposit(cell: Plain, heading: str) -> str:
    """An amount, or the clinic's words for it."""
    said = fold(cell.text).rstrip(".")
    if _is_blank(cell.text) or said in _NO | _NOTHING or re.fullmatch(r"0+(?:[.,]0+)? ?\D{0,3}", said):
        return ""
    return UNSTATED if said in _YES - {"1"} else price(cell, heading)


def _listed(text: str) -> tuple[str, ...]:
    if not words(text) and not _is_blank(text):
        raise ValueError(f'"{text}" is not a name')
    return names(_AND.sub(",", text))


def _is_blank(text: str) -> bool:
    return is_empty(text) or bool(_DASH.fullmatch(text.strip()))


def _fraction(cell: Plain, in_hours: bool) -> str:
    """The digits after the decimal mark of a number of hours."""
    found = re.fullmatch(r"\d+[.,](\d+) ?(h.*)?", fold(cell.displayed))
    return found[1] if found and (in_hours or found[2]) and int(found[1]) else ""


def _decimal(text: str) -> float:
    return float(text.replace(",", "."))
