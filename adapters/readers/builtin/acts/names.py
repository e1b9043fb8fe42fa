"""Where a name stands in a message: introduced, signed, or given as the answer to our question."""

import re

from adapters.readers.builtin.acts.treatments import is_everyday
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.lexicon import lexicon
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import CARE
from adapters.readers.builtin.text.tokens import LANGUAGES
from domain.intent import Awaiting
from domain.text import fold, one_line

LONGEST_NAME = 80
MOST_NAME_WORDS = 6
_NAME_WORD = re.compile(r"[ :]*([^\W\d_]+(?:['’-][^\W\d_]+)*)")
_ELISION = re.compile(r"d['’]")
_PARTICLES = frozenset({"de", "du", "le", "la", "van", "von", "der", "den", "el", "al", "ben", "da", "di"})
_AROUND_A_NAME = (Cue.GREETING, Cue.THANKS, Cue.YES, Cue.FINE, Cue.NAME_LEAD, Cue.PUT_DOWN, Cue.CALLED)
_NOT_A_NAME = (
    *(Cue.NO, Cue.GIVES_UP, Cue.WAIT, Cue.ASKS, Cue.BOOK, Cue.WANT, Cue.MOVE, Cue.CANCEL, Cue.HUMAN),
    *(Cue.DANGER, Cue.LIST, Cue.RATHER, Cue.OTHER_PERSON, Cue.UNABLE, Cue.CLINICAL, Cue.CONDITION, Cue.LATE),
    *(Cue.STOP, Cue.OTHER_DAY, Cue.EARLIER, Cue.LATER, Cue.AFTERMATH, Cue.NO_NAME, Cue.SAME_AS_LAST),
    *(Cue.SUBJECT, Cue.MYSELF, Cue.PRICE, Cue.WAITS),
)


def own_name(message: Message, awaiting: Awaiting | None) -> range | None:
    """Where in the text the sender gives a name, beside whatever else is said."""
    if span := introduced_name(message, Cue.NAME):
        return span
    for match in message.all(Cue.NAME_TRAIL)[:1]:
        start = message.clause(match.start).start  # a comma may set it off
        start = message.clause(max(start - 2, 1)).start if start == match.start else start
        said = message.unexplained(range(start, match.start), Cue.GREETING, Cue.NAME_LEAD)
        span = message.span(said) if said else range(0)
        if span and (_is_full_name(span, message, announced=True) or _is_all_names(span, message)):
            return span
    if awaiting is Awaiting.NAME:
        if not _is_something_else(message) and len(message.clauses) == 1:
            return None  # `bare_name` takes it whole
        led = introduced_name(message, Cue.CALLED, Cue.PUT_DOWN, Cue.NAME_LEAD)
        alone = (message.span(clause) for clause in message.clauses[:4])
        found = (span for span in (led, *alone) if span and _is_full_name(span, message, announced=True))
        return next(found, None) or _closing_name(message, Cue.SAID_BEFORE)
    if message.has(Cue.SIGNED) and (span := _closing_name(message, Cue.SIGNED)):
        return span
    if sum(map(str.isupper, message.text)) < 2:  # too few for `_is_full_name`
        return None
    spans = [introduced_name(message, Cue.NAME_LEAD), *_signatures(message)]
    if awaiting is Awaiting.CONFIRMATION:  # all alone, it corrects the read-back
        said = message.unexplained(message.everywhere, Cue.NO, Cue.CORRECTION, Cue.PUT_DOWN)
        spans.append(message.span(said) if said else None)
    return next((span for span in spans if span and _is_full_name(span, message)), None)


def _closing_name(message: Message, lead: Cue) -> range | None:
    """One that ends the message after these words, whatever its case: "JE L AI DIT ROY ANNE"."""
    span = introduced_name(message, lead)
    if not span or message.text[span.stop :].strip(" .!") or message.has(Cue.DANGER, Cue.KIN):
        return None
    return (
        span if _is_all_names(span, message) and not message.staff.issuperset(message.places(span)) else None
    )


def introduced_name(message: Message, *leads: Cue) -> range | None:
    """Where in the text the name after "je m'appelle" stands."""
    for match in sorted(message.all(*leads), key=lambda match: -match.end)[:1]:
        span = name_at(end_of(match.end - 1, message), message)
        # "Moi c'est la LED" introduces nobody.
        care = span and all(_is_care_or_particle(at, message) for at in message.places(span))
        return None if care else span
    return None


def end_of(at: int, message: Message) -> int:
    """Where a token ends in the text. The two of "d'Antoine" share their place."""
    token = message.tokens[at]
    elided = message.tokens[at + 1].start == token.start and _ELISION.match(message.text, token.start)
    return elided.end() if elided else token.end


