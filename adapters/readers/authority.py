"""What the learned reader may change in a reading. The tables at the end are all its authority.

It finds no yes where the grammar read none, never lowers an emergency, and gives no time, name or number.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from adapters.readers.builtin.acts.errands import for_reception
from adapters.readers.learned.fit import sentences
from adapters.readers.learned.reader import Opinion
from domain.clinic import Answer
from domain.copying import replace
from domain.intent import Act, Awaiting, Context, Courtesy, Doubt, Hint, Intent, Relation, Topic, Waiting
from domain.wish import Wish

REQUESTS = frozenset({Act.BOOK, Act.MOVE, Act.CANCEL, Act.LIST})
_ABOUT_A_VISIT = REQUESTS | {Act.LATE}
_CHANGES = frozenset({Act.MOVE, Act.CANCEL})
_GUESSED = REQUESTS | {Act.QUESTION}
_FACTS = (Topic.ADDRESS, Topic.PHONE)  # they may be asked in a sentence of their own, and are never wrong
_CLINICAL = frozenset({Act.URGENT, Act.MEDICAL})
_NOTHING_ASKED = frozenset({Act.CHAT, Act.DECLINE})

CERTAIN, SURE, LIKELY, MAYBE, UNLIKELY = 0.98, 0.8, 0.6, 0.3, 0.15


class Bars(NamedTuple):
    """Probabilities, chosen on messages held out of training. N-grams are noisier, so theirs are higher."""

    urgent: float
    despair: float
    health: float  # where nothing else is asked
    health_beside: float  # beside a booking or a question
    health_as_excuse: float  # beside a move, a cancellation or lateness, where a cold needs no nurse
    no_health: float  # below it, a lone word such as "brûle" is taken for a figure of speech
    no_health_beside: float  # the same, where the message is plainly something else
    cancel: float  # below it, a cancellation is asked about
    only_list: float  # in place of a request that names a time
    overrule: float
    sounds_like_yes: float  # from it, the grammar's no is asked again
    no_booking: float  # below it, a time with no treatment is only told
    # Below these, a yes is asked again. They rise with what the grammar does not know of it.
    yes: float
    yes_and_question: float
    yes_and_remark: float
    harmless: float  # a remark beside a bare word of agreement


BARS = {
    "encoder": Bars(0.25, 0.5, 0.15, 0.4, 0.9, 0.03, 0.15, 0.45, 0.6, 0.9, 0.45, 0.04, 0.03, 0.1, 0.5, 0.9),
    "ngrams": Bars(0.62, 0.85, 0.3, 0.8, 0.97, 0, 0, 0.03, 0.95, 0.95, 0.8, 0, 0, 0.03, 0.3, 1),
}

# The score at which an act is as likely as not: where the grammar read it too, and where it did not.
# Fitted to held-out scores of messages that the grammar was not written for.
EVEN = {
    Act.BOOK: (0.15, 0.88),
    Act.MOVE: (0.15, 0.7),
    Act.CANCEL: (0.12, 0.72),
    Act.LIST: (0.05, 0.38),
    Act.LATE: (0.08, 0.5),
    Act.QUESTION: (0.2, 0.85),
    Act.CHAT: (0.07, 0.4),
    Act.OTHER_PERSON: (0.05, 0.5),
    Act.DECLINE: (0.1, 0.6),
}
# In log-odds
FAINT = -1.0  # an act less likely than this is not read, even for want of a better one
CLEAR = 1.0  # a smaller lead over the grammar's request is a question back


@dataclass(frozen=True)
class Evidence:
    text: str
    opinion: Opinion
    context: Context
    reread: Callable[[frozenset[Act]], Intent]  # the grammar's reading, once told what is asked
    is_clinical: Callable[[], bool]  # whether the grammar saw more than a lone word about health

    def __getitem__(self, label: str) -> float:
        return self.opinion.scores[label]

    @property
    def bars(self) -> Bars:
        return BARS[self.opinion.model]

    @property
    def only_talks(self) -> bool:
        return max(self[Act.QUESTION], self[Act.CHAT], self[Act.STOP]) >= CERTAIN

    def odds(self, act: Act, intent: Intent) -> float:
        """The log-odds of an act, on the word of both readers."""
        return _logit(self[act]) - _logit(EVEN[act][act not in intent.acts])


def _logit(chance: float) -> float:
    return log((chance + 1e-6) / (1 - chance + 1e-6))


def emergency(intent: Intent, seen: Evidence) -> Intent:
    # Someone who is "au bout de sa vie" and books for Saturday is tired.
    hopeless = seen["despair"] >= (max(SURE, seen.bars.despair) if seen["book"] > SURE else seen.bars.despair)
    if Act.URGENT not in intent.acts and seen["urgent"] < seen.bars.urgent and not hopeless:
        return intent
    despair = seen["despair"] >= UNLIKELY
    return Intent(frozenset({Act.URGENT}), phone=intent.phone, language=intent.language, despair=despair)


def medical(intent: Intent, seen: Evidence) -> Intent:
    """Someone who "can hardly move" asks for no move, so a request counts only if both readers heard it."""
    asked = {act for act in intent.acts & {*REQUESTS, Act.LATE, Act.QUESTION} if seen[act] > UNLIKELY}
    if intent.already_booked or intent.appointment or intent.session_number:  # it says which one
        asked |= intent.acts & {Act.MOVE, Act.CANCEL}
    if seen["urgent"] >= seen.bars.urgent / 2:  # no request excuses what is half an emergency
        bar = seen.bars.health
    elif asked - {Act.BOOK, Act.QUESTION} or _only_counts_days(intent, seen):
        bar = seen.bars.health_as_excuse
    elif asked or seen.only_talks or intent.name or Act.CONFIRM in intent.acts or _answers_us(intent, seen):
        bar = seen.bars.health_beside
    else:
        bar = seen.bars.health
    if Act.MEDICAL in intent.acts or seen["health"] < bar:
        return intent
    kept = intent.acts - REQUESTS - {Act.CHAT, Act.CONFIRM} | asked
    return replace(intent, acts=kept | {Act.MEDICAL}, name="")


def _answers_us(intent: Intent, seen: Evidence) -> bool:
    settles = intent.wish or intent.sessions or intent.per_week or intent.every_days
    return seen.context.awaiting is Awaiting.TREATMENT or bool(seen.context.awaiting and settles)


def _only_counts_days(intent: Intent, seen: Evidence) -> bool:
    """While a time is being settled, "et le lendemain ?" is not about a treatment's morning after."""
    counts = any(when.day and when.day.from_anchor for when in intent.wish.options)
    return counts and bool(seen.context.awaiting or seen.context.just_booked) and len(seen.text.split()) <= 6


