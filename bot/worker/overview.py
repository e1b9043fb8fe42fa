"""The lists behind `/open` and `/today`."""

from datetime import datetime, time, timedelta

from adapters.store.ledger import Stage
from adapters.store.store import Transaction
from bot.worker import absence_cards
from bot.worker.chat import Chat
from bot.worker.runtime import Runtime
from domain.appointments import Appointment, appointment_of, is_block, typed_appointment
from domain.ledger import locate
from domain.messages import Button
from domain.people import Contact

_MOST_BUTTONS = 10


def minutes_since(moment: datetime, now: datetime) -> int:
    return max(0, int((now - moment).total_seconds() // 60))


def waiting(runtime: Runtime, tx: Transaction) -> tuple[str, list[Button]]:
    cards, now, lines = runtime.cards, runtime.now(), []
    for handoff in tx.handoffs.open():
        lines.append(
            cards.desk(
                "open.taken"
                if not handoff.waiting_since
                else "open.owed"
                if handoff.taken_by
                else "open.waiting",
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
    buttons = []
    for absence in absence_cards.open_absences(tx):
        lines.append(
            "• " + absence_cards.heading(runtime, absence, tx.displaced.of(absence.id)).replace("\n", " · ")
        )
        buttons.append(cards.action("absence", absence.id, absence=absence))
    for booking in tx.bookings.untold(now):
        assert booking.untold
        who = cards.who(Contact(booking.phone or None), booking.name)
        waited = minutes_since(booking.untold.since, now)
        lines.append(cards.desk("open.untold", who=who, was=booking.untold.slot, waited=waited))
        buttons.append(cards.action("edit", booking.reference, name=booking.name))
    text = "\n".join([cards.desk("open.heading"), *lines]) if lines else cards.desk("open.none")
    return text, buttons[:_MOST_BUTTONS]


def today(runtime: Runtime, tx: Transaction) -> str:
    cards, schedule, day = runtime.cards, runtime.schedule, runtime.now().date()
    if not runtime.readable:
        return cards.desk("reason.sheet")
    midnight = datetime.combine(day, time())
    bookings = (each for each in tx.bookings.coming(midnight, midnight + timedelta(1)) if each.active)
    ours = {locate(each, schedule): appointment_of(each, schedule) for each in bookings}
    entries = sorted((each for each in schedule.entries_on(day) if not each.void), key=lambda e: e.start)
    patients = [ours.get(e) or typed_appointment(e, schedule) for e in entries if not is_block(e)]
    off = [row.appointment for row in tx.displaced.at() if row.off and row.sure]

    def line(it: Appointment) -> str:
        parts = [cards.time(it.start) + (cards.desk("today.arrival", it=it) if it.due != it.start else "")]
        parts += [it.room, it.name or cards.desk("unknown_name")]
        parts += [cards.names(it.treatments)] if it.treatments and not cards.discreet else []
        return "• " + " · ".join(parts + ([cards.desk("today.displaced")] if it in off else []))

    lines = [cards.desk("today.heading" if patients else "today.none", day=day)]
    lines += map(line, sorted(patients, key=lambda it: it.start))
    if blocks := [cards.desk("today.block", it=each) for each in entries if is_block(each)]:
        lines += ["", cards.desk("today.blocks"), *blocks]
    return "\n".join(lines)
