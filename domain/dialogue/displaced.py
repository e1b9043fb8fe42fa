"""Telling a patient that an appointment cannot take place, or that it can after all."""

from domain.appointments import Appointment
from domain.copying import replace
from domain.dialogue import commands as c
from domain.dialogue.events import Occasion, Promised, Released
from domain.dialogue.facts import Facts
from domain.dialogue.groups import aim_at, visits
from domain.dialogue.offering import promised
from domain.dialogue.requests import Book, Goal, Move, Waiver
from domain.dialogue.state import PAUSE, Ask, Subject
from domain.dialogue.turn import Turn
from domain.planning import offers, rules


def tell_of_absence(command: c.TellOfAbsence, turn: Turn) -> None:
    """One apology for them all, then a move for each in turn."""
    appointments, facts = command.appointments, turn.facts
    if turn.dialogue.silence(facts.now) >= PAUSE:
        turn.drop(turn.agenda, "left_unfinished")
    turn.drop([each for each in turn.agenda if each.appointment in appointments], "replaced")
    turn.say("absence.several" if appointments[1:] else "absence.one")
    for each in appointments:
        _name(turn, each)
    turn.dialogue = replace(turn.dialogue, heard_at=facts.now, subject=None)
    turn.occasion = Occasion("absence", appointments[0].due)
    _rearrange(turn, appointments)


def cannot_keep(turn: Turn, appointment: Appointment) -> None:
    """The patient means to leave it as it is, which is the one thing that cannot be."""
    turn.record("refused", "absent", start=appointment.start)
    turn.say("absence.cannot_keep", it=replace(appointment, displaced=True))
    turn.ask(Ask.MENU, [c.Start(goal, among=(appointment,)) for goal in (Goal.MOVE, Goal.CANCEL)])
    turn.dialogue = replace(turn.dialogue, subject=Subject((appointment,), turn.facts.now, reminded=True))


def _rearrange(turn: Turn, appointments: tuple[Appointment, ...]) -> None:
    whole = dict.fromkeys(_visit_of(each, turn.facts) for each in appointments)
    moves = [_move(visit, turn.new_id()) for visit in whole]
    if turn.facts.with_reception or turn.facts.pending:
        turn.say("absence.later")
        turn.agenda += moves
        turn.over = True
    else:
        turn.begin(moves[0])
        turn.agenda[1:1] = moves[1:]
        turn.explained = True


def tell_it_stands(command: c.TellItStands, turn: Turn) -> None:
    if about := [each for each in turn.agenda if each.appointment in command.appointments]:
        if turn.request in about:
            turn.emit(Released())
        turn.drop(about, "absence_undone")
    turn.say("absence.undone")
    for each in command.appointments:
        _name(turn, each)
    turn.over = True


def same_time(appointment: Appointment, facts: Facts) -> Promised:
    """Their own time, with a colleague or in another room, if that can be."""
    move = _move(_visit_of(appointment, facts), "")
    if rules.check_treatments(facts.table, move.treatments, facts.clinic.policy):
        return Promised(())
    search = facts.search(move)
    return promised(search, offers.placed(search, offers.same_time(search, move.appointments[0])))


def book_instead(turn: Turn, request: Move) -> None:
    """A step. By the time that the patient answers, there may be no entry left to move."""
    old, facts = request.appointment, turn.facts
    if not old or not old.displaced or old in facts.upcoming:
        return
    moved = any(each.treatments == old.treatments for each in facts.of(request).upcoming)
    if old.end <= facts.now or not moved or turn.occasion:
        known = not rules.check_treatments(facts.table, request.treatments, facts.clinic.policy)
        waiver = Waiver(rebooking=known)
        turn.agenda[0] = Book(
            request.id, request.who, request.care, waiver, timing=request.timing, in_place_of=old
        )


def _visit_of(appointment: Appointment, facts: Facts) -> tuple[Appointment, ...]:
    """A visit in several rooms moves as a whole."""
    return next((each for each in visits(facts.upcoming, facts) if appointment in each), (appointment,))


def _move(visit: tuple[Appointment, ...], id: str) -> Move:
    move = Move(id, queued=True, waiver=Waiver(late_change=True))
    aim_at(move, tuple(replace(each, displaced=True) for each in visit))
    return move


def _name(turn: Turn, appointment: Appointment) -> None:
    """No treatment is named in a message that we start: others may see the screen."""
    shared = appointment.name and (turn.facts.people[1:] or turn.facts.contact.relatives())
    turn.say("absence.item_for" if shared else "absence.item", it=appointment)
