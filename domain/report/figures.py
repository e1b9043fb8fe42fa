"""One period's report."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from statistics import median

from domain.clinic import Clinic
from domain.report.asked import Asked, Quoting
from domain.report.grid import Column, columns, days_on_grid, opening_hours
from domain.report.period import Period
from domain.report.tallies import CHANGES, Kind, Tally, tally
from domain.report.trail import Logged
from domain.schedule import Schedule


@dataclass(frozen=True)
class Waits:
    """From a handoff to reception's first act on it, in minutes."""

    answered: int
    unanswered: int
    median: int | None
    median_when_open: int | None  # of the handoffs made in opening hours
    longest: int | None


@dataclass(frozen=True)
class Report:
    period: Period
    conversations: int
    finished_alone: int
    outside_hours: int | None  # None where the sheet cannot be read
    by_day: Counter[tuple[date, bool]]  # conversations, by day and whether they were finished alone
    changes: Counter[str]  # booked, moved, cancelled and refilled
    reminded: int
    confirmed: int
    handoffs: Counter[str]
    waits: Waits
    unanswered: list[Asked]
    unknown_treatment_requests: int
    unknown_treatments: list[Asked]
    no_slot: Counter[str]  # requests, by cause
    no_slot_when: Counter[tuple[int | None, int | None]]  # by weekday and hour; None is any
    columns: list[Column]
    grid_days: list[date]

    @property
    def empty(self) -> bool:
        return not (self.conversations or self.changes.total() or self.reminded or self.handoffs)


def report_on(
    period: Period,
    records: Sequence[Logged],
    kept: Iterable[Tally],
    clinic: Clinic,
    schedule: Schedule,
    now: datetime,
) -> Report:
    """`records` reach a `MARGIN` beyond the period. A schedule with no day is a sheet that cannot be read."""
    found: dict[Kind, list[Tally]] = defaultdict(list)
    for each in tally(records, kept):
        if period.holds(each.at):
            found[each.kind].append(each)
    conversations, handoffs, missed = found[Kind.CONVERSATION], found[Kind.HANDOFF], found[Kind.NO_SLOT]
    is_open = opening_hours(schedule, clinic.identity) if schedule.days else None
    changes = [each for each in records if each.type in CHANGES and period.holds(each.at)]
    refilled = ("refilled" for each in changes if each.facts.get("refilled"))
    quoting = Quoting(records, clinic, schedule)
    return Report(
        period=period,
        conversations=len(conversations),
        finished_alone=sum(each.facts["alone"] for each in conversations),
        outside_hours=sum(not is_open(each.at) for each in conversations) if is_open else None,
        by_day=Counter((each.at.date(), each.facts["alone"]) for each in conversations),
        changes=Counter([*(each.type for each in changes), *refilled]),
        reminded=len(found[Kind.REMINDER]),
        confirmed=sum("confirmed" in each.facts for each in found[Kind.REMINDER]),
        handoffs=Counter(each.facts["reason"] for each in handoffs),
        waits=_waits([each for each in handoffs if each.facts["reason"] != "taken_over"], is_open),
        unanswered=quoting.questions(_said(each for each in handoffs if each.facts["reason"] == "question")),
        unknown_treatment_requests=len({each.facts["request"] for each in found[Kind.UNKNOWN_TREATMENT]}),
        unknown_treatments=quoting.treatments(_said(found[Kind.UNKNOWN_TREATMENT])),
        no_slot=Counter(each.facts["cause"] for each in missed),
        no_slot_when=Counter((weekday, hour) for each in missed for weekday, hour in each.facts["when"]),
        columns=columns(period, schedule, clinic.identity, now),
        grid_days=days_on_grid(period, schedule),
    )


def _said(tallies: Iterable[Tally]) -> list[Logged]:
    return [each.source for each in tallies if each.source and each.source.text]


def _waits(handoffs: Sequence[Tally], is_open: Callable[[datetime], bool] | None) -> Waits:
    answered = [each for each in handoffs if "waited" in each.facts]
    minutes = [each.facts["waited"] for each in answered]
    when_open = [each.facts["waited"] for each in answered if is_open and is_open(each.at)]
    return Waits(
        answered=len(answered),
        unanswered=len(handoffs) - len(answered),
        median=round(median(minutes)) if minutes else None,
        median_when_open=round(median(when_open)) if when_open else None,
        longest=max(minutes, default=None),
    )
