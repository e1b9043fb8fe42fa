"""Labels that say little on their own: bare numbers, dates in figures, and words beside the grid."""

import pytest

from adapters.sheets.plain import Plain
from domain.errors import BadInput
from domain.treatment import Table, Treatment
from tests.sheets.clinics import GREEN, YELLOW
from tests.sheets.test_grid import TIMES, open_days, read, spans, tab


@pytest.mark.parametrize(
    ("labels", "last"),
    [
        ("9 10 11 12 13", "13:00-14:00"),
        ("10 11 12 1 2", "14:00-15:00"),
        ("9 9.5 10 10.5 11 11.5", "11:30-12:00"),
        ("9 9.3 10 10.3 11 11.3", "11:30-12:00"),
        ("9 9.1 9.2 9.3 9.4 9.5", "09:50-10:00"),
        ("900 920 940 1000 1020", "10:20-10:40"),
        ("9-10 10-11 11-12 12-1 2-3", "14:00-15:00"),
        ("9 9h30 10 10h30 11", "11:00-11:30"),
    ],
)
def test_a_line_of_bare_numbers_is_a_time_axis(labels, last):
    found = spans(read(tab("|lun. 11/01", *labels.split())))
    assert (len(found), found[-1]) == (len(labels.split()), last)


@pytest.mark.parametrize("numbers", [range(1, 9), range(1, 21), range(11, 32), range(18, 24), range(9, 12)])
def test_counts_and_days_of_the_month_are_no_time_axis(numbers):
    with pytest.raises(BadInput, match="no grid"):
        read(tab("|lun. 11/01", *map(str, numbers)))


def test_minutes_under_an_hour_are_not_hours():
    found = spans(read(tab("11/01", *["12h", "15", "30", "45", "13h", "15", "30", "45", "14h", "15"])))
    assert found[-4:] == ["14:00-14:15", "14:15-14:30", "14:30-14:45", "14:45-15:00"]


@pytest.mark.parametrize("labels", [("1/11", "1/12", "1/13"), ("11/1", "12/1", "13/1")])
def test_tabs_of_one_day_agree_on_the_order_of_day_and_month(labels):
    schedule = read(*(tab(label, "|A", TIMES, title=f"Feuil{n}") for n, label in enumerate(labels)))
    assert open_days(schedule) == ["01-11 A B", "01-12 A B", "01-13 A B"]


def test_a_title_about_another_season_gives_no_year():
    schedule = read(tab("Semaine du 11/01/2027", "|1/11|1/12|1/13", TIMES))
    assert {day.year for day in schedule.days} == {2027}


@pytest.mark.parametrize(
    "label", ["L 11/01", "Le 11-01-2027", "Planning du 11 01 2027", "11/01|MAJ|18/12/2026"]
)
def test_a_date_is_found_among_other_words(label):
    assert open_days(read(tab(label, "|A|B|C", TIMES))) == ["01-11 A B", "01-11 B C", "01-11 C D"]


def test_a_dotted_date_is_not_the_first_time_of_its_line():
    assert open_days(read(tab("11.01|9h|9h30|10h", "A"))) == ["01-11 A B", "01-11 A C", "01-11 A D"]


def test_an_entry_that_opens_with_its_number_is_no_date():
    schedule = read(tab("11/01", "9h\n\n10h\n|06-12-30-00-12 Roux LED\n11h\n\n12h"))
    assert [f"{entry.cells[0].start:%H:%M}" for entry in schedule.entries] == ["10:30"]


def test_a_date_struck_through_closes_its_day():
    grid = tab("|11/01|12/01", TIMES).with_cells({(1, 3): Plain("12/01", struck=True)})
    assert open_days(read(grid)) == ["01-11 Cabinet B"]


def test_a_reserved_row_within_a_slot_closes_the_slot():
    grid = tab("11/01", "9h\n\n9h30\n\n10h\n\n10h30").with_cells({(5, 2): Plain(fill=YELLOW)})
    assert [cell.open for cell in read(grid).cells()] == [True, False, True, True]


@pytest.mark.parametrize("title", ["Dr Avril", "Léa (dermatologue)", "C"])
def test_a_tab_names_its_room_in_full(title):
    assert open_days(read(tab("|11/01", TIMES, title=title))) == [f"01-11 {title} B"]


def test_first_names_that_look_like_weekdays_are_rooms():
    assert open_days(read(tab("11/01", "|Sam|Mo|Léa", TIMES))) == ["01-11 Léa D", "01-11 Mo C", "01-11 Sam B"]


