"""What is particular to Google Sheets: its calls, its failures, and the exchange."""

import json
from datetime import datetime, time, timedelta

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from adapters.sheets.google import journal, outcome
from adapters.sheets.google.parse import MASK, Palette, read_page
from adapters.sheets.opening import open_sheet
from bot.testing.contracts.sheet import REFERENCE, change_for, open_slots, texts
from domain.errors import BadInput, SheetUnavailable
from domain.ports import Surprise
from domain.schedule import Area, Place
from domain.slot import Slot
from tests.servers.sheets import KEY, SPEC, SheetsServer
from tests.sheets.clinics import TODAY, YELLOW, Clock, a_clinic, open_google
from tests.sheets.workbooks import small_book, small_clinic

B3, B4 = Place("Sem 2", 3, 2), Place("Sem 2", 4, 2)


@pytest.fixture
def server(tmp_path):
    with SheetsServer(small_clinic(tmp_path) / "planning.xlsx") as server:
        yield server


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def sheet(server, tmp_path, clock):
    return open_google(server, tmp_path, clock)


def booking(sheet, operation="book"):
    schedule = sheet.read()
    return change_for(schedule, operation, write=next(open_slots(schedule)))


def contents(grid):
    return {spot: cell.entered for spot, cell in grid.cells.items() if cell.entered}, set(grid.merges)


def journals(server):
    return [grid for grid in server.grids.values() if grid.title.startswith("_creneau ")]


def test_a_booking_is_one_read_and_one_batch_which_clears_the_journal_before(sheet, server):
    sheet.apply(booking(sheet, "first"))
    server.calls.clear()
    assert sheet.apply(booking(sheet, "second")).applied
    assert [call.kind for call in server.calls] == ["get", "batchUpdate"]
    assert len(journals(server)) == 1


def test_a_quiet_sheet_loses_its_journal_on_a_later_read(sheet, server, clock):
    schedule = sheet.apply(booking(sheet)).schedule
    clock.sleep(61)
    assert sheet.read() is schedule
    assert journals(server) == [] and len(server.names) == 1


def test_what_an_earlier_process_left_is_cleared_after_some_days(sheet, server, tmp_path):
    sheet.apply(booking(sheet, "first"))
    old = set(server.names)
    later = open_google(server, tmp_path)
    later.today = lambda: TODAY + timedelta(days=3)
    later.apply(booking(later, "second"))
    assert len(journals(server)) == 1 and not old & set(server.names)


@pytest.mark.parametrize("text", ["Durand", "=A1+1"])
def test_what_she_typed_under_our_write_is_put_back_and_she_is_told(sheet, server, text):
    change = booking(sheet)
    server.type(B4, text)
    hers = contents(server.grid("Sem 2"))
    written = sheet.apply(change)
    assert not written.applied and contents(server.grid("Sem 2")) == hers
    assert [(each.where, each.restored) for each in written.surprises] == [("Sem 2!B4", True)]


@pytest.mark.parametrize("row", [1, 3, 4, 5, 6, 8])
@pytest.mark.parametrize("again", [False, True])
def test_a_move_that_meets_inserted_rows_is_undone_whole(sheet, server, tmp_path, row, again):
    schedule = sheet.read()
    (entry,) = schedule.entries_of("+33639980001")
    slot = next(slot for slot in open_slots(schedule) if slot.start.time() == time(9, 45))
    change = change_for(schedule, "move", write=slot, free=entry)
    with SheetsServer(tmp_path / "planning.xlsx") as untouched:
        rows = [row, 2] if again else [row]
        for each in rows:
            untouched.insert_row("Sem 2", each)
    server.before_call = lambda call: rows and server.insert_row("Sem 2", rows.pop(0))
    assert not sheet.apply(change).applied
    assert contents(server.grid("Sem 2")) == contents(untouched.grid("Sem 2"))


def test_a_long_entry_typed_just_above_takes_our_cells(sheet, server):
    schedule = sheet.read()
    change = change_for(schedule, "book", write=list(open_slots(schedule))[1])
    server.type(B3, "Durand peeling")
    assert not sheet.apply(change).applied
    assert sheet.read().entries_marked(REFERENCE) == []


