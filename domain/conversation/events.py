"""What happens to a conversation between the patient's messages."""

from dataclasses import replace

from domain.conversation.advance import advance, list_appointments
from domain.conversation.context import PAUSE
from domain.conversation.decision import Decision, Request
from domain.conversation.facts import Facts
from domain.conversation.offering import lose_slot
from domain.conversation.state import Choice, Draft, Goal, Pick, State
from domain.conversation.turn import Turn
from domain.handoff import Reason, reason_for
from domain.ledger import Booking
from domain.patient import Appointment, appointment_of
from domain.planning.rules import Refusal
from domain.slot import Slot
from domain.times.wanted import Days, Option, Wanted

DONE = {Goal.BOOK: "booked", Goal.MOVE: "moved", Goal.CANCEL: "cancelled"}


def written(state: State, request: Request, reference: str, facts: Facts) -> Decision:
    """The sheet shows the change: only now is it confirmed."""
    turn, draft = Turn(state, facts), request.draft
    turn.order(thread=draft.id)
    turn.say(DONE[draft.goal], draft=draft, slot=draft.slot)
    if draft.slot:
        for code in draft.treatments:
            if code in facts.table and facts.table[code].advice:
                turn.say("answer.advice", treatment=facts.table[code])
        turn.update(just_booked=reference)
    if not (state.name or draft.for_another or facts.patient.people(draft.name)[1:]):
        turn.update(name=draft.name)
    if facts.clinic.reception.notices:
        turn.notify(DONE[draft.goal], draft=draft, slot=draft.slot)
    if not facts.with_reception and not state.draft:
        advance(turn)
    return turn.decision()


def not_written(state: State, request: Request, why: Refusal | Reason, facts: Facts) -> Decision:
    turn = Turn(state, facts)
    turn.update(draft=request.draft)
    if isinstance(why, Reason):
        turn.hand_over(why)
    else:
        refused(turn, why)
    return turn.decision()


def refused(turn: Turn, refusal: Refusal) -> None:
    """A rule has turned against a request since its read-back."""
    if reason_for(refusal) is Reason.CONFLICT and turn.draft.slot:
        if not lose_slot(turn, refusal):
            advance(turn)
    else:
        turn.hand_over(Reason.NOT_FOUND if refusal is Refusal.NOT_OWNER else reason_for(refusal))


def delayed(state: State, key: str, facts: Facts) -> Decision:
    """Say that the request is noted, and that this is no confirmation."""
    turn = Turn(state, facts)
    turn.record("delayed", key)
    turn.say(f"delayed.{key}")
    return turn.decision()


def handed_over(state: State, reason: Reason, facts: Facts) -> Decision:
    turn = Turn(state, facts)
    turn.hand_over(reason)
    return turn.decision()


def taken(state: State, facts: Facts) -> Decision:
    """Reception has stepped in. A request under way is hers now, unless she only answers a side question."""
    turn = Turn(state, facts)
    if facts.handoff is not Reason.QUESTION:
        turn.end_request()
        turn.update(queued=None)
    return turn.decision()


def not_to_be_written(state: State, draft: Draft, facts: Facts) -> Decision:
    """Reception has taken over while a request was still waiting for the sheet."""
    turn = Turn(state, facts)
    turn.record("dropped", "reception_took_over")
    turn.say("not_to_be_written", draft=draft)
    return turn.decision()


def handed_back(state: State, facts: Facts) -> Decision:
    turn = Turn(state, facts)
    turn.say("handed_back")
    advance(turn)
    return turn.decision()


def allowed(state: State, draft: Draft, slot: Slot | None, facts: Facts) -> Decision:
    """Reception lifts a rule, or offers a slot. The guard and the patient's own yes still follow."""
    turn = Turn(replace(state, heard_at=facts.now), facts)
    draft = replace(draft, offered=(), seen=(), slot=slot, lost=0, doubt=None, shift=None)
    turn.update(
        draft=replace(
            draft, late_change=draft.appointment is not None, reception_offered=slot.start if slot else None
        )
    )
    turn.say("reception_offers" if slot else "reception_allows", slot=slot)
    advance(turn)
    return turn.decision()


def told_of_edit(state: State, booking: Booking, facts: Facts) -> Decision:
    """Reception moved or removed a booking, and asks us to say so and to offer other times."""
    turn = Turn(replace(state, heard_at=facts.now), facts)
    appointment = appointment_of(booking)
    turn.say("edit.moved" if booking.active else "edit.removed", appointment=appointment)
    if not booking.active and facts.patient.upcoming:
        list_appointments(turn)  # she may have typed it again elsewhere
    if facts.with_reception:
        return turn.decision()
    turn.end_request()
    day = Wanted((Option(Days(appointment.start.date(), appointment.start.date())),))
    draft = Draft(Goal.BOOK, facts.token, booking.treatments, name=booking.name, wanted=day, rebooking=True)
    if not booking.active:
        turn.update(draft=draft)
    elif appointment in facts.patient.upcoming:
        turn.update(
            draft=replace(draft, goal=Goal.MOVE, appointment=appointment, late_change=True, optional=True)
        )
    advance(turn)
    return turn.decision()


def reminded(state: State, appointment: Appointment, facts: Facts) -> Decision:
    turn = Turn(state, facts)
    if state.heard_at and facts.now - state.heard_at >= PAUSE:
        turn.end_request()  # or an "ok" to the reminder could revive a request given up days ago
    turn.order(thread="")
    turn.record("reminded", "days_before", start=appointment.start, reference=appointment.reference)
    if facts.patient.people()[1:]:
        turn.say("reminder_for", name=appointment.name)
    picks = (Pick.ATTEND, Pick.MOVE, Pick.CANCEL)
    turn.ask(
        turn.state.awaiting,
        "reminder",
        [Choice(p, appointment=appointment) for p in picks],
        appointment=appointment,
    )
    return turn.decision()
