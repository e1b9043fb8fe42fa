"""What the patient wants done about an appointment."""

from collections.abc import Sequence

from adapters.readers.builtin.acts.care import Care
from adapters.readers.builtin.acts.changes import about_two, read_change
from adapters.readers.builtin.acts.health import asks_permission
from adapters.readers.builtin.acts.topics import TOPICS
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.times.roles import Phrase, Role, of_role
from adapters.readers.builtin.times.terms import Kind
from domain.intent import Act, Awaiting

BRIEF = 5  # words; "peeling jeudi svp" needs no verb to be a request
_OTHER_BUSINESS = (Cue.INQUIRES, Cue.HUMAN, Cue.CLINICAL, Cue.PERMISSION, *TOPICS)
_LOOKING_BACK = (Cue.PAST, Cue.AFTERMATH, Cue.HELD, Cue.ASIDE)


def read_requests(
    message: Message, phrases: Sequence[Phrase], care: Care, awaiting: Awaiting | None
) -> frozenset[Act]:
    wanted = of_role(phrases, Role.WANTED)
    change = read_change(message, phrases, care, awaiting)
    acts = {change} if change else set()
    # Lateness that ends in a new time or a cancellation is only the reason for it.
    gives_it_up = change is Act.CANCEL and not message.has(Cue.ANOTHER) and not care.held
    if message.has(Cue.LATE) and not gives_it_up and not (change is Act.MOVE and wanted):
        acts.add(Act.LATE)
    if any(not change or message.is_question(match.start) for match in message.all(Cue.LIST)):
        acts.add(Act.LIST)
    books = _books_too(message, wanted, care, acts) if acts else _books(message, wanted, care, awaiting)
    return frozenset(acts | {Act.BOOK} if books else acts)


def _books_too(message: Message, wanted: list[Phrase], care: Care, acts: set[Act]) -> bool:
    if not about_two(message, care):
        return message.has(Cue.BOOK) and acts == {Act.LIST} and bool(care.asked and wanted)
    return message.has(Cue.BOOK) or (Act.CANCEL in acts and bool(wanted) and message.has(Cue.WANT))


def _books(message: Message, wanted: list[Phrase], care: Care, awaiting: Awaiting | None) -> bool:
    if message.has(Cue.BOOK):
        return True
    if message.has(Cue.KEEP, Cue.STOP) or Cue.CANCEL in message.voided:
        return False
    wants = any(_is_about_coming(message, match.start) for match in message.all(Cue.WANT))
    said = message.unexplained(message.everywhere, Cue.GREETING, Cue.THANKS, Cue.FILLER)
    brief = len(set(said) - message.timed) <= BRIEF
    inquires = any(brief or message.is_question(match.start) for match in message.all(*TOPICS))
    if inquires or message.has(Cue.INQUIRES, Cue.HUMAN, Cue.CLINICAL, Cue.CONDITION, Cue.SYMPTOM):
        # Beside a question, it takes a time asked for in a clause of its own.
        asked = [p for p in wanted if p.cue and p.names(Kind.DAY) and _is_about_coming(message, p.end - 1)]
        proposes = wants and bool(asked) and bool(care or message.has(Cue.VISIT, Cue.COMING, Cue.SUITS))
        orders = inquires and any(_is_an_order(phrase, message) for phrase in wanted)
        return (proposes or orders) and not message.has(Cue.HUMAN) and not asks_permission(message)
    if asks_permission(message) and not (wanted and care.asked):
        return False
    if awaiting:
        return wants and bool(care) and awaiting is not Awaiting.CONFIRMATION
    if Cue.BOOK in message.voided and not (wants and care.asked):
        return False
    names_it = bool(care) or (message.has(Cue.VISIT, Cue.SAME_AS_LAST) and not message.has(Cue.HELD))
    if wants:
        return names_it or bool(wanted)
    if wanted:
        recounts = message.has(*_LOOKING_BACK, Cue.UNDECIDED) and all(phrase.told for phrase in wanted)
        bare = brief and not all(phrase.told for phrase in wanted)
        return not recounts and (names_it or bare or message.has(Cue.SUITS))
    if care.asked and message.has(Cue.SAME_AS_LAST) and message.has(Cue.ADDS):
        return True
    return names_it and brief and not message.has(*_LOOKING_BACK, Cue.ASKS)


def _is_about_coming(message: Message, at: int) -> bool:
    return not message.within(message.clause(at), *_OTHER_BUSINESS)


def _is_an_order(phrase: Phrase, message: Message) -> bool:
    """A treatment and a time in a sentence that asks nothing else: "un peeling jeudi svp"."""
    sentence = message.sentence(phrase.end - 1)
    asks = message.is_question(phrase.start) and not message.within(sentence, Cue.WANT)
    asks = asks or bool(message.within(sentence, *TOPICS))
    return not asks and message.names_care(sentence)
