"""Taking in a new read of the sheet: the ledger follows it, and reception hears what her edits touched."""

from collections.abc import Sequence
from datetime import timedelta

from adapters.store.store import Transaction
from bot.worker import absence_cards, displacing
from bot.worker.chat import Chat
from bot.worker.posting import tell_reception
from bot.worker.runtime import Runtime
from bot.worker.tracing import trace
from domain.appointments import appointment_of
from domain.copying import replace
from domain.dialogue.events import Record
from domain.handoff import next_nudge
from domain.ledger import Booking, Edited, Standing, edit_of, follow, left_behind, untold_after
from domain.ports import Surprise
from domain.schedule import Schedule


def adopt(runtime: Runtime, schedule: Schedule, tx: Transaction) -> None:
    """Runs on the store's thread, so no turn sees the new schedule with the old ledger."""
    before, runtime.schedule, runtime.readable = runtime.schedule, schedule, True
    displacing.follow_closures(runtime, tx)
    for booking in tx.bookings.coming(runtime.now()):
        if (followed := follow(booking, schedule)) != booking:
            _report(Chat.of(runtime, tx, booking.conversation), booking, followed)
    for absence in sorted(displacing.follow_patients(runtime, tx, before)):
        absence_cards.show(runtime, tx, absence)


def report_surprises(runtime: Runtime, surprises: Sequence[Surprise], tx: Transaction) -> None:
    cards = runtime.cards
    for surprise in surprises:
        text = "" if cards.discreet or not surprise.text else f"« {cards.quote(surprise.text)} »"
        key = "edit.restored" if surprise.restored else "edit.retype"
        key = "edit.withdrawn" if surprise.withdrawn else key
        tell_reception(runtime, tx, cards.desk(key, where=surprise.where, text=text).strip())
        values = {"where": surprise.where, "restored": surprise.restored, "text": surprise.text}
        trace(tx, runtime.now(), Record("collision", "reception_wins", values))


def alert(chat: Chat, booking: Booking, prefix: str = "") -> None:
    """For an edit that the patient has yet to hear of."""
    assert booking.untold
    cards, schedule, edit = chat.runtime.cards, chat.runtime.schedule, edit_of(booking)
    was = replace(appointment_of(booking, schedule), **booking.untold.slot._asdict())
    was = replace(was, practitioner=None) if was.room != booking.slot.room else was
    who = cards.who(chat.contact, booking.name)
    lines = [cards.desk(f"edit.{edit}", who=who, before=was, after=booking.slot), cards.desk("edit.untold")]
    if not booking.active and (marks := left_behind(booking, schedule)):
        lines.append(cards.desk("edit.marks_left", where=", ".join(str(cell.place) for cell in marks)))
    buttons = [cards.action(action, booking.reference) for action in ("tell", "knows")]
    tell_reception(chat.runtime, chat.tx, prefix + " ".join(lines), buttons, about=booking.conversation)


def nudge(runtime: Runtime, tx: Transaction) -> None:
    now = runtime.now()
    for booking in tx.bookings.untold(now):
        if (untold := booking.untold) and untold.nudge_at <= now:
            tx.bookings.save(replace(booking, untold=replace(untold, nudge_at=next_nudge(untold.since, now))))
            chat = Chat.of(runtime, tx, booking.conversation)
            alert(chat, booking, "⏰ ")
            chat.trace(Record("raised_again", "untold", {"reference": booking.reference}))


def _report(chat: Chat, before: Booking, after: Booking) -> None:
    patience = timedelta(minutes=chat.runtime.clinic.reception.nudge_minutes)
    it = appointment_of(after, chat.runtime.schedule)
    # An absence has one card for all its patients, so their cells closing or opening raises no other.
    in_place = before.active and after.active and after.slot == before.slot and not before.untold
    on_a_card = in_place and (chat.facts().displaces(it) or displacing.is_listed(chat.tx, it))
    if not on_a_card:
        as_known = replace(before, standing=Standing.BOOKED) if displacing.is_listed(chat.tx, it) else before
        after = replace(after, untold=untold_after(as_known, after, chat.now, patience))
    chat.tx.bookings.save(after)
    edit = "back" if after.standing is Standing.BOOKED else str(after.standing)
    edit = Edited.MOVED if after.active and after.slot != before.slot else edit
    values = {"reference": after.reference, "edit": edit, **after.slot._asdict()}
    chat.trace(Record("followed", "reception_wins", values))
    if after.untold:
        alert(chat, after)
    elif not on_a_card:
        chat.notice("edit.as_known", who=chat.runtime.cards.who(chat.contact, after.name), it=it)
