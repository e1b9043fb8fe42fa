"""The step from a wish to one held slot."""

from dataclasses import replace
from datetime import timedelta
from itertools import islice

from domain.conversation.state import Choice, Draft, Pick
from domain.conversation.turn import Turn
from domain.handoff import Reason
from domain.intent import Awaiting, Shift
from domain.planning import offers, rules
from domain.planning.rules import Refusal
from domain.planning.search import Search
from domain.schedule import Cell
from domain.slot import Slot
from domain.times.opening import hours_on
from domain.times.wanted import ANY_HOUR, Days, Fit, Option, Wanted
from domain.treatment import Kind

_MOST_LOST = 2
_ALREADY_EXPLAINED = ("slot_lost", "edit.moved", "edit.removed")
_APART = timedelta(hours=1)  # nearer than this, "another time" is the same one
_SEEN_KEPT = 30
_RESERVED_LISTED = 12


def find_slot(turn: Turn) -> bool:
    """True while the patient has a time to give or to choose; False once a slot is held."""
    today = turn.facts.now.date()
    if (options := turn.draft.wanted.options) and all((o.days.last or today) < today for o in options):
        turn.say("none.past")
        turn.revise(wanted=Wanted(), offered=(), slot=None)
    draft = turn.draft
    if draft.doubt:
        turn.revise(doubt=None)
        turn.record("asked", f"doubt_{draft.doubt}")
        turn.ask(Awaiting.TIME, f"doubt.{draft.doubt}")
        return True
    search = turn.facts.search(draft)
    if draft.shift:
        return _shift(turn, search, draft.shift)
    if draft.slot:
        return _hold(turn, search, draft.slot)
    if draft.offered and not any(map(search.refusal, draft.offered)):
        return _offer(turn, draft.offered, "offer.again", "still_open")
    return _search(turn, search)


def lose_slot(turn: Turn, refusal: Refusal) -> bool:
    """True if that was the second in a row, and reception now has the conversation."""
    turn.record("conflict", refusal, slot=turn.draft.slot)
    turn.revise(slot=None, offered=(), lost=turn.draft.lost + 1)
    if turn.draft.lost >= _MOST_LOST or turn.facts.with_reception:
        turn.hand_over(Reason.CONFLICT)
        return True
    turn.say("slot_lost")
    return False


def _hold(turn: Turn, search: Search, slot: Slot) -> bool:
    if refusal := search.refusal(slot):
        # The patient chose a time. Another room at that time is the same offer to them.
        rooms = turn.facts.schedule.days.get(slot.start.date(), {})
        twin = next((s for room in rooms if not search.refusal(s := slot._replace(room=room))), None)
        if not twin:
            return lose_slot(turn, refusal) or _search(turn, search)
        turn.revise(slot=(slot := twin))
    turn.order(hold=search.cells(slot))
    return False


def _search(turn: Turn, search: Search) -> bool:
    draft = turn.draft
    wanted, keep = draft.wanted, _not_where_it_is(draft)
    if draft.appointment and not wanted:
        # Most who move an appointment and say no more want it that day or after.
        from_that_day = Wanted((Option(Days(first=draft.appointment.start.date())),))
        if slots := offers.spread(search, from_that_day, keep):
            return _offer(turn, slots, "offer.first", "fits_wish")
    if slots := offers.spread(search, wanted, keep):
        exact = wanted.options and all(option.hours.fit is Fit.AT for option in wanted.options)
        if exact and len(slots) == 1 and turn.state.awaiting in (Awaiting.CHOICE, Awaiting.CONFIRMATION):
            turn.record("offered", "fits_wish", treatment=draft.treatments, slots=slots)
            turn.revise(offered=slots, slot=slots[0])
            return _hold(turn, search, slots[0])
        return _offer(turn, slots, "offer.fitting" if wanted.options else "offer.first", "fits_wish")
    if reserved := _reserved_cells(search, wanted):
        turn.hand_over(Reason.RESERVED, reserved)
        return True
    why = _why_none(search, wanted, keep)
    slots = offers.nearest(search, wanted, keep)
    if why is Refusal.OWN_OVERLAP or not slots:
        turn.hand_over(Reason.OWN_OVERLAP if why is Refusal.OWN_OVERLAP else Reason.NO_SLOT)
        return True
    interval = max(treatment.interval_days for treatment in search.visit.treatments)
    if why or not any(said.key in _ALREADY_EXPLAINED for said in turn.replies):
        key = f"none.{why or _full_or_closed(search, wanted)}"
        turn.say(key, last_day=search.schedule.last_day, interval=interval)
    return _offer(turn, slots, "offer.nearest", why or "nearest")


