"""The sheet: an appointment's whole life, through the guard and the adapter, away from the clinic's cells."""

import shutil
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from adapters.sheets.opening import open_sheet
from bot.selftest.trial import Failed, Skipped, Step, Trial, require
from bot.site import Site
from domain.cells import label
from domain.clinic import NO_FILL, Clinic
from domain.errors import BadInput, SheetUnavailable, StaleChange
from domain.guard import Change, make_change
from domain.ports import Sheet
from domain.schedule import Cell, Entry, Place, Schedule
from domain.slot import Slot

_OURS, _RECEPTIONS = "TSTTST", "RCPTNS"  # references
_UNSAFE = "Do not serve patients from this sheet, and please report it."


class SheetTrial(Trial):
    service = "sheet"

    def __init__(self, site: Site) -> None:
        super().__init__()
        self._site, self._real = site, site.sheet

    def steps(self) -> Mapping[str, Step]:
        return {
            "read": self._read,
            "scratch": self._scratch,
            "book": self._book,
            "move": self._move,
            "cancel": self._cancel,
            "replay": self._replay,
            "undo": self._undo,
            "colours": self._colours,
        }

    def prepare(self, folder: Path) -> tuple[Sheet, Sheet]:
        """The scratch sheet, opened twice: once for us, and once to play reception."""
        raise NotImplementedError

    def fills(self, first_read: Schedule) -> Mapping[Place, str]:
        """The colours that the scratch sheet must show."""
        return {cell.place: cell.fill for cell in first_read.cells()}

    def is_refused_again(self, booking: Change) -> bool:
        try:
            return not self._sheet.apply(booking).applied
        except StaleChange:
            return True

    async def _read(self) -> str:
        schedule = self._real.read()
        return f"The clinic's sheet has {len(schedule.days)} days, until {schedule.last_day}."

    async def _scratch(self) -> str:
        self.needs("read")
        folder = Path(self.stack.enter_context(TemporaryDirectory()))
        self._sheet, self._reception = self.prepare(folder)
        self._before = self._sheet.read()
        self._slots = _far_apart(self._before)
        return "It was made, and read as a diary."

    async def _book(self) -> str:
        self.needs("scratch")
        if len(self._slots) < 2:
            raise Skipped("The diary has too few open cells. Add the coming weeks.")
        self._booking = self._change(self._sheet, _OURS, write=self._slots[0])
        return self._apply(self._booking, self._slots[0], "An entry was written, and read back in its place.")

    async def _move(self) -> str:
        self.needs("book")
        change = self._change(self._sheet, _OURS, write=self._slots[1], frees=True)
        return self._apply(change, self._slots[1], "It is in its new place alone.")

    async def _cancel(self) -> str:
        self.needs("move")
        shown = self._apply(self._change(self._sheet, _OURS, frees=True), None, "Every cell is as it was.")
        if _texts(self._sheet.read()) != _texts(self._before):
            raise Failed(f"Some text is not as it was before the booking. {_UNSAFE}")
        return shown

    async def _replay(self) -> str:
        self.needs("cancel")
        if not self.is_refused_again(self._booking) or self._entries():
            raise Failed(
                f"The booking was accepted a second time, so a retry could undo a cancellation. {_UNSAFE}"
            )
        return "The same booking, sent again, was refused."

    async def _undo(self) -> str:
        self.needs("replay")
        late = self._change(self._sheet, _OURS, write=self._slots[0])
        self._reception.apply(self._change(self._reception, _RECEPTIONS, write=self._slots[0]))
        typed = _texts(self._reception.read())
        if self._sheet.apply(late).applied or _texts(self._sheet.read()) != typed:
            raise Failed(f"A booking overwrote what reception had just typed, and was not undone. {_UNSAFE}")
        return "Reception typed in a cell just before us, and that entry stands."

    async def _colours(self) -> str:
        self.needs("scratch")
        seen = {cell.place: cell.fill for cell in self._sheet.read().cells()}
        for place, fill in (wanted := self.fills(self._before)).items():
            if seen.get(place) != fill:
                raise Failed(
                    f"A cell painted {fill} was read back as {seen.get(place)}, so reserved cells could be "
                    "misread. Compare `creneau check --html` with the sheet."
                )
        return f"Read back unchanged: {', '.join(sorted({*wanted.values()}))}."

    def _change(self, sheet: Sheet, reference: str, write: Slot | None = None, frees: bool = False) -> Change:
        schedule, identity = sheet.read(), self._site.clinic.identity
        text = label.stamped("Essai Créneau", write.arrival, reference, identity) if write else ""
        free = schedule.entries_marked(reference)[0] if frees else None
        change = make_change(schedule, uuid4().hex, write=write, text=text, reference=reference, free=free)
        if change is None:
            raise Failed(f"Cells that were open are now out of reach. {_UNSAFE}")
        return change

    def _apply(self, change: Change, slot: Slot | None, shown: str) -> str:
        applied = self._sheet.apply(change).applied
        found = [(entry.room, entry.start) for entry in self._entries()]
        if not applied or found != ([(slot.room, slot.arrival)] if slot else []):
            raise Failed(f"The write was accepted, but the sheet does not show it. {_UNSAFE}")
        return shown

    def _entries(self) -> list[Entry]:
        return self._sheet.read().entries_marked(_OURS)

    def _with(self, **source: str) -> Clinic:
        clinic = self._site.clinic
        return clinic.model_copy(update={"schedule": clinic.schedule.model_copy(update=source)})


