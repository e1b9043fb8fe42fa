"""Loading a clinic's `clinic.toml`."""

from pathlib import Path

from pydantic_core import ErrorDetails

from adapters.toml_file import load_toml
from domain.clinic import Clinic

FILE_NAME = "clinic.toml"
_CAUSES = {"missing": "is missing", "extra_forbidden": "is not a known setting"}


def load_clinic(folder: Path) -> Clinic:
    return load_toml(folder / FILE_NAME, Clinic, _describe, "`creneau init WORKBOOK` drafts this file.")


def _describe(error: ErrorDetails) -> str:
    place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
    if cause := _CAUSES.get(error["type"]):
        return f"{place} {cause}"
    return f"{place}: {error['msg'].removeprefix('Value error, ')}"
