"""What `check` prints for a person, in the clinic's language."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any

from rich import box
from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from bot.abilities import switched_off
from bot.catalogues import day_in, read_catalogue
from bot.problems.catalogue import Gravity
from bot.problems.groups import Group, grouped, worth_mending
from bot.setup.colour_names import colour_name
from bot.setup.settings_file import assignment
from domain.cells.look import colour_meaning
from domain.clinic import Clinic
from domain.schedule import Cell, Schedule, Why
from domain.text import one_line

_EXAMPLES = {Gravity.SERIOUS: 5, Gravity.MINOR: 3, Gravity.NOTE: 1}
_PLAIN = (Why.OPEN, Why.TAKEN, Why.RESERVED, Why.CLOSED)  # their labels need no explaining
_STYLES = {Gravity.SERIOUS: "bold red", Gravity.MINOR: "bold yellow", Gravity.NOTE: "bold"}


def summary(clinic: Clinic, schedule: Schedule, today: date, *, everything: bool) -> Iterator[RenderableType]:
    language = clinic.identity.language
    say = read_catalogue(__package__, language)
    yield from _overview(clinic, schedule, today, say)
    yield _colours(clinic, schedule, say)
    problems = schedule.problems if everything else worth_mending(schedule, today)
    yield Text(say["problems"], "bold")
    for group in grouped(problems, schedule, language):
        yield from _group(group, say, everything)
    if not problems:
        yield Text(say["no_problem"])
    if left := len(schedule.problems) - len(problems):
        yield Text("\n" + say["summary"]["left"].format(count=left))
    if off := switched_off(clinic):
        yield Text("\n" + say["summary"]["off"], "bold")
    for ability in off:
        section, key = ability.setting.split(".")
        line = Text.assemble(
            ability.description(language), (f"\n[{section}] {assignment(key, ability.on)}", "cyan")
        )
        yield Padding(line, (0, 0, 0, 2), expand=False)


def _overview(clinic: Clinic, schedule: Schedule, today: date, say: dict[str, Any]) -> Iterator[Text]:
    words, ahead = say["summary"], (schedule.last_day - today).days
    first, last = (day_in(clinic.identity.language, day) for day in (min(schedule.days), schedule.last_day))
    yield Text(clinic.identity.name, "bold")
    yield Text(words["days"].format(count=len(schedule.days), first=first, last=last))
    runs = words["ahead" if ahead >= 0 else "ended"].format(days=abs(ahead))
    yield (
        Text(f"{runs} {words['extend']}", "yellow")
        if ahead < clinic.reception.diary_warning_days
        else Text(runs)
    )
    yield Text(words["rooms"].format(rooms=one_line(", ".join(schedule.columns), 500)))
    yield Text(words["counts"].format(treatments=len(list(schedule.table)), entries=len(schedule.entries)))
    if ignored := ", ".join(f'"{one_line(heading, 80)}"' for heading in schedule.table.ignored_columns):
        yield Text(words["ignored"].format(headings=ignored))
    reasons = Counter(cell.why for cell in schedule.cells()).most_common()
    cells = ", ".join(f"{say['label'][why].lower()} {count}" for why, count in reasons)
    yield Text(words["cells"].format(cells=cells))
    for why, _ in reasons:
        if why not in _PLAIN:
            yield Text("  " + words["label"].format(label=say["label"][why], why=say["why"][why]), "dim")


def _colours(clinic: Clinic, schedule: Schedule, say: dict[str, Any]) -> Grid:
    by_fill: dict[str, list[Cell]] = {}
    for cell in schedule.cells():
        by_fill.setdefault(cell.fill, []).append(cell)
    grid = Grid(*say["summary"]["colours"], box=box.SIMPLE_HEAD)
    for fill, cells in by_fill.items():
        meaning = colour_meaning(fill, clinic.colours)
        swatch = Text("  ", f"on {fill}" if fill.startswith("#") else "")
        name = colour_name(fill, clinic.identity.language)
        grid.add_row(
            swatch, name, say["meaning"][meaning], str(len(cells)), one_line(str(cells[0].place), 40)
        )
    return grid


def _group(group: Group, say: dict[str, Any], everything: bool) -> Iterator[RenderableType]:
    said, count = group.explanation, len(group.examples)
    yield Text.assemble(
        "\n", (say["gravity"][said.gravity], _STYLES[said.gravity]), f" · {said.cause} ({count})"
    )
    shown = group.examples if everything else group.examples[: _EXAMPLES[said.gravity]]
    lines = [
        Text("  ").join(filter(None, (Text(e.where, "cyan"), Text(e.when), Text(e.what)))) for e in shown
    ]
    if count > len(shown):
        lines.append(Text(say["summary"]["more"].format(count=count - len(shown)), "dim"))
    yield from (
        Padding(line, (0, 0, 0, 2), expand=False) for line in (*lines, Text(f"→ {said.remedy}", "green"))
    )
