"""Putting messages in the outbox."""

import time
from collections.abc import Sequence
from typing import Any

from adapters.store.outbox import Kind, Letter
from adapters.store.store import Transaction
from bot.worker.runtime import Runtime
from domain.copying import replace
from domain.messages import DESK, RECEPTION, Button, Outgoing, Traits

# Telegram lets a group take 20 messages a minute, so an emergency must not queue behind notices.
URGENT, ORDINARY, ROUTINE = 0, 1, 2


def post(
    runtime: Runtime, tx: Transaction, channel: str, kind: Kind, message: Outgoing, **fields: Any
) -> None:
    """A text too long for the channel goes in parts, with whatever is attached on the last."""
    traits = runtime.channels[channel].traits if channel in runtime.channels else Traits()
    lane = DESK if channel == DESK else f"{channel}:{fields['conversation']}"
    *first, last = split(message.text, traits.text_limit)
    for part in first:
        plain = Outgoing(message.address, part, language=message.language, reply_to=message.reply_to)
        tx.outbox.post(Letter(channel, lane, kind, plain, runtime.now(), time.time(), **fields))
    tx.outbox.post(
        Letter(channel, lane, kind, replace(message, text=last), runtime.now(), time.time(), **fields)
    )


def tell_reception(
    runtime: Runtime,
    tx: Transaction,
    text: str,
    buttons: Sequence[Button] = (),
    *,
    about: int | None = None,
    reply_to: str | None = None,
    priority: int = ORDINARY,
) -> None:
    """A notice. Unlike a card, a reply to it reaches no one."""
    language = runtime.clinic.identity.language
    message = Outgoing(RECEPTION, text, tuple(buttons), language=language, reply_to=reply_to)
    post(runtime, tx, DESK, Kind.NOTICE, message, conversation=about, priority=priority)


def split(text: str, limit: int) -> list[str]:
    """At line ends or spaces where it can. Services count in UTF-16, where an emoji is two."""
    parts = []
    while len(units := text.encode("utf-16-le")) > 2 * limit:
        head = units[: 2 * limit].decode("utf-16-le", "ignore")
        cut = next((at for at in (head.rfind("\n"), head.rfind(" ")) if at > len(head) // 2), len(head))
        parts.append(text[:cut])
        text = text[cut:].lstrip()
    return [*parts, text] if text or not parts else parts
