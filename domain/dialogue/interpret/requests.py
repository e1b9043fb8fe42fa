"""Whether a message begins a request, adds one, or is about the one under way."""

from dataclasses import replace

from domain.appointments import Appointment
from domain.dialogue.commands import (
    AskWhich,
    Command,
    Describe,
    Given,
    Recast,
    Reply,
    SetCare,
    SetPerson,
    SetTime,
    Start,
)
from domain.dialogue.interpret.details import details, person
from domain.dialogue.interpret.message import ASIDES, Message
from domain.dialogue.requests import Book, Goal, Listing, Move, Request
from domain.dialogue.state import PAUSE, Ask
from domain.intent import Act, Relation
from domain.people import known_as, same_name
from domain.planning import rules
from domain.slot import Slot
from domain.times.resolve import describes
from domain.wish import Day, When, Wish


def requests(message: Message) -> list[Command]:
    first, *others = _parts(message)
    commands = _first(first)
    relative = person(first, Goal.BOOK, None)
    for each in others:
        if each.intent.waiting and message.facts.clinic.waiting_list.enabled:
            sooner = replace(_unasked(each), intent=replace(each.intent, shift=None, doubt=None))
            commands.append(Start(Goal.MOVE, details(sooner, Goal.MOVE), later=True, waits=True))
            continue
        if each.intent.waiting:
            commands.append(Reply())
            continue
        goal = each.goal or Goal.BOOK
        given = details(_unasked(each), goal)
        if relative and not any(isinstance(detail, SetPerson) for detail in given):
            given = (relative, *given)
        commands.append(Start(goal, given, later=bool(commands or message.request)))
    return commands


def _unasked(message: Message) -> Message:
    """A further request is no answer to our open question."""
    return replace(message, dialogue=replace(message.dialogue, question=None))


def _day_of(appointment: Appointment | Slot) -> Day:
    return Day(day=appointment.start.day, month=appointment.start.month, year=appointment.start.year)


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
    if only_asks and not (message.intent.treatments and message.asked is Ask.TREATMENT):
        return []
    if request is None or isinstance(request, Listing):
        if _may_mean_someone_elses(message):
            message = replace(message, dialogue=replace(message.dialogue, subject=None))
        return (
            _only_part(message)
            or _second_thought(message)
            or _added_to_the_subject(message)
            or _put_back(message)
            or _fresh(message)
        )
    if changed := _recast(message, request) or _less(message, request):
        return changed
    if added := _addition(message, request):
        return added
    if goal := _other_goal(message, request):
        refused = message.says(Act.DECLINE) and message.asked is Ask.READ_BACK and not request.displaced
        return [Start(goal, details(message, goal), instead=refused)]
    return list(details(message, request.goal, request))


def _may_mean_someone_elses(message: Message) -> bool:
    """On a family's phone, "mon rendez-vous" or "celui de Léa" need not be the one just booked."""
    intent, subject = message.intent, message.dialogue.subject
    if not subject or subject.reminded or message.goal not in (Goal.MOVE, Goal.CANCEL):
        return False
    names = [each.name for each in message.subject]
    others = any(each.name and not known_as(each.name, names) for each in message.facts.upcoming)
    a_relatives = any(known_as(name, message.facts.contact.relatives()) for name in names)
    return others and bool(intent.relation or intent.person or (a_relatives and intent.already_booked))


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
    elif goal is Goal.BOOK and (intent.adds or intent.beside or _counts_from_another(message)):
        given = _like_the_subject(message)
    if goal is Goal.MOVE and _has_nothing_to_move(message):
        readings = (Start(Goal.BOOK, details(message, Goal.BOOK)), Start(goal, given))
        return [AskWhich("book_or_move", readings)]
    reminded = message.dialogue.subject and message.dialogue.subject.reminded
    in_view = goal is not Goal.BOOK and (reminded or intent.corrects or not message.facts.upcoming[1:])
    return [Start(goal, given, message.subject if in_view else ())]


