"""Time in which a practitioner, a machine, a room or the whole clinic cannot be had."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from domain.planning.resources import Use


class Away(NamedTuple):
    who: str | None  # None: the whole clinic
    start: datetime
    end: datetime


def away_during(absences: Sequence[Away], start: datetime, end: datetime) -> set[str | None]:
    return {each.who for each in absences if each.start < end and start < each.end}


def prevents(away: set[str | None], uses: Sequence[Use]) -> bool:
    """Whatever takes `uses` surely cannot go ahead."""
    return None in away or any(use <= away for use in uses)


def may_prevent(away: set[str | None], uses: Sequence[Use]) -> bool:
    """True also where the sheet does not say which of two practitioners an entry is with."""
    return None in away or any(use & away for use in uses)
