"""Every word on a tab that is neither a label nor an entry, with the days and rooms that it stands by."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from adapters.sheets.grid.closures import DayRoom
from adapters.sheets.grid.dates import beside_date, read_date
from adapters.sheets.grid.layout import Column
from adapters.sheets.grid.records import facts_headed
from adapters.sheets.grid.surroundings import Labelled, Surroundings, lanes_of, with_later
from adapters.sheets.grid.times import read_time
from adapters.sheets.grid.view import View
from adapters.sheets.grid.wording import is_chore, is_for_everyone, is_section
from adapters.sheets.plain import Plain, Spot, Tab, meet
from domain.cells.clock import ALL_DAY, MIDNIGHT, NOON, Span
from domain.cells.look import WHITE
from domain.cells.notice import Away, read_notice
from domain.clinic import NO_FILL
from domain.schedule import Area, Place
from domain.text import words

_CAPTION = 3  # words
_RETURN = re.compile(r"retour|repr[ei]|revient|back", re.IGNORECASE)
_NEAR = 2  # rows


class Stand(Enum):
    """Where the words are, which tells how likely they are to limit anything."""

    HEADING = auto()  # with a room's name
    OVER = auto()  # with a date, or in a row of their own over some columns
    CELL = auto()
    ENTRY = auto()  # an appointment that says it comes back
    HELPER = auto()  # the "avec Maud" of an appointment in another column
    BETWEEN = auto()  # in a row with no time
    TITLE = auto()  # the first line of a tab, or its name
    BANNER = auto()  # any other line over a whole block
    BESIDE = auto()
    ELSEWHERE = auto()  # on a tab with no grid


class Note(NamedTuple):
    where: str
    text: str
    stand: Stand
    lanes: frozenset[DayRoom] = frozenset()
    hours: tuple[Span, ...] = ALL_DAY  # those that it stands by
    swatch: str = ""  # its colour or that of a cell next to it, as in a legend
    painted: bool = False  # the colour is its own, which may be only to catch the eye
    apart: bool = False  # it is with a label, or by some columns or rows and not the others


def find_notes(
    tab: Tab, blocks: Sequence[Surroundings], around: Mapping[Spot, Surroundings]
) -> Iterator[Note]:
    everything = lanes_of(column for block in blocks for column in block.columns)
    if read_notice(tab.title).away:
        yield Note(tab.title, tab.title, Stand.TITLE, everything)
    aside: dict[Spot, Note] = {}
    for spot, block in around.items():
        if note := _note(tab, spot, block, blocks):
            if note.stand is Stand.BESIDE:
                aside[spot] = note
            else:
                yield note
    yield from _as_lists(tab, aside)
    yield from _commented(tab, around, blocks)
    for area, text in (shape for shape in tab.shapes if shape.text):
        seen = Area(*blocks[0].view.spot(*area[:2]), *blocks[0].view.spot(*area[2:]))
        block = min(blocks, key=lambda block: block.distance(seen))
        over = block.under(seen) if meet(seen, Area(block.top, 1, block.axis.bottom, block.right)) else []
        stand = Stand.OVER if over and read_notice(text).limits else Stand.BESIDE
        yield Note(str(Place(tab.title, *area[:2])), text, stand, lanes_of(over or block.columns))


def notes_elsewhere(tab: Tab) -> Iterator[Note]:
    """A tab with no grid may list absences or hours, a row for each."""
    cells = {
        spot: Note(str(Place(tab.title, *spot)), cell.text, Stand.ELSEWHERE)
        for spot, cell in tab.written.items()
        if not tab.hidden
    }
    subject = tab.title if read_notice(tab.title).away else ""
    notes = (note._replace(text=f"{subject} {note.text}".strip()) for note in _as_lists(tab, cells))
    return (note for note in notes if read_notice(note.text).limits or _RETURN.search(note.text))


def _note(tab: Tab, spot: Spot, block: Surroundings, blocks: Sequence[Surroundings]) -> Note | None:
    area, cell = block.view.area(*block.view.spot(*spot)), tab.written[spot]
    note = Note(str(Place(tab.title, *spot)), cell.text.strip(), Stand.BESIDE, block.lanes)
    if label := block.labelled_by(area):
        if label.is_room:
            said = block.labels.rooms.heading(" ".join(cell.text.split()))[1]
        else:
            said = "" if cell.value else beside_date(cell.text)
        return _with_label(note._replace(text=said), label, block, blocks) if said else None
    if cell.value is not None and not read_date(cell) and not read_time(cell):
        return None  # a count or a price
    if area.top > block.axis.bottom:
        found: Note | None = _in_footer(note, area, block, spot)
    elif area.top >= block.axis.top:
        found = _by_the_times(note, area, block, cell)
    else:
        found = _in_header(note, area, block)
    if found and found.stand is Stand.BANNER and block is blocks[0]:
        # Over the first of several stacked days, it may be about them all.
        every_day = len({day for day, _ in block.lanes}) == 1 and len(words(note.text)) > 1
        lanes = frozenset().union(*(each.lanes for each in blocks)) if every_day else block.lanes
        is_first = spot[0] == min(row for row, _ in tab.written)
        found = found._replace(stand=Stand.TITLE if is_first else Stand.BANNER, lanes=lanes)
    swatch = _swatch(block.view, spot, found.stand) if found else ""
    return found and found._replace(swatch=swatch, painted=swatch == cell.fill)


def _with_label(note: Note, label: Labelled, block: Surroundings, blocks: Sequence[Surroundings]) -> Note:
    columns = with_later(label.columns, block, blocks) if label.is_room else label.columns
    stand = Stand.HEADING if label.is_room else Stand.OVER
    return note._replace(stand=stand, lanes=lanes_of(columns), hours=block.hours, apart=True)


def _by_the_times(note: Note, area: Area, block: Surroundings, cell: Plain) -> Note | None:
    axis, step, time = block.axis, block.slot_rows.get(area.top), read_time(cell)
    if step is None:
        if area.left > block.right and read_notice(note.text).away is not Away.BRIEFLY:
            return note
        since = next(step.start for step in axis.steps if step.row > area.top)
        lanes = lanes_of(block.under(area)) or block.lanes
        return note._replace(stand=Stand.BETWEEN, lanes=lanes, hours=((since, MIDNIGHT),))
    is_label = axis.column - 1 <= area.left <= axis.column and (time or facts_headed(note.text) is not None)
    if is_label or (time and (time.start - step.start) % NOON == 0):
        return None
    if area.bottom >= step.row + step.rows:  # merged down the rows that it is about
        last = block.slot_rows.get(area.bottom, axis.steps[-1])
        return note._replace(hours=((step.start, last.end),), apart=True)
    return note._replace(hours=((step.start, max(step.end, step.start + 60)),))


def _in_footer(note: Note, area: Area, block: Surroundings, spot: Spot) -> Note:
    under = block.under(area)
    # With times across, the end of a row is that row's alone, however long its words.
    turned, below = block.view.turned, area.top - block.axis.bottom
    close = under and (turned or _is_short(note, area)) and below <= _NEAR
    counts = read_notice(note.text).limits or (turned and below == 1)
    if close and counts and not _swatch(block.view, spot, Stand.BESIDE):
        columns = block.same_day(under) if is_for_everyone(note.text) else under
        return note._replace(stand=Stand.OVER, lanes=lanes_of(columns))
    return note


def _in_header(note: Note, area: Area, block: Surroundings) -> Note | None:
    axis, under, text, labels = block.axis, block.under(area), note.text, block.labels
    aside = labels.rooms.is_aside(text)
    if not under and area.left > axis.column:
        # Level with the rooms, it heads a column of its own.
        level = area.top == block.room_row and area.left <= block.right + 1
        return None if level and (aside or len(words(text)) == 1) else note
    heads_fields = facts_headed(text) is not None or labels.heads_record(area)
    if heads_fields or area.top in block.unread or _in_row_of_names(block, area):
        return None
    if aside and not read_notice(text).limits:
        return None
    some = len(under) < len(block.columns)
    by_labels = area.top >= block.top and some and _is_short(note, area)
    if under and (area.top >= block.label_row or by_labels or is_section(text)):
        # A lone "Matin" before the first column is a section, if an "Après-midi" comes further down.
        apart = some and not (area.left == axis.column + 1 and block.has_sections)
        lanes = lanes_of(_widened(under, area, text, block))
        return note._replace(stand=Stand.OVER, lanes=lanes, hours=block.hours, apart=apart)
    if area.top > block.label_row and area.top != block.room_row:
        is_caption = any(column > axis.column for column in labels.texts.get(area.top, ()))
        return None if is_caption else note._replace(stand=Stand.OVER, hours=block.hours)
    return note._replace(stand=Stand.BANNER)


def _is_short(note: Note, area: Area) -> bool:
    """Longer words overflow the column that they were typed in."""
    return len(words(note.text)) <= _CAPTION or area.left < area.right


def _commented(
    tab: Tab, around: Mapping[Spot, Surroundings], blocks: Sequence[Surroundings]
) -> Iterator[Note]:
    """A comment on a label is read as if it were typed with it."""
    for spot, text in tab.comments.items():
        if (block := around.get(spot)) and (
            label := block.labelled_by(block.view.area(*block.view.spot(*spot)))
        ):
            yield _with_label(Note(str(Place(tab.title, *spot)), text, Stand.OVER), label, block, blocks)


def _widened(under: list[Column], area: Area, text: str, block: Surroundings) -> list[Column]:
    """Words typed over one room may be about its whole day."""
    day = block.same_day(under)
    opens_day = under[0] is day[0]
    if area.top > block.room_row:
        return day if opens_day and is_for_everyone(text) and not read_notice(text).hours else under
    row = block.labels.texts.get(area.top, {})
    alone = not any(column.number in row for column in day if column not in under)
    wide = is_for_everyone(text) or opens_day or area.bottom + 1 < block.room_row
    return day if alone and wide else under


def _in_row_of_names(block: Surroundings, area: Area) -> bool:
    """A second row of headings, such as who is on duty in each room."""
    names = block.labels.names.get(area.top, {})
    full = all(names.get(column.number, "").istitle() for column in block.columns)
    plain = not block.labels.rooms.heading(block.view.shown(area.top, area.left).text)[1]
    return full and plain and area.left == area.right and len(block.columns) > 1


def _swatch(view: View, spot: Spot, stand: Stand) -> str:
    def painted(cell: Plain) -> bool:
        return cell.hatched or cell.fill not in (NO_FILL, WHITE)

    tab, (row, column) = view.tab, spot
    own, right = tab.at(*spot), tab.merged[spot].right if spot in tab.merged else column
    sides = [tab.shown(row, column - 1), tab.shown(row, right + 1)]
    others = [cell for cell in sides if painted(cell) and cell.fill != own.fill]
    if stand is Stand.BESIDE:
        sides += [tab.shown(row - 1, column)] if view.turned else []
        found = [own] if painted(own) else [cell for cell in sides if painted(cell) and not cell.text]
    elif stand is Stand.OVER:
        found = [cell for cell in others[:1] if not cell.text and not painted(own)]
    else:
        found = [own if cell.text else cell for cell in others if not cell.text or painted(own)]
    return found[0].fill if found else ""


def with_footnotes(notes: Sequence[Note]) -> list[Note]:
    """A star with a label stands for the words that start with as many stars."""
    footnotes = {stars[0]: note for note in notes if (stars := re.match(r"\*+(?= ?\w)", note.text))}
    called = {note.text for note in notes if note.apart} & footnotes.keys()
    return [
        note._replace(text=footnotes[note.text].text.lstrip("* ")) if note.text in called else note
        for note in notes
        if not any(note is footnotes[stars] for stars in called)
    ]


def _as_lists(tab: Tab, cells: Mapping[Spot, Note]) -> Iterator[Note]:
    """Cells side by side make one sentence, and a heading such as "Absences" joins each line below."""
    lines: list[list[Spot]] = []
    for spot in sorted(cells):
        if lines and lines[-1][-1][0] == spot[0] and spot[1] - lines[-1][-1][1] <= _NEAR:
            lines[-1].append(spot)
        else:
            lines.append([spot])
    subjects: dict[int, tuple[int, str]] = {}  # by column: the row last seen under it, and the heading
    starts = {line[0] for line in lines}
    for line in lines:
        row, column = line[0]
        text = cells[line[0]].text
        for before, spot in pairwise(line):
            dates = (
                read_date(tab.at(*before))
                and read_date(tab.at(*spot))
                and re.search(r"\d", cells[before].text)
            )
            times = (
                read_time(tab.at(*before)) and read_time(tab.at(*spot)) and not re.search(r"-[\d:h]+$", text)
            )
            text += (" au " if dates else "-" if times else " ") + cells[spot].text
        seen, subject = subjects.get(column, (0, ""))
        notice = read_notice(cells[line[0]].text)
        heads_list = is_chore(text) or (notice.away and notice.hours is None and not notice.others)
        if seen < row - _NEAR or cells[line[0]].swatch:
            subject = ""
        if (
            heads_list
            and not (subject or cells[line[0]].swatch)
            and not re.search(r"\d", text)
            and (row + 1, column) in starts
        ):
            subjects[column] = row, cells[line[0]].text
            continue
        subjects[column] = row, subject
        yield cells[line[0]]._replace(text=f"{subject} {text}".strip())
