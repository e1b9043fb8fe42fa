"""What the patient wants done about an appointment."""

from collections.abc import Sequence

from adapters.readers.builtin.care import Care
from adapters.readers.builtin.cues import Cue
from adapters.readers.builtin.health import asks_permission
from adapters.readers.builtin.message import Message
from adapters.readers.builtin.patterns import CARE
from adapters.readers.builtin.roles import Phrase, Role, of_role
from adapters.readers.builtin.topics import TOPICS
from domain.intent import Act, Awaiting

# While a time is being settled, "changez pour 16 h" corrects it and moves nothing.
SETTLING = (Awaiting.TIME, Awaiting.CHOICE, Awaiting.CONFIRMATION)
BRIEF = 5  # words; "peeling jeudi svp" needs no verb to be a request


def read_requests(
    message: Message, phrases: Sequence[Phrase], care: Care, awaiting: Awaiting | None
) -> frozenset[Act]:
    acts = {act for cue, act in ((Cue.LATE, Act.LATE), (Cue.LIST, Act.LIST)) if message.has(cue)}
    wanted, separate = of_role(phrases, Role.WANTED), _separate(message, care)
    if change := _change(message, phrases, care, awaiting, acts):
        acts.add(change)
    if (Act.MOVE in acts and wanted) or (
        Act.CANCEL in acts and not message.has(Cue.ANOTHER) and not care.held
    ):
        acts.discard(Act.LATE)
    if Act.LIST in acts and acts & {Act.MOVE, Act.CANCEL} and not _asked(message, Cue.LIST):
        acts.discard(Act.LIST)
    if acts:
        books = message.has(Cue.BOOK) and (separate or (acts == {Act.LIST} and bool(care.asked and wanted)))
        books |= Act.CANCEL in acts and separate and bool(wanted) and message.has(Cue.WANT)
    else:
        books = _books(message, wanted, care, awaiting)
    return frozenset(acts | ({Act.BOOK} if books else set()))


def retract_negated(message: Message) -> None:
    """A negation bears on the "annuler" that follows, unless it has its own verb: "je peux pas venir"."""
    for match in message.all(Cue.CANCEL):
        for at in message.leading(match.start, 5):
            if message.within([at], Cue.SUBJECT, Cue.COMING, Cue.UNABLE, Cue.ABSENT, Cue.CANCEL):
                break
            if message.within([at], Cue.NEGATION):
                message.retract(match)
                break


def _separate(message: Message, care: Care) -> bool:
    """Whether the message is about two appointments, one held and one to make."""
    return bool(care.asked and care.held) or message.has(Cue.ANOTHER)


def _asked(message: Message, cue: Cue) -> bool:
    return any(message.is_question(match.start) for match in message.all(cue))


def _change(
    message: Message,
    phrases: Sequence[Phrase],
    care: Care,
    awaiting: Awaiting | None,
    acts: set[Act],
) -> Act | None:
    wanted, held = of_role(phrases, Role.WANTED), of_role(phrases, Role.HELD)
    separate = _separate(message, care)
    if awaiting in SETTLING and not (message.has(Cue.HELD) and held):
        return Act.CANCEL if message.has(Cue.CANCEL) and not wanted else None
    proposes = any(phrase.cue for phrase in wanted) or bool(wanted and held)
    if message.has(Cue.CANCEL) and not _thinks_better(message, held):
        rebooks = proposes and not separate and not message.has(Cue.UNDECIDED)
        if message.has(Cue.MOVE) and not separate:
            return Act.MOVE
        return Act.MOVE if rebooks and message.has(Cue.BOOK, Cue.WANT, Cue.RATHER) else Act.CANCEL
    if message.has(Cue.MOVE):
        return Act.MOVE
    if acts or message.has(Cue.KEEP):
        return None
    elsewhen = proposes or message.has(Cue.OTHER_DAY, Cue.OTHERS, Cue.EARLIER, Cue.LATER)
    # "Ça ne marche plus" is about an appointment only if one is in sight.
    in_sight = bool(phrases) or message.has(Cue.HELD, Cue.VISIT, Cue.COMING)
    absent = message.has(Cue.ABSENT) and in_sight and not message.has(Cue.UNDECIDED)
    asks_anew = message.has(Cue.BOOK) or bool(care.asked and proposes and message.has(Cue.WANT))
    if absent and (message.has(Cue.HELD, Cue.RATHER) or not asks_anew):
        return Act.MOVE if elsewhen or message.has(Cue.BOOK) else Act.CANCEL
    if separate or awaiting:
        return None
    rivals = any(
        new.names(old.terms[-1].kind) or new.names(old.terms[0].kind) for old in held for new in wanted
    )
    rivals |= message.has(Cue.RATHER) and not message.has(Cue.BOOK)
    replaces = any(phrase.cue is Cue.INSTEAD_OF for phrase in held) and not message.has(Cue.BOOK)
    if elsewhen and (replaces or (message.has(Cue.HELD) and (rivals or message.has(Cue.UNABLE)))):
        return Act.MOVE
    if (message.has(Cue.HELD) or (message.has(Cue.COMING) and not care)) and message.has(
        Cue.EARLIER, Cue.LATER, Cue.OTHER_DAY
    ):
        return Act.MOVE
    refuses = any(phrase.cue is Cue.UNABLE for phrase in phrases)
    if refuses and wanted and message.has(Cue.RATHER) and not message.has(Cue.BOOK) and not care.asked:
        return Act.MOVE
    # With nothing under way, "plutôt jeudi" can only be said of an appointment already made.
    opens = any(wanted and match.start < wanted[-1].end + 2 for match in message.all(Cue.RATHER))
    return Act.MOVE if wanted and opens and not message.has(Cue.BOOK, Cue.VISIT) and _plain(message) else None


