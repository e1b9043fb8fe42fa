"""Problems as reception reads them: by cause, the worst first, each with its examples."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from bot.catalogues import day_in
from bot.problems.catalogue import Explanation, catalogue
from domain.clinic import Language
from domain.schedule import Cell, Problem, Schedule, Why
from domain.text import one_line

_QUOTES = {"fr": "«\u00a0{}\u00a0»", "en": "“{}”"}


@dataclass(frozen=True)
class Example:
    where: str
    when: str  # the cell's day, time and room, if it is on a grid
    what: str


@dataclass(frozen=True)
class Group:
    explanation: Explanation
    examples: list[Example]  # one for each problem


def worth_mending(schedule: Schedule, today: date) -> list[Problem]:
    """Neither past nor on a day that reception has hidden."""
    coming = [cell for cell in schedule.cells() if cell.start.date() >= today]
    over = {cell.place.tab for cell in schedule.cells()} - {cell.place.tab for cell in coming}
    hidden = {str(cell.place) for cell in coming if cell.flaw is Why.HIDDEN}
    return [
        each
        for each in schedule.problems_since(today)
        if each.where.rpartition("!")[0] not in over
        and (each.where not in hidden or each.kind == "no-open-cell")
    ]


def grouped(problems: Iterable[Problem], schedule: Schedule, language: Language) -> list[Group]:
    known, cells = catalogue(language), {str(cell.place): cell for cell in schedule.cells()}
    groups = {kind: Group(explanation, []) for kind, explanation in known.items()}
    for problem in problems:
        kind = problem.kind if problem.kind in known else "other"
        # The message is in English, which is better than nothing where the catalogue has no words.
        detailed = language == "en" or kind == "other"
        groups[kind].examples.append(_example(problem, cells.get(problem.where), language, detailed))
    return [group for group in groups.values() if group.examples]


def _example(problem: Problem, cell: Cell | None, language: Language, detailed: bool) -> Example:
    when = (
        f"{day_in(language, cell.start.date(), 'EEE d MMM')} {cell.start:%H:%M}, {cell.room}" if cell else ""
    )
    words = one_line(problem.about or (cell.text if cell else ""), 80)
    said = [_QUOTES[language].format(words)] if words else []
    if detailed:
        message = one_line(problem.message, 300)
        said = [message] if problem.about else [*said, message]
    return Example(one_line(problem.where, 80), one_line(when, 80), ": ".join(said))
