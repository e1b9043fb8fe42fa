"""Problems are explained to reception: grouped, in the clinic's language, each with its remedy."""

import html
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.problems.catalogue import Gravity, catalogue, explain
from tests.sheets.clinics import CLINICS
from tests.sheets.workbooks import small_book, small_clinic

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("language", ["fr", "en"])
def test_every_kind_that_the_source_raises_is_in_the_catalogue(language):
    sources = (path for top in ("adapters", "bot", "domain") for path in (ROOT / top).rglob("*.py"))
    raised = {
        kind for path in sources for kind in re.findall(r'\bProblem\(\s*"(.+?)"', path.read_text("utf-8"))
    }

    assert "too-short" in raised
    assert raised - catalogue(language).keys() == set()


def test_a_kind_from_another_adapter_is_still_shown():
    assert explain("from-elsewhere", "en").gravity is Gravity.MINOR


def untidy(folder, hide=False):
    """Three harmless numbers, then a stray mark, then a room that the grid lacks."""
    book = small_book()
    for row in (3, 7, 11):
        book.active[f"D{row}"] = f"Blanc LED 6399800{row:02}"
    book.active["E3"] = '"'
    book.active.column_dimensions["E"].hidden = hide
    book["Soins"]["G1"], book["Soins"]["G2"] = "Salles", "Salle 9"
    return small_clinic(folder, book)


def test_check_groups_by_cause_with_the_worst_first(creneau, tmp_path):
    said = creneau(f"check {untidy(tmp_path)}").said

    room, mark, zero = (explain(kind, "fr") for kind in ("unknown-room", "orphan-mark", "lost-zero"))
    parts = [
        *(f"{room.cause} (1)", "Peeling → Salle 9", room.remedy),
        *(f"{mark.cause} (1)", "Sem 2!E3 mar. 12 janv. 09:00, Salle 2", mark.remedy),
        *(f"{zero.cause} (3)", "« Blanc LED 639980003 »", "et 2 de plus", zero.remedy),
    ]
    places = [said.index(part) for part in parts]
    assert places == sorted(places)
    assert "639980011" not in said and "639980011" in creneau("check . --all").said


def test_neither_check_nor_the_page_gives_a_french_clinic_an_english_reason(creneau, tmp_path):
    said = creneau(f"check {untidy(tmp_path)} --all --html grid.html").said

    problems = creneau("check . --json").json["problems"]
    page = html.unescape((tmp_path / "grid.html").read_text("utf-8")).replace("\u00a0", " ")
    assert problems and not [each for each in problems if each["message"] in said + page]
    assert all(each["remedy"] in page and each["where"] in page for each in problems)


def test_problems_on_hidden_or_past_days_are_only_counted(creneau, tmp_path):
    hidden = creneau(f"check {untidy(tmp_path, hide=True)}").said
    past = creneau("check .", now="2027-02-01T09:00").said

    assert "Sem 2!E3" not in hidden and "masqués : 1 de plus" in hidden
    assert "Sem 2!D3" in hidden and "Blanc LED" not in past and "Salle 9" in past


def test_an_english_clinic_reads_english_and_is_told_what_is_switched_off(creneau):
    said = creneau(f"check {CLINICS / 'times-across'}").said

    assert "To look at" in said and "Book for someone else, in their name. [policy] relatives = true" in said
    assert "policy.swaps" in creneau(f"check {CLINICS / 'times-across'} --json").json["switched_off"]


def test_a_faulty_row_of_the_table_is_shown_by_its_own_heading_and_value(creneau, tmp_path):
    book = small_book()
    book["Soins"]["B2"], book["Soins"]["C2"] = None, "selon zone"

    said = creneau(f"check {small_clinic(tmp_path, book)}").said

    assert "Peeling, Durée = selon zone, Préparation = ?" in said


@pytest.mark.slow
def test_check_prints_through_a_code_page_that_lacks_its_signs(tmp_path):
    command = [sys.executable, "-m", "bot.cli", "check", untidy(tmp_path), "--all"]

    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True
    )

    assert "À vérifier" in done.stdout.decode("cp1252")
