"""An absence's card: who is affected, who is written to, who must be phoned, and how many are left."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from adapters.store.store import Transaction
from bot.worker.chat import Chat
from bot.worker.posting import tell_reception
from bot.worker.reaching import reachable_chat
from bot.worker.runtime import Runtime
from bot.worker.tracing import trace
from domain.absences.absence import OPEN, Absence, Displaced, Step, message_in_time
from domain.dialogue.events import Record
from domain.handoff import next_nudge
from domain.messages import Button
from domain.people import Contact

_NAMED_BUTTONS = 7  # of the ten that a message may have


def chat_for(runtime: Runtime, tx: Transaction, row: Displaced) -> Chat | None:
    """None for a patient who must be phoned."""
    if not (row.phone and row.proved and message_in_time(row, runtime.now(), runtime.clinic.reminders)):
        return None
    return reachable_chat(runtime, tx, row.phone)


def open_absences(tx: Transaction) -> list[Absence]:
    numbers = sorted({row.absence for row in tx.displaced.at(OPEN)})
    return [absence for number in numbers if (absence := tx.absences.get(number))]


def show(runtime: Runtime, tx: Transaction, number: int, *opening: str, reply_to: str | None = None) -> None:
    absence, cards, now = tx.absences.get(number), runtime.cards, runtime.now()
    assert absence
    rows = tx.displaced.of(number)
    left, lines = [row for row in rows if row.is_open], [*opening, heading(runtime, absence, rows)]
    lists: dict[str, list[str]] = {key: [] for key in ("to_write", "to_call", "due", "told")}
    for row in left:
        found = row.step is Step.FOUND
        key = ("to_write" if chat_for(runtime, tx, row) else "to_call") if found else row.step
        lists[key].append(_line(runtime, absence, row))
    for key, listed in lists.items():
        title = cards.desk(f"absence.{key}", count=len(listed), at=runtime.clinic.reminders.earliest)
        lines += ["", title, *listed] if listed else []
    if any(row.step is Step.FOUND for row in left):
        count = len(lists["to_write"])
        label = cards.desk("button.tell_all" if count else "button.to_call_list", count=count)
        buttons = [Button(f"tell_all:{number}", label)]
        lines += ["", cards.desk("absence.nothing_sent")] if count else []
    else:
        buttons = phoned_buttons(runtime, left)
    if absence.away and absence.ends > now:
        buttons.append(cards.action("not_absent" if absence.in_sheet else "undo", number))
    tell_reception(runtime, tx, "\n".join(lines), buttons, reply_to=reply_to)
    if left and not opening:
        absence.waiting_since = now
        absence.nudge_at = now + timedelta(minutes=runtime.clinic.reception.nudge_minutes)
        tx.absences.save(absence)


def heading(runtime: Runtime, absence: Absence, rows: Sequence[Displaced]) -> str:
    cards, left = runtime.cards, [row for row in rows if row.is_open]
    lifted = absence.undone or (bool(left) and not any(row.off for row in left))
    title = cards.desk("absence.lifted" if lifted else "absence.title", absence=absence).strip(" ·")
    count = "left" if left else "settled" if rows else "nobody"
    return f"{title}\n{cards.desk(f'absence.{count}', left=len(left), count=len(rows))}"


def phoned_buttons(runtime: Runtime, left: Sequence[Displaced]) -> list[Button]:
    cards, to_call = runtime.cards, [row for row in left if row.step is Step.TO_CALL]
    first = [*to_call, *(row for row in left if row not in to_call)][:_NAMED_BUTTONS]
    buttons = [cards.action("phoned", row.id, name=_name(runtime, row), at=row.start) for row in first]
    # The ids say which patients were on the list, so that one who joins it later is not ticked unseen.
    every = [cards.action("all_phoned", to_call[0].absence, call_list_key(to_call))] if to_call[1:] else []
    return buttons + every


def call_list_key(rows: Sequence[Displaced]) -> int:
    return max(row.id for row in rows)


def count_down(runtime: Runtime, tx: Transaction, settled: Sequence[Displaced], by: str = "") -> None:
    """One message for each absence. After reception's own tap, it has the next patients' buttons."""
    cards = runtime.cards
    for number in dict.fromkeys(row.absence for row in settled):
        absence, rows, lines = tx.absences.get(number), tx.displaced.of(number), []
        assert absence
        for row in (row for row in settled if row.absence == number):
            lines.append(
                cards.desk(f"absence.step.{row.step}", name=_name(runtime, row), at=row.start, by=by)
            )
            trace(
                tx, runtime.now(), Record("settled", row.step, {"id": number, "start": row.start, "by": by})
            )
        text = "\n".join([*lines, heading(runtime, absence, rows)])
        buttons = phoned_buttons(runtime, [row for row in rows if row.is_open]) if by else []
        tell_reception(runtime, tx, text, buttons)


def nudge(runtime: Runtime, tx: Transaction, now: datetime) -> None:
    """For as long as someone may still turn up for nothing."""
    for absence in open_absences(tx):
        coming = any(row.is_open and row.start > now for row in tx.displaced.of(absence.id))
        if coming and absence.waiting_since and absence.nudge_at and absence.nudge_at <= now:
            absence.nudge_at = next_nudge(absence.waiting_since, now)
            tx.absences.save(absence)
            show(runtime, tx, absence.id, runtime.cards.desk("absence.nudge"))
            trace(tx, now, Record("raised_again", "absence", {"id": absence.id}))


def _line(runtime: Runtime, absence: Absence, row: Displaced) -> str:
    cards, it = runtime.cards, row.appointment
    parts = [cards.short(it.start), cards.who(Contact(row.phone), it.name)]
    parts += [it.room] if (it.room,) != absence.who else []
    parts += [cards.names(it.treatments)] if it.treatments and not cards.discreet else []
    notes = {"unsure": not row.sure, "removed": row.removed, "stands": not row.off}
    return "• " + " · ".join([*parts, *(cards.desk(f"absence.{key}") for key in notes if notes[key])])


def _name(runtime: Runtime, row: Displaced) -> str:
    return row.appointment.name or runtime.cards.desk("unknown_name")
