"""Carrying a decision out, all in the one transaction."""

import secrets
import time
from dataclasses import replace
from datetime import timedelta

from adapters.store.ledger import Operation, Stage, Told
from adapters.store.outbox import Kind
from bot.worker.case import Case
from bot.worker.referral import ask_approval, hand_over, notify
from domain import label
from domain.conversation import events
from domain.conversation.decision import Decision, Request
from domain.intent import Awaiting, Line
from domain.ledger import HOLD
from domain.messages import Outgoing, Template

SHEET_PATIENCE = timedelta(minutes=30)
_APPROVAL_PATIENCE = timedelta(days=3)
_OFFER_SECONDS = 4 * 3600


def carry_out(case: Case, decision: Decision, kind: Kind = Kind.REPLY, source: str | None = None) -> None:
    conversation = case.conversation
    had_slot = bool(case.state.draft and case.state.draft.slot)
    conversation.state = decision.state
    if not decision.state.choices:
        conversation.buttons = ()
    for record in decision.records:
        case.trace(record, decision.thread)
    if decision.withdraws and (operation := case.tx.operations.of(conversation.id)):
        case.close_operation(operation)
        if operation.stage == Stage.APPROVAL:
            case.notice("withdrawn", request=case.office.cards.request(operation.request.draft))
    if decision.stopped is not None:
        _consent(case, decision.stopped)
    if decision.handoff:
        hand_over(case, decision.handoff, decision.thread)
    for notice in decision.notices:
        notify(case, notice)
    _reply(case, decision, kind, source)
    _hold(case, decision, had_slot)
    case.tx.conversations.save(conversation)
    if decision.request:
        _record_intention(case, decision.request)


def _consent(case: Case, stopped: bool) -> None:
    for each in (*case.twins, case.conversation):
        each.stopped, each.reachable = stopped, not stopped
        case.tx.conversations.save(each)


def _reply(case: Case, decision: Decision, kind: Kind, source: str | None) -> None:
    if not decision.replies:
        return
    wording, state = case.wording, decision.state
    choices = state.choices if decision.asks else ()
    text, listed = wording.message(decision.replies, choices)
    buttons = tuple(map(wording.button, choices))
    if decision.asks:
        case.conversation.buttons = buttons
    message = Outgoing(case.conversation.address, text, buttons, listed, language=state.language)
    if kind is Kind.REMINDER:
        due = choices[0].appointment.due if choices[0].appointment else case.now
        values = {
            "clinic": case.office.clinic.identity.name,
            "day": wording.day(due),
            "time": wording.time(due),
        }
        message = replace(message, template=Template("reminder", values), valid_for=3600)
    elif decision.asks:
        offer = _OFFER_SECONDS if state.awaiting is Awaiting.CHOICE else None
        message = replace(message, ask_phone=state.awaiting is Awaiting.PHONE, valid_for=offer)
    case.send(kind, message, topic=decision.replies[-1].key, source=source)
    case.tx.conversations.add_line(case.conversation.id, case.now, Line("assistant", text))


def _hold(case: Case, decision: Decision, had_slot: bool) -> None:
    draft = decision.request.draft if decision.request else decision.state.draft
    if decision.hold and draft and draft.slot:
        for twin in case.twins:
            case.tx.holds.release(twin.id)
        until = draft.slot.arrival if decision.request else case.now + HOLD
        case.tx.holds.place(case.conversation.id, decision.hold, draft.treatments, case.now, until)
    elif had_slot and not (draft and draft.slot):
        case.tx.holds.release(case.conversation.id)


def _record_intention(case: Case, request: Request) -> None:
    draft = request.draft
    reference = (draft.appointment and draft.appointment.reference) or _new_reference(case)
    operation = Operation(
        case.conversation.id, request, reference, Stage.WAITING, time.time(), case.now + SHEET_PATIENCE
    )
    if not case.office.clinic.reception.approve_changes or draft.is_receptions_offer:
        case.tx.operations.add(operation)
        case.tx.after_commit.append(case.office.wake_scribe)
        return
    times = [draft.slot.arrival] if draft.slot else []
    times += [draft.appointment.due] if draft.appointment else []
    deadline = min(case.now + _APPROVAL_PATIENCE, *times)
    operation = case.tx.operations.add(
        replace(operation, stage=Stage.APPROVAL, told=Told.NOTED, deadline=deadline)
    )
    ask_approval(case, operation)
    carry_out(case, events.delayed(case.state, "approval", case.facts()))


def _new_reference(case: Case) -> str:
    while True:
        reference = "".join(secrets.choice(label.ALPHABET) for _ in range(label.REFERENCE_LENGTH))
        if not case.tx.bookings.get(reference) and not case.office.schedule.entries_marked(reference):
            return reference
