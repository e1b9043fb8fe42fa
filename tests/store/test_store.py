"""Every test here runs on SQLite, on PostgreSQL, and on PostgreSQL through PgBouncer."""

import asyncio
import threading
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import select, text
from sqlalchemy.exc import IntegrityError

from adapters.store.conversations import Conversation
from adapters.store.engine import alembic_config, database_url, newest_revision
from adapters.store.store import Store
from adapters.store.tables import conversations, metadata
from domain.dialogue.state import Dialogue
from domain.errors import BadInput, LeaseLost
from domain.messages import PatientMessage
from tests.clinic import CAMILLE, NOW, Grid
from tests.conversations.steps import book


def test_the_migrations_build_exactly_the_models(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_the_newest_revision_is_known_without_alembic(store):
    with store.engine.connect() as connection:
        assert ScriptDirectory.from_config(alembic_config(connection)).get_current_head() == newest_revision()


def test_an_event_is_stored_once_even_after_it_was_handled(store):
    event = PatientMessage("key", "terminal", CAMILLE, "bonjour")
    with store.transaction() as tx:
        tx.inbox.store([event, event], 0, NOW)
        (item,) = tx.inbox.waiting(f"terminal:{CAMILLE}")
        tx.inbox.finish([item])
        tx.inbox.store([event], 0, NOW)

        assert item.event == event and tx.inbox.lanes() == {}


def test_the_ledgers_key_keeps_two_patients_off_one_cell_until_the_hold_lapses(store):
    cells, later = [Grid.new().cell("Thu 15:00")], NOW + timedelta(minutes=10)
    with store.transaction() as tx:
        one, other = (tx.conversations.add(Conversation("terminal", name, Dialogue())).id for name in "ab")
        tx.holds.place(one, cells, ("led",), NOW, later)

    with pytest.raises(IntegrityError), store.transaction() as tx:
        tx.holds.place(other, cells, ("led",), NOW, later)
    with store.transaction() as tx:
        tx.holds.place(other, cells, ("led",), later, later + timedelta(minutes=10))
        assert len(tx.holds.of_others([one], later)) == 1


def test_a_failed_transaction_leaves_nothing(store):
    with pytest.raises(ZeroDivisionError), store.transaction() as tx:
        tx.marks.set("key", "value")
        raise ZeroDivisionError

    with store.transaction() as tx:
        assert tx.marks.value("key") is None


@pytest.mark.parametrize(
    "statement", ["DELETE FROM audit", "UPDATE audit SET rule = 'other'", "UPDATE audit SET person = '{}'"]
)
def test_the_audit_trail_is_append_only(clinic, store, statement):
    book(clinic.patient(CAMILLE))

    with pytest.raises(IntegrityError, match="append-only"), store.engine.begin() as connection:
        connection.execute(text(statement))


def test_work_that_fails_for_want_of_the_lease_is_not_taken_for_a_bug(store):
    with pytest.raises(LeaseLost), store.transaction(fenced=True) as tx:
        tx.inbox.waiting("receipts")[0]

    assert store.lease.acquire()
    with pytest.raises(IndexError), store.transaction(fenced=True) as tx:
        tx.inbox.waiting("receipts")[0]


def test_only_the_active_worker_commits(store):
    with pytest.raises(LeaseLost), store.transaction(fenced=True) as tx:
        tx.marks.set("key", "standby")

    assert store.lease.acquire()
    with store.transaction(fenced=True) as tx:
        assert tx.marks.value("key") is None


def test_a_second_worker_on_sqlite_is_refused_until_the_first_has_gone(tmp_path):
    url = database_url(tmp_path, None)
    with closing(Store(url)) as second:
        with closing(Store(url)) as first:
            first.lease.acquire()
            with pytest.raises(BadInput, match="another worker"):
                second.lease.acquire()
        assert second.lease.acquire()


def test_a_worker_whose_lease_lapsed_in_mid_transaction_commits_nothing(postgres, tmp_path):
    url = database_url(tmp_path, postgres.new_database())
    with closing(Store(url)) as frozen, closing(Store(url)) as standby:
        assert frozen.lease.acquire() and not standby.lease.acquire()

        with pytest.raises(LeaseLost), frozen.transaction(fenced=True) as tx:
            tx.marks.set("key", "late")
            with standby.engine.begin() as connection:
                connection.execute(text("UPDATE lease SET expires = 0"))
            assert standby.lease.acquire()

        with pytest.raises(LeaseLost):
            frozen.lease.renew()
        with standby.transaction(fenced=True) as tx:
            assert tx.marks.value("key") is None


def test_sqlite_is_durable(tmp_path):
    with closing(Store(database_url(tmp_path, None))) as store, store.engine.connect() as connection:
        settings = [connection.scalar(text(f"PRAGMA {name}")) for name in ("journal_mode", "synchronous")]

    assert settings == ["wal", 2]


def test_a_database_of_a_later_version_is_refused(store, url):
    with store.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = 'future'"))

    with pytest.raises(BadInput, match="later version"):
        Store(url)


async def test_a_job_that_fails_takes_none_of_its_batch_with_it(store):
    gate = threading.Event()

    def mark(key, tx):
        tx.marks.set(key, str(int(tx.marks.value(key) or 0) + 1))
        return 1 / len(key)

    jobs = [store.run(lambda tx: gate.wait(10)), *(store.run(partial(mark, key)) for key in ("a", "", "bb"))]
    waiting = asyncio.gather(*jobs, return_exceptions=True)
    await asyncio.sleep(0)
    gate.set()

    _, first, failed, last = await waiting

    assert (first, type(failed), last) == (1, ZeroDivisionError, 0.5)
    assert await store.run(lambda tx: [tx.marks.value(key) for key in ("a", "", "bb")]) == ["1", None, "1"]


@pytest.mark.parametrize("at", [NOW, NOW + timedelta(microseconds=7), datetime.min])
def test_a_prepared_statement_writes_a_time_as_sqlalchemy_would_look_for_it(store, at):
    with store.transaction() as tx:
        tx.conversations.add(Conversation("telegram", "1", Dialogue(), heard_at=at))

    with store.engine.connect() as connection:
        assert connection.scalar(select(conversations.c.address).where(conversations.c.heard_at == at)) == "1"
