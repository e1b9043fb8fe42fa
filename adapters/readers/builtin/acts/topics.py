"""What a question is about."""

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from domain.intent import Topic

TOPICS = {
    Cue.PRICE: Topic.PRICE,
    Cue.DURATION: Topic.DURATION,
    Cue.PREPARATION: Topic.PREPARATION,
    Cue.DEPOSIT: Topic.DEPOSIT,
    Cue.ADDRESS: Topic.ADDRESS,
    Cue.HOURS: Topic.HOURS,
    Cue.PHONE: Topic.PHONE,
    Cue.TREATMENTS: Topic.TREATMENTS,
    Cue.PRACTITIONER: Topic.PRACTITIONER,
    Cue.ARRIVAL: Topic.ARRIVAL,
    Cue.LANGUAGE: Topic.LANGUAGE,
    Cue.PRACTICAL: Topic.OTHER,
}


def read_topics(message: Message, busy: bool) -> tuple[Topic, ...]:
    """`busy`: the message asks for something else, so a topic's word must stand in a question to count."""
    matches = sorted(message.all(*TOPICS), key=lambda match: match.start)
    asked = [match for match in matches if not busy or message.is_question(match.start)]
    if any(match.label is not Cue.PRACTICAL and message.is_question(match.start) for match in asked):
        asked = [match for match in asked if not message.within(match.places, Cue.WHAT_FOR)]
    # "Combien coûte le parking" is not answered by the price of a treatment.
    kept = [
        match
        for match in asked
        if match.label not in (Cue.PRICE, Cue.ADDRESS, Cue.TREATMENTS)
        or not message.within(message.clause(match.start), Cue.PRACTICAL)
    ]
    kept = [m for m in kept if m.label is Cue.DEPOSIT or not message.within(m.places, Cue.DEPOSIT)]
    kept = [m for m in kept if m.label is Cue.ARRIVAL or not message.within(m.places, Cue.ARRIVAL)]
    kept = [m for m in kept if m.label is not Cue.ARRIVAL or not message.within(m.places, Cue.LIST)]
    return tuple(dict.fromkeys(TOPICS[match.label] for match in kept))
