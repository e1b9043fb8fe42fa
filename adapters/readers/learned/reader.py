"""Scores a message, with the encoder where it is ready and with n-grams alone otherwise."""

import asyncio
import ctypes
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import structlog

from adapters.readers.learned.answers import Matcher
from adapters.readers.learned.classifier import Scores, trained
from adapters.readers.learned.encoder import Encoder
from adapters.readers.learned.network import trained_networks
from adapters.readers.learned.source import EncoderSource, LocalModelUnavailable, RerankerSource
from adapters.readers.marks import Marks
from domain.clinic import Answer

DEADLINE_SECONDS = 2.0
RETRY_SECONDS = 900.0
# Most messages ask nothing, and are spared the search for an answer.
MAY_ASK, PLAIN_BOOKING = 0.1, 0.9
MAY_REQUEST = 0.2
ALARMS = ("health", "urgent")

log = structlog.get_logger()


@dataclass(frozen=True)
class Opinion:
    model: str  # "encoder" or "ngrams"
    scores: Scores
    answers: tuple[Answer, ...] = ()  # those that it would get, were it a question
    marks: Marks | None = None


class LearnedReader:
    def __init__(self, encoder: Encoder | None = None) -> None:
        self._ngrams = _Models(None)
        self._encoded = _Models(encoder) if encoder else None
        self._thread = ThreadPoolExecutor(1, "encoder")

    def skim(self, text: str, answers: tuple[Answer, ...] = ()) -> Opinion:
        return self._ngrams.read(text, answers)

    async def read(self, text: str, answers: tuple[Answer, ...] = ()) -> Opinion:
        if self._encoded:
            work = asyncio.wrap_future(self._thread.submit(self._encoded.read, text, answers))
            try:
                return await asyncio.wait_for(work, DEADLINE_SECONDS)
            except Exception as error:  # too slow or broken: the patient still gets an answer
                log.warning("encoder_skipped", cause=type(error).__name__)
        return self.skim(text, answers)

    def load(self, source: EncoderSource | RerankerSource, answers: tuple[Answer, ...] = ()) -> None:
        """The reranker comes after the encoder, and is of no use without it."""
        try:
            self._adopt(source, answers)
        except LocalModelUnavailable as error:
            log.warning("encoder_unavailable", model=source.kind, cause=str(error), remedy="creneau prepare")

    def take_up(self, *sources: EncoderSource | RerankerSource, answers: tuple[Answer, ...] = ()) -> None:
        """Returns at once. Each model is fetched if need be, and used from the moment it is ready."""
        threading.Thread(target=self._take_up, args=[list(sources), answers], daemon=True).start()

    def _take_up(self, sources: list[EncoderSource | RerankerSource], answers: tuple[Answer, ...]) -> None:
        while sources:
            source = sources[0]
            try:
                if source.fault():
                    log.info("encoder_fetching", name=source.name)
                    source.prepare()
                # Python waits for this thread at exit; one abandoned inside CTranslate2 would abort it.
                self._thread.submit(self._adopt, source, answers).result()
            except LocalModelUnavailable as error:
                log.warning("encoder_unavailable", model=source.kind, cause=str(error))
                time.sleep(RETRY_SECONDS)
            except RuntimeError:  # the process is ending
                return
            else:
                log.info("encoder_ready", name=sources.pop(0).name)

    def _adopt(self, source: EncoderSource | RerankerSource, answers: tuple[Answer, ...]) -> None:
        if not isinstance(source, RerankerSource):
            self._encoded = _Models(source.load(), answers)
        elif self._encoded:
            self._encoded.matcher.reranker = source.load()
        # Loading frees some 60 MB, which glibc would otherwise keep for good.
        if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
            trim(0)


class _Models:
    def __init__(self, encoder: Encoder | None, answers: tuple[Answer, ...] = ()) -> None:
        self._encoder, self.matcher = encoder, Matcher(encoder, answers)
        self._messages = trained("messages", encoded=False)
        self._networks = trained_networks() if encoder else None

    def read(self, text: str, answers: tuple[Answer, ...]) -> Opinion:
        scores, marks = self._score(text)
        may_ask = scores["question"] >= MAY_ASK or ("?" in text and scores["book"] < PLAIN_BOOKING)
        wanted = answers and (may_ask or any(each.has_keyword(text) for each in answers))
        requests = any(scores[act] >= MAY_REQUEST for act in ("book", "move", "cancel", "list", "late"))
        found = self.matcher.match(text, answers, requests=requests) if wanted else ()
        return Opinion("encoder" if self._encoder else "ngrams", scores, found, marks)

    def _score(self, text: str) -> tuple[Scores, Marks | None]:
        logits = self._messages.logits(text)
        if not (self._encoder and self._networks):
            return self._messages.scores(logits), None
        by_meaning, marks = self._networks.read(self._encoder.pieces(text))
        # They err on different messages, so their mean errs less than either.
        scores = self._messages.scores((logits + by_meaning) / 2)
        # But what alarms the n-grams alone must still be heard, and the encoder's bars are half of theirs.
        alone = self._messages.scores(logits)
        return scores | {label: max(scores[label], alone[label] / 2) for label in ALARMS}, marks
