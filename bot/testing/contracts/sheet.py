"""What every `Sheet` must do. Subclass `SheetContract` in a test module and give it two fixtures:

- `sheet`, over a grid with an hour open in some room, and an entry of reception's that can be freed;
- `reception`, a `Hand` that edits the same grid behind the adapter's back.
"""

from collections.abc import Iterator
from datetime import timedelta
from typing import Protocol

import pytest

from domain.errors import StaleChange
from domain.guard import Change, all_open, can_free, cells_under, make_change
from domain.ports import Sheet
from domain.schedule import Entry, Place, Schedule
from domain.slot import Slot

REFERENCE = "BCDFGH"


class Hand(Protocol):
    def type(self, place: Place, text: str) -> None: ...

    def paint(self, place: Place, colour: str) -> None: ...


def open_slots(schedule: Schedule, minutes: int = 60) -> Iterator[Slot]:
    for cell in schedule.cells():
        slot = Slot(cell.room, cell.start, cell.start, cell.start + timedelta(minutes=minutes))
        if cell.open and all_open(cells_under(schedule.lane(cell.start.date(), cell.room), slot)):
            yield slot


def change_for(
    schedule: Schedule,
    operation: str,
    *,
    write: Slot | None = None,
    free: Entry | None = None,
    name: str = "Ada",
    reference: str = REFERENCE,
) -> Change:
    """A booking of the shortest treatment, a cancellation, or both."""
    treatment = min(schedule.table, key=lambda each: each.minutes)
    text = f"{name}\n{treatment.name}\n+33 6 39 98 00 09\narrivée 09:00 #{reference}"
    change = make_change(schedule, operation, write=write, text=text, reference=reference, free=free)
    assert change is not None
    return change


def texts(schedule: Schedule) -> dict[Place, str]:
    return {cell.place: cell.text for cell in schedule.cells() if cell.text.strip()}


def _booking(sheet: Sheet, operation: str = "book", name: str = "Ada") -> Change:
    schedule = sheet.read()
    return change_for(schedule, operation, write=next(open_slots(schedule)), name=name)


def _receptions_entry(schedule: Schedule) -> Entry:
    """A merged one where there is one."""
    freeable = (entry for entry in schedule.entries if can_free(schedule, entry))
    return max(freeable, key=lambda entry: entry.cells[0].merge is not None)


class SheetContract:
    def test_an_unchanged_sheet_reads_as_the_same_schedule(self, sheet: Sheet) -> None:
        assert sheet.read() is sheet.read()

    def test_a_booking_changes_its_own_cells_and_no_other(self, sheet: Sheet) -> None:
        change = _booking(sheet)
        written = sheet.apply(change)
        assert written.applied and not written.surprises
        assert texts(written.schedule) == texts(change.basis) | {e.place: e.after for e in change.edits}
        (entry,) = written.schedule.entries_marked(REFERENCE)
        assert (entry.name, entry.phone) == ("Ada", "+33639980009")
        assert [cell.place for cell in entry.cells] == [edit.place for edit in change.edits]
        assert sheet.read() is written.schedule

    def test_a_formula_is_written_as_text(self, sheet: Sheet) -> None:
        (entry,) = sheet.apply(_booking(sheet, name='=HYPERLINK("x")')).schedule.entries_marked(REFERENCE)
        assert entry.text.startswith('=HYPERLINK("x")') and entry.cells[0].flaw is None

    def test_cancelling_opens_receptions_cells_again(self, sheet: Sheet) -> None:
        entry = _receptions_entry(sheet.read())
        written = sheet.apply(change_for(sheet.read(), "cancel", free=entry))
        lane = written.schedule.lane(entry.start.date(), entry.room)
        assert written.applied
        assert all_open(tuple(cell for cell in lane if entry.start <= cell.start < entry.end))

    def test_a_move_may_overlap_the_place_it_leaves(self, sheet: Sheet) -> None:
        schedule = sheet.apply(_booking(sheet)).schedule
        (old,) = schedule.entries_marked(REFERENCE)
        later = old.cells[1].start
        written = sheet.apply(
            change_for(schedule, "move", write=Slot(old.room, later, later, old.end), free=old)
        )
        assert [entry.start for entry in written.schedule.entries_marked(REFERENCE)] == [later]
        assert old.cells[0].place not in texts(written.schedule)

    def test_a_change_from_an_earlier_read_is_refused(self, sheet: Sheet, reception: Hand) -> None:
        change = _booking(sheet)
        reception.type(change.edits[0].place, "Durand")
        sheet.read()
        with pytest.raises(StaleChange):
            sheet.apply(change)

    def test_what_reception_typed_since_the_read_stays(self, sheet: Sheet, reception: Hand) -> None:
        change = _booking(sheet)
        place = change.edits[-1].place
        reception.type(place, "Durand")
        assert not sheet.apply(change).applied
        assert texts(sheet.read()) == texts(change.basis) | {place: "Durand"}

    def test_nothing_stays_in_a_cell_painted_since_the_read(self, sheet: Sheet, reception: Hand) -> None:
        change = _booking(sheet)
        reception.paint(change.edits[-1].place, "#FFF2CC")
        assert not sheet.apply(change).applied
        assert texts(sheet.read()) == texts(change.basis)

    def test_a_move_that_meets_reception_leaves_the_old_entry(self, sheet: Sheet, reception: Hand) -> None:
        schedule = sheet.read()
        entry = _receptions_entry(schedule)
        slot = next(slot for slot in open_slots(schedule) if slot.start.date() != entry.start.date())
        change = change_for(schedule, "move", write=slot, free=entry)
        place = change.edits[-1].place
        reception.type(place, "Durand")
        assert not sheet.apply(change).applied
        assert entry in sheet.read().entries
        assert texts(sheet.read()) == texts(schedule) | {place: "Durand"}

    def test_an_entry_edited_since_the_read_is_not_freed(self, sheet: Sheet, reception: Hand) -> None:
        schedule = sheet.read()
        entry = _receptions_entry(schedule)
        reception.type(entry.cells[0].place, "Durand")
        assert not sheet.apply(change_for(schedule, "cancel", free=entry)).applied
        assert texts(sheet.read()) == texts(schedule) | {entry.cells[0].place: "Durand"}

    def test_settling_keeps_a_write_that_landed(self, sheet: Sheet) -> None:
        change = _booking(sheet)
        sheet.apply(change)
        assert sheet.settle(change.operation, change.edits) == ()
        assert len(sheet.read().entries_marked(REFERENCE)) == 1

    def test_settling_writes_nothing_of_a_change_that_never_left(self, sheet: Sheet) -> None:
        change = _booking(sheet)
        assert sheet.settle(change.operation, change.edits) == ()
        assert texts(sheet.read()) == texts(change.basis)
