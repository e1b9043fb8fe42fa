"""The only maker of changes to the sheet. A cell that is not open cannot get into one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import pairwise, zip_longest

from domain.cells.entry_span import stated_span
from domain.cells.entry_text import treatments_in
from domain.cells.label import continuation
from domain.cells.record import shared_out
from domain.schedule import Area, Cell, Entry, Part, Place, Schedule, Why
from domain.slot import Slot
from domain.treatment import Table

_SEAL = object()


@dataclass(frozen=True)
class Edit:
    """One cell's text, before and after. An empty `after` frees the cell."""

    place: Place
    room: str
    start: datetime
    before: str
    after: str
    unmerge: Area | None = None
    overlaps: bool = False  # written in a cell that the entry being moved takes up
    blank: str = ""  # what the cell says while it is free, such as "Libre"
    closed: bool = False  # freed on a closed cell, whose patient an absence has displaced

    @property
    def stored(self) -> str:
        """The text to leave in the cell."""
        return self.after or self.blank


@dataclass(frozen=True)
class Change:
    """Edits that a sheet applies all together or not at all."""

    operation: str
    basis: Schedule
    edits: tuple[Edit, ...]
    seal: object = field(repr=False, default=None)

    def __post_init__(self) -> None:
        # The seal covers the contents, so `dataclasses.replace` cannot slip other edits in.
        if self.seal != (_SEAL, self.basis, self.edits):
            raise TypeError("only domain.guard.make_change makes a Change")


def can_free(schedule: Schedule, entry: Entry, displaced: bool = False) -> bool:
    """An entry is ours to free only if every cell of it would then be open, or closed by its absence."""
    allowed = (None, Why.CLOSED) if displaced and not entry.marked else (None,)
    return entry in schedule.entries_on(entry.start.date()) and all(c.flaw in allowed for c in entry.cells)


def lane_without(schedule: Schedule, entry: Entry) -> tuple[Cell, ...]:
    """The entry's room and day as they would be once it is freed."""
    day = entry.start.date()
    others = {cell.place for other in schedule.entries_on(day) if other != entry for cell in other.cells}
    freed = {cell.place for cell in entry.cells} - others
    return tuple(_emptied(cell) if cell.place in freed else cell for cell in schedule.lane(day, entry.room))


def without(schedule: Schedule, entries: Iterable[Entry]) -> Schedule:
    """The schedule as it would be once they are freed. For planning only: no sheet accepts it."""
    if not (freed := list(entries)):
        return schedule
    days = dict(schedule.days)
    for entry in freed:
        day = entry.start.date()
        pairs = zip(days[day][entry.room], lane_without(schedule, entry), strict=True)
        days[day] = {**days[day], entry.room: tuple(new if new.open else old for old, new in pairs)}
    gone = set(map(id, freed))
    return replace(schedule, days=days, entries=tuple(e for e in schedule.entries if id(e) not in gone))


def cells_under(lane: tuple[Cell, ...], slot: Slot) -> tuple[Cell, ...]:
    """The cells that `[arrival, end)` touches, or none if they leave a gap in it."""
    cells = tuple(cell for cell in lane if slot.overlaps(cell.start, cell.end))
    whole = cells and cells[0].start <= slot.arrival and slot.end <= cells[-1].end
    return cells if whole and all(a.end == b.start for a, b in pairwise(cells)) else ()


def all_open(cells: tuple[Cell, ...]) -> bool:
    return bool(cells) and all(cell.open for cell in cells)


def make_change(
    schedule: Schedule,
    operation: str,
    *,
    write: Slot | None = None,
    text: str = "",
    reference: str = "",
    free: Entry | None = None,
    displaced: bool = False,
) -> Change | None:
    """Book (`write`), cancel (`free`) or move (both). None if any cell is out of reach."""
    edits: dict[Place, Edit] = {}
    if free:
        if not can_free(schedule, free, displaced):
            return None
        for cell in _taken_cells(schedule, free):
            edits |= {part.place: _freeing(cell, part) for part in cell.parts if part.text or part.blank}
    if write:
        day = write.start.date()
        same_lane = free and (free.start.date(), free.room) == (day, write.room)
        lane = lane_without(schedule, free) if free and same_lane else schedule.lane(day, write.room)
        cells = cells_under(lane, write)
        if not all_open(cells) or (free and not _has_room_for(text, write, lane, schedule)):
            return None
        mark = continuation(reference)
        minutes = (write.end - write.arrival) // timedelta(minutes=1)
        texts = shared_out(text, cells[0].parts, minutes, schedule.table, free.cells[0].parts if free else ())
        for cell in cells:
            for part, after in zip_longest(cell.parts, texts):
                # A "Libre" left beside our entry would invite reception to book over it.
                if after := after or (part.blank and (f"#{reference}" if cell is cells[0] else mark)):
                    edit = edits.get(part.place) or _freeing(cell, part)
                    overlaps = cell not in schedule.lane(day, write.room)
                    edits[part.place] = replace(edit, after=after, overlaps=overlaps)
            texts = [mark]
    made = tuple(edits.values())
    return Change(operation, schedule, made, (_SEAL, schedule, made))


def _freeing(cell: Cell, part: Part) -> Edit:
    merge, closed = part.merge if part.text else None, cell.flaw is Why.CLOSED
    return Edit(part.place, cell.room, cell.start, part.text, "", merge, blank=part.blank, closed=closed)


def _emptied(cell: Cell) -> Cell:
    record = tuple(part._replace(text="", merge=None) for part in cell.record)
    return cell._replace(text="", use=None, merge=None, record=record)


def stated_minutes(text: str, table: Table) -> int:
    return stated_span(text, 0, 0, treatments_in(text, table))[1]


def _has_room_for(text: str, slot: Slot, lane: tuple[Cell, ...], schedule: Schedule) -> bool:
    """A moved entry keeps reception's "(2h)", and so takes that long wherever it goes."""
    minutes = stated_minutes(text, schedule.table)
    return all_open(
        cells_under(lane, slot._replace(end=max(slot.end, slot.arrival + timedelta(minutes=minutes))))
    )


def _taken_cells(schedule: Schedule, entry: Entry) -> list[Cell]:
    """An entry may overrun into the next one, whose text is not ours to clear."""
    firsts = {other.cells[0].place for other in schedule.entries_on(entry.start.date()) if other != entry}
    cells = []
    for cell in entry.cells:
        if cell.place in firsts or cell.use is not Why.TAKEN:
            break
        cells.append(cell)
    return cells
