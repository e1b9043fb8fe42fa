"""Whether a change still fits the sheet, which reception may have edited since it was made."""

from collections.abc import Sequence

from domain.cells.label import is_continuation
from domain.cells.look import is_empty
from domain.errors import StaleChange
from domain.guard import Change, Edit, can_free
from domain.schedule import Area, Cell, Schedule, Why


def require_latest(change: Change, latest: Schedule | None) -> None:
    if change.basis is not latest:
        raise StaleChange("the change was not made from the latest read")


def still_fits(edits: Sequence[Edit], schedule: Schedule) -> bool:
    """Every cell is where and as it was, what is freed is a whole entry, and no other entry is touched."""
    cells = [_cell(edit, schedule) for edit in edits]
    if not all(cell and _unchanged(edit, cell) for edit, cell in zip(edits, cells, strict=True)):
        return False
    cleared = {edit.place for edit in edits if not is_empty(edit.before)}
    written = {edit.place for edit in edits if edit.after}
    entries = [entry for day in {edit.start.date() for edit in edits} for entry in schedule.entries_on(day)]
    firsts = {entry.cells[0].place for entry in entries}
    for entry in entries:
        if entry.cells[0].place not in cleared:
            if any(cell.place in written for cell in entry.cells):
                return False
            continue
        for cell in entry.cells:
            if cell.use is not Why.TAKEN or cell.place in firsts - cleared:
                break
            if not is_empty(cell.text) and cell.place not in cleared:
                return False
        if not can_free(schedule, entry):
            return False
    return True


def _cell(edit: Edit, schedule: Schedule) -> Cell | None:
    lane = schedule.lane(edit.start.date(), edit.room)
    return next((cell for cell in lane if (cell.place, cell.start) == (edit.place, edit.start)), None)


def _unchanged(edit: Edit, cell: Cell) -> bool:
    nothing_to_lose = is_empty(edit.before) or (is_continuation(edit.before) and not edit.after)
    same_text = cell.text == edit.before or (is_empty(cell.text) and nothing_to_lose)
    same_merge = is_empty(edit.before) or _shape(cell.merge) == _shape(edit.unmerge)
    return same_text and same_merge and cell.flaw is None


def _shape(area: Area | None) -> tuple[int, int] | None:
    return (area.bottom - area.top, area.right - area.left) if area else None
