"""Every adapter passes the one contract."""

import openpyxl
import pytest
from openpyxl.styles import PatternFill

from adapters.sheets.memory import MemorySheet
from bot.testing.contracts.sheet import REFERENCE, SheetContract, change_for, open_slots
from domain.guard import make_change
from tests.servers.sheets import SheetsServer
from tests.sheets.clinics import GREY, open_file, open_google
from tests.sheets.workbooks import small_clinic


class OfficeHand:
    """Opens the file, edits it and saves it."""

    def __init__(self, path):
        self.path = path

    def type(self, place, text):
        self._set(place, "value", text)

    def paint(self, place, colour):
        self._set(place, "fill", PatternFill("solid", colour[1:]))

    def _set(self, place, attribute, value):
        book = openpyxl.load_workbook(self.path)
        setattr(book[place.tab][place.a1], attribute, value)
        book.save(self.path)


class Ours(SheetContract):
    def test_only_a_displaced_entry_is_freed_from_closed_cells(self, sheet, reception):
        schedule = sheet.read()
        schedule = sheet.apply(change_for(schedule, "book", write=next(open_slots(schedule)))).schedule
        for cell in schedule.entries_marked(REFERENCE)[0].cells:
            reception.paint(cell.place, GREY)
        schedule = sheet.read()
        (entry,) = schedule.entries_marked(REFERENCE)

        assert make_change(schedule, "cancel", free=entry) is None
        written = sheet.apply(make_change(schedule, "cancel", free=entry, displaced=True))
        assert written.applied and not written.schedule.entries_marked(REFERENCE)


class TestMemory(Ours):
    @pytest.fixture
    def sheet(self, tmp_path):
        return MemorySheet.copy_of(open_file(small_clinic(tmp_path)))

    @pytest.fixture
    def reception(self, sheet):
        return sheet


class TestXlsx(Ours):
    @pytest.fixture
    def sheet(self, tmp_path):
        return open_file(small_clinic(tmp_path))

    @pytest.fixture
    def reception(self, sheet):
        return OfficeHand(sheet.path)


class TestGoogle(Ours):
    @pytest.fixture
    def sheet(self, tmp_path, reception):
        return open_google(reception, tmp_path)

    @pytest.fixture
    def reception(self, tmp_path):
        with SheetsServer(small_clinic(tmp_path) / "planning.xlsx") as server:
            yield server
