"""A damaged database or backup is named, with the way back, and harms nothing else."""

import sqlite3
import stat
from contextlib import closing
from functools import partial

import pytest
from sqlalchemy import text

from adapters.store.backup import back_up, restore
from adapters.store.damage import Damaged
from adapters.store.engine import database_url
from adapters.store.store import Store
from domain.errors import BadInput
from domain.messages import PatientMessage
from tests.clinic import CAMILLE, NOW
from tests.command_line import invoke

PAGE = 4096


@pytest.fixture
def creneau(monkeypatch, capsys):
    return lambda *arguments: invoke(monkeypatch, capsys, arguments, "", None)


@pytest.fixture
def database(tilleuls):
    """With a message that runs over several pages."""
    with closing(Store(database_url(tilleuls, None))) as store, store.transaction() as tx:
        tx.inbox.store([PatientMessage("key", "terminal", CAMILLE, "mot " * 3000)], 0, NOW)
        tx.marks.set("key", "kept")
    return tilleuls / "creneau.db"


def wipe(file, page):
    with file.open("r+b") as opened:
        opened.seek(page * PAGE)
        opened.write(bytes(PAGE))


def halve(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def page_of(table, file):
    with closing(sqlite3.connect(file)) as db:
        return db.execute("SELECT rootpage - 1 FROM sqlite_master WHERE name = ?", [table]).fetchone()[0]


def test_no_page_can_be_wiped_unnoticed(database):
    with closing(sqlite3.connect(database)) as db:
        db.execute("VACUUM")  # a free page holds nothing to lose
    whole = database.read_bytes()
    for page in range(len(whole) // PAGE):
        database.write_bytes(whole)
        wipe(database, page)
        with pytest.raises(Damaged):
            Store(database_url(database.parent, None))


@pytest.mark.parametrize("harm", [partial(wipe, page=0), partial(wipe, page=5), halve])
def test_every_command_that_uses_it_gives_the_cause_and_the_way_back(database, creneau, monkeypatch, harm):
    folder, backup = database.parent, database.with_name("backup.db")
    assert creneau("backup", folder, backup).status == 0
    harm(database)
    found = database.read_bytes()
    others = [
        ["export", CAMILLE],
        ["forget", CAMILLE, "--yes"],
        ["backup", folder / "b"],
        ["restore", backup],
    ]

    for name, *arguments in (["check"], ["audit"], ["chat", "--jsonl"], *others):
        done = creneau(name, folder, *arguments)
        assert done.status == 2 and "creneau.db: the database is damaged" in done.err, name
        assert "creneau restore" in done.err and not done.out
    assert database.read_bytes() == found

    database.rename(folder / "damaged.db")
    assert creneau("restore", folder, backup).status == 0
    with closing(Store(database_url(folder, None))) as store, store.transaction() as tx:
        assert tx.marks.value("key") == "kept"


def test_damage_met_at_work_stops_every_later_transaction(database):
    page = page_of("marks", database)
    with closing(Store(database_url(database.parent, None))) as store:
        wipe(database, page)
        with pytest.raises(Damaged), store.transaction() as tx:
            tx.marks.value("key")
        with pytest.raises(Damaged), store.transaction() as tx:
            tx.inbox.lanes()


@pytest.mark.parametrize("harm", [partial(wipe, page=0), partial(wipe, page=5), halve])
def test_a_damaged_backup_changes_nothing(store, database, harm):
    with store.transaction() as tx:
        tx.marks.set("key", "ours")
    harm(database)

    with pytest.raises(BadInput, match=f"^{database}: .*damaged.*use another backup"):
        restore(store, database)

    with store.transaction() as tx:
        assert tx.marks.value("key") == "ours"


def test_a_restore_that_fails_halfway_changes_nothing(store, database, monkeypatch):
    with store.transaction() as tx:
        tx.marks.set("key", "ours")

    def fail_after_marks(connection, table):
        if table.name == "marks":
            connection.execute(text("SELECT * FROM nowhere"))

    monkeypatch.setattr("adapters.store.backup._resume_ids", fail_after_marks)
    with pytest.raises(BadInput, match="Nothing was changed"):
        restore(store, database)

    with store.transaction() as tx:
        assert (tx.marks.value("key"), tx.inbox.lanes()) == ("ours", {})


@pytest.mark.parametrize(("before", "after"), [(None, 0o600), (0o644, 0o600), (0o660, 0o660)])
def test_the_files_are_closed_to_other_users(tmp_path, before, after):
    if before:
        (tmp_path / "creneau.db").touch()
        (tmp_path / "creneau.db").chmod(before)

    with closing(Store(database_url(tmp_path, None))) as store:
        back_up(store, tmp_path / "backup")
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}

    assert modes == {f"creneau.db{end}": after for end in ("", "-wal", "-shm")} | {"backup": 0o600}
