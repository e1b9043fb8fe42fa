"""Reads a message with the grammar, then the model if there is one, then the learned reader.

What is kept of the model's reading is in `mistral/checks.py`, and of the learned reader's in `authority.py`.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import structlog

from adapters.readers import authority
from adapters.readers.builtin import BuiltinReader
from adapters.readers.builtin.acts.health import is_clinical
from adapters.readers.builtin.acts.names import is_proper_name
from adapters.readers.builtin.prepared import prepare
from adapters.readers.builtin.text.phones import mask_phones
from adapters.readers.learned.reader import LearnedReader, Opinion
from adapters.readers.mistral.checks import reconcile
from adapters.readers.suggestions import suggest
from domain.copying import replace
from domain.errors import ReaderUnavailable
from domain.intent import Act, Awaiting, Context, Intent, Line
from domain.ports import Reader
from domain.text import words

FAILURES_BEFORE_PAUSE = 3
PAUSE_SECONDS = 30.0
PLAIN_WORDS = 6  # a "non" with more words than this may say what is wanted instead
BARE_WORDS = 2  # "oui merci"
FAINT = 0.05  # lower scores are left out of the audit

log = structlog.get_logger()


@dataclass(frozen=True)
class Reading:
    intent: Intent
    reader: str
    fallback: str | None = None  # the cause, if the model failed
    heard: dict[str, object] = field(default_factory=dict)  # what each reader made of it, for the audit


class CombinedReader:
    def __init__(
        self,
        model: Reader | None = None,
        learned: LearnedReader | None = None,
        *,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._builtin, self._model, self._clock = BuiltinReader(), model, clock
        self._learned = learned or LearnedReader()
        self._failures = 0
        self._paused_until = float("-inf")

    def skim(self, text: str, context: Context) -> Intent:
        """For a message that is not acted on, but may be about health. It waits for no model."""
        seen = self._evidence(self._learned.skim(text), text, context)
        return authority.weigh(self._builtin.parse(text, context), seen, authority.TRIAGE)[0]

    def needs_model(self, text: str, context: Context) -> bool:
        """Whether `read` would turn to the model, were it up. False where there is none."""
        return self._model is not None and _is_free_text(text, self._builtin.parse(text, context), context)

    async def read(self, text: str, context: Context) -> Reading:
        own = self._builtin.parse(text, context)
        if _is_bare(text, own) or _is_only_a_name(text, own):
            return Reading(own, self._builtin.name)
        opinion = await self._learned.read(_unsigned(text, own), context.answers)
        own = self._builtin.parse(text, context, marks=opinion.marks) if opinion.marks else own
        seen = self._evidence(opinion, text, context)
        alarmed = Act.URGENT in authority.emergency(own, seen).acts
        reading = Reading(own, self._builtin.name) if alarmed else await self._with_model(own, text, context)
        if own.foreign or context.awaiting is Awaiting.RECEPTION:
            intent, rules = authority.weigh(reading.intent, seen, authority.WHILE_RELAYING)
        else:
            table = authority.BESIDE_THE_MODEL if reading.heard else authority.BESIDE_THE_GRAMMAR
            intent, rules = authority.weigh(reading.intent, seen, table)
            intent = suggest(intent, text, context)
        scores = {label: round(score, 2) for label, score in opinion.scores.items() if score >= FAINT}
        heard = {self._builtin.name: sorted(own.acts), **reading.heard, opinion.model: scores, "rules": rules}
        return replace(reading, intent=intent, heard=heard)

    def _evidence(self, opinion: Opinion, text: str, context: Context) -> authority.Evidence:
        return authority.Evidence(
            text,
            opinion,
            context,
            lambda asked: self._builtin.parse(text, context, asked, opinion.marks),
            lambda: is_clinical(prepare(text, context).message),
        )

    async def _with_model(self, own: Intent, text: str, context: Context) -> Reading:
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
        # These choose words that the patient reads, which is not for the model to do.
        intent = replace(intent, answers=(), despair=False, past_injury=own.past_injury)
        if Act.CANCEL in theirs.acts and not intent.acts:
            intent = replace(intent, unsure=(*sorted(own.acts & authority.REQUESTS), Act.CANCEL))
        return Reading(intent, self._model.name, heard={self._model.name: sorted(theirs.acts)})

    def _failed(self, cause: str) -> str:
        self._failures += 1
        if self._failures >= FAILURES_BEFORE_PAUSE:
            self._paused_until = self._clock() + PAUSE_SECONDS
        log.warning("model_failed", cause=cause, in_a_row=self._failures)
        return cause


def _is_bare(text: str, own: Intent) -> bool:
    """A number, or a plain yes or no."""
    answers = own.acts in ({Act.CONFIRM}, {Act.DECLINE}, {Act.STOP}) and len(text.split()) <= BARE_WORDS
    return answers or not any(map(str.isalpha, text))


def _is_only_a_name(text: str, own: Intent) -> bool:
    """The learned reader would hear a gasp in "Gaspard"."""
    return not own.acts and own.name == text.strip(" .") and is_proper_name(own.name)


def _unsigned(text: str, own: Intent) -> str:
    """Blanks keep every other word in its place."""
    return text.replace(own.name, " " * len(own.name)) if own.acts and is_proper_name(own.name) else text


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
