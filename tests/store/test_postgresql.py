"""What PostgreSQL must do for us, reached directly and through a pooler."""

import time
from contextlib import closing

import pytest
from sqlalchemy import text

from adapters.store.engine import TIMEOUTS, begin, database_url
from adapters.store.store import Store
from domain.errors import StoreUnavailable

pytestmark = pytest.mark.slow


@pytest.fixture(params=["postgres", "pgbouncer"])
def database_setting(request):
    return request.getfixturevalue(request.param).new_database()


def shown(connection):
    return {name: connection.scalar(text(f"SHOW {name}")) for name in TIMEOUTS}


def test_the_timeouts_hold_in_our_transactions_and_reach_no_one_elses(store):
    with store.engine.connect() as connection:
        begin(connection, write=False)
        assert shown(connection) == TIMEOUTS
        connection.commit()
        assert set(shown(connection).values()) == {"0"}


def test_a_frozen_transaction_is_ended_by_the_server(store):
    with pytest.raises(StoreUnavailable), store.transaction() as tx:
        tx.marks.set("key", "frozen")
        time.sleep(5)

    with store.transaction() as tx:
        assert tx.marks.value("key") is None


def test_a_statement_can_be_repeated_on_any_connection(store, url):
    """The driver would prepare it at the sixth time, on a connection that the pooler then gives away."""
    with closing(Store(url)) as other:
        for count in range(20):
            with store.transaction() as one, other.transaction() as two:
                one.marks.set("one", str(count))
                assert two.marks.value("one") == (str(count - 1) if count else None)


def test_options_in_the_address_are_kept(postgres, tmp_path):
    url = database_url(tmp_path, postgres.new_database() + "?options=-c%20statement_timeout%3D77s")

    with closing(Store(url)) as store, store.engine.connect() as connection:
        assert connection.scalar(text("SHOW statement_timeout")) == "77s"
