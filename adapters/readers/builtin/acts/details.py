"""Short answers: a name, a choice among those offered, a shift of the times."""

import re

from adapters.readers.builtin.acts.treatments import is_everyday
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import CARE
from domain.intent import Awaiting, Courtesy, Shift
from domain.text import fold, one_line

LONGEST_NAME = 80
MOST_NAME_WORDS = 6
MOST_CHOICES, MOST_OFFERS = 9, 3
_CHOOSING = (Awaiting.CHOICE, Awaiting.APPOINTMENT, Awaiting.TREATMENT)
_NAME_WORD = re.compile(r"[ :]*([^\W\d_]+(?:['’-][^\W\d_]+)*)")
_PARTICLES = frozenset({"de", "du", "le", "la", "van", "von", "der", "den", "el", "al", "ben", "da", "di"})
_SHIFTS = {
    Cue.OTHER_DAY: Shift.OTHER_DAY,
    Cue.EARLIER: Shift.EARLIER,
    Cue.LATER: Shift.LATER,
    Cue.OTHERS: Shift.OTHERS,
}
_COURTESIES = {Cue.WAIT: Courtesy.WAIT, Cue.THANKS: Courtesy.THANKS, Cue.GREETING: Courtesy.GREETING}
_AROUND_A_NAME = (Cue.GREETING, Cue.THANKS, Cue.YES, Cue.FINE, Cue.NAME_LEAD)
_NOT_A_NAME = (
    *(
        Cue.NO,
        Cue.GIVES_UP,
        Cue.WAIT,
        Cue.ASKS,
        Cue.BOOK,
        Cue.WANT,
        Cue.MOVE,
        Cue.CANCEL,
        Cue.HUMAN,
        Cue.STOP,
    ),
    *(Cue.DANGER, Cue.LIST, Cue.RATHER, Cue.OTHER_PERSON, Cue.UNABLE, Cue.CLINICAL, Cue.CONDITION, Cue.LATE),
    *(Cue.OTHER_DAY, Cue.EARLIER, Cue.LATER, Cue.AFTERMATH),
)


def introduced_name(message: Message, *leads: Cue) -> range | None:
    """Where in the text the name after "je m'appelle" stands."""
    for match in sorted(message.all(*leads), key=lambda match: -match.end)[:1]:
        position = message.tokens[match.end - 1].end
        words: list[re.Match[str]] = []
        while len(words) < MOST_NAME_WORDS and (word := _NAME_WORD.match(message.text, position)):
            if not _could_be_name(word[1], len(words), message):
                break
            words.append(word)
            position = word.end()
        while words and fold(words[-1][1]) in _PARTICLES:
            words.pop()
        return range(words[0].start(1), words[-1].end()) if words else None
    return None


def full_name(message: Message, awaiting: Awaiting | None) -> range | None:
    """Unasked, it takes two capitalised words: after "je suis", or all alone to correct a read-back."""
    span = introduced_name(message, Cue.NAME_LEAD)
    if not span and awaiting is Awaiting.CONFIRMATION:
        said = message.unexplained(message.everywhere, Cue.NO, Cue.CORRECTION)
        span = range(message.tokens[said[0]].start, message.tokens[said[-1]].end) if said else None
    if not span:
        return None
    typed = [word for word in message.text[span.start : span.stop].split() if fold(word) not in _PARTICLES]
    places = [at for at in message.everywhere if message.tokens[at].start in span]
    means_something = message.within(places, *Cue) or any(CARE in message.tokens[at].keys for at in places)
    named = all(_NAME_WORD.fullmatch(word) and word.istitle() for word in typed) and 2 <= len(typed) <= 3
    rare = not all(is_everyday(fold(word)) for word in typed)
    return span if named and rare and not means_something and message.timed.isdisjoint(places) else None


def _could_be_name(word: str, place: int, message: Message) -> bool:
    folded = fold(word)
    if folded in _PARTICLES:
        return True
    first = re.split("['-]", folded)[0]
    if first in message.words.months or (word.istitle() and place < 2 and len(first) > 2):
        return first not in message.words.weekdays
    return not any(map(is_everyday, (folded, first))) or ("'" in folded and word[0] in "DON")


def bare_name(message: Message) -> str:
    """The answer to "your name?" as typed, however odd, unless it is plainly something else."""
    said = message.unexplained(message.everywhere, *_AROUND_A_NAME)
    if not said or message.text.rstrip().endswith("?") or _is_something_else(message, said):
        return ""
    polite = [m for m in message.all(*_AROUND_A_NAME) if m.start == 1 or _after_a_space(message, m.start)]
    start = message.tokens[said[0]].start if any(m.end <= said[0] for m in polite) else 0
    end = message.tokens[said[-1]].end if any(m.start > said[-1] for m in polite) else len(message.text)
    name = one_line(message.text[start:end].replace("#", " ").strip(" ,.;:!\n"), LONGEST_NAME + 1)
    return name if len(name) <= LONGEST_NAME and any(map(str.isalpha, name)) else ""


def _after_a_space(message: Message, at: int) -> bool:
    return message.text[message.tokens[at].start - 1] in " ,\n"


def _is_something_else(message: Message, said: list[int]) -> bool:
    tokens = [message.tokens[at] for at in said]
    if message.has(Cue.DANGER) or any("{weekday}" in token.values for token in tokens):
        return True
    typed = message.text.split()
    if len(typed) > 1 and all(word.istitle() for word in typed) and not message.has(Cue.NO, Cue.CANCEL):
        return False  # "Will Payne", "Rose Blanche"
    everyday = all(message.tokens[at].word in message.words.common or at in message.timed for at in said)
    timed = everyday and any("{month}" not in token.values for token in tokens) and len(tokens) > 1
    complains = message.has(Cue.SYMPTOM, Cue.ACHE) and len(tokens) > 2
    return timed or complains or bool(message.within(said, *_NOT_A_NAME)) or len(typed) > MOST_NAME_WORDS + 2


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
