"""`creneau init` and `creneau sample`."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import Now, console
from domain.errors import BadInput
from domain.text import one_line


def init(
    workbook: Annotated[str, typer.Argument(help="An .xlsx file, or the address of a Google Sheet.")],
    folder: Annotated[
        Path | None, typer.Option(help="Where to write. By default beside the file, or here for an address.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing clinic.toml.")] = False,
    name: Annotated[str | None, typer.Option(help="The clinic's name.")] = None,
    address: Annotated[str | None, typer.Option(help="Its address, as patients are told.")] = None,
    phone: Annotated[str | None, typer.Option(help="Reception's number.")] = None,
    country: Annotated[str | None, typer.Option(help="Two letters, such as FR.")] = None,
    language: Annotated[str | None, typer.Option(help="fr or en.")] = None,
    now: Now = None,
) -> None:
    """Draft clinic.toml from an existing workbook, which is only read."""
    from adapters.clinic_file import FILE_NAME
    from bot.cli import interview
    from bot.setup.drafting import draft_clinic, locate

    folder, source = locate(workbook, folder)
    if (folder / FILE_NAME).exists() and not force:
        raise BadInput(f"{folder / FILE_NAME} already exists. Edit it, or replace it with --force.")
    options = {"name": name, "address": address, "phone": phone, "country": country, "language": language}
    given = {key: value for key, value in options.items() if value is not None}
    draft, out = draft_clinic(folder, source, given, now), console()
    interview.show(draft)
    if not yes:
        draft = interview.amend(draft, given)
    with _writing(folder):
        written = draft.write(folder)
    say = draft.say["done"]
    out.print(say["wrote"].format(files=", ".join(map(str, written))), style="bold green", soft_wrap=True)
    if draft.free_words:
        out.print(say["free"].format(words=", ".join(f'"{word}"' for word in draft.free_words)))
    if names := [f"{', '.join(others)} ({name})" for name, others in draft.other_names.items() if others]:
        out.print(say["other_names"].format(names=one_line("; ".join(names), 1000)))
    for task in draft.left_to_do():
        out.print(task, style="yellow")
    _suggest(say["next"], folder, "check {} --html grid.html", "chat {} --sandbox")


def sample(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.", show_default=False)],
    now: Now = None,
) -> None:
    """Write an invented clinic, dated from today, to try every command on."""
    from bot.clock import Clock
    from bot.sample import write_sample
    from bot.scenarios.files import write_sample_scenarios

    with _writing(folder):
        if folder.exists() and any(folder.iterdir()):
            raise BadInput(f"{folder} is not empty. Name a new folder.")
        write_sample(folder, Clock("Europe/Paris", now)().date())
        count = write_sample_scenarios(folder)
    console().print(
        f"Wrote clinic.toml, planning.xlsx and {count} scenarios in {folder}.", style="bold green"
    )
    _suggest("Next:", folder, "check {}", "slots {} peeling", "chat {}", "test {}")


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{error.filename or folder} could not be written: {error.strerror}") from error


def _suggest(heading: str, folder: Path, *commands: str) -> None:
    lines = (f"  creneau {command.format(shlex.quote(str(folder)))}" for command in commands)
    console().print(f"\n{heading}", *lines, sep="\n", soft_wrap=True)
