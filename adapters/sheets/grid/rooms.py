"""Telling a room's label from the other words found over a grid."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from adapters.sheets.grid.dates import MONTH, WEEKDAY, beside_date
from domain.text import fold, mentions, words

# Heads a column of appointments without naming a room.
_ANY_ROOM = re.compile(
    r"patiente?s?|cliente?s?|noms?|names?|rdv|rendez vous|appointments?|bookings?|nom prenom"
)
# Heads a column that holds no appointments.
_ASIDE = re.compile(
    r"(?:notes?|remarques?|commentaires?|comments?|remarks?|observations?|obs|memos?|infos?|informations?"
    r"|legende?|key|total|totaux|nb|nombre|count|(?:a )?rappel(?:er|s)?|reminders?|a faire|to ?do|to call"
    r"|(?:liste d )?attente|waiting|waitlist|messages?|divers|misc|pense bete|consignes?)\b.*"
    r"|heures?|horaires?|h|times?|hours?|debut|fin|start|end|dates?|jours?|days?|salles?|rooms?|soin|treatment"
    r"|motif|tel|telephone|phone|prix|price|duree|duration|statut|status|paye|paid|matin|apres midi|am|pm"
    r"|morning|afternoon|reservee?s?\b.*|reserved\b.*|fermee?|closed|libre|free|feriee?"
)
_COPY = re.compile(r"\(\d+\)$|^cop(?:ie de|y of) ", re.IGNORECASE)
_PERIOD = re.compile(
    rf"\b(?:semaine|sem|week|wk|w|s|t|q|feuille|feuil|sheet)[ ._-]*\d+\b|\b20\d\d\b|{MONTH}|{WEEKDAY}"
    r"|\b(?:planning|agenda|diary|schedule|calendrier|calendar|rdv|rendez-vous|appointments|semaine|sem|week"
    r"|ancien|old|new|nouveau|copie|copy|backup|sauvegarde|brouillon|draft|archives?|modele|template|test|bis"
    r"|v\d+)\b"
)
_LONGEST = 48


@dataclass(frozen=True)
class Rooms:
    known: tuple[str, ...]  # those that the treatment table names
    unnamed: str  # what to call the only room of a grid that names none

    @cached_property
    def _folded(self) -> set[str]:
        return set(map(fold, self.known))

    def knows(self, label: str) -> bool:
        return fold(label) in self._folded

    def is_aside(self, label: str) -> bool:
        aside = len(label) > _LONGEST or label.endswith(":") or _ASIDE.fullmatch(" ".join(words(label)))
        return bool(aside) and not self.knows(label)

    def is_name(self, label: str) -> bool:
        said = " ".join(words(label))
        return self.knows(label) or bool(said and not self.is_aside(label) and not _ANY_ROOM.fullmatch(said))

    def of_grid(self, title: str, captions: Iterable[str]) -> str:
        """The room of a grid with one column a day: a known one that its titles name, else the tab's name."""
        for text in (*captions, title):
            named = [room for room in self.known if mentions(text, room)]
            longest = max(named, key=len, default="")
            if named and all(mentions(longest, room) for room in named):
                return longest
        # A copy of a tab must come out as the same room, so that its days are seen to be doubled.
        rest = beside_date(_COPY.sub("", title.strip()))
        letters = "".join(fold(letter)[:1] or " " for letter in rest)
        for found in _PERIOD.finditer(letters):
            rest = rest[: found.start()] + " " * len(found[0]) + rest[found.end() :]
        rest = " ".join(rest.split()).strip(" -–_.,()")
        linking = {"du", "au", "de", "of", "to", "c", "wc", "w"}
        return rest if any(not w.isdigit() and w not in linking for w in words(rest)) else self.unnamed
