"""Cells that say they are free: which word to put back in a freed cell, and what a blank among them means."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from domain.cells.lane import Lane
from domain.schedule import Cell, Problem, Why
from domain.text import fold

_USUAL_WORDS = re.compile(r"\W*(?:(?:creneau )?(?:libre|dispo|disponible)|free|available|vacant|open)\W*")

Said = Counter[tuple[int, str]]  # by the part of the record, and the word as typed


@lru_cache(maxsize=256)
def says_free(text: str, listed: Collection[str]) -> Why | None:
    """OPEN for a word of `schedule.free_words`, and UNEXPLAINED for one that only looks like it."""
    if fold(text) in map(fold, listed):
        return Why.OPEN
    return Why.UNEXPLAINED if _USUAL_WORDS.fullmatch(fold(text)) else None


def with_free_words(lanes: list[Lane], listed: tuple[str, ...]) -> tuple[list[Lane], list[Problem]]:
    """The lanes of one tab. Nothing records what a taken cell once said, so its neighbours tell."""
    if not listed and not any(cell.record for lane in lanes for cell in lane.cells):
        return lanes, []
    counts = [_count(lane.cells) for lane in lanes]
    said, bare = sum((each for each, _ in counts), Said()), sum(each for _, each in counts)
    if not said and (bare or not listed):
        return lanes, []
    said = said or Said({(0, listed[0]): 1})
    # Where free cells say so, one that says nothing may be outside working hours.
    strict = said.total() >= max(2 * bare, 2)
    cells = [cell for lane in lanes for cell in lane.cells if not cell.use]
    problems = []
    unlisted: dict[str, list[Cell]] = {}
    for cell in (each for each in cells if each.flaw is Why.UNEXPLAINED):
        unlisted.setdefault(fold(max(part.blank for part in cell.parts)), []).append(cell)
    for word, same in unlisted.items():
        message = f'{len(same)} cell(s) say "{word}"; list it under schedule.free_words to have them offered'
        problems.append(
            Problem("free-word", str(max(same, key=lambda cell: cell.start).place), message, word)
        )
    if strict and bare:
        last = max(filter(_is_bare, cells), key=lambda cell: cell.start)
        message = f"{bare} empty cell(s) are closed, since the free ones around them say so"
        problems.append(Problem("blank-among-free", str(last.place), message))

    def settled(lane: Lane, own: Said, own_bare: int) -> Lane:
        here, others = (own, own_bare * (not strict)) if own or (own_bare and not strict) else (said, bare)
        words = {index: word for (index, word), _ in reversed(here.most_common()) if here.total() >= others}
        return lane.with_cells([_settled(cell, words, strict) for cell in lane.cells])

    return [settled(lane, *count) for lane, count in zip(lanes, counts, strict=True)], problems


def _count(cells: Sequence[Cell]) -> tuple[Said, int]:
    said = Said((index, part.blank) for cell in cells for index, part in enumerate(cell.record) if part.blank)
    return said, sum(map(_is_bare, cells))


def _is_bare(cell: Cell) -> bool:
    return cell.open and not any(part.blank for part in cell.record)


def _settled(cell: Cell, words: dict[int, str], strict: bool) -> Cell:
    if strict and _is_bare(cell):
        return cell._replace(flaw=Why.UNEXPLAINED)
    if cell.why is Why.UNEXPLAINED:
        return cell._replace(text=max(part.blank for part in cell.parts))
    if cell.use is not Why.TAKEN or not words:
        return cell
    parts = (part._replace(blank=part.blank or words.get(index, "")) for index, part in enumerate(cell.parts))
    return cell._replace(record=tuple(parts))
