"""What a patient's turn sends to reception: a card, their words, or a notice."""

from datetime import timedelta
from typing import Any

from adapters.store.handoffs import Ticket
from adapters.store.ledger import Operation
from bot.worker.chat import Chat
from bot.worker.posting import ROUTINE, tell_reception
from domain.conversation.decision import Handoff, Phrase, Record
from domain.handoff import CLINICAL, Reason
from domain.messages import Media
from domain.patient import Appointment, namesakes

_LINES_ON_CARD = 6


def hand_over(chat: Chat, handoff: Handoff, thread: str) -> None:
    ticket = chat.open_ticket(handoff.reason)
    if ticket.reason not in CLINICAL or handoff.reason is Reason.EMERGENCY:
        ticket.reason = handoff.reason
    ticket.draft, ticket.slots = handoff.draft, handoff.slots
    ticket.answered = False
    _touch(chat, ticket, needs_answer=True)
    chat.trace(Record("handoff", handoff.reason, {"id": ticket.id, "reason": handoff.reason}), thread)
    chat.tx.after_commit.append(chat.runtime.metrics.handoffs.labels(handoff.reason).inc)
    lines = chat.tx.conversations.last_lines(chat.conversation.id, _LINES_ON_CARD)
    found = _namesakes(chat, handoff.reason, [line.text for line in lines if line.who == "patient"])
    who = f"{chat.who} · {chat.conversation.channel}"
    others = [
        each
        for each in found
        if not any((each.room, each.end) == (own.room, own.end) for own in handoff.upcoming)
    ]
    chat.card(*chat.runtime.cards.card(ticket.id, who, handoff, others, lines), topic="card")


def relay(chat: Chat, text: str, media: tuple[Media, ...], needs_answer: bool) -> None:
    """Pass the patient's words on to reception."""
    ticket, cards = chat.ticket, chat.runtime.cards
    assert ticket
    said = cards.desk(
        "relay", id=ticket.id, who=chat.who, reason=cards.reason(ticket.reason), said=cards.quote(text)
    )
    found = cards.section("namesakes", map(cards.entry, _namesakes(chat, ticket.reason, [text])))
    first, *others = (() if cards.discreet else media) or (None,)
    chat.card("\n".join([said, *found]), [cards.action("close", ticket.id)], first)
    for file in others:
        chat.card(chat.who, [], file)
    _touch(chat, ticket, needs_answer)


def notify(chat: Chat, notice: Phrase) -> None:
    cards, values = chat.runtime.cards, dict[str, Any](notice.values)
    if notice.key == "late":
        lines = [*map(cards.entry, values["appointments"]), f"« {cards.quote(values['said'], 600)} »"]
        chat.card(cards.desk("late", who=chat.who, lines="\n".join(lines)), [], topic="late")
    else:
        text = cards.desk(notice.key, who=cards.who(chat.conversation, values["draft"].name), **values)
        tell_reception(chat.runtime, chat.tx, text, about=chat.conversation.id, priority=ROUTINE)


def ask_approval(chat: Chat, operation: Operation) -> None:
    cards, draft = chat.runtime.cards, operation.request.draft
    buttons = (cards.action("approve", operation.id), cards.action("refuse", operation.id))
    chat.notice(
        "approval", *buttons, who=cards.who(chat.conversation, draft.name), request=cards.request(draft)
    )


def _namesakes(chat: Chat, reason: Reason, said: list[str]) -> list[Appointment]:
    if reason not in (Reason.NOT_FOUND, Reason.NOT_OWNER, Reason.OTHER_PERSON):
        return []
    return namesakes([chat.state.name, *said], chat.runtime.schedule, chat.now)


def _touch(chat: Chat, ticket: Ticket, needs_answer: bool) -> None:
    ticket.conversation, ticket.active_at = chat.conversation.id, chat.now
    if needs_answer and not ticket.waiting_since:
        ticket.waiting_since = chat.now
        ticket.nudge_at = chat.now + timedelta(minutes=chat.runtime.clinic.reception.nudge_minutes)
    chat.tx.handoffs.save(ticket)
