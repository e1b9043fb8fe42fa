"""The assistant's sentences, as a patient understands them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Goal = Literal["book", "move", "cancel", "her move"]
Moment = tuple[int, int, int]  # day of the month, hour and minute: the storm lasts one week

RELAYED = "Accueil : "
PROMISE = re.compile(r"Je vous écris dès")
HANDED_OVER = re.compile(r"Une personne vous répond|vous aurez une réponse")
APOLOGY = re.compile(r"un imprévu nous empêche d'assurer ces? rendez-vous.*((?:\n• .*)+)")
FREED = re.compile(r"une place s'est libérée")
STILL_LISTED = re.compile(r"Vous (?:êtes|restez) sur la liste d'attente")
JOINED = re.compile(
    r"Vous êtes sur la liste d'attente : (?P<care>[^,]+), \w+ (?P<day>\d+) janvier"
    r"(?: (?:(?P<since>\d+h\d\d)–|avant )(?P<until>\d+h\d\d))?\."
)
PLAN_QUESTION = re.compile(r"Je réserve ce calendrier|Je remplace vos séances")  # may follow its plan apart
NOT_WRITTEN = re.compile(r"Le créneau du .* il n'est pas enregistré")
PRACTITIONER = re.compile(r"Dr \w+")
SESSION = re.compile(r"\b\d+/\d+\b")
_UNPLANNED = "Encore à planifier"  # sessions that fall past the grid
_MOMENT = re.compile(r"(\d+) janvier à (\d+)h(\d\d)")
_ARRIVAL = re.compile(r"(?:arriver|arrivée) à (\d+)h(\d\d)")
_START = re.compile(r"début du rendez-vous à (\d+)h(\d\d)")
_NAME = re.compile(r"pour ([A-ZÉ]\w+ [A-ZÉ]\w+)")
_READ_BACKS: dict[Goal, str] = {
    "book": r"Je réserve \?|« oui » pour réserver|^Voici (?:ce que je vous propose|la suite) pour",
    "move": r"Je déplace ce|« oui » pour le déplacer|^Voici le nouveau calendrier",
    "cancel": r"J'annule ce ",
}
_CONFIRMATIONS: dict[Goal, str] = {
    "book": "C'est réservé",
    "move": "C'est déplacé",
    "cancel": "C'est annulé",
    "her move": "L'accueil a dû déplacer",
}


class Terms(NamedTuple):
    goal: Goal
    start: Moment
    arrival: tuple[int, ...]  # hour and minute
    text: str
    name: str = ""
    practitioner: str = ""
    session: str = ""  # such as "2/3"
    was: Moment | None = None  # of a move
    done: Goal | None = None  # what the assistant wrote, where reception's move is told in its place


def first(pattern: re.Pattern[str], text: str) -> str:
    return found[found.lastindex or 0] if (found := pattern.search(text)) else ""


def moments(text: str) -> list[Moment]:
    return [(int(day), int(hour), int(minute)) for day, hour, minute in _MOMENT.findall(text)]


def read_back(text: str) -> list[Terms]:
    """One for a visit, and one for each session of a course."""
    return list(_terms(text, _READ_BACKS))


def confirmations(text: str) -> list[Terms]:
    return list(_terms(text, _CONFIRMATIONS))


def called_off(text: str) -> list[Moment]:
    return moments(first(APOLOGY, text))


def _terms(text: str, signs: dict[Goal, str]) -> Iterator[Terms]:
    for paragraph in text.split("\n\n"):
        if goal := next((goal for goal, sign in signs.items() if re.search(sign, paragraph)), None):
            heading, *lines = paragraph.split("\n• ")
            dated = [line for line in lines if not line.startswith(_UNPLANNED)]
            yield from (_visit(goal, heading, line) for line in dated or [heading])


def _visit(goal: Goal, heading: str, line: str) -> Terms:
    *before, start = moments(line)
    arrival = tuple(map(int, found.groups())) if (found := _ARRIVAL.search(line)) else start[1:]
    if found := _START.search(line):  # this form gives the arrival first
        start = (start[0], int(found[1]), int(found[2]))
    practitioner = first(PRACTITIONER, line) or first(PRACTITIONER, heading)
    who = (first(_NAME, heading), practitioner, first(SESSION, line))
    return Terms(goal, start, arrival, heading, *who, was=before[0] if before else None)