def _is_care_or_particle(at: int, message: Message) -> bool:
    return CARE in message.tokens[at].keys or message.tokens[at].word in _PARTICLES


def name_at(position: int, message: Message) -> range | None:
    words: list[re.Match[str]] = []
    while len(words) < MOST_NAME_WORDS and (word := _NAME_WORD.match(message.text, position)):
        if not _could_be_name(word[1], len(words), message):
            break
        words.append(word)
        position = word.end()
    while words and fold(words[-1][1]) in _PARTICLES:
        words.pop()
    return range(words[0].start(1), words[-1].end()) if words else None


def proper_name_at(position: int, message: Message) -> range | None:
    """Where nothing announces a name, only its capitals do: "ma fille Léa"."""
    span = name_at(position, message)
    if not span or message.text.isupper():
        return None
    words = list(_NAME_WORD.finditer(message.text, span.start, span.stop))
    while words and not words[-1][1][0].isupper():
        words.pop()
    if not words or not (words[0][1][0].isupper() or words[0][1] in _PARTICLES):
        return None
    span = range(span.start, words[-1].end())
    return None if _means_something(message.places(span)[:1], message) else span


def _signatures(message: Message) -> list[range]:
    """What stands alone at either end of a longer message, courtesies aside."""
    said = message.unexplained(message.everywhere, Cue.GREETING, Cue.THANKS)
    words = [at for at in said if message.tokens[at].word.isalpha()]
    found = []
    for end in {*words[:1], *words[-1:]}:
        clause = message.clause(end)
        if message.within(clause[:1], Cue.GREETING):  # "Bonjour Anne Roy" greets her
            continue
        breaks = [at for at in clause if message.tokens[at].word == "-" or message.within([at], Cue.THANKS)]
        places = [at for at in clause if at in words and at > max((b for b in breaks if b < end), default=0)]
        if places and len(places) < len(words):
            found.append(message.span(places))
    return sorted(found, key=lambda span: -span.start)


def _is_full_name(span: range, message: Message, announced: bool = False) -> bool:
    """Unasked, it takes two capitalised words that mean nothing else, and are not only our staff's."""
    typed = [word for word in message.text[span.start : span.stop].split() if fold(word) not in _PARTICLES]
    capitals = all(_NAME_WORD.fullmatch(word) and word[0].isupper() for word in typed)
    if not capitals or not 2 <= len(typed) <= 3 or message.text.isupper():
        return False
    places = [at for at in message.places(span) if message.tokens[at].word not in _PARTICLES]
    if not typed[2:] and not _is_a_word(typed[0]) and message.staff.isdisjoint(places):
        # After a first name, a surname may be any word: "Ruby Burns", "Loïc Avril", "Chloé Perrin".
        tokens = [message.tokens[at] for at in places]
        if len(tokens) == 2 and tokens[0].word == fold(typed[0]) and not message.within(places, Cue.DANGER):
            return CARE not in tokens[0].keys and not any("{weekday}" in token.values for token in tokens)
    rare = not all(_is_a_word(word) for word in typed)
    return (
        rare and (announced or not message.staff.issuperset(places)) and not _means_something(places, message)
    )


def _is_all_names(span: range, message: Message) -> bool:
    """With no capitals to go by, as in "mathis leroy mon nom"."""
    several = message.text[span.start : span.stop].split()[1:] or message.has(Cue.HINT_SURNAME)
    return (
        bool(several)
        and name_at(span.start, message) == span
        and not message.names_care(message.places(span))
    )


def _means_something(places: list[int], message: Message) -> bool:
    """A word that was only mended into one of ours, as "Rivière" might be, means nothing."""
    known = [at for at in places if _is_a_word(message.typed(at)) and at not in message.staff]
    treatment = message.names_care(places)
    starts = any(match.start in known for match in message.within(known, *Cue))
    return treatment or starts or not message.timed.isdisjoint(known)


def _is_a_word(typed: str) -> bool:
    return is_everyday(fold(typed)) and not _is_listed(typed)


def _is_listed(typed: str) -> bool:
    return any(fold(typed) in lexicon(language).names for language in LANGUAGES)


def _could_be_name(word: str, place: int, message: Message) -> bool:
    folded = fold(word)
    if folded in _PARTICLES:
        return True
    first = re.split("['-]", folded)[0]
    capital = (word.istitle() and place < 2) or (word.isupper() and place == 1 and not message.text.isupper())
    if first in message.words.months or (capital and len(first) > 2):
        return first not in message.words.weekdays
    if first in message.words.names:
        return True
    return not any(map(is_everyday, (folded, first))) or ("'" in folded and word[0] in "DON")


