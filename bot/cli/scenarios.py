"""`creneau test`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import Folder, Now, console
from domain.errors import BadInput


def test(
    folder: Folder,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="By default, CLINIC/scenarios/*.toml.")
    ] = None,
    now: Now = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show the conversations that pass too.")
    ] = False,
) -> None:
    """Run the clinic's scenario files, each on its own copy of the sheet."""
    from bot.scenarios.files import find_scenarios, load_scenario
    from bot.scenarios.runner import Stage
    from bot.scenarios.telling import tell
    from bot.site import Site

    site, out = Site(folder, now), console()
    scenarios = [(path, load_scenario(path)) for path in find_scenarios(folder, files or [])]
    stage, failed = Stage(site.clinic, site.sheet, site.clock()), 0
    out.print(f"On a copy of the sheet, in the week of {stage.calendar.monday:%a %d %b %Y}.")
    for path, scenario in scenarios:
        try:
            outcome = stage.play(scenario)
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
        failed += not outcome.passed
        for line, style in tell(path, scenario, outcome, in_full=verbose or not outcome.passed):
            out.print(line, style=style, soft_wrap=True)
    out.print(f"{len(scenarios) - failed} passed, {failed} failed.", style="bold")
    raise typer.Exit(1 if failed else 0)
