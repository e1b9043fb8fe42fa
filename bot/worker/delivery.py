"""What becomes of a letter: the channel's window, marks, failures, and receipts that come later."""

import time

from adapters.store.conversations import Conversation
from adapters.store.outbox import Kind, Letter, Status
from adapters.store.store import Transaction
from bot.worker import displacing
from bot.worker.chat import Chat
from bot.worker.posting import post
from bot.worker.runtime import Runtime
from domain.copying import replace
from domain.dialogue.events import Record
from domain.errors import Undeliverable, Unreachable, WindowClosed
from domain.messages import DESK, RECEPTION, Delivery, Outgoing, Receipt, Template, Traits
from domain.times.elapsed import after

_FAILURES = {
    Delivery.FAILED: Undeliverable,
    Delivery.RETRY: Undeliverable,
    Delivery.CONTENT_REFUSED: Undeliverable,
    Delivery.UNREACHABLE: Unreachable,
    Delivery.WINDOW_CLOSED: WindowClosed,
}
_MOST_TRIES = 5  # of a message that the service accepts and then fails to deliver


def ready(runtime: Runtime, tx: Transaction, letter: Letter, traits: Traits) -> Outgoing | None:
    """The letter as it should go now. None if it is held or dropped instead."""
    message = letter.message
    assert message, "a letter keeps its message for as long as it is in a lane"
    unasked = letter.kind == Kind.REMINDER or message.invitation is not None
    if letter.channel == DESK or not (traits.window or unasked):
        return message
    conversation = tx.conversations.get(letter.conversation or 0)
    assert conversation
    message = replace(message, address=conversation.address)
    if unasked and conversation.stopped:
        _rest(tx, letter, Status.DROPPED)
    elif _window_open(runtime, conversation, traits):
        if letter.kind != Kind.REOPEN:
            return replace(message, template=None)
        _rest(tx, letter, Status.DROPPED)
    elif message.template:
        return message
    elif letter.kind == Kind.ASIDE:
        _rest(tx, letter, Status.DROPPED)
    else:
        _hold(Chat(runtime, tx, conversation), letter)
    return None


def sent(runtime: Runtime, tx: Transaction, letter: Letter, ref: str) -> None:
    letter.ref = ref
    _rest(tx, letter, Status.SENT)
    if letter.kind == Kind.RELAY and letter.source:
        post(runtime, tx, DESK, Kind.NOTICE, Outgoing(RECEPTION, mark=letter.source))


def failed(runtime: Runtime, tx: Transaction, letter: Letter, error: Exception) -> None:
    if letter.channel == DESK:
        _send_words_alone(runtime, tx, letter)
        _rest(tx, letter, Status.FAILED)
        return
    chat = Chat.of(runtime, tx, letter.conversation or 0)
    conversation, traits = chat.conversation, runtime.channels[letter.channel].traits
    was_free_text = letter.kind != Kind.REOPEN and (
        letter.kind != Kind.REMINDER or _window_open(runtime, conversation, traits)
    )
    if isinstance(error, WindowClosed) and was_free_text and letter.message and letter.attempts < _MOST_TRIES:
        # The service knows the window better than we do, unless the patient has written since.
        if conversation.heard_at and conversation.heard_at <= letter.at:
            conversation.heard_at = None
            tx.conversations.save(conversation)
        tx.outbox.requeue(letter)
        return
    _rest(tx, letter, Status.FAILED)
    template = letter.message.template if letter.message and letter.kind == Kind.REOPEN else None
    if template and template.purpose != "reopen" and not isinstance(error, Unreachable):
        _invite(chat)  # its own template is missing, or not approved yet
        return
    cause = str(error) or type(error).__name__
    if isinstance(error, Unreachable):
        conversation.reachable, cause = False, runtime.cards.desk("delivery.unreachable")
        tx.conversations.save(conversation)
    chat.trace(Record("undelivered", type(error).__name__, {"kind": letter.kind, "topic": letter.topic}))
    if letter.kind != Kind.ASIDE:
        displacing.message_failed(tx, conversation.phone)
        key = "delivery.reminder" if letter.kind == Kind.REMINDER else "delivery.failed"
        chat.notice(key, cause=cause, reply_to=letter.source if letter.kind == Kind.RELAY else None)


