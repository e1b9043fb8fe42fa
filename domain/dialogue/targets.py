"""The steps that find the appointment meant, or list them all."""

from domain.appointments import Appointment
from domain.copying import replace
from domain.dialogue.commands import ChooseAppointment, Describe, HandOver, Start
from domain.dialogue.details import take_wish
from domain.dialogue.groups import aim_at, by_course, visits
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
    groups = _groups(turn, request, meant)
    if target.several and groups:
        _queue_the_others(turn, request, groups[1:])
        groups, target.several = groups[:1], False
    if len(groups) != 1:
        _ask_which(turn, request, [group[0] for group in groups])
        return
    # A button may name one leg of a visit, which is no wish to drop the other treatments.
    one_leg = groups[0][1:] and not target.others and request.treatments == request.old_treatments
    if not target.appointment or one_leg:
        aim_at(request, groups[0])
    target.appointment, *others = groups[0]  # as the sheet shows them now, with their practitioner
    target.others = tuple(others)
    is_one_visit = not visits(groups[0], turn.facts)[1:]
    if isinstance(request, Move) and request.timing.wish and is_one_visit:
        take_wish(request, request.timing.wish, turn.facts)


def _groups(turn: Turn, request: Move | Cancel, meant: list[Appointment]) -> list[tuple[Appointment, ...]]:
    """What goes together: a visit's legs, unless one is named, and a course if all is meant."""
    facts, target, subject = turn.facts, request.target, turn.dialogue.subject
    courses = {each.session.course if each.session else None for each in meant}
    just_booked = target.among[1:] and subject and not subject.reminded and None not in courses
    if just_booked and not target.appointment and not _names_one_date(request):
        target.several = target.remaining = True
    if target.others and meant:
        return [(meant[0], *(each for each in facts.upcoming if each in target.others))]
    if target.several:
        in_course = [each for each in meant if each.session and target.remaining]
        target.remaining |= not target.when
        return by_course(in_course or meant, facts, isinstance(request, Move))
    whole = visits(meant if target.treatments else facts.upcoming, facts)
    return [visit for visit in whole if any(each in meant for each in visit)]


def _names_one_date(request: Move | Cancel) -> bool:
    """ "Plutôt le 17" can only be said of one session."""
    whens = request.timing.wish.options if isinstance(request, Move) else ()
    return any(when.day and when.day.day and not when.day.span for when in whens)


def _ask_which(turn: Turn, request: Move | Cancel, meant: list[Appointment]) -> None:
    turn.say(f"ask.which_to_{request.goal}" if meant else "ask.which_not_found")
    rest = [Describe(several=True, remaining=True)] if sum(bool(e.session) for e in meant) > 1 else []
    rest = [Describe(several=True)] if rest and request.target.when else rest
    listed = map(ChooseAppointment, (meant or turn.facts.upcoming)[: MOST_BUTTONS - 1 - len(rest)])
    turn.ask(Ask.APPOINTMENT, [*listed, *rest, HandOver(Reason.NOT_FOUND)])


def was_cancelled(turn: Turn, appointment: Appointment) -> bool:
    ours = (each for each in turn.facts.bookings if each.reference == appointment.reference)
    gone = appointment in turn.dialogue.cancelled or any(each.standing is Standing.CANCELLED for each in ours)
    return gone and appointment not in turn.facts.upcoming


def _described(turn: Turn, request: Move | Cancel) -> list[Appointment]:
    target, treatments = request.target, set(request.target.treatments)
    found = [
        each
        for each in _theirs(turn, Who() if isinstance(request, Move) and request.renames else request.who)
        if describes(target.when, each.start, turn.facts.now)
        and (not treatments or not each.treatments or treatments & set(each.treatments))
    ]
    if target.other:
        found = [each for each in found if each not in turn.dialogue.in_view(turn.facts.now)] or found
    if target.when.soonest or (target.session or 0) < 0:
        days = sorted({each.start.date() for each in found})
        days = days[:1] if target.when.soonest else days[target.session :]
        return [each for each in found if each.start.date() in days]
    if target.session and not any(each.session for each in found):  # "la deuxième", of two booked apart
        days = sorted({each.start.date() for each in found})[target.session - 1 : target.session]
        return [each for each in found if each.start.date() in days] or found
    numbered = [each for each in found if each.session and each.session.number == target.session]
    return numbered if target.session else found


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


def _queue_the_others(turn: Turn, request: Move | Cancel, others: list[tuple[Appointment, ...]]) -> None:
    for place, group in enumerate(others, 1):
        following = type(request)(turn.new_id(), queued=True)
        following.target.remaining = request.target.remaining
        aim_at(following, group)
        if isinstance(request, Move) and isinstance(following, Move):
            following.timing = replace(request.timing)
        turn.agenda.insert(place, following)


def show_appointments(turn: Turn, who: Who | None = None, *, names: bool = False) -> None:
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
    named = names or facts.people[1:] or facts.contact.relatives() or (who and who.is_another)
    for appointment in upcoming:
        turn.say("list.item", appointment=appointment if named else replace(appointment, name=""))


def answer_listing(turn: Turn, request: Listing) -> None:
    show_appointments(turn, request.who)
    turn.end_request()
    if not turn.facts.upcoming and not turn.agenda:
        turn.say("list.what_next")
        turn.ask(Ask.MENU, [Start(Goal.BOOK), RECEPTION])
