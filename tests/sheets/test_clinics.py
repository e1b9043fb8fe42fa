"""The sample clinics, through both adapters."""

from datetime import timedelta

import pytest

from bot.testing.contracts.sheet import REFERENCE, change_for, open_slots, texts
from domain.guard import can_free
from tests.marks import slow_after
from tests.servers.sheets import SheetsServer
from tests.sheets.clinics import (
    CLINICS,
    NAMES,
    assert_cells_as_expected,
    assert_read_as_expected,
    copy_clinic,
    open_file,
    open_google,
)


@pytest.fixture(params=["xlsx", "google"])
def sheet(request, tmp_path, name):
    if request.param == "xlsx":
        yield open_file(copy_clinic(name, tmp_path))
    else:
        with SheetsServer(CLINICS / name / "planning.xlsx") as server:
            yield open_google(server, CLINICS / name)


@pytest.mark.parametrize("name", ["practitioners"])
def test_a_clinic_with_a_column_for_each_person_is_read_cell_for_cell(sheet, name):
    assert_cells_as_expected(name, sheet.read())


@pytest.mark.parametrize("name", slow_after(1, NAMES))
def test_a_clinic_is_read_as_expected_and_can_be_booked_moved_and_cancelled(sheet, name):
    first = sheet.read()
    assert_read_as_expected(name, first)

    here, *_, there = open_slots(first)
    booked = sheet.apply(change_for(first, "book", write=here)).schedule
    (ours,) = booked.entries_marked(REFERENCE)
    moved = sheet.apply(change_for(booked, "move", write=there, free=ours)).schedule
    (ours,) = moved.entries_marked(REFERENCE)
    assert (ours.room, ours.start, ours.end - ours.start) == (there.room, there.start, timedelta(hours=1))
    cancelled = sheet.apply(change_for(moved, "cancel", free=ours)).schedule
    assert texts(cancelled) == texts(first)

    hers = next(entry for entry in cancelled.entries if entry.cells[0].merge and can_free(cancelled, entry))
    freed = sheet.apply(change_for(cancelled, "free", free=hers)).schedule
    opened = {cell.place for cell in freed.cells() if cell.open} - {c.place for c in first.cells() if c.open}
    assert opened == {cell.place for cell in hers.cells}
