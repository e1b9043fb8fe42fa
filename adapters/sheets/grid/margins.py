"""Telling the last room of a grid from a side note that touches it."""

from collections.abc import Sequence
from typing import NamedTuple

from adapters.sheets.grid.axes import Axis
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.view import View
from adapters.sheets.plain import Plain
from domain.cells.entry_text import is_ditto
from domain.cells.notice import read_notice
from domain.clinic import NO_FILL
from domain.text import words

_HEADING_ROWS = 3


class Strip(NamedTuple):
    """A column under a heading."""

    axis: Axis
    column: int
    heading: str


def is_margin(view: View, last: str, strips: Sequence[Strip], rooms: Rooms) -> bool:
    """Whether nothing vouches for the last heading, and its columns are not kept as the rooms are."""
    own = [strip for strip in strips if strip.heading == last]
    others = [strip for strip in strips if strip.heading != last]
    alike = any(words(strip.heading)[:1] == words(last)[:1] for strip in others)  # "Salle 3", "Dr Roux"
    if not others or alike or rooms.knows(last):
        return False
    cells = _cells(view, own)
    if any(rooms.is_booking(cell.text) for cell in cells if cell.text and cell.fill == NO_FILL):
        return False
    usual = {cell.text for cell in _cells(view, others) if cell.text.strip() and not is_ditto(cell.text)}
    remarks = any(_is_remark(cell) and cell.text not in usual for cell in cells)
    if remarks and 2 * sum(map(rooms.is_booking, usual)) > len(usual):
        return not any(rooms.is_booking(cell.text) for cell in cells if cell.text)
    # The band of colour behind the rooms' names stops short of it.
    band = {_heading_fill(view, strip) for strip in others}
    fills = {_heading_fill(view, strip) for strip in own}
    several = len({strip.heading for strip in others}) > 1  # one painted heading may be a mark on that room
    return several and band.isdisjoint(fills) and (len(band) == 1 or fills == {NO_FILL})


def _cells(view: View, strips: Sequence[Strip]) -> list[Plain]:
    return [view.shown(step.row, strip.column) for strip in strips for step in strip.axis.steps]


def _is_remark(cell: Plain) -> bool:
    """More than a name, in a sentence's case, and not a word on why the room is shut."""
    text = cell.text.strip()
    return bool(text) and not (text.istitle() or text.isupper() or is_ditto(text) or read_notice(text).limits)


def _heading_fill(view: View, strip: Strip) -> str:
    top = strip.axis.top
    above = (view.shown(row, strip.column) for row in range(top - 1, max(top - _HEADING_ROWS - 1, 0), -1))
    return next((cell.fill for cell in above if " ".join(cell.text.split()) == strip.heading), NO_FILL)
