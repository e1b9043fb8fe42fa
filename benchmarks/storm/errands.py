"""What a patient has to get done, and the words in which they ask for it."""

from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from benchmarks.storm.checker.words import Moment
from benchmarks.storm.week import DAYS, TREATMENTS, Treatment, who_does
from benchmarks.storm.wishes import NAMES, Temper, Wish

_WANT_A_PRACTITIONER = 0.3


@dataclass
class Errand:
    goal: Literal["book", "move", "cancel"]
    name: str
    care: Treatment
    wish: Wish
    practitioner: str = ""
    daughter: bool = False
    sessions: int = 1
    any_time: bool = False  # the assistant brought it up, so they take what it offers
    was: Moment | None = None  # the appointment that was called off

    def request(self) -> tuple[str, dict[str, object]]:
        """The words, and what a truthful model makes of them."""
        meaning: dict[str, object] = {"acts": [self.goal]}
        meaning |= {"for_whom": "daughter", "person": self.name} if self.daughter else {}
        whose = f"le rendez-vous de ma fille {self.name}" if self.daughter else "mon rendez-vous"
        if self.goal == "cancel":
            return f"je dois annuler {whose}", meaning
        meaning["times"] = self.wish.times
        if self.goal == "move":
            return f"je voudrais déplacer {whose} à {self.wish}", meaning
        meaning |= {
            "treatments": [self.care.code],
            "practitioners": [self.practitioner] * bool(self.practitioner),
        }
        care = self.care.name.lower() + (f" avec {self.practitioner}" if self.practitioner else "")
        if self.sessions > 1:
            meaning |= {"series": True, "sessions": self.sessions, "per_week": self.sessions, "times": []}
            return f"je voudrais {self.sessions} séances de {care}, {self.sessions} par semaine", meaning
        who = f" pour ma fille {self.name}," if self.daughter else ""
        return f"je voudrais un rendez-vous{who} pour {care} {self.wish}", meaning


def errands(temper: Temper, doctors: list[str], chance: Random) -> list[Errand]:
    """In the order in which they are asked for."""

    def booking(name: str) -> Errand:
        (care,) = chance.choices(TREATMENTS, weights=[each.demand for each in TREATMENTS])
        able, choosy = who_does(care, doctors), chance.random() < _WANT_A_PRACTITIONER
        return Errand("book", name, care, Wish.any(chance), chance.choice(able) if able and choosy else "")

    def change(errand: Errand, goal: Literal["move", "cancel"]) -> Errand:
        return replace(errand, goal=goal, wish=Wish.any(chance), practitioner="")

    name, other = chance.sample(NAMES, 2)
    own = booking(name)
    match temper:
        case Temper.MOVES:
            return [own, change(own, "move")]
        case Temper.CANCELS:
            return [
                replace(own, wish=chance.choice((own.wish, Wish(DAYS[-1], "morning")))),
                change(own, "cancel"),
            ]
        case Temper.COURSE:
            return [replace(own, sessions=chance.choice((2, 3)))]
        case Temper.WAITS:
            return [replace(own, wish=Wish(DAYS[-1], "morning"))]
        case Temper.FAMILY if other.split()[0] != name.split()[0]:
            hers = replace(booking(f"{other.split()[0]} {name.split()[1]}"), daughter=True)
            last = change(chance.choice((own, hers)), chance.choice(("move", "cancel")))
            return [own, hers, last][: chance.choice((2, 3, 3))]
    return [own]
