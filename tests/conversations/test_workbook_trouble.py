"""Reception is told why her file cannot be used, and that it is back only once it is."""

from datetime import datetime

import pytest

from bot.testing.harness import Harness
from tests.sheets.clinics import open_file
from tests.sheets.workbooks import small_book, small_clinic

BACK = "répond de nouveau"


@pytest.fixture
def desk(tmp_path):
    sheet = open_file(small_clinic(tmp_path))
    with Harness(sheet.clinic, sheet, datetime(2027, 1, 8, 9)) as harness:
        harness.wait()
        yield harness


def book(harness):
    patient = harness.patient("+33639980123")
    return [patient.says(text) for text in ("un peeling mardi", "1", "Alex Rivière", "oui")]


def test_a_renamed_treatments_tab_is_named_until_it_has_its_name_again(desk):
    renamed = small_book()
    renamed["Soins"].title = "Tarifs"
    renamed.save(desk.sheet.path)

    told = "".join(reply.desk for reply in (desk.wait(), *book(desk), desk.wait(), desk.wait()))

    assert told.count("L'onglet « Soins »") == 1 and BACK not in told and "ne répond plus" not in told
    small_book().save(desk.sheet.path)
    assert BACK in desk.wait().desk


def test_a_booking_waits_for_a_read_only_workbook(desk, not_root):
    desk.sheet.path.chmod(0o444)

    replies = [*book(desk), desk.wait()]

    told = "".join(reply.desk for reply in replies)
    assert "lecture seule" in told and BACK not in told
    assert not any(reply.event("booked") for reply in replies)
    desk.sheet.path.chmod(0o644)
    after = desk.wait()
    assert after.event("booked") and BACK in after.desk


def test_a_workbook_that_is_read_but_cannot_be_saved_is_not_said_to_be_back(desk):
    desk.sheet.backup.mkdir()  # where its backup should go

    replies = [*book(desk), *(desk.wait() for _ in range(12))]

    told = "".join(reply.desk for reply in replies)
    assert "ne répond plus" in told and BACK not in told
