"""Whether a message moves or cancels an appointment, in so many words or not."""

from collections.abc import Sequence
from itertools import takewhile

from adapters.readers.builtin.acts.care import Care
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import CARE
from adapters.readers.builtin.times.roles import Phrase, Role, of_role
from domain.copying import replace
from domain.intent import Act, Awaiting, Intent

# While a time is being settled, "changez pour 16 h" corrects it and moves nothing.
SETTLING = (Awaiting.TIME, Awaiting.CHOICE, Awaiting.CONFIRMATION)
SHIFTS = (Cue.EARLIER, Cue.LATER, Cue.OTHER_DAY)


def retract_negated(message: Message) -> None:
    """A negation bears on the "annuler" that follows, unless it has its own verb: "je peux pas venir"."""
    message.retract_inside([Cue.FAILING_THAT], Cue.UNABLE, Cue.BUSY, Cue.EXCEPT, Cue.NO, Cue.ABSENT)
    for lack in message.all(Cue.LACK):
        clause = message.clause(lack.start)
        if message.tokens[clause.stop].word == "?" and not message.within(clause, Cue.SUBJECT):
            for match in dict.fromkeys(message.within(lack.places, Cue.EXCEPT, Cue.UNABLE, Cue.NO)):
                message.retract(match, void=False)
    for match in message.all(Cue.CANCEL):
        for at in message.leading(match.start, 5):
            if message.within([at], Cue.SUBJECT, Cue.COMING, Cue.UNABLE, Cue.ABSENT, Cue.CANCEL):
                break
            if message.within([at], Cue.NEGATION):
                message.retract(match)
                break


def retract_supposed(message: Message) -> None:
    """A change that stands in the "if" of a question is only being asked about."""
    for match in message.all(Cue.CANCEL, Cue.MOVE):
        sentence = message.sentence(match.start)
        back = takewhile(
            lambda at: message.tokens[at].word != ",", range(match.start - 1, sentence.start - 1, -1)
        )
        goes_on = (
            message.clause(match.start).stop < sentence.stop
            or message.clause(match.start).start > sentence.start
        )
        open_question = (goes_on and message.is_question(match.start)) or message.has(Cue.WAIT, Cue.UNDECIDED)
        if message.within(back, Cue.SUPPOSES) and open_question:
            message.retract(match)


def retract_general(message: Message, timed: bool) -> None:
    """A question about cancelling that points at no appointment is about the rules."""
    if timed or message.has(Cue.HELD) or message.names_care(message.everywhere):
        return
    for match in message.all(Cue.CANCEL, Cue.ABSENT):
        general = message.within(message.sentence(match.start), Cue.SUPPOSES, Cue.PRACTICAL, Cue.INQUIRES)
        orders = message.typed(match.start).endswith("ez") and not message.within(match.places, Cue.PRACTICAL)
        orders = orders and match.label is Cue.CANCEL and message.tokens[match.start - 1].word != "vous"
        if general and message.is_question(match.start) and not orders:  # "annulez, c'est payant ?"
            message.retract(match)


def keeps_it(message: Message) -> bool:
    """A cancellation that is only talked about, as in "c'est bien annulé ?", is not one taken back."""
    return message.has(Cue.KEEP) or (Cue.CANCEL in message.voided and message.has(Cue.NO))


def moves_what_is_held(message: Message) -> bool:
    return message.has(Cue.MOVE) and message.has(Cue.HELD)


def about_two(message: Message, care: Care) -> bool:
    """Whether the message is about two appointments, one held and one to make."""
    both = message.has(Cue.CANCEL) and message.has(Cue.BOOK) and not message.has(Cue.RATHER, Cue.MOVE)
    return bool(care.asked and (care.held or both)) or message.has(Cue.ANOTHER)


def read_change(
    message: Message, phrases: Sequence[Phrase], care: Care, awaiting: Awaiting | None
) -> Act | None:
    wanted, held = of_role(phrases, Role.WANTED), of_role(phrases, Role.HELD)
    if awaiting in SETTLING and not ((message.has(Cue.HELD) and held) or moves_what_is_held(message)):
        return Act.CANCEL if message.has(Cue.CANCEL) and not wanted else None
    proposes = any(phrase.cue for phrase in wanted) or bool(wanted and held)
    if message.has(Cue.CANCEL) and not _thinks_better(message, held):
        # To cancel and ask for another time is to move, and keeps the old place until the new one is sure.
        rebooks = proposes and message.has(Cue.BOOK, Cue.WANT, Cue.RATHER) and not message.has(Cue.UNDECIDED)
        rebooks &= not _names_the_day_missed(message, wanted)
        return Act.MOVE if (rebooks or message.has(Cue.MOVE)) and not about_two(message, care) else Act.CANCEL
    if message.has(Cue.MOVE):
        return Act.MOVE
    if message.has(Cue.LATE, Cue.LIST, Cue.KEEP):
        return None
    elsewhen = proposes or message.has(Cue.OTHERS, *SHIFTS)
    if _cannot_come(message, phrases, care, proposes):
        return Act.MOVE if elsewhen or message.has(Cue.BOOK) else Act.CANCEL
    if awaiting or about_two(message, care):
        return None
    orders = message.has(Cue.BOOK) and bool(care.asked)
    implied = (elsewhen and not orders and _replaces(message, wanted, held)) or _shifts(message, care)
    return Act.MOVE if implied or _prefers(message, phrases, care) else None


