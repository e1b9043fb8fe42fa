"""What falls due with time. Every deadline is a row, so a restart loses none."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from adapters.store.ledger import Stage
from adapters.store.outbox import Kind, Status
from adapters.store.store import Transaction
from bot.worker.chat import Chat
from bot.worker.effects import carry_out
from bot.worker.overview import minutes_since
from bot.worker.posting import ROUTINE, tell_reception
from bot.worker.referral import ask_approval
from bot.worker.runtime import Runtime
from domain.conversation import events
from domain.conversation.decision import Record
from domain.patient import Appointment
from domain.reminders import in_waking_hours, reminder_is_due
from domain.times.opening import diary_ends_soon, next_opening

_SILENCE = timedelta(days=3)
_LONGEST_NUDGE_GAP = timedelta(hours=4)


def run_timers(runtime: Runtime, tx: Transaction) -> None:
    now = runtime.now()
    opening = next_opening(now, runtime.schedule, runtime.clinic.identity)
    at_work = opening == now if opening else in_waking_hours(now, runtime.clinic.reminders)
    _watch_handoffs(runtime, tx, now, at_work)
    if at_work:
        _watch_approvals(runtime, tx, now)
    if runtime.readable and at_work:
        _warn_of_the_diary(runtime, tx, now)
    if tx.marks.set("tidied", str(now.date())):
        tx.privacy.drop_old_keys(now)
        if days := runtime.clinic.privacy.retention_days:
            tx.privacy.erase_text(now - timedelta(days=days))


def reminders_wait(runtime: Runtime, tx: Transaction) -> bool:
    """Whether there is any reason to reread the sheet for a reminder."""
    return any(tx.marks.value(key) is None for key, _, _ in _due(runtime, tx)) or bool(
        tx.outbox.unsent_reminders()
    )


def remind(runtime: Runtime, tx: Transaction) -> None:
    """Call it straight after a read of the sheet."""
    withdraw_reminders(runtime, tx)
    for key, chat, appointment in _due(runtime, tx):
        if tx.marks.set(key, conversation=chat.conversation.id):
            carry_out(chat, events.reminded(chat.state, appointment, chat.facts()), Kind.REMINDER, key)


def withdraw_reminders(runtime: Runtime, tx: Transaction) -> None:
    """One that an outage has held up must not leave with an old time, or at night."""
    unsent = tx.outbox.unsent_reminders()
    due = {key for key, _, _ in _due(runtime, tx)} if unsent else set()
    for letter in unsent:
        if letter.source not in due:
            letter.lane, letter.status = None, Status.DROPPED
            tx.outbox.note(letter)
            tx.marks.clear(letter.source or "")


def _due(runtime: Runtime, tx: Transaction) -> Iterator[tuple[str, Chat, Appointment]]:
    now, settings = runtime.now(), runtime.clinic.reminders
    if not runtime.readable or not settings.enabled or not in_waking_hours(now, settings):
        return
    days = (now.date() + timedelta(n) for n in range(settings.days_before + 1))
    entries = [entry for day in days for entry in runtime.schedule.entries_on(day) if entry.start > now]
    ours = (tx.bookings.get(entry.reference) for entry in entries if entry.reference)
    phones = {entry.phone for entry in entries if entry.phone} | {
        booking.phone for booking in ours if booking
    }
    for phone in sorted(phones):
        # Only to someone who has written to us from that very number.
        theirs = [each for each in tx.conversations.of_phone(phone) if each.channel in runtime.channels]
        if not theirs or any(each.stopped for each in theirs):
            continue
        chat = Chat(runtime, tx, next((each for each in theirs if each.reachable), theirs[0]))
        facts = chat.facts()
        made_on = {booking.reference: booking.made_on for booking in facts.bookings}
        for appointment, entry in facts.patient.entries.items():
            if reminder_is_due(appointment, entry, made_on.get(appointment.reference or ""), settings, now):
                yield f"reminded:{phone}:{appointment.due:%Y%m%d%H%M}", chat, appointment


def _watch_handoffs(runtime: Runtime, tx: Transaction, now: datetime, at_work: bool) -> None:
    cards = runtime.cards
    for ticket in tx.handoffs.open():
        if ticket.answered and now - ticket.active_at >= _SILENCE:
            chat = Chat.of(runtime, tx, ticket.conversation)
            if ticket.waiting_since:
                chat.card(cards.desk("done.lapsed", id=ticket.id, who=chat.who), [])
            chat.close_ticket("three_days_of_silence")
        elif at_work and ticket.waiting_since and ticket.nudge_at and ticket.nudge_at <= now:
            chat, waited = Chat.of(runtime, tx, ticket.conversation), now - ticket.waiting_since
            minutes = minutes_since(ticket.waiting_since, now)
            text = cards.desk(
                "nudge", id=ticket.id, who=chat.who, reason=cards.reason(ticket.reason), waited=minutes
            )
            chat.card(text, [cards.action("take", ticket.id), cards.action("close", ticket.id)])
            chat.trace(Record("nudged", "unanswered", {"id": ticket.id}))
            # Each wait is as long as all those before it: insistent at first, and never a flood.
            ticket.nudge_at = now + min(waited, _LONGEST_NUDGE_GAP)
            tx.handoffs.save(ticket)


def _watch_approvals(runtime: Runtime, tx: Transaction, now: datetime) -> None:
    for operation in tx.operations.open():
        overdue = (
            now - operation.request.agreed_at - timedelta(minutes=runtime.clinic.reception.nudge_minutes)
        )
        if operation.stage == Stage.APPROVAL and overdue >= timedelta() and now < operation.deadline:
            conversation = operation.conversation
            if tx.marks.set(
                f"nudged:{conversation}", f"{operation.id} {overdue // _LONGEST_NUDGE_GAP}", conversation
            ):
                ask_approval(Chat.of(runtime, tx, conversation), operation)


def _warn_of_the_diary(runtime: Runtime, tx: Transaction, now: datetime) -> None:
    """Once a week, for as long as it holds."""
    if diary_ends_soon(
        now.date(), runtime.schedule, runtime.clinic.reception.diary_warning_days
    ) and tx.marks.set("diary_warned", f"{now:%G-%V} {runtime.schedule.last_day}"):
        text = runtime.cards.desk("service.diary_ends", day=runtime.schedule.last_day)
        tell_reception(runtime, tx, text, priority=ROUTINE)
