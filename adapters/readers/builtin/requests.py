"""What the patient wants done about an appointment."""

from collections.abc import Sequence

from adapters.readers.builtin.care import Care
from adapters.readers.builtin.cues import Cue
from adapters.readers.builtin.message import Message
from adapters.readers.builtin.roles import Phrase, Role
from adapters.readers.builtin.topics import TOPICS
from domain.intent import Act, Awaiting

# While a time is being settled, "changez pour 16 h" corrects it and moves nothing.
SETTLING = (Awaiting.TIME, Awaiting.CHOICE, Awaiting.CONFIRMATION)


def read_requests(
    message: Message, phrases: Sequence[Phrase], care: Care, awaiting: Awaiting | None
) -> frozenset[Act]:
    acts = {act for cue, act in ((Cue.LATE, Act.LATE), (Cue.LIST, Act.LIST)) if message.has(cue)}
    wanted = [phrase for phrase in phrases if phrase.role is Role.WANTED]
    held = [phrase for phrase in phrases if phrase.role is Role.HELD]
    separate = bool(care.asked and care.held) or message.has(Cue.ANOTHER)
    if change := _change(message, wanted, held, separate, awaiting, acts):
        acts.add(change)
    if Act.MOVE in acts or (Act.CANCEL in acts and not message.has(Cue.ANOTHER) and not care.held):
        acts.discard(Act.LATE)
    if Act.LIST in acts and acts & {Act.MOVE, Act.CANCEL} and not _asked(message, Cue.LIST):
        acts.discard(Act.LIST)
    if acts:
        books = message.has(Cue.BOOK) and (separate or (acts == {Act.LIST} and bool(care.asked and wanted)))
        books |= Act.CANCEL in acts and separate and bool(wanted) and message.has(Cue.WANT)
    else:
        books = _books(message, bool(wanted), care, awaiting)
    return frozenset(acts | ({Act.BOOK} if books else set()))


def _asked(message: Message, cue: Cue) -> bool:
    return any(message.is_question(match.start) for match in message.all(cue))


def _change(
    message: Message,
    wanted: list[Phrase],
    held: list[Phrase],
    separate: bool,
    awaiting: Awaiting | None,
    acts: set[Act],
) -> Act | None:
    if awaiting in SETTLING and not (message.has(Cue.HELD) and held):
        return Act.CANCEL if message.has(Cue.CANCEL) and not wanted else None
    proposes = any(phrase.cue for phrase in wanted) or bool(wanted and held)
    if message.has(Cue.CANCEL):
        rebooks = proposes and not separate and not message.has(Cue.UNDECIDED)
        if message.has(Cue.MOVE) and not separate:
            return Act.MOVE
        return Act.MOVE if rebooks and message.has(Cue.BOOK, Cue.WANT, Cue.RATHER) else Act.CANCEL
    if message.has(Cue.MOVE):
        return Act.MOVE
    if acts or message.has(Cue.KEEP):
        return None
    elsewhen = proposes or message.has(Cue.OTHER_DAY, Cue.OTHERS, Cue.EARLIER, Cue.LATER)
    absent = message.has(Cue.ABSENT) and not message.has(Cue.UNDECIDED)
    if absent and (message.has(Cue.HELD) or not message.has(Cue.BOOK)):
        return Act.MOVE if elsewhen or message.has(Cue.BOOK) else Act.CANCEL
    if separate or awaiting:
        return None
    replaces = any(phrase.cue is Cue.INSTEAD_OF for phrase in held) and not message.has(Cue.BOOK)
    if elsewhen and (replaces or (message.has(Cue.HELD) and (held or message.has(Cue.RATHER, Cue.UNABLE)))):
        return Act.MOVE
    if message.has(Cue.HELD) and message.has(Cue.EARLIER, Cue.LATER, Cue.OTHER_DAY):
        return Act.MOVE
    # With nothing under way, "plutôt jeudi" can only be said of an appointment already made.
    opens = any(not wanted or match.start < wanted[0].end + 2 for match in message.all(Cue.RATHER))
    return Act.MOVE if wanted and opens and not message.has(Cue.BOOK, Cue.VISIT) and _plain(message) else None


def _plain(message: Message) -> bool:
    """No treatment is asked for before the "plutôt", as it is in "un peeling, plutôt jeudi"."""
    first = min(match.start for match in message.all(Cue.RATHER))
    return not any("@care" in token.keys for token in message.tokens[:first])


def _books(message: Message, timed: bool, care: Care, awaiting: Awaiting | None) -> bool:
    if message.has(Cue.BOOK):
        return True
    if message.has(Cue.KEEP, Cue.UNDECIDED, Cue.STOP) or message.voided & {Cue.CANCEL, Cue.MOVE, Cue.BOOK}:
        return False
    wants = [
        match
        for match in message.all(Cue.WANT)
        if not message.within(message.clause(match.start), Cue.INQUIRES, Cue.HUMAN, Cue.CLINICAL, *TOPICS)
    ]
    if message.has(Cue.INQUIRES, Cue.HUMAN, Cue.CLINICAL, Cue.EXPOSURE, Cue.CONDITION, Cue.SYMPTOM, *TOPICS):
        return bool(wants) and timed and not message.has(Cue.EXPOSURE, Cue.HUMAN)
    if awaiting:
        return bool(wants and care) and awaiting is not Awaiting.CONFIRMATION
    visit = message.has(Cue.VISIT, Cue.SAME_AS_LAST) and not message.has(Cue.HELD)
    if wants:
        return timed or visit or bool(care)
    if message.has(Cue.PAST, Cue.AFTERMATH, Cue.HELD) and not message.has(Cue.SUITS, Cue.SAME_AS_LAST):
        return False
    brief = len(message.unexplained(message.everywhere, Cue.GREETING, Cue.THANKS, Cue.FILLER)) <= 5
    if timed:
        return visit or bool(care) or brief or message.has(Cue.SUITS)
    return (visit or bool(care)) and brief
