"""What a patient's turn sends to reception: a card, their words, or a notice."""

from collections.abc import Sequence

from adapters.store.ledger import Operation
from bot.worker.chat import Chat
from bot.worker.posting import ROUTINE, tell_reception
from domain.appointments import Appointment, can_be_linked, namesakes, typed_appointment
from domain.dialogue.events import Done, HandedOver, Record, Reported
from domain.dialogue.news import done
from domain.dialogue.requests import Request
from domain.handoff import Handoff
from domain.messages import Button, Media

_LINES_ON_CARD = 6


def tell(chat: Chat, event: HandedOver | Done | Reported) -> None:
    cards = chat.runtime.cards
    if isinstance(event, HandedOver):
        _hand_over(chat, event)
    elif isinstance(event, Reported):
        lines = [*map(cards.entry, event.appointments), f"« {cards.quote(event.said, 600)} »"]
        chat.card(cards.desk(event.about, who=chat.who, lines="\n".join(lines)), [], topic=event.about)
    elif chat.runtime.clinic.reception.notices:
        announce(chat, event.request, event.parts)


def announce(chat: Chat, request: Request, parts: Sequence[Request] = ()) -> None:
    cards = chat.runtime.cards
    who = cards.who(chat.contact, request.name)
    text = cards.batch(who, request, parts) if parts else cards.desk(done(request), who=who, request=request)
    tell_reception(chat.runtime, chat.tx, text, about=chat.conversation.id, priority=ROUTINE)


def _hand_over(chat: Chat, event: HandedOver) -> None:
    handoff, cards = chat.open_handoff(event.reason), chat.runtime.cards
    handoff.raise_for(event.reason, event.request, event.placements)
    _hear(chat, handoff, needs_answer=True)
    chat.trace(Record("handoff", event.reason, {"id": handoff.id, "reason": event.reason}, event.thread))
    chat.tx.after_commit.append(chat.runtime.metrics.handoffs.labels(event.reason).inc)
    lines = chat.tx.conversations.last_lines(chat.conversation.id, _LINES_ON_CARD)
    found, links = _namesakes(chat, handoff, [line.text for line in lines if line.who == "patient"])
    text, buttons = cards.card(handoff.id, f"{chat.who} · {chat.conversation.channel}", event, found, lines)
    chat.card(text, buttons + links, topic="card")


def relay(chat: Chat, text: str, media: tuple[Media, ...], needs_answer: bool) -> None:
    """Pass the patient's words on to reception."""
    handoff, cards = chat.handoff, chat.runtime.cards
    assert handoff
    said = cards.desk("relay", id=handoff.id, who=chat.who, reason=handoff.reason, said=cards.quote(text))
    found, links = _namesakes(chat, handoff, [text])
    first, *others = (() if cards.discreet else media) or (None,)
    listed = cards.section("namesakes", map(cards.entry, found))
    chat.card("\n".join([said, *listed]), [cards.action("close", handoff.id), *links], first)
    for file in others:
        chat.card(chat.who, [], file)
    _hear(chat, handoff, needs_answer)


def take_back(chat: Chat, said: str) -> None:
    assert chat.handoff
    chat.notice("taken_back", id=chat.handoff.id, said=chat.runtime.cards.quote(said))
    chat.close_handoff("patient")


def ask_approval(chat: Chat, operation: Operation) -> None:
    cards, request = chat.runtime.cards, operation.agreement.whole
    buttons = (cards.action("approve", operation.id), cards.action("refuse", operation.id))
    chat.notice("approval", *buttons, who=cards.who(chat.contact, request.name), request=request)


def _namesakes(chat: Chat, handoff: Handoff, said: Sequence[str]) -> tuple[list[Appointment], list[Button]]:
    """Entries under the patient's name, and a button for each that reception may link to them."""
    if not handoff.seeks_entry:
        return [], []
    schedule, cards, own = (
        chat.runtime.schedule,
        chat.runtime.cards,
        chat.facts().appointments.entries.values(),
    )
    names = [chat.contact.name, handoff.request.name if handoff.request else "", *said]
    entries = [each for each in namesakes(names, schedule, chat.now) if each not in own]
    country = chat.runtime.clinic.identity.country
    free = [
        each
        for each in entries
        if handoff.links_entry and chat.contact.phone and can_be_linked(each, country)
    ]
    return [typed_appointment(each, schedule) for each in entries], cards.links(handoff.id, free)


def _hear(chat: Chat, handoff: Handoff, needs_answer: bool) -> None:
    minutes = chat.runtime.clinic.reception.nudge_minutes if needs_answer else None
    handoff.hear(chat.conversation.id, chat.now, minutes)
    chat.tx.handoffs.save(handoff)
