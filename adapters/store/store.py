"""The store: synchronous transactions, run one after another on a thread of their own."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from adapters.store.audit import Audit
from adapters.store.conversations import Conversations
from adapters.store.engine import begin, connect, migrate
from adapters.store.handoffs import Handoffs
from adapters.store.inbox import Inbox
from adapters.store.lease import Lease, lease_for
from adapters.store.ledger import Bookings, Holds, Operations
from adapters.store.marks import Marks
from adapters.store.outbox import Outbox
from adapters.store.privacy import Privacy
from domain.errors import StoreUnavailable

T = TypeVar("T")


class Transaction:
    def __init__(self, connection: Connection) -> None:
        self.conversations = Conversations(connection)
        self.inbox = Inbox(connection)
        self.outbox = Outbox(connection)
        self.holds = Holds(connection)
        self.bookings = Bookings(connection)
        self.operations = Operations(connection)
        self.handoffs = Handoffs(connection)
        self.audit = Audit(connection)
        self.marks = Marks(connection)
        self.privacy = Privacy(connection)
        self.after_commit: list[Callable[[], object]] = []


class Store:
    def __init__(self, url: URL) -> None:
        self.engine = connect(url)
        migrate(self.engine)
        self.lease: Lease = lease_for(self.engine)
        # One thread makes every turn see the one before it, with no lock of ours.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="store")

    @contextmanager
    def transaction(self, *, write: bool = True, fenced: bool = False) -> Iterator[Transaction]:
        """`fenced` commits only while this process is the active worker."""
        try:
            with self.engine.connect() as connection:
                begin(connection, write)
                yield Transaction(connection)
                if fenced:
                    self.lease.fence(connection)
                connection.commit()
        except (DBAPIError, sqlite3.OperationalError) as error:
            if isinstance(error, OperationalError | sqlite3.OperationalError) or error.connection_invalidated:
                raise StoreUnavailable(type(error).__name__) from error
            raise

    async def run(self, work: Callable[[Transaction], T], *, write: bool = True, fenced: bool = False) -> T:
        """`work` is not a coroutine, so no transaction can stay open across a call to another service."""

        def job() -> T:
            with self.transaction(write=write, fenced=fenced) as transaction:
                return work(transaction)

        return await asyncio.get_running_loop().run_in_executor(self._thread, job)

    def scrub(self) -> bool:
        """Leave no erased text in SQLite's free pages or its log. False if a reader kept the log in use."""
        if self.engine.dialect.name != "sqlite":
            return True
        with self.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self.lease.release()
        self.engine.dispose()
