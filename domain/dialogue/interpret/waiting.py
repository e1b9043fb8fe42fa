"""What a message asks of the waiting list."""

from domain.copying import replace
from domain.dialogue import commands as c
from domain.dialogue.interpret.consent import chosen
from domain.dialogue.interpret.details import details, introduction
from domain.dialogue.interpret.message import Message
from domain.dialogue.requests import Book, Goal, Move
from domain.dialogue.state import Ask
from domain.intent import Act, Waiting


def waiting_list(message: Message) -> list[c.Command]:
    intent, request, facts = message.intent, message.request, message.facts
    if not facts.clinic.waiting_list.enabled:
        return []
    asked = intent.waiting or (Waiting.JOIN if message.says(Act.WAIT) else None)
    if asked is Waiting.SEE:
        return [c.ShowList()]
    if asked is Waiting.LEAVE:
        return [c.LeaveList(intent.treatments or intent.candidates)]
    if _passes(message):
        return [c.PassOffer()]
    if not asked or (request and message.says(Act.CONFIRM) and message.asked is Ask.READ_BACK):
        return []
    message = replace(message, intent=replace(intent, shift=None))
    if isinstance(request, Book) and isinstance(tap := chosen(message), c.ChooseSlot):
        return [tap, c.Start(Goal.MOVE, later=True, waits=True)]  # "je prends le 1 en attendant"
    if isinstance(request, Book | Move):
        return [*introduction(message), *details(message, request.goal, request), c.JoinList()]
    forward = asked is Waiting.EARLIER or (message.subject and not message.names_care)
    goal = Goal.MOVE if forward and (facts.upcoming or not message.names_care) else Goal.BOOK
    start = c.Start(goal, details(message, goal), message.subject if goal is Goal.MOVE else (), waits=True)
    return [*introduction(message), start]


def _passes(message: Message) -> bool:
    """No to a slot that we offered from the list."""
    offered = message.request and message.request.from_list
    refuses = message.says(Act.DECLINE) or message.intent.gives_up or message.intent.keeps
    return bool(offered) and refuses and not message.names_time
