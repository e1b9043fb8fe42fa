"""The step from a wish to one held slot."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import product

from domain import guard
from domain.appointments import Appointment
from domain.copying import replace
from domain.dialogue.batches import hold
from domain.dialogue.commands import ChooseSlot, HandOver, JoinList, Keep, Tap
from domain.dialogue.companions import leaves_room
from domain.dialogue.deposits import mention_deposit
from domain.dialogue.events import Promised
from domain.dialogue.handing_over import hand_over
from domain.dialogue.requests import Book, Move
from domain.dialogue.state import Ask
from domain.dialogue.turn import Turn
from domain.handoff import Reason
from domain.intent import Shift
from domain.ledger import Taken
from domain.planning import offers, shortage
from domain.planning.resources import Preference
from domain.planning.rules import Refusal
from domain.planning.search import Search
from domain.planning.visit import Leg, Placement
from domain.slot import Slot
from domain.times.wanted import Days, Fit, Option, Wanted, minutes

_MOST_LOST = 2
_APART = timedelta(hours=1)  # nearer than this, "another time" is the same one
_SEEN_KEPT = 30


def find_slot(turn: Turn, request: Book | Move) -> None:
    """Ends the turn unless a slot is held."""
    timing, today = request.timing, turn.facts.now.date()
    if (options := timing.wanted.options) and all((each.days.last or today) < today for each in options):
        turn.say("none.past")
        timing.wanted = Wanted()
        timing.reopen()
    search = turn.facts.search(request)
    if doubt := timing.doubt:
        timing.doubt = None
        turn.record("asked", f"doubt_{doubt}")
        turn.say(f"doubt.{doubt}")
        turn.ask(Ask.TIME)
    elif timing.shift:
        _shift(turn, request, search, timing.shift)
    elif timing.chosen:
        _hold(turn, request, search, timing.chosen)
    elif timing.offered and not any(map(search.recheck, timing.offered)):
        waitable = any(isinstance(each.command, JoinList) for each in turn.dialogue.options)
        offer_slots(turn, request, timing.offered, "offer.again", "still_open", waitable)
    else:
        _search(turn, request, search)


def lose_slot(turn: Turn, request: Book | Move, refusal: Refusal) -> None:
    """After two in a row, reception has the conversation."""
    turn.record("conflict", refusal, slot=request.slot)
    request.timing.reopen()
    request.timing.lost += 1
    if request.timing.lost >= _MOST_LOST or (turn.facts.with_reception and not request.beside_handoff):
        hand_over(turn, Reason.CONFLICT)
    else:
        turn.say("slot_lost")
        turn.explained = True


def _hold(turn: Turn, request: Book | Move, search: Search, chosen: Placement) -> None:
    if refusal := search.recheck(chosen):
        # The patient chose a time and a person. Another room is the same offer to them, until they say yes.
        rooms = () if turn.agreed else turn.facts.schedule.days.get(chosen.start.date(), {})
        others = (replace(chosen, slot=chosen.slot._replace(room=room)) for room in rooms if not chosen.legs)
        request.timing.chosen = next((each for each in others if not search.recheck(each)), chosen)
        if request.timing.chosen == chosen:
            lose_slot(turn, request, refusal)
            if not turn.over:
                _search(turn, request, turn.facts.search(request))
            return
    hold(turn, request)


def _with(search: Search, names: Sequence[str]) -> Search:
    able = tuple(name for name in search.preference.among(search.demand.practitioners) if name in names)
    return replace(search, preference=Preference(able, search.preference.refused)) if able else search


def asked_for(request: Book | Move, search: Search) -> Search:
    """A move keeps its practitioner, unless the patient has said otherwise."""
    preference, old = request.timing.preference, request.appointment
    if preference and (preference.wanted or not preference.refused):
        return _with(search, preference.wanted)
    return _with(search, [old.practitioner] if old and old.practitioner and not old.displaced else [])


def _usual(turn: Turn, request: Book | Move, search: Search) -> Search:
    own = turn.facts.of(request)
    seen = (each.practitioner for each in reversed(own.history or own.upcoming[:1]))
    usual = next((name for name in seen if name in search.demand.practitioners), None)
    return _with(search, [usual]) if usual and not request.timing.preference else search


def _search(turn: Turn, request: Book | Move, anyone: Search) -> None:
    wanted, keep, old = request.timing.wanted, _not_where_it_is(request), request.appointment
    asked = asked_for(request, anyone)
    if (lost := request.displaced) and not wanted:
        theirs = _with(asked, [lost.practitioner or ""])
        if instead := offers.in_place_of(asked, theirs, lost):
            offer_slots(turn, request, instead, "offer.unasked", "absence")
            return
    searches = [asked] if asked is not anyone else [_usual(turn, request, anyone), anyone]
    # Most who move an appointment and say no more want it that day or after.
    wishes = [wanted]
    if old and not (wanted.options or wanted.soonest):
        wishes.insert(0, replace(wanted, options=(Option(Days(first=old.start.date())),)))
    keeps = filter(None, (leaves_room(turn), keep))
    tries = product(keeps, searches, wishes)
    found = (offers.placed(each, _spread(each, wish, kept, old)) for kept, each, wish in tries)
    if not (fitting := next(filter(None, found), ())):
        _offer_nearest(turn, request, asked, anyone)
        return
    exact = wanted.options and all(option.hours.fit is Fit.AT for option in wanted.options)
    choosing = turn.dialogue.asked in (Ask.SLOT, Ask.READ_BACK) or (old and fitting[0].start == old.start)
    choosing = choosing or fitting[0].start in request.timing.seen
    if exact and choosing and not fitting[1:] and not turn.explained:
        turn.record("offered", "fits_wish", treatment=request.treatments, name=request.name, slots=fitting)
        request.timing.offered, request.timing.chosen = fitting, fitting[0]
        _hold(turn, request, anyone, fitting[0])
    else:
        offer_slots(turn, request, fitting, "offer.fitting" if wanted.options else "offer.first", "fits_wish")


def _spread(search: Search, wanted: Wanted, keep: offers.Keep, old: Appointment | None) -> tuple[Slot, ...]:
    """From Tuesday the 19th, "mercredi" is the 20th first, and the coming one after it."""
    days = wanted.dates(1) if old else set()
    if not old or len(days) != 2 or len({day.weekday() for day in days}) != 1:
        return offers.spread(search, wanted, keep)
    near, far = (
        offers.spread(
            search, replace(wanted, options=tuple(o for o in wanted.options if day in o.days)), keep
        )
        for day in sorted(days, key=lambda day: (abs(day - old.start.date()), day))
    )
    return (*near[: offers.MOST - bool(far)], *far)[: offers.MOST]


def _offer_nearest(turn: Turn, request: Book | Move, asked: Search, anyone: Search) -> None:
    wanted, keep = request.timing.wanted, _not_where_it_is(request)
    with_another = offers.placed(anyone, offers.spread(anyone, wanted, keep)) if asked is not anyone else ()
    if (old := request.appointment) and request.treatments == request.old_treatments and not old.displaced:
        with_another = tuple(
            e for e in with_another if (e.start, e.practitioner) != (old.start, old.practitioner)
        )
    if not with_another and (reserved := shortage.reserved_cells(asked, wanted)):
        hand_over(turn, Reason.RESERVED, reserved)
        return
    why = shortage.why_none(asked, wanted, keep)
    nearest = offers.placed(asked, offers.nearest(asked, wanted, keep))
    waitable = _is_waitable(turn, request, asked, why)
    if waitable and not (nearest or with_another):
        turn.record("refused", Reason.NO_SLOT, treatment=request.treatments)
        turn.say("waiting.nothing")
        turn.ask(Ask.READING, [JoinList(), HandOver(Reason.NO_SLOT)])
        return
    if why is Refusal.OWN_OVERLAP or not (nearest or with_another):
        hand_over(turn, Reason.OWN_OVERLAP if why is Refusal.OWN_OVERLAP else Reason.NO_SLOT)
        return
    names = asked.preference.wanted or (
        asked.preference.refused and asked.preference.among(asked.demand.practitioners)
    )
    # Their own time is not one that we lack.
    held = old and wanted.dates(1) == {old.start.date()} and not (old.displaced or request.timing.preference)
    held = (
        held
        and old
        and all(o.hours.fit is Fit.AT and o.hours.start == minutes(old.start) for o in wanted.options)
    )
    if why or not (turn.explained or (held and request.treatments == request.old_treatments)):
        interval = max(treatment.interval_days for treatment in asked.visit.treatments)
        cause = why or ("closed" if shortage.is_closed(asked, wanted) else "busy" if names else "full")
        turn.say(
            f"none.{cause}", last_day=asked.schedule.last_day, interval=interval, names=names, wanted=wanted
        )
        if cause in ("busy", "full") and shortage.never_at_those_hours(anyone, wanted):
            turn.say("none.never")
    listed = (*nearest[: offers.MOST - bool(with_another)], *with_another)[: offers.MOST]
    offer_slots(turn, request, listed, "offer.nearest", why or "nearest", waitable)


def _is_waitable(turn: Turn, request: Book | Move, search: Search, why: Refusal | None) -> bool:
    """Whether a slot could yet open for the wish. A move waits only for an earlier one."""
    old, wanted = request.appointment, request.timing.wanted
    earlier = not old or any((each.days.first or date.min) <= old.start.date() for each in wanted.options)
    could_open = why in (None, Refusal.DIARY_NOT_OPEN) and search.demand.columns
    enabled = turn.facts.clinic.waiting_list.enabled and not request.from_list
    return bool(enabled and earlier and could_open) and (bool(why) or not shortage.is_closed(search, wanted))


def _shift(turn: Turn, request: Book | Move, anyone: Search, shift: Shift) -> None:
    timing, old, search = request.timing, request.appointment, asked_for(request, anyone)
    starts = [each.start for each in timing.discussed] or ([old.start] if old else [])
    had_chosen, timing.shift, timing.chosen = timing.chosen, None, None
    if not starts:
        _search(turn, request, anyone)
        return
    days, elsewhere = {start.date() for start in starts}, _not_where_it_is(request)
    keeps: dict[Shift, offers.Keep] = {
        Shift.EARLIER: lambda slot: slot.start < min(starts),
        Shift.LATER: lambda slot: slot.start > max(starts),
        Shift.OTHER_DAY: lambda slot: slot.start.date() not in days,
        Shift.OTHERS: lambda slot: all(abs(slot.start - seen) >= _APART for seen in (*starts, *timing.seen)),
    }

    def keep(slot: Slot) -> bool:
        return keeps[shift](slot) and elsewhere(slot)

    pivot = (min(starts) if shift is Shift.EARLIER else max(starts)).date()
    that_day = replace(timing.wanted, options=Wanted.on(pivot).options)
    # "Plus tard" is later that day if it can be, whatever hours were first asked for.
    tries = [timing.wanted] if timing.wanted.options and not had_chosen else []
    tries += [that_day] if shift in (Shift.EARLIER, Shift.LATER) else [timing.wanted]
    slots = next(filter(None, (offers.spread(search, wanted, keep) for wanted in tries)), ())
    if not slots and not timing.preference and search is not anyone:  # a colleague, before another day
        slots = next(filter(None, (offers.spread(anyone, wanted, keep) for wanted in tries)), ())
        search = anyone if slots else search
    nearest = slots or offers.nearest(search, timing.wanted if timing.wanted.options else that_day, keep)
    full = not slots and shift in (Shift.EARLIER, Shift.LATER)
    if (
        not nearest and shift is Shift.EARLIER and not old
    ):  # nothing is sooner, so it is the hour that is late
        hour = min(map(minutes, starts))
        nearest = offers.spread(search, replace(timing.wanted, options=()), lambda s: minutes(s.start) < hour)
    if nearest and full:
        turn.say(f"none.{shift}_that_day", names=timing.preference.wanted if timing.preference else ())
    elif nearest and not slots and shortage.never_at_those_hours(anyone, timing.wanted):
        turn.say("none.never")
    if slots := nearest:
        its_day = old is not None and timing.wanted.dates(1) == {old.start.date()}
        waitable = full and its_day and shift is Shift.EARLIER and _is_waitable(turn, request, search, None)
        offer_slots(turn, request, offers.placed(search, slots), "offer.other", shift, waitable)
    else:
        turn.say(f"none.{shift}")
        find_slot(turn, request)


def offer_slots(
    turn: Turn,
    request: Book | Move,
    offered: tuple[Placement, ...],
    key: str,
    rule: str,
    waitable: bool = False,
) -> None:
    timing, asked, old = request.timing, turn.dialogue.asked, request.appointment
    timing.offered = offered
    timing.seen = tuple(dict.fromkeys((*timing.seen, *(each.start for each in offered))))[-_SEEN_KEPT:]
    turn.record("offered", rule, treatment=request.treatments, name=request.name, slots=offered)
    options: list[Tap] = [ChooseSlot(each, request.about) for each in offered]
    options += [JoinList()] if waitable else []
    if request.displaced:
        turn.emit(promised(turn.facts.search(request), offered))
    if isinstance(request, Move) and request.optional and asked is None:
        turn.say("offer.instead")
        turn.ask(Ask.SLOT, [*options, Keep()])
        return
    if turn.occasion:  # so it names no treatment
        turn.say("offer.unasked")
        turn.ask(Ask.SLOT, options)
        return
    # A lone offer that says all that a read-back would is one, so that one yes is enough.
    lone = not options[1:] and request.who.sure and request.name and turn.facts.contact.number
    if old and (lone or asked not in (Ask.SLOT, Ask.TIME, Ask.READ_BACK)):
        turn.say("absence.moving" if old.displaced else "moving", appointment=old)
    if lone:
        before_the_yes(turn, request)
    turn.say(f"offer.lone_{request.goal}" if lone else key, request=request, placement=offered[0])
    turn.ask(Ask.SLOT, options, replace(request.terms, placement=offered[0]) if lone else None)


def promised(search: Search, offered: Sequence[Placement]) -> Promised:
    taken = {
        cell.place: Taken(cell.room, cell.start, cell.end, leg.treatments, leg.practitioner)
        for each in reversed(offered)
        for leg in each.legs or [Leg(search.visit.codes, each.slot, each.practitioner)]
        for cell in guard.cells_under(search.schedule.lane(leg.slot.start.date(), leg.slot.room), leg.slot)
    }
    return Promised(tuple(taken.values()))


def before_the_yes(turn: Turn, request: Book | Move) -> None:
    """What a read-back and a lone offer both say, since a yes to either one books."""
    _mention_others(turn, request)
    mention_deposit(turn, request)


def _mention_others(turn: Turn, request: Book | Move) -> None:
    """So that nobody takes a second appointment for a correction of the first."""
    if isinstance(request, Book) and request.session:
        turn.say("course.joins", session=request.session)
    elif isinstance(request, Book):
        own = [*turn.facts.of(request).upcoming, *turn.facts.unproved]
        recent = turn.dialogue.in_view(turn.facts.now)
        first = next((each for each in own if each in recent), None) or next(iter(own), None)
        if first and first.end > turn.facts.now:
            key = "course.beside" if request.course else "beside"
            turn.say("absence.beside" if turn.facts.displaces(first) else key, appointment=first)


def _not_where_it_is(request: Book | Move) -> offers.Keep:
    old, timing = request.appointment, request.timing
    if not isinstance(request, Move) or not old or request.swaps or old.displaced:
        return lambda slot: True
    if timing.preference and not timing.preference.admits(old.practitioner):
        return lambda slot: True
    # Reception's entry starts at its first cell, so a slot that arrives then is the same cells over again.
    same_cells = not old.arrival and not timing.wanted.names_hours
    return lambda slot: not (slot.start == old.start or (same_cells and slot.arrival == old.start))
