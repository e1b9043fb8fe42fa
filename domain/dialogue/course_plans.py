"""The step from a wish to a plan, and the changes to one of its lines."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from math import ceil

from domain.appointments import Appointment
from domain.copying import replace
from domain.dialogue import batches
from domain.dialogue.commands import ChooseSlot, KeepLine
from domain.dialogue.course_details import choose_line
from domain.dialogue.facts import Facts
from domain.dialogue.groups import sessions_of
from domain.dialogue.handing_over import hand_over
from domain.dialogue.requests import Book, Course, LineChange, Move
from domain.dialogue.state import Ask
from domain.dialogue.turn import Turn
from domain.handoff import Reason
from domain.intent import Doubt, Shift
from domain.planning import offers, shortage
from domain.planning.courses import Plan, Planner
from domain.planning.resources import Preference
from domain.planning.rhythm import WEEK, Rhythm
from domain.planning.search import Search
from domain.planning.visit import Placement
from domain.slot import Slot
from domain.times.resolve import resolve
from domain.times.wanted import ANY_DAY, ANY_HOUR, Days, Option, Wanted, minutes

_MOST_NAMED_DAYS = 3  # "le mardi et le jeudi" is a rhythm; "du lundi au vendredi" is a choice


def find_plan(turn: Turn, request: Book | Move, course: Course) -> None:
    """Ends the turn unless every line is held."""
    timing = request.timing
    if doubt := timing.doubt:
        timing.doubt = None
        _ask_again(turn, doubt)
    elif not request.lines:
        _plan(turn, request, course)
    elif course.change:
        _change(turn, request, course, course.change)
    while course.changes and not turn.over:
        course.change, course.changes = course.changes[0], course.changes[1:]
        _change(turn, request, course, course.change)
    if not turn.over and turn.agreed != request.terms:
        _mend(turn, request, course)
    if not turn.over:
        batches.hold(turn, request)


def _ask_again(turn: Turn, doubt: Doubt) -> None:
    turn.record("asked", f"doubt_{doubt}")
    turn.say(f"doubt.{doubt}")
    turn.ask(Ask.TIME)


def reach(facts: Facts) -> date:
    """The last day that can be booked."""
    return min(facts.schedule.last_day, facts.now.date() + timedelta(facts.clinic.policy.horizon_days))


def _interval(request: Book | Move, facts: Facts) -> int:
    return max(facts.table[code].interval_days for code in request.treatments)


def rhythm_of(request: Book | Move, course: Course, facts: Facts) -> Rhythm:
    """As asked, else as the weekdays or the last day suggest, else weekly. Never inside the interval."""
    gap, options = max(_interval(request, facts), course.every_days or 1), request.timing.wanted.options
    if course.every_days or course.per_week:
        return Rhythm(course.per_week or WEEK, gap) if course.every_days != WEEK else Rhythm(1, gap)
    named = {each.days.weekdays for each in options}
    if all(len(each) == 1 for each in named) and 1 < len(named) <= _MOST_NAMED_DAYS:
        return Rhythm(len(named), gap)
    first = max([facts.now.date(), *(each.days.first for each in options if each.days.first)])
    weeks = max(round(((course.until - first).days + 1) / WEEK), 1) if course.until else course.count
    return Rhythm(min(ceil(course.count / weeks), WEEK), gap)


def planner_for(request: Book | Move, course: Course, facts: Facts) -> Planner:
    booked = [first for first, *_ in sessions_of(course.id, facts)]
    begins = request.appointment.start if request.appointment else datetime.max
    earlier = [each.start for each in booked if each.start < begins]
    seen = [each.practitioner for each in booked or facts.of(request).history if each.practitioner]
    rhythm, habit = rhythm_of(request, course, facts), [each.start for each in booked]
    return Planner(request.timing.wanted, course.count, rhythm, earlier, habit, seen[-1] if seen else None)


def search_for(request: Book | Move, facts: Facts) -> Search:
    search = facts.search(request)
    return replace(search, preference=request.timing.preference or search.preference, shuffle="")


def _plan(turn: Turn, request: Book | Move, course: Course) -> None:
    facts, timing = turn.facts, request.timing
    planner, asked = planner_for(request, course, facts), search_for(request, facts)
    plan = planner.plan(asked)
    if not plan.lines:
        plan = _next_best(turn, planner, asked)
    if not plan.lines:
        hand_over(turn, Reason.NO_SLOT)
        return
    pace = course.every_days or (course.per_week and WEEK // course.per_week)
    if pace and pace < (interval := _interval(request, facts)) and course.every_days != 1:
        turn.say("none.interval", interval=interval)
    elif plan.slower and course.every_days != 1 and not any(o.days.first for o in timing.wanted.excluded):
        turn.say("course.slower")
    if course.until and plan.lines[-1].start.date() > course.until:
        turn.say("course.runs_past", day=course.until)
    course.lines, course.change, course.changes = plan.lines, None, ()
    timing.offered, timing.chosen = (), plan.lines[0]
    if not request.name:
        turn.say("course.found")
    turn.record("offered", "course", treatment=request.treatments, name=request.name, slots=plan.lines)


def _next_best(turn: Turn, planner: Planner, asked: Search) -> Plan:
    """Nothing fits the wish: the same times with a colleague, then other hours, then other weekdays."""
    wanted, names = planner.wanted, asked.preference.wanted
    if (
        names
        and (plan := planner.plan(replace(asked, preference=Preference((), asked.preference.refused)))).lines
    ):
        turn.say("none.busy", names=names, wanted=wanted)
        return plan
    any_hour = [replace(each, hours=ANY_HOUR) for each in wanted.options]
    any_day = [Option(Days(each.days.first), each.hours) for each in wanted.options]
    for options in (any_hour, any_day, [replace(each, hours=ANY_HOUR) for each in any_day]):
        if (plan := replace(planner, wanted=replace(wanted, options=tuple(options))).plan(asked)).lines:
            turn.say("none.full", wanted=wanted)
            return plan
    return Plan()


def _mend(turn: Turn, request: Book | Move, course: Course) -> None:
    """A line that has been taken since it was shown gives way to the nearest, and the others stay."""
    search = turn.facts.search(request)
    for line in [each for each in course.lines if search.recheck(each)]:
        turn.record("conflict", search.recheck(line) or "", slot=line.slot)
        course.change = LineChange(course.lines.index(line))
        nearby = Wanted(
            (Option(Days(line.start.date() - timedelta(WEEK), line.start.date() + timedelta(WEEK))),)
        )
        other = _closest(_beside(request, course, turn.facts), line, nearby, request.timing.wanted.admits)
        if not other:
            turn.say("course.planned_again")
            _plan(turn, request, course)
            return
        turn.say("course.line_lost", start=line.start)
        choose_line(request, course, other)


def _beside(request: Book | Move, course: Course, facts: Facts) -> tuple[Search, set[date]]:
    """The search for the line being changed, in which the others count as booked, and their days."""
    assert course.change
    search, line = search_for(request, facts), course.lines[course.change.index]
    others = [each.slot for each in course.lines if each != line]
    booked = [Appointment(room, start, end, "", request.treatments, due) for room, due, start, end in others]
    preference = course.change.preference or search.preference
    return replace(search, own=[*search.own, *booked], preference=preference), {
        s.start.date() for s in others
    }


def _closest(
    beside: tuple[Search, set[date]], line: Placement, wanted: Wanted, keep: offers.Keep
) -> Placement | None:
    """To the line's day and hour, with its practitioner if that can be."""
    anyone, taken = beside
    same = [line.practitioner] if line.practitioner and anyone.preference.admits(line.practitioner) else []
    for search in (*(replace(anyone, preference=Preference((name,))) for name in same), anyone):
        days = (day for day in search.days if wanted.covers(day) and day not in taken)
        for day in sorted(days, key=lambda day: (abs(day - line.start.date()), day < line.start.date())):
            if slots := list(filter(keep, wanted.among(day, search.on(day)))):
                return search.place(
                    min(slots, key=lambda slot: abs(minutes(slot.start) - minutes(line.start)))
                )
    return None


