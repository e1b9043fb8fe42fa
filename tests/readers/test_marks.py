"""What the grammar does with the learned reader's marks, whatever they are; then what the networks mark."""

from dataclasses import replace

import numpy as np
import pytest

from adapters.readers.builtin import BuiltinReader
from adapters.readers.builtin.times.judge import Verdict
from adapters.readers.marks import Marks
from bot.testing.contracts.reader import NOW
from domain.intent import Act, Awaiting, Context
from tests.readers.clinics import tilleuls

CONTEXT = Context(NOW, tilleuls())
MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY = range(5)
SURE = 30


def marks(text, roles=(), told=()):
    words = {**dict(roles), **dict(told)}
    spans = [(text.index(word), text.index(word) + len(word)) for word in words]
    by_role = [[SURE * (dict(roles).get(word) is each) for each in Verdict] for word in words]
    return Marks(
        np.array(spans), np.float32(by_role), np.float32([dict(told).get(word, 0) for word in words])
    )


def parse(text, **marked):
    return BuiltinReader().parse(text, CONTEXT, marks=marks(text, **marked))


def weekdays(intent):
    return [when.day.weekday for when in intent.wish.options]


@pytest.mark.parametrize("opening", ["", "Je m'appelle Léa Roy, 06 39 98 01 02. "])
@pytest.mark.parametrize(("wanted", "weekday"), [("mardi", TUESDAY), ("jeudi", THURSDAY)])
def test_marks_choose_among_the_times_that_the_grammar_found(opening, wanted, weekday):
    roles = dict.fromkeys(("mardi", "jeudi"), Verdict.IGNORED) | {wanted: Verdict.WANTED}

    intent = parse(f"{opening}Je voudrais un peeling. Ma sœur arrive mardi, elle repart jeudi.", roles=roles)

    assert (weekdays(intent), intent.doubt) == ([weekday], None)


def test_no_mark_makes_a_day_wanted_that_was_plainly_ruled_out():
    intent = parse("un peeling la semaine prochaine sauf mercredi", roles={"mercredi": Verdict.WANTED})

    assert [when.day.weekday for when in intent.wish.excluded] == [WEDNESDAY]


@pytest.mark.parametrize(
    ("told", "asked"),
    [
        ({"peeling": 5, "LED": -5}, ("led",)),
        ({"peeling": 0.5, "LED": -5}, ("peeling", "led")),
        ({"peeling": 5, "LED": 5}, ("peeling", "led")),
    ],
)
def test_a_treatment_is_left_out_only_when_it_is_sure_of_both(told, asked):
    assert parse("un peeling et une LED jeudi", told=told).treatments == asked


def test_a_stretch_that_was_not_read_has_no_opinion():
    unread = marks("jeudi", {"jeudi": Verdict.HELD})

    assert not unread.role(range(10, 15)).any()
    assert unread.from_(-10).role(range(10, 15)).argmax() == Verdict.HELD


@pytest.mark.parametrize(
    ("text", "weekday"),
    [
        ("Un peeling : plutôt jeudi que mardi", THURSDAY),
        ("Un peeling : plutôt mardi que jeudi", TUESDAY),
        ("Quel temps ce matin... Je voudrais réserver un drainage vendredi", FRIDAY),
        ("Mon drainage de lundi, on peut le mettre mercredi ? J'ai couru tout le week-end", WEDNESDAY),
    ],
)
async def test_the_networks_read_in_order(with_encoder, text, weekday):
    intent = (await with_encoder.read(text, CONTEXT)).intent

    assert (weekdays(intent), intent.doubt) == ([weekday], None)


@pytest.mark.parametrize(
    ("text", "yes"),
    [
        ("Oui, avec toutes mes excuses.", True),
        ("Yes please, you've been most helpful.", True),
        ("Volontiers, pour autant qu'il y ait un ascenseur", False),
        ("Je confirme quoi, au juste ?", False),
        ("Ok, je regarde mon agenda et je vous redis", False),
    ],
)
async def test_they_tell_a_remark_from_a_condition(with_encoder, text, yes):
    intent = (await with_encoder.read(text, replace(CONTEXT, awaiting=Awaiting.CONFIRMATION))).intent

    assert (Act.CONFIRM in intent.acts) is yes


async def test_second_thoughts_are_no_despair(with_encoder):
    intent = (await with_encoder.read("J'ai réfléchi, je ne vais pas le faire finalement", CONTEXT)).intent

    assert not intent.acts & {Act.URGENT, Act.MEDICAL}


@pytest.mark.parametrize("text", ["?!", "\ud800 jeudi", "un peeling jeudi " * 300, "é́ 😂 ﬁn  mardi\n\nmatin"])
async def test_any_text_is_read_with_them(with_encoder, text):
    reading = await with_encoder.read(f"a {text}", CONTEXT)

    assert "encoder" in reading.heard
