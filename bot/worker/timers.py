"""What falls due with time. Every deadline is a row, so a restart loses none."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from adapters.store.ledger import Stage
from adapters.store.outbox import Kind, Status
from adapters.store.store import Transaction
from bot.worker.case import Case
from bot.worker.effects import carry_out
from bot.worker.office import Office
from bot.worker.overview import minutes_since
from bot.worker.posting import ROUTINE, tell_reception
from bot.worker.referral import ask_approval
from domain.conversation import events
from domain.conversation.decision import Record
from domain.opening import diary_ends_soon, next_opening
from domain.patient import Appointment
from domain.reminders import in_waking_hours, reminder_is_due

_SILENCE = timedelta(days=3)
_LONGEST_NUDGE_GAP = timedelta(hours=4)


def run_timers(office: Office, tx: Transaction) -> None:
    now = office.now()
    opening = next_opening(now, office.schedule, office.clinic.identity)
    at_work = opening == now if opening else in_waking_hours(now, office.clinic.reminders)
    _watch_handoffs(office, tx, now, at_work)
    if at_work:
        _watch_approvals(office, tx, now)
    if office.readable and at_work:
        _warn_of_the_diary(office, tx, now)
    if tx.marks.set("tidied", str(now.date())):
        tx.privacy.drop_old_keys(now)
        if days := office.clinic.privacy.retention_days:
            tx.privacy.erase_text(now - timedelta(days=days))


def reminders_wait(office: Office, tx: Transaction) -> bool:
    """Whether there is any reason to reread the sheet for a reminder."""
    return any(tx.marks.value(key) is None for key, _, _ in _due(office, tx)) or bool(
        tx.outbox.unsent_reminders()
    )


def remind(office: Office, tx: Transaction) -> None:
    """Call it straight after a read of the sheet."""
    withdraw_reminders(office, tx)
    for key, case, appointment in _due(office, tx):
        if tx.marks.set(key, conversation=case.conversation.id):
            carry_out(case, events.reminded(case.state, appointment, case.facts()), Kind.REMINDER, key)


def withdraw_reminders(office: Office, tx: Transaction) -> None:
    """One that an outage has held up must not leave with an old time, or at night."""
    unsent = tx.outbox.unsent_reminders()
    due = {key for key, _, _ in _due(office, tx)} if unsent else set()
    for letter in unsent:
        if letter.source not in due:
            letter.lane, letter.status = None, Status.DROPPED
            tx.outbox.note(letter)
            tx.marks.clear(letter.source or "")


def _due(office: Office, tx: Transaction) -> Iterator[tuple[str, Case, Appointment]]:
    now, settings = office.now(), office.clinic.reminders
    if not office.readable or not settings.enabled or not in_waking_hours(now, settings):
        return
    days = (now.date() + timedelta(n) for n in range(settings.days_before + 1))
    entries = [entry for day in days for entry in office.schedule.entries_on(day) if entry.start > now]
    ours = (tx.bookings.get(entry.reference) for entry in entries if entry.reference)
    phones = {entry.phone for entry in entries if entry.phone} | {
        booking.phone for booking in ours if booking
    }
    for phone in sorted(phones):
        # Only to someone who has written to us from that very number.
        theirs = [each for each in tx.conversations.of_phone(phone) if each.channel in office.channels]
        if not theirs or any(each.stopped for each in theirs):
            continue
        case = Case(office, tx, next((each for each in theirs if each.reachable), theirs[0]))
        facts = case.facts()
        made_on = {booking.reference: booking.made_on for booking in facts.bookings}
        for appointment, entry in facts.patient.entries.items():
            if reminder_is_due(appointment, entry, made_on.get(appointment.reference or ""), settings, now):
                yield f"reminded:{phone}:{appointment.due:%Y%m%d%H%M}", case, appointment


def _watch_handoffs(office: Office, tx: Transaction, now: datetime, at_work: bool) -> None:
    cards = office.cards
    for ticket in tx.handoffs.open():
        if ticket.answered and now - ticket.active_at >= _SILENCE:
            case = Case.of(office, tx, ticket.conversation)
            if ticket.waiting_since:
                case.card(cards.desk("done.lapsed", id=ticket.id, who=case.who), [])
            case.close_ticket("three_days_of_silence")
        elif at_work and ticket.waiting_since and ticket.nudge_at and ticket.nudge_at <= now:
            case, waited = Case.of(office, tx, ticket.conversation), now - ticket.waiting_since
            minutes = minutes_since(ticket.waiting_since, now)
            text = cards.desk(
                "nudge", id=ticket.id, who=case.who, reason=cards.reason(ticket.reason), waited=minutes
            )
            case.card(text, [cards.action("take", ticket.id), cards.action("close", ticket.id)])
            case.trace(Record("nudged", "unanswered", {"id": ticket.id}))
            # Each wait is as long as all those before it: insistent at first, and never a flood.
            ticket.nudge_at = now + min(waited, _LONGEST_NUDGE_GAP)
            tx.handoffs.save(ticket)


def _watch_approvals(office: Office, tx: Transaction, now: datetime) -> None:
    for operation in tx.operations.open():
        overdue = now - operation.request.agreed_at - timedelta(minutes=office.clinic.reception.nudge_minutes)
        if operation.stage == Stage.APPROVAL and overdue >= timedelta() and now < operation.deadline:
            conversation = operation.conversation
            if tx.marks.set(
                f"nudged:{conversation}", f"{operation.id} {overdue // _LONGEST_NUDGE_GAP}", conversation
            ):
                ask_approval(Case.of(office, tx, conversation), operation)


def _warn_of_the_diary(office: Office, tx: Transaction, now: datetime) -> None:
    """Once a week, for as long as it holds."""
    if diary_ends_soon(
        now.date(), office.schedule, office.clinic.reception.diary_warning_days
    ) and tx.marks.set("diary_warned", f"{now:%G-%V} {office.schedule.last_day}"):
        text = office.cards.desk("service.diary_ends", day=office.schedule.last_day)
        tell_reception(office, tx, text, priority=ROUTINE)
