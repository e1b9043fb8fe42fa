"""Writing to displaced patients, once reception has said so and in waking hours."""

from adapters.store.store import Transaction
from bot.worker import absence_cards
from bot.worker.chat import Chat
from bot.worker.effects import apply, promise
from bot.worker.runtime import Runtime
from domain.absences.absence import Displaced, Step
from domain.dialogue.commands import TellItStands, TellOfAbsence
from domain.dialogue.displaced import same_time
from domain.dialogue.events import Record
from domain.reminders import in_waking_hours


def send_due(runtime: Runtime, tx: Transaction) -> set[int]:
    """Returns the absences on which a patient turned out to need a call."""
    if not runtime.readable or not in_waking_hours(runtime.now(), runtime.clinic.reminders):
        return set()
    by_chat: dict[int, list[Displaced]] = {}
    to_call = set()
    for row in tx.displaced.at([Step.DUE]):
        if chat := absence_cards.chat_for(runtime, tx, row):
            by_chat.setdefault(chat.conversation.id, []).append(row)
        else:
            row.approve(can_write=False)
            tx.displaced.save(row)
            to_call.add(row.absence)
    # Everyone's own time is kept first, so that it does not go to another patient as a second choice.
    for conversation, rows in by_chat.items():
        _keep_their_time(Chat.of(runtime, tx, conversation), rows[0])
    for conversation, rows in by_chat.items():
        _tell(Chat.of(runtime, tx, conversation), rows)
    return to_call


def _keep_their_time(chat: Chat, row: Displaced) -> None:
    facts = chat.facts()
    if row.off and not (facts.pending or facts.with_reception):
        promise(chat, same_time(row.appointment, facts))


def _tell(chat: Chat, rows: list[Displaced]) -> None:
    if chat.handoff and chat.handoff.gives_way:
        chat.close_handoff("absence")
    for row in rows:
        row.hears(by_phone=False)
        chat.tx.displaced.save(row)
        values = {"id": row.absence, "start": row.start, "reference": row.appointment.reference}
        chat.trace(Record("apologised" if row.off else "reassured", "absence", values))
    if standing := tuple(row.appointment for row in rows if not row.off):
        apply(chat, TellItStands(standing))
    if off := tuple(row.appointment for row in rows if row.off):
        apply(chat, TellOfAbsence(off))