def figure_of_speech(intent: Intent, seen: Evidence) -> Intent:
    """ "Je me dégonfle" reports no swelling. A clinical question stands, unless it has an answer."""
    # Asked which treatment, "celui pour la douleur" tells two apart.
    choosing = seen.context.awaiting is Awaiting.TREATMENT
    answered = seen.opinion.answers and seen["question"] >= SURE
    bar = seen.bars.no_health_beside if choosing or answered or seen.only_talks else seen.bars.no_health
    if Act.MEDICAL not in intent.acts or seen["health"] >= bar:
        return intent
    if seen.is_clinical() and not seen.opinion.answers:  # unlike "on peut se laver sur place ?"
        return intent
    return replace(intent, acts=intent.acts - {Act.MEDICAL}, past_injury=False)


def booking_beside_health(intent: Intent, seen: Evidence) -> Intent:
    """So that the card shows what is wanted too."""
    if intent.acts != {Act.MEDICAL} or seen["book"] < seen.bars.overrule or seen.context.awaiting:
        return intent
    told = seen.reread(frozenset({Act.BOOK}))
    return replace(told, acts=told.acts | {Act.MEDICAL}) if Act.URGENT not in told.acts else intent


def past_injury(intent: Intent, seen: Evidence) -> Intent:
    """Reception sees it either way. The patient is spared the alarm only if nothing is wrong now."""
    if Act.MEDICAL in intent.acts:
        old = intent.past_injury or (
            Act.BOOK in intent.acts and seen["past_injury"] >= LIKELY and not seen.is_clinical()
        )
        return replace(intent, past_injury=old and seen["health"] < SURE)
    if Act.BOOK not in intent.acts or seen["past_injury"] < LIKELY:
        return intent
    return replace(intent, acts=intent.acts | {Act.MEDICAL}, past_injury=True)


