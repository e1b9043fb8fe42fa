"""Reminders: which are due, and taking back one that has been overtaken."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby
from operator import attrgetter

from adapters.store.outbox import Kind, Status
from adapters.store.store import Transaction
from bot.worker.chat import Chat
from bot.worker.effects import apply
from bot.worker.reaching import chat_of_phone
from bot.worker.runtime import Runtime
from domain.appointments import Appointment
from domain.dialogue.commands import Remind
from domain.dialogue.groups import visits
from domain.reminders import in_waking_hours, reminder_is_due

Due = tuple[str, Chat, tuple[Appointment, ...]]


def reminders_wait(runtime: Runtime, tx: Transaction) -> bool:
    """Whether there is any reason to reread the sheet for a reminder."""
    return any(_unsent(runtime, tx)) or bool(tx.outbox.unsent_reminders())


def remind(runtime: Runtime, tx: Transaction) -> None:
    """Call it straight after a read of the sheet."""
    withdraw_reminders(runtime, tx)
    for key, chat, appointments in _unsent(runtime, tx):
        tx.marks.set(key, str(len(appointments)), chat.conversation.id)
        apply(chat, Remind(appointments), Kind.REMINDER, key)


def withdraw_reminders(runtime: Runtime, tx: Transaction) -> None:
    """One that an outage has held up must not leave with an old time, or at night."""
    unsent = tx.outbox.unsent_reminders()
    due = {key for key, _, _ in _due(runtime, tx)} if unsent else set()
    for letter in unsent:
        if letter.source not in due:
            letter.lane, letter.status = None, Status.DROPPED
            tx.outbox.note(letter)
            tx.marks.clear(letter.source or "")


def _unsent(runtime: Runtime, tx: Transaction) -> Iterator[Due]:
    """A mark holds how many people were reminded of that hour. Release 0.1.0 wrote "yes"."""
    for key, chat, appointments in _due(runtime, tx):
        sent = tx.marks.value(key)
        if sent is None or (sent.isdigit() and int(sent) < len(appointments)):
            yield key, chat, appointments


def _due(runtime: Runtime, tx: Transaction) -> Iterator[Due]:
    now, settings = runtime.now(), runtime.clinic.reminders
    if not runtime.readable or not settings.enabled or not in_waking_hours(now, settings):
        return
    days = (now.date() + timedelta(n) for n in range(settings.days_before + 1))
    entries = [entry for day in days for entry in runtime.schedule.entries_on(day) if entry.start > now]
    ours = tx.bookings.coming(now, now + timedelta(settings.days_before + 1))
    phones = {each.phone for each in entries} | {each.phone for each in ours}
    for phone in sorted(filter(None, phones | {each.phone for each in tx.conversations.with_links()})):
        if not (chat := chat_of_phone(runtime, tx, phone)):
            continue
        facts = chat.facts()
        made_on = {booking.reference: booking.made_on for booking in facts.bookings}
        due = (
            each
            for each, entry in facts.appointments.entries.items()
            if reminder_is_due(each, entry, made_on.get(each.reference or ""), settings, now)
        )
        firsts = (visit[0] for visit in visits(due, facts))
        for at, together in groupby(sorted(firsts, key=attrgetter("due")), attrgetter("due")):
            yield f"reminded:{phone}:{at:%Y%m%d%H%M}", chat, tuple(together)
