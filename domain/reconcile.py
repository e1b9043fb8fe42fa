"""Comparing the treatment table, line by line, with another copy of it."""

from typing import NamedTuple

from rapidfuzz import fuzz, process

from domain.text import fold, words
from domain.treatment import Table, Treatment

_NEAR = 75  # out of 100


class Divergence(NamedTuple):
    treatment: str  # the table's code, or the other copy's name for a row that only it has
    field: str  # preparation, duration, unreadable, missing_from_printed or missing_from_table
    table: int | str | None = None  # minutes; for `unreadable`, what is wrong with the row
    printed: int | str | None = None
    suggestion: str | None = None  # a near name on the other side, never taken for a match


def compare(table: Table, other: Table) -> list[Divergence]:
    """Every difference in preparation or duration, and every row on one side only."""
    pairs = _pair(table, other)
    only_ours = [each for each in table if each.code not in pairs]
    only_theirs = [each for each in other if each not in pairs.values()]
    return [
        *(Divergence(t.code, "missing_from_printed", suggestion=_near(t, only_theirs)) for t in only_ours),
        *(Divergence(t.name, "missing_from_table", suggestion=_near(t, only_ours)) for t in only_theirs),
        *(found for ours in table if ours.code in pairs for found in _differences(ours, pairs[ours.code])),
    ]


def _pair(table: Table, other: Table) -> dict[str, Treatment]:
    """Rows pair by name first, then by a code or another name that the table itself lists."""
    by_name = {_key(each.name): each for each in table}
    by_code = {each.code: each for each in table}
    pairs: dict[str, Treatment] = {}
    for theirs in sorted(other, key=lambda each: _key(each.name) not in by_name):
        same_code = by_code.get(theirs.code)
        if ours := by_name.get(_key(theirs.name)) or table.find(theirs.name) or same_code:
            pairs.setdefault(ours.code, theirs)
    return pairs


def _differences(ours: Treatment, theirs: Treatment) -> list[Divergence]:
    if ours.fault or theirs.fault:
        return [Divergence(ours.code, "unreadable", ours.fault or None, theirs.fault or None)]
    figures = [
        ("preparation", ours.preparation, theirs.preparation),
        ("duration", ours.duration, theirs.duration),
    ]
    return [Divergence(ours.code, field, a, b) for field, a, b in figures if a != b]


def _key(name: str) -> str:
    return "".join(words(name))


def _near(treatment: Treatment, others: list[Treatment]) -> str | None:
    names = [each.name for each in others]
    best = process.extractOne(treatment.name, names, scorer=fuzz.WRatio, processor=fold, score_cutoff=_NEAR)
    return best[0] if best else None
