"""Folding one detail into a request. Details come in any order, and a correction keeps the rest."""

from datetime import date, datetime, timedelta

from domain.copying import replace
from domain.dialogue import course_details
from domain.dialogue.commands import (
    ChooseAppointment,
    ChooseSlot,
    Describe,
    Detail,
    KeepLine,
    SetCare,
    SetCourse,
    SetLine,
    SetPerson,
    SetPractitioner,
    SetTime,
)
from domain.dialogue.facts import Facts
from domain.dialogue.groups import aim_at, visits
from domain.dialogue.requests import Book, Cancel, Care, Move, Request, Target, Timing, Waiver, Who, aim
from domain.intent import Doubt, Shift
from domain.people import known_as, same_name
from domain.planning import rules
from domain.planning.resources import Preference
from domain.planning.visit import Placement
from domain.times.resolve import describes, resolve
from domain.times.wanted import ANY_HOUR, Days, Fit, Option, Wanted
from domain.wish import Day, When, Wish


def fill(request: Request, detail: Detail, facts: Facts) -> None:
    if isinstance(request, Book | Move) and _fill_course(request, detail, facts):
        return
    match detail, request:
        case SetPerson(), _:
            _set_person(request, detail, facts)
        case SetCare(), Book() | Move():
            _set_care(request, detail, facts)
        case SetTime(), Book() | Move():
            _set_time(request, detail, facts)
        case SetPractitioner(), Book() | Move():
            _set_practitioner(request.timing, detail)
        case ChooseSlot(placement), Book() | Move():
            request.timing.chosen = placement
        case Describe(), Move() | Cancel():
            _describe(request, detail, facts)
        case ChooseAppointment(appointment), Move() | Cancel():
            legs = visits(facts.upcoming, facts) if not request.target.treatments else []
            aim_at(request, next((visit for visit in legs if appointment in visit), (appointment,)))


def _fill_course(request: Book | Move, detail: Detail, facts: Facts) -> bool:
    """False if the detail means for a course what it means for one appointment."""
    course = request.course
    match detail:
        case SetCourse():
            course_details.set_course(request, detail)
        case SetTime() if course and (isinstance(request, Book) or course.numbers):
            course_details.set_time(request, course, detail, facts)
        case SetLine() if course:
            course_details.set_line(request, course, detail)
        case ChooseSlot(placement) if course:
            course_details.choose_line(request, course, placement)
        case KeepLine() if course:
            course.change, request.timing.offered = None, ()
        case SetPractitioner() if course:
            request.timing.reopen()
            return False
        case _:
            return False
    return True


def _set_person(request: Request, said: SetPerson, facts: Facts) -> None:
    known = known_as(said.name, facts.people)
    who = Who(said.name, said.relation or request.who.relation, said.sure)
    renames = said.renames or (isinstance(request, Move) and request.renames and not request.name)
    if isinstance(request, Move | Cancel) and (old := request.appointment) and not renames:
        if said.name and not known and isinstance(request, Move) and old.name:
            request.renames, request.who = True, who
        elif (known and not known_as(old.name, [known])) or (who.is_another and not said.name):
            aim(request, None)
            request.who = who
        return
    if isinstance(request, Move):
        request.renames |= said.renames
    elif request.who.is_another and request.name and not request.who.sure and not said.name.split()[1:]:
        # We had a first name and asked for the whole, and this is the surname.
        joined = said.name and not same_name(said.name, request.name)
        who.name = f"{request.name} {said.name}" if joined else said.name
    unchanged = who.relation == request.who.relation and (not who.name or same_name(who.name, request.name))
    if not unchanged or who.sure or (who.name and not request.who.sure):
        who.sure |= unchanged and who.is_another  # asked for the whole name, they gave the same again
        request.who = who


