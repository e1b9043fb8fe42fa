"""Commands on what is stored: `audit`, `export`, `forget`, `backup` and `restore`."""

from contextlib import closing
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import AsJson, FirstDay, Folder, LastDay, Now, console, phone_number, print_json
from domain.errors import BadInput

Phone = Annotated[str, typer.Argument(help="The patient's number, in any spelling.")]


def audit(
    folder: Folder,
    reference: Annotated[
        str | None, typer.Option(help="One appointment, by the #REFERENCE in its cell.")
    ] = None,
    phone: Annotated[str | None, typer.Option(help="One patient.")] = None,
    first: FirstDay = None,
    last: LastDay = None,
    now: Now = None,
    as_json: AsJson = False,
) -> None:
    """Tell what was decided, and by which rule."""
    from bot.cli.story import tell
    from bot.site import Site
    from bot.worker.tracing import as_json as shown
    from domain.report.period import Period

    site = Site(folder, now)
    period = Period(first or date.min, last or date.max)
    if period.first > period.last:
        raise BadInput(f"the period starts on {first}, after it ends, on {last}: swap --from and --to")
    with closing(site.open_store()) as store, store.transaction(write=False) as tx:
        if reference:
            records = tx.audit.of_reference(reference.lstrip("#").upper())
        elif phone:
            records = tx.audit.of(
                tx.privacy.conversations_of(phone_number(phone, site.clinic.identity.country))
            )
        else:
            records = tx.audit.after(0)
    records = [record for record in records if period.holds(record.at)]
    if as_json:
        print_json(list(map(shown, records)))
    else:
        console().print("\n".join(tell(list(map(shown, records)))) or "Nothing is on record.")


def export(folder: Folder, phone: Phone, now: Now = None, as_json: AsJson = False) -> None:
    """Print everything that is stored about a patient, as JSON."""
    from bot.plain import plain
    from bot.site import Site

    site = Site(folder, now)
    number = phone_number(phone, site.clinic.identity.country)
    with closing(site.open_store()) as store, store.transaction(write=False) as tx:
        data = {"phone": number, **plain(tx.privacy.export(number))}
    print_json(data, indent=None if as_json else 2)


def forget(
    folder: Folder,
    phone: Phone,
    now: Now = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase everything that is stored about a patient. The sheet is left to reception."""
    from bot.site import Site

    site = Site(folder, now)
    number = phone_number(phone, site.clinic.identity.country)
    if not yes:
        typer.confirm(f"Erase all stored data of {number}? This cannot be undone.", abort=True)
    with closing(site.open_store()) as store:
        with store.transaction() as tx:
            count = tx.privacy.forget(number)
        if not store.scrub():
            raise BadInput(
                "erased, but another program kept the database's log in use: run this command again"
            )
    console().print(
        f"Erased {count} conversation(s) of {number}." if count else f"Nothing is stored about {number}."
    )
    console().print("Entries in the sheet, messages in the reception group and backups are yours to clear.")


def backup(folder: Folder, file: Annotated[Path, typer.Argument(help="The file to create.")]) -> None:
    """Copy the database to one file. Safe while the worker runs."""
    from adapters.store.backup import back_up
    from bot.site import Site

    site = Site(folder)
    if not site.has_store:
        raise BadInput(f"{folder}: there is no database to back up yet")
    with closing(site.open_store()) as store:
        console().print(f"Copied {back_up(store, file)} rows to {file}.")


def restore(folder: Folder, file: Annotated[Path, typer.Argument(help="A file made by backup.")]) -> None:
    """Fill an empty database from a backup."""
    from adapters.store.backup import restore as fill
    from bot.site import Site

    with closing(Site(folder).open_store()) as store:
        console().print(f"Restored {fill(store, file)} rows from {file}.")
