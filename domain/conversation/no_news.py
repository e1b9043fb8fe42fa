"""A message that brings no detail: a no, a courtesy, or something that we did not understand."""

from domain.conversation.advance import RECEPTION, advance
from domain.conversation.choices import attend
from domain.conversation.facts import Heard
from domain.conversation.state import Choice, Draft, Goal, Pick, State
from domain.conversation.turn import Turn
from domain.handoff import Reason
from domain.intent import Act, Awaiting, Courtesy, Intent
from domain.text import words
from domain.times.resolve import describes

_MOST_MISSES = 2
_A_SENTENCE = 5  # words
MENU = (Choice(Pick.BOOK), Choice(Pick.LIST), RECEPTION)


def no_news(turn: Turn, heard: Heard, intent: Intent, before: State, returning: bool) -> None:
    state, awaiting = turn.state, turn.state.awaiting
    if Act.CONFIRM in intent.acts and turn.facts.last_sent == "reminder":
        attend(turn, state.in_view, "typed_yes")
    elif not state.draft and (intent.keeps or (Act.CONFIRM in intent.acts and intent.appointment)):
        _keep(turn, intent)
    elif Act.DECLINE in intent.acts and state.in_view and turn.facts.last_sent in ("reminder", "attending"):
        choices = [Choice(pick, appointment=state.in_view) for pick in (Pick.MOVE, Pick.CANCEL)]
        turn.ask(awaiting, "ask.move_or_cancel", choices)
    elif Act.DECLINE in intent.acts and awaiting in (Awaiting.CHOICE, Awaiting.CONFIRMATION):
        turn.revise(slot=None, offered=())
        turn.ask(Awaiting.TIME, "ask.time")
    elif Act.DECLINE in intent.acts and awaiting is Awaiting.APPOINTMENT:
        turn.hand_over(Reason.NOT_FOUND)
    elif Act.DECLINE in intent.acts and awaiting is Awaiting.PHONE and not before.misses:
        turn.update(misses=1)
        turn.ask(Awaiting.PHONE, "ask.phone_or_reception", [RECEPTION])
    elif Act.DECLINE in intent.acts and awaiting is Awaiting.PHONE:
        turn.hand_over(Reason.HUMAN)
    elif intent.courtesy is Courtesy.WAIT or (state.draft and _takes_leave(turn, intent)):
        turn.say("take_your_time")
    elif returning or heard.command or intent.courtesy is Courtesy.GREETING or not words(heard.text):
        if heard.command == "help":
            turn.say("help")
        if returning:
            turn.say("welcome_back")
        resume(turn)
    elif state.draft and (intent.courtesy or Act.CONFIRM in intent.acts):
        if Act.CONFIRM in intent.acts and awaiting is Awaiting.CHOICE:
            turn.say("which_one")
        advance(turn)
    elif turn.facts.handoff and not state.draft:
        turn.order(relays=True)
    elif not state.draft and (intent.courtesy or intent.gives_up or intent.acts & {Act.CONFIRM, Act.DECLINE}):
        turn.say("welcome" if intent.courtesy else "noted")
    elif not state.draft and (intent.name or intent.phone):
        turn.ask(None, "details_noted", MENU)
    elif before.misses + 1 >= _MOST_MISSES:
        turn.hand_over(Reason.MISUNDERSTOOD)
        turn.say("if_urgent")
    else:
        turn.update(misses=before.misses + 1)
        turn.record("asked", "not_understood")
        turn.say("not_understood")
        if len(words(heard.text)) >= _A_SENTENCE:
            turn.say("if_urgent")  # triage can miss a wording, and then this is where it ends up
        resume(turn)


def advance_unless_circling(turn: Turn, before: State) -> None:
    """A message that was read, yet leads back to the same question, was misunderstood too."""

    def circles(after: Turn) -> bool:
        advance(after)
        return (after.state.draft, after.state.awaiting) == (before.draft, before.awaiting)

    if before.misses + 1 >= _MOST_MISSES and circles(Turn(turn.state, turn.facts)):
        turn.hand_over(Reason.MISUNDERSTOOD)
    elif circles(turn):
        turn.update(misses=before.misses + 1)


def _keep(turn: Turn, intent: Intent) -> None:
    """They say that they are coming. Agree only to an appointment that we can see."""
    upcoming, now = turn.facts.patient.upcoming, turn.facts.now
    meant = [each for each in upcoming if describes(intent.appointment, each.start, now)]
    if meant and turn.facts.readable:
        turn.record("attending", "typed_yes")
        turn.say("kept", appointment=meant[0])
    else:
        turn.update(draft=Draft(Goal.LIST, turn.facts.token))
        advance(turn)


def _takes_leave(turn: Turn, intent: Intent) -> bool:
    """Thanks for a list of times is a goodbye. Thanks for a read-back may be meant as a yes, so we ask."""
    at_read_back = turn.facts.last_sent.startswith("read_back.")
    return intent.courtesy is Courtesy.THANKS and Act.CONFIRM not in intent.acts and not at_read_back


def resume(turn: Turn) -> None:
    if turn.state.draft:
        advance(turn)
    else:
        turn.ask(None, "menu", MENU)