@pytest.mark.parametrize(
    "edit",
    [
        lambda server: server.rename("Sem 2", "Semaine 2"),
        lambda server: server.copy_tab("Sem 2", "Copie de Sem 2"),
        lambda server: server.protect("Sem 2", Area(3, 2, 3, 2)),
        lambda server: server.merge("Sem 2", Area(3, 2, 4, 2)),
        lambda server: server.merge("Sem 2", Area(3, 2, 3, 3)),
    ],
    ids=["renamed", "copied", "protected", "merged", "merged across"],
)
def test_a_write_gives_way_to_any_other_edit(sheet, server, edit):
    change = booking(sheet)
    edit(server)
    hers = contents(server.grids[0])
    assert not sheet.apply(change).applied
    assert contents(server.grids[0]) == hers


def test_her_text_goes_back_when_she_has_only_cleared_ours_from_over_it(sheet, server):
    change = booking(sheet)
    place, typed = change.edits[0].place, ["Durand suivi", ""]
    server.before_call = lambda call: server.type(place, typed.pop(0)) if typed else None

    written = sheet.apply(change)

    assert not written.applied and not typed
    assert server.grids[0].at(place[1:]).text == "Durand suivi"


@pytest.mark.parametrize("lost_reply", [False, True])
def test_an_undo_puts_no_text_of_ours_back_into_a_cell_that_she_has_painted_since(sheet, server, lost_reply):
    move, old, _ = a_move(sheet)
    cancel = change_for(move.basis, "cancel", free=move.basis.entries_marked(REFERENCE)[0])
    before_calls(server, lambda: server.paint(old[0], YELLOW), lambda: server.paint(old[-1], YELLOW))
    if lost_reply:  # so that she paints before we learn how the freeing went
        server.fail(500, applied=True)

    assert not sheet.apply(cancel).applied
    assert server.text(old[-1]) == "" and starts(sheet) == [old[0]]


def test_a_booking_hidden_by_a_misplaced_write_comes_back_whole_though_she_paints_its_cell(sheet, server):
    slots = list(open_slots(sheet.read()))
    above, below = next((a, b) for a in slots for b in slots if (a.room, a.end) == (b.room, b.arrival))
    schedule = sheet.apply(change_for(sheet.read(), "first", write=above)).schedule
    (entry,) = schedule.entries_marked(REFERENCE)
    last, mark = entry.cells[-1].place, server.text(entry.cells[-1].place)
    lowered = last._replace(row=last.row + 1)
    change = change_for(schedule, "second", write=below)
    assert change.edits[0].place == lowered
    before_calls(server, lambda: server.insert_row(last.tab, 1), lambda: server.paint(lowered, YELLOW))

    assert not sheet.apply(change).applied
    assert server.text(lowered) == mark


def cut_and_paste(server, sources, destinations):
    for source, destination in zip(sources, destinations, strict=True):
        server.type(destination, server.text(source))
        server.type(source, "")


def a_move(sheet, overlapping=False, name="Ada"):
    """Of a booking of ours. Returns the change, and the places of the old entry and the new."""
    schedule = sheet.apply(booking(sheet, "first")).schedule
    (entry,) = schedule.entries_marked(REFERENCE)
    slot = list(open_slots(schedule))[-1]
    if overlapping:
        start = entry.cells[1].start
        slot = Slot(entry.room, start, start, start + (entry.end - entry.start))
    move = change_for(schedule, "move", write=slot, free=entry, name=name)
    return move, [cell.place for cell in entry.cells], [edit.place for edit in move.edits if edit.after]


def before_calls(server, *edits):
    edits = list(edits)
    server.before_call = lambda call: edits and (edits.pop(0) or (lambda: None))()


def starts(sheet):
    return [entry.cells[0].place for entry in sheet.read().entries_marked(REFERENCE)]


def test_a_move_that_collides_at_its_new_place_never_touches_the_old_one(sheet, server):
    move, old, new = a_move(sheet)
    seen = []
    server.type(new[0], "Durand suivi")
    server.before_call = lambda call: seen.append(server.text(old[0]))

    assert not sheet.apply(move).applied
    assert seen and all(REFERENCE in text for text in seen) and starts(sheet) == [old[0]]


def test_a_move_whose_old_place_is_painted_meanwhile_is_withdrawn(sheet, server):
    move, old, _ = a_move(sheet)
    hers = contents(server.grid("Sem 2"))
    before_calls(server, None, lambda: server.paint(old[-1], YELLOW))

    assert not sheet.apply(move).applied
    assert contents(server.grid("Sem 2")) == hers


