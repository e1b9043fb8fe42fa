"""Short answers: a choice among those offered, a shift of the times, a courtesy."""

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from domain.intent import Awaiting, Courtesy, Shift

MOST_CHOICES, MOST_OFFERS = 9, 3
_CHOOSING = (Awaiting.CHOICE, Awaiting.APPOINTMENT, Awaiting.TREATMENT)
_SHIFTS = {
    Cue.OTHER_DAY: Shift.OTHER_DAY,
    Cue.EARLIER: Shift.EARLIER,
    Cue.LATER: Shift.LATER,
    Cue.OTHERS: Shift.OTHERS,
}
_COURTESIES = {Cue.WAIT: Courtesy.WAIT, Cue.THANKS: Courtesy.THANKS, Cue.GREETING: Courtesy.GREETING}


def read_ordinal(message: Message, awaiting: Awaiting | None) -> tuple[int, range] | None:
    """The choice, and the tokens that say it. At a read-back, "non, le 2" goes back to the times offered."""
    corrects = awaiting is Awaiting.CONFIRMATION and message.has(Cue.CORRECTION, Cue.RATHER)
    if awaiting not in _CHOOSING and not corrects:
        return None
    picks = message.all(Cue.PICK, Cue.PICK_LAST)
    kept = [m for m in picks if not message.within(message.leading(m.start, 2), Cue.EXCEPT)]
    chosen = {-1 if m.label is Cue.PICK_LAST else m.slots[0][1] if m.slots else 1: m for m in kept}
    if len(chosen) != 1:
        return None
    ((ordinal, match),) = chosen.items()
    most = MOST_OFFERS if corrects else MOST_CHOICES
    return (ordinal, range(match.start, match.end)) if ordinal and ordinal <= most else None


def read_shift(message: Message) -> Shift | None:
    return next((shift for cue, shift in _SHIFTS.items() if message.has(cue)), None)


def read_courtesy(message: Message) -> Courtesy | None:
    return next((courtesy for cue, courtesy in _COURTESIES.items() if message.has(cue)), None)
