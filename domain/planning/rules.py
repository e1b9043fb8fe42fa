"""The clinic's rules, one function each. A refusal is a value."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cache
from itertools import permutations

import holidays

from domain.appointments import Appointment, Appointments
from domain.clinic import Clinic, Identity, Policy
from domain.guard import can_free
from domain.ledger import Taken
from domain.planning.resources import Use, available
from domain.planning.visit import Visit
from domain.schedule import Entry, Schedule
from domain.slot import Slot
from domain.times.elapsed import after
from domain.treatment import Kind, Table

_HOUSEHOLD = 4


class Refusal(StrEnum):
    # Of the treatment
    UNKNOWN_TREATMENT = "unknown_treatment"
    NOT_BOOKABLE = "not_bookable"
    FAULTY_ROW = "faulty_row"
    COMBINATION = "combination"
    SWAP = "swap"
    # Of the patient
    CONSULTATION_FIRST = "consultation_first"
    MAX_UPCOMING = "max_upcoming"
    NO_SHOWS = "no_shows"
    SERIES = "series"
    INTERVAL = "interval"
    OWN_OVERLAP = "own_overlap"
    # Of the slot
    BOOKING_NOTICE = "booking_notice"
    HORIZON = "horizon"
    HOLIDAY = "holiday"
    DIARY_NOT_OPEN = "diary_not_open"
    ROOM = "room"
    NOT_ON_GRID = "not_on_grid"
    DOES_NOT_FIT = "does_not_fit"
    RESERVED = "reserved"
    NOT_OPEN = "not_open"
    ABSENT = "absent"
    HELD = "held"
    RESOURCE = "resource"
    NEXT_TREATMENT = "next_treatment"
    # Of a move or a cancellation
    NOT_OWNER = "not_owner"
    CANNOT_FREE = "cannot_free"
    CHANGE_NOTICE = "change_notice"


def check_bookable(table: Table, codes: Sequence[str]) -> Refusal | None:
    """ "Non" in the table comes before any other rule."""
    if any(code in table and not table[code].bookable and not table[code].fault for code in codes):
        return Refusal.NOT_BOOKABLE
    return None


def check_known(table: Table, codes: Sequence[str]) -> Refusal | None:
    """A duration is never guessed."""
    if not codes or any(code not in table for code in codes):
        return Refusal.UNKNOWN_TREATMENT
    return Refusal.FAULTY_ROW if any(table[code].fault for code in codes) else None


def listed_order(table: Table, codes: Sequence[str], policy: Policy) -> tuple[str, ...] | None:
    """Treatments go together only as the clinic lists them, and in that order."""
    for names in (each for each in policy.combinations if len(each) == len(codes)):
        allowed = [codes_matching(table, name) for name in names]
        for order in permutations(codes):
            if all(code in among for code, among in zip(order, allowed, strict=True)):
                return order
    return None


def codes_matching(table: Table, name: str) -> list[str]:
    """A treatment's code or name, or a pattern of codes such as `laser-*`."""
    if "*" in name:
        return [each.code for each in table if fnmatchcase(each.code.casefold(), name.casefold())]
    return [found.code] if (found := table.find(name)) else []


def check_combination(table: Table, codes: Sequence[str], policy: Policy) -> Refusal | None:
    return Refusal.COMBINATION if len(codes) > 1 and not listed_order(table, codes, policy) else None


def check_treatments(table: Table, codes: Sequence[str], policy: Policy) -> Refusal | None:
    return (
        check_bookable(table, codes) or check_known(table, codes) or check_combination(table, codes, policy)
    )


def check_swap(swaps: bool, policy: Policy) -> Refusal | None:
    """Changing the treatment of a booked appointment."""
    return Refusal.SWAP if swaps and not policy.swaps else None


def is_consultation(table: Table, codes: Iterable[str]) -> bool:
    return any(code in table and table[code].kind is Kind.CONSULTATION for code in codes)


def check_consultation_first(visit: Visit, history: Sequence[Appointment], table: Table) -> Refusal | None:
    """A past consultation, or the same treatment, shows that the doctor has seen the patient."""
    had = {code for appointment in history for code in appointment.treatments}
    unseen = any(each.consultation_first and each.code not in had for each in visit.treatments)
    return Refusal.CONSULTATION_FIRST if unseen and not is_consultation(table, had) else None


