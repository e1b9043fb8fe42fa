"""`clinic.toml` as text. It is written from the settings' own models, so that none can be left out."""

from collections.abc import Iterator, Mapping, Sequence

import tomli_w

from bot.abilities import ABILITIES
from bot.catalogues import read_catalogue
from domain.clinic import Clinic, Language, Section

# TOML cannot say "unset", so these are shown commented out.
_EXAMPLES = {"clinic.crisis_line": "3114", "clinic.region": "57", "policy.unknown_entry_minutes": 60}


def notes(language: Language) -> dict[str, str]:
    """By "section.key"."""
    sections = read_catalogue(__package__, "notes")
    plain = {f"{title}.{key}": note[language] for title in sections for key, note in sections[title].items()}
    return plain | {each.setting: each.description(language) for each in ABILITIES}


def settings_text(clinic: Clinic, remarks: Mapping[str, Sequence[str]]) -> str:
    """`remarks` are printable lines to put under a section's heading."""
    language = clinic.identity.language
    say = read_catalogue(__package__, language)["file"]
    lines = [say["head"]]
    for name, field in Clinic.model_fields.items():
        if isinstance(section := getattr(clinic, name), Section):
            title = field.alias or name
            lines += [f"[{title}]", *(f"# {remark}" for remark in remarks.get(title, ()))]
            lines += [*_settings(title, section, notes(language)), ""]
    return "\n".join([*lines, say["answers"]])


def assignment(key: str, value: object) -> str:
    return f"{key} = {_literal(value)}"


def _settings(title: str, section: Section, notes: Mapping[str, str]) -> Iterator[str]:
    for key, value in section:
        if note := notes.get(f"{title}.{key}"):
            yield f"# {note}"
        if value is None:
            yield f"# {assignment(key, _EXAMPLES.get(f'{title}.{key}', ''))}"
        else:
            yield assignment(key, value)


def _literal(value: object) -> str:
    """tomli-w would give each item of a list its own line."""
    if not isinstance(value, tuple):
        return tomli_w.dumps({"value": value}).removeprefix("value = ").removesuffix("\n")
    if value and isinstance(value[0], tuple):
        return "[\n" + "".join(f"    {_literal(each)},\n" for each in value) + "]"
    return f"[{', '.join(map(_literal, value))}]"
