"""Opening hours, as the grid shows them."""

from collections import Counter
from datetime import date, datetime, time, timedelta

from domain.clinic import Identity
from domain.planning.rules import check_holiday
from domain.schedule import Schedule, Why

Spans = tuple[tuple[time, time], ...]
_SHUT = (Why.CLOSED, Why.HIDDEN)
_WEEKS = 4


def hours_on(day: date, schedule: Schedule, identity: Identity) -> Spans:
    """The clinic is open while any room is."""
    if check_holiday(day, identity):
        return ()
    cells = (cell for lane in schedule.days.get(day, {}).values() for cell in lane if cell.flaw not in _SHUT)
    spans: list[tuple[time, time]] = []
    for start, end in sorted({(cell.start.time(), cell.end.time()) for cell in cells}):
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return tuple(spans)


def next_opening(now: datetime, schedule: Schedule, identity: Identity) -> datetime | None:
    """`now` if the clinic is open, and None if the grid does not say."""
    for day in _coming_days(now.date()):
        for start, end in hours_on(day, schedule, identity):
            if datetime.combine(day, end) > now:
                return max(now, datetime.combine(day, start))
    return None


def usual_week(today: date, schedule: Schedule, identity: Identity) -> dict[int, Spans]:
    """The hours that each weekday most often has in the coming weeks. Monday is 0."""
    seen: dict[int, Counter[Spans]] = {}
    for day in _coming_days(today):
        if day in schedule.days and not check_holiday(day, identity):
            seen.setdefault(day.weekday(), Counter())[hours_on(day, schedule, identity)] += 1
    usual = {weekday: seen[weekday].most_common(1)[0][0] for weekday in sorted(seen)}
    return {weekday: spans for weekday, spans in usual.items() if spans}


def diary_ends_soon(today: date, schedule: Schedule, warning_days: int) -> bool:
    return (schedule.last_day - today).days < warning_days


def _coming_days(today: date) -> list[date]:
    return [today + timedelta(n) for n in range(7 * _WEEKS)]
