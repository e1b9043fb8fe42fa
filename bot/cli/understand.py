"""`creneau understand`."""

import asyncio
import sys
from typing import TYPE_CHECKING

import typer

from bot.cli.common import Folder, Now, input_lines, json_object, print_json
from domain.errors import BadInput

if TYPE_CHECKING:
    from bot.site import Site


def understand(folder: Folder, now: Now = None) -> None:
    """Show how messages are read: JSON lines in, JSON lines out."""
    from bot.site import Site

    if sys.stdin.isatty():
        print(
            'One JSON object a line, such as {"id": "a", "text": "un peeling jeudi matin"}', file=sys.stderr
        )
    raise typer.Exit(0 if asyncio.run(_answer_all(Site(folder, now, archive=True))) else 2)


async def _answer_all(site: "Site") -> bool:
    from adapters.readers.combined import CombinedReader
    from bot.cli.understand_lines import answer_line

    site.load_local_models()
    schedule, reader, sound = site.sheet.read(), CombinedReader(site.model, site.learned), True
    for number, line in input_lines():
        asked = {}
        try:
            asked = json_object(line)
            print_json(await answer_line(asked, site.clinic, schedule, reader, site.clock()))
        except BadInput as error:
            sound = False
            print(f"creneau: line {number}: {error}", file=sys.stderr)
            print_json(
                {"id": asked.get("id"), "acts": [], "treatments": [], "windows": [], "error": str(error)}
            )
    if site.model:
        await site.model.close()
    return sound