def _set_care(request: Book | Move, said: SetCare, facts: Facts) -> None:
    named = tuple(dict.fromkeys(code for code in said.codes if code in facts.table))
    candidates, had = tuple(code for code in said.candidates if code in facts.table), set(request.treatments)
    if had and request.care.candidates and set(request.care.candidates).issuperset(named or [""]):
        named = (*request.treatments, *named)  # it says which the second one is
    further = candidates if set(candidates).isdisjoint(named) else ()
    same = set(named) == had and not further if named else had & set(candidates)
    same = same and not (had and request.care.candidates)
    if not said.same_as_last and (same or not (named or candidates)):
        return
    codes = rules.listed_order(facts.table, named, facts.clinic.policy) or named
    request.care = Care(codes, further, said.same_as_last, request.care.instead_of)
    request.waiver = Waiver(late_change=request.waiver.late_change)
    request.timing.start_over()


def _set_practitioner(timing: Timing, said: SetPractitioner) -> None:
    timing.unknown_practitioner = said.unknown
    if said.unknown:
        return
    old, new = timing.preference or Preference(), said.preference
    if new != Preference():
        wanted = new.wanted or tuple(name for name in old.wanted if name not in new.refused)
        refused = (name for name in (*old.refused, *new.refused) if name not in wanted)
        new = Preference(wanted, tuple(dict.fromkeys(refused)))
    timing.preference = new
    fitting = [each for each in timing.discussed if new.admits(each.practitioner)]
    if timing.chosen and not fitting:
        timing.wanted = replace(Wanted.at(timing.chosen.start), excluded=timing.wanted.excluded)
    if len(fitting) == 1 and new.wanted and timing.offered[1:]:
        timing.chosen = fitting[0]
    elif not (timing.chosen and fitting):
        timing.start_over()


def _describe(request: Move | Cancel, said: Describe, facts: Facts) -> None:
    target = request.target
    if said.other and (found := target.appointment):
        aim(request, None)
        others = tuple(each for each in facts.upcoming if each != found and each not in target.others)
        request.target = Target(among=others)
        return
    target.other |= said.other
    if found := target.appointment:
        named = set(said.treatments)
        same_care = not named or not found.treatments or named & {*found.treatments, *request.treatments}
        if same_care and describes(said.when, found.start, facts.now) and not (said.several or said.session):
            return
        aim(request, None)
    target.several |= said.several
    if said.remaining:
        target.remaining, target.among, target.session, target.when = True, (), None, Wish()
    if said.session:
        target.session, target.several, target.remaining, target.among = (
            said.session,
            said.session < -1,
            False,
            (),
        )
    if said.when or said.treatments:
        target.when, target.treatments, target.among = said.when, said.treatments, ()
        target.session, target.remaining = said.session, said.remaining


def _set_time(request: Book | Move, said: SetTime, facts: Facts) -> None:
    timing = request.timing
    timing.beside = said.beside
    if not said.shift and _refuses_its_only_day(timing, said.wish, facts):
        said = replace(said, shift=Shift.OTHER_DAY)
    if said.doubt:
        timing.doubt = said.doubt
        timing.reopen()
    elif not said.wish:
        timing.shift = said.shift
    elif isinstance(request, Move) and (not request.appointment or request.course):
        timing.wish, timing.shift = said.wish, said.shift
    elif said.shift:  # "plus tôt le même jour" counts from the times under discussion
        offered, chosen = timing.offered, timing.chosen
        wish = _without_the_hour_refused(request, said.wish)
        meant = _pointed_at(request, wish, facts) if wish.options and wish != said.wish else None
        if meant and not describes(said.wish, meant.start, facts.now):  # "le 23, 8 h c'est trop tôt"
            timing.chosen = meant
            return
        if wish:
            take_wish(request, wish, facts)
        if said.shift in (Shift.EARLIER, Shift.LATER) and wish.options and all(w.at for w in wish.options):
            timing.shift = None  # "trop tard, vous avez 8 h ?"
            return
        timing.offered, timing.shift = (chosen,) if chosen else offered, said.shift
        days, old = timing.wanted.dates(1), request.appointment
        if (
            wish.options
            and days
            and timing.offered
            and days.isdisjoint(e.start.date() for e in timing.offered)
        ):
            # Another day is named, so the offers are nothing to count from.
            timing.offered, timing.shift = (), said.shift if old and old.start.date() in days else None
    elif not said.declines and (meant := _pointed_at(request, said.wish, facts)):
        timing.chosen = meant
        if said.wish.excluded and isinstance(refused := _resolved(request, said.wish, facts), Wanted):
            timing.wanted = timing.wanted.amended(Wanted(excluded=refused.excluded))
    else:
        take_wish(request, said.wish, facts)


