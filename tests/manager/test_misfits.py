from dataclasses import replace

import pytest

from domain.report.misfits import misfits
from domain.treatment import Table
from tests.clinic import GREY, NOW, TABLE, YELLOW, Grid
from tests.conversations.steps import book


def found(grid, code, **changes):
    before = grid.read()
    table = Table(replace(each, **changes) if each.code == code else each for each in TABLE)
    misfit = misfits(before, replace(before, table=table), NOW)
    return [(f"{each.entry.start:%H:%M}", each.rule) for each in misfit]


@pytest.mark.parametrize(
    ("next_to_it", "rule"),
    [
        (lambda grid: grid.write("Thu 11:00", "Mme Roy - LED"), "not_open"),
        (lambda grid: grid.fill("Thu 11:00", "Thu 12:00", YELLOW), "reserved"),
        (lambda grid: grid.fill("Thu 11:00", "Thu 12:00", GREY), "does_not_fit"),
    ],
)
def test_receptions_entry_grows_from_its_first_cell(next_to_it, rule):
    grid = Grid.new()
    grid.write("Thu 10:00", "M. Petit - peeling")
    grid.write("last Thu 10:00", "M. Petit - peeling")
    grid.write("last Thu 10:45", "Mme Roy - LED")
    next_to_it(grid)

    assert found(grid, "peeling", duration=45) == []
    assert found(grid, "peeling", duration=50) == [("10:00", rule)]


def test_ours_keeps_its_start_so_a_longer_preparation_reaches_back(clinic, camille):
    book(camille, "un peeling jeudi à 15h")
    clinic.sheet.write("Thu 14:15", "Mme Roy - LED", clinic.sheet.ours()[0].room)

    assert found(clinic.sheet, "peeling", duration=90) == []
    assert found(clinic.sheet, "peeling", preparation=20) == [("14:45", "not_open")]


def test_an_overlap_that_is_there_already_is_not_the_changes_doing():
    grid = Grid.new()
    grid.write("Thu 10:00", "M. Petit - peeling")
    grid.write("Thu 10:30", "Mme Roy - LED")

    assert found(grid, "peeling", duration=35) == []


def test_a_room_or_a_machine_can_be_what_is_lacking():
    grid = Grid.new()
    grid.write("Thu 10:00", "M. Petit - laser dos")
    grid.write("Thu 11:00", "Mme Roy - laser jambes", "Salle 2")

    assert found(grid, "laser-dos", rooms=("Salle 2",)) == [("10:00", "room")]
    assert found(grid, "laser-dos", duration=60) == [("10:00", "resource"), ("11:00", "resource")]
