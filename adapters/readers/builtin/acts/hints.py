"""Words whose meaning only the dialogue can settle."""

from adapters.readers.builtin.acts.consent import HARMLESS, agrees
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from domain.intent import Act, Awaiting, Context, Hint, Intent

_WORKED_OUT = (Hint.ASKS_MORE, Hint.ARRANGING, Hint.GUESSED, Hint.AGREES, Hint.REMARKS, Hint.TELLS_THEN_ASKS)
_HINTS = {Cue(f"hint_{hint}"): hint for hint in Hint if hint not in _WORKED_OUT}
_OF_A_MOVE = (
    *(Cue.MOVE, Cue.CANCEL, Cue.ABSENT, Cue.UNABLE, Cue.HELD, Cue.RATHER, Cue.INSTEAD_OF, Cue.CORRECTS),
    *(Cue.MISTAKE, Cue.EARLIER, Cue.LATER, Cue.OTHER_DAY, Cue.IN_ITS_PLACE, Cue.HINT_RATHER),
)
_ERRANDS = (Cue.CALENDAR, Cue.ASKS_REMAINING)


def read_hints(message: Message, intent: Intent, context: Context) -> frozenset[Hint]:
    hints = {_HINTS[cue] for cue in message.hints if cue in _HINTS}
    if Hint.ELSEWHERE in hints and _names_another_hour(message):
        hints.remove(Hint.ELSEWHERE)
    if message.has(*_ERRANDS) and _asks_more(message):
        hints.add(Hint.ASKS_MORE)
    # The learned reader may hear a question where the grammar read nothing.
    asks = Act.QUESTION in intent.acts or (
        message.tokens[-1].word == "?" and not (intent.acts or intent.wish)
    )
    if asks and _is_about_arranging(message):
        hints.add(Hint.ARRANGING)
    if {Act.CANCEL, Act.QUESTION} <= intent.acts and not all(
        message.is_question(match.start) for match in message.all(Cue.CANCEL, Cue.ABSENT)
    ):
        hints.add(Hint.TELLS_THEN_ASKS)
    if Act.MOVE in intent.acts and message.has(Cue.BOOK, Cue.WANT) and not message.has(*_OF_A_MOVE):
        hints.add(Hint.GUESSED)
    if context.awaiting is Awaiting.CONFIRMATION and message.unexplained(message.everywhere, *HARMLESS):
        hints |= {Hint.REMARKS, Hint.AGREES} if agrees(message, intent, context.read_back) else {Hint.REMARKS}
    return frozenset(hints)


def _names_another_hour(message: Message) -> bool:
    """After "je finis à 17 h", "donc à partir de 17 h 30" has allowed for the journey already."""
    own = {at for match in message.all(Cue.HINT_ELSEWHERE) for at in match.places}
    return any(
        "{hour}" in dict(m.slots) for m in message.times if not any(at - 2 <= m.start <= at + 2 for at in own)
    )


def _is_about_arranging(message: Message) -> bool:
    """One word of anything else, be it "serviette", may make it a question for the clinic alone."""
    said = message.unexplained(message.everywhere, Cue.GREETING, Cue.THANKS)
    known = message.timed | message.staff | {at for at in said if message.names_care([at])}
    foreign = (
        at for at in said if at not in known and message.tokens[at].word not in message.words.arranging
    )
    return len(said) > 1 and not (any(foreign) or message.has(Cue.PRACTICAL))


def read_dates(message: Message) -> tuple[int, ...]:
    """In figures, since "le premier" is seldom a date."""
    return tuple(m.slots[-1][1] for m in message.all(Cue.HINT_DATE) if message.typed(m.end - 1)[0].isdigit())


def _asks_more(message: Message) -> bool:
    words = Cue.HINT_CALENDAR if message.has(Cue.CALENDAR) else Cue.HINT_COUNT
    about_it = {match.start for match in message.all(*_ERRANDS, words)}
    return any(
        message.tokens[each.stop].word == "?" and about_it.isdisjoint(each) for each in message.sentences
    )
