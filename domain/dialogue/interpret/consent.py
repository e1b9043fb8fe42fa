"""What counts as an answer to our question: a tap, a rank, a yes."""

from collections.abc import Sequence

from domain.dialogue import commands as c
from domain.dialogue.interpret.message import Message
from domain.dialogue.requests import Book, Cancel, Goal, Listing, Move
from domain.dialogue.state import PAUSE, Ask
from domain.intent import Act
from domain.times.resolve import describes

_LISTS = (
    Ask.SLOT,
    Ask.APPOINTMENT,
    Ask.TREATMENT,
    Ask.TOPIC,
    Ask.WHO,
    Ask.SAME_PERSON,
    Ask.PRACTITIONER,
    Ask.READING,
)


def chosen(message: Message) -> c.Tap | None:
    """The button tapped, or the one that "le deuxième" or a yes to a single option points at."""
    intent, request = message.intent, message.request
    if message.heard.choice:
        return message.dialogue.tapped(message.heard.choice)
    if message.asked is Ask.READ_BACK and isinstance(request, Book | Move) and intent.ordinal:
        return _nth([c.ChooseSlot(each, request.about) for each in request.timing.offered], intent.ordinal)
    options = [each.command for each in message.dialogue.options] if message.asked in _LISTS else []
    if message.asked is Ask.SAME_PERSON and message.says(Act.CONFIRM, Act.DECLINE) and not intent.name:
        return options[-1] if message.says(Act.DECLINE) else options[0] if len(options) == 2 else None
    bare = not (message.names_time or message.names_care)
    goal = Goal.BOOK if intent.adds and not message.names_care else message.goal if bare else None
    if message.asked is Ask.READING and goal:
        return next((each for each in options if isinstance(each, c.Start) and each.goal is goal), None)
    ways_out = c.HandOver | c.Keep | c.PassOffer | c.KeepLine | c.Describe
    listed = [each for each in options if not isinstance(each, ways_out) and each != c.Reply()]
    listed = [each for each in listed if not isinstance(each, c.JoinList)] or listed
    if message.says(Act.DECLINE):
        return None
    if intent.ordinal and (choice := _nth(listed, intent.ordinal)):
        return choice
    if intent.ordinal == len(options) and isinstance(options[-1], c.JoinList):
        return options[-1]
    if not message.says(Act.CONFIRM) or intent.wish:
        return None
    keep = next((each for each in options if isinstance(each, c.Keep)), None)
    return keep or (listed[0] if len(listed) == 1 else None)


def _nth(listed: Sequence[c.Tap], ordinal: int) -> c.Tap | None:
    if not listed or not -1 <= ordinal <= len(listed):
        return None
    return listed[ordinal - 1 if ordinal > 0 else -1]


def applied(tap: c.Tap | None, message: Message) -> c.Tap | None:
    """What a button does now. None if it is not ours, or no longer applies."""
    request = message.request
    match tap:
        case c.ChooseSlot(about=about):
            return tap if request and request.about == about else None
        case c.Agree(terms) | c.Decline(terms):
            return tap if request and request.terms == terms else None
        case c.KeepLine():
            return tap if request and request.course else None
        case c.ChooseAppointment() | c.Describe():
            return tap if isinstance(request, Move | Cancel) else None
        case c.SetCare() if not isinstance(request, Book | Move):
            return c.Start(Goal.BOOK, (tap,))
        case c.SetPerson() | c.SetPractitioner():
            return tap if request and not isinstance(request, Listing) else None
        case c.JoinList():
            return tap if isinstance(request, Book | Move) else None
        case c.PassOffer():
            return tap if request and request.from_list else None
        case c.Keep():
            return tap if isinstance(request, Move) and request.optional else None
        case c.Attend(appointments):
            return tap if any(each.end > message.facts.now for each in appointments) else None
    return tap


def agreement(message: Message, tap: c.Tap | None) -> list[c.Command]:
    """A button, or a yes to the terms that were our last message. `handle` checks that they still hold."""
    question, intent, facts = message.dialogue.question, message.intent, message.facts
    if isinstance(tap, c.Agree) and not message.heard.typed:
        return [tap]
    if not question or not (terms := question.terms) or not message.answers_question:
        return []
    start = terms.placement.start if terms.placement else terms.about.replaced
    other_request = set(message.goals) - {
        terms.about.goal,
        Goal.BOOK if terms.placement else terms.about.goal,
    }
    other_time = intent.shift or intent.doubt or not (start and describes(intent.wish, start, facts.now))
    objects = intent.unknown_treatment or intent.gives_up or message.says(Act.DECLINE) or intent.adds
    plain = message.says(Act.CONFIRM) and not (other_request or other_time or objects)
    if (plain or isinstance(tap, c.Agree)) and message.dialogue.silence(facts.now) < PAUSE:
        return [c.Agree(terms, typed=True)]
    return []
