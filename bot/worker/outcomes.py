"""How an agreed change ends: confirmed, delayed or given up."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from adapters.store.ledger import Operation, Stage, Told
from adapters.store.store import Transaction
from bot.worker.chat import Chat
from bot.worker.effects import carry_out
from bot.worker.runtime import Runtime
from domain.conversation import events
from domain.conversation.decision import Record
from domain.handoff import Reason
from domain.ledger import Booking, Standing, follow
from domain.planning.rules import Refusal
from domain.schedule import Entry, Schedule
from domain.slot import Slot

_SILENCE_SECONDS = 8  # the longest that a yes goes unanswered


def enter(chat: Chat, operation: Operation, schedule: Schedule) -> None:
    """The ledger and the audit trail take the change that the sheet now shows."""
    request, reference, tx = operation.request, operation.reference, chat.tx
    draft, old = request.draft, request.draft.appointment
    values: dict[str, object] = {"treatment": draft.treatments, "name": draft.name, "phone": request.phone}
    if slot := draft.slot:
        cell = min(edit.start for edit in operation.edits if edit.after)
        owner = (reference, chat.conversation.id, request.phone, request.verified, draft.name)
        agreed = Booking(*owner, draft.treatments, slot, cell, chat.now.date())
        # Where she has moved it already, `confirm` says so. Any other edit is left for `adopt` to report.
        tx.bookings.put(replace(follow(agreed, schedule), standing=Standing.BOOKED))
        values |= slot._asdict()
    elif booking := tx.bookings.get(reference):
        tx.bookings.save(replace(booking, standing=Standing.CANCELLED))
    if old:
        before = {"room": old.room, "arrival": old.arrival, "start": old.start, "end": old.end}
        values |= {"from": before} if slot else before
    cells = [
        {"cell": str(edit.place), "before": edit.before, "after": edit.after} for edit in operation.edits
    ]
    values |= {"reference": reference, "cells": cells, "approved_by": operation.approver or None}
    chat.trace(Record(events.DONE[draft.goal], "rechecked_on_fresh_read", values), draft.id)
    chat.close_operation(operation)
    tx.after_commit.append(chat.runtime.metrics.changes.labels(events.DONE[draft.goal]).inc)


def confirm(chat: Chat, operation: Operation) -> None:
    booking, agreed = chat.tx.bookings.get(operation.reference), operation.request.draft.slot
    if agreed and booking and booking.slot != agreed:
        _tell_of_her_move(chat, booking, agreed)
        return
    carry_out(chat, events.written(chat.state, operation.request, operation.reference, chat.facts()))
    if operation.told == Told.HANDED_OVER and not chat.runtime.clinic.reception.notices:
        # She has a card that asks her to see to it, and must not book it a second time.
        draft = operation.request.draft
        chat.notice(events.DONE[draft.goal], draft=draft, slot=draft.slot)


def _tell_of_her_move(chat: Chat, booking: Booking, agreed: Slot) -> None:
    """She moved our write before we could confirm it. Her place stands; other times are offered."""
    values = {"reference": booking.reference, "edit": "moved", **booking.slot._asdict()}
    chat.trace(Record("followed", "reception_wins", values))
    who = chat.runtime.cards.who(chat.conversation, booking.name)
    chat.notice("edit.carried", who=who, before=agreed, after=booking.slot)
    carry_out(chat, events.told_of_edit(chat.state, booking, chat.facts()))


def give_up(chat: Chat, operation: Operation, why: Refusal | Reason) -> None:
    chat.close_operation(operation)
    carry_out(chat, events.not_written(chat.state, operation.request, why, chat.facts()))


def leave_strays(chat: Chat, operation: Operation, entries: Sequence[Entry]) -> None:
    places = ", ".join(str(entry.cells[0].place) for entry in entries)
    chat.notice(
        "edit.stray",
        who=chat.runtime.cards.who(chat.conversation, operation.request.draft.name),
        where=places,
    )
    give_up(chat, operation, Reason.COLLISION)


def is_late(operation: Operation, now: datetime) -> bool:
    silent = operation.told == Told.NOTHING and time.time() - operation.queued > _SILENCE_SECONDS
    return silent or (now >= operation.deadline and operation.told != Told.HANDED_OVER)


def tell_delays(runtime: Runtime, sheet_failed: bool, tx: Transaction) -> None:
    """Tell those who wait that their request is noted, and hand over any that has waited too long."""
    now = runtime.now()
    for operation in tx.operations.open():
        if not sheet_failed and not is_late(operation, now):
            continue
        if now >= operation.deadline and operation.told != Told.HANDED_OVER:
            _hand_over(Chat.of(runtime, tx, operation.conversation), operation)
        elif operation.told == Told.NOTHING:
            chat = Chat.of(runtime, tx, operation.conversation)
            tx.operations.save(replace(operation, told=Told.NOTED))
            carry_out(chat, events.delayed(chat.state, "sheet", chat.facts()))
            chat.wake_patient()


def _hand_over(chat: Chat, operation: Operation) -> None:
    if operation.stage != Stage.WRITING:
        give_up(chat, operation, Reason.NOT_APPROVED if operation.stage == Stage.APPROVAL else Reason.SHEET)
        return
    # It may be on the sheet, so it is kept until the sheet can say.
    chat.tx.operations.save(replace(operation, told=Told.HANDED_OVER))
    carry_out(chat, events.not_written(chat.state, operation.request, Reason.SHEET, chat.facts()))
    chat.wake_patient()
