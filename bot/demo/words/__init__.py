"""All that the page says, in French and in English."""

import tomllib
from functools import cache
from importlib.resources import files

from domain.clinic import Language


@cache
def words(language: Language) -> dict[str, dict[str, str]]:
    """By section, then by key."""
    parts = (files(__name__) / f"{part}.{language}.toml" for part in ("page", "notes", "stories"))
    return {name: keys for part in parts for name, keys in tomllib.loads(part.read_text("utf-8")).items()}