def check_max_upcoming(upcoming: int, policy: Policy, on_the_phone: int = 0) -> Refusal | None:
    """The limit is each person's. A household's keeps one number from filling the diary under new names."""
    full = upcoming >= policy.max_upcoming or on_the_phone >= _HOUSEHOLD * policy.max_upcoming
    return Refusal.MAX_UPCOMING if full else None


def check_no_shows(missed: int, policy: Policy) -> Refusal | None:
    """`missed` counts one person's last year."""
    return Refusal.NO_SHOWS if policy.max_no_shows and missed >= policy.max_no_shows else None


def check_max_sessions(sessions: int | None, policy: Policy) -> Refusal | None:
    """A course whose length is not known yet has two sessions at least."""
    return Refusal.SERIES if (sessions or 2) > policy.max_sessions else None


def check_interval(day: date, visit: Visit, own: Sequence[Appointment]) -> Refusal | None:
    """Counted from every other session, past or to come."""
    for treatment in (each for each in visit.treatments if each.interval_days):
        sessions = (each.start.date() for each in own if treatment.code in each.treatments)
        if any(abs((day - session).days) < treatment.interval_days for session in sessions):
            return Refusal.INTERVAL
    return None


def check_own_overlap(slot: Slot, own: Sequence[Appointment]) -> Refusal | None:
    return Refusal.OWN_OVERLAP if any(slot.overlaps(each.due, each.end) for each in own) else None


def earliest_arrival(clinic: Clinic, now: datetime) -> datetime:
    return after(now, timedelta(hours=clinic.policy.booking_notice_hours), clinic.identity.timezone)


def check_notice(slot: Slot, earliest: datetime) -> Refusal | None:
    """Counted to the patient's arrival, which is when the room must be ready."""
    return Refusal.BOOKING_NOTICE if slot.arrival < earliest else None


def check_horizon(day: date, policy: Policy, now: datetime) -> Refusal | None:
    return Refusal.HORIZON if (day - now.date()).days > policy.horizon_days else None


def check_holiday(day: date, identity: Identity) -> Refusal | None:
    """Reception does not always grey them out."""
    return Refusal.HOLIDAY if day in _holidays(identity.country, identity.region, day.year) else None


def check_diary_open(day: date, schedule: Schedule) -> Refusal | None:
    """Past the grid's last day the diary is not open yet, which is not the same as full."""
    return Refusal.DIARY_NOT_OPEN if day > schedule.last_day else None


def check_absence(away: set[str | None], holder: str) -> Refusal | None:
    """Reception has said that the column's practitioner or room is away, or that the clinic is closed."""
    return Refusal.ABSENT if None in away or holder in away else None


def check_held(slot: Slot, holds: Sequence[Taken]) -> Refusal | None:
    held = any(hold.room == slot.room and slot.overlaps(hold.start, hold.end) for hold in holds)
    return Refusal.HELD if held else None


def check_resources(choices: Iterable[Sequence[str]], uses: Sequence[Use]) -> Refusal | None:
    """A practitioner or a machine is in one place at a time, and each need takes one."""
    return None if all(available(choice, uses) for choice in choices) else Refusal.RESOURCE


def check_owner(appointment: Appointment, own: Appointments) -> Refusal | None:
    return None if appointment in own.entries else Refusal.NOT_OWNER


def check_freeable(entry: Entry | None, schedule: Schedule, displaced: bool = False) -> Refusal | None:
    """A colour on an entry is reception's mark, and a reserved cell is never freed."""
    return None if entry and can_free(schedule, entry, displaced) else Refusal.CANNOT_FREE


def check_change_notice(appointment: Appointment, clinic: Clinic, now: datetime) -> Refusal | None:
    notice = timedelta(hours=clinic.policy.change_notice_hours)
    too_late = appointment.due <= after(now, notice, clinic.identity.timezone)
    return Refusal.CHANGE_NOTICE if too_late else None


@cache
def _holidays(country: str, region: str | None, year: int) -> frozenset[date]:
    return frozenset(holidays.country_holidays(country, region, year))
