"""Where a visit fits. Slots are cut from runs of open cells, so no other cell can end up in one."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cached_property, lru_cache
from itertools import filterfalse
from operator import attrgetter
from weakref import WeakKeyDictionary
from zlib import crc32

from domain import guard
from domain.appointments import Appointment
from domain.clinic import Clinic
from domain.ledger import Taken
from domain.planning import rules
from domain.planning.away import Away, away_during
from domain.planning.resources import Demand, Preference, Resources, Use, available
from domain.planning.rules import Refusal
from domain.planning.visit import Placement, Visit
from domain.schedule import Cell, Entry, Schedule, Why
from domain.slot import Slot
from domain.text import words
from domain.times.wanted import ANY_HOUR, Hours
from domain.treatment import Kind, Need

Run = Sequence[Cell]
Check = Callable[[Slot], Refusal | None]
Busy = tuple[datetime, datetime, Use]
_START, _END, _OPEN = attrgetter("start"), attrgetter("end"), attrgetter("open")


@dataclass
class _Day:
    """What has been worked out of one day, before the rules that differ from one patient to the next."""

    slots: dict[Slot, Run] | None = None
    busy: list[Busy] | None = None


# A day with no hold, absence or move is the same for every patient, until the sheet changes.
_PLAIN_DAYS: WeakKeyDictionary[Schedule, dict[tuple[date, Visit, Preference], _Day]] = WeakKeyDictionary()


def runs(lane: Sequence[Cell], usable: Callable[[Cell], bool]) -> Iterator[Run]:
    """Stretches of consecutive cells. A gap in the time axis, such as lunch, ends one."""
    run: list[Cell] = []
    for cell in filter(usable, lane):
        if run and run[-1].end != cell.start:
            yield run
            run = []
        run.append(cell)
    if run:
        yield run


def fit(run: Run, visit: Visit) -> list[Slot]:
    """The treatment starts on a grid line, with its preparation and its whole duration inside the run."""
    first, last = run[0].start + visit.preparation, run[-1].end - visit.duration
    return [visit.at(cell.room, cell.start) for cell in run if first <= cell.start <= last]


@lru_cache(maxsize=1024)
def _open_slots(lane: tuple[Cell, ...], visit: Visit) -> tuple[tuple[Slot, Run], ...]:
    """Keyed on the cells themselves, so that a booking costs only its own room and day their answer."""
    return tuple((slot, run) for run in runs(lane, _OPEN) for slot in fit(run, visit))


def _passing(slots: dict[Slot, Run], checks: Sequence[Check]) -> dict[Slot, Run]:
    for check in checks:
        slots = {slot: run for slot, run in slots.items() if not check(slot)}
    return slots


def _open_or_reserved(cell: Cell) -> bool:
    return cell.why in (Why.OPEN, Why.RESERVED)


@dataclass(frozen=True)
class Search:
    """The rules of a slot, applied to one visit for one patient."""

    schedule: Schedule
    clinic: Clinic
    visit: Visit
    now: datetime
    holds: Sequence[Taken] = ()
    own: Sequence[Appointment] = ()
    moving: Entry | None = None  # its cells count as free
    shuffle: str = ""  # a seed: those who have just lost one slot should not all be sent after the same next
    preference: Preference = field(default_factory=Preference)
    absences: Sequence[Away] = ()
    _found: dict[date, dict[Slot, Run]] = field(default_factory=dict, init=False, repr=False, compare=False)
    _days: dict[date, _Day] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def resources(self) -> Resources:
        return Resources.of(self.schedule)

    @cached_property
    def demand(self) -> Demand:
        return self.resources.demand(self.visit.codes)

    @cached_property
    def earliest(self) -> datetime:
        return rules.earliest_arrival(self.clinic, self.now)

    @cached_property
    def days(self) -> list[date]:
        """The days that may be booked, in order."""
        return list(self.days_among(lambda _: True))

    def days_among(self, wanted: Callable[[date], bool], until: date = date.max) -> Iterator[date]:
        dates, today = self.schedule.dates, self.now.date()
        last = min(until, today + timedelta(self.clinic.policy.horizon_days))
        ahead = dates[bisect_left(dates, today) : bisect_right(dates, last)]
        return filterfalse(self._refuse_day, filter(wanted, ahead))

    def all(self) -> list[Slot]:
        return [slot for day in self.days for slot in self.on(day)]

    def on(self, day: date) -> list[Slot]:
        """The slots of one of `days`, by start."""
        if day not in self._found:
            self._found[day] = _passing(self._allowed(day), self._checks_of_patient(day))
        return list(self._found[day])

    def has_room(self, day: date, hours: Hours) -> bool:
        """False only if the day has no slot in those hours. Far cheaper than `on`, as it reads few cells."""
        if hours == ANY_HOUR or self.visit.codes[1:]:
            return True
        midnight, visit = datetime.combine(day, time()), self.visit
        first = midnight + timedelta(minutes=hours.start) - visit.preparation
        last = midnight + timedelta(minutes=hours.end) + visit.duration
        for lane in self._lanes(day):
            if lane and lane[-1].end > first:
                cells = lane[bisect_right(lane, first, key=_END) : bisect_left(lane, last, key=_START)]
                if any(hours.admit(slot) for run in runs(cells, _OPEN) for slot in fit(run, visit)):
                    return True
        return False

    def refusal(self, slot: Slot) -> Refusal | None:
        """The first rule against a slot. None for exactly the slots that `all` lists."""
        day = slot.start.date()
        return (
            self._refuse_day(day)
            or rules.check_notice(slot, self.earliest)
            or self._refuse_cells(slot)
            or next(filter(None, (check(slot) for check in self._checks(day))), None)
        )

    def practitioners(self, slot: Slot) -> list[str]:
        """Who could take a slot that no rule refuses."""
        if in_column := self.resources.practitioner_in(slot.room):
            return [in_column]
        lead = self.demand.lead
        return available(self._choice(lead, slot), self._uses(slot)) if lead else []

    def place(self, slot: Slot) -> Placement:
        return Placement(slot, next(iter(self.practitioners(slot)), None))

    def recheck(self, placement: Placement) -> Refusal | None:
        """The slot's rules, and that it is still with the practitioner named."""
        slot, named = placement.slot, placement.practitioner
        refusal = self.refusal(slot)
        return refusal or (Refusal.RESOURCE if named and named not in self.practitioners(slot) else None)

    def cells(self, slot: Slot) -> tuple[Cell, ...]:
        return guard.cells_under(self._lane(slot.start.date(), slot.room), slot)

    def waste(self, slot: Slot) -> int:
        """For a slot that `on` gave: 2 for each gap left too short to use, 1 for splitting a run in two."""
        if self.shuffle:
            return crc32(f"{self.shuffle}{slot}".encode())
        run = self._found[slot.start.date()][slot]
        before, after = slot.arrival >= run[0].end, slot.end <= run[-1].start
        short_before = before and slot.arrival - run[0].start < self._shortest
        short_after = after and run[-1].end - slot.end < self._shortest
        return 2 * (short_before + short_after) + (before and after)

    def reserved_cells(self, day: date, wanted: Callable[[Slot], bool]) -> Iterator[Cell]:
        """Where reception herself could put the visit. These are cells for her card, never slots."""
        for run in (run for lane in self._lanes(day) for run in runs(lane, _open_or_reserved)):
            for slot in filter(wanted, fit(run, self.visit)):
                if not any(check(slot) for check in self._checks(day)):
                    yield from (cell for cell in self.cells(slot) if cell.why is Why.RESERVED)

    @cached_property
    def _columns(self) -> set[str]:
        named = {column: self.resources.practitioner_in(column) for column in self.demand.columns}
        able = self.preference.among(self.demand.practitioners)
        in_a_room = self.demand.lead is not None or not set(able) & set(self.preference.wanted)
        return {column for column, name in named.items() if (name in able if name else in_a_room)}

    @cached_property
    def _shortest(self) -> timedelta:
        usual = (
            each.minutes for each in self.schedule.table if each.kind is Kind.TREATMENT and not each.fault
        )
        return timedelta(minutes=max(30, min(usual, default=0)))

    def _lane(self, day: date, room: str) -> tuple[Cell, ...]:
        if self.moving and (self.moving.start.date(), self.moving.room) == (day, room):
            return guard.lane_without(self.schedule, self.moving)
        return self.schedule.lane(day, room)

    def _lanes(self, day: date) -> Iterator[tuple[Cell, ...]]:
        return (self._lane(day, room) for room in self.schedule.days[day] if room in self._columns)

    def _refuse_day(self, day: date) -> Refusal | None:
        return (
            rules.check_diary_open(day, self.schedule)
            or rules.check_horizon(day, self.clinic.policy, self.now)
            or rules.check_holiday(day, self.clinic.identity)
            or rules.check_interval(day, self.visit, self.own)
        )

    def _refuse_cells(self, slot: Slot) -> Refusal | None:
        if slot.room not in self._columns:
            return Refusal.ROOM
        if not any(cell.start == slot.start for cell in self.schedule.lane(slot.start.date(), slot.room)):
            return Refusal.NOT_ON_GRID
        cells = self.cells(slot)
        if not cells or slot != self.visit.at(slot.room, slot.start):
            return Refusal.DOES_NOT_FIT
        if any(cell.flaw is Why.RESERVED for cell in cells):
            return Refusal.RESERVED
        return None if guard.all_open(cells) else Refusal.NOT_OPEN

    def _day(self, day: date) -> _Day:
        if day not in self._days:
            moves = self.moving and self.moving.start.date() == day
            held = any(hold.start.date() == day for hold in self.holds)
            plain = not (moves or held or self._has_absence(day))
            shared = _PLAIN_DAYS.setdefault(self.schedule, {}) if plain else {}
            self._days[day] = shared.setdefault((day, self.visit, self.preference), _Day())
        return self._days[day]

    def _allowed(self, day: date) -> dict[Slot, Run]:
        known = self._day(day)
        if known.slots is None:
            found = [each for lane in self._lanes(day) for each in _open_slots(lane, self.visit)]
            found.sort(key=lambda each: each[0].start)
            known.slots = _passing(dict(found), self._checks_of_grid(day))
        return known.slots

    def _has_absence(self, day: date) -> bool:
        return any(each.start.date() <= day <= each.end.date() for each in self.absences)

    def _checks(self, day: date) -> list[Check]:
        """The rules that can bite on that day. Most days have none, which keeps a search quick."""
        return self._checks_of_grid(day) + self._checks_of_patient(day)

    def _checks_of_grid(self, day: date) -> list[Check]:
        checks: list[Check] = []
        if self._has_absence(day):
            checks.append(
                lambda slot: rules.check_absence(self._away(slot), self.resources.holders[slot.room])
            )
        if holds := [hold for hold in self.holds if hold.start.date() == day]:
            checks.append(lambda slot: rules.check_held(slot, holds))
        if self.demand.needs or self._busy_on(day):
            checks.append(self._refuse_resources)
        return checks

    def _checks_of_patient(self, day: date) -> list[Check]:
        checks: list[Check] = []
        if day <= self.earliest.date():
            checks.append(lambda slot: rules.check_notice(slot, self.earliest))
        if own := [each for each in self.own if each.start.date() == day]:
            checks.append(lambda slot: rules.check_own_overlap(slot, own))
        return checks

    def _refuse_resources(self, slot: Slot) -> Refusal | None:
        holder, uses = self.resources.holders[slot.room], self._uses(slot)
        own = next((need for need in self.demand.needs if holder in need.any_of), Need((holder,)))
        if holder not in available(self._choice(own, slot), uses):
            return Refusal.RESOURCE
        return rules.check_resources((self._choice(n, slot) for n in self.demand.needs if n != own), uses)

    def _choice(self, need: Need, slot: Slot) -> list[str]:
        """Those of a need whom the patient accepts, and whose own column, if any, is open then."""

        def is_there(name: str) -> bool:
            columns = self.resources.columns_of(name)
            lanes = (self._lane(slot.start.date(), column) for column in columns)
            if not columns:
                return name not in self.resources.missing or not any(
                    map(self.resources.columns_of, need.any_of)
                )
            return slot.room in columns or any(
                guard.all_open(guard.cells_under(each, slot)) for each in lanes
            )

        away = self._away(slot) if self.absences else ()
        return [name for name in self.preference.among(need.any_of) if name not in away and is_there(name)]

    def _away(self, slot: Slot) -> set[str | None]:
        return away_during(self.absences, slot.arrival, slot.end)

    def _uses(self, slot: Slot) -> list[Use]:
        return [use for start, end, use in self._busy_on(slot.start.date()) if slot.overlaps(start, end)]

    def _busy_on(self, day: date) -> list[Busy]:
        """What entries and holds take of this visit's needs, or of its columns from elsewhere."""
        known = self._day(day)
        if known.busy is None and self.resources.shared:
            resources = self.resources
            entries = (entry for entry in self.schedule.entries_on(day) if entry is not self.moving)
            taken = [(entry.start, entry.end, resources.used_by(entry)) for entry in entries]
            for room, start, end, codes, name in (hold for hold in self.holds if hold.start.date() == day):
                taken.append((start, end, resources.uses(room, codes, frozenset(words(name or "")))))
            needed = {name for need in self.demand.needs for name in need.any_of}
            columns = {resources.holders[column] for column in self._columns}
            known.busy = [
                (start, end, use)
                for start, end, uses in taken
                for elsewhere, use in enumerate(uses)
                if use & needed or (elsewhere and use & columns)
            ]
        return known.busy or []
