"""How many columns each room or day takes: those of its record or merged label, or spare ones."""

from itertools import pairwise

from adapters.sheets.grid.headers import Head
from adapters.sheets.grid.labels import Labels
from adapters.sheets.grid.records import Field


def with_fields(heads: list[Head], labels: Labels) -> list[Head]:
    if labels.records:
        return [head._replace(fields=labels.records.get(head.column, head.fields)) for head in heads]
    joined: list[Head] = []
    for head in heads:
        last = joined[-1] if joined else None
        if last and last[1:3] == head[1:3] and labels.share_label(head.column - 1, head.column):
            joined[-1] = _widened(last, last.column, head.column - last.column + 1)
        else:
            joined.append(head)
    return _with_spares(joined, labels)


def _with_spares(heads: list[Head], labels: Labels) -> list[Head]:
    """Where each label has the same number of bare columns beside it, an entry may be in any of them."""
    pitches = {b.column - a.column for a, b in pairwise(heads)}
    if len(pitches) != 1 or (pitch := pitches.pop()) == 1:
        return heads
    view, axis = labels.view, labels.axis
    before = heads[0].column - axis.column - 1
    # A label in the middle of its rows: a line, or else the axis, shows where they start.
    filled = any(view.shown(step.row, axis.column + 1).text.isdigit() for step in axis.steps)
    ruled = view.border(axis.top, heads[0].column).left > view.border(axis.top, heads[0].column).right
    lead = before if before < pitch - 1 and not filled and not ruled else 0
    return [_widened(head, head.column - lead, pitch) for head in heads]


def _widened(head: Head, first: int, width: int) -> Head:
    return head._replace(column=first, fields=tuple(Field(0, offset) for offset in range(width)))
