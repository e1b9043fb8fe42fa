"""How an agreed change ends: confirmed, delayed or given up."""

import time
from collections.abc import Sequence
from copy import deepcopy
from datetime import datetime

from adapters.store.ledger import Operation, Stage, Told
from adapters.store.outbox import Kind
from adapters.store.store import Transaction
from bot.worker import displacing
from bot.worker.chat import Chat
from bot.worker.effects import SHEET_PATIENCE, apply, reference_for
from bot.worker.runtime import Runtime
from bot.worker.to_reception import announce
from domain.absences.absence import Step
from domain.appointments import Appointment, appointment_of
from domain.copying import replace
from domain.dialogue import batches
from domain.dialogue.commands import ChangedElsewhere, Delayed, NotWritten, TellOfEdit, Written
from domain.dialogue.events import Record
from domain.dialogue.news import DONE
from domain.dialogue.requests import Book, Move
from domain.handoff import Reason, reason_for
from domain.ledger import Booking, Standing, follow
from domain.planning.rules import Refusal
from domain.planning.visit import Placement
from domain.schedule import Entry, Schedule
from domain.slot import Slot

_SILENCE_SECONDS = 8  # the longest that a yes goes unanswered


def enter(chat: Chat, operation: Operation, schedule: Schedule) -> None:
    """The ledger and the audit trail take the change that the sheet now shows."""
    agreement, reference, tx = operation.agreement, operation.reference, chat.tx
    request, old, earlier = agreement.request, agreement.request.appointment, tx.bookings.get(reference)
    values: dict[str, object] = {
        "treatment": request.treatments,
        "name": request.name,
        "phone": agreement.phone,
    }
    if (placement := request.placement) and (slot := placement.slot):
        cell = min(edit.start for edit in operation.edits if edit.after)
        owner = (reference, chat.conversation.id, agreement.phone, agreement.verified, request.name)
        agreed = Booking(*owner, request.treatments, slot, cell, chat.now.date(), session=request.mark)
        # Where reception has moved it already, `confirm` says so. `adopt` reports any other edit.
        tx.bookings.put(replace(follow(agreed, schedule), standing=Standing.BOOKED))
        values |= slot._asdict() | {"practitioner": placement.practitioner}
        values |= {"refilled": True} if request.is_refill else {}
        values |= {"session": str(request.mark)} if request.mark else {}
    elif earlier:
        tx.bookings.save(replace(earlier, standing=Standing.CANCELLED))
    if request.displaced and not old:
        displacing.settle(chat.runtime, tx, request.displaced, Step.MOVED)
    if old:
        before = {"room": old.room, "arrival": old.arrival, "start": old.start, "end": old.end}
        values |= {"from": before} if placement else before
        displacing.settle(chat.runtime, tx, old, Step.MOVED if placement else Step.CANCELLED)
    cells = [
        {"cell": str(edit.place), "before": edit.before, "after": edit.after} for edit in operation.edits
    ]
    values |= {"reference": reference, "cells": cells, "approved_by": operation.approver or None}
    chat.trace(Record(DONE[request.goal], "rechecked_on_fresh_read", values, request.id))
    chat.close_operation(operation, keeps_holds=_goes_on(operation))
    tx.after_commit.append(chat.runtime.metrics.changes.labels(DONE[request.goal]).inc)
    for other in chat.other_channels:
        if (
            earlier
            and earlier.conversation == other.id
            and other.reachable
            and other.channel in chat.runtime.channels
        ):
            apply(Chat(chat.runtime, tx, other), ChangedElsewhere(request), Kind.ASIDE)


def confirm(chat: Chat, operation: Operation) -> None:
    booking, agreed = chat.tx.bookings.get(operation.reference), operation.agreement.request.slot
    if agreed and booking and booking.slot != agreed:
        _tell_of_receptions_move(chat, booking, agreed)
        if not _goes_on(operation):
            return
        operation = _as_it_stands(operation, appointment_of(booking, chat.runtime.schedule), booking.slot)
    if _goes_on(operation):
        _carry_on(chat, operation, None)
        return
    operation = replace(operation, agreement=replace(operation.agreement, batch=None))
    apply(chat, Written(operation.agreement, operation.reference))
    if operation.told == Told.HANDED_OVER and not chat.runtime.clinic.reception.notices:
        # Reception has a card that asks for it, and must not book it a second time.
        announce(chat, operation.agreement.request)


def _as_it_stands(operation: Operation, moved: Appointment, slot: Slot) -> Operation:
    """The batch's last message lists its parts, and must not give a time that reception has changed."""
    part = deepcopy(operation.agreement.request)
    assert isinstance(part, Book | Move)
    part.timing.chosen = Placement(slot, moved.practitioner)
    return replace(operation, agreement=replace(operation.agreement, request=part))


def _tell_of_receptions_move(chat: Chat, booking: Booking, agreed: Slot) -> None:
    """Reception moved our write before we could confirm it. That stands, and other times are offered."""
    values = {"reference": booking.reference, "edit": "moved", **booking.slot._asdict()}
    chat.trace(Record("followed", "reception_wins", values))
    who = chat.runtime.cards.who(chat.contact, booking.name)
    chat.notice("edit.carried", who=who, before=agreed, after=booking.slot)
    apply(chat, TellOfEdit(booking))


def give_up(chat: Chat, operation: Operation, why: Refusal | Reason) -> None:
    if operation.approver:
        chat.notice("approved_in_vain", request=operation.agreement.request)
    only_this_part = _goes_on(operation) and isinstance(why, Refusal) and reason_for(why) is Reason.CONFLICT
    chat.close_operation(operation, keeps_holds=only_this_part)
    if only_this_part:
        _carry_on(chat, operation, why)
    else:
        apply(chat, NotWritten(operation.agreement, why))


def _goes_on(operation: Operation) -> bool:
    """It is part of a batch, which has not been handed to reception."""
    return operation.agreement.batch is not None and operation.told != Told.HANDED_OVER


def _carry_on(chat: Chat, operation: Operation, lost: Refusal | Reason | None) -> None:
    """Queue the next part in the commit that ends this one. After the last, tell the patient of them all."""
    batch = batches.after(operation.agreement, None if lost else operation.reference)
    if batch.rest:
        agreement = batches.next_of(operation.agreement, batch)
        due = (Stage.WAITING, operation.queued, chat.now + SHEET_PATIENCE)
        following = Operation(operation.conversation, agreement, reference_for(chat, agreement), *due)
        chat.tx.operations.add(replace(following, told=operation.told, approver=operation.approver))
        return
    chat.tx.holds.release(chat.conversation.id)
    agreement = replace(operation.agreement, batch=batch)
    apply(
        chat,
        NotWritten(agreement, lost) if lost and not batch.done else Written(agreement, operation.reference),
    )


def leave_strays(chat: Chat, operation: Operation, entries: Sequence[Entry]) -> None:
    places = ", ".join(str(entry.cells[0].place) for entry in entries)
    chat.notice(
        "edit.stray",
        who=chat.runtime.cards.who(chat.contact, operation.agreement.request.name),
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
            apply(chat, Delayed("sheet"))
            chat.wake_patient()


def _hand_over(chat: Chat, operation: Operation) -> None:
    if operation.stage != Stage.WRITING:
        give_up(chat, operation, Reason.NOT_APPROVED if operation.stage == Stage.APPROVAL else Reason.SHEET)
        return
    # It may be on the sheet, so it is kept until the sheet can say.
    chat.tx.operations.save(replace(operation, told=Told.HANDED_OVER))
    apply(chat, NotWritten(operation.agreement, Reason.SHEET))
    chat.wake_patient()
