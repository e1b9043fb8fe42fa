"""What the learned reader may change in a reading. The tables at the end are all its authority.

It never says yes, never lowers an emergency, and gives no time, name or number.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from adapters.readers.builtin.acts.errands import for_reception
from adapters.readers.learned.reader import Opinion
from domain.clinic import Answer
from domain.intent import Act, Awaiting, Context, Courtesy, Doubt, Intent, Relation, Topic, Waiting

REQUESTS = frozenset({Act.BOOK, Act.MOVE, Act.CANCEL, Act.LIST})
_CLINICAL = frozenset({Act.URGENT, Act.MEDICAL})
_NOTHING_ASKED = frozenset({Act.CHAT, Act.DECLINE})

SURE, LIKELY, UNLIKELY = 0.8, 0.6, 0.15


class Bars(NamedTuple):
    """Probabilities, chosen on messages held out of training. N-grams are noisier, so theirs are higher."""

    urgent: float
    despair: float
    health: float  # where nothing else is asked
    health_beside: float  # beside a booking or a question
    health_as_excuse: float  # beside a move, a cancellation or lateness, where a cold needs no nurse
    request: float  # where none was read
    dispute: float  # the request that was read
    overrule: float
    yes: float  # below it, a yes is asked again


BARS = {
    "encoder": Bars(0.25, 0.5, 0.15, 0.4, 0.9, 0.6, 0.78, 0.9, 0.08),
    "ngrams": Bars(0.62, 0.85, 0.3, 0.8, 0.97, 0.7, 0.87, 0.95, 0.03),
}


@dataclass(frozen=True)
class Evidence:
    text: str
    opinion: Opinion
    context: Context
    reread: Callable[[frozenset[Act]], Intent]  # the grammar's reading, once told what is asked

    def __getitem__(self, label: str) -> float:
        return self.opinion.scores[label]

    @property
    def bars(self) -> Bars:
        return BARS[self.opinion.model]


def emergency(intent: Intent, seen: Evidence) -> Intent:
    if (
        Act.URGENT not in intent.acts
        and seen["urgent"] < seen.bars.urgent
        and seen["despair"] < seen.bars.despair
    ):
        return intent
    despair = seen["despair"] >= UNLIKELY
    return Intent(frozenset({Act.URGENT}), phone=intent.phone, language=intent.language, despair=despair)


def medical(intent: Intent, seen: Evidence) -> Intent:
    """Someone who "can hardly move" asks for no move, so a request counts only if both readers heard it."""
    asked = {act for act in intent.acts & {*REQUESTS, Act.LATE, Act.QUESTION} if seen[act] > UNLIKELY}
    if intent.already_booked or intent.appointment or intent.session_number:  # it says which one
        asked |= intent.acts & {Act.MOVE, Act.CANCEL}
    if asked - {Act.BOOK, Act.QUESTION} or _only_counts_days(intent, seen):
        bar = seen.bars.health_as_excuse
    elif asked or intent.name or Act.CONFIRM in intent.acts or seen.context.awaiting is Awaiting.TREATMENT:
        bar = seen.bars.health_beside
    else:
        bar = seen.bars.health
    if Act.MEDICAL in intent.acts or seen["health"] < bar:
        return intent
    kept = intent.acts - REQUESTS - {Act.CHAT, Act.CONFIRM} | asked
    return replace(intent, acts=kept | {Act.MEDICAL}, name="")


def _only_counts_days(intent: Intent, seen: Evidence) -> bool:
    """While a time is being settled, "et le lendemain ?" is not about a treatment's morning after."""
    counts = any(when.day and when.day.from_anchor for when in intent.wish.options)
    return counts and bool(seen.context.awaiting or seen.context.just_booked) and len(seen.text.split()) <= 6


