"""Offering freed slots to the waiting list, and showing that list to reception."""

from adapters.store.store import Transaction
from bot.worker.chat import PAUSED, Chat
from bot.worker.effects import apply
from bot.worker.reaching import may_write_first
from bot.worker.runtime import Runtime
from domain.dialogue.commands import OfferFreed
from domain.dialogue.events import Record
from domain.dialogue.waiting_list import has_ended, slot_for
from domain.ledger import Standing
from domain.reminders import in_waking_hours


def refill(runtime: Runtime, tx: Transaction) -> None:
    """Call it whenever a slot may have opened: after a read, a write, a hold let go, and as time passes."""
    clinic, now = runtime.clinic, runtime.now()
    if not (clinic.waiting_list.enabled and runtime.readable and in_waking_hours(now, clinic.reminders)):
        return
    if not (waiters := tx.waiting.all()) or tx.marks.value(PAUSED):
        return
    withdrawn = [each.slot for each in tx.bookings.coming(now) if each.standing is Standing.LOST]
    for waiter in waiters:
        chat = Chat.of(runtime, tx, waiter.conversation)
        facts = chat.facts()
        if has_ended(waiter, facts):
            tx.waiting.remove(waiter)
            chat.trace(
                Record("left_list", "ended", {"treatment": waiter.request.treatments}, waiter.request.id)
            )
        elif may_write_first(chat) and (placement := slot_for(waiter, chat.dialogue, facts, withdrawn)):
            waiter.passed += (placement.slot,)
            tx.waiting.save(waiter)
            apply(chat, OfferFreed(waiter, placement))


def listed(runtime: Runtime, tx: Transaction) -> str:
    cards, lines = runtime.cards, []
    for waiter in tx.waiting.all():
        who = cards.who(Chat.of(runtime, tx, waiter.conversation).contact, waiter.request.name)
        if waiter.last_day >= runtime.now().date():
            lines.append(cards.desk("waiting.item", who=who, waiter=waiter))
    empty = "waiting.none" if runtime.clinic.waiting_list.enabled else "waiting.off"
    return "\n".join([cards.desk("waiting.heading"), *lines]) if lines else cards.desk(empty)
