"""Mistral: its latency, a voice note, and its accuracy beside that of the local readers."""

import asyncio
import time
from collections.abc import Mapping
from statistics import median

from mistralai.client.errors import MistralError

from adapters.readers.combined import CombinedReader
from adapters.readers.mistral.reader import (
    VOICE_ADVICE,
    VOICE_SAMPLE,
    VOICE_SAMPLE_WORDS,
    MistralReader,
    advice,
)
from bot.selftest.sample import Case, Score, cases, score
from bot.selftest.trial import Failed, Step, Trial
from bot.site import Site
from domain.errors import ReaderUnavailable
from domain.intent import Context, Intent
from domain.ports import Reader
from domain.text import one_line, words

_TIMED = 5  # messages
_SLOW_SECONDS = 3  # half the reader's deadline
_RATE_LIMIT_PAUSES = (5, 20, 40)  # a free account's limit is per minute
_CHANCE = 2  # misreadings; on so small a sample, a smaller difference means nothing


class Answers:
    """The model's readings, kept so that each message is paid for once."""

    name = "mistral"

    def __init__(self) -> None:
        self.by_text: dict[str, Intent] = {}

    async def read(self, text: str, context: Context) -> Intent:
        return self.by_text[text]


class MistralTrial(Trial):
    service = "mistral"

    def __init__(self, site: Site, model: MistralReader) -> None:
        super().__init__()
        self._site, self._model, self._cases, self._answers = site, model, cases(), Answers()
        self.plan = (
            f"Send {len(self._cases)} made-up messages and one synthetic voice note, which Mistral bills."
        )
        self.stack.push_async_callback(model.close)

    def steps(self) -> Mapping[str, Step]:
        return {"latency": self._latency, "voice": self._voice, "accuracy": self._accuracy}

    def explain(self, error: Exception) -> str | None:
        if isinstance(error, ReaderUnavailable):
            return f"{_reason(error)}: {advice(error)}."
        return super().explain(error)

    async def _latency(self) -> str:
        seconds = [await self._ask(case) for case in self._cases[:_TIMED]]
        shown = f"Median {median(seconds):.2f} s and slowest {max(seconds):.2f} s, over {_TIMED} messages."
        if median(seconds) > _SLOW_SECONDS:
            raise Failed(f"{shown} Patients would often be read without it. Try a smaller MISTRAL_MODEL.")
        return shown

    async def _voice(self) -> str:
        try:
            heard = await self._model.transcribe(VOICE_SAMPLE.read_bytes(), "audio/ogg")
        except ReaderUnavailable as error:
            raise Failed(f"{_reason(error)}: {VOICE_ADVICE}.") from error
        said = {*words(VOICE_SAMPLE_WORDS)}
        if len(said & {*words(heard)}) < len(said) / 2:
            raise Failed(
                f'It heard "{heard}" for "{VOICE_SAMPLE_WORDS}" Try another MISTRAL_TRANSCRIPTION_MODEL.'
            )
        return f'It heard "{heard}"'

    async def _accuracy(self) -> str:
        self.needs("latency")
        for case in self._cases[_TIMED:]:
            await self._ask(case)
        alone = score((case, self._answers.by_text[case.text]) for case in self._cases)
        self._site.load_local_models()
        local, together = await self._score(None), await self._score(self._answers)
        shown = (
            f"Of {len(self._cases)} model-labelled messages. Mistral alone: {alone}. "
            f"The local readers alone: {local}. Together, as patients are read: {together}."
        )
        if alone.right < len(self._cases) / 2 or together.wrong > local.wrong + _CHANCE:
            raise Failed(
                f"{shown} This model does not help: set another MISTRAL_MODEL, or unset MISTRAL_API_KEY."
            )
        return shown

    async def _score(self, model: Reader | None) -> Score:
        reader = CombinedReader(model, self._site.learned)
        return score([(case, (await reader.read(case.text, case.context)).intent) for case in self._cases])

    async def _ask(self, case: Case) -> float:
        """Returns how long the answer took."""
        pauses = list(_RATE_LIMIT_PAUSES)
        while True:
            began = time.monotonic()
            try:
                self._answers.by_text[case.text] = await self._model.read(case.text, case.context)
                return time.monotonic() - began
            except ReaderUnavailable as error:
                if str(error) == "HTTP 429" and pauses:
                    await asyncio.sleep(pauses.pop(0))
                elif self._passed and not str(error).startswith(("HTTP", "network")):
                    self._answers.by_text[case.text] = Intent()  # a late or garbled answer counts against it
                    return time.monotonic() - began
                else:
                    raise


def _reason(error: ReaderUnavailable) -> str:
    """Mistral's words may quote the request, so the reader drops them. Here the request is ours."""
    original = error.__context__
    return f"{error} ({one_line(original.body, 200)})" if isinstance(original, MistralError) else str(error)
