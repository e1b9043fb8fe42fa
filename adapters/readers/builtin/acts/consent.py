"""Whether a message says yes. A yes changes the schedule, so it is the words left over that decide."""

from adapters.readers.builtin.acts.topics import TOPICS
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from domain.intent import Act, Awaiting, Intent
from domain.text import fold
from domain.wish import Day, When, Wish

AGREEING = (Cue.YES, Cue.FINE, Cue.COMMITS)
HARMLESS = (*AGREEING, Cue.THANKS, Cue.GREETING, Cue.FILLER)
RESERVATIONS = (Cue.HEDGE, Cue.NO, Cue.WAIT, Cue.GIVES_UP, Cue.UNDECIDED, Cue.UNABLE, Cue.ABSENT, Cue.RATHER)
CHANGES = (Cue.MOVE, Cue.CANCEL, Cue.EARLIER, Cue.LATER, Cue.OTHER_DAY, Cue.OTHERS)
_REPEATS: dict[Act | None, Cue] = {Act.CANCEL: Cue.CANCEL, Act.MOVE: Cue.MOVE}  # "oui, annulez"
_SPOKEN_FOR = (*AGREEING, Cue.THANKS, Cue.GREETING, *TOPICS)


def says_yes(message: Message, awaiting: Awaiting | None) -> bool:
    """The caller has checked that the message names no other time or treatment."""
    agreed = message.all(*AGREEING) if awaiting else message.all(Cue.YES, Cue.COMMITS)
    if not agreed or message.has(Cue.PERHAPS) or _only_takes_leave(message):
        return False
    if awaiting is Awaiting.CONFIRMATION and _repeats_the_request(message):
        return True
    if _has_reservations(message):
        return False
    committed = [m for m in message.all(Cue.COMMITS) if _stands_apart(message, m.start)]
    settled = max((match.start for match in committed), default=0)
    negations = (match.start for match in message.all(Cue.NEGATION) if match.start > settled)
    if message.unexplained(negations, *_SPOKEN_FOR):
        return False
    if committed and awaiting is Awaiting.CONFIRMATION:
        return True
    if awaiting is None and message.has(Cue.KEEP) and message.has(Cue.COMMITS):  # answers a reminder
        return not message.has(Cue.LIST) and message.tokens[-1].word != "?"
    first = min(match.start for match in agreed)
    if message.unexplained(range(first), *HARMLESS):
        return _only_questions(message, range(first)) and _stands_apart(message, first)
    rest = message.unexplained(message.everywhere, *HARMLESS)
    if not rest:
        return message.tokens[message.sentence(first).stop].word != "?"
    if awaiting not in (Awaiting.CONFIRMATION, Awaiting.CHOICE):  # a read-back follows a choice
        return False
    # A whole-hearted "oui, c'est parfait" may go on to chat; a bare "ok" may be going anywhere.
    opening, closing = range(rest[0]), range(rest[-1], len(message.tokens))
    hearty = message.within(opening, Cue.YES) and (
        message.within(opening, Cue.FINE) or message.within(closing, Cue.THANKS)
    )
    chats = hearty and _stands_apart(message, first) and not message.is_question(rest[-1])
    chats = chats and not message.within(rest, Cue.PARTNER)  # "mon mari tranchera"
    return bool(chats) or _only_questions(message, range(rest[0], len(message.tokens)))


def agrees(message: Message, intent: Intent, read_back: Act | None) -> bool:
    """Words of agreement, then a remark that asks for nothing and holds no known reservation."""
    asks = (
        intent.acts - {Act.CHAT, *(_REPEATS.keys() & {read_back})}
        or intent.wish
        or intent.doubt
        or intent.appointment
        or intent.shift
    )
    names = (
        intent.treatments or intent.candidates or intent.unknown_treatment or intent.relation or message.staff
    )
    if asks or names or intent.ordinal or intent.person or "?" in message.text:
        return False
    doubts = message.has(Cue.PERHAPS) or _only_takes_leave(message) or _has_reservations(message, read_back)
    return message.has(*AGREEING) and not doubts