class WorkbookTrial(SheetTrial):
    plan = "Book, move and cancel on a temporary copy of the workbook. The workbook itself is only read."

    async def _read(self) -> str:
        require(self._real.diagnose())
        return await super()._read()

    def prepare(self, folder: Path) -> tuple[Sheet, Sheet]:
        site = self._site
        original = site.folder / site.clinic.schedule.workbook
        clinic = self._with(workbook=str(shutil.copyfile(original, folder / original.name)))
        return open_sheet(site.folder, clinic, self._real.today), open_sheet(
            site.folder, clinic, self._real.today
        )


class GoogleTrial(SheetTrial):
    plan = (
        "Add hidden tabs to the Google Sheet, book, move and cancel on them, and delete them. "
        "The clinic's own tabs are only read."
    )

    def explain(self, error: Exception) -> str | None:
        if isinstance(error, SheetUnavailable):
            return f"{error}. Check the network, and that the service account may edit the whole spreadsheet."
        return super().explain(error)

    def prepare(self, folder: Path) -> tuple[Sheet, Sheet]:
        from adapters.sheets.google.scratch import TITLE, ScratchMirror
        from adapters.sheets.google.sheet import GoogleSheet

        assert isinstance(self._real, GoogleSheet)
        client, today, colours = self._real.client, self._real.today, self._site.clinic.colours
        (folder / "table.csv").write_text("Soin;Durée\nEssai;15\n", encoding="utf-8")
        clinic = self._with(treatments="table.csv")
        # Two rooms are open, and a third shows each of the clinic's colours.
        listed = [fill for fill in (*colours.reserved, *colours.closed, *colours.open) if fill != NO_FILL]
        rows = range(3, 3 + max(8, len(listed)))
        fills = {(row, 4): fill for row, fill in zip(rows, listed, strict=False)}
        if NO_FILL not in colours.open:
            fills |= {(row, column): fill for row in rows for column in (2, 3) for fill in colours.open[:1]}
        self._fills = {Place(TITLE, *spot): fill for spot, fill in fills.items()}
        times = ([f"{9 + n // 4}:{n % 4 * 15:02}", "", "", ""] for n in range(len(rows)))
        self._mirror = ScratchMirror(client)
        self.stack.callback(self._remove)
        self._mirror.create([["", today().isoformat()], ["", "Salle 1", "Salle 2", "Salle 3"], *times], fills)
        reception = GoogleSheet(client, folder, clinic, today, ScratchMirror(client))
        return GoogleSheet(client, folder, clinic, today, self._mirror), reception

    def fills(self, first_read: Schedule) -> Mapping[Place, str]:
        return self._fills

    async def _book(self) -> str:
        shown = await super()._book()
        self._batch = self._mirror.batches[-1]
        return shown

    def is_refused_again(self, booking: Change) -> bool:
        """The very same batch, as if it had been held up on its way. Only Google can stop that."""
        from adapters.sheets.google.client import Refused

        try:
            self._mirror.exchange(self._batch)
        except Refused:
            return True
        return False

    def _remove(self) -> None:
        try:
            self._mirror.remove()
        except (SheetUnavailable, BadInput) as error:
            raise Failed(
                f"A hidden tab may be left ({error}). It is harmless, and the next run removes it."
            ) from error


def _far_apart(schedule: Schedule) -> list[Slot]:
    """Two cells at the head of the longest open runs, so that a short entry meets nothing."""
    lanes = (lane for rooms in schedule.days.values() for lane in rooms.values())
    runs = [list(run) for lane in lanes for is_open, run in groupby(lane, lambda cell: cell.open) if is_open]
    fitting = (run for run in runs if run[1:] and run[0].end == run[1].start)
    return [_slot(*run[:2]) for run in sorted(fitting, key=len)[-2:]]


def _slot(first: Cell, last: Cell) -> Slot:
    return Slot(first.room, first.start, first.start, last.end)


def _texts(schedule: Schedule) -> dict[Place, str]:
    return {cell.place: cell.text.strip() for cell in schedule.cells()}