def doubtful_yes(intent: Intent, seen: Evidence) -> Intent:
    beside = seen.bars.yes_and_question if Act.QUESTION in intent.acts else seen.bars.yes_and_remark
    bar = beside if Hint.REMARKS in intent.hints else seen.bars.yes
    alone = not (intent.wish or intent.then)
    if seen.context.awaiting is Awaiting.CONFIRMATION and seen[Act.CONFIRM] < bar and alone:
        return replace(intent, acts=intent.acts - {Act.CONFIRM})
    return intent


def harmless_remark(intent: Intent, seen: Evidence) -> Intent:
    """The grammar reads the yes of "oui, je préviens mon fils", but cannot tell a remark from a condition."""
    if Hint.AGREES not in intent.hints or seen[Act.CONFIRM] < seen.bars.harmless:
        return intent
    return replace(intent, acts=intent.acts - _NOTHING_ASKED | {Act.CONFIRM}, courtesy=None)


def yes_or_no(intent: Intent, seen: Evidence) -> Intent:
    """It hears a no that the grammar missed, and asks again where the grammar's no sounds like a yes."""
    if seen.context.awaiting is not Awaiting.CONFIRMATION or not intent.acts <= _NOTHING_ASKED:
        return intent
    if seen["confirm"] >= max(seen.bars.sounds_like_yes, seen[Act.DECLINE]):
        return replace(intent, acts=intent.acts - {Act.DECLINE})
    return replace(intent, acts=frozenset({Act.DECLINE})) if seen.odds(Act.DECLINE, intent) >= 0 else intent


def kind_of_request(intent: Intent, seen: Evidence) -> Intent:
    """It fills a gap in the grammar's reading, and overrules it with a clear lead."""
    other, lead = _other_request(intent, seen)
    if not other:
        return intent
    if other is Act.CANCEL and Act.MOVE in intent.acts and intent.appointment and intent.wish.options:
        return intent  # an old time and a new one: at most a question back
    told = seen.reread(frozenset({other}))
    names_the_old_time = intent.acts & REQUESTS == {Act.BOOK} and other is Act.MOVE and told.appointment
    if other not in told.acts or (lead < CLEAR and not names_the_old_time):
        return intent
    if other is Act.MOVE and not (told.appointment or told.wish.excluded) and told.wish.options[1:]:
        told = replace(told, doubt=Doubt.UNCLEAR)  # one of them may be the old time
    if told.topics == (Topic.OTHER,) and seen["question"] < UNLIKELY:
        told = replace(told, acts=told.acts - {Act.QUESTION}, topics=())
    return told


def no_request(intent: Intent, seen: Evidence) -> Intent:
    """The grammar finds a booking in "have a cracking weekend"."""
    heard = intent.acts & _ABOUT_A_VISIT
    # It hears one thing best, so it would drop half of a message that asks two.
    two_things = intent.wish and (len(heard) > 1 or Act.QUESTION in intent.acts)
    two_things = two_things or Hint.TELLS_THEN_ASKS in intent.hints
    unlikely = {act for act in heard if seen.odds(act, intent) < 0}
    if not unlikely or two_things or _may_change(intent, seen) or not _is_open(intent, seen):
        return intent
    rival = max(seen.odds(act, intent) for act in (Act.QUESTION, Act.CHAT, *heard - unlikely))
    dropped = {act for act in unlikely if seen.odds(act, intent) + CLEAR < rival}
    return seen.reread(heard - dropped) if dropped and rival > FAINT else intent


def only_a_time(intent: Intent, seen: Evidence) -> Intent:
    """ "3 h 52 au marathon hier !" asks for no slot."""
    bare = intent.acts == {Act.BOOK} and not (intent.treatments or intent.candidates or intent.practitioners)
    if (
        not (bare and seen[Act.BOOK] < seen.bars.no_booking and _is_open(intent, seen))
        or seen.context.just_booked
    ):
        return intent
    if max(seen[act] for act in _CHANGES) >= UNLIKELY or seen[Act.DECLINE] >= MAYBE:  # "non, plutôt demain"
        return intent
    return Intent(name=intent.name, phone=intent.phone, language=intent.language, hints=intent.hints)


