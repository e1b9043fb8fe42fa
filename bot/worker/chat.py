"""One conversation inside one transaction: its facts, and the ways to act on it."""

import secrets
from functools import cached_property
from typing import Any

from adapters.store.conversations import Conversation
from adapters.store.handoffs import Ticket
from adapters.store.ledger import Operation, Stage
from adapters.store.outbox import Kind
from adapters.store.store import Transaction
from bot.wording import Wording
from bot.worker.posting import ORDINARY, URGENT, post, tell_reception
from bot.worker.runtime import Runtime
from bot.worker.tracing import trace
from domain.conversation.decision import Record
from domain.conversation.facts import Facts
from domain.conversation.state import State
from domain.handoff import Reason
from domain.messages import DESK, RECEPTION, Button, Media, Outgoing

PAUSED = "paused"


class Chat:
    def __init__(self, runtime: Runtime, tx: Transaction, conversation: Conversation) -> None:
        self.runtime, self.tx, self.conversation = runtime, tx, conversation
        self.now = runtime.now()
        phone = conversation.phone
        # The same proved number on another channel is the same patient.
        same = tx.conversations.of_phone(phone) if phone else []
        self.twins = [each for each in same if each.id != conversation.id]
        found = (tx.handoffs.open_for(each.id) for each in (conversation, *self.twins))
        self.ticket = next(filter(None, found), None)

    @classmethod
    def of(cls, runtime: Runtime, tx: Transaction, conversation: int) -> "Chat":
        found = tx.conversations.get(conversation)
        assert found, "rows that name a conversation are deleted with it"
        return cls(runtime, tx, found)

    @property
    def state(self) -> State:
        return self.conversation.state

    @property
    def wording(self) -> Wording:
        return Wording(self.runtime.clinic, self.runtime.schedule.table, self.state.language)

    @cached_property
    def who(self) -> str:
        return self.runtime.cards.who(
            self.conversation, " / ".join(self.facts().patient.people(self.state.name))
        )

    def facts(self, last_sent: str = "") -> Facts:
        runtime, tx, conversation = self.runtime, self.tx, self.conversation
        entries = runtime.schedule.entries_of(conversation.phone) if conversation.phone else []
        references = [entry.reference for entry in entries if entry.reference]
        own = tx.operations.of(conversation.id)
        operation = own or next(filter(None, (tx.operations.of(twin.id) for twin in self.twins)), None)
        return Facts(
            runtime.clinic,
            runtime.schedule,
            self.now,
            token=secrets.token_urlsafe(6),
            readable=runtime.readable,
            phone=conversation.phone,
            bookings=tx.bookings.concerning(conversation.id, conversation.phone, references),
            conversation=conversation.id,
            holds=tx.holds.of_others([conversation.id, *(each.id for each in self.twins)], self.now),
            handoff=self.ticket.reason if self.ticket else None,
            taken=bool(self.ticket and self.ticket.taken_by is not None),
            pending=operation.request.draft if operation else None,
            withdrawable=bool(own and own.stage != Stage.WRITING),
            paused=tx.marks.value(PAUSED) is not None,
            stopped=conversation.stopped,
            last_sent=last_sent,
        )

    def trace(self, record: Record, thread: str = "") -> None:
        trace(self.tx, self.now, record, self.conversation.id, thread)

    def send(self, kind: Kind, message: Outgoing, **fields: Any) -> None:
        conversation = self.conversation
        post(
            self.runtime, self.tx, conversation.channel, kind, message, conversation=conversation.id, **fields
        )

    def card(self, text: str, buttons: list[Button], media: Media | None = None, **fields: Any) -> None:
        """A message that reception can reply to. It stands alone, in case she has deleted the first card."""
        reply_to = None if fields.get("topic") else self.tx.outbox.card_ref(self.conversation.id)
        language = self.runtime.clinic.identity.language
        message = Outgoing(RECEPTION, text, tuple(buttons), media=media, language=language, reply_to=reply_to)
        fields["priority"] = URGENT if self.ticket and self.ticket.reason is Reason.EMERGENCY else ORDINARY
        post(self.runtime, self.tx, DESK, Kind.CARD, message, conversation=self.conversation.id, **fields)

    def notice(self, key: str, *buttons: Button, reply_to: str | None = None, **values: object) -> None:
        text = self.runtime.cards.desk(key, **{"who": self.who, **values})
        tell_reception(self.runtime, self.tx, text, buttons, about=self.conversation.id, reply_to=reply_to)

    def open_ticket(self, reason: Reason) -> Ticket:
        self.ticket = self.ticket or self.tx.handoffs.add(
            Ticket(self.conversation.id, reason, self.now, self.now)
        )
        return self.ticket

    def close_ticket(self, rule: str, by: str = "") -> None:
        if self.ticket:
            self.ticket.closed_at, self.ticket.draft = self.now, None
            self.tx.handoffs.save(self.ticket)
            self.trace(Record("handed_back", rule, {"id": self.ticket.id, "by": by}))
            self.ticket = None

    def close_operation(self, operation: Operation) -> None:
        self.tx.operations.close(operation)
        self.tx.holds.release(self.conversation.id)
        self.wake_patient()

    def wake_patient(self) -> None:
        """Their next message has been waiting for the outcome of a write."""
        lane = f"{self.conversation.channel}:{self.conversation.address}"
        self.tx.after_commit.append(lambda: self.runtime.wake_inbox(lane))
