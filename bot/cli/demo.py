"""`creneau demo`."""

import asyncio
import signal
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from bot.cli.chat import talk
from bot.cli.common import Now
from bot.server.logs import said_plainly

NO_ENCODER = (
    "The optional model that helps to read messages could not be downloaded or loaded. "
    "The demo works without it, but understands fewer unusual wordings."
)


def demo(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[CLINIC]", help="Rehearse on a copy of this clinic.", show_default=False),
    ] = None,
    now: Now = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    terminal: Annotated[bool, typer.Option("--terminal", help="Talk here, with no page.")] = False,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="JSON lines in and out, for scripts.")] = False,
) -> None:
    """See it work on a sample clinic, or on a copy of yours. No account or key is needed."""
    # Either signal unwinds as Ctrl-C does, so that the copies are removed.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with (
        suppress(KeyboardInterrupt),
        said_plainly("encoder_unavailable", NO_ENCODER),
        TemporaryDirectory(prefix="creneau-demo-") as scratch,
    ):
        from bot.demo.setting import own_clinic, sample_clinic

        setting = own_clinic(folder, now) if folder else sample_clinic(Path(scratch), now)
        setting.site.fetch_local_models()
        if terminal or jsonl:
            phone = setting.patients[0].phone
            raise typer.Exit(asyncio.run(talk(setting.site, phone, sandbox=True, jsonl=jsonl)))
        from bot.demo.server import serve

        asyncio.run(serve(setting, browser=not no_browser))
