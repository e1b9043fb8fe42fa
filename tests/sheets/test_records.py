"""Booking, moving and cancelling where a slot is several cells, or says that it is free."""

from datetime import datetime, timedelta

import pytest
from openpyxl import Workbook

from adapters.sheets.memory import MemorySheet
from domain.cells import label
from domain.guard import can_free, make_change
from domain.schedule import Place
from domain.slot import Slot
from tests.servers.sheets import SheetsServer
from tests.sheets.clinics import a_clinic, open_file, open_google
from tests.sheets.test_grid import read, tab
from tests.sheets.workbooks import TABLE_ROWS, small_clinic

REFERENCE, PHONE, DIALLED = "BCDFGH", "+33639980001", "06 39 98 00 01"
STAMP, MARK = f"arrivée 10:00 #{REFERENCE}", f"↓ #{REFERENCE}"
TIMES = ["9h", "9h30", "10h", "10h30", "11h", "11h30", "12h"]
FIELDS = [
    "Mardi 12/01/2027",
    "|Inès||||||Maud",
    "Heure" + "|Nom|Prénom|Tél|Prestation|Durée|Acompte" * 2,
    "9h|Roux|Zoé|639980002|Suivi|30|20 €",
    *TIMES[1:],
]
# Each layout, and the cells that a peeling at 10:00 with Inès fills.
LAYOUTS = {
    "a column a fact": (
        FIELDS,
        {"B6": f"Rivière\n{STAMP}", "C6": "Alex", "D6": DIALLED, "E6": "Peeling", "F6": "45 min", "B7": MARK},
    ),
    "the name last": (
        ["12/01/2027", "|Inès|||Maud", "|Soin|Portable|Cliente|Soin|Portable|Cliente", *TIMES],
        {"B6": "Peeling", "C6": DIALLED, "D6": f"Alex Rivière\n{STAMP}", "D7": MARK},
    ),
    "facts after each room": (
        ["12/01/2027", "|Inès|Tél|Maud|Tél", *TIMES],
        {"B5": f"Alex Rivière\nPeeling\n{STAMP}", "C5": DIALLED, "B6": MARK},
    ),
    "a row a fact": (
        ["12/01/2027", "||Inès|Maud", *(row for time in TIMES for row in (f"{time}|Nom", "|Soin", "|Tél"))],
        {"C9": f"Alex Rivière\n{STAMP}", "C10": "Peeling", "C11": DIALLED, "C12": MARK},
    ),
    "two rows, by habit": (
        [
            "12/01/2027",
            "|Inès|Maud",
            "9h|Roux",
            "|suivi 06 39 98 00 02",
            *(r for t in TIMES[1:] for r in (t, "")),
        ],
        {"B7": f"Alex Rivière\n{STAMP}", "B8": f"Peeling\n{DIALLED}", "B9": MARK},
    ),
    "free words": (
        ["12/01/2027", "|Inès|Maud", *(f"{time}|Libre|Libre" for time in TIMES)],
        {"B5": f"Alex Rivière\nPeeling\n{DIALLED}\n{STAMP}", "B6": MARK},
    ),
    "a status column": (
        ["12/01/2027", "|Inès||Maud", "|Nom|Statut|Nom|Statut", *(f"{time}||Libre||Libre" for time in TIMES)],
        {"B6": f"Alex Rivière\nPeeling\n{DIALLED}\n{STAMP}", "C6": f"#{REFERENCE}", "B7": MARK, "C7": MARK},
    ),
}


def clinic_with(rows, folder):
    book = Workbook()
    book.active.title = "Planning"
    for row in rows:
        book.active.append([text or None for text in row.split("|")])
    table = book.create_sheet("Soins")
    for row in TABLE_ROWS:
        table.append(row)
    settings = small_clinic(folder, book) / "clinic.toml"
    text = settings.read_text("utf-8").replace("[schedule]", '[schedule]\nfree_words = ["Libre"]')
    settings.write_text(text, "utf-8")
    return folder


@pytest.fixture(params=["memory", "xlsx", "google"])
def sheet(request, rows, tmp_path):
    file = open_file(clinic_with(rows, tmp_path))
    if request.param == "google":
        with SheetsServer(file.path) as server:
            yield open_google(server, tmp_path)
    else:
        yield file if request.param == "xlsx" else MemorySheet.copy_of(file)


def texts(sheet):
    return {Place("", *spot).a1: cell.text for spot, cell in sheet.tabs()[0].written.items()}


