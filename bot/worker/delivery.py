"""What becomes of a letter: the channel's window, marks, failures, and receipts that come later."""

from dataclasses import replace

from adapters.store.conversations import Conversation
from adapters.store.outbox import Kind, Letter, Status
from adapters.store.store import Transaction
from bot.worker.case import Case
from bot.worker.office import Office
from bot.worker.posting import post
from domain.conversation.decision import Record
from domain.errors import Undeliverable, Unreachable, WindowClosed
from domain.messages import DESK, RECEPTION, Delivery, Outgoing, Receipt, Template, Traits

_FAILURES = {
    Delivery.FAILED: Undeliverable,
    Delivery.UNREACHABLE: Unreachable,
    Delivery.WINDOW_CLOSED: WindowClosed,
}
_MOST_WINDOW_TRIES = 5


def ready(office: Office, tx: Transaction, letter: Letter, traits: Traits) -> Outgoing | None:
    """The letter as it should go now. None if it is held or dropped instead."""
    message = letter.message
    assert message, "a letter keeps its message for as long as it is in a lane"
    if letter.channel == DESK or not (traits.window or letter.kind == Kind.REMINDER):
        return message
    conversation = tx.conversations.get(letter.conversation or 0)
    assert conversation
    message = replace(message, address=conversation.address)
    if letter.kind == Kind.REMINDER and conversation.stopped:
        _rest(tx, letter, Status.DROPPED)
    elif _window_open(office, conversation, traits):
        if letter.kind != Kind.REOPEN:
            return replace(message, template=None)
        _rest(tx, letter, Status.DROPPED)
    elif message.template:
        return message
    elif letter.kind == Kind.ASIDE:
        _rest(tx, letter, Status.DROPPED)
    else:
        _hold(Case(office, tx, conversation), letter)
    return None


def sent(office: Office, tx: Transaction, letter: Letter, ref: str) -> None:
    letter.ref = ref
    _rest(tx, letter, Status.SENT)
    if letter.kind == Kind.RELAY and letter.source:
        post(office, tx, DESK, Kind.NOTICE, Outgoing(RECEPTION, mark=letter.source))


def failed(office: Office, tx: Transaction, letter: Letter, error: Exception) -> None:
    if letter.channel == DESK:
        _send_words_alone(office, tx, letter)
        _rest(tx, letter, Status.FAILED)
        return
    case = Case.of(office, tx, letter.conversation or 0)
    conversation, traits = case.conversation, office.channels[letter.channel].traits
    was_free_text = letter.kind != Kind.REOPEN and (
        letter.kind != Kind.REMINDER or _window_open(office, conversation, traits)
    )
    if (
        isinstance(error, WindowClosed)
        and was_free_text
        and letter.message
        and letter.attempts < _MOST_WINDOW_TRIES
    ):
        # The service knows the window better than we do, unless the patient has written since.
        if conversation.heard_at and conversation.heard_at <= letter.at:
            conversation.heard_at = None
            tx.conversations.save(conversation)
        tx.outbox.requeue(letter)
        return
    _rest(tx, letter, Status.FAILED)
    cause = str(error) or type(error).__name__
    if isinstance(error, Unreachable):
        conversation.reachable, cause = False, office.cards.desk("delivery.unreachable")
        tx.conversations.save(conversation)
    case.trace(Record("undelivered", type(error).__name__, {"kind": letter.kind, "topic": letter.topic}))
    if letter.kind != Kind.ASIDE:
        key = "delivery.reminder" if letter.kind == Kind.REMINDER else "delivery.failed"
        case.notice(key, cause=cause, reply_to=letter.source if letter.kind == Kind.RELAY else None)


def step_aside(office: Office, tx: Transaction, letter: Letter) -> bool:
    """A file that another service is slow to give up must not hold up the whole group."""
    if letter.lane != DESK or not (letter.message and letter.message.media) or letter.attempts < 3:
        return False
    _send_words_alone(office, tx, letter)
    letter.lane = f"{DESK}:{letter.id}"
    tx.outbox.note(letter)
    return True


def receive(office: Office, tx: Transaction, receipt: Receipt) -> None:
    """A status only moves forward, and only for the attempt that it is about."""
    letter = tx.outbox.get(receipt.outgoing)
    if (
        not letter
        or letter.channel not in office.channels
        or letter.status not in (Status.SENDING, Status.SENT)
    ):
        return
    # While an attempt is under way, the ref on record is that of the one before it.
    if receipt.ref and letter.ref and (receipt.ref == letter.ref) == (letter.status == Status.SENDING):
        return
    if receipt.delivery in _FAILURES:
        letter.ref = receipt.ref or letter.ref
        failed(office, tx, letter, _FAILURES[receipt.delivery](receipt.cause))
        return
    if letter.status == Status.SENDING:
        tx.outbox.touched.add(letter.lane or "")
        sent(office, tx, letter, receipt.ref)
    if receipt.delivery is Delivery.DELIVERED:
        _rest(tx, letter, Status.DELIVERED)


def _window_open(office: Office, conversation: Conversation, traits: Traits) -> bool:
    heard_at = conversation.heard_at
    return not traits.window or (heard_at is not None and office.now() - heard_at < traits.window)


def _hold(case: Case, letter: Letter) -> None:
    """It waits for the patient's next message, which one template invites."""
    if not case.tx.outbox.held(case.conversation.id) and case.conversation.reachable:
        template = Template("reopen", {"clinic": case.office.clinic.identity.name})
        case.send(
            Kind.REOPEN, Outgoing(case.conversation.address, template=template, language=case.state.language)
        )
    _rest(case.tx, letter, Status.HELD)
    case.notice("delivery.held", reply_to=letter.source if letter.kind == Kind.RELAY else None)


def _send_words_alone(office: Office, tx: Transaction, letter: Letter) -> None:
    if letter.lane == DESK and letter.message and letter.message.media:
        text = f"{letter.message.text}\n{office.cards.desk('file_missing')}"
        words = replace(letter.message, text=text, media=None)
        post(office, tx, DESK, Kind.CARD, words, conversation=letter.conversation, priority=letter.priority)


def _rest(tx: Transaction, letter: Letter, status: Status) -> None:
    letter.lane, letter.status = None, status
    if letter.channel == DESK:
        # Cards and lists name other patients, and are never sent twice, so they are not kept.
        letter.message = None
        tx.outbox.save(letter)
    else:
        tx.outbox.note(letter)
