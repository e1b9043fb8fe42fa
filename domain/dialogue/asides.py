"""The commands of a patient that leave the agenda as it is."""

from domain.copying import replace
from domain.dialogue import commands as c
from domain.dialogue.displaced import cannot_keep
from domain.dialogue.events import Relayed, Reported, TookBack
from domain.dialogue.handing_over import hand_over
from domain.dialogue.people import RECEPTION
from domain.dialogue.requests import Goal
from domain.dialogue.state import Ask
from domain.dialogue.targets import show_appointments, was_cancelled
from domain.dialogue.turn import Turn
from domain.dialogue.waiting_list import strike_off
from domain.handoff import Reason
from domain.people import Person, known_as

MOST_MISSES = 2
_HINTED = (Ask.SLOT, Ask.READ_BACK, Ask.TIME, Ask.APPOINTMENT)
_MENU = (c.Start(Goal.BOOK), c.Start(Goal.LIST), RECEPTION)


def hear(command: c.Hear, turn: Turn) -> None:
    language = command.language or turn.dialogue.language
    turn.dialogue = replace(
        turn.dialogue, language=language, heard_at=turn.facts.now, introduced=True, misses=0, topics=()
    )
    if command.introduces:
        turn.say("introduction")


def introduce(command: c.Introduce, turn: Turn) -> None:
    contact = turn.facts.contact
    if command.name:
        contact = contact.knowing(
            Person(known_as(command.name, turn.facts.appointments.names) or command.name)
        )
    turn.learn(replace(contact, typed_phone=command.phone or contact.typed_phone))


def attend(command: c.Attend, turn: Turn) -> None:
    """Agree only to an appointment that the sheet still shows."""
    gone = [each for each in command.appointments if each not in turn.facts.upcoming]
    if turn.request and turn.request.appointment in command.appointments:
        turn.drop([turn.request], "patient_gave_up")
    if gone and was_cancelled(turn, gone[0]):
        turn.say("already_cancelled", appointment=gone[0])
    elif gone and turn.facts.readable:
        hand_over(turn, Reason.WITHDRAWN)
    elif displaced := next(filter(turn.facts.displaces, command.appointments), None):
        cannot_keep(turn, displaced)
    else:
        starts = [each.start for each in command.appointments]
        turn.record("attending", "typed_yes" if command.typed else "button", starts=starts)
        turn.say(
            "attending" if turn.before.asked is Ask.REMINDER else "kept", appointment=command.appointments[0]
        )


def show(_: c.ShowAppointments, turn: Turn) -> None:
    if turn.facts.readable and (turn.facts.upcoming or not (turn.request and turn.request.slot)):
        show_appointments(turn)


def report_late(command: c.ReportLate, turn: Turn) -> None:
    today = tuple(each for each in turn.facts.upcoming if each.start.date() == turn.facts.now.date())
    turn.record("late", "tell_reception")
    if command.asks:
        hand_over(turn, Reason.LATE)
        return
    turn.emit(Reported("late", today, command.said))
    turn.say("late")
    if displaced := next((each for each in today if each.displaced), None):
        cannot_keep(turn, displaced)


def report(command: c.Report, turn: Turn) -> None:
    turn.emit(Reported(command.about, tuple(turn.facts.upcoming), command.said))
    if command.about == "paid":
        turn.record("paid", "tell_reception")
        turn.say("deposit.paid")


def ask_which(command: c.AskWhich, turn: Turn) -> None:
    among = next((each.among for each in command.readings if each.among), ())
    turn.say(f"ask.{command.key}", appointment=among[0] if among else None)
    turn.ask(Ask.READING if command.readings[0].details else Ask.MENU, command.readings)


def remark(command: c.Remark, turn: Turn) -> None:
    if command.key:
        turn.say_once(command.key)
    if command.is_miss:
        turn.dialogue = replace(turn.dialogue, misses=turn.before.misses + 1)
    if command.then == "rest":
        turn.over = True
    elif command.then == "menu" and not turn.agenda and not turn.facts.with_reception:
        turn.say("menu")
        turn.ask(Ask.MENU, _MENU)


def misunderstood(command: c.Misunderstood, turn: Turn) -> None:
    if turn.before.misses + 1 >= MOST_MISSES:
        hand_over(turn, Reason.MISUNDERSTOOD)
        turn.say("if_urgent")
        return
    turn.record("asked", "not_understood")
    turn.say("not_understood")
    if (asked := turn.dialogue.asked) in _HINTED and turn.request:
        turn.say(f"hint.{asked}")
    # Triage can miss a wording, and then this is where it ends up.
    remark(c.Remark("if_urgent" if command.may_be_health else "", "menu", is_miss=True), turn)


def consent(command: c.Consent, turn: Turn) -> None:
    word = "stopped" if command.stopped else "started"
    turn.learn(replace(turn.facts.contact, stopped=command.stopped))
    turn.record(word, "consent")
    turn.drop(turn.agenda, word)
    strike_off(turn, turn.facts.waiting, word)
    displaced = any(each.displaced for each in turn.facts.upcoming)
    turn.say("absence.stopped" if command.stopped and displaced else word)


def to_reception(command: c.HandOver, turn: Turn) -> None:
    hand_over(turn, command.reason, despair=command.despair)
    if command.reason is Reason.EMERGENCY and not turn.before.introduced:
        turn.say("introduction_after")


def relay(command: c.Relay, turn: Turn) -> None:
    turn.emit(Relayed(command.needs_answer))


def take_back(command: c.TakeBack, turn: Turn) -> None:
    turn.facts = replace(turn.facts, handoff=None)
    turn.emit(TookBack(command.said))
    turn.say("taken_back")
