"""Reads a message with the built-in reader, and with the model where there is one and it can help."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import structlog

from adapters.readers.builtin import BuiltinReader
from adapters.readers.builtin.text.phones import mask_phones
from adapters.readers.mistral.checks import reconcile
from domain.errors import ReaderUnavailable
from domain.intent import Act, Awaiting, Context, Intent, Line
from domain.ports import Reader
from domain.text import words

FAILURES_BEFORE_PAUSE = 3
PAUSE_SECONDS = 30.0
PLAIN_WORDS = 6  # a "non" with more words than this may say what is wanted instead

log = structlog.get_logger()


@dataclass(frozen=True)
class Reading:
    intent: Intent
    reader: str
    fallback: str | None = None  # the cause, if the model failed


class CombinedReader:
    def __init__(self, model: Reader | None = None, *, clock: Callable[[], float] = time.monotonic) -> None:
        self._builtin, self._model, self._clock = BuiltinReader(), model, clock
        self._failures = 0
        self._paused_until = float("-inf")

    def skim(self, text: str, context: Context) -> Intent:
        """The built-in reading alone."""
        return self._builtin.parse(text, context)

    def needs_model(self, text: str, context: Context) -> bool:
        """Whether `read` would turn to the model, were it up. False where there is none."""
        return self._model is not None and _is_free_text(text, self.skim(text, context), context)

    async def read(self, text: str, context: Context) -> Reading:
        own = self.skim(text, context)
        if self._model is None or not _is_free_text(text, own, context):
            return Reading(own, self._builtin.name)
        if self._clock() < self._paused_until:
            return Reading(own, self._builtin.name, "paused after repeated failures")
        history = tuple(Line(line.who, mask_phones(line.text)) for line in context.history)
        try:
            theirs = await self._model.read(mask_phones(text), replace(context, history=history))
            intent = reconcile(own, theirs, text, context)
        except Exception as error:  # whatever the model does, the patient gets an answer
            # Only our own messages are known to hold nothing of the patient's.
            cause = str(error) if isinstance(error, ReaderUnavailable) else ""
            return Reading(own, self._builtin.name, self._failed(cause or type(error).__name__))
        self._failures = 0
        return Reading(intent, self._model.name)

    def _failed(self, cause: str) -> str:
        self._failures += 1
        if self._failures >= FAILURES_BEFORE_PAUSE:
            self._paused_until = self._clock() + PAUSE_SECONDS
        log.warning("model_failed", cause=cause, in_a_row=self._failures)
        return cause


def _is_free_text(text: str, own: Intent, context: Context) -> bool:
    said = words(text)
    if context.awaiting is Awaiting.RECEPTION or Act.URGENT in own.acts or not any(map(str.isalpha, text)):
        return False
    if (context.awaiting is Awaiting.NAME and own.name) or (context.awaiting is Awaiting.PHONE and own.phone):
        return False
    bare = (
        replace(own, acts=frozenset(), ordinal=None, courtesy=None, language=None, gives_up=False) == Intent()
    )
    if bare and own.acts == {Act.CONFIRM}:
        return len(said) > 2 * PLAIN_WORDS
    answers = own.acts in ({Act.DECLINE}, {Act.STOP}, {Act.HUMAN}) or (
        own.ordinal is not None and not own.acts
    )
    return not (bare and answers and len(said) <= PLAIN_WORDS)
