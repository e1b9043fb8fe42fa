"""Answering from the table, `clinic.toml` and the grid. What they do not say goes to reception."""

from domain.appointments import Appointment
from domain.copying import replace
from domain.dialogue.commands import Recap, Reply
from domain.dialogue.deposits import say_deposit
from domain.dialogue.handing_over import leave_with_reception
from domain.dialogue.state import Ask
from domain.dialogue.steps import ask_treatment
from domain.dialogue.targets import show_appointments
from domain.dialogue.turn import Turn
from domain.handoff import Reason
from domain.intent import Topic
from domain.planning.resources import Resources
from domain.times.opening import usual_week
from domain.treatment import Treatment

_OF_A_TREATMENT = (Topic.PRICE, Topic.DURATION, Topic.PREPARATION, Topic.DEPOSIT)


def reply(asked: Reply, turn: Turn) -> None:
    for each in asked.approved:
        turn.say("answer.approved", answer=each)
    topics = [topic for topic in dict.fromkeys(asked.topics) if topic is not Topic.OTHER]
    if asked.approved and not (asked.treatments or asked.candidates or asked.apart):
        # "Le parking est payant ?" is not about a treatment's price.
        topics = [topic for topic in topics if topic not in _OF_A_TREATMENT]
    subjects = _subjects(asked, turn)
    if asked.approved and not any(each.advice for each in subjects):
        topics = [topic for topic in topics if topic is not Topic.PREPARATION]  # it says what to bring
    answered = [_answer(turn, topic, asked, subjects) for topic in topics]
    waiting = tuple(topic for topic in topics if topic in _OF_A_TREATMENT and not subjects)
    told = tuple(topic for topic in topics if topic in _OF_A_TREATMENT)
    mentioned = asked.treatments or turn.dialogue.mentioned
    turn.dialogue = replace(turn.dialogue, mentioned=mentioned, topics=told)
    if turn.dialogue.asked is Ask.TOPIC:
        turn.expect(None)
    open_ended = not asked.approved and (not topics or Topic.OTHER in asked.topics)
    if open_ended or not all(answered) or (waiting and asked.unknown_treatment):
        if not turn.facts.with_reception:
            leave_with_reception(turn, Reason.QUESTION)
        return
    turn.record("answered", "approved_answer" if asked.approved else "clinic_facts", topics=topics)
    if waiting:
        ask_treatment(turn, (), lambda code: Reply(waiting, (code,)), waiting)


def recap(_: Recap, turn: Turn) -> None:
    """Once only: a second question that we cannot place goes to reception."""
    if turn.before.topics == (Topic.OTHER,):
        reply(Reply(), turn)
        return
    turn.dialogue = replace(turn.dialogue, topics=(Topic.OTHER,))
    turn.record("answered", "recap")
    if turn.request:  # the steps then show its offers, plan or read-back again
        turn.say("recap.under_way")
        turn.way_out = Reply()
    else:
        show_appointments(turn, names=True)
        turn.say("recap.held")
        turn.ask(Ask.MENU, [Reply()])


def _subjects(asked: Reply, turn: Turn) -> list[Treatment]:
    """The treatment named, else the one being booked, last spoken of, or coming up."""
    if asked.unknown_treatment and not asked.treatments:
        return []
    request, facts = turn.request, turn.facts
    coming = (*turn.dialogue.in_view(facts.now), *facts.upcoming)
    codes = (
        asked.treatments
        or asked.candidates
        or (request and (request.treatments or request.care.candidates))
        or turn.dialogue.mentioned
        or (coming[0].treatments if coming else ())
    )
    return [facts.table[code] for code in codes if code in facts.table]


def _answer(turn: Turn, topic: Topic, asked: Reply, subjects: list[Treatment]) -> bool:
    """False if we do not know."""
    if topic in _OF_A_TREATMENT:
        return all([_about_a_treatment(turn, topic, treatment) for treatment in subjects])  # noqa: C419
    if topic is Topic.PRACTITIONER:
        return _with_whom(turn, asked, subjects)
    if topic is Topic.ARRIVAL:
        return _when_to_arrive(turn, asked, subjects)
    return _about_the_clinic(turn, topic, asked)


def _about_a_treatment(turn: Turn, topic: Topic, treatment: Treatment) -> bool:
    if topic is Topic.PRICE and treatment.price:
        turn.say(
            "answer.price_each" if turn.request and turn.request.course else "answer.price",
            treatment=treatment,
        )
    elif topic is Topic.DURATION and not treatment.fault:
        turn.say(
            "answer.duration_prepared" if treatment.preparation else "answer.duration", treatment=treatment
        )
    elif topic is Topic.PREPARATION and treatment.advice:
        turn.say("answer.advice", treatment=treatment)
    elif topic is Topic.DEPOSIT and treatment.deposit:
        say_deposit(turn, [treatment])
    elif topic is Topic.DEPOSIT and any(each.deposit for each in turn.facts.table):
        turn.say("deposit.none", treatment=treatment)
    else:
        return False
    return True


def _own(turn: Turn, asked: Reply) -> list[Appointment]:
    """The appointments that a question may be about. During a request, it is about that request."""
    named, facts = {*asked.treatments, *asked.candidates}, turn.facts
    upcoming = facts.upcoming if facts.readable and not turn.request else []
    return [each for each in upcoming if not named or named & set(each.treatments)]


def _with_whom(turn: Turn, asked: Reply, subjects: list[Treatment]) -> bool:
    if own := _own(turn, asked):
        if not any(each.displaced for each in own):
            turn.say("list.heading" if own[1:] else "list.heading_one")
        for appointment in own:
            turn.say(
                "absence.listed" if appointment.displaced else "answer.appointment", appointment=appointment
            )
        return any(each.practitioner for each in own)
    if turn.request and turn.request.placement and turn.request.placement.practitioner:
        return True  # the read-back that follows says it
    resources = Resources.of(turn.facts.schedule)
    able = [(each, resources.demand((each.code,)).practitioners) for each in subjects]
    for treatment, names in able:
        if names:
            turn.say("answer.practitioners_of", treatment=treatment, names=names)
    if not subjects and resources.practitioners:
        turn.say("answer.practitioners", names=resources.practitioners)
    return bool(resources.practitioners) and all(names for _, names in able)


def _when_to_arrive(turn: Turn, asked: Reply, subjects: list[Treatment]) -> bool:
    if turn.request and turn.request.slot:
        return True  # the read-back that follows says it
    own = _own(turn, asked)
    for appointment in own:
        turn.say("absence.listed" if appointment.displaced else "answer.appointment", appointment=appointment)
    sound = [] if own else [each for each in subjects if not each.fault]
    for treatment in sound:
        turn.say("answer.arrive_early" if treatment.preparation else "answer.arrive", treatment=treatment)
    return bool(own or sound)


def _about_the_clinic(turn: Turn, topic: Topic, asked: Reply) -> bool:
    facts = turn.facts
    if topic is Topic.HOURS:
        week = usual_week(facts.now.date(), facts.schedule, facts.clinic.identity)
        if week:
            turn.say("answer.hours", week=week)
        return bool(week)
    if topic is Topic.TREATMENTS:
        if not asked.unknown_treatment:
            codes = asked.treatments or asked.candidates or tuple(each.code for each in facts.table)
            turn.say("answer.treatments", treatments=codes)
        return not asked.unknown_treatment
    turn.say(f"answer.{topic}")
    return True
