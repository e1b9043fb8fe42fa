"""Joining, seeing and leaving the waiting list, and the offers that come of it."""

from collections.abc import Iterable
from copy import deepcopy
from datetime import timedelta

from domain.appointments import Appointment
from domain.copying import replace
from domain.dialogue import checks
from domain.dialogue import commands as c
from domain.dialogue.events import Held, Joined, LeftList, Occasion, Record
from domain.dialogue.facts import Facts
from domain.dialogue.offering import asked_for, offer_slots
from domain.dialogue.people import ask_name, ask_phone
from domain.dialogue.requests import Book, ListOffer, Move, Request, Timing, aim
from domain.dialogue.state import Ask, Dialogue
from domain.dialogue.turn import Turn
from domain.ledger import HOLD
from domain.people import same_name
from domain.planning import offers
from domain.planning.visit import Placement
from domain.slot import Slot
from domain.times.wanted import Wanted
from domain.waiting import Waiter, fitting, last_day, next_slot, other_than_held

_MOST_WISHES = 5  # for one contact


def ask_to_join(_: c.JoinList, turn: Turn) -> None:
    if isinstance(turn.request, Book | Move):
        turn.request.waits = True


def join(turn: Turn, request: Book | Move) -> None:
    """A step. If the wish has slots that the patient has not seen, those are offered first."""
    timing, facts = request.timing, turn.facts
    if not request.waits or timing.doubt:
        return
    timing.wanted = other_than_held(request)
    search = asked_for(request, facts.search(request))
    free = tuple(fitting(request, search))
    if free and set(free).isdisjoint(each.slot for each in timing.offered):
        request.waits, slots = False, offers.spread(search, timing.wanted, set(free).__contains__)
        if (old := request.appointment) and not timing.wanted.options:  # so too if these are taken meanwhile
            timing.wanted = replace(timing.wanted, options=Wanted.before(old.start.date()).options)
        turn.say("waiting.free_now")
        offer_slots(turn, request, offers.placed(search, slots), "offer.fitting", "fits_wish", waitable=True)
        return
    if isinstance(request, Book):
        ask_name(turn, request)
    if not turn.over:
        ask_phone(turn, "ask.phone")
    if not turn.over:
        _enter(turn, request, free)


def _enter(turn: Turn, request: Book | Move, passed: tuple[Slot, ...]) -> None:
    facts, wish = turn.facts, deepcopy(request)
    wish.timing = Timing(request.timing.wanted, preference=request.timing.preference)
    wish.waits, wish.from_list = False, None
    earlier = [each for each in facts.waiting if each.repeats(wish)]
    until = last_day(wish, facts.now.date() + timedelta(facts.clinic.policy.horizon_days))
    turn.end_request()
    if repeats := [
        e for e in turn.agenda if isinstance(e, Move) and e.queued and e.waits and not e.appointment
    ]:
        turn.drop(repeats, "replaced")  # they were to follow a booking, and this wish takes its place
    turn.dialogue = replace(turn.dialogue, mentioned=() if wish.appointment else wish.treatments)
    if facts.contact.stopped or len(facts.waiting) - len(earlier) >= _MOST_WISHES:
        turn.record("refused", "waiting_list")
        turn.say("waiting.stopped" if facts.contact.stopped else "waiting.too_many")
        return
    for each in earlier:
        turn.emit(LeftList(each))
    since = min((each.since for each in earlier), default=facts.now)  # a changed wish keeps its place
    waiter = Waiter(facts.conversation, wish, since, until, passed)
    turn.emit(Joined(waiter))
    turn.record("waiting", "joined", treatment=wish.treatments, name=wish.name, until=until)
    turn.say("waiting.joined", waiter=waiter)
    if wish.appointment:
        turn.say("still_stands", appointment=wish.appointment)


def show_list(_: c.ShowList, turn: Turn) -> None:
    turn.say("waiting.heading" if turn.facts.waiting else "waiting.none")
    for waiter in turn.facts.waiting:
        turn.say("waiting.item", waiter=waiter)


def leave_list(command: c.LeaveList, turn: Turn) -> None:
    named = set(command.treatments)
    leaving = [each for each in turn.facts.waiting if not named or named & set(each.request.treatments)]
    strike_off(turn, leaving, "patient_left")
    turn.say("waiting.left" if leaving else "waiting.none")
    for waiter in leaving:
        turn.say("waiting.item", waiter=waiter)
    gone = {each.id for each in leaving}
    if offered := [each for each in turn.agenda if each.from_list and each.from_list.waiter in gone]:
        turn.drop(offered, "patient_gave_up")


