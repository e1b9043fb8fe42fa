"""Where a tab's grids are: each column of cells with its date, its room and its times."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from adapters.sheets.grid.axes import Axis, Step, find_axes
from adapters.sheets.grid.dates import Day, period_in, read_date
from adapters.sheets.grid.figures import bare_axes, completed, figures_in
from adapters.sheets.grid.headers import Head, read_header
from adapters.sheets.grid.labels import Labels
from adapters.sheets.grid.margins import Strip, is_margin
from adapters.sheets.grid.relabelled import stretches
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.times import read_time
from adapters.sheets.grid.unread import first_row, unread_problem, unread_rows
from adapters.sheets.grid.view import View
from adapters.sheets.grid.years import Orders, resolve
from adapters.sheets.plain import Plain, Tab
from domain.schedule import Problem

_HEADER_ROWS = 12
_WIDEST = 4000  # columns beside one axis
_SURELY_A_GRID = 6  # rows of times


class Column(NamedTuple):
    view: View
    number: int
    steps: tuple[Step, ...]
    day: date
    room: str
    doubt: str
    unread: tuple[int, ...] = ()  # rows whose time could not be read

    @property
    def where(self) -> str:
        return str(self.view.place(self.steps[0].row, self.number))


class Layout(NamedTuple):
    columns: list[Column]
    problems: list[Problem]
    relative: bool  # some year was taken from today's date
    orders: Orders


class _Block(NamedTuple):
    axis: Axis
    heads: list[Head]
    room_labels: Mapping[int, str]
    period: Day | None
    name: str
    shut: Mapping[tuple[int, str], str]  # why a room is closed, by its column and name


def find_layout(tab: Tab, rooms: Rooms, today: date, month_first: bool) -> Layout:
    """Times may run down or across: the way that places more cells is the one."""
    if rooms.is_notes_tab(tab.title):
        return Layout([], [], False, {})
    times = {spot: time for spot, cell in tab.written.items() if (time := read_time(cell))}
    figures = figures_in(tab, times)
    views = View(tab, turned=False), View(tab, turned=True)

    def layout(view: View, axes: list[Axis]) -> Layout:
        blocks, margins = _without_margin(view, _without_notes(_blocks(view, axes, rooms), rooms), rooms)
        found = _dated(view, _named(_titled(blocks, tab.title)), rooms, today, month_first)
        return found._replace(problems=found.problems + margins) if found.columns else found

    layouts = [layout(view, find_axes(view, completed(view, times, figures))) for view in views]
    if not any(each.columns for each in layouts):
        # Numbers with no dates over them are just numbers, and nothing to report.
        layouts += (found for view in views if (found := layout(view, bare_axes(view, figures))).columns)
    return max(layouts, key=lambda each: (sum(len(c.steps) for c in each.columns), len(each.problems)))


def _dated(view: View, blocks: list[_Block], rooms: Rooms, today: date, month_first: bool) -> Layout:
    heads = [(block, head) for block in blocks for head in block.heads]
    labels = [(head.day, block.period) for block, head in heads if head.day]
    resolved, orders = resolve(labels, today, month_first)
    dates = iter(resolved)
    columns: list[Column] = []
    problems: dict[object, Problem] = {}
    placed = {(step.row, block.axis.column) for block in blocks for step in block.axis.steps}
    unread = {block.axis: unread_rows(view, block.axis, block.heads, placed) for block in blocks}
    for block, head in heads:
        day, doubt = next(dates) if head.day else (None, "no date was found for it")
        where = str(view.place(block.axis.top, head.column))
        if day:
            rows, shut = unread[block.axis], block.shut.get((head.column, head.room), "")
            columns += (
                Column(view, head.column, steps, day, room, doubt or shut, rows)
                for room, steps in stretches(view, block.axis, head, block.heads, rooms)
            )
            problems |= {(block.axis, row): unread_problem(view, block.axis, row) for row in rows}
            if shut:
                problems[where] = Problem("closed-room", where, f"{head.room} is closed on {day}: {shut}")
        if doubt and (day or len(block.axis.steps) >= _SURELY_A_GRID):
            problem = Problem("closed-day", where, f"this day is closed: {doubt}")
            problems.setdefault((block.axis, head.day), problem)
    return Layout(columns, list(problems.values()), any(not day.year for day, _ in labels), orders)


def _blocks(view: View, axes: list[Axis], rooms: Rooms) -> list[_Block]:
    """A block is an axis with the columns on its right, as far as the next axis."""
    blocks: list[_Block] = []
    for axis in sorted(
        axes, key=lambda axis: (axis.column, axis.top) if view.turned else (axis.top, axis.column)
    ):
        others = [other for other in axes if other is not axis and other.beside(axis)]
        end = min((o.column for o in others if o.column > axis.column), default=view.width + 2)
        on_left = [block for block in blocks if block.axis.column < axis.column and block.axis.beside(axis)]
        taken = [max([b.axis.column, *(head.column for head in b.heads)]) for b in on_left]
        columns = range(max(taken, default=0) + 1, min(end, axis.column + _WIDEST))
        above = [b for b in blocks if b.axis.bottom < axis.top and b.axis.column in columns][-1:]
        ceiling = max([axis.top - _HEADER_ROWS, 0, *(block.axis.bottom for block in above)])
        labels = Labels(view, axis, range(first_row(view, axis) - 1, ceiling, -1), columns, rooms)
        heads, room_labels = read_header(labels, above[0].room_labels if above else {})
        heads = [head for head in heads if head.column < end]
        if on_left and not room_labels and not any(_is_labelled(view, axis, head) for head in heads):
            heads = []  # the times again, down the right-hand edge
        periods = filter(None, map(period_in, [*_titles(labels.captions), view.tab.title]))
        period = max(periods, key=_precision, default=blocks[-1].period if blocks else None)
        # A room stays closed in the blocks below, until one of them labels it again.
        shut = {key: why for b in above for key, why in b.shut.items() if not labels.has_room(*key)}
        name = "" if room_labels else labels.block_name
        blocks.append(_Block(axis, heads, room_labels, period, name, shut | labels.shut))
    return blocks


def _without_notes(blocks: list[_Block], rooms: Rooms) -> list[_Block]:
    """Among many days, a heading that only one has, past all the usual rooms, is a note."""
    counts = Counter(room for block in blocks for room in set(block.room_labels.values()))
    offsets = (c - b.axis.column for b in blocks for c, room in b.room_labels.items() if counts[room] > 2)
    widest = max(offsets, default=_WIDEST)

    def is_note(block: _Block, head: Head) -> bool:
        return (
            counts[head.room] == 1 and head.column - block.axis.column > widest and not rooms.knows(head.room)
        )

    return [block._replace(heads=[h for h in block.heads if not is_note(block, h)]) for block in blocks]


def _without_margin(view: View, blocks: list[_Block], rooms: Rooms) -> tuple[list[_Block], list[Problem]]:
    """With one day to a block, no repetition of the rooms shows where they end."""
    days = [b for b in blocks if b.room_labels and len({head.day for head in b.heads}) == 1]
    strips = [Strip(block.axis, head.column, head.room) for block in days for head in block.heads]
    last = max(strips, key=lambda strip: strip.column - strip.axis.column, default=None)
    if last is None or not is_margin(view, last.heading, strips, rooms):
        return blocks, []
    kept = [b._replace(heads=[head for head in b.heads if head.room != last.heading]) for b in blocks]
    message = f'"{last.heading}" is taken for a side note; if it is a room, name it in the treatment table'
    return kept, [Problem("side-note", str(view.place(last.axis.top, last.column)), message)]


def _titled(blocks: list[_Block], title: str) -> list[_Block]:
    """A tab of one day may bear its date in its name, which must then agree with its labels."""
    titled = read_date(Plain(title))
    if titled is None or len({head.day for block in blocks for head in block.heads}) > 1:
        return blocks
    return [
        block._replace(heads=[h._replace(day=(h.day or titled).completed_by(titled)) for h in block.heads])
        for block in blocks
    ]


def _named(blocks: list[_Block]) -> list[_Block]:
    """Blocks that show the same days with no room labels are a room each, if each has a name."""
    bare = [block for block in blocks if not block.room_labels and len({h.room for h in block.heads}) == 1]
    days = [head.day for block in bare for head in block.heads]
    rooms = {head.room for block in bare for head in block.heads}
    if len(rooms) > 1 or 2 * len(set(days)) > len(days) or not all(block.name for block in bare):
        return blocks
    return [b._replace(heads=[h._replace(room=b.name) for h in b.heads]) if b in bare else b for b in blocks]


def _is_labelled(view: View, axis: Axis, head: Head) -> bool:
    """Whether anything over the column or its axis makes it a day of its own."""
    rows = range(max(axis.top - 3, 1), axis.top)
    own = (read_date(view.shown(row, column)) for row in rows for column in (head.column, axis.column))
    before = (read_date(view.shown(row, axis.column - 1)) for row in rows if view.turned)
    return head.day is not None and (any(own) or any(before))


def _titles(captions: list[str]) -> list[str]:
    """A column's own label is not the period that it lies in; a lone date above the columns may be."""
    dated = [text for text in captions if (day := read_date(Plain(text))) and day.month]
    return [text for text in captions if text not in dated or len(dated) == 1]


def _precision(period: Day) -> tuple[bool, ...]:
    return bool(period.day), bool(period.month), bool(period.year)
