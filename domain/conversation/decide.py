"""What a patient's message does to the conversation."""

from dataclasses import replace

from domain.conversation.absorb import absorb, queue
from domain.conversation.advance import RECEPTION, advance, list_appointments
from domain.conversation.agreement import agree, is_a_yes
from domain.conversation.choices import COMMANDS, chosen, meaning
from domain.conversation.context import adds_a_request, after_a_pause, gives_up, in_context, swaps_a_treatment
from domain.conversation.decision import Decision
from domain.conversation.facts import Facts, Heard, Oddity
from domain.conversation.no_news import MENU, advance_unless_circling, no_news, resume
from domain.conversation.pending import while_pending
from domain.conversation.questions import answer
from domain.conversation.state import Choice, Draft, Goal, Pick, State
from domain.conversation.turn import Turn
from domain.handoff import CLINICAL, Reason, needs_a_person
from domain.intent import Act, Awaiting, Intent
from domain.text import words


def decide(state: State, heard: Heard, facts: Facts) -> Decision:
    turn = Turn(state, facts)
    intent = COMMANDS.get(heard.command or "", heard.intent)
    # "Mary O'Neil" says nothing of the language that Mary writes in.
    language = None if intent.name and state.awaiting is Awaiting.NAME else intent.language
    turn.update(language=language or state.language, heard_at=facts.now, introduced=True, misses=0)
    reason = needs_a_person(intent)
    if not state.introduced and reason is not Reason.EMERGENCY and not facts.with_reception:
        turn.say("introduction")
    if reason is Reason.EMERGENCY:
        turn.hand_over(reason)
        if not state.introduced:
            turn.say("introduction_after")
    elif Act.STOP in intent.acts:
        _consent(turn, stopped=True)
    elif facts.stopped and (heard.command == "start" or words(heard.text) == ("start",)):
        _consent(turn, stopped=False)
    elif facts.with_reception:
        if reason is Reason.MEDICAL and facts.handoff not in CLINICAL:
            turn.hand_over(reason)
        else:
            turn.update(typed_phone=intent.phone or state.typed_phone)
            turn.order(relays=True)
    else:
        _respond(turn, heard, intent, state)
    return turn.decision()


def _consent(turn: Turn, stopped: bool) -> None:
    turn.order(stopped=stopped)
    turn.record("stopped" if stopped else "started", "consent")
    turn.end_request()
    turn.update(queued=None)
    turn.say("stopped" if stopped else "started")


def _respond(turn: Turn, heard: Heard, intent: Intent, before: State) -> None:
    returning = after_a_pause(turn, intent, heard, before)
    choice = chosen(turn.state, heard.choice, intent)
    if heard.choice or choice:
        tapped = meaning(turn, choice)
        if tapped is None:
            turn.say("old_button")
            if choice and choice.pick is Pick.YES and not turn.state.draft and turn.facts.patient.upcoming:
                list_appointments(turn)  # most likely a second tap, so show that the first one worked
            resume(turn)
            return
        intent = replace(intent, acts=intent.acts | tapped.acts, name=tapped.name or intent.name)
        intent = replace(intent, treatments=tapped.treatments or intent.treatments)
    intent = in_context(turn, intent, heard.text)
    if heard.oddity not in (None, Oddity.ATTACHMENT) and not needs_a_person(intent):
        if turn.state.draft:
            turn.say(f"oddity.{heard.oddity}")
            advance(turn)
        else:
            turn.ask(None, f"oddity.{heard.oddity}", [RECEPTION])
        return
    if turn.facts.pending and not needs_a_person(intent) and while_pending(turn, intent, turn.facts.pending):
        return
    if gives_up(turn, intent):
        turn.say("kept" if turn.draft.appointment else "dropped", appointment=turn.draft.appointment)
        if Act.CANCEL in intent.acts and turn.facts.patient.upcoming:
            list_appointments(turn)  # in case they meant one of these, which still stand
        turn.record("dropped", "patient_gave_up")
        turn.end_request()
        advance(turn)
        return
    if swaps_a_treatment(turn, intent):
        turn.end_request()  # so that the card offers no slot, which would make a second appointment
        turn.hand_over(Reason.SWAP)
        return
    if adds_a_request(turn, intent):
        queue(turn, Goal.BOOK, intent)
        turn.say("one_at_a_time")
        advance(turn)
        return
    absorb(turn, intent)
    if reason := _for_reception(turn, heard, intent, choice, before):
        turn.hand_over(reason)
        return
    aside = bool(intent.acts & {Act.LATE, Act.LIST, Act.QUESTION})
    if aside and _asides(turn, intent, heard.text):
        return
    tapped_itself = None if heard.typed else choice
    if is_a_yes(intent, tapped_itself, before, turn.state, turn.facts):
        agree(turn, "button" if tapped_itself else "typed_yes")
    elif intent.unknown_treatment and Act.QUESTION not in intent.acts and _is_booking(turn):
        turn.update(misses=0 if intent.treatments else before.misses + 1)
        turn.say("unknown_treatment")
        advance(turn)
    elif aside or (choice and choice.pick is not Pick.NO) or heard.proved_phone:
        if heard.proved_phone and not turn.state.draft:
            turn.ask(None, "phone_noted", MENU)
        advance(turn)
    elif _moved_on(before, turn, intent):
        advance_unless_circling(turn, before)
    else:
        no_news(turn, heard, intent, before, returning)


def _for_reception(
    turn: Turn, heard: Heard, intent: Intent, choice: Choice | None, before: State
) -> Reason | None:
    if reason := needs_a_person(intent):
        return reason
    if heard.oddity is Oddity.ATTACHMENT:
        return Reason.ATTACHMENT
    if turn.facts.paused and not (choice and choice.pick is Pick.ATTEND):
        return Reason.PAUSED
    if choice and choice.pick is Pick.ANOTHER_APPOINTMENT:
        return Reason.NOT_FOUND
    insists = intent.unknown_treatment and before.misses and not intent.treatments and _is_booking(turn)
    return Reason.UNKNOWN_TREATMENT if insists else None


def _is_booking(turn: Turn) -> bool:
    draft = turn.state.draft
    return draft is not None and draft.goal is Goal.BOOK and not draft.same_as_last


def _asides(turn: Turn, intent: Intent, text: str) -> bool:
    """Deal with what leaves the request as it is. True if that has put a question of its own."""
    facts = turn.facts
    if Act.LATE in intent.acts:
        today = [each for each in facts.patient.upcoming if each.start.date() == facts.now.date()]
        turn.notify("late", appointments=today, said=text)
        turn.record("late", "tell_reception")
        turn.say("late")
    if Act.QUESTION in intent.acts and answer(turn, intent, text):
        return True
    if Act.LIST in intent.acts:
        if not turn.state.draft:
            turn.update(draft=Draft(Goal.LIST, facts.token))
        elif facts.readable and (facts.patient.upcoming or not turn.draft.slot):  # else the read-back answers
            list_appointments(turn)
    return False


def _moved_on(before: State, turn: Turn, intent: Intent) -> bool:
    draft = turn.state.draft
    return draft is not None and bool(draft != before.draft or intent.name or intent.phone)
