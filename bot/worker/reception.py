"""Reception's replies, buttons and commands. Each is handled in one transaction."""

from dataclasses import replace

from adapters.store.ledger import Stage
from adapters.store.outbox import Kind
from adapters.store.store import Transaction
from bot.wording.cards import slot_key
from bot.worker import overview
from bot.worker.chat import PAUSED, Chat
from bot.worker.effects import SHEET_PATIENCE, carry_out
from bot.worker.outcomes import give_up
from bot.worker.posting import tell_reception
from bot.worker.runtime import Runtime
from bot.worker.tracing import trace
from domain.conversation import events
from domain.conversation.decision import Record
from domain.conversation.state import Draft
from domain.handoff import CLINICAL, Reason
from domain.intent import Line
from domain.ledger import Standing
from domain.messages import DeskMessage, Outgoing
from domain.phone import parse_phone
from domain.planning import rules


class Desk:
    def __init__(self, runtime: Runtime, tx: Transaction, message: DeskMessage) -> None:
        self._runtime, self._tx, self._message = runtime, tx, message
        self._author = message.author or "?"

    def handle(self) -> None:
        message = self._message
        if message.choice:
            self._tap(*message.choice.split(":"))
        elif message.edited:
            if self._addressee():
                self.answer("done.edit_ignored")
        elif message.command:
            self._command(message.command, message.text.strip())
        elif chat := self._addressee():
            self._relay(chat)
        elif message.reply_to or message.handoff is not None:
            self.answer("done.no_such_card")

    def answer(self, key: str, **values: object) -> None:
        self._say(self._runtime.cards.desk(key, author=self._author, **values))

    def _say(self, text: str) -> None:
        tell_reception(self._runtime, self._tx, text, reply_to=self._message.ref)

    def _addressee(self) -> Chat | None:
        """Only a reply to a patient's card or relayed message reaches that patient."""
        message, tx = self._message, self._tx
        if message.handoff is not None:
            return self._chat_of(str(message.handoff), still_open=False)
        card = tx.outbox.card(message.reply_to) if message.reply_to else None
        return Chat.of(self._runtime, tx, card.conversation) if card and card.conversation else None

    def _chat_of(self, number: str, still_open: bool = True) -> Chat | None:
        ticket = self._tx.handoffs.get(int(number)) if _is_id(number) else None
        if not ticket or (still_open and ticket.closed_at):
            return None
        return Chat.of(self._runtime, self._tx, ticket.conversation)

    def _relay(self, chat: Chat) -> None:
        message = self._message
        if chat.ticket and chat.ticket.conversation != chat.conversation.id:
            chat = Chat.of(self._runtime, self._tx, chat.ticket.conversation)  # where they last wrote
        conversation, wording = chat.conversation, chat.wording
        if not message.text.strip() and not message.media:
            return
        if not conversation.reachable:
            chat.notice(
                "delivery.failed",
                cause=self._runtime.cards.desk("delivery.unreachable"),
                reply_to=message.ref,
            )
            return
        self._take(chat, answered=True)
        text = wording.say("relayed", text=message.text) if message.text else wording.say("relayed_file")
        for media in message.media or (None,):
            outgoing = Outgoing(conversation.address, text, media=media, language=wording.language)
            chat.send(Kind.RELAY, outgoing, source=message.ref)
        self._tx.conversations.add_line(conversation.id, chat.now, Line("reception", message.text))
        chat.trace(Record("relayed", "reply_to_card", {"by": self._author, "text": message.text}))

    def _take(self, chat: Chat, answered: bool = False) -> None:
        if not chat.ticket:
            ticket = chat.open_ticket(Reason.TAKEN_OVER)
            chat.trace(Record("handoff", ticket.reason, {"id": ticket.id, "reason": ticket.reason}))
            cards = self._runtime.cards
            chat.card(
                cards.desk("done.yours", id=ticket.id, who=chat.who), [cards.action("close", ticket.id)]
            )
        ticket = chat.open_ticket(Reason.TAKEN_OVER)
        if ticket.taken_by is None and ticket.reason is Reason.QUESTION and chat.state.draft:
            self.answer("done.interrupts", id=ticket.id)
        ticket.taken_by, ticket.active_at = self._author, chat.now
        if answered:
            ticket.answered, ticket.waiting_since, ticket.nudge_at = True, None, None
        self._tx.handoffs.save(ticket)
        carry_out(chat, events.taken(chat.state, chat.facts()))
        operation = self._tx.operations.of(chat.conversation.id)
        if operation and operation.stage == Stage.WAITING and ticket.reason is not Reason.QUESTION:
            # She may be about to book it herself.
            chat.close_operation(operation)
            carry_out(chat, events.not_to_be_written(chat.state, operation.request.draft, chat.facts()))
            chat.notice("not_written", request=self._runtime.cards.request(operation.request.draft))

    def _close(self, chat: Chat | None) -> None:
        if not chat or not chat.ticket:
            self.answer("done.stale" if chat else "done.which")
            return
        self.answer("done.closed", id=chat.ticket.id)
        self._hand_back(chat, chat.state.draft)

    def _hand_back(self, chat: Chat, draft: Draft | None) -> None:
        was_silent = chat.facts().with_reception
        chat.close_ticket("reception", self._author)
        if was_silent and chat.conversation.reachable:
            carry_out(chat, events.handed_back(replace(chat.state, draft=draft), chat.facts()), Kind.ASIDE)

    def _command(self, command: str, argument: str) -> None:
        runtime, tx = self._runtime, self._tx
        match command:
            case "close":
                self._close(self._chat_of(argument.lstrip("#n°"), still_open=False) or self._addressee())
            case "take":
                self._take_over(argument)
            case "pause" | "resume":
                if tx.marks.set(PAUSED) if command == "pause" else tx.marks.clear(PAUSED):
                    trace(tx, runtime.now(), Record(f"{command}d", "reception", {"by": self._author}))
                for ticket in tx.handoffs.open() if command == "resume" else ():
                    if ticket.reason is Reason.PAUSED and ticket.taken_by is None:
                        self._hand_back(Chat.of(runtime, tx, ticket.conversation), ticket.draft)
                self.answer(f"done.{command}d", count=len(tx.handoffs.open()))
            case "open":
                self._say(overview.waiting(runtime, tx))
            case "today":
                self._say(overview.today(runtime))
            case _:
                self.answer("help")

    def _take_over(self, argument: str) -> None:
        phone = parse_phone(argument, self._runtime.clinic.identity.country)
        found = [each.id for each in self._tx.conversations.of_phone(phone)] if phone else []
        found = found or (self._tx.privacy.conversations_of(phone)[::-1] if phone else [])
        chat = (
            Chat.of(self._runtime, self._tx, found[0]) if found else None if argument else self._addressee()
        )
        if not chat:
            self.answer("done.no_such_phone")
            return
        carry_out(chat, events.handed_over(chat.state, Reason.TAKEN_OVER, chat.facts()))
        self._take(chat, answered=True)

    def _tap(self, action: str, key: str = "", slot: str = "", *_: str) -> None:
        if action in ("approve", "refuse"):
            self._judge(key, approved=action == "approve")
        elif action == "tell":
            self._tell(key)
        elif not (chat := self._chat_of(key)) or not chat.ticket:
            self.answer("done.stale")
        elif action == "take":
            self._take(chat)
            self.answer("done.taken", id=chat.ticket.id)
        elif action == "close":
            self._close(chat)
        elif action in ("allow", "offer"):
            self._allow(chat, slot if action == "offer" else None)

    def _allow(self, chat: Chat, offered: str | None) -> None:
        ticket, facts = chat.ticket, chat.facts()
        assert ticket
        draft = ticket.draft
        slot = next((slot for slot in ticket.slots if slot_key(slot) == offered), None)
        if not draft or (offered is not None and not slot) or not chat.conversation.reachable:
            self.answer("done.stale")
        elif facts.pending:
            self.answer("done.pending", id=ticket.id)
        elif slot and (rules.check_known(facts.table, draft.treatments) or facts.search(draft).refusal(slot)):
            self.answer("done.slot_gone", id=ticket.id)
        else:
            self.answer("done.offered" if slot else "done.allowed", id=ticket.id)
            chat.trace(Record("allowed", ticket.reason, {"by": self._author, "slot": slot}), draft.id)
            chat.close_ticket("reception", self._author)
            carry_out(chat, events.allowed(chat.state, draft, slot, chat.facts()))

    def _judge(self, key: str, approved: bool) -> None:
        operation = self._tx.operations.get(int(key)) if _is_id(key) else None
        if not operation or operation.stage != Stage.APPROVAL:
            self.answer("done.stale")
            return
        chat = Chat.of(self._runtime, self._tx, operation.conversation)
        record = Record("approved" if approved else "not_approved", "approve_changes", {"by": self._author})
        chat.trace(record, operation.request.draft.id)
        if not approved:
            give_up(chat, operation, Reason.NOT_APPROVED)
            return
        deadline = chat.now + SHEET_PATIENCE
        self._tx.operations.save(
            replace(operation, stage=Stage.WAITING, approver=self._author, deadline=deadline)
        )
        self._tx.after_commit.append(self._runtime.wake_sheet_writer)
        self.answer("done.approved")

    def _tell(self, reference: str) -> None:
        booking = self._tx.bookings.get(reference)
        chat = Chat.of(self._runtime, self._tx, booking.conversation) if booking else None
        if not booking or not chat or booking.standing is Standing.CANCELLED or chat.facts().pending:
            self.answer("done.stale")
        elif not chat.conversation.reachable:
            chat.notice("delivery.failed", cause=self._runtime.cards.desk("delivery.unreachable"))
        elif not self._tx.marks.set(
            f"told:{reference}", f"{booking.active} {booking.cell}", booking.conversation
        ):
            self.answer("done.stale")
        else:
            self.answer("done.told")
            chat.trace(Record("told", "reception", {"by": self._author, "reference": reference}))
            if chat.ticket and not chat.ticket.waiting_since and chat.ticket.reason not in CLINICAL:
                chat.close_ticket("reception", self._author)
            carry_out(chat, events.told_of_edit(chat.state, booking, chat.facts()))


def _is_id(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10
