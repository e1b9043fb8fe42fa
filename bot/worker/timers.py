"""What falls due with time. Every deadline is a row, so a restart loses none."""

from datetime import datetime, timedelta

from adapters.store.ledger import Stage
from adapters.store.store import Transaction
from bot.worker import absence_cards, apologies, sheet_watcher
from bot.worker.chat import Chat
from bot.worker.courses import offer_postponed
from bot.worker.digest import post_digest
from bot.worker.overview import minutes_since
from bot.worker.posting import ROUTINE, tell_reception
from bot.worker.refill import refill
from bot.worker.runtime import Runtime
from bot.worker.to_reception import ask_approval
from domain.dialogue.events import Record
from domain.handoff import LONGEST_NUDGE_GAP
from domain.reminders import in_waking_hours
from domain.times.opening import diary_ends_soon, next_opening


def run_timers(runtime: Runtime, tx: Transaction) -> None:
    now = runtime.now()
    opening = next_opening(now, runtime.schedule, runtime.clinic.identity)
    at_work = opening == now if opening else in_waking_hours(now, runtime.clinic.reminders)
    _watch_handoffs(runtime, tx, now, at_work)
    for absence in apologies.send_due(runtime, tx):
        absence_cards.show(runtime, tx, absence)
    if at_work:
        _watch_approvals(runtime, tx, now)
        sheet_watcher.nudge(runtime, tx)
        absence_cards.nudge(runtime, tx, now)
    if runtime.readable and at_work:
        _warn_of_the_diary(runtime, tx, now)
    post_digest(runtime, tx)
    refill(runtime, tx)
    offer_postponed(runtime, tx)
    if tx.marks.set("tidied", str(now.date())):
        tx.privacy.drop_old_keys(now)
        if days := runtime.clinic.privacy.retention_days:
            tx.privacy.erase_text(now - timedelta(days=days))


def _watch_handoffs(runtime: Runtime, tx: Transaction, now: datetime, at_work: bool) -> None:
    cards = runtime.cards
    for handoff in tx.handoffs.open():
        if handoff.has_lapsed(now):
            chat = Chat.of(runtime, tx, handoff.conversation)
            if handoff.waiting_since:
                chat.card(cards.desk("done.lapsed", id=handoff.id, who=chat.who), [])
            chat.close_handoff("three_days_of_silence")
        elif at_work and handoff.nudge(now):
            tx.handoffs.save(handoff)
            chat, waited = (
                Chat.of(runtime, tx, handoff.conversation),
                minutes_since(handoff.waiting_since or now, now),
            )
            text = cards.desk("nudge", id=handoff.id, who=chat.who, reason=handoff.reason, waited=waited)
            chat.card(text, [cards.action("take", handoff.id), cards.action("close", handoff.id)])
            chat.trace(Record("nudged", "unanswered", {"id": handoff.id}))


def _watch_approvals(runtime: Runtime, tx: Transaction, now: datetime) -> None:
    for operation in tx.operations.open():
        overdue = (
            now - operation.agreement.agreed_at - timedelta(minutes=runtime.clinic.reception.nudge_minutes)
        )
        if operation.stage == Stage.APPROVAL and overdue >= timedelta() and now < operation.deadline:
            conversation = operation.conversation
            if tx.marks.set(
                f"nudged:{conversation}", f"{operation.id} {overdue // LONGEST_NUDGE_GAP}", conversation
            ):
                ask_approval(Chat.of(runtime, tx, conversation), operation)


def _warn_of_the_diary(runtime: Runtime, tx: Transaction, now: datetime) -> None:
    """Once a week, for as long as it holds."""
    if diary_ends_soon(
        now.date(), runtime.schedule, runtime.clinic.reception.diary_warning_days
    ) and tx.marks.set("diary_warned", f"{now:%G-%V} {runtime.schedule.last_day}"):
        text = runtime.cards.desk("service.diary_ends", day=runtime.schedule.last_day)
        tell_reception(runtime, tx, text, priority=ROUTINE)
