"""From a wish as said to the times that it admits."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta

from domain.copying import replace
from domain.intent import Doubt, Intent
from domain.times.dates import Calendar, Doubtful
from domain.times.wanted import ANY_DAY, ANY_HOUR, DAY, Days, Fit, Hours, Option, Wanted, minutes
from domain.wish import SATURDAY, SUNDAY, Day, Part, Section, Span, When, Which, Wish

EXACT = 30  # minutes that the window of an exact time lasts
AROUND = 45
FURTHEST = timedelta(5 * 366)
PARTS = {
    Part.EARLY_MORNING: (6, 10),
    Part.MORNING: (6, 12),
    Part.MID_MORNING: (9.5, 11.5),
    Part.LATE_MORNING: (10.5, 12.5),
    Part.LUNCH: (12, 14),
    Part.EARLY_AFTERNOON: (12.5, 15.25),
    Part.AFTERNOON: (12, 19),
    Part.MID_AFTERNOON: (14.5, 16.5),
    Part.LATE_AFTERNOON: (16, 19),
    Part.END_OF_DAY: (16.5, 22),
    Part.EVENING: (17, 22),
}


def resolve(
    wish: Wish, now: datetime, *, anchor: datetime | None = None, focus: date | None = None
) -> Wanted | Doubt:
    """`anchor` is the appointment or slot under discussion; `focus` a day of the week or month in view."""
    calendar = Calendar(now.date(), anchor.date() if anchor else None, focus)
    if wish.postpones and anchor:
        calendar = replace(calendar, floor=anchor.date())
    try:
        said = [option for when in wish.options for option in _options(when, calendar, anchor)]
        options = tuple(dict.fromkeys(option for option in said if not _is_past(option, now)))
        if said and not options:
            return Doubt.PAST
        return _less(Wanted(options, soonest=wish.soonest), wish.excluded, now, anchor)
    except Doubtful as doubtful:
        return doubtful.doubt
    except (ValueError, OverflowError):  # the calendar has no such day
        return Doubt.IMPOSSIBLE


def wanted_by(intent: Intent, now: datetime) -> Wanted | Doubt:
    """With no ledger at hand, the appointment is wherever the message says it is."""
    wish, anchor = intent.wish, None
    held = resolve(intent.appointment, now)
    if isinstance(held, Wanted) and held.options:
        days, hours = held.options[0].days, held.options[0].hours
        if hours.fit is not Fit.AT:  # "même heure" is then any hour
            options = (when if when.later_by else replace(when, later_by=None) for when in wish.options)
            wish = replace(wish, options=tuple(options))
        if days.first and (hours.fit is Fit.AT or not any(when.later_by for when in wish.options)):
            anchor = datetime.combine(days.first, time(*divmod(hours.start, 60)))
        elif hours.fit is Fit.AT and all(when.day and not when.day.from_anchor for when in wish.options):
            anchor = datetime.combine(now.date(), time(*divmod(hours.start, 60)))
    return resolve(wish, now, anchor=anchor)


def describes(wish: Wish, start: datetime, now: datetime) -> bool:
    """Whether an appointment or offered slot at `start` could be the one meant."""
    wanted = not wish.options or any(_could_be(when, start, now) for when in wish.options)
    return wanted and not any(_could_be(when, start, now) for when in wish.excluded)


def _could_be(when: When, start: datetime, now: datetime) -> bool:
    # The slot is its own anchor and focus, so that "mercredi" and "le 12" are looked for around it.
    calendar = Calendar(now.date(), start.date(), start.date())
    if (bound := when.since or when.after) and not (when.day or bound.from_anchor):
        calendar = Calendar(now.date())  # "à partir du 25" is one day for them all
    with suppress(Doubtful, ValueError, OverflowError):
        return any(
            start.date() in option.days and _holds(option.hours, minutes(start))
            for option in _options(when, calendar, start)
        )
    return False


def _holds(hours: Hours, minute: int) -> bool:
    if hours.fit is Fit.AT:
        # Patients quote their arrival time as readily as the start, or round down.
        return hours.start <= minute < hours.start + EXACT
    return hours.start <= minute < hours.end


def _less(wanted: Wanted, excluded: tuple[When, ...], now: datetime, anchor: datetime | None) -> Wanted:
    """A weekday ruled out is ruled out every week, unless that leaves nothing of what was asked for."""
    calendar = Calendar(now.date(), anchor.date() if anchor else None)
    for when in excluded:
        if anchor is None and when.day and when.day.from_anchor:
            continue
        for reading in (_habitual(when), when):
            narrower = replace(wanted, excluded=(*wanted.excluded, *_options(reading, calendar, anchor)))
            if narrower.windows(now, days_ahead=366 if when.until or when.before else 62):
                wanted = narrower
                break
    return wanted


def _habitual(when: When) -> When:
    if when.day and when.day in (Day(when.day.weekday), Day(span=Span.WEEKEND)):
        return replace(when, day=replace(when.day, which=Which.EVERY))
    return when


def _options(when: When, calendar: Calendar, anchor: datetime | None) -> list[Option]:
    if when.later_by and not when.names_days:
        when = replace(when, day=Day(days=0, from_anchor=True))
    hours, days = _hours(when, anchor), _days(when, calendar)
    if any(abs(end - calendar.today) > FURTHEST for each in days for end in (each.first, each.last) if end):
        raise Doubtful(Doubt.IMPOSSIBLE)
    return [Option(each, hours) for each in days]


def _days(when: When, calendar: Calendar) -> list[Days]:
    first, last = _limits(when, calendar)
    said = when.day
    if said is None:
        return [Days(first, last)]
    if said.only_weekday and said.weekday is not None and (said.which is Which.EVERY or first or last):
        return [Days(first, last, (said.weekday,))]
    if said == Day(span=Span.WEEKEND, which=Which.EVERY):
        return [Days(first, last, (SATURDAY, SUNDAY))]
    cut = [
        Days(max(found.first, first or found.first), min(found.last, last or found.last), found.weekdays)
        for found in calendar.readings(said)
    ]
    if kept := [days for days in cut if days.first and days.last and days.first <= days.last]:
        return kept
    raise Doubtful(Doubt.CONTRADICTION)


def _limits(when: When, calendar: Calendar) -> tuple[date | None, date | None]:
    first = last = None
    if when.since:
        first = calendar.readings(when.since)[0].first
        under_way = when.since == Day(calendar.today.weekday()) and when.until
        first = calendar.today if under_way else first
    elif when.after:
        first = calendar.readings(when.after)[0].last + timedelta(1)
    onward = replace(calendar, floor=first or calendar.floor, focus=None)
    if when.until:
        # Two ends counted from one same day, as in the week after the 23rd, look for it together.
        shared = when.since and replace(when.since, then=when.until.then) == when.until != when.since
        last = (calendar if shared else onward).readings(when.until)[-1].last
    elif when.before:
        found = onward.readings(when.before)[0]
        # "Avant la fin du mois" runs to its end; "avant mars" stops short of it.
        last = found.last if when.before.section is Section.END else found.first - timedelta(1)
    if first and last and last < first:
        raise Doubtful(Doubt.CONTRADICTION)
    return first, last


def _hours(when: When, anchor: datetime | None) -> Hours:
    if when.later_by is not None:
        if anchor is None:
            raise Doubtful(Doubt.UNCLEAR)
        return _exactly(minutes(anchor) + when.later_by)
    if when.at:
        return _exactly(_minutes(when.at))
    if when.around:
        middle = _minutes(when.around)
        return Hours(max(middle - AROUND, 0), min(middle + AROUND, DAY), Fit.AROUND)
    low, high = (int(60 * hour) for hour in PARTS[when.part]) if when.part else (0, DAY)
    if not (when.earliest or when.latest):
        return Hours(low, high, Fit.PART) if when.part else ANY_HOUR
    start = _minutes(when.earliest) if when.earliest else 0
    end = (_minutes(when.latest) or DAY) if when.latest else DAY
    if start >= end:
        raise Doubtful(Doubt.CONTRADICTION)
    if (when.earliest and when.latest) or start >= high or end <= low:
        return Hours(start, end)  # the hours that were named outweigh the part of the day
    return Hours(start or low, min(end, high))


def _exactly(minute: int) -> Hours:
    if not 0 <= minute < DAY:
        raise Doubtful(Doubt.IMPOSSIBLE)
    return Hours(minute, min(minute + EXACT, DAY), Fit.AT)


def _minutes(clock: time) -> int:
    return clock.hour * 60 + clock.minute


def _is_past(option: Option, now: datetime) -> bool:
    if option.days == ANY_DAY or option.days.last is None:
        return False
    end = option.hours.start + 1 if option.hours.fit is Fit.AT else option.hours.end
    return (option.days.last, end) <= (now.date(), minutes(now))