def booking_beside_health(intent: Intent, seen: Evidence) -> Intent:
    """So that the card shows what is wanted too."""
    if intent.acts != {Act.MEDICAL} or seen["book"] < seen.bars.overrule or seen.context.awaiting:
        return intent
    told = seen.reread(frozenset({Act.BOOK}))
    return replace(told, acts=told.acts | {Act.MEDICAL}) if Act.URGENT not in told.acts else intent


def past_injury(intent: Intent, seen: Evidence) -> Intent:
    """Reception sees it either way. The patient is spared the alarm only if nothing is wrong now."""
    if Act.MEDICAL in intent.acts:
        return replace(intent, past_injury=intent.past_injury and seen["health"] < SURE)
    if Act.BOOK not in intent.acts or seen["past_injury"] < LIKELY:
        return intent
    return replace(intent, acts=intent.acts | {Act.MEDICAL}, past_injury=True)


def doubtful_yes(intent: Intent, seen: Evidence) -> Intent:
    if seen.context.awaiting is Awaiting.CONFIRMATION and seen["confirm"] < seen.bars.yes and not intent.wish:
        return replace(intent, acts=intent.acts - {Act.CONFIRM})
    return intent


def unheard_no(intent: Intent, seen: Evidence) -> Intent:
    if seen.context.awaiting is Awaiting.CONFIRMATION and not intent.acts and seen["decline"] >= LIKELY:
        return replace(intent, acts=frozenset({Act.DECLINE}))
    return intent


def kind_of_request(intent: Intent, seen: Evidence) -> Intent:
    """It fills a gap in the grammar's reading, and overrules it only when sure."""
    other, heard = _other_request(intent, seen), intent.acts & REQUESTS
    if not other or seen[other] < (seen.bars.overrule if heard else seen.bars.request):
        return intent
    if not heard and (seen["question"] > seen[other] or set(intent.topics) - {Topic.OTHER}):
        return intent
    told = seen.reread(frozenset({other}))
    if other not in told.acts:
        return intent
    if other is Act.MOVE and not told.appointment and told.wish.options[1:]:
        told = replace(told, doubt=Doubt.UNCLEAR)  # one of them may be the old time
    if told.topics == (Topic.OTHER,) and seen["question"] < UNLIKELY:
        return replace(told, acts=told.acts - {Act.QUESTION}, topics=())
    return told


def disagreement(intent: Intent, seen: Evidence) -> Intent:
    """The patient is asked which request was meant."""
    other, heard = _other_request(intent, seen), intent.acts & REQUESTS
    if not (other and heard) or seen[other] < seen.bars.dispute:
        return intent
    if other not in seen.reread(frozenset({other})).acts:
        return intent
    return Intent(unsure=(*sorted(heard), other), phone=intent.phone, language=intent.language)


def _other_request(intent: Intent, seen: Evidence) -> Act | None:
    """The likeliest request, if it finds every one that was read unlikely."""
    settled = intent.then or intent.keeps or intent.corrects or intent.asks_remaining or intent.unsure
    plain = intent.acts <= {*REQUESTS, *_NOTHING_ASKED, Act.QUESTION, Act.OTHER_PERSON}
    if (
        seen.context.awaiting
        or settled
        or not plain
        or any(seen[a] > UNLIKELY for a in intent.acts & REQUESTS)
    ):
        return None
    best = max(sorted(REQUESTS), key=seen.__getitem__)
    return None if best is Act.BOOK and (intent.already_booked or intent.appointment) else best


def waiting_list(intent: Intent, seen: Evidence) -> Intent:
    if intent.waiting or intent.then or intent.acts & {Act.CONFIRM, Act.MEDICAL, Act.STOP}:
        return intent
    if seen["wait"] < max([SURE if intent.wish else LIKELY, *(seen[act] for act in intent.acts & REQUESTS)]):
        return intent
    wished = seen.reread(frozenset({Act.BOOK}))
    return for_reception(replace(wished, acts=wished.acts - {Act.BOOK}, waiting=Waiting.JOIN))


