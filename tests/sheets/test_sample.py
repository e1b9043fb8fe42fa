from datetime import date, datetime, time, timedelta

import pytest

from adapters.clinic_file import load_clinic
from adapters.sheets.opening import open_sheet
from bot.sample import PATIENTS, write_sample
from domain.guard import can_free
from domain.schedule import Why
from tests.marks import slow_after


# Christmas, which is a week before another holiday; and a Sunday that ends a year.
@pytest.mark.parametrize("day", slow_after(1, ["2026-12-25", "2028-12-31"]))
def test_the_sample_clinic_is_sound_whatever_the_day(tmp_path, day):
    today = date.fromisoformat(day)
    write_sample(tmp_path, today)
    schedule = open_sheet(tmp_path, load_clinic(tmp_path), lambda: today).read()
    (past,), (movable,), (reserved,), nothing = (schedule.entries_of(each.phone) for each in PATIENTS)

    assert schedule.problems == ()
    assert len(schedule.days) == 7 * 6
    assert (past.name, past.treatments) == (PATIENTS[0].name, ("peeling",)) and past.start.date() < today
    assert can_free(schedule, movable) and movable.start > datetime.combine(today, time()) + timedelta(days=3)
    assert reserved.cells[0].flaw is Why.RESERVED
    assert nothing == []
    usable = [cell for cell in schedule.cells() if cell.flaw is None]
    assert 0.25 < sum(not cell.open for cell in usable) / len(usable) < 0.42
