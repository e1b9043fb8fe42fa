"""Triage, as a nurse would do it on the phone: in doubt, a person reads the message."""

from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import CARE, Match
from domain.intent import Act

ALARMING_TOGETHER = 3  # signs that are ordinary one by one
_SIGNS = (Cue.DANGER, Cue.SYMPTOM, Cue.ACHE, Cue.CONDITION)
_ERRANDS = (Cue.BOOK, Cue.MOVE, Cue.CANCEL, Cue.LATE, Cue.PRICE)


def triage(message: Message, routine: frozenset[Act]) -> Act | None:
    """`routine` is what else the message asks: an illness given as the reason for a move needs no nurse."""
    if in_danger(message):
        return Act.URGENT
    if _dangers(message):  # only weak ones, which no excuse hides
        return Act.MEDICAL
    symptoms, aches = _reported(message, Cue.SYMPTOM), _reported(message, Cue.ACHE)
    treated = message.has(Cue.AFTERMATH)
    excuse = bool(routine & {Act.MOVE, Act.CANCEL, Act.LATE}) and not treated
    asks = message.has(Cue.CLINICAL) or asks_permission(message)
    # A symptom placed on the body is more than a reason given.
    placed = any(message.within(message.clause(sign.start), Cue.BODY) for sign in symptoms)
    if excuse and not asks and not placed and (message.has(Cue.ILLNESS) or not symptoms):
        return None
    if signs := symptoms + aches:
        if _alarming(signs, symptoms, message):
            return Act.URGENT
        if symptoms or treated or not routine:
            return Act.MEDICAL
    offered = message.has(Cue.TREATMENTS) and not message.has(Cue.PERMISSION)  # "traitez-vous l'eczéma ?"
    if asks or (_reported(message, Cue.CONDITION) and not excuse and not offered):
        return Act.MEDICAL
    # Words that no list has, said of a treatment's aftermath, are for a nurse to judge.
    harmless = routine or message.has(Cue.THANKS, Cue.PRICE, Cue.PRACTICAL)
    return Act.MEDICAL if treated and not harmless else None


def is_only_a_past_injury(message: Message) -> bool:
    """As in "j'ai été opéré du genou en décembre", with no word of how it is now."""
    signs = (Cue.SYMPTOM, Cue.ACHE, Cue.CONDITION, Cue.CLINICAL)
    reported = (match for cue in signs for match in _reported(message, cue))
    return message.has(Cue.PAST_INJURY) and all(message.within(m.places, Cue.PAST_INJURY) for m in reported)


def in_danger(message: Message) -> bool:
    dangers = _dangers(message)
    return bool(dangers) and not _are_weak(dangers, message)


def _dangers(message: Message) -> list[Match[Cue]]:
    dangers = _reported(message, Cue.DANGER)
    if not dangers or not message.has(Cue.JEST) or message.has(Cue.AFTERMATH):
        return dangers
    # "Mon compte en banque fait une hémorragie": one stock exaggeration, its object, and no other sign.
    signs = dangers + _reported(message, Cue.SYMPTOM)
    return [] if all(message.within(sign.places, Cue.HYPERBOLE) for sign in signs) else dangers


def _are_weak(dangers: list[Match[Cue]], message: Message) -> bool:
    """ "Impossible de bouger" is a call for help, unless it comes with an errand and no other sign."""
    if any(message.unexplained(danger.places, Cue.WEAK_DANGER) for danger in dangers):
        return False
    others = message.all(Cue.SYMPTOM, Cue.ACHE, Cue.SEVERE, Cue.AFTERMATH)
    others += [part for part in message.all(Cue.BODY) if not _names_care(part, message)]
    if any(message.unexplained(sign.places, Cue.WEAK_DANGER) for sign in others):
        return False
    # Its own "bouger" asks for no move.
    asks = any(not message.within(errand.places, Cue.WEAK_DANGER) for errand in message.all(*_ERRANDS))
    return asks or message.names_care(message.everywhere)


def is_clinical(message: Message) -> bool:
    """Whether it holds more than a lone word that may be a figure of speech."""
    signs = _reported(message, Cue.SYMPTOM) + _reported(message, Cue.ACHE)
    stated = [m for m in _reported(message, Cue.CONDITION) if not message.within(m.places, Cue.HYPERBOLE)]
    asks = message.has(Cue.CLINICAL) or asks_permission(message)
    return bool(asks or stated or _dangers(message) or (signs and message.has(Cue.AFTERMATH)))


def _reported(message: Message, cue: Cue) -> list[Match[Cue]]:
    return [] if cue in _SIGNS and _complains_of_nothing(message) else _stated(message, cue)


def _complains_of_nothing(message: Message) -> bool:
    """ "J'étouffe sous les dossiers". Beside any other sign, such words are taken in earnest again."""
    if not message.has(Cue.NO_COMPLAINT) or message.has(Cue.AFTERMATH, Cue.OTHER_PERSON):
        return False
    signs = (sign for cue in _SIGNS for sign in _stated(message, cue))
    return not any(message.unexplained(sign.places, Cue.NO_COMPLAINT) for sign in signs)


def _stated(message: Message, cue: Cue) -> list[Match[Cue]]:
    """Leaves out what is denied ("aucune brûlure ni cloque") or only wondered about."""
    return [
        match for match in message.all(cue) if not (_denied(match, message) or _names_care(match, message))
    ]


def _names_care(match: Match[Cue], message: Message) -> bool:
    """A physiotherapist's table has "ondes de choc" and "bilan douleur"."""
    return all(CARE in token.keys for token in message.tokens[match.start : match.end])


def _denied(match: Match[Cue], message: Message) -> bool:
    for at in message.leading(match.start, 6):
        if message.within([at], Cue.DENIES):
            return True
        if message.tokens[at].word in message.words.joiners:  # "elle ne répond pas et vomit"
            return False
        if (
            message.unexplained([at], Cue.SYMPTOM, Cue.ACHE)
            and message.tokens[at].word not in message.words.small
        ):
            return False
    return False


def _alarming(signs: list[Match[Cue]], symptoms: list[Match[Cue]], message: Message) -> bool:
    plain = [sign for sign in signs if not message.within(_around(sign, message, 4), Cue.MILD)]
    if not symptoms and not message.has(Cue.AFTERMATH):
        plain = [sign for sign in plain if not message.has(Cue.BOOK, Cue.WANT, Cue.CLINICAL)]
        if message.timed and message.names_care(message.everywhere):  # "au secours, un soin jeudi"
            plain = [sign for sign in plain if not message.within(sign.places, Cue.HYPERBOLE)]
    # With no word of a body or a treatment, the "grosse" of "brûlée, grosse semaine" bears on nothing.
    reach = message.sentence if message.has(Cue.BODY, Cue.AFTERMATH) or plain[1:] else message.clause
    severe = any(message.within(reach(sign.start), Cue.SEVERE) for sign in plain)
    distinct = {message.tokens[sign.end - 1].word for sign in plain}
    return severe or (bool(symptoms) and len(distinct) >= ALARMING_TOGETHER and not message.has(Cue.MILD))


def _around(match: Match[Cue], message: Message, reach: int) -> range:
    clause = message.clause(match.start)
    return range(max(clause.start, match.start - reach), min(clause.stop, match.end + 2))


def asks_permission(message: Message) -> bool:
    return any(
        message.within(message.sentence(match.start), Cue.PERMISSION) for match in message.all(Cue.EXPOSURE)
    )
