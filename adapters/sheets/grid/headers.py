"""Giving each column beside a time axis its day and its room, from the labels above it."""

from collections.abc import Hashable, Mapping
from functools import reduce
from itertools import pairwise
from typing import NamedTuple, TypeVar

from adapters.sheets.grid.dates import Day, beside_date
from adapters.sheets.grid.labels import Labels
from adapters.sheets.grid.records import Field
from adapters.sheets.grid.wording import describes_room, is_place
from domain.cells.notice import read_notice

T = TypeVar("T")
_NEAR = 3  # rows or columns


class Head(NamedTuple):
    column: int
    day: Day | None
    room: str
    fields: tuple[Field, ...] = (Field(),)
    week: Day | None = None  # that `day` is a weekday of

    @property
    def columns(self) -> range:
        return range(self.column, self.column + len(self.fields))


class Header(NamedTuple):
    heads: list[Head]
    room_labels: Mapping[
        int, str
    ]  # for a block below that does not repeat them; empty with one unlabelled room


def read_header(labels: Labels, inherited: Mapping[int, str]) -> Header:
    days = {
        row: len({day for column, day in dates.items() if column > labels.axis.column})
        for row, dates in labels.dates.items()
    }
    # A row with far fewer dates than another is a title, as "Du | 11/01 | au | 16/01".
    row = next((row for row in days if days[row] > 1 and 2 * days[row] >= max(days.values())), None)
    return _one_day(labels, inherited) if row is None else _several_days(labels, row, inherited)


def _several_days(labels: Labels, row: int, inherited: Mapping[int, str]) -> Header:
    dates = labels.dates[row]

    def header(days: Mapping[int, Day], rooms: Mapping[int, str], *, labelled: bool = False) -> Header:
        whole = _with_other_rows(labels, row, days, rooms)
        return Header([Head(c, whole.get(c), room) for c, room in rooms.items()], rooms if labelled else {})

    if _dates_lead_rooms(labels, row):
        rooms = labels.rooms_in(row, row)
        return header(_spread(labels, row, dates, rooms, stops=False), rooms)
    days = {c: day for c, day in dates.items() if c > labels.axis.column and not labels.is_aside(c, row)}
    repeated = len(set(days.values())) < len(days)
    near = [other for other in labels.names if 0 < abs(other - row) <= _NEAR]
    for other in sorted(
        near, key=lambda r: (-labels.known(names := labels.names[r]), -labels.count(r, names), _trades(names))
    ):
        names = labels.names[other]
        on_duty = labels.rooms.knows(labels.view.tab.title) and not labels.known(names)  # in the tab's room
        if labels.count(other, names) < 2 or (on_duty and not repeated and names.keys() <= days.keys()):
            continue
        if repeated and labels.count(other, names) < labels.count(row, days):  # rooms over days
            return header(days, _spread(labels, other, names, days))
        patterned = len(set(names.values())) < len(names) or labels.known(names) == len(names)
        if len(days.keys() & names.keys()) > len(days) / 2 and (other > row or patterned):
            rooms = labels.rooms_in(other, row)
            return header(_spread(labels, row, dates, rooms), rooms, labelled=True)
    if inherited:
        return header(_spread(labels, row, dates, inherited), inherited, labelled=True)
    within = {column: beside_date(labels.texts[row][column]) for column in days} if repeated else {}
    if within and all(map(labels.rooms.is_name, within.values())):  # "Lun 11/01 Salle 1"
        return header(days, within)
    return header(days, dict.fromkeys(_less_noted_date(days), labels.only_room()))


def _trades(names: Mapping[int, str]) -> int:
    """Under "Inès | Maud", "Kiné | Ostéo" is not the row of the rooms."""
    return sum(describes_room(name) and not is_place(name) for name in names.values())


def _less_noted_date(days: Mapping[int, Day]) -> list[int]:
    """A last date that stands apart from the others, and does not follow on, is a note."""
    columns = list(days)
    *pitches, last = [b - a for a, b in pairwise(columns)] or [0]
    if not pitches or last <= max(pitches):
        return columns
    before, after = days[columns[-2]], days[columns[-1]]
    follows = before.month == after.month and 0 < (after.day or 1) - (before.day or 0) <= _NEAR
    return columns if follows else columns[:-1]


def _one_day(labels: Labels, inherited: Mapping[int, str]) -> Header:
    candidates = (_rooms_of_one_day(labels, row, inherited) for row in labels.texts)
    labelled = (
        max(candidates, key=lambda names: (labels.known(names), len(names), -_trades(names)), default={})
        or inherited
    )
    rooms = labelled or {labels.axis.column + 1: labels.only_room()}
    dates = _dates_around(labels, max(rooms))
    day = reduce(Day.completed_by, dates) if dates else None
    return Header([Head(column, day, room) for column, room in rooms.items()], labelled)


