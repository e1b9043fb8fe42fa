"""Carrying one change through its batches, so that it ends whole or undone. Any process can take it up."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain

import structlog

from adapters.sheets.google import journal, outcome
from adapters.sheets.google.client import Json, Refused
from adapters.sheets.google.mirror import Mirror
from adapters.sheets.landing import still_fits
from adapters.sheets.workbook import WorkbookReader
from domain.cells.edits import copies, freed_by
from domain.errors import BadInput, SheetUnavailable
from domain.guard import Edit
from domain.ports import Surprise
from domain.schedule import Entry, Schedule

_UNDO_ROUNDS = 6  # in one call
_MOST_ROUNDS = 18  # in all: no other write or read goes ahead until this one is settled
_NOTHING: outcome.Plan = ([], [])

log = structlog.get_logger()


class Step:
    """Edits that go in one batch, and the further rounds that undo them."""

    def __init__(
        self,
        name: str,
        edits: Sequence[Edit],
        mirror: Mirror,
        reader: WorkbookReader,
        today: Callable[[], date],
    ) -> None:
        self.key, self.edits = journal.key_of(name), edits
        self._mirror, self._reader, self._today = mirror, reader, today
        self.refusal = Refused(in_doubt=False)  # Google's latest

    @property
    def marked(self) -> bool:
        """Written or barred: either way, no batch can write it now."""
        return journal.is_marked(self._mirror, self.key)

    @property
    def written(self) -> bool:
        return bool(self._rounds())

    def write(self, first: Sequence[Json] = ()) -> bool:
        return self._land(0, outcome.writing(self._mirror, self.edits), first)

    def bar(self) -> None:
        """Taking the marker stops a batch that is still on its way."""
        if not self.marked and not self._land(0, _NOTHING):
            raise self.refusal

    def check(self) -> tuple[Surprise, ...]:
        """Nothing if the step stands as written, or was never written. Otherwise it is undone."""
        rounds = self._rounds()
        return () if not rounds or (len(rounds) == 1 and self._stands(rounds[0])) else self.undo()

    def undo(self) -> tuple[Surprise, ...]:
        for _ in range(_UNDO_ROUNDS):
            rounds = self._rounds()
            swaps = list(chain.from_iterable(rounds))
            plan = outcome.undoing(self._mirror, self.edits, swaps, self._neighbours())
            if not plan[0]:
                return outcome.surprises(self._mirror, self.edits, swaps) if swaps else ()
            if len(rounds) > _MOST_ROUNDS:
                log.error("sheets.undo_abandoned", cells=len(plan[0]))
                return outcome.left_to_her(self._mirror, self.edits, swaps, plan)
            log.info("sheets.undoing", round=len(rounds), cells=len(plan[0]))
            landed = self._land(len(rounds), plan)
        if not landed:
            raise self.refusal
        raise SheetUnavailable("a write that met reception's edits could not be undone yet")

    @property
    def cost_its_entry(self) -> bool:
        """It freed an entry, and reception used its cells before the undo could put it back."""
        swaps = list(chain.from_iterable(self._rounds()))
        return bool(outcome.displaced(self._mirror, swaps, self._neighbours()))

    def _neighbours(self) -> list[Entry]:
        """What now stands on the day of the entry that was freed."""
        with suppress(BadInput):  # a write that landed on a label can leave the grid unreadable
            for edit in freed_by(self.edits)[:1]:
                return self._reader.interpret(self._mirror.tabs()).entries_on(edit.start.date())
        return []

    def _rounds(self) -> list[list[journal.Swap]]:
        return list(journal.rounds(self._mirror, self.key))

    def _stands(self, swaps: list[journal.Swap]) -> bool:
        landed = outcome.as_landed(self._mirror, self.edits, swaps)
        if landed is None:
            return False
        try:
            return still_fits(landed, self._reader.interpret(outcome.without_ours(self._mirror, swaps)))
        except BadInput:
            return False

    def _land(self, round: int, plan: outcome.Plan, first: Sequence[Json] = ()) -> bool:
        """Whether this round is now in the spreadsheet, by this batch or by an earlier one."""
        mirror, key = self._mirror, self.key
        marking = journal.marking(mirror, key, round, self._today())
        try:
            mirror.exchange([*first, *marking, *journal.exchanging(mirror, key, round, *plan)])
        except Refused as refusal:
            self.refusal = refusal
            mirror.refresh(relist=True)
            if refusal.in_doubt and not journal.is_marked(mirror, key, round):
                raise
            return journal.is_marked(mirror, key, round)
        return True


def conclude(
    first: Step, freeing: Step, schedule: Callable[[], Schedule]
) -> tuple[bool, tuple[Surprise, ...]]:
    """Whether the change stands where it was aimed, and what it ran into.

    A move frees its old place only once the new one is on the sheet, so a collision leaves it one.
    """
    if not first.written:
        return False, ()

    def carried_off() -> bool:
        return bool(copies(first.edits, schedule(), freeing.edits))

    met = first.check()
    if not freeing.edits or (not met and freed_by(first.edits)):
        return not met, met
    if not freeing.marked and (not met or carried_off()) and still_fits(freeing.edits, schedule()):
        freeing.write()
    freeing.bar()
    kept = freeing.check()
    met = met or first.check()
    if freeing.written and not kept:
        return not met, met if not met or carried_off() else (*met, *freeing.undo())
    if met or freeing.cost_its_entry:
        return not met, (*met, *kept)
    withdrawn = first.undo()
    return False, kept or withdrawn
