"""The lists behind `/open` and `/today`."""

from datetime import datetime

from adapters.store.ledger import Stage
from adapters.store.store import Transaction
from bot.worker.chat import Chat
from bot.worker.runtime import Runtime
from domain.appointments import typed_appointment


def minutes_since(moment: datetime, now: datetime) -> int:
    return max(0, int((now - moment).total_seconds() // 60))


def waiting(runtime: Runtime, tx: Transaction) -> str:
    cards, now, lines = runtime.cards, runtime.now(), []
    for handoff in tx.handoffs.open():
        lines.append(
            cards.desk(
                "open.waiting" if handoff.waiting_since else "open.taken",
                id=handoff.id,
                who=Chat.of(runtime, tx, handoff.conversation).who,
                reason=handoff.reason,
                waited=minutes_since(handoff.waiting_since or now, now),
                author=handoff.taken_by,
            )
        )
    for operation in tx.operations.open():
        if operation.stage == Stage.APPROVAL:
            who, since = Chat.of(runtime, tx, operation.conversation).who, operation.agreement.agreed_at
            lines.append(cards.desk("open.approval", who=who, waited=minutes_since(since, now)))
    return "\n".join([cards.desk("open.heading"), *lines]) if lines else cards.desk("open.none")


def today(runtime: Runtime) -> str:
    cards, day = runtime.cards, runtime.now().date()
    if not runtime.readable:
        return cards.desk("reason.sheet")
    entries = sorted(
        (each for each in runtime.schedule.entries_on(day) if not each.void), key=lambda each: each.start
    )
    lines = [cards.desk("today.item", it=typed_appointment(entry, runtime.schedule)) for entry in entries]
    return (
        "\n".join([cards.desk("today.heading", day=day), *lines])
        if lines
        else cards.desk("today.none", day=day)
    )
