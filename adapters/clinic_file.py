"""Loading a clinic's `clinic.toml`."""

import tomllib
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from domain.clinic import Clinic
from domain.errors import BadInput

FILE_NAME = "clinic.toml"
_CAUSES = {"missing": "is missing", "extra_forbidden": "is not a known setting"}


def load_clinic(folder: Path) -> Clinic:
    path = folder / FILE_NAME
    try:
        return Clinic.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. `creneau init WORKBOOK` drafts this file.") from error
    except UnicodeDecodeError as error:
        raise BadInput(f"{path}: byte {error.start} is not UTF-8. Save the file as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path}: not valid TOML: {error}") from error
    except ValidationError as error:
        raise BadInput(f"{path}: " + "; ".join(map(_describe, error.errors()))) from error


def _describe(error: ErrorDetails) -> str:
    place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
    if cause := _CAUSES.get(error["type"]):
        return f"{place} {cause}"
    return f"{place}: {error['msg'].removeprefix('Value error, ')}"
