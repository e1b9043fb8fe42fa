"""Second thoughts: what a message changes of the appointment just booked, reminded of or cancelled."""

from domain.appointments import Appointment
from domain.copying import replace
from domain.dialogue.commands import (
    AskWhich,
    Command,
    Describe,
    Given,
    SetCare,
    SetPerson,
    SetTime,
    Start,
)
from domain.dialogue.interpret.details import details, person
from domain.dialogue.interpret.message import Message
from domain.dialogue.requests import Goal
from domain.dialogue.state import PAUSE
from domain.intent import Act, Relation
from domain.people import known_as, same_name
from domain.planning import rules
from domain.slot import Slot
from domain.wish import Day, When, Wish


def about_the_subject(message: Message) -> list[Command]:
    return (
        _only_part(message)
        or _second_thought(message)
        or _added_to_the_subject(message)
        or _put_back(message)
    )


def may_mean_someone_elses(message: Message) -> bool:
    """On a family's phone, "mon rendez-vous" or "celui de Léa" need not be the one just booked."""
    intent, subject = message.intent, message.dialogue.subject
    if not subject or subject.reminded or message.goal not in (Goal.MOVE, Goal.CANCEL):
        return False
    names = [each.name for each in message.subject]
    others = any(each.name and not known_as(each.name, names) for each in message.facts.upcoming)
    a_relatives = any(known_as(name, message.facts.contact.relatives()) for name in names)
    return others and bool(intent.relation or intent.person or (a_relatives and intent.already_booked))


def _only_part(message: Message) -> list[Command]:
    """ "Finalement juste le drainage" cancels the rest of the visit."""
    intent, booked = message.intent, {code for each in message.subject for code in each.treatments}
    named = set(intent.treatments)
    if not (intent.corrects and named and named < booked) or message.names_time or message.says(Act.CANCEL):
        return []
    dropped = tuple(each for each in message.subject if named.isdisjoint(each.treatments))
    if not dropped:
        return [Start(Goal.MOVE, (SetCare(intent.treatments),), message.subject)]
    when = Wish() if dropped[1:] else Wish.of(day_of(dropped[0]))
    return [Start(Goal.CANCEL, (Describe(when, tuple(sorted(booked - named)), bool(dropped[1:])),))]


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
    if not changes or message.for_someone_else:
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
    return [AskWhich("move_or_add", (move, Start(Goal.BOOK, like_the_subject(message))))]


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
    that_day = SetTime(Wish.of(day_of(booked)))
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
    when = () if message.names_time else (SetTime(Wish.of(When(day_of(gone), at=gone.start.time()))),)
    return [Start(Goal.BOOK, (*as_before, *when, *details(message, Goal.BOOK)))]


def like_the_subject(message: Message) -> tuple[Given, ...]:
    """ "Et un autre jeudi" is the same treatment again."""
    given, unsaid = details(message, Goal.BOOK), not (message.names_care or message.intent.unknown_treatment)
    again = message.intent.same_as_last and message.says(Act.OTHER_PERSON)
    if not message.subject or not (unsaid or again):
        return given
    return (
        *(each for each in given if not isinstance(each, SetCare)),
        SetCare(message.subject[0].treatments),
    )


def _is_relative(message: Message) -> bool:
    """ "Une heure plus tard", "le lendemain", or an hour with no day."""
    whens = message.intent.wish.options
    return (
        counts_from_another(message)
        or (bool(whens) and not any(when.names_days for when in whens))
        or message.intent.shift is not None
    )


def counts_from_another(message: Message) -> bool:
    whens = message.intent.wish.options
    return any(when.later_by is not None or (when.day and when.day.from_anchor) for when in whens)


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


def day_of(appointment: Appointment | Slot) -> Day:
    return Day(day=appointment.start.day, month=appointment.start.month, year=appointment.start.year)
