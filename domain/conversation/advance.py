"""Taking a draft as far as it can go. Every rule runs again each time, so the order of details cannot matter.

Each step returns True once it has asked something or handed over, which ends the turn.
"""

from dataclasses import replace

from domain.conversation import checks
from domain.conversation.absorb import take_time
from domain.conversation.offering import find_slot
from domain.conversation.state import Choice, Draft, Goal, Pick
from domain.conversation.turn import Turn
from domain.handoff import Reason, reason_for
from domain.intent import Awaiting
from domain.patient import Appointment, same_person
from domain.planning import rules
from domain.planning.rules import Refusal
from domain.times.resolve import describes
from domain.treatment import Kind

MOST_BUTTONS = 10
RECEPTION = Choice(Pick.RECEPTION)


def advance(turn: Turn) -> None:
    if not turn.state.draft and turn.state.queued and not turn.facts.pending:
        turn.say("next_request")
        turn.update(draft=turn.state.queued, queued=None)
    if not turn.state.draft:
        return
    if not turn.facts.readable:
        turn.hand_over(Reason.SHEET)
        return
    for step in _STEPS[turn.draft.goal]:
        if step(turn):
            return


def ask_treatment(turn: Turn, codes: tuple[str, ...] = ()) -> None:
    codes = codes or tuple(treatment.code for treatment in turn.facts.table)
    if len(codes) <= MOST_BUTTONS:
        turn.ask(Awaiting.TREATMENT, "ask.treatment", [Choice(Pick.TREATMENT, code) for code in codes])
    else:
        turn.ask(Awaiting.TREATMENT, "ask.treatment_of_many", treatments=codes)


def list_appointments(turn: Turn) -> None:
    """Reception often types no number, so "none found" is all that we can say."""
    patient, pending = turn.facts.patient, turn.facts.pending
    if pending:
        turn.say("list.pending", draft=pending)
    if not patient.upcoming:
        if not pending:
            turn.say("list.none_found")
        return
    turn.say("list.heading" if patient.upcoming[1:] else "list.heading_one")
    for appointment in patient.upcoming:
        turn.say(
            "list.item", appointment=appointment if patient.people()[1:] else replace(appointment, name="")
        )


def _refused(turn: Turn, refusal: Refusal | None) -> bool:
    if refusal:
        turn.hand_over(reason_for(refusal))
    return refusal is not None


def _ask_phone(turn: Turn, key: str) -> bool:
    if not turn.phone:
        turn.ask(Awaiting.PHONE, key, [RECEPTION])
    return not turn.phone


def _whose(turn: Turn) -> bool:
    """History, intervals and overlaps are one person's, so a shared phone must say whose."""
    if turn.draft.name or turn.draft.for_another:
        return False
    people = turn.facts.patient.people(turn.state.name)
    if len(people) > 1:
        turn.ask(Awaiting.NAME, "ask.whose", [Choice(Pick.NAME, name) for name in people[:MOST_BUTTONS]])
    elif people:
        turn.revise(name=people[0])
    return len(people) > 1


def _same_as_last(turn: Turn) -> bool:
    draft, table = turn.draft, turn.facts.table
    if not draft.same_as_last:
        return False
    if _ask_phone(turn, "ask.phone_for_history") or _whose(turn):
        return True
    history = turn.facts.patient.named(turn.draft.name).history
    # A check-up since then is not what "même soin" means.
    treated = [
        past
        for past in history
        if not past.treatments
        or any(code in table and table[code].kind is Kind.TREATMENT for code in past.treatments)
    ]
    last = (treated or history)[-1].treatments if history else ()
    if draft.candidates and not set(last) <= set(draft.candidates):
        last = ()
    turn.revise(same_as_last=False, treatments=last)
    if last:
        turn.record("recalled", "same_as_last", treatment=last)
    else:
        turn.say("last_not_found")
    return False


def _treatment(turn: Turn) -> bool:
    if not turn.draft.treatments:
        ask_treatment(turn, turn.draft.candidates)
        return True
    return _refused(turn, checks.refuse_treatments(turn.draft, turn.facts))


