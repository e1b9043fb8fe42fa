"""A course from its request to its last session: its length, its read-back, and what is left of it."""

from collections.abc import Sequence
from copy import deepcopy
from datetime import datetime, time, timedelta

from domain.copying import replace
from domain.dialogue import commands as c
from domain.dialogue import course_details
from domain.dialogue.course_plans import planner_for, reach, rhythm_of, search_for
from domain.dialogue.events import CourseKept, Occasion
from domain.dialogue.facts import Facts
from domain.dialogue.groups import sessions_of, unbooked, visits
from domain.dialogue.handing_over import hand_over, refer
from domain.dialogue.people import ask_name, ask_phone
from domain.dialogue.requests import Book, BookedCourse, Cancel, Course, Move, Request, Timing, Waiver, Who
from domain.dialogue.state import PAUSE, Ask
from domain.dialogue.turn import Turn
from domain.ledger import Session
from domain.people import same_name
from domain.planning import rules
from domain.planning.visit import Placement

_SOON = timedelta(days=14)


def settle_length(turn: Turn, request: Book) -> None:
    if not (course := request.course):
        return
    course.sessions = course.sessions or _sessions_in_its_span(request, course, turn.facts)
    if not course.numbers:
        refer(turn, rules.check_max_sessions(course.sessions, turn.facts.clinic.policy))
    if not turn.over and not course.sessions:
        turn.say("course.how_many")
        turn.ask(Ask.SESSIONS)
    course.id = course.id or request.id


def _sessions_in_its_span(request: Book, course: Course, facts: Facts) -> int | None:
    """ "Deux par semaine pendant un mois", "tous les mardis jusqu'à fin février"."""
    options = request.timing.wanted.options
    weekdays = {day for each in options for day in each.days.weekdays}
    if not (course.weeks or (course.until and (weekdays or course.per_week or course.every_days))):
        return None
    first = max([facts.now.date() + timedelta(1), *(each.days.first for each in options if each.days.first)])
    length = 7 * course.weeks if course.weeks else ((course.until or first) - first).days + 1
    days = (first + timedelta(n) for n in range(length))
    rhythm = rhythm_of(request, course, facts)
    if course.weeks and rhythm.by_weekdays:
        return course.weeks * rhythm.weekly
    return len(rhythm.tightest(filter(request.timing.wanted.covers, days), length)) or None


def join_course(turn: Turn, request: Book) -> None:
    """A course under way takes new sessions of its treatment: those that it lacks, then more at its end."""
    facts, asked = turn.facts, request.course
    if request.session or (asked and asked.numbers):
        return
    for kept in facts.courses:
        missing, stored = unbooked(kept, facts), kept.request
        theirs = stored.treatments == request.treatments and same_name(stored.name, request.name)
        if not (theirs and stored.course and _is_under_way(kept, facts)) or kept.abandoned:
            continue
        extra = max((asked.sessions or 0) - len(missing), 0) if asked else 0
        total = kept.sessions + extra
        if not (missing or extra) or rules.check_max_sessions(total, facts.clinic.policy):
            continue
        if not asked:
            request.session = Session(kept.id, missing[0], kept.sessions)
        else:
            longer = replace(kept, request=replace(stored, course=replace(stored.course, sessions=total)))
            _continue(
                request, longer, (*missing, *range(kept.sessions + 1, total + 1))[: asked.sessions], facts
            )
        return


def _is_under_way(kept: BookedCourse, facts: Facts) -> bool:
    return facts.now.date() <= kept.ends + 2 * _SOON


def _continue(request: Book | Move, kept: BookedCourse, numbers: tuple[int, ...], facts: Facts) -> None:
    """What is asked now is laid over what the course was booked with."""
    assert kept.request.course
    asked, timing, stored = request.course or Course(), request.timing, kept.request.timing
    rhythm = asked if asked.per_week or asked.every_days else kept.request.course
    request.course = Course(kept.id, kept.sessions, rhythm.per_week, rhythm.every_days, numbers, asked.until)
    timing.wanted = timing.wanted or stored.wanted
    timing.preference = timing.preference or stored.preference
    timing.start_over()


