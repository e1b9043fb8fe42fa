"""Old tabs are left unread, and still give every patient's history."""

import json
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from adapters.sheets.memory import MemorySheet
from adapters.sheets.opening import open_sheet
from bot.testing.contracts.sheet import REFERENCE, change_for, open_slots
from tests.command_line import NOW, invoke
from tests.marks import slow_after
from tests.servers.sheets import SheetsServer
from tests.sheets.clinics import TODAY, a_clinic
from tests.sheets.workbooks import small_book, small_clinic

MARTIN = "+33639980777"
OLD = {
    20: "Martin peeling 06 39 98 07 77",
    24: "MARTIN suivi +33 (0)6.39.98.07.77",
    26: 639980777,
    27: "Autre peeling 07 39 98 07 77",
    29: "Vidal peeling 06 39 98 08 88 #BCDBCD",
}


def long_diary(folder, label=lambda day: datetime.combine(day, time())):
    """Thirty weeks back, and a coming week that lies among them."""
    book = small_book()
    for back in (*range(1, 25), -2, *range(25, 31)):
        tab = book.create_sheet(f"Feuil{back + 100}")
        tab.append([None, *(label(TODAY - timedelta(weeks=back, days=-n)) for n in (0, 1))])
        tab.append([None, "Salle 1", "Salle 1"])
        for quarter in range(6):
            tab.append([time(9 + quarter // 4, quarter % 4 * 15)])
        tab["B3"] = OLD.get(back)
    return small_clinic(folder, book)


def opened(folder, archive, **options):
    clinic = a_clinic(schedule={"workbook": options.pop("workbook", "planning.xlsx")})
    return open_sheet(folder, clinic, lambda: TODAY, archive=archive, **options)


@pytest.mark.parametrize(
    "label",
    slow_after(
        1,
        [
            lambda day: datetime.combine(day, time()),
            "{:%a %d %b}".format,
            "{:%A %d %B %Y}".format,
            "{:%d/%m/%Y}".format,
        ],
    ),
)
def test_the_archive_answers_as_a_whole_reading_does(tmp_path, label):
    whole, recent = (opened(long_diary(tmp_path, label), archive).read() for archive in (False, True))
    old_day = TODAY - timedelta(weeks=20)

    assert old_day in whole.days and old_day not in recent.days
    assert [day for day in recent.days if day >= TODAY] == [date(2027, 1, n) for n in (11, 12, 25, 26)]
    assert {*recent.entries_of(MARTIN)} == {*whole.entries_of(MARTIN)} and len(recent.entries_of(MARTIN)) == 3
    assert recent.entries_on(old_day) == whole.entries_on(old_day) != []
    assert recent.entries_marked("BCDBCD") == whole.entries_marked("BCDBCD") != []


def test_old_dates_in_a_corner_do_not_hide_a_coming_week(tmp_path):
    path = long_diary(tmp_path) / "planning.xlsx"
    book = openpyxl.load_workbook(path)
    coming = book["Feuil98"]
    coming["B1"], coming["C1"] = "lundi 25 janvier", "mardi 26 janvier"
    coming["H20"], coming["H21"] = datetime(2020, 3, 2), datetime(2020, 3, 3)
    book.save(path)

    assert date(2027, 1, 25) in opened(tmp_path, True).read().days


def test_only_the_old_tabs_that_hold_a_number_are_parsed_for_it(tmp_path):
    sheet = opened(long_diary(tmp_path), True)

    sheet.read().entries_of("+33639980888")

    assert [tab.title for tab in sheet.tabs()[13:26] + sheet.tabs()[27:] if "_whole" in vars(tab)] == [
        "Feuil129"
    ]


def test_history_outlasts_a_write_and_follows_an_edit_to_an_old_tab(tmp_path):
    sheet = opened(long_diary(tmp_path), True)
    schedule = sheet.apply(
        change_for(sheet.read(), "book", write=list(open_slots(sheet.read()))[-1])
    ).schedule
    assert schedule.entries_marked(REFERENCE) and len(schedule.entries_of(MARTIN)) == 3

    copy = MemorySheet.copy_of(sheet)
    copy.type(schedule.entries_of(MARTIN)[0].cells[0].place, "")

    assert copy.read().archive and len(copy.read().entries_of(MARTIN)) == 2


def test_google_keeps_history_and_does_not_fetch_old_tabs_again(tmp_path):
    with SheetsServer(long_diary(tmp_path) / "planning.xlsx") as server:
        sheet = opened(tmp_path, True, workbook=server.address, google_url=server.url)
        sheet.read()
        before = sheet.tabs()

        assert len(sheet.read().entries_of(MARTIN)) == 3
        assert sum(map(sheet._is_old, before)) == 28


def test_a_patient_last_seen_long_ago_gets_the_same_treatment(tmp_path, monkeypatch, capsys):
    line = json.dumps({"from": MARTIN, "text": "le même soin que la dernière fois"})

    (answer,) = invoke(monkeypatch, capsys, ["chat", long_diary(tmp_path), "--jsonl"], line, NOW).lines

    assert answer["awaiting"] == "choice" and "Peeling" in answer["messages"][0]["text"]
