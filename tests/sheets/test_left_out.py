"""No part of a grid goes missing, or stays open, without a word."""

from dataclasses import replace

import pytest

from adapters.sheets.plain import Plain
from domain.schedule import Area
from tests.sheets.test_grid import TIMES, open_days, read, tab


def reported(schedule, kind):
    return [each.where.removeprefix("Planning!") for each in schedule.problems if each.kind == kind]


@pytest.mark.parametrize("entry", ["Roux laser dos", "Roux"])
@pytest.mark.parametrize(
    ("labels", "still_open"),
    [
        ("9h 9h30 10h 10h* 11h 11h30 12h", "09:00 09:30 12:00"),
        ("9h 9h30 10hOO 1Oh30* 11h 11h30 12h", "09:00 09:30 12:00"),
        ("9hOO* 9h30 10h 10h30 11h", "10:30 11:00"),
    ],
)
def test_an_entry_with_an_unclear_time_closes_all_that_it_could_reach(labels, still_open, entry):
    schedule = read(tab("11/01", "|A", *(label.replace("*", f"|{entry}") for label in labels.split())))
    assert [f"{cell.start:%H:%M}" for cell in schedule.cells() if cell.open] == still_open.split()
    assert len(reported(schedule, "no-time")) == 1


@pytest.mark.parametrize(
    ("labels", "rows"),
    [
        ("10h,10h30,11hOO,11h30,12h", ["A5"]),
        ("9h,9h30,10h,10h,11h,11h30", ["A5", "A6"]),
        ("9hOO,9h30,10h,10h30", ["A3"]),
        ("9h,9h30,10h,1Oh30", ["A6"]),
        ("9h,9h30,10h,10h30,10h30", ["A6", "A7"]),
        ("11h,11h30,Pause,14h,14h30", []),
        ("11h,11h30,12h - 14h,14h,14h30", []),
        ("11h,11h30,12h déjeuner,14h,14h30,Total", []),
    ],
)
def test_a_row_whose_time_is_not_read_is_reported_once(labels, rows):
    assert reported(read(tab("|11/01||12/01", "|A|B|A|B", *labels.split(","))), "unread-time") == rows


def test_a_word_in_the_corner_is_no_mistyped_time():
    schedule = read(tab("11/01", "1h/case|A|B", TIMES))
    assert schedule.problems == () and all(cell.open for cell in schedule.cells())


@pytest.mark.parametrize("says", ["(fermée)", "- FERMÉE", "en travaux", "(closed today)", "HS"])
@pytest.mark.parametrize(
    ("rooms", "closed"),
    [("1|2*|1|2*", "CE"), ("1*|2|1*|2", "BD"), ("1|2|1|2*", "E"), ("1*|2|1|2", "B")],
)
def test_a_closed_room_keeps_its_column_and_its_appointments(says, rooms, closed):
    labels = "|".join(f"Salle {room}".replace("*", f" {says}") for room in rooms.split("|"))
    schedule = read(tab("|11/01||12/01", f"|{labels}", "8h30" + "|Roux LED" * 4, TIMES))
    assert {each[-1] for each in open_days(schedule)} == set("BCDE") - set(closed)
    assert sorted(entry.room for entry in schedule.entries) == ["Salle 1", "Salle 1", "Salle 2", "Salle 2"]
    assert reported(schedule, "closed-room") == [f"{column}2" for column in closed]


def test_a_room_stays_closed_until_it_is_labelled_again():
    grid = tab("11/01", "|A|B (fermée)", TIMES, "12/01", TIMES, "13/01", "|A|B", TIMES)
    assert open_days(read(grid)) == ["01-11 A B", "01-12 A B", "01-13 A B", "01-13 B C"]


def test_a_room_struck_through_is_closed():
    grid = tab("11/01", "|A|B", TIMES).with_cells({(2, 3): Plain("B", struck=True)})
    assert open_days(read(grid)) == ["01-11 A B"]


def test_a_tab_that_is_all_protected_is_reported():
    (problem,) = read(replace(tab("11/01", TIMES), protections=(Area(1, 1, 9, 9),))).problems
    assert problem.kind == "no-open-cell" and "4 empty cell(s) are protected" in problem.message