@pytest.mark.parametrize(("use", "cell"), [("type", 0), ("type", 1), ("paint", 0)])
def test_a_move_keeps_its_new_place_if_the_old_one_cannot_go_back(sheet, server, use, cell):
    move, old, new = a_move(sheet)
    taken = {"type": "Durand suivi", "paint": YELLOW}[use]
    before_calls(
        server, None, lambda: server.paint(old[-1], YELLOW), lambda: getattr(server, use)(old[cell], taken)
    )

    assert sheet.apply(move).applied
    assert starts(sheet) == [new[0]] and not any(REFERENCE in server.text(place) for place in old)


@pytest.mark.parametrize("merged", [False, True])
def test_a_freed_booking_is_not_put_back_under_a_long_entry_typed_above_it(sheet, server, merged):
    schedule = sheet.read()
    schedule = sheet.apply(change_for(schedule, "book", write=list(open_slots(schedule))[1])).schedule
    (entry,) = schedule.entries_marked(REFERENCE)

    def types_above():
        server.type(B3, "Durand peeling")
        if merged:
            server.merge("Sem 2", Area(3, 2, 4, 2))

    before_calls(server, lambda: server.paint(entry.cells[-1].place, YELLOW), types_above)
    sheet.apply(change_for(schedule, "cancel", free=entry))

    assert not any(REFERENCE in cell.text for cell in server.grid("Sem 2").cells.values())
    assert server.text(B3) == "Durand peeling"


@pytest.mark.parametrize("overlapping", [False, True])
@pytest.mark.parametrize("pasted", [False, True])
def test_a_move_cut_off_after_its_first_batch_ends_as_one_appointment(
    sheet, server, tmp_path, overlapping, pasted
):
    move, old, new = a_move(sheet, overlapping)
    server.fail(0, applied=True)
    server.fail(0, times=3)
    with pytest.raises(SheetUnavailable):
        sheet.apply(move)
    restarted, last = open_google(server, tmp_path), new
    if pasted:
        schedule = restarted.read()
        slot = next(slot for slot in open_slots(schedule) if slot.room != move.edits[0].room)
        last = [edit.place for edit in change_for(schedule, "hers", write=slot).edits]
        cut_and_paste(server, new, last)

    for _ in range(2):  # as if it died again before its commit
        restarted.settle("move", move.edits)
        assert starts(restarted) == [last[0]] and not any(map(server.text, set(old) - set(last)))


@pytest.mark.parametrize("then", ["nothing", "inserts a row", "types over it", "we die"])
@pytest.mark.parametrize("old_place", ["painted", "moved"])
def test_a_move_that_she_carries_off_is_taken_back_if_the_old_one_cannot_be_freed(
    sheet, server, tmp_path, old_place, then
):
    move, old, new = a_move(sheet, name="Ada, moved")
    free = [slot for slot in open_slots(move.basis) if slot.room != move.edits[0].room]
    apart = ([edit.place for edit in change_for(move.basis, "hers", write=slot).edits] for slot in free)
    spare = [places for places in apart if not set(places) & set(new)]
    pasted, other = spare[0], spare[-1]

    meddle = {
        "inserts a row": lambda: server.insert_row("Sem 2", 1),
        "types over it": lambda: server.type(pasted[0], "Durand suivi"),
        "we die": lambda: (server.fail(0, applied=True), server.fail(0, times=7)),
    }
    before_calls(
        server,
        lambda: server.paint(old[0], YELLOW) if old_place == "painted" else cut_and_paste(server, old, other),
        lambda: cut_and_paste(server, new, pasted),
        meddle.get(then),  # just before we take it back
    )
    if then == "we die":
        with pytest.raises(SheetUnavailable):
            sheet.apply(move)
        server.recover()
        sheet = open_google(server, tmp_path)
        assert sheet.settle("move", move.edits)
    else:
        assert sheet.apply(move).surprises[-1].withdrawn

    (entry,) = sheet.read().entries_marked(REFERENCE)
    texts = [cell.text for cell in server.grid("Sem 2").cells.values()]
    assert "moved" not in entry.text
    assert sum(REFERENCE in text for text in texts) == len(old)
    assert ("Durand suivi" in texts) == (then == "types over it")


@pytest.mark.parametrize("moves", [False, True])
def test_a_booking_that_she_cuts_in_two_as_we_free_it_is_put_back_once(sheet, server, moves):
    schedule = sheet.read()
    schedule = sheet.apply(change_for(schedule, "book", write=next(open_slots(schedule, 90)))).schedule
    (entry,) = schedule.entries_marked(REFERENCE)
    first, middle, *_, last = (cell.place for cell in entry.cells)
    slot = list(open_slots(schedule))[-1] if moves else None
    before_calls(server, *[None] * moves, lambda: server.type(middle, "Durand suivi"))

    assert not sheet.apply(change_for(schedule, "free", write=slot, free=entry)).applied
    assert starts(sheet) == [first] and REFERENCE in server.text(last)
    assert server.text(middle) == "Durand suivi"


