"""A reader that returns what a test tells it to."""

from collections import deque

from domain.errors import ReaderUnavailable
from domain.intent import Context, Intent


class ScriptedReader:
    """In place of the model. With nothing scripted it is unavailable, so the built-in reader reads."""

    name = "scripted"

    def __init__(self) -> None:
        self.asked: list[tuple[str, Context]] = []
        self._answers: deque[Intent] = deque()

    def will_return(self, *intents: Intent) -> None:
        self._answers = deque(intents)

    async def read(self, text: str, context: Context) -> Intent:
        self.asked.append((text, context))
        if not self._answers:
            raise ReaderUnavailable("nothing is scripted")
        return self._answers.popleft()
