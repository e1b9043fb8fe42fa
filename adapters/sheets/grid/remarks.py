"""What a tab says besides its entries: the words and marks in and around its grids."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from adapters.sheets.grid.closures import Closure
from adapters.sheets.grid.layout import Column
from adapters.sheets.grid.leftovers import unread_days, unread_entries
from adapters.sheets.grid.marks import label_closures
from adapters.sheets.grid.notes import Note, Stand, find_notes, notes_elsewhere, with_footnotes
from adapters.sheets.grid.rooms import Rooms
from adapters.sheets.grid.surroundings import surroundings, words_around
from adapters.sheets.grid.wording import is_recurring
from adapters.sheets.plain import Tab
from domain.cells.clock import ALL_DAY, Span
from domain.cells.entry_span import stated_span
from domain.cells.entry_text import has_title
from domain.cells.lane import Lane, minute_of, span_of
from domain.cells.notice import Away, read_notice
from domain.clinic import Colours
from domain.schedule import Entry, Problem, Why

_WITH = re.compile(r"\b(?:[Aa]vec|[Ww]ith) (?:(?:le )?Dr\.? )?[^\W\d_]+")
_LETTER = re.compile(r" ?[^\W\d_] ?")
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
    notes = with_footnotes(list(find_notes(tab, blocks, around)))
    marks = list(label_closures(tab, blocks, around, colours))
    # A label's colour means what the legend says of it.
    legend = {note.swatch: note.text for note in notes if note.swatch and read_notice(note.text).limits}
    days = {block.hours for block in blocks}
    explained = [
        each for each in marks if each.why is Why.UNEXPLAINED and each.text in legend and each.hours in days
    ]
    notes += (
        Note(each.where, legend[each.text], Stand.OVER, each.lanes, each.hours, apart=True)
        for each in explained
    )
    return Remarks(
        (*notes, *_in_cells(lanes)),
        (
            *(each for each in marks if each not in explained),
            *_lone_words(lanes),
            *_spelled_down(lanes),
            *_comments(tab, lanes),
        ),
        (*unread_days(tab, unused), *unread_entries(tab, around, rooms), *_covered(tab, lanes)),
    )


def _in_cells(lanes: Sequence[Lane]) -> Iterator[Note]:
    """Words in the grid that may reach other days or rooms."""
    for lane in lanes:
        here = frozenset({(lane.cells[0].start.date(), lane.cells[0].room)})
        yield from (Note(str(cell.place), cell.text, Stand.CELL, here, hours) for cell, hours in lane.blocks)
        for entry in (each for each in lane.entries if not each.reference):
            said = [(found[0], Stand.HELPER) for found in _WITH.finditer(entry.text)]
            for text, stand in said + [(entry.text, Stand.ENTRY)] * is_recurring(entry.text):
                yield Note(
                    str(entry.cells[0].place), text, stand, here, (span_of(entry.cells[0], entry.cells[-1]),)
                )


def _spelled_down(lanes: Sequence[Lane]) -> Iterator[Closure]:
    """A word written a letter to a cell is about the whole column."""
    for lane in lanes:
        letters = [cell for cell in lane.cells if cell.text and _LETTER.fullmatch(cell.text)]
        word = "".join(cell.text.strip() for cell in letters)
        if len(letters) > 2 and len(set(word.casefold())) > 1:
            why = Why.CLOSED if read_notice(word).away else Why.UNEXPLAINED
            here = frozenset({(letters[0].start.date(), letters[0].room)})
            yield Closure(str(letters[0].place), word, here, ALL_DAY, why)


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
