"""A database written by a release must open whole in every later version.

To add a release, run `python -m tests.store.test_releases`. Never change a file that is already there.
"""

import json
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from adapters.store.backup import restore
from adapters.store.engine import database_url
from adapters.store.store import Store
from adapters.store.tables import metadata
from bot.testing import Harness
from domain.errors import RetryLater
from domain.messages import PatientMessage
from tests.clinic import CAMILLE, NADIA, NOW, PAUL, Grid, at
from tests.conversations.steps import book, reach_read_back

RELEASES = Path(__file__).parents[1] / "data" / "releases"
OMAR, JULIE, ZOE = "+33639980004", "+33639980005", "+33639980006"


def load(release, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript((release / "creneau.sql").read_text(encoding="utf-8"))
        return {name: rows for name in metadata.tables if (rows := _count(database, name))}


def _count(database, table):
    known = database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone()
    return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] if known else 0


@pytest.fixture(params=sorted(RELEASES.glob("*")), ids=lambda release: release.name)
def release(request):
    return request.param


def test_every_row_is_kept_and_every_stored_value_still_parses(release, tmp_path):
    before = load(release, tmp_path / "creneau.db")

    with closing(Store(database_url(tmp_path, None))) as store, store.engine.connect() as connection:
        after = {name: len(connection.execute(metadata.tables[name].select()).all()) for name in before}

    assert after == before and len(before) >= 12


def test_everything_that_was_under_way_carries_on(release, store, tmp_path):
    load(release, tmp_path / "old.db")
    restore(store, tmp_path / "old.db")
    grid = Grid.new()
    for when, room, text in json.loads((release / "cells.json").read_text(encoding="utf-8")):
        grid.write(when, text, room)

    with Harness(grid.clinic, grid, NOW, store=store) as clinic:
        resumed = clinic.wait()

        assert resumed.event("booked")["phone"] == JULIE
        assert "Adresse" in resumed.to(JULIE) and "1 rue des Essais" in resumed.to(ZOE)
        assert clinic.patient(NADIA).says("1").event("moved")
        assert "Accueil : Bonjour" in clinic.reception.says("Bonjour", handoff=1).to(PAUL)
        assert clinic.patient(OMAR).says("2").awaiting == "name"
        assert (
            "jeudi 14 janvier à 15h00, arrivée à 14h45"
            in clinic.patient(CAMILLE).says("mes rendez-vous").text
        )


def write_release(release):
    """Leaves something under way in every table."""
    grid = Grid.new()
    grid.write("next Tue 10:00", "Nadia Benali - LED - 06.39.98.00.02")
    with tempfile.TemporaryDirectory() as scratch:
        store = Store(database_url(Path(scratch), None))
        with Harness(grid.clinic, grid, NOW, store=store) as clinic:
            book(clinic.patient(CAMILLE))
            clinic.wait()
            reach_read_back(
                clinic.patient(NADIA), "je voudrais décaler mon rdv de mardi à vendredi après 15h"
            )
            clinic.patient(PAUL).says("une cryolipolyse la semaine prochaine sauf mercredi")
            clinic.patient(OMAR).says("un peeling samedi matin")
            reach_read_back(clinic.patient(JULIE), "une LED mercredi à 11h")
            grid.busy = True
            clinic.rehearsal.worker.runtime.channels["terminal"].failures.extend([RetryLater("down")] * 9)
            clinic.patient(JULIE).says("oui")
            with store.transaction() as tx:
                tx.inbox.store(
                    [PatientMessage("last", "terminal", ZOE, "votre adresse ?", phone=ZOE)], 0, NOW
                )
        with closing(sqlite3.connect(Path(scratch) / "creneau.db")) as database:
            dump = "\n".join(database.iterdump())
    release.mkdir(parents=True)
    (release / "creneau.sql").write_text(dump + "\n", encoding="utf-8")
    week = {False: "", True: "next "}
    cells = [
        (f"{week[c.start > at('Sun 0:00')]}{c.start:%a %H:%M}", c.room, c.text)
        for c in grid.read().cells()
        if c.text
    ]
    (release / "cells.json").write_text(
        json.dumps(cells, ensure_ascii=False, indent=1) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    write_release(RELEASES / version("creneau"))
