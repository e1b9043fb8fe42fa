import pytest

from domain.cells.look import UNRESOLVED, Look, flaw, is_empty, seen_fill
from domain.clinic import Colours
from domain.schedule import Why

YELLOW, GREY, BLUE = "#FFF2CC", "#D9D9D9", "#DDEBF7"
COLOURS = Colours(reserved=(YELLOW,), closed=(GREY,), cosmetic=(BLUE,))


@pytest.mark.parametrize(
    ("look", "why"),
    [
        (Look(), None),
        (Look("#FFFFFF"), None),
        (Look(YELLOW), Why.RESERVED),
        (Look("#FFF3CB"), Why.RESERVED),
        (Look(GREY), Why.CLOSED),
        (Look("#FFFFFE"), Why.UNKNOWN_COLOUR),
        (Look(UNRESOLVED), Why.UNKNOWN_COLOUR),
        (Look(BLUE), Why.UNKNOWN_COLOUR),
        (Look(rules=(BLUE,)), None),
        (Look(rules=(BLUE, YELLOW)), Why.RESERVED),
        (Look(YELLOW, rules=("#FFFFFF",)), Why.RESERVED),
        (Look(hatched=True), Why.HATCHED),
        (Look(note=True), Why.NOTE),
        (Look(formula=True), Why.FORMULA),
        (Look(protected=True), Why.PROTECTED),
        (Look(hidden=True), Why.HIDDEN),
        (Look(merged=True), Why.MERGED),
        (Look(uncertain=True), Why.UNCERTAIN),
    ],
)
def test_doubt_closes_a_cell(look, why):
    assert flaw(look, COLOURS) is why


def test_a_cell_is_reserved_only_if_nothing_else_closes_it():
    assert flaw(Look(YELLOW, hidden=True), COLOURS) is Why.HIDDEN


def test_a_rule_shows_over_the_fill():
    assert seen_fill(Look(rules=(YELLOW,)), COLOURS) == YELLOW


def test_spaces_count_as_empty():
    assert [is_empty(text) for text in ("", " \n", "\xa0\u200b", ".")] == [True, True, True, False]