def _may_change(intent: Intent, seen: Evidence) -> bool:
    """Both readers hear a change, if not the same one. To drop it would leave a booking standing unsaid."""
    return bool(intent.acts & _CHANGES) and max(seen[act] for act in _CHANGES) >= MAYBE


def second_request(intent: Intent, seen: Evidence) -> Intent:
    """A question, or a look at one's appointments, changes nothing, so it may stand beside a request."""
    if seen.context.awaiting or intent.then:
        return intent
    if intent.acts == {Act.HUMAN} and seen[Act.BOOK] >= seen.bars.overrule:
        return seen.reread(frozenset({Act.BOOK}))
    looks = intent.acts in ({Act.QUESTION}, {Act.LIST})
    if looks and intent.treatments and seen[Act.BOOK] >= seen.bars.overrule:
        told = seen.reread(frozenset({Act.BOOK}))
        intent = replace(told, acts=told.acts | intent.acts) if told.wish else intent
    if intent.acts & {*REQUESTS, Act.QUESTION} and seen[Act.LIST] >= SURE:
        intent = replace(intent, acts=intent.acts | {Act.LIST})
    # To ask for one's appointments is a question already.
    if intent.acts & REQUESTS - {Act.LIST} and not intent.topics and seen[Act.QUESTION] >= seen.bars.overrule:
        topics = seen.reread(frozenset()).topics
        intent = replace(intent, acts=intent.acts | {Act.QUESTION}, topics=topics) if topics else intent
    return intent


def disagreement(intent: Intent, seen: Evidence) -> Intent:
    """The patient is asked which request was meant, if any."""
    heard = intent.acts & REQUESTS
    if not heard or Act.MEDICAL in intent.acts or not _is_open(intent, seen):
        return intent
    other, _ = _other_request(intent, seen)
    if heard == {Act.BOOK} and other is Act.MOVE:  # whoever holds an appointment is asked that anyway
        return intent
    rivals = [other] if other in REQUESTS and other in seen.reread(frozenset({other})).acts else []
    # A booking is the harmless guess, but no change is offered on the grammar's word alone.
    doubted = (
        seen[Act.CANCEL] < seen.bars.cancel if heard == {Act.CANCEL} else seen.odds(Act.MOVE, intent) < FAINT
    )
    # In "annulez. Y a des frais ?", the question drowns the order, and a read-back comes first anyway.
    doubted = doubted and not (seen.context.just_booked and {Act.CANCEL, Act.QUESTION} <= intent.acts)
    doubted = doubted and Hint.TELLS_THEN_ASKS not in intent.hints
    if Hint.CANCELS in intent.hints and len(seen.text.split()) <= 3:  # "ok annule alors" hides no negation
        doubted = doubted and seen[Act.CANCEL] < UNLIKELY
    # So does the day kept, in "supprimez le 3, je garde le 10".
    doubted = doubted and not (intent.appointment and intent.dates[1:] and Hint.KEEPS in intent.hints)
    if not (rivals or (doubted and heard <= _CHANGES)):
        return intent
    unsure = (*sorted(heard), *rivals)
    return Intent(unsure=unsure, appointment=intent.appointment, phone=intent.phone, language=intent.language)


def _is_open(intent: Intent, seen: Evidence) -> bool:
    """Whether the kind of request is a matter of wording alone, which is all that it was trained on."""
    settled = intent.then or intent.asks_remaining or intent.unsure or intent.keeps_first or intent.one_more
    settled = settled or (seen.context.just_booked and intent.corrects and intent.acts == {Act.MOVE})
    settled = settled or (seen.context.just_booked and intent.adds and intent.acts == {Act.BOOK})
    plain = intent.acts <= {*_ABOUT_A_VISIT, *_NOTHING_ASKED, Act.QUESTION, Act.OTHER_PERSON, Act.MEDICAL}
    return plain and not (settled or seen.context.awaiting)


