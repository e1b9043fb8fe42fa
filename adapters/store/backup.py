"""Copying the whole store to and from one SQLite file, whichever database it lives in."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Column, Connection, Integer, MetaData, Table, Text, func, inspect, select, text
from sqlalchemy.exc import DBAPIError

from adapters.store.damage import Damaged
from adapters.store.engine import begin, connect, verify
from adapters.store.store import Store
from adapters.store.tables import Json, Word, audit, conversations, metadata
from domain.errors import BadInput

_BATCH = 2000


def back_up(store: Store, path: Path) -> int:
    """One consistent snapshot, safe to take while the worker runs. Returns the number of rows."""
    if path.exists():
        raise BadInput(f"{path}: exists already, and a backup replaces nothing")
    if not path.parent.is_dir():
        raise BadInput(f"{path.parent}: no such folder")
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        partial = Path(scratch) / path.name
        with closing(Store(_url(partial))) as target:
            count = _copy(store, target)
        partial.replace(path)
    return count


def restore(store: Store, path: Path) -> int:
    """Into an empty database only, and all or nothing."""
    with _opened(path) as source:
        if not store.lease.acquire():
            raise BadInput("a worker is running on this database: stop it before restoring")
        with store.engine.connect() as connection:
            if any(connection.scalar(select(func.count()).select_from(t)) for t in (conversations, audit)):
                raise BadInput("the database is not empty: move it aside, or set DATABASE_URL to a new one")
        return _copy(source, store)


@contextmanager
def _opened(backup: Path) -> Iterator[Store]:
    """A backup of an earlier version is migrated, so it is opened on a copy."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "backup"
        try:
            shutil.copyfile(backup, copy)
        except OSError as error:
            raise BadInput(f"{backup}: {error.strerror}") from None
        with copy.open("rb") as file:
            is_sqlite = file.read(15) == b"SQLite format 3"
        try:
            if not (is_sqlite and _is_ours(_url(copy))):
                raise BadInput("not a backup made by `creneau backup`, or one whose start is damaged")
            source = Store(_url(copy))
        except BadInput as error:
            damaged = isinstance(error, Damaged) and f"the backup is damaged or cut short ({error.cause})"
            cause = damaged or str(error).removeprefix(f"{copy}: ")
            raise BadInput(f"{backup}: {cause}. Nothing was changed: use another backup.") from error
        with closing(source):
            yield source


def _is_ours(url: URL) -> bool:
    engine = connect(url)
    verify(engine)
    try:
        return inspect(engine).has_table(conversations.name)
    finally:
        engine.dispose()


def _url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def _copy(source: Store, target: Store) -> int:
    try:
        return _copy_tables(source, target)
    except DBAPIError as error:
        cause = str(error.orig).splitlines()[0]  # the next lines may quote a row
        raise BadInput(f"the copy failed ({cause}). Nothing was changed.") from error


def _copy_tables(source: Store, target: Store) -> int:
    count = 0
    with source.engine.connect() as reading, target.engine.connect() as writing:
        if reading.dialect.name == "postgresql":
            reading.execution_options(isolation_level="REPEATABLE READ")
        for connection in (reading, writing):
            begin(connection, write=connection is writing)
            if connection.dialect.name == "postgresql":
                connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        for table in (_as_stored(table) for table in metadata.sorted_tables if table.name != "lease"):
            writing.execute(table.delete())
            for rows in reading.execute(select(table)).mappings().partitions(_BATCH):
                writing.execute(table.insert(), [dict(row) for row in rows])
                count += len(rows)
            _resume_ids(writing, table)
        writing.commit()
    return count


def _as_stored(table: Table) -> Table:
    """The same table with its JSON left as text, so that a copy changes no byte."""
    columns = (Column(c.name, Text() if isinstance(c.type, Json | Word) else c.type) for c in table.columns)
    return Table(table.name, MetaData(), *columns)


def _resume_ids(connection: Connection, table: Table) -> None:
    if connection.dialect.name == "postgresql" and "id" in table.c and isinstance(table.c.id.type, Integer):
        sequence = func.pg_get_serial_sequence(table.name, "id")
        connection.execute(select(func.setval(sequence, func.coalesce(func.max(table.c.id), 0) + 1, False)))
