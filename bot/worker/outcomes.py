"""How an agreed change ends: confirmed, delayed or given up."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from adapters.store.ledger import Operation, Stage, Told
from adapters.store.store import Transaction
from bot.worker.case import Case
from bot.worker.effects import carry_out
from bot.worker.office import Office
from domain.conversation import events
from domain.conversation.decision import Record
from domain.handoff import Reason
from domain.ledger import Booking, Standing, follow
from domain.policy import Refusal
from domain.schedule import Entry, Schedule
from domain.slot import Slot

_SILENCE_SECONDS = 8  # the longest that a yes goes unanswered


def enter(case: Case, operation: Operation, schedule: Schedule) -> None:
    """The ledger and the audit trail take the change that the sheet now shows."""
    request, reference, tx = operation.request, operation.reference, case.tx
    draft, old = request.draft, request.draft.appointment
    values: dict[str, object] = {"treatment": draft.treatments, "name": draft.name, "phone": request.phone}
    if slot := draft.slot:
        cell = min(edit.start for edit in operation.edits if edit.after)
        owner = (reference, case.conversation.id, request.phone, request.verified, draft.name)
        agreed = Booking(*owner, draft.treatments, slot, cell, case.now.date())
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
    case.trace(Record(events.DONE[draft.goal], "rechecked_on_fresh_read", values), draft.id)
    case.close_operation(operation)
    tx.after_commit.append(case.office.metrics.changes.labels(events.DONE[draft.goal]).inc)


def confirm(case: Case, operation: Operation) -> None:
    booking, agreed = case.tx.bookings.get(operation.reference), operation.request.draft.slot
    if agreed and booking and booking.slot != agreed:
        _tell_of_her_move(case, booking, agreed)
        return
    carry_out(case, events.written(case.state, operation.request, operation.reference, case.facts()))
    if operation.told == Told.HANDED_OVER and not case.office.clinic.reception.notices:
        # She has a card that asks her to see to it, and must not book it a second time.
        draft = operation.request.draft
        case.notice(events.DONE[draft.goal], draft=draft, slot=draft.slot)


def _tell_of_her_move(case: Case, booking: Booking, agreed: Slot) -> None:
    """She moved our write before we could confirm it. Her place stands; other times are offered."""
    values = {"reference": booking.reference, "edit": "moved", **booking.slot._asdict()}
    case.trace(Record("followed", "reception_wins", values))
    who = case.office.cards.who(case.conversation, booking.name)
    case.notice("edit.carried", who=who, before=agreed, after=booking.slot)
    carry_out(case, events.told_of_edit(case.state, booking, case.facts()))


def give_up(case: Case, operation: Operation, why: Refusal | Reason) -> None:
    case.close_operation(operation)
    carry_out(case, events.not_written(case.state, operation.request, why, case.facts()))


def leave_strays(case: Case, operation: Operation, entries: Sequence[Entry]) -> None:
    places = ", ".join(str(entry.cells[0].place) for entry in entries)
    case.notice(
        "edit.stray", who=case.office.cards.who(case.conversation, operation.request.draft.name), where=places
    )
    give_up(case, operation, Reason.COLLISION)


def is_late(operation: Operation, now: datetime) -> bool:
    silent = operation.told == Told.NOTHING and time.time() - operation.queued > _SILENCE_SECONDS
    return silent or (now >= operation.deadline and operation.told != Told.HANDED_OVER)


def tell_delays(office: Office, sheet_failed: bool, tx: Transaction) -> None:
    """Tell those who wait that their request is noted, and hand over any that has waited too long."""
    now = office.now()
    for operation in tx.operations.open():
        if not sheet_failed and not is_late(operation, now):
            continue
        if now >= operation.deadline and operation.told != Told.HANDED_OVER:
            _hand_over(Case.of(office, tx, operation.conversation), operation)
        elif operation.told == Told.NOTHING:
            case = Case.of(office, tx, operation.conversation)
            tx.operations.save(replace(operation, told=Told.NOTED))
            carry_out(case, events.delayed(case.state, "sheet", case.facts()))
            case.wake_patient()


def _hand_over(case: Case, operation: Operation) -> None:
    if operation.stage != Stage.WRITING:
        give_up(case, operation, Reason.NOT_APPROVED if operation.stage == Stage.APPROVAL else Reason.SHEET)
        return
    # It may be on the sheet, so it is kept until the sheet can say.
    case.tx.operations.save(replace(operation, told=Told.HANDED_OVER))
    carry_out(case, events.not_written(case.state, operation.request, Reason.SHEET, case.facts()))
    case.wake_patient()
