"""Taking the first request as far as it can go. Every rule runs again each time, so order cannot matter.

A step ends the turn by asking something or handing over.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from domain.copying import replace
from domain.dialogue import batches, checks, companions, courses
from domain.dialogue.commands import Agree, Decline, SetCare, SetPractitioner, Tap
from domain.dialogue.course_plans import find_plan
from domain.dialogue.displaced import book_instead
from domain.dialogue.events import Agreed
from domain.dialogue.handing_over import hand_over, refer
from domain.dialogue.offering import before_the_yes, find_slot
from domain.dialogue.people import MOST_BUTTONS, RECEPTION, ask_name, ask_phone, prove_number, settle_person
from domain.dialogue.requests import Book, Cancel, Care, Listing, Move, Request
from domain.dialogue.state import Ask
from domain.dialogue.targets import answer_listing, find_appointment
from domain.dialogue.turn import Turn
from domain.dialogue.waiting_list import join
from domain.handoff import Reason
from domain.intent import Topic
from domain.planning import rules
from domain.planning.resources import Preference, Resources
from domain.planning.rules import Refusal
from domain.planning.visit import Placement
from domain.slot import Slot
from domain.times.wanted import Wanted
from domain.treatment import Kind

R = TypeVar("R", bound=Request)


def advance(turn: Turn) -> None:
    while turn.agenda and not turn.over:
        request = turn.agenda[0]
        if turn.facts.with_reception and not request.beside_handoff:
            return
        if request.queued:
            if turn.facts.pending:
                return
            if isinstance(request, Move) and request.waits and not turn.facts.expected:
                turn.drop([request], "patient_gave_up")  # along with the booking that it was to improve on
                turn.say("waiting.none")
                continue
            for_someone = isinstance(request, Book) and request.follows and request.who.relation
            turn.say("next_for" if for_someone else "next_request", who=request.who)
            request.queued, turn.thread = False, request.id
        if not turn.facts.readable:
            hand_over(turn, Reason.SHEET)
        elif isinstance(request, Book):
            _run(turn, request, _BOOK)
        elif isinstance(request, Move):
            _run(turn, request, _MOVE)
        elif isinstance(request, Cancel):
            _run(turn, request, _CANCEL)
        else:
            _run(turn, request, _LIST)


def _run(turn: Turn, request: R, steps: Sequence[Callable[[Turn, R], None]]) -> None:
    for step in steps:
        if not turn.over and turn.request is request:
            step(turn, request)


def ask_treatment(
    turn: Turn, codes: Sequence[str], option: Callable[[str], Tap], topics: tuple[Topic, ...] = ()
) -> None:
    codes = codes or tuple(treatment.code for treatment in turn.facts.table)
    few = len(codes) <= MOST_BUTTONS
    key = "ask.treatment_of_many" if not few else "ask.treatment" if codes[1:] else "ask.this_treatment"
    turn.say(key, treatments=codes)
    turn.ask(Ask.TOPIC if topics else Ask.TREATMENT, list(map(option, codes if few else ())), topics=topics)


def _same_as_last(turn: Turn, request: Book | Move) -> None:
    care, facts = request.care, turn.facts
    if not care.same_as_last:
        return
    ask_phone(turn, "ask.phone_for_history")
    if not turn.over:
        settle_person(turn, request)
    if turn.over:
        return
    history = [each.treatments for each in facts.of(request).history]
    # A check-up since then is not what "même soin" means.
    kinds = [{facts.table[code].kind for code in codes if code in facts.table} for codes in history]
    treated = [
        codes for codes, kind in zip(history, kinds, strict=True) if not kind or Kind.TREATMENT in kind
    ]
    last = (treated or history or [()])[-1]
    last = last if not care.candidates or set(last) <= set(care.candidates) else ()
    added = tuple(code for code in care.codes if code not in last)
    together = rules.listed_order(facts.table, last + added, facts.clinic.policy) if last else None
    request.care = replace(care, codes=together or last, same_as_last=False)
    if last:
        turn.record("recalled", "same_as_last", treatment=last)
    else:
        turn.say("last_not_found")
    if added and not together:
        turn.say("one_at_a_time")
        following = Book(turn.new_id(), replace(request.who), Care(added), queued=True)
        following.timing.wanted = request.timing.wanted
        turn.agenda.insert(1, following)


def _treatment(turn: Turn, request: Book | Move) -> None:
    if (care := request.care).candidates[1:]:  # "du laser avec Thomas" is the one that Thomas does
        theirs = _done_by(turn, request)
        if len(theirs) == 1:
            codes, policy = (*care.codes, *theirs), turn.facts.clinic.policy
            care.codes, care.candidates = rules.listed_order(turn.facts.table, codes, policy) or codes, ()
        else:
            care.candidates = theirs or care.candidates
    if not care.candidates and (request.treatments or (isinstance(request, Move) and not request.swaps)):
        refer(turn, checks.refuse_treatments(request, turn.facts))
    else:
        ask_treatment(turn, request.care.candidates or _done_by(turn, request), lambda code: SetCare((code,)))


def _done_by(turn: Turn, request: Book | Move) -> tuple[str, ...]:
    """The treatments of the practitioner asked for, if any was."""
    wanted = request.timing.preference.wanted if request.timing.preference else ()
    return Resources.of(turn.facts.schedule).done_by(wanted, request.care.candidates)


def _eligible(turn: Turn, request: Book | Move) -> None:
    facts = turn.facts
    refusal = checks.refuse_person(request, facts)
    if refusal is not Refusal.CONSULTATION_FIRST or isinstance(request, Move):
        refer(turn, refusal)
        return
    ask_phone(turn, "ask.phone_for_history")
    if turn.over:
        return
    consultations = (
        (each.code,)
        for each in facts.table
        if each.kind is Kind.CONSULTATION
        and not each.consultation_first
        and not rules.check_treatments(facts.table, [each.code], facts.clinic.policy)
    )
    consultation, insists = next(consultations, None), request.care.instead_of == request.treatments
    coming = (rules.is_consultation(facts.table, each.treatments) for each in facts.of(request).upcoming)
    if insists or not consultation or any(coming):
        refer(turn, refusal)
        return
    turn.say("consultation_first", treatments=request.treatments)
    turn.record("refused", refusal, treatment=request.treatments)
    request.care, request.course = Care(consultation, instead_of=request.treatments), None
    request.timing.reopen()


def _practitioner(turn: Turn, request: Book | Move) -> None:
    timing = request.timing
    able = Resources.of(turn.facts.schedule).demand(request.treatments).practitioners
    asked = timing.preference or Preference()
    if timing.unknown_practitioner:
        turn.say("ask.practitioner" if able else "ask.no_practitioner")
        named = [SetPractitioner(Preference((name,))) for name in able[: MOST_BUTTONS - 2]]
        turn.ask(Ask.PRACTITIONER, [*named, SetPractitioner(), RECEPTION])
    elif able and not asked.among(able):
        hand_over(turn, Reason.PRACTITIONER)
    elif asked.wanted and not set(asked.wanted) & set(able):
        turn.say("not_their_treatment", names=asked.wanted, treatments=request.treatments)
        turn.record("refused", "practitioner", treatment=request.treatments)
        timing.preference = replace(asked, wanted=())
        turn.agreed = None


def _new_name(turn: Turn, request: Move) -> None:
    if request.renames:
        ask_name(turn, request)


def _correction(turn: Turn, request: Move) -> None:
    """A new name, treatment or practitioner keeps the time, unless another is asked for."""
    old, timing = request.appointment, request.timing
    assert old
    if request.renames and request.target.others:
        hand_over(turn, Reason.NAME)
    if turn.over or request.course or timing.wanted or timing.shift or timing.doubt or timing.discussed:
        return
    if request.swaps or (timing.preference and not timing.preference.admits(old.practitioner)):
        timing.wanted = Wanted.at(old.start)
    elif request.renames:
        timing.chosen = Placement(Slot(old.room, old.due, old.start, old.end), old.practitioner)
        # Reception's own entry has no arrival time, so it cannot be written again where it is.
        if not old.reference or checks.refuse(request, turn.facts):
            timing.chosen = None
            hand_over(turn, Reason.NAME)


def _place(turn: Turn, request: Book | Move) -> None:
    if request.course:
        find_plan(turn, request, request.course)
    else:
        find_slot(turn, request)


def _changeable(turn: Turn, request: Move | Cancel) -> None:
    refer(turn, checks.refuse_change(request, turn.facts))


def _phone(turn: Turn, _: Request) -> None:
    ask_phone(turn, "ask.phone")


def _read_back(turn: Turn, request: Book | Move | Cancel) -> None:
    """Or, if this message was a yes to these very terms, hand them to the sheet."""
    facts, terms = turn.facts, request.terms
    if turn.agreed == terms and facts.contact.number:
        batches.hold(turn, request, agreed=True)
        turn.emit(Agreed(batches.agreement_to(request, facts)))
        turn.end_request()
        turn.over = True
        return
    if not isinstance(request, Cancel) and not (request.course and request.course.numbers):
        before_the_yes(turn, request)
    turn.record("read_back", f"ask_before_{request.goal}", slot=request.placement, name=request.name)
    if request.course and not isinstance(request, Cancel):
        courses.read_back(turn, request, request.course)
    elif isinstance(request, Cancel) and request.target.others:
        courses.read_back_cancellation(turn, request)
    else:
        turn.say(
            "read_back.change" if is_correction(request) else f"read_back.{request.goal}", request=request
        )
    turn.ask(Ask.READ_BACK, [Agree(terms), Decline(terms)], terms)


def is_correction(request: Request) -> bool:
    if not isinstance(request, Move) or not request.appointment or not request.slot:
        return False
    return request.swaps or request.renames or request.slot.start == request.appointment.start


_BOOK: Sequence[Callable[[Turn, Book], None]] = (
    _same_as_last, _treatment, settle_person, courses.join_course, _eligible, courses.settle_length,
    companions.hand_on, companions.place_beside, _practitioner, join, courses.postpone, _place, ask_name,
    _phone, _read_back,
)  # fmt: skip
_MOVE: Sequence[Callable[[Turn, Move], None]] = (
    prove_number, book_instead, find_appointment, settle_person, _new_name, _same_as_last,
    courses.settle_rest, _correction, _changeable, _treatment, _eligible, companions.place_beside,
    _practitioner, join, _place, _read_back,
)  # fmt: skip
_CANCEL: Sequence[Callable[[Turn, Cancel], None]] = (prove_number, find_appointment, _changeable, _read_back)
_LIST: Sequence[Callable[[Turn, Listing], None]] = (prove_number, answer_listing)
