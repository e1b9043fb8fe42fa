"""Folding a detail into a course. "Jeudi" is then every Thursday, and a date is where it begins."""

from datetime import date, datetime
from statistics import mode

from domain.copying import replace
from domain.dialogue.commands import SetCourse, SetLine, SetTime
from domain.dialogue.facts import Facts
from domain.dialogue.requests import Book, Course, LineChange, Move
from domain.intent import Doubt, Shift
from domain.planning.rhythm import WEEK
from domain.planning.visit import Placement
from domain.times.resolve import describes, resolve
from domain.times.wanted import ANY_DAY, Days, Hours, Option, Wanted, minutes
from domain.wish import Day, When, Which, Wish

_MOST_IN_A_WEEK = 3  # unless a rhythm says otherwise


def set_course(request: Book | Move, said: SetCourse) -> None:
    if said.sessions == 1 and isinstance(request, Book):
        request.course = None
        request.timing.start_over()
        return
    course, timing = request.course or Course(), request.timing
    sessions = said.sessions and said.sessions + said.more * (course.sessions or int(bool(request.slot)))
    sessions = sessions or (None if said.weeks else course.sessions)
    new = replace(
        course, sessions=course.sessions if course.numbers else sessions, weeks=said.weeks or course.weeks
    )
    if said.per_week or said.every_days:
        new = replace(new, per_week=said.per_week, every_days=said.every_days)
    if not request.course and request.slot:  # it begins with the slot that was chosen
        timing.wanted = Wanted.at(request.slot.start)
    if not request.course and timing.wanted:
        timing.wanted, new.until = _open_ended(Wanted(), timing.wanted)
    if new != request.course:
        request.course, request.session = new, None
        timing.start_over()


def set_time(request: Book | Move, course: Course, said: SetTime, facts: Facts) -> None:
    timing, lines = request.timing, request.lines
    hours = {each.start.time() for each in lines}
    if (
        said.shift
        and said.wish.options
        and all(w == When(at=w.at) and w.at in hours for w in said.wish.options)
    ):
        said = replace(said, wish=Wish())  # "9 h, c'est trop tôt" names the hour to get away from
    if said.doubt:
        timing.doubt = said.doubt
    elif course.change and timing.offered:
        meant = [each for each in timing.offered if said.wish and describes(said.wish, each.start, facts.now)]
        if len(meant) == 1 and not said.declines and not said.wish.excluded:
            choose_line(request, course, meant[0])
        else:
            course.change = replace(course.change, wish=said.wish, shift=said.shift)
            timing.offered = ()
    elif (index := _line_meant(said.wish, lines, facts.now)) is not None:
        course.change = LineChange(index, said.wish)
    elif said.wish:
        take_wish(request, course, said.wish, facts)
    elif said.shift and lines:
        timing.wanted = timing.wanted.amended(_shifted(said.shift, lines))
        timing.start_over()


def _line_meant(wish: Wish, lines: tuple[Placement, ...], now: datetime) -> int | None:
    """ "Le 21 plutôt à 18 h" and "pas le 21" are about the session of that day alone."""
    whens = wish.options or wish.excluded
    day = whens[0].day if len(whens) == 1 else None
    if not day or day.only_weekday or day.span or (wish.options and not whens[0].names_hours):
        return None
    found = [n for n, each in enumerate(lines) if describes(Wish.of(day), each.start, now)]
    return found[0] if len(found) == 1 else None


def take_wish(request: Book | Move, course: Course, wish: Wish, facts: Facts) -> None:
    timing, first = request.timing, request.placement or request.appointment
    wish = _with_the_other_weekdays(wish, request.lines)
    habitual = replace(wish, options=tuple(map(_every_week, wish.options)))
    wanted = resolve(habitual, facts.now, anchor=first.start if first else None)
    timing.wish = Wish()
    if isinstance(wanted, Doubt):
        timing.doubt = wanted
        return
    dates = {each.days.first for each in wanted.options if each.days.first == each.days.last} - {None}
    if request.lines and not wanted.options and not wanted.soonest:
        timing.wanted = timing.wanted.amended(wanted)
        if not any(wanted.rules_out(each.slot) for each in request.lines):
            return  # the plan already keeps clear of it
    elif min(len(dates), len(wish.options)) >= max(course.count, 2):  # "le 12, le 14 et le 19"
        timing.wanted, course.per_week, course.every_days = timing.wanted.amended(wanted), None, 1
    else:
        timing.wanted, until = _open_ended(timing.wanted, wanted)
        since = _since(wanted)
        if (
            until
            and since
            and (until - since).days < WEEK
            and course.count > (course.per_week or _MOST_IN_A_WEEK)
        ):
            until = None  # "la semaine prochaine" is then where it begins
        course.until = until or (None if since else course.until)
    timing.start_over()


