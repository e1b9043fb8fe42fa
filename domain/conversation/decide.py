"""What a patient's message does to the conversation."""

from dataclasses import replace
from datetime import timedelta

from domain.conversation import checks
from domain.conversation.absorb import absorb, queue
from domain.conversation.advance import RECEPTION, advance, list_appointments
from domain.conversation.choices import COMMANDS, chosen, meaning
from domain.conversation.decision import Decision, Request
from domain.conversation.events import refused
from domain.conversation.facts import Facts, Heard, Oddity, Pending
from domain.conversation.questions import answer, approved_answers
from domain.conversation.state import Choice, Draft, Goal, Pick, State
from domain.conversation.turn import Turn
from domain.handoff import CLINICAL, Reason, needs_a_person
from domain.intent import Act, Awaiting, Courtesy, Intent, Topic
from domain.text import words

_MOST_MISSES = 2
_PAUSE = timedelta(hours=12)  # after which a request is recalled, not assumed
_FORGOTTEN = timedelta(days=7)
_CHANGES = frozenset({Act.BOOK, Act.MOVE, Act.CANCEL})
_MENU = (Choice(Pick.BOOK), Choice(Pick.LIST), RECEPTION)


def decide(state: State, heard: Heard, facts: Facts) -> Decision:
    turn = Turn(state, facts)
    intent = COMMANDS.get(heard.command or "", heard.intent)
    turn.update(language=intent.language or state.language, heard_at=facts.now, introduced=True, misses=0)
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
        if reason is Reason.MEDICAL and facts.handoff not in CLINICAL and not facts.taken:
            turn.hand_over(reason)
        else:
            turn.order(relays=True)
    else:
        _respond(turn, heard, intent, state)
    return turn.decision()


def is_a_yes(intent: Intent, choice: Choice | None, before: State, after: State, facts: Facts) -> bool:
    """A button, or a yes to the read-back that was our last message, with nothing in it changed."""
    if before.awaiting is not Awaiting.CONFIRMATION or not before.draft or before.draft != after.draft:
        return False
    if choice and choice.pick is Pick.YES:
        return choice.value == before.draft.terms
    plain = Act.CONFIRM in intent.acts and Act.DECLINE not in intent.acts and not intent.gives_up
    recent = before.heard_at is not None and facts.now - before.heard_at < _PAUSE
    return plain and recent and facts.last_sent.startswith("read_back.")


def _consent(turn: Turn, stopped: bool) -> None:
    turn.order(stopped=stopped)
    turn.record("stopped" if stopped else "started", "consent")
    turn.end_request()
    turn.update(queued=None)
    turn.say("stopped" if stopped else "started")


def _respond(turn: Turn, heard: Heard, intent: Intent, before: State) -> None:
    returning = _after_a_pause(turn, intent, heard, before)
    choice = chosen(turn.state, heard.choice, intent)
    if heard.choice or choice:
        tapped = meaning(turn, choice)
        if tapped is None:
            turn.say("old_button")
            _resume(turn)
            return
        intent = replace(intent, acts=intent.acts | tapped.acts, name=tapped.name or intent.name)
        intent = replace(intent, treatments=tapped.treatments or intent.treatments)
    intent = _in_context(turn, intent, heard.text)
    if heard.oddity not in (None, Oddity.ATTACHMENT) and not needs_a_person(intent):
        if turn.state.draft:
            turn.say(f"oddity.{heard.oddity}")
            advance(turn)
        else:
            turn.ask(None, f"oddity.{heard.oddity}", [RECEPTION])
        return
    if turn.facts.pending and not needs_a_person(intent) and _while_pending(turn, intent):
        return
    if _gives_up(turn, intent):
        turn.say("kept" if turn.draft.appointment else "dropped", appointment=turn.draft.appointment)
        turn.record("dropped", "patient_gave_up")
        turn.end_request()
        advance(turn)
        return
    if _adds_a_request(turn, intent):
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
    if is_a_yes(intent, choice, before, turn.state, turn.facts):
        _agree(turn, "button" if heard.choice else "typed_yes")
    elif intent.unknown_treatment and Act.QUESTION not in intent.acts and _lacks_treatment(turn):
        turn.update(misses=before.misses + 1)
        turn.say("unknown_treatment")
        advance(turn)
    elif (
        aside
        or (choice and choice.pick is not Pick.NO)
        or heard.proved_phone
        or _moved_on(before, turn, intent)
    ):
        if heard.proved_phone and not turn.state.draft:
            turn.ask(None, "phone_noted", _MENU)
        advance(turn)
    else:
        _no_news(turn, heard, intent, before, returning)


