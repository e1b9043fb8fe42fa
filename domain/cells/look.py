"""What closes a cell, whatever is written in it. Doubt closes a cell."""

from functools import lru_cache
from typing import NamedTuple

from domain.clinic import NO_FILL, Colours
from domain.schedule import Why

WHITE = "#FFFFFF"
UNRESOLVED = "unresolved"  # a fill whose colour the file does not give
# Programs round a tinted theme colour differently, by up to this much on a channel.
_ROUNDING = 2


class Look(NamedTuple):
    """Everything about a cell but its text."""

    fill: str = NO_FILL
    rules: tuple[str, ...] = ()  # colours that conditional rules may paint over the fill
    hatched: bool = False
    note: bool = False
    formula: bool = False
    protected: bool = False
    hidden: bool = False
    merged: bool = False  # in a merge that is not one entry's own
    uncertain: bool = False  # its date, room or time is in doubt
    covered: bool = False  # by a shape


@lru_cache(maxsize=1024)
def colour_meaning(colour: str, colours: Colours) -> Why:
    """OPEN, RESERVED, CLOSED or UNKNOWN_COLOUR."""
    meanings = (Why.RESERVED, colours.reserved), (Why.CLOSED, colours.closed), (Why.OPEN, colours.open)
    exact = (why for why, listed in meanings if colour in listed)
    near = (why for why, listed in meanings if any(_same_shade(colour, each) for each in listed))
    return next(exact, None) or next(near, Why.UNKNOWN_COLOUR)


def is_missed(fill: str, colours: Colours) -> bool:
    return fill not in colours.came and any(
        fill == each or _same_shade(fill, each) for each in colours.missed
    )


def seen_fill(look: Look, colours: Colours) -> str:
    """The colour that counts: the strictest of the fill and of the rules that are not cosmetic."""
    rules = [rule for rule in look.rules if not any(_same_shade(rule, each) for each in colours.cosmetic)]
    strictest_first = [Why.RESERVED, Why.CLOSED, Why.UNKNOWN_COLOUR, Why.OPEN]
    return min([look.fill, *rules], key=lambda fill: strictest_first.index(colour_meaning(fill, colours)))


def flaw(look: Look, colours: Colours) -> Why | None:
    """Colour comes last, so that RESERVED means a cell that reception could book as it stands."""
    marks = {
        Why.UNCERTAIN: look.uncertain,
        Why.HIDDEN: look.hidden,
        Why.PROTECTED: look.protected,
        Why.FORMULA: look.formula,
        Why.NOTE: look.note,
        Why.HATCHED: look.hatched,
        Why.MERGED: look.merged,
        Why.COVERED: look.covered,
    }
    meaning = colour_meaning(seen_fill(look, colours), colours)
    return next((why for why, marked in marks.items() if marked), None if meaning is Why.OPEN else meaning)


def is_empty(text: str) -> bool:
    """Spaces count as empty, invisible ones too."""
    return not text.strip().strip("\u200b\ufeff")


def _same_shade(colour: str, listed: str) -> bool:
    # White is never a rounded tint, so an off-white was painted on purpose.
    if colour == listed or listed == WHITE or not colour[0] == listed[0] == "#":
        return colour == listed
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(listed[1:]), strict=True)
    return all(abs(a - b) <= _ROUNDING for a, b in channels)