def _with_the_other_weekdays(wish: Wish, lines: tuple[Placement, ...]) -> Wish:
    """ "Pas le vendredi, plutôt le jeudi" leaves the Mondays of the plan alone."""
    if not all(when.day and when.day.only_weekday for when in (*wish.options, *wish.excluded)):
        return wish
    named = {when.day.weekday for when in (*wish.options, *wish.excluded) if when.day}
    kept = sorted({each.start.weekday() for each in lines} - named) if wish.options and wish.excluded else []
    return replace(wish, options=(*wish.options, *(When(Day(weekday)) for weekday in kept)))


def _every_week(when: When) -> When:
    plain = when.day and when.day == Day(when.day.weekday)
    return replace(when, day=replace(when.day, which=Which.EVERY)) if when.day and plain else when


def _open_ended(earlier: Wanted, new: Wanted) -> tuple[Wanted, date | None]:
    """Weekdays, hours and first day are each kept until they are said again. The last day is only a hope."""

    def weekly(wanted: Wanted) -> Wanted:
        options = (Option(Days(weekdays=each.days.weekdays), each.hours) for each in wanted.options)
        return replace(wanted, options=tuple(dict.fromkeys(options)))

    lasts = (each.days.last for each in new.options if each.days.last and each.days.first != each.days.last)
    amended = weekly(earlier).amended(weekly(new))
    dated = (each for each in earlier.excluded if each.days.first and each not in amended.excluded)
    amended = replace(amended, excluded=(*amended.excluded, *dated))
    since, before = _since(new), None if new.soonest else _since(earlier)
    if before and not all(each.days.first for each in new.options):
        since = None  # a day named among weekdays is no new beginning
    since = since or before
    return starting(amended, since), max(lasts, default=None)


def _since(wanted: Wanted) -> date | None:
    return min((each.days.first for each in wanted.options if each.days.first), default=None)


def starting(wanted: Wanted, first: date | None) -> Wanted:
    options = wanted.options or ((Option(),) if first else ())
    return replace(wanted, options=tuple(replace(o, days=replace(o.days, first=first)) for o in options))


def _shifted(shift: Shift, lines: tuple[Placement, ...]) -> Wanted:
    usual = mode(minutes(each.start) for each in lines)
    ruled_out = {
        Shift.EARLIER: Option(hours=Hours(start=usual)),
        Shift.LATER: Option(hours=Hours(end=usual + 1)),
        Shift.OTHERS: Option(ANY_DAY, Hours(usual, usual + 1)),
        Shift.OTHER_DAY: Option(Days(weekdays=tuple({each.start.weekday() for each in lines}))),
    }
    return Wanted(excluded=(ruled_out[shift],))


def set_line(request: Book | Move, course: Course, said: SetLine) -> None:
    request.timing.offered = ()
    if said.drops and isinstance(request, Book) and course.lines[1:]:
        course.lines = course.lines[: said.index] + course.lines[said.index + 1 :]
        course.sessions = course.sessions if course.numbers else course.count - 1
        course.numbers, course.change, request.timing.chosen = course.numbers[:-1], None, course.lines[0]
    elif said.later:
        course.changes += (LineChange(said.index, said.wish, said.shift, said.preference),)
    else:
        course.change, course.changes = LineChange(said.index, said.wish, said.shift, said.preference), ()


def choose_line(request: Book | Move, course: Course, placement: Placement) -> None:
    """In place of the line that is being changed."""
    if not course.change:
        return
    if (left := course.lines[course.change.index].start.date()) != placement.start.date():
        # Or a new plan would put a session back on it.
        request.timing.wanted = request.timing.wanted.amended(Wanted(excluded=Wanted.on(left).options))
    others = course.lines[: course.change.index] + course.lines[course.change.index + 1 :]
    course.lines, course.change = tuple(sorted((*others, placement), key=lambda each: each.start)), None
    request.timing.offered, request.timing.chosen = (), course.lines[0]