def _after_a_pause(turn: Turn, intent: Intent, heard: Heard, before: State) -> bool:
    """Days later, a new request starts afresh; anything else picks the old one up."""
    pause = turn.facts.now - (before.heard_at or turn.facts.now)
    if pause < _PAUSE:
        return False
    turn.update(just_booked=None, mentioned=(), asking=())
    if not heard.choice and (pause >= _FORGOTTEN or intent.acts & _CHANGES):
        turn.end_request()
        turn.update(queued=None)
    return turn.state.draft is not None


def _in_context(turn: Turn, intent: Intent, text: str) -> Intent:
    """What the same words mean given the open question."""
    state = turn.state
    if state.asking and intent.treatments and not intent.acts & _CHANGES:
        return replace(intent, acts=intent.acts | {Act.QUESTION}, topics=state.asking)
    approved = approved_answers(text, turn.facts.clinic)
    if approved and intent.acts <= {Act.CHAT} and state.awaiting is not Awaiting.NAME:
        return replace(intent, acts=frozenset({Act.QUESTION}))
    asks_for_a_time = (intent.wish or intent.shift) and state.draft and set(intent.topics) <= {Topic.OTHER}
    if asks_for_a_time and not approved:
        return replace(intent, acts=intent.acts - {Act.QUESTION})
    return intent


def _while_pending(turn: Turn, intent: Intent) -> bool:
    """One change at a time: the agreed one may be withdrawn, and a new one waits for it."""
    if turn.facts.pending is Pending.WAITING and (intent.gives_up or Act.CANCEL in intent.acts):
        turn.order(withdraws=True)
        turn.record("dropped", "patient_withdrew")
        turn.say("withdrawn")
        return True
    if intent.acts & {Act.QUESTION, Act.LIST, Act.LATE} and not intent.acts & _CHANGES:
        return False
    if Act.BOOK in intent.acts and intent.treatments:
        queue(turn, Goal.BOOK, intent)
    turn.say("still_pending")
    return True


def _gives_up(turn: Turn, intent: Intent) -> bool:
    draft, awaiting = turn.state.draft, turn.state.awaiting
    if not draft or intent.wish or intent.shift or intent.treatments or needs_a_person(intent):
        return False
    if draft.goal is Goal.CANCEL and Act.DECLINE in intent.acts and awaiting is Awaiting.CONFIRMATION:
        return not intent.appointment and Act.MOVE not in intent.acts
    nothing_to_cancel = draft.goal is Goal.BOOK and turn.facts.phone and not turn.facts.patient.upcoming
    if Act.CANCEL in intent.acts:
        return bool(nothing_to_cancel and not intent.appointment) or (
            intent.gives_up and draft.goal is Goal.BOOK
        )
    return intent.gives_up or (
        intent.acts == {Act.DECLINE} and awaiting in (Awaiting.TIME, Awaiting.TREATMENT)
    )


def _adds_a_request(turn: Turn, intent: Intent) -> bool:
    """ "Oui, et aussi un drainage" must neither replace the read-back nor pass for a plain yes."""
    if turn.state.awaiting is not Awaiting.CONFIRMATION or not {Act.CONFIRM, Act.BOOK} <= intent.acts:
        return False
    return bool(set(intent.treatments) - set(turn.draft.treatments))


