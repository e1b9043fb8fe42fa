"""The commands that begin, change, agree to or drop a request."""

from copy import deepcopy

from domain.copying import replace
from domain.dialogue import commands as c
from domain.dialogue.details import fill
from domain.dialogue.displaced import cannot_keep
from domain.dialogue.events import Withdrew
from domain.dialogue.groups import aim_at, visits
from domain.dialogue.requests import REQUESTS, Book, Cancel, Goal, Listing, Move, Request, Target
from domain.dialogue.state import Ask
from domain.dialogue.targets import show_appointments
from domain.dialogue.turn import Turn
from domain.dialogue.waiting_list import pass_offer
from domain.people import Person

_LONGEST_AGENDA = 30


def start(command: c.Start, turn: Turn) -> None:
    request, present = REQUESTS[command.goal](turn.new_id()), turn.request
    if isinstance(request, Move | Cancel):
        request.target.among, request.beside_handoff = command.among, turn.facts.with_reception
        if not command.later and isinstance(present, Move | Cancel) and not command.among:
            request.target, request.waiver = deepcopy(present.target), replace(present.waiver)
            request.who, request.beside_handoff = replace(present.who), present.beside_handoff
            request.care.codes = present.old_treatments
        elif command.among and not (whole := visits(command.among, turn.facts))[1:]:
            coming = (each for each in visits(turn.facts.upcoming, turn.facts) if whole[0][0] in each)
            aim_at(request, next(coming, whole[0]))
    if isinstance(request, Book):
        booked = turn.dialogue.in_view(turn.facts.now)
        request.follows = command.later and isinstance(present, Book)
        before = (present.slot if present and request.follows else None) or next(iter(booked), None)
        request.timing.anchor = before.start if before else None
        request.meanwhile = command.meanwhile
    elif isinstance(request, Move) and command.waits and isinstance(present, Book):
        request.timing.preference = present.timing.preference
        # In "mercredi 9 h 30, et prévenez-moi pour le 21", the hour is Wednesday's alone.
        whens = (
            when for each in command.details if isinstance(each, c.SetTime) for when in each.wish.options
        )
        if not any(when.names_days for when in whens):
            request.timing.wanted = present.timing.wanted
    request.waits = command.waits
    for detail in command.details:
        fill(request, detail, turn.facts)
    turn.dialogue = replace(turn.dialogue, mentioned=())
    if command.later and (queued := _already_queued(request, turn)):
        for detail in (each for each in command.details if not isinstance(each, c.SetPerson)):
            fill(queued, detail, turn.facts)
        return
    if command.later or (turn.facts.pending and not isinstance(request, Listing)):
        _queue(turn, request)
        return
    if present and _replaces(request, present):
        turn.drop([present], "replaced")
    elif present and command.instead:
        turn.drop([present], "patient_gave_up")
        turn.say("offer_dropped")
    turn.begin(request)


def _already_queued(request: Request, turn: Turn) -> Request | None:
    """A time for someone whose booking waits its turn belongs to that booking."""
    if not isinstance(request, Book) or request.treatments:
        return None
    who, waiting = request.who, (each for each in turn.agenda if isinstance(each, Book) and each.follows)
    theirs = (each for each in waiting if each.queued and each.who.answers_to(who.relation, who.name))
    return next(theirs, None) if request.timing.wanted.names_hours else None


def _queue(turn: Turn, request: Request) -> None:
    if len(turn.agenda) >= _LONGEST_AGENDA:
        turn.say("too_many_requests")
        return
    request.queued = True
    turn.agenda.append(request)
    turn.record("queued", "in_turn", goal=request.goal, treatment=request.treatments, request=request.id)
    present = turn.request
    if (
        isinstance(request, Book)
        and present
        and present.who.relation != request.who.relation
        and present.who.relation
    ):
        if len(turn.agenda) == 2:
            turn.say("first_for", who=present.who)
    else:
        turn.say_once("still_pending" if turn.facts.pending else "one_at_a_time")