def for_a_person(intent: Intent, seen: Evidence) -> Intent:
    """A request for a person, lateness, and a request made for someone else."""
    if intent.acts & {Act.CONFIRM, Act.MEDICAL}:
        return intent
    if intent.acts & REQUESTS and not intent.relation and seen["other_person"] >= SURE:
        return replace(intent, acts=intent.acts | {Act.OTHER_PERSON}, relation=Relation.OTHER)
    for act in (Act.HUMAN,) if seen.context.awaiting else (Act.HUMAN, Act.LATE):
        idle = intent.acts <= {Act.DECLINE}
        if act not in intent.acts and seen[act] >= (LIKELY if idle else SURE):
            return replace(intent, acts=intent.acts - _NOTHING_ASKED | {act})
    return intent


def question(intent: Intent, seen: Evidence) -> Intent:
    """To the grammar, "je peux venir avec mon chien ?" is a booking."""
    misheard = intent.acts & {*REQUESTS, Act.OTHER_PERSON, Act.LATE}
    if seen["question"] < (seen.bars.overrule if misheard or seen.context.awaiting else LIKELY):
        return intent
    if intent.courtesy is Courtesy.THANKS and seen.context.just_booked and "?" not in seen.text:
        return intent
    besides = intent.acts - misheard - _NOTHING_ASKED - {Act.QUESTION}
    if besides or intent.asks_remaining or any(seen[act] > UNLIKELY for act in misheard):
        return intent
    replies = intent.name or (seen.context.awaiting and (intent.treatments or intent.ordinal))
    if replies or (intent.wish and not seen.opinion.answers):
        return intent
    intent = replace(seen.reread(frozenset()), relation=None, person="", then=None) if misheard else intent
    return replace(intent, acts=frozenset({Act.QUESTION}), topics=intent.topics or (Topic.OTHER,))


def approved_answer(intent: Intent, seen: Evidence) -> Intent:
    """ "Parking" alone is a question too. "Où laisser ma voiture ?" does not also ask for the address."""
    answers = seen.opinion.answers
    if Act.QUESTION not in intent.acts:
        answers = tuple(each for each in answers if each.has_keyword(seen.text) and intent.acts <= {Act.CHAT})
    answers = tuple(each for each in answers if each.has_keyword(seen.text) or _same_care(each, seen))
    if not answers or intent.acts & _CLINICAL:
        return intent
    by_keyword = any(each.has_keyword(seen.text) for each in answers)
    several = by_keyword or intent.treatments or seen.text.count("?") > 1
    return replace(intent, answers=answers, topics=intent.topics if several else ())


def _same_care(answer: Answer, seen: Evidence) -> bool:
    """To the encoder, a question on botox is much like the same one on a peel."""
    named_in = seen.context.table.named_in
    about = {each for question in answer.questions for each in named_in(question)}
    return not about or about >= set(named_in(seen.text)) > set()


Rule = Callable[[Intent, Evidence], Intent]
TRIAGE: tuple[Rule, ...] = (emergency, medical)
WHILE_RELAYING = (*TRIAGE, approved_answer)
_CAUTIONS = (*TRIAGE, booking_beside_health, past_injury, doubtful_yes)
BESIDE_THE_MODEL = (*_CAUTIONS, disagreement, approved_answer)
BESIDE_THE_GRAMMAR = (
    *_CAUTIONS,
    *(unheard_no, waiting_list, kind_of_request, for_a_person, question),
    *(disagreement, approved_answer),
)


def weigh(intent: Intent, seen: Evidence, rules: tuple[Rule, ...]) -> tuple[Intent, list[str]]:
    """The reading once the rules have run, and the names of those that changed it."""
    applied: list[str] = []
    for rule in rules:
        if (changed := rule(intent, seen)) != intent:
            intent, applied = changed, [*applied, rule.__name__]
        if Act.URGENT in intent.acts:
            break
    return intent, applied
