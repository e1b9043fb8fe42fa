"""Reading the audit trail back for reports, and keeping the counts of what is about to be blanked."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Engine, Text, cast, func, inspect, select
from sqlalchemy.exc import DBAPIError

from adapters.store.rows import insert_once
from adapters.store.tables import audit, conversations, tallies
from domain.errors import StoreUnavailable
from domain.report.period import Period
from domain.report.tallies import FROM_WORDS, MARGIN, TYPES, Tally, tally
from domain.report.trail import Logged

_KEEP = insert_once(tallies)


class History:
    def __init__(self, connection: Connection) -> None:
        self._db = connection

    def exists(self) -> bool:
        return inspect(self._db).has_table(audit.name)

    def around(self, period: Period) -> tuple[list[Logged], list[Tally]]:
        """The tallies are read last, so that a patient forgotten meanwhile is in one list or the other."""
        records = self.between(period.start - MARGIN, period.end + MARGIN)
        kept = select(tallies).where(tallies.c.at >= period.start, tallies.c.at < period.end)
        return records, [Tally(**row) for row in self._db.execute(kept).mappings()]

    def between(self, start: datetime, end: datetime, types: Sequence[str] = TYPES) -> list[Logged]:
        return self._records(audit.c.at >= start, audit.c.at < end, audit.c.type.in_(types))

    def span(self) -> tuple[datetime, datetime] | None:
        """The first and last moments on record."""
        first, last = (self._db.scalar(select(end(audit.c.at))) for end in (func.min, func.max))
        return (first, last) if first and last else None

    def keep_counts_of(self, conversation_ids: Sequence[int]) -> None:
        """Before their records lose the link to their patient."""
        self._keep(tally(self._records(audit.c.conversation.in_(conversation_ids))))

    def keep_counts_until(self, moment: datetime) -> None:
        """Before the earlier records lose their words, on which a later record's count may rest too."""
        worded = select(func.min(audit.c.at)).where(audit.c.at < moment, audit.c.words.is_not(None))
        if first := self._db.scalar(worded):
            found = tally(self.between(first - MARGIN, moment + MARGIN))
            self._keep(each for each in found if each.kind in FROM_WORDS and each.at >= first)

    def _keep(self, found: Iterable[Tally]) -> None:
        for each in found:
            row = {column.name: getattr(each, column.name) for column in tallies.c}
            _KEEP[self._db.dialect.name].run(self._db, row)

    def _records(self, *conditions: ColumnElement[bool]) -> list[Logged]:
        contact = func.coalesce(conversations.c.phone, cast(audit.c.conversation, Text))
        query = (
            select(*(contact if name == "contact" else audit.c[name] for name in Logged._fields))
            .outerjoin_from(audit, conversations, audit.c.conversation == conversations.c.id)
            .where(*conditions)
            .order_by(audit.c.at, audit.c.id)
        )
        return list(map(Logged._make, self._db.execute(query).all()))


@contextmanager
def reading(engine: Engine) -> Iterator[History]:
    """Outside any transaction: a long read then holds nothing up, and PostgreSQL has none to time out."""
    try:
        with engine.connect() as connection:
            postgresql = engine.dialect.name == "postgresql"
            yield History(
                connection.execution_options(isolation_level="AUTOCOMMIT") if postgresql else connection
            )
    except DBAPIError as error:
        raise StoreUnavailable(type(error).__name__) from error
