"""Deposits. We say the table's amount and the clinic's words on how to pay, and take no payment."""

from domain.dialogue.requests import Book, Move, Request
from domain.dialogue.turn import Turn
from domain.treatment import UNSTATED, Treatment


def due_for(request: Request, turn: Turn) -> list[Treatment]:
    """A change of time asks for no second deposit."""
    table, had = turn.facts.table, request.old_treatments
    gained = (code for code in request.treatments if code not in had and code in table)
    return [table[code] for code in gained if table[code].deposit] if isinstance(request, Book | Move) else []


def mention_deposit(turn: Turn, request: Request) -> None:
    if not turn.has_said("deposit.due", "deposit.due_each", "deposit.unstated"):
        say_deposit(turn, due_for(request, turn))


def say_deposit(turn: Turn, due: list[Treatment]) -> None:
    words = turn.facts.clinic.deposits
    for treatment in due:
        stated = "deposit.due_each" if turn.request and turn.request.course else "deposit.due"
        turn.say("deposit.unstated" if treatment.deposit == UNSTATED else stated, treatment=treatment)
    if due and (how := getattr(words, turn.dialogue.language) or words.fr or words.en):
        turn.say("deposit.how", text=how)
    elif due:
        turn.say("deposit.ask_reception")
