"""What the page is given to show, on every clinic and on awkward days."""

import shutil
from datetime import datetime

import pytest

from bot.demo.setting import own_clinic, sample_clinic
from bot.demo.words import words
from domain.intent import Act, Awaiting, Shift, Topic
from domain.planning.rules import Refusal
from domain.schedule import Why
from tests.conftest import CLINICS
from tests.demo.visitor import MONDAY, visiting
from tests.marks import slow_after

LANGUAGES = ("fr", "en")
NAMES = sorted(path.name for path in CLINICS.iterdir() if path.is_dir())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", slow_after(1, NAMES))
async def test_suggestions_book_and_move_on_a_copy_of_any_clinic(name, language, tmp_path, monkeypatch):
    folder = shutil.copytree(CLINICS / name, tmp_path / name)
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path / 'real.db'}")
    before = contents(tmp_path)

    async with visiting(own_clinic(folder, MONDAY), language) as visitor:
        *known, newcomer = visitor.view["patients"]
        await visitor.look(patient=newcomer["phone"])
        await visitor.follow("book")
        assert set(visitor.lit) == {"offered"}
        await visitor.follow("first", "name", "yes")
        assert visitor.lit == ["landed"]
        await visitor.follow("move", "first", "yes")
        assert "moved" in visitor.decided

    assert len(known) >= 2
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "now",
    slow_after(
        1,
        ["2026-12-25T20:30", "2026-12-28T07:00", "2027-01-02T13:00", "2027-03-28T02:30", "2027-05-04T23:59"],
    ),
)
async def test_the_sample_books_and_reminds_whatever_the_day(now, tmp_path):
    async with visiting(sample_clinic(tmp_path, datetime.fromisoformat(now))) as visitor:
        await visitor.follow("book", "first", "yes")
        assert "booked" in visitor.decided
        await visitor.play("wait", until=visitor.view["jumps"]["reminder"])
        assert visitor.decided == ["reminded"]
        assert visitor.view["jumps"]["reminder"] is None


@pytest.mark.parametrize("language", slow_after(1, LANGUAGES))
@pytest.mark.parametrize(
    ("path", "decided"),
    slow_after(
        2,
        [
            ("same", "recalled"),
            ("medical", "handoff"),
            ("human", "handoff"),
            ("book price", "answered"),
            ("book afternoon", "offered"),
            ("book other_day", "offered"),
            ("book first duration", "answered"),
            ("book first yes cancel keep", "dropped"),
        ],
    ),
)
async def test_a_suggestion_does_what_it_says(sample, language, path, decided):
    async with visiting(sample, language) as visitor:
        await visitor.follow(*path.split())
        assert decided in visitor.decided


async def test_a_hold_shows_to_other_patients_until_it_lapses(sample):
    async with visiting(sample) as visitor:
        await visitor.follow("book", "first")
        day = visitor.view["week"]["day"]
        await visitor.look(patient=sample.patients[-1].phone, day=day)
        assert visitor.lit == ["held"]
        await visitor.play("wait", until=visitor.view["jumps"]["hour"])
        await visitor.look(day=day)
        assert visitor.lit == []


async def test_the_week_keeps_the_sheets_fills_and_merges(tilleuls):
    async with visiting(own_clinic(tilleuls, MONDAY)) as visitor:
        await visitor.look(day="2027-01-19")
    week = visitor.view["week"]
    cells = [cell for lane in week["days"][1]["lanes"] for cell in lane["cells"]]
    merged, reserved = (next(c for c in cells if name in c["text"].title()) for name in ("Benali", "Roche"))
    assert merged["top"] == 10 * 60 < merged["bottom"] - 15
    assert week["legend"]["reserved"] == [reserved["fill"]] == ["#FFF2CC"]
    assert (week["previous"], week["next"]) == ("2027-01-16", "2027-01-25")


@pytest.mark.parametrize("name", slow_after(1, NAMES))
async def test_each_colour_of_the_palette_gives_a_cell_its_meaning(name, tmp_path):
    def cells():
        days = visitor.view["week"]["days"]
        return {cell["name"]: cell for day in days for lane in day["lanes"] for cell in lane["cells"]}

    async with visiting(own_clinic(shutil.copytree(CLINICS / name, tmp_path / name), MONDAY)) as visitor:
        cell = next(cell for cell in cells().values() if cell["why"] == "open")
        palette = visitor.view["week"]["palette"]
        assert len(palette) >= 3
        for swatch in reversed(palette):
            await visitor.play("paint", place=cell["place"], colour=swatch["colour"])
            assert cells()[cell["name"]]["why"] == swatch["why"]


async def test_a_patient_remembered_from_another_clinic_gives_way_to_the_first(sample):
    async with visiting(sample) as visitor:
        await visitor.look(patient="+33639989999")
        assert visitor.view["patient"] == sample.patients[0].phone


async def test_a_diary_that_has_ended_shows_its_last_week(tilleuls):
    async with visiting(own_clinic(tilleuls, datetime(2028, 1, 1))) as visitor:
        assert (visitor.view["week"]["day"], visitor.view["week"]["next"]) == ("2027-02-06", None)
        await visitor.follow("book_soon")
        assert "handoff" in visitor.decided


def test_both_languages_have_the_same_words():
    french, english = (
        {(name, key) for name, keys in words(each).items() for key in keys} for each in LANGUAGES
    )
    assert french == english


@pytest.mark.parametrize(
    ("section", "values"),
    [("act", Act), ("topic", Topic), ("detail", Shift), ("step", Awaiting), ("rule", Refusal), ("why", Why)],
)
def test_every_value_of_the_domain_has_plain_words(section, values):
    assert set(values) <= set(words("fr")[section])
