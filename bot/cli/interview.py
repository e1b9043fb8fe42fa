"""Showing the operator what was found, and asking what the workbook cannot say."""

from collections.abc import Callable
from typing import TypeVar

from rich import box
from rich.table import Table as Grid
from rich.text import Text

from bot.cli.common import console
from bot.setup.palette import Shade
from bot.setup.survey import Survey
from domain.errors import BadInput
from domain.planning.explain import rooms_of
from domain.text import one_line

T = TypeVar("T")
SKIP = "skip"
_ADVICE = """What does each colour mean?
  open      may be booked, and an appointment in it moved or cancelled
  reserved  kept for follow-ups and consultations: only reception gives it
  closed    the room is shut
  cosmetic  a conditional rule that only decorates
  skip      leave it out of the assistant's reach"""


def show(found: Survey) -> None:
    out, schedule = console(), found.schedule
    days = f"{len(schedule.days)} days from {min(schedule.days):%d %b %Y} to {schedule.last_day:%d %b %Y}"
    out.print(f"Grid: {days}, in {one_line(', '.join(rooms_of(schedule)), 300)}.")
    listed = f'{len(list(schedule.table))} in the tab "{one_line(found.table_tab or "", 100)}"'
    out.print(f"Treatments: {listed if found.table_tab else 'no table was found'}.")
    grid = Grid("", "Colour", "Cells", "Empty", "First at", "Legend", box=box.SIMPLE_HEAD)
    for shade in found.shades:
        name = shade.colour + (" (conditional)" if shade.conditional else "")
        first = one_line(str(shade.first), 40)
        grid.add_row(_swatch(shade), name, str(shade.cells), str(shade.empty), first, shade.legend)
    out.print(grid)


def ask_colours(shades: list[Shade]) -> dict[str, str]:
    if shades:
        console().print(_ADVICE)
    return {shade.colour: _ask_colour(shade) for shade in shades}


def ask(question: str | Text, default: str, read: Callable[[str], T]) -> T:
    """Until `read` accepts the answer. An empty one, or the end of input, takes the default."""
    out = console()
    while True:
        try:
            answer = out.input(Text.assemble(question, (f" [{default}]", "cyan"), ": ")).strip()
        except EOFError:
            out.print()
            return read(default)
        try:
            return read(answer or default)
        except BadInput as error:
            out.print(str(error), style="red")


def _ask_colour(shade: Shade) -> str:
    meanings = ["open", "reserved", "closed", *(["cosmetic"] if shade.conditional else []), SKIP]

    def read(answer: str) -> str:
        if meant := next((each for each in meanings if each.startswith(answer.lower())), None):
            return meant
        raise BadInput(f"Answer {', '.join(meanings)}.")

    question = Text.assemble(_swatch(shade), f" {shade.colour} {shade.legend}".rstrip())
    return ask(question, shade.suggestion or SKIP, read)


def _swatch(shade: Shade) -> Text:
    return Text("  ", style=f"on {shade.colour}" if shade.colour.startswith("#") else "")
