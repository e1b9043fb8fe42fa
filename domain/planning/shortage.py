"""Why a wish has no slot."""

from datetime import datetime, timedelta
from itertools import islice

from domain.copying import replace
from domain.planning import offers, rules
from domain.planning.rules import Refusal
from domain.planning.search import Search
from domain.schedule import Cell
from domain.times.opening import hours_on
from domain.times.wanted import Option, Wanted
from domain.treatment import Kind

_RESERVED_LISTED = 12


def reserved_cells(search: Search, wanted: Wanted) -> list[Cell]:
    """Reserved cells are kept for follow-ups and consultations, but only reception may give one."""
    if any(treatment.kind is Kind.TREATMENT for treatment in search.visit.treatments):
        return []
    cells = (
        c for day in search.days if wanted.covers(day) for c in search.reserved_cells(day, wanted.admits)
    )
    return list(dict.fromkeys(islice(cells, _RESERVED_LISTED)))


def why_none(search: Search, wanted: Wanted, keep: offers.Keep) -> Refusal | None:
    """The one rule that empties the wish, if there is one; otherwise it is simply full."""
    if search.own and (open_to_others := offers.spread(replace(search, own=()), wanted, keep)):
        return search.refusal(open_to_others[0])
    notice = timedelta(hours=search.clinic.policy.booking_notice_hours)
    sooner = replace(search, now=search.now - notice)
    days = (day for day in sooner.days if day <= search.earliest.date())
    if any(keep(slot) for day in days for slot in wanted.among(day, sooner.on(day))):
        return Refusal.BOOKING_NOTICE
    firsts = [option.days.first for option in wanted.options if option.days.first]
    if not firsts or len(firsts) < len(wanted.options):
        return None
    clinic, first = search.clinic, min(firsts)
    one_day = all(option.days.last == first for option in wanted.options)
    return (
        rules.check_diary_open(first, search.schedule)
        or rules.check_horizon(first, clinic.policy, search.now)
        or (rules.check_holiday(first, clinic.identity) if one_day else None)
    )


def never_at_those_hours(search: Search, wanted: Wanted) -> bool:
    """No other day would do either, so the patient need not try them one by one."""
    any_day = Wanted(tuple(dict.fromkeys(Option(hours=each.hours) for each in wanted.options)), soonest=True)
    return wanted.names_hours and not offers.spread(replace(search, own=()), any_day)


def is_closed(search: Search, wanted: Wanted) -> bool:
    """The wish is one day, on which the clinic does not open."""
    days = {day for option in wanted.options for day in (option.days.first, option.days.last)}
    day = days.pop() if len(days) == 1 else None
    if day is None:
        return False
    hours = hours_on(day, search.schedule, search.clinic.identity)
    shut = [each for each in search.absences if each.who is None]
    spans = [(datetime.combine(day, start), datetime.combine(day, end)) for start, end in hours]
    return all(any(each.start <= start and end <= each.end for each in shut) for start, end in spans)
