"""Turning a tab's date labels into dates: the year, the order of day and month, and what a title supplies."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from adapters.sheets.grid.dates import Day

_YEARS_BACK = 11
_CLOSE = 92  # days
_FORTNIGHT = 15


class Dated(NamedTuple):
    date: date | None
    doubt: str = ""


# The dates that a tab's figures make, by whether the month comes first. Empty if it has none in figures.
Orders = dict[bool, set[date]]


def resolve(labels: Sequence[tuple[Day, Day | None]], today: date, usual: bool) -> tuple[list[Dated], Orders]:
    """Each label comes with the period that its titles name. Labels are in reading order.

    `usual` is whether the month comes first where the tab itself does not tell.
    """
    readings = {}
    ambiguous = any(day.swappable or (period and period.swappable) for day, period in labels)
    for month_first in (usual, not usual) if ambiguous else (usual,):
        days = [_within(_ordered(day, month_first), period, month_first, today) for day, period in labels]
        days = _from_neighbours(days, nearby_years(days, today))
        readings[month_first] = days, nearby_years(days, today)
    orders = {
        order: {found for day, found in zip(*each, strict=True) if found and not contradiction(day, found)}
        for order, each in readings.items()
        if ambiguous
    }
    best = zip(*max(readings.values(), key=lambda reading: _plausibility(*reading)), strict=True)
    return [Dated(found, day.doubt or contradiction(day, found)) for day, found in best], orders


def month_comes_first(tabs: Sequence[Orders], usual: bool) -> bool:
    """A tab of one day, "1/4", cannot tell. All tabs can: a diary's days exist, and lie close together."""

    def plausibility(order: bool) -> int:
        dates = sorted({found for orders in tabs for found in orders.get(order, ())})
        return len(dates) + sum((b - a).days <= 7 for a, b in pairwise(dates))

    # By more than one, so that a lone mistyped label does not turn every date round.
    return not usual if plausibility(not usual) > plausibility(usual) + 1 else usual


def contradiction(label: Day, found: date | None) -> str:
    """A weekday that contradicts its date closes the day."""
    if found is None:
        return "its date is incomplete or does not exist"
    return "" if label.weekday in (None, found.weekday()) else f"its weekday is not that of {found}"


def nearby_years(days: Sequence[Day], today: date) -> list[date | None]:
    """Dates with no year take the nearby year that fits most weekdays of their tab."""
    if any(day.year for day in days):
        return _from_year(days, today.year)

    def distance(dates: list[date | None]) -> int:
        return min((abs((found - today).days) for found in dates if found), default=10**6)

    years = range(today.year + 1, today.year - _YEARS_BACK, -1)
    nearest, *others = sorted((_from_year(days, year) for year in years), key=distance)
    best = max([nearest, *others], key=lambda dates: _fits(days, dates))
    fitting = {
        found for day, found in zip(days, best, strict=True) if found and day.weekday == found.weekday()
    }
    # Any one weekday fits some year. That is no reason to send a day close at hand far away.
    return nearest if len(fitting) < 2 and distance(nearest) <= _CLOSE else best


def _from_year(days: Sequence[Day], year: int) -> list[date | None]:
    """Each date is the one closest to the date before, which carries a tab over New Year."""
    dates: list[date | None] = []
    last = next(filter(None, (_date(day.year, day.month, day.day) for day in days if day.year)), None)
    for day in days:
        if last and day.month:
            year = last.year + round((last.month - day.month) / 12)
        found = _date(day.year or year, day.month, day.day)
        dates.append(found)
        last = found or last
    return dates


def _from_neighbours(days: list[Day], dates: list[date | None]) -> list[Day]:
    """Complete "Lundi 4", or "Lundi" alone, from the whole date before it, or else the one after."""
    whole = list(days)
    for way in (1, -1) if any(dates) else ():
        last = None
        for index in range(len(days))[::way]:
            day = whole[index]
            if last and not day.month and (found := _next_to(last, day, way)):
                whole[index], dates[index] = (
                    day._replace(day=found.day, month=found.month, year=found.year),
                    found,
                )
            last = dates[index] or last
    return whole


def _next_to(known: date, day: Day, way: int) -> date | None:
    """A number needs its weekday to be taken against the order of reading, as under the next room."""
    reach = (*range(_FORTNIGHT), *range(-1, -_FORTNIGHT, -1)) if day.day else range(7)
    for ahead in reach:
        found = known + timedelta(ahead * way)
        fits = day.weekday == found.weekday()
        if (found.day == day.day and (fits or ahead >= 0)) or (day.day is None and fits):
            return found
    return None


def _within(day: Day, period: Day | None, month_first: bool, today: date) -> Day:
    """Complete "Lundi" or "Lundi 11" from the week or the month in a title."""
    if period is None or day.year:
        return day
    period = _ordered(period, month_first)
    if day.month:
        return _with_year(day, period, today)
    if period.day is None:
        return day._replace(month=period.month, year=period.year) if day.day else day
    if (first := nearby_years([period], today)[0]) is None:
        return day
    for found in (first + timedelta(days=ahead) for ahead in range(14 if day.day else 7)):
        if found.day == day.day or (day.day is None and found.weekday() == day.weekday):
            # A week with no year that starts mid-week is likely another year's.
            unsure = day.day is None and not period.year and first.weekday() not in (0, 1, 6)
            doubt = "its week does not start on a Monday" if unsure else contradiction(period, first)
            return Day(found.day, found.month, found.year, day.weekday, doubt=day.doubt or doubt)
    return day


def _with_year(day: Day, period: Day, today: date) -> Day:
    """Titles go stale, so a year is taken from one only where the weekday agrees."""
    if not (period.year and day.month):
        return day
    if period.month and 1 < (period.month - day.month) % 12 < 11:
        return day  # the title is about another time of year
    year = period.year + round(((period.month or day.month) - day.month) / 12)
    if day.weekday is not None:
        fits = not contradiction(day, _date(year, day.month, day.day))
    else:  # a year alone cannot tell the two sides of New Year apart
        fits = bool(period.month) or day.month not in (1, 12) or abs(year - today.year) > 1
    return day._replace(year=year) if fits else day


def _ordered(day: Day, month_first: bool) -> Day:
    return day._replace(day=day.month, month=day.day) if month_first and day.swappable else day


def _plausibility(days: Sequence[Day], dates: list[date | None]) -> int:
    real = list(dict.fromkeys(found for found in dates if found))
    if len(real) < 2:
        return len(real)
    return len(real) + _fits(days, dates) + sum(abs((b - a).days) <= 7 for a, b in pairwise(real))


def _fits(days: Sequence[Day], dates: list[date | None]) -> int:
    return len(
        {found for day, found in zip(days, dates, strict=True) if found and day.weekday == found.weekday()}
    )


def _date(year: int, month: int | None, day: int | None) -> date | None:
    try:
        return date(year, month or 0, day or 0)
    except ValueError:
        return None
