"""What a patient asked for, agreed to and was told, from the words of their chat alone."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from benchmarks.storm.checker.evidence import Message

Goal = Literal["book", "move", "cancel", "her move"]
Moment = tuple[int, int, int]  # day of the month, hour and minute: the storm lasts one week

RELAYED = "Accueil : "
PROMISE = re.compile(r"Je vous écris dès")
HANDED_OVER = re.compile(r"Une personne vous répond|vous aurez une réponse")
_MOMENT = re.compile(r"(\d+) janvier à (\d+)h(\d\d)")
_ARRIVAL = re.compile(r"(?:arriver|arrivée) à (\d+)h(\d\d)")
_READ_BACKS: dict[Goal, str] = {"book": "Je réserve ?", "move": "Je déplace ce", "cancel": "J'annule ce"}
_CONFIRMATIONS: dict[Goal, str] = {"book": "C'est réservé", "move": "C'est déplacé", "cancel": "C'est annulé"}
_HER_MOVE = re.compile(r"L'accueil a dû déplacer votre rendez-vous.*")
_NOT_ROUTINE = re.compile(r"annuler|parler à quelqu'un")


class Terms(NamedTuple):
    goal: Goal
    start: Moment
    arrival: tuple[int, ...]  # hour and minute
    text: str


def moments(text: str) -> list[Moment]:
    return [(int(day), int(hour), int(minute)) for day, hour, minute in _MOMENT.findall(text)]


def read_back(text: str) -> Terms | None:
    return _terms(text, _READ_BACKS)


def confirmation(text: str) -> Terms | None:
    if hers := _HER_MOVE.search(text):  # other times are offered after it
        return _terms(hers[0], {"her move": hers[0]})
    return _terms(text, _CONFIRMATIONS)


def _terms(text: str, signs: dict[Goal, str]) -> Terms | None:
    if not (goal := next((goal for goal, sign in signs.items() if sign in text), None)):
        return None
    start, arrival = moments(text)[-1], _ARRIVAL.search(text)
    return Terms(goal, start, tuple(map(int, arrival.groups())) if arrival else start[1:], text)


class Chat:
    def __init__(self, phone: str, messages: list[Message]) -> None:
        self.phone = phone
        self.said = [message.text for message in messages if not message.from_bot]
        self.heard = [message.text for message in messages if message.from_bot]
        self.confirmed = list(filter(None, map(confirmation, self.heard)))
        self.agreed = [
            terms
            for question, answer in pairwise(messages)
            if question.from_bot and (terms := read_back(question.text))
            if not answer.from_bot and answer.text.lower().startswith("oui")
        ]
        last_word = max((at for at, message in enumerate(messages) if not message.from_bot), default=-1)
        # A send whose outcome was unknown may come twice, and the copy answers nothing.
        previous = [message for message in messages[:last_word] if message.from_bot][-1:]
        self.last_answers = [each.text for each in messages[last_word + 1 :] if each not in previous]

    @property
    def expects(self) -> Terms | None:
        """The appointment that they will turn up for."""
        return self.confirmed[-1] if self.confirmed and self.confirmed[-1].goal != "cancel" else None

    @property
    def routine(self) -> bool:
        """They asked for neither a person nor a cancellation, and did not leave a question unanswered."""
        last = self.last_answers[-1] if self.last_answers else ""
        went_silent = not self.confirmed and "?" in last and RELAYED not in last
        gave_up = "Laissez tomber" in self.said
        return not any(map(_NOT_ROUTINE.search, self.said)) and (gave_up or not went_silent)
