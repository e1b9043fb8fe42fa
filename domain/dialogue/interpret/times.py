"""What a number, a day or an hour means, given the times under discussion."""

from datetime import time, timedelta

from domain.copying import replace
from domain.dialogue.interpret.message import Message
from domain.dialogue.requests import Book, Move
from domain.dialogue.state import PAUSE, Ask
from domain.intent import Act, Courtesy, Doubt, Hint, Intent, Waiting
from domain.planning.rhythm import WEEK
from domain.text import words
from domain.times.dates import monday
from domain.wish import Day, When, Which, Wish

_TAKING = frozenset({Act.BOOK, Act.CHAT, Act.CONFIRM})


def a_rank(message: Message) -> Intent:
    """In "le 2, mais avec Marie", the 2 is the second offer, unless one of them is on the 2nd."""
    intent, request = message.intent, message.request
    if (
        not isinstance(request, Book | Move)
        or request.course
        or message.asked not in (Ask.SLOT, Ask.READ_BACK)
    ):
        return intent
    offered = request.timing.offered
    rank = next((n for n in range(1, len(offered) + 1) if intent.wish == Wish.of(Day(day=n))), None)
    near = any(abs(each.start.day - (rank or 0)) < 4 or each.start.day > 24 for each in offered)
    return replace(intent, wish=Wish(), ordinal=rank) if rank and not near else intent


def an_hour(message: Message) -> Intent:
    """Among three offers, "10 works" is ten o'clock."""
    intent, request = message.intent, message.request
    if not isinstance(request, Book | Move) or message.asked is not Ask.SLOT:
        return intent
    said = words(message.heard.text)
    numbers = [int(word) for word in said if word.isdecimal() and len(word) <= 2]
    if len(numbers) != 1:
        return intent
    bare = replace(intent, acts=frozenset(), ordinal=None, courtesy=None, language=None) == Intent()
    if not bare or intent.acts - {Act.CHAT, Act.CONFIRM} or intent.courtesy is Courtesy.WAIT or said[4:]:
        return intent
    number, hours = numbers[0], {each.start.hour for each in request.timing.offered}
    hour = number + 12 if number + 12 in hours and number not in hours else number
    takes = intent.acts or intent.courtesy or message.hints(Hint.AT)
    # "4 is fine" is 4 pm where that is on offer, though a bare "4" is the fourth button.
    buttons = request.timing.offered if takes and hour in hours else message.dialogue.options
    hour += 12 if takes and hour < 8 and hour not in hours else 0
    if number <= len(buttons) or not (hour in hours or (takes and 8 <= hour <= 19)):
        return intent
    starts = {each.start.time() for each in request.timing.offered if each.start.hour == hour}
    return Intent(wish=Wish.of(When(at=min(starts, default=time(hour)))))


def an_offered_time(message: Message) -> Intent:
    """The reader doubts "16 h 30, à midi je déjeune", but it cannot know that we offered 16 h 30."""
    intent, request = message.intent, message.request
    if (
        intent.doubt is not Doubt.UNCLEAR
        or message.asked is not Ask.SLOT
        or not isinstance(request, Book | Move)
    ):
        return intent
    exact = len(intent.wish.options) == 1 and intent.wish.options[0].at and not message.says(Act.DECLINE)
    return (
        replace(intent, doubt=None)
        if exact and message.points_at(intent.wish, request.timing.offered)
        else intent
    )


def the_middle_one(message: Message) -> Intent:
    intent, request = message.intent, message.request
    if not (isinstance(request, Book | Move) and message.asked is Ask.SLOT and message.hints(Hint.MIDDLE)):
        return intent
    if len(request.timing.offered) != 3 or intent.ordinal or intent.wish or "?" in message.heard.text:
        return intent
    return replace(intent, ordinal=2, doubt=None)


def the_one_offered(message: Message) -> Intent:
    """Among offers, "celui de 18 h 30" is one of them, and no appointment that is held."""
    intent, request = message.intent, message.request
    if not (isinstance(request, Book | Move) and message.asked is Ask.SLOT and intent.appointment):
        return intent
    if intent.wish or intent.shift or intent.doubt or intent.keeps or intent.acts - _TAKING:
        return intent
    offered = message.points_at(intent.appointment, request.timing.offered)
    own = message.points_at(intent.appointment, message.facts.upcoming)
    return replace(intent, wish=intent.appointment, appointment=Wish()) if offered and not own else intent