def _other_request(intent: Intent, seen: Evidence) -> tuple[Act | None, float]:
    """The likeliest request, if it is not one that was read, and its lead over what was."""
    best = max(sorted(_ABOUT_A_VISIT), key=lambda act: seen.odds(act, intent))
    odds, heard = seen.odds(best, intent), intent.acts & _ABOUT_A_VISIT
    if best in heard or odds < FAINT or not _is_open(intent, seen):
        return None, 0
    only_keeps = best is Act.BOOK and not intent.wish and seen[best] < CERTAIN  # not so "gardez-moi le 4"
    if (best is Act.BOOK and intent.already_booked) or (
        intent.keeps and (best is Act.CANCEL or odds < CLEAR or only_keeps)
    ):
        return None, 0
    if not heard:
        has_topic = set(intent.topics) - {Topic.OTHER} and odds < CLEAR
        outweighed = max(seen[Act.QUESTION], seen[Act.CHAT], seen[Act.HUMAN]) > seen[best] + UNLIKELY
        return (None, 0) if has_topic or outweighed else (best, CLEAR)
    # Low scores all round show a wording that it does not know. And a list in place of a wish loses it.
    loses_wish = best is Act.LIST and intent.wish
    if seen[best] < (seen.bars.only_list if loses_wish else LIKELY) or (loses_wish and seen[Act.BOOK] > SURE):
        return None, 0
    return best, odds - max(seen.odds(act, intent) for act in heard)


def waiting_list(intent: Intent, seen: Evidence) -> Intent:
    if intent.waiting or intent.then or intent.acts & {Act.CONFIRM, Act.MEDICAL, Act.STOP}:
        return intent
    if seen["wait"] < max([SURE if intent.wish else LIKELY, *(seen[act] for act in intent.acts & REQUESTS)]):
        return intent
    wished = seen.reread(frozenset({Act.BOOK}))
    return for_reception(replace(wished, acts=wished.acts - {Act.BOOK}, waiting=Waiting.JOIN))


def for_whom(intent: Intent, seen: Evidence) -> Intent:
    """A relative in the story is not always the patient."""
    if not intent.acts & REQUESTS or intent.acts & {Act.CONFIRM, Act.MEDICAL} or intent.then:
        return intent
    another = seen.odds(Act.OTHER_PERSON, intent) >= 0
    if another and not intent.relation:
        return replace(intent, acts=intent.acts | {Act.OTHER_PERSON}, relation=Relation.OTHER)
    said = intent.person or seen.context.awaiting or Hint.FOR_THEM in intent.hints
    if not (another or said) and Act.OTHER_PERSON in intent.acts:
        return replace(intent, acts=intent.acts - {Act.OTHER_PERSON}, relation=None)
    return intent


def for_a_person(intent: Intent, seen: Evidence) -> Intent:
    if intent.acts & {Act.CONFIRM, Act.MEDICAL, Act.HUMAN}:
        return intent
    if seen[Act.HUMAN] < (LIKELY if intent.acts <= {Act.DECLINE} else SURE):
        return intent
    guessed = {act for act in intent.acts & {Act.BOOK} if seen[act] < UNLIKELY and not intent.treatments}
    return replace(intent, acts=intent.acts - _NOTHING_ASKED - guessed | {Act.HUMAN})


def no_more_messages(intent: Intent, seen: Evidence) -> Intent:
    asked = {act for act in intent.acts - _NOTHING_ASKED if act not in _GUESSED or seen[act] > UNLIKELY}
    if seen.context.awaiting or asked - {Act.CANCEL} or seen[Act.STOP] < (CERTAIN if asked else SURE):
        return intent
    return replace(intent, acts=frozenset({*asked, Act.STOP}))


def small_talk(intent: Intent, seen: Evidence) -> Intent:
    asks = "?" in seen.text and seen["question"] >= UNLIKELY
    idle = not intent.acts or (intent.acts == {Act.QUESTION} and intent.topics == (Topic.OTHER,) and not asks)
    if not idle or not _is_open(intent, seen) or seen.odds(Act.CHAT, intent) < CLEAR:
        return intent
    courtesy = intent.courtesy or Courtesy.THANKS
    return Intent(frozenset({Act.CHAT}), courtesy=courtesy, phone=intent.phone, language=intent.language)


