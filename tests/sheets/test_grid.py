"""Each way a grid can be in doubt, and layouts that the generator does not draw."""

from datetime import date, time

import pytest

from adapters.sheets.grid.dates import Day, read_date
from adapters.sheets.grid.times import read_time
from adapters.sheets.plain import Plain, Tab
from adapters.sheets.reader import GridReader
from domain.errors import BadInput
from domain.schedule import Area, Why
from domain.treatment import Table, Treatment
from tests.sheets.clinics import TABLE, TODAY, a_clinic

TIMES = "9h\n9h30\n10h\n10h30"


def tab(*lines, title="Planning", merges=()):
    """Rows are lines, and columns are split at "|"."""
    rows = enumerate("\n".join(lines).split("\n"), 1)
    cells = {(r, c): Plain(text.strip()) for r, row in rows for c, text in enumerate(row.split("|"), 1)}
    return Tab(title, cells, tuple(Area(*each) for each in merges))


def read(*tabs, today=TODAY, table=TABLE, clinic=None):
    return GridReader(clinic or a_clinic(), lambda: today, "planning.xlsx").read(tabs, table)


def open_days(schedule):
    """As "01-11 Salle 1 B", for each column with an open cell."""
    return sorted({f"{c.start:%m-%d} {c.room} {c.place.a1[0]}" for c in schedule.cells() if c.open})


def spans(schedule):
    return [f"{cell.start:%H:%M}-{cell.end:%H:%M}" for cell in schedule.cells()]


@pytest.mark.parametrize(
    ("tabs", "expected"),
    [
        (
            [tab("Semaine du 11 au 16 janvier 2027", "|Lundi|Mardi", TIMES)],
            ["01-11 Cabinet B", "01-12 Cabinet C"],
        ),
        ([tab("|Lundi|Mardi", TIMES, title="Sem. du 11-01")], ["01-11 Cabinet B", "01-12 Cabinet C"]),
        ([tab("Week commencing 11/01/2027", "|Mon|Tue", TIMES)], ["01-11 Cabinet B", "01-12 Cabinet C"]),
        ([tab("Janvier 2027", "|lun. 11|mar. 12", TIMES)], ["01-11 Cabinet B", "01-12 Cabinet C"]),
        ([tab("|Lun|Mar", "|11|12", TIMES, title="Janvier")], ["01-11 Cabinet B", "01-12 Cabinet C"]),
        (
            [tab("Du 28 au 2 janvier 2027", "|Jeudi 31|Samedi 2", TIMES)],
            ["01-02 Cabinet C", "12-31 Cabinet B"],
        ),
        (
            [tab("|11.01|12.01|13.01|14.01|15.01", TIMES)],
            [f"01-1{n} Cabinet {'_BCDEF'[n]}" for n in range(1, 6)],
        ),
        (
            [tab("Planning 2026", "|lundi 1 février|mardi 2 février", TIMES)],
            ["02-01 Cabinet B", "02-02 Cabinet C"],
        ),
        ([tab("Lundi 1er février", "|Léa|Sam|Notes", TIMES)], ["02-01 Léa B", "02-01 Sam C"]),
        ([tab("Lundi 11 janvier", "|A|B||Livraisons", TIMES)], ["01-11 A B", "01-11 B C"]),
        ([tab("Lundi 11 janvier||||20/01/2027", "|A|B", TIMES)], ["01-11 A B", "01-11 B C"]),
        ([tab("Lundi 11 janvier", "|A|B", "|Matin", TIMES)], ["01-11 A B", "01-11 B C"]),
        ([tab("Lundi 11 janvier", "|A|B (absente)|C", TIMES)], ["01-11 A B", "01-11 C D"]),
        ([tab("Lundi 11 janvier", "Heure|Patient|Soin|Tél", TIMES)], ["01-11 Cabinet B"]),
        ([tab("|A|B", TIMES, title="Lun 11 janv")], ["01-11 A B", "01-11 B C"]),
        ([tab("|A|B", TIMES, title="11 01 2027")], ["01-11 A B", "01-11 B C"]),
        ([tab("|A|B", TIMES, title="2027-01-11")], ["01-11 A B", "01-11 B C"]),
        ([tab("11/01", "|A", TIMES, "12/01", "|A", TIMES, title="11 janvier")], ["01-11 A B", "01-12 A B"]),
        ([tab("|11/01 A|11/01 B|12/01 A", TIMES)], ["01-11 A B", "01-11 B C", "01-12 A D"]),
        ([tab("|11/01|12/01|Total", TIMES, title="Dr Lê - Janvier")], ["01-11 Dr Lê B", "01-12 Dr Lê C"]),
        ([tab("|11/01||12/01", "|A|B|C|A", TIMES)], ["01-11 A B", "01-11 B C", "01-12 A E", "01-12 C D"]),
        (
            [tab("Dr A|11/01|12/01", TIMES, "", "Dr B|11/01|12/01", TIMES)],
            ["01-11 Dr A B", "01-11 Dr B B", "01-12 Dr A C", "01-12 Dr B C"],
        ),
    ],
)
def test_days_and_rooms_come_from_the_labels(tabs, expected):
    assert open_days(read(*tabs)) == expected


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("mar. 12/01", Day(12, 1, None, 1, True)),
        ("Mar 12, 2027", Day(12, 3, 2027)),
        ("mar. 9 mars", Day(9, 3, None, 1)),
        ("Lundi 11 janvier - 14h réunion", Day(11, 1, None, 0)),
        ("Semaine du 11 janvier", None),
        ("11 - 16 janvier", None),
        ("Rappeler Mme Roux le 12/01", None),
        ("Salle 1", None),
        ("9h30", None),
        ("45/13", None),
    ],
)
def test_a_date_label(label, expected):
    assert read_date(Plain(label)) == expected


