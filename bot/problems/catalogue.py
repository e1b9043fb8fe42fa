"""What each kind of problem means to reception, from `kinds.toml`."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from bot.catalogues import read_catalogue
from domain.clinic import Language


class Gravity(StrEnum):
    """The worst first."""

    SERIOUS = "serious"
    MINOR = "minor"
    NOTE = "note"


@dataclass(frozen=True)
class Explanation:
    gravity: Gravity
    cause: str
    remedy: str


@cache
def catalogue(language: Language) -> dict[str, Explanation]:
    """By kind, the worst first."""
    kinds = read_catalogue(__package__, "kinds")
    known = {kind: Explanation(Gravity(said["gravity"]), **said[language]) for kind, said in kinds.items()}
    return dict(sorted(known.items(), key=lambda item: list(Gravity).index(item[1].gravity)))


def explain(kind: str, language: Language) -> Explanation:
    known = catalogue(language)
    return known.get(kind, known["other"])