def _eligible(turn: Turn) -> bool:
    facts = turn.facts
    refusal = checks.refuse_patient(turn.draft, facts)
    if refusal is not Refusal.CONSULTATION_FIRST:
        return _refused(turn, refusal)
    if _ask_phone(turn, "ask.phone_for_history"):
        return True
    consultations = [
        (each.code,)
        for each in facts.table
        if each.kind is Kind.CONSULTATION
        and not each.consultation_first
        and not rules.check_treatments(facts.table, [each.code], facts.clinic.policy)
    ]
    coming = facts.patient.named(turn.draft.name).upcoming
    insists = turn.draft.instead_of == turn.draft.treatments
    if (
        insists
        or not consultations
        or any(rules.is_consultation(facts.table, each.treatments) for each in coming)
    ):
        return _refused(turn, refusal)
    turn.say("consultation_first", treatments=turn.draft.treatments)
    turn.record("refused", refusal, treatment=turn.draft.treatments)
    turn.revise(treatments=consultations[0], instead_of=turn.draft.treatments, offered=(), slot=None)
    return False


def _name(turn: Turn) -> bool:
    if not turn.draft.name:
        turn.ask(Awaiting.NAME, "ask.name_of_another" if turn.draft.for_another else "ask.name")
    return not turn.draft.name


def _phone(turn: Turn) -> bool:
    return _ask_phone(turn, "ask.phone")


def _proved(turn: Turn) -> bool:
    """A number that was only typed could be anyone's."""
    if turn.facts.phone:
        return False
    if turn.phone and turn.draft.proof_asked:
        return _refused(turn, Refusal.NOT_OWNER)
    turn.revise(proof_asked=True)
    turn.ask(Awaiting.PHONE, "ask.phone_to_prove" if turn.phone else "ask.phone_to_find", [RECEPTION])
    return True


def _list(turn: Turn) -> bool:
    list_appointments(turn)
    turn.end_request()
    if not turn.facts.patient.upcoming:
        turn.ask(None, "list.what_next", [Choice(Pick.BOOK), RECEPTION])
    return True


def _appointment(turn: Turn) -> bool:
    draft, upcoming = turn.draft, turn.facts.patient.upcoming
    if not upcoming:
        turn.hand_over(Reason.NOT_FOUND)
        return True
    if draft.appointment and draft.appointment not in upcoming:
        turn.say("appointment_changed")
        turn.revise(appointment=None, offered=(), slot=None, late_change=False)
        meant = []
    else:
        meant = [draft.appointment] if draft.appointment else [each for each in upcoming if _fits(turn, each)]
    if draft.several and meant:
        meant, others = meant[:1], tuple(meant[1:])
        turn.revise(several=False, others=others)
    if turn.draft.others and not turn.state.queued:
        following, *rest = turn.draft.others
        turn.update(queued=Draft(draft.goal, f"{draft.id}+", appointment=following, others=tuple(rest)))
        turn.revise(others=())
    if len(meant) != 1:
        choices = [
            Choice(Pick.APPOINTMENT, appointment=each) for each in (meant or upcoming)[: MOST_BUTTONS - 1]
        ]
        key = f"ask.which_to_{draft.goal}" if meant else "ask.which_not_found"
        turn.ask(Awaiting.APPOINTMENT, key, [*choices, Choice(Pick.ANOTHER_APPOINTMENT)])
        return True
    turn.revise(appointment=meant[0], treatments=meant[0].treatments, name=meant[0].name)
    if turn.draft.wish:
        take_time(turn, turn.draft.wish)
    return _refused(turn, checks.refuse_change(turn.draft, turn.facts))


def _fits(turn: Turn, appointment: Appointment) -> bool:
    draft = turn.draft
    treatments = set(draft.which_treatments)
    return (
        describes(draft.which, appointment.start, turn.facts.now)
        and bool(not treatments or not appointment.treatments or treatments & set(appointment.treatments))
        and (not draft.name or not appointment.name or same_person(draft.name, appointment.name))
    )


def _movable(turn: Turn) -> bool:
    return _refused(turn, checks.refuse_treatments(turn.draft, turn.facts))


def _read_back(turn: Turn) -> bool:
    draft = turn.draft
    answers = [Choice(Pick.YES, draft.terms), Choice(Pick.NO, draft.terms)]
    turn.record("read_back", f"ask_before_{draft.goal}", slot=draft.slot)
    turn.ask(Awaiting.CONFIRMATION, f"read_back.{draft.goal}", answers, draft=draft, slot=draft.slot)
    return True


_STEPS = {
    Goal.BOOK: (_same_as_last, _treatment, _whose, _eligible, find_slot, _name, _phone, _read_back),
    Goal.MOVE: (_proved, _appointment, _movable, find_slot, _read_back),
    Goal.CANCEL: (_proved, _appointment, _read_back),
    Goal.LIST: (_proved, _list),
}
