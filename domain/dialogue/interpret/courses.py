"""What a message says of a course: its length and rhythm, one line of its plan, or what is left of it."""

from dataclasses import replace

from domain.dialogue import commands as c
from domain.dialogue.groups import unbooked
from domain.dialogue.interpret.message import Message
from domain.dialogue.requests import Book, Goal, Move
from domain.dialogue.state import Ask
from domain.intent import Act, Intent
from domain.planning.resources import Preference
from domain.times.resolve import describes
from domain.wish import Wish


def course(intent: Intent, goal: Goal, in_course: bool) -> c.SetCourse | None:
    """A number of sessions says which appointments are meant in a move, and never how many to make."""
    sessions = intent.sessions if goal is Goal.BOOK else None
    rhythm = (intent.per_week or intent.every_days) and (goal is Goal.BOOK or in_course or intent.several)
    said = sessions or rhythm or (intent.series and goal is Goal.BOOK)
    return c.SetCourse(sessions, intent.per_week, intent.every_days) if said else None


def first_session(message: Message) -> Intent:
    """In "10 séances, la première jeudi", Thursday is where they begin."""
    intent = message.intent
    if intent.session_number != 1 or not intent.series:
        return intent
    whens = (replace(each, day=None, since=each.day or each.since) for each in intent.wish.options)
    return replace(intent, session_number=None, wish=replace(intent.wish, options=tuple(whens)))


def plan_line(message: Message) -> list[c.Command]:
    """ "La 3e plutôt jeudi", "celle du 21 avec Thomas", "enlevez la dernière"."""
    intent, request, now = message.intent, message.request, message.facts.now
    if not (isinstance(request, Book | Move) and request.course and request.lines) or message.heard.choice:
        return []
    numbers, lines = request.course.to_place[: len(request.lines)], request.lines
    which = intent.appointment or (intent.wish if message.says(Act.CANCEL) else Wish())
    meant = [n for n, each in enumerate(lines) if which and describes(which, each.start, now)]
    number = intent.session_number or (intent.ordinal if message.asked is Ask.TIME else None)
    if number:
        if number not in (*numbers, -1):
            return [c.Remark("course.no_such_line")]
        meant = [numbers.index(number) if number > 0 else len(lines) - 1]
    if len(meant) != 1:
        return []
    if message.says(Act.CANCEL) and (which is intent.wish or not message.names_time):
        return [c.SetLine(meant[0], drops=True)]
    if intent.doubt:
        return [c.SetLine(meant[0])]
    named = Preference(intent.practitioners, intent.refused_practitioners)
    return [c.SetLine(meant[0], intent.wish, intent.shift, named if named != Preference() else None)]


def what_is_left(message: Message) -> list[c.Command]:
    """Of a course that reception booked we know nothing, so that question remains one for reception."""
    intent, facts = message.intent, message.facts
    if not facts.courses or not facts.readable or not facts.contact.phone:
        return []
    if intent.asks_remaining and not message.goal:
        return [c.CountSessions()]
    lacking = [each for each in facts.courses if unbooked(each, facts)]
    asks_for_it = intent.all_remaining and message.goal in (None, Goal.BOOK) and not message.says(Act.LIST)
    plain = not (message.request or message.names_time or message.names_practitioner or facts.pending)
    return [c.ContinueCourse((lacking or facts.courses)[-1].id)] if asks_for_it and plain else []