def _like_the_subject(message: Message) -> tuple[Given, ...]:
    """ "Et un autre jeudi" is the same treatment again."""
    given, unsaid = details(message, Goal.BOOK), not (message.names_care or message.intent.unknown_treatment)
    again = message.intent.same_as_last and message.says(Act.OTHER_PERSON)
    if not message.subject or not (unsaid or again):
        return given
    return (
        *(each for each in given if not isinstance(each, SetCare)),
        SetCare(message.subject[0].treatments),
    )


def _has_nothing_to_move(message: Message) -> bool:
    """A treatment and a time, with no word of an appointment held, may have been a booking."""
    intent, facts = message.intent, message.facts
    held = intent.already_booked or intent.appointment or intent.appointment_treatments or facts.upcoming
    return bool(facts.contact.phone and facts.readable and message.names_care and intent.wish) and not held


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
        (SetTime(Wish.of(When(_day_of(request.slot), at=request.slot.start.time()))),) if request.slot else ()
    )
    return [SetCare(left), *kept]


def _only_part(message: Message) -> list[Command]:
    """ "Finalement juste le drainage" cancels the rest of the visit."""
    intent, booked = message.intent, {code for each in message.subject for code in each.treatments}
    named = set(intent.treatments)
    if not (intent.corrects and named and named < booked) or message.names_time or message.says(Act.CANCEL):
        return []
    dropped = tuple(each for each in message.subject if named.isdisjoint(each.treatments))
    if not dropped:
        return [Start(Goal.MOVE, (SetCare(intent.treatments),), message.subject)]
    when = Wish() if dropped[1:] else Wish.of(_day_of(dropped[0]))
    return [Start(Goal.CANCEL, (Describe(when, tuple(sorted(booked - named)), bool(dropped[1:])),))]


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


def _second_thought(message: Message) -> list[Command]:
    """Just after a booking or a reminder, another day, hour, treatment or name changes that appointment."""
    intent, subject = message.intent, message.subject
    if not subject or message.goal is Goal.CANCEL or intent.adds or intent.appointment or intent.the_other:
        return []
    if intent.gives_up and not intent.keeps:
        return [Start(Goal.CANCEL, among=subject)]
    named = {*intent.treatments, *intent.candidates}
    other_care = bool(named) and not any(named & set(each.treatments) for each in subject)
    changes = message.names_time or message.names_practitioner or other_care
    if (intent.series or intent.beside) and message.names_care:
        return []
    if renamed := _renamed(message, changes):
        rest = [each for each in details(message, Goal.MOVE) if not isinstance(each, SetPerson)]
        correction = Start(Goal.MOVE, (renamed, *rest), subject)
        if changes and message.goal is Goal.BOOK and message.says(Act.OTHER_PERSON):
            # "Pardon, un rendez-vous pour ma fille jeudi" may only be polite.
            return [AskWhich("move_or_add", (correction, Start(Goal.BOOK, details(message, Goal.BOOK))))]
        return [correction]
    move = Start(Goal.MOVE, details(message, Goal.MOVE), subject)
    if not changes or message.says(Act.OTHER_PERSON):
        return []
    must_move = not other_care and all(map(message.facts.displaces, subject))
    must_move |= any(each.practitioner in intent.refused_practitioners for each in subject)
    if (
        intent.corrects
        or must_move
        or (not message.names_care and (message.goal is not Goal.BOOK or _is_relative(message)))
    ):
        return [move]
    if message.names_care:
        return []
    return [AskWhich("move_or_add", (move, Start(Goal.BOOK, _like_the_subject(message))))]


