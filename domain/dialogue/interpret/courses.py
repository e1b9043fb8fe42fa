"""What a message says of a course: its length and rhythm, one line of its plan, or what is left of it."""

from datetime import datetime

from domain.copying import replace
from domain.dialogue import commands as c
from domain.dialogue.groups import unbooked
from domain.dialogue.interpret.message import Message
from domain.dialogue.requests import Book, Goal, Move
from domain.dialogue.state import Ask
from domain.intent import Act, Hint, Intent, Shift, Topic
from domain.planning.resources import Preference
from domain.planning.visit import Placement
from domain.times.resolve import describes, resolve
from domain.times.wanted import Wanted
from domain.wish import Day, When, Which, Wish

_NEXT_SESSION = 3  # days after a single appointment, for the course that follows it


def course(intent: Intent, goal: Goal, in_course: bool) -> c.SetCourse | None:
    """A number of sessions says which appointments are meant in a move, and never how many to make."""
    sessions, weeks = (intent.sessions, intent.weeks) if goal is Goal.BOOK else (None, None)
    rhythm = (intent.per_week or intent.every_days) and (goal is Goal.BOOK or in_course or intent.several)
    said = sessions or weeks or rhythm or (intent.series and goal is Goal.BOOK)
    return c.SetCourse(sessions, intent.per_week, intent.every_days, weeks, intent.adds) if said else None


def first_session(message: Message) -> Intent:
    """In "10 séances, la première jeudi", Thursday is where they begin."""
    intent = message.intent
    if intent.series and message.hints(Hint.STARTS) and intent.wish.options[1:]:
        return _from_that_date(intent, message.facts.now)
    if intent.session_number != 1 or not intent.series:
        return intent
    whens = (replace(each, day=None, since=each.day or each.since) for each in intent.wish.options)
    return replace(intent, session_number=None, wish=replace(intent.wish, options=tuple(whens)))


def _from_that_date(intent: Intent, now: datetime) -> Intent:
    """In "les vendredis après-midi, on commence le 26 ?", the date is no choice beside the weekdays."""
    weekly = [when for when in intent.wish.options if when.day and when.day.only_weekday]
    start, *others = [when for when in intent.wish.options if when not in weekly] or [When()]
    wanted = resolve(Wish.of(start), now)
    if others or start.names_hours or not isinstance(wanted, Wanted) or len(days := wanted.dates(1)) != 1:
        return intent
    if (weekday := days.pop().weekday()) not in {when.day.weekday for when in weekly if when.day}:
        weekly.append(replace(weekly[0], day=Day(weekday, which=Which.EVERY)))
    whens = tuple(replace(when, since=start.day) for when in weekly)
    return replace(intent, wish=replace(intent.wish, options=whens))


def new_start(message: Message) -> Intent:
    """Of a plan on show, "commencer la semaine prochaine" says where it begins, and keeps its rhythm."""
    intent, request = message.intent, message.request
    if not (isinstance(request, Book) and request.course and request.lines and message.hints(Hint.STARTS)):
        return intent
    if intent.session_number or len(intent.wish.options) != 1 or not (day := intent.wish.options[0].day):
        return intent
    when, wanted = intent.wish.options[0], resolve(Wish.of(day), message.facts.now)
    first = wanted.options[0].days.first if isinstance(wanted, Wanted) and wanted.options else None
    if not first or day.only_weekday:
        return intent
    if when.at and first <= request.lines[0].start.date() and not message.names_rhythm:
        return replace(intent, session_number=request.course.to_place[0])
    since = Day(day=first.day, month=first.month, year=first.year)
    return replace(intent, wish=replace(intent.wish, options=(replace(when, day=None, since=since),)))


def plan_lines(message: Message) -> list[c.Command]:
    """ "La 3e plutôt jeudi", "celle du 21 avec Thomas", "enlevez la dernière"."""
    commands, intent = _plan_line(message), message.intent
    while commands and intent.then:
        further = _plan_line(replace(message, intent=(intent := intent.then)))
        commands += [replace(each, later=True) if isinstance(each, c.SetLine) else each for each in further]
    return commands


def _plan_line(message: Message) -> list[c.Command]:
    intent, request, now = message.intent, message.request, message.facts.now
    if not (isinstance(request, Book | Move) and request.course and request.lines) or message.heard.choice:
        return []
    numbers, lines = request.course.to_place[: len(request.lines)], request.lines
    which = intent.appointment or (intent.wish if message.says(Act.CANCEL) else Wish())
    if not which and len(intent.wish.options) == 1:  # "le 11 je suis pris, peut-on mettre celle-là le 12 ?"
        which = Wish.of(*(w for w in intent.wish.excluded if w.day and w.day.day and not w.day.span))
    meant = [n for n, each in enumerate(lines) if which and describes(which, each.start, now)]
    number = intent.session_number or (intent.ordinal if message.asked is Ask.TIME else None)
    if number and number < -1 and not message.names_time:
        return [c.SetLine(n, drops=True) for n in range(len(lines))[: number - 1 : -1] if n]
    if number:
        if number not in (*numbers, -1):
            return [c.Remark("course.no_such_line")]
        meant = [numbers.index(number) if number > 0 else len(lines) - 1]
    if len(meant) != 1:
        return [] if meant else _too_early_or_late(message, lines)
    if message.says(Act.CANCEL) and (which is intent.wish or not message.names_time):
        return [c.SetLine(meant[0], drops=True)]
    if intent.doubt:
        return [c.SetLine(meant[0])]
    named = Preference(intent.practitioners, intent.refused_practitioners)
    return [c.SetLine(meant[0], intent.wish, intent.shift, named if named != Preference() else None)]


