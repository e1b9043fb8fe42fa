"""Whether a message asks something, and of whom."""

from domain.copying import replace
from domain.dialogue.interpret.message import Message
from domain.dialogue.requests import Cancel
from domain.dialogue.state import Ask
from domain.intent import Act, Awaiting, Hint, Intent, Topic, Waiting

_CHOOSING = (Ask.SLOT, Ask.PRACTITIONER)


def same_question(message: Message) -> Intent:
    """After a price, "et la presso ?" asks for another."""
    intent, topics, text = message.intent, message.dialogue.topics, message.heard.text
    echoes = topics and message.hints(Hint.AND) and "?" in text and intent.acts <= {Act.BOOK, Act.QUESTION}
    if not (echoes and message.names_care) or message.names_time:
        return intent
    own = tuple(topic for topic in intent.topics if topic is not Topic.OTHER)
    return replace(intent, acts=frozenset({Act.QUESTION}), topics=own or topics)


def payment(message: Message) -> Intent:
    """It reaches reception on a card of its own, so it is no question unless it asks one."""
    intent = message.intent
    tells = intent.deposit_paid and "?" not in message.heard.text
    return replace(intent, acts=intent.acts - {Act.QUESTION}, topics=(), answers=()) if tells else intent


def leaves_the_list(message: Message) -> Intent:
    """From someone on the waiting list, "enlevez-moi de la liste" is about that list, and no STOP."""
    intent = message.intent
    if message.says(Act.STOP) and message.facts.waiting and message.hints(Hint.THE_LIST):
        return replace(intent, acts=frozenset({Act.WAIT}), waiting=Waiting.LEAVE)
    return intent


def further_answers(message: Message) -> Intent:
    """The second of two questions, and "je devrai payer ?", which beside a cancellation is about its fee."""
    intent = message.intent
    asks_fee = message.hints(Hint.FEE) and (message.says(Act.QUESTION) or "?" in message.heard.text)
    if asks_fee and (
        message.says(Act.CANCEL) or message.hints(Hint.CANCELS) or isinstance(message.request, Cancel)
    ):
        terms = tuple(each for each in message.facts.clinic.answers if each.is_on_cancelling)
        answers = terms if len(terms) == 1 else intent.answers
        topics = tuple(each for each in intent.topics if each is not Topic.PRICE) or (Topic.OTHER,)
        return replace(intent, acts=intent.acts | {Act.QUESTION}, topics=topics, answers=answers)
    named = tuple(each.answer for each in intent.questions if each.answer)
    if not (named and message.says(Act.QUESTION)) or intent.waiting:
        return intent
    one_is_placed = intent.answers or named[1:] or set(intent.topics) - {Topic.OTHER}
    return replace(intent, answers=tuple(dict.fromkeys(named + intent.answers))) if one_is_placed else intent


def question_or_not(message: Message) -> Intent:
    intent, question, facts = message.intent, message.dialogue.question, message.facts
    if question and question.kind is Ask.TOPIC and intent.treatments and not message.goal:
        return replace(intent, acts=intent.acts | {Act.QUESTION}, topics=question.topics)
    if intent.answers:
        asks = intent.acts <= {Act.CHAT} and message.dialogue.awaiting is not Awaiting.NAME
        return replace(intent, acts=frozenset({Act.QUESTION})) if asks else intent
    if (
        message.hints(Hint.IS_IT_WITH)
        and facts.upcoming
        and not (message.request or message.goal or intent.wish)
    ):
        return Intent(frozenset({Act.QUESTION}), topics=(Topic.PRACTITIONER,))
    if Act.QUESTION not in intent.acts:
        return intent
    # "Jeudi, c'est possible ?" asks for a time, and is no question for reception.
    arranging = message.request or message.subject or facts.pending
    proposes = (
        intent.wish or intent.shift or intent.beside or message.names_practitioner or message.names_rhythm
    )
    proposes = proposes or (intent.adds and (intent.relation is not None or message.names_care))
    apart = (
        intent.waiting or intent.deposit_paid or intent.wants_calendar or message.says(Act.CONFIRM, Act.LATE)
    )
    if arranging and proposes and not apart and set(intent.topics) <= {Topic.OTHER}:
        return replace(intent, acts=intent.acts - {Act.QUESTION})
    if arranging and proposes and not message.goal and not apart:
        return replace(intent, acts=intent.acts | {Act.BOOK}) if message.asked in _CHOOSING else intent
    return intent


def calendar_is_no_question(message: Message) -> Intent:
    """It comes as a question for reception, and stays one only if something else is asked beside it."""
    intent = message.intent
    errands = intent.waiting or intent.asks_remaining or intent.deposit_paid
    if not intent.wants_calendar or errands or message.hints(Hint.ASKS_MORE):
        return intent
    topics = tuple(topic for topic in intent.topics if topic is not Topic.OTHER)
    return replace(intent, acts=intent.acts if topics else intent.acts - {Act.QUESTION}, topics=topics)
