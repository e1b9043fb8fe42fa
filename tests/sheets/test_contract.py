"""Every adapter passes the one contract."""

import openpyxl
import pytest
from openpyxl.styles import PatternFill

from adapters.sheets.memory import MemorySheet
from bot.testing.contracts.sheet import SheetContract
from tests.servers.sheets import SheetsServer
from tests.sheets.clinics import open_file, open_google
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


class TestMemory(SheetContract):
    @pytest.fixture
    def sheet(self, tmp_path):
        return MemorySheet.copy_of(open_file(small_clinic(tmp_path)))

    @pytest.fixture
    def reception(self, sheet):
        return sheet


class TestXlsx(SheetContract):
    @pytest.fixture
    def sheet(self, tmp_path):
        return open_file(small_clinic(tmp_path))

    @pytest.fixture
    def reception(self, sheet):
        return OfficeHand(sheet.path)


class TestGoogle(SheetContract):
    @pytest.fixture
    def sheet(self, tmp_path, reception):
        return open_google(reception, tmp_path)

    @pytest.fixture
    def reception(self, tmp_path):
        with SheetsServer(small_clinic(tmp_path) / "planning.xlsx") as server:
            yield server
