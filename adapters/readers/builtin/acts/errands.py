"""What is asked beside an appointment: the waiting list, sessions left, a deposit, the patient's calendar."""

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from domain.copying import replace
from domain.intent import Act, Intent, Topic, Waiting
from domain.wish import Wish

_ERRANDS = (Cue.WAITS, Cue.SEES_LIST, Cue.LEAVES_LIST, Cue.ASKS_REMAINING, Cue.DEPOSIT_PAID, Cue.CALENDAR)
_LOOKALIKES = (
    *(Cue.BOOK, Cue.CANCEL, Cue.MOVE, Cue.LIST, Cue.STOP, Cue.HUMAN, Cue.WAIT, Cue.ADDS, Cue.PRICE),
    *(Cue.PAST, Cue.ASIDE, Cue.INQUIRES, Cue.HEDGE, Cue.SERIES),
)


def retract_lookalikes(message: Message) -> None:
    """ "Retirez-moi de la liste d'attente" is no STOP, and "mettez-moi" on it books nothing."""
    message.retract_inside(_ERRANDS, *_LOOKALIKES)


def read_waiting(message: Message) -> Waiting | None:
    if message.has(Cue.LEAVES_LIST):
        return Waiting.LEAVE
    if message.has(Cue.SEES_LIST):
        return Waiting.SEE
    if not message.has(Cue.WAITS):
        return None
    sooner = message.has(Cue.EARLIER, Cue.ADVANCE) or (message.has(Cue.HELD) and message.has(Cue.AHEAD_OF_IT))
    return Waiting.EARLIER if sooner else Waiting.JOIN


def beside_waiting(requests: frozenset[Act], message: Message) -> frozenset[Act]:
    """The time waited for is not asked for now, unless another sentence or a "sinon" says so."""
    waits = message.all(Cue.WAITS, Cue.SEES_LIST, Cue.LEAVES_LIST)[0]
    asking = message.all(Cue.BOOK, Cue.WANT, Cue.MOVE)
    apart = any(
        m.start < message.clause(waits.start).start and not _is_errand(m.start, message) for m in asking
    )
    return (requests if apart else requests - {Act.BOOK, Act.MOVE}) | {Act.WAIT}


def _is_errand(at: int, message: Message) -> bool:
    return bool(message.within(message.clause(at), *_ERRANDS))


def with_errands(intent: Intent, message: Message) -> Intent:
    if message.has(Cue.ASKS_REMAINING) and not (intent.wish or message.has(Cue.BOOK)):
        intent = replace(intent, acts=intent.acts - {Act.BOOK})  # "c'est pour ma mutuelle" is only why
    elif message.has(Cue.ASKS_REMAINING) and not message.has(Cue.BOOK, Cue.MOVE, Cue.CANCEL):
        counted = {at for match in message.all(Cue.ASKS_REMAINING) for at in message.sentence(match.start)}
        wants = {match.start for match in message.all(Cue.WANT)}
        if message.timed | wants <= counted:  # "combien de séances en février ?"
            intent = replace(intent, acts=intent.acts - {Act.BOOK}, wish=Wish(), appointment=intent.wish)
    return for_reception(
        replace(
            intent,
            waiting=read_waiting(message),
            asks_remaining=message.has(Cue.ASKS_REMAINING),
            deposit_paid=message.has(Cue.DEPOSIT_PAID),
            wants_calendar=message.has(Cue.CALENDAR),
        )
    )


def for_reception(intent: Intent) -> Intent:
    """An errand is also a question, so that reception gets it wherever the assistant cannot run it."""
    if not (intent.waiting or intent.asks_remaining or intent.deposit_paid or intent.wants_calendar):
        return intent
    acts = {Act.QUESTION, *([Act.WAIT] * bool(intent.waiting)), *([Act.LIST] * intent.asks_remaining)}
    topics = tuple(dict.fromkeys((*intent.topics, Topic.OTHER)))
    return replace(intent, acts=intent.acts - {Act.CHAT} | acts, topics=topics)
