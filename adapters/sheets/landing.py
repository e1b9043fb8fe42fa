"""Whether a change still fits the sheet, which reception may have edited since it was made."""

from collections.abc import Sequence
from itertools import takewhile

from domain.cells.label import is_continuation
from domain.cells.look import is_empty
from domain.errors import StaleChange
from domain.guard import Change, Edit, can_free
from domain.schedule import Area, Cell, Part, Schedule, Why


def require_latest(change: Change, latest: Schedule | None) -> None:
    if change.basis is not latest:
        raise StaleChange("the change was not made from the latest read")


def still_fits(edits: Sequence[Edit], schedule: Schedule) -> bool:
    """Every cell is where and as it was, what is freed is a whole entry, and no other entry is touched."""
    cells = [_cell(edit, schedule) for edit in edits]
    if not all(cell and _unchanged(edit, cell) for edit, cell in zip(edits, cells, strict=True)):
        return False
    cleared = {edit.place for edit in edits if not is_empty(edit.before)}
    written = {cell.place: cell for edit, cell in zip(edits, cells, strict=True) if cell and edit.after}
    entries = [entry for day in {edit.start.date() for edit in edits} for entry in schedule.entries_on(day)]
    firsts = {entry.cells[0].place for entry in entries}
    freed = [entry for entry in entries if any(part.place in cleared for part in entry.cells[0].parts)]
    vacated = {cell.place for entry in freed for cell in entry.cells}
    kept = {cell.place for entry in entries if entry not in freed for cell in entry.cells}
    if any(place in kept or (cell.use and place not in vacated) for place, cell in written.items()):
        return False
    others = firsts - {entry.cells[0].place for entry in freed}
    for entry in freed:
        for cell in takewhile(lambda cell: cell.use is Why.TAKEN and cell.place not in others, entry.cells):
            if any(not is_empty(part.text) and part.place not in cleared for part in cell.parts):
                return False
    return all(can_free(schedule, entry, any(edit.closed for edit in edits)) for entry in freed)


def _cell(edit: Edit, schedule: Schedule) -> Cell | None:
    lane = schedule.lane(edit.start.date(), edit.room)
    return next((cell for cell in lane if cell.start == edit.start and _part(edit, cell)), None)


def _part(edit: Edit, cell: Cell) -> Part | None:
    return next((part for part in cell.parts if part.place == edit.place), None)


def _unchanged(edit: Edit, cell: Cell) -> bool:
    part = _part(edit, cell) or cell
    nothing_to_lose = is_empty(edit.before) or (is_continuation(edit.before) and not edit.after)
    same_text = part.text == edit.before or (is_empty(part.text) and nothing_to_lose)
    same_merge = is_empty(edit.before) or _shape(part.merge) == _shape(edit.unmerge)
    return same_text and same_merge and (cell.flaw is None or (edit.closed and cell.flaw is Why.CLOSED))


def _shape(area: Area | None) -> tuple[int, int] | None:
    return (area.bottom - area.top, area.right - area.left) if area else None
