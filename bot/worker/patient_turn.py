"""A patient's turn: take what is waiting, have it read, decide, and commit."""

import asyncio
import time
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

import structlog

from adapters.readers.combined import Reading
from adapters.store.conversations import Conversation
from adapters.store.inbox import Item
from adapters.store.ledger import Told
from adapters.store.store import Transaction
from bot.worker.chat import Chat
from bot.worker.effects import carry_out
from bot.worker.flood import Flood
from bot.worker.intake import Intake, as_tapped, together
from bot.worker.referral import relay
from bot.worker.runtime import Runtime
from domain.conversation import events
from domain.conversation.decide import decide
from domain.conversation.decision import Record
from domain.conversation.facts import Heard
from domain.conversation.state import State
from domain.handoff import Reason, silences_assistant
from domain.intent import Act, Awaiting, Context, Courtesy, Line
from domain.messages import PatientMessage, Reachability

log = structlog.get_logger()

MOST_ATTEMPTS = 5
_TURNS_OF_CONTEXT = 4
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

    async def work(self, lane: str) -> None:
        runtime, more = self._runtime, True
        while more:
            if runtime.paced and (wait := self._flood.wait(lane)):
                await asyncio.sleep(wait)
            waiting = await runtime.commit(lambda tx: self._take(tx, lane))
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
        state = known.state if known else self._first_state(message)
        ticket = known and tx.handoffs.open_for(known.id)
        relaying = ticket and silences_assistant(ticket.reason, taken=ticket.taken_by is not None)
        history = tx.conversations.last_lines(known.id, _TURNS_OF_CONTEXT) if known else ()
        awaiting = Awaiting.RECEPTION if relaying else state.awaiting
        country = runtime.clinic.identity.country
        context = Context(runtime.now(), runtime.schedule.table, awaiting, state.language, country, history)
        return Waiting(items, as_tapped(message, known, bool(relaying)), context, several)

    def _decide(self, waiting: Waiting, heard: Heard, reading: Reading, tx: Transaction) -> None:
        message, first = waiting.message, waiting.items[0]
        if not tx.inbox.finish(waiting.items):
            return
        chat, proved = self._open(tx, message, heard.text)
        written = first.received - (message.age if message.age > _CLOCK_SKEW_SECONDS else 0)
        last_sent = tx.outbox.last_sent(chat.conversation.id, before=written)
        typed = isinstance(first.event, PatientMessage) and first.event.choice != heard.choice
        heard = replace(heard, typed=typed, proved_phone=proved and not heard.text and not heard.command)
        decision = decide(chat.state, heard, chat.facts(last_sent))
        read = {
            "text": heard.text,
            "intent": reading.intent,
            "reader": reading.reader,
            "fallback": reading.fallback,
        }
        chat.trace(Record("message", "button" if heard.choice else "read", read), decision.thread)
        carry_out(chat, decision)
        if decision.relays or (decision.handoff and message.media):
            closing = (
                heard.intent.acts <= {Act.CHAT, Act.CONFIRM} and heard.intent.courtesy is Courtesy.THANKS
            )
            relay(chat, heard.text, message.media, needs_answer=not closing)

    def _park(self, tx: Transaction, message: PatientMessage) -> None:
        log.error("message_parked", attempts=MOST_ATTEMPTS)
        chat, _ = self._open(tx, message, message.text)
        chat.trace(Record("parked", "keeps_crashing", {"text": message.text}))
        # The draft may be what crashes, so nothing is built on it.
        carry_out(chat, events.handed_over(replace(chat.state, draft=None), Reason.FAILURE, chat.facts()))

    def _open(self, tx: Transaction, message: PatientMessage, text: str) -> tuple[Chat, bool]:
        """The sender's conversation, with the message noted. Also whether it proves a new number."""
        runtime, known_as = self._runtime, (message.address, *message.aliases)
        conversation = tx.conversations.at(message.channel, known_as)
        if not conversation or message.aliases:
            new = Conversation(message.channel, message.address, self._first_state(message))
            conversation = conversation or tx.conversations.add(new)
            tx.conversations.link(conversation, known_as)
        proved = message.phone is not None and message.phone != conversation.phone
        conversation.phone = message.phone or conversation.phone
        conversation.address, conversation.reachable = message.address, True
        sent_at = runtime.now() - timedelta(seconds=message.age)
        conversation.heard_at = max(sent_at, conversation.heard_at or sent_at)
        chat = Chat(runtime, tx, conversation)
        for booking in tx.bookings.concerning(conversation.id, None, ()) if proved else ():
            if booking.phone == conversation.phone:  # typed then, proved now
                tx.bookings.save(replace(booking, verified=True))
        if proved and chat.twins:
            conversation.stopped = any(twin.stopped for twin in chat.twins)
            conversation.state = replace(chat.state, name=chat.state.name or chat.twins[0].state.name)
        if runtime.channels[message.channel].traits.window:
            for letter in tx.outbox.held(conversation.id):
                tx.outbox.requeue(letter)
        tx.conversations.add_line(conversation.id, chat.now, Line("patient", text or _command(message)))
        return chat, proved

    def _first_state(self, message: PatientMessage) -> State:
        device = (message.language or "")[:2]
        return State(
            "en" if device == "en" else "fr" if device == "fr" else self._runtime.clinic.identity.language
        )


def _command(message: PatientMessage) -> str:
    return f"/{message.command}" if message.command else ""
