"""What other settings, or another treatment table, would change."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from domain.clinic import Clinic
from domain.planning.rules import Refusal, check_known, check_treatments
from domain.planning.search import Search
from domain.planning.visit import Visit
from domain.report.asked import Quoting
from domain.report.misfits import Misfit, misfits
from domain.report.replay import outcome, past_requests
from domain.report.trail import Logged
from domain.schedule import Schedule

REPLAYED = timedelta(days=31)


class Side(NamedTuple):
    clinic: Clinic
    schedule: Schedule


@dataclass(frozen=True)
class Slots:
    """One treatment's, whoever asks."""

    code: str
    name: str
    before: int
    after: int
    gained: int
    lost: int
    refusals: tuple[Refusal | None, Refusal | None]  # why a patient who asks goes to reception, on each side

    @property
    def differs(self) -> bool:
        return bool(self.gained or self.lost or self.refusals[0] != self.refusals[1])


class ChangedRequest(NamedTuple):
    at: datetime
    text: str  # less names and numbers
    before: str
    after: str


@dataclass(frozen=True)
class Comparison:
    slots: list[Slots]
    appointments: list[Misfit]
    requests: list[ChangedRequest]
    replayed: int

    @property
    def differs(self) -> bool:
        return bool(self.appointments or self.requests or any(each.differs for each in self.slots))


def compare(before: Side, after: Side, records: Sequence[Logged], now: datetime) -> Comparison:
    names = {each.code: each.name for side in (after, before) for each in side.schedule.table}
    quoting, requests, changed = Quoting(records, *before), list(past_requests(records)), []
    for request in requests:
        was, would_be = (outcome(request, *side, now) for side in (before, after))
        if was != would_be:
            first = request.messages[0]
            changed.append(ChangedRequest(first.at, quoting.quote(first), was, would_be))
    return Comparison(
        [_slots(code, name, before, after, now) for code, name in names.items()],
        list(misfits(before.schedule, after.schedule, now)),
        changed,
        len(requests),
    )


def _slots(code: str, name: str, before: Side, after: Side, now: datetime) -> Slots:
    def starts(clinic: Clinic, schedule: Schedule) -> set[tuple[str, datetime]]:
        if check_known(schedule.table, [code]):
            return set()
        found = Search(schedule, clinic, Visit(schedule.table, [code]), now).all()
        return {(slot.room, slot.start) for slot in found}

    def refusal(clinic: Clinic, schedule: Schedule) -> Refusal | None:
        return check_treatments(schedule.table, [code], clinic.policy)

    old, new = starts(*before), starts(*after)
    refusals = refusal(*before), refusal(*after)
    return Slots(code, name, len(old), len(new), len(new - old), len(old - new), refusals)
