"""A patient's turn: take what is waiting, have it read, decide, and commit."""

import asyncio
import time
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

import structlog

from adapters.readers.combined import Reading
from adapters.store.conversations import Conversation
from adapters.store.inbox import Item
from adapters.store.ledger import Told
from adapters.store.store import Transaction
from bot.worker.chat import Chat
from bot.worker.effects import apply, store
from bot.worker.flood import Flood
from bot.worker.identity import identify
from bot.worker.intake import Intake, as_tapped, together
from bot.worker.refill import refill
from bot.worker.runtime import Runtime
from bot.worker.to_reception import relay
from domain.copying import replace
from domain.dialogue import responder
from domain.dialogue.commands import HandOver
from domain.dialogue.events import Decision, HandedOver, Record, Relayed, Released, Said
from domain.dialogue.facts import Heard
from domain.dialogue.handle import handle
from domain.dialogue.interpret import interpret
from domain.dialogue.state import Ask, Dialogue
from domain.handoff import Reason
from domain.intent import Act, Awaiting, Context, Line
from domain.messages import PatientMessage, Reachability
from domain.planning.resources import Resources

log = structlog.get_logger()

MOST_ATTEMPTS = 5
_TURNS_OF_CONTEXT = 4
_LINES_SEEN = 40  # when looking for a responder
_CLOCK_SKEW_SECONDS = 30  # a message's age is on the service's clock, so a small one means nothing


@dataclass
class Waiting:
    items: list[Item]
    message: PatientMessage  # all of them as one
    context: Context
    more: bool  # may be left in the lane; whatever comes later wakes it again


