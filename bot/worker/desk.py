"""Reception's replies, buttons and commands. Each is handled in one transaction."""

from dataclasses import replace

from adapters.store.ledger import Stage
from adapters.store.outbox import Kind
from adapters.store.store import Transaction
from bot.wording.cards import slot_key
from bot.worker import overview
from bot.worker.case import PAUSED, Case
from bot.worker.effects import SHEET_PATIENCE, carry_out
from bot.worker.office import Office
from bot.worker.outcomes import give_up
from bot.worker.posting import tell_reception
from bot.worker.tracing import trace
from domain import policy
from domain.conversation import events
from domain.conversation.decision import Record
from domain.conversation.state import Draft
from domain.handoff import CLINICAL, Reason
from domain.intent import Line
from domain.ledger import Standing
from domain.messages import DeskMessage, Outgoing
from domain.phone import parse_phone


class Desk:
    def __init__(self, office: Office, tx: Transaction, message: DeskMessage) -> None:
        self._office, self._tx, self._message = office, tx, message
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
        elif case := self._addressee():
            self._relay(case)
        elif message.reply_to or message.handoff is not None:
            self.answer("done.no_such_card")

    def answer(self, key: str, **values: object) -> None:
        self._say(self._office.cards.desk(key, author=self._author, **values))

    def _say(self, text: str) -> None:
        tell_reception(self._office, self._tx, text, reply_to=self._message.ref)

    def _addressee(self) -> Case | None:
        """Only a reply to a patient's card or relayed message reaches that patient."""
        message, tx = self._message, self._tx
        if message.handoff is not None:
            return self._case_of(str(message.handoff), still_open=False)
        card = tx.outbox.card(message.reply_to) if message.reply_to else None
        return Case.of(self._office, tx, card.conversation) if card and card.conversation else None

    def _case_of(self, number: str, still_open: bool = True) -> Case | None:
        ticket = self._tx.handoffs.get(int(number)) if _is_id(number) else None
        if not ticket or (still_open and ticket.closed_at):
            return None
        return Case.of(self._office, self._tx, ticket.conversation)

    def _relay(self, case: Case) -> None:
        message = self._message
        if case.ticket and case.ticket.conversation != case.conversation.id:
            case = Case.of(self._office, self._tx, case.ticket.conversation)  # where they last wrote
        conversation, wording = case.conversation, case.wording
        if not message.text.strip() and not message.media:
            return
        if not conversation.reachable:
            case.notice(
                "delivery.failed", cause=self._office.cards.desk("delivery.unreachable"), reply_to=message.ref
            )
            return
        self._take(case, answered=True)
        text = wording.say("relayed", text=message.text) if message.text else wording.say("relayed_file")
        for media in message.media or (None,):
            outgoing = Outgoing(conversation.address, text, media=media, language=wording.language)
            case.send(Kind.RELAY, outgoing, source=message.ref)
        self._tx.conversations.add_line(conversation.id, case.now, Line("reception", message.text))
        case.trace(Record("relayed", "reply_to_card", {"by": self._author, "text": message.text}))

    def _take(self, case: Case, answered: bool = False) -> None:
        if not case.ticket:
            ticket = case.open_ticket(Reason.TAKEN_OVER)
            case.trace(Record("handoff", ticket.reason, {"id": ticket.id, "reason": ticket.reason}))
            cards = self._office.cards
            case.card(
                cards.desk("done.yours", id=ticket.id, who=case.who), [cards.action("close", ticket.id)]
            )
        ticket = case.open_ticket(Reason.TAKEN_OVER)
        if ticket.taken_by is None and ticket.reason is Reason.QUESTION and case.state.draft:
            self.answer("done.interrupts", id=ticket.id)
        ticket.taken_by, ticket.active_at = self._author, case.now
        if answered:
            ticket.answered, ticket.waiting_since, ticket.nudge_at = True, None, None
        self._tx.handoffs.save(ticket)
        carry_out(case, events.taken(case.state, case.facts()))
        operation = self._tx.operations.of(case.conversation.id)
        if operation and operation.stage == Stage.WAITING and ticket.reason is not Reason.QUESTION:
            # She may be about to book it herself.
            case.close_operation(operation)
            carry_out(case, events.not_to_be_written(case.state, operation.request.draft, case.facts()))
            case.notice("not_written", request=self._office.cards.request(operation.request.draft))

    def _close(self, case: Case | None) -> None:
        if not case or not case.ticket:
            self.answer("done.stale" if case else "done.which")
            return
        self.answer("done.closed", id=case.ticket.id)
        self._hand_back(case, case.state.draft)

    def _hand_back(self, case: Case, draft: Draft | None) -> None:
        was_silent = case.facts().with_reception
        case.close_ticket("reception", self._author)
        if was_silent and case.conversation.reachable:
            carry_out(case, events.handed_back(replace(case.state, draft=draft), case.facts()), Kind.ASIDE)

    def _command(self, command: str, argument: str) -> None:
        office, tx = self._office, self._tx
        match command:
            case "close":
                self._close(self._case_of(argument.lstrip("#n°"), still_open=False) or self._addressee())
            case "take":
                self._take_over(argument)
            case "pause" | "resume":
                if tx.marks.set(PAUSED) if command == "pause" else tx.marks.clear(PAUSED):
                    trace(tx, office.now(), Record(f"{command}d", "reception", {"by": self._author}))
                for ticket in tx.handoffs.open() if command == "resume" else ():
                    if ticket.reason is Reason.PAUSED and ticket.taken_by is None:
                        self._hand_back(Case.of(office, tx, ticket.conversation), ticket.draft)
                self.answer(f"done.{command}d", count=len(tx.handoffs.open()))
            case "open":
                self._say(overview.waiting(office, tx))
            case "today":
                self._say(overview.today(office))
            case _:
                self.answer("help")

    def _take_over(self, argument: str) -> None:
        phone = parse_phone(argument, self._office.clinic.identity.country)
        found = [each.id for each in self._tx.conversations.of_phone(phone)] if phone else []
        found = found or (self._tx.privacy.conversations_of(phone)[::-1] if phone else [])
        case = Case.of(self._office, self._tx, found[0]) if found else None if argument else self._addressee()
        if not case:
            self.answer("done.no_such_phone")
            return
        carry_out(case, events.handed_over(case.state, Reason.TAKEN_OVER, case.facts()))
        self._take(case, answered=True)

    def _tap(self, action: str, key: str = "", slot: str = "", *_: str) -> None:
        if action in ("approve", "refuse"):
            self._judge(key, approved=action == "approve")
        elif action == "tell":
            self._tell(key)
        elif not (case := self._case_of(key)) or not case.ticket:
            self.answer("done.stale")
        elif action == "take":
            self._take(case)
            self.answer("done.taken", id=case.ticket.id)
        elif action == "close":
            self._close(case)
        elif action in ("allow", "offer"):
            self._allow(case, slot if action == "offer" else None)

    def _allow(self, case: Case, offered: str | None) -> None:
        ticket, facts = case.ticket, case.facts()
        assert ticket
        draft = ticket.draft
        slot = next((slot for slot in ticket.slots if slot_key(slot) == offered), None)
        if not draft or (offered is not None and not slot) or not case.conversation.reachable:
            self.answer("done.stale")
        elif facts.pending:
            self.answer("done.pending", id=ticket.id)
        elif slot and (
            policy.check_known(facts.table, draft.treatments) or facts.search(draft).refusal(slot)
        ):
            self.answer("done.slot_gone", id=ticket.id)
        else:
            self.answer("done.offered" if slot else "done.allowed", id=ticket.id)
            case.trace(Record("allowed", ticket.reason, {"by": self._author, "slot": slot}), draft.id)
            case.close_ticket("reception", self._author)
            carry_out(case, events.allowed(case.state, draft, slot, case.facts()))

    def _judge(self, key: str, approved: bool) -> None:
        operation = self._tx.operations.get(int(key)) if _is_id(key) else None
        if not operation or operation.stage != Stage.APPROVAL:
            self.answer("done.stale")
            return
        case = Case.of(self._office, self._tx, operation.conversation)
        record = Record("approved" if approved else "not_approved", "approve_changes", {"by": self._author})
        case.trace(record, operation.request.draft.id)
        if not approved:
            give_up(case, operation, Reason.NOT_APPROVED)
            return
        deadline = case.now + SHEET_PATIENCE
        self._tx.operations.save(
            replace(operation, stage=Stage.WAITING, approver=self._author, deadline=deadline)
        )
        self._tx.after_commit.append(self._office.wake_scribe)
        self.answer("done.approved")

    def _tell(self, reference: str) -> None:
        booking = self._tx.bookings.get(reference)
        case = Case.of(self._office, self._tx, booking.conversation) if booking else None
        if not booking or not case or booking.standing is Standing.CANCELLED or case.facts().pending:
            self.answer("done.stale")
        elif not case.conversation.reachable:
            case.notice("delivery.failed", cause=self._office.cards.desk("delivery.unreachable"))
        elif not self._tx.marks.set(
            f"told:{reference}", f"{booking.active} {booking.cell}", booking.conversation
        ):
            self.answer("done.stale")
        else:
            self.answer("done.told")
            case.trace(Record("told", "reception", {"by": self._author, "reference": reference}))
            if case.ticket and not case.ticket.waiting_since and case.ticket.reason not in CLINICAL:
                case.close_ticket("reception", self._author)
            carry_out(case, events.told_of_edit(case.state, booking, case.facts()))


def _is_id(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10
