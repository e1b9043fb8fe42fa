"""Which number a conversation has proved. The latest proof wins, and none lasts through a long silence."""

from datetime import datetime

from adapters.store.conversations import Conversation
from adapters.store.store import Transaction
from bot.worker.tracing import trace
from domain.copying import replace
from domain.dialogue.events import Record
from domain.dialogue.state import Dialogue
from domain.people import proof_holds


def identify(tx: Transaction, conversation: Conversation, phone: str | None, now: datetime) -> bool:
    """Take in the number that a message proves, if any. True if the conversation had not proved it."""
    if not phone and conversation.phone and not proof_holds(conversation.state.heard_at, now):
        _unprove(tx, conversation, "six_months_of_silence", now)
    if not phone or phone == conversation.phone:
        return False
    for other in tx.conversations.of_phone(phone):
        if other.channel == conversation.channel:
            _unprove(tx, other, "proved_by_another_account", now)
        else:
            conversation.people = other.people or conversation.people
            conversation.links, conversation.stopped = other.links, other.stopped
    conversation.phone = phone
    for booking in tx.bookings.concerning(conversation.id, None, ()):
        if booking.phone == phone:  # typed then, proved now
            tx.bookings.save(replace(booking, verified=True))
    return True


def is_still_theirs(conversation: Conversation, now: datetime) -> bool:
    """Whether we may write first. An address that is the number itself needs no proof."""
    by_number = conversation.address.endswith(conversation.phone or "?")
    return by_number or proof_holds(conversation.state.heard_at, now)


def _unprove(tx: Transaction, conversation: Conversation, rule: str, now: datetime) -> None:
    """Nothing that names the number's appointments is left behind, not even a button."""
    old = conversation.state
    conversation.state = Dialogue(old.language, old.introduced, heard_at=old.heard_at)
    conversation.phone = conversation.typed_phone = None
    conversation.links, conversation.buttons = (), ()
    tx.conversations.save(conversation)
    for waiter in tx.waiting.of([conversation.id]):
        tx.waiting.remove(waiter)
    trace(tx, now, Record("unproved", rule), conversation.id)
