"""Asking for one's appointments as a calendar file. The worker attaches it to what is said here."""

from domain.dialogue.commands import SendCalendar
from domain.dialogue.handing_over import hand_over
from domain.dialogue.turn import Turn
from domain.handoff import Reason


def send_calendar(_: SendCalendar, turn: Turn) -> None:
    facts = turn.facts
    if not facts.readable:
        hand_over(turn, Reason.SHEET)
    elif facts.expected or facts.pending or turn.request:
        turn.record("calendar", "asked")
        turn.calendar = "later" if facts.pending or turn.request else "attached"
        turn.say(f"calendar.{turn.calendar}")
    else:
        turn.say("list.none_found")
