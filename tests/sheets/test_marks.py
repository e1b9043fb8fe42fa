"""Borders, centring, comments and shapes reach the grid reader from a real file."""

import excelize
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Side
from openpyxl.styles import Border as Lines

from adapters.sheets.plain import Border
from tests.servers.sheets import SheetsServer
from tests.sheets.clinics import open_file, open_google
from tests.sheets.workbooks import small_book, small_clinic


def with_text_box(folder, cell, text):
    path = folder / "planning.xlsx"
    book = excelize.open_reader(path.read_bytes())
    words = [excelize.RichTextRun(text=text)]
    book.add_shape("Sem 2", excelize.Shape(cell=cell, type="rect", width=40, height=50, paragraph=words))
    book.save_as(str(path))
    book.close()
    return folder


def test_a_cell_carries_its_border_in_both_adapters(tmp_path):
    book = small_book()
    book.active["B4"].border = Lines(top=Side("thick"), left=Side("mediumDashed"), right=Side("hair"))
    book.active["B4"].alignment = Alignment(horizontal="centerContinuous")
    cell = open_file(small_clinic(tmp_path, book)).tabs()[0].at(4, 2)
    assert (cell.border, cell.centred) == (Border(4, 3, 0, 1), True)
    with SheetsServer(tmp_path / "planning.xlsx") as server:
        assert open_google(server, tmp_path).tabs()[0].at(4, 2).border == cell.border


def test_a_comment_is_read_without_its_author(tmp_path):
    book = small_book()
    book.active["C2"].comment = Comment("Accueil:\nen travaux", "Accueil")
    assert open_file(small_clinic(tmp_path, book)).tabs()[0].comments == {(2, 3): "en travaux"}


def test_a_text_box_is_read_with_the_cells_under_it(tmp_path):
    (shape,) = open_file(with_text_box(small_clinic(tmp_path), "D3", "Travaux")).tabs()[0].shapes
    assert shape == ((3, 4, 5, 4), "Travaux")
