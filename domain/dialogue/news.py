"""The commands that come between a patient's messages: from the sheet, from reception, from a timer."""

from copy import deepcopy

from domain.appointments import Appointment, appointment_of
from domain.copying import replace
from domain.dialogue import batch_news, courses
from domain.dialogue import commands as c
from domain.dialogue.events import Done, Occasion
from domain.dialogue.handing_over import hand_over
from domain.dialogue.offering import lose_slot
from domain.dialogue.people import remember_person
from domain.dialogue.requests import Book, Cancel, Care, Goal, Move, Request, Timing, Waiver, Who, aim
from domain.dialogue.state import PAUSE, Ask, Subject
from domain.dialogue.steps import is_correction
from domain.dialogue.turn import Turn
from domain.dialogue.waiting_list import after_a_change
from domain.handoff import Reason, reason_for
from domain.ledger import Edited, Standing, edit_of
from domain.people import Link
from domain.planning.rules import Refusal
from domain.times.wanted import Wanted

DONE = {Goal.BOOK: "booked", Goal.MOVE: "moved", Goal.CANCEL: "cancelled"}
_CANCELLED_KEPT = 4


def done(request: Request) -> str:
    """The key under which a change is announced."""
    return "changed" if is_correction(request) else DONE[request.goal]


def written(command: c.Written, turn: Turn) -> None:
    """The sheet shows the change: only now is it confirmed."""
    request, batch, facts = command.agreement.whole, command.agreement.batch, turn.facts
    turn.thread = request.id
    if batch and batch_news.needs_listing(batch):
        batch_news.announce(turn, batch)
    else:
        _announce(turn, request)
    if request.slot:
        for treatment in (facts.table[code] for code in request.treatments if code in facts.table):
            if treatment.advice:
                turn.say("answer.advice", treatment=treatment)
        references = batch.references if batch else (command.reference,)
        ours = (each for each in facts.bookings if each.reference in references and each.active)
        subject = Subject(tuple(appointment_of(each, facts.schedule) for each in ours), facts.now)
        turn.dialogue = replace(turn.dialogue, subject=subject)
        remember_person(turn, request)
    elif request.appointment:
        cancelled = (request.appointment, *turn.dialogue.cancelled)[:_CANCELLED_KEPT]
        turn.dialogue = replace(turn.dialogue, subject=None, cancelled=cancelled)
    after_a_change(turn, request, turn.dialogue.in_view(facts.now) if request.slot else ())
    turn.emit(Done(request, batch.done if batch else ()))
    turn.over = turn.request is not None
    if batch and batch.lost:
        batch_news.offer_again(turn, batch)
    courses.back_to_reception(turn, request)


def _announce(turn: Turn, request: Request) -> None:
    if request.who.is_another or (turn.facts.people[1:] and request.name):
        turn.say("for_person", name=request.name)
    turn.say(done(request), request=request)


def changed_elsewhere(command: c.ChangedElsewhere, turn: Turn) -> None:
    turn.say("elsewhere")
    _announce(turn, command.request)
    turn.over = True


def not_written(command: c.NotWritten, turn: Turn) -> None:
    request, why = deepcopy(batch_news.unwritten(turn, command.agreement)), command.why
    turn.begin(request)
    if isinstance(why, Reason):
        hand_over(turn, why)
    elif reason_for(why) is Reason.CONFLICT and isinstance(request, Book | Move):
        lose_slot(turn, request, why)
    else:
        hand_over(turn, Reason.NOT_FOUND if why is Refusal.NOT_OWNER else reason_for(why))


def delayed(command: c.Delayed, turn: Turn) -> None:
    """Say that the request is noted, and that this is no confirmation."""
    turn.record("delayed", command.cause)
    turn.say(f"delayed.{command.cause}")
    turn.over = True


def step_aside(command: c.StepAside, turn: Turn) -> None:
    """A request under way is reception's now, unless only a side question is being answered."""
    handoff, turn.over = turn.facts.handoff, True
    if handoff and handoff.takes_requests:
        kept = turn.request and turn.request.beside_handoff
        turn.drop([turn.request] if turn.request and not kept else [], "reception_took_over")
    if command.unwritten:
        turn.thread = command.unwritten.id
        turn.record("dropped", "reception_took_over")
        turn.say("not_to_be_written", request=command.unwritten)


