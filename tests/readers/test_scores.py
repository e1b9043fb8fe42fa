"""The figures of docs/language.md, as a gate: none may fall."""

from collections import Counter
from pathlib import Path

import pytest

from adapters.readers.combined import CombinedReader
from benchmarks.accuracy import CLINIC, NOW, SCHEDULE, TEST, score_answers, score_messages
from bot.cli.understand_lines import answer_line
from domain.errors import BadInput
from tests.marks import slow_after
from tests.readers.clinics import DATA

OURS = DATA / "language"
SHARED = Path(__file__).parents[3] / "shared/language"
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
    (OURS / "batch-13.jsonl", 144, 1),
    (OURS / "batch-14.jsonl", 141, 1),
    (OURS / "batch-15.jsonl", 145, 0),
    (OURS / "batch-16.jsonl", 137, 1),
    (OURS / "batch-17.jsonl", 150, 0),
    (OURS / "batch-18.jsonl", 149, 0),
    (OURS / "batch-19.jsonl", 149, 1),
    (OURS / "batch-20.jsonl", 145, 1),
    (OURS / "batch-21.jsonl", 275, 11),
    (OURS / "batch-22.jsonl", 263, 12),
    (OURS / "batch-23.jsonl", 221, 43),
    (OURS / "batch-24.jsonl", 275, 8),
    (OURS / "batch-25.jsonl", 272, 14),
    (OURS / "batch-26.jsonl", 268, 16),
    (OURS / "batch-27.jsonl", 241, 23),
    (OURS / "batch-28.jsonl", 268, 11),
    (OURS / "batch-29.jsonl", 273, 13),
    (OURS / "batch-30.jsonl", 263, 16),
    (OURS / "batch-31.jsonl", 267, 10),
    (OURS / "batch-32.jsonl", 253, 21),
    (OURS / "batch-33.jsonl", 264, 18),
    (OURS / "batch-34.jsonl", 281, 4),
    (OURS / "batch-35.jsonl", 286, 5),
    (OURS / "batch-36.jsonl", 285, 2),
    (OURS / "batch-37.jsonl", 282, 2),
    (OURS / "batch-38.jsonl", 265, 13),
    (OURS / "batch-39.jsonl", 287, 4),
    (OURS / "batch-40.jsonl", 289, 4),
    (OURS / "batch-41.jsonl", 288, 2),
    (OURS / "batch-42.jsonl", 287, 2),
    (OURS / "batch-43.jsonl", 284, 7),
    (OURS / "batch-44.jsonl", 296, 1),
    (DATA / "grammar/hard-wording.jsonl", 551, 4),
]


# The same with the encoder, on messages that it never learned from.
ENCODER_GATE = [
    (sorted(TEST.glob("messages-[i-p].jsonl")), 2270, 54),
    ([SHARED / "star-symptoms.jsonl"], 137, 3),
    ([SHARED / "clinc.jsonl"], 335, 6),
]


async def answer(line):
    return await answer_line(line, CLINIC, SCHEDULE, CombinedReader(), NOW)


async def scored(reader, files):
    if not all(file.exists() for file in files):
        pytest.skip("these cases have their own licence and are not part of this repository")
    return await score_messages(reader, files)


@pytest.mark.parametrize(("path", "right", "wrong"), slow_after(1, GATE), ids=[row[0].stem for row in GATE])
async def test_the_figures_do_not_fall(path, right, wrong):
    totals = await scored(CombinedReader(), [path])

    assert totals["right"] >= right and totals["wrong"] <= wrong, totals
    assert not (totals["false yes"] or totals["false cancellation"] or totals["missed emergency"]), totals


@pytest.mark.parametrize(("files", "right", "wrong"), ENCODER_GATE, ids=["test", "star", "clinc"])
async def test_nor_do_those_of_the_encoder(with_encoder, files, right, wrong):
    """With a little room, since 8-bit arithmetic differs between processors."""
    totals = await scored(with_encoder, files)

    assert totals["right"] >= right and totals["wrong"] <= wrong, totals
    assert not (totals["false yes"] or totals["missed emergency"]), totals


async def test_nor_those_of_replies_that_only_sound_like_a_yes(with_encoder):
    totals = await scored(with_encoder, [TEST / "replies.jsonl"])

    assert totals["right"] >= 318 and totals["false yes"] <= 5, totals


async def test_nor_those_of_approved_answers(with_encoder):
    totals = sum([await score_answers(with_encoder, file) for file in TEST.glob("*-[a-d].json")], Counter())

    assert totals["paraphrases: right"] >= 264 and totals["near_misses: silent"] >= 356, totals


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
