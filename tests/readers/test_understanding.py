"""The model may lie or fail; what comes out must still be safe."""

from dataclasses import replace

import pytest
from structlog.testing import capture_logs

from adapters.readers.combined import FAILURES_BEFORE_PAUSE, PAUSE_SECONDS, CombinedReader
from bot.testing.contracts.reader import NOW, TABLE
from domain.errors import ReaderUnavailable
from domain.intent import Act, Awaiting, Context, Doubt, Intent, Line
from domain.wish import FRIDAY, THURSDAY, Day, Wish

CONTEXT = Context(NOW, TABLE)
BOOK = frozenset({Act.BOOK})


class Model:
    name = "model"

    def __init__(self, answer):
        self.answer, self.calls = answer, []

    async def read(self, text, context):
        self.calls.append((text, context))
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer


async def read(text, answer, awaiting=None):
    return (await CombinedReader(Model(answer)).read(text, replace(CONTEXT, awaiting=awaiting))).intent


@pytest.mark.parametrize(
    ("text", "awaiting"),
    [
        ("oui merci", Awaiting.CONFIRMATION),
        ("non", Awaiting.CONFIRMATION),
        ("2", Awaiting.CHOICE),
        ("Marie Martin", Awaiting.NAME),
        ("c'est le 06 12 34 56 78", Awaiting.PHONE),
        ("je respire mal", None),
        ("accueil", None),
        ("reception", Awaiting.TIME),
        ("un peeling jeudi", Awaiting.RECEPTION),
    ],
)
async def test_the_model_is_not_called_for_what_code_can_read(text, awaiting):
    model, context = Model(Intent()), replace(CONTEXT, awaiting=awaiting)
    understanding = CombinedReader(model)

    assert (await understanding.read(text, context)).reader == "builtin"
    assert not model.calls and not understanding.needs_model(text, context)


async def test_free_text_costs_one_call_with_no_phone_number_in_it():
    model = Model(Intent(BOOK, ("led",), phone="+33699999999"))
    context = replace(CONTEXT, history=(Line("patient", "moi c'est +33 6 12 34 56 01"),))

    reading = await CombinedReader(model).read("la lumière rouge, 06.12.34.56.78", context)

    ((text, seen),) = model.calls
    assert not any(map(str.isdigit, text + seen.history[0].text))
    assert (reading.reader, reading.intent.treatments, reading.intent.phone) == (
        "model",
        ("led",),
        "+33612345678",
    )


async def test_the_model_cannot_say_yes():
    intent = await read("ok je vois avec mon mari", Intent(frozenset({Act.CONFIRM})), Awaiting.CONFIRMATION)

    assert Act.CONFIRM not in intent.acts


@pytest.mark.parametrize(("theirs", "yes"), [(Act.QUESTION, True), (Act.DECLINE, False)])
async def test_a_yes_with_a_question_stands_unless_the_model_objects(theirs, yes):
    intent = await read("oui. c'est où ?", Intent(frozenset({theirs})), Awaiting.CONFIRMATION)

    assert (Act.CONFIRM in intent.acts) is yes


@pytest.mark.parametrize(("name", "kept"), [("Léa Roy", "Léa Roy"), ("Eve Intruse", "")])
async def test_a_name_must_be_in_the_message(name, kept):
    assert (await read("un peeling pour Léa Roy", Intent(BOOK, name=name))).name == kept


@pytest.mark.parametrize(("text", "code"), [("un soin svp", "botox"), ("je voudrais un massage", "peeling")])
async def test_an_invented_or_stretched_treatment_is_unknown(text, code):
    intent = await read(text, Intent(BOOK, (code,)))

    assert intent.unknown_treatment and not intent.treatments


@pytest.mark.parametrize(
    ("text", "day", "doubt"),
    [
        ("un peeling jeudi", Day(THURSDAY), None),
        ("un peeling jeudi", Day(FRIDAY), Doubt.UNCLEAR),
        ("un peeling bientôt", Day(day=30, month=2), Doubt.IMPOSSIBLE),
        ("un peeling mardi 14 janvier", Day(day=14, month=1), Doubt.CONTRADICTION),
    ],
)
async def test_a_day_that_cannot_be_right_makes_a_question(text, day, doubt):
    assert (await read(text, Intent(BOOK, wish=Wish.of(day)))).doubt is doubt


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("un peeling, je suis enceinte", Act.MEDICAL),
        ("ne m'envoyez plus de messages sur ce numéro", Act.STOP),
        ("un peeling jeudi, et je veux parler à la secrétaire", Act.HUMAN),
    ],
)
async def test_the_model_cannot_drop_what_needs_a_person(text, act):
    assert act in (await read(text, Intent(BOOK))).acts


@pytest.mark.parametrize(
    "answer", [ReaderUnavailable("HTTP 500"), KeyError("un peeling"), None, Intent(acts=3)]
)
async def test_any_failure_falls_back_and_logs_none_of_the_message(answer):
    with capture_logs() as logs:
        reading = await CombinedReader(Model(answer)).read("un peeling jeudi", CONTEXT)

    assert (reading.reader, reading.intent.treatments) == ("builtin", ("peeling",))
    assert reading.fallback and logs and "peeling" not in f"{logs} {reading.fallback}"


async def test_an_outage_is_left_alone_for_a_while_and_then_tried_again():
    model, clock = Model(ReaderUnavailable("HTTP 503")), [0.0]
    understanding = CombinedReader(model, clock=lambda: clock[0])
    for _ in range(10):
        assert (await understanding.read("un peeling", CONTEXT)).fallback
    assert len(model.calls) == FAILURES_BEFORE_PAUSE

    model.answer, clock[0] = Intent(BOOK), PAUSE_SECONDS

    assert (await understanding.read("un peeling", CONTEXT)).reader == "model"


async def test_a_model_that_reads_nothing_leaves_the_built_in_reading():
    intent = await read("un peeling jeudi", Intent(language="fr"))

    assert (intent.acts, intent.treatments, intent.wish) == (BOOK, ("peeling",), Wish.of(Day(THURSDAY)))
