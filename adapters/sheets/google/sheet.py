"""The `Sheet` port over Google Sheets, while reception keeps typing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from itertools import chain
from pathlib import Path
from uuid import uuid4

import structlog

from adapters.sheets.google import journal, outcome
from adapters.sheets.google.client import Client, Json, Refused
from adapters.sheets.google.mirror import Mirror
from adapters.sheets.landing import require_latest, still_fits
from adapters.sheets.plain import Tab
from adapters.sheets.workbook import WorkbookReader, summary
from domain.clinic import Clinic
from domain.errors import BadInput, SheetUnavailable
from domain.guard import Change, Edit
from domain.ports import Finding, Surprise, Written
from domain.schedule import Schedule

_RECENT = timedelta(days=14)  # reception still marks absences this far back
_UNDO_ROUNDS = 6
_SWEEP_SECONDS = 60  # how long a checked journal waits for a write to carry it away

log = structlog.get_logger()


class GoogleSheet:
    def __init__(self, client: Client, folder: Path, clinic: Clinic, today: Callable[[], date]) -> None:
        self.clinic, self.today = clinic, today
        self._client = client
        self._reader = WorkbookReader(folder, clinic, today, "the Google Sheet")
        self._mirror = Mirror(client, self._is_old)
        self._finished: dict[str, float] = {}  # operations whose journals may go, and since when

    def tabs(self) -> tuple[Tab, ...]:
        self._mirror.refresh()
        return self._mirror.tabs()

    def read(self) -> Schedule:
        self._mirror.refresh()
        if any(self._client.clock() > since + _SWEEP_SECONDS for since in self._finished.values()):
            with suppress(SheetUnavailable, BadInput):  # the next write will do it
                self._sweep()
        return self._schedule()

    def apply(self, change: Change) -> Written:
        require_latest(change, self._reader.grid.latest)
        if self._schedule() is not change.basis:  # `tabs` or `settle` has seen a later sheet
            return Written(False, self._schedule())
        key, mirror = journal.key_of(change.operation), self._mirror
        self._finished.pop(key, None)
        with _as_outage():
            if not journal.is_marked(mirror, key):
                self._write(key, change)
            applied, surprises = self._conclude(key, change.edits)
            return Written(applied, self._schedule(), surprises)

    def settle(self, operation: str, edits: Sequence[Edit]) -> tuple[Surprise, ...]:
        key = journal.key_of(operation)
        with _as_outage():
            self._mirror.refresh(relist=True)
            # Taking the operation's marker bars a batch that is still on its way.
            if not journal.is_marked(self._mirror, key) and not self._land(key, 0, ([], [])):
                raise Refused(in_doubt=False)
            return self._conclude(key, edits)[1]

    def diagnose(self) -> list[Finding]:
        findings = []
        try:
            findings.append(summary("Google Sheets", self.read()))
            self._mirror.exchange(list(journal.marking(self._mirror, uuid4().hex, 0, self.today())))
        except (BadInput, SheetUnavailable) as error:
            return [*findings, Finding("Google Sheets", False, str(error))]
        return [*findings, Finding("Google Sheets", True, f"{self._client.account} can write")]

    def _write(self, key: str, change: Change) -> None:
        """Earlier journals are cleared in the same batch, but are never the reason for it to fail."""
        plan = outcome.writing(self._mirror, change.edits)
        sweep = list(journal.sweeping(self._mirror, self._finished, self.today()))
        if self._land(key, 0, plan, sweep):
            self._finished.clear()
        elif self._schedule() is change.basis and not (sweep and self._land(key, 0, plan)):
            raise Refused(in_doubt=False)

    def _land(self, key: str, round: int, plan: outcome.Plan, first: Sequence[Json] = ()) -> bool:
        """Whether this round is now in the spreadsheet, by this batch or by an earlier one."""
        mirror = self._mirror
        marking = journal.marking(mirror, key, round, self.today())
        try:
            mirror.exchange([*first, *marking, *journal.exchanging(mirror, key, round, *plan)])
        except Refused as refusal:
            mirror.refresh(relist=True)
            if refusal.in_doubt and not journal.is_marked(mirror, key, round):
                raise
            return journal.is_marked(mirror, key, round)
        return True

    def _conclude(self, key: str, edits: Sequence[Edit]) -> tuple[bool, tuple[Surprise, ...]]:
        """Leave the operation whole or undone, and say which."""
        rounds = list(journal.rounds(self._mirror, key))
        if not rounds:
            return False, ()
        stands = len(rounds) == 1 and self._stands(edits, rounds[0])
        surprises = () if stands else outcome.surprises(self._mirror, edits, self._undo(key))
        self._finished[key] = self._client.clock()
        return stands, surprises

    def _stands(self, edits: Sequence[Edit], swaps: list[journal.Swap]) -> bool:
        landed = outcome.as_landed(self._mirror, edits, swaps)
        if landed is None:
            return False
        try:
            return still_fits(landed, self._reader.interpret(outcome.without_ours(self._mirror, swaps)))
        except BadInput:
            return False

    def _undo(self, key: str) -> list[journal.Swap]:
        for _ in range(_UNDO_ROUNDS):
            rounds = list(journal.rounds(self._mirror, key))
            swaps = list(chain.from_iterable(rounds))
            plan = outcome.undoing(self._mirror, swaps)
            if not plan[0]:
                return swaps
            log.info("sheets.undoing", round=len(rounds), cells=len(plan[0]))
            self._land(key, len(rounds), plan)
        raise SheetUnavailable("a write that met reception's edits could not be undone yet")

    def _sweep(self) -> None:
        if steps := list(journal.sweeping(self._mirror, self._finished)):
            self._mirror.exchange(steps)
        self._finished.clear()

    def _schedule(self) -> Schedule:
        return self._reader.read(self._mirror.tabs())

    def _is_old(self, tab: Tab) -> bool:
        last = self._reader.grid.last_day(tab)
        return last is not None and last < self.today() - _RECENT


@contextmanager
def _as_outage() -> Iterator[None]:
    """Around a write, any failure means an outcome to settle."""
    try:
        yield
    except BadInput as error:
        raise SheetUnavailable(str(error)) from error
