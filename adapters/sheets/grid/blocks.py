"""A tab's blocks: each time axis with the columns beside it, and the labels over them."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from adapters.sheets.grid.axes import Axis
from adapters.sheets.grid.dates import Day, is_week, period_in, read_date
from adapters.sheets.grid.headers import Head, read_header
from adapters.sheets.grid.labels import Labels
from adapters.sheets.grid.margins import Strip, is_margin
from adapters.sheets.grid.records import Field, with_rows
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.unread import first_row
from adapters.sheets.grid.view import View
from adapters.sheets.grid.widths import with_fields
from adapters.sheets.plain import Plain
from domain.schedule import Problem

_HEADER_ROWS = 12
_WIDEST = 4000  # columns beside one axis


class Block(NamedTuple):
    labels: Labels
    rows: tuple[Field, ...]  # of one slot
    heads: list[Head]
    room_labels: Mapping[int, str]
    weeks: list[Head]  # where the columns are weeks, and each block is one of their weekdays
    period: Day | None
    name: str

    @property
    def axis(self) -> Axis:
        return self.labels.axis


def find_blocks(view: View, axes: list[Axis], rooms: Rooms) -> tuple[list[Block], list[Problem]]:
    blocks, margins = _without_margin(view, _without_notes(_blocks(view, axes, rooms), rooms), rooms)
    return _named(_titled(blocks, view.tab.title)), margins


def _blocks(view: View, found: list[Axis], rooms: Rooms) -> list[Block]:
    """A block is an axis with the columns on its right, as far as the next axis."""
    blocks: list[Block] = []
    axes = dict(with_rows(view, axis, rooms) for axis in found)
    for axis in sorted(
        axes, key=lambda axis: (axis.column, axis.top) if view.turned else (axis.top, axis.column)
    ):
        others = [other for other in axes if other is not axis and other.beside(axis)]
        end = min((o.column for o in others if o.column > axis.column), default=view.width + 2)
        on_left = [block for block in blocks if block.axis.column < axis.column and block.axis.beside(axis)]
        taken = [max([b.axis.column, *(head.columns[-1] for head in b.heads)]) for b in on_left]
        columns = range(max(taken, default=0) + 1, min(end, axis.column + _WIDEST))
        stacked = (b for b in reversed(blocks) if b.axis.bottom < axis.top and b.axis.column in columns)
        above = next(stacked, None)
        ceiling = max(axis.top - _HEADER_ROWS, above.axis.bottom if above else 0, 0)
        rows = range(first_row(view, axis) - 1, ceiling, -1)
        labels = Labels(view, axis, rows, columns, rooms, above.labels.records if above else {})
        heads, room_labels = read_header(labels, above.room_labels if above else {})
        heads = with_fields([head for head in heads if head.column < end], labels)
        if weeks := _weeks(labels, heads, above):
            heads = [head._replace(day=labels.weekday, week=head.day) for head in weeks]
        if on_left and not room_labels and not any(_is_labelled(view, axis, head) for head in heads):
            heads = []  # the times again, down the right-hand edge
        periods = filter(None, map(period_in, [*_titles(labels.captions), view.tab.title]))
        period = max(periods, key=_precision, default=blocks[-1].period if blocks else None)
        name = "" if room_labels else labels.block_name
        blocks.append(Block(labels, axes[axis], heads, room_labels, weeks, period, name))
    return blocks


def _weeks(labels: Labels, heads: list[Head], above: Block | None) -> list[Head]:
    """Beside a weekday, several dates across are the weeks that it is in."""
    if labels.weekday is None:
        return []
    if len({head.day for head in heads if head.day and head.day.month}) > 1:
        return heads if above is None or any(map(is_week, labels.captions)) else []
    dated = any(day.day for dates in labels.dates.values() for day in dates.values())
    return above.weeks if above and not dated else []


def _without_notes(blocks: list[Block], rooms: Rooms) -> list[Block]:
    """Among many days, a heading that only one has, past all the usual rooms, is a note."""
    counts = Counter(room for block in blocks for room in set(block.room_labels.values()))
    offsets = (c - b.axis.column for b in blocks for c, room in b.room_labels.items() if counts[room] > 2)
    widest = max(offsets, default=_WIDEST)

    def is_note(block: Block, head: Head) -> bool:
        return (
            counts[head.room] == 1 and head.column - block.axis.column > widest and not rooms.knows(head.room)
        )

    return [block._replace(heads=[h for h in block.heads if not is_note(block, h)]) for block in blocks]


def _without_margin(view: View, blocks: list[Block], rooms: Rooms) -> tuple[list[Block], list[Problem]]:
    """With one day to a block, no repetition of the rooms shows where they end."""
    days = [b for b in blocks if b.room_labels and len({head.day for head in b.heads}) == 1]
    strips = [Strip(block.axis, head.column, head.room) for block in days for head in block.heads]
    last = max(strips, key=lambda strip: strip.column - strip.axis.column, default=None)
    if last is None or not is_margin(view, last.heading, strips, rooms):
        return blocks, []
    kept = [b._replace(heads=[head for head in b.heads if head.room != last.heading]) for b in blocks]
    message = f'"{last.heading}" is taken for a side note; if it is a room, name it in the treatment table'
    return kept, [Problem("side-note", str(view.place(last.axis.top, last.column)), message, last.heading)]


def _titled(blocks: list[Block], title: str) -> list[Block]:
    """A tab of one day may bear its date in its name, which must then agree with its labels."""
    titled = read_date(Plain(title))
    if titled is None or len({head.day for block in blocks for head in block.heads}) > 1:
        return blocks
    return [
        block._replace(heads=[h._replace(day=(h.day or titled).completed_by(titled)) for h in block.heads])
        for block in blocks
    ]


def _named(blocks: list[Block]) -> list[Block]:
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
