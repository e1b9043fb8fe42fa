"""Who a request is for."""

from typing import NamedTuple

from adapters.readers.builtin.acts.names import end_of, introduced_name, proper_name_at
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.text.message import Message
from adapters.readers.builtin.text.patterns import Match
from domain.intent import Relation

MOST_PEOPLE = 4
_RELATIONS = {
    Cue.DAUGHTER: Relation.DAUGHTER,
    Cue.SON: Relation.SON,
    Cue.CHILD: Relation.CHILD,
    Cue.MOTHER: Relation.MOTHER,
    Cue.FATHER: Relation.FATHER,
    Cue.PARTNER: Relation.PARTNER,
}


class Person(NamedTuple):
    relation: Relation | None = None
    name: range = range(0)  # in the text


def read_people(message: Message) -> list[Person]:
    """Everyone whom the message asks for, the others before the sender."""
    myself = [Person(Relation.SELF)] if message.has(Cue.MYSELF) else []
    kin = _kin(message)
    if not message.has(Cue.OTHER_PERSON) and not _is_the_answer(kin, message):
        named = _whose(message)
        return [Person(name=named)] if named else myself
    meant = [m for m in kin if message.within([m.start], Cue.OTHER_PERSON)][:1] or kin[:1]
    for match in kin:  # "pour ma fille et mon fils"
        between = range(meant[-1].end, match.start)
        listed = any(message.tokens[at].word in message.words.joiners for at in between[:4])
        if listed and (len(between) <= 4 or message.within([match.start], Cue.OTHER_PERSON)):
            meant.append(match)
    people = [Person(_relation(m, message), name) for m in meant for name in _names_after(m, message)]
    people = people or [Person(Relation.OTHER)]
    if not people[0].name:
        named = introduced_name(message, Cue.CALLED, Cue.IN_THE_NAME_OF) or _whose(message)
        people[0] = people[0]._replace(name=named or range(0))
    people = list(dict.fromkeys(people))
    if meant:  # "mes deux enfants": the second is not the child whom we know by then
        people += [Person(Relation.OTHER)] * (_how_many(meant[0], message) - len(people))
    return [*people[:MOST_PEOPLE], *myself]


def _how_many(kin: Match[Cue], message: Message) -> int:
    return min(message.tokens[kin.start - 1].values.get("{number}", 1), MOST_PEOPLE)


def _kin(message: Message) -> list[Match[Cue]]:
    """The longest words for a relative, so that a "belle-fille" is no daughter."""
    found = [m for m in message.all(Cue.KIN) if message.within(message.leading(m.start, 5), Cue.OWN)]
    longest = (m for m in found if all(_size(o) <= _size(m) for o in message.within(m.places, Cue.KIN)))
    # "Ma petite" is a child only where no other word for one follows.
    return sorted((m for m in longest if not message.within([m.end], Cue.KIN)), key=lambda m: m.start)


def _size(match: Match[Cue]) -> int:
    return match.end - match.start


def _is_the_answer(kin: list[Match[Cue]], message: Message) -> bool:
    """A message that is only "ma fille", or "c'est ma fille Léa"."""
    if not kin or message.within([kin[0].start - 2], Cue.THANKS):  # "merci mon petit"
        return False
    named = message.places(_names_after(kin[0], message)[0])
    rest = message.unexplained(message.everywhere, Cue.KIN, Cue.OWN, Cue.FILLER, Cue.NO, Cue.THANKS)
    return set(rest) <= set(named)


def _relation(kin: Match[Cue], message: Message) -> Relation:
    if message.tokens[kin.start - 1].word in ("autre", "other"):
        return Relation.OTHER
    exact = (m.label for m in message.within([kin.start], *_RELATIONS) if m.places == kin.places)
    return next((_RELATIONS[cue] for cue in exact), Relation.OTHER)


def _names_after(kin: Match[Cue], message: Message) -> list[range]:
    """ "Ma fille Léa", "ma fille, Léa Roy", "mes enfants Léa et Tom"; an empty range for none."""
    names: list[range] = []
    at = kin.end - 1
    while len(names) < MOST_PEOPLE:
        following = message.tokens[at + 1]
        joined = following.word == "," or (bool(names) and following.word in message.words.joiners[:1])
        at += joined
        at = max((m.end - 1 for m in message.within([at + 1], Cue.WHO_IS) if not names), default=at)
        at += message.tokens[at + 1].word == "," and not joined
        at += bool(message.within([at + 1], Cue.TITLE))  # "ma mère, Mme Roy"
        name = proper_name_at(message.tokens[at].end, message)
        if not name or (names and not joined):
            break
        names.append(name)
        at = message.places(name)[-1]
    return names or [range(0)]


def _whose(message: Message) -> range | None:
    """As in "un rendez-vous pour Léa", or "Léa's appointment". A practitioner's name is not taken for one."""
    starts = [end_of(match.end - 1, message) for match in message.all(Cue.WHOSE)[:4]]
    spans = [proper_name_at(start, message) for start in starts]
    for match in message.all(Cue.OWNS)[:2]:
        owner = message.tokens[match.start]
        spans += [range(owner.start, owner.end - 2)] if proper_name_at(owner.start, message) else []
    return next((s for s in spans if s and not message.staff.issuperset(message.places(s)[:2])), None)
