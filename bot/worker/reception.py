"""Reception's replies, buttons and commands. Each is handled in one transaction."""

from adapters.store.ledger import Stage
from adapters.store.outbox import Kind
from bot.wording.cards import entry_key, slot_key
from bot.worker import overview, refill
from bot.worker.chat import PAUSED, Chat
from bot.worker.desk.absences import AbsenceDesk
from bot.worker.desk.answers import AnswerDesk, offer_to_save
from bot.worker.desk.asking import Asking, as_id
from bot.worker.desk.edits import EditDesk
from bot.worker.effects import SHEET_PATIENCE, apply
from bot.worker.outcomes import give_up
from bot.worker.tracing import trace
from domain.appointments import can_be_linked, typed_appointment
from domain.copying import replace
from domain.dialogue.commands import Allow, HandBack, HandOver, LinkEntry, StepAside
from domain.dialogue.events import Record
from domain.dialogue.requests import Book, Move, Request
from domain.handoff import Reason
from domain.intent import Line
from domain.messages import Outgoing
from domain.phone import parse_phone
from domain.planning import rules


class Desk(Asking):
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

    def _addressee(self) -> Chat | None:
        """Only a reply to a patient's card or relayed message reaches that patient."""
        message, tx = self._message, self._tx
        if message.handoff is not None:
            return self._chat_of(str(message.handoff), still_open=False)
        card = tx.outbox.card(message.reply_to) if message.reply_to else None
        return Chat.of(self._runtime, tx, card.conversation) if card and card.conversation else None

    def _chat_of(self, number: str, still_open: bool = True) -> Chat | None:
        handoff = self._tx.handoffs.get(as_id(number))
        if not handoff or (still_open and handoff.closed_at):
            return None
        return Chat.of(self._runtime, self._tx, handoff.conversation)

    def _relay(self, chat: Chat) -> None:
        message = self._message
        if chat.handoff and chat.handoff.conversation != chat.conversation.id:
            chat = Chat.of(self._runtime, self._tx, chat.handoff.conversation)  # where they last wrote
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
        offer_to_save(chat, "" if message.media else message.text)

    def _take(self, chat: Chat, answered: bool = False) -> None:
        if not chat.handoff:
            handoff = chat.open_handoff(Reason.TAKEN_OVER)
            chat.trace(Record("handoff", handoff.reason, {"id": handoff.id, "reason": handoff.reason}))
            cards = self._runtime.cards
            chat.card(
                cards.desk("done.yours", id=handoff.id, who=chat.who), [cards.action("close", handoff.id)]
            )
        handoff = chat.open_handoff(Reason.TAKEN_OVER)
        if handoff.taken_by is None and not handoff.takes_requests and chat.dialogue.request:
            self.answer("done.interrupts", id=handoff.id)
        handoff.take(self._author, chat.now, answered)
        self._tx.handoffs.save(handoff)
        operation, unwritten = self._tx.operations.of(chat.conversation.id), None
        if (
            operation
            and operation.stage == Stage.WAITING
            and handoff.takes_requests
            and not operation.agreement.begun
        ):
            chat.close_operation(operation)
            chat.notice("not_written", request=(unwritten := operation.agreement.whole))
        apply(chat, StepAside(unwritten))

    def _close(self, chat: Chat | None) -> None:
        if not chat or not chat.handoff:
            self.answer("done.stale" if chat else "done.which")
            return
        self.answer("done.closed", id=chat.handoff.id)
        self._hand_back(chat)

    def _close_numbered(self, argument: str) -> None:
        """A number that is wrong, or not that of the card replied to, closes nothing."""
        number, replied = argument.lstrip("#nNo°. "), self._addressee()
        chat = self._chat_of(number, still_open=False)
        if not chat or (replied and replied.handoff != chat.handoff):
            self.answer("done.which")
        elif not self._chat_of(number):
            self.answer("done.stale")  # the same patient may have a later card
        else:
            self._close(chat)

    def _hand_back(self, chat: Chat, request: Request | None = None) -> None:
        was_silent = chat.facts().with_reception
        chat.close_handoff("reception", self._author)
        if was_silent and chat.conversation.reachable:
            apply(chat, HandBack(request), Kind.ASIDE)

    def _command(self, command: str, argument: str) -> None:
        runtime, tx = self._runtime, self._tx
        match command:
            case "close":
                self._close_numbered(argument) if argument else self._close(self._addressee())
            case "absent":
                AbsenceDesk(runtime, tx, self._message).command(argument)
            case "take":
                self._take_over(argument)
            case "pause" | "resume":
                if tx.marks.set(PAUSED) if command == "pause" else tx.marks.clear(PAUSED):
                    trace(tx, runtime.now(), Record(f"{command}d", "reception", {"by": self._author}))
                for handoff in tx.handoffs.open() if command == "resume" else ():
                    if handoff.ends_on_resume:
                        self._hand_back(Chat.of(runtime, tx, handoff.conversation), handoff.request)
                self.answer(f"done.{command}d", count=len(tx.handoffs.open()))
            case "answers":
                AnswerDesk(runtime, tx, self._message).command(argument)
            case "open":
                text, buttons = overview.waiting(runtime, tx)
                self._say(text, *buttons)
            case "waiting":
                self._say(refill.listed(runtime, tx))
            case "today":
                self._say(overview.today(runtime, tx))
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
        apply(chat, HandOver(Reason.TAKEN_OVER))
        self._take(chat, answered=True)

    def _tap(self, action: str, key: str = "", slot: str = "", *_: str) -> None:
        if action in ("approve", "refuse"):
            self._judge(key, approved=action == "approve")
        elif part := next(
            (each for each in (AbsenceDesk, AnswerDesk, EditDesk) if action in each.ACTIONS), None
        ):
            part(self._runtime, self._tx, self._message).tap(action, key, slot)
        elif not (chat := self._chat_of(key)) or not chat.handoff:
            self.answer("done.stale")
        elif action == "take":
            self._take(chat)
            self.answer("done.taken", id=chat.handoff.id)
        elif action == "close":
            self._close(chat)
        elif action == "link":
            self._link(chat, slot)
        elif action in ("allow", "offer"):
            self._allow(chat, slot if action == "offer" else None)

    def _allow(self, chat: Chat, offered: str | None) -> None:
        handoff, facts = chat.handoff, chat.facts()
        assert handoff
        request = handoff.request
        offer = next((each for each in handoff.placements if slot_key(each.slot) == offered), None)
        if not request or (offered is not None and not offer) or not chat.conversation.reachable:
            self.answer("done.stale")
        elif facts.pending:
            self.answer("done.pending", id=handoff.id)
        elif (offer and isinstance(request, Book | Move)) and (
            rules.check_known(facts.table, request.treatments) or facts.search(request).recheck(offer)
        ):
            self.answer("done.slot_gone", id=handoff.id)
        else:
            self.answer("done.offered" if offer else "done.allowed", id=handoff.id)
            chat.trace(Record("allowed", handoff.reason, {"by": self._author, "slot": offer}, request.id))
            if not (offer and request.course):  # one session does not settle a course
                chat.close_handoff("reception", self._author)
            apply(chat, Allow(request, offer))

    def _link(self, chat: Chat, key: str) -> None:
        handoff, schedule = chat.handoff, self._runtime.schedule
        assert handoff
        coming = (
            each for day in schedule.days if day >= chat.now.date() for each in schedule.entries_on(day)
        )
        entry, request = next((each for each in coming if entry_key(each) == key), None), handoff.request
        if not (entry and chat.contact.phone and can_be_linked(entry, self._runtime.clinic.identity.country)):
            self.answer("done.stale")
            return
        self.answer("done.linked", id=handoff.id)
        chat.trace(
            Record("linked", "reception", {"by": self._author, "room": entry.room, "start": entry.start})
        )
        chat.close_handoff("reception", self._author)
        apply(chat, LinkEntry(request, typed_appointment(entry, schedule)))

    def _judge(self, key: str, approved: bool) -> None:
        operation = self._tx.operations.get(as_id(key))
        if not operation or operation.stage != Stage.APPROVAL:
            self.answer("done.stale")
            return
        chat = Chat.of(self._runtime, self._tx, operation.conversation)
        verdict, thread = "approved" if approved else "not_approved", operation.agreement.request.id
        chat.trace(Record(verdict, "approve_changes", {"by": self._author}, thread))
        if not approved:
            give_up(chat, operation, Reason.NOT_APPROVED)
            return
        deadline = chat.now + SHEET_PATIENCE
        self._tx.operations.save(
            replace(operation, stage=Stage.WAITING, approver=self._author, deadline=deadline)
        )
        self._tx.after_commit.append(self._runtime.wake_sheet_writer)
        self.answer("done.approved")