def _for_reception(
    turn: Turn, heard: Heard, intent: Intent, choice: Choice | None, before: State
) -> Reason | None:
    if reason := needs_a_person(intent):
        return reason
    if heard.oddity is Oddity.ATTACHMENT:
        return Reason.ATTACHMENT
    if turn.facts.paused:
        return Reason.PAUSED
    if choice and choice.pick is Pick.ANOTHER_APPOINTMENT:
        return Reason.NOT_FOUND
    insists = intent.unknown_treatment and before.misses and _lacks_treatment(turn)
    return Reason.UNKNOWN_TREATMENT if insists else None


def _lacks_treatment(turn: Turn) -> bool:
    draft = turn.state.draft
    return draft is not None and draft.goal is Goal.BOOK and not draft.treatments and not draft.same_as_last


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
        elif facts.readable:
            list_appointments(turn)
    return False


def _moved_on(before: State, turn: Turn, intent: Intent) -> bool:
    draft = turn.state.draft
    return draft is not None and bool(draft != before.draft or intent.name or intent.phone)


def _agree(turn: Turn, rule: str) -> None:
    draft, facts = turn.draft, turn.facts
    turn.record("agreed", rule)
    if not facts.readable:
        turn.hand_over(Reason.SHEET)
    elif refusal := checks.refuse(draft, facts):
        refused(turn, refusal)
    elif turn.phone:
        hold = facts.search(draft).cells(draft.slot) if draft.slot else ()
        turn.order(request=Request(draft, turn.phone, bool(facts.phone), facts.now), hold=hold)
        turn.end_request()


def _no_news(turn: Turn, heard: Heard, intent: Intent, before: State, returning: bool) -> None:
    """The message brought no detail: a no, a courtesy, or something that we did not understand."""
    state, awaiting = turn.state, turn.state.awaiting
    if Act.CONFIRM in intent.acts and turn.facts.last_sent == "reminder":
        turn.record("attending", "typed_yes")
        turn.say("attending")
    elif Act.DECLINE in intent.acts and awaiting in (Awaiting.CHOICE, Awaiting.CONFIRMATION):
        turn.revise(slot=None, offered=())
        turn.ask(Awaiting.TIME, "ask.time")
    elif Act.DECLINE in intent.acts and awaiting is Awaiting.APPOINTMENT:
        turn.hand_over(Reason.NOT_FOUND)
    elif Act.DECLINE in intent.acts and awaiting is Awaiting.PHONE and not before.misses:
        turn.update(misses=1)
        turn.ask(Awaiting.PHONE, "ask.phone_or_reception", [RECEPTION])
    elif intent.courtesy is Courtesy.WAIT:
        turn.say("take_your_time")
    elif returning or heard.command or intent.courtesy is Courtesy.GREETING or not words(heard.text):
        if heard.command == "help":
            turn.say("help")
        if returning:
            turn.say("welcome_back")
        _resume(turn)
    elif state.draft and (
        intent.courtesy or (Act.CONFIRM in intent.acts and awaiting is Awaiting.CONFIRMATION)
    ):
        advance(turn)
    elif turn.facts.handoff and not state.draft:
        turn.order(relays=True)
    elif not state.draft and (intent.courtesy or intent.gives_up or intent.acts & {Act.CONFIRM, Act.DECLINE}):
        turn.say("welcome" if intent.courtesy else "noted")
    elif not state.draft and (intent.name or intent.phone):
        turn.ask(None, "details_noted", _MENU)
    elif before.misses + 1 >= _MOST_MISSES:
        turn.hand_over(Reason.MISUNDERSTOOD)
    else:
        turn.update(misses=before.misses + 1)
        turn.record("asked", "not_understood")
        turn.say(
            "which_one" if Act.CONFIRM in intent.acts and awaiting is Awaiting.CHOICE else "not_understood"
        )
        _resume(turn)


def _resume(turn: Turn) -> None:
    if turn.state.draft:
        advance(turn)
    else:
        turn.ask(None, "menu", _MENU)
