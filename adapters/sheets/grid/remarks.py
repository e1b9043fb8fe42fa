"""What a tab says besides its entries: the words and marks in and around its grids."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from adapters.sheets.grid.closures import Closure
from adapters.sheets.grid.layout import Column
from adapters.sheets.grid.leftovers import unread_days, unread_entries
from adapters.sheets.grid.marks import label_closures
from adapters.sheets.grid.notes import Note, Stand, find_notes, notes_elsewhere
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.surroundings import surroundings, words_around
from adapters.sheets.plain import Tab
from domain.cells.clock import ALL_DAY, Span
from domain.cells.entry_span import stated_span
from domain.cells.entry_text import has_title
from domain.cells.lane import Lane, minute_of
from domain.cells.notice import Away, read_notice
from domain.clinic import Colours
from domain.schedule import Entry, Problem, Why

_NEARLY_ALL = 0.8


class Remarks(NamedTuple):
    """Notes are read once every tab is, since one may name another tab's days or rooms."""

    notes: tuple[Note, ...] = ()
    closures: tuple[Closure, ...] = ()
    problems: tuple[Problem, ...] = ()


def find_remarks(
    tab: Tab, columns: Sequence[Column], lanes: Sequence[Lane], rooms: Rooms, colours: Colours
) -> Remarks:
    if not columns:
        unread = () if tab.hidden or rooms.is_notes_tab(tab.title) else unread_days(tab, tab.written)
        return Remarks(tuple(notes_elsewhere(tab)), (), tuple(unread))
    blocks = surroundings(columns)
    around = words_around(tab, blocks)
    unused = [
        s for s, block in around.items() if not block.labelled_by(block.view.area(*block.view.spot(*s)))
    ]
    in_cells = (
        Note(str(cell.place), cell.text, Stand.CELL, frozenset({(cell.start.date(), cell.room)}), hours)
        for lane in lanes
        for cell, hours in lane.blocks
    )
    return Remarks(
        (*find_notes(tab, blocks, around), *in_cells),
        (*label_closures(tab, blocks, around, colours), *_lone_words(lanes), *_comments(tab, lanes)),
        (*unread_days(tab, unused), *unread_entries(tab, around, rooms), *_covered(tab, lanes)),
    )


def _lone_words(lanes: Sequence[Lane]) -> Iterator[Closure]:
    """A word at the top of an empty column, unlike this desk's entries, may stand for the whole day."""

    def is_full(entry: Entry) -> bool:
        return bool(entry.phone or entry.treatments or entry.reference or has_title(entry.text))

    lone = [
        entry
        for lane in lanes
        if len(lane.entries) == 1 and not is_full(entry := lane.entries[0])
        if all(cell.flaw for cell in lane.cells if cell.start < entry.start)
        if not any(cell.use is Why.TAKEN for cell in entry.cells[1:]) and not read_notice(entry.text).limits
        if not (" " in entry.text.strip() and entry.name == entry.text.strip() and not entry.text.isupper())
    ]
    others = [is_full(entry) for lane in lanes for entry in lane.entries if entry not in lone] if lone else []
    for entry in lone if others and sum(others) >= _NEARLY_ALL * len(others) else ():
        lanes_closed = frozenset({(entry.start.date(), entry.room)})
        yield Closure(str(entry.cells[0].place), entry.text, lanes_closed, ALL_DAY, Why.UNEXPLAINED)


def _comments(tab: Tab, lanes: Sequence[Lane]) -> Iterator[Closure]:
    """A comment may give an entry's length, or an absence that goes beyond its empty cell."""
    cells = (cell for lane in lanes for cell in lane.cells) if tab.comments else ()
    for cell, text in (
        (c, tab.comments[p.place[1:]]) for c in cells for p in c.parts if p.place[1:] in tab.comments
    ):
        notice = read_notice(text)
        hours: tuple[Span, ...] = (stated_span(text, minute_of(cell.start), 0, ()),)
        if not cell.text and (notice.away is Away.ALL_DAY or (notice.explicit and notice.hours is not None)):
            hours = notice.closes
        yield Closure(
            str(cell.place), text, frozenset({(cell.start.date(), cell.room)}), hours, Why.UNEXPLAINED
        )


def _covered(tab: Tab, lanes: Sequence[Lane]) -> Iterator[Problem]:
    covered = [cell for lane in lanes for cell in lane.cells if cell.why is Why.COVERED] if tab.shapes else []
    if last := max(covered, key=lambda cell: cell.start, default=None):
        yield Problem(
            "covered", str(last.place), f"{len(covered)} empty cell(s) lie under a shape or a picture"
        )
