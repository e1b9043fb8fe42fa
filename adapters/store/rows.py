"""A table whose rows are dataclasses with the same field names."""

from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

from sqlalchemy import Connection, Executable, Table, bindparam
from sqlalchemy.dialects import postgresql, sqlite

from adapters.store.prepared import Prepared

Row = TypeVar("Row")


def insert_once(table: Table) -> dict[str, Prepared]:
    """By dialect, an insert that leaves an existing row as it is."""
    return {
        "sqlite": Prepared(sqlite.insert(table).on_conflict_do_nothing()),
        "postgresql": Prepared(postgresql.insert(table).on_conflict_do_nothing()),
    }


class Rows(Generic[Row]):
    table: ClassVar[Table]
    shape: Callable[..., Row]
    _key: ClassVar[str]
    _insert: ClassVar[Prepared]
    _update: ClassVar[Prepared]
    _get: ClassVar[Prepared]

    def __init_subclass__(cls) -> None:
        (key,) = cls.table.primary_key
        cls._key = key.name
        cls._insert = Prepared(cls.table.insert())
        cls._update = Prepared(cls.table.update().where(key == bindparam("_key")))
        cls._get = Prepared(cls.table.select().where(key == bindparam("_key")))

    def __init__(self, connection: Connection) -> None:
        self._db = connection

    def get(self, key: int | str) -> Row | None:
        return self._first(self._get, _key=key)

    def add(self, row: Row) -> Row:
        values = dict(vars(row))
        numbered = isinstance(values.get("id"), int)
        if numbered:
            del values["id"]
        key = self._insert.run(self._db, values).key
        if numbered:
            vars(row)["id"] = key
        return row

    def save(self, row: Row) -> None:
        values = dict(vars(row))
        self._update.run(self._db, {"_key": values.pop(self._key), **values})

    def _all(self, statement: Prepared | Executable, **values: Any) -> list[Row]:
        if not isinstance(statement, Prepared):
            return [self.shape(**row) for row in self._db.execute(statement, values).mappings()]
        rows = statement.run(self._db, values).rows
        return [self.shape(**dict(zip(statement.names, row, strict=True))) for row in rows]

    def _first(self, statement: Prepared | Executable, **values: Any) -> Row | None:
        return next(iter(self._all(statement, **values)), None)
