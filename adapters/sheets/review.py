"""Problems that only show across a whole tab, or between the table, the grid and the settings."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from domain.cells.lane import Lane
from domain.clinic import Clinic
from domain.planning.resources import Resources
from domain.planning.rules import codes_matching
from domain.schedule import Cell, Problem, Why
from domain.text import fold
from domain.treatment import Table

_BARRIERS = {
    Why.PROTECTED: "are protected; unlock those that patients may book",
    Why.HIDDEN: "are hidden",
    Why.FORMULA: "hold a formula",
    Why.NOTE: "carry a note",
    Why.HATCHED: "have a pattern",
    Why.MERGED: "are merged",
}


def barrier_problems(lanes: Sequence[Lane]) -> Iterator[Problem]:
    """A tab with no open cell looks full to patients, though reception sees it empty."""
    if any(cell.open for lane in lanes for cell in lane.cells):
        return
    barred = [cell for lane in lanes for cell in lane.cells if not cell.use and cell.flaw in _BARRIERS]
    for why, count in Counter(cell.why for cell in barred).most_common(1):
        last = max(barred, key=lambda cell: cell.start)  # so that it is past only once the whole tab is
        message = f"no cell of this tab can be offered: {count} empty cell(s) {_BARRIERS[why]}"
        yield Problem("no-open-cell", str(last.place), message)


def colour_problems(lanes: Iterable[Lane]) -> Iterator[Problem]:
    """One for each colour that closes empty cells with no meaning given to it."""
    painted: dict[str, list[Cell]] = {}
    for lane in lanes:
        for cell in lane.cells:
            if cell.flaw is Why.UNKNOWN_COLOUR and not cell.use:
                painted.setdefault(cell.fill, []).append(cell)
    for colour, cells in painted.items():
        addresses = ", ".join(cell.place.a1 for cell in cells[:8]) + ("…" if len(cells) > 8 else "")
        yield Problem(
            "unknown-colour",
            str(cells[0].place),
            f"the fill {colour} closes {len(cells)} empty cell(s) ({addresses}); list it under [colours]",
            colour,
        )


def naming_problems(table: Table, rooms: Collection[str], clinic: Clinic) -> Iterator[Problem]:
    on_grid = set(map(fold, rooms))
    for name in Resources(table, tuple(sorted(rooms))).missing:
        message = f'the treatment table names "{name}", who has no column in the grid'
        yield Problem("unknown-practitioner", clinic.schedule.treatments, message, name)
    for treatment in table:
        for room in treatment.rooms:
            if fold(room) not in on_grid:
                message = f'{treatment.name} names the room "{room}", which the grid does not have'
                yield Problem(
                    "unknown-room", clinic.schedule.treatments, message, f"{treatment.name} → {room}"
                )
    named = {
        "policy.combinations": [name for names in clinic.policy.combinations for name in names],
        "schedule.other_names": [names[0] for names in clinic.schedule.other_names],
    }
    for setting, names in named.items():
        for name in dict.fromkeys(names):
            if not codes_matching(table, name):
                message = f'"{name}" is not in the treatment table'
                yield Problem("unknown-treatment", f"clinic.toml: {setting}", message, name)
