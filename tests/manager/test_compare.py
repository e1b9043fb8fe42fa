"""`creneau compare`, between Tilleuls and a changed copy."""

import shutil
import sqlite3
from contextlib import closing

import openpyxl
import pytest

from tests.manager.week import HUGO, INES, ZOE, says
from tests.store.test_releases import RELEASES, load

pytestmark = pytest.mark.slow


@pytest.fixture
def trial(tilleuls, tmp_path):
    return shutil.copytree(tilleuls, tmp_path / "trial")


def set_in_table(folder, code, heading, value):
    book = openpyxl.load_workbook(folder / "planning.xlsx")
    headings, *rows = book["Soins"].rows
    row = next(row for row in rows if row[0].value == code)
    row[[cell.value for cell in headings].index(heading)].value = value
    book.save(folder / "planning.xlsx")


def set_in_settings(folder, old, new):
    path = folder / "clinic.toml"
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def contents(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


def outcomes(found):
    return [(each["before"], each["after"]) for each in found["requests"]]


def test_a_copy_whose_grid_has_aged_changes_nothing(trial, week, creneau):
    result = creneau("compare", week, trial, now="2027-01-14T09:00")

    assert result.status == 0 and "Aucun créneau gagné ni perdu" in result.said
    assert creneau("compare", week, trial, "--json", now="2027-01-14T09:00").json["replayed"] >= 8


def test_a_longer_treatment_loses_the_slots_that_the_changed_clinic_lacks(tilleuls, trial, creneau):
    set_in_table(trial, "peeling", "Durée", 60)

    result = creneau("compare", tilleuls, trial, "--json")

    for code in ("peeling", "led"):
        counts = [len(creneau("slots", folder, code, "--json").json) for folder in (tilleuls, trial)]
        assert result.json["slots"][code] == counts
    before, after = result.json["slots"]["peeling"]
    assert (result.status, result.json["gained"], result.json["lost"]["peeling"]) == (1, {}, before - after)
    assert {each["treatment"] for each in result.json["appointments"]} == {"peeling"}
    assert "il déborderait sur un autre" in creneau("compare", tilleuls, trial).said


def test_a_shorter_one_gains_slots_and_displaces_no_one(tilleuls, trial, creneau):
    set_in_table(trial, "soin-visage", "Durée", 30)

    found = creneau("compare", tilleuls, trial, "--json").json

    assert found["gained"]["soin-visage"] > 0 and not found["lost"] and not found["appointments"]


def test_requests_meet_the_other_rules(tilleuls, trial, creneau):
    lines = [
        *says(ZOE, "Je m'appelle Zoé Marchal, un peeling vendredi", "1", "oui"),
        *says(HUGO, "une LED le 28 janvier"),
        *says(INES, "vous prenez la carte vitale ?"),
        *says("+33639980710", "je voudrais réserver un hydrafacial"),
        *says("+33639980711", "un drainage demain"),
    ]
    creneau("chat", tilleuls, "--jsonl", stdin=lines)
    set_in_table(trial, "peeling", "Réservable", "non")
    set_in_table(trial, "soin-visage", "Autres noms", "hydrafacial")
    set_in_settings(trial, "horizon_days = 60", "horizon_days = 10")
    set_in_settings(trial, '"parking",', '"parking", "vitale",')

    found = creneau("compare", tilleuls, trial, "--json").json

    assert outcomes(found) == [
        ("offered:fits_wish", "handoff:not_bookable"),
        ("offered:fits_wish", "offered:horizon"),
        ("handoff:question", "answered:approved_answer"),
        ("asked", "offered:fits_wish"),
    ]
    assert found["requests"][0]["text"] == "Je m'appelle …, un peeling vendredi"
    assert (found["replayed"], found["refusals"]) == (5, {"peeling": [None, "not_bookable"]})
    assert "l'accueil (Soin non réservable" in creneau("compare", tilleuls, trial).said


def test_a_request_is_not_held_against_its_own_booking_or_its_past_date(tilleuls, trial, creneau):
    lines = says(ZOE, "un peeling le 21 janvier", "1", "Zoé Marchal", "oui")
    creneau("chat", tilleuls, "--jsonl", stdin=lines)
    set_in_settings(trial, "max_upcoming = 3", "max_upcoming = 1")
    assert creneau("compare", tilleuls, trial).status == 0

    set_in_settings(trial, "booking_notice_hours = 2", "booking_notice_hours = 96")
    later = creneau("compare", tilleuls, trial, "--json", now="2027-01-26T09:00").json

    assert outcomes(later) == [("offered:fits_wish", "offered:booking_notice")]


def test_settings_alone_keep_todays_table(tilleuls, trial, creneau):
    (trial / "planning.xlsx").unlink()
    set_in_settings(trial, "horizon_days = 60", "horizon_days = 3")

    result = creneau("compare", tilleuls, trial, "--json")

    assert result.json["lost"]["led"] > 0 and "seuls ses réglages" in result.err


def test_the_other_table_may_be_a_csv_file(tilleuls, trial, creneau):
    (trial / "soins.csv").write_text("Code;Soin;Durée\npeeling;Peeling;15\n", "utf-8")
    set_in_settings(trial, '"Soins"', '"soins.csv"')

    found = creneau("compare", tilleuls, trial, "--json").json

    assert found["gained"]["peeling"] > 0 and found["refusals"]["led"] == [None, "unknown_treatment"]


def test_it_writes_nothing_not_even_a_migration(tilleuls, trial, creneau):
    load(RELEASES / "0.1.0", tilleuls / "creneau.db")
    with closing(sqlite3.connect(tilleuls / "creneau.db")) as database:
        database.execute("PRAGMA journal_mode=WAL")  # as the release kept it, which a dump does not say
    set_in_table(trial, "peeling", "Réservable", "non")
    before = contents(tilleuls, trial)

    found = creneau("compare", tilleuls, trial, "--json").json

    assert found["requests"] and contents(tilleuls, trial) == before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (shutil.rmtree, "clinic.toml"),
        (lambda folder: set_in_settings(folder, "horizon_days", "horizon"), "policy.horizon"),
        (lambda folder: set_in_settings(folder, '"Soins"', '"Tarifs"'), "Tarifs"),
        (lambda folder: set_in_settings(folder, '"Soins"', '"soins.csv"'), "soins.csv"),
        (lambda folder: (folder / "planning.xlsx").write_text("not a workbook"), "planning.xlsx"),
    ],
)
def test_a_broken_other_is_named_with_its_fault(tilleuls, trial, creneau, spoil, cause):
    spoil(trial)

    result = creneau("compare", tilleuls, trial, "--json")

    assert (result.status, result.out) == (2, "") and cause in result.err and str(trial) in result.err
