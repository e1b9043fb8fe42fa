"""`creneau chat`."""

import asyncio
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import Folder, Now, phone_number
from bot.server.logs import said_plainly

if TYPE_CHECKING:
    from bot.site import Site

_NO_ENCODER = (
    "Messages are read without the encoder, which is not ready here. `creneau prepare CLINIC` fetches it."
)


def chat(
    folder: Folder,
    now: Now = None,
    phone: Annotated[str, typer.Option(help="The patient's number, taken as proved.")] = "+33639980000",
    sandbox: Annotated[bool, typer.Option("--sandbox", help="Work on a copy, and keep nothing.")] = False,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="JSON lines in and out, for scripts.")] = False,
) -> None:
    """Talk as a patient in the terminal."""
    from bot.site import Site

    site = Site(folder, now, archive=True)
    with nullcontext() if jsonl else said_plainly("encoder_unavailable", _NO_ENCODER):
        site.load_local_models()
    raise typer.Exit(
        asyncio.run(talk(site, phone_number(phone, site.clinic.identity.country), sandbox, jsonl))
    )


async def talk(site: "Site", phone: str, sandbox: bool, jsonl: bool = False) -> int:
    from adapters.sheets.memory import MemorySheet
    from bot.cli.terminal import jsonl as script
    from bot.cli.terminal import person
    from bot.rehearsal import rehearse

    site.sheet.read()  # a sheet that cannot be read is the operator's to mend, before anyone talks
    async with rehearse(
        site.clinic,
        MemorySheet.copy_of(site.sheet) if sandbox else site.sheet,
        site.clock,
        store=None if sandbox else site.open_store(),
        reader=site.model,
        learned=site.learned,
        refresh_seconds=site.refresh_seconds if site.on_google else 0,
    ) as rehearsal:
        try:
            return await (script.converse(rehearsal) if jsonl else person.converse(rehearsal, phone, sandbox))
        finally:
            if site.model:
                await site.model.close()
