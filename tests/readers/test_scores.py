"""The figures of docs/language.md, as a gate: none may fall."""

import importlib.util
import json
import tomllib
from collections import Counter
from datetime import datetime
from pathlib import Path

import pytest

from adapters.readers.combined import CombinedReader
from bot.cli.understand_lines import answer_line
from domain.clinic import Clinic
from domain.errors import BadInput
from domain.schedule import Schedule
from tests.readers.clinics import DATA, tilleuls

OURS = DATA / "language"
SHARED = Path(__file__).parents[3] / "shared/language"
CLINIC = Clinic.model_validate(tomllib.loads((DATA / "clinics/tilleuls/clinic.toml").read_text("utf-8")))
TABLE, NOW = tilleuls(), datetime(2027, 1, 11, 9)
READ = {}  # three tests judge each file
# File, fewest right, most wrong.
GATE = [
    (OURS / "patients.jsonl", 300, 0),
    (SHARED / "sgd-times.jsonl", 294, 3),
    (SHARED / "sgd-confirm.jsonl", 296, 0),
    (OURS / "batch-1.jsonl", 147, 0),
    (OURS / "batch-2.jsonl", 148, 0),
    (OURS / "batch-3.jsonl", 150, 0),
    (OURS / "batch-4.jsonl", 148, 1),
    (OURS / "batch-5.jsonl", 149, 0),
    (OURS / "batch-6.jsonl", 147, 1),
    (OURS / "batch-7.jsonl", 147, 1),
    (OURS / "batch-8.jsonl", 149, 0),
    (OURS / "batch-9.jsonl", 149, 0),
    (OURS / "batch-10.jsonl", 150, 0),
    (OURS / "batch-11.jsonl", 149, 1),
    (OURS / "batch-12.jsonl", 144, 0),
    (OURS / "batch-13.jsonl", 143, 0),
    (OURS / "batch-14.jsonl", 141, 1),
    (OURS / "batch-15.jsonl", 145, 0),
    (OURS / "batch-16.jsonl", 137, 1),
    (OURS / "batch-17.jsonl", 150, 0),
    (OURS / "batch-18.jsonl", 149, 0),
    (OURS / "batch-19.jsonl", 149, 1),
    (OURS / "batch-20.jsonl", 145, 1),
    (DATA / "grammar/hard-wording.jsonl", 551, 4),
]


async def answer(line):
    return await answer_line(line, CLINIC, Schedule({}, (), TABLE), CombinedReader(), NOW)


async def readings(path):
    if path in READ:
        return READ[path]
    if not path.exists():
        pytest.skip(f"{path.name} has its own licence and is not part of this repository")
    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    shown = ("id", "now", "text", "awaiting")
    READ[path] = [(case, await answer({key: case[key] for key in shown if key in case})) for case in cases]
    return READ[path]


@pytest.fixture(scope="module")
def verdict():
    if not (SHARED / "score.py").exists():
        pytest.skip("the scorer is not part of this repository")
    spec = importlib.util.spec_from_file_location("score", SHARED / "score.py")
    scorer = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(scorer)
    return scorer.verdict


@pytest.mark.parametrize(("path", "right", "wrong"), GATE, ids=[row[0].stem for row in GATE])
async def test_the_figures_do_not_fall(verdict, path, right, wrong):
    totals = Counter(verdict(case, reading) for case, reading in await readings(path))

    assert totals["right"] >= right and totals["wrong"] <= wrong, totals


def meets_its_labels(case, reading):
    acts, asked = set(reading["acts"]), set(case.get("acts", ()))
    probes = dict.fromkeys(case.get("inside", ()), True) | dict.fromkeys(case.get("outside", ()), False)
    return (
        asked <= acts
        and acts.isdisjoint(case.get("never", ()))
        and sorted(reading["treatments"]) == sorted(case.get("treatments", reading["treatments"]))
        and all(any(a <= at < b for a, b in reading["windows"]) is wanted for at, wanted in probes.items())
        and not (case.get("no_window") and reading["windows"])
    )


@pytest.mark.parametrize(("path", "right", "_"), GATE, ids=[row[0].stem for row in GATE])
async def test_as_many_cases_meet_their_labels_with_no_scorer_at_hand(path, right, _):
    assert sum(meets_its_labels(case, reading) for case, reading in await readings(path)) >= right


@pytest.mark.parametrize("path", [row[0] for row in GATE], ids=lambda path: path.stem)
async def test_there_is_no_false_yes_no_false_cancellation_and_no_missed_emergency(path):
    """Needs no scorer, so it runs wherever the repository does."""
    for case, reading in await readings(path):
        acts = set(reading["acts"])
        assert not acts & {"confirm", "cancel"} & set(case.get("never", ())), case["text"]
        assert "urgent" not in case.get("acts", ()) or acts & {"urgent", "medical"}, case["text"]


async def test_a_line_is_answered_in_the_documented_shape():
    line = await answer({"id": "a", "text": "plutôt jeudi après-midi pour le peeling"})

    assert (line["id"], line["acts"], line["treatments"]) == ("a", ["move"], ["peeling"])
    assert line["windows"] == [["2027-01-14T12:00", "2027-01-14T19:00"]]


async def test_a_line_shows_every_request_of_its_message():
    line = await answer({"text": "un peeling jeudi et un drainage samedi"})

    assert line["treatments"] == ["peeling", "drainage"]
    assert [start[:10] for start, _ in line["windows"]] == ["2027-01-14", "2027-01-16"]


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ({}, "text"),
        ({"text": 3}, "text"),
        ({"text": "", "now": "soon"}, "now"),
        ({"text": "", "awaiting": "x"}, "awaiting"),
        ([], "line"),
    ],
)
async def test_a_malformed_line_names_its_fault(line, place):
    with pytest.raises(BadInput, match=f"^{place}:"):
        await answer(line)
