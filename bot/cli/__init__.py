"""The `creneau` command. Each command imports what it needs when it runs, so that it starts quickly."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from bot.cli import (
    chat,
    check,
    compare,
    data,
    demo,
    explain,
    init,
    prepare,
    reconcile,
    report,
    run,
    scenarios,
    selftest,
    slots,
    understand,
)
from bot.cli.help import Command, Group
from bot.server.logs import configure_logs
from domain.errors import BadInput, SheetUnavailable, StoreUnavailable

app = typer.Typer(cls=Group, no_args_is_help=True, pretty_exceptions_enable=False)

_PANELS = {
    "Try it": (demo.demo, init.sample, chat.chat, understand.understand),
    "Set a clinic up": (
        init.init,
        check.check,
        slots.slots,
        explain.explain,
        reconcile.reconcile,
        scenarios.test,
    ),
    "Serve patients": (selftest.selftest, prepare.prepare, run.run, run.templates),
    "Manage": (report.report, compare.compare),
    "Stored data": (data.audit, data.export, data.forget, data.backup, data.restore),
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(cls=Command, rich_help_panel=panel)(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"creneau {version('creneau')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Créneau: a clinic's reception assistant that books on the clinic's own spreadsheet."""


def main() -> None:
    configure_logs()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Windows sends redirected output through its code page
    try:
        app()
    except BadInput as error:
        _fail(str(error))
    except SheetUnavailable as error:
        _fail(f"the sheet cannot be reached: {error}")
    except StoreUnavailable as error:
        _fail(f"the database cannot be reached ({error})")


def _fail(cause: str) -> None:
    print(f"creneau: {cause}", file=sys.stderr)
    sys.exit(2)
