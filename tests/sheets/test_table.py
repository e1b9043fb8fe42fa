from datetime import time, timedelta

import pytest
from openpyxl import Workbook

from adapters.sheets.opening import open_sheet
from adapters.sheets.plain import Plain, Tab
from adapters.sheets.table.reader import read_table, read_table_file
from domain.errors import BadInput
from domain.reconcile import compare
from domain.treatment import Kind, Treatment
from tests.sheets.clinics import CLINICS, TODAY, a_clinic, expected, open_file
from tests.sheets.workbooks import small_clinic


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "soins.csv").write_bytes(text.encode(encoding))
        return read_table_file(tmp_path / "soins.csv")

    return read


def test_every_column_is_read(read):
    table, problems = read(
        "Tarifs et temps des soins\r\n\r\n"
        "PRIX;Durée du soin (min);Soin;Temps de préparation;Autres noms;Type;Salles;Réservable en ligne;"
        "Consultation préalable;Praticien / appareil;Intervalle;Conseils\r\n"
        '"120,50 €";1h15;Laser dos;10\';"dos; back";Suivi;Salle 1 ou Laser;Non;OUI;'
        "Dr Lê, YAG;3 semaines;Rasez\r\n",
        "utf-8-sig",
    )
    assert problems == ()
    assert list(table) == [
        Treatment(
            *("laser-dos", "Laser dos", 75, 10, ("dos", "back"), Kind.FOLLOW_UP, ("Salle 1", "Laser")),
            *(False, True, ("Dr Lê", "YAG"), 21, "120,50 €", "Rasez"),
        )
    ]


@pytest.mark.parametrize(
    "typed", ["90", "90.0", "90 min", "90’", "1h30", "1 H 30 mn", "1:30", "01:30:00", "1,5 h"]
)
def test_a_duration_in_any_spelling(read, typed):
    assert read(f"Treatment\tDuration\nPeel\t{typed}")[0]["peel"].duration == 90


def test_real_duration_cells(tmp_path):
    book = Workbook()
    for row in [("Name", "Prep", "Length"), ("Peel", time(0, 15), timedelta(minutes=75))]:
        book.active.append(row)
    book.save(tmp_path / "table.xlsx")
    (peel,) = read_table_file(tmp_path / "table.xlsx")[0]
    assert (peel.preparation, peel.duration) == (15, 75)


@pytest.mark.parametrize(
    "row", ["Peel;;30;", "Peel;5;;", "Peel;5;0;", "Peel;-5;30;", "Peel;5;30-45;", "Peel;5;1,5;",
            "Peel;5;900;", "Peel;5;30;peut-être", "Peel;5;30;oui;45", "Peel;5;30;\nPEEL;5;45;"],
)  # fmt: skip
def test_a_doubtful_row_is_reported_and_never_guessed(read, row):
    table, problems = read(f"Soin;Préparation;Durée;Réservable\nLED;5;25;\n{row}")
    assert table["peel"].fault and not table["led"].fault
    assert problems[0].where == "soins.csv, row 3"


def test_no_preparation_column_is_zero_and_said(read):
    table, problems = read("Soin,Durée\nLED,25")
    assert (table["led"].preparation, [each.kind for each in problems]) == (0, ["no-preparation"])


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("Soin;Durée\nLED;25", "cp1252", "CSV UTF-8"),
        ("", "utf-8", "no row has headings"),
        ("Soin;Durée", "utf-8", "no treatment"),
        ("Soin;Durée;Temps\nLED;25;30", "utf-8", "could each be the duration"),
    ],
)
def test_an_unusable_table_is_refused_with_its_cause(read, text, encoding, cause):
    with pytest.raises(BadInput, match=f"soins.csv.*{cause}"):
        read(text, encoding)


def test_an_edit_to_a_csv_table_takes_effect_without_a_restart(tmp_path, read):
    read("Soin;Durée\nPeeling;30")
    sheet = open_sheet(small_clinic(tmp_path), a_clinic(schedule={"treatments": "soins.csv"}), lambda: TODAY)
    assert sheet.read() is sheet.read()
    read("Soin;Durée\nPeeling;120")
    assert len(sheet.read().entries_of("+33639980001")[0].cells) == 8


def test_the_printed_table_diverges_in_the_nineteen_places():
    folder = CLINICS / "tilleuls"
    found = compare(open_file(folder).read().table, read_table_file(folder / "printed.csv")[0])
    rows = [["" if value is None else str(value) for value in each[:4]] for each in found]
    assert rows == [list(row.values()) for row in expected("tilleuls", "divergences")]


def test_a_section_title_is_no_treatment(read):
    table, problems = read("Soin;Tps prépa;Tps soin\nVISAGE;;\nPeeling;15;30\nLaser;;\n")
    assert [(each.name, bool(each.fault)) for each in table] == [("Peeling", False), ("Laser", True)]
    assert [each.where for each in problems] == ["soins.csv, row 2", "soins.csv, row 4"]


def test_totals_and_page_numbers_are_no_treatments(read):
    table, problems = read("Soin;Prépa;Durée\nPeeling total;15;30\nTOTAL;15;30\nPage 1/2;;\n")
    assert ([each.name for each in table], problems) == (["Peeling total"], ())


def test_numbered_rooms_may_share_their_word(read):
    table, _ = read("Soin;Durée;Salles\nPeeling;30;Salle 1 et 2, Laser\n")
    assert table["peeling"].rooms == ("Salle 1", "Salle 2", "Laser")


def test_a_row_struck_through_goes_to_reception():
    cells = {
        (1, 1): Plain("Soin"),
        (1, 2): Plain("Durée"),
        (2, 1): Plain("LED", struck=True),
        (2, 2): Plain("30"),
    }
    assert read_table(Tab("Soins", cells), "planning.xlsx")[0]["led"].fault == "its name is struck through"
