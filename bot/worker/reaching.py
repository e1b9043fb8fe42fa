"""Whom we may write to first."""

from adapters.store.store import Transaction
from bot.worker.chat import Chat
from bot.worker.identity import is_still_theirs
from bot.worker.runtime import Runtime


def may_write_first(chat: Chat) -> bool:
    to = chat.conversation
    is_open = to.reachable and not to.stopped and to.channel in chat.runtime.channels
    return is_open and is_still_theirs(to, chat.now)


def chat_of_phone(runtime: Runtime, tx: Transaction, phone: str) -> Chat | None:
    """Only someone who has written to us from that very number, and has not said STOP."""
    theirs = [each for each in tx.conversations.of_phone(phone) if each.channel in runtime.channels]
    if any(each.stopped for each in theirs):
        return None
    theirs = [each for each in theirs if is_still_theirs(each, runtime.now())]
    return Chat(runtime, tx, next((each for each in theirs if each.reachable), theirs[0])) if theirs else None


def reachable_chat(runtime: Runtime, tx: Transaction, phone: str) -> Chat | None:
    chat = chat_of_phone(runtime, tx, phone)
    return chat if chat and may_write_first(chat) else None
