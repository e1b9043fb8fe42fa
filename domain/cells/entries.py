"""Finding the entries of one room on one day, and how long each lasts."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from domain.cells.entry_span import stated_end, takes_whole_day
from domain.cells.entry_text import (
    is_ditto,
    is_void,
    name_in,
    numbers_in,
    owner,
    remark_beside,
    treatments_in,
)
from domain.cells.label import reference_in
from domain.cells.look import WHITE, colour_meaning, is_empty
from domain.clinic import NO_FILL, Clinic, Colours
from domain.schedule import Cell, Entry, Place, Problem, Why
from domain.treatment import Table, Treatment

_WITH_NO_TABLE = 60  # minutes


class Lane(NamedTuple):
    cells: tuple[Cell, ...]
    entries: tuple[Entry, ...]
    problems: tuple[Problem, ...]


def unknown_minutes(room: str, table: Table, clinic: Clinic) -> int:
    """What a lone cell that names no known treatment is taken to last."""
    sound = [each for each in table if not each.fault]
    here = [each for each in sound if each.allows(room)] or sound
    return clinic.policy.unknown_entry_minutes or max((t.minutes for t in here), default=_WITH_NO_TABLE)


def least_minutes(text: str, room: str, table: Table, clinic: Clinic, *, lone: bool) -> int:
    """An entry lasts at least the preparation plus duration of the treatments it names."""
    return _least(treatments_in(text, table), room, table, clinic, lone)


def shown_until(cells: Sequence[Cell], first: int, minutes: int, colours: Colours, *, named: bool) -> int:
    """The index past the last cell that reception showed to be the entry's: by merge, ditto marks or fill."""
    head, end = cells[first], first + 1
    reference, until = reference_in(head.text), head.start + timedelta(minutes=minutes)
    painted = _paints_its_length(cells, first, colours, named)
    for index in range(end, len(cells)):
        cell, touching = cells[index], index == end
        within = cell.start < until
        if is_empty(cell.text):
            merged = cell.merge is not None and cell.merge == cells[index - 1].merge
            if touching and (merged or (painted and cell.fill == head.fill)):
                end = index + 1
            elif not within:
                break
        elif is_ditto(cell.text) and reference_in(cell.text) in (None, reference) and (touching or within):
            end = index + 1
        else:
            break
    return end


def read_lane(cells: Sequence[Cell], struck: set[Place], table: Table, clinic: Clinic) -> Lane:
    """Mark the cells of one room and day that entries take or run into. `cells` are in time order."""
    lane = list(cells)
    found: list[tuple[int, int, str, tuple[Treatment, ...]]] = []
    problems: list[Problem] = []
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
        named = treatments_in(head.text, table)
        minutes = _least(named, head.room, table, clinic, lone=False)
        shown = shown_until(cells, first, minutes, clinic.colours, named=bool(named))
        text = head.text
        if remarks := [remark for cell in cells[first + 1 : shown] if (remark := remark_beside(cell.text))]:
            text = "\n".join([text, *remarks])
            named = treatments_in(text, table)
        lone = shown == first + 1 and head.flaw is not Why.MERGED
        until = head.start + timedelta(minutes=_least(named, head.room, table, clinic, lone))
        end, stated = shown, until if reference_in(text) else max(until, stated_end(text, head.start))
        while end < len(cells) and cells[end].start < stated:
            end += 1
        for index in range(first, end):
            *same, _, merge = lane[index]  # twice as fast as `_replace`, on every taken cell of the year
            lane[index] = Cell._make((*same, Why.TAKEN if index < shown else Why.OVERRUN, merge))
        if not named and takes_whole_day(text):
            lane[:first] = [cell._replace(use=cell.use or Why.OVERRUN) for cell in lane[:first]]
        if first < reach:
            problems.append(Problem("overlap", str(head.place), "the entry before runs into this one"))
        if named and cells[shown - 1].end < until:
            needs = f"{' + '.join(each.name for each in named)} lasts until {until:%H:%M}"
            problems.append(Problem("too-short", str(head.place), f"{needs}, longer than its cells show"))
        if any(number.lost_zero for number in numbers_in(text, clinic.identity.country)):
            problems.append(Problem("lost-zero", str(head.place), "the phone number has lost its zero"))
        reach = max(reach, end)
        found.append((first, end, text, named))
    entries = tuple(
        Entry(
            tuple(lane[first:end]),
            text,
            name_in(text, table, named),
            owner(text, clinic.identity.country),
            tuple(each.code for each in named),
            reference_in(text),
            lane[first].place in struck or is_void(text, table),
        )
        for first, end, text, named in found
    )
    return Lane(tuple(lane), entries, tuple(problems))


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
