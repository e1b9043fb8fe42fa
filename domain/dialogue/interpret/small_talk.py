"""A message that brings no detail: a no, a courtesy, or something that we did not understand."""

from domain.dialogue import commands as c
from domain.dialogue.interpret.message import Message
from domain.dialogue.requests import Goal
from domain.dialogue.state import PAUSE, Ask
from domain.handoff import Reason
from domain.intent import Act, Courtesy, Hint, Topic
from domain.text import words
from domain.times.resolve import describes

_A_SENTENCE = 5  # words


def small_talk(message: Message) -> list[c.Command]:
    rules = (_is_coming, _says_no, _where_it_stands, _courtesy, _beside_a_request, _with_no_request, recap)
    found = (rule(message) for rule in rules)
    return next(filter(None, found), [c.Misunderstood(len(words(message.heard.text)) >= _A_SENTENCE)])


def _is_coming(message: Message) -> list[c.Command]:
    intent, facts = message.intent, message.facts
    if message.says(Act.CONFIRM) and message.asked is Ask.REMINDER and message.answers_question:
        return [c.Attend(message.subject, typed=True)] if message.subject else []
    if message.request or not (intent.keeps or (message.says(Act.CONFIRM) and intent.appointment)):
        return []
    among = message.subject or facts.upcoming
    meant = [each for each in among if describes(intent.appointment, each.start, facts.now)]
    return [c.Attend(tuple(meant[:1]), typed=True) if meant and facts.readable else c.Start(Goal.LIST)]


def _says_no(message: Message) -> list[c.Command]:
    if not message.says(Act.DECLINE):
        return []
    if message.asked is Ask.REMINDER and message.subject:
        readings = tuple(c.Start(goal, among=message.subject) for goal in (Goal.MOVE, Goal.CANCEL))
        return [c.AskWhich("move_or_cancel", readings)]
    reopens = message.asked in (Ask.NAME, Ask.PHONE) and message.says(Act.MOVE)
    if (reopens or message.asked in (Ask.SLOT, Ask.READ_BACK)) and message.request:
        return [c.Decline(message.request.terms)]
    if message.asked is Ask.APPOINTMENT:
        return [c.HandOver(Reason.NOT_FOUND)]
    if message.asked is Ask.PHONE:
        insists = message.dialogue.misses
        return [c.HandOver(Reason.HUMAN) if insists else c.Remark("number_needed", is_miss=True)]
    return []


def _where_it_stands(message: Message) -> list[c.Command]:
    """A bare "très bien" to "donc c'est annulé ?", or to a date that is not theirs, would pass for a yes."""
    facts = message.facts
    if message.request or facts.handoff or not (facts.readable and facts.contact.phone):
        return []
    other_date = message.subject and set(message.intent.dates) - {each.start.day for each in facts.upcoming}
    wonders = message.hints(Hint.CANCELS) and "?" in message.heard.text
    return [c.ShowAppointments()] if message.intent.courtesy and (other_date or wonders) else []


def _courtesy(message: Message) -> list[c.Command]:
    intent, heard = message.intent, message.heard
    # Thanks for a list of times is a goodbye. Thanks for a read-back may be meant as a yes, so we ask.
    at_read_back = message.asked is Ask.READ_BACK and message.answers_question
    leaves = intent.courtesy is Courtesy.THANKS and not message.says(Act.CONFIRM) and not at_read_back
    if intent.courtesy is Courtesy.WAIT or (message.request and leaves):
        return [c.Remark("take_your_time" if message.request else "noted", "rest")]
    if heard.command == "help":
        return [c.Remark("help", "menu")]
    if message.request and message.dialogue.silence(message.facts.now) >= PAUSE:
        return [c.Remark("welcome_back")]
    greets = heard.command or intent.courtesy is Courtesy.GREETING or not words(heard.text)
    return [c.Remark("", "menu")] if greets else []


def _beside_a_request(message: Message) -> list[c.Command]:
    intent = message.intent
    if not message.request or not (
        intent.courtesy or intent.phone or intent.name or message.says(Act.CONFIRM)
    ):
        return []
    return [c.Remark("which_one" if message.says(Act.CONFIRM) and message.asked is Ask.SLOT else "")]


def _with_no_request(message: Message) -> list[c.Command]:
    intent = message.intent
    if message.request:
        return []
    if message.facts.handoff:
        return [c.Relay(needs_answer(message))]
    if intent.courtesy or intent.gives_up or message.says(Act.CONFIRM, Act.DECLINE):
        return [c.Remark("welcome" if intent.courtesy else "noted")]
    return [c.Remark("details_noted", "menu")] if intent.name or intent.phone else []


def recap(message: Message) -> list[c.Command]:
    """For a question that names no topic, in the words of a booking, where there is one to show."""
    intent, facts, request = message.intent, message.facts, message.request
    if not message.hints(Hint.ARRANGING) or set(intent.topics) - {Topic.OTHER} or intent.answers:
        return []
    of_the_plan = intent.asks_remaining and request and request.course and not message.goal
    errand = intent.acts - {Act.QUESTION} or intent.deposit_paid or intent.wants_calendar
    shown = message.asked in (Ask.SLOT, Ask.READ_BACK, Ask.NAME) if request else facts.upcoming
    return (
        [c.Recap()] if shown and (of_the_plan or not errand) and facts.readable and not facts.handoff else []
    )


def needs_answer(message: Message) -> bool:
    intent = message.intent
    return not (intent.acts <= {Act.CHAT, Act.CONFIRM} and intent.courtesy is Courtesy.THANKS)
