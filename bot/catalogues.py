"""The wording that the operator's commands and pages keep beside their code."""

import tomllib
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Any

from babel.dates import format_date

from domain.clinic import Language


@cache
def read_catalogue(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads(files(package).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def day_in(language: Language, day: date, form: str = "long") -> str:
    return format_date(day, form, "en_GB" if language == "en" else language)