def _too_early_or_late(message: Message, lines: tuple[Placement, ...]) -> list[c.Command]:
    """ "Le 29 à 16 h 30 c'est trop tôt" names a line, and the hour to get away from."""
    intent, whens = message.intent, message.intent.wish.options
    if intent.shift not in (Shift.EARLIER, Shift.LATER) or len(whens) != 1 or intent.wish.excluded:
        return []
    when = whens[0]
    named = Wish.of(When(when.day, at=when.at))
    meant = [n for n, each in enumerate(lines) if describes(named, each.start, message.facts.now)]
    if len(meant) != 1 or not (when.day and when.day.day):
        return []
    bounded = when.earliest or when.latest
    wish = Wish.of(replace(when, at=None)) if bounded else Wish()
    return [c.SetLine(meant[0], wish, None if bounded else intent.shift)]


def of_the_course(message: Message) -> Intent:
    """A rhythm or a count with no treatment is about the sessions that the patient has."""
    intent, upcoming = message.intent, message.subject or message.facts.upcoming
    if message.request or not upcoming or not message.names_rhythm:
        return intent
    named = {*intent.treatments, *intent.candidates}
    own = [each for each in upcoming if not named or named >= set(each.treatments) >= set(intent.treatments)]
    if (
        message.says(Act.OTHER_PERSON, Act.LIST)
        or intent.appointment
        or len({each.treatments for each in own}) != 1
    ):
        return intent
    session = own[-1].session
    if session and intent.sessions and _is_enough(message):
        spare = (
            len({each.start.date() for each in own}) if intent.keeps_first else session.of
        ) - intent.sessions
        if spare > 0:
            return Intent(
                frozenset({Act.CANCEL}), appointment_treatments=own[0].treatments, session_number=-spare
            )
    slows = intent.per_week and not (intent.several or message.hints(Hint.CANCELS))
    if (message.says(Act.CANCEL) and not slows) or intent.session_number or intent.gives_up:
        return intent
    if intent.acts == {Act.CHAT} and not (
        intent.adds or intent.corrects or intent.per_week or intent.every_days
    ):
        return replace(intent, sessions=None)  # "merci pour les 6 séances"
    if session and not (intent.sessions or intent.weeks or intent.adds or message.names_care):
        acts = intent.acts - {Act.BOOK, Act.CANCEL, Act.QUESTION} | {
            Act.MOVE
        }  # "passer à une fois par semaine"
        return replace(intent, acts=acts, series=False, several=True, all_remaining=True)
    if not (session or message.subject) or message.says(Act.MOVE):
        return intent
    had, sessions = session.of if session else len(own), intent.sessions
    if sessions and sessions > had and not intent.adds and (intent.corrects or not named):
        sessions -= had  # "il m'en faut 5 en tout"
    last = own[-1].start
    onward = Wish.of(When(since=Day(day=last.day, month=last.month, year=last.year, then=_NEXT_SESSION)))
    return replace(
        intent,
        acts=intent.acts - {Act.QUESTION} | {Act.BOOK},
        treatments=own[0].treatments,
        candidates=(),
        sessions=sessions,
        wish=intent.wish if intent.wish or session else onward,
        adds=True,
        corrects=False,
    )


def _is_enough(message: Message) -> bool:
    """ "Finalement 4 suffiront" is how many to keep, unlike "annulez 2 séances"."""
    intent = message.intent
    revises = (intent.corrects and not message.says(Act.CANCEL, Act.MOVE)) or intent.session_number == -1
    return intent.keeps_first or (revises and not (intent.adds or message.names_time))


def what_is_left(message: Message) -> list[c.Command]:
    """Of a course that reception booked we know nothing, so that question remains one for reception."""
    intent, facts = message.intent, message.facts
    if not facts.courses or not facts.readable or not facts.contact.phone:
        return []
    if intent.asks_remaining and not message.goal:
        topics = tuple(topic for topic in intent.topics if topic is not Topic.OTHER)
        asks_more = topics or (message.hints(Hint.ASKS_MORE) and message.heard.text.count("?") > 1)
        more = c.Reply(topics, intent.treatments, intent.candidates, intent.answers)
        dates = [c.ShowAppointments()] if intent.appointment else []  # "et en février ?"
        return [c.CountSessions(), *dates, *([more] if asks_more else [])]
    gone = next(iter(message.dialogue.cancelled), None)
    if (
        gone
        and gone.session
        and intent.beside
        and not (
            message.request
            or message.subject
            or intent.appointment
            or intent.session_number
            or message.names_care
            or intent.relation
        )
    ):
        return [c.ContinueCourse(gone.session.course)]  # "remplacez-la par une autre à la fin"
    lacking = [each for each in facts.courses if unbooked(each, facts)]
    asks_for_it = intent.all_remaining and message.goal in (None, Goal.BOOK) and not message.says(Act.LIST)
    plain = not (message.request or message.names_time or message.names_practitioner or facts.pending)
    return [c.ContinueCourse((lacking or facts.courses)[-1].id)] if asks_for_it and plain else []
