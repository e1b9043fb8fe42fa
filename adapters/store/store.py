"""The store: synchronous transactions, run one after another on a thread of their own."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from adapters.store.absences import Absences, DisplacedRows
from adapters.store.answers import SavedAnswers
from adapters.store.audit import Audit
from adapters.store.batches import Batches, Job
from adapters.store.conversations import Conversations
from adapters.store.courses import Courses
from adapters.store.damage import Damaged, damage_behind
from adapters.store.engine import begin, connect, migrate, verify
from adapters.store.handoffs import Handoffs
from adapters.store.history import History
from adapters.store.inbox import Inbox
from adapters.store.lease import Lease, lease_for
from adapters.store.ledger import Bookings, Holds, Operations
from adapters.store.marks import Marks
from adapters.store.outbox import Outbox
from adapters.store.privacy import Privacy
from adapters.store.waiting import WaitingList
from domain.errors import StoreUnavailable

T = TypeVar("T")


class Transaction:
    def __init__(self, connection: Connection) -> None:
        self.conversations = Conversations(connection)
        self.inbox = Inbox(connection)
        self.outbox = Outbox(connection)
        self.holds = Holds(connection)
        self.bookings = Bookings(connection)
        self.courses = Courses(connection)
        self.operations = Operations(connection)
        self.handoffs = Handoffs(connection)
        self.waiting = WaitingList(connection)
        self.absences = Absences(connection)
        self.displaced = DisplacedRows(connection)
        self.audit = Audit(connection)
        self.history = History(connection)
        self.answers = SavedAnswers(connection)
        self.marks = Marks(connection)
        self.privacy = Privacy(connection)
        self.after_commit: list[Callable[[], object]] = []


class Store:
    def __init__(self, url: URL, *, ready: bool = False) -> None:
        """`ready` is for a database that is known to be whole and up to date."""
        self.engine = connect(url)
        if not ready:
            verify(self.engine)
            migrate(self.engine)
        self._damage: str | None = None
        self.lease: Lease = lease_for(self.engine)
        self._batches = Batches(self._commit_together)

    @contextmanager
    def transaction(self, *, write: bool = True, fenced: bool = False) -> Iterator[Transaction]:
        """`fenced` commits only while this process is the active worker."""
        with self._connection(write, fenced) as connection:
            yield Transaction(connection)

    async def run(self, work: Callable[[Transaction], T], *, write: bool = True, fenced: bool = False) -> T:
        """`work` is not a coroutine, so no transaction can stay open across a call to another service.

        It may be rolled back and called again, so it must leave its effects to `after_commit`.
        """
        result: T = await self._batches.submit(work, write, fenced)
        return result

    def _commit_together(self, jobs: Sequence[Job]) -> list[object]:
        with self._connection(any(job.write for job in jobs), any(job.fenced for job in jobs)) as connection:
            return [job.work(Transaction(connection)) for job in jobs]

    @contextmanager
    def _connection(self, write: bool, fenced: bool) -> Iterator[Connection]:
        if self._damage:  # writing on would spread it
            raise Damaged(self.engine.url.database, self._damage)
        try:
            with self.engine.connect() as connection:
                begin(connection, write)
                try:
                    yield connection
                except Exception as error:
                    # Work that trips over what a successor has done since is no fault of its own.
                    if fenced and not isinstance(error, DBAPIError):
                        self.lease.fence(connection)
                    raise
                if fenced:
                    self.lease.fence(connection)
                connection.commit()
        except (DBAPIError, sqlite3.DatabaseError) as error:
            if cause := damage_behind(error):
                self._damage = cause
                raise Damaged(self.engine.url.database, cause) from error
            cut_off = isinstance(error, DBAPIError) and error.connection_invalidated
            if cut_off or isinstance(error, OperationalError | sqlite3.OperationalError):
                raise StoreUnavailable(type(error).__name__) from error
            raise

    def scrub(self) -> bool:
        """Leave no erased text in SQLite's free pages or its log. False if a reader kept the log in use."""
        if self.engine.dialect.name != "sqlite":
            return True
        with self.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()

    def close(self) -> None:
        self._batches.close()
        self.lease.release()
        self.engine.dispose()
