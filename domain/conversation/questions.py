"""Answering from the table, `clinic.toml` and the grid. What they do not say goes to reception."""

from domain.clinic import Answer, Clinic
from domain.conversation.advance import ask_treatment
from domain.conversation.turn import Turn
from domain.handoff import Reason
from domain.intent import Intent, Topic
from domain.text import mentions
from domain.times.opening import usual_week
from domain.treatment import Treatment

_OF_A_TREATMENT = (Topic.PRICE, Topic.DURATION, Topic.PREPARATION)


def approved_answers(text: str, clinic: Clinic) -> list[Answer]:
    return [each for each in clinic.answers if any(mentions(text, keyword) for keyword in each.keywords)]


def answer(turn: Turn, intent: Intent, text: str) -> bool:
    """True if the question needs a treatment named first, and we have asked for it."""
    approved = approved_answers(text, turn.facts.clinic)
    for each in approved:
        turn.say("answer.approved", text=getattr(each, turn.state.language) or each.fr or each.en)
    topics = [topic for topic in dict.fromkeys(intent.topics) if topic is not Topic.OTHER]
    if approved and not (intent.treatments or intent.candidates):
        # "Le parking est payant ?" is not about a treatment's price.
        topics = [topic for topic in topics if topic not in _OF_A_TREATMENT]
    unanswered = not approved and (not topics or Topic.OTHER in intent.topics)
    subjects = _subjects(turn, intent)
    waiting = tuple(topic for topic in topics if topic in _OF_A_TREATMENT and not subjects)
    for topic in topics:
        if topic not in _OF_A_TREATMENT:
            unanswered |= not _about_the_clinic(turn, topic, intent)
            continue
        for treatment in subjects:
            unanswered |= not _about_a_treatment(turn, topic, treatment)
    turn.update(mentioned=intent.treatments or turn.state.mentioned, asking=())
    if unanswered or (waiting and intent.unknown_treatment):
        turn.leave_with_reception(Reason.QUESTION)
        return False
    turn.record("answered", "approved_answer" if approved else "clinic_facts", topics=topics)
    if waiting:
        turn.update(asking=waiting)
        ask_treatment(turn)
    return bool(waiting)


def _subjects(turn: Turn, intent: Intent) -> list[Treatment]:
    """The treatment named, else the one being booked, last spoken of, or coming up."""
    if intent.unknown_treatment and not intent.treatments:
        return []
    state, upcoming = turn.state, turn.facts.patient.upcoming
    codes = (
        intent.treatments
        or intent.candidates
        or (state.draft and (state.draft.treatments or state.draft.candidates))
        or state.mentioned
        or (upcoming[0].treatments if upcoming else ())
    )
    return [turn.facts.table[code] for code in codes if code in turn.facts.table]


def _about_a_treatment(turn: Turn, topic: Topic, treatment: Treatment) -> bool:
    if topic is Topic.PRICE and treatment.price:
        turn.say("answer.price", treatment=treatment)
    elif topic is Topic.DURATION and not treatment.fault:
        turn.say(
            "answer.duration_prepared" if treatment.preparation else "answer.duration", treatment=treatment
        )
    elif topic is Topic.PREPARATION and treatment.advice:
        turn.say("answer.advice", treatment=treatment)
    else:
        return False
    return True


def _about_the_clinic(turn: Turn, topic: Topic, intent: Intent) -> bool:
    facts = turn.facts
    if topic is Topic.HOURS:
        week = usual_week(facts.now.date(), facts.schedule, facts.clinic.identity)
        if week:
            turn.say("answer.hours", week=week)
        return bool(week)
    if topic is Topic.TREATMENTS:
        if not intent.unknown_treatment:
            codes = intent.treatments or intent.candidates or tuple(each.code for each in facts.table)
            turn.say("answer.treatments", treatments=codes)
        return not intent.unknown_treatment
    turn.say("answer.address" if topic is Topic.ADDRESS else "answer.phone")
    return True
