"""What the same words mean, given the open question and the people on the contact."""

import re
from dataclasses import replace

from domain.dialogue.interpret.courses import first_session
from domain.dialogue.interpret.message import Message
from domain.dialogue.state import Ask
from domain.intent import Act, Awaiting, Intent, Topic, Waiting
from domain.people import known_as, mentioned_in
from domain.text import words
from domain.times.resolve import describes

_CALENDAR = re.compile(r"agenda|calend|diary|\bi?cal\b|\bics\b|outlook|google", re.IGNORECASE)


def in_context(message: Message) -> Message:
    for rule in (
        first_session,
        _someone_known,
        _payment,
        _leaves_the_list,
        _question_or_not,
        _the_subjects_own_time,
        _calendar_is_no_question,
    ):
        message = replace(message, intent=rule(message))
    return message


def _someone_known(message: Message) -> Intent:
    """On a shared phone, "celui d'Anne" says whose appointment it is, and needs no `relatives`."""
    intent, people = message.intent, message.facts.people
    if intent.person and not intent.relation and not known_as(intent.person, people):
        # "Pour Lucie Martin" may be the sender's own name, unless we know that already.
        if not message.facts.contact.name or not message.facts.clinic.policy.relatives:
            return intent
        return replace(intent, acts=intent.acts | {Act.OTHER_PERSON})
    if not (message.request or message.goal) or intent.name or intent.person or message.says(Act.CONFIRM):
        return intent
    name = mentioned_in(message.heard.text, people) if not message.names_practitioner else ""
    return replace(intent, person=name, unknown_treatment=False) if name else intent


def _question_or_not(message: Message) -> Intent:
    intent, question, facts = message.intent, message.dialogue.question, message.facts
    if question and question.kind is Ask.TOPIC and intent.treatments and not message.goal:
        return replace(intent, acts=intent.acts | {Act.QUESTION}, topics=question.topics)
    if intent.answers:
        asks = intent.acts <= {Act.CHAT} and message.dialogue.awaiting is not Awaiting.NAME
        return replace(intent, acts=frozenset({Act.QUESTION})) if asks else intent
    # "Jeudi, c'est possible ?" asks for a time, and is no question for reception.
    arranging = message.request or message.subject or facts.pending
    proposes = intent.wish or intent.shift or message.names_practitioner or message.names_rhythm
    proposes = proposes or (intent.adds and (intent.relation is not None or message.names_care))
    apart = (
        intent.waiting or intent.deposit_paid or intent.wants_calendar or message.says(Act.CONFIRM, Act.LATE)
    )
    if arranging and proposes and not apart and set(intent.topics) <= {Topic.OTHER}:
        return replace(intent, acts=intent.acts - {Act.QUESTION})
    if arranging and proposes and message.says(Act.QUESTION) and not message.goal and not apart:
        return replace(intent, acts=intent.acts | {Act.BOOK}) if message.asked is Ask.SLOT else intent
    return intent


def _the_subjects_own_time(message: Message) -> Intent:
    """Just after a booking or a reminder, its own time agrees, or asks whether it stands."""
    intent, now = message.intent, message.facts.now
    plain = intent.acts <= {Act.BOOK, Act.CONFIRM, Act.CHAT} and not (intent.corrects or intent.adds)
    if message.request or not plain or not intent.wish or message.names_care or message.names_practitioner:
        return intent
    if not any(describes(intent.wish, each.start, now) for each in message.subject):
        return intent
    return Intent(
        frozenset({Act.LIST if "?" in message.heard.text else Act.CONFIRM}), appointment=intent.wish
    )


def _calendar_is_no_question(message: Message) -> Intent:
    """It comes as a question for reception, and stays one only if something else is asked beside it."""
    intent = message.intent
    errands = intent.waiting or intent.asks_remaining or intent.deposit_paid
    questions = re.findall(r"[^.!?]*\?", message.heard.text)
    if not intent.wants_calendar or errands or not all(_CALENDAR.search(each) for each in questions):
        return intent
    topics = tuple(topic for topic in intent.topics if topic is not Topic.OTHER)
    return replace(intent, acts=intent.acts if topics else intent.acts - {Act.QUESTION}, topics=topics)


def _leaves_the_list(message: Message) -> Intent:
    """From someone on the waiting list, "enlevez-moi de la liste" is about that list, and no STOP."""
    intent = message.intent
    if (
        message.says(Act.STOP)
        and message.facts.waiting
        and {"liste", "list"} & set(words(message.heard.text))
    ):
        return replace(intent, acts=frozenset({Act.WAIT}), waiting=Waiting.LEAVE)
    return intent


def _payment(message: Message) -> Intent:
    """It reaches reception on a card of its own, so it is no question unless it asks one."""
    intent = message.intent
    tells = intent.deposit_paid and "?" not in message.heard.text
    return replace(intent, acts=intent.acts - {Act.QUESTION}, topics=()) if tells else intent
