"""The steps that find the appointment meant, or list them all."""

from dataclasses import replace

from domain.appointments import Appointment
from domain.dialogue.commands import ChooseAppointment, HandOver, Start
from domain.dialogue.details import take_wish
from domain.dialogue.handing_over import hand_over
from domain.dialogue.people import MOST_BUTTONS, RECEPTION
from domain.dialogue.requests import Cancel, Goal, Listing, Move, Who, aim
from domain.dialogue.state import Ask
from domain.dialogue.turn import Turn
from domain.handoff import Reason
from domain.ledger import Standing
from domain.people import known_as, resembles
from domain.times.resolve import describes


def find_appointment(turn: Turn, request: Move | Cancel) -> None:
    upcoming, target = turn.facts.upcoming, request.target
    named = [target.appointment] if target.appointment else target.among
    if named and all(was_cancelled(turn, each) for each in named):
        turn.say("already_cancelled", appointment=named[0])
        turn.end_request()
        return
    if not upcoming:
        hand_over(turn, Reason.NOT_FOUND)
        return
    meant = [each for each in upcoming if each in named] if named else _described(turn, request)
    if named and not meant:
        turn.say("appointment_changed")
        aim(request, None)
        target.among = ()
    if target.several and meant:
        _queue_the_others(turn, request, meant[1:])
        meant, target.several = meant[:1], False
    if len(meant) != 1:
        turn.say(f"ask.which_to_{request.goal}" if meant else "ask.which_not_found")
        listed = map(ChooseAppointment, (meant or upcoming)[: MOST_BUTTONS - 1])
        turn.ask(Ask.APPOINTMENT, [*listed, HandOver(Reason.NOT_FOUND)])
        return
    if not target.appointment:
        aim(request, meant[0])
    target.appointment = meant[0]  # as the sheet shows it now, with its practitioner
    if isinstance(request, Move) and request.timing.wish:
        take_wish(request, request.timing.wish, turn.facts)


def was_cancelled(turn: Turn, appointment: Appointment) -> bool:
    ours = (each for each in turn.facts.bookings if each.reference == appointment.reference)
    gone = appointment in turn.dialogue.cancelled or any(each.standing is Standing.CANCELLED for each in ours)
    return gone and appointment not in turn.facts.upcoming


def _described(turn: Turn, request: Move | Cancel) -> list[Appointment]:
    target, treatments = request.target, set(request.target.treatments)
    return [
        each
        for each in _theirs(turn, Who() if isinstance(request, Move) and request.renames else request.who)
        if describes(target.when, each.start, turn.facts.now)
        and (not treatments or not each.treatments or treatments & set(each.treatments))
    ]


def _theirs(turn: Turn, who: Who) -> list[Appointment]:
    """The coming appointments that may be this person's. The read-back then names them."""
    contact, upcoming = turn.facts.contact, turn.facts.upcoming
    if who.name:
        name = known_as(who.name, turn.facts.people)
        own = turn.facts.appointments.of(name).upcoming if name else []
        return own or [each for each in upcoming if not each.name or resembles(each.name, who.name)]
    if not who.relation:
        return upcoming
    if not who.is_another:
        return [each for each in upcoming if not known_as(each.name, contact.relatives())]
    if names := contact.relatives(who.relation):
        return [each for each in upcoming if known_as(each.name, names)]
    accounted_for = [each.name for each in contact.people] if contact.name else turn.facts.people
    return [each for each in upcoming if each.name and not known_as(each.name, accounted_for)]


def _queue_the_others(turn: Turn, request: Move | Cancel, others: list[Appointment]) -> None:
    for place, appointment in enumerate(others, 1):
        following = type(request)(turn.new_id(), queued=True)
        aim(following, appointment)
        if isinstance(request, Move) and isinstance(following, Move):
            following.timing = replace(request.timing)
        turn.agenda.insert(place, following)


def show_appointments(turn: Turn, who: Who | None = None) -> None:
    """Reception often types no number, so "none found" is all that we can say."""
    facts = turn.facts
    upcoming = (who and who.is_another and _theirs(turn, who)) or facts.upcoming
    if facts.pending:
        turn.say("list.pending", request=facts.pending)
    displaced = [each for each in upcoming if each.displaced]
    upcoming = [each for each in upcoming if not each.displaced]
    for appointment in displaced:
        turn.say("absence.listed", appointment=appointment)
    if upcoming:
        turn.say("list.heading" if upcoming[1:] else "list.heading_one")
    elif not (facts.pending or displaced):
        turn.say("list.none_found")
    named = facts.people[1:] or facts.contact.relatives() or (who and who.is_another)
    for appointment in upcoming:
        turn.say("list.item", appointment=appointment if named else replace(appointment, name=""))


def answer_listing(turn: Turn, request: Listing) -> None:
    show_appointments(turn, request.who)
    turn.end_request()
    if not turn.facts.upcoming and not turn.agenda:
        turn.say("list.what_next")
        turn.ask(Ask.MENU, [Start(Goal.BOOK), RECEPTION])
