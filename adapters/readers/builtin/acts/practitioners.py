"""With whom the patient wants to be, or not to be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, takewhile

from adapters.readers.builtin.acts.names import name_at, proper_name_at
from adapters.readers.builtin.acts.treatments import is_everyday
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.spelling import nearest
from adapters.readers.builtin.text.tokens import Chunk
from domain.text import words

_TITLES = frozenset({"dr", "docteur", "doctor", "pr", "m", "mr", "mme", "mrs", "ms", "madame", "monsieur"})
_AFTER_A_NAME = frozenset(words("a aurait est serait peut pourrait travaille alors svp is has then please"))
_LEADS = _TITLES | {"avec", "with", "chez", "sauf", "ou", "or"}


@dataclass(frozen=True)
class Choice:
    wanted: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    unknown: bool = False
    anyone: bool = False
    described: bool = False
    said: tuple[int, ...] = ()  # the tokens that say all this

    def __bool__(self) -> bool:
        return bool(self.wanted or self.refused or self.unknown or self.anyone or self.described)


def named_staff(text: str, found: Sequence[Chunk], staff: tuple[str, ...]) -> dict[int, tuple[str, ...]]:
    """The practitioners that a word could name, by where that word starts in the text."""
    known, named = _by_word(staff), {}
    for at, chunk in enumerate(found if staff else ()):
        word = chunk.text.removesuffix("'s").rpartition("'")[2]
        word = word if word in known or is_everyday(word) else nearest(word, list(known)) or word
        if word not in known:
            continue
        # "Anne-Marie" is not Marie, unless the clinic has an Anne-Marie.
        joined = [
            found[near].text
            for near, mark in ((at - 2, chunk.start - 1), (at + 2, chunk.end))
            if 0 <= near < len(found) and text[mark : mark + 1] == "-" and found[near].text.isalpha()
        ]
        led = at > 0 and (found[at - 1].text in _LEADS or found[at - 1].text == ".")
        capital = any(map(str.isupper, text[chunk.start : chunk.end])) and (
            at > 0 or len(found) < 8 or found[1].text in _AFTER_A_NAME
        )
        plain = not is_everyday(word) or led or capital or len(found) <= 2
        if plain and all(each in known for each in joined):
            named[chunk.start] = known[word]
    return named


@lru_cache(maxsize=16)
def _by_word(staff: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    own = {name: [word for word in words(name) if word not in _TITLES and len(word) > 2] for name in staff}
    own = {name: parts or list(words(name)[-1:]) for name, parts in own.items()}
    return {word: tuple(n for n in staff if word in own[n]) for parts in own.values() for word in parts}


def read_practitioners(message: Message, named: dict[int, tuple[str, ...]], staff: tuple[str, ...]) -> Choice:
    wanted: list[str] = []
    refused: list[str] = []
    bygone: list[str] = []
    said = [at for match in message.all(Cue.ANYONE) for at in match.places]
    into, last, negated = wanted, -9, False
    for places in _mentions(message):
        options = [named[message.tokens[at].start] for at in places]
        names = [name for name in options[0] if all(name in each for each in options)] or options[0]
        if message.within(places, Cue.NAMED_IN_PASSING) or _signs(places, message):
            said += places
            continue
        if message.within(places, Cue.NOT_WITH):
            into = refused
        elif not _is_listed(range(last + 1, places[0]), message) or message.within([last + 1], Cue.HEDGE):
            into = bygone if _is_bygone(places[0], message) else wanted
            negated |= _is_negated(places[0], message)
        into += names
        said += _phrase(places, message)
        last = places[-1]
    doctors = [name for name in staff if words(name)[:1] in (("dr",), ("docteur",), ("doctor",))]
    strangers = list(_strangers(message))
    if message.has(Cue.THE_DOCTOR) and not (
        wanted or refused or strangers or message.has(Cue.HUMAN, Cue.WAIT)
    ):
        against = message.within(message.leading(message.all(Cue.THE_DOCTOR)[0].start, 2), Cue.EXCEPT)
        (refused if against else wanted).extend(doctors)
    said += [at for places in strangers for at in _phrase(places, message)]
    anyone = message.has(Cue.ANYONE)
    # "La dernière fois c'était Marie" asks for her, if it asks for no one else.
    asked = wanted or ([] if anyone or strangers else bygone)
    kept = tuple(dict.fromkeys(name for name in asked if name not in refused))
    unknown = bool(strangers) or negated
    described = message.has(Cue.DESCRIBED) and not (kept or refused or anyone)
    said += [m.start for m in message.all(Cue.DESCRIBED) if message.within([m.start], Cue.EXCEPT, Cue.RATHER)]
    wishes = () if negated else kept, tuple(dict.fromkeys(refused))
    return Choice(*wishes, unknown, anyone and not kept, described, tuple(said))


def read_same_one(message: Message) -> bool | None:
    return False if message.has(Cue.ANOTHER_ONE) else message.has(Cue.THE_SAME_ONE) or None


def _mentions(message: Message) -> Iterator[list[int]]:
    """Runs of words that name one practitioner: "Marie", "Marie Roy"."""
    for _, run in groupby(enumerate(sorted(message.staff)), key=lambda pair: pair[1] - pair[0]):
        places = [at for _, at in run]
        namesake = proper_name_at(message.tokens[places[-1]].end, message)  # "Marie Dupont" is a patient
        if not namesake or message.within([places[0] - 1], Cue.WITH_WHOM, Cue.TITLE):
            yield places


def _is_bygone(at: int, message: Message) -> bool:
    """Said of a past visit, or of the appointment as it stands: "mon rendez-vous avec Thomas"."""
    nearest = message.within(message.leading(at, 8), Cue.PAST, Cue.WANT, Cue.BOOK)
    return bool(
        message.within(message.leading(at, 2), Cue.HELD) or (nearest and nearest[0].label is Cue.PAST)
    )


def _is_negated(at: int, message: Message) -> bool:
    """A negation that no pattern accounts for may be a refusal, so the patient is asked."""
    before = list(takewhile(lambda each: each not in message.staff, message.leading(at, 6)))
    dated = any(not {"glue", "link"} & dict(m.label).keys() and m.start in before for m in message.times)
    negations = [m for m in message.within(before, Cue.NEGATION) if message.within(m.places, Cue.EXCEPT)]
    return bool(negations) and not dated and not message.is_question(at) and not message.has(Cue.ABSENT)


def _signs(places: list[int], message: Message) -> bool:
    """ "Merci, Marie" either thanks her or is signed by a namesake."""
    alone = len(message.clause(places[0])) == len(places)
    ends = (
        places[-1] == len(message.tokens) - 2 and "\n" in message.text[message.tokens[places[0] - 1].start :]
    )
    courteous = message.within([places[0] - 2], Cue.THANKS, Cue.GREETING)
    return alone and places[0] > 1 and message.tokens[places[-1] + 1].word != "?" and bool(ends or courteous)


def _is_listed(between: range, message: Message) -> bool:
    """A refusal carries over in "pas Marie ou Thomas", but not in "pas Marie, Thomas"."""
    return len(between) <= 3 and bool(message.within(between[:1], Cue.OTHERWISE, Cue.ALSO))


def _strangers(message: Message) -> Iterator[list[int]]:
    for match in message.all(Cue.WITH_WHOM)[:6]:
        last = match.end if message.within([match.end], Cue.TITLE) else match.end - 1
        find = name_at if message.within([last], Cue.TITLE) else proper_name_at
        span = find(message.tokens[last].end, message)
        elsewhere = (Cue.WAIT, Cue.BUSY, Cue.PAST, Cue.EXCEPT, Cue.HUMAN, Cue.PRACTICAL, Cue.EVENT)
        if span and not message.within([match.start, *message.leading(match.start, 3)], *elsewhere):
            places = message.places(span)
            if places and message.staff.isdisjoint(places):
                yield places


def _phrase(places: list[int], message: Message) -> range:
    """The name with the words that belong to it: "uniquement avec le Dr Roy", "ou Thomas"."""
    start, end = places[0], places[-1] + 1
    refusals = message.within(places, Cue.NOT_WITH)
    start, end = min([start, *(m.start for m in refusals)]), max([end, *(m.end for m in refusals)])
    while message.within([start - 1], Cue.TITLE, Cue.WITH_WHOM, Cue.ONLY):
        start -= 1
    if start - 2 in message.staff and message.within([start - 1], Cue.OTHERWISE, Cue.ALSO):
        start -= 1
    while message.within([end], Cue.ONLY):
        end += 1
    return range(start, end)