def _change(turn: Turn, request: Book | Move, course: Course, change: LineChange) -> None:
    line, timing = course.lines[change.index], request.timing
    wanted = resolve(change.wish, turn.facts.now, anchor=line.start, focus=line.start.date())
    if isinstance(wanted, Doubt):
        course.change = None
        _ask_again(turn, wanted)
        return
    search, taken = beside = _beside(request, course, turn.facts)
    asks = wanted or change.shift or change.preference
    leaves_day = change.shift is Shift.OTHER_DAY or any(each.days != ANY_DAY for each in wanted.excluded)
    if asks and not wanted.names_days and not leaves_day:
        wanted = Wanted.on(line.start.date()).amended(wanted)
    elif wanted.dates(1) and not wanted.covers(line.start.date()):
        change = replace(change, shift=None)  # "le 15, plus tard" is not later than a line on the 18th

    def keep(slot: Slot) -> bool:
        moves: dict[Shift | None, bool] = {
            Shift.EARLIER: slot.start < line.start,
            Shift.LATER: slot.start > line.start,
            Shift.OTHER_DAY: slot.start.date() != line.start.date(),
        }
        differs = slot.start != line.start or bool(change.preference)
        return moves.get(change.shift, True) and differs and slot.start.date() not in taken

    def suits(slot: Slot) -> bool:
        """The course's own hours still hold, unless others are asked for."""
        hours = (each.hours for each in timing.wanted.options)
        return keep(slot) and (not timing.wanted.options or any(each.admit(slot) for each in hours))

    same_person = not change.preference or change.preference.admits(line.practitioner)
    if (
        (change.wish.options or change.preference)
        and wanted.admits(line.slot)
        and same_person
        and not change.shift
    ):
        turn.say("course.already_so", placement=line)
        course.change = None
        return
    if asks and not timing.offered:
        if found := _closest(beside, line, wanted, suits) or _closest(beside, line, wanted, keep):
            turn.say("course.line_changed", before=line.start, placement=found)
            choose_line(request, course, found)
            return
        _say_why_not(turn, search, wanted, taken, change.shift)
    near = Wanted.at(line.start).amended(wanted)
    slots = offers.nearest(search, near, keep)
    if not asks:  # it may be the hour or the day that does not suit
        elsewhen = offers.nearest(
            search, near, lambda slot: keep(slot) and slot.start.date() != line.start.date()
        )
        slots = tuple(sorted({*slots[:1], *(elsewhen or slots[1:])[:2]}, key=lambda slot: slot.start))
    _offer_lines(turn, request, line, offers.placed(search, slots))


def _say_why_not(turn: Turn, search: Search, wanted: Wanted, taken: set[date], shift: Shift | None) -> None:
    if any(option.days.first == option.days.last in taken for option in wanted.options):
        turn.say("course.same_day")
        return
    why = shortage.why_none(search, wanted, lambda slot: True)
    names = search.preference.wanted
    full = f"{shift}_that_day" if shift in (Shift.EARLIER, Shift.LATER) else "busy" if names else "full"
    cause = why or ("closed" if shortage.is_closed(search, wanted) else full)
    interval = max(each.interval_days for each in search.visit.treatments)
    turn.say(
        f"none.{'full' if why == 'own_overlap' else cause}",
        last_day=search.schedule.last_day,
        interval=interval,
        names=names,
        wanted=wanted,
    )


def _offer_lines(turn: Turn, request: Book | Move, line: Placement, others: Sequence[Placement]) -> None:
    assert request.course
    if not others:
        turn.say("none.others")
        request.course.change = None
        return
    request.timing.offered = tuple(others)
    turn.record("offered", "course_line", treatment=request.treatments, name=request.name, slots=others)
    turn.say("course.instead", start=line.start)
    turn.ask(Ask.SLOT, [*(ChooseSlot(each, request.about) for each in others), KeepLine()])
