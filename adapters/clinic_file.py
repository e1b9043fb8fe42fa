"""Loading a clinic's `clinic.toml`."""

import json
from pathlib import Path
from typing import Any

from pydantic_core import ErrorDetails

from adapters.toml_file import load_toml
from domain.clinic import Clinic

FILE_NAME = "clinic.toml"
_FORMS = {
    "int": "must be a whole number",
    "float": "must be a number",
    "finite": "must be a number",
    "bool": "must be true or false",
    "string_too_short": "must not be empty",
    "string": "must be text in quotes",
    "tuple": "must be a list in square brackets",
    "too_short": "must list at least {min_length}",
    "literal": "must be {expected}",
    "greater_than_equal": "must be {ge:g} or more",
    "greater_than": "must be more than {gt:g}",
    "less_than_equal": "must be {le:g} at most",
    "missing": "is missing",
}
# For the settings whose default would show nothing.
_EXAMPLES: dict[str, object] = {
    "clinic.name": "Clinique des Tilleuls",
    "clinic.address": "12 rue des Tilleuls, Lyon",
    "clinic.phone": "04 65 71 00 00",
    "clinic.region": "57",
    "clinic.emergency_numbers": ["15", "112"],
    "schedule.free_words": ["Libre"],
    "schedule.other_names": [["Kinésithérapie", "kiné"]],
    "colours.reserved": ["#FFF2CC"],
    "colours.closed": ["#D9D9D9"],
    "colours.cosmetic": ["#DDEBF7"],
    "colours.came": ["#C6EFCE"],
    "colours.missed": ["#FFC7CE"],
    "deposits.fr": "Il se règle par virement, ou à l'accueil.",
    "deposits.en": "You can pay it by bank transfer, or at the desk.",
    "policy.max_no_shows": 2,
    "policy.combinations": [["peeling", "led"]],
    "policy.unknown_entry_minutes": 60,
    "answers.keywords": ["parking", "garer"],
    "answers.fr": "Le parking est gratuit.",
    "answers.en": "Parking is free.",
}


def load_clinic(folder: Path) -> Clinic:
    return load_toml(folder / FILE_NAME, Clinic, _describe, "`creneau init WORKBOOK` drafts this file.")


def _describe(error: ErrorDetails) -> str:
    place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
    kind, (section, *keys) = error["type"], (part for part in error["loc"] if isinstance(part, str))
    if kind == "extra_forbidden":
        return f"{place} is not a known setting"
    if kind == "value_error":
        return f"{place}: {error['msg'].removeprefix('Value error, ')}"
    if not keys:
        heading = "[[answers]], once for each answer" if section == "answers" else f"[{section}]"
        return f"{place} {'is missing' if kind == 'missing' else 'must be a section'}: head it with {heading}"
    form = next((form for start, form in _FORMS.items() if kind.startswith(start)), "has the wrong form")
    example = json.dumps(_example(section, keys[0]), ensure_ascii=False, default=str)
    cause = form.format_map(error.get("ctx", {})).replace("'", '"')
    return f"{place} {cause}, as in {keys[0]} = {example}"


def _example(section: str, key: str) -> object:
    if f"{section}.{key}" in _EXAMPLES:
        return _EXAMPLES[f"{section}.{key}"]
    models: dict[str, Any] = {f.alias or name: f.annotation for name, f in Clinic.model_fields.items()}
    return models[section].model_fields[key].default
