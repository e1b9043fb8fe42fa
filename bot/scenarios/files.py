"""Finding and loading scenario files."""

from collections.abc import Sequence
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path

from pydantic_core import ErrorDetails

from adapters.toml_file import load_toml
from bot.scenarios.format import CellState, Claims, Edit, Scenario, Step
from domain.clinic import Policy, Reception, Reminders
from domain.errors import BadInput

FOLDER = "scenarios"
_KEYS = {
    field.alias or name
    for model in (Scenario, Step, Claims, Edit, CellState, Policy, Reception, Reminders)
    for name, field in model.model_fields.items()
}


def find_scenarios(clinic: Path, named: Sequence[Path]) -> list[Path]:
    """A bare name is also looked for among the clinic's own."""
    home = clinic / FOLDER
    if named:
        places = ((path, home / path, home / f"{path}.toml") for path in named)
        return [next(filter(Path.is_file, each), each[0]) for each in places]
    if found := sorted(home.glob("[!.]*.toml")):
        return found
    raise BadInput(f"{home} holds no .toml scenario. `creneau sample FOLDER` writes some to start from.")


def load_scenario(path: Path) -> Scenario:
    return load_toml(path, Scenario, _describe)


def write_sample_scenarios(clinic: Path) -> int:
    (clinic / FOLDER).mkdir(exist_ok=True)
    shipped = list(files(__package__).joinpath("sample").iterdir())
    for each in shipped:
        (clinic / FOLDER / each.name).write_bytes(each.read_bytes())
    return len(shipped)


def _describe(error: ErrorDetails) -> str:
    path, place = error["loc"], []
    if len(path) > 1 and isinstance(path[1], int):
        place, path = [f"step {path[1] + 1}"], path[2:]
    if key := ".".join(part for part in path if isinstance(part, str)):
        place.append(key)
    cause = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        near = get_close_matches(str(path[-1]), _KEYS, 1)
        cause = "not a known key"
        if near:
            cause += " here" if near[0] == path[-1] else f" (did you mean {near[0]}?)"
    elif error["type"] == "missing":
        cause = "missing"
    elif error["type"] in ("enum", "literal_error"):
        cause = f"{error['input']!r} is not known. {cause}"
    return ": ".join([*place, cause])
