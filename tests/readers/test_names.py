"""A name is no symptom, whatever it sounds like."""

import pytest

from domain.intent import Act, Awaiting
from tests.readers.clinics import DATA
from tests.readers.test_learned import Scripted, read

NAMES = (DATA / "grammar/names.txt").read_text("utf-8").strip().replace("\n", ", ").split(", ")


async def test_a_full_name_is_taken_whole_whatever_the_learned_reader_would_hear():
    for name in NAMES:
        intent = await read(name, Awaiting.NAME)

        assert (intent.name, intent.acts) == (name, set())
    assert not (await read("Gaspard Lemoine", Awaiting.NAME, Scripted(urgent=1))).acts


async def test_a_signature_changes_nothing_in_a_booking():
    for name in NAMES:
        intent = await read(f"Bonjour, un peeling jeudi matin svp. {name}")

        assert (intent.acts, intent.treatments, intent.doubt) == ({Act.BOOK}, ("peeling",), None), name


@pytest.mark.parametrize(
    "text", ["j'étouffe", "Malaise", "Je Respire Mal", "Gaspard Lemoine, ma gorge gonfle", "Paul Convulse"]
)
async def test_an_emergency_at_the_name_question_is_heard(text):
    assert (await read(text, Awaiting.NAME)).acts == {Act.URGENT}


@pytest.mark.parametrize("text", ["tout tourne", "Blood", "Help Me", "Gaspard Lemoine, tout devient étrange"])
async def test_so_is_one_that_only_the_learned_reader_hears(text):
    assert (await read(text, Awaiting.NAME, Scripted(urgent=0.9))).acts == {Act.URGENT}


async def test_who_the_person_is_forms_no_part_of_their_name():
    assert (await read("Eh bien mon mari, Albert Roy.", Awaiting.NAME)).name == "Albert Roy"