def _added_to_the_subject(message: Message) -> list[Command]:
    """ "Je peux ajouter une LED ?" joins that visit if it can, and is otherwise for that day."""
    intent, facts = message.intent, message.facts
    apart = (
        intent.wish
        or intent.doubt
        or intent.relation
        or intent.person
        or message.goal not in (None, Goal.BOOK)
    )
    if len(message.subject) != 1 or not ((intent.adds or intent.beside) and intent.treatments) or apart:
        return []
    (booked,) = message.subject
    together = rules.listed_order(facts.table, booked.treatments + intent.treatments, facts.clinic.policy)
    if together and facts.clinic.policy.swaps:
        return [Start(Goal.MOVE, (SetCare(together),), message.subject)]
    if set(intent.treatments) & set(booked.treatments):
        return []
    if intent.beside and not together:  # back to back is one visit, which is for reception to allow
        return [Start(Goal.MOVE, (SetCare(booked.treatments + intent.treatments),), message.subject)]
    that_day = SetTime(Wish.of(_day_of(booked)))
    return [Start(Goal.BOOK, (that_day, *details(message, Goal.BOOK)))]


def _put_back(message: Message) -> list[Command]:
    """Just after cancelling their only appointment, a patient who asks to move it wants it again."""
    facts, gone = message.facts, next(iter(message.dialogue.cancelled), None)
    recent = gone and gone.start > facts.now and message.dialogue.silence(facts.now) < PAUSE
    if (
        not gone
        or not recent
        or message.goal is not Goal.MOVE
        or facts.upcoming
        or message.intent.appointment
    ):
        return []
    as_before = (SetPerson(gone.name, sure=bool(gone.name)), SetCare(gone.treatments))
    when = () if message.names_time else (SetTime(Wish.of(When(_day_of(gone), at=gone.start.time()))),)
    return [Start(Goal.BOOK, (*as_before, *when, *details(message, Goal.BOOK)))]


def _counts_from_another(message: Message) -> bool:
    whens = message.intent.wish.options
    return any(when.later_by is not None or (when.day and when.day.from_anchor) for when in whens)


def _is_relative(message: Message) -> bool:
    """ "Une heure plus tard", "le lendemain", or an hour with no day."""
    whens = message.intent.wish.options
    return (
        _counts_from_another(message)
        or (bool(whens) and not any(when.names_days for when in whens))
        or message.intent.shift is not None
    )


def _renamed(message: Message, changes: bool) -> SetPerson | None:
    intent, said = message.intent, person(message, Goal.BOOK, None)
    if (
        not said
        or len({each.name for each in message.subject}) > 1
        or ((changes or message.goal) and not intent.corrects)
    ):
        return None
    written, relatives = message.subject[0].name, message.facts.contact.relatives()
    if said.name and (same_name(said.name, written) or known_as(said.name, [written]) == written):
        return None
    is_relatives = bool(known_as(written, relatives))
    if not said.name:  # "en fait c'est pour ma fille"
        other = is_relatives if said.relation is Relation.SELF else not is_relatives
        return replace(said, renames=True) if intent.corrects and other and not changes else None
    just_booked = message.dialogue.subject and not message.dialogue.subject.reminded
    return replace(said, renames=True) if intent.corrects or (just_booked and not is_relatives) else None


def _addition(message: Message, request: Request) -> list[Command]:
    """ "Et aussi un drainage" joins the visit if the clinic does them together, or else waits."""
    intent, facts = message.intent, message.facts
    agrees = message.asked is Ask.READ_BACK and {Act.CONFIRM, Act.BOOK} <= intent.acts
    new = set(intent.treatments) - set(request.treatments)
    for_another = intent.adds and (message.says(Act.OTHER_PERSON) or intent.relation is Relation.SELF)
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
    given = details(_unasked(message), Goal.BOOK)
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
    intent, now = message.intent, message.facts.now
    if not any(describes(intent.appointment, each.start, now) for each in request.timing.discussed):
        return not message.facts.upcoming and not intent.already_booked
    # Until a slot is chosen, "mon rendez-vous" can only be one that they already have.
    means_another = intent.already_booked and not request.slot
    changes = message.names_time or message.names_care or message.names_practitioner
    return not message.facts.upcoming or (changes and not means_another)