def _shift(turn: Turn, search: Search, shift: Shift) -> bool:
    draft = turn.draft
    shown = [slot.start for slot in draft.discussed]
    starts = shown or ([draft.appointment.start] if draft.appointment else [])
    turn.revise(shift=None, slot=None)
    if not starts:
        return _search(turn, search)
    days = {start.date() for start in starts}
    keeps: dict[Shift, offers.Keep] = {
        Shift.EARLIER: lambda slot: slot.start < min(starts),
        Shift.LATER: lambda slot: slot.start > max(starts),
        Shift.OTHER_DAY: lambda slot: slot.start.date() not in days,
        Shift.OTHERS: lambda slot: all(abs(slot.start - seen) >= _APART for seen in (*starts, *draft.seen)),
    }
    elsewhere = _not_where_it_is(draft)

    def keep(slot: Slot) -> bool:
        return keeps[shift](slot) and elsewhere(slot)

    pivot = (min(starts) if shift is Shift.EARLIER else max(starts)).date()
    that_day = replace(draft.wanted, options=(Option(Days(pivot, pivot), ANY_HOUR),))
    # "Plus tard" is later that day if it can be, whatever hours were first asked for.
    tries = [draft.wanted] if draft.wanted.options and not draft.slot else []
    tries += [that_day] if shift in (Shift.EARLIER, Shift.LATER) else [draft.wanted]
    slots = next(filter(None, (offers.spread(search, wanted, keep) for wanted in tries)), ())
    if slots := slots or offers.nearest(search, draft.wanted if draft.wanted.options else that_day, keep):
        return _offer(turn, slots, "offer.other", shift)
    turn.say(f"none.{shift}")
    return find_slot(turn)


def _offer(turn: Turn, slots: tuple[Slot, ...], key: str, rule: str) -> bool:
    draft = turn.draft
    seen = tuple(dict.fromkeys((*draft.seen, *(slot.start for slot in slots))))[-_SEEN_KEPT:]
    turn.revise(offered=slots, seen=seen)
    turn.record("offered", rule, treatment=draft.treatments, slots=slots)
    choices = [Choice(Pick.SLOT, draft.subject, slot) for slot in slots]
    if draft.optional and turn.state.awaiting is None:
        key, choices = "offer.instead", [*choices, Choice(Pick.KEEP)]
    elif draft.appointment and turn.state.awaiting in (None, Awaiting.APPOINTMENT, Awaiting.PHONE):
        turn.say("moving", appointment=draft.appointment)
    turn.ask(Awaiting.CHOICE, key, choices, treatments=draft.treatments)
    return True


def _not_where_it_is(draft: Draft) -> offers.Keep:
    old = draft.appointment
    # Reception's entry starts at its first cell, so a slot that arrives then is the same cells over again.
    same_cells = old and not old.arrival and not draft.wanted.names_hours
    return lambda slot: not old or not (slot.start == old.start or (same_cells and slot.arrival == old.start))


def _reserved_cells(search: Search, wanted: Wanted) -> list[Cell]:
    """Reserved cells are kept for these visits, but only reception may give one."""
    if any(treatment.kind is Kind.TREATMENT for treatment in search.visit.treatments):
        return []
    cells = (
        c for day in search.days if wanted.covers(day) for c in search.reserved_cells(day, wanted.admits)
    )
    return list(dict.fromkeys(islice(cells, _RESERVED_LISTED)))


def _why_none(search: Search, wanted: Wanted, keep: offers.Keep) -> Refusal | None:
    """The one rule that empties the wish, if there is one; otherwise it is simply full."""
    if search.own and (open_to_others := offers.spread(replace(search, own=()), wanted, keep)):
        return search.refusal(open_to_others[0])
    notice = timedelta(hours=search.clinic.policy.booking_notice_hours)
    sooner = replace(search, now=search.now - notice)
    days = (day for day in sooner.days if day <= (search.now + notice).date())
    if any(keep(slot) for day in days for slot in wanted.among(day, sooner.on(day))):
        return Refusal.BOOKING_NOTICE
    firsts = [option.days.first for option in wanted.options if option.days.first]
    if not firsts or len(firsts) < len(wanted.options):
        return None
    clinic, first = search.clinic, min(firsts)
    one_day = all(option.days.last == first for option in wanted.options)
    return (
        rules.check_diary_open(first, search.schedule)
        or rules.check_horizon(first, clinic.policy, search.now)
        or (rules.check_holiday(first, clinic.identity) if one_day else None)
    )


def _full_or_closed(search: Search, wanted: Wanted) -> str:
    days = {day for option in wanted.options for day in (option.days.first, option.days.last)}
    day = days.pop() if len(days) == 1 else None
    return "closed" if day and not hours_on(day, search.schedule, search.clinic.identity) else "full"
