"""Keeping each absence's list of patients true to the sheet."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from adapters.store.store import Transaction
from bot.worker import absence_cards
from bot.worker.runtime import Runtime
from bot.worker.tracing import trace
from domain.absences.absence import Absence, Displaced, Period, Step
from domain.absences.closures import closures
from domain.appointments import Appointment, appointment_of, is_block, typed_appointment
from domain.cells.entry_text import numbers_in
from domain.copying import replace
from domain.dialogue.events import Record
from domain.ledger import Booking, locate
from domain.people import same_name
from domain.planning.away import away_during, may_prevent, prevents
from domain.planning.resources import Resources
from domain.schedule import Entry, Schedule, Why


def follow_closures(runtime: Runtime, tx: Transaction) -> None:
    """An absence that was said in the sheet grows and shrinks with its closed cells."""
    now = runtime.now()
    found = closures(runtime.schedule, runtime.clinic.colours, now)
    for absence in (each for each in tx.absences.coming(now) if each.in_sheet):
        theirs = found.get(absence.who, [])
        periods = tuple(each for each in theirs if _overlaps(each, absence.periods))
        found[absence.who] = [each for each in theirs if each not in periods]
        # A day that cannot be read says nothing of its absence.
        periods += tuple(each for each in absence.periods if not periods and _unread(each, runtime.schedule))
        if periods != absence.periods:
            tx.absences.save(replace(absence, periods=periods, ends=max(periods)[1] if periods else now))
    for who, new in found.items():
        if new:
            begin(tx, Absence(who, tuple(new), new[-1][1], in_sheet=True), now)


def begin(tx: Transaction, absence: Absence, now: datetime, by: str = "") -> None:
    tx.absences.add(absence)
    values = {"id": absence.id, "who": absence.who, "periods": absence.periods, "by": by}
    trace(tx, now, Record("absence", "closed_cells" if absence.in_sheet else "reception", values))


def follow_patients(runtime: Runtime, tx: Transaction, before: Schedule | None = None) -> set[int]:
    """Returns the absences that have news for reception. `before` is the read that this one follows."""
    now, schedule, rows = runtime.now(), runtime.schedule, tx.displaced.at()
    absences = [each for each in tx.absences.coming(now) if each.away]
    found = dict(_displaced(runtime, tx, absences)) if absences else {}
    news, settled = set[int](), list[Displaced]()
    for row in rows:
        was, day = replace(row), row.start.date()
        entry = next(filter(row.is_shown_by, schedule.entries_on(day)), None)
        fresh = found.pop(entry, None) if entry else None
        if row.start <= now or _unread((row.start, row.start), schedule, row.appointment.room):
            continue
        if entry and not entry.void:
            row.stays(off=fresh is not None)
        elif row.appointment.reference:
            row.step = Step.EDITED  # the ledger follows ours, and waits until its patient is told
        elif entry:
            row.step = Step.CANCELLED
        else:
            row.leaves(_typed_elsewhere(row.appointment, schedule, before))
        if fresh:
            row.absence, row.appointment, row.sure = fresh.absence, fresh.appointment, fresh.sure
            row.phone, row.proved = fresh.phone, fresh.proved
        if row != was:
            tx.displaced.save(row)
        if row.step is Step.FOUND and (was.step, was.absence, was.off) != (row.step, row.absence, row.off):
            news.add(row.absence)
        elif was.is_open and not row.is_open and row.step is not Step.STANDS:
            settled.append(row)
    for row in found.values():
        if row.start > now:
            news.add(tx.displaced.add(row).absence)
    absence_cards.count_down(runtime, tx, settled)
    return news


def settle(runtime: Runtime, tx: Transaction, appointment: Appointment, step: Step) -> None:
    """The patient has moved or cancelled it with us."""
    for row in tx.displaced.at():
        if row.appointment == appointment:
            was_open, row.step = row.is_open, step
            tx.displaced.save(row)
            absence_cards.count_down(runtime, tx, [row] if was_open else [])


def warned(tx: Transaction, appointment: Appointment) -> None:
    """The patient asked, and so must hear of it too if the absence is undone."""
    for row in tx.displaced.at():
        if row.appointment == appointment and row.off:
            tx.displaced.save(replace(row, warned=True))


def is_listed(tx: Transaction, appointment: Appointment) -> bool:
    return any(row.appointment == appointment for row in tx.displaced.at())


def message_failed(tx: Transaction, phone: str | None) -> None:
    for row in tx.displaced.at([Step.TOLD]):
        if row.phone == phone:
            tx.displaced.save(replace(row, step=Step.TO_CALL, warned=False))


def _displaced(
    runtime: Runtime, tx: Transaction, absences: list[Absence]
) -> Iterator[tuple[Entry, Displaced]]:
    """An entry is on one card alone: that of the latest `/absent` to touch it, else the sheet's."""
    schedule, now = runtime.schedule, runtime.now()
    resources, last = Resources.of(schedule), max(each.ends for each in absences)
    ours = {locate(each, schedule): each for each in tx.bookings.coming(now, last) if each.active}
    linked = {(k.start, k.name): each.phone for each in tx.conversations.with_links() for k in each.links}
    ranked = [(each, each.away) for each in sorted(absences, key=lambda each: (each.in_sheet, -each.id))]
    everyone = [away for _, aways in ranked for away in aways]
    for day in (day for day in schedule.days if now.date() <= day <= last.date()):
        for entry in schedule.entries_on(day):
            away = away_during(everyone, entry.start, entry.end)
            if (
                not away
                or entry.void
                or is_block(entry)
                or not may_prevent(away, uses := resources.used_by(entry))
            ):
                continue
            absence = next(
                a for a, own in ranked if may_prevent(away_during(own, entry.start, entry.end), uses)
            )
            row = _row(runtime, absence, entry, ours.get(entry), linked.get((entry.start, entry.name)))
            yield entry, replace(row, sure=prevents(away, uses))


def _row(
    runtime: Runtime, absence: Absence, entry: Entry, ours: Booking | None, linked: str | None
) -> Displaced:
    if ours:
        it = appointment_of(ours, runtime.schedule)
        return Displaced(absence.id, it, it.start, ours.phone or None, ours.verified)
    owner, written = entry.phone or linked, numbers_in(entry.text, runtime.clinic.identity.country)
    phone = owner or next((each.phone for each in written), None)
    return Displaced(absence.id, typed_appointment(entry, runtime.schedule), entry.start, phone, bool(owner))


def _typed_elsewhere(it: Appointment, schedule: Schedule, before: Schedule | None) -> bool:
    if not before or not before.days or not it.name:
        return False

    def places(read: Schedule) -> set[tuple[str, datetime]]:
        return {
            (each.room, each.start) for each in read.entries if each.name and same_name(each.name, it.name)
        }

    return bool(places(schedule) - places(before))


def _overlaps(period: Period, others: Sequence[Period]) -> bool:
    return any(start < period[1] and period[0] < end for start, end in others)


def _unread(period: Period, schedule: Schedule, room: str | None = None) -> bool:
    day = period[0].date()
    lanes = [schedule.lane(day, room)] if room else schedule.days.get(day, {}).values()
    return all(cell.flaw is Why.UNCERTAIN for lane in lanes for cell in lane)
