"""What a change's edits come to, and what a later read of the sheet shows of them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from domain.cells.label import continuation, reference_in
from domain.cells.look import is_empty
from domain.guard import Edit, can_free
from domain.schedule import Entry, Schedule


def freed_by(edits: Sequence[Edit]) -> list[Edit]:
    """The edits that would only take the old entry away, from its first cell on."""
    return [replace(edit, after="") for edit in edits if not is_empty(edit.before) or not edit.after]


def in_order(edits: Sequence[Edit]) -> tuple[Sequence[Edit], Sequence[Edit]]:
    """What to do first, and the freeing of a move's old place.

    Where the two places overlap, the first step is the whole move.
    """
    writes = [edit for edit in edits if edit.after]
    if not writes:
        return edits, ()
    return edits if any(edit.overlaps for edit in edits) else writes, freed_by(edits)


def copies(edits: Sequence[Edit], schedule: Schedule, old: Sequence[Edit]) -> list[Entry]:
    """The entries that bear the very text written, wherever reception has pasted it, the old place aside."""
    start = min(edit.start for edit in edits if edit.after)
    texts = [edit.after for edit in edits if edit.after and edit.start == start]
    marked = schedule.entries_marked(next(filter(None, map(reference_in, texts)), ""))
    return [
        entry
        for entry in marked
        if {part.text for part in entry.cells[0].parts if not is_empty(part.text)} == set(texts)
        and (entry.cells[0].record or entry.text == texts[0])
        and not (old and starts_at(entry, old[0]))
    ]


def old_one_stands(schedule: Schedule, old: Sequence[Edit]) -> bool:
    entries = schedule.entries_on(old[0].start.date()) if old else []
    parts = (part for entry in entries if starts_at(entry, old[0]) for part in entry.cells[0].parts)
    return any(old[0].before in part.text for part in parts)


def taking_back(edits: Sequence[Edit], schedule: Schedule, old: Sequence[Edit]) -> list[Edit]:
    """What clears a move that she has pasted elsewhere, if the appointment to replace still stands."""
    found = copies(edits, schedule, old) if old else []
    if not found or not can_free(schedule, copy := found[0]):
        return []
    reference = copy.reference or ""
    if len(schedule.entries_marked(reference)) == len(found) and not old_one_stands(schedule, old):
        return []
    # An earlier try that met an inserted row may have left gaps among its marks.
    following = (cell for cell in schedule.lane(copy.start.date(), copy.room) if cell.start > copy.start)
    marks = takewhile(lambda cell: cell.text in ("", continuation(reference)), following)
    cells = (copy.cells[0], *(cell for cell in marks if cell.text and not cell.flaw))
    return [
        Edit(part.place, cell.room, cell.start, part.text, "", blank=part.blank)
        for cell in cells
        for part in cell.parts
        if part.text
    ]


def starts_at(entry: Entry, edit: Edit) -> bool:
    return (entry.room, entry.start) == (edit.room, edit.start)