def _names_the_day_missed(message: Message, wanted: list[Phrase]) -> bool:
    """As in "c'est pour dire que jeudi je viendrai pas"."""
    return all(
        message.within(message.everywhere[phrase.end : phrase.end + 2], Cue.ABSENT) for phrase in wanted
    )


def _thinks_better(message: Message, held: list[Phrase]) -> bool:
    """Talk of cancelling that ends on "je garde mon rendez-vous", unlike "annulez mardi, je garde jeudi"."""
    last = max(match.start for match in message.all(Cue.CANCEL))
    kept = next((match.start for match in message.all(Cue.KEEP) if match.start > last), None)
    return kept is not None and len({phrase.start < kept for phrase in held}) < 2


def wants_it_before(message: Message) -> bool:
    """It asks for a place ahead of something that it tells."""
    return message.has(Cue.AHEAD_OF_IT) and message.has(Cue.HINT_SOONER)


def _cannot_come(message: Message, phrases: Sequence[Phrase], care: Care, proposes: bool) -> bool:
    # "Ça ne marche plus" is about an appointment only if one is in sight.
    in_sight = bool(phrases) or message.has(Cue.HELD, Cue.VISIT, Cue.COMING)
    absent = message.has(Cue.ABSENT) and in_sight and not message.has(Cue.UNDECIDED)
    # Someone who asks for a treatment and cannot come on Thursdays has no appointment yet.
    asks_anew = message.has(Cue.BOOK) or bool(care.asked and proposes and message.has(Cue.WANT))
    in_its_stead = not care and wants_it_before(message)
    return absent and (message.has(Cue.HELD, Cue.RATHER) or in_its_stead or not asks_anew)


def _replaces(message: Message, wanted: list[Phrase], held: list[Phrase]) -> bool:
    """As in "j'ai rendez-vous mardi, je peux venir jeudi ?" or "vendredi au lieu de jeudi"."""
    anew = message.has(Cue.BOOK)
    if any(phrase.cue is Cue.INSTEAD_OF for phrase in held):
        return True
    rivals = any(new.names(term.kind) for old in held for term in old.terms for new in wanted[:3])
    unhappy = message.has(Cue.UNABLE) or (message.has(Cue.RATHER) and not anew)
    return message.has(Cue.HELD) and (rivals or unhappy)


def _shifts(message: Message, care: Care) -> bool:
    """As in "je peux venir plus tôt ?"."""
    return message.has(*SHIFTS) and (message.has(Cue.HELD) or (message.has(Cue.COMING) and not care))


def _prefers(message: Message, phrases: Sequence[Phrase], care: Care) -> bool:
    """With nothing under way, "plutôt jeudi" can only be said of an appointment already made."""
    wanted = of_role(phrases, Role.WANTED)
    if not wanted or not message.has(Cue.RATHER):
        return False
    if not care.asked and any(
        phrase.cue is Cue.UNABLE and phrase.start < wanted[0].start for phrase in phrases
    ):
        return True
    if message.has(Cue.BOOK):
        return False
    rather = min(match.start for match in message.all(Cue.RATHER))
    asked_first = any(CARE in token.keys for token in message.tokens[:rather])  # "un peeling, plutôt jeudi"
    return rather < wanted[-1].end + 2 and not asked_first and not message.has(Cue.VISIT)


def with_corrections(intent: Intent, message: Message, awaiting: Awaiting | None) -> Intent:
    """With nothing under way, "je me suis trompé, c'est jeudi" or "une heure plus tard ?" is a move."""
    counted = any(when.later_by or (when.day and when.day.from_anchor) for when in intent.wish.options)
    changes = bool(intent.wish or intent.doubt or intent.shift)
    second_thought = message.has(Cue.CORRECTS) and (changes or intent.treatments or intent.candidates)
    if intent.adds or not (message.has(Cue.MISTAKE) or second_thought or (counted and not intent.treatments)):
        return intent
    anew = intent.treatments or intent.candidates or intent.same_as_last or message.has(Cue.BOOK, Cue.ANOTHER)
    sure = counted or message.has(Cue.MISTAKE)
    if awaiting is None and sure and changes and not anew and intent.acts <= {Act.BOOK}:
        return replace(intent, acts=frozenset({Act.MOVE}), corrects=True)
    return replace(intent, corrects=True)
