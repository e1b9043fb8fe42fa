"""Taking in a new read of the sheet: the ledger follows it, and reception hears what her edits touched."""

from collections.abc import Sequence

from adapters.store.store import Transaction
from bot.worker.chat import Chat
from bot.worker.posting import tell_reception
from bot.worker.runtime import Runtime
from bot.worker.tracing import trace
from domain.appointments import appointment_of
from domain.dialogue.events import Record
from domain.ledger import Booking, Standing, follow
from domain.ports import Surprise
from domain.schedule import Schedule


def adopt(runtime: Runtime, schedule: Schedule, tx: Transaction) -> None:
    """Runs on the store's thread, so no turn sees the new schedule with the old ledger."""
    runtime.schedule, runtime.readable = schedule, True
    for booking in tx.bookings.coming(runtime.now()):
        followed = follow(booking, schedule)
        if followed != booking:
            tx.bookings.save(followed)
            _report(Chat.of(runtime, tx, booking.conversation), booking, followed)


def report_surprises(runtime: Runtime, surprises: Sequence[Surprise], tx: Transaction) -> None:
    cards = runtime.cards
    for surprise in surprises:
        text = "" if cards.discreet or not surprise.text else f"« {cards.quote(surprise.text)} »"
        key = "edit.restored" if surprise.restored else "edit.retype"
        key = "edit.withdrawn" if surprise.withdrawn else key
        tell_reception(runtime, tx, cards.desk(key, where=surprise.where, text=text).strip())
        values = {"where": surprise.where, "restored": surprise.restored, "text": surprise.text}
        trace(tx, runtime.now(), Record("collision", "reception_wins", values))


def _report(chat: Chat, before: Booking, after: Booking) -> None:
    edit = "back" if after.standing is Standing.BOOKED else str(after.standing)
    if after.active and after.slot != before.slot:
        edit = "moved"
    values = {"reference": after.reference, "edit": edit, **after.slot._asdict()}
    chat.trace(Record("followed", "reception_wins", values))
    cards = chat.runtime.cards
    buttons = [cards.action("tell", after.reference)] if edit in ("moved", "lost") else []
    who = cards.who(chat.contact, after.name)
    chat.notice(
        f"edit.{edit}",
        *buttons,
        who=who,
        before=appointment_of(before, chat.runtime.schedule),
        after=after.slot,
    )
