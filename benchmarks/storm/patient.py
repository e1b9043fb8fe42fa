"""A patient, who knows nothing but the messages on their phone."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from random import Random

from benchmarks.storm.checker import words
from benchmarks.storm.checker.words import Moment, Terms, first, moments
from benchmarks.storm.errands import Errand, errands
from benchmarks.storm.handsets import Handset
from benchmarks.storm.model import Liar
from benchmarks.storm.wishes import TEMPERS, Temper, Wish

PATIENCE = 150  # seconds; the answer to a lost webhook takes up to 80
_ECHO_SECONDS = 20
_GLANCE_SECONDS = 0.5
_MOST_MESSAGES = 14  # for one request
_PASS_ON_AN_OFFER = 0.3
_SLOT = re.compile(r"^\d\. \w+ \d+ janvier à .*$", re.MULTILINE)
_CHOICE = re.compile(r"^\d\. .*$", re.MULTILINE)
_FULL = re.compile(r"pas de place|le plus proche|les plus proches|aucun créneau")
_MORE_TO_COME = re.compile(rf"{words.PROMISE.pattern}|Nous revenons vers vous")
_WHICH = re.compile(r"Quel rendez-vous|Voici ce que je vois|Pour qui est|la même personne")


class Patient:
    def __init__(self, handset: Handset, model: Liar, chance: Random, doctors: list[str]) -> None:
        self._handset, self._model, self._chance = handset, model, chance
        (self._temper,) = chance.choices(list(TEMPERS), weights=list(TEMPERS.values()))
        self._todo = errands(self._temper, doctors, chance)
        self._people = {errand.name: replace(errand) for errand in reversed(self._todo)}
        self._own = self._people[self._todo[0].name]
        # A cancellation comes later in the storm, when someone may be waiting for the slot.
        self._later = [self._todo.pop()] if self._todo[-1].goal == "cancel" else []
        self._leaves_early = chance.random() < 0.5  # or else with a slot held
        self._chosen: Moment | None = None
        self._booked = self._gone = False
        self._last = self._plan = ""
        self._news: set[str] = set()
        self.idle, self.heard = asyncio.Event(), 0

    async def live(self) -> None:
        await self._converse("")

    async def linger(self, later: asyncio.Event) -> None:
        """For an apology, an offer from the waiting list, or the time to cancel."""
        while not self._gone:
            if self._later and later.is_set() and self._booked:
                self._todo.append(self._later.pop())
                await self._converse("")
            elif text := await self._glance(_GLANCE_SECONDS):
                await self._converse(text)

    async def _converse(self, text: str) -> None:
        """They never write again to a silent assistant: that would hide a lost message."""
        self.idle.clear()
        try:
            for _ in range(_MOST_MESSAGES * (len(self._todo) + 1)):
                text = await self._catch_up(text)
                if self._gone or not await self._reply(text):
                    return
                text = await self._read()
            self._gone = True
            await self._say("Laissez tomber", gives_up=True)
            await self._read()
        except TimeoutError:
            self._gone = True
        finally:
            self.idle.set()

    async def _catch_up(self, text: str) -> str:
        """They take in every message that has come, and answer the last."""
        self._take_in(text)
        while more := await self._glance(self._chance.uniform(0.01, 0.5)):
            self._take_in(text := more)
        return text

    async def _glance(self, seconds: float) -> str:
        with suppress(TimeoutError):
            while (text := await self._handset.next(seconds)) == self._last:
                pass
            self._last, self.heard = text, self.heard + 1
            return text
        return ""

    async def _read(self) -> str:
        """The same message again is taken for a duplicate, unless nothing follows it."""
        text = await self._handset.next(PATIENCE)
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE if words.confirmations(text) else _ECHO_SECONDS):
                while text == self._last:
                    text = await self._handset.next(PATIENCE)
        self._last, self.heard = text, self.heard + 1
        return text

    def _take_in(self, text: str) -> None:
        self._gone |= bool(words.HANDED_OVER.search(text)) or words.RELAYED in text
        if any(terms.session for terms in words.read_back(text)):
            self._plan = text
        if words.STILL_LISTED.search(text) or "Rien n'est donc réservé" in text:
            self._todo.clear()
        if text in self._news:
            return
        self._news.add(text)
        if done := words.confirmations(text):
            self._booked = True
            finished = next((e for e in self._todo if done[0].goal in (e.goal, "her move") or e.was), None)
            self._todo = [errand for errand in self._todo if errand is not finished]
        if lost := words.NOT_WRITTEN.findall(text):
            self._todo = [replace(self._own, sessions=1, any_time=True) for _ in lost] + self._todo
        for line in reversed(first(words.APOLOGY, text).strip().splitlines()):
            person = next((each for name, each in self._people.items() if name in line), self._own)
            move = replace(person, goal="move", any_time=True, was=moments(line)[0], sessions=1)
            self._todo.insert(0, move)

    async def _reply(self, text: str) -> bool:
        """Whether they now wait for a message."""
        if words.FREED.search(text):
            passes = self._booked or self._chance.random() < _PASS_ON_AN_OFFER
            self._todo = [] if passes else [replace(self._own, any_time=True)]
            await self._handset.choose(2 if passes else 1)
        elif not self._todo:
            return False
        elif words.PLAN_QUESTION.search(text):
            await self._weigh(words.read_back(self._plan), text, self._todo[0])
        elif not _MORE_TO_COME.search(text) and not (text and text == self._plan):
            terms = words.read_back(text)
            if self._temper is Temper.VANISHES and (terms or (_SLOT.search(text) and self._leaves_early)):
                self._gone = True
                return False
            await (self._weigh(terms, text, self._todo[0]) if terms else self._answer(text, self._todo[0]))
        return True

    async def _answer(self, text: str, errand: Errand) -> None:
        offered, full = _SLOT.findall(text), _FULL.search(text)
        # Anyone but those who would rather wait takes the nearest time once told that theirs is full.
        suitable = [line for line in offered if errand.any_time or full or self._suits(errand, line)]
        theirs = [line for line in _CHOICE.findall(text) if errand.name in line]
        if self._temper is Temper.WANTS_A_PERSON and text:
            await self._say("Je préfère parler à quelqu'un", acts=["human"])
        elif self._would_wait(text, errand):
            await self._say("Mettez-moi sur la liste d'attente", waiting="join")
        elif suitable and errand.goal != "cancel" and (errand.any_time or errand.care.name in text):
            line = self._chance.choice(suitable)
            self._chosen = moments(line)[0]
            await self._handset.choose(int(line[0]))
        elif theirs and _WHICH.search(text):
            await self._handset.choose(int(max(theirs, key=lambda line: errand.was in moments(line))[0]))
        elif "en prendre un deuxième" in text:
            await self._handset.choose(2 if errand.goal == "book" else 1)
        elif re.search("prénom et (?:le )?nom", text):
            await self._say(errand.name, name=errand.name)
        elif "numéro de téléphone" in text:
            await self._handset.give_number()
        else:
            opening = "Non, " if "Je modifie" in text else "Pardon, " if "?" in text else "Bonjour, "
            await self._ask(errand, opening)

    async def _weigh(self, plan: list[Terms], text: str, errand: Errand) -> None:
        terms, line = plan[0], f"{plan[0].text} {plan[0].practitioner}"
        free = errand.goal == "cancel" or errand.any_time or errand.sessions > 1 or _FULL.search(text)
        right_time = free or terms.start == self._chosen or self._suits(errand, line)
        right_goal = terms.goal == errand.goal or (errand.was and terms.goal == "book")
        right_visit = terms.name == errand.name and errand.care.name in terms.text
        right_count = len(plan) <= errand.sessions and (errand.sessions == 1 or terms.session)
        if self._would_wait(text, errand):
            await self._say("Mettez-moi sur la liste d'attente", waiting="join")
        elif not (right_goal and right_time and right_visit and right_count):
            await self._ask(errand, "Non, ")
        elif self._temper is Temper.WAVERS:
            self._temper, errand.wish = Temper.BOOKS, Wish.any(self._chance)
            await self._say(f"Finalement, plutôt {errand.wish}", acts=["book"], times=errand.wish.times)
        else:
            await self._handset.agree()

    def _would_wait(self, text: str, errand: Errand) -> bool:
        return self._temper is Temper.WAITS and not errand.any_time and bool(_FULL.search(text))

    def _suits(self, errand: Errand, line: str) -> bool:
        return errand.wish.admits(moments(line)[-1]) and errand.practitioner in line

    async def _ask(self, errand: Errand, opening: str) -> None:
        text, meaning = errand.request()
        await self._say(opening + text, **meaning)

    async def _say(self, text: str, **meaning: object) -> None:
        await self._handset.say(self._model.overhear(text, **meaning))
