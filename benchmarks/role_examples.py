"""Messages from which the judge of roles learns, each with the verdicts that would be right."""

import json
import re
import tomllib
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, combinations, pairwise, product, starmap
from random import Random
from unittest.mock import patch

import numpy as np

from adapters.readers.builtin import BuiltinReader
from adapters.readers.builtin.text.cues import Cue
from adapters.readers.builtin.times import judge, placing
from adapters.readers.builtin.times.clues import Clues
from adapters.readers.builtin.times.doubts import compete
from adapters.readers.builtin.times.judge import Verdict
from adapters.readers.builtin.times.terms import Kind
from benchmarks.accuracy import CLINIC, NOW, SCHEDULE
from benchmarks.train_reader import listed, unmarked
from domain.intent import Act, Awaiting, Context, Doubt
from domain.times.resolve import wanted_by
from tests.readers.clinics import DATA

FILES = [*sorted((DATA / "language").glob("*.jsonl")), *sorted((DATA / "grammar").glob("*.jsonl"))]
CLAUSES = DATA / "grammar/roles.toml"
MOST_CHANGES = 3
MADE_UP = 6000
MADE_UP_WEIGHT = 0.3
_VERDICTS = dict(zip("wdrhx", Verdict, strict=True))


@dataclass
class Example:
    text: str
    spans: list[range]  # of its phrases
    clues: dict[str, list[list[str]]]  # by table
    barred: np.ndarray
    right: list[tuple[Verdict, ...]]
    fair: list[list[Verdict]]  # for each phrase, all that lead to the right times
    weight: float


class Scene:
    """A message at the moment when it reaches the judge."""

    def __init__(self, text, now, awaiting, asked):
        context = Context(now, SCHEDULE.table, awaiting, CLINIC.identity.language)
        with patch.object(placing, "_judged", side_effect=lambda intent, *_: intent) as seen:
            BuiltinReader().parse(text, context, asked or None)
        self.text, self.open = text, seen.called
        if seen.called:
            self.intent, self.phrases, self.times, self.message, self.errand, self.anchored = (
                seen.call_args_list[0].args
            )
            self.open = judge.is_open(self.phrases, self.message)
            self.barred = np.array(
                [judge.barred(phrase, self.message, self.errand) for phrase in self.phrases]
            )
            self.allowed = [[each for each in Verdict if row[each] == 0] for row in self.barred]

    def read(self, verdicts):
        phrases = judge.tried(self.phrases, verdicts, self.errand)
        return placing.placed(self.intent, phrases, self.times, self.message, self.anchored)

    def competes(self, verdicts):
        wanted = [p for p, verdict in zip(self.phrases, verdicts, strict=True) if verdict is Verdict.WANTED]
        return any(compete(first, second, self.message) for first, second in pairwise(wanted))

    def example(self, right, weight, fair=None):
        clues, places = Clues(self.phrases, self.message, self.errand), range(len(self.phrases))
        found = {
            "message": [clues.of_message()],
            "phrase": [clues.of_phrase(at) for at in places],
            "pair": [clues.of_pair(*pair) for pair in combinations(places, 2)],
        }
        spans = [judge.span_of(phrase, self.message) for phrase in self.phrases]
        if fair is None:
            alike = zip(*(judge.as_good(self.phrases, way) for way in right), strict=True)
            fair = [[*chain(*each)] for each in alike]
        return Example(self.text, spans, found, self.barred, right, fair, weight)

    def marked(self, marks, weight):
        """Its example, unless some phrase's marks leave no verdict open."""
        if not self.open:
            return None
        choices = [
            sorted(self._verdicts(phrase, marks).intersection(allowed))
            for phrase, allowed in zip(self.phrases, self.allowed, strict=True)
        ]
        return self.example(ways, weight, choices) if (ways := list(product(*choices))) else None

    def _verdicts(self, phrase, marks):
        def said(kind):
            spans = [self.message.span([t.start, t.end - 1]) for t in phrase.terms if t.kind is kind]
            return {
                mark for at, mark in marks for span in spans if at[0] < span.stop and span.start < at.stop
            }

        days, hours = said(Kind.DAY) - set("tn"), said(Kind.HOUR) - set("tn")
        if days == {"w"} and hours and hours <= set("xr"):
            return {Verdict.DAY_WANTED}
        if len(both := (days | hours) - {"l"}) != 1:  # the marks do not say how the grammar should take it
            return set(Verdict)
        (mark,) = both
        if mark == "r" and (phrase.turned or phrase.cue in (Cue.AHEAD_OF_IT, Cue.AFTER_IT)):
            return {Verdict.WANTED}  # "pas avant 10 h" wants what follows
        if mark == "h" and self.errand != "move":
            return {Verdict.IGNORED}
        if mark == "r" and self.errand == "move" and all(each != "h" for _, each in marks):
            return {Verdict.REFUSED, Verdict.HELD}  # "je travaille jeudi, plutôt vendredi ?"
        if mark == "x" and judge.ruled(phrase) is Verdict.REFUSED:  # to be busy then is as good
            return {Verdict.REFUSED, Verdict.IGNORED}
        return {_VERDICTS[mark]}