def _rooms_of_one_day(labels: Labels, row: int, inherited: Mapping[int, str]) -> dict[int, str]:
    axis = labels.axis
    # A date merged over the rooms shows where they end.
    bands = (labels.view.area(row - 1, column) for column in labels.dates.get(row - 1, ()))
    over_rooms = (band.right for band in bands if band.left <= axis.column + 1 < band.right)
    edge = max(over_rooms, default=labels.columns.stop)
    names = {
        c: name for c, name in labels.rooms_in(row, row).items() if c <= edge or labels.rooms.knows(name)
    }
    close = axis.top - row <= _NEAR and 0 < min(names, default=0) - axis.column <= 2
    banner = labels.count(row, names) == 1 and (len(names) > 1 or inherited)
    fitting = close and not banner and len(names) >= len(inherited) / 2
    return names if fitting or labels.known(names) else {}


def _dates_around(labels: Labels, last_column: int) -> list[Day]:
    """Of a block with one day. Plain labels at hand count before a title, or a date off to the side."""
    axis = labels.axis
    left = range(max(labels.columns.start, axis.column - _NEAR), axis.column)
    beside = (labels.date_at(step.row, column) for step in axis.steps for column in left)
    ranked = [(0, day) for day in beside if day]
    for row, dates in labels.dates.items():
        for column, day in dates.items():
            if column <= last_column:
                said = beside_date(labels.texts[row][column])
                in_title = said and (day.month or read_notice(said).limits)
                ranked.append((1 if in_title else 0, day))
            elif row < axis.top - 1 and not labels.names[row]:
                ranked.append((2, day))
    best = min((rank for rank, day in ranked if day.month), default=2)
    return [day for rank, day in ranked if rank <= best]


def _dates_lead_rooms(labels: Labels, row: int) -> bool:
    """Dates and rooms in one line, each date followed by its rooms."""
    ends = {labels.view.area(row, column).right for column in labels.dates[row]}
    return sum(column + 1 in labels.names[row] for column in ends) > len(ends) / 2


def _with_other_rows(
    labels: Labels, row: int, days: Mapping[int, Day], rooms: Mapping[int, str]
) -> dict[int, Day]:
    """A date may be split over rows, as "Lundi" over "11/01"."""
    whole = dict(days)
    for other, dates in labels.dates.items():
        if 0 < abs(other - row) <= 2 and len(set(dates.values())) > 1:
            parts = _spread(labels, other, dates, rooms) | dates
            whole |= {
                column: day.completed_by(parts[column]) for column, day in whole.items() if column in parts
            }
    return whole


def _spread(
    labels: Labels, row: int, outer: Mapping[int, T], inner: Mapping[int, Hashable], *, stops: bool = True
) -> dict[int, T]:
    """Which `outer` label each `inner` column is under: merged over it, or typed once for its group.

    With `stops`, any other text in the row starts a group too: it may be a date that could not be read.
    """
    marks = {labels.view.area(row, column).left for column in labels.texts[row] if stops or column in outer}
    from_the_left = min(labels.texts[row].keys() & {*outer, *inner}) <= min(inner, default=0)
    spread: dict[int, T] = {}
    previous = 0
    for group in _groups(labels, inner, marks if from_the_left else set()):
        own = [column for column in range(group[0], group[-1] + 1) if column in outer]
        sources = own or [column for column in range(previous + 1, group[0]) if column in outer][-1:]
        if len({outer[column] for column in sources}) == 1:
            area = labels.view.area(row, sources[0])
            exact = own and area.right > area.left  # a merge says how far it reaches
            spread |= {column: outer[sources[0]] for column in group if column in outer or not exact}
        previous = group[-1]
    return spread


def _groups(labels: Labels, inner: Mapping[int, Hashable], marks: set[int]) -> list[list[int]]:
    """Columns run together until a label comes round again, or a mark is passed."""
    groups: list[list[int]] = []
    seen: set[Hashable] = set()
    for column, label in inner.items():
        key = label.casefold() if isinstance(label, str) else label
        again = key in seen and not labels.share_label(column - 1, column)
        if not groups or again or not marks.isdisjoint(range(groups[-1][-1] + 1, column + 1)):
            groups.append([])
            seen.clear()
        groups[-1].append(column)
        seen.add(key)
    return groups
