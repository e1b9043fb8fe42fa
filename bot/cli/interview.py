"""Showing the operator what was found, and asking what the workbook cannot say."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from rich import box
from rich.table import Table as Grid
from rich.text import Text

from bot.catalogues import day_in
from bot.cli.common import console
from bot.setup import guesses
from bot.setup.colour_names import colour_name
from bot.setup.drafting import Draft
from bot.setup.palette import Shade
from domain.errors import BadInput
from domain.text import fold, one_line, words

T = TypeVar("T")
_DETAILS = ("name", "address", "phone", "country", "language")


def show(draft: Draft) -> None:
    out, found, say = console(), draft.found, draft.say["found"]
    schedule = found.schedule
    first, last = (day_in(draft.identity.language, day) for day in (min(schedule.days), schedule.last_day))
    rooms = one_line(", ".join(schedule.columns), 300)
    out.print(say["grid"].format(count=len(schedule.days), first=first, last=last, rooms=rooms))
    table = say["table" if found.table_tab else "no_table"]
    out.print(table.format(count=len(list(schedule.table)), tab=one_line(found.table_tab or "", 100)))
    grid = Grid(*say["headings"], box=box.SIMPLE_HEAD)
    for shade in found.shades:
        name = colour_name(shade.colour, draft.identity.language)
        name = say["conditional"].format(colour=name) if shade.conditional else name
        place = one_line(str(shade.first), 40)
        grid.add_row(_swatch(shade), name, str(shade.cells), str(shade.empty), place, shade.legend)
    out.print(grid)


def amend(draft: Draft, given: Collection[str]) -> Draft:
    """Scripts pipe their answers in, so a new question goes last."""
    draft = replace(draft, meanings=_ask_colours(draft))
    for key in _DETAILS:
        if key not in given:
            draft = _ask_detail(draft, key, draft.details[key])
    if len(zones := guesses.time_zones(draft.identity.country, draft.identity.phone)) > 1:
        draft = _ask_detail(draft, "timezone", zones[0])
    return replace(
        draft,
        free_words=tuple(word for word in draft.free_words if _ask_free(draft, word)),
        other_names={name: _ask_names(draft, name) for name in draft.other_names},
    )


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


def _choose(draft: Draft, question: str | Text, labels: Mapping[str, str], default: str) -> str:
    """One of the keys of `labels`, typed as the start of its label or of the key itself."""

    def read(answer: str) -> str:
        for key, label in labels.items():
            if any(fold(each).startswith(fold(answer)) for each in (label, key)):
                return key
        raise BadInput(draft.say["ask"]["one_of"].format(answers=", ".join(labels.values())))

    return ask(question, labels[default], read)


def _ask_colours(draft: Draft) -> dict[str, str]:
    shades = [shade for shade in draft.found.shades if shade.colour in draft.meanings]
    meanings: Mapping[str, Sequence[str]] = draft.say["meaning"]
    if shades:
        lines = (f"  {label:9} {effect}" for label, effect in meanings.values())
        console().print(draft.say["ask"]["colours"], *lines, sep="\n")
    answers = {}
    for shade in shades:
        labels = {key: said[0] for key, said in meanings.items() if shade.conditional or key != "cosmetic"}
        name, place = colour_name(shade.colour, draft.identity.language), one_line(str(shade.first), 40)
        asked = draft.say["ask"]["colour"].format(colour=name, place=place)
        question = Text.assemble(_swatch(shade), " ", " · ".join(filter(None, (asked, shade.legend))))
        answers[shade.colour] = _choose(draft, question, labels, shade.suggestion or "skip")
    return answers


def _ask_detail(draft: Draft, key: str, default: str) -> Draft:
    def read(answer: str) -> Draft:
        amended = replace(draft, details={**draft.details, key: answer})
        try:
            _ = amended.identity
        except BadInput as error:
            raise BadInput(draft.say["wrong"].get(key, error)) from error
        return amended

    return ask(draft.say["ask"][key], default, read)


def _ask_free(draft: Draft, word: str) -> bool:
    say = draft.say["ask"]
    question = say["free"].format(count=draft.found.free_words[word], word=word)
    return _choose(draft, question, {"yes": say["yes"], "no": say["no"]}, "yes") == "yes"


def _ask_names(draft: Draft, treatment: str) -> tuple[str, ...]:
    def read(answer: str) -> tuple[str, ...]:
        if fold(answer) in ("yes", "y", "oui", "o", "ok"):
            return draft.other_names[treatment]
        typed = (one_line(name, 80) for name in answer.split(",") if words(name))
        return () if fold(answer) in ("no", "n", "non") else tuple(typed)

    question = draft.say["ask"]["other_names"].format(treatment=one_line(treatment, 80))
    return ask(question, ", ".join(draft.other_names[treatment]), read)


def _swatch(shade: Shade) -> Text:
    return Text("  ", style=f"on {shade.colour}" if shade.colour.startswith("#") else "")
