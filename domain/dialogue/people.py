"""The steps that settle who a request is for. History, intervals and limits are that one person's."""

from domain.copying import replace
from domain.dialogue.commands import HandOver, SetPerson
from domain.dialogue.handing_over import hand_over
from domain.dialogue.requests import Move, Request, Who
from domain.dialogue.state import Ask
from domain.dialogue.turn import Turn
from domain.handoff import Reason
from domain.intent import Relation
from domain.people import Person, known_as, resembles, same_name

MOST_BUTTONS = 10
RECEPTION = HandOver(Reason.HUMAN)


def settle_person(turn: Turn, request: Request) -> None:
    """With nobody known on the contact there is no history to mistake, and the name can wait."""
    who, facts = request.who, turn.facts
    if who.sure:
        return
    if not who.name:
        people = _could_be(turn, who)
        if people[1:] or (people and not who.is_another and people[0] in facts.contact.relatives()):
            turn.say("ask.whose")
            turn.ask(Ask.WHO, [SetPerson(name, sure=True) for name in people[:MOST_BUTTONS]])
            return
        if not people:
            if who.is_another and facts.people:
                ask_name(turn, request)
            return
        who.name = people[0]
    _check_name(turn, request)


def _could_be(turn: Turn, who: Who) -> list[str]:
    contact, people = turn.facts.contact, turn.facts.people
    if who.is_another:
        return contact.relatives(who.relation) if who.relation is not Relation.OTHER else []
    if who.relation is Relation.SELF and contact.name:
        return [contact.name]
    own = [name for name in people if not known_as(name, contact.relatives())]
    return own if who.relation or len(own) == 1 else people


def _check_name(turn: Turn, request: Request) -> None:
    """A name that only resembles one on the sheet is asked about, never merged."""
    who, facts = request.who, turn.facts
    old = request.appointment.name if request.appointment else ""
    on_sheet = [name for name in facts.appointments.names if not same_name(name, old)]
    if who.is_another:  # "Martin" or "Hugo Martin" is not surely the Martin who is on the sheet
        known = known_as(who.name, facts.contact.relatives())
        known = known or next((name for name in on_sheet if same_name(name, who.name)), "")
    else:
        known = known_as(who.name, on_sheet)
    alike = [name for name in on_sheet if resembles(name, who.name) and name != facts.contact.name]
    if not known and alike:
        turn.say("ask.same_person", name=who.name, known=alike[0])
        turn.ask(Ask.SAME_PERSON, [SetPerson(name, sure=True) for name in (*alike, who.name)[-MOST_BUTTONS:]])
    elif not known and who.is_another and not who.name.split()[1:]:
        turn.say("ask.full_name", name=who.name)
        turn.ask(Ask.NAME)
    else:
        who.name, who.sure = known or who.name, True


def remember_person(turn: Turn, request: Request) -> None:
    """Once it is booked. A name picked from a shared phone says nothing of who is writing."""
    contact, who = turn.facts.contact, request.who
    renamed = request.appointment.name if isinstance(request, Move) and request.appointment else ""
    known = next((each for each in contact.people if same_name(each.name, renamed)), None)
    if who.relation and who.is_another:
        turn.learn(contact.knowing(Person(who.name, who.relation)))
    elif known and not who.relation:
        turn.learn(contact.knowing(replace(known, name=who.name), instead_of=renamed))
    elif who.relation or not (contact.people or turn.facts.people[1:]):
        turn.learn(contact.knowing(Person(who.name)) if who.name else contact)


def ask_name(turn: Turn, request: Request) -> None:
    if not request.name:
        turn.say("ask.name_of_another" if request.who.is_another else "ask.name", who=request.who)
        turn.ask(Ask.NAME)


def ask_phone(turn: Turn, key: str) -> None:
    if not turn.facts.contact.number:
        turn.say(key)
        turn.ask(Ask.PHONE, [RECEPTION])


def prove_number(turn: Turn, request: Request) -> None:
    """A number that was only typed could be anyone's."""
    contact = turn.facts.contact
    if contact.phone:
        return
    if contact.typed_phone and request.proof_asked:
        hand_over(turn, Reason.NOT_OWNER)
        return
    request.proof_asked = True
    turn.say("ask.phone_to_prove" if contact.typed_phone else "ask.phone_to_find")
    turn.ask(Ask.PHONE, [RECEPTION])
