"""The lists behind `/open` and `/today`."""

from datetime import datetime

from adapters.store.ledger import Stage
from adapters.store.store import Transaction
from bot.worker.case import Case
from bot.worker.office import Office
from domain.patient import typed_appointment


def minutes_since(moment: datetime, now: datetime) -> int:
    return max(0, int((now - moment).total_seconds() // 60))


def waiting(office: Office, tx: Transaction) -> str:
    cards, now, lines = office.cards, office.now(), []
    for ticket in tx.handoffs.open():
        lines.append(
            cards.desk(
                "open.waiting" if ticket.waiting_since else "open.taken",
                id=ticket.id,
                who=Case.of(office, tx, ticket.conversation).who,
                reason=cards.reason(ticket.reason),
                waited=minutes_since(ticket.waiting_since or now, now),
                author=ticket.taken_by,
            )
        )
    for operation in tx.operations.open():
        if operation.stage == Stage.APPROVAL:
            who, since = Case.of(office, tx, operation.conversation).who, operation.request.agreed_at
            lines.append(cards.desk("open.approval", who=who, waited=minutes_since(since, now)))
    return "\n".join([cards.desk("open.heading"), *lines]) if lines else cards.desk("open.none")


def today(office: Office) -> str:
    cards, day = office.cards, office.now().date()
    if not office.readable:
        return cards.desk("reason.sheet")
    entries = sorted(
        (each for each in office.schedule.entries_on(day) if not each.void), key=lambda each: each.start
    )
    lines = [cards.desk("today.item", it=typed_appointment(entry)) for entry in entries]
    return (
        "\n".join([cards.desk("today.heading", day=day), *lines])
        if lines
        else cards.desk("today.none", day=day)
    )