def settle_rest(turn: Turn, request: Move) -> None:
    """Several sessions are moved as a new plan, once the patient has said what is to change."""
    facts, timing, old = turn.facts, request.timing, request.appointment
    firsts = [visit[0].session for visit in visits(request.appointments, facts)]
    numbers = tuple(each.number for each in firsts if each)
    if not (old and old.session and numbers[1:]):
        request.course = None
        return
    if request.course and request.course.numbers == numbers:
        return
    said, course = request.course, Course(old.session.course, old.session.of, numbers=numbers)
    changes = said or timing.wish or timing.shift or timing.preference or timing.doubt
    if not (changes or request.swaps or request.renames):
        turn.say("course.move_when", count=len(numbers))
        turn.ask(Ask.TIME)
    if kept := next((each for each in facts.courses if each.id == course.id), None):
        _continue(request, kept, numbers, facts)
    course = request.course = request.course if kept and request.course else course
    monday = old.start.date() - timedelta(old.start.weekday())
    timing.wanted = course_details.starting(timing.wanted, monday)
    if timing.wish:
        course_details.take_wish(request, course, timing.wish, facts)


def postpone(turn: Turn, request: Book) -> None:
    """A course that begins past the diary's end has no plan yet, and is only remembered."""
    firsts = [each.days.first for each in request.timing.wanted.options]
    if not (request.course and firsts and all(first and first > reach(turn.facts) for first in firsts)):
        return
    ask_name(turn, request)
    if not turn.over:
        ask_phone(turn, "ask.phone")
    if not turn.over:
        turn.say("course.all_later", count=request.course.count, day=reach(turn.facts))
        keep(turn, request)
        turn.end_request()


def read_back(turn: Turn, request: Book | Move, course: Course) -> None:
    """The plan is a message of its own, since WhatsApp puts a text with buttons on one line."""
    continued = isinstance(request, Book) and course.numbers
    key = (
        "course.plan_move"
        if isinstance(request, Move)
        else "course.plan_rest"
        if continued
        else "course.plan"
    )
    list_lines(turn, key, request, [(course.session(n), line) for n, line in enumerate(course.lines)])
    if later := course.count - len(course.lines):
        turn.say(
            "course.later_moved" if isinstance(request, Move) else "course.later",
            count=later,
            day=reach(turn.facts),
        )
    turn.send()
    turn.say(f"course.confirm_{request.goal}", count=len(course.lines))


def read_back_cancellation(turn: Turn, request: Cancel) -> None:
    turn.say("course.plan_cancel", name=request.name)
    for appointment in request.appointments:
        turn.say("list.item", appointment=replace(appointment, name=""))
    turn.send()
    turn.say("course.confirm_cancel", count=len(request.appointments))


def list_lines(
    turn: Turn, heading: str, request: Request, lines: Sequence[tuple[Session | None, Placement]]
) -> None:
    """A practitioner who takes them all is named once."""
    names = {line.practitioner for _, line in lines}
    alone = names.pop() if len(names) == 1 and not lines[0][1].legs else None
    turn.say(heading, request=request, count=len(lines), names=[alone] if alone else [])
    for session, line in lines:
        turn.say(
            "course.line", session=session, placement=replace(line, practitioner=None) if alone else line
        )