def bare_name(message: Message) -> str:
    """The answer to "your name?" as typed, however odd, unless it is plainly something else."""
    if _is_plainly_a_name(message):
        return one_line(message.text.strip(), LONGEST_NAME)
    said = message.unexplained(message.everywhere, *_AROUND_A_NAME)
    if not said or message.text.rstrip().endswith("?") or _is_something_else(message):
        return ""
    polite = [m for m in message.all(*_AROUND_A_NAME) if m.start == 1 or _after_a_space(message, m.start)]
    start = message.tokens[said[0]].start if any(m.end <= said[0] for m in polite) else 0
    end = message.tokens[said[-1]].end if any(m.start > said[-1] for m in polite) else len(message.text)
    end = min([end, *(message.tokens[m.start].start for m in message.all(Cue.SPELT) if m.start > said[0])])
    name = one_line(message.text[start:end].replace("#", " ").strip(" ,.;:!\n"), LONGEST_NAME + 1)
    words = name.split()
    while words[2:] and fold(words[-1]) in message.words.soft:  # "svp"
        words.pop()
    if words[2:] and words[0] not in _PARTICLES and words[0].islower() and words[1].istitle():
        words = words[1:] if _is_a_word(words[0]) else words  # "toujours Alex Roy"
    name = " ".join(words).rstrip(",")
    lead, _, last = name.rpartition(", ")
    if lead and message.has(Cue.KIN) and is_proper_name(last):  # "eh bien mon mari, Albert Roy"
        name = last
    return name if len(name) <= LONGEST_NAME and any(map(str.isalpha, name)) else ""


def is_proper_name(name: str) -> bool:
    """Whether it can be nothing else. Any short answer passes for a name, and some are calls for help."""
    typed = [word for word in name.split() if fold(word) not in _PARTICLES]
    listed = [_is_listed(word) for word in typed]
    if not 0 < len(typed) <= 3 or all(listed):
        return bool(typed) and all(listed)
    capitals = all(word[0].isupper() and not word.isupper() for word in typed)
    return bool(typed[1:]) and capitals and (listed[0] or not is_everyday(fold(typed[0])))


def _is_plainly_a_name(message: Message) -> bool:
    """ "Parfait Essomba" says no yes, and "inês costa" asks no price."""
    typed = message.text.split()
    if not 0 < len(typed) <= 2 or not all(map(str.isalpha, typed)) or message.has(Cue.DANGER):
        return False
    listed = [_is_listed(word) for word in typed]
    rest = [word for word, known in zip(typed, listed, strict=True) if not known]
    if not typed[1:]:
        return listed[0] and not message.has(*_AROUND_A_NAME)
    # A word that was mended into one of ours, as in "parfait mrci", is no name.
    words = {token.word for token in message.tokens}
    return any(listed) and all(fold(word) in words and not is_everyday(fold(word)) for word in rest)


def _after_a_space(message: Message, at: int) -> bool:
    return message.text[message.tokens[at].start - 1] in " ,\n"


def _is_a_sam(day: int, said: list[int], message: Message) -> bool:
    """A weekday's short form is a first name before a surname: "Sam Okafor"."""
    others = [at for at in said if at != day]
    short = len(message.typed(day)) <= 3 and message.timed.isdisjoint(others)
    surnames = (message.typed(at).isalpha() and not _is_a_word(message.typed(at)) for at in others)
    return short and bool(others) and all(surnames)


def _is_something_else(message: Message) -> bool:
    said = message.unexplained(message.everywhere, *_AROUND_A_NAME)
    tokens = [message.tokens[at] for at in said]
    days = [at for at in said if "{weekday}" in message.tokens[at].values]
    if message.has(Cue.DANGER) or (days and not _is_a_sam(days[0], said, message)):
        return True
    if all(CARE in token.keys or token.word in message.words.small for token in tokens):
        return True
    typed = message.text.split()
    if len(typed) > 1 and all(word.istitle() for word in typed) and not message.has(Cue.NO, Cue.CANCEL):
        return False  # "Will Payne", "Rose Blanche"
    common = [at for at in said if fold(message.typed(at)) in message.words.common - _PARTICLES]
    everyday = all(at in common or at in message.timed for at in said)
    timed = everyday and any("{month}" not in token.values for token in tokens) and len(tokens) > 1
    complains = message.has(Cue.SYMPTOM, Cue.ACHE) and len(tokens) > 2
    sentence = len(common) > 1 or len(typed) > MOST_NAME_WORDS + 2
    kin = message.within(said[:1], Cue.OWN) and message.has(Cue.KIN)
    return timed or complains or sentence or bool(kin or message.within(said, *_NOT_A_NAME))
