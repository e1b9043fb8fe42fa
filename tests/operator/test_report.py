import re
import tomllib
from datetime import date, datetime
from html.parser import HTMLParser
from importlib.resources import files

import pytest

from bot.signoff import write_report
from bot.signoff.boards import boards
from bot.site import Site
from domain.errors import BadInput
from domain.schedule import Why
from tests.sheets.clinics import CLINICS, expected
from tests.sheets.workbooks import small_book, small_clinic

NOW = datetime(2027, 1, 11, 9)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def draw(folder, path, today=date(2027, 1, 11)):
    site = Site(folder, NOW)
    write_report(path, site.clinic, site.sheet.read(), today)
    return Page(path)


@pytest.mark.parametrize(
    ("name", "words"),
    [("tab-per-room", "Validation par l'accueil"), ("times-across", "Reception's sign-off")],
)
def test_exactly_the_open_cells_are_drawn_open_and_every_other_has_a_reason(tmp_path, name, words):
    page, cells = draw(CLINICS / name, tmp_path / "grid.html"), expected(name, "cells")

    drawn = [
        each for tag, each in page.tags if tag == "td" and each.get("class", "").split(" ")[0] in set(Why)
    ]
    opened = {each["title"].split(" · ")[0] for each in drawn if "tabindex" not in each}
    assert opened == {f"{row['tab']}!{row['cell']}" for row in cells if row["open"] == "yes"}
    assert sum(int(each["rowspan"]) for each in drawn) == len(cells)
    assert sum(each.get("class") == "tip" for _, each in page.tags) == len(drawn) - len(opened)
    assert words in page.text


def test_the_sheets_text_stays_text_and_nothing_is_fetched(creneau, tmp_path):
    book, markup = small_book(), '"><script>alert(1)</script><img src=x>'
    book.active["D5"], book.active["D2"], book["Soins"]["A3"] = markup, "<b>Salle</b>", markup
    small_clinic(tmp_path, book)

    assert creneau("check . --html grid.html").status == 0

    page = Page(tmp_path / "grid.html")
    assert markup in page.text and "<b>Salle</b>" in page.text
    assert not [tag for tag, each in page.tags if tag == "script" or {"src", "href"} & set(each)]


def test_a_grid_that_has_ended_is_still_drawn(tmp_path):
    page = draw(small_clinic(tmp_path), tmp_path / "grid.html", date(2028, 1, 1))

    assert "Roux peeling" in page.text and "details" not in dict(page.tags)


def test_rooms_on_different_time_steps_share_one_board(tmp_path):
    book = small_book()
    other = book.create_sheet("Laser")
    for row in [(None, datetime(2027, 1, 11)), *((f"{9 + n // 3}h{n % 3 * 20:02}",) for n in range(7))]:
        other.append(row)
    schedule = Site(small_clinic(tmp_path, book), NOW).sheet.read()

    (board,) = boards(schedule, schedule.days)

    columns = [column for day in board.days.values() for column in day]
    assert len(columns) == 5
    assert sum(len(block.cells) for each in columns for block in each.blocks.values()) == 4 * 12 + 7
    assert all(sum(block.rows for block in each.blocks.values()) == len(each.covered) for each in columns)


@pytest.mark.parametrize("target", ["planning.xlsx", "clinic.toml", "nowhere/grid.html"])
def test_the_page_never_replaces_the_clinics_files(tmp_path, target):
    with pytest.raises(BadInput, match=target):
        draw(small_clinic(tmp_path), tmp_path / target)


def test_both_languages_word_every_reason():
    def keys(language):
        words = tomllib.loads(files("bot.signoff").joinpath(f"{language}.toml").read_text(encoding="utf-8"))
        return {key: set(value) if isinstance(value, dict) else None for key, value in words.items()}

    assert keys("fr") == keys("en")
    assert keys("fr")["why"] == keys("fr")["label"] == set(Why)


def test_a_cell_shows_the_treatment_and_number_that_were_read_in_it(tmp_path):
    book = small_book()
    book.active["D3"], book.active["E3"] = "Blanc suivi 639980007", "Noir"

    text = " ".join(draw(small_clinic(tmp_path, book), tmp_path / "grid.html").text.split())

    assert "SoinSuivi Numéro06 39 98 00 07" in text
    assert "Soinaucun reconnu Numéroaucun" in text


def test_no_closed_cell_is_drawn_as_white_as_an_open_one():
    style = files("bot.signoff").joinpath("page.css").read_text(encoding="utf-8")
    painted = " ".join(re.findall(r"(?m)^([^{]*)\{ background-color", style))

    # A reserved cell always has a colour of its own.
    assert set(Why) - set(re.findall(r"\.([\w-]+)", painted)) == {Why.OPEN, Why.RESERVED}