def hand_back(command: c.HandBack, turn: Turn) -> None:
    turn.say("handed_back")
    if command.request:
        _resume(turn, deepcopy(command.request))


def _resume(turn: Turn, request: Request) -> None:
    turn.dialogue = replace(turn.dialogue, heard_at=turn.facts.now)
    turn.begin(request)


def allow(command: c.Allow, turn: Turn) -> None:
    request, offer = deepcopy(command.request), command.placement
    request.waiver.late_change = request.appointment is not None
    request.waiver.offered_at = offer.start if offer else None
    if isinstance(request, Book | Move):
        old = request.timing
        request.timing = Timing(old.wanted, preference=None if offer else old.preference, chosen=offer)
        if offer:
            courses.one_session(request, turn.facts)
    _resume(turn, request)
    turn.say("reception_offers" if offer else "reception_allows", placement=offer)


def link_entry(command: c.LinkEntry, turn: Turn) -> None:
    contact, found, request = turn.facts.contact, command.appointment, deepcopy(command.request)
    current = (each for each in contact.links if each.start.year >= turn.facts.now.year - 1)
    turn.learn(replace(contact, links=(*current, Link(found.start, found.name))))
    turn.say("linked", appointment=found)
    if isinstance(request, Move | Cancel):
        aim(request, found)
        _resume(turn, request)


def tell_of_edit(command: c.TellOfEdit, turn: Turn) -> None:
    """Say what reception did, and offer other times."""
    booking, facts = command.booking, turn.facts
    appointment, known = appointment_of(booking, facts.schedule), booking.untold
    edit, in_order = edit_of(booking), booking.standing is Standing.BOOKED
    if booking.name and (facts.people[1:] or facts.contact.relatives()):
        turn.say("for_person", name=booking.name)
    turn.say(f"edit.{edit}", it=appointment, was=known.slot if known else booking.slot)
    if edit is Edited.BACK:
        turn.drop([each for each in turn.agenda if each.waiver.rebooking], "replaced")
        turn.over = True
        return
    turn.explained, turn.occasion = True, Occasion("absence", (known or booking).slot.arrival)
    if not booking.active and facts.upcoming:
        turn.say("edit.others")  # reception may have typed it again elsewhere
        for each in facts.upcoming:
            turn.say("absence.item", it=each)
    wanted = Wanted.on(appointment.start.date())
    timing = Timing(wanted if in_order else wanted.without(booking.slot))
    if facts.with_reception or (booking.active and appointment not in facts.upcoming):
        turn.over = True
    elif booking.active:
        waiver = Waiver(rebooking=True, late_change=True)
        move = Move(turn.new_id(), waiver=waiver, timing=timing, optional=edit is Edited.MOVED)
        aim(move, appointment)
        _resume(turn, move)
    else:
        who, care = Who(booking.name, sure=True), Care(booking.treatments)
        _resume(turn, Book(turn.new_id(), who, care, Waiver(rebooking=True), timing=timing))


def remind(command: c.Remind, turn: Turn) -> None:
    dialogue, now, due = turn.dialogue, turn.facts.now, command.appointments
    if dialogue.silence(now) >= PAUSE:
        # Or an "ok" to the reminder could revive a request given up days ago.
        turn.drop(turn.agenda, "left_unfinished")
    turn.thread = ""
    for each in due:
        turn.record("reminded", "days_before", start=each.start, reference=each.reference)
    if turn.facts.people[1:] or turn.facts.contact.relatives():
        turn.say("reminder_for", names=[each.name for each in due if each.name])
    turn.say(
        "reminder", appointment=due[0], practitioners=[each.practitioner for each in due if each.practitioner]
    )
    turn.ask(Ask.REMINDER, [c.Attend(due), c.Start(Goal.MOVE, among=due), c.Start(Goal.CANCEL, among=due)])
    earlier: tuple[Appointment, ...] = ()
    if dialogue.subject and dialogue.subject.reminded and now - dialogue.subject.since < PAUSE:
        earlier = dialogue.subject.appointments
    turn.dialogue = replace(turn.dialogue, subject=Subject(earlier + due, now, reminded=True))
    turn.occasion = Occasion("reminder", due[0].due)