def test_an_undo_that_never_ends_is_left_to_her_so_that_other_writes_go_on(sheet, server, monkeypatch):
    change = booking(sheet)
    server.type(B3, "Durand")
    again = journal.Put(journal.Address(0, *B3[1:]), journal.State({"stringValue": "Durand"}))
    monkeypatch.setattr(outcome, "undoing", lambda *_: ([again], []))
    with pytest.raises(SheetUnavailable):
        sheet.apply(change)
    for _ in range(2):
        with pytest.raises(SheetUnavailable):
            sheet.settle(change.operation, change.edits)

    assert sheet.settle(change.operation, change.edits) == (Surprise(str(B3), "Durand", restored=False),)


def test_text_that_cannot_go_back_is_handed_to_her(sheet, server):
    change = booking(sheet)
    typed = ["Durand", "Petit"]
    server.before_call = lambda call: typed and server.type(B3, typed.pop(0))
    written = sheet.apply(change)
    assert server.text(B3) == "Petit"
    assert "Durand" in [surprise.text for surprise in written.surprises if not surprise.restored]


@pytest.mark.parametrize(("status", "applied"), [(429, False), (503, False), (502, True), (0, True)])
def test_a_retried_write_lands_once(sheet, server, status, applied):
    change = booking(sheet)
    server.fail(status, applied=applied)
    written = sheet.apply(change)
    assert written.applied and len(written.schedule.entries_marked(REFERENCE)) == 1


def test_retries_are_bounded(sheet, server):
    server.fail(503, times=50)
    with pytest.raises(SheetUnavailable, match="503"):
        sheet.read()
    assert len(server.calls) == 4


@pytest.mark.parametrize("body", ["{}", "<html>"])
def test_an_empty_reply_is_an_outage_not_an_empty_diary(sheet, server, body):
    sheet.read()
    server.fail(200, times=4, body=body)
    with pytest.raises(SheetUnavailable):
        sheet.read()


@pytest.mark.parametrize(
    ("status", "body", "advice"),
    [(403, "", "share"), (404, "", "no sheet"), (400, "FAILED_PRECONDITION", "Save as Google Sheets")],
)
def test_a_sheet_that_is_not_set_up_says_what_to_do(sheet, server, status, body, advice):
    server.fail(status, body=body)
    (finding,) = sheet.diagnose()
    assert not finding.ok and advice in finding.message


def test_diagnosis_tests_writing_and_leaves_the_grid_alone(sheet, server):
    grid = server.grid("Sem 2")
    assert [finding.ok for finding in sheet.diagnose()] == [True, True]
    assert server.grid("Sem 2") is grid and journals(server) == []


def test_googles_reason_for_a_refusal_is_kept_without_the_cells_text(sheet, server):
    server.refused["copyPaste"] = 'cannot paste "Camille\n06 12 34 56 01" there'

    with pytest.raises(SheetUnavailable, match=r"requests\[\d+\]\.copyPaste: cannot paste … there"):
        sheet.apply(booking(sheet))
    finding = sheet.diagnose()[-1]
    assert not finding.ok and "copyPaste" in finding.message


def test_a_chart_on_its_own_tab_is_never_named_in_a_range(sheet, server):
    server.add_chart("Graphique")
    for number in range(31):
        server.copy_tab("Soins", f"Copie {number}")

    assert sheet.apply(booking(sheet)).applied
    assert any(call.ranges for call in server.calls)


def test_replies_are_asked_for_without_indentation(sheet, server):
    sheet.read()
    compact = server.sent_bytes

    _, indented = server.answer(f"/v4/spreadsheets/{KEY}", {"fields": [MASK]}, {}, None)

    assert compact < len(indented) / 2


def test_a_new_process_undoes_a_write_that_landed_on_her_text(sheet, server, tmp_path):
    change = booking(sheet)
    server.type(B4, "Durand")
    server.fail(0, applied=True)
    server.fail(0, times=3)
    with pytest.raises(SheetUnavailable):
        sheet.apply(change)
    restarted = open_google(server, tmp_path)
    assert restarted.settle("book", change.edits) == (Surprise("Sem 2!B4", "Durand", True),)
    assert texts(restarted.read()) == texts(change.basis) | {B4: "Durand"}


