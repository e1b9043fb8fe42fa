"""A contact is a number or an account. A person is someone who is treated."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import dropwhile, pairwise

from rapidfuzz.distance import OSA

from domain.intent import Relation
from domain.text import fold, words

_PROOF_LASTS = timedelta(days=183)  # operators give an unused number to someone else
_CHILDREN = {Relation.DAUGHTER, Relation.SON}

_APOLOGIES = frozenset({"ah", "oh", "pardon", "oups", "desole", "desolee", "enfin", "sorry", "oops"})


@dataclass(frozen=True)
class Person:
    name: str
    relation: Relation = Relation.SELF


@dataclass(frozen=True)
class Link:
    """An entry with no number, which reception has said is this contact's."""

    start: datetime
    name: str


@dataclass(frozen=True)
class Contact:
    phone: str | None = None  # proved by the channel
    typed_phone: str | None = None
    people: tuple[Person, ...] = ()  # those who have been named to us
    links: tuple[Link, ...] = ()
    stopped: bool = False  # wants no message that we start

    @property
    def name(self) -> str:
        """The sender's own."""
        return next((each.name for each in self.people if each.relation is Relation.SELF), "")

    @property
    def number(self) -> str | None:
        return self.phone or self.typed_phone

    def relatives(self, relation: Relation | None = None) -> list[str]:
        """Those whom the word could mean: "mon enfant" may be the daughter, and "ma fille" the child."""
        fits = {relation, Relation.CHILD} if relation in _CHILDREN else {relation}
        fits |= _CHILDREN if relation is Relation.CHILD else set()
        others = (each for each in self.people if each.relation is not Relation.SELF)
        return [each.name for each in others if relation is None or each.relation in fits]

    def knowing(self, person: Person, instead_of: str = "") -> "Contact":
        kept = (
            each
            for each in self.people
            if not (same_name(each.name, person.name) or same_name(each.name, instead_of))
            and not each.relation is person.relation is Relation.SELF
        )
        return replace(self, people=(*kept, person))


def proof_holds(heard_at: datetime | None, now: datetime) -> bool:
    return heard_at is None or now - heard_at < _PROOF_LASTS


def same_name(one: str, other: str) -> bool:
    """ "Camille Martin" and "MARTIN Camille"."""
    return bool(words(one)) and sorted(words(one)) == sorted(words(other))


def shortens(short: str, full: str) -> bool:
    """ "Martin" and "C. Martin" for Camille Martin. "Marie Dupont" is a whole name, and so another's."""
    whole = [part for part in short.split() if any(word[1:] for word in words(part))]
    return (
        len(whole) == 1
        and len(full.split()) > 1
        and not same_name(short, full)
        and all(
            any(each == word or (each[0] == word and each not in words(short)) for each in words(full))
            for word in words(short)
        )
    )


def resembles(one: str, other: str) -> bool:
    """Part of the other's words, or a slip of the finger away: it may be one person, or two."""
    a, b = set(words(one)), set(words(other))
    return bool(a and b) and (a <= b or b <= a or OSA.distance("".join(sorted(a)), "".join(sorted(b))) <= 2)


def respelt(name: str, text: str) -> str:
    """The name with one word as the text spells it, or nothing if the text corrects none."""
    parts = name.split()
    for word in re.findall(r"[^\W\d_]{4,}(?:-[^\W\d_]+)?", text):
        for at, part in enumerate(parts):
            slips = OSA.distance(word.casefold(), part.casefold())
            if 0 < slips <= 1 + (len(part) > 6) and (word[0].isupper() or fold(word)[:3] == fold(part)[:3]):
                return " ".join((*parts[:at], word, *parts[at + 1 :]))
    return ""


def completed(name: str, text: str, is_surname: bool) -> str:
    """A name of one word, made whole by "mathis leroy" or by a surname. Nothing if the text is neither."""
    said = list(dropwhile(lambda word: fold(word) in _APOLOGIES, re.findall(r"[^\s,.!]+", text)))
    if len(name.split()) != 1 or not all(
        re.fullmatch(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", each) for each in said
    ):
        return ""
    if fold(name) in map(fold, said):
        return " ".join(said) if 1 < len(said) <= 3 else ""
    return " ".join((name, *said)) if is_surname and len(said) == 1 else ""


def distinct(names: Iterable[str]) -> list[str]:
    """One name for each person, in its fullest spelling."""
    found: list[str] = []
    for name in sorted(filter(None, names), key=lambda name: -len(fold(name))):
        if not any(same_name(name, other) or shortens(name, other) for other in found):
            found.append(name)
    return found


def known_as(name: str, people: Sequence[str]) -> str:
    """The one person who is surely meant, or nothing."""
    found = [each for each in people if same_name(name, each)]
    found = found or [each for each in people if shortens(name, each) or shortens(each, name)]
    return max(found[0], name, key=len) if len(found) == 1 else ""


def mentioned_in(text: str, people: Sequence[str]) -> str:
    """The one person of a shared phone whose own name is in the text, and not as part of another's."""
    typed, found = re.findall(r"[^\W\d_]+", text), []
    for person in people if people[1:] else ():
        name = set(words(person))
        own = name.difference(*(words(other) for other in people if other != person))
        pairs = pairwise([*typed, ""])
        if any(fold(word) in own and (not then.istitle() or fold(then) in name) for word, then in pairs):
            found.append(person)
    return found[0] if len(found) == 1 else ""