def _refuses_its_only_day(timing: Timing, wish: Wish, facts: Facts) -> bool:
    if not timing.chosen or wish.options or any(when.names_hours for when in wish.excluded):
        return False
    day = timing.chosen.start.date()
    only = {option.days for option in timing.wanted.options} == {Days(day, day)}
    return only and not describes(wish, timing.chosen.start, facts.now)


def _without_the_hour_refused(request: Book | Move, wish: Wish) -> Wish:
    """In "9 h 30 c'est juste, plus tard ?", the hour is the one to get away from, and its day stays good."""
    hours = {each.start.time() for each in (*request.timing.discussed, request.appointment) if each}
    options = (replace(when, at=None) if when.at in hours else when for when in wish.options)
    excluded = (when for when in wish.excluded if not (when.day and when.day.from_anchor))
    return replace(wish, options=tuple(when for when in options if when != When()), excluded=tuple(excluded))


def take_wish(request: Book | Move, wish: Wish, facts: Facts) -> None:
    timing, wanted = request.timing, _resolved(request, wish, facts)
    earlier, discussed, chosen = timing.wanted, timing.discussed, timing.chosen
    timing.wish = Wish()
    if isinstance(wanted, Doubt):
        timing.doubt = wanted
        timing.reopen()
        return
    if not chosen and earlier.options and all(_is_the_same_again(when) for when in wish.options or [When()]):
        wanted = _carried_over(earlier, wanted)
    in_general = any(each.days.weekdays and not each.days.last for each in wanted.excluded)  # "en semaine"
    strayed = chosen or any(not earlier.admits(each.slot) for each in discussed)
    if wanted.options and strayed and not in_general:
        # The days under discussion are then those that we proposed, not those first asked for.
        days = dict.fromkeys(each.start.date() for each in discussed)
        hours = dict.fromkeys(option.hours for option in earlier.options) or (ANY_HOUR,)
        earlier = replace(earlier, options=tuple(Option(Days(d, d), h) for d in days for h in hours))
    elif wanted.options and request.appointment and not (earlier or request.waits):
        earlier = Wanted.on(request.appointment.start.date())
    timing.wanted, timing.doubt = _not_before(earlier.amended(wanted), timing.wanted, wish), None
    timing.start_over()


def _is_the_same_again(when: When) -> bool:
    return when.later_by == 0 and bool(when.day and when.day.span)


def _carried_over(old: Wanted, new: Wanted) -> Wanted:
    """ "Les mêmes créneaux la semaine prochaine" are the weekdays and hours asked for, not those offered."""

    def within(frame: Days, was: Days) -> Days:
        weekdays = (was.first.weekday(),) if was.first and was.first == was.last else was.weekdays
        days = replace(frame, weekdays=frame.weekdays or weekdays)
        if not (days.first and days.last):
            return days
        dates = (days.first + timedelta(n) for n in range((days.last - days.first).days + 1))
        found = [each for each in dates if each in days]
        return Days(found[0], found[0]) if len(found) == 1 else days if found else frame

    options = (
        Option(within(each.days, was.days), was.hours if old.names_hours else each.hours)
        for each in new.options
        for was in old.options
    )
    return replace(new, options=tuple(dict.fromkeys(options)))


