"""A database written by a release must open whole in every later version.

To add a release, run `python -m tests.store.test_releases`. Never change a file that is already there.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest
from alembic import command
from pydantic import ValidationError
from sqlalchemy import MetaData

from adapters.store.backup import restore
from adapters.store.engine import alembic_config, connect, database_url
from adapters.store.store import Store
from adapters.store.tables import metadata
from bot.testing import Harness
from domain.errors import RetryLater
from domain.messages import PatientMessage
from tests.clinic import CAMILLE, NADIA, NOW, PAUL, Grid, at
from tests.conversations.steps import book, reach_read_back
from tests.servers.instance import creneau

RELEASES = Path(__file__).parents[1] / "data" / "releases"
FIRST = RELEASES / "0.1.0"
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
    with reopened(release, store, tmp_path) as clinic:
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


def reopened(folder, store, tmp_path):
    load(folder, tmp_path / "old.db")
    restore(store, tmp_path / "old.db")
    grid = Grid.new()
    for when, room, text in json.loads((folder / "cells.json").read_text(encoding="utf-8")):
        grid.write(when, text, room)
    return Harness(grid.clinic, grid, NOW, store=store)


def number(last_digits):
    return f"+336399800{last_digits}"


def test_conversations_of_the_first_release_go_on_from_where_they_stood(store, tmp_path):
    button = json.loads((FIRST / "midway" / "buttons.json").read_text(encoding="utf-8"))
    with reopened(FIRST / "midway", store, tmp_path) as clinic:
        resumed = clinic.wait()
        assert resumed.event("booked")["phone"] == number(18) and clinic.sheet.writes == []
        assert not resumed.event("reminded")

        assert clinic.patient(NADIA).says(choice=button["move"]).event("offered")["treatment"] == "led"
        assert clinic.patient(number(11)).says(choice=button["yes"]).event("booked")
        queued = clinic.patient(number(12)).says("oui")
        assert queued.event("booked") and queued.event("offered")["treatment"] == "drainage"
        assert (
            clinic.patient(number(13)).says(choice=button["lucie"]).event("offered")["name"] == "Lucie Girard"
        )
        assert all(clinic.patient(number(14)).says("oui").event("cancelled") for _ in range(2))
        assert clinic.reception.says(choice=button["offer"]).event("allowed")
        assert clinic.patient(number(16)).says("plutôt samedi").offered
        assert clinic.patient(number(16)).says("1").event("read_back")["rule"] == "ask_before_move"
        assert clinic.reception.says(choice=button["approve"]).event("booked")["phone"] == number(19)
        with store.transaction() as tx:
            assert len(tx.privacy.conversations_of(number(17))) == 1


def test_a_write_that_had_not_landed_is_made_once(store, tmp_path):
    with reopened(FIRST / "write-not-landed", store, tmp_path) as clinic:
        assert clinic.wait().event("booked")["phone"] == number(18)
        assert len(clinic.sheet.ours()) == 1


def test_postgresql_migrates_the_first_release_in_place(postgres, tmp_path):
    url = database_url(tmp_path, postgres.new_database())
    load(FIRST / "midway", tmp_path / "old.db")
    old, engine, tables = (
        connect(database_url(tmp_path, f"sqlite:///{tmp_path}/old.db")),
        connect(url),
        MetaData(),
    )
    with engine.begin() as target, old.connect() as source:
        command.upgrade(alembic_config(target), "0001")
        tables.reflect(source)
        for table in (each for each in tables.sorted_tables if each.name not in ("alembic_version", "lease")):
            for row in source.execute(table.select()).mappings():
                target.execute(table.insert(), dict(row))
            if "id" in table.c:
                target.exec_driver_sql(f"SELECT setval(pg_get_serial_sequence('{table.name}', 'id'), 1000)")
        target.exec_driver_sql("UPDATE conversations SET state = '{}' WHERE address = 'typist'")
    engine.dispose(), old.dispose()
    grid = Grid.new()

    with Harness(grid.clinic, grid, NOW, store=Store(url)) as clinic:
        assert clinic.patient(number(12)).says("oui").event("offered")["treatment"] == "drainage"
        assert clinic.patient("typist").says("bonjour").awaiting == "reception"


def test_a_state_that_cannot_be_converted_goes_to_reception(tmp_path):
    load(FIRST / "midway", tmp_path / "creneau.db")
    with closing(sqlite3.connect(tmp_path / "creneau.db")) as database, database:
        database.execute("UPDATE conversations SET state = '{}' WHERE phone = ?", [number(11)])
    grid = Grid.new()

    with Harness(grid.clinic, grid, NOW, store=Store(database_url(tmp_path, None))) as clinic:
        assert "06 39 98 00 11 attend" in clinic.wait().desk


def test_a_stored_key_that_nothing_reads_is_refused():
    with pytest.raises(ValidationError):
        metadata.tables["conversations"].c.state.type.process_result_value('{"draft": null}', None)


@pytest.mark.slow
def test_the_first_releases_sample_scenarios_pass_unchanged(tmp_path):
    folder = shutil.copytree(FIRST / "sample", tmp_path / "sample")

    result = creneau("test", folder, "--now", "2027-01-11T09:00")

    assert result.returncode == 0 and len(list(folder.glob("scenarios/*"))) == 17, result.stdout


@pytest.mark.slow
def test_the_python_in_the_first_releases_manual_still_runs(tmp_path):
    shutil.copy(FIRST / "extending.py.txt", tmp_path / "test_examples.py")

    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True
    )

    assert result.returncode == 0, result.stdout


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
