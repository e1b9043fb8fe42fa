"""Times typed as bare numbers: 9, 9.5, 9.30, 930 or "9-10". One says nothing; a line of them may."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import pairwise

from adapters.sheets.grid.axes import Axis, find_axes
from adapters.sheets.grid.times import LONGEST_STEP, NOON, Time
from adapters.sheets.grid.view import View
from adapters.sheets.plain import Spot, Tab

_FIGURE = re.compile(r"(\d{1,4}|\d\d?[.,]\d+)(?: ?[-–] ?(\d\d?))?")
_FEWEST_ROWS = 5
_OPENING = range(6 * 60, 15 * 60 + 1)
_CLOSING = 22 * 60

Figure = tuple[float, int]  # the number, and the minutes that a range lasts


def _packed(number: float) -> float:
    hours, minutes = divmod(round(number, 2), 100)
    return hours * 60 + minutes if minutes < 60 else 0


_NOTATIONS: tuple[Callable[[float], float], ...] = (
    lambda hours: hours * 60,
    lambda dotted: _packed(dotted * 100),
    _packed,
    lambda days: days * 24 * 60,  # a real time that lost its format
)


def figures_in(tab: Tab, times: Mapping[Spot, Time]) -> dict[Spot, Figure]:
    figures = {}
    for spot, cell in tab.written.items():
        if cell.text[0].isdigit() and spot not in times and (found := _FIGURE.fullmatch(cell.text.strip())):
            number = float(found[1].replace(",", "."))
            length = round((int(found[2]) - number) * 60) % NOON if found[2] else 0
            if length <= LONGEST_STEP:
                figures[spot] = number, length
    return figures


def completed(view: View, times: Mapping[Spot, Time], figures: Mapping[Spot, Figure]) -> dict[Spot, Time]:
    """Add the numbers that stand among spelled times, as in "9, 9h30, 10"."""

    def fits(spot: Spot, time: Time) -> bool:
        row, column = view.spot(*spot)
        around = ((side, times.get(view.spot(row + side, column))) for side in (-1, 1))
        return any(other and 0 < side * (other.start - time.start) % NOON < 60 for side, other in around)

    return {**times, **{spot: time for spot, time in _read(view, figures).items() if fits(spot, time)}}


def bare_axes(view: View, figures: Mapping[Spot, Figure]) -> list[Axis]:
    """Only a run that looks like a working day: counts start at 1, and days of the month go on past 22."""
    times = _read(view, figures)
    return [
        axis
        for axis in find_axes(view, times)
        if len(axis.steps) >= _FEWEST_ROWS
        and times[view.spot(axis.top, axis.column)].start in _OPENING
        and not _counts_on(view, axis, figures)
        and axis.steps[-1].start <= _CLOSING
    ]


def _counts_on(view: View, axis: Axis, figures: Mapping[Spot, Figure]) -> bool:
    above, first = (figures.get(view.spot(row, axis.column)) for row in (axis.top - 1, axis.top))
    return bool(above and first and above[0] == first[0] - 1)


def _read(view: View, figures: Mapping[Spot, Figure]) -> dict[Spot, Time]:
    """Each column is read in the notation that makes most of it times, then in the most even steps."""
    columns: dict[int, list[Spot]] = defaultdict(list)
    for spot in sorted(figures):
        columns[view.spot(*spot)[1]].append(spot)
    times: dict[Spot, Time] = {}
    for spots in columns.values():
        readings = (
            {spot: time for spot in spots if (time := _time(notation, *figures[spot]))}
            for notation in _NOTATIONS
        )
        times |= max(readings, key=_evenness)
    return times


def _time(notation: Callable[[float], float], number: float, length: int) -> Time | None:
    start = round(minutes := notation(number))
    exact = abs(minutes - start) < 0.25 and start % 5 == 0  # 9.33 is 9:20
    return Time(start, start + length if length else None) if exact and 60 <= start < 2 * NOON else None


def _evenness(times: Mapping[Spot, Time]) -> tuple[int, int]:
    return len(times), -len({b.start - a.start for a, b in pairwise(times.values())})
