"""A yes that repeats the time books only the slot that was read back."""

from contextlib import contextmanager

import pytest

from bot.testing import Harness
from tests.clinic import CAMILLE, NOW, Grid, at, settings
from tests.readers.test_scores import answer


@contextmanager
def read_back_for_thursday_at_three():
    grid = Grid.new(settings())
    grid.write("last Wed 10:00", "Camille Martin - peeling - 06 39 98 00 01")
    with Harness(grid.clinic, grid, NOW) as clinic:
        camille = clinic.patient(CAMILLE)
        camille.says("un peeling jeudi à 15h")
        camille.says("1")
        yield clinic, camille


@pytest.mark.parametrize(
    ("text", "books"),
    [
        ("oui jeudi 15h c'est parfait", True),
        ("Yes, Thursday at 3pm works for me, thanks", True),
        ("oui 16h", False),
        ("oui vendredi 15h c'est parfait", False),
        ("oui jeudi prochain", False),
        ("oui jeudi ou vendredi", False),
        ("oui jeudi 15h si mon mari peut", False),
        ("oui mais jeudi", False),
        ("ok jeudi 15h ?", False),
        ("oui vendredi, c'est où", False),
        ("oui jeudi après 14h", False),
    ],
)
def test_a_yes_with_a_time_books_only_that_very_slot(text, books):
    with read_back_for_thursday_at_three() as (clinic, camille):
        camille.says(text)

        assert [entry.start for entry in clinic.sheet.ours()] == ([at("Thu 14:45")] if books else [])


async def test_with_no_slot_to_compare_with_it_is_not_shown_as_a_yes():
    line = await answer({"text": "oui jeudi 15h c'est parfait", "awaiting": "confirmation"})

    assert (line["acts"], line["windows"]) == ([], [["2027-01-14T15:00", "2027-01-14T15:30"]])
