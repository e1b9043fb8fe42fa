"""Telling a room's label from the other words found over a grid."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from adapters.sheets.grid.dates import MONTH, WEEKDAY, beside_date, fold_in_place, trimmed
from domain.cells.entry_text import name_in, numbers_in, treatments_in
from domain.cells.notice import FILLER, notice_starts, read_notice
from domain.clinic import Clinic
from domain.schedule import Fact
from domain.text import fold, mentions, words
from domain.treatment import Table

_ONLY_ROOM = {"fr": "Cabinet", "en": "Room"}
# May stand over a column of appointments without naming its room.
_ANY_ROOM = re.compile(
    r"patiente?s?|cliente?s?|noms?|names?|rdv|rendez vous|appointments?|bookings?|nom prenom|matin|apres midi"
    r"|am|pm|morning|afternoon|libre|free|(?:planning|agenda|diary|schedule|semaine|week)\b.*"
)
# Names a column, or a whole tab, that holds no appointments.
_NOTES = re.compile(
    r"(?:notes?|remarques?|commentaires?|comments?|remarks?|observations?|obs|memos?|infos?|informations?"
    r"|legende?|key|total|totaux|nb|nombre|count|(?:a )?rappel(?:er|s)?|reminders?|a faire|to ?do|to call"
    r"|(?:liste d )?attente|waiting|waitlist|messages?|divers|misc|pense bete|consignes?|reserve[ed]?s?"
    r"|couleurs?|colou?rs?|codes? couleurs?|commandes?|orders?|stocks?|annulations?|cancellations?)\b.*"
)
_ASIDE = re.compile(
    rf"{_NOTES.pattern}"
    r"|heures?|horaires?|h|times?|hours?|debut|fin|start|end|dates?|jours?|days?|salles?|rooms?|soin"
    r"|treatment|motif|tel|telephone|phone|prix|price|duree|duration|statut|status|paye|paid"
)
_COPY = re.compile(r"\(\d+\)$|^cop(?:ie de|y of) ", re.IGNORECASE)
_PERIOD = re.compile(
    rf"\b(?:semaine|sem|week|wk|w|s|t|q|feuille|feuil|sheet|jour|day|page|onglet)[ ._-]*\d+\b"
    rf"|\b20\d\d\b|{MONTH}|{WEEKDAY}"
    r"|\b(?:planning|agenda|diary|schedule|calendrier|calendar|rdv|rendez-vous|appointments|semaine|sem|week"
    r"|ancien|old|new|nouveau|copie|copy|backup|sauvegarde|brouillon|draft|archives?|modele|template|test|bis"
    r"|v\d+)\b"
)
_PERSON = re.compile(r"\b(?:dr|docteur|doctor|mme|mr|mrs|ms|miss)\.? $")
_REMARK = re.compile(
    r"[:!?*]$|=|(?:\b[a-zà-ÿ]+ ){3}[a-zà-ÿ]|\d/\d\d|(?:\d[ .]?){8}"
)  # a legend, a sentence, a date, a phone number
_LINKS = {
    "du",
    "au",
    "de",
    "des",
    "of",
    "to",
    "c",
    "wc",
    "w",
    "soins",
    "clinique",
    "clinic",
    "hebdo",
    "weekly",
}
_LONGEST = 48
_PRESENT = {"present", "presente", "ouvert", "ouverte", "open", "dispo", "disponible", "oui", "ok", "x"}
_ASIDE_START = re.compile(r" ?[(\[,:?!*=]| [-–—/] ")
_A_WEEKDAY = re.compile(rf"(?=[a-z]{{3}}){WEEKDAY}")
_ENDS_IN_LINK = re.compile(r"\b(?:de|du|des|d)\W*$")  # "Salle de repos" is a name


@dataclass(frozen=True)
class Rooms:
    known: tuple[str, ...]  # those that the treatment table names
    unnamed: str  # what to call the only room of a grid that names none
    facts_in: Callable[[str], set[Fact]]  # whether a text holds a name, a treatment and a number
    staff: tuple[str, ...]  # the resources that the table names
    clinic: str  # its name

    @classmethod
    def of(cls, table: Table, clinic: Clinic) -> "Rooms":
        def facts_in(text: str) -> set[Fact]:
            named = treatments_in(text, table)
            found = {
                Fact.NAME: name_in(text, table, named),
                Fact.TREATMENT: named,
                Fact.PHONE: numbers_in(text, clinic.identity.country),
            }
            return {fact for fact, there in found.items() if there}

        known = tuple({fold(room): room for treatment in table for room in treatment.rooms}.values())
        unnamed = known[0] if len(known) == 1 else _ONLY_ROOM[clinic.identity.language]
        return cls(
            known,
            unnamed,
            facts_in,
            tuple({name for each in table for name in each.resources}),
            clinic.identity.name,
        )

    def is_booking(self, text: str) -> bool:
        return bool(self.facts_in(text) - {Fact.NAME})

    def is_staff(self, label: str) -> bool:
        return any(mentions(each, label) for each in self.staff) or bool(
            _PERSON.match(fold(label).split()[0] + " ")
        )

    @cached_property
    def _folded(self) -> set[str]:
        return set(map(fold, self.known))

    def knows(self, label: str) -> bool:
        return _sort(label)[0] in self._folded

    def is_aside(self, label: str) -> bool:
        return _sort(label)[1] and not self.knows(label)

    def is_notes_tab(self, title: str) -> bool:
        return bool(_NOTES.fullmatch(" ".join(words(title)))) and not self.knows(title)

    def is_name(self, label: str) -> bool:
        return _sort(label)[2] or self.knows(label)

    def heading(self, label: str) -> tuple[str, str]:
        """The room's name and the words with it, as in "Maud (à partir de 11h)". The name may be empty."""
        return (label, "") if self.knows(label) else _heading(label)

    def of_grid(self, title: str, captions: Iterable[str]) -> str:
        """The room of a grid with one column a day: the tab's name, or a known room that a caption names."""
        names = (self._known_in(title), self.in_title(title), *map(self._known_in, captions))
        return next(filter(None, names), self.unnamed)

    def in_title(self, title: str) -> str:
        """Less its dates and marks of a copy: a copied tab must be the same room, and so a doubled day."""
        rest = beside_date(_COPY.sub("", title.strip()))
        rest = self.heading(rest)[0] if read_notice(rest).away else rest
        if re.match(r"[A-Z](?:$| - )", rest) and rest[0] not in "SW":  # a letter, but not a week's initial
            return rest[0]
        for found in _PERIOD.finditer(plain := fold_in_place(rest)):
            if not _PERSON.search(plain[: found.start()]):  # "Dr Avril"
                rest = rest[: found.start()] + " " * len(found[0]) + rest[found.end() :]
        rest = trimmed(rest)
        return rest if any(not word.isdigit() and word not in _LINKS for word in words(rest)) else ""

    def _known_in(self, text: str) -> str:
        named = [room for room in self.known if mentions(text, room)]
        longest = max(named, key=len, default="")
        return longest if all(mentions(longest, room) for room in named) and not self.is_aside(text) else ""