def _has_reservations(message: Message, read_back: Act | None = None) -> bool:
    """ "Pas de souci" holds a "pas", but inside words of agreement."""
    against = (cue for cue in (*RESERVATIONS, *CHANGES) if cue is not _REPEATS.get(read_back))
    return any(message.unexplained(match.places, *_SPOKEN_FOR) for match in message.all(*against))


def says_yes_to_a_time(message: Message, intent: Intent) -> bool:
    """As in "oui jeudi 15 h c'est parfait": one plain time, words of agreement, and nothing else.

    The conversation takes it for a yes only if that time is the one it read back.
    """
    wish = intent.wish
    if len(wish.options) != 1 or wish != Wish(wish.options) or intent.acts - {Act.BOOK}:
        return False
    when, day = wish.options[0], wish.options[0].day or Day()
    loose = day.span or day.section or day.which or day.about or day.from_anchor
    if loose or when != When(when.day, part=when.part, at=when.at) or (when.part and not when.day):
        return False
    if intent.doubt or intent.appointment or intent.shift or any(t.word == "?" for t in message.tokens):
        return False
    marks = (*RESERVATIONS, *CHANGES, Cue.NEGATION, Cue.OTHERWISE, Cue.CORRECTION, Cue.INSTEAD_OF)
    if message.has(Cue.PERHAPS):
        return False
    if message.unexplained((match.start for match in message.all(*marks)), *AGREEING):
        return False
    rest = set(message.unexplained(message.everywhere, *HARMLESS)) - message.timed
    return message.has(*AGREEING) and all(message.tokens[at].word in message.words.small for at in rest)


def says_no(message: Message) -> bool:
    return message.has(Cue.NO, Cue.GIVES_UP, Cue.UNABLE, Cue.ABSENT)


def _only_takes_leave(message: Message) -> bool:
    """ "Ok, goodbye" may be walking away from the offer."""
    agreed = (at for match in message.all(*AGREEING) for at in match.places)
    return message.has(Cue.FAREWELL) and not message.unexplained(agreed, Cue.BARE_OK)


def _repeats_the_request(message: Message) -> bool:
    """As in "oui, annulez-le". The reading keeps the cancellation too, for a read-back that offered none."""
    opens = message.within([1], *AGREEING) and message.has(Cue.CANCEL, Cue.MOVE)
    rest = message.unexplained(message.everywhere, *HARMLESS, Cue.CANCEL, Cue.MOVE, Cue.HELD, Cue.WANT)
    small = all(message.tokens[at].word in message.words.small for at in rest)
    return bool(opens) and small and not message.has(*RESERVATIONS) and message.tokens[-1].word != "?"


def _stands_apart(message: Message, at: int) -> bool:
    clause = message.clause(at)
    return not message.unexplained(clause, *HARMLESS) and message.tokens[clause.stop].word != "?"


def _only_questions(message: Message, places: range) -> bool:
    """Whether all that is said here is a question on the side, such as the address."""
    sentences = {message.sentence(at).start: at for at in message.unexplained(places, *HARMLESS)}
    return all(
        _is_about_a_topic(message, at) or _asks_something_else(message, at) for at in sentences.values()
    )


def _is_about_a_topic(message: Message, at: int) -> bool:
    """A word that was only mended into a topic's is no proof of a question."""
    topics = message.within(message.sentence(at), *TOPICS)
    typed = any(message.words.knows(fold(message.typed(match.start))) for match in topics)
    return bool(topics) and (typed or message.is_question(at))


def _asks_something_else(message: Message, at: int) -> bool:
    sentence = message.sentence(at)
    about_the_visit = message.within(sentence, Cue.BOOK, Cue.VISIT, Cue.HELD) or any(
        "{number}" in message.tokens[each].values for each in sentence
    )
    opens = [match.start for match in message.within(sentence, Cue.ASKS)]
    after_a_yes = bool(opens) and not message.unexplained(range(sentence.start, opens[0]), *HARMLESS)
    return after_a_yes and not about_the_visit
