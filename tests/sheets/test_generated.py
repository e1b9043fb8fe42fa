"""The grid reader against workbooks drawn by chance. CRENEAU_WORKBOOKS sets how many."""

import os

import pytest

from adapters.sheets.reader import GridReader
from tests.marks import slow_after
from tests.sheets.clinics import TABLE, a_clinic
from tests.sheets.desks import LAYOUTS, Desk
from tests.sheets.generator import FAMILIES, Maker

COUNTS = slow_after(1, [60, int(os.environ.get("CRENEAU_WORKBOOKS", "240"))])


def reading(maker):
    schedule = GridReader(a_clinic(), lambda: maker.today, "test").read(maker.tabs, TABLE)
    cells = {
        c.place: (None if c.room == "Cabinet" else c.room, c.start, c.end, c.open) for c in schedule.cells()
    }
    return cells, {entry.cells[0].place: entry.phone for entry in schedule.entries}


@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("family", FAMILIES)
def test_every_cell_and_entry_is_read_as_it_was_drawn(family, count):
    for seed in range(FAMILIES.index(family), count, len(FAMILIES)):
        maker = Maker(seed)
        assert reading(maker) == (maker.truth.cells, maker.truth.entries), f"seed {seed}: {maker}"


@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_habit_in_any_layout_leaves_a_closed_time_open(layout, count):
    found = truly = 0
    for seed in range(LAYOUTS.index(layout), count, len(LAYOUTS)):
        desk = Desk(seed)
        schedule = GridReader(a_clinic(), lambda desk=desk: desk.today, "test").read(desk.tabs, TABLE)
        offered = {(cell.room, cell.start) for cell in schedule.cells() if cell.open}
        assert offered <= desk.open, f"seed {seed}: {desk}"
        found, truly = found + len(offered), truly + len(desk.open)
    assert found >= 0.97 * truly
