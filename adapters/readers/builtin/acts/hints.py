"""Words whose meaning only the dialogue can settle."""

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from domain.intent import Hint

_HINTS = {Cue(f"hint_{hint}"): hint for hint in Hint if hint is not Hint.ASKS_MORE}
_ERRANDS = (Cue.CALENDAR, Cue.ASKS_REMAINING)


def read_hints(message: Message) -> frozenset[Hint]:
    hints = [_HINTS[cue] for cue in message.hints if cue in _HINTS]
    return frozenset([*hints, Hint.ASKS_MORE] if message.has(*_ERRANDS) and _asks_more(message) else hints)


def read_dates(message: Message) -> tuple[int, ...]:
    """In figures, since "le premier" is seldom a date."""
    return tuple(m.slots[-1][1] for m in message.all(Cue.HINT_DATE) if message.typed(m.end - 1)[0].isdigit())


def _asks_more(message: Message) -> bool:
    words = Cue.HINT_CALENDAR if message.has(Cue.CALENDAR) else Cue.HINT_COUNT
    about_it = {match.start for match in message.all(*_ERRANDS, words)}
    return any(
        message.tokens[each.stop].word == "?" and about_it.isdisjoint(each) for each in message.sentences
    )
