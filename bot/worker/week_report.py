"""`/report` in reception's group: the last seven days."""

import asyncio
from collections.abc import Iterator
from datetime import timedelta

from adapters.store.history import reading
from adapters.store.inbox import Item
from adapters.store.store import Transaction
from bot.report.layout import Layout
from bot.report.words import Words
from bot.worker.posting import tell_reception
from bot.worker.runtime import Runtime
from domain.messages import DeskMessage
from domain.report.figures import report_on
from domain.report.period import Period

_ROWS = 3  # of each list


async def answer(runtime: Runtime, item: Item) -> bool:
    """False if the item is something else. It is counted on a thread of its own, so no patient waits."""
    message = item.event
    if not isinstance(message, DeskMessage) or message.command != "report" or message.edited:
        return False
    text = await asyncio.to_thread(lambda: "\n".join(_lines(runtime)))

    def post(tx: Transaction) -> None:
        if tx.inbox.finish([item]):
            tell_reception(runtime, tx, text, reply_to=message.ref)

    await runtime.commit(post)
    return True


def _lines(runtime: Runtime) -> Iterator[str]:
    clinic, schedule, now = runtime.clinic, runtime.schedule, runtime.now()
    period = Period(now.date() - timedelta(6), now.date())
    with reading(runtime.store.engine) as history:
        records, kept = history.around(period)
    say = Words(clinic, schedule.table)
    layout = Layout(report_on(period, records, kept, clinic, schedule, now), say, clinic.policy)
    yield from (f"📊 {say('title')}", layout.period, *layout.warnings)
    if layout.report.empty:
        return
    yield ""
    yield from (say("line", label=each.label, value=each.value) for each in layout.figures())
    quoting = [] if clinic.reception.discreet else [layout.unanswered(), layout.treatments()]
    for section in (layout.handoffs(), *quoting, layout.no_slot()):
        if section.rows:
            yield from ("", section.title)
            yield from ("• " + say("line", label=row.label, value=row.value) for row in section.rows[:_ROWS])
            yield from section.notes
