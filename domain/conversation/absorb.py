"""Folding what a message says into the draft. Details come in any order, and a correction keeps the rest."""

from dataclasses import replace

from domain.cells.label import clean_name
from domain.conversation.state import Draft, Goal
from domain.conversation.turn import Turn
from domain.intent import Act, Awaiting, Doubt, Intent
from domain.patient import same_person
from domain.planning import rules
from domain.slot import Slot
from domain.times.resolve import describes, resolve
from domain.times.wanted import ANY_HOUR, Days, Fit, Option, Wanted
from domain.wish import Wish

_GOALS = {Act.MOVE: Goal.MOVE, Act.CANCEL: Goal.CANCEL, Act.BOOK: Goal.BOOK}


def goals_of(intent: Intent) -> list[Goal]:
    return [goal for act, goal in _GOALS.items() if act in intent.acts]


def absorb(turn: Turn, intent: Intent) -> None:
    goals = goals_of(intent)
    if goals[1:] and goals[-1] is Goal.BOOK and (goals[0] is Goal.CANCEL or intent.appointment_treatments):
        queue(turn, Goal.BOOK, replace(intent, wish=intent.wish if goals[0] is Goal.CANCEL else Wish()))
        wish = Wish() if goals[0] is Goal.CANCEL else intent.wish
        intent = replace(intent, treatments=(), candidates=(), unknown_treatment=False, wish=wish)
    elif intent.then:
        queue(turn, Goal.BOOK, intent.then)
        turn.say("one_at_a_time")
    if goal := _new_goal(turn, intent, goals[0] if goals else None):
        _begin(turn, goal, intent)
    if intent.phone:
        turn.update(typed_phone=intent.phone)
    if name := clean_name(intent.name):
        _take_name(turn, name, for_another=Act.OTHER_PERSON in intent.acts)
    if turn.state.draft:
        _fill(turn, intent)


def queue(turn: Turn, goal: Goal, intent: Intent) -> None:
    """Keep a request for when the present one is done."""
    aside = Turn(replace(turn.state, draft=Draft(goal, f"{turn.facts.token}+"), awaiting=None), turn.facts)
    _fill(aside, intent)
    turn.update(queued=aside.draft)


def take_time(turn: Turn, wish: Wish) -> None:
    draft = turn.draft
    anchor = draft.slot.start if draft.slot else draft.appointment.start if draft.appointment else None
    wanted = _resolved(turn, wish)
    if isinstance(wanted, Doubt):
        turn.revise(doubt=wanted, wish=Wish(), slot=None, offered=())
        return
    earlier = draft.wanted
    if draft.slot or any(not earlier.admits(slot) for slot in draft.offered):
        # The days under discussion are then those that we proposed, not those first asked for.
        days = dict.fromkeys(slot.start.date() for slot in draft.discussed)
        hours = dict.fromkeys(option.hours for option in earlier.options) or (ANY_HOUR,)
        if wanted.options:
            earlier = replace(earlier, options=tuple(Option(Days(d, d), h) for d in days for h in hours))
    elif anchor and not earlier and wanted.options:
        earlier = Wanted((Option(Days(anchor.date(), anchor.date())),))
    turn.revise(wanted=earlier.amended(wanted), wish=Wish(), doubt=None, slot=None, offered=(), seen=())


def _resolved(turn: Turn, wish: Wish) -> Wanted | Doubt:
    draft, now = turn.draft, turn.facts.now
    discussed = draft.slot or next(iter(draft.offered), None)
    anchor = draft.slot or draft.appointment or discussed
    focus = next((option.days.first for option in draft.wanted.options), None)
    focus = discussed.start.date() if discussed else focus
    wanted = resolve(wish, now, anchor=anchor.start if anchor else None, focus=focus)
    if draft.appointment and not focus and isinstance(wanted, Wanted):
        # "Plutôt jeudi" may be the coming Thursday, or the one in the appointment's week.
        other = resolve(wish, now, anchor=draft.appointment.start, focus=draft.appointment.start.date())
        if isinstance(other, Wanted):
            return replace(wanted, options=tuple(dict.fromkeys(wanted.options + other.options)))
    return wanted


def _new_goal(turn: Turn, intent: Intent, asked: Goal | None) -> Goal | None:
    draft = turn.state.draft
    names_treatment = bool(intent.treatments or intent.candidates or intent.same_as_last)
    if not draft or draft.goal is Goal.LIST:
        if asked or intent.acts - {Act.CHAT, Act.CONFIRM, Act.DECLINE}:
            return asked
        if (
            (turn.state.just_booked or turn.state.in_view)
            and (intent.wish or intent.shift)
            and not names_treatment
        ):
            return Goal.MOVE
        return Goal.BOOK if names_treatment or intent.wish or intent.doubt else None
    if asked is None or asked is draft.goal:
        other = (
            draft.appointment
            and asked
            and not describes(intent.appointment, draft.appointment.start, turn.facts.now)
        )
        return asked if other else None
    # In the middle of a request, "plutôt jeudi" sounds like a move and "je prends jeudi" like a booking.
    if asked is Goal.MOVE and draft.goal is Goal.BOOK:
        return None if _corrects_the_booking(turn, intent) else asked
    if asked is Goal.BOOK and draft.goal is Goal.MOVE:
        return asked if names_treatment and set(intent.treatments) != set(draft.treatments) else None
    return asked