def _thinks_better(message: Message, held: list[Phrase]) -> bool:
    """Talk of cancelling that ends on "je garde mon rendez-vous", and not of another one."""
    last = max(match.start for match in message.all(Cue.CANCEL))
    kept = [match for match in message.all(Cue.KEEP) if match.start > last]
    return bool(kept) and not _cancels_another(message, held, kept[0].start)


def _cancels_another(message: Message, held: list[Phrase], kept: int) -> bool:
    """As in "annulez mardi, je garde jeudi"."""
    return any(phrase.start < kept for phrase in held) and any(phrase.start > kept for phrase in held)


def _plain(message: Message) -> bool:
    """No treatment is asked for before the "plutôt", as it is in "un peeling, plutôt jeudi"."""
    first = min(match.start for match in message.all(Cue.RATHER))
    return not any(CARE in token.keys for token in message.tokens[:first])


def _names_care(phrase: Phrase, message: Message) -> bool:
    sentence = message.sentence(phrase.end - 1)
    return any(CARE in message.tokens[at].keys for at in sentence) and not message.within(sentence, *TOPICS)


def _books(message: Message, wanted: list[Phrase], care: Care, awaiting: Awaiting | None) -> bool:
    if message.has(Cue.BOOK):
        return True
    if message.has(Cue.KEEP, Cue.STOP) or Cue.CANCEL in message.voided:
        return False
    other_business = (Cue.INQUIRES, Cue.HUMAN, Cue.CLINICAL, Cue.PERMISSION, *TOPICS)
    wants = [
        match
        for match in message.all(Cue.WANT)
        if not message.within(message.clause(match.start), *other_business)
    ]
    said = message.unexplained(message.everywhere, Cue.GREETING, Cue.THANKS, Cue.FILLER)
    brief = len(set(said) - message.timed) <= BRIEF
    inquires = any(brief or message.is_question(match.start) for match in message.all(*TOPICS))
    if inquires or message.has(Cue.INQUIRES, Cue.HUMAN, Cue.CLINICAL, Cue.CONDITION, Cue.SYMPTOM):
        proposes = any(
            p.cue and not message.within(message.clause(p.end - 1), *other_business) for p in wanted
        )
        apart = any(not message.is_question(p.start) and _names_care(p, message) for p in wanted) and inquires
        return (apart or (proposes and bool(wants))) and not (
            message.has(Cue.HUMAN) or asks_permission(message)
        )
    if asks_permission(message) and not (wanted and care.asked):
        return False
    if awaiting:
        return bool(wants and care) and awaiting is not Awaiting.CONFIRMATION
    visit = message.has(Cue.VISIT, Cue.SAME_AS_LAST) and not message.has(Cue.HELD)
    if Cue.BOOK in message.voided and not (wants and care.asked):
        return False
    if wants:
        return bool(wanted) or visit or bool(care)
    if wanted:
        told = message.has(Cue.PAST, Cue.AFTERMATH, Cue.HELD, Cue.UNDECIDED) and not any(
            p.cue for p in wanted
        )
        return not told and (visit or bool(care) or brief or message.has(Cue.SUITS))
    return (visit or bool(care)) and brief and not message.has(Cue.PAST, Cue.AFTERMATH, Cue.HELD, Cue.ASKS)
