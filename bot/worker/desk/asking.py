"""One thing that reception said or tapped, and the ways to answer it."""

from adapters.store.store import Transaction
from bot.worker.posting import tell_reception
from bot.worker.runtime import Runtime
from domain.messages import Button, DeskMessage


class Asking:
    def __init__(self, runtime: Runtime, tx: Transaction, message: DeskMessage) -> None:
        self._runtime, self._tx, self._message = runtime, tx, message
        self._author = message.author or "?"

    def answer(self, key: str, **values: object) -> None:
        self._say(self._runtime.cards.desk(key, author=self._author, **values))

    def _say(self, text: str, *buttons: Button) -> None:
        tell_reception(self._runtime, self._tx, text, buttons, reply_to=self._message.ref)


def as_id(text: str) -> int:
    """0, which no row has, for anything that is not one."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else 0