def _corrects_the_booking(turn: Turn, intent: Intent) -> bool:
    draft = turn.draft
    if not any(describes(intent.appointment, slot.start, turn.facts.now) for slot in draft.discussed):
        return False
    # Until a slot is chosen, "mon rendez-vous" can only be one that they already have.
    means_another = intent.already_booked and not draft.slot
    return not turn.facts.patient.upcoming or bool((intent.wish or intent.shift) and not means_another)


def _begin(turn: Turn, goal: Goal, intent: Intent) -> None:
    state = turn.state
    draft = Draft(goal, turn.facts.token)
    if goal is Goal.BOOK:
        known = len(state.mentioned) == 1 and not intent.unknown_treatment
        draft = replace(draft, treatments=state.mentioned if known else ())
    elif state.draft and state.draft.goal is not goal:
        draft = replace(draft, appointment=state.draft.appointment, late_change=state.draft.late_change)
    elif state.in_view in turn.facts.patient.upcoming:
        draft = replace(draft, appointment=state.in_view)
    elif state.just_booked and not goals_of(intent):
        recent = (each for each in turn.facts.patient.upcoming if each.reference == state.just_booked)
        draft = replace(draft, appointment=next(recent, None))
    turn.update(draft=draft, awaiting=None, mentioned=(), just_booked=None)


def _take_name(turn: Turn, name: str, for_another: bool) -> None:
    known = [person for person in turn.facts.patient.people() if same_person(name, person)]
    name = max(known[0], name, key=len) if len(known) == 1 else name
    draft = turn.state.draft
    if not for_another and not (draft and draft.for_another):
        turn.update(name=name)
    if draft and draft.appointment and known and not same_person(name, draft.appointment.name):
        turn.revise(appointment=None, late_change=False, treatments=(), offered=(), slot=None)
    if draft and not turn.draft.appointment and name != draft.name:
        turn.revise(name=name)


def _fill(turn: Turn, intent: Intent) -> None:
    asides = intent.acts & {Act.QUESTION, Act.LIST, Act.LATE} and not intent.acts & _GOALS.keys()
    if asides and not (intent.treatments and turn.state.awaiting is Awaiting.TREATMENT):
        return
    if Act.OTHER_PERSON in intent.acts:
        turn.revise(for_another=True)
    if turn.draft.goal is Goal.BOOK:
        _take_treatments(turn, intent)
    else:
        intent = _take_description(turn, intent)
    if turn.draft.goal in (Goal.BOOK, Goal.MOVE):
        _take_wish(turn, intent)


def _take_treatments(turn: Turn, intent: Intent) -> None:
    draft, facts = turn.draft, turn.facts
    named = tuple(dict.fromkeys(code for code in intent.treatments if code in facts.table))
    candidates = tuple(code for code in intent.candidates if code in facts.table)
    same = (named and set(named) == set(draft.treatments)) or (
        not named and set(draft.treatments) & set(candidates)
    )
    if same or not (named or candidates or (intent.same_as_last and not draft.treatments)):
        return
    turn.revise(
        treatments=rules.listed_order(facts.table, named, facts.clinic.policy) or named,
        candidates=() if named else candidates,
        same_as_last=intent.same_as_last and not named,
        rebooking=False,
        reception_offered=None,
        offered=(),
        seen=(),
        slot=None,
    )


def _take_description(turn: Turn, intent: Intent) -> Intent:
    """Note which appointment is meant, and return what is left of the intent."""
    draft, which = turn.draft, intent.appointment
    if not which and (draft.goal is Goal.CANCEL or turn.state.awaiting is Awaiting.APPOINTMENT):
        which, intent = intent.wish, replace(intent, wish=Wish(), doubt=None)
    if intent.several and not draft.appointment:
        turn.revise(several=True)
    treatments = intent.appointment_treatments or intent.treatments or intent.candidates
    if found := draft.appointment:
        same_treatment = not treatments or not found.treatments or set(treatments) & set(found.treatments)
        if same_treatment and describes(which, found.start, turn.facts.now):
            return intent
        turn.revise(appointment=None, late_change=False, treatments=(), name="", offered=(), slot=None)
    if which or treatments:
        turn.revise(which=which, which_treatments=treatments)
    return intent


def _take_wish(turn: Turn, intent: Intent) -> None:
    draft = turn.draft
    if intent.doubt:
        turn.revise(doubt=intent.doubt, slot=None, offered=())
    elif intent.wish and draft.goal is Goal.MOVE and not draft.appointment:
        turn.revise(wish=intent.wish)
    elif intent.wish:
        meant = _pointed_at(turn, intent) if draft.discussed else None
        if meant is None:
            take_time(turn, intent.wish)
        elif meant != draft.slot:
            turn.revise(slot=meant)
    elif intent.shift:
        turn.revise(shift=intent.shift)


def _pointed_at(turn: Turn, intent: Intent) -> Slot | None:
    """ "Jeudi" or "celui de 10 h" chooses, if it fits exactly one of the slots under discussion."""
    wanted = _resolved(turn, intent.wish)
    if Act.DECLINE in intent.acts or isinstance(wanted, Doubt) or wanted.excluded or wanted.soonest:
        return None
    if any(option.hours.fit is Fit.BOUNDS and option.hours != ANY_HOUR for option in wanted.options):
        return None
    meant = [slot for slot in turn.draft.discussed if describes(intent.wish, slot.start, turn.facts.now)]
    return meant[0] if len(meant) == 1 else None
