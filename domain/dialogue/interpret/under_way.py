"""What a message does to the request under way: fills it in, adds to it, or turns it into another."""

from domain.copying import replace
from domain.dialogue.commands import (
    Command,
    Recast,
    SetCare,
    SetTime,
    Start,
)
from domain.dialogue.interpret.details import details
from domain.dialogue.interpret.message import Message
from domain.dialogue.interpret.subject import day_of
from domain.dialogue.requests import Book, Goal, Move, Request
from domain.dialogue.state import Ask
from domain.intent import Act, Beside, Relation
from domain.planning import rules
from domain.times.resolve import describes
from domain.wish import When, Wish


def about_the_request(message: Message, request: Request) -> list[Command]:
    if commands := _recast(message, request) or _less(message, request) or _addition(message, request):
        return commands
    if goal := _other_goal(message, request):
        refused = message.says(Act.DECLINE) and message.asked is Ask.READ_BACK and not request.displaced
        return [Start(goal, details(message, goal), instead=refused)]
    return list(details(message, request.goal, request))


def _recast(message: Message, request: Request) -> list[Command]:
    """ "Pas à la place, en plus", and the reverse."""
    intent = message.intent
    same_care = {*intent.treatments, *intent.candidates} <= set(request.treatments)
    if not same_care or request.course or request.displaced or message.says(Act.OTHER_PERSON):
        return []
    if isinstance(request, Move) and request.appointment and intent.one_more:
        return [Recast(Goal.BOOK), *details(message, Goal.BOOK, request)]
    own = [each for each in message.facts.of(request).upcoming if each.treatments == request.treatments]
    if isinstance(request, Book) and own and intent.in_its_place:
        return [Recast(Goal.MOVE)]
    return []


def _less(message: Message, request: Request) -> list[Command]:
    """ "Enlevez la presso", of a visit that is not booked yet."""
    intent = message.intent
    gone = {
        *intent.replaces,
        *((*intent.treatments, *intent.appointment_treatments) * message.says(Act.CANCEL)),
    }
    left = tuple(code for code in request.treatments if code not in gone)
    if (
        not isinstance(request, Book)
        or not left
        or left == request.treatments
        or set(intent.treatments) - gone
    ):
        return []
    kept = (
        (SetTime(Wish.of(When(day_of(request.slot), at=request.slot.start.time()))),) if request.slot else ()
    )
    return [SetCare(left), *kept]


def _addition(message: Message, request: Request) -> list[Command]:
    """ "Et aussi un drainage" joins the visit if the clinic does them together, or else waits."""
    intent, facts = message.intent, message.facts
    agrees = message.asked is Ask.READ_BACK and {Act.CONFIRM, Act.BOOK} <= intent.acts
    new = set(intent.treatments) - set(request.treatments)
    for_another = intent.adds and (message.says(Act.OTHER_PERSON) or intent.relation is Relation.SELF)
    restates = new and set(intent.treatments) > set(request.treatments) and not message.names_time
    follows = Beside.AFTER in intent.beside and (new or intent.candidates) and not intent.adds
    one_visit = (restates or follows) and not (agrees or intent.relation or intent.person)
    if isinstance(request, Book) and request.treatments and one_visit:  # "il me faut les deux"
        both = tuple(dict.fromkeys(request.treatments + intent.treatments))
        joined = replace(message, intent=replace(intent, treatments=both, beside=()))
        return list(details(joined, Goal.BOOK, request))
    adds = (
        intent.adds and intent.acts <= {Act.BOOK, Act.OTHER_PERSON, Act.CONFIRM} and not intent.same_as_last
    )
    # With an appointment already, the one under way is the "deuxième" that they speak of.
    second = intent.one_more and message.names_time and not facts.upcoming
    asked = message.names_care or for_another or second
    if (
        not request.treatments
        or (intent.sessions and not new and not for_another)
        or not ((agrees and new) or (adds and asked))
    ):
        return []
    both = tuple(dict.fromkeys(request.treatments + intent.treatments))
    together = rules.listed_order(facts.table, both, facts.clinic.policy) if new else None
    if together and isinstance(request, Book) and not for_another and not agrees:
        return list(
            details(replace(message, intent=replace(intent, treatments=together)), Goal.BOOK, request)
        )
    if not (new or for_another or message.names_time or intent.candidates):
        return []
    given = details(unasked(message), Goal.BOOK)
    if not message.names_care:
        given = (SetCare(request.treatments), *given)
    return [Start(Goal.BOOK, given, later=True)]


def _other_goal(message: Message, request: Request) -> Goal | None:
    """In the middle of a request, "plutôt jeudi" sounds like a move and "je prends jeudi" like a booking."""
    intent, goal = message.intent, message.goal
    if goal is None and request.goal is Goal.CANCEL:
        return Goal.MOVE if _would_rather_move(message, request) else None
    if goal is None or goal is request.goal:
        return None
    if goal is Goal.MOVE and isinstance(request, Book):
        return None if _corrects_the_booking(message, request) else goal
    if goal is Goal.BOOK and isinstance(request, Move):
        other_care = message.names_care and set(intent.treatments) != set(request.treatments)
        instead = intent.corrects or intent.replaces or message.asked is Ask.TREATMENT
        return goal if other_care and not instead else None
    return goal


def _would_rather_move(message: Message, request: Request) -> bool:
    """ "Jeudi plutôt" in answer to "J'annule ?", unless it points at another of their appointments."""
    intent, now = message.intent, message.facts.now
    if not request.appointment or not message.names_time or message.says(Act.CONFIRM):
        return False
    meant = [
        each for each in message.facts.upcoming if intent.wish and describes(intent.wish, each.start, now)
    ]
    return not meant or (meant == [request.appointment] and (intent.corrects or message.says(Act.DECLINE)))


def _corrects_the_booking(message: Message, request: Book) -> bool:
    intent = message.intent
    if not message.points_at(intent.appointment, request.timing.discussed):
        return not message.facts.upcoming and not intent.already_booked
    # Until a slot is chosen, "mon rendez-vous" can only be one that they already have.
    means_another = intent.already_booked and not request.slot
    changes = message.names_time or message.names_care or message.names_practitioner
    changes = changes or bool(request.slot and message.says(Act.DECLINE) and not intent.already_booked)
    return not message.facts.upcoming or (changes and not means_another)


def unasked(message: Message) -> Message:
    """A further request is no answer to our open question."""
    return replace(message, dialogue=replace(message.dialogue, question=None))
