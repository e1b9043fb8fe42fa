"""One JSON object a line on standard error, with no token, phone number or message text in it."""

import logging
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import structlog
from structlog.processors import JSONRenderer, TimeStamper, add_log_level
from structlog.typing import EventDict, Processor, WrappedLogger

_NUMBER = re.compile(r"(?:\+|%2B|\b0)\d(?:[ .]?\d){7,}")


def configure_logs(secrets: Sequence[str] = (), level: int = logging.WARNING) -> None:
    """Ours and the libraries', for a process that is ours."""
    configure_own_logs(secrets, level)
    structlog.configure(cache_logger_on_first_use=level <= logging.INFO)  # only `run` logs every turn
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(JSONRenderer(), foreign_pre_chain=_chain(secrets))
    )
    # Below WARNING the SDKs log whole requests, tokens included.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)


def configure_own_logs(secrets: Sequence[str] = (), level: int = logging.INFO) -> None:
    structlog.configure(
        processors=[*_chain(secrets), JSONRenderer()],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.WriteLogger(sys.stderr),
    )


@contextmanager
def said_plainly(event: str, sentence: str) -> Iterator[None]:
    """For a person at a terminal: `sentence` is printed once, in place of each of that event's lines."""
    say_once = cache(lambda: print(sentence, file=sys.stderr))

    def replace(_: WrappedLogger, __: str, line: EventDict) -> EventDict:
        if line["event"] != event:
            return line
        say_once()
        raise structlog.DropEvent

    usual = structlog.get_config()["processors"]
    structlog.configure(processors=[replace, *usual])
    try:
        yield
    finally:
        structlog.configure(processors=usual)


def _chain(secrets: Sequence[str]) -> list[Processor]:
    def redact(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
        """Our own events hold none of these. A library's might."""
        for key, value in event.items():
            if isinstance(value, str):
                for secret in secrets:
                    value = value.replace(secret, "[secret]")
                event[key] = _NUMBER.sub("[number]", value)
        return event

    return [_without_message, redact, add_log_level, TimeStamper("iso")]


def _without_message(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    """An exception's message may quote a patient. Its type and place are enough to find the bug."""
    info = event.pop("exc_info", None)
    error = sys.exception() if info is True else info[1] if isinstance(info, tuple) else info
    if isinstance(error, BaseException):
        frames = traceback.extract_tb(error.__traceback__)[-8:]
        event["error"] = type(error).__name__
        event["at"] = [f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames]
    return event
