"""One clinic has one sheet, so one worker is active at a time."""

from contextlib import suppress
from typing import Protocol
from uuid import uuid4

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, Update, bindparam, extract, func, or_, select
from sqlalchemy.exc import DBAPIError

from adapters.store.engine import begin
from adapters.store.tables import lease
from domain.errors import BadInput, LeaseLost, StoreUnavailable

SECONDS = 8
RENEWAL_SECONDS = 1
_NOW = extract("epoch", func.clock_timestamp())  # the database's clock, never a worker's
_FENCE = select(lease.c.id).where(lease.c.holder == bindparam("holder"), lease.c.expires > _NOW)
_FENCE = _FENCE.with_for_update(read=True)


class Lease(Protocol):
    def acquire(self) -> bool:
        """Begin a term as the active worker. False: stand by and ask again."""

    def renew(self) -> None:
        """Raises `LeaseLost`."""

    def fence(self, connection: Connection) -> None:
        """Called last in a transaction. Raises `LeaseLost` so that it does not commit."""

    def release(self) -> None: ...


class FileLease:
    """The system frees the lock the moment its process dies, so a restart never waits."""

    def __init__(self, database: str) -> None:
        self._database = database
        self._lock = FileLock(f"{database}.lock", timeout=0, thread_local=False)

    def acquire(self) -> bool:
        try:
            self._lock.acquire()
        except Timeout:
            raise BadInput(
                f"{self._database}: another worker is running on this database. "
                "Stop it first, or try things on a copy with `creneau chat --sandbox`."
            ) from None
        return True

    def renew(self) -> None:
        if not self._lock.is_locked:
            raise LeaseLost

    def fence(self, connection: Connection) -> None:
        self.renew()

    def release(self) -> None:
        self._lock.release(force=True)


class RowLease:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._holder = ""

    def acquire(self) -> bool:
        # A new name for each term, so that nothing begun in an earlier one can pass the fence.
        holder = uuid4().hex
        free = (
            or_(lease.c.expires <= _NOW, lease.c.holder == self._holder)
            if self._holder
            else lease.c.expires <= _NOW
        )
        won = self._change(lease.update().where(free).values(holder=holder, expires=_NOW + SECONDS))
        self._holder = holder if won else ""
        return won

    def renew(self) -> None:
        if not self._change(self._ours().values(expires=_NOW + SECONDS)):
            raise LeaseLost

    def fence(self, connection: Connection) -> None:
        # The shared lock holds a takeover back until this commit is through.
        if not self._holder or not connection.execute(_FENCE, {"holder": self._holder}).first():
            raise LeaseLost

    def release(self) -> None:
        if self._holder:
            with suppress(StoreUnavailable):
                self._change(self._ours().values(expires=0))
            self._holder = ""

    def _ours(self) -> Update:
        return lease.update().where(lease.c.holder == self._holder, lease.c.expires > _NOW)

    def _change(self, statement: Update) -> bool:
        try:
            with self._engine.connect() as connection:
                begin(connection, write=True)
                changed = bool(connection.execute(statement).rowcount)
                connection.commit()
                return changed
        except DBAPIError as error:
            raise StoreUnavailable(type(error.orig).__name__) from error


def lease_for(engine: Engine) -> Lease:
    return RowLease(engine) if engine.dialect.name == "postgresql" else FileLease(str(engine.url.database))
