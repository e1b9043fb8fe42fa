"""Connecting to SQLite or PostgreSQL, and bringing the schema up to date."""

import sqlite3
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from adapters.store.damage import Damaged, damage_behind, require_whole
from domain.errors import BadInput

if TYPE_CHECKING:
    from alembic.config import Config

DATABASE_FILE = "creneau.db"
# A small cache, in kB: the system keeps the file's pages anyway.
_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON", "cache_size=-500")
_POSTGRESQL = {
    "connect_timeout": 5,
    "tcp_user_timeout": 10_000,
    "prepare_threshold": None,  # behind a pooler, the next transaction may get another server connection
}
# The server ends a frozen worker's transaction, and frees its locks, before its lease lapses.
TIMEOUTS = {"idle_in_transaction_session_timeout": "4s", "lock_timeout": "15s"}
# Set in each transaction: poolers refuse or drop such settings at connection.
_SET_TIMEOUTS = "; ".join(f"SET LOCAL {name} = '{value}'" for name, value in TIMEOUTS.items())
_MIGRATION_LOCK = 0xC4E7EA0


def database_url(folder: Path, setting: str | None) -> URL:
    if not setting:
        return URL.create("sqlite", database=str((folder / DATABASE_FILE).resolve()))
    try:
        url = make_url(setting)
    except (ArgumentError, ValueError) as error:
        raise BadInput(
            "DATABASE_URL is not an address such as postgresql://user:password@host/name"
        ) from error
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or not url.database:
        raise BadInput("DATABASE_URL must name a PostgreSQL database or an SQLite file")
    return url


def connect(url: URL) -> Engine:
    # Errors would otherwise quote their parameters, which are patients' words.
    if url.get_backend_name() == "postgresql":
        return create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=_POSTGRESQL)
    _keep_private(Path(str(url.database)))
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": 15, "isolation_level": None})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _keep_private(file: Path) -> None:
    """It holds patients' words. SQLite gives its side files the mode of the main one."""
    with suppress(OSError):  # it exists; any other cause is reported on connecting
        file.touch(0o600, exist_ok=False)
    for each in (file, Path(f"{file}-wal"), Path(f"{file}-shm")):
        # A file that is closed to others and open to its group was made so on purpose.
        with suppress(OSError):
            if each.is_file() and each.stat().st_mode & stat.S_IRWXO:
                each.chmod(each.stat().st_mode & stat.S_IRWXU)


def begin(connection: Connection, write: bool) -> None:
    """SQLite cannot turn a read into a write once another process has written, so a writer locks first."""
    connection.begin()
    if connection.dialect.name == "sqlite":
        driver: Any = connection.connection.driver_connection
        driver.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    else:
        connection.exec_driver_sql(_SET_TIMEOUTS)


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "migrations:")
    return config


def verify(engine: Engine) -> None:
    """Raises `Damaged`. PostgreSQL looks after its own files."""
    if engine.dialect.name == "sqlite":
        with _opening(engine) as connection:
            begin(connection, write=False)
            require_whole(connection)


def migrate(engine: Engine) -> None:
    """Instances that start together take turns."""
    with _opening(engine) as connection:
        if engine.dialect.name == "sqlite":
            # SQLite alters a table by dropping and rebuilding it, which would set off the cascades.
            driver: Any = connection.connection.driver_connection
            driver.execute("PRAGMA foreign_keys=OFF")
        begin(connection, write=True)
        if engine.dialect.name == "postgresql":
            connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = '60s'"))
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
        if _revision_of(connection) != newest_revision():
            _upgrade(connection)
        connection.commit()


def newest_revision() -> str:
    """Each migration's file starts with its revision."""
    names = (each.name for each in files("migrations").joinpath("versions").iterdir())
    return max(name.partition("_")[0] for name in names if name[0].isdigit())


def _revision_of(connection: Connection) -> object:
    versioned = inspect(connection).has_table("alembic_version")
    return versioned and connection.scalar(text("SELECT version_num FROM alembic_version"))


def _upgrade(connection: Connection) -> None:
    # Alembic takes 10 MB, and most starts have no need of it.
    from alembic import command
    from alembic.util import CommandError

    try:
        command.upgrade(alembic_config(connection), "head")
    except CommandError as error:
        raise BadInput(
            f"{_where(connection.engine)}: written by a later version of Créneau ({error})"
        ) from error


def _where(engine: Engine) -> object:
    return engine.url.render_as_string() if engine.url.host else engine.url.database


@contextmanager
def _opening(engine: Engine) -> Iterator[Connection]:
    """A connection that is not reused, and whose failures are the operator's to mend."""
    where = _where(engine)
    try:
        with engine.connect() as connection:
            yield connection
    except (DBAPIError, sqlite3.DatabaseError) as error:
        if cause := damage_behind(error):
            raise Damaged(where, cause) from error
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        raise BadInput(f"{where}: the database cannot be opened: {cause}") from error
    finally:
        engine.dispose()
