"""Who is meant: the patient, a relative or a practitioner."""

from domain.copying import replace
from domain.dialogue.interpret.message import Message
from domain.dialogue.interpret.subject import day_of
from domain.dialogue.requests import Book, Goal, Move
from domain.dialogue.state import Ask
from domain.intent import Act, Beside, Hint, Intent, Topic
from domain.people import completed, known_as, mentioned_in, respelt
from domain.wish import When, Wish

_SAME_HOUR = Wish.of(When(later_by=0))


def together(message: Message) -> Intent:
    """For someone else, "à la même heure" is also on the same day, as is "et pour moi à 11 h"."""
    intent, whens = message.intent, message.intent.wish.options
    if intent.then and intent.then.relation and intent.then.wish == _SAME_HOUR:
        return replace(intent, then=replace(intent.then, wish=Wish(), beside=(Beside.SAME_TIME,)))
    if not (len(whens) == 1 and message.for_someone_else and message.goal in (None, Goal.BOOK)):
        return intent
    if intent.wish == _SAME_HOUR:
        return replace(intent, wish=Wish(), beside=(Beside.SAME_TIME,))
    if message.request or not (message.subject and message.hints(Hint.AND)):
        return intent
    when = whens[0] if whens[0].names_days else replace(whens[0], day=day_of(message.subject[0]))
    return replace(intent, wish=replace(intent.wish, options=(when,)), adds=True)


def whose_turn(message: Message) -> Intent:
    """Of "11 h pour moi et 10 h 30 pour lui", the booking under way takes the part that is its own."""
    first, second = message.intent, message.intent.then
    if not (second and not second.then and isinstance(request := message.request, Book)):
        return first
    if not (first.wish and second.wish and all(each.relation or each.person for each in (first, second))):
        return first
    if not request.who.answers_to(first.relation, first.person):
        first, second = second, replace(first, then=None)
    own = replace(first, acts=frozenset({Act.BOOK}), relation=None, then=second)
    return own if request.who.answers_to(first.relation, first.person) else message.intent


def the_same_practitioner(message: Message) -> Intent:
    """ "Le même kiné" and "quelqu'un d'autre" count from the appointment in view."""
    intent, request = message.intent, message.request
    if intent.same_practitioner is None or message.says(Act.CONFIRM) or message.names_practitioner:
        return intent
    own = (request.appointment, request.displaced, request.placement) if request else ()
    known = (*own, *message.subject, *message.facts.upcoming, *reversed(message.facts.appointments.history))
    name = next((each.practitioner for each in known if each and each.practitioner), None)
    if not name or set(intent.topics) - {Topic.OTHER}:
        return intent
    if intent.same_practitioner and not (request or message.goal or message.names_time):
        return replace(intent, topics=(Topic.PRACTITIONER,) if intent.topics else ())
    if intent.same_practitioner:
        return replace(intent, practitioners=(name,))
    return replace(intent, refused_practitioners=(name,), shift=None)


def one_more_practitioner(message: Message) -> Intent:
    """ "Avec Thomas ça m'irait aussi" widens the choice."""
    intent, request = message.intent, message.request
    if not (isinstance(request, Book | Move) and intent.adds and intent.practitioners) or intent.one_more:
        return intent
    if message.names_care or message.says(Act.OTHER_PERSON):
        return intent
    asked, old = request.timing.preference, request.appointment
    had = asked.wanted if asked else (old.practitioner,) if old and old.practitioner else ()
    return replace(intent, practitioners=tuple(dict.fromkeys((*had, *intent.practitioners))), adds=False)


def a_spelling(message: Message) -> Intent:
    """At the read-back, "c'est Durant avec un t" mends one word of the name and keeps the rest."""
    intent, request = message.intent, message.request
    if not isinstance(request, Book) or message.asked is not Ask.READ_BACK or intent.name.split()[1:]:
        return intent
    if (
        intent.acts - {Act.DECLINE, Act.CHAT}
        or message.names_time
        or message.names_care
        or message.names_practitioner
    ):
        return intent
    said = intent.name or message.heard.text
    name = "" if intent.acts else completed(request.name, said, message.hints(Hint.SURNAME))
    name = respelt(request.name, said) or name
    return replace(intent, acts=frozenset(), name=name, corrects=True) if name else intent


def someone_known(message: Message) -> Intent:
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
