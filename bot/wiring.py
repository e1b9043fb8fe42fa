"""The one place where a worker is put together. Production and tests differ only in what they pass."""

from collections.abc import Callable, Iterable
from datetime import datetime

import structlog

from adapters.readers.combined import CombinedReader
from adapters.readers.learned.reader import LearnedReader
from adapters.store.store import Store
from bot.server.logs import configure_own_logs
from bot.worker.runtime import Runtime
from bot.worker.worker import Worker
from domain.clinic import Clinic
from domain.ports import Channel, Reader, Sheet, Transcriber


def build_worker(
    clinic: Clinic,
    *,
    sheet: Sheet,
    store: Store,
    channels: Iterable[Channel],
    clock: Callable[[], datetime],
    reader: Reader | None = None,
    transcriber: Transcriber | None = None,
    refresh_seconds: float = 0,
    learned: LearnedReader | None = None,
) -> Worker:
    """With no `reader`, only our own readers read; with no `learned`, without the encoder.

    One channel must be named `desk`.
    """
    if not structlog.is_configured():
        configure_own_logs()  # its default would print an exception's local variables: patients' words
    runtime = Runtime(clinic, store, channels, clock)
    return Worker(runtime, sheet, CombinedReader(reader, learned), transcriber, refresh_seconds)