def test_a_frozen_workers_batch_cannot_land_once_settled(sheet, server, tmp_path):
    change = booking(sheet)
    open_google(server, tmp_path).settle("book", change.edits)
    assert not sheet.apply(change).applied
    assert server.text(B3) == ""


def test_the_budget_keeps_inside_the_quota(tmp_path, clock):
    with SheetsServer(small_clinic(tmp_path) / "planning.xlsx", quota=10, clock=clock) as server:
        sheet = open_google(server, tmp_path, clock, per_minute=10)
        for _ in range(25):
            sheet.read()
    assert server.throttled == 0 and clock() >= 120


def test_old_tabs_stay_in_the_schedule_but_are_not_fetched_again(tmp_path, clock):
    book = small_book()
    for week in range(3, 43):
        old = book.copy_worksheet(book["Sem 2"])
        old.title = f"Old's {week}"
        old["B1"], old["D1"] = (datetime(2027, 1, day) - timedelta(weeks=week) for day in (11, 12))
    with SheetsServer(small_clinic(tmp_path, book) / "planning.xlsx") as server:
        sheet = open_google(server, tmp_path, clock)
        sheet.read()
        server.calls.clear()
        schedule = sheet.apply(booking(sheet)).schedule
        assert len(schedule.entries_of("+33639980001")) == 41
        assert [len(call.ranges) for call in server.calls] == [2, 4]

        change = booking(sheet, "second")
        server.rename("Sem 2", "Semaine 2")
        assert not sheet.apply(change).applied
        server.copy_tab("Semaine 2", "Copie")
        clock.sleep(61)
        assert not any(cell.open for cell in sheet.read().lane(TODAY, "Salle 1"))


@pytest.mark.parametrize("host", [None, "https://oauth2.googleapis.com"])
def test_a_service_account_signs_in_at_the_origin_that_stands_for_google(server, tmp_path, host):
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {
        "client_email": "bot@example.test",
        "private_key": key.decode(),
        "token_uri": f"{host or server.url}/token",
    }
    clinic = a_clinic(schedule={"workbook": server.address})
    for given, header in ((json.dumps(account), "Bearer granted"), (None, None)):
        open_sheet(tmp_path, clinic, lambda: TODAY, google_account=given, google_url=server.url).read()
        assert server.calls[-1].authorization == header


@pytest.mark.parametrize("account", [None, "{}", "no-such-key.json"])
def test_a_missing_or_wrong_key_is_named_before_any_call(server, tmp_path, account):
    clinic = a_clinic(schedule={"workbook": server.address})
    with pytest.raises(BadInput, match="GOOGLE_SERVICE_ACCOUNT"):
        open_sheet(tmp_path, clinic, lambda: TODAY, google_account=account, google_url=account and server.url)


def test_colours_rules_and_protections_are_read_as_google_words_them():
    theme = {"themeColors": [{"colorType": "ACCENT1", "color": {"rgbColor": {"red": 1, "green": 0.9490196}}}]}
    red = {"backgroundColorStyle": {"rgbColor": {"red": 1}}}
    values = [
        {"userEnteredFormat": {"backgroundColorStyle": {"themeColor": "ACCENT1"}}},
        {"userEnteredFormat": {"backgroundColorStyle": {"rgbColor": {}}}},
        {"effectiveValue": {"stringValue": "absent"}, "effectiveFormat": red},
    ]
    rule = {"ranges": [{}], "booleanRule": {"condition": {"type": "TEXT_CONTAINS"}, "format": red}}
    sheet = {
        "properties": {"title": "Tab"},
        "data": [{"startRow": 2, "rowData": [{"values": values}]}],
        "conditionalFormats": [rule],
        "protectedRanges": [
            {"range": {"endRowIndex": 9, "endColumnIndex": 2}, "unprotectedRanges": [{"startRowIndex": 2}]}
        ],
    }
    tab = read_page(sheet, Palette({"spreadsheetTheme": theme})).tab
    assert [tab.at(3, 1).fill, tab.at(3, 2).fill, tab.at(3, 3).tint] == ["#FFF200", "#000000", "none"]
    assert (tab.rules, tab.protections) == ((), (Area(1, 1, 2, 2),))


@pytest.mark.skipif(not SPEC.exists(), reason="Google's description of the API is not at hand")
def test_the_server_refuses_what_the_spec_does_not_describe(server):
    status, _ = server.answer(f"/v4/spreadsheets/{KEY}", {"fields": ["sheets.colour"]}, {}, None)
    assert (status, server.violations.pop()) == (400, "Sheet has no field colour")
