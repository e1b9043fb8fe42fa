"""A TOML file that people write, checked against a model."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from domain.errors import BadInput

Model = TypeVar("Model", bound=BaseModel)


def load_toml(
    path: Path, model: type[Model], describe: Callable[[ErrorDetails], str], if_absent: str = ""
) -> Model:
    try:
        return model.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. {if_absent}".strip()) from error
    except UnicodeDecodeError as error:
        raise BadInput(f"{path}: byte {error.start} is not UTF-8. Save the file as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path}: not valid TOML: {error}") from error
    except ValidationError as error:
        raise BadInput(f"{path}: " + "; ".join(map(describe, error.errors()))) from error
