"""Everyday words for treatments lead to the few that fit. The patient chooses; nothing is guessed."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from rapidfuzz.fuzz import ratio

from adapters.readers.builtin.acts.treatments import is_everyday
from domain.copying import replace
from domain.intent import Act, Awaiting, Context, Intent, Topic
from domain.text import words
from domain.treatment import Table

MOST = 3
_SIMILAR = 75  # "piling" is 77% of "peeling"
_SHORTEST_SLIP = 5
_KEYS = ("said", "fits", "surely")
_OF_A_TREATMENT = {Topic.PRICE, Topic.DURATION, Topic.TREATMENTS}


def suggest(intent: Intent, text: str, context: Context) -> Intent:
    idle = not intent.acts and context.awaiting in (None, Awaiting.TREATMENT) and not intent.name
    wants_one = idle or Act.BOOK in intent.acts or _OF_A_TREATMENT.intersection(intent.topics)
    if not wants_one or intent.same_as_last or intent.then or context.table.named_in(text):
        return intent
    people = {
        word for name in (*context.practitioners, intent.name, intent.person) for word in _plain(name).split()
    }
    said = f" {' '.join(_in_full(word) for word in _plain(text).split() if word not in people)} "
    names = _names(context.table)
    fitting: list[str] = []
    for phrases, fits, surely in _concerns():
        for phrase in (phrase for phrase in phrases if phrase in said):
            best = next((codes for fit in fits[:2] if (codes := [c for c in names if fit in names[c]])), [])
            if len(best) == 1 and not intent.treatments and any(word in said for word in surely):
                return replace(intent, treatments=tuple(best), candidates=(), unknown_treatment=False)
            fitting += [code for fit in fits for code in names if fit in names[code]]
            said = said.replace(phrase, " ")
    if heard := intent.treatments or intent.candidates:
        # "Les lèvres" alone is no request for the laser that has them in its name; "épiler les lèvres" is.
        spelt = any(f" {word[:4]}" in names[code] for code in heard for word in said.split() if word[3:])
        if spelt or len(set(fitting)) < 2 or not set(heard) & set(fitting):
            return intent
    elif intent.unknown_treatment or idle:
        slips = [word for word in said.split() if len(word) >= _SHORTEST_SLIP and not is_everyday(word)]
        alike = [code for code in names if any(_resembles(word, names[code]) for word in slips)]
        # "Un tatouage des lèvres" names something that we do not have, and is told so.
        fitting = alike or ([] if intent.unknown_treatment and slips else fitting)
    if not fitting:
        return intent
    return replace(
        intent, treatments=(), candidates=tuple(dict.fromkeys(fitting))[:MOST], unknown_treatment=False
    )


@lru_cache(maxsize=4096)
def _in_full(word: str) -> str:
    """ "Rééduc" is as general a word as "rééducation"."""
    if len(word) < _SHORTEST_SLIP or is_everyday(word):
        return word
    longer = {
        phrase.split()[0] for said, *_ in _concerns() for phrase in said if phrase.startswith(f" {word}")
    }
    return longer.pop() if len(longer) == 1 else word


def _resembles(word: str, names: str) -> bool:
    return any(word[0] == other[0] and ratio(word, other) >= _SIMILAR for other in names.split())


def _plain(text: str) -> str:
    """Singular words between spaces, so that `in` finds whole ones."""
    return f" {' '.join(word.removesuffix('s') for word in words(text))} "


@lru_cache(maxsize=16)
def _names(table: Table) -> dict[str, str]:
    return {each.code: "|".join(map(_plain, (each.name, *each.other_names))) for each in table}


@cache
def _concerns() -> list[tuple[list[str], ...]]:
    listed = tomllib.loads(files(__package__).joinpath("concerns.toml").read_text("utf-8"))
    return [
        tuple([_plain(each) for each in concern.get(key, "").split(",") if each] for key in _KEYS)
        for concern in listed.values()
    ]
