"""Finding the entries of one room on one day, and how long each lasts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from domain.cells.blocks import blocked_hours, notice_in
from domain.cells.entry_span import names_an_end, stated_span
from domain.cells.entry_text import (
    is_called_off,
    is_ditto,
    is_end_mark,
    is_void,
    name_in,
    numbers_in,
    owner,
    remark_beside,
    treatments_in,
)
from domain.cells.label import reference_in
from domain.cells.lane import Block, Lane, minute_of, span_of, touches
from domain.cells.look import WHITE, colour_meaning, is_empty, is_missed
from domain.clinic import NO_FILL, Clinic, Colours
from domain.schedule import Cell, Entry, Place, Problem, Why
from domain.text import words
from domain.treatment import Table, Treatment

_WITH_NO_TABLE = 60  # minutes


class _Found(NamedTuple):
    """An entry, by the indexes of its cells."""

    first: int
    shown: int  # past the last one that reception marked as its own
    end: int  # past the last one that it runs into
    since: int  # the minute at which it starts, which may be before its first cell
    until: int
    text: str
    named: tuple[Treatment, ...]


def unknown_minutes(room: str, table: Table, clinic: Clinic) -> int:
    """What a lone cell that names no known treatment is taken to last."""
    sound = [each for each in table if not each.fault]
    here = [each for each in sound if each.allows(room)] or sound
    return clinic.policy.unknown_entry_minutes or max((t.minutes for t in here), default=_WITH_NO_TABLE)


def least_minutes(text: str, room: str, table: Table, clinic: Clinic, *, lone: bool) -> int:
    """An entry lasts at least the preparation plus duration of the treatments it names."""
    return _least(treatments_in(text, table), room, table, clinic, lone)


def read_lane(
    cells: Sequence[Cell], struck: set[Place], table: Table, clinic: Clinic, frames: Sequence[range] = ()
) -> Lane:
    """Mark the cells of one room and day that entries take or run into, and those that words close.

    `cells` are in time order, and `frames` are the indexes of those that a border draws together.
    """
    lane, country = list(cells), clinic.identity.country
    found: list[_Found] = []
    problems: list[Problem] = []
    blocks: list[Block] = []
    shut: list[Block] = []
    shown = reach = 0
    for first, head in enumerate(cells):
        if first < shown or not head.text or is_empty(head.text):
            continue
        if is_ditto(head.text):
            # With no entry above, it is nobody's, and must not be cleared along with one that runs into it.
            doubt = Why.UNCERTAIN if first < reach else None
            lane[first] = head._replace(use=Why.TAKEN, flaw=head.flaw or doubt)
            problems.append(Problem("orphan-mark", str(head.place), "a ditto mark follows no entry"))
            continue
        entry = _entry_at(cells, first, frames, table, clinic)
        shown = entry.shown
        if not numbers_in(entry.text, country) and (notice := notice_in(head, entry.named)):
            hours = blocked_hours(notice, cells, first, shown)
            blocks.append(Block(head, hours or ((entry.since, entry.until),)))
            if hours:
                shut.append(blocks[-1])
                continue
        _take(lane, entry)
        problems += _problems(cells, entry, first < reach, country)
        reach = max(reach, entry.end)
        found.append(entry)
    entries = tuple(
        Entry(
            tuple(lane[each.first : each.end]),
            each.text,
            name_in(each.text, table, each.named),
            owner(each.text, country),
            tuple(treatment.code for treatment in each.named),
            reference_in(each.text),
            *_void_and_missed(lane[each.first], each.text, struck, table, clinic),
        )
        for each in found
    )
    for cell, hours in shut:
        if any(each.open and is_empty(each.text) and touches(each, hours) for each in lane):
            problems.append(
                Problem("closed-hours", str(cell.place), f'"{cell.text}" closes cells', cell.text)
            )
    read = Lane(tuple(lane), entries, tuple(problems), tuple(blocks))
    return read.closed([span for block in shut for span in block.hours], Why.CLOSED) if shut else read


def _entry_at(
    cells: Sequence[Cell], first: int, frames: Sequence[range], table: Table, clinic: Clinic
) -> _Found:
    head = cells[first]
    text, named = head.text, treatments_in(head.text, table)
    # Our marks show our length, and a frame may be left from the entry that was there before.
    frame = next((each for each in frames if first in each and not reference_in(text)), range(0))
    minutes = _least(named, head.room, table, clinic, lone=False)
    if details := _details_below(cells, first, table, clinic.identity.country):
        text = "\n".join([text, *details])
        named = treatments_in(text, table)
        minutes = _least(named, head.room, table, clinic, lone=False)
    written = first + 1 + len(details)
    shown = _shown_until(cells, range(first, written), minutes, frame, clinic.colours, named=bool(named))
    if remarks := [remark for cell in cells[first + 1 : shown] if (remark := remark_beside(cell.text))]:
        text = "\n".join([text, *remarks])
        named = treatments_in(text, table)
    lone = shown == written and head.flaw is not Why.MERGED
    start, marked = span_of(head, cells[shown - 1])
    since, until = stated_span(text, start, _least(named, head.room, table, clinic, lone), named)
    if frame and all(is_empty(cell.text) for cell in cells[frame.start : first]):
        since = min(since, minute_of(cells[frame.start].start))
    following = next((cell for cell in cells[shown:] if cell.text), None)
    if (
        following
        and len(following.text) < 16
        and names_an_end(following.text, span := span_of(following, following))
    ):
        until = max(until, span[0])
    end = shown
    while end < len(cells) and minute_of(cells[end].start) < until:
        end += 1
    return _Found(first, shown, end, since, max(until, marked), text, named)


def _details_below(cells: Sequence[Cell], first: int, table: Table, country: str) -> list[str]:
    """The next cells, while each holds only a treatment or a number that the entry lacks so far."""
    texts = [cells[first].text]
    for before, cell in pairwise(cells[first : first + 3]):
        if not cell.text or cell.start != before.end or is_ditto(cell.text) or reference_in(texts[0]):
            break
        so_far, named = "\n".join(texts), treatments_in(cell.text, table)
        own = {word for each in named for name in (each.name, *each.other_names) for word in words(name)}
        start = "".join(words(cell.text)[:1])
        numbered = numbers_in(cell.text, country)
        is_detail = (start in own or (numbered and start.isdigit())) and not name_in(cell.text, table, named)
        if (
            not is_detail
            or (named and treatments_in(so_far, table))
            or (numbers_in(so_far, country) and numbered)
        ):
            break
        texts.append(cell.text)
    return texts[1:]


def _shown_until(
    cells: Sequence[Cell], written: range, minutes: int, frame: range, colours: Colours, *, named: bool
) -> int:
    """Past the last cell that reception showed to be the entry's: by merge, fill, frame or marks."""
    head, end = cells[written.start], written.stop
    reference, until = reference_in(head.text), head.start + timedelta(minutes=minutes)
    painted, marks = _paints_its_length(cells, written.start, colours, named), reference
    for index in range(end, len(cells)):
        cell, touching = cells[index], index == end
        if not cell.text or is_empty(cell.text):
            merged = cell.merge is not None and cell.merge == cells[index - 1].merge
            if touching and (merged or index in frame or (painted and cell.fill == head.fill)):
                end = index + 1
            continue
        within = cell.start < until
        if index == written.stop and not reference:
            marks = reference_in(cell.text)  # reception typed over our first cell, and left the marks below
        ditto = is_ditto(cell.text) and reference_in(cell.text) in (None, marks) and (touching or within)
        typed_again = cell.text == head.text and not reference and (within if named else touching)
        if ditto or typed_again or (not reference and is_end_mark(cell.text, head.text)):
            end = index + 1
        else:
            break
    return end


