"""Where a tab's grids are: each column of cells with its date, its room and its times."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from adapters.sheets.grid.axes import Axis, Step, find_axes
from adapters.sheets.grid.blocks import Block, find_blocks
from adapters.sheets.grid.figures import bare_axes, completed, figures_in
from adapters.sheets.grid.records import Field, combined, habitual_facts
from adapters.sheets.grid.relabelled import stretches
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.times import read_time
from adapters.sheets.grid.unread import unread_problem, unread_rows
from adapters.sheets.grid.view import View
from adapters.sheets.grid.years import Orders, resolve
from adapters.sheets.plain import Tab
from domain.schedule import Problem

_SURELY_A_GRID = 4  # rows of times


class Column(NamedTuple):
    block: Block
    number: int
    fields: tuple[Field, ...]  # of each slot, the name's first
    steps: tuple[Step, ...]
    day: date
    room: str
    doubt: str
    unread: tuple[int, ...] = ()  # rows whose time could not be read

    @property
    def view(self) -> View:
        return self.block.labels.view

    @property
    def numbers(self) -> range:
        return range(self.number, self.number + max(field.column for field in self.fields) + 1)

    @property
    def where(self) -> str:
        return str(self.view.place(self.steps[0].row, self.number))


class Layout(NamedTuple):
    columns: list[Column]
    problems: list[Problem]
    relative: bool  # some year was taken from today's date
    orders: Orders


def find_layout(tab: Tab, rooms: Rooms, today: date, month_first: bool) -> Layout:
    """Times may run down or across: the way that places more cells is the one."""
    if rooms.is_notes_tab(tab.title):
        return Layout([], [], False, {})
    times = {spot: time for spot, cell in tab.written.items() if (time := read_time(cell))}
    figures = figures_in(tab, times)
    views = View(tab, turned=False), View(tab, turned=True)

    def layout(view: View, axes: list[Axis]) -> Layout:
        blocks, margins = find_blocks(view, axes, rooms)
        found = _dated(view, blocks, rooms, today, month_first)
        return found._replace(problems=found.problems + margins) if found.columns else found

    layouts = [layout(view, find_axes(view, completed(view, times, figures))) for view in views]
    if not any(each.columns for each in layouts):
        # Numbers with no dates over them are just numbers, and nothing to report.
        layouts += (found for view in views if (found := layout(view, bare_axes(view, figures))).columns)
    best = max(layouts, key=lambda each: (sum(len(c.steps) for c in each.columns), len(each.problems)))
    return best._replace(columns=_with_habits(best.columns, rooms))


def _dated(view: View, blocks: list[Block], rooms: Rooms, today: date, month_first: bool) -> Layout:
    heads = [(block, head) for block in blocks for head in block.heads]
    labels = [(head.day, head.week or block.period) for block, head in heads if head.day]
    resolved, orders = resolve(labels, today, month_first)
    dates = iter(resolved)
    columns: list[Column] = []
    problems: dict[object, Problem] = {}
    placed = {(step.row, block.axis.column) for block in blocks for step in block.axis.steps}
    unread = {block.axis: unread_rows(view, block.axis, block.heads, placed) for block in blocks}
    for block, head in heads:
        day, doubt = next(dates) if head.day else (None, "no date was found for it")
        if any(each.room.strip(":h'") == "00" for each in block.heads[:1]):
            doubt = "its columns are the minutes of each hour, a layout that is not read"
        if day:
            rows, fields = unread[block.axis], combined(head.fields, block.rows)
            columns += (
                Column(block, head.column, fields, steps, day, room, doubt, rows)
                for room, steps in stretches(view, block.axis, head, block.heads, rooms)
            )
            problems |= {(block.axis, row): unread_problem(view, block.axis, row) for row in rows}
        if doubt and (day or len(block.axis.steps) >= _SURELY_A_GRID):
            where = str(view.place(block.axis.top, head.column))
            problem = Problem("closed-day", where, f"this day is closed: {doubt}")
            problems.setdefault((block.axis, head.day), problem)
    return Layout(columns, list(problems.values()), any(not day.year for day, _ in labels), orders)


def _with_habits(columns: list[Column], rooms: Rooms) -> list[Column]:
    unheaded = [c for c in columns if len(c.fields) > 1 and not any(field.heading for field in c.fields)]

    def slots() -> Iterator[dict[Field, str]]:
        for column in unheaded:
            for step in column.steps:
                spots = {
                    f: column.view.spot(step.row + f.row, column.number + f.column) for f in column.fields
                }
                written = column.view.tab.written
                yield {field: written[spot].text for field, spot in spots.items() if spot in written}

    habits = habitual_facts(slots(), rooms)
    return [
        c._replace(fields=tuple(f._replace(facts=habits.get(f, f.facts)) for f in c.fields)) for c in columns
    ]
