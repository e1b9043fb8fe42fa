"""The database: it is whole, it lasts, and PostgreSQL ends a frozen transaction."""

import asyncio
from collections.abc import Mapping
from contextlib import closing
from uuid import uuid4

from sqlalchemy import func, select, text
from sqlalchemy.exc import DBAPIError

from adapters.store.engine import TIMEOUTS, begin
from adapters.store.tables import metadata
from bot.selftest.bench import Bench
from bot.selftest.trial import Failed, Skipped, Step, Trial

_MARK = "selftest"
_POOLER = "If a pooler stands in front of PostgreSQL, put it in transaction or session mode."


class StorageTrial(Trial):
    service = "storage"
    plan = "Create or upgrade the database, as `run` would. Write one row, and delete it."

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._site = bench.site

    def steps(self) -> Mapping[str, Step]:
        return {"whole": self._whole, "lasts": self._lasts, "timeouts": self._timeouts}

    def explain(self, error: Exception) -> str | None:
        if isinstance(error, DBAPIError):
            return f"{str(error.orig).splitlines()[0]}. Restore a backup, or check this user's rights."
        return super().explain(error)

    async def _whole(self) -> str:
        self._store = self.stack.enter_context(closing(self._site.open_store()))
        with self._store.engine.connect() as connection:
            counts = [connection.scalar(select(func.count()).select_from(t)) for t in metadata.sorted_tables]
        pages = "Every page is sound. " if self._site.on_sqlite else ""
        return f"{pages}All {len(counts)} tables can be read."

    async def _lasts(self) -> str:
        if loss := self._site.would_lose_files():
            raise Failed(loss)
        self.needs("whole")
        self.stack.callback(self._clear)
        with self._store.transaction() as tx:
            tx.marks.set(_MARK, written := uuid4().hex)
        with closing(self._site.open_store()) as again, again.transaction(write=False) as tx:
            if tx.marks.value(_MARK) != written:
                raise Failed("A committed row was gone on reopening. DATABASE_URL must lead to one database.")
        disk = " In a container, keep the clinic's folder on a volume." if self._site.on_sqlite else ""
        return f"A row was written, and read back on a new connection.{disk}"

    def _clear(self) -> None:
        with self._store.transaction() as tx:
            tx.marks.clear(_MARK)

    async def _timeouts(self) -> str:
        if self._site.on_sqlite:
            raise Skipped("Only PostgreSQL has them.")
        self.needs("whole")
        with self._store.engine.connect() as connection:
            begin(connection, write=False)
            for name, wanted in TIMEOUTS.items():
                if (value := connection.scalar(text(f"SHOW {name}"))) != wanted:
                    raise Failed(f"{name} is {value} inside a transaction, and should be {wanted}. {_POOLER}")
            connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = '100ms'"))
            await asyncio.sleep(1)
            try:
                connection.execute(select(1))
            except DBAPIError:
                return "Both timeouts are set, and the server ended an idle transaction."
        raise Failed(
            f"The server let an idle transaction live, so a frozen worker could block the rest. {_POOLER}"
        )