def step_aside(runtime: Runtime, tx: Transaction, letter: Letter) -> bool:
    """A file that another service is slow to give up must not hold up the whole group."""
    if letter.lane != DESK or not (letter.message and letter.message.media) or letter.attempts < 3:
        return False
    _send_words_alone(runtime, tx, letter)
    letter.lane = f"{DESK}:{letter.id}"
    tx.outbox.note(letter)
    return True


def receive(runtime: Runtime, tx: Transaction, receipt: Receipt) -> None:
    """A status only moves forward, and only for the attempt that it is about."""
    letter = tx.outbox.get(receipt.outgoing)
    if (
        not letter
        or letter.channel not in runtime.channels
        or letter.status not in (Status.SENDING, Status.SENT)
    ):
        return
    # While an attempt is under way, the ref on record is that of the one before it.
    if receipt.ref and letter.ref and (receipt.ref == letter.ref) == (letter.status == Status.SENDING):
        return
    if receipt.delivery in _FAILURES:
        letter.ref = receipt.ref or letter.ref
        if not _try_again(runtime, tx, letter, receipt.delivery):
            failed(runtime, tx, letter, _FAILURES[receipt.delivery](receipt.cause))
        return
    if letter.status == Status.SENDING:
        tx.outbox.touched.add(letter.lane or "")
        sent(runtime, tx, letter, receipt.ref)
    if receipt.delivery is Delivery.DELIVERED:
        _rest(tx, letter, Status.DELIVERED)


def _try_again(runtime: Runtime, tx: Transaction, letter: Letter, failure: Delivery) -> bool:
    message = letter.message
    if not message or letter.attempts >= _MOST_TRIES:
        return False
    # Sent again after a later message, a question would seem to be the open one.
    if letter.question and letter.question != tx.outbox.last_question(letter.conversation or 0, time.time()):
        return False
    if failure is Delivery.CONTENT_REFUSED and message.buttons and not message.numbered:
        letter.message = replace(message, numbered=True)
        tx.outbox.requeue(letter)
    elif failure is Delivery.RETRY:
        tx.outbox.requeue(letter, not_before=time.time() + 2**letter.attempts if runtime.live else 0)
    else:
        return False
    return True


def _window_open(runtime: Runtime, conversation: Conversation, traits: Traits) -> bool:
    heard_at, zone = conversation.heard_at, runtime.clinic.identity.timezone
    return not traits.window or (
        heard_at is not None and runtime.now() < after(heard_at, traits.window, zone)
    )


def _hold(chat: Chat, letter: Letter) -> None:
    """It waits for the patient's next message, which one template invites."""
    own = letter.message.invitation if letter.message else None
    if (own or not chat.tx.outbox.held(chat.conversation.id)) and chat.conversation.reachable:
        _invite(chat, own)
    _rest(chat.tx, letter, Status.HELD)
    if not own:
        chat.notice("delivery.held", reply_to=letter.source if letter.kind == Kind.RELAY else None)


def _invite(chat: Chat, template: Template | None = None) -> None:
    template = template or Template("reopen", {"clinic": chat.runtime.clinic.identity.name})
    invitation = Outgoing(chat.conversation.address, template=template, language=chat.dialogue.language)
    chat.send(Kind.REOPEN, invitation)


def _send_words_alone(runtime: Runtime, tx: Transaction, letter: Letter) -> None:
    if letter.lane == DESK and letter.message and letter.message.media:
        text = f"{letter.message.text}\n{runtime.cards.desk('file_missing')}"
        words = replace(letter.message, text=text, media=None)
        post(runtime, tx, DESK, Kind.CARD, words, conversation=letter.conversation, priority=letter.priority)


def _rest(tx: Transaction, letter: Letter, status: Status) -> None:
    letter.lane, letter.status = None, status
    if letter.channel == DESK:
        # Cards and lists name other patients, and are never sent twice, so they are not kept.
        letter.message = None
        tx.outbox.save(letter)
    else:
        tx.outbox.note(letter)