def the_day_in_view(message: Message) -> Intent:
    """With the 21st under discussion, "le jeudi" is that Thursday. So is the day that is waited for."""
    intent, request = message.intent, message.request
    if not isinstance(request, Book | Move) or request.course or len(intent.wish.options) != 1:
        return intent
    (when,), waits = intent.wish.options, intent.waiting is Waiting.JOIN
    weekday = when.day.weekday if when.day else None
    bare = when.day in (Day(weekday), Day(weekday, which=Which.EVERY)) and not message.hints(Hint.ANY_WEEK)
    limited = replace(when, day=None).names_days
    if limited or not (bare or (waits and not when.day)) or (intent.shift and not waits) or intent.adds:
        return intent
    shown = {each.start.date() for each in request.timing.discussed}
    asked = request.timing.wanted.dates(WEEK)
    days = {day for day in asked if weekday in (None, day.weekday())}
    if not waits and len(asked) == 1:
        days &= shown  # we have just said that it is full, so they mean another week
    mondays = {monday(day) for day in asked}
    if weekday is not None and len(mondays) == 1 and all(day.weekday() != weekday for day in asked):
        days = {day + timedelta(weekday) for day in mondays if day > message.facts.now.date() + timedelta(2)}
        days = days if when.day != Day(weekday) else set()  # that one is looked for near the offers
    if not days and isinstance(request, Move) and when.names_hours and not message.says(Act.DECLINE):
        days = {day for day in shown if day.weekday() == weekday and len(shown) == 1}
    if len(days) != 1 or (day := days.pop()) < message.facts.now.date():
        return intent
    dated = replace(when, day=Day(day=day.day, month=day.month, year=day.year))
    return replace(intent, wish=replace(intent.wish, options=(dated,)))


def the_day_waited_for(message: Message) -> Intent:
    """So too in "je prends vendredi, mais prévenez-moi si le jeudi se libère"."""
    intent = message.intent
    if not (intent.then and intent.then.waiting):
        return intent
    return replace(intent, then=the_day_in_view(replace(message, intent=intent.then)))


def any_day(message: Message) -> Intent:
    """It lets go of the days under discussion, which an hour alone would keep."""
    intent, whens = message.intent, message.intent.wish.options
    if (
        not (isinstance(message.request, Book | Move) and message.hints(Hint.ANY_DAY))
        or message.request.course
    ):
        return intent
    if any(when.names_days for when in whens) or intent.doubt or message.says(Act.CONFIRM):
        return intent
    options = tuple(replace(when, since=Day(days=0)) for when in whens or [When()])
    return replace(intent, wish=replace(intent.wish, options=options))


def its_own_day(message: Message) -> Intent:
    """In "à modifier, je serai à Paris le 26", the date is that of the appointment."""
    intent, facts = message.intent, message.facts
    day = intent.wish.options[0].day if intent.wish.options else None
    if message.request or not message.says(Act.MOVE) or intent.appointment or message.names_practitioner:
        return intent
    if not (day and day.day and not day.span and intent.wish == Wish.of(day)) or intent.shift:
        return intent
    only = not facts.upcoming[1:] and message.points_at(intent.wish, facts.upcoming)
    return replace(intent, appointment=intent.wish, wish=Wish()) if only else intent


def keeps_its_hour(message: Message) -> Intent:
    """In the middle of a move, "non, je garde 17 h" is the appointment as it stands."""
    intent, old = message.intent, message.request.appointment if message.request else None
    named = intent.wish.options or intent.wish.excluded  # "je garde" may have been heard as child-minding
    if not (old and named and message.hints(Hint.KEEPS)) or intent.waiting or intent.then:
        return intent
    same = all(message.points_at(Wish.of(when), [old]) for when in named)
    return replace(intent, keeps=True) if same and message.says(Act.DECLINE) else intent


def the_subjects_own_time(message: Message) -> Intent:
    """Just after a booking or a reminder, its own time agrees, or asks whether it stands."""
    intent = message.intent
    plain = intent.acts <= _TAKING and not (intent.corrects or intent.adds)
    if (
        not (plain and intent.wish)
        or message.request
        or message.names_care
        or message.names_practitioner
        or message.for_someone_else
    ):
        return intent
    if not message.points_at(intent.wish, message.subject):
        # "Ah 16 h 30, merci" repeats what we have just told them.
        thanks = intent.courtesy is Courtesy.THANKS and "?" not in message.heard.text
        echoes = thanks and all(when.at for when in intent.wish.options) and not intent.wish.excluded
        own = message.points_at(intent.wish, message.facts.upcoming)
        if echoes and intent.wish.options and _is_brief(message) and own:
            return Intent(frozenset({Act.CHAT}), courtesy=Courtesy.THANKS)
        return intent
    return Intent(
        frozenset({Act.LIST if "?" in message.heard.text else Act.CONFIRM}), appointment=intent.wish
    )


def _is_brief(message: Message) -> bool:
    """A few words or a "je le note", straight after ours, that name no appointment to make."""
    recent = message.dialogue.heard_at and message.dialogue.silence(message.facts.now) < PAUSE
    brief = len(message.heard.text.split()) <= 7 or message.hints(Hint.NOTED)
    return bool(recent) and brief and not message.hints(Hint.A_VISIT)
