"""`creneau selftest`."""

import asyncio
import signal
import sys
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from bot.cli.common import AsJson, Folder, Now, phone_number, print_json

if TYPE_CHECKING:
    from bot.selftest.trial import Result

_STYLES = {"passed": "green", "skipped": "yellow", "failed": "bold red"}


def selftest(
    folder: Folder,
    phone: Annotated[str | None, typer.Option(help="A staff member's WhatsApp number, to write to.")] = None,
    wait: Annotated[
        float, typer.Option(min=1, metavar="SECONDS", help="How long to wait for a person.")
    ] = 120,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    now: Now = None,
    as_json: AsJson = False,
) -> None:
    """Prove each configured service with the clinic's own keys, touching no patient and no cell."""
    from dataclasses import asdict, replace

    from bot.selftest import trials
    from bot.selftest.bench import Bench
    from bot.selftest.trial import Outcome
    from bot.site import Site

    site = Site(folder, now)
    out = Console(stderr=as_json, markup=False, highlight=False, emoji=False)
    number = phone_number(phone, site.clinic.identity.country) if phone else None
    planned = trials(Bench(site, lambda task: out.print(f"→ {task}", style="bold"), number, wait))
    out.print("This is all that will be sent and written.")
    for trial in planned:
        out.print(f"- {trial.service}: {trial.plan}")
    if not yes and sys.stdin.isatty():
        typer.confirm("Go ahead?", abort=True, err=True)
    results: list[Result] = []

    def report(result: "Result") -> None:
        for secret in site.settings.secrets:  # a service's own words may quote one
            result = replace(result, message=result.message.replace(secret, "[secret]"))
        results.append(result)
        out.print(f"{result.outcome:8}", style=_STYLES[result.outcome], end="")
        out.print(f"{result.service}, {result.step}: {result.message}", soft_wrap=True)

    async def run_all() -> None:
        task = asyncio.current_task()
        assert task
        for number in (signal.SIGINT, signal.SIGTERM):  # cancelled, each trial cleans up after itself
            signal.signal(number, lambda *_: task.get_loop().call_soon_threadsafe(task.cancel))
        for trial in planned:
            await trial.run(report)

    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        asyncio.run(run_all())
    except asyncio.CancelledError:
        out.print("Interrupted.")
        raise typer.Exit(130) from None
    finally:
        for each in handlers.items():
            signal.signal(*each)
    if as_json:
        print_json([asdict(each) | {"ok": each.outcome is not Outcome.FAILED} for each in results])
    counts = (f"{sum(each.outcome is outcome for each in results)} {outcome}" for outcome in Outcome)
    out.print(", ".join(counts) + ".")
    site.verify_store()  # a damaged database has status 2 in every command
    raise typer.Exit(1 if any(each.outcome is Outcome.FAILED for each in results) else 0)
