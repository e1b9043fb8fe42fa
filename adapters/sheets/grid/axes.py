"""Finding the time axes of a tab: runs of rising times in one column."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from adapters.sheets.grid.dates import read_date
from adapters.sheets.grid.times import LONGEST_STEP, NOON, Time
from adapters.sheets.grid.view import View
from adapters.sheets.plain import Spot

_FEWEST_LABELS = 3
_FURTHEST_LABEL = 12  # rows: an hour in steps of five minutes
_DAWN = 7 * 60
_SMALL_HOURS = range(60, 5 * 60)

Label = tuple[int, Time]  # its row, and what it says


class Step(NamedTuple):
    row: int
    start: int  # minutes since midnight
    end: int
    rows: int = 1


class Axis(NamedTuple):
    column: int
    steps: tuple[Step, ...]

    @property
    def top(self) -> int:
        return self.steps[0].row

    @property
    def bottom(self) -> int:
        return self.steps[-1].row + self.steps[-1].rows - 1

    def beside(self, other: "Axis") -> bool:
        return self.top <= other.bottom and other.top <= self.bottom


def find_axes(view: View, times: Mapping[Spot, Time]) -> list[Axis]:
    """Left to right, and top to bottom within a column."""
    columns: dict[int, list[Label]] = defaultdict(list)
    for spot, time in times.items():
        row, column = view.spot(*spot)
        columns[column].append((row, time))
    axes: list[Axis] = []
    for column, labels in sorted(columns.items()):
        for run in _runs(view, column, _in_order(_on_24_hours(sorted(labels, key=lambda each: each[0])))):
            run = _without_footnote(run)
            gaps = [b.start - a.start for (_, a), (_, b) in pairwise(run)]
            if len(run) >= _FEWEST_LABELS and 5 <= median_low(gaps) <= LONGEST_STEP:
                _add(axes, Axis(column, _steps(_with_unlabelled_rows(run))))
    return axes


def step_length(gaps: Sequence[int], index: int, before: int | None) -> int:
    """How long a row lasts. Rows missing from the axis (lunch) are a gap, not one long row."""
    usual = before or median_low(gaps)
    if index == len(gaps):
        return usual
    gap, after = gaps[index], gaps[index + 1 : index + 2]
    pace_changes = any(each != usual and (gap < 2 * usual or gap <= each <= 60) for each in after or [0])
    recurs = gaps.count(gap) >= max(3, len(gaps) / 4)
    return gap if gap <= usual or (gap <= 60 and (pace_changes or recurs)) else usual


def _add(axes: list[Axis], new: Axis) -> None:
    for index, axis in enumerate(axes):
        if not axis.beside(new):
            continue
        pairs = list(zip(axis.steps, new.steps, strict=False))
        if axis.column == new.column - 1 and all(a.row == b.row and a.start < b.start for a, b in pairs):
            # A "from" column and a "to" column.
            ended = (a._replace(end=min(b.start, a.start + LONGEST_STEP)) for a, b in pairs)
            axes[index] = Axis(new.column, tuple(ended))
            return
        if axis.top != new.top and 2 * len(new.steps) < len(axis.steps):
            return  # a few times noted inside or beside a grid
    axes.append(new)


def _on_24_hours(labels: list[Label]) -> list[Label]:
    """In "12:30, 1:00, 1:30" the afternoon goes without saying."""
    read: list[Label] = []
    afternoon = False
    for row, time in labels:
        last_row, last = read[-1] if read else (0, Time(0))
        ahead = time.start + NOON - last.start
        follows = afternoon and row == last_row + 1 and ahead <= 60
        early = time.start < _DAWN and last.start >= 11 * 60 and ahead <= 4 * 60
        afternoon = not time.half_day_known and time.start < NOON and ahead > 0 and (early or follows)
        # No clinic opens in the small hours: only an axis that comes from midnight passes through them.
        afternoon |= (
            not time.half_day_known and time.start in _SMALL_HOURS and not (read and last.start < time.start)
        )
        afternoon |= time.start < 60 and last.start >= 11 * 60 and 0 < ahead <= 60  # "12:00 am" for noon
        read.append((row, Time(time.start + NOON, time.end and time.end + NOON) if afternoon else time))
    return read


def _in_order(labels: list[Label]) -> list[Label]:
    """Leave out a label that its two neighbours contradict: its row has no certain time."""
    starts = [time.start for _, time in labels]
    wrong = {
        index
        for index in range(1, len(labels) - 1)
        if starts[index - 1] < starts[index + 1] and not starts[index - 1] < starts[index] < starts[index + 1]
    }
    return [label for index, label in enumerate(labels) if index not in wrong]


def _runs(view: View, column: int, labels: list[Label]) -> Iterator[list[Label]]:
    run = labels[:1]
    for (above, earlier), (row, time) in pairwise(labels):
        around = ((r, c) for r in range(above + 1, row) for c in range(max(column - 1, 1), column + 3))
        if (
            time.start <= earlier.start
            or row - above > _FURTHEST_LABEL
            or any(view.area(*spot).top > above and read_date(view.shown(*spot)) for spot in around)
        ):
            yield run
            run = []
        run.append((row, time))
    yield run


def _without_footnote(run: list[Label]) -> list[Label]:
    """A lone time set apart under the last row, such as the closing time, is not a row of the grid."""
    pitches = [b - a for (a, _), (b, _) in pairwise(run)]
    return run[:-1] if len(pitches) > 1 and pitches[-1] > pitches[-2] else run


def _with_unlabelled_rows(run: list[Label]) -> list[Label]:
    """Where only whole hours are labelled, evenly, the rows between share the hour."""
    pitches = {b - a for (a, early), (b, late) in pairwise(run) if late.start - early.start == 60}
    if len(pitches) != 1 or any(time.start % 60 for _, time in run) or 12 % (pitch := pitches.pop()):
        return run
    limits = [row for row, _ in run[1:]] + [run[-1][0] + pitch]
    return [
        (row + part, Time(time.start + part * 60 // pitch) if pitch > 1 else time)
        for (row, time), limit in zip(run, limits, strict=True)
        for part in range(min(pitch, limit - row))
    ]


def _steps(run: list[Label]) -> tuple[Step, ...]:
    gaps = [b.start - a.start for (_, a), (_, b) in pairwise(run)]
    steps: list[Step] = []
    length = None
    for index, (row, time) in enumerate(run):
        last = index == len(gaps)
        if time.end:
            length = min(time.end - time.start, LONGEST_STEP if last else gaps[index])
        elif length and not last and run[index + 1][0] > row + 1:
            length = min(length, gaps[index])  # the rest belongs to the unlabelled row that follows
        else:
            length = step_length(gaps, index, length)
        steps.append(Step(row, time.start, time.start + length))
    # Among short rows, "12h - 14h" is the break.
    longest = max(60, median_low(step.end - step.start for step in steps))
    return tuple(step for step in steps if step.end - step.start <= longest)
