"""A database for one rehearsal, which nothing outlives."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from adapters.store.engine import DATABASE_FILE, connect, database_url, migrate
from adapters.store.store import Store


def scratch_store(folder: Path) -> Store:
    """Migrating takes longer than a whole conversation, so a process does it once and copies the result."""
    (folder / DATABASE_FILE).write_bytes(_empty_database())
    return Store(database_url(folder, None), ready=True)


@cache
def _empty_database() -> bytes:
    with TemporaryDirectory() as folder:
        migrate(connect(database_url(Path(folder), None)))
        return (Path(folder) / DATABASE_FILE).read_bytes()
