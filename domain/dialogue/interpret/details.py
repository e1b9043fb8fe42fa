"""The details that a message gives, as a request with a given goal would take them."""

from domain.cells.label import clean_name
from domain.copying import replace
from domain.dialogue.commands import (
    Command,
    Describe,
    Given,
    Introduce,
    SetCare,
    SetPerson,
    SetPractitioner,
    SetTime,
)
from domain.dialogue.interpret.courses import course
from domain.dialogue.interpret.message import Message
from domain.dialogue.requests import Goal, Request
from domain.dialogue.state import Ask
from domain.intent import Act, Hint, Intent, Relation, Shift
from domain.planning.resources import Preference
from domain.wish import When, Wish

_JOURNEY = 15  # minutes: whoever finishes work at 17:30 is not here at 17:30


def details(message: Message, goal: Goal, request: Request | None = None) -> tuple[Given, ...]:
    """`request` is the one that they are added to, if it has begun."""
    intent = message.intent
    found: list[Given | None] = [person(message, goal, request)]
    if goal is Goal.BOOK:
        found.append(care(intent))
    elif goal is not Goal.LIST:
        swaps = goal is Goal.MOVE and _swaps(message, request)
        when = intent.appointment
        answers = request and message.asked is Ask.APPOINTMENT
        if (not when and (goal is Goal.CANCEL or answers)) or (answers and when == intent.wish):
            when, intent = intent.wish, replace(intent, wish=Wish(), doubt=None)
        if (
            goal is Goal.MOVE
            and intent.several
            and not intent.wish
            and any(w.day and w.day.span for w in when.options)
        ):
            intent = replace(intent, wish=Wish(excluded=when.options))  # away that week
        old = intent.appointment_treatments or intent.replaces
        old = old or (() if swaps else intent.treatments or intent.candidates)
        dates = [each for each in when.options if each.day and each.day.day and not each.day.span]
        several = intent.several or (goal is Goal.CANCEL and bool(dates[1:]))
        other = intent.the_other and bool(message.goal or goal is Goal.CANCEL)
        which = Describe(when, old, several, intent.all_remaining, intent.session_number, other)
        found += [which if which != Describe() else None]
        found += [care(intent) if swaps else None]
    if goal in (Goal.BOOK, Goal.MOVE):
        found += [
            course(intent, goal, bool(request and request.course)),
            _practitioner(message),
            _time(intent, message.heard.intent.hints),
        ]
    return tuple(filter(None, found))


def care(intent: Intent) -> SetCare | None:
    as_last = intent.same_as_last and (intent.adds or not intent.treatments)
    named = intent.treatments or intent.candidates or as_last
    return SetCare(intent.treatments, intent.candidates, as_last) if named else None


def _swaps(message: Message, request: Request | None) -> bool:
    """Whether the treatment named is a new one, and not a way to say which appointment is meant."""
    intent = message.intent
    named, old = {*intent.treatments, *intent.candidates}, {*intent.appointment_treatments, *intent.replaces}
    if not named or message.asked is Ask.APPOINTMENT:
        return False
    if old:
        return not named & old or bool(intent.replaces)
    booked = any(named & set(each.treatments) for each in message.facts.upcoming)
    known = request.appointment if request else intent.corrects and message.subject
    return bool(known) and (not booked or (intent.corrects and request is None))


def _time(intent: Intent, hints: frozenset[Hint]) -> SetTime | None:
    wish, shift = intent.wish, intent.shift
    wish = wish.with_a_journey(_JOURNEY) if Hint.ELSEWHERE in hints else wish
    if shift and any(when.at and when.part for when in wish.options):  # "9 h c'est tôt, plutôt l'après-midi"
        wish, shift = replace(wish, options=tuple(replace(when, at=None) for when in wish.options)), None
    if shift and any(_says_where(when, shift) for when in wish.options):
        shift = None
    if shift and wish.options and all(w.names_days and w.earliest and w.latest for w in wish.options):
        shift = None  # as does "mardi entre 12 h et 14 h, même plus tard"
    named = wish or intent.doubt or shift or intent.beside
    return SetTime(wish, intent.doubt, shift, Act.DECLINE in intent.acts, intent.beside) if named else None


def _says_where(when: When, shift: Shift) -> bool:
    """ "Une heure plus tard", "vers 15 h", "avant le 21" and "aucun, jeudi ?" leave nothing to count from."""
    if shift is Shift.OTHER_DAY:
        return bool(when.later_by)
    limits = (when.since, when.until, when.after, when.before)
    dated = any(day and day.day for day in limits)
    return bool(when.later_by or when.around or dated or (when.names_days and shift is Shift.OTHERS))


def _practitioner(message: Message) -> SetPractitioner | None:
    intent = message.intent
    preference = Preference(intent.practitioners, intent.refused_practitioners)
    unknown = intent.unknown_practitioner or intent.described_practitioner
    return SetPractitioner(preference, unknown) if message.names_practitioner else None


def person(message: Message, goal: Goal, request: Request | None) -> SetPerson | None:
    intent = message.intent
    relation = intent.relation or (Relation.OTHER if message.says(Act.OTHER_PERSON) else None)
    named = request and request.who.is_another and request.name and message.asked is Ask.READ_BACK
    if (
        named
        and relation is Relation.OTHER
        and not (intent.person or intent.name or message.says(Act.DECLINE))
    ):
        return None  # "oui, c'est bien pour lui"
    if relation not in (None, Relation.SELF):
        return SetPerson(clean_name(intent.person or ("" if _is_senders(message) else intent.name)), relation)
    if intent.person:
        return SetPerson(clean_name(intent.person), relation)
    # A signature does not take a child's booking over, nor say whose appointment to change.
    theirs = not _is_senders(message) or intent.corrects or (request and message.asked is Ask.APPOINTMENT)
    signs = (request and request.who.is_another) or (goal is not Goal.BOOK and not request)
    name = clean_name(intent.name) if theirs or not signs else ""
    return SetPerson(name, relation) if name or relation else None


def _is_senders(message: Message) -> bool:
    """Whether a name given is the sender's own. In answer to a question, it is that of whoever comes."""
    request = message.request
    if message.asked is Ask.NAME:
        return not (request and request.who.is_another) and not message.says(Act.OTHER_PERSON)
    if message.asked is Ask.READ_BACK and request and request.who.is_another:
        return not message.says(Act.DECLINE) and bool(message.intent.acts - {Act.CHAT})
    return message.asked not in (Ask.WHO, Ask.SAME_PERSON, Ask.APPOINTMENT)


def introduction(message: Message) -> list[Command]:
    name = clean_name(message.intent.name) if _is_senders(message) else ""
    return [Introduce(name, message.intent.phone)] if name or message.intent.phone else []
