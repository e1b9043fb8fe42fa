"""Hours closed by words or a mark, and telling such a mark from the workbook's own style."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from domain.cells.clock import Span
from domain.schedule import Why

DayRoom = tuple[date, str]
Calendar = Mapping[date, Collection[str]]  # the rooms of each day
USUAL = 0.8  # of the days: what stands on that many is part of the template


class Closure(NamedTuple):
    where: str
    text: str
    lanes: frozenset[DayRoom]
    hours: tuple[Span, ...]
    why: Why
    kind: str = ""  # of the problem to report, where `why` does not tell
    habit: str = ""  # closures that share it are void if they stand on nearly every day
    rivals: str = ""  # it counts only if another habit with the same rivals stands on most days
    subtitle: bool = False  # it may be a habit though it is written only once


def without_habits(closures: Sequence[Closure], calendar: Calendar) -> list[Closure]:
    groups: dict[str, list[Closure]] = {}
    looks: dict[str, Counter[str]] = {}
    for closure in closures:
        groups.setdefault(closure.habit, []).append(closure)
        looks.setdefault(closure.rivals, Counter())[closure.habit] += 1

    def is_usual(group: list[Closure]) -> bool:
        days, rooms = ({lane[side] for closure in group for lane in closure.lanes} for side in (0, 1))
        possible = sum(not rooms.isdisjoint(here) for here in calendar.values())
        repeated = group[0].subtitle or (len(group) > 1 and possible > 1)
        return repeated and len(days) >= USUAL * possible

    def stands_out(closure: Closure) -> bool:
        usual, count = looks[closure.rivals].most_common(1)[0]
        outnumbered = usual != closure.habit and 2 * count > looks[closure.rivals].total()
        return outnumbered and closure.why is not Why.OPEN

    kept = (each for habit, group in groups.items() if not (habit and is_usual(group)) for each in group)
    return [closure for closure in kept if not closure.rivals or stands_out(closure)]