def question(intent: Intent, seen: Evidence) -> Intent:
    """To the grammar, "je peux venir avec mon chien ?" is a booking."""
    misheard = intent.acts & {*REQUESTS, Act.OTHER_PERSON, Act.LATE}
    if seen["question"] < (seen.bars.overrule if misheard or seen.context.awaiting else LIKELY):
        return intent
    if intent.courtesy is Courtesy.THANKS and seen.context.just_booked and "?" not in seen.text:
        return intent
    if {Act.CANCEL, Act.QUESTION} <= intent.acts or _may_change(intent, seen):  # a read-back comes first
        return intent
    besides = intent.acts - misheard - _NOTHING_ASKED - {Act.QUESTION}
    if besides or intent.asks_remaining or any(seen[act] > UNLIKELY for act in misheard):
        return intent
    replies = intent.name or (seen.context.awaiting and (intent.treatments or intent.ordinal))
    # "Vous fermez en août ?" wants no slot in August, unless a booking is in hand.
    in_passing = seen[Act.QUESTION] >= CERTAIN and not (seen.context.awaiting or seen.context.just_booked)
    if replies or (intent.wish and not (seen.opinion.answers or in_passing)):
        return intent
    intent = replace(seen.reread(frozenset()), relation=None, person="", then=None) if misheard else intent
    intent = replace(intent, wish=Wish(), doubt=None) if in_passing else intent
    return replace(intent, acts=frozenset({Act.QUESTION}), topics=intent.topics or (Topic.OTHER,))


def answerable(intent: Intent, seen: Evidence) -> Intent:
    """What an approved answer fits is a question. A request that both readers heard stays beside it."""
    heard = intent.acts - _NOTHING_ASKED
    asks = "?" in seen.text or seen["question"] >= (LIKELY if heard else MAYBE)
    if not (seen.opinion.answers and asks) or seen.context.awaiting or Act.QUESTION in intent.acts:
        return intent
    if seen["question"] >= SURE and seen[Act.HUMAN] < UNLIKELY:  # "quelqu'un parle espagnol chez vous ?"
        heard -= {Act.HUMAN}
    if not heard <= {*REQUESTS, Act.OTHER_PERSON, Act.LATE} or intent.unsure or intent.asks_remaining:
        return intent
    if any(seen.odds(act, intent) >= 0 for act in heard):
        # "Une place jeudi ?" asks for a slot and nothing else, whatever the keywords.
        both = replace(intent, acts=heard | {Act.QUESTION}, topics=(Topic.OTHER,))
        return both if seen["question"] >= MAYBE else intent
    asked = replace(seen.reread(frozenset()), relation=None, person="", then=None)
    return replace(asked, acts=frozenset({Act.QUESTION}), topics=asked.topics or (Topic.OTHER,))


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
    apart = tuple(each for each in intent.topics if each in _FACTS and sentences(seen.text)[1:])
    return replace(intent, answers=answers, topics=intent.topics if several else apart)


def _same_care(answer: Answer, seen: Evidence) -> bool:
    """To the encoder, a question on botox is much like the same one on a peel."""
    named_in = seen.context.table.named_in
    about = {each for question in answer.questions for each in named_in(question)}
    return not about or about >= set(named_in(seen.text)) > set()


Rule = Callable[[Intent, Evidence], Intent]
TRIAGE: tuple[Rule, ...] = (emergency, medical)
WHILE_RELAYING = (*TRIAGE, approved_answer)
BESIDE_THE_MODEL = (*TRIAGE, booking_beside_health, past_injury, doubtful_yes, disagreement, approved_answer)
BESIDE_THE_GRAMMAR = (
    emergency,
    *(waiting_list, kind_of_request, no_request, only_a_time, second_request),
    *(figure_of_speech, medical, past_injury, harmless_remark, yes_or_no, doubtful_yes),
    *(for_whom, for_a_person, no_more_messages, question, small_talk),
    *(answerable, disagreement, approved_answer),
)


def weigh(intent: Intent, seen: Evidence, rules: tuple[Rule, ...]) -> tuple[Intent, list[str]]:
    """The reading once the rules have run, and the names of those that changed it."""
    applied: list[str] = []
    for rule in rules:
        if (changed := rule(intent, seen)) is not intent and changed != intent:
            intent, applied = changed, [*applied, rule.__name__]
        if Act.URGENT in intent.acts:
            break
    return intent, applied
