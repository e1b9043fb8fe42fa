"""What a patient asked for, agreed to and was told, from the words of their chat alone."""

import re

from benchmarks.storm.checker.evidence import Message
from benchmarks.storm.checker.words import (
    APOLOGY,
    FREED,
    HANDED_OVER,
    JOINED,
    PLAN_QUESTION,
    RELAYED,
    STILL_LISTED,
    Moment,
    Terms,
    called_off,
    confirmations,
    read_back,
)

_NOT_ROUTINE = re.compile(r"annuler|parler à quelqu'un")


class Chat:
    def __init__(self, phone: str, messages: list[Message]) -> None:
        self.phone = phone
        self.said = [message.text for message in messages if not message.from_bot]
        self.heard = [message.text for message in messages if message.from_bot]
        self.agreed: list[Terms] = []
        self.last_plan: list[Terms] = []  # the sessions of the last course that they agreed to
        self.confirmed: list[Terms] = []  # each with the person and the old time of its read-back
        self.not_agreed: list[Terms] = []
        self.expects: list[Terms] = []  # the appointments that they will turn up for
        self.called_off: list[Moment] = []
        self.swapped: list[tuple[Terms, Terms]] = []  # agreed, then confirmed with someone else
        self._awaited: list[Terms] = []
        self._replay(messages)
        last_word = max((at for at, message in enumerate(messages) if not message.from_bot), default=-1)
        # A send whose outcome was unknown may come twice, and the copy answers nothing. Nor does news.
        previous = [message for message in messages[:last_word] if message.from_bot][-1:]
        self.last_answers = [
            each.text
            for each in messages[last_word + 1 :]
            if each not in previous and not FREED.search(each.text) and not APOLOGY.search(each.text)
        ]

    @property
    def routine(self) -> bool:
        """They asked for no person or cancellation, answered every question, and did not choose to wait."""
        last = self.last_answers[-1] if self.last_answers else ""
        left = ("?" in last and RELAYED not in last) or bool(STILL_LISTED.search(last))
        gave_up = "Laissez tomber" in self.said
        return not any(map(_NOT_ROUTINE.search, self.said)) and (gave_up or bool(self.confirmed) or not left)

    @property
    def waits_for(self) -> re.Match[str] | None:
        """Their wish as it was read back, if they are on the list and free to be written to."""
        if not self.heard or not STILL_LISTED.search(self.heard[-1]) or self.confirmed:
            return None
        if any(map(HANDED_OVER.search, self.heard)):
            return None
        return next(filter(None, map(JOINED.search, reversed(self.heard))), None)

    def of(self, name: str) -> list[Terms]:
        return [terms for terms in self.expects if terms.name == name]

    def _replay(self, messages: list[Message]) -> None:
        question, plan, seen = "", "", set[str]()
        for message in messages:
            if not message.from_bot:
                asked = message.on or question
                terms = read_back(plan if PLAN_QUESTION.search(asked) else asked)
                if terms and message.text.lower().startswith("oui"):
                    self.agreed += terms
                    self._awaited, seen = terms, {each for each in seen if APOLOGY.search(each)}
                    self.last_plan = terms if terms[0].session else self.last_plan
                question = ""
                continue
            question = message.text
            plan = question if any(terms.session for terms in read_back(question)) else plan
            if question not in seen:
                seen.add(message.text)
                self.called_off += called_off(message.text)
                for terms in confirmations(message.text):
                    self._confirm(terms)

    def _confirm(self, told: Terms) -> None:
        if told.goal == "her move":  # in place of the confirmation of what was being written
            agreed = self.agreed[-1] if self.agreed else told
            told = told._replace(name=agreed.name, was=agreed.was, text=agreed.text)
        elif agreed := next((each for each in self._awaited if each[:3] == told[:3]), None):
            self._awaited = [each for each in self._awaited if each is not agreed]
            if told.practitioner not in ("", agreed.practitioner) or told.name not in ("", agreed.name):
                self.swapped.append((agreed, told))
            told = told._replace(name=agreed.name, was=agreed.was, practitioner=agreed.practitioner)
        elif any(each.goal in (told.goal, "her move") and each[1:3] == told[1:3] for each in self.confirmed):
            return  # a late copy, or a course's list with a session that reception moved
        else:
            # A yes that was still being written when they gave another.
            agreed = next((each for each in reversed(self.agreed) if each[:3] == told[:3]), None)
            self.not_agreed += [] if agreed else [told]
            agreed = agreed or told
            told = told._replace(name=agreed.name, was=agreed.was)
        if agreed.goal in ("move", "cancel") and (old := self._replaced(told)):
            self.expects.remove(old)
            told = told._replace(session=old.session)
        self.confirmed.append(told._replace(done=agreed.goal))
        self.expects += [told] if told.goal != "cancel" else []

    def _replaced(self, told: Terms) -> Terms | None:
        """A lone offer does not repeat the old time, and reception may have changed it unknown to them."""
        theirs = self.of(told.name)
        named = [each for each in theirs if each.start == (told.was or told.start)]
        off = [each for each in theirs if each.start in self.called_off]
        that_day = [each for each in theirs if told.was and each.start[0] == told.was[0]]
        return next(iter(named or off or that_day or theirs), None)