@pytest.mark.parametrize(
    ("label", "expected"),
    [("de 9h à 9h30", (540, 570)), ("11:30-12pm", (690, 720)), ("9-9h30", (540, 570)), ("midi", (720, None))],
)
def test_a_time_label(label, expected):
    assert read_time(Plain(label))[:2] == expected


@pytest.mark.parametrize("label", ["9", "2027", "9h-19h", "25h", "9h75", "05.06.27", "45 min", "Salle 1"])
def test_what_is_no_time_label(label):
    assert read_time(Plain(label)) is None


def test_rows_missing_from_the_axis_are_a_gap():
    schedule = read(tab("11/01", "11h30\n12h\n12h30\n13h30\n14h"))
    assert spans(schedule)[2:] == ["12:30-13:00", "13:30-14:00", "14:00-14:30"]


def test_uneven_steps_each_last_until_the_next():
    assert spans(read(tab("11/01", "9h\n9h20\n9h40\n10h10\n10h55")))[1:4] == [
        "09:20-09:40",
        "09:40-10:10",
        "10:10-10:55",
    ]


def test_rows_between_whole_hours_share_the_hour():
    assert spans(read(tab("11/01", "9h\n\n10h\n\n11h")))[:3] == ["09:00-09:30", "09:30-10:00", "10:00-10:30"]


def test_a_column_of_end_times_is_not_a_second_axis():
    schedule = read(tab("11/01", "Début|Fin|A", "9h|9h20\n9h30|10h\n10h|10h30"))
    assert spans(schedule) == ["09:00-09:20", "09:30-10:00", "10:00-10:30"]


def test_a_row_with_a_mistyped_time_is_left_out():
    assert "09:30-10:00" not in spans(schedule := read(tab("11/01", "8h30\n9h\n19h30\n10h\n10h30")))
    assert [cell.place.row for cell in schedule.cells()] == [2, 3, 5, 6]


def test_an_entry_in_a_row_with_no_time_closes_the_cells_around_it():
    schedule = read(tab("11/01", "8h30\n9h\n|Roux LED\n9h30\n10h"))
    assert [cell.open for cell in schedule.cells()] == [True, False, False, True]
    assert [(each.kind, each.where) for each in schedule.problems] == [("no-time", "Planning!B4")]


@pytest.mark.parametrize(
    ("labels", "today", "first"),
    [
        ("|jeu. 31/12|sam. 02/01", date(2027, 1, 11), date(2026, 12, 31)),
        ("|31/12|02/01", date(2026, 12, 1), date(2026, 12, 31)),
        ("|lun. 12/01|mar. 13/01", date(2027, 1, 11), date(2026, 1, 12)),
        ("|lun. 13/01|mar. 14/01", date(2027, 1, 11), date(2025, 1, 13)),
        ("|01/12|01/13", date(2027, 1, 11), date(2027, 1, 12)),
    ],
)
def test_dates_with_no_year_take_the_nearby_year_that_fits_their_weekdays(labels, today, first):
    assert min(read(tab(labels, TIMES), today=today).days) == first


