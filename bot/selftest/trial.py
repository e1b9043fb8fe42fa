"""One service's steps, and what each comes to."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

import structlog

from domain import errors
from domain.ports import Finding

log = structlog.get_logger()
T = TypeVar("T")

Step = Callable[[], Awaitable[str]]  # returns what it has shown
_OURS = (
    *(errors.BadInput, errors.SheetUnavailable, errors.SheetBusy, errors.StoreUnavailable),
    *(errors.ReaderUnavailable, errors.RetryLater, errors.OutcomeUnknown, errors.Undeliverable),
)


class Outcome(StrEnum):
    PASSED = "passed"
    SKIPPED = "skipped"
    FAILED = "failed"


@dataclass(frozen=True)
class Result:
    service: str
    step: str
    outcome: Outcome
    message: str


class Failed(Exception):
    """Its message gives the cause and the remedy."""


class Skipped(Exception):
    """Its message gives the reason."""


class Trial:
    """What a step opens or creates goes on `self.stack`, which is unwound however the trial ends."""

    service: str
    plan: str  # all that it will send and write

    def __init__(self) -> None:
        self.stack = AsyncExitStack()
        self._passed: set[str] = set()

    def steps(self) -> Mapping[str, Step]:
        raise NotImplementedError

    def explain(self, error: Exception) -> str | None:
        """The service's reason and the remedy, for a failure that this trial expects."""
        return str(error) if isinstance(error, _OURS) else None

    def needs(self, step: str) -> None:
        if step not in self._passed:
            raise Skipped(f'It needs the step "{step}".')

    async def run(self, report: Callable[[Result], None]) -> None:
        try:
            for name, step in self.steps().items():
                report(await self._attempt(name, step))
                await asyncio.sleep(0)  # a step that blocks ends first, and an interruption comes here
        finally:
            if (left := await self._attempt("cleanup", self._clean)).outcome is Outcome.FAILED:
                report(left)

    async def _clean(self) -> str:
        await self.stack.aclose()
        return ""

    async def _attempt(self, name: str, step: Step) -> Result:
        try:
            message = await step()
        except Skipped as reason:
            return Result(self.service, name, Outcome.SKIPPED, str(reason))
        except Exception as error:  # the other steps are still worth running
            if not (cause := str(error) if isinstance(error, Failed) else self.explain(error)):
                log.exception("selftest_crashed", service=self.service, step=name)
                cause = f"Unexpected {type(error).__name__}. Please report it, with the log line above."
            return Result(self.service, name, Outcome.FAILED, cause)
        self._passed.add(name)
        return Result(self.service, name, Outcome.PASSED, message)


class Off(Trial):
    """A service that is not set up."""

    def __init__(self, service: str, variable: str) -> None:
        super().__init__()
        self.service, self._reason = service, f"{variable} is not set."
        self.plan = f"Nothing, since {self._reason}"

    def steps(self) -> Mapping[str, Step]:
        return {"settings": self._skip}

    async def _skip(self) -> str:
        raise Skipped(self._reason)


def require(findings: Iterable[Finding]) -> str:
    findings = list(findings)
    if problems := [finding.message for finding in findings if not finding.ok]:
        raise Failed(" ".join(problems))
    return " ".join(finding.message for finding in findings)


async def within(seconds: float, look: Callable[[], Awaitable[T | None]], every: float) -> T | None:
    """What `look` finds, or None once the time is up."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + seconds
    while not (found := await look()) and clock() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(every)
    return found or None
