"""Storing what the dialogue decided, all in the one transaction."""

import secrets
import time
from datetime import timedelta

from adapters.store.ledger import Operation, Stage, Told
from adapters.store.outbox import Kind
from bot.worker import displacing, to_reception
from bot.worker.calendars import with_calendar
from bot.worker.chat import Chat
from domain.cells import label
from domain.copying import replace
from domain.dialogue import events as e
from domain.dialogue.commands import Command, Delayed
from domain.dialogue.handle import handle
from domain.dialogue.requests import Agreement
from domain.intent import Awaiting, Line
from domain.ledger import HOLD, PROMISE
from domain.messages import Outgoing, Template

SHEET_PATIENCE = timedelta(minutes=30)
_APPROVAL_PATIENCE = timedelta(days=3)
_OFFER_SECONDS = 4 * 3600


def apply(chat: Chat, command: Command, kind: Kind = Kind.REPLY, source: str | None = None) -> None:
    """Something that happened between the patient's messages."""
    store(chat, handle(chat.dialogue, [command], chat.facts()), kind, source)


def store(chat: Chat, decision: e.Decision, kind: Kind = Kind.REPLY, source: str | None = None) -> None:
    conversation = chat.conversation
    conversation.state = decision.dialogue
    if not decision.dialogue.options:
        conversation.buttons = ()
    for event in decision.events:
        match event:
            case e.Record():
                chat.trace(event)
            case e.Said():
                _send(chat, event, kind, source)
            case e.ContactChanged(contact):
                chat.keep(contact)
            case e.CourseKept(course):
                chat.tx.courses.put(course)
            case e.Held():
                _hold(chat, event)
            case e.Promised():
                promise(chat, event)
            case e.Released():
                chat.tx.holds.release(conversation.id)
            case e.Joined(waiter) if waiter.id:  # already on the list, with a changed wish
                chat.tx.waiting.save(waiter)
            case e.Joined(waiter):
                chat.tx.waiting.add(waiter)
            case e.LeftList(waiter):
                chat.tx.waiting.remove(waiter)
            case e.Withdrew():
                _withdraw(chat)
            case e.TookBack(said):
                to_reception.take_back(chat, said)
            case e.HandedOver() | e.Done() | e.Reported():
                to_reception.tell(chat, event)
    chat.tx.conversations.save(conversation)
    for event in decision.events:
        if isinstance(event, e.Agreed):
            _record_intention(chat, event.agreement)


def _send(chat: Chat, said: e.Said, kind: Kind, source: str | None) -> None:
    wording, question = chat.wording, said.question
    options = question.options if question else ()
    text, listed = wording.message(said.phrases, options)
    buttons = tuple(map(wording.button, options))
    message = Outgoing(chat.conversation.address, text, buttons, listed, language=wording.language)
    if question:
        chat.conversation.buttons, awaiting = buttons, chat.dialogue.awaiting
        offer = _OFFER_SECONDS if awaiting is Awaiting.CHOICE else None
        message = replace(message, ask_phone=awaiting is Awaiting.PHONE, valid_for=offer)
    if said.occasion:
        (purpose, at), clinic = said.occasion, chat.runtime.clinic.identity.name
        template = Template(purpose, {"clinic": clinic, "day": wording.day(at), "time": wording.time(at)})
        if purpose == "reminder":  # the one template that says all that its text does
            message = replace(message, template=template, valid_for=3600)
        else:
            message = replace(message, invitation=template)
    message = with_calendar(chat, said, message)
    chat.send(
        kind, message, topic=said.phrases[-1].key, question=question.id if question else "", source=source
    )
    for appointment in said.warns_of:
        displacing.warned(chat.tx, appointment)
    chat.tx.conversations.add_line(chat.conversation.id, chat.now, Line("assistant", text))


def _hold(chat: Chat, held: e.Held) -> None:
    placement, offer = held.placement or held.request.placement, held.request.from_list
    assert placement
    for other in chat.other_channels:
        chat.tx.holds.release(other.id)
    until = chat.now if held.placement else placement.slot.arrival if held.agreed else chat.now + HOLD
    until = max(until, offer.until) if offer else until
    chat.tx.holds.place(
        chat.conversation.id,
        held.cells,
        held.request.treatments,
        chat.now,
        until,
        placement.practitioner,
        held.beside,
    )


def promise(chat: Chat, promised: e.Promised) -> None:
    for other in chat.other_channels:
        chat.tx.holds.release(other.id)
    chat.tx.holds.promise(chat.conversation.id, promised.cells, chat.now, chat.now + PROMISE)


def _withdraw(chat: Chat) -> None:
    if operation := chat.tx.operations.of(chat.conversation.id):
        chat.close_operation(operation)
        if operation.stage == Stage.APPROVAL:
            chat.notice("withdrawn", request=operation.agreement.whole)


def _record_intention(chat: Chat, agreement: Agreement) -> None:
    request, old, reference = agreement.whole, agreement.whole.appointment, reference_for(chat, agreement)
    operation = Operation(
        chat.conversation.id, agreement, reference, Stage.WAITING, time.time(), chat.now + SHEET_PATIENCE
    )
    if not chat.runtime.clinic.reception.approve_changes or request.is_receptions_offer:
        chat.tx.operations.add(operation)
        chat.tx.after_commit.append(chat.runtime.wake_sheet_writer)
        return
    times = [request.slot.arrival] if request.slot else []
    deadline = min(chat.now + _APPROVAL_PATIENCE, *times, *([old.due] if old else []))
    operation = chat.tx.operations.add(
        replace(operation, stage=Stage.APPROVAL, told=Told.NOTED, deadline=deadline)
    )
    to_reception.ask_approval(chat, operation)
    apply(chat, Delayed("approval"))


def reference_for(chat: Chat, agreement: Agreement) -> str:
    if (old := agreement.request.appointment) and old.reference:
        return old.reference
    while True:
        reference = "".join(secrets.choice(label.ALPHABET) for _ in range(label.REFERENCE_LENGTH))
        if not chat.tx.bookings.get(reference) and not chat.runtime.schedule.entries_marked(reference):
            return reference
