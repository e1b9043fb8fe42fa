"""What a question is about."""

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from domain.clinic import Answer
from domain.intent import Asked, Topic

_SHORT = 8  # words; a longer question may ask what its keyword does not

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
    Cue.CLINIC: Topic.CLINIC,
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
        or not message.within(_up_to_and(match.start, message), Cue.PRACTICAL)
    ]
    kept = [m for m in kept if m.label is Cue.DEPOSIT or not message.within(m.places, Cue.DEPOSIT)]
    kept = [m for m in kept if m.label is Cue.ARRIVAL or not message.within(m.places, Cue.ARRIVAL)]
    kept = [m for m in kept if m.label is not Cue.ARRIVAL or not message.within(m.places, Cue.LIST)]
    return tuple(dict.fromkeys(TOPICS[match.label] for match in kept))


def _up_to_and(at: int, message: Message) -> range:
    """Its clause, as far as an "et" on either side."""
    clause, joiner = message.clause(at), message.words.joiners[0]
    joints = [each for each in clause if message.tokens[each].word == joiner]
    return range(
        max((each + 1 for each in joints if each < at), default=clause.start),
        min((each for each in joints if each > at), default=clause.stop),
    )


def read_questions(message: Message, answers: tuple[Answer, ...]) -> tuple[Asked, ...]:
    """The practical questions of a message that asks several things."""
    if not answers or not ("?" in message.text or message.has(Cue.INQUIRES)):
        return ()
    asking = [s for s in message.sentences if message.is_question(s.start) or message.within(s, Cue.INQUIRES)]
    joined = any(message.tokens[at].word == message.words.joiners[0] for each in asking for at in each)
    if not (asking[1:] or joined):
        return ()
    found = []
    for part in filter(None, dict.fromkeys(_up_to_and(at, message) for each in asking[:4] for at in each)):
        span, practical = message.span(part), message.within(part, Cue.PRACTICAL)
        named = [each for each in answers if each.has_keyword(message.text[span.start : span.stop])]
        if len(named) == 1 and len(part) <= _SHORT:
            found.append(Asked(answer=named[0]))
        elif practical:
            found.append(Asked(word=message.typed(practical[0].end - 1)))
    return tuple(dict.fromkeys(found))
