"""Seeded random dialogues: no request is lost, none goes to someone else, and no correction doubles one."""

import random
import re
from collections import Counter
from dataclasses import replace

import pytest

from bot.testing import Harness
from domain.dialogue import agenda, writes
from domain.dialogue.interpret import subject
from domain.planning.resources import Resources
from tests.clinic import NOW
from tests.marks import slow_after
from tests.practice import PEOPLE, ROOMS, practice

CARE = {"kine": "un kiné", "drainage": "un drainage", "perinee": "une séance de périnée", "botox": "un botox"}
DAYS = ["mercredi", "jeudi", "vendredi", "samedi", "le 19", "le 21"]
WITH = ["", "", " avec Marie", " avec Thomas", " mais pas avec Marie", " avec Julie"]
FOR = ["", "", " pour ma fille Léa Morel", " pour mon fils Hugo Morel"]
ASIDES = ["c'est combien ?", "plus tard", "un autre jour", "plutôt avec Thomas", "mes rdv", "qsdf"]
CORRECTIONS = [
    "je me suis trompé de jour, c'est le 20",
    "une heure plus tard c'est possible ?",
    "finalement un laser maillot à la place",
    "plutôt avec Thomas",
    "pardon, mon nom c'est Alexandra Rivière",
]


class Visitor:
    """Knows only what a patient is shown, the audit's events and the sheet."""

    def __init__(self, clinic, phone, chance, seen):
        self.clinic, self.patient, self.chance, self.seen = clinic, clinic.patient(phone), chance, seen
        self.asked, self.ended, self.last = [], set(), None

    def says(self, text):
        reply = self.patient.says(text)
        assert not reply.event("parked")
        for event in (each for each in reply.events if each["type"] in ("booked", "moved")):
            self.check_entry(event)
            self.ended.add(event["treatment"])
        if reply.handoff:
            self.ended |= {each.code for each in self.clinic.sheet.read().table.named_in(reply.desk)}
        self.last = reply
        return reply

    def check_entry(self, event):
        schedule = self.clinic.sheet.read()
        (entry,) = schedule.entries_marked(event["reference"])
        named = re.search(
            r"pour ([^,:\n]+?)(?:,| :).*?avec (Marie|Thomas|Dr Roy)", self.last.text.split("\n\n")[-1], re.S
        )
        assert entry.name == named[1], "another person than was read back"
        assert Resources.of(schedule).practitioner_of(entry) == named[2], (
            "another practitioner than was read back"
        )
        self.seen[event["type"]] += 1

    def wish(self, code):
        self.asked.append(code)
        return f"{CARE[code]} {self.chance.choice(DAYS)}{self.chance.choice(WITH)}{self.chance.choice(FOR)}"

    def carry_on(self, noise):
        for _ in range(30):
            awaiting, offered = self.last.awaiting, self.last.offered
            if awaiting is None:
                return
            if awaiting == "reception":
                self.seen["handoff"] += 1
                self.last = self.clinic.reception.replies("/close")
                self.last = self.says("bonjour")
            elif self.chance.random() < noise and awaiting != "name":
                self.says(self.chance.choice(ASIDES))
            elif awaiting == "name":
                self.says("1" if self.last.messages[0].buttons else "Anne Morel")
            else:
                lone = len(offered) == 1 and "« oui »" in self.last.text
                self.says(
                    "oui"
                    if awaiting == "confirmation" or lone
                    else str(self.chance.randint(1, len(offered) or 1))
                )
        raise AssertionError("it never ends")

    def visit(self):
        first, *others = self.chance.sample(sorted(CARE), self.chance.randint(1, 3))
        self.says(f"je voudrais {self.wish(first)}")
        for code in others:
            if self.last.awaiting == "choice":
                self.says(f"et aussi {self.wish(code)}")
                self.seen["added"] += 1
        self.carry_on(noise=0.2)
        assert self.ended >= set(self.asked), "a request was lost"
        if self.last.event("booked"):
            before = len(self.clinic.sheet.ours())
            self.says(self.chance.choice(CORRECTIONS))
            self.carry_on(noise=0)
            assert len(self.clinic.sheet.ours()) == before, "a correction left two appointments"


def play(seed, visitors=8):
    chance, seen = random.Random(seed), Counter()
    grid = practice([PEOPLE, ROOMS][seed % 2], max_upcoming=5)
    with Harness(grid.clinic, grid, NOW) as clinic:
        for number in range(visitors):
            Visitor(clinic, f"+336399801{number:02}", chance, seen).visit()
    return seen


@pytest.mark.parametrize("seed", slow_after(1, range(8)))
def test_every_request_ends_as_it_was_read_back(seed):
    seen = play(seed)

    assert seen["booked"] >= 8 and seen["moved"] >= 2 and seen["added"] >= 2


def forgets_what_waits(monkeypatch):
    queue = agenda._queue
    monkeypatch.setattr(agenda, "_queue", lambda turn, request: (queue(turn, request), turn.agenda.pop()))


def writes_the_senders_name(monkeypatch):
    heading = writes.label.heading
    monkeypatch.setattr(
        writes.label, "heading", lambda _, *rest, **more: heading("Anne Morel", *rest, **more)
    )


def writes_another_practitioner(monkeypatch):
    text = writes._text
    monkeypatch.setattr(writes, "_text", lambda *given: text(*given).replace("Thomas", "Marie"))


def books_a_correction(monkeypatch):
    def as_new(message):
        (old,) = message.subject or [None]
        intent = (
            replace(message.intent, treatments=message.intent.treatments or old.treatments) if old else None
        )
        return (
            [
                subject.Start(
                    subject.Goal.BOOK, subject.details(replace(message, intent=intent), subject.Goal.BOOK)
                )
            ]
            if old
            else []
        )

    monkeypatch.setattr(subject, "_second_thought", as_new)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plant", "caught"),
    [
        (forgets_what_waits, "a request was lost"),
        (writes_the_senders_name, "another person"),
        (writes_another_practitioner, "another practitioner"),
        (books_a_correction, "two appointments"),
    ],
)
def test_a_planted_fault_is_caught(monkeypatch, plant, caught):
    plant(monkeypatch)

    with pytest.raises(AssertionError, match=caught):
        play(1)
