"""A table whose rows are dataclasses with the same field names."""

from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

from sqlalchemy import Connection, Executable, Table, bindparam
from sqlalchemy.dialects import postgresql, sqlite

Row = TypeVar("Row")


def insert_once(table: Table) -> dict[str, Executable]:
    """By dialect, an insert that leaves an existing row as it is."""
    return {
        "sqlite": sqlite.insert(table).on_conflict_do_nothing(),
        "postgresql": postgresql.insert(table).on_conflict_do_nothing(),
    }


class Rows(Generic[Row]):
    """Statements on the path of every message are built once: building one costs more than running it."""

    table: ClassVar[Table]
    shape: Callable[..., Row]
    _insert: ClassVar[Executable]
    _update: ClassVar[Executable]
    _get: ClassVar[Executable]

    def __init_subclass__(cls) -> None:
        (key,) = cls.table.primary_key
        cls._insert = cls.table.insert()
        cls._update = cls.table.update().where(key == bindparam("_key"))
        cls._get = cls.table.select().where(key == bindparam("_key"))

    def __init__(self, connection: Connection) -> None:
        self._db = connection

    def get(self, key: int | str) -> Row | None:
        return self._first(self._get, _key=key)

    def add(self, row: Row) -> Row:
        values = {name: value for name, value in vars(row).items() if name != "id" or isinstance(value, str)}
        inserted = self._db.execute(self._insert, values).inserted_primary_key
        if inserted and "id" in vars(row):
            vars(row)["id"] = inserted[0]
        return row

    def save(self, row: Row) -> None:
        values = dict(vars(row))
        (key,) = self.table.primary_key
        self._db.execute(self._update, {"_key": values.pop(key.name), **values})

    def _all(self, statement: Executable, **values: Any) -> list[Row]:
        result = self._db.execute(statement, values)
        names = tuple(result.keys())
        return [self.shape(**dict(zip(names, row, strict=True))) for row in result.all()]

    def _first(self, statement: Executable, **values: Any) -> Row | None:
        return next(iter(self._all(statement, **values)), None)
