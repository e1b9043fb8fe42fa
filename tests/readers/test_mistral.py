"""The real SDK against a loopback server."""

import asyncio
import json
from dataclasses import replace
from datetime import time

import pytest

from adapters.readers.mistral.reader import MistralReader
from bot.testing.contracts.reader import BOOKING, CANCELLING, NOW, TABLE, ReaderContract
from domain.errors import ReaderUnavailable
from domain.intent import Act, Awaiting, Context, Line
from domain.wish import THURSDAY, TUESDAY, Day, Part, Span, When, Wish
from tests.servers.mistral import KEY, MistralServer, Raw, form

CONTEXT = Context(NOW, TABLE)
ANSWERS = {
    BOOKING: form(acts=["book"], treatments=["peeling"], times=[{"weekday": "thursday", "part": "morning"}]),
    CANCELLING: form(acts=["cancel"]),
}


@pytest.fixture
async def server():
    async with MistralServer() as server:
        server.reader = lambda message: ANSWERS.get(message, form())
        yield server


@pytest.fixture
async def connect(server):
    readers = []

    def connect(key=KEY, **options):
        readers.append(MistralReader(key, server_url=server.url, **{"deadline": 30} | options))
        return readers[-1]

    yield connect
    for reader in readers:
        await reader.close()


@pytest.fixture
def reader(connect):
    return connect()


class TestContract(ReaderContract):
    pass


async def test_one_call_carries_a_strict_schema_the_table_and_the_last_turns(server, reader):
    history = tuple(Line("patient", f"turn {n}") for n in range(20))
    await reader.read("jeudi", replace(CONTEXT, awaiting=Awaiting.TIME, history=history))

    (request,) = server.requests
    system, user = (message["content"] for message in request["messages"])
    asked = request["response_format"]["json_schema"]
    assert asked["strict"] and set(asked["schema"]["required"]) == set(asked["schema"]["properties"])
    assert (request["temperature"], request["reasoning_effort"]) == (0, "none")
    assert "led: Photothérapie LED" in system
    assert json.loads(user)["open_question"] == "time"
    assert "turn 19" in user and "turn 3" not in user


async def test_times_come_back_as_said(server, reader):
    server.will_answer(
        acts=["move"],
        times=[
            {"role": "appointment", "weekday": "tuesday", "at": "10:00"},
            {"unit": "weeks", "count": 1, "span": "week", "same_hour": True},
            {"relation": "since", "day": 18, "part": "morning"},
            {"relation": "until_with_previous", "day": 22},
            {"role": "excluded", "weekday": "thursday"},
        ],
    )

    intent = await reader.read("…", CONTEXT)

    assert intent.appointment == Wish.of(When(Day(TUESDAY), at=time(10)))
    assert intent.wish == Wish(
        options=(
            When(Day(weeks=1, span=Span.WEEK), later_by=0),
            When(since=Day(day=18), until=Day(day=22), part=Part.MORNING),
        ),
        excluded=(When(Day(THURSDAY)),),
    )


async def test_thinking_is_left_out_of_the_answer(server, reader):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "hmm"}]}
    server.will_answer(Raw([thinking, {"type": "text", "text": json.dumps(form(acts=["list"]))}]))

    assert (await reader.read("…", CONTEXT)).acts == {Act.LIST}


@pytest.mark.parametrize(
    "answer",
    [
        Raw('{"acts": ["bo'),
        Raw(None),
        Raw(json.dumps(form()), finish_reason="length"),
        Raw(json.dumps(form(acts=["prescribe"]))),
        Raw(json.dumps(form(slot="Thu 15:00"))),
        Raw(json.dumps(form(times=[{"at": "25:99"}]))),
    ],
)
async def test_an_answer_that_is_not_the_form_is_a_failure(server, reader, answer):
    server.will_answer(answer)

    with pytest.raises(ReaderUnavailable, match="answer"):
        await reader.read("…", CONTEXT)


@pytest.mark.parametrize("status", [400, 401, 422])
async def test_a_refusal_is_reported_without_the_patients_words(server, reader, status):
    server.down = status

    with pytest.raises(ReaderUnavailable) as failure:
        await reader.read("mon secret", CONTEXT)

    assert str(failure.value) == f"HTTP {status}"
    assert failure.value.__cause__ is None and failure.value.__suppress_context__


async def test_a_passing_overload_is_retried(server, reader):
    server.will_fail(429)

    assert (await reader.read(CANCELLING, CONTEXT)).acts == {Act.CANCEL}


async def test_a_silent_server_meets_the_deadline(server, connect):
    server.delay = 3600

    with pytest.raises(ReaderUnavailable, match="in time"):
        await connect(deadline=0.05).read("…", CONTEXT)


async def test_fifty_calls_run_side_by_side(server, reader):
    server.gather = 50

    intents = await asyncio.gather(*(reader.read(CANCELLING, CONTEXT) for _ in range(50)))

    assert [intent.acts for intent in intents] == [{Act.CANCEL}] * 50


async def test_a_voice_note_goes_as_bytes(server, reader):
    server.will_transcribe(" jeudi matin ")

    assert await reader.transcribe(b"OggS", "audio/ogg; codecs=opus") == "jeudi matin"
    assert server.recordings == [{"name": "voice.ogg", "mime": "audio/ogg", "audio": b"OggS"}]


async def test_a_silent_voice_note_is_a_failure(reader):
    with pytest.raises(ReaderUnavailable, match="no words"):
        await reader.transcribe(b"OggS", "audio/ogg")


async def test_a_sound_setup_passes_the_check(server, reader):
    assert [finding.ok for finding in await reader.diagnose(TABLE)] == [True] * 4
    assert len(server.requests) == len(server.recordings) == 1


async def test_the_check_finds_a_voice_model_that_is_listed_but_not_served(server, reader):
    server.elsewhere = {"voxtral-mini-transcribe-3-0"}

    (failed,) = (finding for finding in await reader.diagnose(TABLE) if not finding.ok)

    assert "MISTRAL_TRANSCRIPTION_MODEL" in failed.message


@pytest.mark.parametrize(
    ("options", "setting"), [({"key": "wrong"}, "MISTRAL_API_KEY"), ({"model": "retired"}, "MISTRAL_MODEL")]
)
async def test_the_check_says_which_setting_to_mend(connect, options, setting):
    first = (await connect(**options).diagnose(TABLE))[0]

    assert not first.ok and setting in first.message
