import asyncio
import shutil
from dataclasses import replace

import pytest

from adapters.sheets.google.scratch import TITLE
from bot.selftest.sheet import WorkbookTrial
from bot.site import Site
from tests.clinic import NOW
from tests.conftest import CLINICS
from tests.servers.sheets_model import Grid

pytestmark = pytest.mark.slow
SERVICES = {"google": True}
STEPS = ["read", "scratch", "book", "move", "cancel", "replay", "undo", "colours"]


@pytest.fixture
def google(rig):
    """However the trial went, each tab is the very object that it was, and there is no other."""
    server = rig.clinic.google
    server.grids = {key: grid for key, grid in server.grids.items() if grid.title in ("Sem 3", "Soins")}
    before = dict(server.grids)
    yield server
    assert (server.grids, server.names) == (before, {})


def bend(server, monkeypatch, change):
    """Google carries out `change(kind, request)` in place of each request, and nothing for None."""
    perform = server.perform
    monkeypatch.setattr(server, "perform", lambda each: (made := change(*each, each)) and perform(made))


async def test_a_sound_google_sheet_passes_with_the_clinics_own_colours(rig, google):
    results = await rig.run("sheet")

    assert results.having("passed") == STEPS, results
    assert all(fill in results["colours"].message for fill in rig.site().clinic.colours.reserved)


async def test_a_sheet_of_many_tabs_is_not_fetched_whole_at_each_step(rig, google):
    kept = dict(google.grids)
    for number in range(9):
        google.grids[100 + number] = Grid(f"Notes {number}", (5, 5))

    assert (await rig.run("sheet")).having("passed") == STEPS
    assert sum(not call.ranges for call in google.calls) < len(google.calls) / 3
    assert len(google.grids) == len(kept) + 9
    google.grids = kept


async def test_a_sheet_that_is_not_shared_is_named(rig, google):
    google.fail(403)

    assert "as an editor" in (await rig.run("sheet")).failure("read")


@pytest.mark.parametrize(
    ("kind", "step"), [("addSheet", "scratch"), ("copyPaste", "book"), ("findReplace", "move")]
)
async def test_a_refusal_comes_with_googles_reason(rig, google, kind, step):
    google.refused[kind] = "not allowed here"

    assert f"{kind}: not allowed here" in (await rig.run("sheet")).failure(step)


async def test_a_cancellation_that_leaves_its_text_is_named(rig, google, monkeypatch):
    done = []
    bend(google, monkeypatch, lambda kind, each: None if kind == "findReplace" and "move" in done else each)

    results = await rig.run("sheet", seen=lambda result: done.append(result.step))

    assert "does not show it" in results.failure("cancel")


async def test_a_batch_that_can_land_twice_is_named(rig, google, monkeypatch):
    def overwrite(kind, each):
        if kind == "addNamedRange":
            google.names.pop(each[kind]["namedRange"]["namedRangeId"], None)
        return each

    bend(google, monkeypatch, overwrite)

    assert "a second time" in (await rig.run("sheet")).failure("replay")


async def test_a_journal_that_misses_receptions_text_is_named(rig, google, monkeypatch):
    done = []
    bend(google, monkeypatch, lambda kind, each: None if kind == "copyPaste" and "replay" in done else each)

    results = await rig.run("sheet", seen=lambda result: done.append(result.step))

    assert "was not undone" in results.failure("undo")


async def test_a_colour_that_does_not_come_back_is_named(rig, google):
    def lose_fills(result):
        if result.step == "scratch":
            grid = google.grid(TITLE)
            cells = {spot: replace(cell, fill="none") for spot, cell in grid.cells.items()}
            google.grids[google.id_of(TITLE)] = replace(grid, cells=cells)

    assert "read back as none" in (await rig.run("sheet", seen=lose_fills)).failure("colours")


@pytest.mark.parametrize("step", ["scratch", "book", "undo"])
async def test_an_interruption_leaves_nothing(rig, google, step):
    trial = asyncio.create_task(rig.run("sheet", seen=lambda result: result.step == step and trial.cancel()))

    with pytest.raises(asyncio.CancelledError):
        await trial


async def test_what_could_not_be_removed_is_said_and_goes_at_the_next_run(rig, google):
    def refuse(result):
        if result.step == "colours":
            google.refused["deleteSheet"] = "not now"

    assert "not now" in (await rig.run("sheet", seen=refuse)).failure("cleanup")
    google.refused.clear()
    assert (await rig.run("sheet")).having("passed") == STEPS


async def on_a_copy(folder):
    results = []
    await WorkbookTrial(Site(folder, NOW)).run(results.append)
    return results


@pytest.mark.parametrize("name", ["stacked-days", "times-across"])
async def test_a_workbook_is_tried_on_a_copy(tmp_path, name):
    folder = shutil.copytree(CLINICS / name, tmp_path / name, ignore=shutil.ignore_patterns("expected"))
    before = {file: file.read_bytes() for file in folder.iterdir()}

    results = await on_a_copy(folder)

    assert [result.step for result in results if result.outcome == "passed"] == STEPS, results
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


async def test_a_workbook_left_open_is_named(tilleuls):
    (tilleuls / "~$planning.xlsx").touch()

    first = (await on_a_copy(tilleuls))[0]

    assert first.outcome == "failed" and "open in Excel" in first.message