@lru_cache(maxsize=4096)
def _sort(label: str) -> tuple[str, bool, bool]:
    """The label folded, whether it heads a side column, and whether it could name a room."""
    said = " ".join(words(label))
    aside = bool(_ASIDE.fullmatch(said))
    notice = read_notice(label).limits and not _ENDS_IN_LINK.search(fold(label)[: notice_starts(fold(label))])
    added = fold(label).partition(" ")[2]
    notice |= bool(
        _ASIDE_START.search(label)
        and (read_notice(added).limits or not read_notice(added).clear or _A_WEEKDAY.search(added))
    )
    remark = len(label) > _LONGEST or _REMARK.search(label) or notice or said in _PRESENT
    return fold(label), aside, bool(said and not aside and not remark and not _ANY_ROOM.fullmatch(said))


@lru_cache(maxsize=4096)
def _heading(label: str) -> tuple[str, str]:
    if _sort(label)[2]:
        return label, ""
    if _sort(label)[1] or "=" in label:
        return "", label
    plain = fold_in_place(label)
    apart, notice = _ASIDE_START.search(label), notice_starts(plain)
    cut = min(apart.start() if apart else len(label), len(label) if notice is None else notice)
    name, rest = label[:cut].split(), label[cut:]
    while len(name) > 1 and name[-1].islower() and FILLER.fullmatch(fold(name[-1])):  # "Maud en congé"
        rest = f"{name.pop()} {rest}"
    if not name and apart and _sort(last := trimmed(label[apart.end() :]))[2] and last.istitle():
        return last, label[: apart.start()]  # "ABSENTE - Maud"
    found = trimmed(" ".join(name))
    return (found, rest.strip()) if _sort(found)[2] and not FILLER.fullmatch(fold(found)) else ("", label)
