"""The `Sheet` port over Google Sheets, while reception keeps typing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from uuid import uuid4

import structlog

from adapters.sheets.archive import RECENT
from adapters.sheets.google import journal
from adapters.sheets.google.client import Client
from adapters.sheets.google.exchange import Step, conclude
from adapters.sheets.google.mirror import OURS, Mirror
from adapters.sheets.landing import require_latest
from adapters.sheets.plain import Tab
from adapters.sheets.workbook import WorkbookReader, summary
from domain.cells.edits import in_order, taking_back
from domain.clinic import Clinic
from domain.errors import BadInput, SheetUnavailable
from domain.guard import Change, Edit
from domain.ports import Finding, Surprise, Written
from domain.schedule import Schedule

_CHASES = 3  # tries at taking back a write that reception has pasted elsewhere
_SWEEP_SECONDS = 60  # how long a checked journal waits for a write to carry it away

log = structlog.get_logger()


class GoogleSheet:
    def __init__(
        self,
        client: Client,
        folder: Path,
        clinic: Clinic,
        today: Callable[[], date],
        mirror: Mirror | None = None,
        *,
        archive: bool = False,
    ) -> None:
        self.clinic, self.today = clinic, today
        self.client = client
        self._reader = WorkbookReader(folder, clinic, today, "the Google Sheet", archive=archive)
        self._mirror = mirror or Mirror(client, self._is_old)
        self._finished: dict[str, float] = {}  # operations whose journals may go, and since when

    def tabs(self) -> tuple[Tab, ...]:
        self._mirror.refresh()
        return self._mirror.tabs()

    def read(self) -> Schedule:
        self._mirror.refresh()
        if any(self.client.clock() > since + _SWEEP_SECONDS for since in self._finished.values()):
            with suppress(SheetUnavailable, BadInput):  # the next write will do it
                self._sweep()
        return self._schedule()

    def apply(self, change: Change) -> Written:
        require_latest(change, self._reader.grid.latest)
        if self._schedule() is not change.basis:  # `tabs` or `settle` has seen a later sheet
            return Written(False, self._schedule())
        first, freeing = self._steps(change.operation, change.edits)
        with _as_outage():
            if not first.marked:
                self._write(first, change.basis)
            applied, surprises = self._conclude(change.operation, first, freeing)
            return Written(applied, self._schedule(), surprises)

    def settle(self, operation: str, edits: Sequence[Edit]) -> tuple[Surprise, ...]:
        first, freeing = self._steps(operation, edits)
        with _as_outage():
            self._mirror.refresh(relist=True)
            first.bar()
            return self._conclude(operation, first, freeing)[1]

    def diagnose(self) -> list[Finding]:
        findings = []
        try:
            findings.append(summary("Google Sheets", self.read()))
            self._try_exchange()
        except (BadInput, SheetUnavailable) as error:
            return [*findings, Finding("Google Sheets", False, str(error))]
        return [*findings, Finding("Google Sheets", True, f"{self.client.account} can write")]

    def _try_exchange(self) -> None:
        """A whole write, with its journal read back, on our own hidden tab."""
        mirror, key = self._mirror, uuid4().hex
        mirror.exchange(list(journal.marking(mirror, key, 0, self.today())))
        put = journal.Put(journal.Address(mirror.id_of(OURS) or 0, 1, 1), journal.State())
        mirror.exchange(list(journal.exchanging(mirror, key, 0, [put], [])))
        recorded = [swap.at for swaps in journal.rounds(mirror, key) for swap in swaps]
        self._finished[key] = self.client.clock()
        self._sweep()
        if recorded != [put.at]:
            raise SheetUnavailable("Google took a write, but did not send back its journal")

    def _steps(self, operation: str, edits: Sequence[Edit]) -> tuple[Step, Step]:
        first, freeing = in_order(edits)
        return self._step(operation, first), self._step(f"{operation} freeing", freeing)

    def _step(self, name: str, edits: Sequence[Edit]) -> Step:
        return Step(name, edits, self._mirror, self._reader, self.today)

    def _write(self, step: Step, basis: Schedule) -> None:
        """Earlier journals are cleared in the same batch, but are never the reason for it to fail."""
        sweep = list(journal.sweeping(self._mirror, self._finished, self.today()))
        if step.write(sweep):
            self._finished.clear()
        elif self._schedule() is basis and not (sweep and step.write()):
            log.error("sheets.write_refused", reason=str(step.refusal))
            raise step.refusal

    def _conclude(self, operation: str, first: Step, freeing: Step) -> tuple[bool, tuple[Surprise, ...]]:
        applied, surprises = conclude(first, freeing, self._schedule)
        steps = [first, freeing]
        if first.written and not applied:
            tries, withdrawn = self._take_back(operation, first, freeing)
            steps += tries
            surprises += withdrawn
        self._finished |= {step.key: self.client.clock() for step in steps if step.written}
        return applied, surprises

    def _take_back(
        self, operation: str, first: Step, freeing: Step
    ) -> tuple[list[Step], tuple[Surprise, ...]]:
        """Every try is returned, even an empty one: an earlier process may have left it a journal."""
        tries = []
        withdrawn: tuple[Surprise, ...] = ()
        for attempt in range(_CHASES):
            # A cell is cleared only if it holds our exact text, so a miss needs no undo, only another try.
            edits = taking_back(first.edits, self._schedule(), freeing.edits)
            tries.append(step := self._step(f"{operation} double {attempt}", edits))
            if edits and not step.marked and step.write():
                withdrawn = (Surprise(str(edits[0].place), edits[0].before, False, withdrawn=True),)
        return tries, withdrawn

    def _sweep(self) -> None:
        if steps := list(journal.sweeping(self._mirror, self._finished)):
            self._mirror.exchange(steps)
        self._finished.clear()

    def _schedule(self) -> Schedule:
        return self._reader.read(self._mirror.tabs())

    def _is_old(self, tab: Tab) -> bool:
        last = self._reader.grid.last_day(tab)
        return last is not None and last < self.today() - RECENT


@contextmanager
def _as_outage() -> Iterator[None]:
    """Around a write, any failure means an outcome to settle."""
    try:
        yield
    except BadInput as error:
        raise SheetUnavailable(str(error)) from error
