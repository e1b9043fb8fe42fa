"""An appointment written across several cells: reading them as one text, and giving each fact its own."""

import re
from collections.abc import Sequence
from itertools import chain

from domain.cells.label import reference_in
from domain.cells.look import is_empty
from domain.schedule import Fact, Part
from domain.treatment import Table

_PHONE = re.compile(r"\+?\(?\d[\d ().-]{6,}(?: \(\D+\))?")
_ORDER = list(Fact)


def record_text(parts: Sequence[Part]) -> str:
    """In the order in which we write an entry in one cell, whatever the order of the columns."""
    written = sorted((part for part in parts if not is_empty(part.text)), key=_rank)
    lines = [_with_unit(part).splitlines() for part in written]
    if [part.facts for part in written[:2]] == [(Fact.GIVEN_NAME,), (Fact.NAME,)] and lines[0] != lines[1]:
        lines[:2] = [[f"{lines[0][0]} {lines[1][0]}", *lines[0][1:], *lines[1][1:]]]
    ours = any(reference_in(part.text) for part in written)
    # Our stamp shares the name's cell, but comes last.
    first, *rest = lines or [[]]
    ordered = [*first[:1], *chain(*rest), *first[1:]] if ours else chain(*lines)
    return "\n".join(dict.fromkeys(ordered))


def shared_out(
    text: str, parts: Sequence[Part], minutes: int, table: Table, old: Sequence[Part]
) -> list[str]:
    """The text of each part. `old` are those of the entry being moved, whose facts keep their columns."""
    if len(parts) == 1:
        return [text]
    cells: list[list[str]] = [[] for _ in parts]

    def cell_for(fact: Fact) -> list[str] | None:
        return next((cell for cell, part in zip(cells, parts, strict=True) if fact in part.facts), None)

    homes = {(part.facts, part.heading): cell for cell, part in zip(cells, parts, strict=True)}
    kept = {
        line: (homes[part.facts, part.heading], typed)
        for part in old[1:]
        if part.heading and (part.facts, part.heading) in homes and Fact.GIVEN_NAME not in part.facts
        for line, typed in zip(_with_unit(part).splitlines(), part.text.splitlines(), strict=True)
    }
    name, *lines = text.splitlines()
    if (given := cell_for(Fact.GIVEN_NAME)) is not None and given is not cells[0]:
        first, name = _split_name(name, old)
        given += [first] if first else []
    cells[0].append(name)
    for line in lines:
        home, typed = kept.get(line) or (cell_for(_fact_of(line, table)), line)
        (cells[0] if home is None else home).append(typed)
    if (length := cell_for(Fact.LENGTH)) == []:
        length.append(f"{minutes} min")
    return ["\n".join(cell) for cell in cells]


def _rank(part: Part) -> int:
    return min(map(_ORDER.index, part.facts), default=len(_ORDER))


def _with_unit(part: Part) -> str:
    """Under "Durée", 45 is minutes and 1,5 is hours."""
    if Fact.LENGTH in part.facts and re.fullmatch(r"\d+(?:[.,]\d+)?", figure := part.text.strip()):
        return f"{figure} {'min' if float(figure.replace(',', '.')) > 6 else 'h'}"
    return part.text


def _fact_of(line: str, table: Table) -> Fact:
    if all(table.find(each) for each in line.split(" + ")):
        return Fact.TREATMENT
    return Fact.PHONE if _PHONE.fullmatch(line) else Fact.NAME


def _split_name(name: str, old: Sequence[Part]) -> tuple[str, str]:
    """The given name and the surname: as reception had them, else the first word and the rest."""
    for part in old:
        if Fact.GIVEN_NAME in part.facts:
            given = part.text.strip()
            if name.startswith(f"{given} ") or (not given and name in old[0].text):
                return given, name.removeprefix(given).strip()
    first, _, rest = name.partition(" ")
    if first.isupper() and rest and not rest.isupper():  # "AUBRY Jeanne"
        return rest, first
    return (first, rest) if rest else ("", name)