def keep(turn: Turn, request: Book | Move) -> None:
    """Remember what the course was asked with, and whether the diary has yet to reach some of it."""
    facts, course = turn.facts, request.course
    assert course and course.sessions
    rhythm, later = rhythm_of(request, course, facts), course.count - len(request.lines)
    pace = replace(course, numbers=(), lines=(), until=None)
    if not course.every_days:
        pace.per_week = rhythm.per_week
    timing = Timing(request.timing.wanted, preference=request.timing.preference)
    stored = Book(course.id, replace(request.who), replace(request.care), course=pace, timing=timing)
    begins = [each.days.first for each in timing.wanted.options if each.days.first]
    last = max([facts.now.date(), *begins, *(each.start.date() for each in request.lines)])
    ends = last + timedelta(later * max(rhythm.gap, 7 // rhythm.per_week))
    waits = later or any(each.id == course.id and each.seen_to for each in facts.courses)
    kept = BookedCourse(course.id, facts.conversation, facts.contact.number or "", stored, ends)
    turn.emit(CourseKept(replace(kept, seen_to=reach(facts) if waits else None)))
    if later:
        turn.record("postponed", "beyond_the_diary", treatment=request.treatments, sessions=later)


def end_course(turn: Turn, request: Cancel) -> None:
    """With all its coming sessions cancelled at once, those that were still to be planned go too."""
    facts, session = turn.facts, request.appointment.session if request.appointment else None
    for kept in (each for each in facts.courses if session and each.id == session.course):
        left = [first for first, *_ in sessions_of(kept.id, facts) if first.start > facts.now]
        near = (rules.check_change_notice(each, facts.clinic, facts.now) for each in left)
        if request.target.remaining and all(near):
            turn.emit(CourseKept(replace(kept, abandoned=True, seen_to=None)))
            if kept.seen_to:
                turn.say("course.abandoned")


def count_sessions(_: c.CountSessions, turn: Turn) -> None:
    facts, lacking = turn.facts, []
    latest = sorted(facts.courses, key=lambda each: each.ends)[-1:]
    for kept in [
        each for each in facts.courses if _is_under_way(each, facts) and not each.abandoned
    ] or latest:
        booked, missing = [first for first, *_ in sessions_of(kept.id, facts)], unbooked(kept, facts)
        coming = [each for each in booked if each.end > facts.now]
        left = len(coming) + len(missing)
        turn.say(
            "course.left" if left else "course.none_left", request=kept.request, count=left, of=kept.sessions
        )
        if coming:
            turn.say("course.booked_left", count=len(coming), first=coming[0])
        if coming[1:] and not missing:
            turn.say("course.ends", last=coming[-1].start)
        if missing:
            turn.say("course.to_come" if kept.seen_to else "course.to_plan", count=len(missing))
            lacking += [] if kept.seen_to else [c.ContinueCourse(kept.id)]
    turn.record("answered", "sessions_left")
    if lacking and not turn.agenda:
        turn.ask(Ask.MENU, lacking[:1])


def _rest_of(kept: BookedCourse, facts: Facts, id: str) -> Book | None:
    if not (missing := unbooked(kept, facts)) or rules.check_known(facts.table, kept.request.treatments):
        return None
    request = Book(
        id, Who(kept.request.name, kept.request.who.relation, sure=True), replace(kept.request.care)
    )
    _continue(request, kept, missing, facts)
    return request


def continue_course(command: c.ContinueCourse, turn: Turn) -> None:
    """At the patient's wish, or at ours once the diary has grown enough to be worth a message."""
    facts = turn.facts
    kept = next((each for each in facts.courses if each.id == command.course), None)
    request = _rest_of(kept, facts, turn.new_id()) if kept else None
    if not command.unasked:
        if request:
            turn.begin(request)
        else:
            turn.say("course.all_booked")
        return
    assert kept
    ripe = request is not None and _is_worth_offering(request, kept, facts)
    turn.emit(CourseKept(replace(kept, seen_to=reach(facts) if request and not ripe else None)))
    if not (request and ripe):
        turn.over = True
        return
    if turn.dialogue.silence(facts.now) >= PAUSE:
        turn.drop(turn.agenda, "left_unfinished")
    turn.dialogue = replace(turn.dialogue, heard_at=facts.now)
    turn.occasion = Occasion("reopen", datetime.combine(reach(facts), time()))
    turn.say("course.diary_open")
    turn.begin(request)


def _is_worth_offering(request: Book, kept: BookedCourse, facts: Facts) -> bool:
    """A horizon that moves a day at a time must not bring a message for each session."""
    assert request.course
    planner = planner_for(request, request.course, facts)
    if not (lines := planner.plan(search_for(request, facts)).lines):
        return False
    runs_out = max(planner.earlier, default=lines[0].start) - facts.now <= _SOON
    return len(lines) == planner.count or lines[-1].start - lines[0].start >= _SOON or runs_out


def one_session(request: Book | Move, facts: Facts) -> None:
    """Reception offers a slot from a course's card. It is one session, and the card stays open."""
    if not (course := request.course):
        return
    if isinstance(request, Move):
        request.target.others = visits(request.appointments, facts)[0][1:]
    elif course.sessions:
        course.id = course.id or request.id
        request.session = course.session(0)
    request.course, request.beside_handoff = None, True


def back_to_reception(turn: Turn, booked: Request) -> None:
    """Once that session is booked, the card shows what is left, with slots for the next."""
    handoff = turn.facts.handoff
    request = deepcopy(handoff.request) if handoff else None
    if not (
        handoff and isinstance(request, Book) and request.course and booked.slot and booked.id == request.id
    ):
        return
    course = request.course
    if course.sessions:
        course.id, course.numbers = course.id or request.id, course.to_place[1:]
        if not course.numbers:
            return
    rhythm = rhythm_of(request, course, turn.facts)
    following = booked.slot.start.date() + timedelta(max(rhythm.gap, 7 // rhythm.per_week - 1))
    request.timing.wanted, request.waiver = (
        course_details.starting(request.timing.wanted, following),
        Waiver(),
    )
    request.timing.start_over()
    turn.begin(request)
    hand_over(turn, handoff.reason)