def _void_and_missed(
    head: Cell, text: str, struck: set[Place], table: Table, clinic: Clinic
) -> tuple[bool, bool]:
    painted, marked = is_missed(head.fill, clinic.colours), is_void(text, table)
    return painted or marked or head.place in struck, painted or (marked and not is_called_off(text))


def _take(lane: list[Cell], entry: _Found) -> None:
    for index in range(entry.first, entry.end):
        *same, _, merge, record = lane[index]  # twice as fast as `_replace`, on every taken cell of the year
        lane[index] = Cell._make((*same, Why.TAKEN if index < entry.shown else Why.OVERRUN, merge, record))
    if entry.since < minute_of(lane[entry.first].start):
        for index, cell in enumerate(lane[: entry.first]):
            if not cell.use and touches(cell, [(entry.since, entry.until)]):
                lane[index] = cell._replace(use=Why.OVERRUN)


def _problems(cells: Sequence[Cell], entry: _Found, overlapped: bool, country: str) -> Iterator[Problem]:
    head = cells[entry.first]
    if overlapped:
        yield Problem("overlap", str(head.place), "the entry before runs into this one")
    if entry.named and span_of(head, cells[entry.shown - 1])[1] < entry.until:
        names, (hour, minute) = " + ".join(each.name for each in entry.named), divmod(entry.until, 60)
        message = f"{names} lasts until {hour:02}:{minute:02}, longer than its cells show"
        yield Problem("too-short", str(head.place), message)
    if any(number.lost_zero for number in numbers_in(entry.text, country)):
        yield Problem("lost-zero", str(head.place), "the phone number has lost its zero")


def _least(named: Sequence[Treatment], room: str, table: Table, clinic: Clinic, lone: bool) -> int:
    known = sum(each.minutes for each in named if not each.fault)
    in_doubt = not named or any(each.fault for each in named)
    return known + unknown_minutes(room, table, clinic) if lone and in_doubt else known


def _paints_its_length(cells: Sequence[Cell], first: int, colours: Colours, named: bool) -> bool:
    """Whether the entry's fill is its own, and not a background that it happens to lie on."""
    fill = cells[first].fill
    if fill in (NO_FILL, WHITE):
        return False
    match colour_meaning(fill, colours):
        case Why.UNKNOWN_COLOUR:
            return True
        case Why.CLOSED:
            return not named  # "Pause" at the top of the grey rows is their caption
        case Why.OPEN:
            before = cells[first - 1] if first else None
            background = Counter(cell.fill for cell in cells if not cell.flaw).most_common(1)
            starts_here = before is None or before.fill != fill or _follows_entry(cells, first)
            return starts_here and fill not in dict(background)
    return False


def _follows_entry(cells: Sequence[Cell], first: int) -> bool:
    """Whether the run of this fill opens with an entry, as when two are painted back to back."""
    start = first
    while start and cells[start - 1].fill == cells[first].fill:
        start -= 1
    return not is_empty(cells[start].text)