def strike_off(turn: Turn, waiters: Iterable[Waiter], rule: str) -> None:
    for waiter in waiters:
        turn.emit(LeftList(waiter))
        turn.emit(Record("left_list", rule, {"treatment": waiter.request.treatments}, waiter.request.id))


def after_a_change(turn: Turn, done: Request, booked: tuple[Appointment, ...]) -> None:
    """What becomes of the patient's wishes once a change of theirs is on the sheet."""
    left = tuple(Slot(each.room, each.due, each.start, each.end) for each in done.appointments)
    for waiter in turn.facts.waiting:
        if waiter.is_met_by(done):
            strike_off(turn, [waiter], "met")
            continue
        changed = replace(waiter, passed=waiter.passed + left)
        if len(booked) == 1 and isinstance(waiter.request, Book) and _stands_in(done, waiter, turn.facts):
            wish = waiter.request
            changed.request = move = Move(wish.id, care=replace(wish.care), timing=wish.timing)
            aim(move, booked[0])
            changed.last_day = min(waiter.last_day, booked[0].start.date())
            turn.say("waiting.instead", waiter=changed)
        if changed != waiter:
            turn.emit(Joined(changed))


def _stands_in(done: Request, waiter: Waiter, facts: Facts) -> bool:
    """Booked "en attendant", or so near the days waited for that the treatment's interval forbids both."""
    wish = waiter.request
    if not (isinstance(done, Book) and isinstance(wish, Book) and done.slot) or wish.course:
        return False
    if done.treatments != wish.treatments or not same_name(done.name, wish.name):
        return False
    interval = max(
        (facts.table[code].interval_days for code in wish.treatments if code in facts.table), default=0
    )
    firsts = [each.days.first or facts.now.date() for each in wish.timing.wanted.options]
    ends = (min(firsts, default=facts.now.date()), waiter.last_day)
    return done.meanwhile or all(abs((day - done.slot.start.date()).days) < interval for day in ends)


def has_ended(waiter: Waiter, facts: Facts) -> bool:
    old = waiter.request.appointment
    return waiter.last_day < facts.now.date() or (old is not None and old not in facts.upcoming)


def slot_for(waiter: Waiter, dialogue: Dialogue, facts: Facts, withdrawn: Iterable[Slot]) -> Placement | None:
    """Nothing for someone who is with reception or in the middle of a request: the next in line gets it."""
    present, request = dialogue.request, waiter.request
    deciding = present and present.from_list and present.from_list.until > facts.now
    busy = (
        facts.pending or facts.with_reception or deciding or (present and dialogue.silence(facts.now) < HOLD)
    )
    if busy or facts.contact.stopped or not isinstance(request, Book | Move):
        return None
    refusals = (checks.refuse_change, checks.refuse_treatments, checks.refuse_person)
    if any(refuse(request, facts) for refuse in refusals):
        return None
    search = asked_for(request, facts.search(request))
    slot = next_slot(waiter, search, list(withdrawn))
    return search.place(slot) if slot else None


def offer_freed(command: c.OfferFreed, turn: Turn) -> None:
    """It names no treatment, since we write first. The read-back that follows does."""
    facts, placement, request = turn.facts, command.placement, deepcopy(command.waiter.request)
    assert isinstance(request, Book | Move)
    minutes = facts.clinic.waiting_list.offer_minutes
    until = min(facts.now + timedelta(minutes=minutes), placement.slot.arrival)
    request.id, request.from_list = turn.new_id(), ListOffer(command.waiter.id, placement.start, until)
    request.timing.offered = (placement,)
    turn.drop([each for each in turn.agenda if each.from_list], "replaced")
    turn.begin(request)
    turn.dialogue = replace(turn.dialogue, heard_at=facts.now)
    turn.emit(Held(facts.search(request).cells(placement.slot), request, placement=placement))
    turn.record("offered", "waiting_list", treatment=request.treatments, name=request.name, slots=[placement])
    if request.who.is_another:
        turn.say("for_person", name=request.name)
    turn.say("waiting.offer", placement=placement, until=until)
    turn.ask(Ask.SLOT, [c.ChooseSlot(placement, request.about), c.PassOffer()])
    turn.occasion = Occasion("waiting", placement.start)


def pass_offer(_: c.PassOffer, turn: Turn) -> None:
    if turn.request:
        turn.drop([turn.request], "patient_gave_up")
        turn.say("waiting.passed")
