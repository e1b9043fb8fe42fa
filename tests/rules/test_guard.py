from dataclasses import replace

import pytest

from domain.cells import label
from domain.guard import Change, Edit, make_change
from domain.ledger import Booking, Standing, follow
from domain.planning.visit import Visit
from tests.clinic import CAMILLE, DAYS, GREEN, NOW, TABLE, YELLOW, Grid, at, settings

SLOT = Visit(TABLE, ["peeling"]).at("Salle 1", at("Thu 15:00"))
BOOKING = Booking("BCDFGH", 1, CAMILLE, True, "Camille", ("peeling",), SLOT, SLOT.arrival, NOW.date())


def booking(grid, slot=SLOT, **options):
    return make_change(
        grid.read(), "op", write=slot, text="Camille peeling #BCDFGH", reference="BCDFGH", **options
    )


def test_the_first_cell_gets_the_text_and_the_others_a_mark(grid):
    assert [edit.after for edit in booking(grid).edits] == [
        "Camille peeling #BCDFGH",
        "↓ #BCDFGH",
        "↓ #BCDFGH",
    ]


@pytest.mark.parametrize("colour", [YELLOW, GREEN])
def test_no_change_is_made_for_a_cell_that_is_not_open(grid, colour):
    grid.fill("Thu 15:15", "Thu 15:30", colour)

    assert booking(grid) is None


def test_a_reserved_cell_is_never_freed(grid):
    grid.write("Thu 15:00", "Roche suivi")
    grid.fill("Thu 15:00", "Thu 15:15", YELLOW)

    assert make_change(grid.read(), "op", free=grid.entries()[0]) is None


def test_only_the_guard_makes_a_change(grid):
    cell = grid.cell("Thu 9:00")
    edits = (Edit(cell.place, cell.room, cell.start, "", "x"),)

    with pytest.raises(TypeError):
        Change("op", grid.read(), edits)
    with pytest.raises(TypeError):
        replace(booking(grid), edits=edits)


def test_freeing_an_entry_spares_the_one_that_it_runs_into(grid):
    grid.write("Thu 15:00", "Martin peeling")
    grid.write("Thu 15:15", "Durand suivi")

    change = make_change(grid.read(), "op", free=grid.entries()[0])

    assert [edit.before for edit in change.edits] == ["Martin peeling"]


def test_a_move_onto_its_own_cells_is_one_change(grid):
    grid.apply(booking(grid))
    later = Visit(TABLE, ["peeling"]).at("Salle 1", at("Thu 15:15"))

    grid.apply(booking(grid, later, free=grid.entries()[0]))

    assert [(entry.start, entry.end) for entry in grid.entries()] == [(at("Thu 15:00"), at("Thu 15:45"))]


def test_our_label_is_text_with_the_leading_zero():
    identity = settings().identity
    heading = label.heading("=HYPERLINK(x)", ["Peeling"], CAMILLE, False, identity)

    text = label.stamped(
        label.stamped(heading, at("Thu 9:00"), "BCDFGH", identity), at("Thu 14:45"), "BCDFGJ", identity
    )

    assert text == "'=HYPERLINK(x)\nPeeling\n06 39 98 00 01 (non vérifié)\narrivée 14:45 #BCDFGJ"


def test_a_name_cannot_smuggle_in_a_number_or_a_reference():
    assert label.clean_name("Zoé\n0639980002 #BCDFGH") == "Zoé BCDFGH"


def test_the_ledger_follows_a_cut_and_paste(grid):
    grid.apply(booking(grid))

    grid.cut_and_paste(grid.entries()[0], "Fri 10:00", "Salle 2")

    assert follow(BOOKING, grid.read()).slot == Visit(TABLE, ["peeling"]).at("Salle 2", at("Fri 10:15"))


@pytest.mark.parametrize(
    ("edit", "standing"),
    [
        (lambda grid: grid.erase(grid.entries()[0]), Standing.LOST),
        (lambda grid: grid.write("Thu 14:45", "Durand led"), Standing.LOST),
        (lambda grid: grid.write("Thu 14:45", "Camille peeling #BCDFGH annulé"), Standing.LOST),
        (lambda grid: grid.write("Thu 15:15", "Durand suivi"), Standing.DISTURBED),
        (lambda grid: grid.fill("Thu 15:00", "Thu 15:15", YELLOW), Standing.DISTURBED),
        (lambda grid: grid.write("Thu 14:45", "Camille peeling #BCDFGH à jeun"), Standing.BOOKED),
        (lambda grid: grid.write("Fri 14:45", "Camille peeling #BCDFGH"), Standing.DISTURBED),
    ],
    ids=["deleted", "overwritten", "marked", "typed over", "painted", "remark", "copied"],
)
def test_the_ledger_follows_what_reception_does_to_a_booking(grid, edit, standing):
    grid.apply(booking(grid))

    edit(grid)

    assert follow(BOOKING, grid.read()) == replace(BOOKING, standing=standing)


def test_a_day_that_cannot_be_read_cancels_nothing():
    without_thursday = Grid.new(days=[day for day in DAYS if day != SLOT.start.date()])

    assert follow(BOOKING, without_thursday.read()) == BOOKING
