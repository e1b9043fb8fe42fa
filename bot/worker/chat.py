"""One conversation inside one transaction: its facts, and the ways to act on it."""

import secrets
from functools import cached_property
from typing import Any

from adapters.store.conversations import Conversation
from adapters.store.ledger import Operation, Stage
from adapters.store.outbox import Kind
from adapters.store.store import Transaction
from bot.wording import Wording
from bot.worker.posting import ORDINARY, URGENT, post, tell_reception
from bot.worker.runtime import Runtime
from bot.worker.tracing import trace
from domain.dialogue.events import Record
from domain.dialogue.facts import Facts
from domain.dialogue.state import Dialogue
from domain.handoff import Handoff, Reason
from domain.messages import DESK, RECEPTION, Button, Media, Outgoing
from domain.people import Contact

PAUSED = "paused"


class Chat:
    def __init__(self, runtime: Runtime, tx: Transaction, conversation: Conversation) -> None:
        self.runtime, self.tx, self.conversation = runtime, tx, conversation
        self.now = runtime.now()
        phone = conversation.phone
        # The same proved number on another channel is the same contact.
        same = tx.conversations.of_phone(phone) if phone else []
        self.other_channels = [each for each in same if each.id != conversation.id]
        found = (tx.handoffs.open_for(each.id) for each in (conversation, *self.other_channels))
        self.handoff = next(filter(None, found), None)

    @classmethod
    def of(cls, runtime: Runtime, tx: Transaction, conversation: int) -> "Chat":
        found = tx.conversations.get(conversation)
        assert found, "rows that name a conversation are deleted with it"
        return cls(runtime, tx, found)

    @property
    def dialogue(self) -> Dialogue:
        return self.conversation.state

    @property
    def contact(self) -> Contact:
        return self.conversation.contact

    @property
    def wording(self) -> Wording:
        return Wording(self.runtime.clinic, self.runtime.schedule.table, self.dialogue.language)

    @cached_property
    def who(self) -> str:
        return self.runtime.cards.who(self.contact, " / ".join(self.facts().people))

    def facts(self) -> Facts:
        runtime, tx, conversation = self.runtime, self.tx, self.conversation
        entries = runtime.schedule.entries_of(conversation.phone) if conversation.phone else []
        references = [entry.reference for entry in entries if entry.reference]
        own = tx.operations.of(conversation.id)
        operation = own or next(
            filter(None, (tx.operations.of(each.id) for each in self.other_channels)), None
        )
        ids = [conversation.id, *(each.id for each in self.other_channels)]
        return Facts(
            runtime.clinic,
            runtime.schedule,
            self.now,
            token=secrets.token_urlsafe(6),
            readable=runtime.readable,
            contact=conversation.contact,
            bookings=tx.bookings.concerning(conversation.id, conversation.phone, references),
            conversation=conversation.id,
            holds=tx.holds.of_others(ids, self.now),
            waiting=tx.waiting.of(ids) if runtime.clinic.waiting_list.enabled else (),
            courses=tx.courses.of(ids, self.contact.number) if runtime.clinic.policy.max_sessions > 1 else (),
            handoff=self.handoff,
            pending=operation.agreement.whole if operation else None,
            withdrawable=bool(own and own.stage != Stage.WRITING and not own.agreement.begun),
            paused=tx.marks.value(PAUSED) is not None,
            absences=tx.absences.away(self.now),
        )

    def trace(self, record: Record) -> None:
        trace(self.tx, self.now, record, self.conversation.id)

    def keep(self, contact: Contact) -> None:
        self.conversation.typed_phone = contact.typed_phone
        for each in (self.conversation, *self.other_channels):
            each.reachable = each.reachable if each.stopped == contact.stopped else not contact.stopped
            each.people, each.links, each.stopped = contact.people, contact.links, contact.stopped
            self.tx.conversations.save(each)

    def send(self, kind: Kind, message: Outgoing, **fields: Any) -> None:
        conversation = self.conversation
        post(
            self.runtime, self.tx, conversation.channel, kind, message, conversation=conversation.id, **fields
        )

    def card(self, text: str, buttons: list[Button], media: Media | None = None, **fields: Any) -> None:
        """A message that reception can reply to. It stands alone, in case the first card was deleted."""
        reply_to = None if fields.get("topic") else self.tx.outbox.card_ref(self.conversation.id)
        language = self.runtime.clinic.identity.language
        message = Outgoing(RECEPTION, text, tuple(buttons), media=media, language=language, reply_to=reply_to)
        fields["priority"] = URGENT if self.handoff and self.handoff.reason is Reason.EMERGENCY else ORDINARY
        post(self.runtime, self.tx, DESK, Kind.CARD, message, conversation=self.conversation.id, **fields)

    def notice(self, key: str, *buttons: Button, reply_to: str | None = None, **values: object) -> None:
        text = self.runtime.cards.desk(key, **{"who": self.who, **values})
        tell_reception(self.runtime, self.tx, text, buttons, about=self.conversation.id, reply_to=reply_to)

    def open_handoff(self, reason: Reason) -> Handoff:
        self.handoff = self.handoff or self.tx.handoffs.add(
            Handoff(self.conversation.id, reason, self.now, self.now)
        )
        return self.handoff

    def close_handoff(self, rule: str, by: str = "") -> None:
        if self.handoff:
            self.handoff.close(self.now)
            self.tx.handoffs.save(self.handoff)
            self.trace(Record("handed_back", rule, {"id": self.handoff.id, "by": by}))
            self.handoff = None

    def close_operation(self, operation: Operation, keeps_holds: bool = False) -> None:
        self.tx.operations.close(operation)
        if not keeps_holds:
            self.tx.holds.release(self.conversation.id)
        self.wake_patient()

    def wake_patient(self) -> None:
        """Their next message has been waiting for the outcome of a write."""
        lane = f"{self.conversation.channel}:{self.conversation.address}"
        self.tx.after_commit.append(lambda: self.runtime.wake_inbox(lane))
