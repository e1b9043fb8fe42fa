"""Telling a room's label from the other words found over a grid."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from adapters.sheets.grid.dates import MONTH, WEEKDAY, beside_date, fold_in_place, says_closed, trimmed
from domain.text import fold, mentions, words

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
    r"[:!?]$|=|(?:\b[a-zà-ÿ]+ ){3}[a-zà-ÿ]|\d/\d\d|(?:\d[ .]?){8}"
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
_OUT_OF_USE = re.compile(
    r"\b(?:en |in |on |under )?(?:fermee?s?|fermeture|conges?|vacances|absente?|absence|closed|holidays?|off"
    r"|away|leave|travaux|panne|maintenance|hs|hors service|indisponible|unavailable|out of (?:order|use))\b"
)


@dataclass(frozen=True)
class Rooms:
    known: tuple[str, ...]  # those that the treatment table names
    unnamed: str  # what to call the only room of a grid that names none
    is_booking: Callable[[str], bool]  # whether a text names a treatment or holds a phone number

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

    def out_of_use(self, label: str) -> str:
        """The room that a label such as "Salle 2 (fermée)" names, if it says so."""
        found = None if self.knows(label) else _OUT_OF_USE.search(fold_in_place(label))
        name = trimmed(label[: found.start()].partition("(")[0]) if found and "=" not in label else ""
        return name if self.is_name(name) else ""

    def of_grid(self, title: str, captions: Iterable[str]) -> str:
        """The room of a grid with one column a day: the tab's name, or a known room that a caption names."""
        names = (self._known_in(title), self.in_title(title), *map(self._known_in, captions))
        return next(filter(None, names), self.unnamed)

    def in_title(self, title: str) -> str:
        """Less its dates and marks of a copy: a copied tab must be the same room, and so a doubled day."""
        rest = beside_date(_COPY.sub("", title.strip()))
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
    aside = bool(
        len(label) > _LONGEST or _REMARK.search(label) or _ASIDE.fullmatch(said) or says_closed(label)
    )
    return fold(label), aside, bool(said and not aside and not _ANY_ROOM.fullmatch(said))
