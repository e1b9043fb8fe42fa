"""A decision while it is being made. It lives inside one pure call and never leaves it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from domain.conversation.decision import Decision, Handoff, Phrase, Record
from domain.conversation.facts import Facts
from domain.conversation.state import Choice, Draft, Goal, State
from domain.handoff import CLINICAL, Reason
from domain.intent import Awaiting
from domain.planning import offers, rules
from domain.schedule import Cell
from domain.slot import Slot
from domain.times.opening import next_opening

_BUTTONS_KEPT = 12  # earlier ones still answer a tap


class Turn:
    def __init__(self, state: State, facts: Facts) -> None:
        self.state = state
        self.facts = facts
        self.replies: list[Phrase] = []
        self._made = Decision(state, thread=state.draft.id if state.draft else "")

    @property
    def draft(self) -> Draft:
        assert self.state.draft, "only a step of a request reads the draft"
        return self.state.draft

    @property
    def phone(self) -> str | None:
        return self.facts.phone or self.state.typed_phone

    def update(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
        if self.state.draft and self.state.draft.id != self._made.thread:
            self.order(thread=self.state.draft.id)

    def revise(self, **changes: Any) -> None:
        self.update(draft=replace(self.draft, **changes))

    def order(self, **effects: Any) -> None:
        """Set fields of the decision."""
        self._made = replace(self._made, **effects)

    def say(self, key: str, **values: object) -> None:
        self.replies.append(Phrase(key, values))

    def ask(
        self, awaiting: Awaiting | None, key: str, choices: Sequence[Choice] = (), **values: object
    ) -> None:
        self.say(key, **values)
        self._expect(
            awaiting, [replace(each, id=f"{self.facts.token}.{n}") for n, each in enumerate(choices)]
        )
        self.order(asks=True)

    def record(self, type: str, rule: str, **values: object) -> None:
        self.order(records=(*self._made.records, Record(type, rule, values)))

    def notify(self, key: str, **values: object) -> None:
        self.order(notices=(*self._made.notices, Phrase(key, values)))

    def end_request(self) -> None:
        self.update(draft=None, asking=())
        self._expect(None, [])

    def hand_over(self, reason: Reason, reserved: Sequence[Cell] = ()) -> None:
        self.leave_with_reception(reason, reserved)
        self.end_request()
        self.update(queued=None, misses=0)

    def leave_with_reception(self, reason: Reason, reserved: Sequence[Cell] = ()) -> None:
        facts = self.facts
        upcoming = tuple(facts.patient.upcoming)
        # Beside a mere question the request stays with us, and its card must not invite her to book it too.
        draft = None if reason is Reason.QUESTION else self.state.draft
        slots = self._would_fit(draft) if draft and reason not in CLINICAL else ()
        self.order(handoff=Handoff(reason, draft, upcoming, slots, tuple(reserved)))
        if reason is Reason.TAKEN_OVER:
            return
        self.say(f"handoff.{reason}", draft=self.state.draft)
        opening = next_opening(facts.now, facts.schedule, facts.clinic.identity)
        if opening and opening > facts.now:
            self.say("handoff.later", opening=opening)
        elif reason not in (Reason.EMERGENCY, Reason.QUESTION) and not facts.clinic.reception.discreet:
            self.say("handoff.soon")
        if facts.clinic.reception.discreet:
            self.say("handoff.by_phone" if self.phone else "handoff.by_phone_to_give")

    def decision(self) -> Decision:
        return replace(self._made, state=self.state, replies=tuple(self.replies))

    def _expect(self, awaiting: Awaiting | None, choices: Sequence[Choice]) -> None:
        earlier = (self.state.choices + self.state.earlier_choices)[:_BUTTONS_KEPT]
        self.update(awaiting=awaiting, choices=tuple(choices), earlier_choices=earlier)

    def _would_fit(self, draft: Draft) -> tuple[Slot, ...]:
        facts = self.facts
        if not facts.readable or rules.check_known(facts.table, draft.treatments):
            return ()
        entry = facts.patient.entries.get(draft.appointment) if draft.appointment else None
        movable = draft.goal is Goal.MOVE and not rules.check_freeable(entry, facts.schedule)
        if draft.goal is not Goal.BOOK and not movable:
            return ()
        search = facts.search(draft)
        return offers.spread(search, draft.wanted) or offers.nearest(search, draft.wanted)
