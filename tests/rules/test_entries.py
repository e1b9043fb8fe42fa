from datetime import datetime, timedelta

import pytest

from domain.cells.entries import read_lane
from domain.cells.entry_text import name_in, owner, treatments_in
from domain.cells.look import Look, flaw
from domain.schedule import Area, Cell, Place, Why
from tests.sheets.clinics import GREEN, GREY, TABLE, YELLOW, a_clinic

CLINIC = a_clinic()
PHONE = "+33639980001"
OURS = "jean led\nPeeling\n06 39 98 00 01\narrivée 09:00 #BCDFGH"
MARK = "↓ #BCDFGH"


def lane(*texts, fills=(), merged=0, struck=False, clinic=CLINIC):
    """Eight cells of a quarter of an hour, from 9:00."""
    cells = []
    for index in range(8):
        start = datetime(2027, 1, 11, 9) + timedelta(minutes=15 * index)
        text, fill = dict(enumerate(texts)).get(index, ""), dict(enumerate(fills)).get(index, "none")
        why, merge = flaw(Look(fill), clinic.colours), Area(1, 2, merged, 2) if index < merged else None
        place = Place("Tab", index + 1, 2)
        cells.append(
            Cell("Salle 1", start, start + timedelta(minutes=15), place, text, fill, why, None, merge)
        )
    return read_lane(cells, {cells[0].place} if struck else set(), TABLE, clinic)


def uses(read):
    return "".join({Why.TAKEN: "T", Why.OVERRUN: "o", None: "."}[cell.use] for cell in read.cells)


def test_an_entry_lasts_as_long_as_reception_showed():
    assert uses(lane("Roux LED", merged=5)) == "TTTTT..."
    assert uses(lane("Roux LED", '"', "idem", "↓")) == "TTTT...."
    assert uses(lane("Roux LED", fills=[GREEN] * 4)) == "TTTT...."


def test_an_entry_lasts_at_least_its_treatments():
    assert uses(lane("Roux peeling")) == "Too....."
    assert uses(lane("Roux peeling + LED", '"')) == "TTooo..."


def test_a_lone_cell_naming_no_treatment_lasts_the_rooms_longest():
    assert uses(lane("Roux")) == "Tooo...."
    assert uses(lane("Roux", '"')) == "TT......"
    assert uses(lane("Roux", clinic=a_clinic(policy={"unknown_entry_minutes": 30}))) == "To......"


def test_a_reserved_block_is_not_the_entrys_own_fill():
    assert uses(lane("Roux visite de suivi", fills=[YELLOW] * 4)) == "T......."


def test_a_caption_on_closed_rows_ends_with_them():
    assert uses(lane("Déjeuner", fills=[GREY] * 2)) == "TT......"


def test_an_open_colour_shows_a_length_unless_it_is_the_background():
    clinic = a_clinic(colours={"open": ["none", GREEN]})
    assert uses(lane("Roux LED", fills=[GREEN] * 3, clinic=clinic)) == "TTT....."
    assert uses(lane("Roux LED", fills=[GREEN] * 8, clinic=clinic)) == "To......"


def test_treatments_match_whole_words_longest_first():
    assert [each.code for each in treatments_in("Ledoux laser dos", TABLE)] == ["laser-dos"]


def test_what_does_not_fit_is_reported_with_its_address():
    problems = lane("Roux peeling 639980001", "Blanc LED", '"').problems
    assert [(each.kind, each.where) for each in problems] == [
        ("too-short", "Tab!B1"),
        ("lost-zero", "Tab!B1"),
        ("overlap", "Tab!B2"),
    ]


@pytest.mark.parametrize(
    ("text", "phone"),
    [
        ("Roux 06.39.98.00.01", PHONE),
        ("Roux (+33 (0)6 39 98 00 01)", PHONE),
        ("Roux 639980001", PHONE),
        ("Roux 6 39 98 00 01", PHONE),
        ("Roux 33639980001", PHONE),
        ("Roux 06/39/98/00/01", PHONE),
        ("séance 2 06 39 98 00 01 14h30", PHONE),
        ("née le 12/01/1980 06 39 98 00 01 120 €", PHONE),
        ("0639980001 ou +33 6 39 98 00 01", PHONE),
        ("0639980001 / 0639980002", None),
        ("06 39 98 00 01 06 39 98 00 02", None),
        ("Roux 06 39 98 00", None),
        ("Roux 06 39 98 00 01 (non vérifié)", None),
        ("Roux", None),
    ],
)
def test_an_entry_belongs_to_the_one_number_in_it(text, phone):
    assert owner(text, "FR") == phone


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("PEEL / Anne-Marie de La Tour (06 39 98 00 01)", "Anne-Marie de La Tour"),
        ("Mme Roux allergique au latex, peeling", "Roux"),
        ("URGENT Roux Zoé LED", "Roux Zoé"),
        ("Dr Lê - Zoé Roux - LED", "Zoé Roux"),
        ("Dos Santos peeling", "Dos Santos"),
        ("très anxieuse 06 39 98 00 01", ""),
        (OURS, "jean led"),
    ],
)
def test_a_name_holds_no_remark(text, name):
    assert name_in(text, TABLE, treatments_in(text, TABLE)) == name


def test_struck_absent_or_cancelled_entries_are_void_but_keep_their_cells():
    for read in (lane("Roux LED", struck=True), lane("Roux LED ABSENTE"), lane("Roux LED no-show")):
        assert read.entries[0].void and uses(read) == "To......"
    assert not lane("Roux LED").entries[0].void


def test_ours_is_known_by_its_reference_with_remarks_beside_its_marks():
    (entry,) = lane(OURS, MARK, f"{MARK} vient avec sa fille").entries
    assert (entry.reference, entry.phone, entry.treatments) == ("BCDFGH", PHONE, ("peeling",))
    assert entry.text == f"{OURS}\nvient avec sa fille"


def test_an_orphan_mark_closes_its_cell_and_is_nobodys():
    read = lane("", MARK, MARK)
    assert (uses(read), read.entries) == (".TT.....", ())


def test_her_entry_over_our_first_cell_does_not_take_our_reference():
    read = lane("Blanc LED", MARK, MARK)
    assert [(entry.text, entry.reference) for entry in read.entries] == [("Blanc LED", None)]
    assert read.cells[1] in read.entries[0].cells and read.cells[1].flaw is None  # the mark is now its own


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Roux LED jusqu'à 10h30", ".Toooo.."),
        ("Roux LED 9h15-10h30", ".Toooo.."),
        ("Roux LED de 9:15 à 10:20", ".Toooo.."),
        ("Roux LED until 10:30am", ".Toooo.."),
        ("Roux LED jusqu’à 2h", ".Toooooo"),
        ("Réunion toute la matinée", ".Toooooo"),
        ("Roux toute la journée", "oToooooo"),
        ("Roux LED 9h15-9h20", ".To....."),
        ("Roux LED, était 14h-16h", ".To....."),
        ("Roux LED, était 8h-8h30", ".To....."),
        ("Roux LED\njoignable toute la journée", ".To....."),
        ("Roux LED, rappeler jusqu'à 18h", ".To....."),
        ("Roux LED jusqu'à 99h", ".To....."),
    ],
)
def test_an_entry_lasts_as_long_as_it_says(text, expected):
    assert uses(lane("", text)) == expected