def _not_before(new: Wanted, old: Wanted, wish: Wish) -> Wanted:
    """After "à partir du 26" or "absent du 10 au 25", a bare "jeudi" is none of the days ruled out."""
    if not wish.options or not all(when.day and when.day.only_weekday for when in wish.options):
        return new
    floor = min(
        (o.days.first or date.min if not o.days.last else date.min for o in old.options), default=date.min
    )
    later = (each for each in new.options if (each.days.last or date.max) >= floor)
    options = tuple(replace(o, days=replace(o.days, first=max(floor, o.days.first or floor))) for o in later)
    away = (o for o in old.excluded if o.days.last and o.days.first != o.days.last and o not in new.excluded)
    narrowed = replace(new, options=(floor > date.min and options) or new.options)
    return replace(narrowed, excluded=(*new.excluded, *away))


def _resolved(request: Book | Move, wish: Wish, facts: Facts) -> Wanted | Doubt:
    timing, old, now = request.timing, request.appointment, facts.now
    discussed = next(iter(timing.discussed), None)
    visit = timing.chosen or old or discussed
    anchor = visit.start if visit else timing.anchor
    focus = next((option.days.first for option in timing.wanted.options), None)
    focus = discussed.start.date() if discussed else focus
    wanted = resolve(wish, now, anchor=anchor, focus=focus)
    # A bare "jeudi" or "le 27" may be near the day in view, or the coming one.
    start = old.start if old else timing.anchor
    if start and not focus and wish.options and all(_is_the_following(when) for when in wish.options):
        return _following(wish, start, now)
    if old and not focus:
        other = resolve(wish, now, anchor=old.start, focus=old.start.date())
        if isinstance(wanted, Wanted) and isinstance(other, Wanted):
            # "Le samedi d'après" is not one before the appointment.
            onward = all(when.day and when.day.then for when in wish.options)
            # A session of a course stays near its place among the others.
            both = other.options if old.session else tuple(dict.fromkeys(wanted.options + other.options))
            if old.start.date() != now.date() and all(
                w.day and w.day == Day(w.day.weekday) for w in wish.options
            ):
                # On a Monday, nobody calls today "lundi".
                both = tuple(each for each in both if each.days.last != now.date()) or both
            after = tuple(each for each in both if (each.days.first or date.max) > old.start.date())
            return replace(wanted, options=(onward and after) or both)
    elif focus and isinstance(wanted, Wanted) and _is_beyond(wanted, facts):
        other = resolve(wish, now, anchor=anchor)
        return other if isinstance(other, Wanted) and not _is_beyond(other, facts) else wanted
    return wanted


def _is_the_following(when: When) -> bool:
    return bool(when.day and when.day.weekday is not None and when.day == Day(when.day.weekday, then=7))


def _following(wish: Wish, start: datetime, now: datetime) -> Wanted | Doubt:
    """ "Le lundi suivant" is the first after the appointment. "Lundi en huit" may be a later one."""
    after = Day(day=start.day, month=start.month, year=start.year)
    until = replace(after, then=7)
    whens = (
        replace(when, day=Day(when.day.weekday), after=after, until=until)
        for when in wish.options
        if when.day
    )
    first = resolve(replace(wish, options=tuple(whens), postpones=False), now, anchor=start)
    plain = resolve(replace(wish, postpones=False), now)
    if not (isinstance(first, Wanted) and isinstance(plain, Wanted)):
        return first
    later = (each for each in plain.options if (each.days.first or date.min) > start.date() + timedelta(7))
    return replace(first, options=(*first.options, *later))


def _is_beyond(wanted: Wanted, facts: Facts) -> bool:
    firsts = [option.days.first for option in wanted.options]
    return bool(firsts) and all(first and first > facts.schedule.last_day for first in firsts)


def _pointed_at(request: Book | Move, wish: Wish, facts: Facts) -> Placement | None:
    """ "Jeudi" or "celui de 10 h" chooses, if it fits exactly one of the slots under discussion."""
    meant = [each for each in request.timing.discussed if describes(wish, each.start, facts.now)]
    wanted = _resolved(request, wish, facts) if len(meant) == 1 else None
    if not isinstance(wanted, Wanted) or not wanted.options or wanted.soonest:
        return None
    bounds = any(option.hours.fit is Fit.BOUNDS and option.hours != ANY_HOUR for option in wanted.options)
    return None if bounds or wanted.rules_out(meant[0].slot) else meant[0]
