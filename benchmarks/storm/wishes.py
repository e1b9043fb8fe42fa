"""Who the patients are and what they want."""

from datetime import date
from enum import Enum
from itertools import product
from random import Random
from typing import NamedTuple

from benchmarks.storm.checker.words import Moment
from benchmarks.storm.week import DAYS, WEEKDAYS

_FIRST_NAMES = """Agathe Bastien Céline Damien Élodie Farid Gaëlle Hugo Inès Jeanne Karim Louise Maya
Noémie Oscar Pauline Quentin Romane Samir Théo Ursule Victor Wassim Yasmine Zoé"""
_SURNAMES = """Arnaud Besson Costa Delmas Etienne Fabre Guérin Hamon Imbert Joly Keita Lenoir Maillard
Nguyen Ollivier Pons Quéré Roussel Sauvage Tessier"""
NAMES = [" ".join(name) for name in product(_FIRST_NAMES.split(), _SURNAMES.split())]
_POPULARITY = (2, 2, 4, 3, 3, 2)  # Wednesday and Saturday are asked for more than they can take
_PARTS = {"none": ("", 0, 24), "morning": (" le matin", 0, 13), "afternoon": (" l'après-midi", 12, 24)}


class Temper(Enum):
    BOOKS = "books"
    WAVERS = "changes their mind at the read-back"
    MOVES = "books, then moves"
    CANCELS = "books, then cancels"
    VANISHES = "goes silent"
    WANTS_A_PERSON = "asks for a person"
    FAMILY = "books, books for a daughter, then may move or cancel one of the two"
    COURSE = "books a course of sessions"
    WAITS = "wants Saturday or nothing, and joins the waiting list"


TEMPERS = dict(zip(Temper, (30, 9, 12, 9, 6, 4, 10, 8, 12), strict=True))  # out of a hundred


class Wish(NamedTuple):
    day: date
    part: str

    @classmethod
    def any(cls, chance: Random) -> "Wish":
        (day,) = chance.choices(DAYS, weights=_POPULARITY)
        return cls(day, "morning" if day == DAYS[-1] else chance.choice(list(_PARTS)))

    def __str__(self) -> str:
        return f"{WEEKDAYS[self.day.weekday()]} {self.day.day} janvier{_PARTS[self.part][0]}"

    @property
    def times(self) -> list[dict[str, object]]:
        """As a truthful model reports it."""
        return [{"day": self.day.day, "month": self.day.month, "part": self.part}]

    def admits(self, moment: Moment) -> bool:
        _, since, until = _PARTS[self.part]
        return moment[0] == self.day.day and since <= moment[1] < until
