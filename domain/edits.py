"""What a change's edits come to, and what a later read of the sheet shows of them."""

from collections.abc import Sequence
from dataclasses import replace

from domain.cells import is_empty
from domain.guard import Edit
from domain.label import reference_in
from domain.schedule import Entry, Schedule


def freed_by(edits: Sequence[Edit]) -> list[Edit]:
    """The edits that would only take the old entry away, from its first cell on."""
    return [replace(edit, after="") for edit in edits if not is_empty(edit.before)]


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
    text = min((edit for edit in edits if edit.after), key=lambda edit: edit.start).after
    marked = schedule.entries_marked(reference_in(text) or "")
    return [entry for entry in marked if entry.text == text and not (old and starts_at(entry, old[0]))]


def starts_at(entry: Entry, edit: Edit) -> bool:
    return (entry.room, entry.start) == (edit.room, edit.start)