def _replaces(new: Request, old: Request) -> bool:
    """One that has no substance yet, or is about the same appointment, need not wait its turn."""
    if isinstance(old, Move | Cancel) and isinstance(new, Move | Cancel):
        if new.target.remaining and old.appointment and old.appointment.session:
            return True
        return not old.appointment or new.appointment == old.appointment or new.goal is old.goal
    return isinstance(old, Listing) or (isinstance(old, Book) and not old.treatments)


def add_detail(command: c.Detail, turn: Turn) -> None:
    if turn.request:
        fill(turn.request, command, turn.facts)
    if isinstance(command, c.SetPerson) and turn.dialogue.asked is Ask.SAME_PERSON:
        _same_person(command, turn)


def _same_person(answer: c.SetPerson, turn: Turn) -> None:
    """The sender may have typed their own name a little differently from the sheet's."""
    asked, contact = turn.before.request, turn.facts.contact
    if asked and asked.name == contact.name and answer.name:
        turn.learn(contact.knowing(Person(answer.name)))


def agree(command: c.Agree, turn: Turn) -> None:
    """The steps run every rule again, and the read-back then finds that it has its answer."""
    if turn.request and turn.request.terms == command.terms:
        turn.agreed = command.terms
        turn.record("agreed", "typed_yes" if command.typed else "button")


def decline(_: c.Decline, turn: Turn) -> None:
    request = turn.request
    if request and request.from_list:
        pass_offer(c.PassOffer(), turn)
    elif isinstance(request, Book | Move) and request.course and request.lines:
        request.course.change, request.timing.offered = None, ()
        turn.say("course.what_to_change")
        turn.ask(Ask.TIME)
    elif isinstance(request, Book) or (isinstance(request, Move) and not request.only_renames):
        request.timing.reopen()
        turn.say("ask.time")
        turn.ask(Ask.TIME)
    elif request:
        keep(c.Keep(), turn)


def keep(command: c.Keep, turn: Turn) -> None:
    if not (request := turn.request):
        return
    stands = request.appointment if request.appointment in turn.facts.upcoming else None
    if stands and turn.facts.displaces(stands):
        turn.drop([request], "patient_gave_up")
        cannot_keep(turn, stands)
        return
    if isinstance(request, Move) and request.optional:
        turn.record("attending", "button", starts=[stands.start] if stands else [])
    turn.say("kept" if stands else "dropped", appointment=stands)
    if command.shows_upcoming and turn.facts.upcoming:
        show_appointments(turn)
    turn.drop([request], "patient_gave_up")
    turn.dialogue = replace(turn.dialogue, subject=None if stands else turn.dialogue.subject)


def recast(command: c.Recast, turn: Turn) -> None:
    old = turn.request
    assert isinstance(old, Book | Move)
    timing = replace(old.timing, anchor=old.appointment.start if old.appointment else None)
    new: Request = Book(turn.new_id(), old.who, old.care, timing=timing)
    if command.goal is Goal.MOVE:
        target = Target(treatments=old.treatments, among=turn.dialogue.in_view(turn.facts.now))
        new = Move(new.id, old.who, old.care, timing=timing, target=target)
    turn.drop([old], "replaced")
    turn.say(f"recast_{command.goal}")
    turn.begin(new)


def withdraw(command: c.Withdraw, turn: Turn) -> None:
    pending = deepcopy(turn.facts.pending)
    assert pending
    turn.emit(Withdrew())
    turn.thread = pending.id
    turn.record("dropped", "patient_withdrew")
    turn.say("withdrawn", request=pending)
    turn.facts = replace(turn.facts, pending=None)
    if command.reopens:
        turn.begin(pending)
    elif pending.appointment and turn.facts.displaces(pending.appointment):
        cannot_keep(turn, pending.appointment)
    elif pending.appointment:
        turn.say("still_stands", appointment=pending.appointment)


def expire(_: c.Expire, turn: Turn) -> None:
    if any(each.treatments for each in turn.agenda):
        turn.say("expired")
    turn.drop(turn.agenda, "left_unfinished")
