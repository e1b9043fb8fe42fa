"""Finding a phrase of `bot/wording/` by its key, so that a test survives a change of wording."""

import re
from string import Formatter
from typing import get_args

from bot.wording import catalogue
from domain.clinic import Language


def count_phrase(text: str, key: str, /, **values: object) -> int:
    """How many times `text` holds that phrase, in French or English.

    Each of `values` names a gap of the template, and gives the text that must fill it. The gap
    `{appointment.start:when}` is named `appointment` or `when`. Other gaps may hold anything.
    """
    return len(re.findall("|".join(_patterns(key, values, ends="")), text))


def is_phrase(text: str, key: str) -> bool:
    return any(re.fullmatch(pattern, text) for pattern in _patterns(key, {}, ends=".*"))


def _patterns(key: str, values: dict[str, object], ends: str) -> list[str]:
    """`ends` stands for a gap that opens or closes the phrase."""
    found = []
    for language in get_args(Language):
        runs = _fixed_runs(key, catalogue(language)[key], values)
        middle = ".*?".join(_whole(run) for run in runs if run)
        found.append(f"(?s:{'' if runs[0] else ends}{middle}{'' if runs[-1] else ends})")
    return found


def _fixed_runs(key: str, template: str, values: dict[str, object]) -> list[str]:
    """What stands before, between and after the gaps that `values` leave open."""
    runs, filled = [""], set()
    for words, field, form, _ in Formatter().parse(template):
        runs[-1] += words
        if name := next((each for each in ((field or "").partition(".")[0], form) if each in values), None):
            runs[-1] += str(values[name])
            filled.add(name)
        elif field:
            runs.append("")
    if unknown := values.keys() - filled:
        raise LookupError(f"{key} has no gap named {', '.join(sorted(unknown))}: {template!r}")
    if not any(letter.isalpha() for run in runs for letter in run):
        raise LookupError(f"{key} has no words of its own, so any text would hold it: {template!r}")
    return runs


def _whole(run: str) -> str:
    """So that "1 sur 4" is not found in "11 sur 42". A channel may turn a line break into something else."""
    words = r"\W+".join(map(re.escape, run.split("\n")))
    return r"(?<!\d)" * run[0].isdigit() + words + r"(?!\d)" * run[-1].isdigit()
