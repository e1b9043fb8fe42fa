"""What the look of a label, or a line drawn round cells, says without words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from adapters.sheets.grid.closures import Closure, DayRoom
from adapters.sheets.grid.layout import Column
from adapters.sheets.grid.surroundings import Surroundings, lanes_of, with_later
from adapters.sheets.grid.times import read_time
from adapters.sheets.plain import Plain, Spot, Tab
from domain.cells.clock import Span
from domain.cells.look import Look, colour_meaning, seen_fill
from domain.clinic import Colours
from domain.schedule import Place, Why

_UNLISTED = {Why.OPEN: Why.OPEN, Why.UNKNOWN_COLOUR: Why.UNEXPLAINED}


class _Label(NamedTuple):
    place: Place
    cell: Plain
    lanes: frozenset[DayRoom]
    hours: tuple[Span, ...]


def label_closures(
    tab: Tab, blocks: Sequence[Surroundings], around: Mapping[Spot, Surroundings], colours: Colours
) -> Iterator[Closure]:
    """A colour, a pattern or a stroke on a label holds for all that it labels."""
    dates: dict[object, list[_Label]] = {}
    times: dict[object, list[_Label]] = {}
    rooms: dict[object, list[_Label]] = {}
    for spot, block in sorted(around.items()):
        row, column = block.view.spot(*spot)
        place, cell, step = Place(tab.title, *spot), tab.written[spot], block.slot_rows.get(row)
        if step and 0 <= block.axis.column - column <= 1 and (read_time(cell) or cell.text[0].isdigit()):
            rows = range(row, block.view.area(row, column).bottom + 1)
            hours = ((step.start, max(block.slot_rows.get(each, step).end for each in rows)),)
            times.setdefault((block, column), []).append(_Label(place, cell, block.lanes, hours))
        elif labelled := block.labelled_by(block.view.area(row, column)):
            columns = labelled.columns
            if labelled.is_room:
                lanes = lanes_of(with_later(columns, block, blocks))
                rooms.setdefault(columns[0].room, []).append(_Label(place, cell, lanes, block.hours))
            else:
                key = row - block.axis.top, any(map(str.isdigit, cell.text))
                dates.setdefault(key, []).append(_Label(place, cell, lanes_of(columns), block.hours))
    headings = [label for series in rooms.values() for label in series]
    one_day = all(len(series) == 1 for series in rooms.values())
    for series in [headings] if one_day and headings else rooms.values():
        yield from _marked(series, headings, colours, banded=not one_day)
    for series in (*dates.values(), *times.values()):
        yield from _marked(series, series, colours, banded=True)
    # A label that is alone of its kind here is compared with those of other tabs.
    for name, (label, *others) in (*rooms.items(), *dates.items()):
        if (
            not others
            and (meaning := colour_meaning(fill := _fill(label.cell, colours), colours)) in _UNLISTED
        ):
            where, why = str(label.place), _UNLISTED[meaning]
            yield Closure(
                where, fill, label.lanes, label.hours, why, "marked-label", f"{name} {fill}", str(name)
            )


def _marked(
    series: list[_Label], peers: list[_Label], colours: Colours, *, banded: bool
) -> Iterator[Closure]:
    """A look that all the `peers` share, or that comes round in a rhythm, is a style."""
    fills = [_fill(label.cell, colours) for label in series]
    shared = len(peers) > 1 and len({_fill(label.cell, colours) for label in peers}) == 1
    is_style = shared or (banded and _is_banded(series, fills))
    unlisted = [fill for fill in fills if colour_meaning(fill, colours) in _UNLISTED]
    for label, fill in zip(series, fills, strict=True):
        cell, meaning = label.cell, colour_meaning(fill, colours)
        closure = Closure(str(label.place), fill, label.lanes, label.hours, meaning, "marked-label")
        if cell.struck or (cell.hatched and not all(each.cell.hatched for each in peers)):
            yield closure._replace(text=cell.text, why=Why.CLOSED)
        elif is_style or meaning is Why.OPEN:
            continue
        elif meaning is not Why.UNKNOWN_COLOUR:
            yield closure._replace(habit=fill if len(peers) == 1 else "")
        elif _stands_out(fill, unlisted, colours):
            yield closure._replace(why=Why.UNEXPLAINED, habit="" if banded else fill)


def _stands_out(fill: str, fills: list[str], colours: Colours) -> bool:
    """Against a colour that most labels have, or against the only other label, if that one is plain."""
    others = [each for each in fills if each != fill]
    if len(fills) == 2 and others:
        return colour_meaning(others[0], colours) is Why.OPEN
    return any(2 * count > len(fills) for count in Counter(others).values())


def _fill(cell: Plain, colours: Colours) -> str:
    return seen_fill(Look(cell.fill, (cell.tint,) if cell.tint else ()), colours) if cell.tint else cell.fill


def _is_banded(series: list[_Label], fills: list[str]) -> bool:
    """Two colours in turn: every other label, every other hour, or the whole hours against the rest."""
    starts = [label.hours[0][0] for label in series]
    rhythms = (
        [i % 2 for i in range(len(fills))],
        [s // 60 % 2 for s in starts],
        [s % 60 == 0 for s in starts],
    )
    changes = sum(a != b for a, b in pairwise(fills))
    in_step = any(len(set(zip(rhythm, fills, strict=True))) == len(set(rhythm)) == 2 for rhythm in rhythms)
    return in_step and changes > 2


def frames_in(column: Column) -> list[range]:
    """The slots that a border draws together: in a heavier box, or with no lines between them."""
    view, first, last = column.view, column.number, column.numbers[-1]
    tops = [view.border(step.row, first) for step in column.steps]
    if len(set(tops)) == 1:
        return []
    bottoms = [view.border(step.row + step.rows - 1, first).bottom for step in column.steps]
    lines = [max(top.top, above) for top, above in zip(tops[1:], bottoms, strict=False)]
    sides = [min(top.left, view.border(s.row, last).right) for top, s in zip(tops, column.steps, strict=True)]
    on_the_hour = [step.start % 60 == 0 for step in column.steps[1:]]
    ruled = 2 * sum(map(bool, lines)) > len(lines) and list(map(bool, lines)) != on_the_hour
    lightest = min(sides)
    joined = [
        (ruled and not line) or (line < min(above, below) and min(above, below) > lightest)
        for line, (above, below) in zip(lines, pairwise(sides), strict=True)
    ]
    runs = (list(run) for together, run in groupby(range(len(joined)), joined.__getitem__) if together)
    return [range(run[0], run[-1] + 2) for run in runs]
