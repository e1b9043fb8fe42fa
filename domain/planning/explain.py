"""Why one start is offered or not. The verdicts are the search's own, so the two cannot disagree."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from domain.clinic import Clinic
from domain.planning.away import Away
from domain.planning.legs import across_rooms
from domain.planning.rules import Refusal, check_known, check_treatments, listed_order
from domain.planning.search import Search
from domain.planning.visit import Visit
from domain.schedule import Cell, Schedule
from domain.slot import Slot

# A room that fails a later rule came closer, and says more about what stands in the way.
_CLOSEST_FIRST = (
    None, Refusal.NEXT_TREATMENT, Refusal.RESOURCE, Refusal.ABSENT, Refusal.RESERVED, Refusal.NOT_OPEN,
    Refusal.DOES_NOT_FIT,
)  # fmt: skip


@dataclass(frozen=True)
class Verdict:
    """On one room."""

    slot: Slot
    refusal: Refusal | None
    cells: tuple[Cell, ...]  # those it would take, then those where its practitioner or device is busy


@dataclass(frozen=True)
class Explanation:
    referral: Refusal | None  # why the treatment goes to reception, whatever the time
    rooms: tuple[Verdict, ...]  # the closest to being offered comes first

    @property
    def rule(self) -> Refusal | None:
        return self.referral or self.rooms[0].refusal

    @property
    def cells(self) -> tuple[Cell, ...]:
        """Those of a slot that fits; otherwise those of every room that was tried."""
        tried = self.rooms[:1] if self.rooms and not self.rooms[0].refusal else self.rooms
        return tuple(dict.fromkeys(cell for verdict in tried for cell in verdict.cells))


def explain(
    schedule: Schedule,
    clinic: Clinic,
    codes: Sequence[str],
    start: datetime,
    now: datetime,
    room: str | None = None,
    absences: Sequence[Away] = (),
) -> Explanation:
    """For whoever asks: the rules that depend on the patient are left out."""
    table = schedule.table
    referral = check_treatments(table, codes, clinic.policy)
    if check_known(table, codes):
        return Explanation(referral, ())
    visit = Visit(table, listed_order(table, codes, clinic.policy) or codes)
    search = across_rooms(Search(schedule, clinic, visit, now, absences=absences))
    rooms = [room] if room else schedule.days.get(start.date()) or schedule.columns
    verdicts = (_judge(search, search.visit.at(each, start)) for each in rooms)
    return Explanation(referral, tuple(sorted(verdicts, key=_distance)))


def _judge(search: Search, slot: Slot) -> Verdict:
    schedule, day, refusal = search.schedule, slot.start.date(), search.refusal(slot)
    lane = schedule.lane(day, slot.room) if slot.room in search.demand.columns else ()
    cells = [cell for cell in lane if slot.overlaps(cell.start, cell.end)]
    if refusal is Refusal.RESOURCE:
        needed = {name for need in search.demand.needs for name in need.any_of}
        for entry in schedule.entries_on(day):
            if any(use & needed for use in search.resources.used_by(entry)):
                cells += (cell for cell in entry.cells if slot.overlaps(cell.start, cell.end))
    return Verdict(slot, refusal, tuple(cells))


def _distance(verdict: Verdict) -> int:
    if verdict.refusal in _CLOSEST_FIRST:
        return _CLOSEST_FIRST.index(verdict.refusal)
    return len(_CLOSEST_FIRST) + (verdict.refusal is Refusal.ROOM)
