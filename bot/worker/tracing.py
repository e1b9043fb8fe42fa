"""Writing the audit trail, with what is personal kept apart so that it can be blanked."""

from datetime import datetime
from typing import Any

from adapters.store.audit import Trace
from adapters.store.store import Transaction
from bot.plain import plain
from domain.dialogue.events import Record

_PERSON = ("name", "phone", "cells")
_WORDS = ("text", "intent", "heard")


def trace(tx: Transaction, at: datetime, record: Record, conversation: int | None = None) -> None:
    facts = plain(record.values)
    if isinstance(facts.get("treatment"), list):
        facts |= {"treatments": facts["treatment"], "treatment": "+".join(facts["treatment"]) or None}
    person, words = (
        {key: facts.pop(key) for key in keys if key in facts} or None for keys in (_PERSON, _WORDS)
    )
    reference = facts.pop("reference", None)
    tx.audit.add(
        Trace(at, record.type, str(record.rule), facts, record.thread, reference, conversation, person, words)
    )


def as_json(record: Trace) -> dict[str, Any]:
    head = {"at": plain(record.at), "type": record.type, "rule": record.rule}
    links = {"reference": record.reference, "conversation": record.conversation}
    return (
        head
        | {key: link for key, link in links.items() if link}
        | record.facts
        | (record.person or {})
        | (record.words or {})
    )