class PatientTurns:
    def __init__(self, runtime: Runtime, intake: Intake) -> None:
        self._runtime, self._intake = runtime, intake
        self._flood = Flood(runtime.clinic.limits.messages_per_minute)

    async def work(self, lane: str, first: Waiting | None) -> None:
        runtime, more = self._runtime, True
        while more:
            if runtime.paced and (wait := self._flood.wait(lane)):
                await asyncio.sleep(wait)
            waiting, first = first or await runtime.commit(lambda tx: self._take(tx, lane)), None
            if not waiting:
                return
            self._flood.count(lane)
            # Outside any transaction: reception may take over meanwhile, and the decision below will see it.
            heard, reading = await self._intake.hear(waiting.message, waiting.context)
            await runtime.commit(partial(self._decide, waiting, heard, reading))
            more = waiting.more
            elapsed = time.time() - waiting.items[0].received
            runtime.metrics.turn_seconds.observe(elapsed)
            if runtime.live:
                log.info("turn", item=waiting.items[0].id, reader=reading.reader, ms=round(elapsed * 1000))

    def take_lone(self, tx: Transaction, lane: str) -> Waiting | None:
        """A new message that is alone in its lane. Taking it only counts an attempt, so it needs no lease."""
        items = tx.inbox.waiting(lane)
        if len(items) != 1 or items[0].attempts or (self._runtime.paced and self._flood.wait(lane)):
            return None
        return (
            self._prepare(tx, items, items[0].event) if isinstance(items[0].event, PatientMessage) else None
        )

    def _take(self, tx: Transaction, lane: str) -> Waiting | None:
        while items := tx.inbox.waiting(lane):
            first = items[0].event
            if isinstance(first, Reachability):
                if conversation := tx.conversations.at(first.channel, [first.address]):
                    conversation.reachable = first.reachable
                    tx.conversations.save(conversation)
            elif isinstance(first, PatientMessage) and items[0].attempts < MOST_ATTEMPTS:
                return self._prepare(tx, items, first)
            elif isinstance(first, PatientMessage):
                self._park(tx, first)
            tx.inbox.finish(items[:1])
        return None

    def _prepare(self, tx: Transaction, items: list[Item], message: PatientMessage) -> Waiting | None:
        runtime = self._runtime
        known = tx.conversations.at(message.channel, (message.address, *message.aliases))
        operation = tx.operations.of(known.id) if known else None
        if operation and operation.told == Told.NOTHING:
            return None
        # Committed before the turn, so that a message that kills the process is counted too.
        tx.inbox.count_attempt(items[0])
        several = len(items) > 1
        # One that has crashed before is tried alone, so that it cannot take others with it.
        items = (not items[0].attempts and together(items)) or items[:1]
        message = replace(
            message,
            text="\n".join(item.event.text for item in items if isinstance(item.event, PatientMessage)),
        )
        dialogue = known.state if known else self._first_dialogue(message)
        relaying = dialogue.only_relays(tx.handoffs.open_for(known.id) if known else None)
        terms = dialogue.question.terms if dialogue.question and not relaying else None
        context = Context(
            runtime.now(),
            runtime.schedule.table,
            Awaiting.RECEPTION if relaying else Awaiting.CONFIRMATION if terms else dialogue.awaiting,
            dialogue.language,
            runtime.clinic.identity.country,
            tx.conversations.last_lines(known.id, _TURNS_OF_CONTEXT) if known else (),
            practitioners=Resources.of(runtime.schedule).practitioners,
            answers=(*runtime.clinic.answers, *(each.answer for each in tx.answers.approved())),
            shows_plan=bool(dialogue.request and dialogue.request.course and dialogue.request.lines),
            asks_sessions=dialogue.asked is Ask.SESSIONS,
            asks_which=dialogue.asked is Ask.READING,
            just_booked=bool(dialogue.in_view(runtime.now())),
            read_back=Act(terms.about.goal) if terms else None,
        )
        return Waiting(items, as_tapped(message, known, relaying), context, several)

    def _decide(self, waiting: Waiting, heard: Heard, reading: Reading, tx: Transaction) -> None:
        message, first = waiting.message, waiting.items[0]
        if not tx.inbox.finish(waiting.items):
            return
        chat, proved = self._open(tx, message, heard.text)
        written = first.received - (message.age if message.age > _CLOCK_SKEW_SECONDS else 0)
        answers = tx.outbox.last_question(chat.conversation.id, before=written)
        typed = isinstance(first.event, PatientMessage) and first.event.choice != heard.choice
        proved = proved and not heard.text and not heard.command
        heard, facts = replace(heard, typed=typed, proved_phone=proved, answers=answers), chat.facts()
        decision = handle(chat.dialogue, interpret(heard, chat.dialogue, facts), facts)
        if _is_empty_round(chat, heard, decision):
            decision = responder.silenced(decision, heard, chat.dialogue, facts)
        read = {
            "text": heard.text,
            "intent": reading.intent,
            "reader": reading.reader,
            "fallback": reading.fallback,
            "heard": reading.heard,
        }
        chat.trace(Record("message", "button" if heard.choice else "read", read, decision.thread))
        store(chat, decision)
        for event in decision.events:
            if isinstance(event, Released):
                refill(self._runtime, tx)
            if isinstance(event, Relayed) or (isinstance(event, HandedOver) and message.media):
                relay(chat, heard.text, message.media, not isinstance(event, Relayed) or event.needs_answer)

    def _park(self, tx: Transaction, message: PatientMessage) -> None:
        log.error("message_parked", attempts=MOST_ATTEMPTS)
        chat, _ = self._open(tx, message, message.text)
        chat.trace(Record("parked", "keeps_crashing", {"text": message.text}))
        # The agenda may be what crashes, so nothing is built on it.
        chat.conversation.state = replace(chat.dialogue, agenda=())
        apply(chat, HandOver(Reason.FAILURE))

    def _open(self, tx: Transaction, message: PatientMessage, text: str) -> tuple[Chat, bool]:
        """The sender's conversation, with the message noted. Also whether it proves a new number."""
        runtime, known_as = self._runtime, (message.address, *message.aliases)
        conversation = tx.conversations.at(message.channel, known_as)
        if not conversation or message.aliases:
            new = Conversation(message.channel, message.address, self._first_dialogue(message))
            conversation = conversation or tx.conversations.add(new)
            tx.conversations.link(conversation, known_as)
        proved = identify(tx, conversation, message.phone, runtime.now())
        conversation.address, conversation.reachable = message.address, True
        sent_at = runtime.now() - timedelta(seconds=message.age)
        conversation.heard_at = max(sent_at, conversation.heard_at or sent_at)
        chat = Chat(runtime, tx, conversation)
        if runtime.channels[message.channel].traits.window:
            for letter in tx.outbox.held(conversation.id):
                tx.outbox.requeue(letter)
        tx.conversations.add_line(conversation.id, chat.now, Line("patient", text or _command(message)))
        return chat, proved

    def _first_dialogue(self, message: PatientMessage) -> Dialogue:
        device = (message.language or "")[:2]
        return Dialogue(
            "en" if device == "en" else "fr" if device == "fr" else self._runtime.clinic.identity.language
        )


def _is_empty_round(chat: Chat, heard: Heard, decision: Decision) -> bool:
    said = next((event for event in decision.events if isinstance(event, Said)), None)
    if not said or not chat.dialogue.heard_at or heard.choice:
        return False
    recent = chat.tx.conversations.last_lines(chat.conversation.id, _LINES_SEEN, chat.now - responder.RECENT)
    reply, _ = chat.wording.message(said.phrases, said.question.options if said.question else ())
    return responder.is_empty_round(heard, reply, recent)


def _command(message: PatientMessage) -> str:
    return f"/{message.command}" if message.command else ""
