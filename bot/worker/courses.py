"""Offering the sessions that were past the diary's end, once it reaches them."""

from datetime import timedelta

from adapters.store.store import Transaction
from bot.worker.chat import Chat
from bot.worker.effects import apply
from bot.worker.reaching import may_write_first
from bot.worker.runtime import Runtime
from domain.dialogue.commands import ContinueCourse
from domain.dialogue.state import PAUSE
from domain.reminders import in_waking_hours


def offer_postponed(runtime: Runtime, tx: Transaction) -> None:
    now, clinic = runtime.now(), runtime.clinic
    if not runtime.readable or not in_waking_hours(now, clinic.reminders):
        return
    last_day = min(runtime.schedule.last_day, now.date() + timedelta(clinic.policy.horizon_days))
    for course in tx.courses.overtaken_by(last_day):
        chat = Chat.of(runtime, tx, course.conversation)
        if may_write_first(chat) and _is_idle(chat) and chat.contact.number == course.phone:
            apply(chat, ContinueCourse(course.id, unasked=True))


def _is_idle(chat: Chat) -> bool:
    """Never into the middle of something else: the offer can wait."""
    dialogue = chat.dialogue
    busy = (dialogue.agenda or dialogue.question) and dialogue.silence(chat.now) < PAUSE
    reminded = dialogue.subject and chat.now - dialogue.subject.since < PAUSE
    if busy or reminded or chat.handoff:
        return False
    facts = chat.facts()
    return not facts.pending and not facts.paused