def test_a_waiting_list_is_no_grid():
    waiting = tab("Date|Heure|Nom", "12/01|9h|Roux\n12/01|10h\n12/01|11h", title="Liste d'attente")
    assert open_days(read(tab("11/01", TIMES), waiting)) == ["01-11 Cabinet B"]


@pytest.mark.parametrize(
    ("text", "rooms"),
    [("voir avec Sophie", {"Léa"}), ("Blanc peeling", {"Léa", "Gants"}), ("Formation", {"Léa", "Gants"})],
)
def test_a_last_column_that_holds_only_remarks_is_a_side_note(text, rooms):
    schedule = read(tab("11/01", "|Léa|Gants", f"9h|Roux LED|{text}\n9h30\n10h"))
    assert {cell.room for cell in schedule.cells()} == rooms
    assert any(each.kind == "side-note" for each in schedule.problems) == (len(rooms) == 1)


def test_a_heading_past_the_coloured_band_is_a_side_note():
    band = {(2, 2): Plain("Léa", fill=GREEN), (2, 3): Plain("Inès", fill=GREEN)}
    schedule = read(tab("11/01", "|||Gants", TIMES).with_cells(band))
    assert {cell.room for cell in schedule.cells()} == {"Léa", "Inès"}


@pytest.mark.parametrize(
    ("labels", "starts"),
    [
        ("2:00\n2:30\n3:00", "14:00 14:30 15:00"),
        ("9:00\n9:30\n10:00\n2:00\n2:30", "09:00 09:30 10:00 14:00 14:30"),
        ("0:00\n1:00\n2:00", "00:00 01:00 02:00"),
        ("11:00 AM\n12:00 AM\n1:00 PM", "11:00 12:00 13:00"),
        ("11h\n11h30\n12h-14h\n14h\n14h30", "11:00 11:30 14:00 14:30"),
    ],
)
def test_times_around_noon_are_read_as_meant(labels, starts):
    assert [span[:5] for span in spans(read(tab("11/01", labels)))] == starts.split()


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("||FÉRIÉ\n|11/01|12/01", "B"),
        ("|11/01||12/01\n|||Fermé\n|A|B|A|B", "BC"),
        ("11/01|FERMÉ\n|A|B", ""),
        ("|11/01|12/01 annulé", "B"),
        ("|11/01 (formation)|12/01", "C"),
        ("|11/01|12/01 après-midi seulement", "B"),
        ("|Jaune : réservé|Gris : fermé\n|11/01|12/01", "BC"),
        ("|11/01|12/01||29/03/2027", "BC"),
        ("|11/01|12/01||13/01", "BCE"),
        ("11/01\n|A|B|Jaune = suivi", "BC"),
    ],
)
def test_words_around_the_dates_close_a_day_but_make_none(header, columns):
    assert "".join(each[-1] for each in open_days(read(tab(header, TIMES)))) == columns


def test_who_is_on_duty_in_a_room_is_not_the_room():
    table = Table([Treatment("led", "LED", 30, rooms=("Laser",))])
    schedule = read(tab("|11/01|12/01", "|Léa|Zoé", TIMES, title="Laser"), table=table)
    assert open_days(schedule) == ["01-11 Laser B", "01-12 Laser C"]


def rooms_by_hour(schedule):
    return sorted({f"{cell.start:%H} {cell.place.a1[0]} {cell.room}" for cell in schedule.cells()})


@pytest.mark.parametrize(("again", "rooms"), [("Est|Ouest", "Est Ouest"), ("OUEST|Est", "Ouest Est")])
def test_rooms_headed_again_after_lunch_are_read_in_their_new_order(again, rooms):
    schedule = read(tab("11/01", "|Est|Ouest", "11h", "11h30", f"Après-midi|{again}", "14h", "14h30"))

    left, right = rooms.split()
    assert rooms_by_hour(schedule) == ["11 B Est", "11 C Ouest", f"14 B {left}", f"14 C {right}"]
    assert all(cell.open for cell in schedule.cells())


def test_one_cell_that_names_another_room_is_no_heading():
    schedule = read(tab("11/01", "|Est|Ouest", "11h", "11h30", "|Ouest", "14h", "14h30"))

    assert rooms_by_hour(schedule) == ["11 B Est", "11 C Ouest", "14 B Est", "14 C Ouest"]
