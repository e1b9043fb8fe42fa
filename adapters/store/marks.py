"""Small facts by key: a pause, a group's new id, a reminder sent, an outage reported."""

from dataclasses import dataclass

from adapters.store.rows import Rows
from adapters.store.tables import marks


@dataclass
class Mark:
    key: str
    value: str
    conversation: int | None = None  # it is erased with that patient


class Marks(Rows[Mark]):
    table, shape = marks, Mark

    def value(self, key: str) -> str | None:
        mark = self.get(key)
        return mark.value if mark else None

    def set(self, key: str, value: str = "yes", conversation: int | None = None) -> bool:
        """False if it had that value already."""
        before = self.value(key)
        if before is None:
            self.add(Mark(key, value, conversation))
        elif before != value:
            self.save(Mark(key, value, conversation))
        return before != value

    def clear(self, key: str) -> bool:
        return bool(self._db.execute(marks.delete().where(marks.c.key == key)).rowcount)
