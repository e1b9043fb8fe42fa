"""What a patient's turn sends to reception: a card, their words, or a notice."""

from datetime import timedelta
from typing import Any

from adapters.store.handoffs import Ticket
from adapters.store.ledger import Operation
from bot.worker.case import Case
from bot.worker.posting import ROUTINE, tell_reception
from domain.conversation.decision import Handoff, Phrase, Record
from domain.handoff import CLINICAL, Reason
from domain.messages import Media
from domain.patient import Appointment, namesakes

_LINES_ON_CARD = 6


def hand_over(case: Case, handoff: Handoff, thread: str) -> None:
    ticket = case.open_ticket(handoff.reason)
    if ticket.reason not in CLINICAL or handoff.reason is Reason.EMERGENCY:
        ticket.reason = handoff.reason
    ticket.draft, ticket.slots = handoff.draft, handoff.slots
    ticket.answered = False
    _touch(case, ticket, needs_answer=True)
    case.trace(Record("handoff", handoff.reason, {"id": ticket.id, "reason": handoff.reason}), thread)
    case.tx.after_commit.append(case.office.metrics.handoffs.labels(handoff.reason).inc)
    lines = case.tx.conversations.last_lines(case.conversation.id, _LINES_ON_CARD)
    found = _namesakes(case, handoff.reason, [line.text for line in lines if line.who == "patient"])
    who = f"{case.who} · {case.conversation.channel}"
    others = [
        each
        for each in found
        if not any((each.room, each.end) == (own.room, own.end) for own in handoff.upcoming)
    ]
    case.card(*case.office.cards.card(ticket.id, who, handoff, others, lines), topic="card")


def relay(case: Case, text: str, media: tuple[Media, ...], needs_answer: bool) -> None:
    """Pass the patient's words on to reception."""
    ticket, cards = case.ticket, case.office.cards
    assert ticket
    said = cards.desk(
        "relay", id=ticket.id, who=case.who, reason=cards.reason(ticket.reason), said=cards.quote(text)
    )
    found = cards.section("namesakes", map(cards.entry, _namesakes(case, ticket.reason, [text])))
    first, *others = (() if cards.discreet else media) or (None,)
    case.card("\n".join([said, *found]), [cards.action("close", ticket.id)], first)
    for file in others:
        case.card(case.who, [], file)
    _touch(case, ticket, needs_answer)


def notify(case: Case, notice: Phrase) -> None:
    cards, values = case.office.cards, dict[str, Any](notice.values)
    if notice.key == "late":
        lines = [*map(cards.entry, values["appointments"]), f"« {cards.quote(values['said'], 600)} »"]
        case.card(cards.desk("late", who=case.who, lines="\n".join(lines)), [], topic="late")
    else:
        text = cards.desk(notice.key, who=cards.who(case.conversation, values["draft"].name), **values)
        tell_reception(case.office, case.tx, text, about=case.conversation.id, priority=ROUTINE)


def ask_approval(case: Case, operation: Operation) -> None:
    cards, draft = case.office.cards, operation.request.draft
    buttons = (cards.action("approve", operation.id), cards.action("refuse", operation.id))
    case.notice(
        "approval", *buttons, who=cards.who(case.conversation, draft.name), request=cards.request(draft)
    )


def _namesakes(case: Case, reason: Reason, said: list[str]) -> list[Appointment]:
    if reason not in (Reason.NOT_FOUND, Reason.NOT_OWNER, Reason.OTHER_PERSON):
        return []
    return namesakes([case.state.name, *said], case.office.schedule, case.now)


def _touch(case: Case, ticket: Ticket, needs_answer: bool) -> None:
    ticket.conversation, ticket.active_at = case.conversation.id, case.now
    if needs_answer and not ticket.waiting_since:
        ticket.waiting_since = case.now
        ticket.nudge_at = case.now + timedelta(minutes=case.office.clinic.reception.nudge_minutes)
    case.tx.handoffs.save(ticket)
