"""Noticing a damaged SQLite file, and saying how to get back to work."""

import sqlite3

from sqlalchemy import Connection, func, inspect, select

from adapters.store.tables import Json, metadata
from domain.errors import BadInput


class Damaged(BadInput):
    def __init__(self, file: object, cause: str) -> None:
        super().__init__(
            f"{file}: the database is damaged ({cause}). Stop the worker, move this file and its -wal and "
            "-shm files to another folder, and run `creneau restore CLINIC BACKUP`. With no backup, start "
            "again without them: appointments are safe in the sheet, and only conversations and the audit "
            "trail are lost."
        )
        self.cause = cause


def damage_behind(error: Exception) -> str | None:
    """SQLite's words for it, if this error comes from a damaged file."""
    original = getattr(error, "orig", error)
    code = getattr(original, "sqlite_errorcode", 0) & 0xFF  # the high bits only refine it
    return str(original) if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) else None


def require_whole(connection: Connection) -> None:
    """Read every page now. Otherwise damage shows only when some patient's row happens to lie in it."""
    file = connection.engine.url.database
    if (verdict := str(connection.exec_driver_sql("PRAGMA quick_check(1)").scalar())) != "ok":
        raise Damaged(file, verdict.splitlines()[-1])
    # SQLite checks structure alone, so it passes a long value whose last page was wiped.
    stored = inspect(connection)
    for table in (table for table in metadata.sorted_tables if stored.has_table(table.name)):
        present = {column["name"] for column in stored.get_columns(table.name)}  # it may not be migrated yet
        for column in (each for each in table.c if isinstance(each.type, Json) and each.name in present):
            broken = select(column.is_(None)).where(column.is_not(None), func.json_valid(column) == 0)
            if connection.execute(broken.limit(1)).first():
                raise Damaged(file, f"a row of {table.name} cannot be read")
