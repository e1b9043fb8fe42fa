"""One conversation inside one transaction: its facts going in, and a decision's effects coming out."""

import secrets
import time
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from typing import Any

from adapters.store.conversations import Conversation
from adapters.store.handoffs import Ticket
from adapters.store.ledger import Operation, Stage, Told
from adapters.store.outbox import Kind
from adapters.store.store import Transaction
from bot.wording import Wording
from bot.worker.office import Office
from bot.worker.posting import ORDINARY, ROUTINE, URGENT, post, tell_reception
from bot.worker.tracing import trace
from domain import label
from domain.conversation import events
from domain.conversation.decision import Decision, Handoff, Phrase, Record, Request
from domain.conversation.facts import Facts, Pending
from domain.conversation.state import State
from domain.handoff import CLINICAL, Reason
from domain.intent import Awaiting, Line
from domain.ledger import HOLD
from domain.messages import DESK, RECEPTION, Button, Media, Outgoing, Template
from domain.patient import Appointment, namesakes

PAUSED = "paused"
SHEET_PATIENCE = timedelta(minutes=30)
_APPROVAL_PATIENCE = timedelta(days=3)
_OFFER_SECONDS = 4 * 3600
_LINES_ON_CARD = 6


class Case:
    def __init__(self, office: Office, tx: Transaction, conversation: Conversation) -> None:
        self.office, self.tx, self.conversation = office, tx, conversation
        self.now = office.now()
        phone = conversation.phone
        # The same proved number on another channel is the same patient.
        self.twins = (
            [each for each in tx.conversations.of_phone(phone) if each.id != conversation.id] if phone else []
        )
        found = (tx.handoffs.open_for(each.id) for each in (conversation, *self.twins))
        self.ticket = next(filter(None, found), None)

    @classmethod
    def of(cls, office: Office, tx: Transaction, conversation: int) -> "Case":
        found = tx.conversations.get(conversation)
        assert found, "rows that name a conversation are deleted with it"
        return cls(office, tx, found)

    @property
    def state(self) -> State:
        return self.conversation.state

    @property
    def wording(self) -> Wording:
        return Wording(self.office.clinic, self.office.schedule.table, self.state.language)

    @cached_property
    def who(self) -> str:
        return self.office.cards.who(
            self.conversation, " / ".join(self.facts().patient.people(self.state.name))
        )

    def facts(self, last_sent: str = "") -> Facts:
        office, tx, conversation = self.office, self.tx, self.conversation
        entries = office.schedule.entries_of(conversation.phone) if conversation.phone else []
        references = [entry.reference for entry in entries if entry.reference]
        operation = next(
            filter(None, (tx.operations.of(each.id) for each in (conversation, *self.twins))), None
        )
        withdrawable = (
            operation and operation.stage != Stage.WRITING and operation.conversation == conversation.id
        )
        return Facts(
            office.clinic,
            office.schedule,
            self.now,
            token=secrets.token_urlsafe(6),
            readable=office.readable,
            phone=conversation.phone,
            bookings=tx.bookings.concerning(conversation.id, conversation.phone, references),
            conversation=conversation.id,
            holds=tx.holds.of_others([conversation.id, *(each.id for each in self.twins)], self.now),
            handoff=self.ticket.reason if self.ticket else None,
            taken=bool(self.ticket and self.ticket.taken_by is not None),
            pending=(Pending.WAITING if withdrawable else Pending.WRITING) if operation else None,
            paused=tx.marks.value(PAUSED) is not None,
            stopped=conversation.stopped,
            last_sent=last_sent,
        )

    def carry_out(self, decision: Decision, kind: Kind = Kind.REPLY, source: str | None = None) -> None:
        conversation = self.conversation
        had_slot = bool(self.state.draft and self.state.draft.slot)
        conversation.state = decision.state
        if not decision.state.choices:
            conversation.buttons = ()
        for record in decision.records:
            self.trace(record, decision.thread)
        if decision.withdraws and (operation := self.tx.operations.of(conversation.id)):
            self.close_operation(operation)
        if decision.stopped is not None:
            self._consent(decision.stopped)
        if decision.handoff:
            self._hand_over(decision.handoff, decision.thread)
        for notice in decision.notices:
            self._notify(notice)
        self._reply(decision, kind, source)
        self._hold(decision, had_slot)
        self.tx.conversations.save(conversation)
        if decision.request:
            self._record_intention(decision.request)

    def trace(self, record: Record, thread: str = "") -> None:
        trace(self.tx, self.now, record, self.conversation.id, thread)

    def send(self, kind: Kind, message: Outgoing, **fields: Any) -> None:
        conversation = self.conversation
        post(
            self.office, self.tx, conversation.channel, kind, message, conversation=conversation.id, **fields
        )

    def card(self, text: str, buttons: list[Button], media: Media | None = None, **fields: Any) -> None:
        """A message that reception can reply to. It stands alone, in case she has deleted the first card."""
        reply_to = None if fields.get("topic") else self.tx.outbox.card_ref(self.conversation.id)
        language = self.office.clinic.identity.language
        message = Outgoing(RECEPTION, text, tuple(buttons), media=media, language=language, reply_to=reply_to)
        fields = {
            "priority": URGENT if self.ticket and self.ticket.reason is Reason.EMERGENCY else ORDINARY
        } | fields
        post(self.office, self.tx, DESK, Kind.CARD, message, conversation=self.conversation.id, **fields)

    def notice(self, key: str, *buttons: Button, reply_to: str | None = None, **values: object) -> None:
        text = self.office.cards.desk(key, **{"who": self.who, **values})
        tell_reception(self.office, self.tx, text, buttons, about=self.conversation.id, reply_to=reply_to)

    def relay(self, text: str, media: tuple[Media, ...], needs_answer: bool) -> None:
        """Pass the patient's words on to reception."""
        ticket, cards = self.ticket, self.office.cards
        assert ticket
        said = cards.desk(
            "relay", id=ticket.id, who=self.who, reason=cards.reason(ticket.reason), said=cards.quote(text)
        )
        found = cards.section("namesakes", map(cards.entry, self._namesakes(ticket.reason, [text])))
        first, *others = (() if cards.discreet else media) or (None,)
        self.card("\n".join([said, *found]), [cards.action("close", ticket.id)], first)
        for file in others:
            self.card(self.who, [], file)
        self._touch(ticket, needs_answer)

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
        self.tx.after_commit.append(lambda: self.office.wake_inbox(lane))

    def _consent(self, stopped: bool) -> None:
        for each in (*self.twins, self.conversation):
            each.stopped, each.reachable = stopped, not stopped
            self.tx.conversations.save(each)

    def _reply(self, decision: Decision, kind: Kind, source: str | None) -> None:
        if not decision.replies:
            return
        wording, state = self.wording, decision.state
        choices = state.choices if decision.asks else ()
        text, listed = wording.message(decision.replies, choices)
        buttons = tuple(map(wording.button, choices))
        if decision.asks:
            self.conversation.buttons = buttons
        message = Outgoing(self.conversation.address, text, buttons, listed, language=state.language)
        if kind is Kind.REMINDER:
            due = choices[0].appointment.due if choices[0].appointment else self.now
            values = {
                "clinic": self.office.clinic.identity.name,
                "day": wording.day(due),
                "time": wording.time(due),
            }
            message = replace(message, template=Template("reminder", values), valid_for=3600)
        elif decision.asks:
            offer = _OFFER_SECONDS if state.awaiting is Awaiting.CHOICE else None
            message = replace(message, ask_phone=state.awaiting is Awaiting.PHONE, valid_for=offer)
        self.send(kind, message, topic=decision.replies[-1].key, source=source)
        self.tx.conversations.add_line(self.conversation.id, self.now, Line("assistant", text))

    def _hold(self, decision: Decision, had_slot: bool) -> None:
        draft = decision.request.draft if decision.request else decision.state.draft
        if decision.hold and draft and draft.slot:
            for twin in self.twins:
                self.tx.holds.release(twin.id)
            until = draft.slot.arrival if decision.request else self.now + HOLD
            self.tx.holds.place(self.conversation.id, decision.hold, draft.treatments, self.now, until)
        elif had_slot and not (draft and draft.slot):
            self.tx.holds.release(self.conversation.id)

    def _record_intention(self, request: Request) -> None:
        draft = request.draft
        reference = (draft.appointment and draft.appointment.reference) or self._new_reference()
        operation = Operation(
            self.conversation.id, request, reference, Stage.WAITING, time.time(), self.now + SHEET_PATIENCE
        )
        if not self.office.clinic.reception.approve_changes:
            self.tx.operations.add(operation)
            self.tx.after_commit.append(self.office.wake_scribe)
            return
        times = [draft.slot.arrival] if draft.slot else []
        times += [draft.appointment.due] if draft.appointment else []
        deadline = min(self.now + _APPROVAL_PATIENCE, *times)
        operation = self.tx.operations.add(
            replace(operation, stage=Stage.APPROVAL, told=Told.NOTED, deadline=deadline)
        )
        cards = self.office.cards
        buttons = (cards.action("approve", operation.id), cards.action("refuse", operation.id))
        self.notice(
            "approval", *buttons, who=cards.who(self.conversation, draft.name), request=cards.request(draft)
        )
        self.carry_out(events.delayed(self.state, "approval", self.facts()))

    def _new_reference(self) -> str:
        while True:
            reference = "".join(secrets.choice(label.ALPHABET) for _ in range(label.REFERENCE_LENGTH))
            if not self.tx.bookings.get(reference) and not self.office.schedule.entries_marked(reference):
                return reference

    def _hand_over(self, handoff: Handoff, thread: str) -> None:
        ticket = self.open_ticket(handoff.reason)
        if ticket.reason not in CLINICAL or handoff.reason is Reason.EMERGENCY:
            ticket.reason = handoff.reason
        ticket.draft, ticket.slots = handoff.draft, handoff.slots
        ticket.answered = False
        self._touch(ticket, needs_answer=True)
        self.trace(Record("handoff", handoff.reason, {"id": ticket.id, "reason": handoff.reason}), thread)
        self.tx.after_commit.append(self.office.metrics.handoffs.labels(handoff.reason).inc)
        lines = self.tx.conversations.last_lines(self.conversation.id, _LINES_ON_CARD)
        found = self._namesakes(handoff.reason, [line.text for line in lines if line.who == "patient"])
        who = f"{self.who} · {self.conversation.channel}"
        others = [
            each
            for each in found
            if not any((each.room, each.end) == (own.room, own.end) for own in handoff.upcoming)
        ]
        self.card(*self.office.cards.card(ticket.id, who, handoff, others, lines), topic="card")

    def _namesakes(self, reason: Reason, said: list[str]) -> list[Appointment]:
        if reason not in (Reason.NOT_FOUND, Reason.NOT_OWNER, Reason.OTHER_PERSON):
            return []
        return namesakes([self.state.name, *said], self.office.schedule, self.now)

    def _touch(self, ticket: Ticket, needs_answer: bool) -> None:
        ticket.conversation, ticket.active_at = self.conversation.id, self.now
        if needs_answer and not ticket.waiting_since:
            ticket.waiting_since = self.now
            ticket.nudge_at = self.now + timedelta(minutes=self.office.clinic.reception.nudge_minutes)
        self.tx.handoffs.save(ticket)

    def _notify(self, notice: Phrase) -> None:
        cards, values = self.office.cards, dict[str, Any](notice.values)
        if notice.key == "late":
            lines = [*map(cards.entry, values["appointments"]), f"« {cards.quote(values['said'], 600)} »"]
            self.card(cards.desk("late", who=self.who, lines="\n".join(lines)), [], topic="late")
        else:
            text = cards.desk(notice.key, who=cards.who(self.conversation, values["draft"].name), **values)
            tell_reception(self.office, self.tx, text, about=self.conversation.id, priority=ROUTINE)
