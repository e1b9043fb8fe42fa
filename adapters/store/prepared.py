"""Statements on the path of every message. SQLAlchemy writes them and converts their values.

On SQLite the driver then runs them itself, since `Connection.execute` costs ten times the query.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Dialect, Insert, Select, Update
from sqlalchemy.sql.expression import Delete

Convert = Callable[[Any], Any] | None
Values = Mapping[str, Any]


class Outcome(NamedTuple):
    rows: Sequence[Sequence[Any]] = ()
    changed: int = 0  # how many rows
    key: Any = None  # of the row inserted


class _Compiled(NamedTuple):
    sql: str
    inputs: list[tuple[str, Any, Convert]]  # each with the value that the statement itself gives it
    outputs: list[Convert]


class Prepared:
    def __init__(self, statement: Select[*tuple[Any, ...]] | Insert | Update | Delete) -> None:
        self._statement = statement
        self._columns = list(statement.selected_columns) if isinstance(statement, Select) else []
        self.names = [column.name for column in self._columns]
        self._compiled: dict[tuple[str, ...], _Compiled] = {}  # by the names of the values given

    def run(self, connection: Connection, values: Values) -> Outcome:
        if connection.dialect.name != "sqlite":
            return self._execute(connection, values)
        if (names := tuple(values)) not in self._compiled:
            self._compiled[names] = self._compile(connection.dialect, names)
        sql, inputs, outputs = self._compiled[names]
        given = [to(values.get(name, own)) if to else values.get(name, own) for name, own, to in inputs]
        driver: Any = connection.connection.driver_connection
        cursor = driver.execute(sql, given)
        rows = [[to(it) if to else it for to, it in zip(outputs, row, strict=True)] for row in cursor]
        return Outcome(rows, cursor.rowcount, cursor.lastrowid)

    def _execute(self, connection: Connection, values: Values) -> Outcome:
        result = connection.execute(self._statement, values)
        if self._columns:
            return Outcome(result.all())
        keys = result.inserted_primary_key if result.is_insert else None
        return Outcome((), result.rowcount, keys[0] if keys else None)

    def _compile(self, dialect: Dialect, names: Sequence[str]) -> _Compiled:
        compiled: Any = self._statement.compile(dialect=dialect, column_keys=list(names))
        compiled.construct_params(dict.fromkeys(names))  # raises if a value is missing
        binds = ((name, compiled.binds[name]) for name in compiled.positiontup)
        return _Compiled(
            str(compiled),
            [(name, it.value, it.type.dialect_impl(dialect).bind_processor(dialect)) for name, it in binds],
            [it.type.dialect_impl(dialect).result_processor(dialect, None) for it in self._columns],
        )
