"""Carrying a decision out, all in the one transaction."""

import secrets
import time
from dataclasses import replace
from datetime import timedelta

from adapters.store.ledger import Operation, Stage, Told
from adapters.store.outbox import Kind
from bot.worker.chat import Chat
from bot.worker.referral import ask_approval, hand_over, notify
from domain.cells import label
from domain.conversation import events
from domain.conversation.decision import Decision, Request
from domain.intent import Awaiting, Line
from domain.ledger import HOLD
from domain.messages import Outgoing, Template

SHEET_PATIENCE = timedelta(minutes=30)
_APPROVAL_PATIENCE = timedelta(days=3)
_OFFER_SECONDS = 4 * 3600


def carry_out(chat: Chat, decision: Decision, kind: Kind = Kind.REPLY, source: str | None = None) -> None:
    conversation = chat.conversation
    had_slot = bool(chat.state.draft and chat.state.draft.slot)
    conversation.state = decision.state
    if not decision.state.choices:
        conversation.buttons = ()
    for record in decision.records:
        chat.trace(record, decision.thread)
    if decision.withdraws and (operation := chat.tx.operations.of(conversation.id)):
        chat.close_operation(operation)
        if operation.stage == Stage.APPROVAL:
            chat.notice("withdrawn", request=chat.runtime.cards.request(operation.request.draft))
    if decision.stopped is not None:
        _consent(chat, decision.stopped)
    if decision.handoff:
        hand_over(chat, decision.handoff, decision.thread)
    for notice in decision.notices:
        notify(chat, notice)
    _reply(chat, decision, kind, source)
    _hold(chat, decision, had_slot)
    chat.tx.conversations.save(conversation)
    if decision.request:
        _record_intention(chat, decision.request)


def _consent(chat: Chat, stopped: bool) -> None:
    for each in (*chat.twins, chat.conversation):
        each.stopped, each.reachable = stopped, not stopped
        chat.tx.conversations.save(each)


def _reply(chat: Chat, decision: Decision, kind: Kind, source: str | None) -> None:
    if not decision.replies:
        return
    wording, state = chat.wording, decision.state
    choices = state.choices if decision.asks else ()
    text, listed = wording.message(decision.replies, choices)
    buttons = tuple(map(wording.button, choices))
    if decision.asks:
        chat.conversation.buttons = buttons
    message = Outgoing(chat.conversation.address, text, buttons, listed, language=state.language)
    if kind is Kind.REMINDER:
        due = choices[0].appointment.due if choices[0].appointment else chat.now
        values = {
            "clinic": chat.runtime.clinic.identity.name,
            "day": wording.day(due),
            "time": wording.time(due),
        }
        message = replace(message, template=Template("reminder", values), valid_for=3600)
    elif decision.asks:
        offer = _OFFER_SECONDS if state.awaiting is Awaiting.CHOICE else None
        message = replace(message, ask_phone=state.awaiting is Awaiting.PHONE, valid_for=offer)
    chat.send(kind, message, topic=decision.replies[-1].key, source=source)
    chat.tx.conversations.add_line(chat.conversation.id, chat.now, Line("assistant", text))


def _hold(chat: Chat, decision: Decision, had_slot: bool) -> None:
    draft = decision.request.draft if decision.request else decision.state.draft
    if decision.hold and draft and draft.slot:
        for twin in chat.twins:
            chat.tx.holds.release(twin.id)
        until = draft.slot.arrival if decision.request else chat.now + HOLD
        chat.tx.holds.place(chat.conversation.id, decision.hold, draft.treatments, chat.now, until)
    elif had_slot and not (draft and draft.slot):
        chat.tx.holds.release(chat.conversation.id)


def _record_intention(chat: Chat, request: Request) -> None:
    draft = request.draft
    reference = (draft.appointment and draft.appointment.reference) or _new_reference(chat)
    operation = Operation(
        chat.conversation.id, request, reference, Stage.WAITING, time.time(), chat.now + SHEET_PATIENCE
    )
    if not chat.runtime.clinic.reception.approve_changes or draft.is_receptions_offer:
        chat.tx.operations.add(operation)
        chat.tx.after_commit.append(chat.runtime.wake_sheet_writer)
        return
    times = [draft.slot.arrival] if draft.slot else []
    times += [draft.appointment.due] if draft.appointment else []
    deadline = min(chat.now + _APPROVAL_PATIENCE, *times)
    operation = chat.tx.operations.add(
        replace(operation, stage=Stage.APPROVAL, told=Told.NOTED, deadline=deadline)
    )
    ask_approval(chat, operation)
    carry_out(chat, events.delayed(chat.state, "approval", chat.facts()))


def _new_reference(chat: Chat) -> str:
    while True:
        reference = "".join(secrets.choice(label.ALPHABET) for _ in range(label.REFERENCE_LENGTH))
        if not chat.tx.bookings.get(reference) and not chat.runtime.schedule.entries_marked(reference):
            return reference
