"""A message that comes while an agreed change waits for the sheet or for approval."""

from domain.copying import replace
from domain.dialogue.commands import Command, Remark, Start, Withdraw
from domain.dialogue.interpret.details import details
from domain.dialogue.interpret.message import ASIDES, Message
from domain.dialogue.requests import Goal, Request
from domain.intent import Act, Courtesy


def while_pending(message: Message, pending: Request) -> list[Command]:
    """One change at a time: the agreed one may be withdrawn or corrected, and another waits for it."""
    intent, goal = message.intent, message.goal
    about_it = _is_about(message, pending)
    if about_it and message.facts.withdrawable:
        if _takes_back(message, pending):
            return [Withdraw(reopens=False)]
        if not pending.slot and goal is Goal.MOVE:
            return [Withdraw(reopens=True), Start(goal, details(message, goal))]
        if _corrects(message, pending):
            return [Withdraw(reopens=True), *details(message, pending.goal, pending)]
    if not goal and intent.acts & ASIDES:
        return []
    repeats = about_it and (goal is pending.goal or (goal is Goal.BOOK and pending.slot))
    commands: list[Command] = [Start(goal, details(message, goal))] if goal and not repeats else []
    while intent.then:
        following = replace(message, intent=(intent := intent.then))
        commands.append(Start(following.goal or Goal.BOOK, details(following, following.goal or Goal.BOOK)))
    thanks = message.intent.courtesy is Courtesy.THANKS and not goal
    return [*commands, Remark("welcome_pending" if thanks else "still_pending", "rest")]


def _takes_back(message: Message, pending: Request) -> bool:
    if message.goal is Goal.CANCEL:
        return pending.goal is Goal.BOOK  # asking again for a cancellation must never pass for taking it back
    return message.intent.gives_up or (message.intent.keeps and pending.goal is Goal.CANCEL)


def _corrects(message: Message, pending: Request) -> bool:
    intent = message.intent
    if not pending.slot or message.goal is Goal.CANCEL:
        return False
    elsewhere = message.says(Act.DECLINE) or not message.points_at(intent.wish, [pending.slot])
    other_care = intent.corrects and message.names_care
    other_people = message.names_practitioner or (intent.corrects and (intent.name or intent.relation))
    return bool((intent.wish and elsewhere) or intent.shift or other_care or other_people)


def _is_about(message: Message, pending: Request) -> bool:
    """Nothing in the message points at another appointment."""
    intent = message.intent
    if (intent.adds and message.says(Act.BOOK)) or (message.says(Act.OTHER_PERSON) and not intent.corrects):
        return False
    named = {*intent.treatments, *intent.appointment_treatments, *intent.candidates}
    which = intent.appointment or (intent.wish if message.says(Act.CANCEL) else intent.appointment)
    same_care = not named or intent.corrects or bool(named & set(pending.treatments))
    return same_care and message.points_at(which, filter(None, (pending.slot, pending.appointment)))