def cases():
    return [json.loads(line) for file in FILES for line in file.read_text("utf-8").splitlines()]


def examples():
    return [*filter(None, chain(map(labelled, cases()), starmap(marked, listed("marked")), made_up()))]


def labelled(case):
    """The right roles are those that meet the case's instants with the fewest changes to the rules' own."""
    now = datetime.fromisoformat(case["now"]) if "now" in case else NOW
    asked = frozenset(map(Act, {"book", "move", "cancel", "list"}.intersection(case.get("acts", ()))))
    if len(asked) > 1 or not (case.get("inside") or case.get("no_window")):
        return None
    scene = Scene(case["text"], now, Awaiting(case["awaiting"]) if case.get("awaiting") else None, asked)
    if not scene.open:
        return None
    ruled = [judge.ruled(phrase) for phrase in scene.phrases]
    right = []
    for changes in range(MOST_CHANGES + 1):
        near = (way for way in product(*scene.allowed) if np.not_equal(way, ruled).sum() == changes)
        met = [way for way in near if _meets(case, wanted_by(scene.read(way), now), now)]
        # A few instants do not catch every day too many, so roles that would make a question come last.
        if clear := [way for way in met if not scene.competes(way)]:
            return scene.example(clear, 1)
        right = right or met
    return scene.example(right, 1) if right else None


def _meets(case, wanted, now):
    windows = [] if isinstance(wanted, Doubt) else wanted.windows(now, CLINIC.policy.horizon_days)
    if case.get("no_window"):
        return not windows
    probes = dict.fromkeys(case["inside"], True) | dict.fromkeys(case.get("outside", ()), False)
    return all(
        any(start <= datetime.fromisoformat(at) < end for start, end in windows) is inside
        for at, inside in probes.items()
    )


def marked(line, labels, weight=1):
    text, marks = unmarked(line)
    if labels == "answer":
        return Scene(text, NOW, Awaiting.TIME, None).marked(marks, weight)
    asked = frozenset(map(Act, {"book", "move", "cancel", "list"}.intersection(labels.split())))
    return Scene(text, NOW, None, asked).marked(marks, weight) if asked in ({Act.BOOK}, {Act.MOVE}) else None


def made_up():
    """Labelled messages seldom hold the turns that mislead the rules, so more are built from clauses."""
    lists, random = tomllib.loads(CLAUSES.read_text("utf-8")), Random(0)
    for _ in range(MADE_UP):
        errand = random.choice(["book", "book", "book", "move", "move", "answer"])
        clauses = lists[random.choice(["fr", "en"])]
        line = _filled(_expanded(lists["shapes"][errand], clauses, random), clauses, random)
        yield marked(line, errand, MADE_UP_WEIGHT)


def _expanded(lines, clauses, random):
    text = random.choice(lines.strip("\n").split("\n"))
    while found := re.search(r"\(([^()]*)\)", text):
        text = text[: found.start()] + random.choice(found[1].split("|")) + text[found.end() :]
    return re.sub(r"<(\w+)>", lambda name: _expanded(clauses[name[1]], clauses, random), text)


def _filled(frame, clauses, random):
    """With its times written into their marks."""
    line, time = "", ""
    for words, role, name in re.findall(r"([^{]*)(?:\{(\w):(\w+)\})?", frame):
        line += words
        if role:
            time = time if name == "again" else _expanded(clauses[name], clauses, random)
            line += f"{{{role}:{time}}}"
    return line
