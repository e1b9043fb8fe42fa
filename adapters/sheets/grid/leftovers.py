"""Parts of a tab that look like a grid and were not read as one."""

from collections.abc import Collection, Iterator
from itertools import groupby, pairwise
from operator import itemgetter

from adapters.sheets.grid.dates import Day, read_date
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.surroundings import Surroundings
from adapters.sheets.grid.times import read_time
from adapters.sheets.plain import Spot, Tab
from domain.schedule import Place, Problem

_FEWEST_DAYS = 3


def unread_days(tab: Tab, spots: Collection[Spot]) -> Iterator[Problem]:
    """Days that follow one another along a row or a column, among the `spots` that no grid has used."""
    dated = {
        spot: day for spot in spots if (day := read_date(cell := tab.written[spot])) and not read_time(cell)
    }
    for way in (0, 1):
        for _, line in groupby(sorted(dated, key=lambda spot: (spot[way], spot)), itemgetter(way)):
            found = list(line)
            if (
                sum(_follows(dated[a], dated[b]) for a, b in pairwise(found))
                >= max(_FEWEST_DAYS, len(found) / 2) - 1
            ):
                message = "these days have no run of three times beside them, so they are not read"
                yield Problem(
                    "unread-area", str(Place(tab.title, *found[0])), message, tab.written[found[0]].text
                )
                return


def unread_entries(tab: Tab, around: dict[Spot, Surroundings], rooms: Rooms) -> Iterator[Problem]:
    """Appointments level with the times, in a column that touches the grid and has no room."""
    reported = set()
    for spot, block in around.items():
        row, column = block.view.spot(*spot)
        touching = row in block.slot_rows and block.axis.column < column <= block.right + 1
        if touching and (block, column) not in reported and rooms.is_booking(text := tab.written[spot].text):
            reported.add((block, column))
            message = (
                "this looks like an appointment, but its column has no room or no date, so it is not read"
            )
            last = max(each.day for each in block.columns)
            yield Problem("unread-area", str(Place(tab.title, *spot)), message, text, str(last))


def _follows(a: Day, b: Day) -> bool:
    if a.day and b.day:
        return 0 < (b.day - a.day) % 31 <= _FEWEST_DAYS
    return a.weekday is not None and b.weekday == a.weekday + 1