def test_a_weekday_that_contradicts_its_date_closes_that_day():
    schedule = read(
        tab("|lun. 11/01|mer. 12/01|mer. 13/01", TIMES), tab("Lundi 14 janvier", TIMES, title="Feuil2")
    )
    assert open_days(schedule) == ["01-11 Cabinet B", "01-13 Cabinet D"]
    assert [each.where for each in schedule.problems] == ["Planning!C2", "Feuil2!B2"]


@pytest.mark.parametrize("copy", ["Laser (2)", "Copie de Laser", "Laser old"])
def test_a_day_that_appears_twice_for_one_room_is_closed_in_both_places(copy):
    schedule = read(tab("|11/01|12/01", TIMES, title="Laser"), tab("|12/01|13/01", TIMES, title=copy))
    assert open_days(schedule) == ["01-11 Laser B", "01-13 Laser C"]
    assert [each.kind for each in schedule.problems] == ["closed-day"] * 2


def test_a_tab_whose_name_and_label_disagree_is_closed():
    assert open_days(read(tab("Lundi 11 janvier", TIMES, title="12-01-2027"))) == []


def test_a_column_with_no_date_of_its_own_does_not_borrow_its_neighbours():
    assert open_days(read(tab("|11/01||||13/01", "|A|B|A|B|A", TIMES))) == [
        "01-11 A B",
        "01-11 B C",
        "01-13 A F",
    ]


def test_a_label_that_says_closed_closes_its_day():
    assert open_days(read(tab("|11/01|12/01 (férié)", TIMES))) == ["01-11 Cabinet B"]


def test_an_entry_merged_across_rooms_closes_both_for_as_long_as_it_lasts():
    schedule = read(tab("11/01", "|A|B", "9h|Roux peeling\n9h30\n10h", merges=[(3, 2, 3, 3)]))
    assert [cell.why for cell in schedule.cells()] == [Why.TAKEN, Why.OVERRUN, Why.OPEN] * 2
    assert [(entry.room, entry.cells[0].flaw) for entry in schedule.entries] == [("A", Why.MERGED)]


def test_an_empty_merge_is_closed():
    schedule = read(tab("11/01", TIMES, merges=[(2, 2, 3, 2)]))
    assert [cell.why for cell in schedule.cells()] == [Why.MERGED, Why.MERGED, Why.OPEN, Why.OPEN]


def test_names_that_match_nothing_are_reported():
    table = Table([Treatment("led", "LED", 30, rooms=("A", "Laser"))])
    clinic = a_clinic(policy={"combinations": [["led", "peeling"]]})
    problems = read(tab("11/01", "|A", TIMES), table=table, clinic=clinic).problems
    assert [each.kind for each in problems] == ["unknown-room", "unknown-treatment"]


def test_a_workbook_with_no_grid_is_refused_with_what_is_missing():
    times = "\n".join(f"{time(hour):%H:%M}" for hour in range(9, 18))
    with pytest.raises(BadInput, match=r"planning.xlsx: no grid.*Planning!B2.*no date"):
        read(tab("|Salle 1", times))


def test_an_entry_runs_from_a_morning_block_into_the_afternoons():
    schedule = read(tab("11/01||11/01", "|A||A", "11h||12h30\n11h30||13h\n12h|Roux peeling|13h30"))
    assert [cell.open for cell in schedule.cells()] == [True, True, False, False, True, True]


def test_a_time_under_the_grid_is_not_one_of_its_rows():
    assert spans(read(tab("11/01", TIMES, "", "19h|fermeture")))[-1] == "10:30-11:00"


def test_a_note_level_with_the_rooms_is_not_a_room():
    stacked = tab("11/01", "|A|B|Gants", TIMES, "12/01", "|A|B", TIMES, "13/01", "|A|B", TIMES)
    banded = tab("14/01", "|A|B|Gants", TIMES, merges=[(1, 1, 1, 3)])
    worded = tab("15/01", "|A|B|Penser à commander des gants", TIMES)
    assert {cell.room for cell in read(stacked, banded, worded).cells()} == {"A", "B"}


def test_a_code_in_figures_is_not_found_in_a_phone_number():
    table = Table([Treatment("39", "LED", 30), Treatment("40", "Laser", 90)])
    (entry,) = read(tab("11/01", "9h|Roux 06 39 98 00 01\n9h30\n10h\n10h30"), table=table).entries
    assert (entry.treatments, len(entry.cells)) == ((), 3)
