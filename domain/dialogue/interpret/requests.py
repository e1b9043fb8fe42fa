"""Whether a message begins a request, adds one, or is about the one under way."""

from domain.appointments import Appointment
from domain.copying import replace
from domain.dialogue.commands import (
    AskWhich,
    Command,
    Reply,
    SetCare,
    SetPerson,
    ShowList,
    Start,
)
from domain.dialogue.interpret.details import details, person
from domain.dialogue.interpret.message import ASIDES, Message
from domain.dialogue.interpret.subject import (
    about_the_subject,
    counts_from_another,
    like_the_subject,
    may_mean_someone_elses,
)
from domain.dialogue.interpret.under_way import about_the_request, unasked
from domain.dialogue.requests import Goal, Listing
from domain.dialogue.state import PAUSE, Ask
from domain.intent import Act, Hint, Waiting
from domain.wish import Wish


def requests(message: Message) -> list[Command]:
    first, *others = _parts(message)
    commands = _first(first)
    relative = person(first, Goal.BOOK, None)
    for each in others:
        if each.intent.waiting is Waiting.SEE and message.facts.clinic.waiting_list.enabled:
            commands.append(ShowList())
            continue
        if each.intent.waiting and message.facts.clinic.waiting_list.enabled:
            sooner = replace(unasked(each), intent=replace(each.intent, shift=None, doubt=None))
            commands.append(Start(Goal.MOVE, details(sooner, Goal.MOVE), later=True, waits=True))
            continue
        if each.intent.waiting:
            commands.append(Reply())
            continue
        goal = each.goal or Goal.BOOK
        given = details(unasked(each), goal)
        if relative and not any(isinstance(detail, SetPerson) for detail in given):
            given = (relative, *given)
        commands.append(Start(goal, given, later=bool(commands or message.request)))
    return commands


def _parts(message: Message) -> list[Message]:
    """One for each request in it."""
    intent, goals, parts = message.intent, message.goals, []
    if goals[1:] and goals[-1] is Goal.BOOK and (goals[0] is Goal.CANCEL or intent.appointment_treatments):
        moved, booked = (Wish(), intent.wish) if goals[0] is Goal.CANCEL else (intent.wish, Wish())
        change = replace(intent, treatments=(), candidates=(), unknown_treatment=False, same_as_last=False)
        parts.append(replace(change, acts=intent.acts - {Act.BOOK}, wish=moved))
        parts.append(replace(intent, acts=frozenset({Act.BOOK}), wish=booked))
    else:
        parts.append(intent)
    while intent.then:
        parts.append(intent := intent.then)
    return [replace(message, intent=each) for each in parts]


def _first(message: Message) -> list[Command]:
    request = message.request
    only_asks = message.intent.acts & ASIDES and not message.goal
    only_asks = only_asks and not (request and message.intent.corrects and "?" not in message.heard.text)
    chooses = message.intent.treatments and message.asked is Ask.TREATMENT and not message.says(Act.LIST)
    if only_asks and not chooses:
        return []
    if request is None or isinstance(request, Listing):
        if may_mean_someone_elses(message):
            message = replace(message, dialogue=replace(message.dialogue, subject=None))
        return about_the_subject(message) or _fresh(message)
    return about_the_request(message, request)


def _fresh(message: Message) -> list[Command]:
    intent, goal = message.intent, message.goal
    if not goal and (intent.session_number or intent.all_remaining) and message.facts.courses:
        goal = Goal.MOVE
    hints = (
        message.names_rhythm
        or message.names_care
        or intent.wish
        or intent.doubt
        or intent.beside
        or message.names_practitioner
    )
    if not goal and (hints or message.says(Act.OTHER_PERSON)) and not intent.gives_up:
        goal = Goal.BOOK
    if not goal:
        return []
    if goal in (Goal.BOOK, Goal.MOVE) and (displaced := _displaced(message)):
        return [Start(Goal.MOVE, details(message, Goal.MOVE), displaced)]
    if goal is Goal.BOOK and _replaces_a_booked_one(message):
        goal = Goal.MOVE
    given, mentioned = details(message, goal), message.dialogue.mentioned
    recent = message.dialogue.silence(message.facts.now) < PAUSE
    if goal is Goal.BOOK and len(mentioned) == 1 and recent and not intent.unknown_treatment:
        given = (SetCare(mentioned), *given)
    elif goal is Goal.BOOK and (intent.adds or intent.beside or counts_from_another(message)):
        given = like_the_subject(message)
    if goal is Goal.MOVE and _has_nothing_to_move(message):
        book = Start(Goal.BOOK, details(message, Goal.BOOK))
        return [book if message.hints(Hint.GUESSED) else AskWhich("book_or_move", (book, Start(goal, given)))]
    reminded = message.dialogue.subject and message.dialogue.subject.reminded
    in_view = goal is not Goal.BOOK and (reminded or intent.corrects or not message.facts.upcoming[1:])
    meanwhile = bool(message.facts.waiting and message.hints(Hint.MEANWHILE))
    return [Start(goal, given, message.subject if in_view else (), meanwhile=meanwhile)]


def _has_nothing_to_move(message: Message) -> bool:
    """A time with a treatment or a practitioner, and no word of an appointment held, may be a booking."""
    intent, facts = message.intent, message.facts
    held = intent.already_booked or intent.appointment or intent.appointment_treatments or facts.upcoming
    named = message.names_care or message.names_practitioner
    return bool(facts.contact.phone and facts.readable and named and intent.wish) and not held


def _displaced(message: Message) -> tuple[Appointment, ...]:
    """Whoever has an appointment that cannot take place, and asks for a time, means one in its place."""
    intent, named = message.intent, {*message.intent.treatments, *message.intent.candidates}
    if intent.adds or intent.appointment or intent.person or intent.relation or intent.series or intent.name:
        return ()
    off = (each for each in message.facts.upcoming if each.displaced and not intent.unknown_treatment)
    return tuple(each for each in off if not named or named & set(each.treatments))


def _replaces_a_booked_one(message: Message) -> bool:
    old = set(message.intent.replaces) - set(message.intent.treatments)
    return message.names_care and any(old & set(each.treatments) for each in message.facts.upcoming)
