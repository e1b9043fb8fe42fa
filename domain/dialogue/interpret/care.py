"""Which treatment is meant, and whether what is said of it holds a booking up."""

from domain.copying import replace
from domain.dialogue.interpret.message import Message
from domain.dialogue.state import Ask
from domain.intent import Act, Courtesy, Hint, Intent, Topic
from domain.planning.resources import Resources
from domain.text import words
from domain.treatment import without_title


def rehabilitation(message: Message) -> Intent:
    """An old injury is what physiotherapy is for, so it holds up no booking. Reception is still told."""
    intent = message.intent
    allowed = message.facts.clinic.policy.rehabilitation and not message.facts.with_reception
    expected = allowed and intent.past_injury and (intent.prescribed or _advised(message))
    return replace(intent, acts=intent.acts - {Act.MEDICAL}) if expected else intent


def the_same_again(message: Message) -> Intent:
    """Of what we have just proposed, "la même chose vers 10 h" is not the last visit's treatment."""
    intent, request = message.intent, message.request
    if not (intent.same_as_last and request and request.treatments and message.names_time) or intent.adds:
        return intent
    return intent if message.says(Act.OTHER_PERSON) else replace(intent, same_as_last=False)


def the_other_one(message: Message) -> Intent:
    """Asked which laser, "pas le maillot" chooses among the rest."""
    intent, request = message.intent, message.request
    if not (request and message.asked is Ask.TREATMENT and intent.replaces) or message.names_care:
        return intent
    left = tuple(code for code in request.care.candidates if code not in intent.replaces)
    if not left or left == request.care.candidates:
        return intent
    chosen = replace(intent, candidates=left) if left[1:] else replace(intent, treatments=left)
    return replace(chosen, acts=intent.acts - {Act.DECLINE}, unknown_treatment=False)


def advised_by(message: Message) -> Intent:
    """ "Thomas m'a conseillé du laser" is the laser that Thomas does."""
    intent = message.intent
    if not intent.candidates[1:] or intent.treatments or message.names_practitioner:
        return intent
    if len(theirs := _advised(message)) == 1:
        return replace(intent, treatments=theirs, candidates=())
    return replace(intent, candidates=theirs) if theirs else intent


def _advised(message: Message) -> tuple[str, ...]:
    """Of the treatments named, those done by the practitioner who is said to have advised one."""
    codes = message.intent.treatments or message.intent.candidates
    if not (codes and message.hints(Hint.ADVISED)):
        return ()
    resources, said = Resources.of(message.facts.schedule), set(words(message.heard.text))
    named = [name for name in resources.practitioners if said.intersection(without_title(name))]
    return resources.done_by(named, codes) if named else ()


def only_a_prescription(message: Message) -> Intent:
    """ "J'ai une ordonnance" asks nothing of reception."""
    intent = message.intent
    errand = intent.waiting or intent.asks_remaining or intent.deposit_paid or intent.answers
    tells = intent.acts == {Act.QUESTION} and intent.topics == (Topic.OTHER,) and not errand
    if not (tells and message.hints(Hint.HAS_PRESCRIPTION)) or "?" in message.heard.text:
        return intent
    acts = frozenset({Act.CHAT if message.request or message.subject else Act.BOOK})
    return replace(intent, acts=acts, topics=(), courtesy=Courtesy.GREETING)