def change(sheet, operation, room=None, at=None, free=None):
    identity, slot, text = a_clinic().identity, None, ""
    if room:
        arrival = datetime(2027, 1, 12, *at)
        slot = Slot(room, arrival, arrival + timedelta(minutes=15), arrival + timedelta(minutes=45))
        text = free.text if free else label.heading("Alex Rivière", ["Peeling"], PHONE, True, identity)
        text = label.stamped(text, arrival, REFERENCE, identity)
    return make_change(sheet.read(), operation, write=slot, text=text, reference=REFERENCE, free=free)


def ours(sheet):
    (entry,) = sheet.read().entries_marked(REFERENCE)
    return entry


@pytest.mark.parametrize(("rows", "written"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_fact_goes_in_its_own_cell_and_no_other_cell_changes(sheet, written):
    before = texts(sheet)

    assert sheet.apply(change(sheet, "book", "Inès", (10, 0))).applied
    assert texts(sheet) == before | written

    for step, (room, at) in enumerate([("Inès", (10, 30)), ("Maud", (11, 0)), ("Inès", (10, 0))]):
        assert sheet.apply(change(sheet, f"move {step}", room, at, ours(sheet))).applied
        entry = ours(sheet)
        assert (entry.room, entry.start, len(entry.cells)) == (room, datetime(2027, 1, 12, *at), 2)
        assert (entry.name, entry.phone, entry.treatments) == ("Alex Rivière", PHONE, ("peeling",))
    assert texts(sheet) == before | written

    assert sheet.apply(change(sheet, "cancel", free=ours(sheet))).applied
    assert texts(sheet) == before


@pytest.mark.parametrize("rows", [FIELDS])
def test_receptions_record_is_one_entry_and_moves_with_all_its_facts(sheet):
    (hers,) = sheet.read().entries
    assert (hers.name, hers.phone, hers.treatments) == ("Zoé Roux", "+33639980002", ("suivi",))
    labels = {cell: text for cell, text in texts(sheet).items() if cell[0] == "A" or cell[1:] != "4"}

    assert sheet.apply(change(sheet, "move", "Maud", (10, 0), hers)).applied

    facts = {"H6": f"Roux\n{STAMP}", "I6": "Zoé", "J6": "639980002", "K6": "Suivi", "L6": "30", "M6": "20 €"}
    assert texts(sheet) == labels | facts | {"H7": MARK}


def test_a_word_typed_in_any_cell_of_the_record_during_a_write_wins(tmp_path):
    with SheetsServer(clinic_with(FIELDS, tmp_path) / "planning.xlsx") as server:
        sheet = open_google(server, tmp_path)
        before, booking = texts(sheet), change(sheet, "book", "Inès", (10, 0))
        server.type(Place("Planning", 6, 7), "30 €")

        assert not sheet.apply(booking).applied
        assert texts(sheet) == before | {"G6": "30 €"}


@pytest.mark.parametrize("length", ["Durée", "Tps (mn)", "Durée prévue"])
def test_any_text_takes_a_record_and_its_length_counts(length):
    schedule = read(
        tab("12/01", f"|Nom|{length}|Acompte", "9h|Roux|90", *TIMES[1:4], "11h|||20 €", *TIMES[5:])
    )
    assert [cell.open for cell in schedule.cells()] == [False, False, False, True, False, False, True]


def test_two_patients_in_one_slot_are_not_ours_to_free():
    schedule = read(
        tab(
            "12/01",
            "|Inès||Maud",
            "9h|Roux LED 06 39 98 00 02|Blanc",
            *TIMES[1:],
            merges=[(2, 2, 2, 3), (2, 4, 2, 5)],
        )
    )
    (entry,) = schedule.entries
    assert not can_free(schedule, entry)


def test_a_moved_entry_needs_room_for_the_length_that_it_states(tmp_path):
    rows = ["12/01/2027", "|Inès|Maud", "9h|Roux peeling (2h)", *TIMES[1:4], "11h||Blanc suivi", *TIMES[5:]]
    sheet = open_file(clinic_with(rows, tmp_path))
    long = sheet.read().entries[0]
    assert change(sheet, "move", "Maud", (10, 0), long) is None
    assert change(sheet, "move", "Maud", (9, 0), long)


def test_a_record_that_reception_has_just_retyped_is_not_cancelled(tmp_path):
    with SheetsServer(clinic_with(FIELDS, tmp_path) / "planning.xlsx") as server:
        sheet = open_google(server, tmp_path)
        sheet.apply(change(sheet, "book", "Inès", (10, 0)))
        before = texts(sheet)
        cancelling = change(sheet, "cancel", free=ours(sheet))
        server.type(Place("Planning", 6, 2), "Blanc")

        assert not sheet.apply(cancelling).applied
        assert texts(sheet) == before | {"B6": "Blanc"}
