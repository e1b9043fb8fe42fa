"""Statements on the path of every message. SQLAlchemy writes them and converts their values.

On SQLite the driver then runs them itself, since `Connection.execute` costs ten times the query.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, DateTime, Dialect, Insert, Select, Update
from sqlalchemy.sql.expression import Delete
from sqlalchemy.types import TypeEngine

Convert = Callable[[Any], Any]
Conversions = list[tuple[int, Convert]]  # by place; most values need none
Values = Mapping[str, Any]


class Outcome(NamedTuple):
    rows: Sequence[Sequence[Any]] = ()
    changed: int = 0  # how many rows
    key: Any = None  # of the row inserted


class _Compiled(NamedTuple):
    sql: str
    inputs: Sequence[str]
    own: Values  # those that the statement itself gives
    writing: Conversions
    reading: Conversions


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
        sql, inputs, own, writing, reading = self._compiled[names]
        driver: Any = connection.connection.dbapi_connection
        cursor = driver.execute(sql, _converted(map({**own, **values}.get, inputs), writing))
        rows = [_converted(row, reading) for row in cursor]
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
        binds = [compiled.binds[name] for name in compiled.positiontup]
        own = {name: bind.value for name, bind in compiled.binds.items() if name not in names}
        writing = (_writer(bind.type, dialect) for bind in binds)
        reading = (it.type.dialect_impl(dialect).result_processor(dialect, None) for it in self._columns)
        return _Compiled(str(compiled), compiled.positiontup, own, _placed(writing), _placed(reading))


def _writer(kind: TypeEngine[Any], dialect: Dialect) -> Convert | None:
    if isinstance(kind, DateTime):  # the same text as SQLAlchemy's, with no formatting in Python
        return lambda at: at and at.isoformat(" ", "microseconds")
    return kind.dialect_impl(dialect).bind_processor(dialect)


def _placed(converters: Iterable[Convert | None]) -> Conversions:
    return [(at, convert) for at, convert in enumerate(converters) if convert]


def _converted(values: Iterable[Any], conversions: Conversions) -> list[Any]:
    row = list(values)
    for at, convert in conversions:
        row[at] = convert(row[at])
    return row
