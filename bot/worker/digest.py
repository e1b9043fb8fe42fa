"""The morning's summary in reception's group."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from operator import attrgetter

from adapters.store.store import Transaction
from bot.report.words import Words
from bot.worker import overview
from bot.worker.chat import Chat
from bot.worker.posting import ROUTINE, tell_reception
from bot.worker.runtime import Runtime
from domain.planning.search import runs
from domain.report.tallies import tally
from domain.times.opening import hours_on
from domain.treatment import Kind


def post_digest(runtime: Runtime, tx: Transaction) -> None:
    """Once on each open day. A worker that was down posts it late, unless the clinic has closed since."""
    due, now = runtime.clinic.reception.digest, runtime.now()
    if due is None or now.time() < due or not runtime.readable:
        return
    hours = hours_on(now.date(), runtime.schedule, runtime.clinic.identity)
    if hours and not due < hours[-1][1] <= now.time() and tx.marks.set("digest", str(now.date())):
        tell_reception(runtime, tx, "\n".join(_lines(runtime, tx, now)), priority=ROUTINE)


def _lines(runtime: Runtime, tx: Transaction, now: datetime) -> Iterator[str]:
    say = Words(runtime.clinic, runtime.schedule.table)
    entries = [each for each in runtime.schedule.entries_on(now.date()) if not each.void]
    reminded = _reminded(runtime, tx, now)
    yield say("digest.title", day=now, count=len(entries))
    yield ""
    silent = [f"• {line}" for _, line, confirmed in sorted(reminded) if not confirmed]
    yield from [say("digest.unconfirmed"), *silent] if silent else []
    confirmed = len(reminded) - len(silent)
    others = sum(each.end > now for each in entries) - len(reminded)
    yield say("digest.confirmed", confirmed=confirmed, others=max(0, others))
    yield from ("", overview.waiting(runtime, tx)[0], "")
    gaps = list(_gaps(runtime, now))
    yield from [say("digest.gaps"), *gaps] if gaps else [say("digest.no_gap")]


def _reminded(runtime: Runtime, tx: Transaction, now: datetime) -> list[tuple[datetime, str, bool]]:
    """Today's appointments that had a reminder and still stand, and whether each was confirmed."""
    since = now - timedelta(runtime.clinic.reminders.days_before + 1)
    answers: dict[tuple[str, datetime], bool] = {}
    for each in tally(tx.history.between(since, datetime.max, ("reminded", "attending"))):
        if each.source and each.source.contact:
            start = datetime.fromisoformat(each.source.facts["start"])
            answers[each.source.contact, start] = "confirmed" in each.facts
    found, cards = [], runtime.cards
    for (phone, start), confirmed in answers.items():
        for conversation in tx.conversations.of_phone(phone)[:1] if start.date() == now.date() else ():
            facts = Chat(runtime, tx, conversation).facts()
            for it in (each for each in facts.upcoming if each.start == start):
                line = f"{cards.time(it.due)} · {cards.who(facts.contact, it.name)} · {it.room}"
                found.append((it.due, line, confirmed))
    return found


def _gaps(runtime: Runtime, now: datetime) -> Iterator[str]:
    """Open stretches of today that are long enough for a treatment."""
    schedule, time = runtime.schedule, runtime.cards.time
    lengths = (each.minutes for each in schedule.table if each.kind is Kind.TREATMENT and not each.fault)
    shortest = timedelta(minutes=min(lengths, default=0))
    for column, lane in schedule.days[now.date()].items():
        stretches = runs([cell for cell in lane if cell.start >= now], attrgetter("open"))
        spans = [(run[0].start, run[-1].end) for run in stretches]
        if gaps := [f"{time(start)}–{time(end)}" for start, end in spans if end - start >= shortest]:
            yield f"• {column} · {', '.join(gaps)}"
