"""A patient, who knows nothing but the messages on their phone."""

import asyncio
import re
from contextlib import suppress
from random import Random

from benchmarks.storm.checker.chat import (
    HANDED_OVER,
    PROMISE,
    RELAYED,
    Goal,
    Moment,
    Terms,
    confirmation,
    moments,
    read_back,
)
from benchmarks.storm.handsets import Handset
from benchmarks.storm.model import Liar
from benchmarks.storm.week import TREATMENTS
from benchmarks.storm.wishes import NAMES, TEMPERS, Temper, Wish

PATIENCE = 150  # seconds; the answer to a lost webhook takes up to 80
_ECHO_SECONDS = 20
_MOST_MESSAGES = 14  # for one request
_CHOICE = re.compile(r"^\d\. \w+ \d+ janvier à \S+$", re.MULTILINE)
_FULL = re.compile(r"pas de place|le plus proche")


class Patient:
    def __init__(self, handset: Handset, model: Liar, chance: Random) -> None:
        self._handset, self._model, self._chance = handset, model, chance
        self._name, self._wish = chance.choice(NAMES), Wish.any(chance)
        (self._care,) = chance.choices(TREATMENTS, weights=[each.demand for each in TREATMENTS])
        (self._temper,) = chance.choices(list(TEMPERS), weights=list(TEMPERS.values()))
        self._leaves_early = chance.random() < 0.5  # or else with a slot held
        self._chosen: Moment | None = None
        self._last = ""

    async def live(self) -> None:
        """They never write again to a silent assistant: that would hide a lost message."""
        with suppress(TimeoutError):
            if not await self._pursue("book"):
                return
            if self._temper is Temper.MOVES:
                self._wish = Wish.any(self._chance)
                await self._pursue("move")
            elif self._temper is Temper.CANCELS:
                await self._pursue("cancel")

    async def _pursue(self, goal: Goal) -> bool:
        await self._ask(goal, "Bonjour, ")
        for _ in range(_MOST_MESSAGES):
            text = await self._read()
            if done := confirmation(text):
                return done.goal == goal
            if HANDED_OVER.search(text) or RELAYED in text:
                return False
            if PROMISE.search(text):
                continue
            await asyncio.sleep(self._chance.uniform(0, 0.5))
            terms = read_back(text)
            if self._temper is Temper.VANISHES and (terms or (_CHOICE.search(text) and self._leaves_early)):
                return False
            await (self._weigh(terms, goal) if terms else self._answer(text, goal))
        await self._handset.say(self._model.overhear("Laissez tomber", gives_up=True))
        return False

    async def _read(self) -> str:
        """The same message again is taken for a duplicate, unless nothing follows it."""
        text = await self._handset.next(PATIENCE)
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE if confirmation(text) else _ECHO_SECONDS):
                while text == self._last:
                    text = await self._handset.next(PATIENCE)
        self._last = text
        return text

    async def _answer(self, text: str, goal: Goal) -> None:
        offered = moments("\n".join(_CHOICE.findall(text)))
        # Anyone takes the nearest time once told that theirs is full.
        suitable = [each for each in offered if self._wish.admits(each) or _FULL.search(text)]
        if self._temper is Temper.WANTS_A_PERSON:
            await self._handset.say(self._model.overhear("Je préfère parler à quelqu'un", acts=["human"]))
        elif suitable and goal != "cancel" and f"{self._care.name} :" in text:
            self._chosen = self._chance.choice(suitable)
            await self._handset.choose(offered.index(self._chosen) + 1)
        elif "prénom et nom" in text:
            await self._handset.say(self._model.overhear(self._name, name=self._name))
        elif "numéro de téléphone" in text:
            await self._handset.give_number()
        else:
            await self._ask(goal, "Pardon, ")

    async def _weigh(self, terms: Terms, goal: Goal) -> None:
        right_time = goal == "cancel" or terms.start == self._chosen or self._wish.admits(terms.start)
        if terms.goal != goal or not right_time or f"{self._care.name} pour {self._name}" not in terms.text:
            await self._ask(goal, "Non, ")
        elif self._temper is Temper.WAVERS:
            self._temper, self._wish = Temper.BOOKS, Wish.any(self._chance)
            text = f"Finalement, plutôt {self._wish}"
            await self._handset.say(self._model.overhear(text, acts=["book"], times=self._wish.times))
        else:
            await self._handset.agree()

    async def _ask(self, goal: Goal, opening: str) -> None:
        words, meaning = {
            "book": (
                f"je voudrais un rendez-vous pour {self._care.name.lower()} {self._wish}",
                {"treatments": [self._care.code], "times": self._wish.times},
            ),
            "move": (f"je voudrais déplacer mon rendez-vous à {self._wish}", {"times": self._wish.times}),
            "cancel": ("je dois annuler mon rendez-vous", {}),
        }[goal]
        await self._handset.say(self._model.overhear(opening + words, acts=[goal], **meaning))
