"""Each story does what its captions say, and gives way to the visitor."""

from datetime import datetime

import pytest
from aiohttp import ClientResponseError

from bot.demo.setting import own_clinic, sample_clinic
from bot.demo.stories.repertoire import STORIES
from bot.demo.words import words
from tests.demo.visitor import MONDAY, visiting

# Each weekday once, with nights, holidays, a change of clocks and a change of year.
DAYS = [
    "2027-03-29T09:00",
    "2026-04-21T23:50",
    "2027-07-14T18:59",
    "2026-12-31T23:59",
    "2026-12-25T19:00",
    "2027-05-01T00:05",
    "2027-03-28T02:30",
]


async def go_on(visitor):
    await visitor.play("go_on", scene=visitor.view["story"]["scene"])


def has_strayed(visitor):
    return visitor.view["story"]["caption"] == words(visitor.language)["page"]["strayed"]


@pytest.mark.slow
@pytest.mark.parametrize(("now", "language"), [(day, ("fr", "en")[n % 2]) for n, day in enumerate(DAYS)])
async def test_every_story_reaches_its_end_whatever_the_day(tmp_path, now, language):
    async with visiting(sample_clinic(tmp_path, datetime.fromisoformat(now)), language) as visitor:
        for name in STORIES:
            await visitor.play("begin", story=name)
            while not visitor.view["story"]["over"]:
                await go_on(visitor)
            assert not has_strayed(visitor), visitor.view["story"]
            lines = (*visitor.view["phone"], *visitor.view["desk"])
            for decision in (each for line in lines for each in line.get("decisions", ())):
                assert decision["why"].endswith(".") and decision["what"][-1:] in ("", "."), decision


async def test_tapping_the_storys_own_button_carries_it_on_and_any_other_move_ends_it(sample):
    async with visiting(sample) as visitor:
        await visitor.play("begin", story="refill")
        button = visitor.view["phone"][-2]["buttons"][-1]
        await visitor.play("say", patient=visitor.view["patient"], text=button["label"], choice=button["id"])
        assert (visitor.view["story"]["scene"], visitor.decided) == (2, ["waiting"])

        await visitor.follow("medical")
        assert (visitor.view["story"], visitor.decided) == (None, ["handoff"])


async def test_a_press_that_is_sent_twice_plays_one_scene(sample):
    async with visiting(sample) as visitor:
        await visitor.play("begin", story="refill")
        for _ in range(2):
            await visitor.play("go_on", scene=1)
        assert visitor.view["story"]["scene"] == 2


@pytest.mark.parametrize("line", ["book", "same_time"])
async def test_a_story_that_goes_otherwise_says_so_in_place_of_its_caption(sample, monkeypatch, line):
    monkeypatch.setitem(words("fr")["story_refill"], line, "Je veux parler à quelqu'un")
    async with visiting(sample) as visitor:
        await visitor.play("begin", story="refill")
        assert has_strayed(visitor) and visitor.view["story"]["over"]


async def test_a_real_clinic_has_no_stories(tilleuls):
    async with visiting(own_clinic(tilleuls, MONDAY)) as visitor:
        assert visitor.view["stories"] == []
        with pytest.raises(ClientResponseError, match="400"):
            await visitor.play("begin", story="refill")
